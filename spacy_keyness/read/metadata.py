"""Joins the rows of metadata tables to files, to the documents inside them, or on fields."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from spacy_keyness.errors import InputError, suggest
from spacy_keyness.read.fields.values import DATE_FIELDS, Record, field_name, overlay
from spacy_keyness.read.files import File, without_suffix
from spacy_keyness.read.log import Log, one_line, quoted
from spacy_keyness.read.options import each_of
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tables.records import RecordTable, columns_of
from spacy_keyness.read.types import Fields

_Rows = Sequence[tuple[int, Record]]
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
        found: dict[str, set[tuple[str, ...]]] = {name: set() for name in columns_of(records)}
        for record in records:
            for column, value in record.items():
                if 0 < len(value) < 1_000 and (ids := self.find(value, folder)):
                    found[column].add(tuple(ids))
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
        self._unused: dict[object, str] = {}
        self._keys = list(dict.fromkeys(map(field_name, each_of(reading.options.metadata_key))))
        self._of_values: dict[tuple[str, ...], Record] = {}
        """By the table's folder and the values of the keys."""
        self._documents_fields: dict[str, None] = {}
        reading.heeded.add("metadata_key")

    def add(self, sheets: Sequence[RecordTable], folder: str) -> None:
        """Take the best-fitting table of a file that lies in `folder` below the root."""
        table, log = max(sheets, key=self._fit), self._reading.log
        if table.header().above:
            log.add("Metadata with rows left out above the header", table.label)
        if table.grid and not table.header().number:
            log.add("No header was found, so columns are column1, column2 and so on", table.label)
        join = self._add_by_keys if self._keys else self._add_by_name
        join(table, list(table.records(log)), folder)

    def _fit(self, table: RecordTable) -> int:
        if self._keys:
            return len({*self._keys} & {*columns_of(table.sample())})
        return self._index.key_column(table.sample())[1]

    def _add_by_keys(self, table: RecordTable, rows: _Rows, folder: str) -> None:
        maker = self._reading.field_maker(lambda: (record for _, record in rows))
        made = [(table.place(n), maker.make(record, table.place(n))) for n, record in rows]
        _check_has(self._keys, columns_of(fields for _, fields in made), table.label)
        for place, fields in made:
            if len(ids := self._index.find(fields.get("file", ""), folder)) == 1:
                fields["file"] = ids[0]
            values = [fields.pop(name, "") for name in self._keys]
            if {*self._keys} & {*DATE_FIELDS} and fields.get("date", "") in ("", *values):
                # The row's date is only its key, and the document's own may say more.
                fields = {name: cell for name, cell in fields.items() if name not in DATE_FIELDS}
            if other_id := fields.pop("id", None):
                fields["metadata_id"] = other_id
            fields.pop("file", None)
            key, shown = (folder, *map(_key, values)), quoted(", ".join(values))
            if all(values) and self._of_values.setdefault(key, fields) != fields:
                raise InputError(
                    f"{place}: {shown} has another row already. Keep one, or add a --metadata-key."
                )
            self._unused[key if all(values) else place] = f"{shown} ({place})"

    def _add_by_name(self, table: RecordTable, rows: _Rows, folder: str) -> None:
        records = [record for _, record in rows]
        column, _ = self._index.key_column(records, folder)
        by_document = column is None
        column = column or next(filter(_KEY_NAME.fullmatch, columns_of(records)), None)
        if column is None:
            raise InputError(
                f"No column of {table.label} names the files. Add a column `file` with their "
                "names, or give the fields to join on with --metadata-key."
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

    def fields_of(self, file: File, given_id: str | None, known: Fields) -> Fields:
        """`known` is what the document has so far, from its name, its row or its header."""
        if self._keys:
            return self._fields_by_keys(file, {"file": file.id, **known})
        fields = dict(self._of_file.get(file.id, {}))
        if given_id and (key := _key(given_id)) in self._of_document:
            self._unused.pop(key, None)
            overlay(fields, self._of_document[key])
        elif file.id not in self._of_file:
            name = given_id if given_id and self._of_document else file.id
            self._reading.log.add("Documents with no metadata row", name)
        return fields

    def _fields_by_keys(self, file: File, known: Fields) -> Fields:
        self._documents_fields |= dict.fromkeys(known)
        values = [known.get(name, "") for name in self._keys]
        folders = file.id.split("/")
        for depth in reversed(range(len(folders))):  # The nearest table first.
            if (key := ("/".join(folders[:depth]), *map(_key, values))) in self._of_values:
                self._unused.pop(key, None)
                return self._of_values[key]
        shown = f"{file.id} ({quoted(', '.join(values))})"
        self._reading.log.add("Documents with no metadata row", shown)
        return {}

    def check_keys(self) -> None:
        """Once all documents are read, since any one of them may leave a field blank."""
        _check_has(self._keys, list(self._documents_fields), "The corpus")

    def report_unused(self, log: Log) -> None:
        for row in self._unused.values():
            log.add("Metadata rows with no document", row)


def _check_has(keys: Sequence[str], fields: Sequence[str], owner: str) -> None:
    for key in keys:
        if key not in fields:
            remedy = one_line(suggest(key, fields))
            raise InputError(f"{owner} has no field {key!r} for --metadata-key. {remedy}")


def _key(name: str) -> str:
    key = unicodedata.normalize("NFC", name).strip().casefold().replace("\\", "/")
    # A spreadsheet turns 007 into 7.
    return key.lstrip("0") or "0" if key.isdecimal() else key
