"""Runs the network over a batch: a bounded table of words, blocks and threads."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.annotate.fast.blas import one_blas_thread
from spacy_keyness.annotate.fast.features import Features
from spacy_keyness.annotate.fast.network import Floats, Network, Rows, Weights, WordTable
from spacy_keyness.arrays import offsets_of
from spacy_keyness.running import thread_map
from spacy_keyness.text.tokens import PARAGRAPH_END

BLOCK = 1_200
"""Rows in one pass through the network: few enough to stay in the processor's cache."""
SPAN = 200_000
"""The most tokens whose new words are embedded together."""
TABLE_ROWS = 20_000
"""Words in the table, at about 4 kB each. Those unused for longest make room for new ones."""

EMBEDDED_AT_ONCE = 256
_ABSENT = -1

Codes = NDArray[np.int32]
Labels = NDArray[np.int64]
Keep = Callable[[int, Floats], None]
"""Is given the vectors of consecutive codes, and the first one's place. Any thread may call it."""


class Labeller:
    """Gives each token the labels of all heads. Codes are those of one lexicon until `reset`."""

    def __init__(self, weights: Weights, features: Features) -> None:
        self._weights = weights
        self._network = Network(weights, np.float32)
        self._table = self._network.new_table(TABLE_ROWS)
        self.reset(features)

    def reset(self, features: Features) -> None:
        self._features = features
        # A paragraph's end has code 0 and stands for padding, which has row 0.
        self._row_of_code = np.zeros(1, np.int32)
        self._code_in_row = np.full(len(self._table.vectors), _ABSENT, np.int32)
        self._last_use = np.zeros(len(self._table.vectors), np.int64)

    def label(self, codes: Codes, threads: int, keep: Keep | None = None) -> Labels:
        """A paragraph's end gets 0."""
        self._features.catch_up()
        unknown = max(0, int(codes.max(initial=0)) + 1 - len(self._row_of_code))
        self._row_of_code = np.pad(self._row_of_code, (0, unknown), constant_values=_ABSENT)
        reach = self._network.reach
        # Thinc puts zero vectors between texts, which go through the layers like any other row.
        widths = np.where(codes == PARAGRAPH_END, np.int8(reach), np.int8(1))
        padded = np.pad(np.repeat(codes, widths), reach)
        is_first = np.ones(len(padded), np.bool_)
        is_first[1:] = (padded[1:] != PARAGRAPH_END) | (padded[:-1] != PARAGRAPH_END)
        is_first = is_first[reach:-reach]
        every, done = np.zeros(len(codes), np.int64), 0
        with one_blas_thread, thread_map(threads if len(padded) > BLOCK else 1) as run:
            for span, distinct in self._spans(padded):
                self._embed_missing(distinct, run)
                is_wanted = is_first[span.start : span.stop - 2 * reach]
                labels = self._label_span(
                    padded[span], run, keep and _for_rows(keep, done, is_wanted)
                )
                start, done = done, done + int(is_wanted.sum())
                every[start:done] = labels[is_wanted]
        return every

    def precise_vectors(self, codes: Codes, places: Rows) -> Floats:
        """Some tokens' vectors, free of the rounding that varies with a place in a block."""
        reach = self._network.reach
        # Neighbours share their context, so each token in reach is taken once.
        around = np.unique(places[:, None] + np.arange(-reach, reach + 1))
        near = codes.take(around, mode="clip") * ((around >= 0) & (around < len(codes)))
        widths = np.where(near == PARAGRAPH_END, reach, 1)
        padded, network = near.repeat(widths), self._precise_network
        vectors = [
            network.vectors(*self._embed_precisely(padded[at : at + BLOCK]))
            for at in range(0, len(padded) - 2 * reach, BLOCK - 2 * reach)
        ]
        return np.concatenate(vectors)[offsets_of(widths)[around.searchsorted(places)] - reach]

    def _spans(self, padded: Codes) -> Iterator[tuple[slice, Codes]]:
        """Stretches, with their context, whose distinct codes fit in the table together."""
        start, overlap = 0, 2 * self._network.reach
        while start < len(padded) - overlap:
            size = SPAN
            while True:
                span = slice(start, start + size + overlap)
                present = np.zeros(len(self._row_of_code), np.bool_)
                present[padded[span]] = True
                present[PARAGRAPH_END] = False
                if np.count_nonzero(present) < len(self._code_in_row):
                    break
                size //= 2
            yield span, np.flatnonzero(present).astype(np.int32)
            start += size

    def _embed_missing(self, distinct: Codes, run: Callable) -> None:
        rows = self._row_of_code[distinct]
        codes = distinct[rows == _ABSENT]
        now = self._last_use[0] = self._last_use[0] + 1
        self._last_use[rows[rows != _ABSENT]] = now
        if not len(codes):
            return
        free = np.argsort(self._last_use, kind="stable")[: len(codes)]
        evicted = self._code_in_row[free]
        self._row_of_code[evicted[evicted != _ABSENT]] = _ABSENT
        self._row_of_code[codes] = free
        self._code_in_row[free] = codes
        self._last_use[free] = now

        def embed(start: int) -> None:
            part = slice(start, start + EMBEDDED_AT_ONCE)
            self._network.embed(self._features.of(codes[part]), self._table, free[part])

        list(run(embed, range(0, len(codes), EMBEDDED_AT_ONCE)))

    def _label_span(self, codes: Codes, run: Callable, keep: Keep | None) -> Labels:
        reach = self._network.reach
        rows = self._row_of_code[codes]
        starts = range(0, len(rows) - 2 * reach, BLOCK - 2 * reach)

        def label(at: int) -> tuple:
            return self._network.label(
                self._table, rows[at : at + BLOCK], keep and partial(keep, at)
            )

        labels, close = map(np.concatenate, zip(*run(label, starts), strict=True))
        is_token = codes[reach:-reach] != PARAGRAPH_END
        places = np.flatnonzero(close & is_token)
        if len(places):
            windows = codes[places[:, None] + np.arange(2 * reach + 1)]
            windows, repeats = np.unique(windows, axis=0, return_inverse=True)
            groups = np.array_split(windows, -(-windows.size // EMBEDDED_AT_ONCE))
            labels[places] = np.concatenate(list(run(self._label_precisely, groups)))[repeats]
        return labels * is_token

    @cached_property
    def _precise_network(self) -> Network:
        return Network(self._weights, np.float64)

    def _label_precisely(self, windows: Codes) -> Labels:
        """The middle tokens' labels, free of the rounding that varies with a place in a block."""
        labels, _ = self._precise_network.label(*self._embed_precisely(windows))
        return labels[:: windows.shape[1]]

    def _embed_precisely(self, windows: Codes) -> tuple[WordTable, Rows]:
        network, codes = self._precise_network, windows.ravel()
        distinct, rows = np.unique(codes, return_inverse=True)
        table = network.new_table(len(distinct) + 1)
        network.embed(self._features.of(distinct), table, np.arange(1, len(distinct) + 1))
        return table, (rows + 1) * (codes != PARAGRAPH_END)


def _for_rows(keep: Keep, first: int, is_wanted: NDArray[np.bool_]) -> Keep:
    """`keep`, for a span's rows: those that only pad a paragraph's end are left out."""
    places = first + offsets_of(is_wanted.view(np.uint8))
    return lambda at, vectors: keep(places[at], vectors[is_wanted[at : at + len(vectors)]])
