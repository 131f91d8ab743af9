"""Conditions on the documents' fields: `--where`, `--against` and `Corpus.where`."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from spacy_keyness.arrays import Mask
from spacy_keyness.errors import InputError, OptionError, suggest
from spacy_keyness.read.fields.dates import STANDARD_DATE, standard_dates

Conditions = str | Iterable[str] | Mapping[str, Any] | None
"""`"year>=2008"`, several such, or a mapping of fields to a value or a list of values."""

_CONDITION = re.compile(r"\s*([^=!<>]+?)\s*(!=|<=|>=|==?|<|>)\s*([^=<>].*?)\s*", re.DOTALL)
_ORDERINGS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Condition:
    field: str
    relation: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.field}{self.relation}{','.join(self.values)}"


def parse_conditions(conditions: Conditions) -> list[Condition]:
    if conditions is None:
        return []
    if isinstance(conditions, Mapping):
        return [Condition(field, "=", _as_texts(value)) for field, value in conditions.items()]
    return [_parse(text) for text in ([conditions] if isinstance(conditions, str) else conditions)]


def _as_texts(value: Any) -> tuple[str, ...]:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(map(str, value if several else [value]))


def _parse(text: str) -> Condition:
    parsed = _CONDITION.fullmatch(text) if isinstance(text, str) else None
    if parsed is None:
        raise OptionError(
            f"Cannot read the condition {text!r}. Write it as FIELD=VALUE, FIELD=A,B or "
            "FIELD!=VALUE, or in quotes as 'year>=2008'."
        )
    field, relation, value = parsed.groups()
    return Condition(field, "=" if relation == "==" else relation, (value,))


def choosable(fields: pl.DataFrame) -> list[str]:
    """The fields' names. `decade` follows from `year`, so it need not be stored."""
    names = fields.columns
    if "year" in names and "decade" not in map(str.casefold, names):
        names.insert(names.index("year") + 1, "decade")
    return names


def field_column(fields: pl.DataFrame, name: str) -> pl.Series:
    """The field of that name, in whatever case it is typed."""
    if not isinstance(name, str):
        raise OptionError(f"A field is named by one string, not by {name!r}.")
    names = choosable(fields)
    for known in names:
        if known.casefold() == name.strip().casefold():
            return fields[known] if known in fields else _decades(fields["year"])
    raise InputError(f"The documents have no field {name!r}. {suggest(name, names)}")


def _decades(years: pl.Series) -> pl.Series:
    return (years.cast(pl.Int64, strict=False) // 10 * 10).cast(pl.String).alias("decade")


def matching(fields: pl.DataFrame, conditions: Iterable[Condition]) -> Mask:
    """Which documents meet all the conditions. One that lacks a field meets only `!=`."""
    chosen = np.ones(len(fields), np.bool_)
    for condition in conditions:
        column = field_column(fields, condition.field)
        if condition.relation in _ORDERINGS:
            met = _compared(column, _ORDERINGS[condition.relation], condition.values[0])
            chosen &= met.fill_null(False).to_numpy()
        else:
            equal = np.zeros(len(fields), np.bool_)
            for value in condition.values:
                equal |= _equal_to_any(column, value)
            chosen &= equal if condition.relation == "=" else ~equal
    return chosen


def _equal_to_any(column: pl.Series, listed: str) -> Mask:
    whole = _equal(column, listed)
    # A value may hold a comma itself: "Obama, Barack".
    if whole.any():
        return whole
    for value in listed.split(","):
        found = _equal(column, value.strip())
        if not found.any():
            remedy = suggest(value, column.drop_nulls().unique().sort().head(2_000))
            raise InputError(f"No document has {column.name}={value.strip()}. {remedy}")
        whole = whole | found
    return whole


def _equal(column: pl.Series, value: str) -> Mask:
    """Equal as typed or, failing that, as a wildcard, in another case, or as a number or date."""
    exact = (column == value).fill_null(False)
    if "*" in value and not exact.any():
        wildcard = ".*".join(map(pl.escape_regex, value.split("*")))
        exact = column.str.contains(f"(?is)^{wildcard}$").fill_null(False)
    elif column.name == "date" or not exact.any():
        exact = _compared(column, operator.eq, value).fill_null(False)
    return exact.to_numpy()


def _compared(column: pl.Series, relation: Callable[[Any, Any], Any], value: str) -> pl.Series:
    if column.name == "month" and value.isdecimal() and len(value) <= 2:
        months = standard_dates(column).str.slice(5, 2).fill_null(column)
        return relation(months.cast(pl.Int64, strict=False), int(value))
    if column.name in ("date", "month") or _holds_dates(column, value):
        if not STANDARD_DATE.fullmatch(value):
            raise OptionError(
                f"Cannot read {value!r} as a date. Write it as YYYY-MM-DD or YYYY-MM."
            )
        # date<=2008-09 takes in all of September.
        return relation(standard_dates(column, strict=True).str.head(len(value)), value)
    numbers = column.cast(pl.Float64, strict=False)
    if column.name == "decade" and numbers.is_not_null().any():
        value = re.sub(r"(?<=\d0)'?[sS]$", "", value)
    number = pl.Series([value]).cast(pl.Float64, strict=False)[0]
    if number is not None and numbers.is_not_null().any():
        return relation(numbers, number)
    if relation is not operator.eq and numbers.null_count() == column.null_count():
        raise OptionError(f"The field {column.name} holds numbers, and {value!r} is not one.")
    return relation(column.str.to_lowercase(), value.lower())


def _holds_dates(column: pl.Series, value: str) -> bool:
    """A field of any name does, if the value is a date and most of its own can be read as one."""
    is_date = "-" in value and STANDARD_DATE.fullmatch(value) is not None
    return is_date and 2 * standard_dates(column).count() > column.count()


def groups_of(fields: pl.DataFrame, name: str) -> tuple[list[str], np.ndarray]:
    """A field's values in their natural order, and each document's index in them (-1 for none)."""
    column = field_column(fields, name)
    values = column.drop_nulls().unique().sort()
    numbers = values.cast(pl.Float64, strict=False)
    if not numbers.null_count():
        values = values.gather(numbers.arg_sort())
    indices = column.cast(pl.Enum(values)).to_physical().cast(pl.Int64).fill_null(-1)
    return values.to_list(), indices.to_numpy()
