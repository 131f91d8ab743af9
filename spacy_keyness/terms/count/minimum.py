"""The least count that a term needs to be ranked."""

from dataclasses import dataclass

import numpy as np

from spacy_keyness.arrays import Floats, Ints

USUAL_MIN_COUNT = 5
_ENOUGH_TERMS = 20
_LARGE_CORPUS = 500_000


@dataclass(frozen=True)
class Minimum:
    """What was asked for, or else the usual one, which falls as it must in a small corpus."""

    asked: int | None
    words: int = 0
    """The corpus's size. Without it the minimum may always fall, as for a rare term's windows."""

    @property
    def floor(self) -> int:
        """What is known before counting, so that rarer terms need not be kept."""
        return self.asked or (USUAL_MIN_COUNT if self.words >= _LARGE_CORPUS else 1)

    def of(self, totals: Floats | Ints) -> int:
        tried = range(self.asked or USUAL_MIN_COUNT, self.floor, -1)
        enough = (least for least in tried if np.count_nonzero(totals >= least) >= _ENOUGH_TERMS)
        return next(enough, self.floor)
