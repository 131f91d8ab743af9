"""Array routines that selecting, matching and counting share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

_LONG_STRETCH = 100


def offsets_of(lengths: Ints) -> NDArray[np.int64]:
    """Where each of these consecutive stretches starts, and then where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def stretch_indices(starts: Ints, lengths: Ints) -> NDArray[np.int64]:
    """Every index of each stretch, one stretch after the other."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def take_stretches(column: NDArray[Any], starts: Ints, lengths: Ints) -> NDArray[Any]:
    """The stretches of a column joined up: a view where they are neighbours already."""
    if not len(starts):
        return column[:0]
    ends = starts + lengths
    if np.array_equal(starts[1:], ends[:-1]):
        return column[starts[0] : ends[-1]]
    if lengths.mean() < _LONG_STRETCH:
        return column.take(stretch_indices(starts, lengths))
    return np.concatenate([column[start:end] for start, end in zip(starts, ends, strict=True)])


def sum_stretches(values: NDArray[Any], offsets: Ints) -> NDArray[np.int64]:
    """The sum of each of the consecutive stretches that cover `values`, empty ones too."""
    sums = np.zeros(len(offsets) - 1, np.int64)
    filled = offsets[1:] > offsets[:-1]
    sums[filled] = np.add.reduceat(values, offsets[:-1][filled], dtype=np.int64)
    return sums


def run_offsets(*columns: NDArray[Any]) -> NDArray[np.int64]:
    """The offsets of the runs of equal rows."""
    changes = np.ones(len(columns[0]) + 1, np.bool_)
    np.not_equal(columns[0][1:], columns[0][:-1], out=changes[1:-1])
    for column in columns[1:]:
        changes[1:-1] |= column[1:] != column[:-1]
    return np.flatnonzero(changes)


class PackedRows:
    """Rows of small whole numbers as one sorted integer each, with nothing lost.

    Sorting plain integers is many times faster than sorting rows. Where the bits run out, the
    columns so far are replaced by their rank.
    """

    def __init__(self, columns: Sequence[Ints]) -> None:
        widths = [int(column.max(initial=0)).bit_length() for column in columns]
        self.keys: NDArray[Any] = columns[0].astype(np.uint32 if sum(widths) < 32 else np.uint64)
        self._steps: list[tuple[int, Ints | None]] = []
        used = widths[0]
        for column, width in zip(columns[1:], widths[1:], strict=True):
            ranked = None
            if used + width > 64:
                ranked, ranks = np.unique(self.keys, return_inverse=True)
                self.keys, used = ranks.astype(np.uint64), len(ranked).bit_length()
            self.keys <<= width
            np.bitwise_or(self.keys, column, out=self.keys, dtype=self.keys.dtype, casting="unsafe")
            self._steps.append((width, ranked))
            used += width
        self.keys.sort()

    def unpack(self, keys: NDArray[Any], spare: int = 0) -> NDArray[np.uint32]:
        """The columns that these keys stand for, one in each row of the result, then spare rows."""
        columns = np.empty((len(self._steps) + 1 + spare, len(keys)), np.uint32)
        later = columns[len(self._steps) : 0 : -1]
        for column, (width, ranked) in zip(later, self._steps[::-1], strict=True):
            np.bitwise_and(keys, (1 << width) - 1, out=column, casting="unsafe")
            keys = keys >> width if ranked is None else ranked.take(keys >> width)
        columns[0] = keys
        return columns


def counted_rows(columns: Sequence[Ints]) -> NDArray[np.uint32]:
    """The distinct rows of these columns, sorted and as columns again, and then their counts."""
    packed = PackedRows(columns)
    offsets = run_offsets(packed.keys)
    rows = packed.unpack(packed.keys.take(offsets[:-1]), spare=1)
    np.subtract(offsets[1:], offsets[:-1], out=rows[-1], casting="unsafe")
    return rows


def count_rows(columns: Sequence[Ints]) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """`counted_rows`, with the counts apart and fit for arithmetic."""
    rows = counted_rows(columns)
    return rows[:-1], rows[-1].astype(np.int64)


def group_rows(columns: Sequence[Ints]) -> tuple[NDArray[np.uint32], Ints, Ints]:
    """The distinct rows, sorted; the order that sorts all rows; and each group's offset in it."""
    count = len(columns[0])
    packed = PackedRows([*columns, np.arange(count, dtype=np.uint32)])
    width = max(count - 1, 0).bit_length()
    offsets = run_offsets(packed.keys >> width)
    order = packed.keys.astype(np.uint32)
    order &= (1 << width) - 1
    return packed.unpack(packed.keys.take(offsets[:-1]))[:-1], order, offsets


def number_rows(columns: Sequence[Ints]) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """The distinct rows, sorted, and which of them each row is."""
    distinct, order, offsets = group_rows(columns)
    numbers = np.empty(len(order), np.int64)
    numbers[order] = np.repeat(np.arange(distinct.shape[1]), np.diff(offsets))
    return distinct, numbers


def highest(scores: NDArray[Any], top: int) -> NDArray[np.int64]:
    """The indices of the `top` highest scores (0: all), and of any that tie with the last."""
    if not 0 < top < len(scores):
        return np.arange(len(scores))
    return np.flatnonzero(scores >= np.partition(scores, -top)[-top])


def best_first(scores: NDArray[Any], top: int, ties: Sequence[Ints] | Ints = ()) -> Ints:
    """The indices of the `top` highest scores (0: all). Ties go by `ties`, then by index."""
    rows = highest(scores, top)
    return rows[np.lexsort([*(column[rows] for column in ties[::-1]), -scores[rows]])][
        : top or None
    ]


def commonest(keys: Ints, values: Ints, counts: Ints) -> Ints:
    """For each key in ascending order, a row with its commonest value; of equals, the highest."""
    (keys, _), order, offsets = group_rows([keys, values])
    totals = sum_stretches(counts.take(order), offsets)
    groups = run_offsets(keys)
    is_most = totals == np.repeat(np.maximum.reduceat(totals, groups[:-1]), np.diff(groups))
    most = np.flatnonzero(is_most)
    return order.take(offsets.take(most.take(run_offsets(keys.take(most))[1:] - 1)))


def membership(groups: Ints, count: int | None = None) -> Any:
    """A sparse matrix of members × groups, with no entry for a member whose group is negative."""
    from scipy.sparse import csr_array

    is_in = groups >= 0
    entries = np.ones(np.count_nonzero(is_in), np.int32), groups[is_in].astype(np.int32)
    shape = len(groups), int(groups.max(initial=0)) + 1 if count is None else count
    return csr_array((*entries, offsets_of(is_in.view(np.uint8)).astype(np.int32)), shape)


def dense(matrix: Any) -> NDArray[Any]:
    return matrix.toarray() if hasattr(matrix, "toarray") else matrix
