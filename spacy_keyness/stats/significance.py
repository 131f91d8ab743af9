"""Which terms differ by more than chance: q-values from shuffling documents, or from tokens."""

from math import comb
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from spacy_keyness.arrays import Floats
from spacy_keyness.stats.contingency import Table, deviance
from spacy_keyness.stats.exact import fisher_log_p

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array

_LEAST_EXPECTED = 5
_FEWEST_UNITS = 3


def benjamini_hochberg(p: ArrayLike, tests: int | None = None) -> Floats:
    """For each p-value, the lowest false discovery rate at which it is a discovery.

    If there were more `tests` than values given, the others count as p = 1.
    """
    values = np.asarray(p, dtype=np.float64)
    order = np.argsort(values, axis=None)[::-1]
    scaled = values.ravel()[order] * max(tests or 0, values.size) / np.arange(values.size, 0, -1)
    q = np.empty(values.size)
    q[order] = np.minimum(np.minimum.accumulate(scaled), 1)
    return q.reshape(values.shape)


def token_p(table: Table, *, two_sided: bool = True) -> Floats:
    """p-values that take tokens to be independent: G², or Fisher's test for a sparse table."""
    from scipy.special import ndtr

    root = np.sqrt(deviance(table))
    p = np.array(2 * ndtr(-root) if two_sided else ndtr(-np.sign(table.excess) * root))
    sparse = np.minimum.reduce(table.expected) < _LEAST_EXPECTED
    p[sparse] = np.exp(fisher_log_p(table[sparse], two_sided=two_sided))
    return p


def token_q(table: Table) -> Floats:
    """`token_p`, corrected by Benjamini and Hochberg's method."""
    return benjamini_hochberg(token_p(table))


def can_reach(target_units: int, reference_units: int, alpha: float) -> bool:
    """Whether there are enough units to shuffle: at 0.05, four against four or three against five.

    No q can be below one over the number of ways to choose the sides (two, for equal sides).
    With one or two units on a side, the test finds next to nothing however large the other is.
    """
    smaller = min(target_units, reference_units)
    ways = comb(target_units + reference_units, min(smaller, 30))
    return smaller >= _FEWEST_UNITS and ways >= 2.5 / alpha


def segment_length(target_size: int, reference_size: int) -> int:
    """How long segments should be, the same on both sides: 50 to the smaller side.

    A short text gets fewer, down to 10, to keep them at 100 words. End each segment at the next
    paragraph break if there is one: halves of a paragraph share their words, and would pass for
    independent evidence.
    """
    smaller = min(target_size, reference_size)
    return max(min(max(smaller // 50, 100), smaller // 10), 1)


def shuffle_q(
    counts: "csc_array | csr_array",
    sizes: ArrayLike,
    in_target: ArrayLike,
    *,
    seed: int = 0,
    jobs: int = 1,
    alpha: float = 0.05,
) -> Floats:
    """A q-value for each column of a units × terms matrix, from shuffling the units' sides.

    It depends on the order of the units and on `seed`, but not on the order of the terms, on
    `jobs` or on which side is the target. Empty units are left out. `alpha` only makes sure that
    there are enough shuffles for q to get that low.
    """
    from spacy_keyness.stats.shuffling import shuffle_units

    return shuffle_units(counts, sizes, in_target, seed, jobs, alpha)
