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

from xxhash import xxh3_128, xxh3_128_hexdigest

from spacy_keyness.corpus.storage.cache import cache_folder, cache_limit, entry_writer, shrink_cache
from spacy_keyness.corpus.storage.saved import CorpusFile
from spacy_keyness.corpus.storage.store import MemoryShard, Store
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
        key = xxh3_128_hexdigest(ascii((where, options.values(), others)).encode())
        self._path = cache_folder() / f"{key[:16]}-{key[16:]}{CORPUS_SUFFIX}"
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
                with suppress(OSError):
                    os.utime(self._path)
                return Built(replace(store, shards=shards), kept["notes"], kept["heeded"])
        # The readers take a while to load, so the entry says which files they take.
        from spacy_keyness.read.formats import BY_SUFFIX

        self._suffixes = list(BY_SUFFIX)
        self._state_before = self._state(self._suffixes)
        return None

    def keep(self, built: Built) -> None:
        store, state, limit = built.store, self._state_before, cache_limit()
        fits = _BYTES_A_TOKEN * store.layout["length"].sum() < _MOST_OF_CACHE * limit
        # A file may have changed while the others were read.
        if not (fits and state and state == self._state(self._suffixes)):
            return
        kept = {"state": state, "suffixes": self._suffixes}
        kept |= {"notes": built.notes, "heeded": built.heeded}
        with suppress(InputError, OSError):
            self._path.unlink(missing_ok=True)
            with entry_writer(self._path) as writer:
                for shard in store.shards:
                    writer.add_shard(shard)
                writer.finish(replace(store, settings=store.settings | {"kept": kept}))
        shrink_cache(self._path.parent, limit)

    def _state(self, suffixes: Collection[str]) -> str | None:
        """A hash of all that reading would meet. None for a pipe, or a file that cannot be read."""
        path, log = user_path(self._source), Log()
        with suppress(InputError, *READ_ERRORS), ExitStack() as stack:
            named = [*filter(Path.exists, map(user_path, self._options.paths("input")))]
            if str(self._source) == "-" or not all(
                it.is_file() or it.is_dir() for it in (path, *named)
            ):
                return None
            files = list_files(self._source, log, stack)
            # The day counts, since no date is read as one in the future.
            about = _software(), datetime.date.today(), log.notes(), [*map(Path.resolve, named)]
            state = xxh3_128(ascii((about, [(it.id, it.label) for it in files])).encode())
            if is_collection(path) and not self._options.input_format:
                files = [file for file in files if file.suffix in suffixes]
            for file in (*files, *map(single_file, named)):
                content = xxh3_128()
                with file.open() as stream:
                    while block := stream.read(_BLOCK):
                        content.update(block)
                state.update(content.digest())
            return state.hexdigest()
        return None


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
