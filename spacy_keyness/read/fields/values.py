"""Columns and attributes to a document's fields."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping

from spacy_keyness.read.fields.dates import DateReader, date_from_parts
from spacy_keyness.read.log import Log, quoted

DATE_FIELDS = ("date", "year", "month")
_DATE_NAME = re.compile(
    r"date[ _]?time|timestamp|created(?:[ _](?:at|utc))?|published(?:[ _]?at)?|datum|fecha"
    r"|.*[ _.]date|pub(?:lication)?date|date[ _(].*"
)


def field_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("\ufeff", "").lower().split())


def date_column(names: Iterable[str]) -> str | None:
    """`date`, or else the only name that plainly means it."""
    known = list(names)
    if "date" in known:
        return "date"
    others = [name for name in known if _DATE_NAME.fullmatch(name)]
    return others[0] if len(others) == 1 else None


def date_fields(date: str) -> dict[str, str]:
    fields = {"date": date, "year": date[:4]}
    return fields | {"month": date[:7]} if len(date) > 4 else fields


def overlay(fields: dict[str, str], closer: Mapping[str, str]) -> None:
    """Add fields that take precedence. A date is replaced whole, unless it only says more."""
    if "date" in closer and "date" in fields:
        if fields["date"].startswith(closer["date"]):
            closer = {name: value for name, value in closer.items() if name not in DATE_FIELDS}
        else:
            fields.pop("month", None)
    fields.update(closer)


class FieldMaker:
    """Makes the fields of one table's rows, or of one file's documents."""

    def __init__(
        self,
        every_record: Callable[[], Iterable[Mapping[str, str]]],
        date_order: str | None,
        log: Log,
    ) -> None:
        self._every_record, self._date_order, self._log = every_record, date_order, log
        self._readers: dict[str, DateReader] = {}
        self._columns: dict[tuple[str, ...], str | None] = {}

    def make(self, record: Mapping[str, str], place: str) -> dict[str, str]:
        fields = {
            name: unicodedata.normalize("NFC", value)
            for name, cell in record.items()
            if (value := " ".join(cell.split()))
        }
        names = tuple(record)
        if names not in self._columns:
            self._columns[names] = date_column(names)
        column = self._columns[names]
        value = fields.get(column or "", "")
        stated, year, month = (fields.pop(name, "") for name in DATE_FIELDS)
        year = year.removesuffix(".0")
        date = self._reader(column).read(value, place) if column and value else None
        if not date and year:
            date = date_from_parts(year, month, fields.get("day", ""))
        if not date and re.fullmatch(r"\d{4}-(?:0[1-9]|1[0-2])", month):
            date = month
        if date:
            fields |= date_fields(date)
            if re.fullmatch(r"\d{4}", year):
                fields["year"] = year
        elif given := stated or year or month:
            self._log.add("Not a date, so left blank", f"{quoted(given)} ({place})")
        return fields

    def _reader(self, column: str) -> DateReader:
        if column not in self._readers:
            self._readers[column] = DateReader(
                self._date_order,
                lambda: (record.get(column, "") for record in self._every_record()),
            )
        return self._readers[column]
