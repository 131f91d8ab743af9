"""A record to a document's fields, with `date`, `year` and `month` from whichever say them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache

from spacy_keyness.read.fields.date_columns import DATE_NAME, DateReader, agreed
from spacy_keyness.read.fields.dates import NUMERIC, STANDARD_DATE, date_from_parts, latest_date
from spacy_keyness.read.fields.values import DATE_FIELDS, field_name
from spacy_keyness.read.log import Log, quoted
from spacy_keyness.read.options import ReadOptions
from spacy_keyness.read.types import Fields

_NO_DATE = "Kept as written, but not taken for a date"
_FUTURE = "In the future, and so not taken for a date"
_OPEN = "Day and month cannot be told apart without --date-order"
_OWN_ORDER = "Read in the order that their own dates show, and not by --date-order"


class FieldMaker:
    """Makes the fields of one table's rows, or of one file's documents."""

    def __init__(
        self,
        every_record: Callable[[], Iterable[Fields]],
        options: ReadOptions,
        log: Log,
        *,
        in_collection: bool = False,
        is_stream: bool = False,
    ) -> None:
        self._every_record, self._log = every_record, log
        self._order, self._latest = options.date_order, latest_date()
        self._named = field_name(options.date_column) if options.date_column else None
        self._how = {"in_collection": in_collection, "is_stream": is_stream}
        self._readers: dict[str, DateReader] = {}
        self._counting: dict[str, bool] = {}
        self._said: set[str] = set()

    def make(self, record: Mapping[str, str], place: str) -> dict[str, str]:
        fields = {
            name: unicodedata.normalize("NFC", value)
            for name, cell in record.items()
            if (value := " ".join(cell.split()))
        }
        if "year" in fields:
            fields["year"] = fields["year"].removesuffix(".0")
        column = self._named or _date_column(*record)
        if self._named:
            self._set_aside_rivals(fields)
        made = self._from_column(fields, column, place) if column and column != "year" else {}
        if not made and self._named in (None, "year"):
            made = self._from_parts(fields, place)
        for name, value in made.items():
            # Nor does a blank among years of study become 2008.
            if name == "date" or not (name in fields or (name in record and self._counts(name))):
                fields[name] = value
        return fields

    def _set_aside_rivals(self, fields: dict[str, str]) -> None:
        for name in DATE_FIELDS:
            is_rival = name in fields and (name == "date" or STANDARD_DATE.match(fields[name]))
            if is_rival and name != self._named:
                fields.setdefault(kept := f"original_{name}", fields.pop(name))
                self._log.add(f"--date-column gives the {name}, so that field is renamed", kept)

    def _from_column(self, fields: Fields, column: str, place: str) -> dict[str, str]:
        if not (value := fields.get(column)):
            return {}
        is_guess = column not in ("date", self._named)
        if is_guess and re.fullmatch(r"\d{4,5}(?:[.,]\d+)?", value) and self._counts(column):
            return {}
        if column not in self._readers:
            self._readers[column] = DateReader(
                lambda: self._values(column), self._order, **self._how
            )
        reader = self._readers[column]
        possible = reader.read(value, place)
        if not possible or min(possible) > self._latest:
            if possible or not is_guess:
                self._log.add(_FUTURE if possible else _NO_DATE, f"{quoted(value)} ({place})")
            return {}
        if self._order and NUMERIC.match(value) and reader.order != self._order:
            self._say_once(_OWN_ORDER, place)
        date = agreed(possible)
        if len(possible) == 1:
            return _date_fields(min(possible))
        self._say_once(_OPEN, f"{quoted(value)} ({place})")
        # As it was written, so that a command that needs more than the year can tell.
        return ({"year": date} if date else {}) | {"date": value}

    def _from_parts(self, fields: dict[str, str], place: str) -> dict[str, str]:
        year, month = fields.get("year", ""), fields.get("month", "")
        if not (year or month):
            return {}
        if re.fullmatch(r"[1-9][0-9]{3}-(?:0[1-9]|1[0-2])", month) and year in ("", month[:4]):
            year, month = month.split("-")
        date = date_from_parts(year, month, fields.get("day", ""))
        if not date or date > self._latest:
            if date or re.search(r"\d{4}", year):
                self._log.add(_FUTURE if date else _NO_DATE, f"{quoted(date or year)} ({place})")
            return {}
        if len(date) > 4:
            fields["month"] = date[:7]
        return _date_fields(date) | {"date": fields.get("date", date)}

    def _values(self, column: str) -> Iterator[str]:
        return (record.get(column, "") for record in self._every_record())

    def _counts(self, column: str) -> bool:
        """Whether a column has small numbers, as years of study and seconds into a film are."""
        if column not in self._counting:
            small = re.compile(r"\s*[1-9]\d{0,2}(?:[.,]\d+)?\s*")
            self._counting[column] = any(map(small.fullmatch, self._values(column)))
        return self._counting[column]

    def _say_once(self, heading: str, name: str) -> None:
        if heading not in self._said:
            self._said.add(heading)
            self._log.add(heading, name)


@lru_cache(maxsize=4_096)
def _date_column(*names: str) -> str | None:
    """`date`, or else the only name that plainly means it."""
    if "date" in names:
        return "date"
    others = [name for name in names if DATE_NAME.fullmatch(name)]
    return others[0] if len(others) == 1 else None


def _date_fields(date: str) -> dict[str, str]:
    fields = {"date": date, "year": date[:4]}
    return fields | {"month": date[:7]} if len(date) > 4 else fields
