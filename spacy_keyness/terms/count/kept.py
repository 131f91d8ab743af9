"""Each document's counts, kept for the next comparison of the same documents."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from spacy_keyness.arrays import Ints
from spacy_keyness.corpus.copies import LAYERS, SHARED, copies_in
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.terms.count.matrix import TermMatrix
from spacy_keyness.terms.count.units import Units

MOST_WORDS = 50_000_000
"""The counts of a larger corpus are not kept. They take about five bytes a word."""


def can_keep(corpus: Corpus, units: Units) -> bool:
    """Only whole documents are the same units in every comparison."""
    return corpus.words <= MOST_WORDS and type(units) is Units and units.are_documents


def kept_counts(
    corpus: Corpus, terms: Hashable, units: Units, count: Callable[[Units], TermMatrix]
) -> TermMatrix:
    """`count(units)`. `terms` stands for what it counts. Only the latest counts are kept."""
    kept: dict[Hashable, Any] = corpus.store.remember("counts", dict)
    asked = terms, corpus.rows.tobytes(), units.of_document.tobytes(), units.count, units.layers
    if (found := kept.get(asked)) is None:
        kept.clear()
        apart = _Passages.of(corpus, units) if units.copies else units
        found = kept[asked] = apart, count(apart)
    apart, counts = found
    return (
        counts.summed(apart.rows_in(units), units.rows) if isinstance(apart, _Passages) else counts
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class _Passages(Units):
    """The sides decide which passages are shared, so each that may be has a row of its own."""

    documents: Ints
    starts: Ints

    @classmethod
    def of(cls, corpus: Corpus, units: Units) -> "_Passages":
        copies = copies_in(corpus, np.arange(len(corpus)))
        shared = np.flatnonzero(copies.layers == SHARED)
        layers = copies.layers.astype(np.int64)
        layers[shared] = len(LAYERS) + np.arange(len(shared))
        return cls(
            units.count,
            units.of_document,
            copies=replace(copies, layers=layers),
            documents=copies.documents.take(shared),
            starts=copies.starts.take(shared),
        )

    @property
    def rows(self) -> int:
        return super().rows + len(self.starts)

    def row_of(self, units: Ints, layers: Ints) -> Ints:
        own = super().rows + layers - len(LAYERS)
        return np.where(layers < len(LAYERS), super().row_of(units, layers), own)

    def rows_in(self, units: Units) -> Ints:
        """For each of these rows, the row of `units` that it is part of."""
        copies = units.copies
        assert copies is not None
        shared = copies.layers == SHARED
        layers = np.zeros(len(self.starts), np.int64)
        wanted = _places(copies.documents[shared], copies.starts[shared])
        layers[_places(self.documents, self.starts).searchsorted(wanted)] = SHARED
        passages = units.row_of(units.of_document.take(self.documents), layers)
        return np.append(np.arange(units.rows), passages)


def _places(documents: Ints, starts: Ints) -> Ints:
    return documents.astype(np.int64) << 32 | starts
