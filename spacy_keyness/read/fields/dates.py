"""Dates in the usual spellings, as YYYY, YYYY-MM or YYYY-MM-DD."""

import datetime
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

import polars as pl

from spacy_keyness.errors import InputError
from spacy_keyness.read.log import quoted

STANDARD_DATE = re.compile(r"^\d{4}(?:-\d\d){0,2}$")

_MONTH_NAMES = (
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"  # juin or juillet
}
_ISO = re.compile(r"(\d{4})(?:([-/._ 年])(\d\d?)(?:(?:\2|月)(\d\d?))?|(\d\d)(\d\d))?(?![\d])")
_NUMERIC = re.compile(r"(\d\d?) ?([-/._]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?!\d)")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_TIME = re.compile(r"T?\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[+-]\d\d:?\d\d)?")
_EXCEL_DAY_ZERO = datetime.date(1899, 12, 30)
_YEARS_IN_NAMES = range(1000, 2100)


class DateReader:
    """Reads the dates of one column, which all put day and month in the same order."""

    def __init__(self, order: str | None, every_value: Callable[[], Iterable[str]]) -> None:
        self._order, self._every_value = order, every_value

    def read(self, value: str, place: str) -> str | None:
        """None if the value is no date."""
        numeric = _NUMERIC.match(value.lstrip("'"))
        if not numeric:
            return _self_evident(value.lstrip("'"))
        first, second, year = int(numeric[1]), int(numeric[3]), numeric[4]
        if self._order == "ymd" and len(year) == 2:
            return _checked(_full_year(numeric[1]), second, int(year))
        if self._order is None and first != second:
            self._order = self._find_order(value, place)
        day, month = (second, first) if self._order == "mdy" else (first, second)
        if month > 12 >= day:
            raise InputError(
                f"{place}: the date {quoted(value)} is not in the order {self._order}. "
                "Correct it, or give another --date-order."
            )
        return _checked(_full_year(year), month, day)

    def _find_order(self, value: str, place: str) -> str:
        for other in self._every_value():
            if numeric := _NUMERIC.match(other.strip().lstrip("'")):
                first, second = int(numeric[1]), int(numeric[3])
                if min(first, second) <= 12 < max(first, second) <= 31:
                    # 24-01-15 could as well start with its year.
                    if first > 12 and numeric[2] == "-" and len(numeric[4]) == 2:
                        continue
                    return "dmy" if first > 12 else "mdy"
        raise InputError(
            f"{place}: day and month cannot be told apart in {quoted(value)} or any other date. "
            "Give --date-order dmy or --date-order mdy."
        )


def standard_dates(column: pl.Series, strict: bool = False) -> pl.Series:
    """A field's dates, which a corpus that an earlier version saved may hold in any spelling.

    Those whose day and month cannot be told apart are null, or with `strict` an error.
    """
    others = column.filter(~column.str.contains(STANDARD_DATE.pattern)).unique().sort().to_list()
    reader = DateReader(None, lambda: others)
    try:
        dates = [reader.read(value.strip(), "") for value in others]
    except InputError:
        if strict:
            raise InputError(
                f"Day and month cannot be told apart in the saved field {column.name}. "
                "Make the corpus again from its texts, with --date-order."
            ) from None
        dates = [_self_evident(value.strip()) for value in others]
    return column.replace(others, dates) if others else column


def dates_in_names(names: Iterable[str], order: str | None) -> dict[str, str]:
    """The date that each file name starts with, for those that do."""
    numbered = [name for name in names if name[:1].isdigit()]
    reader = DateReader(order, lambda: numbered)
    dates = {}
    for name in numbered:
        date = None
        if (numeric := _NUMERIC.match(name)) and len(numeric[4]) == 4:
            date = reader.read(numeric[0], f"The file name {name}")
        elif (iso := _ISO.match(name)) and int(iso[1]) in _YEARS_IN_NAMES:
            # In 1990_2.txt the 2 numbers the file, and 1990-91.txt is of two years.
            has_month = iso[5] or iso[4] or (iso[2] == "-" and len(iso[3]) == 2)
            date = (_from_iso(iso) if has_month else None) or (None if iso[5] else iso[1])
        if date:
            dates[name] = date
    # Among files that are merely numbered, 1999.txt is not of that year.
    others = sum(name not in dates for name in numbered)
    if others > 2 and others * 10 > len(dates):
        return {name: date for name, date in dates.items() if len(date) == 10 and name[4] in "-_./"}
    return dates


def date_from_parts(year: str, month: str, day: str) -> str | None:
    if not re.fullmatch(r"\d{4}", year):
        return None
    number = int(month) if month.isdecimal() and len(month) < 3 else _month_number(month)
    if not number:
        return year
    return _checked(int(year), number, int(day) if day.isdecimal() and len(day) < 3 else None)


@lru_cache(maxsize=4_096)
def _self_evident(value: str) -> str | None:
    if re.fullmatch(r"[1-6]\d{4}(?:[.,]\d+)?", value):
        return str(_EXCEL_DAY_ZERO + datetime.timedelta(int(value[:5])))
    if re.fullmatch(r"1\d{9}(?:\d{3})?(?:\.\d+)?", value):  # Seconds or milliseconds since 1970.
        return str(datetime.date(1970, 1, 1) + datetime.timedelta(seconds=int(value[:10])))
    if re.fullmatch(r"\d{4}\.0", value):
        return value[:4]
    if found := _MONTH_AND_YEAR.fullmatch(value):
        return _checked(int(found[2]), int(found[1]), None)
    if (iso := _ISO.match(value)) and (iso[3] or iso[5] or iso.end() == len(value)):
        return _from_iso(iso)
    return _with_month_name(_TIME.sub(" ", value))


def _from_iso(iso: re.Match[str]) -> str | None:
    month, day = iso[3] or iso[5], iso[4] or iso[6]
    return _checked(int(iso[1]), int(month), int(day) if day else None) if month else iso[1]


def _with_month_name(value: str) -> str | None:
    # The last name, because "mar." for Tuesday comes before the month in French and Spanish.
    months = [number for word in re.findall(r"[^\W\d_]+", value) if (number := _month_number(word))]
    numbers = re.findall(r"\d+", value)
    years = [number for number in numbers if len(number) == 4]
    short = [number for number in numbers if len(number) <= 2]
    if not years and len(short) == 2:
        years.append(short.pop())
    if not months or len(years) != 1 or len(short) > 1:
        return None
    return _checked(_full_year(years[0]), months[-1], int(short[0]) if short else None)


def _month_number(word: str) -> int | None:
    plain = unicodedata.normalize("NFD", word.lower()).encode("ascii", "ignore").decode()
    return _MONTHS.get(plain)


def _full_year(digits: str) -> int:
    """Two digits are 1969 to 2068, as in POSIX."""
    year = int(digits)
    return year if len(digits) == 4 else year + (1900 if year >= 69 else 2000)


def _checked(year: int, month: int, day: int | None) -> str | None:
    try:
        date = datetime.date(year, month, 1 if day is None else day).isoformat()
    except ValueError:
        return None
    return date[:7] if day is None else date
