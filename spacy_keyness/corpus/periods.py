"""The days, weeks, months, years or decades that documents fall in."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import polars as pl

from spacy_keyness.arrays import Ints, Mask
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.errors import InputError
from spacy_keyness.read.fields.dates import standard_dates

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

    @property
    def starts(self) -> pl.Series:
        numbers = self.first + np.arange(self.count)
        steps = {"day": (1, 0, "D"), "week": (7, -3, "D"), "month": (1, 0, "M")}
        size, shift, unit = steps.get(self.period, (1 if self.period == "year" else 10, -1970, "Y"))
        return pl.Series((numbers * size + shift).astype(f"M8[{unit}]").astype("M8[D]"))

    @property
    def labels(self) -> pl.Series:
        return self.starts.dt.to_string(_LABELS[self.period])


def timeline_of(corpus: Corpus, period: str | None) -> Timeline:
    """With no period given: the finest that the dates allow, without too many periods or gaps."""
    numbers = _period_numbers(corpus.fields)
    is_dated = numbers["year"].is_not_null().to_numpy()
    if not is_dated.any():
        raise InputError(
            f"No document of {corpus.name} has a date, so there is no trend. Start each file's "
            "name with one (2008-09-15-speech.txt), or give a date column in --metadata."
        )
    period = period or _suitable(numbers.filter(is_dated))
    column = numbers[period]
    if column.null_count() == len(column):
        finest = "month" if numbers["month"].is_not_null().any() else "year"
        raise InputError(
            f"The dates of {corpus.name} do not say the {period}. Use --period {finest}."
        )
    first, last = _span(column)
    of_document = (column - first).fill_null(-1).to_numpy()
    return Timeline(period, of_document, is_dated, first, last - first + 1)


def _period_numbers(fields: pl.DataFrame) -> pl.DataFrame:
    """A column for each kind of period, null where a document's date is too coarse for it."""

    def parts(name: str) -> list[pl.Expr]:
        text = pl.lit(standard_dates(fields[name]) if name in fields else None, pl.String)
        pieces = text.str.split_exact("-", 2).struct
        return [pieces[index].cast(pl.Int64, strict=False) for index in range(3)]

    date, stated_month, stated_year = parts("date"), parts("month"), parts("year")[0]
    year, month = pl.coalesce(date[0], stated_month[0]), pl.coalesce(date[1], stated_month[1])
    written = pl.format("{}-{}-{}", *date)
    day = written.str.to_date("%Y-%m-%d", strict=False).cast(pl.Int64)
    # A stated year wins, as it does in --where year=2008.
    whole_year = pl.coalesce(stated_year, year)
    numbers = fields.with_columns(
        day=day,
        week=(day + 3) // 7,
        month=pl.when(month.is_between(1, 12)).then((year - 1970) * 12 + month - 1),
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
        if len(known) < _LEAST_PLACED * len(numbers):
            continue
        first, last = _span(known)
        if first == last and chosen:
            break
        chosen = period
        if last - first < _MOST_PERIODS and known.n_unique() >= _LEAST_FILLED * (last - first + 1):
            break
    return chosen or "year"
