"""Conditions on the documents' fields: `--where`, `--against` and `Corpus.where`."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from spacy_keyness.arrays import Mask
from spacy_keyness.errors import InputError, KeynessError, OptionError, suggest
from spacy_keyness.read.fields.date_columns import holds_dates, standard_dates, years_in
from spacy_keyness.read.fields.dates import STANDARD_DATE, month_number
from spacy_keyness.read.fields.numbers import Numbers, natural_keys, numbers_in
from spacy_keyness.read.log import quoted

Conditions = str | Iterable[str] | Mapping[str, Any] | None
"""`"year>=2008"`, several such, or a mapping of fields to a value or a list of values."""

_CONDITION = re.compile(r"\s*([^=!<>]+?)\s*(!=|<=|>=|==?|<|>)\s*([^=<>].*?)\s*", re.DOTALL)
_LISTED_VALUE = re.compile(r',\s*(?:"((?:[^"]|"")+)"\s*(?=,|$)|([^,]*))')
_END = r"(\d{4}(?:-\d\d){1,2}|-?\d+(?:\.\d+)?s?)"
_RANGE = re.compile(rf"{_END} ?(?:[-–—:]|\.{{2,3}}|to) ?{_END}")
_REPEAT = "Repeat --where (or --against)"
_LIKELY_ENDS = 5_000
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
    has_years = "year" in names and years_in(fields["year"].unique()).count()
    if has_years and "decade" not in map(str.casefold, names):
        names.insert(names.index("year") + 1, "decade")
    return names


def field_column(fields: pl.DataFrame, name: str) -> pl.Series:
    """The field of that name, in whatever case it is typed."""
    if not isinstance(name, str):
        raise OptionError(f"A field is named by one string, not by {name!r}.")
    key = name.strip().casefold()
    for known in choosable(fields) if key == "decade" else fields.columns:
        if known.casefold() == key:
            return fields[known] if known in fields else _decades(fields["year"])
    raise InputError(f"The documents have no field {name!r}. {suggest(name, choosable(fields))}")


def _decades(years: pl.Series) -> pl.Series:
    return (years_in(years) // 10 * 10).cast(pl.String).alias("decade")


def settled_column(fields: pl.DataFrame, name: str, needed: int = 10) -> pl.Series:
    """A field to choose or group by: an error if it rests on dates that could be read two ways.

    `needed` is how many characters of a date matter.
    """
    key = name.strip().casefold() if isinstance(name, str) else ""
    if "date" in fields and key in ("date", "month", "year", "decade"):
        stated = "year" if key == "decade" else key
        dates = fields["date"]
        if key != "date" and stated in fields:
            dates = dates.filter(fields[stated].is_null())
        standard_dates(dates, min(needed, {"date": 10, "month": 7}.get(key, 4)))
    return field_column(fields, name)


def dates_of(fields: pl.DataFrame, needed: int = 0, order: str | None = None) -> pl.Series:
    """Each document's date, or failing that its month or its year."""
    dates = pl.repeat(None, len(fields), dtype=pl.String, eager=True)
    if "date" in fields:
        dates = standard_dates(fields["date"], needed, order)
    if "month" in fields and dates.has_nulls():
        dates = dates.fill_null(standard_dates(fields["month"].str.extract(r"^(\d{4}-.*)")))
    if "year" in fields and dates.has_nulls():
        dates = dates.fill_null(years_in(fields["year"]).cast(pl.String))
    return dates.alias("date")


def matching(fields: pl.DataFrame, conditions: Iterable[Condition]) -> Mask:
    """Which documents meet all the conditions. One that lacks a field meets only `!=`."""
    chosen = np.ones(len(fields), np.bool_)
    # Orderings come last, so that != can take out a value that has no place in the order.
    for condition in sorted(conditions, key=lambda condition: condition.relation in _ORDERINGS):
        if condition.relation in _ORDERINGS:  # Any value has a place in the order of names.
            _refuse_joined(fields, condition)
        is_year = all(re.fullmatch(r"\d{4}(?:, ?\d{4})*", value) for value in condition.values)
        column = settled_column(fields, condition.field, 4 if is_year else 10)
        if condition.relation in _ORDERINGS:
            relation = _ORDERINGS[condition.relation]
            met = _compared(fields, column, relation, condition.values[0], chosen)
            chosen &= met.fill_null(False).to_numpy()
        else:
            equal = np.zeros(len(fields), np.bool_)
            try:
                for value in condition.values:
                    equal |= _equal_to_any(fields, column, value)
            except KeynessError:  # Only now, since a real value may look like either.
                _refuse_joined(fields, condition)
                _refuse_range(fields, condition)
                raise
            chosen &= equal if condition.relation == "=" else ~equal
    return chosen


