"""Columns, attributes and Python values to a document's fields."""

import datetime
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from numbers import Number
from typing import Any

import numpy as np

from spacy_keyness.read.fields.dates import DateReader, date_from_parts
from spacy_keyness.read.log import Log, quoted
from spacy_keyness.read.types import Fields

Record = dict[str, str]
"""Named cells of text, with blanks left in and dates as they were written."""

DATE_FIELDS = ("date", "year", "month")
_DATE_NAME = re.compile(
    r"date[ _]?time|timestamp|created(?:[ _](?:at|utc))?|published(?:[ _]?at)?|datum|fecha"
    r"|.*[ _.]date|pub(?:lication)?date|date[ _(].*"
)
_NESTED = (dict, list, tuple)
_SURROGATE = re.compile("[\ud800-\udfff]")


def field_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("\ufeff", "").lower().split())


@lru_cache(maxsize=64)
def field_names(*headers: str) -> tuple[str, ...]:
    """A name for each, and no two alike."""
    names: dict[str, None] = {}
    for index, header in enumerate(headers, 1):
        name = wanted = field_name(header) or f"column{index}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{wanted}_{copy}"
        names[name] = None
    return tuple(names)


def as_record(values: Mapping[Any, Any]) -> Record:
    """Python values as a table would hold them, whether from a frame, JSON, a caller or a Doc."""
    cells: Record = {}
    for key, value in values.items():
        if isinstance(value, dict):
            cells |= {f"{key}.{inner}": _text(item) for inner, item in value.items()}
        else:
            cells[str(key)] = _text(value)
    return dict(zip(field_names(*cells), cells.values(), strict=True))


def user_record(user_data: Mapping[Any, Any]) -> Record:
    """A Doc's plain values: those under a name, and those of its own extensions."""
    values = {}
    for key, value in user_data.items():
        if isinstance(key, tuple) and len(key) == 4 and key[0] == "._." and key[2] is None:
            key = key[1]
        if isinstance(key, str) and key != "keyness_data" and _is_plain(value):
            values[key] = value
    return as_record(values)


def _is_plain(value: Any) -> bool:
    """Components keep spans, vectors and models on a Doc too."""
    if isinstance(value, _NESTED):
        return all(map(_is_plain, value.values() if isinstance(value, dict) else value))
    is_scalar = isinstance(value, str | Number | datetime.date | datetime.time | np.generic)
    return is_scalar or _is_missing(value)


def _is_missing(value: Any) -> bool:
    # By name, so that pandas need not be imported.
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _text(value: Any) -> str:
    if isinstance(value, str):
        # JSON can spell half an emoji, which no text may hold.
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, (int, np.bool_)):
        return str(value).lower()  # JSON's true and false.
    if isinstance(value, (float, np.floating)):
        return str(value).removesuffix(".0") if value == value else ""
    if _is_missing(value) or isinstance(value, (bytes, dict)):
        return ""
    if isinstance(value, np.ndarray):
        return _text(value.tolist())
    if isinstance(value, _NESTED):
        return "\n\n".join(_text(item) for item in value if not isinstance(item, _NESTED))
    if isinstance(value, np.datetime64) and "T" in str(value):  # A time of day, or NaT.
        return _text(value.astype("M8[us]").item())
    return "" if isinstance(value, Number) and value != value else str(value)


@lru_cache(maxsize=4_096)
def date_column(*names: str) -> str | None:
    """`date`, or else the only name that plainly means it."""
    if "date" in names:
        return "date"
    others = [name for name in names if _DATE_NAME.fullmatch(name)]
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
        self, every_record: Callable[[], Iterable[Fields]], date_order: str | None, log: Log
    ) -> None:
        self._every_record, self._date_order, self._log = every_record, date_order, log
        self._readers: dict[str, DateReader] = {}

    def make(self, record: Mapping[str, str], place: str) -> dict[str, str]:
        fields = {
            name: unicodedata.normalize("NFC", value)
            for name, cell in record.items()
            if (value := " ".join(cell.split()))
        }
        column = date_column(*record)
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
