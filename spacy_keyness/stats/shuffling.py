"""The shuffling test: which terms differ more than they do when documents change sides at random.

A unit is whatever is shuffled: a document, a segment or a cluster. Any statistic gives a valid
test, since the same one is computed for the true sides and for every shuffle. This one is built
so that rare, common and bursty terms can share one null distribution; see docs/significance.md.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spacy_keyness.arrays import Floats, Ints, Mask, dense, membership
from spacy_keyness.running import check_wanted, thread_map
from spacy_keyness.stats.contingency import divide, scatter
from spacy_keyness.stats.labellings import Labellings, Singles, UnitLabels, shuffle_count

_CACHED = 1 << 18  # terms × labellings at a time, to stay in cache
_BLOCK = 1 << 18  # entries, or terms × groups, that are prepared at a time
_LEVELS, _LEVELS_PER_Z = 512, 48
_POOL_ABOVE_UNITS, _POOL_ABOVE_ENTRIES = 4000, 4_000_000
_MANY_GROUPS = 20
_MOST_SATURATION = 0.4
_VARIANCE_FLOOR = 0.5


class Shuffled(NamedTuple):
    levels: NDArray[np.int16]
    """Groups × terms: the true statistic, negative for underuse; 0 if it may not be reported."""
    q_by_level: Floats
    shuffles: int

    def q(self, group: int = 0) -> Floats:
        return self.q_by_level.take(np.abs(self.levels[group]))


def shuffle(
    counts: Any,
    sizes: ArrayLike,
    labels: UnitLabels,
    rows: Ints | None = None,
    is_shared: Mask | None = None,
    *,
    seed: int = 0,
    jobs: int = 1,
    alpha: float = 0.05,
) -> Shuffled:
    """Test each column of a matrix of counts. All groups' terms are one list of findings.

    `rows` has each row's unit, or -1, if the rows are not just the units. A row that `is_shared`
    holds text that another side has too: it is shuffled, but cannot make a finding.

    The result depends on the order of the units and on `seed`, but not on the order of the terms,
    on `jobs` or on which side is the target. Empty units are left out. `alpha` only makes sure
    that there are enough shuffles for q to get that low.
    """
    from scipy import sparse

    row_sizes = np.asarray(sizes, dtype=np.float64)
    rows = np.arange(len(row_sizes)) if rows is None else rows
    size = row_sizes @ membership(rows, len(labels.group))
    levels = np.zeros((labels.groups, counts.shape[1]), np.int16)
    units = np.flatnonzero(size > 0)
    units = units[labels[units].informative()] if len(units) else units
    if not len(units) or not counts.nnz:
        return Shuffled(levels, np.ones(1), 0)
    given = labels[units]
    labels = replace(
        given.from_smaller_side(), stratum=np.unique(given.stratum, return_inverse=True)[1]
    )
    turn = 1 if labels.group[0] == given.group[0] else -1
    rng = np.random.default_rng(seed)
    pools = np.full(len(size), -1)
    pools[units] = np.arange(len(units))
    if len(units) > _POOL_ABOVE_UNITS or counts.nnz > _POOL_ABOVE_ENTRIES:
        pools[units], labels = labels.pooled(rng)
    pools = np.where(rows >= 0, pools.take(rows), -1)
    members, by_term = membership(pools), sparse.csr_array(counts.T)
    wanted = shuffle_count(by_term.shape[0], labels, alpha)
    labellings = Labellings.of(labels, row_sizes @ members, wanted, rng)
    unshared, every = None, labellings.truth_in(None, labellings.size)
    if is_shared is not None and row_sizes[is_shared].any():
        own = membership(np.where(is_shared, -1, pools), members.shape[1])
        unshared = labellings.truth_in(own, row_sizes @ own)
    # What is not significant even alone cannot be so among many, and is most of the work.
    least_z = NormalDist().inv_cdf(1 - alpha / 2) if labels.groups >= _MANY_GROUPS else 0
    blocks = list(_blocks(by_term, labels.groups))

    def tally(job: int) -> Ints:
        histogram = np.zeros((labellings.shuffles, _LEVELS), dtype=np.int64)
        for block in blocks[job::jobs]:
            check_wanted()
            # Pooled a block at a time, so that the whole matrix is never copied.
            found = by_term[block]
            pooled = (found @ members).tocsc().tocsr()  # sorts each row, in linear time
            # A term of one unit alone can show nothing, and would only add noise to the null.
            terms = np.flatnonzero(np.diff(pooled.indptr) > 1)
            if len(terms):
                pooled = pooled if len(terms) == pooled.shape[0] else pooled[terms]
                true = _tally_block(pooled, labellings, least_z, histogram)
                excess = _raw_excess(pooled, *every)
                credit = _credit(pooled, excess, labellings)
                if unshared is not None:
                    credit *= np.clip(divide(_raw_excess(found, *unshared)[terms], excess), 0, 1)
                true *= np.maximum(credit * np.sign(true), 0)
                levels[:, block.start + terms] = turn * true.T
        return histogram

    with thread_map(jobs) as mapped:
        histogram = np.add.reduce(list(mapped(tally, range(jobs))))
    return Shuffled(levels, _q_by_level(histogram, np.abs(levels).ravel()), labellings.shuffles)


def _blocks(by_term: Any, groups: int) -> Iterator[slice]:
    """Runs of terms of about equal work."""
    work = by_term.indptr + np.arange(len(by_term.indptr)) * max(groups, 64)
    starts = np.searchsorted(work, np.arange(0, work[-1], _BLOCK))
    for start, stop in pairwise(np.unique(np.append(starts, by_term.shape[0]))):
        yield slice(start, stop)


def _tally_block(counts: Any, labellings: Labellings, least_z: float, histogram: Ints) -> Floats:
    """Add some terms' statistics to each shuffle's histogram. Gives the true ones, by group.

    One whose plain z is under `least_z` is 0.
    """
    from scipy import sparse

    holders, unit = np.diff(counts.indptr), counts.indices.astype(np.intp)
    labels, strata = labellings.labels, labellings.strata

    def by_term(values: NDArray) -> Floats:
        return np.add.reduceat(values, counts.indptr[:-1], dtype=np.float64)

    def matrix_of(values: NDArray) -> Any:
        return sparse.csr_array(
            (values.astype(np.float32), counts.indices, counts.indptr), counts.shape
        )

    size, weight = labellings.size[unit], labellings.weight[unit]
    damped = weight * counts.data
    # Damping takes more from short units than from long ones, which would pass for a difference.
    if not labellings.is_uneven:
        # Counts up to about the expected one pass nearly whole; a burst counts as its logarithm.
        knee = 1 + size * np.repeat(by_term(counts.data) / labellings.size.sum(), holders)
        damped = weight * knee * np.log((1 + counts.data / knee).astype(np.float32))
    values, total = matrix_of(damped), by_term(damped)
    totals = values @ strata if labels.stratum.any() else total.astype(np.float32)[:, None]
    words = labellings.weight * labellings.size
    stratum_words, squares = (np.bincount(labels.stratum, each) for each in (words, words**2))
    rates = totals * (1 / stratum_words)
    even = rates**2 @ squares
    crossed = (rates * (matrix_of(damped * weight * size) @ strata)).sum(axis=1)
    residual = np.maximum(by_term(damped**2) - 2 * crossed + even, 0)
    freedom = 1 - (squares / stratum_words).sum() / words.sum()
    floor = _VARIANCE_FLOOR * np.average(labellings.weight, weights=words)
    variance = residual / total / freedom + floor
    saturation = np.minimum(even / (even + residual), _MOST_SATURATION)
    variance *= _narrowing(labels, words)

    firsts = np.arange(labellings.shuffles).repeat(labels.groups) * _LEVELS
    scale = 2 * _LEVELS_PER_Z**2 * (1 - saturation) / variance
    of_terms = [each.astype(np.float32) for each in (total, total / saturation - total, scale)]
    true, step = np.zeros((len(total), labels.groups)), max(_CACHED // len(firsts), 1)
    for start in range(0, len(total), step):
        own = slice(start, start + step)
        share = labellings.share
        # An outer product would wake BLAS's threads, which then spin against ours.
        expected = totals[own] @ share if len(share) > 1 else totals[own] * share
        excess = _product(values, labellings.matrix, own)
        excess -= expected
        if len(share) > 1:
            share = expected / total[own, None].astype(np.float32)
        share = np.clip(share, 1e-9, 1 - 1e-7)
        if least_z:
            bar = (least_z**2 * total[own] * variance[own]).astype(np.float32)[:, None]
            cells = np.flatnonzero(np.square(excess) > bar * (share * (1 - share)))
            rows, columns = np.divmod(cells, len(firsts))
            excess, terms = excess.take(cells), rows + start
            shares = share.take(cells if len(share) > 1 else columns)
            levels = _levels(excess, shares, *(each.take(terms) for each in of_terms))
            is_true = np.flatnonzero(columns < labels.groups)
            true[terms[is_true], columns[is_true]] = levels[is_true] * np.sign(excess[is_true])
            levels += firsts.take(columns)
        else:
            levels = _levels(excess, share, *(each[own, None] for each in of_terms))
            true[own] = levels[:, : labels.groups] * np.sign(excess[:, : labels.groups])
            levels += firsts
        np.add.at(histogram.reshape(-1), levels.ravel(), 1)
    return true


def _product(values: Any, matrix: Any, rows: slice | None = None) -> NDArray[Any]:
    """Of some rows of a sparse matrix with another, as a dense one."""
    from scipy import sparse

    if not sparse.issparse(matrix):
        return (values if rows is None else values[rows]) @ matrix
    # Making a sparse array dense sums its duplicates, at a third of a sparse product's cost.
    starts = values.indptr if rows is None else values.indptr[rows.start : rows.stop + 1]
    entries = slice(starts[0], starts[-1])
    taken = matrix[values.indices[entries]]
    taken.data *= values.data[entries].repeat(np.diff(taken.indptr))
    summands = taken.data, taken.indices, taken.indptr[starts - starts[0]]
    return dense(sparse.csr_array(summands, (len(starts) - 1, taken.shape[1])))


def _credit(counts: Any, excess: Floats, labellings: Labellings) -> Floats:
    """Terms × groups: how much of the true statistic may be reported, negative for underuse.

    The raw counts must show the difference too, and in more than one unit.
    """
    credit = np.sign(excess)
    high = _product(counts.sign(), labellings.is_high)
    credit *= np.where(excess > 0, high, np.diff(counts.indptr)[:, None] - high) > 1
    if labellings.is_uneven:
        credit *= _allowance(counts, labellings.size, labellings.is_high, excess)
    return credit


def _raw_excess(counts: Any, truth: Any, strata: Any, shares: Floats) -> Floats:
    """Terms × groups: each count above the expected one, over the root of the term's total."""
    totals = counts @ strata
    expected = totals @ shares if len(shares) > 1 else totals * shares
    excess = np.round(_product(counts, truth) - expected, 3)
    return divide(excess, np.sqrt(totals.sum(axis=1))[:, None])


