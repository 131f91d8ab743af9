"""A term's rate in each cell (a period, a group), with an interval that allows for bursts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spacy_keyness.arrays import Floats, Ints
from spacy_keyness.stats.contingency import divide

# A cell's own burstiness is blended with the term's overall one, which counts as this many
# documents. A cell that missed the bursts would otherwise look both low and certain.
_PRIOR_DOCUMENTS = 8
_FEWEST_DEGREES = 4


@dataclass(frozen=True)
class Rates:
    """One value a cell. Rates are per word; all are 0 in a cell with no words."""

    count: Floats
    words: Floats
    rate: Floats
    low: Floats
    high: Floats


def rates(
    counts: ArrayLike,
    sizes: ArrayLike,
    cells: ArrayLike,
    cell_count: int | None = None,
    alpha: float = 0.05,
) -> Rates:
    """Rates of one term from its count in each document, their sizes and their cell numbers.

    The interval is the exact Poisson one for the number of independent bursts: the count over
    its burstiness, which is its variance between documents over the variance of a Poisson count.
    Number the cells so that neighbours are alike (by group, then by period): where hardly any
    cell has two documents, the burstiness is taken from neighbouring documents.
    """
    from scipy.special import gammainccinv, gammaincinv

    cell = np.asarray(cells, dtype=np.intp)
    length = cell_count or int(cell.max(initial=-1)) + 1
    has_words = np.asarray(sizes) > 0
    count, size = (np.asarray(column, dtype=np.float64)[has_words] for column in (counts, sizes))
    cell = cell[has_words]
    total, words = (
        np.bincount(cell, weights=column, minlength=length).astype(np.float64)
        for column in (count, size)
    )
    burst = _burstiness(count, size, cell, length, alpha)
    bursts = total / burst
    low = np.where(total > 0, gammaincinv(np.where(total > 0, bursts, 1), alpha / 2), 0)
    high = gammainccinv(bursts + 1, alpha / 2)
    rate = divide(total, words)
    upper = np.maximum(np.minimum(divide(high * burst, words), 1), rate)
    return Rates(total, words, rate, divide(low * burst, words), upper)


def _burstiness(
    count: Floats, size: Floats, cell: NDArray[np.intp], length: int, alpha: float
) -> Floats:
    from scipy.special import ndtri, stdtrit

    variance, total, degrees = _scatter(count, size, cell, length)
    pooled = variance, total, degrees
    if degrees.sum() < _FEWEST_DEGREES:
        order = np.argsort(cell, kind="stable")
        pairs = np.minimum(np.arange(len(cell)) // 2, max(len(cell) // 2 - 1, 0))
        pooled = _scatter(count[order], size[order], pairs, len(cell))
    overall = divide(pooled[0].sum(), pooled[1].sum())
    blend = (degrees * divide(variance, total) + _PRIOR_DOCUMENTS * overall) / (
        degrees + _PRIOR_DOCUMENTS
    )
    # As with Student's t, an estimated variance calls for a wider interval.
    known_from = np.clip(pooled[2].sum(), 2, degrees + 3 * _PRIOR_DOCUMENTS)
    return np.maximum(blend * (stdtrit(known_from, alpha / 2) / ndtri(alpha / 2)) ** 2, 1)


def _scatter(
    count: Floats, size: Floats, cell: NDArray[np.intp], length: int
) -> tuple[Floats, Floats, Floats]:
    """Each cell's variance of the total, that total, and the degrees of freedom behind them.

    All three are zero for a cell with one document, which shows no scatter.
    """

    def add_up(values: NDArray) -> Floats:
        return np.bincount(cell, weights=values, minlength=length).astype(np.float64)

    total = add_up(count)
    share = size / add_up(size)[cell]
    variance = add_up(divide((count - total[cell] * share) ** 2, 1 - share))
    degrees = np.clip(add_up(np.ones(len(cell))) - 1, 0, add_up(count > 0))
    return variance, np.where(degrees > 0, total, 0), degrees


def drift(counts: Any, sizes: Ints, periods: Ints) -> Floats:
    """For each column of documents × terms, how surely its rate goes up (or down) with time.

    With `t` the centred rank of a document's period and `r` its count less the expected count
    `e`, this is `Σ t r / sqrt(Σ t² r² + Σ t² e)`: Cochran and Armitage's trend statistic, with
    the scatter between documents added to its variance. One burst brings it to about 1.
    """
    words = sizes.astype(np.float64)
    by_period = np.bincount(periods, words)
    time = (np.cumsum(by_period) - by_period / 2).take(periods) / words.sum() - 0.5
    weights = time**2
    counts = counts.astype(np.float64)
    rate = counts.sum(axis=0) / words.sum()
    scatter = (
        weights @ counts.power(2)
        - 2 * rate * ((weights * words) @ counts)
        + rate**2 * (weights @ words**2)
    )
    # Rounded, so that terms which tie do so whatever the order of the documents.
    return divide(time @ counts, np.sqrt(np.maximum(scatter, 0) + rate * (weights @ words))).round(
        9
    )
