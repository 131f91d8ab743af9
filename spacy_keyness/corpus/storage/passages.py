"""Finds the passages that stand more than once in a store: retweets, wire stories, boilerplate.

A passage is about a sentence. It is a copy if most of its words lie in runs of eight that stand
earlier too, as in Pomikálek's *onion*. Earlier is by the documents' content, never by their files.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, offsets_of, run_offsets, stretch_indices
from spacy_keyness.corpus.storage.store import Part, Store
from spacy_keyness.errors import InputError
from spacy_keyness.running import thread_map
from spacy_keyness.text.tokens import BOUNDARY, PARAGRAPH_END, WORD

PASSAGE_SCHEMA = pl.Schema(
    dict.fromkeys(("document", "start", "end", "words", "group", "rank"), pl.UInt32)
)
"""A row for each instance, in the order of the text. Of a `group`, the lowest `rank` is first."""
RUN = 8
SHORTEST_PARAGRAPH = 5
"""Below RUN words, a paragraph must recur whole. Many people write a shorter one themselves."""

_LONGEST_PASSAGE = 50
_ENDS_SENTENCE = r"^[.!?。！？؟।]+$"
_LINK = r"^https?://.*"
_BIN_WORDS = 4_000_000
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93], np.uint64)
_NOT_WORD, _IS_WORD, _SENTENCE_END, _PARAGRAPH_END = range(4)


def passages_of(store: Store, jobs: int = 1) -> pl.DataFrame:
    """As they were saved or cached, or else found now."""

    def find() -> pl.DataFrame:
        if store.cached is None:
            return _find(store, jobs)
        key = "passages", store.cached.name, store.content_order.tobytes()
        return store.cached.table(key, partial(_find, store, jobs))

    return store.remember("passages", store.saved_passages or find)


class _Passages(NamedTuple):
    document: Ints
    start: Ints
    end: Ints
    place: Ints
    """Of its first word, where the documents lie end to end in the order of their content."""
    reach: Ints
    """The number of words in the run that starts there."""


class _Bins:
    """Numbers dealt into bins that each fit in memory. With several, they wait on disk."""

    def __init__(self, count: int, folder: Path, name: str) -> None:
        self._paths = [folder / f"{name}{number}" for number in range(count)]
        self._held: list[NDArray[np.uint64]] = []

    def add(self, rows: NDArray[np.uint64], bin_of: Callable[[NDArray[np.uint64]], Ints]) -> None:
        if len(self._paths) == 1:
            self._held.append(rows)
            return
        numbers = bin_of(rows).astype(np.uint16)
        cuts = np.cumsum(np.bincount(numbers, minlength=len(self._paths)))[:-1]
        dealt = np.split(rows.take(np.argsort(numbers, kind="stable"), axis=0), cuts)
        for path, own in zip(self._paths, dealt, strict=True):
            with path.open("ab") as file:
                file.write(own.tobytes())

    def __iter__(self) -> Iterator[NDArray[np.uint64]]:
        for path in self._paths:
            yield np.concatenate(self._held).ravel() if self._held else np.fromfile(path, np.uint64)
            path.unlink(missing_ok=True)


def _find(store: Store, jobs: int) -> pl.DataFrame:
    words, order = store.layout_arrays["words"], store.content_order
    offsets = offsets_of(words[order])
    if not offsets[-1]:
        return pl.DataFrame(schema=PASSAGE_SCHEMA)
    count = -(-int(offsets[-1]) // _BIN_WORDS)
    edges = offsets[np.searchsorted(offsets, offsets[-1] * np.arange(count + 1) // count)]
    bits = np.uint64(int(offsets[-1]).bit_length())
    with TemporaryDirectory(prefix="keyness-") as folder:
        runs, repeats = _Bins(count, Path(folder), "runs"), _Bins(count, Path(folder), "repeats")
        try:
            found = []
            for own_passages, keys in _hashed(store, offsets[np.argsort(order)], bits, jobs):
                found.append(own_passages)
                runs.add(keys, lambda keys: (keys >> bits & np.uint64(0xFFFF)) % np.uint64(count))
            passages = _Passages(*map(np.concatenate, zip(*found, strict=True)))
            del found
            for keys in runs:
                repeats.add(
                    _repeats(keys, bits),
                    lambda rows: edges.searchsorted(rows[:, 0].view(np.int64), "right") - 1,
                )
        except OSError:
            raise InputError(
                "The temporary folder has no room to find copies. Free some space, or set TMPDIR."
            ) from None
        by_place = np.argsort(passages.place)
        places, reaches = np.append(passages.place[by_place], offsets[-1]), passages.reach[by_place]
        sources = np.arange(len(by_place))
        for pairs, bounds in zip(repeats, pairwise(edges), strict=True):
            first, last = places.searchsorted(bounds)
            own, origins = _copied(
                pairs.view(np.int64).reshape(-1, 2), places[first : last + 1], reaches[first:last]
            )
            sources[first + own] = np.minimum(
                places.searchsorted(origins, "right") - 1, first + own
            )
    while not np.array_equal(further := sources.take(sources), sources):
        sources = further
    ranks = np.flatnonzero(np.bincount(sources).take(sources) > 1)
    ranks = ranks[np.argsort(by_place[ranks])]
    columns = [column[by_place[ranks]] for column in passages[:3]]
    groups = np.unique(sources[ranks], return_inverse=True)[1]
    return pl.DataFrame(
        [*columns, np.diff(places)[ranks], groups, ranks], PASSAGE_SCHEMA, orient="col"
    )


def _hashed(
    store: Store, firsts: Ints, bits: np.uint64, jobs: int
) -> Iterator[tuple[_Passages, NDArray[np.uint64]]]:
    """Each part's passages, and its runs as a hash above a place. `firsts` has each document's."""
    texts = store.types["text"]
    # Each retweet gets a short link of its own, so all links are one word.
    hashes = texts.str.to_lowercase().str.replace(_LINK, "http").hash().to_numpy()
    roles = np.where(store.kinds == WORD, _IS_WORD, _NOT_WORD).astype(np.uint8)
    roles[(store.kinds == BOUNDARY) | texts.str.contains(_ENDS_SENTENCE).to_numpy()] = _SENTENCE_END
    roles[PARAGRAPH_END] = _PARAGRAPH_END
    words = store.layout_arrays["words"]

    def hash_part(part: Part) -> tuple[_Passages, NDArray[np.uint64]]:
        role, sizes = roles.take(part.ids), words[part.documents]
        tokens, starts = np.flatnonzero(role == _IS_WORD), offsets_of(sizes)
        places = stretch_indices(firsts[part.documents], sizes)
        openers, passages = _cut(part, role, tokens, places)
        hashed = _run_hashes(hashes.take(part.ids.take(tokens)), openers, passages.reach)
        is_whole, tails = np.ones(len(tokens), np.bool_), np.minimum(sizes, RUN - 1)
        is_whole[stretch_indices(starts[1:] - tails, tails)] = False
        is_whole[openers[passages.reach < RUN]] = True
        hashed &= ~np.uint64(0) << bits
        hashed += places.view(np.uint64)
        return passages, hashed[is_whole]

    parts = store.parts(np.arange(len(words)))
    with thread_map(jobs, ahead=jobs) as run:
        yield from run(hash_part, (part for part in parts if words[part.documents].any()))


def _cut(part: Part, role: NDArray[np.uint8], tokens: Ints, places: Ints) -> tuple[Ints, _Passages]:
    """The part's passages, and which of its words open them."""
    ends = np.flatnonzero(role >= _SENTENCE_END)
    sentences = _words_before(ends, tokens)
    pieces = np.maximum(np.diff(sentences) // (_LONGEST_PASSAGE // 2), 1)
    pieces[np.diff(sentences) <= _LONGEST_PASSAGE] = 1
    steps = stretch_indices(np.zeros_like(pieces), pieces)
    openers = np.repeat(sentences[:-1], pieces) + steps * (_LONGEST_PASSAGE // 2)
    # A sentence starts with any marks that stand before its first word.
    after_end = np.append(0, ends + 1).take(ends.searchsorted(tokens.take(openers)))
    starts = np.where(steps == 0, after_end, tokens.take(openers))
    documents = part.documents_at(starts)
    opening, closing = (
        part.offsets.take(documents - part.documents.start + step) for step in (0, 1)
    )
    stops = np.minimum(np.append(starts[1:], part.offsets[-1]), closing)
    paragraphs = _words_before(ends[role.take(ends) == _PARAGRAPH_END], tokens)
    lengths = np.diff(paragraphs)
    is_short = (lengths >= SHORTEST_PARAGRAPH) & (lengths < RUN)
    reach = np.full(len(openers), RUN, np.int8)
    reach[openers.searchsorted(paragraphs[:-1][is_short])] = lengths[is_short]
    narrow = (column.astype(np.uint32) for column in (documents, starts - opening, stops - opening))
    return openers, _Passages(*narrow, places.take(openers), reach)  # type: ignore[call-arg]


def _words_before(ends: Ints, tokens: Ints) -> Ints:
    """0, and the number of words before each of these ascending places, each number once."""
    counts = np.append(0, tokens.searchsorted(ends))
    return counts.take(run_offsets(counts)[:-1])


def _run_hashes(words: NDArray[np.uint64], openers: Ints, reach: Ints) -> NDArray[np.uint64]:
    """Of the RUN words from each word on; for a short paragraph's first word, of the paragraph."""
    hashed = np.append(words, np.zeros(RUN - 1, np.uint64))
    for step, mixer in zip((1, 2, 4), _MIXERS, strict=True):
        mixed = hashed[:-step] * mixer
        hashed = np.add(mixed, hashed[step:], out=mixed)
    firsts, lengths = openers[reach < RUN], reach[reach < RUN]
    hashed[firsts] = 0
    for step in range(RUN - 1):
        own = firsts[lengths > step]
        hashed[own] = hashed[own] * _MIXERS[0] + words[own + step]
    return hashed


def _repeats(keys: NDArray[np.uint64], bits: np.uint64) -> NDArray[np.uint64]:
    """A row for each run that stands earlier too: its place, and the place of the first."""
    keys.sort()
    later = np.flatnonzero((keys[1:] ^ keys[:-1]) < np.uint64(1) << bits) + 1
    firsts = np.maximum.accumulate(np.where(np.diff(later, prepend=-1) > 1, later - 1, 0))
    return np.column_stack([keys.take(later), keys.take(firsts)]) & (
        np.uint64(1) << bits
    ) - np.uint64(1)


def _copied(repeats: Ints, places: Ints, reaches: Ints) -> tuple[Ints, Ints]:
    """Which of these consecutive passages are copies, and for each a place in its source."""
    if not len(repeats):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    starts, origins = repeats[np.argsort(repeats[:, 0])].T
    passages = places.searchsorted(starts, "right") - 1
    reach = np.where(places.take(passages) == starts, reaches.take(passages), RUN)
    # Each run covers the words up to the next, so that none is counted twice.
    lengths = np.minimum(reach, np.diff(starts, append=places[-1]))
    covered = stretch_indices(starts, lengths)
    bounds = covered.searchsorted(places)
    own = np.flatnonzero(2 * np.diff(bounds) > np.diff(places))
    middles = covered.take((bounds.take(own) + bounds.take(own + 1)) // 2)
    runs = starts.searchsorted(middles, "right") - 1
    return own, origins.take(runs) + middles - starts.take(runs)
