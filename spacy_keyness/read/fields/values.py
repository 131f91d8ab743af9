"""Columns, attributes and Python values to a document's fields."""

import datetime
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from numbers import Number
from typing import Any

import numpy as np

from spacy_keyness.read.fields.dates import STANDARD_DATE

Record = dict[str, str]
"""Named cells of text, with blanks left in and dates as they were written."""

DATE_FIELDS = ("date", "year", "month")
_NESTED = (dict, list, tuple)
_SURROGATE = re.compile("[\ud800-\udfff]")


def field_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("\ufeff", "").lower().split())


@lru_cache(maxsize=64)
def field_names(*headers: str) -> tuple[str, ...]:
    """A name for each, and no two alike."""
    names: dict[str, int] = {}
    for index, header in enumerate(headers, 1):
        name = wanted = field_name(header) or f"column{index}"
        while name in names:
            names[wanted] += 1
            name = f"{wanted}_{names[wanted]}"
        names[name] = 1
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


def overlay(fields: dict[str, str], closer: Mapping[str, str]) -> None:
    """Add fields that take precedence. A date is replaced whole, unless it only says more."""
    kept = {}
    if "date" in closer:
        # Such a year or month is the user's own, and not part of a date.
        kept = {
            name: fields[name]
            for name in ("year", "month")
            if not STANDARD_DATE.match(fields.get(name, "0000"))
            and STANDARD_DATE.match(closer.get(name, "0000"))
        }
        date = fields.get("date", "")
        if date and (date.startswith(closer["date"]) or fields.get("year") == closer["date"]):
            kept["date"] = date
        elif "year" in closer:
            fields.pop("month", None)
    fields |= {**closer, **kept}
