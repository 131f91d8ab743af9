"""Tables of documents: a row each, with one column as its text and the others as its fields."""

import re
from collections.abc import Iterator, Sequence

from spacy_keyness.errors import InputError, suggest
from spacy_keyness.read.fields.values import Record, field_name
from spacy_keyness.read.files import File
from spacy_keyness.read.log import NotDocumentsError, one_line
from spacy_keyness.read.options import each_of
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tables.records import RecordTable, columns_of
from spacy_keyness.read.types import TextDocument
from spacy_keyness.text.normalise import UNSPACED

_TEXT_NAME = re.compile(
    r"(?:.*[ _.])?(?:text[eo]?|tekst|body|contents?|speech|transcript|message|tweet|review|comment"
    r"|abstract|article|document|sentence|paragraph|response|answer|post)"
)
_HEADER_LINE = re.compile(r'(?:[\w" .-]{0,40}([\t,;])(?! ))+[\w" .-]{0,40}\n')
_CLEAR_LEAD = 4
"""A column with no telling name is the text when it has this many times the words of any other."""


def is_delimited(head: str) -> bool:
    """Whether text with no telling suffix starts with the header of a table of documents."""
    header = _HEADER_LINE.match(head)
    if not header or header[1] not in head[header.end() :]:
        return False
    return any(
        _TEXT_NAME.fullmatch(field_name(c.strip('"'))) for c in header[0][:-1].split(header[1])
    )


def read_tables(
    file: File, tables: Sequence[RecordTable], reading: Reading
) -> Iterator[TextDocument]:
    """The documents of a file's largest table, and of any others with the same columns."""
    samples = [table.sample() for table in tables]
    if not any(samples):
        for table in tables:
            list(table.records(reading.log))  # Its rows may all be bad, which says more.
        raise NotDocumentsError(f"{file.label} has no rows of documents.")
    main = max(samples, key=lambda rows: sum(len(cell) for row in rows for cell in row.values()))
    column = _text_column(main, file.label, next(iter(each_of(reading.options.text_column)), None))
    alike = []
    for table, sample in zip(tables, samples, strict=True):
        if set(columns_of(sample)) == set(columns_of(main)):
            alike.append(table)
        else:
            reading.log.add("Passed over as sheets with other columns", table.label)
    parts = 0
    for table in alike:
        sheet = table.grid.sheet if table.grid and len(alike) > 1 else ""
        maker = reading.field_maker(table.look_ahead)
        for number, record in table.records(reading.log):
            parts += 1
            text = record.pop(column, "")
            if not text or text.isspace():
                reading.log.add("Left out as rows with no text", table.place(number))
                continue
            own = maker.make({"sheet": sheet} | record if sheet else record, table.place(number))
            yield TextDocument(reading.fields(file, own, parts), text)


def _text_column(sample: Sequence[Record], label: str, wanted: str | None) -> str:
    columns = columns_of(sample)
    if wanted is not None:
        if field_name(wanted) not in columns:
            remedy = one_line(suggest(field_name(wanted), columns))
            raise InputError(f"{label} has no column {wanted!r} for --text-column. {remedy}")
        return field_name(wanted)
    if "text" in columns and "text_2" not in columns:
        return "text"
    words = {
        name: sum(_words(row.get(name, "")) for row in sample) / len(sample) for name in columns
    }
    longest, *others = sorted(columns, key=lambda name: -words[name]) or [""]
    named = [name for name in columns if _TEXT_NAME.fullmatch(name) and words[name]]
    if not named and words.get(longest, 0) < (3 if others else 0.5):
        raise NotDocumentsError(
            f"{label} has no column of text. Name one with --text-column: "
            f"{one_line(', '.join(columns[:20]))}."
        )
    rivals = [
        name
        for name in others
        if words[name] * _CLEAR_LEAD > words[longest]
        and (words[name] >= 3 or name in named)
        and (longest not in named or name in named or words[name] * 1.5 > words[longest])
    ]
    if rivals:
        raise InputError(
            f"{label} has more than one column that could be the text: "
            f"{one_line(', '.join([longest, *rivals]))}. Name it with --text-column."
        )
    return longest


def _words(cell: str) -> float:
    start = cell[:5_000]
    spaced = sum(any(map(str.isalpha, item)) for item in start.split())
    unspaced = 0 if start.isascii() else len(re.findall(UNSPACED, start))
    return (spaced + unspaced / 2) * len(cell) / (len(start) or 1)
