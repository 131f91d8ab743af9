"""ProQuest's "Text only" files: records of labelled paragraphs, between rules of underscores."""

import re
from collections.abc import Iterator

from spacy_keyness.read.downloads.download import joined, stated
from spacy_keyness.read.downloads.news import article, date_or_year, paragraphs_of
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part

_START = re.compile(r"\s{0,200}_{60}\s")
_RULE = re.compile(r"^\ufeff?_{60}[ \t]*$", re.M)
_LABEL = re.compile(r"([A-Za-z][\w /()-]{1,40}):(?:\s|$)")
_TEXTS = ("full text", "abstract", "abstract (summary)")
_NO_TEXT = re.compile(r"(?:None|Not) available\.?", re.I)
_FIELDS = {
    "title": "title",
    "author": "author",
    "source": "publication title",
    "section": "section",
    "dateline": "dateline",
    "type": "document type",
    "language": "language of publication",
}


def is_proquest(text: str) -> bool:
    return _START.match(text) is not None and "\nProQuest document ID:" in text


def articles(text: str, file: File, reading: Reading) -> Iterator[Part]:
    # The cover, the contents and the closing notice have none of these labels.
    labels = ("\nProQuest document ID:", "\nPublication title:", "\nFull text:")
    pieces = _RULE.split(text)[1:]
    parts = (_article(piece) for piece in pieces if any(label in piece for label in labels))
    choice = "ProQuest download, {}; headers left out"
    return stated(parts, choice, "article", "record with 'ProQuest document ID:'", file, reading)


def _article(text: str) -> Part:
    paragraphs = paragraphs_of(text)
    labels = [_LABEL.match(paragraph) for paragraph in paragraphs]
    # The text may have labels of its own. The record's are in an unbroken row at the end.
    end = len(labels)
    while end and (label := labels[end - 1]) and label[1].lower() not in _TEXTS:
        end -= 1
    values: dict[str, list[str]] = {}
    current = ""
    for at, (paragraph, label) in enumerate(zip(paragraphs, labels, strict=True)):
        if label and (at >= end or "full text" not in values):
            current, paragraph = label[1].lower(), paragraph[label.end() :]
            values[current] = []
        values.setdefault(current, []).append(paragraph)
    cells = {label: joined(*each) for label, each in values.items()}
    fields = {name: values.get(label, [""])[0] for name, label in _FIELDS.items()}
    fields["source"] = fields["source"].partition(";")[0]  # The rest is its town.
    dates = (cells.get(f"publication {label}", "") for label in ("date", "year", "info"))
    fields["date"] = next(filter(None, map(date_or_year, dates)), "")
    texts = (cells[label] for label in _TEXTS if cells.get(label))
    body = next((text for text in texts if not _NO_TEXT.fullmatch(text)), "")
    # Each line is a paragraph.
    return article(body.replace("\n", "\n\n"), fields)
