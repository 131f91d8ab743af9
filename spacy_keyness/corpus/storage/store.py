"""The token columns of a whole corpus, in shards over one table of types."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from threading import Lock
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask, offsets_of, run_offsets, take_stretches
from spacy_keyness.corpus.storage.postings import Postings, search
from spacy_keyness.text.tokens import (
    BOUNDARY,
    BOUNDARY_TYPES,
    Extras,
    HasColumns,
    TokenColumn,
    Tokens,
    joined_extras,
)
from spacy_keyness.text.trees import arcs_of_words

Kept = TypeVar("Kept")

TAGGED_COLUMNS = ("token", "lemma", "pos", "tag")
"""What the tagger gave. `text`, `word` and `word_pos` are what is counted."""
TYPE_SCHEMA = pl.Schema(
    {**dict.fromkeys(("text", *TAGGED_COLUMNS, "word", "word_pos"), pl.String), "kind": pl.UInt8}
)
LAYOUT_SCHEMA = pl.Schema(
    {
        "shard": pl.Int64,
        "start": pl.Int64,
        "length": pl.Int64,
        "words": pl.Int64,
        "digest": pl.UInt64,
    }
)
_MOST_REMEMBERED = 32


class Shard(HasColumns, Protocol):
    """The tokens of some whole documents."""

    @property
    def postings(self) -> Postings | None: ...


@dataclass(frozen=True)
class MemoryShard:
    ids: NDArray[np.uint32]
    spaces: NDArray[np.bool_]
    extras: Extras = field(default_factory=dict)
    postings: None = None

    def column(self, column: TokenColumn) -> NDArray[Any]:
        return column.among(self.extras, len(self.ids))

    @classmethod
    def of(cls, parts: Sequence[HasColumns]) -> "MemoryShard":
        ids, spaces = [part.ids for part in parts], [part.spaces for part in parts]
        return cls(np.concatenate(ids), np.concatenate(spaces), joined_extras(parts))


@dataclass(frozen=True)
class _ShiftedShard:
    """A shard whose table of types now stands behind another. Boundaries keep their ids."""

    shard: Shard
    shift: int

    @property
    def ids(self) -> NDArray[np.uint32]:
        return self._shifted(self.shard.ids)

    @property
    def postings(self) -> Postings | None:
        postings = self.shard.postings
        return postings and postings._replace(types=self._shifted(postings.types))

    def _shifted(self, ids: NDArray[np.uint32]) -> NDArray[np.uint32]:
        shifted = (ids >= len(BOUNDARY_TYPES)) * np.uint32(self.shift)
        shifted += ids
        return shifted

    @property
    def spaces(self) -> NDArray[np.bool_]:
        return self.shard.spaces

    @property
    def extras(self) -> Collection[TokenColumn]:
        return self.shard.extras

    def column(self, column: TokenColumn) -> NDArray[Any]:
        return self.shard.column(column)


class Cached(NamedTuple):
    """Of a store that the cache holds, and whose passages it may keep too."""

    name: str
    """For just this content."""
    table: Callable[[object, Callable[[], pl.DataFrame]], pl.DataFrame]
    """What is kept under a key, or else is made and kept."""

    def beside(self, other: "Cached") -> "Cached":
        return self._replace(name=f"{self.name}+{other.name}")


@dataclass(frozen=True, eq=False)
class Store:
    types: pl.DataFrame
    """TYPE_SCHEMA: a token's id is a row of this table."""
    shards: Sequence[Shard]
    layout: pl.DataFrame
    """LAYOUT_SCHEMA, a row for each document, in shard order. `digest` is a hash of its tokens."""
    fields: pl.DataFrame
    """A row for each document; every column is text."""
    settings: dict[str, Any]
    """How the tokens were made: `lang`, `source`, the pipeline, and what it has (`has_pos`...)."""
    saved_passages: Callable[[], pl.DataFrame] | None = None
    cached: Cached | None = None
    _memory: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)
    _lock: Lock = field(default_factory=Lock, init=False, repr=False)

    @cached_property
    def kinds(self) -> NDArray[np.uint8]:
        return self.types["kind"].to_numpy()

    @cached_property
    def is_added(self) -> Mask:
        """Which types were split off a token, and are none of the tagger's."""
        return (self.types["token"] == "").to_numpy() & (self.kinds != BOUNDARY)

    @cached_property
    def layout_arrays(self) -> dict[str, NDArray[Any]]:
        return {column.name: column.to_numpy() for column in self.layout}

    @cached_property
    def content_order(self) -> Ints:
        """The documents by their words, so that no result depends on names or on file order."""
        digests = self.layout["digest"]
        if digests.is_unique().all():
            return digests.arg_sort().to_numpy()
        # Of documents that read the same, the earliest comes first.
        names = sorted(
            self.fields.columns, key=lambda name: (name in ("id", "file"), name != "date")
        )
        by = [digests, *(self.fields[name] for name in names)]
        table = pl.DataFrame({str(number): column for number, column in enumerate(by)})
        return (
            table.select(pl.arg_sort_by(table.columns, maintain_order=True)).to_series().to_numpy()
        )

    def remember(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        """What `make` gives, kept for the next question to this corpus."""
        with self._lock:
            if key in self._memory:
                return self._memory.setdefault(key, self._memory.pop(key))  # now the newest
        made = make()  # unlocked, since it may ask for more, from any thread
        with self._lock:
            made = self._memory.setdefault(key, made)
            if len(self._memory) > _MOST_REMEMBERED:
                del self._memory[next(iter(self._memory))]
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        return Store, (self.types, self.shards, self.layout, self.fields, self.settings)

    def parts(self, rows: Ints) -> Iterator["Part"]:
        """These documents, cut wherever the shard changes."""
        shards, starts, lengths = (
            self.layout_arrays[name].take(rows) for name in ("shard", "start", "length")
        )
        for first, last in pairwise(run_offsets(shards).tolist()):
            yield Part(self.shards[shards[first]], starts[first:last], lengths[first:last], first)

    def tokens(self, documents: "Ints | Part", is_kept: Mask | None = None) -> Tokens:
        """These documents as they were tagged, with only the types that they use.

        `is_kept` chooses among their tokens as they are stored.
        """
        parts = [documents] if isinstance(documents, Part) else list(self.parts(documents))
        shard = MemoryShard.of(parts)
        used = np.flatnonzero(np.bincount(shard.ids))
        boundaries = used[self.kinds[used] == BOUNDARY]
        used = used[self.kinds[used] != BOUNDARY]
        numbers = np.zeros(len(self.types), np.uint32)
        numbers[used] = len(BOUNDARY_TYPES) + np.arange(len(used))
        tagged = self.types.select(TAGGED_COLUMNS)
        numbers[boundaries] = list(map(BOUNDARY_TYPES.index, tagged[boundaries].rows()))
        columns = (column.to_list() for column in tagged[used])
        tokens = Tokens(
            [*BOUNDARY_TYPES, *zip(*columns, strict=True)],
            numbers.take(shard.ids),
            shard.spaces,
            np.concatenate([part.lengths for part in parts]),
            shard.extras,
        )
        if self.is_added.any():
            is_added = self.is_added.take(shard.ids)
            tokens = replace(tokens, extras=arcs_of_words(tokens.ids, tokens.extras, is_added))
            is_kept = ~is_added & (is_kept is None or is_kept)
        return tokens if is_kept is None else tokens.only(is_kept)

    def followed_by(self, other: "Store") -> "Store":
        """Both stores as one, with no token copied. The latest pair is kept, with its lexicon."""
        latest: dict[Store, Store] = self.remember("followed by", dict)
        if (joined := latest.get(other)) is None:
            latest.clear()
            joined = latest[other] = self._joined_with(other)
        return joined

    def _joined_with(self, other: "Store") -> "Store":
        both_have = {
            key: self.settings[key] and other.settings[key]
            for key in ("has_lemmas", "has_pos", "has_trees")
        }
        contractions = [
            row for side in (self, other) for row in side.settings.get("contractions", [])
        ]
        return Store(
            pl.concat([self.types, other.types]),
            [*self.shards, *(_ShiftedShard(shard, len(self.types)) for shard in other.shards)],
            pl.concat([self.layout, other.layout.with_columns(pl.col("shard") + len(self.shards))]),
            pl.concat([self.fields, other.fields], how="diagonal"),
            self.settings | both_have | {"contractions": contractions},
            cached=self.cached and other.cached and self.cached.beside(other.cached),
        )


class Part:
    """The documents that a corpus has in one shard: the unit of work of every query."""

    def __init__(self, shard: Shard, starts: Ints, lengths: Ints, first: int) -> None:
        self.shard = shard
        self.extras = shard.extras
        self.starts = starts
        """Where each document starts in the shard."""
        self._ids: NDArray[np.uint32] | None = None
        self.lengths = lengths
        self.offsets = offsets_of(lengths)
        """Where each document starts in `ids`, and then where the last one ends."""
        self.documents = slice(first, first + len(lengths))
        """The documents' numbers in their corpus."""

    @property
    def ids(self) -> NDArray[np.uint32]:
        # Not a cached_property: before Python 3.12 its lock would make the threads take turns.
        if self._ids is None:
            self._ids = take_stretches(self.shard.ids, self.starts, self.lengths)
        return self._ids

    @property
    def spaces(self) -> NDArray[np.bool_]:
        return take_stretches(self.shard.spaces, self.starts, self.lengths)

    def column(self, column: TokenColumn) -> NDArray[Any]:
        return take_stretches(self.shard.column(column), self.starts, self.lengths)

    def places_of(self, types: NDArray[np.uint32]) -> NDArray[np.int64]:
        """Where the tokens of these types are in `ids`, ascending."""
        postings = self.shard.postings
        if postings is None:
            return search(self.ids, types)
        listed, common = postings.look_up(types)
        places = search(self.ids, common) if len(common) else np.zeros(0, np.int64)
        if not listed:
            return places
        found = np.concatenate(listed, dtype=np.int64)
        documents = self.starts.searchsorted(found, "right") - 1
        found -= self.starts.take(documents)
        is_ours = (found >= 0) & (found < self.lengths.take(documents))
        found += self.offsets[:-1].take(documents)
        # A stable sort merges runs that are in order already.
        places = np.concatenate([places, found[is_ours]])
        places.sort(kind="stable")
        return places

    def type_counts(self) -> tuple[Ints, Ints]:
        """The types that occur, and how often. Of a whole shard, the postings may say."""
        postings = self.shard.postings
        if postings and (own := postings.counts()) is not None and own.sum() == self.offsets[-1]:
            return postings.types, own
        counts = np.bincount(self.ids)
        types = np.flatnonzero(counts)
        return types, counts[types]

    def documents_at(self, places: Ints) -> NDArray[np.int64]:
        """The number, in the corpus, of the document at each of these ascending places."""
        hits = np.diff(np.searchsorted(places, self.offsets))
        return np.repeat(np.arange(self.documents.start, self.documents.stop), hits)

    def __reduce__(self) -> tuple[Any, ...]:
        # A part takes its tokens along to a cluster, whose workers may not see our disk.
        shard = MemoryShard(self.ids, self.spaces, joined_extras([self]))
        return Part, (shard, self.offsets[:-1], self.lengths, self.documents.start)
