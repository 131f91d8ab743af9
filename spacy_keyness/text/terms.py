"""A term is a word or a phrase. It carries its words, since a word may hold a space: *di il*."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints

if TYPE_CHECKING:
    import polars as pl

Term = tuple[str, ...]
Grams = NDArray[np.uint32]
"""Terms as word numbers: a row for the first words, one for the second, and so on; 0 pads."""
written = " ".join
"""A term as it is shown. There is no way back."""


@dataclass(frozen=True, eq=False)
class Terms:
    """Many terms as numbers, so that strings are made only for those that are shown."""

    words: "list[str] | pl.Series"
    """Sorted, with the empty string first."""
    grams: Grams

    @classmethod
    def of(cls, terms: Sequence[Term]) -> "Terms":
        words = sorted({"", *chain.from_iterable(terms)})
        number = dict(zip(words, range(len(words)), strict=True)).__getitem__
        slots = [list(map(number, slot)) for slot in zip_longest(*terms, fillvalue="")]
        return cls(words, np.array(slots or [[]], np.uint32))

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.count_nonzero(self.grams, axis=0)

    def __getitem__(self, rows: Ints) -> "Terms":
        return Terms(self.words, self.grams[:, rows])

    def __len__(self) -> int:
        return self.grams.shape[1]

    def tuples(self) -> list[Term]:
        words = self.words
        if isinstance(words, list):
            slots = [[words[at] for at in slot.tolist()] for slot in self.grams]
        else:
            slots = [words.gather(slot).to_list() for slot in self.grams]
        padded = zip(*slots, strict=True)
        return [term[:length] for term, length in zip(padded, self.lengths.tolist(), strict=True)]


def joined_grams(tables: Sequence[Grams]) -> Grams:
    """The terms of several tables as one, padded to the longest."""
    width = max(map(len, tables))
    return np.hstack([np.pad(grams, ((0, width - len(grams)), (0, 0))) for grams in tables])
