"""Tables of documents: a row each, with some columns as its text and the others as its fields."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from spacy_keyness.errors import InputError, suggest
from spacy_keyness.read.fields.values import field_name
from spacy_keyness.read.files import File
from spacy_keyness.read.log import Log, NotDocumentsError, one_line
from spacy_keyness.read.options import each_of
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tables.cells import TEXT_NAME, is_missing
from spacy_keyness.read.tables.columns import no_one_column, prose_columns, text_candidates
from spacy_keyness.read.tables.exports import WEB_OF_SCIENCE_TAGS, Bibliography, find_bibliography
from spacy_keyness.read.tables.records import Records, RecordTable, columns_of
from spacy_keyness.read.types import TextDocument

_HEADER_LINE = re.compile(r'(?:[\w" .-]{0,40}([\t,;])(?! ))+[\w" .-]{0,40}\n')


def is_delimited(head: str) -> bool:
    """Whether text with no telling suffix starts with the header of a table of documents."""
    if WEB_OF_SCIENCE_TAGS.match(head):
        return True
    header = _HEADER_LINE.match(head)
    if not header or header[1] not in head[header.end() :]:
        return False
    names = [field_name(cell.strip('"')) for cell in header[0][:-1].split(header[1])]
    return any(map(TEXT_NAME.fullmatch, names))


def read_tables(
    file: File, tables: Sequence[RecordTable], reading: Reading
) -> Iterator[TextDocument]:
    """The documents of a file's largest table, and of any others with the same columns."""
    log, raw = reading.log, reading.options.raw
    wanted = list(dict.fromkeys(each_of(reading.options.text_column)))
    alike = _sheets(file, tables, wanted, log)
    export = find_bibliography(_first_columns(alike[0]))
    if export:
        alike = [_tidied(table, export, raw) for table in alike]
    columns = _text_columns(alike[0], wanted, export, log)
    parts = 0
    for table in alike:
        _stop_if_in_doubt(table)
        _state_layout(table, log)
        sheet = table.grid.sheet if table.grid and len(alike) > 1 else ""
        maker = reading.field_maker(table.look_ahead)
        for number, record in table.records(log):
            parts += 1
            title = {"title": record.get(export.title, "")} if export else {}
            cells = [record.pop(column, "") for column in columns]
            texts = [cell for cell in cells if raw or not is_missing(cell)]
            log.state_any("NA or the like taken for no text in {}", len(cells) - len(texts), "cell")
            if not (texts := [text for text in texts if text and not text.isspace()]):
                log.add("Left out as rows with no text", table.place(number))
                continue
            if export:
                left_out = "" if raw else "; copyright lines left out"
                log.state(f"{export.service} export, {{}}{left_out}", "--raw", 1, "record")
            given = ({"sheet": sheet} if sheet else {}) | title | record
            own = maker.make(given, table.place(number))
            yield TextDocument(reading.fields(file, own, parts), "\n\n".join(texts))


def _sheets(
    file: File, tables: Sequence[RecordTable], wanted: Sequence[str], log: Log
) -> list[RecordTable]:
    columns = [set(_first_columns(table)) for table in tables]
    if not any(columns):
        for table in tables:
            list(table.records(log))  # Its rows may all be bad, which says more.
            _stop_if_in_doubt(table, NotDocumentsError)
        raise NotDocumentsError(f"{file.label} has no rows of documents.")
    if len(tables) == 1:
        return list(tables)

    def rank(index: int) -> tuple[bool, int]:
        size = sum(len(cell) for row in tables[index].look_ahead() for cell in row.values())
        return columns[index] >= set(map(field_name, wanted)), size

    main = columns[max(range(len(tables)), key=rank)]
    for table, names in zip(tables, columns, strict=True):
        if names != main:
            log.add("Passed over as sheets with other columns", table.label)
    return [table for table, names in zip(tables, columns, strict=True) if names == main]


def _first_columns(table: RecordTable) -> Sequence[str]:
    sampled = columns_of(table.sample())
    return sampled and (table.header().names or sampled)


def _tidied(table: RecordTable, export: Bibliography, raw: bool) -> RecordTable:
    def records(log: Log) -> Records:
        return ((number, export.tidied(record, raw)) for number, record in table.records(log))

    return replace(table, records=records)


def _text_columns(
    table: RecordTable, wanted: Sequence[str], export: Bibliography | None, log: Log
) -> list[str]:
    if wanted:
        _stop_if_in_doubt(table)
        return list(dict.fromkeys(_column_named(table, name) for name in wanted))
    first = _first_columns(table)
    if "text" in first and "text_2" not in first:
        return ["text"]
    if export:
        columns = [name for name in (export.title, export.abstract) if name in first]
    elif "full_text" in first:  # Twitter's, beside the texts that a tweet quotes.
        columns = ["full_text"]
    else:
        columns = text_candidates(table)
        # In a folder, a table with no text is passed over, whatever its header is.
        _stop_if_in_doubt(table, InputError if columns else NotDocumentsError)
        if len(columns) != 1:
            raise no_one_column(table, columns)
    spelled = " and ".join(map(table.header().spelled, columns))
    log.state(f"text from the column{'s' * (len(columns) > 1)} {spelled}", "--text-column")
    return columns


def _column_named(table: RecordTable, wanted: str) -> str:
    name = field_name(wanted)
    if not any(name in record for record in table.look_ahead()):
        remedy = one_line(suggest(name, columns_of(table.sample()), prose_columns(table)))
        raise InputError(f"{table.label} has no column {wanted!r} for --text-column. {remedy}")
    return name


def _stop_if_in_doubt(table: RecordTable, error: type[InputError] = InputError) -> None:
    separator = table.grid and table.grid.separator
    if doubt := (separator and separator.doubt) or table.header().doubt:
        raise error(f"{table.label}: {doubt}")


def _state_layout(table: RecordTable, log: Log) -> None:
    if not table.grid:
        return
    header, separator = table.header(), table.grid.separator
    if separator and separator.choice:
        log.state(separator.choice, "--separator")
    if not header.number:
        log.state("no header, so the columns are column1, column2 and so on", "--header")
    if header.above:
        log.state("{} above the header left out", "--header", header.above, table.unit)
    if header.survey:
        extra = len(header.survey.rows)
        log.state("Qualtrics export; {} below the header left out", "--raw", extra, "row")
