"""Strings numbered in the order of their characters, which is that of their UTF-8 bytes."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spacy_keyness.arrays import offsets_of

_SIZE_BITS = 4
_FIRST_BYTES = np.array([2**64 - 2 ** (64 - 8 * size) for size in range(8)], np.uint64)
"""Masks for the first so many of eight bytes."""


def numbered(texts: pl.Series) -> tuple[pl.Series, NDArray[np.uint32]]:
    """The distinct texts, sorted, and which of them each text is.

    Sorting numbers is many times quicker than sorting strings. So the first few bytes are sorted
    as a number, and then the next few of the texts that still tie.
    """
    sizes = texts.str.len_bytes().to_numpy().astype(np.int64)
    starts, data = offsets_of(sizes), texts.str.join("").cast(pl.Binary).item() + bytes(8)
    eights = np.ndarray(len(data) - 7, ">u8", data, strides=1)
    order, is_first = np.arange(len(texts)), np.zeros(len(texts), np.bool_)
    is_first[:1] = True
    tied, done = order.copy(), 0
    while len(tied):
        rows, ties = order.take(tied), is_first.take(tied).cumsum(dtype=np.uint64)
        width = (64 - _SIZE_BITS - int(ties[-1]).bit_length()) // 8
        rests = np.minimum(sizes.take(rows) - done, width + 1)
        heads = eights[starts.take(rows) + done] & _FIRST_BYTES.take(np.minimum(rests, width))
        keys = (ties << 8 * width | heads >> 64 - 8 * width) << _SIZE_BITS | rests.view(np.uint64)
        within = keys.argsort()
        order[tied], keys = rows.take(within), keys.take(within)
        differs = np.concatenate([[True], keys[1:] != keys[:-1], [True]])
        is_first[tied] = differs[:-1]
        goes_on = (rests.take(within) > width) & ~(differs[:-1] & differs[1:])
        tied, done = tied.take(np.flatnonzero(goes_on)), done + width
    numbers = np.empty(len(texts), np.uint32)
    numbers[order] = is_first.cumsum(dtype=np.uint32) - 1
    return texts[order.take(np.flatnonzero(is_first))].set_sorted(), numbers
