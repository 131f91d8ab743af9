"""Joins batches of tokens, each with types of its own, into one store."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from spacy_keyness.arrays import Ints, offsets_of, sum_stretches
from spacy_keyness.corpus.storage.field_table import FieldTable
from spacy_keyness.corpus.storage.store import (
    LAYOUT_SCHEMA,
    TYPE_SCHEMA,
    MemoryShard,
    Part,
    Shard,
    Store,
)
from spacy_keyness.read.types import Fields
from spacy_keyness.text.guessing import guess_language
from spacy_keyness.text.mending.words import mended_words, words_as_tagged
from spacy_keyness.text.tokens import (
    BOUNDARY,
    BOUNDARY_TYPES,
    DEP,
    WORD,
    Tokens,
    columns_of,
    is_word,
)

SHARD_TOKENS = 1_000_000
"""About how many tokens a shard holds. A longer document has one to itself."""

KeepShard = Callable[[MemoryShard], None]


class StoreBuilder:
    def __init__(self, keep: KeepShard | None = None, *, mend: bool = True) -> None:
        """`keep` takes each full shard away, to write it; without it they stay in memory."""
        self._mend = mend
        self._numbers: dict[str, int] = {}
        self._types = [pl.DataFrame(schema=TYPE_SCHEMA)]
        self._shards: list[Shard] = []
        self._keep = keep or self._shards.append
        self._shard_count = 0
        self._layouts = [pl.DataFrame(schema=LAYOUT_SCHEMA)]
        self._fields = FieldTable()
        self._tables: list[pl.DataFrame] = []
        self._waiting: list[MemoryShard] = []
        self._has = {"has_lemmas": True, "has_pos": True, "has_trees": True}
        self._sample: Counter[str] = Counter()
        boundaries = [("", *entry, "", "", BOUNDARY) for entry in BOUNDARY_TYPES]
        self._number_types(pl.DataFrame(boundaries, TYPE_SCHEMA, orient="row"))

    def add(
        self, fields: Sequence[Fields] | pl.DataFrame, tokens: Tokens, lang: str | None = None
    ) -> None:
        """`fields` are of one kind in all calls: mappings, or rows of another store's table.

        Without `lang`, the words are those of the language that the text so far shows.
        """
        lang = lang or self._guessed_language(tokens)
        counted = (mended_words if self._mend else words_as_tagged)(tokens, lang)
        tokens, kinds = counted.tokens, counted.kinds
        used = np.flatnonzero(np.bincount(tokens.ids, minlength=len(kinds)))
        texts, *tags = columns_of(tokens.types, 4)
        columns = texts, counted.tagged, *tags, counted.words, counted.word_pos, kinds
        types = pl.DataFrame(columns, TYPE_SCHEMA, orient="col")[used]
        numbers = np.zeros(len(kinds), np.uint32)
        numbers[used] = self._number_types(types)
        self._survey(types.filter(kinds[used] == WORD))

        offsets = offsets_of(tokens.lengths)
        wide = np.fromiter(map(xxh3_64_intdigest, map(str.encode, texts)), np.uint64, len(texts))
        hashes = (wide >> 32).astype(np.uint32)
        are_words = (kinds == WORD).take(tokens.ids)
        words = sum_stretches(are_words, offsets)
        if self._has["has_trees"]:
            labelled = sum_stretches(tokens.column(DEP) > 0, offsets)
            self._has["has_trees"] = bool(labelled[words > 0].all())
        digests = _digests(hashes.take(tokens.ids[are_words]), offsets_of(words))

        ids = numbers.take(tokens.ids)
        for first, last in pairwise(_shard_cuts(offsets)):
            stretch = slice(offsets[first], offsets[last])
            extras = {column: values[stretch] for column, values in tokens.extras.items()}
            self._add_documents(
                MemoryShard(ids[stretch], tokens.spaces[stretch], extras),
                {
                    "start": offsets[first:last] - offsets[first],
                    "length": tokens.lengths[first:last],
                    "words": words[first:last],
                    "digest": digests[first:last],
                },
            )
        if isinstance(fields, pl.DataFrame):
            self._tables.append(fields)
        else:
            self._fields.add(fields)

    def finish(self, settings: Mapping[str, Any], notes: list[str] | None = None) -> Store:
        fields = self._fields.finish([] if notes is None else notes)
        self._close_shard()
        lang = settings.get("lang") or guess_language(self._sample)
        # What is left of a parsed document may have no whole tree.
        has = self._has | {"has_trees": self._has["has_trees"] or settings.get("has_trees", False)}
        return Store(
            pl.concat(self._types, rechunk=True),
            self._shards,
            pl.concat(self._layouts, rechunk=True),
            pl.concat([fields, *self._tables], how="diagonal", rechunk=True),
            {**settings, **has, "lang": lang, "mend": self._mend},
        )

    def _number_types(self, types: pl.DataFrame) -> NDArray[np.uint32]:
        known = self._numbers
        before = len(known)
        # One string a type takes a third of the memory of a tuple.
        keys = types.select(pl.concat_str(pl.all(), separator="\0")).to_series().to_list()
        numbers = np.array([known.setdefault(key, len(known)) for key in keys], np.uint32)
        distinct, firsts = np.unique(numbers, return_index=True)
        self._types.append(types[firsts[distinct >= before]])
        return numbers

    def _survey(self, words: pl.DataFrame) -> None:
        if len(words):
            self._has["has_lemmas"] &= (words["lemma"] != "").any()
            self._has["has_pos"] &= (words["pos"] != "").any()

    def _guessed_language(self, tokens: Tokens) -> str:
        if len(self._sample) < 2_000:
            for (text, *_), count in zip(tokens.types, np.bincount(tokens.ids), strict=False):
                if count and is_word(text):
                    self._sample[text.lower()] += int(count)
        return guess_language(self._sample)

    def _add_documents(self, columns: MemoryShard, layout: dict[str, NDArray[Any]]) -> None:
        held = sum(len(waiting.ids) for waiting in self._waiting)
        layout["start"] = layout["start"] + held
        shard = np.full(len(layout["start"]), self._shard_count)
        self._layouts.append(pl.DataFrame({"shard": shard, **layout}, LAYOUT_SCHEMA))
        self._waiting.append(columns)
        if held + len(columns.ids) >= SHARD_TOKENS // 2:
            self._close_shard()

    def _close_shard(self) -> None:
        if self._waiting:
            shard, self._waiting = MemoryShard.of(self._waiting), []
            self._shard_count += 1
            self._keep(shard)


def _shard_cuts(offsets: NDArray[np.int64]) -> list[int]:
    """The documents at which to cut a batch into shards of about equal size."""
    pieces = max(1, round(offsets[-1] / SHARD_TOKENS))
    inner = np.searchsorted(offsets, offsets[-1] * np.arange(1, pieces) // pieces)
    return sorted({0, *inner.tolist(), len(offsets) - 1})


def _digests(hashes: NDArray[np.uint32], offsets: NDArray[np.int64]) -> NDArray[np.uint64]:
    data = hashes.astype("<u4", copy=False).data
    return np.array(
        [xxh3_64_intdigest(data[start:end]) for start, end in pairwise(offsets.tolist())], np.uint64
    )


def rebuilt(
    store: Store,
    rows: Ints,
    tokens_of: Callable[[Part], Tokens],
    keep: KeepShard | None = None,
    **settings: Any,
) -> Store:
    """A store of these documents, whose tokens `tokens_of` gives a part at a time."""
    settings = store.settings | settings
    builder = StoreBuilder(keep, mend=settings["mend"])
    for part in store.parts(rows):
        builder.add(store.fields[rows[part.documents]], tokens_of(part), settings["lang"])
    return builder.finish(settings)
