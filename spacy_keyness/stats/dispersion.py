"""How evenly each term is spread over a corpus."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spacy_keyness.arrays import Floats
from spacy_keyness.stats.contingency import divide

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_BLOCK = 1 << 21


@dataclass(frozen=True)
class Dispersion:
    """One value a term. A term that never occurs counts as wholly uneven."""

    range: NDArray[np.int64]
    """The number of documents that hold it."""
    dp: Floats
    """Gries's DP: the share of its occurrences that would have to move to be even. 0 is even."""
    dp_norm: Floats
    """DP over the most that these documents allow, so that 1 can be reached."""
    juilland_d: Floats
    """`1 - CV / sqrt(n - 1)` of its rates (not counts) in the n documents. 1 is even."""


def dispersion(counts: "csr_array", sizes: ArrayLike) -> Dispersion:
    """Measure the columns of a documents × terms matrix. Empty documents are left out."""
    size = np.asarray(sizes, dtype=np.float64)
    share = divide(size, size.sum())
    terms = counts.shape[1]
    totals = np.asarray(counts.sum(axis=0), dtype=np.float64)
    sums = np.zeros((4, terms))
    step = max(1, _BLOCK * len(size) // max(counts.nnz, 1))
    for start in range(0, len(size), step):
        block = counts[start : start + step].tocoo()
        part = share[start + block.row]
        rate = divide(block.data, part)
        # Surpluses and shortfalls are equal in sum, and a surplus needs an occurrence.
        surplus = np.maximum(divide(block.data, totals[block.col]) - part, 0)
        for total, values in zip(sums, (block.data > 0, surplus, rate, rate**2), strict=True):
            total += np.bincount(block.col, weights=values, minlength=terms)
    documents, dp, rates, squares = sums
    parts = np.count_nonzero(size)
    variation = np.maximum(divide(parts * squares, rates**2) - 1, 0)
    evenness = np.clip(1 - np.sqrt(divide(variation, parts - 1)), 0, 1)
    most = 1 - share.min(where=share > 0, initial=1)
    occurs = totals > 0
    return Dispersion(
        range=documents.astype(np.int64),
        dp=np.where(occurs, dp, 1.0),
        dp_norm=np.where(occurs, np.minimum(divide(dp, most), 1), 1.0),
        juilland_d=np.where(occurs, evenness, 0.0),
    )


def average_reduced_frequency(
    terms: ArrayLike, positions: ArrayLike, size: int, term_count: int | None = None
) -> Floats:
    """ARF: a term's count if it is evenly spaced, and near 1 if it comes in a single burst.

    Occurrence `i` is of term `terms[i]`, at word `positions[i]` of `size`. With `v = size/count`,
    ARF sums `min(gap, v) / v` over the gaps between occurrences, the corpus being a ring.
    """
    term, position = np.asarray(terms), np.asarray(positions)
    if not term.size:
        return np.zeros(term_count or 0)
    if np.any(position[1:] < position[:-1]):
        order = np.argsort(position)
        term, position = term[order], position[order]
    count = np.zeros(term_count or int(term.max()) + 1)
    latest = np.zeros(len(count), dtype=np.int64)
    blocks = [slice(start, start + _BLOCK) for start in range(0, len(term), _BLOCK)]
    for block in blocks:
        count += np.bincount(term[block], minlength=len(count))
        np.maximum.at(latest, term[block], position[block].astype(np.int64))
    latest -= size
    density = divide(count, size)
    result = np.zeros(len(count))
    for block in blocks:
        keys = term[block].astype(np.int64) * _BLOCK + np.arange(len(term[block]))
        which, order = np.divmod(np.sort(keys), _BLOCK)
        here = position[block][order].astype(np.int64)
        before = np.where(np.diff(which, prepend=-1) == 0, np.roll(here, 1), latest[which])
        shares = np.minimum((here - before) * density[which], 1)
        result += np.bincount(which, weights=shares, minlength=len(count))
        np.maximum.at(latest, which, here)
    return result
