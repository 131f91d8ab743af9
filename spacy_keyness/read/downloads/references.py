"""Tagged bibliographies: Web of Science, RIS and PubMed. Title and abstract are the text."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from spacy_keyness.read.downloads.download import joined, stated
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part


class _Style(NamedTuple):
    name: str
    tag: re.Pattern[str]
    first: str
    """The tag that starts a record."""
    fields: Mapping[str, str]
    """The tags that may hold each, best first."""


_WEB_OF_SCIENCE = _Style(
    "Web of Science",
    re.compile(r"^\ufeff?([A-Z][A-Z\d])(?: |$)", re.M),
    "PT",
    {"title": "TI", "abstract": "AB", "author": "AU", "source": "SO", "date": "PY EA"}
    | {"type": "DT", "language": "LA", "keywords": "DE", "section": "WC SC", "doi": "DI"}
    | {"citations": "TC"},
)
_RIS = _Style(
    "RIS",
    re.compile(r"^\ufeff?([A-Z][A-Z\d])  ?-(?: |$)", re.M),
    "TY",
    {"title": "TI T1", "abstract": "AB N2", "author": "AU A1", "source": "T2 JF JO JA BT"}
    | {"date": "PY Y1 DA", "type": "TY", "language": "LA", "keywords": "KW", "doi": "DO"},
)
_PUBMED = _Style(
    "PubMed",
    re.compile(r"^\ufeff?(?=.{4}- )([A-Z]{2,4}) *- ", re.M),
    "PMID",
    {"title": "TI BTI", "abstract": "AB", "author": "AU", "source": "JT", "date": "DP"}
    | {"type": "PT", "language": "LA", "keywords": "OT"},
)
_WEB_OF_SCIENCE_START = re.compile(r"\s{0,9}(?:FN .{1,80}\nVR \d|PT [A-Z]\n(?:A[UN]|TI) )")
# Ovid and some publishers put a few lines of their own first.
_RIS_START = re.compile(r"(?:.{0,200}\n){0,9}?TY  ?- [A-Z]{3,7} *\n\n?[A-Z][A-Z\d]  ?- ")
_PUBMED_START = re.compile(r"\s{0,9}PMID- \d+\n")
_NO_ABSTRACT = re.compile(r"\[?(?:no abstract(?: available)?|n/?a)\.?\]?", re.I)

_SIGN = r"(?:©|\([Cc]\))"
_NOTICE = re.compile(
    # These may stand anywhere; the others only where a sentence starts.
    r"(?:(?:Crown )?Copyright:? ?)?© ?(?:19|20)\d\d|\[ABSTRACT FROM [A-Z]+\]|\(PsycI\w+ Database"
    r"|\[Copyright &y&|(?:</AbstractText> ?)?<CopyrightInformation>"
    r"|(?:^|(?<=[.!?)\]\"”])|(?<=[.!?)\]\"”]\s))"
    rf"(?:©|\([Cc]\) ?(?:(?:19|20)\d\d(?! [a-z]{{4}})|The Author|Copyright)"
    rf"|\(?(?:Crown )?(?:Copyright|COPYRIGHT):? ?(?:{_SIGN}|(?:19|20)\d\d|The Author)"
    r"|Copyright of .{1,200} is the property of|This article is protected by copyright"
    r"|Published by (?:Elsevier|Oxford Univ)|All [Rr]ights [Rr]eserved)"
)
_LONGEST_NOTICE = 800
_OPENING_NOTICE = re.compile(
    r"(?:Copyright )?© ?\d{4}.{0,120}?(?:\.|\bLtd)\s+(?:All rights reserved\.\s*)?"
    r"(?=[A-Z][\w-]*[,:]? [a-z]|[A-Z]\w+:)(?!Published by|All rights)"
)


def is_web_of_science(text: str) -> bool:
    return _WEB_OF_SCIENCE_START.match(text) is not None


def web_of_science(text: str, file: File, reading: Reading) -> Iterator[Part]:
    return _read(text, _WEB_OF_SCIENCE, file, reading)


def is_ris(text: str) -> bool:
    return bool(_RIS_START.match(text) or _PUBMED_START.match(text))


def ris(text: str, file: File, reading: Reading) -> Iterator[Part]:
    # Reference managers take all three under the name .ris.
    other = _PUBMED if _PUBMED_START.match(text) else is_web_of_science(text) and _WEB_OF_SCIENCE
    return _read(text, other or _RIS, file, reading)


def without_copyright(abstract: str) -> str:
    """Without the publisher's sentences at its end, or at its start as Scopus has some."""
    abstract = abstract.strip()
    if opening := _OPENING_NOTICE.match(abstract):
        abstract = abstract[opening.end() :]
    notice = _NOTICE.search(abstract, max(0, len(abstract) - _LONGEST_NOTICE))
    return abstract[: notice.start()].rstrip() if notice else abstract


def _read(text: str, style: _Style, file: File, reading: Reading) -> Iterator[Part]:
    parts = (_part(tags, style) for tags in _records(text, style))
    choice = style.name + " export, {}; text from titles and abstracts, without copyright lines"
    lacking = f"{style.name} record, which starts with {style.first}"
    return stated(parts, choice, "record", lacking, file, reading)


def _records(text: str, style: _Style) -> Iterator[dict[str, list[str]]]:
    tags: dict[str, list[str]] = {}
    pieces = style.tag.split(text)
    for tag, value in zip(pieces[1::2], pieces[2::2], strict=True):
        if tag == style.first and tags:
            yield tags
            tags = {}
        if tags or tag == style.first:
            tags.setdefault(tag, []).append(value.strip())
    if tags:
        yield tags


def _part(tags: Mapping[str, list[str]], style: _Style) -> Part:
    values = {
        name: next((tags[tag] for tag in choices.split() if any(tags.get(tag, ()))), [])
        for name, choices in style.fields.items()
    }
    abstracts = (" ".join(value.split()) for value in values.pop("abstract"))
    abstract = [without_copyright(text) for text in abstracts if not _NO_ABSTRACT.fullmatch(text)]
    values["author"] = [name.strip() for value in values["author"] for name in value.split("\n")]
    record = {name: " ".join("; ".join(each).split()) for name, each in values.items()}
    # Only the year: many records have no month, and an issue's says little.
    year = re.search(r"\d{4}", record["date"])
    record["date"] = year[0] if year else ""
    return Part(joined(record["title"], *abstract), record)
