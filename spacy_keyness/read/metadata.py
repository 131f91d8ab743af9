"""Joins the rows of metadata tables to files, or to the documents inside them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from spacy_keyness.errors import InputError
from spacy_keyness.read.fields.values import Record, overlay
from spacy_keyness.read.files import File, without_suffix
from spacy_keyness.read.log import Log, quoted
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tables.records import RecordTable, columns_of

_KEY_NAME = re.compile(r"(?:file|doc|document|text)?[ _-]?(?:name|id|path)?")


class FileIndex:
    """Finds files by their path or name, with or without the suffix, in any case."""

    def __init__(self, files: Iterable[File]) -> None:
        self._paths: dict[str, list[str]] = defaultdict(list)
        self._names: dict[str, list[str]] = defaultdict(list)
        for file in files:
            for index, name in ((self._paths, file.id), (self._names, file.name)):
                for key in {_key(name), _key(without_suffix(name))}:
                    index[key].append(file.id)

    def find(self, value: str, folder: str = "") -> list[str]:
        parts = _key(value).split("/")
        # The row's path may start above the root.
        paths = [f"{_key(folder)}/{'/'.join(parts)}"]
        paths += ["/".join(parts[start:]) for start in range(len(parts))]
        for path in paths:
            if path in self._paths:
                return self._paths[path]
        return self._names.get(parts[0], []) if len(parts) == 1 else []

    def key_column(self, records: Sequence[Record], folder: str = "") -> tuple[str | None, int]:
        """The column that names the most files, and how many it names."""
        found = {
            column: {
                tuple(ids)
                for record in records
                if 0 < len(value := record.get(column, "")) < 1_000
                and (ids := self.find(value, folder))
            }
            for column in columns_of(records)
        }
        # Where files are numbered, any column of small numbers names some.
        best = max(
            (column for column in found if found[column]),
            key=lambda column: len(found[column]) * (2 if _KEY_NAME.fullmatch(column) else 1),
            default=None,
        )
        return best, len(found[best]) if best else 0


class Metadata:
    def __init__(self, files: Sequence[File], reading: Reading) -> None:
        self._index, self._reading = FileIndex(files), reading
        self._of_file: dict[str, Record] = {}
        self._of_document: dict[str, Record] = {}
        self._unused: dict[str, str] = {}

    def add(self, table: RecordTable, folder: str) -> None:
        """Take a table that lies in `folder` below the root."""
        rows = list(table.records(self._reading.log))
        records = [record for _, record in rows]
        column, _ = self._index.key_column(records, folder)
        by_document = column is None
        column = column or next(filter(_KEY_NAME.fullmatch, columns_of(records)), None)
        if column is None:
            raise InputError(
                f"No column of {table.label} names the files. Add a column `file` with their names."
            )
        maker = self._reading.field_maker(lambda: records)
        for number, record in rows:
            value, place = record.get(column, "").strip(), table.place(number)
            fields = maker.make(record, place)
            if (other_id := fields.pop("id", None)) and column != "id":
                fields["metadata_id"] = other_id
            ids = self._index.find(value, folder or record.get("folder", "")) if value else []
            if len(ids) > 1:
                raise InputError(
                    f"{place}: {quoted(value)} could be {ids[0]} or {ids[1]}. Give the whole path."
                )
            rows_of, key = (self._of_file, ids[0]) if ids else (self._of_document, _key(value))
            if (ids or (by_document and value)) and rows_of.setdefault(key, fields) != fields:
                raise InputError(f"{place}: {quoted(value)} has another row already. Keep one.")
            if not ids:
                self._unused[key or place] = f"{quoted(value)} ({place})"

    def fields_of(self, file: File, given_id: str | None) -> Mapping[str, str]:
        fields = dict(self._of_file.get(file.id, {}))
        if given_id and (key := _key(given_id)) in self._of_document:
            self._unused.pop(key, None)
            overlay(fields, self._of_document[key])
        elif file.id not in self._of_file:
            name = given_id if given_id and self._of_document else file.id
            self._reading.log.add("Documents with no metadata row", name)
        return fields

    def report_unused(self, log: Log) -> None:
        for row in self._unused.values():
            log.add("Metadata rows with no document", row)


def _key(name: str) -> str:
    key = unicodedata.normalize("NFC", name).strip().casefold().replace("\\", "/")
    # A spreadsheet turns 007 into 7.
    return key.lstrip("0") or "0" if key.isdecimal() else key