def _refuse_joined(fields: pl.DataFrame, condition: Condition) -> None:
    names = "|".join(map(re.escape, choosable(fields)))
    if re.search(rf"(?i)(?<!\w)(?:{names})\s*!?[=<>]", ",".join(condition.values)):
        raise OptionError(
            f"{str(condition)!r} is more than one condition. {_REPEAT} for each, and all must "
            "hold. For any of several values, write FIELD=A,B."
        ) from None


def _refuse_range(fields: pl.DataFrame, condition: Condition) -> None:
    """If the value is two ends with some documents between them."""
    name, value = condition.field, ",".join(condition.values)
    if STANDARD_DATE.match(value) or not (found := _RANGE.fullmatch(value)):
        return
    ends = Condition(name, ">=", (found[1],)), Condition(name, "<=", (found[2],))
    is_range = False
    with suppress(KeynessError):
        is_range = bool(matching(fields, ends).any())
    if is_range:
        raise OptionError(
            f'A condition takes no range such as {value}. {_REPEAT} for its ends: "{ends[0]}" '
            f'and "{ends[1]}".'
        ) from None


def _equal_to_any(fields: pl.DataFrame, column: pl.Series, listed: str) -> Mask:
    """A value in double quotes is exactly that. As in CSV, a quote inside it is doubled."""
    values = _LISTED_VALUE.findall(f",{listed}")
    whole = np.zeros(len(column), np.bool_)
    # A value may hold quotes or a comma itself: Obama, Barack, or 4,5 where others have one.
    if quoted_values := [exact.replace('""', '"') for exact, _ in values if exact]:
        if not set(quoted_values) <= set(column.filter(column.is_in(quoted_values))):
            whole = column.eq_missing(listed).to_numpy()
    elif "," not in listed or column.str.contains(",", literal=True).any():
        whole = _equal(fields, column, listed)
    if whole.any():
        return whole
    for exact, loose in values:
        value = exact.replace('""', '"') or loose.strip()
        found = column.eq_missing(value).to_numpy() if exact else _equal(fields, column, value)
        if not found.any():
            remedy = suggest(value, column.drop_nulls().unique().sort().head(2_000))
            raise InputError(f"No document has {column.name}={value}. {remedy}")
        whole = whole | found
    return whole


def _equal(fields: pl.DataFrame, column: pl.Series, value: str) -> Mask:
    """Equal as typed or, failing that, as a wildcard, in another case, or as a number or date."""
    exact = (column == value).fill_null(False)
    if "*" in value and not exact.any():
        wildcard = ".*".join(map(pl.escape_regex, value.split("*")))
        exact = column.str.contains(f"(?is)^{wildcard}$").fill_null(False)
    elif not exact.any() or (column.name == "date" and STANDARD_DATE.match(value)):
        exact |= (column.str.to_lowercase() == value.lower()).fill_null(False)
        if STANDARD_DATE.match(value) or not exact.any():
            exact |= _compared(fields, column, operator.eq, value).fill_null(False)
    return exact.to_numpy()


def _compared(
    fields: pl.DataFrame,
    column: pl.Series,
    relation: Callable[[Any, Any], Any],
    value: str,
    among: Mask | None = None,
) -> pl.Series:
    """It is an error if a number of the documents `among` has no place in an ordering."""
    name, is_ordering = column.name, relation is not operator.eq
    if name == "month" and (month := month_number(value)):
        return relation(_months(column), month)
    is_list = "," in value and not is_ordering
    if not is_list and (dates := _dates_to_compare(fields, column, value)) is not None:
        if not STANDARD_DATE.match(value):
            raise OptionError(
                f"Cannot read {value!r} as a date. Write it as YYYY-MM-DD or YYYY-MM."
            )
        # date<=2008-09 takes in all of September.
        return relation(dates.str.head(len(value)), value)
    numbers = numbers_in(column)
    number = numbers.typed(re.sub(r"(?<=\d0)'?[sS]$", "", value) if name == "decade" else value)
    if number is not None:
        if among is not None and column.count():
            check_numbers(column, replace(numbers, unread=numbers.unread & pl.Series(among)))
        return relation(numbers.values, number)
    if is_ordering and 2 * numbers.values.count() > column.count():
        raise OptionError(f"The field {name} holds numbers, and {value!r} is not one.")
    keys = column.extend_constant(value, 1).str.to_lowercase()
    keys = natural_keys(keys) if is_ordering else keys
    return relation(keys[:-1], keys[-1])


