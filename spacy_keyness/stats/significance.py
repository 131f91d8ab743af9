"""Which terms differ by more than chance: q-values from shuffling documents, or from tokens."""

from collections.abc import Sequence
from math import comb, erfc, exp, lgamma, log
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spacy_keyness.arrays import Floats, Ints
from spacy_keyness.stats.contingency import Table, deviance, divide, scatter
from spacy_keyness.stats.exact import fisher_log_p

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


def chi_square_tail(statistic: float, freedom: int) -> float:
    """By its finite series, so that a plain comparison does not wait for `scipy.special`."""
    if (half := statistic / 2) <= 0:
        return 1.0
    powers = np.arange(freedom / 2 - 1, -0.25, -1).tolist()
    terms = (exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return sum(terms) + freedom % 2 * erfc(half**0.5)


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


def scatter_p(counts: Any, sizes: Ints, listed: Floats, listed_size: float) -> Floats:
    """p-values for a text's terms × units against a list's counts, which have no units.

    G² is divided by the term's scatter between the text's units, and its root referred to t. The
    text cannot show a burst in the list's own documents, so only its overuse is tested.
    """
    from scipy.special import stdtr

    counts, words = counts.astype(np.float64), sizes.astype(np.float64)
    a, units = counts.sum(axis=1), np.count_nonzero(words)
    if units < _FEWEST_UNITS:
        return np.ones(len(a))
    table = Table(a, listed, words.sum(), listed_size)
    spread = scatter(counts.power(2).sum(axis=1), counts @ words, a, words.sum(), words @ words)
    root = np.sqrt(deviance(table) / np.maximum(divide(spread, a), 1))
    holders = np.diff(counts.indptr)
    # The scatter of a rare term is known from the few units that hold it.
    freedom = np.maximum(np.minimum(units, 2 * holders) - 1, 1)
    return np.where((table.excess > 0) & (holders > 1), 2 * stdtr(freedom, -root), 1)


def family_q(tests: Sequence[Floats]) -> list[Floats]:
    """The q-values of several tests as one family, by Benjamini and Bogomolov's method.

    A test is admitted by its lowest q, corrected over the tests. Its q-values are then multiplied
    by the number of tests over the number admitted.
    """
    count = len(tests)
    factors = count / np.arange(1, count + 1)
    admitting = np.sort([q.min(initial=1) for q in tests]) * factors
    family = []
    for q in tests:
        distinct, places = np.unique(q, return_inverse=True)
        lowest = np.maximum(np.outer(distinct, factors), admitting).min(axis=1)
        family.append(np.minimum(lowest, 1).take(places))
    return family
