"""The shuffling test: which terms differ more than they do when documents change sides at random.

A unit is whatever is shuffled: a document, a segment or a cluster. Any statistic gives a valid
test, since the same one is computed for the true sides and for every shuffle. This one is built
so that rare, common and bursty terms can share one null distribution; see docs/significance.md.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise
from math import ceil, comb

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from spacy_keyness.arrays import Floats
from spacy_keyness.running import thread_map
from spacy_keyness.stats.contingency import Table, divide

Singles = NDArray[np.float32]
Integers = NDArray[np.int64]

_USUAL_LABELLINGS = 100, 1000
_MOST_LABELLINGS = 20_000
_WORK = 30_000_000  # terms × labellings; with many terms, few shuffles give a precise null
_BLOCK = 1 << 17  # terms × labellings at a time, to stay in cache
_LEVELS, _LEVELS_PER_Z = 512, 48
_POOL_ABOVE_UNITS, _POOL_ABOVE_ENTRIES, _POOLS = 4000, 4_000_000, 96
_SPARSE_BELOW_SHARE = 1 / 20
_MOST_SATURATION = 0.4
_VARIANCE_FLOOR = 0.5


def shuffle_units(
    counts: sparse.csc_array | sparse.csr_array,
    sizes: ArrayLike,
    in_target: ArrayLike,
    seed: int,
    jobs: int,
    alpha: float,
) -> Floats:
    """The work behind `significance.shuffle_q`."""
    size = np.asarray(sizes, dtype=np.float64)
    units = np.flatnonzero(size > 0)
    side = np.asarray(in_target, dtype=bool)[units]
    if side.all() or not side.any() or not counts.nnz:
        return np.ones(counts.shape[1])
    # Working from the smaller side is less work, and makes it immaterial which is the target.
    side = side == (side[0] if 2 * side.sum() == len(side) else 2 * side.sum() < len(side))
    rng = np.random.default_rng(seed)
    is_large = len(units) > _POOL_ABOVE_UNITS or counts.nnz > _POOL_ABOVE_ENTRIES
    per_pool = int(side.sum()) // _POOLS if is_large else 1
    pools, side = _dealt(side, per_pool, rng) if per_pool > 1 else (np.arange(len(units)), side)
    members = sparse.csr_array(
        (np.ones(len(units), np.int32), (units.astype(np.int32), pools.astype(np.int32))),
        shape=(len(size), len(side)),
    )
    by_term = sparse.csr_array(counts.T)
    labellings = _Labellings.of(
        size @ members, side, _labelling_count(by_term.shape[0], alpha), rng
    )
    blocks = list(_blocks(by_term, labellings.share.size))
    levels = np.zeros(by_term.shape[0], dtype=np.intp)
    jobs = max(jobs, 1)

    def tally(job: int) -> Integers:
        histogram = np.zeros((labellings.share.size, _LEVELS), dtype=np.int64)
        for block in blocks[job::jobs]:
            # Pooled a block at a time, so that the whole matrix is never copied.
            pooled = by_term[block] @ members
            pooled.sort_indices()
            levels[block] = _tally_block(pooled, labellings, histogram)
        return histogram

    with thread_map(jobs) as run:
        histogram = np.add.reduce(list(run(tally, range(jobs))))
    return _q_by_level(histogram, levels)[levels]


def _dealt(
    side: NDArray[np.bool_], per_pool: int, rng: np.random.Generator
) -> tuple[NDArray, NDArray[np.bool_]]:
    """Each unit's pool, and each pool's side. Equal pools are as exchangeable as units."""
    dealt = rng.permutation(len(side))
    first, second = int(side.sum()) // per_pool, int((~side).sum()) // per_pool
    on_side = side[dealt]
    pools = np.empty(len(side), np.intp)
    pools[dealt] = np.where(
        on_side, np.cumsum(on_side) % first, first + np.cumsum(~on_side) % second
    )
    return pools, np.arange(first + second) < first


def _labelling_count(terms: int, alpha: float) -> int:
    """No q can be below one over this, so a small alpha needs more."""
    usual = int(np.clip(_WORK // terms, *_USUAL_LABELLINGS))
    return min(max(usual, ceil(5 / alpha)), _MOST_LABELLINGS)


@dataclass(frozen=True)
class _Labellings:
    size: Floats
    side: NDArray[np.bool_]
    weight: Floats
    """Below 1 for a unit longer than most: it tells more than they do, but not in proportion."""
    labels: Singles | sparse.csr_array
    """Units × labellings, 1 for the smaller side. The first labelling is the true one."""
    share: Singles
    """The smaller side's share of the weighted words, for each labelling."""

    @classmethod
    def of(
        cls, size: Floats, side: NDArray[np.bool_], wanted: int, rng: np.random.Generator
    ) -> "_Labellings":
        true = tuple(np.flatnonzero(side))
        units, few = len(side), len(true)
        if comb(units, min(few, 20)) <= wanted:
            others = np.array([pick for pick in combinations(range(units), few) if pick != true])
        else:
            others = np.array([rng.choice(units, few, replace=False) for _ in range(wanted - 1)])
        picks = np.vstack([true, others]).astype(np.int32)
        starts = np.arange(0, picks.size + 1, few, dtype=np.int32)
        labels = sparse.csc_array(
            (np.ones(picks.size, dtype=np.float32), picks.ravel(), starts), (units, len(picks))
        ).tocsr()
        weight = np.sqrt(np.minimum(np.quantile(size, 0.75) / size, 1))
        share = np.clip((weight * size)[picks].sum(axis=1) / (weight @ size), 1e-9, 1 - 1e-7)
        is_sparse = few < units * _SPARSE_BELOW_SHARE
        return cls(
            size, side, weight, labels if is_sparse else labels.toarray(), share.astype(np.float32)
        )


