"""What the news databases have in common: lines of dates, credits and copyright."""

import re
from collections.abc import Mapping

from spacy_keyness.read.downloads.download import joined
from spacy_keyness.read.downloads.references import without_copyright
from spacy_keyness.read.fields.dates import date_from_parts
from spacy_keyness.read.types import Part

NOTICE = re.compile(r"\(?(?:copyright|©|\(c\))\W{0,3}(?:(?:©|c\))\W{0,3})?(?:19|20)\d\d\b", re.I)
"""The start of a copyright line."""

_MONTH, _DAY, _YEAR = r"(?P<month>[^\W\d]{3,12})\.?", r"(?P<day>\d\d?)", r"(?P<year>\d{4})\b"
_DATES = (
    re.compile(rf"\b{_MONTH} {_DAY}(?: ?- ?(?:\w+ )?\d\d?)?,? {_YEAR}"),
    re.compile(rf"\b(?:{_DAY}(?:\.|er)? (?:de )?)?{_MONTH},? (?:de )?{_YEAR}"),
    re.compile(rf"(?P<year>\d{{4}}) ?年 ?(?P<month>\d\d?) ?月 ?{_DAY}"),
)
_NOT_THE_ARTICLE = re.compile(
    r"^[^\S\n]*(?:(?:CAPTION|CREDIT|Credit|PHOTOS?):.*|ABSTRACT|FULL TEXT|https?://\S+"
    r"|(?:\| )?About LexisNexis \| Privacy Policy.*"
    r"|Link zum PDF(?:-Dokument)?|Page \d+ of \d+(?: © \d{4} Factiva.*)?)[^\S\n]*$",
    re.M,
)
_LAST_NOTICE = re.compile(
    rf"(?i:{NOTICE.pattern}).{{0,300}}"
    r"|(?:Copyright|©|\(c\))(?: (?:[A-Z&\d]\S{0,30}|of|and|de)){1,12}"
    r"|(?i:all rights reserved|alle rechte vorbehalten|tous droits réservés)\.?"
)
_BY = re.compile(r"(?:by|von|par|por|door) (?=\S)", re.I)


def lines_of(text: str) -> list[str]:
    """The lines that are not blank, each with the space after it, so that they can be rejoined."""
    return re.findall(r"\S.*\s*", text)


def paragraphs_of(text: str) -> list[str]:
    return list(filter(None, map(str.strip, re.split(r"\n[^\S\n]*\n", text))))


def date_in(line: str) -> str:
    """A date with a month, from among the weekday, the time and the edition."""
    line = " ".join(line[:200].split())
    for pattern in _DATES:
        for found in pattern.finditer(line):
            date = date_from_parts(found["year"], found["month"], found["day"] or "")
            if date and len(date) > 4:
                return date
    return ""


def date_or_year(line: str) -> str:
    """For a line that is known to be the date, be it "Spring 2010"."""
    year = re.search(r"\b(?:1[89]|20)\d\d\b", line)
    return date_in(line) or (year[0] if year else "")


def is_byline(line: str) -> bool:
    return _BY.match(line) is not None


def article(body: str, fields: Mapping[str, str], standfirst: str = "") -> Part:
    """The headline and the body, without captions, credits and the closing copyright lines."""
    record = {name: " ".join(value.split()) for name, value in fields.items()}
    if is_byline(record.get("author", "")):
        record["author"] = record["author"].partition(" ")[2]
    lines = lines_of(_NOT_THE_ARTICLE.sub("", body))
    lines[-3:] = [line for line in lines[-3:] if not _LAST_NOTICE.fullmatch(line.strip())]
    lines[-1:] = map(without_copyright, lines[-1:])
    body = "".join(lines)
    if standfirst and " ".join(standfirst.split()) in " ".join(body.split()):
        standfirst = ""
    return Part(joined(record.get("title", ""), standfirst, body), record)
