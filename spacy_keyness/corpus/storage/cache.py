"""Tagged text kept by content, so that only what is new or changed is tagged again.

An entry is a small saved corpus whose documents are named by the hash of their text. Entries are
written whole and never changed, so runs need no lock; one that cannot be read counts as absent.
"""

import os
import re
import secrets
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from spacy_keyness.corpus.storage.builder import StoreBuilder
from spacy_keyness.corpus.storage.saved import CorpusFile, CorpusWriter, corpus_writer
from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.paths import CORPUS_SUFFIX, UNFINISHED, cache_home
from spacy_keyness.text.languages import UNKNOWN
from spacy_keyness.text.tokens import Tokens

_DEFAULT_MEGABYTES = 2_000
_MOST_ENTRIES = 1_000
_ABANDONED_SECONDS = 3_600
_ENTRY = rf"[0-9a-f]{{16}}-[0-9a-f]{{16}}\{CORPUS_SUFFIX}"
_OWN_NAME = re.compile(rf"{_ENTRY}|\.{_ENTRY}\.[0-9a-f]{{8}}\{UNFINISHED}")


def cache_folder() -> Path:
    return cache_home() / "tagged"


def cache_limit() -> int:
    """The most bytes that the cache may hold."""
    megabytes = os.environ.get("KEYNESS_CACHE_MB", str(_DEFAULT_MEGABYTES))
    if not megabytes.isdecimal():
        raise OptionError(f"KEYNESS_CACHE_MB is {megabytes!r}. Set it to a number of megabytes.")
    return int(megabytes) * 1_000_000


def text_key(text: str) -> str:
    return xxh3_128_hexdigest(text.encode())


def cache_files(folder: Path) -> list[tuple[Path, os.stat_result]]:
    """The cache's files, the most recently used first. A user's own are not among them."""
    files = []
    for path in folder.glob("*"):
        if _OWN_NAME.fullmatch(path.name):
            with suppress(OSError):
                files.append((path, path.stat()))
    return sorted(files, key=lambda file: -file[1].st_mtime)


def shrink_cache(folder: Path, limit: int) -> None:
    """Remove the least recently used entries, and what killed runs left half written."""
    total = 0
    for number, (path, status) in enumerate(cache_files(folder)):
        total += status.st_size
        abandoned = path.suffix == UNFINISHED and time.time() - status.st_mtime > _ABANDONED_SECONDS
        if total > limit or number >= _MOST_ENTRIES or abandoned or not limit:
            with suppress(OSError):
                path.unlink()


def entry_writer(path: Path) -> AbstractContextManager[CorpusWriter]:
    path.parents[1].mkdir(0o700, parents=True, exist_ok=True)
    path.parent.mkdir(0o700, exist_ok=True)
    return corpus_writer(path, cached=True)


class Cache:
    def __init__(self, fingerprint: str, folders: Sequence[Path], limit: int | None) -> None:
        """Finds entries in all the folders, and adds new ones to the first."""
        self._prefix = xxh3_64_hexdigest(fingerprint.encode())
        self._folders = folders
        self._limit = limit
        self._places: dict[str, tuple[Path, int]] = {}
        self.write_error: str | None = None
        for folder in folders:
            for path in folder.glob(f"{self._prefix}-*{CORPUS_SUFFIX}"):
                with suppress(InputError):
                    self._note_keys(path, CorpusFile(path).table("fields")["id"].to_list())

    def find(self, keys: Sequence[str]) -> list[tuple[list[int], Tokens]]:
        """For each entry with some of these texts: their indices in `keys`, and their tokens."""
        wanted: defaultdict[Path, list[int]] = defaultdict(list)
        for index, key in enumerate(keys):
            if key in self._places:
                wanted[self._places[key][0]].append(index)
        found = []
        for path, indices in wanted.items():
            rows = np.array([self._places[keys[index]][1] for index in indices])
            try:
                found.append((indices, CorpusFile(path).store().tokens(rows)))
            except InputError:
                with suppress(OSError):
                    path.unlink()
            else:
                with suppress(OSError):
                    os.utime(path)
        return found

    def add(self, keys: Sequence[str], tokens: Tokens) -> None:
        if not self._folders or self.write_error:
            return
        folder = self._folders[0]
        path = folder / f"{self._prefix}-{secrets.token_hex(8)}{CORPUS_SUFFIX}"
        try:
            with entry_writer(path) as writer:
                builder = StoreBuilder(writer.add_shard, mend=False)
                builder.add([{"id": key} for key in keys], tokens, UNKNOWN)
                writer.finish(builder.finish({"source": "cache", "lang": UNKNOWN}))
        except (InputError, OSError):
            self.write_error = (
                f"Could not write to {folder}, so this text will be tagged again next time."
            )
            return
        self._note_keys(path, keys)
        if self._limit is not None:
            shrink_cache(folder, self._limit)

    def _note_keys(self, path: Path, keys: Sequence[str]) -> None:
        self._places.update((key, (path, row)) for row, key in enumerate(keys))