def _dates_to_compare(fields: pl.DataFrame, column: pl.Series, value: str) -> pl.Series | None:
    """None if the field has no dates. It may have any name."""
    is_month = "-" in value and STANDARD_DATE.match(value) is not None
    if column.name == "date" and (is_month or standard_dates(column).count()):
        return dates_of(fields)
    if column.name == "month" and is_month:  # The user's own column may say only May.
        return standard_dates(column).fill_null(dates_of(fields).str.extract(r"^(.{7})"))
    return standard_dates(column, len(value)) if holds_dates(column, numbers_too=is_month) else None


def check_numbers(column: pl.Series, numbers: Numbers) -> None:
    """Refuse to order a field by its numbers if that would leave some out."""
    name = column.name
    # A year that is none has had its note.
    if numbers.values.count() and (name == "year" or not numbers.unread.any()):
        return
    value = column.filter(numbers.unread if numbers.unread.any() else column.is_not_null())[0]
    if re.fullmatch(r"\d{1,3}[.,]\d{3}", value):
        raise InputError(
            f"In the field {name}, {quoted(value)} could have decimals or thousands. "
            "Write its numbers with no mark for thousands, and not with three decimals."
        )
    raise InputError(
        f"The field {name} has {quoted(value)}, which cannot be compared as a number. Choose "
        f"values with {name}=A,B, or leave that one out with --where {name}!=VALUE."
    )


def _months(column: pl.Series) -> pl.Series:
    """From 1 to 12, whether it says 2008-09, 9 or September."""
    values = column.drop_nulls().unique()
    months = standard_dates(values).str.slice(5, 2).fill_null(values)
    numbers = pl.Series([month_number(month) for month in months], dtype=pl.Int64)
    return column.replace_strict(values, numbers, default=None, return_dtype=pl.Int64)


def scale_of(column: pl.Series, needed: int = 0) -> pl.Series:
    """A field's values as what orders them: dates, months or numbers. Null for any other."""
    # Beside 2008-09-25, 2007 is a date too.
    has_days = column.name == "date" or column.str.contains(r"^\d{4}-\d\d").any()
    if holds_dates(column, numbers_too=has_days):
        return standard_dates(column, needed)
    if column.name == "month" and _months(column).count():
        return _months(column)
    return numbers_in(column).values


def ordered_values(column: pl.Series) -> pl.Series:
    """Each once: dates and numbers by their size, and then any others."""
    values = column.drop_nulls().unique()
    scale = scale_of(values)
    # One "Apollo 13" among names does not come first.
    keys = [scale] * (2 * scale.count() > len(values))
    keys += [natural_keys(values)] * (scale.has_nulls()) + [values]
    return pl.select(pl.lit(values).sort_by(keys, nulls_last=True)).to_series()


def value_range(values: pl.Series) -> tuple[str, str]:
    """The first and last of distinct values. Of very many, only the likely ones are ordered."""
    likely = [
        pl.lit(values).sort_by(key, values).slice(start, _LIKELY_ENDS)
        for key in (values.cast(pl.Float64, strict=False), values.str.len_bytes())
        for start in (0, -_LIKELY_ENDS)
    ]
    ordered = ordered_values(pl.select(pl.concat(likely)).to_series())
    return ordered[0], ordered[-1]


def groups_of(fields: pl.DataFrame, name: str) -> tuple[list[str], np.ndarray]:
    """A field's values in their natural order, and each document's index in them (-1 for none)."""
    column = settled_column(fields, name)
    values = ordered_values(column)
    indices = column.cast(pl.Enum(values)).to_physical().cast(pl.Int64).fill_null(-1)
    return values.to_list(), indices.to_numpy()
