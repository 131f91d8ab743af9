"""Where a shard's tokens of some types are: looked up if they are rare, and searched for if not."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask, PackedRows, offsets_of

MOST_LISTED = 1_000
"""Commoner types are half of all tokens, and no slower to find by looking at every one."""

_BLOCK = 1 << 17
_FILLING = np.ones(_BLOCK // 9 + 1, np.bool_)
_MOST_COMPARISONS = 8
_MOST_LOOK_UPS = 64


class Postings(NamedTuple):
    types: NDArray[np.uint32]
    """Every type of the shard, ascending."""
    offsets: NDArray[np.uint32]
    """Each type's stretch of `places`. That of a common type is empty."""
    places: NDArray[np.uint32]
    """After the last stretch come the counts of the common types, except in older files."""

    @classmethod
    def of(cls, ids: NDArray[np.uint32]) -> "Postings":
        counts = np.bincount(ids)
        types = np.flatnonzero(counts)
        common = counts[counts > MOST_LISTED].astype(np.uint32)
        counts[counts > MOST_LISTED] = 0
        listed = np.flatnonzero((counts > 0).take(ids))
        packed = PackedRows([ids.take(listed), listed])
        offsets = offsets_of(counts[types])
        places = np.concatenate([packed.unpack(packed.keys)[1], common])
        return cls(types.astype(np.uint32), offsets.astype(np.uint32), places)

    def counts(self) -> NDArray[np.uint32] | None:
        """How often each of `types` occurs, if that is known."""
        counts, common = np.diff(self.offsets), self.places[self.offsets[-1] :]
        unlisted = np.flatnonzero(counts == 0)
        if len(unlisted) != len(common):
            return None
        counts[unlisted] = common
        return counts

    def look_up(self, types: NDArray[np.uint32]) -> tuple[Sequence[Ints], NDArray[np.uint32]]:
        """The places of the listed types, and the types that must be searched for."""
        if len(types) > _MOST_LOOK_UPS:
            return [], types
        listed, common = [], []
        rows = self.types.searchsorted(types).tolist()
        for number, row in zip(types.tolist(), rows, strict=True):
            if row < len(self.types) and self.types[row] == number:
                start, end = self.offsets[row : row + 2].tolist()
                listed.append(self.places[start:end])
                common += [number] * (start == end)
        return listed, np.array(common, np.uint32)


def search(ids: Ints, types: NDArray[np.uint32]) -> NDArray[np.int64]:
    """The places of these types, ascending."""
    if not len(types):
        return np.zeros(0, np.int64)
    if len(types) > _MOST_COMPARISONS:
        is_wanted = np.zeros(int(types.max()) + 2, np.bool_)
        is_wanted[types] = True
        return _scan(ids, lambda block: is_wanted.take(block, mode="clip"))
    first, *others = types.tolist()

    def is_among(block: Ints) -> Mask:
        marks = block == first
        for number in others:
            marks |= block == number
        return marks

    # A few comparisons beat a look-up for each token.
    return _scan(ids, is_among)


def _scan(ids: Ints, test: Callable[[Ints], Mask]) -> NDArray[np.int64]:
    """The places of the tokens that pass, a block at a time, so that the work stays in cache."""
    found = [np.zeros(0, np.int64)]
    for start in range(0, len(ids), _BLOCK):
        marks = test(ids[start : start + _BLOCK])
        count = np.count_nonzero(marks)
        if count > len(marks) // 40:
            # NumPy stops at each mark unless over a tenth are set, which is slow for this many.
            marks = np.concatenate([marks, _FILLING[: max(len(marks) // 9 + 1 - count, 0)]])
        found.append(marks.nonzero()[0][:count] + start)
    return np.concatenate(found)