def _allowance(counts: Any, size: Floats, is_high: Any, direction: Floats) -> Floats:
    """Terms × groups: how far overuse by the side of shorter units shrinks, by its own scatter.

    Shuffles mix long and short units, and so cannot show that a side of short ones is the burstier.
    """
    terms = counts.astype(np.float64)
    sums = [terms.power(2), terms.multiply(size).tocsr(), terms, size[None], size[None] ** 2]
    wholes = [each.sum(axis=1)[:, None] for each in sums]
    highs = [dense(each @ is_high) for each in sums]
    lows = [whole - high for whole, high in zip(wholes, highs, strict=True)]
    share, floor = highs[3] / wholes[3], _VARIANCE_FLOOR * wholes[2]
    own = scatter(*highs) * divide(1 - share, share) + scatter(*lows) * divide(share, 1 - share)
    factor = np.sqrt(np.minimum((scatter(*wholes) + floor) / (own + floor), 1))
    is_shorter = share * len(size) < is_high.sum(axis=0)
    return np.where((direction > 0) == is_shorter, factor, 1)


def _narrowing(labels: UnitLabels, words: Floats) -> float:
    """Values between 0 and 1 vary less than two sides with their mean would."""
    if (labels.value == 1).all():
        return 1
    mean = np.average(labels.value, weights=words)
    return float(np.average((labels.value - mean) ** 2, weights=words) / (mean * (1 - mean)))


