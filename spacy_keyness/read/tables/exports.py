"""Tables that a known service wrote, told by their headers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from spacy_keyness.read.downloads.references import without_copyright
from spacy_keyness.read.fields.values import Record, field_name, field_names
from spacy_keyness.read.tables.grids import GridRow

WEB_OF_SCIENCE_TAGS = re.compile(r"PT(?:\t[A-Z][A-Z\d]){3,200}\t?\n")
_IMPORT_ID = re.compile(r"""\{["']ImportId["']: ?["']([^"']*)""")
_NO_ABSTRACT = "[no abstract available]"


@dataclass(frozen=True)
class Bibliography:
    """A database's export, and the names of its columns."""

    service: str
    title: str
    abstract: str
    year: str
    renamed: Mapping[str, str] = field(default_factory=dict)

    def tidied(self, record: Record, raw: bool) -> Record:
        record = {self.renamed.get(name, name): cell for name, cell in record.items()}
        if self.abstract in record and not raw:
            record[self.abstract] = _abstract(record[self.abstract])
        # The other dates are those of a conference or of the export, or have no year.
        year = record.get(self.year, "")
        return {"year": year, "date": year} | record


def _abstract(cell: str) -> str:
    """The authors' own words."""
    return "" if cell.strip().lower() == _NO_ABSTRACT else without_copyright(cell)


def find_bibliography(columns: Sequence[str]) -> Bibliography | None:
    names = set(columns)
    if {"pt", "ti"} <= names and names & {"au", "so", "ut"}:
        return Bibliography("Web of Science", "ti", "ab", "py", {"id": "keywords plus"})
    if {"publication type", "article title"} <= names:
        return Bibliography("Web of Science", "article title", "abstract", "publication year")
    starts_so = list(columns[:1]) == ["authors"] and {"year", "abstract"} <= names
    if "title" in names and (starts_so or "eid" in names or {"source title", "year"} <= names):
        return Bibliography("Scopus", "title", "abstract", "year")
    return None


@dataclass(frozen=True)
class Survey:
    """What Qualtrics writes below the header: the questions' wording, and perhaps their ids."""

    rows: Sequence[int]
    wording: Mapping[str, str]
    open_questions: Sequence[str]


def find_survey(top: Sequence[GridRow], header: int) -> Survey | None:
    rows = [row for row in top if row[0] >= header][:3]
    if not header or len(rows) < 2:
        return None
    names = field_names(*rows[0][1])
    below = [dict(zip(names, cells, strict=False)) for _, cells in rows[1:]]
    ids = [{n: m[1] for n, cell in row.items() if (m := _IMPORT_ID.match(cell))} for row in below]
    extra = 1 if ids[0] else 2 if ids[-1] else int(_is_wording(below[0]))
    if not extra:
        return None
    return Survey(
        [number for number, _ in rows[1 : extra + 1]],
        {} if ids[0] else below[0],
        [name for name, given in ids[extra - 1].items() if given.endswith("TEXT")],
    )


def _is_wording(row: Record) -> bool:
    """Whether labels stand where a response has its id and its date."""
    if field_name(row.get("v1", "")) == "responseid":
        return True
    labels = [row.get("responseid", ""), row.get("startdate") or row.get("recordeddate", "")]
    return all(label and not re.search(r"^R_|\d", label) for label in labels)
