"""A column of dates, whose values show together which is the day and which the month."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

import polars as pl

from spacy_keyness.errors import InputError
from spacy_keyness.read.fields.dates import STANDARD_DATE, latest_date, readings
from spacy_keyness.read.log import quoted

DATE_NAME = re.compile(
    r"date(?:[ _]?time)?|timestamp|created(?:[ _]?at|[ _]utc)?|published(?:[ _]?at)?|datum|fecha"
    r"|.*[ _.]date|pub(?:lication)?date|date[ _(].*"
)
_SAMPLE = 100


class DateReader:
    """Reads the dates of one column."""

    def __init__(
        self,
        every_value: Callable[[], Iterable[str]],
        order: str | None = None,
        *,
        in_collection: bool = False,
        is_stream: bool = False,
    ) -> None:
        """In a collection `order` is for the files that do not show their own.

        A stream is read ahead no further than the first date that shows one.
        """
        self._every_value, self._given = every_value, order
        self._in_collection, self._is_stream = in_collection, is_stream
        self.latest = latest_date()

    def read(self, value: str, place: str = "") -> set[str]:
        """What the value may be: no date, one, or several if nothing settles the order."""
        dates = readings(value, self.latest, self._given)
        if not dates or "" in dates or self.order is None:
            return set(dates.values())
        if self.order in dates:
            return {dates[self.order]}
        if self.order == "ymd":  # Which says nothing of 25/09/2008.
            return set(dates.values())
        raise InputError(
            f"{place}: the date {quoted(value)} is not in the order {self.order}. "
            "Correct it, or give another --date-order."
        )

    @cached_property
    def order(self) -> str | None:
        if self._given and not self._in_collection:
            return self._given
        shown: set[str] = set()
        possible = {"dmy", "mdy", "ymd"}
        for value in self._every_value():
            orders = readings(value, self.latest, self._given).keys() - {""}
            possible &= orders or possible
            shown |= orders if len(orders) == 1 else set()
            if not possible or (shown and self._is_stream):
                break
        return next(iter(shown & possible), self._given)


def standard_dates(column: pl.Series, needed: int = 0, order: str | None = None) -> pl.Series:
    """A field's values as dates, and null for those that are none or lie in the future.

    Where the order of day and month is open, that is the year alone, or an error if more than
    that many characters of the date are `needed`.
    """
    column = column.str.replace(r"^([0-9]{4}-[0-9]{2}-[0-9]{2})[T ].*", "$1")  # Far fewer values.
    values = column.drop_nulls().unique().sort()
    days = (values + "-01-01").str.head(10).str.to_date("%Y-%m-%d", strict=False)
    is_standard = values.str.contains(STANDARD_DATE.pattern) & (days.dt.year() >= 1000)
    others = values.filter(~is_standard.fill_null(False)).to_list()
    reader = DateReader(lambda: others, order, in_collection=True)
    dates = []
    for value in others:
        possible = reader.read(value, f"The field {column.name}")
        dates.append(date := agreed(possible))
        if len(possible) > 1 and len(date or "") < needed:
            orders = " or ".join(readings(value, reader.latest))
            raise InputError(
                f"{column.name.capitalize()} {quoted(value)} could be "
                f"{' or '.join(sorted(possible))}, and the dates beside it do not say which. "
                f"Give --date-order {orders}{_naming(column.name)}."
            )
    column = column.replace(others, pl.Series(dates, dtype=pl.String)) if others else column
    return pl.select(pl.when(column <= reader.latest).then(column)).to_series().alias(column.name)


def _naming(name: str) -> str:
    return "" if name == "date" else f", with --date-column {quoted(name)}"


def agreed(possible: set[str]) -> str | None:
    """The one date, or the year of them all."""
    found = possible if len(possible) == 1 else {date[:4] for date in possible}
    return min(found) if len(found) == 1 else None


def holds_dates(column: pl.Series, *, numbers_too: bool = False) -> bool:
    """Whether most of a field's values are dates. Any bare number could pass for one."""
    values, latest = column.drop_nulls(), latest_date()
    sample = values.gather_every(len(values) // _SAMPLE + 1)
    is_date = pl.Series([bool(readings(value, latest)) for value in sample], dtype=pl.Boolean)
    if not numbers_too:
        is_date &= ~sample.str.contains(r"^-?\d+([.,]\d+)?$")
    return 2 * int(is_date.sum()) > len(sample)


def dated_fields(fields: pl.DataFrame) -> list[str]:
    """Those that `--date-column` could name."""
    return [
        column.name
        for column in fields.drop("id", "file", strict=False)
        if holds_dates(column, numbers_too=bool(DATE_NAME.fullmatch(column.name)))
        and standard_dates(column.drop_nulls().head(1_000)).count()
    ]


def years_in(column: pl.Series) -> pl.Series:
    """Null for what is no year of the calendar, such as a year of study."""
    digits = pl.first().str.strip_suffix(".0")
    years = digits.cast(pl.Int64, strict=False)
    is_year = (digits.str.len_bytes() == 4) & years.is_between(1000, int(latest_date()[:4]))
    return column.to_frame().select_seq(pl.when(is_year).then(years)).to_series()
