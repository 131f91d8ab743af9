"""The days, weeks, months, years or decades that documents fall in."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import polars as pl

from spacy_keyness.arrays import Ints, Mask
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.select import dates_of
from spacy_keyness.errors import InputError
from spacy_keyness.read.fields.date_columns import dated_fields, years_in
from spacy_keyness.read.log import one_line

Period = Literal["day", "week", "month", "year", "decade"]
PERIODS: tuple[str, ...] = get_args(Period)

_MOST_PERIODS = 60
_LEAST_FILLED = 0.5
_LEAST_PLACED = 0.9
_LABELS = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m", "year": "%Y", "decade": "%Ys"}


@dataclass(frozen=True, eq=False)
class Timeline:
    period: str
    of_document: Ints
    """Each document's period, counted from the first; -1 where its date does not say."""
    is_dated: Mask
    first: int
    count: int
    """The periods from the first with a document to the last, gaps too."""

    @classmethod
    def of_starts(cls, period: str, starts: pl.Series) -> "Timeline":
        """That of a trend's rows, which stand for the documents."""
        return _timeline(period, _period_numbers(starts.to_frame("start"), starts))

    def starts_of(self, periods: Ints) -> pl.Series:
        numbers = self.first + periods
        steps = {"day": (1, 0, "D"), "week": (7, -3, "D"), "month": (1, 0, "M")}
        size, shift, unit = steps.get(self.period, (1 if self.period == "year" else 10, -1970, "Y"))
        return pl.Series((numbers * size + shift).astype(f"M8[{unit}]").astype("M8[D]"))

    def labels_of(self, starts: pl.Series) -> pl.Series:
        return starts.dt.to_string(_LABELS[self.period])

    @property
    def labels(self) -> pl.Series:
        return self.labels_of(self.starts_of(np.arange(self.count)))


def timeline_of(corpus: Corpus, period: str | None) -> Timeline:
    """With no period given: the finest that the dates allow, without too many periods or gaps."""
    fields = corpus.fields
    dates = dates_of(fields, needed=4)
    numbers = _period_numbers(fields, dates)
    if not numbers["year"].count():
        raise InputError(
            f"No document of {corpus.name} has a date, so there is no trend. {_remedy(fields)}"
        )
    if period not in ("year", "decade") and _needs_order(fields, dates, period):
        try:
            dates_of(fields, needed=10)
        except InputError as error:
            raise InputError(f"{error} Or use --period year.") from None
    period = period or _suitable(numbers)
    if not numbers[period].count():
        finest = "month" if numbers["month"].is_not_null().any() else "year"
        raise InputError(
            f"The dates of {corpus.name} do not say the {period}. Use --period {finest}."
        )
    return _timeline(period, numbers)


def _timeline(period: str, numbers: pl.DataFrame) -> Timeline:
    column, is_dated = numbers[period], numbers["year"].is_not_null().to_numpy()
    first, last = _span(column)
    of_document = (column - first).fill_null(-1).to_numpy()
    return Timeline(period, of_document, is_dated, first, last - first + 1)


def _remedy(fields: pl.DataFrame) -> str:
    if names := dated_fields(fields):
        return one_line(f"Name the field that has it with --date-column: {', '.join(names)}.")
    return (
        "Name the field that has it with --date-column, take it from the files' names with "
        "--name-fields '*_{year}', or give a date column in --metadata."
    )


def _needs_order(fields: pl.DataFrame, dates: pl.Series, period: str | None) -> bool:
    """Whether dates such as 01/02/2008 may matter. They do not where years are chosen anyway."""
    if period or "date" not in fields:
        return bool(period)
    for order in ("dmy", "mdy"):
        try:
            read = dates_of(fields, order=order)
        except InputError:
            return True
        if not read.equals(dates) and _suitable(_period_numbers(fields, read)) in PERIODS[:3]:
            return True
    return False


def _period_numbers(fields: pl.DataFrame, dates: pl.Series) -> pl.DataFrame:
    """A column for each kind of period, null where a document's date is too coarse for it."""
    pieces = pl.lit(dates).str.split_exact("-", 2).struct
    date = [pieces[index].cast(pl.Int64) for index in range(3)]
    year, month, _ = date
    written = pl.concat_str(*date, separator="-")
    day = written.str.to_date("%Y-%m-%d", strict=False).cast(pl.Int64)
    # A stated year wins, as it does in --where year=2008.
    whole_year = pl.coalesce(years_in(fields["year"]), year) if "year" in fields else year
    numbers = fields.with_columns(
        day=day,
        week=(day + 3) // 7,
        month=(year - 1970) * 12 + month - 1,
        year=whole_year,
        decade=whole_year // 10,
    )
    return numbers.select(PERIODS)


def _span(column: pl.Series) -> tuple[int, int]:
    known = column.drop_nulls().to_numpy()
    return int(known.min()), int(known.max())


def _suitable(numbers: pl.DataFrame) -> str:
    chosen = None
    for period in PERIODS:
        known = numbers[period].drop_nulls()
        if len(known) < _LEAST_PLACED * numbers["year"].count():
            continue
        first, last = _span(known)
        if first == last and chosen:
            break
        chosen = period
        if last - first < _MOST_PERIODS and known.n_unique() >= _LEAST_FILLED * (last - first + 1):
            break
    return chosen or "year"
