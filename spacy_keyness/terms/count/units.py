"""What counts are kept apart by: documents, groups of them, or equal stretches of text."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import (
    Ints,
    Mask,
    counted_rows,
    offsets_of,
    stretch_indices,
    sum_stretches,
)
from spacy_keyness.corpus.copies import LAYERS, Copies
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.text.tokens import PARAGRAPH_END

_SHORTEST_PIECE_OF_PARAGRAPH = 300


@dataclass(frozen=True, eq=False)
class Units:
    count: int
    of_document: Ints
    """The unit in which each document starts."""
    phases: Ints | None = None
    """For segments: how many tokens of that unit come before the document."""
    lengths: Ints | None = None
    """For segments: after how many tokens the next unit starts, for each document."""
    copies: Copies | None = None
    """With these, the layers of evidence are counted apart: first all units' own text."""

    @property
    def layers(self) -> int:
        return 1 if self.copies is None else len(LAYERS)

    @property
    def rows(self) -> int:
        return self.count * self.layers

    @classmethod
    def whole(cls, documents: int) -> "Units":
        return cls(1, np.zeros(documents, np.int64))

    @classmethod
    def by_document(cls, documents: int, needed: bool = True) -> "Units":
        """Where they are not `needed`, one unit is cheaper."""
        return cls(documents, np.arange(documents)) if needed else cls.whole(documents)

    @cached_property
    def are_documents(self) -> bool:
        """If so, no unit has text in two shards."""
        return self.phases is None and np.bincount(self.of_document).max() == 1

    def stretches(self, part: Part) -> tuple[Ints, Ints]:
        """The offsets of the part's stretches that each belong to one row, and their rows."""
        offsets, units = self._in_one_unit(part)
        if self.copies is None:
            return offsets, units
        cuts = np.sort(np.append(offsets, self.copies.bounds(part)[0]), kind="stable")
        cuts = cuts[np.diff(cuts, prepend=-1) > 0]
        units = units.take(offsets.searchsorted(cuts[:-1], "right") - 1)
        return cuts, self.row_of(units, self.copies.layers_at(part, cuts[:-1]))

    def row_of(self, units: Ints, layers: Ints) -> Ints:
        return units + self.count * layers

    def _in_one_unit(self, part: Part) -> tuple[Ints, Ints]:
        units = self.of_document[part.documents]
        if self.phases is None or self.lengths is None:
            return part.offsets, units
        phases, lengths = self.phases[part.documents], self.lengths[part.documents]
        pieces = np.where(part.lengths > 0, (phases + part.lengths - 1) // lengths + 1, 0)
        steps = stretch_indices(np.zeros_like(pieces), pieces)
        within = np.maximum(steps * np.repeat(lengths, pieces) - np.repeat(phases, pieces), 0)
        starts = np.repeat(part.offsets[:-1], pieces) + within
        places = _places_to_cut(part, lengths)
        cuts = places[np.searchsorted(places, np.append(starts, part.offsets[-1]))]
        return cuts, np.repeat(units, pieces) + steps


def _places_to_cut(part: Part, segment_lengths: Ints) -> Ints:
    """Between paragraphs, since words burst within one; inside only those that are very long."""
    ends = np.flatnonzero(part.ids == PARAGRAPH_END) + 1
    sizes = np.diff(ends, prepend=0)
    documents = part.documents_at(ends - 1) - part.documents.start
    # A document with no paragraphs marked says nothing about where its topics change.
    least = np.where(sizes == part.lengths[documents], 0, _SHORTEST_PIECE_OF_PARAGRAPH)
    pieces = np.maximum(sizes // np.maximum(segment_lengths[documents], least), 1)
    steps = stretch_indices(np.zeros_like(pieces), pieces)
    starts = np.repeat(ends - sizes, pieces) + steps * np.repeat(sizes // pieces, pieces)
    return np.append(starts, part.offsets[-1])


def segments(tokens: Ints, order: Ints, groups: Ints, wanted: Ints) -> tuple[Units, Ints]:
    """Each group's documents, laid end to end in this order, cut into about `wanted` equal units.

    `tokens` is each document's length. Also gives each unit's group.
    """
    totals = np.bincount(groups, tokens, len(wanted)).astype(np.int64)
    lengths = np.maximum(-(-totals // np.maximum(wanted, 1)), 1)
    pieces = -(-totals // lengths)
    order = order[np.argsort(groups[order], kind="stable")]
    before = offsets_of(tokens[order]).take(np.argsort(order)) - offsets_of(totals).take(groups)
    steps, phases = np.divmod(before, lengths.take(groups))
    firsts = offsets_of(pieces).take(groups) + steps
    units = Units(int(pieces.sum()), firsts, phases, lengths.take(groups))
    return units, np.arange(len(wanted)).repeat(pieces)


class Stretches:
    """A part's stretches of text, each in one unit."""

    def __init__(self, units: Units, part: Part) -> None:
        self.offsets, of_stretch = units.stretches(part)
        self.units, numbers = np.unique(of_stretch, return_inverse=True)
        self._numbers = numbers.astype(np.min_scalar_type(len(self.units)))

    def sizes(self, is_word: Mask) -> Ints:
        return self._by_unit(self._numbers, sum_stretches(is_word, self.offsets))

    def counted(self, words: list[Ints], starts: Ints | None) -> tuple[NDArray[np.uint32], Ints]:
        """The terms that start at these places or, with None, at every token."""
        spans = np.diff(self.offsets if starts is None else np.searchsorted(starts, self.offsets))
        rows = counted_rows([*words, np.repeat(self._numbers, spans)])
        rows = rows[:, np.searchsorted(rows[0], np.uint32(1)) :]
        matches = self._by_unit(rows[-2], rows[-1])
        rows[-2] = self.units.take(rows[-2])
        return rows, matches

    def summed(self, words: Ints, types: Ints, counts: Ints) -> tuple[NDArray[np.uint32], Ints]:
        """As `counted` at every token, for a part in one unit. `words` has each type's word."""
        totals = np.bincount(words.take(types), counts)
        met = np.flatnonzero(totals[1:] > 0) + 1
        rows = np.array([met, self.units.repeat(len(met)), totals.take(met)], np.uint32)
        return rows, rows[-1].sum(dtype=np.int64, keepdims=True)

    def _by_unit(self, which: Ints, counts: Ints) -> Ints:
        return np.bincount(which, counts, len(self.units)).astype(np.int64)
