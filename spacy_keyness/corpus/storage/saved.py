"""The file format of saved corpora and of the cache: Parquet tables and NumPy columns in a zip.

One file can be replaced atomically and sent on. Nothing in it is compressed by the zip, so the
token columns can be mapped where they lie. docs/large-corpora.md describes the members.
"""

import io
import json
import mmap
import struct
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from spacy_keyness.corpus.storage.passages import passages_of
from spacy_keyness.corpus.storage.postings import Postings
from spacy_keyness.corpus.storage.store import LAYOUT_SCHEMA, TYPE_SCHEMA, Shard, Store
from spacy_keyness.errors import InputError
from spacy_keyness.paths import written_whole
from spacy_keyness.text.tokens import TokenColumn
from spacy_keyness.windows import open_movable

FORMAT = "spacy-keyness corpus"
FORMAT_VERSION = 2

_FORMAT_MEMBER = "keyness.json"
_HEADER = struct.Struct("<26xHH")
_POSTINGS = ("postings_types", "postings_offsets", "postings_places")
_EXTRA = "extra_"
_ALIGNMENT = 64
_PADDING_FIELD = 0xD935
_DAMAGE = (
    zipfile.BadZipFile,
    struct.error,
    pl.exceptions.PolarsError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def is_saved_corpus(path: Path) -> bool:
    """Whether the file starts as a saved corpus does, whatever its name and its later state."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_HEADER.size + len(_FORMAT_MEMBER))
    return start.startswith(b"PK\3\4") and start.endswith(_FORMAT_MEMBER.encode())


class CorpusWriter:
    """Takes shards as they come, and the tables at the end."""

    def __init__(self, file: BinaryIO, archive: zipfile.ZipFile, *, is_indexed: bool) -> None:
        self._file = file
        self._archive = archive
        self._is_indexed = is_indexed
        """Whether it gets postings and passages, which the cache does without."""
        self._written: list[Any] = []
        self._extras: list[list[dict[str, Any]]] = []
        self._write(
            _FORMAT_MEMBER, json.dumps({"format": FORMAT, "version": FORMAT_VERSION}).encode()
        )

    def add_shard(self, shard: Shard) -> None:
        columns: dict[str, NDArray[Any]] = {"type": shard.ids, "space": shard.spaces}
        columns |= {_EXTRA + column.name: shard.column(column) for column in shard.extras}
        if self._is_indexed:
            columns |= zip(_POSTINGS, shard.postings or Postings.of(shard.ids), strict=True)
        for name, column in columns.items():
            buffer = io.BytesIO()
            np.save(buffer, column.astype(column.dtype.newbyteorder("<")), allow_pickle=False)
            self._write(_column_member(len(self._extras), name), buffer.getvalue())
            if name == "type":
                start = self._file.tell() - column.nbytes
                self._written.append(_WrittenShard(self._file, start, len(column)))
        declared = (asdict(column).items() for column in shard.extras)
        self._extras.append([{key: it for key, it in each if it != ()} for each in declared])

    def finish(self, store: Store) -> None:
        self._write("settings.json", json.dumps(store.settings, indent=1).encode())
        self._write("columns.json", json.dumps(self._extras).encode())
        tables = {"types": store.types, "layout": store.layout, "fields": store.fields}
        if self._is_indexed:
            tables["passages"] = passages_of(
                store if store.shards else replace(store, shards=self._written)
            )
        for name, table in tables.items():
            buffer = io.BytesIO()
            table.write_parquet(buffer, compression="lz4", statistics=False)
            self._write(f"{name}.parquet", buffer.getvalue())

    def _write(self, name: str, data: bytes) -> None:
        member = zipfile.ZipInfo(name)
        # Padding in the header aligns the data, as Android's zipalign does.
        padding = -(self._file.tell() + _HEADER.size + len(name) + 4) % _ALIGNMENT
        member.extra = struct.pack("<HH", _PADDING_FIELD, padding) + bytes(padding)
        # The zip's own checksum would take longer to check than most queries take to run.
        member.comment = xxh3_64_hexdigest(data).encode()
        self._archive.writestr(member, data)


class _WrittenShard(NamedTuple):
    """Its tokens are read back from the unfinished file, so that memory stays bounded."""

    file: BinaryIO
    start: int
    length: int
    extras: tuple[()] = ()

    @property
    def ids(self) -> NDArray[np.uint32]:
        self.file.flush()
        return np.fromfile(self.file.name, "<u4", self.length, offset=self.start)


def check_replaceable(path: Path) -> None:
    if path.exists() and not is_saved_corpus(path):
        raise InputError(
            f"{path} exists and is not a saved corpus, so it is left alone. Choose another name."
        )


@contextmanager
def corpus_writer(path: Path, *, cached: bool = False) -> Iterator[CorpusWriter]:
    check_replaceable(path)
    with written_whole(path, cached=cached) as file, zipfile.ZipFile(file, "w") as archive:
        yield CorpusWriter(file, archive, is_indexed=not cached)


class CorpusFile:
    """A mapped saved corpus. Each member is checked against its checksum when it is first used."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._reporting_damage(), open(path, "rb", opener=open_movable) as file:
            self._members = {member.filename: member for member in zipfile.ZipFile(file).infolist()}
            self._map = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            self._version = self._json(_FORMAT_MEMBER)["version"]
            is_newer = self._version > FORMAT_VERSION
        if is_newer:
            raise InputError(
                f"{path} was saved in format {self._version}, and this release reads up to "
                f"format {FORMAT_VERSION}. Upgrade spacy-keyness, or index the texts again."
            )

    def has(self, member: str) -> bool:
        return member in self._members

    def table(self, name: str) -> pl.DataFrame:
        with self._reporting_damage():
            return pl.read_parquet(bytes(self._member(f"{name}.parquet")))

    def column(self, shard: int, name: str, dtype: str) -> NDArray[Any]:
        with self._reporting_damage():
            data = self._member(_column_member(shard, name))
            (header_length,) = struct.unpack_from("<H", data, 8)
            return np.frombuffer(data, np.dtype(dtype).newbyteorder("<"), offset=10 + header_length)

    def store(self) -> Store:
        types, layout, fields = (self.table(name) for name in ("types", "layout", "fields"))
        with self._reporting_damage():
            if "word" not in types:
                # Format 1 has the tagger's columns alone. `upgraded` makes the others.
                types = types.with_columns(token="text", word="lemma", word_pos="pos")
                types = types.select(*TYPE_SCHEMA)
            count = layout["shard"][-1] + 1 if len(layout) else 0
            extras = self._json("columns.json") if self._version > 1 else [[]] * count
            found = types.schema, layout.schema, len(fields), len(extras)
            if found != (TYPE_SCHEMA, LAYOUT_SCHEMA, len(layout), count):
                raise ValueError("the tables do not fit together")
            shards = [_SavedShard(self, *numbered) for numbered in enumerate(extras)]
            passages = partial(self.table, "passages") if self.has("passages.parquet") else None
            settings = {"has_trees": False} | self._json("settings.json")  # format 1 has none
            return Store(types, shards, layout, fields, settings, passages)

    def _json(self, name: str) -> Any:
        return json.loads(bytes(self._member(name)))

    def _member(self, name: str) -> memoryview:
        member = self._members[name]
        start = member.header_offset + _HEADER.size
        start += sum(_HEADER.unpack_from(self._map, member.header_offset))
        data = self._map[start : start + member.file_size]
        if xxh3_64_hexdigest(data).encode() != member.comment:
            raise ValueError("wrong checksum")
        return data

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except PermissionError:
            raise InputError(f"Cannot read {self._path}. Check its permissions.") from None
        except _DAMAGE:
            raise InputError(
                f"{self._path} is damaged, or is not a saved corpus. "
                "Copy it again, or make it anew with: keyness index"
            ) from None


class _SavedShard:
    def __init__(self, file: CorpusFile, number: int, extras: list[dict[str, Any]]) -> None:
        self.extras = [
            TokenColumn(it["name"], it["dtype"], it["missing"], tuple(it.get("labels", ())))
            for it in extras
        ]
        self._file = file
        self._number = number
        self._columns: dict[str, NDArray[Any]] = {}

    @property
    def ids(self) -> NDArray[np.uint32]:
        return self._column("type", "<u4")

    @property
    def spaces(self) -> NDArray[np.bool_]:
        return self._column("space", "?")

    @property
    def postings(self) -> Postings | None:
        if not self._file.has(_column_member(self._number, _POSTINGS[0])):
            return None
        return Postings(*(self._column(name, "<u4") for name in _POSTINGS))

    def column(self, column: TokenColumn) -> NDArray[Any]:
        for saved in self.extras:
            if saved == column:
                return self._column(_EXTRA + saved.name, saved.dtype)
        return column.among({}, len(self.spaces))

    def _column(self, name: str, dtype: str) -> NDArray[Any]:
        if name not in self._columns:
            self._columns[name] = self._file.column(self._number, name, dtype)
        return self._columns[name]


def _column_member(shard: int, name: str) -> str:
    return f"shards/{shard:06}/{name}.npy"
