"""How terms are scored, for the component and for `keywords` alike."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from spacy_keyness.arrays import Floats, Ints
from spacy_keyness.errors import OptionError, check_choice
from spacy_keyness.stats.association import ASSOCIATIONS
from spacy_keyness.stats.contingency import Table
from spacy_keyness.stats.measures import MEASURES, MeasureSettings, prior_counts
from spacy_keyness.terms.count_list import CountList

DENOMINATORS = ("words", "matches")
COHESION = "g2"
"""The association measure that ranks phrases where there is no reference for them."""


@dataclass(frozen=True)
class Prior:
    counts: Floats
    size: float | None
    """None for general-language rates, which weigh as much as both sides together."""

    @classmethod
    def of(cls, background: CountList, terms: Sequence[str]) -> "Prior":
        counts = background.lookup(terms)
        if background.is_general:
            return cls(counts / background.size, None)
        return cls(counts, background.size)

    def only(self, rows: Ints) -> "Prior":
        return Prior(self.counts[rows], self.size)


@dataclass(frozen=True)
class Scoring:
    measure: str = "g2"
    yates: bool = False
    smoothing: float = 1.0
    prior_size: float | None = None
    alpha: float = 0.05
    denominator: str = "words"

    def __post_init__(self) -> None:
        check_choice("--measure", self.measure, MEASURES)
        check_choice("--denominator", self.denominator, DENOMINATORS)
        if not 0 < self.alpha < 1:
            raise OptionError(
                f"--alpha is {self.alpha}. Give a number between 0 and 1, such as 0.05."
            )
        if not 0 <= self.smoothing < math.inf:
            raise OptionError(f"--smoothing is {self.smoothing}. Give 0 or more.")
        if self.prior_size is not None:
            self.check_uses_prior("--prior-size")
            if not 0 < self.prior_size < math.inf:
                raise OptionError(f"--prior-size is {self.prior_size}. Give a number above 0.")
        if self.yates and self.measure != "chi2":
            raise OptionError("--yates is a correction of chi-squared. Add --measure chi2.")

    def check_uses_prior(self, option: str) -> None:
        if not MEASURES[self.measure].uses_prior:
            users = " or ".join(name for name, known in MEASURES.items() if known.uses_prior)
            raise OptionError(f"{option} has no effect on {self.measure}. Use --measure {users}.")

    def settings(self, table: Table, prior: Prior | None, candidates: int) -> MeasureSettings:
        """`prior` has the background's count of each term. Without it the pooled counts serve."""
        counts, size = None, self.prior_size
        if prior is not None:
            # A term that the background counts in another way falls back on the pooled rate.
            weight = prior.size or float(np.max(table.total, initial=1))
            scaled = prior.counts * (1 if prior.size else weight)
            given = np.where(np.isnan(scaled), table.pooled / table.total * weight, scaled)
            counts, size = prior_counts(table, given, weight, size)
        return MeasureSettings(self.yates, self.smoothing, self.alpha, candidates, counts, size)


def cut_counts(grams: Ints, count: Callable[[Ints], Ints]) -> tuple[Ints, Ints]:
    """For each cut of each phrase, the counts of what stands left and right of it.

    `count` gives the counts of any runs of words, shaped as `grams` are: a row a slot, 0 to pad.
    A shorter phrase repeats its last cut.
    """
    width, phrases = grams.shape
    lengths = np.count_nonzero(grams, axis=0)
    slots = np.arange(width - 1)[:, None]
    padded = np.vstack([grams, np.zeros_like(grams)])
    sides: list[Sequence[Ints]] = []
    for cut in range(1, width):
        at = np.minimum(cut, lengths - 1)
        sides.append((np.where(slots < at, grams[:-1], 0), padded[slots + at, np.arange(phrases)]))
    runs = np.hstack([run for pair in sides for run in pair])
    counts = count(runs).reshape(width - 1, 2, phrases)
    return counts[:, 0], counts[:, 1]


def cohesion(counts: Ints, cuts: tuple[Ints, Ints], words: int) -> Floats:
    return ASSOCIATIONS[COHESION].score(counts, *cuts, words)
