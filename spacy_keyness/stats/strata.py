"""Comparing like with like: a 2×2 table for each stratum, summed as Mantel and Haenszel do."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Floats, Ints, Mask, membership
from spacy_keyness.stats.contingency import Table, divide, log

LEAST_RETAINED = 0.2
"""With less, a control is collinear with the sides, by the usual rule of a fivefold variance."""


def retained(strata: Ints, sizes: Ints, target: Ints | Mask, reference: Ints | Mask) -> float:
    """The share of a comparison's information that is left within strata. -1 is in none."""
    n1, n2 = (
        np.bincount(strata[side] + 1, sizes[side], strata.max() + 2) for side in (target, reference)
    )
    within = divide(n1 * n2, n1 + n2)[1:].sum()
    return float(within and within * (1 / n1.sum() + 1 / n2.sum()))


class Stratified:
    """Counts of terms × cells, where a cell is on one side at most, and in one stratum."""

    def __init__(
        self, counts: Any, sizes: Ints, strata: Ints, in_target: Mask, in_reference: Mask
    ) -> None:
        self._counts, self._strata = counts, strata
        self._n1, self._n2 = (
            np.bincount(strata, sizes * side) for side in (in_target, in_reference)
        )
        # A stratum with one side only says nothing.
        has_both = ((self._n1 > 0) & (self._n2 > 0)).take(strata)
        self._sides = in_target & has_both, in_reference & has_both
        self._sizes = [float(sizes @ side) for side in self._sides]
        self._share = divide(self._n1, self._n1 + self._n2).take(strata)

    @cached_property
    def table(self) -> Table:
        """With sizes that make each term's expected count the sum of its strata's."""
        a, b = (self._counts @ side.astype(np.float64) for side in self._sides)
        expected = self._counts @ (self._share * (self._sides[0] | self._sides[1]))
        total = sum(self._sizes)
        n1 = divide(expected, a + b, self._sizes[0] / max(total, 1)) * total
        return Table(a, b, np.maximum(n1, a), np.maximum(total - n1, b))

    def columns(self, rows: Ints) -> dict[str, NDArray[Any]]:
        """The common rate ratio; the strata that hold each term, and those that lean its way."""
        counts = self._counts[rows]
        sums: list[Floats] = []
        for side, weights in zip(self._sides, (1 - self._share, self._share), strict=True):
            # As in the crude ratio, a side that lacks the term is given half an occurrence.
            half = 0.5 * divide(
                (self._n1 * self._n2 / np.maximum(self._n1 + self._n2, 1)).sum(),
                self._sizes[len(sums)],
            )
            weighted = counts @ (weights * side)
            sums.append(np.where(weighted > 0, weighted, half))
        a, b = (
            counts @ membership(np.where(side, self._strata, -1), len(self._n1))
            for side in self._sides
        )
        is_held = (a + b).sum(axis=1) > 0
        ratio = np.where(is_held, log(divide(sums[0], sums[1], otherwise=1)) / np.log(2), np.nan)
        leaning = (a * self._n2 - b * self._n1).sign().tocsr()
        agreeing = np.where(ratio > 0, (leaning > 0).sum(axis=1), (leaning < 0).sum(axis=1))
        return {
            "adjusted_log_ratio": ratio,
            "strata": ((a + b) > 0).sum(axis=1),
            "strata_agreeing": agreeing,
        }