def _blocks(by_term: sparse.csr_array, labellings: int) -> Iterator[slice]:
    """Runs of terms of about equal work."""
    work = by_term.indptr + np.arange(len(by_term.indptr)) * labellings
    starts = np.searchsorted(work, np.arange(0, work[-1], _BLOCK))
    for start, stop in pairwise(np.unique(np.append(starts, by_term.shape[0]))):
        yield slice(start, stop)


def _tally_block(counts: sparse.csr_array, labellings: _Labellings, histogram: Integers) -> NDArray:
    """Add some terms' statistics to each labelling's histogram, and return the true ones."""
    result = np.zeros(counts.shape[0], dtype=np.intp)
    # A term of one unit alone can show nothing, and would only add noise to the null.
    testable = np.diff(counts.indptr) > 1
    if not testable.any():
        return result
    if not testable.all():
        counts = counts[testable]
    holders = np.diff(counts.indptr)

    def by_term(values: NDArray) -> Floats:
        return np.add.reduceat(values, counts.indptr[:-1], dtype=np.float64)

    unit = counts.indices.astype(np.intp)
    size, on_side, raw_total = labellings.size[unit], labellings.side[unit], by_term(counts.data)
    # Counts up to about the expected one pass nearly whole; a burst counts as its logarithm.
    knee = 1 + size * np.repeat(raw_total / labellings.size.sum(), holders)
    weight = labellings.weight[unit]
    damped = weight * knee * np.log((1 + counts.data / knee).astype(np.float32))

    total = by_term(damped)
    words = labellings.weight * labellings.size
    rate = total / words.sum()
    even = rate**2 * (words @ words)
    scatter = np.maximum(by_term(damped**2) - 2 * rate * by_term(damped * weight * size) + even, 0)
    poisson = (labellings.weight @ words) / words.sum()
    variance = scatter / total / (1 - (words @ words) / words.sum() ** 2)
    variance += _VARIANCE_FLOOR * poisson
    saturation = np.minimum(even / (even + scatter), _MOST_SATURATION)

    values = sparse.csr_array(
        (damped.astype(np.float32), counts.indices, counts.indptr), counts.shape
    )
    sums = values @ labellings.labels
    excess = sums.toarray() if sparse.issparse(sums) else sums
    excess -= np.outer(total.astype(np.float32), labellings.share)
    levels = _levels(excess, labellings.share, total, saturation, variance)
    histogram_cells = levels + np.arange(levels.shape[1]) * _LEVELS
    np.add.at(histogram.reshape(-1), histogram_cells.ravel(), 1)

    # Only a difference that the raw counts show too, in more than one unit, may be reported.
    a, side_size = by_term(counts.data * on_side), labellings.size @ labellings.side
    direction = np.sign(
        Table(a, raw_total - a, side_size, labellings.size.sum() - side_size).excess
    )
    support = np.where(direction > 0, by_term(on_side), by_term(~on_side))
    result[testable] = levels[:, 0] * ((direction * excess[:, 0] > 0) & (support > 1))
    return result


def _levels(
    excess: Singles, share: Singles, total: Floats, saturation: Floats, variance: Floats
) -> NDArray[np.int32]:
    """The root of G² over each term's variance, in histogram steps, for terms × labellings.

    The 2×2 table sets the term's total against the room that it leaves unfilled. A term that fills
    a whole side, by being in every unit of it, so scores more than its count alone would. This is
    `contingency.deviance` in single precision and in place, since it is most of the test's time.
    """
    deviance = np.zeros_like(excess)
    for margin, sign in ((total, 1), (total / saturation - total, -1)):
        column = margin.astype(np.float32)[:, None]
        relative = excess / column
        part = np.zeros_like(excess)
        for row, turn in ((share, sign), (1 - share, -sign)):
            ratio = relative * (turn / row)
            ratio += 1
            np.maximum(ratio, np.float32(1e-20), out=ratio)
            cell = np.log(ratio)
            cell *= ratio
            ratio -= 1
            cell -= ratio
            cell *= row
            part += cell
        part *= column
        deviance += part
    deviance *= (2 * _LEVELS_PER_Z**2 * (1 - saturation) / variance).astype(np.float32)[:, None]
    np.clip(deviance, 0, (_LEVELS - 1) ** 2, out=deviance)
    return np.sqrt(deviance, out=deviance).astype(np.int32)


def _q_by_level(histogram: Integers, levels: NDArray) -> Floats:
    """The false discovery rate at each level: terms beyond it by chance, over those observed."""
    beyond = histogram[:, ::-1].cumsum(axis=1)[:, ::-1]
    by_chance = beyond.mean(axis=0)
    beyond[0] = np.bincount(levels, minlength=_LEVELS)[::-1].cumsum()[::-1]
    rates = divide(by_chance, beyond, otherwise=1)
    rates[:, 0] = 1
    # Terms move together, so a shuffle too can seem to have discoveries. No q may be below the
    # share of labellings that do as well as the true one: this makes the test exact when
    # nothing differs.
    best = rates.min(axis=1)
    return np.maximum(np.minimum.accumulate(rates[0]), np.mean(best <= best[0]))
