"""Many sequences of tokens, found together. Unlike in `Search`, a token may fit several steps."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask, count_rows, counted_rows, run_offsets, stretch_indices
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.terms.search.hits import Hits
from spacy_keyness.text.tokens import JOINER, MARK, PIECE, SENTENCE_END


class Gap(IntEnum):
    """What may stand between two tokens."""

    NOTHING = 0
    SPACE = 1
    """Or a hyphen, or the end of a sentence after its punctuation."""
    SKIPPED = 2
    """Whatever a counted phrase passes over."""


Node = tuple[Hashable, Gap]
"""What has been read, and the gap that follows."""


class Step(NamedTuple):
    source: Node | None
    """None for the first step."""
    label: int
    target: Node | int
    """After the last step, the number of what was found."""


Fits = NDArray[np.uint32]
"""Where each label stands in a type. Columns: the label, the type, whether at its start, whether at
its end, and after how many other such places (*2* stands twice in *2/2*)."""
LABEL, TYPE, OPENS, CLOSES, REPEAT = range(5)


class Trie:
    """It is plain arrays, fit for `Corpus.map`."""

    def __init__(
        self, steps: Iterable[Step], fits: Fits, kinds: NDArray[np.uint8], skipped: Mask
    ) -> None:
        """A hit may start inside its first token, and end inside its last."""
        nodes: dict[Node | None, int] = {None: 0}
        rows = {
            (
                nodes.setdefault(source, len(nodes)),
                label,
                ~target if isinstance(target, int) else nodes.setdefault(target, len(nodes)),
            )
            for source, label, target in steps
        }
        sources, labels, targets = np.array(sorted(rows), np.int64).reshape(-1, 3).T
        self._kinds, self._skipped = kinds, skipped
        self._gaps = np.array([node[1] if node else Gap.SPACE for node in nodes], np.uint8)
        self._radix = int(max(labels.max(initial=0), fits[LABEL].max(initial=0))) + 1
        self._keys, self._targets = sources * self._radix + labels, targets

        # The first node is 0, so a label is its own key there.
        owners, seconds = self._step(fits[LABEL], fits[CLOSES] > 0)
        lowest = seconds.min(initial=0)
        first = [fits[TYPE].take(owners), seconds - lowest, fits[REPEAT].take(owners)]
        types, raised, self._repeats, _ = counted_rows(first)
        self._first, self._first_targets = _ByType(types), raised.astype(np.int64) + lowest
        self.first_types = self._first.types
        self._is_one_word = (
            len(self.first_types) == len(types) and (self._first_targets == ~0).all()
        )
        is_later = np.zeros(self._radix, np.bool_)
        is_later[labels[sources > 0]] = True
        later = fits[:, is_later.take(fits[LABEL]) & (fits[OPENS] > 0)]
        later = later.take(later[TYPE].argsort(), axis=1)
        self._later = _ByType(later[TYPE])
        self._labels, self._closes = later[LABEL], later[CLOSES] > 0

    def hits(self, part: Part) -> Hits:
        """Of one number's hits that start at the same place, only the longest."""
        if self._is_one_word:
            places = part.places_of(self.first_types)
            return Hits(np.zeros(len(places), np.int64), places, places)
        first, *longer = self._walk(part)
        if not any(len(columns[0]) for columns in longer):
            return Hits(*first[:3])
        terms, firsts, lasts, origins = map(np.concatenate, zip(first, *longer, strict=True))
        rows, _ = count_rows([firsts, terms, self._repeats.take(origins), lasts - firsts])
        firsts, terms, _, spans = rows[:, run_offsets(*rows[:3])[1:] - 1].astype(np.int64)
        return Hits(terms, firsts, firsts + spans)

    def _walk(self, part: Part) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
        """The hits of one step, then of two, and so on; and the row of each one's first step."""
        places: Ints = part.places_of(self.first_types)
        owners, origins = self._first.rows(part.ids.take(places))
        firsts = places = places.take(owners)
        nodes = self._first_targets.take(origins)
        while not (is_done := nodes < 0).all():
            yield ~nodes[is_done], firsts[is_done], places[is_done], origins[is_done]
            going = np.flatnonzero(~is_done)
            nodes = nodes.take(going)
            places, types = self._following(part, places.take(going), self._gaps.take(nodes))
            owners, rows = self._later.rows(types)
            keys = nodes.take(owners) * self._radix + self._labels.take(rows)
            kept, nodes = self._step(keys, self._closes.take(rows))
            owners = owners.take(kept)
            places, going = places.take(owners), going.take(owners)
            firsts, origins = firsts.take(going), origins.take(going)
        yield ~nodes, firsts, places, origins

    def _step(self, keys: Ints, closes: Mask) -> tuple[Ints, Ints]:
        """Pairs of a place in `keys` and a target. Only a last step may end inside its token."""
        low, high = self._keys.searchsorted(keys), self._keys.searchsorted(keys, "right")
        owners = np.arange(len(keys)).repeat(high - low)
        targets = self._targets.take(stretch_indices(low, high - low))
        is_kept = closes.take(owners) | (targets < 0)
        return owners[is_kept], targets[is_kept]

    def _following(self, part: Part, places: Ints, gaps: Ints) -> tuple[Ints, Ints]:
        """The place and type of each next token. Past a wrong gap, the type is a boundary's."""
        ids, following = part.ids, places + 1
        types = ids.take(following)
        moving = np.arange(len(places))
        while len(moving):
            met, gap = types.take(moving), gaps.take(moving)
            kinds = self._kinds.take(met)
            passes = (kinds == PIECE) | ((kinds == JOINER) & (gap != Gap.NOTHING))
            passes |= (gap == Gap.SKIPPED) & self._skipped.take(met)
            ends = np.flatnonzero((met == SENTENCE_END) & (gap == Gap.SPACE))
            passes[ends] = self._kinds.take(ids.take(places.take(moving.take(ends)))) == MARK
            moving = moving[passes]
            following[moving] += 1
            types[moving] = ids.take(following.take(moving))
        if len(glued := np.flatnonzero(gaps == Gap.NOTHING)):
            types[glued[part.spaces.take(places.take(glued))]] = SENTENCE_END
        return following, types


class _ByType:
    """Finds the rows of a table that is sorted by type."""

    def __init__(self, types: Ints) -> None:
        # One more entry than is needed, which stands for all higher types.
        self._starts, self._counts = np.zeros((2, int(types.max(initial=0)) + 2), np.int32)
        offsets = run_offsets(types)
        distinct = types.take(offsets[:-1])
        self._starts[distinct], self._counts[distinct] = offsets[:-1], np.diff(offsets)
        self.types = distinct.astype(np.uint32)

    def rows(self, types: Ints) -> tuple[Ints, Ints]:
        """Pairs of a place in `types` and one of its rows."""
        counts = self._counts.take(types, mode="clip")
        owners = np.flatnonzero(counts)
        starts, counts = self._starts.take(types.take(owners)), counts.take(owners)
        if counts.max(initial=0) == 1:
            return owners, starts
        return np.repeat(owners, counts), stretch_indices(starts, counts)


def run_of(labels: Sequence[int], number: int) -> Iterator[Step]:
    """The steps through the words of a term."""
    nodes = [(tuple(labels[:done]), Gap.SKIPPED) for done in range(1, len(labels))]
    targets: list[Node | int] = [*nodes, number]
    return map(Step, [None, *nodes], labels, targets)
