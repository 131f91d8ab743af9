"""Fisher's exact test and Clopper-Pearson bounds, for many tables at once and any size of count."""

import numpy as np

from spacy_keyness.arrays import Floats
from spacy_keyness.stats.contingency import Table, deviance, divide, log, once_per_distinct

# Past this variance a tail has thousands of terms, and the normal curve of the likelihood
# root gives the logarithm of the two tails' sum to six digits.
_MOST_VARIANCE_SUMMED = 1e6
_MOST_TERMS_AT_ONCE = 1 << 20
_TIE = 1e-10


def fisher_log_p(table: Table, *, two_sided: bool = True) -> Floats:
    """The natural logarithm of Fisher's p, which never underflows. Counts are rounded.

    Two-sided, it sums every table no likelier than the observed one. One-sided, it is the
    chance of `a` or more.
    """
    whole = Table(*(np.rint(column) for column in (table.a, table.b, table.n1, table.n2)))
    return np.minimum(once_per_distinct(_two_sided if two_sided else _one_sided, whole), 0)


def _one_sided(table: Table) -> Floats:
    over = table.excess > 0
    # Below the mean it is the opposite tail that is short.
    outward = _moved(table, np.where(over, 0.0, -1.0)).swapped_where(~over)
    tail = _log_upper_tail(outward)
    return np.where(over, tail, log(1 - np.exp(tail)))


def _two_sided(table: Table) -> Floats:
    table = table.swapped_where(table.excess < 0)
    level = _log_probability(table) * (1 - _TIE) + _TIE
    # Bisect for the fewest steps down from `a` that reach a table as unlikely on the other side.
    low = np.maximum(np.ceil(table.excess), 1)
    high = np.minimum(table.a, table.n2 - table.b) + 1
    while (rows := np.flatnonzero(low < high)).size:
        middle = (low[rows] + high[rows]) // 2
        reached = _log_probability(_moved(table[rows], -middle)) <= level[rows]
        high[rows[reached]] = middle[reached]
        low[rows[~reached]] = middle[~reached] + 1
    opposite = _moved(table, -high)
    mirrored = Table(opposite.b, opposite.a, opposite.n2, opposite.n1)
    both = np.logaddexp(_log_upper_tail(table), _log_upper_tail(mirrored))
    return np.where(both > -_TIE, 0.0, both)


def _moved(table: Table, steps: Floats | float) -> Table:
    """The table with the same margins and `steps` more occurrences in the target."""
    return Table(table.a + steps, table.b - steps, table.n1, table.n2)


def _log_probability(table: Table) -> Floats:
    """The hypergeometric probability as G² and small remainders, since log-factorials cancel."""
    margins = (table.n1, table.n2, table.pooled, table.total - table.pooled)
    above = sum(_factorial_remainder(margin) for margin in margins)
    below = sum(_factorial_remainder(cell) for cell in (*table.observed, table.total))
    return above - below - deviance(table) / 2


def _factorial_remainder(n: Floats) -> Floats:
    """`ln n! - (n ln n - n)`, by Stirling's series once that is exact to rounding."""
    small = np.arange(1.0, 64)
    exact = np.append(0, np.cumsum(np.log(small)) - small * np.log(small) + small)
    large = np.maximum(n, len(exact))
    series = np.log(2 * np.pi * large) / 2 + (1 / 12 - 1 / (360 * large**2)) / large
    return np.where(n < len(exact), exact[np.minimum(n, len(exact) - 1).astype(np.intp)], series)


def _log_upper_tail(table: Table) -> Floats:
    """The log chance of `a` or more, for `a` at or above its mean; -inf if `a` is impossible."""
    result = np.full(table.a.shape, -np.inf)
    possible = np.minimum.reduce(table.observed) >= 0
    wide = possible & (table.variance > _MOST_VARIANCE_SUMMED)
    narrow = possible & ~wide
    summed = table[narrow]
    result[narrow] = _log_probability(summed) + np.log(_tail_over_first_term(summed))
    if wide.any():
        from scipy.special import log_ndtr

        corrected = _moved(table[wide], -0.5)
        result[wide] = log_ndtr(-np.sign(corrected.excess) * np.sqrt(deviance(corrected)))
    return result


def _tail_over_first_term(table: Table) -> Floats:
    total, last = np.ones(table.a.shape), np.ones(table.a.shape)
    rows = np.arange(len(total))
    done = 0
    while rows.size:
        width = max(1, min(done + 8, _MOST_TERMS_AT_ONCE // rows.size))
        step = np.arange(done, done + width)
        a, b, c, d = (cell[rows, None] for cell in table.observed)
        ratios = np.maximum(b - step, 0) * (c - step) / ((a + step + 1) * (d + step + 1))
        terms = last[rows, None] * np.cumprod(ratios, axis=1)
        total[rows] += terms.sum(axis=1)
        last[rows] = terms[:, -1]
        rows = rows[last[rows] > 1e-17]
        done += width
    return total


def lowest_log_ratio(table: Table, tail: float) -> Floats:
    """The exact lower bound on log2 of the ratio of rates, missed with a chance of `tail`.

    Given `a + b`, `a` is binomial, and the Clopper-Pearson bound on its share bounds the ratio.
    """

    def bound(distinct: Table) -> Floats:
        result = np.full(distinct.a.shape, -np.inf)
        occurs = (distinct.a > 0) & (distinct.n2 > 0)
        seen = distinct[occurs]
        result[occurs] = _lowest_log_odds(seen.a, seen.b, tail) + log(divide(seen.n2, seen.n1))
        return result / np.log(2)

    return once_per_distinct(bound, table)


def _lowest_log_odds(a: Floats, b: Floats, tail: float) -> Floats:
    from scipy.special import betainc, betaincc, betaincinv, expit, logit

    def chance(a: Floats, b: Floats, log_odds: Floats) -> Floats:
        smaller = expit(-np.abs(log_odds))
        return np.where(log_odds < 0, betainc(a, b + 1, smaller), betaincc(b + 1, a, smaller))

    result = logit(betaincinv(a, b + 1, tail))
    # SciPy's inverse loses digits near 1, and is far off for some counts (1,000 against 10^9).
    missed = np.flatnonzero(~np.isclose(chance(a, b, result), tail, rtol=1e-7, atol=0))
    if missed.size:
        result[missed] = 0
        for step in 2.0 ** np.arange(8, -36, -1):
            too_low = chance(a[missed], b[missed], result[missed]) < tail
            result[missed] += np.where(too_low, step, -step)
    return result
