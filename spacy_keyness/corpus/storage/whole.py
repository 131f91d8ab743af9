"""A whole source in the cache, so that unchanged files need no reading, cleaning or mending again.

A path that is read in one way has one entry, which is replaced when it is out of date.
"""

import datetime
import os
import sys
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import polars as pl
from xxhash import xxh3_128, xxh3_128_hexdigest

from spacy_keyness.corpus.storage.cache import cache_folder, cache_limit, entry_writer, shrink_cache
from spacy_keyness.corpus.storage.saved import CorpusFile
from spacy_keyness.corpus.storage.store import TYPE_SCHEMA, Cached, MemoryShard, Store
from spacy_keyness.errors import InputError
from spacy_keyness.paths import CORPUS_SUFFIX, FilePath, user_path
from spacy_keyness.read.files import READ_ERRORS, is_collection, list_files, single_file
from spacy_keyness.read.log import Log
from spacy_keyness.read.options import ReadOptions

_MOST_OF_CACHE = 0.25
"""The rest is for the tagging of single texts, which takes far longer to make again."""
_BYTES_A_TOKEN = 8
_BLOCK = 1 << 20


class Built(NamedTuple):
    store: Store
    notes: list[str]
    heeded: list[str]


class WholeEntry:
    def __init__(self, source: FilePath, options: ReadOptions, others: object) -> None:
        """`others` is all else that has a say in what is built."""
        self._source, self._options = source, options
        where = str(source), os.path.realpath(user_path(source))
        self._path = _entry_path((where, options.values(), others))
        self._suffixes: list[str] = []
        self._state_before: str | None = None

    def find(self, fingerprint: Callable[[], str]) -> Built | None:
        """What was built before, if it would be the same now. If not, build it and `keep` it."""
        with suppress(InputError, KeyError):
            store = CorpusFile(self._path).store()
            kept = store.settings.pop("kept")
            is_same = kept["state"] == self._state(kept["suffixes"])
            # Text that came tagged needs no pipeline.
            made_by = store.settings.get("fingerprint")
            if is_same and (made_by is None or made_by == fingerprint()):
                # In memory, so that any damage shows now, and the file is free to go.
                shards = [MemoryShard.of([shard]) for shard in store.shards]
                _mark_used(self._path)
                store = replace(store, shards=shards, cached=self._cached(store, kept["state"]))
                return Built(store, kept["notes"], kept["heeded"])
        # The readers take a while to load, so the entry says which files they take.
        from spacy_keyness.read.formats import BY_SUFFIX

        self._suffixes = list(BY_SUFFIX)
        self._state_before = self._state(self._suffixes)
        return None

    def keep(self, built: Built) -> Store:
        store, state = built.store, self._state_before
        fits = _BYTES_A_TOKEN * store.layout["length"].sum() < _MOST_OF_CACHE * cache_limit()
        # A file may have changed while the others were read.
        if not (fits and state and state == self._state(self._suffixes)):
            return store
        kept = {"state": state, "suffixes": self._suffixes}
        kept |= {"notes": built.notes, "heeded": built.heeded}
        _write(self._path, replace(store, settings=store.settings | {"kept": kept}))
        return replace(store, cached=self._cached(store, state))

    def _cached(self, store: Store, state: str) -> Cached:
        return Cached(f"{self._path.stem} {state} {store.settings.get('fingerprint')}", _table)

    def _state(self, suffixes: Collection[str]) -> str | None:
        # The day counts, since no date is read as one in the future.
        others = _software(), datetime.date.today()
        return source_state(self._source, self._options, suffixes, others)


def source_state(
    source: FilePath, options: ReadOptions, suffixes: Collection[str], others: object
) -> str | None:
    """A hash of all that reading would meet, and of `others`.

    Of a folder's files, those with these suffixes are read. None for a pipe, or a file that
    cannot be read.
    """
    path, log = user_path(source), Log(options.skip_bad)
    with suppress(InputError, *READ_ERRORS), ExitStack() as stack:
        named = [*filter(Path.exists, map(user_path, options.paths("input")))]
        if str(source) == "-" or not all(it.is_file() or it.is_dir() for it in (path, *named)):
            return None
        files = list_files(source, log, stack)
        about = others, log.notes(), [*map(Path.resolve, named)]
        state = xxh3_128(ascii((about, [(it.id, it.label) for it in files])).encode())
        if is_collection(path) and not options.input_format:
            files = [file for file in files if file.suffix in suffixes]
        for file in (*files, *map(single_file, named)):
            content = xxh3_128()
            with file.open() as stream:
                while block := stream.read(_BLOCK):
                    content.update(block)
            state.update(content.digest())
        return state.hexdigest()
    return None


def _table(about: object, make: Callable[[], pl.DataFrame]) -> pl.DataFrame:
    """It is kept as the fields of a corpus with no text."""
    path = _entry_path(about)
    with suppress(InputError):
        table = CorpusFile(path).table("fields")
        _mark_used(path)
        return table
    table = make()
    _write(path, Store(pl.DataFrame(schema=TYPE_SCHEMA), [], table.clear(), table, {}))
    return table


def _entry_path(about: object) -> Path:
    key = xxh3_128_hexdigest(ascii(about).encode())
    return cache_folder() / f"{key[:16]}-{key[16:]}{CORPUS_SUFFIX}"


def _write(path: Path, store: Store) -> None:
    with suppress(InputError, OSError):
        path.unlink(missing_ok=True)  # a damaged one would be taken for a user's file
        with entry_writer(path) as writer:
            for shard in store.shards:
                writer.add_shard(shard)
            writer.finish(store)
    shrink_cache(path.parent, cache_limit())


def _mark_used(path: Path) -> None:
    with suppress(OSError):
        os.utime(path)


@cache
def _software() -> list[object]:
    """Python, the libraries' versions and our own files, which change within one version too."""
    found: list[object] = [sys.version]
    for folder in sys.path:
        with suppress(OSError):
            found += sorted(name for name in os.listdir(folder) if name.endswith("-info"))  # noqa: PTH208
    for folder, below, names in os.walk(Path(__file__).parents[2]):
        below[:] = sorted({*below} - {"__pycache__"})
        statuses = (os.stat(f"{folder}/{name}") for name in sorted(names))  # noqa: PTH116
        found += [(status.st_size, status.st_mtime_ns) for status in statuses]
    return found
