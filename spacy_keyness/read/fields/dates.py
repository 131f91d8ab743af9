"""One date in any of the usual spellings, as YYYY, YYYY-MM or YYYY-MM-DD."""

import datetime
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

STANDARD_DATE = re.compile(r"^[0-9]{4}(?:-[0-9]{2}){0,2}$")
ISO = re.compile(
    r"(\d{4})(?:([-/._ 年]|\. )(\d\d?)(?:(?:\2|月)(\d\d?))?"
    r"|(\d\d)(\d\d)(?:\d{4}(?:\d\d)?)?)?(?!\d)"
)
NUMERIC = re.compile(r"(\d\d?) ?([-/._]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?!\d)")

_MONTH_NAMES = (
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz maerz mrz mars marzo marco maart mrt",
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
_TIME = re.compile(
    r"T?\d\d?[:h]\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?(?: ?(?:GMT|UTC)?[+-]\d\d:?\d\d)?"
)
_BEFORE_A_DATE = re.compile(rf"['\[]?(?:(?:[^\W\d_]{{2,10}}\.?|{_TIME.pattern}),? )?")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_ISSUE = re.compile(r"(?i:spring|summer|autumn|fall|winter),? (\d{4})")
_WORDED_ORDERS = re.compile(r"dMY|Md[dx]?Y|YMd?|MY|^[^Y]*?(dMd|Mdd)[^Yd]*$")
"""Of a month's name, a year, a short number and any other word."""
_SHORT_MONTHS = {
    "ymd": re.compile(r"(?P<year>\d\d?)[-/ ](?P<month>[^\W\d_]+\.?)"),
    "dmy": re.compile(r"(?P<month>[^\W\d_]+\.?)[-/ ](?P<year>\d\d?)"),
}
"""Excel's 23-Nov and Nov-23, by the order in which the number can only be a year."""
_EXCEL_DAY_ZERO = datetime.date(1899, 12, 30)
_LONGEST = 120


def latest_date() -> str:
    """Tomorrow, which is today somewhere."""
    return str(datetime.date.today() + datetime.timedelta(1))


@lru_cache(maxsize=4_096)
def readings(value: str, latest: str, given: str | None = None) -> Mapping[str, str]:
    """The value's date in each order of day, month and year that makes one, future or not.

    The order is "" where the spelling leaves no choice, and two digits are a year up to `latest`.
    Some spellings are read only in an order that is `given`.
    """
    value = value[:_LONGEST].strip()
    if given and (month := short_month(value, latest, given)):
        return {"": month}
    bare = _BEFORE_A_DATE.sub("", value, count=1)
    if not (numeric := NUMERIC.match(bare)):
        # A weekday may come before a whole date, but "Room 2008" is none.
        digits = bare if (iso := ISO.match(bare)) and iso[4] else value.lstrip("'")
        date = _in_digits(digits.rstrip("/")) or _with_month_name(value, latest)
        return {"": date} if date else {}
    first, mark, second, last = numeric.groups()
    orders = {"dmy": (last, second, first), "mdy": (last, first, second)}
    # 24-01-15 could as well start with its year.
    if len(first) == len(last) == 2 and (given == "ymd" or mark == "-" or int(first) > 31):
        orders["ymd"] = first, second, last
    return {
        order: date
        for order, (year, month, day) in orders.items()
        if (date := _in_its_century(year, int(month), int(day), latest))
    }


def short_month(value: str, latest: str, order: str) -> str | None:
    """Of a month's name and a short number, if in that order the number is a year."""
    found = order in _SHORT_MONTHS and _SHORT_MONTHS[order].fullmatch(value)
    if not (found and (month := month_number(found["month"]))):
        return None
    return _in_its_century(found["year"].zfill(2), month, 0, latest, coarse=True)


def date_from_parts(year: str, month: str, day: str) -> str | None:
    if not re.fullmatch(r"[1-9][0-9]{3}", year):
        return None
    number = month_number(month) or 0
    days = int(day) if day.isdecimal() and len(day) < 3 else 0
    return _checked(int(year), number, days) or _checked(int(year), number) or year


def month_number(month: str) -> int | None:
    """Of `9`, `09`, `Sept.` or `septembre`."""
    if month.isdecimal():
        return int(month) if len(month) < 3 else None
    letters = unicodedata.normalize("NFD", month.lower().removesuffix("."))
    return _MONTHS.get(re.sub("[\u0300-\u036f]", "", letters))


def _in_digits(value: str) -> str | None:
    if re.fullmatch(r"[1-6]\d{4}(?:[.,]\d+)?", value):
        return str(_EXCEL_DAY_ZERO + datetime.timedelta(int(value[:5])))
    if found := re.fullmatch(r"(\d{4})(?:\.0|年)?", value) or _ISSUE.match(value):
        return _checked(int(found[1]))
    if found := _MONTH_AND_YEAR.fullmatch(value):
        return _checked(int(found[2]), int(found[1]))
    iso = ISO.match(value)
    # 200809251200 is a date with its time, but 122203120000 is in milliseconds.
    is_stamp = iso and iso[5] and (len(iso[0]) == 8 or iso[1][:2] in ("19", "20"))
    is_marked = iso and iso[3] and (iso[4] or iso[2] not in ". " or iso.end() == len(value))
    if iso and (is_marked or is_stamp) and (date := from_iso(iso)):
        return date
    # Seconds since 1970, or thousandths, millionths or billionths of them.
    if found := re.fullmatch(r"(-?[1-9]\d{8}\d??)(?:\d{3}){0,3}(?:[.,]\d+)?", value):
        return str(datetime.date(1970, 1, 1) + datetime.timedelta(seconds=int(found[1])))
    return None


def from_iso(iso: re.Match[str]) -> str | None:
    return _checked(int(iso[1]), int(iso[3] or iso[5] or 0), int(iso[4] or iso[6] or 0))


def _with_month_name(value: str, latest: str) -> str | None:
    kinds, items = "", []
    for item in re.findall(r"\d+|[^\W\d_]+", _TIME.sub(" ", value)):
        if item.isdecimal():
            kind = "d" if len(item) <= 2 else "Y" if len(item) == 4 else "x"
        else:  # Short words are those of "1st of May" and "1 de mayo de 2008".
            kind = "M" if month_number(item) else "x" * (len(item) > 3)
        kinds += kind
        items += [item] * len(kind)
    found = _WORDED_ORDERS.search(kinds)
    if not found or kinds.count("Y") > 1:
        return None
    parts = list(zip(kinds, items, strict=True))[slice(*found.span(found.lastindex or 0))]
    named, short = dict(parts), [item for kind, item in parts if kind == "d"]
    year = named.get("Y") or short.pop()
    return _in_its_century(year, month_number(named["M"]) or 0, int([*short, "0"][0]), latest, True)


def _in_its_century(
    year: str, month: int, day: int, latest: str, coarse: bool = False
) -> str | None:
    if len(year) == 1 or not (coarse or (month and day)):
        return None
    if len(year) == 4:
        return _checked(int(year), month, day)
    date = _checked(2000 + int(year), month, day)
    return _checked(1900 + int(year), month, day) if date and date > latest else date


def _checked(year: int, month: int = 0, day: int = 0) -> str | None:
    """A month or day of 0 is unknown, as in 2008-00-00."""
    try:
        date = datetime.date(year, month or 1, day or 1).isoformat()
    except ValueError:
        return None
    return None if year < 1000 else date if month and day else date[: 7 if month else 4]