def _levels(excess: Singles, share: Singles, total: Singles, room: Singles, scale: Singles) -> Ints:
    """The root of G² over each term's variance, in histogram steps. The arrays broadcast.

    The 2×2 table sets the term's total against the room that it leaves unfilled. A term that fills
    a whole side, by being in every unit of it, so scores more than its count alone would. This is
    `contingency.deviance` in single precision and in place, since it is most of the test's time.
    """
    deviance = np.zeros_like(excess)
    for margin, sign in ((total, 1), (room, -1)):
        relative = excess / margin
        part = np.zeros_like(excess)
        for row, turn in ((share, sign), (1 - share, -sign)):
            ratio = relative * (turn / row)
            ratio += 1
            np.clip(ratio, 1e-20, np.inf, out=ratio)  # three times as fast as np.maximum
            cell = np.log(ratio)
            cell *= ratio
            ratio -= 1
            cell -= ratio
            cell *= row
            part += cell
        part *= margin
        deviance += part
    deviance *= scale
    np.clip(deviance, 0, (_LEVELS - 1) ** 2, out=deviance)
    return np.sqrt(deviance, out=deviance).astype(np.int64)


def _q_by_level(histogram: Ints, levels: NDArray) -> Floats:
    """The false discovery rate at each level: terms beyond it by chance, over those observed."""
    beyond = histogram[:, ::-1].cumsum(axis=1)[:, ::-1]
    by_chance = beyond.mean(axis=0)
    beyond[0] = np.bincount(levels, minlength=_LEVELS)[::-1].cumsum()[::-1]
    rates = divide(by_chance, beyond, otherwise=1)
    rates[:, 0] = 1
    # Terms move together, so a shuffle too can seem to have discoveries. No q may be below the
    # share of shuffles that do as well as the truth: so the test is exact when nothing differs.
    best = rates.min(axis=1)
    return np.maximum(np.minimum.accumulate(rates[0]), np.mean(best <= best[0]))
