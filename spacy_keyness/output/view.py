"""The shape of a view, and how numbers are written in one."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import polars as pl

WIDTH = 80
GAP = "  "

# Control characters, and those that reorder a line or break it.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Column:
    header: str
    cells: Sequence[str]
    align: Literal["left", "right", "centre"] = "right"
    shrinks: bool = False
    """Whether its text may be cut to fit a terminal: at the start if it is aligned right."""
    strong: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    columns: Sequence[Column]
    muted: Sequence[bool] = ()
    """Which rows to set apart."""
    empty: str = "None."
    """What to say if there are no rows."""

    def __len__(self) -> int:
        return max((len(column.cells) for column in self.columns), default=0)


@dataclass(frozen=True)
class View:
    heading: Sequence[str]
    sections: Sequence[Section]
    footer: Sequence[str] = field(default_factory=list)


def table_width(columns: Sequence[Column]) -> int:
    """In characters, with nothing cut."""
    widths = (
        max(len(printable(text)) for text in [column.header, *column.cells]) for column in columns
    )
    return sum(widths) + len(GAP) * (len(columns) - 1)


def printable(text: str) -> str:
    """The text with anything that a terminal would act on spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def text_column(header: str, values: Iterable[str | None], *, strong: bool = False) -> Column:
    return Column(header, [value or "" for value in values], "left", shrinks=True, strong=strong)


def number_columns(
    rows: pl.DataFrame, *wanted: tuple[str, str, Callable[[Any], str]]
) -> list[Column]:
    """A column for each (header, name, writer), except those that have no value at all."""
    return [
        Column(header, ["" if value is None else write(value) for value in rows[name]])
        for header, name, write in wanted
        if rows[name].null_count() < len(rows)
    ]


def whole(value: float) -> str:
    return f"{value:,.0f}"


def decimal(value: float) -> str:
    """About three significant digits, and never fewer than the whole part."""
    size = abs(value)
    if math.isinf(value):
        return "inf" if value > 0 else "-inf"
    if 0 < size < 0.01:
        return f"{value:.1e}"
    return f"{value:,.{2 if size < 10 else 1 if size < 1_000 else 0}f}"


def fixed(value: float) -> str:
    return f"{value:.2f}"


def probability(value: float) -> str:
    return "<.001" if value < 0.001 else f"{value:.3f}".removeprefix("0")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size_text(words: int | None, documents: int | None) -> str:
    """Such as " (1,200 words in 3 documents)"; nothing where the size is unknown."""
    if words is None:
        return ""
    within = "" if documents is None else f" in {counted(documents, 'document')}"
    return f" ({counted(words, 'word')}{within})"


def shown_terms(rows: pl.DataFrame, attr: str | None) -> pl.Series:
    """People read forms. Not for tags, though, nor where a form hides its lemma: *'s* for *be*."""
    if attr != "lemma":
        return rows["term" if attr in ("pos", "tag") else "form"]
    term, form = pl.col("term"), pl.col("form")
    is_plain = form.str.to_lowercase().str.starts_with(term.str.head(-1)) & (
        term.str.len_chars() > 1
    )
    is_plain |= term.str.contains(" ") | (form.str.to_lowercase() == term)
    return rows.select(form=pl.when(is_plain).then(form).otherwise(term)).to_series()


def what_was_counted(attr: str | None) -> list[str]:
    """A line for the footer, where a row stands for more than the spelling that it shows."""
    return [f"A row counts all the forms of its {attr}."] if attr in ("lemma", "stem") else []


def table_name(terms: str) -> str:
    return {"ngrams": "N-grams"}.get(terms, terms.capitalize())


def split_tables(rows: pl.DataFrame, terms: str) -> list[tuple[str, pl.DataFrame]]:
    """The rows of each table that `--terms` asks for, under its name."""
    if terms != "both":
        return [(terms, rows)]
    return [("words", rows.filter(pl.col("n") == 1)), ("phrases", rows.filter(pl.col("n") > 1))]
