"""Rows of cells, from delimited text and from workbooks."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from spacy_keyness.errors import InputError
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tables.quoting import Quoting, quoted_cells, quoting_of
from spacy_keyness.read.tables.separators import Separator, find_separator, named_separator
from spacy_keyness.read.tables.workbooks import sheets_of

GridRow = tuple[int, list[str]]
"""A line or row number, from 1, and the cells."""
_Row = TypeVar("_Row")

SAMPLE_ROWS = 200
_SURVEYED_CHARACTERS = 2**20
_LONGEST_CELL = 2**31 - 1


@dataclass(frozen=True)
class Grid:
    """Rows that can be gone through more than once. Empty ones are left out."""

    label: str
    unit: str
    rows: Callable[[], Iterator[GridRow]]
    sample: Sequence[GridRow]
    sheet: str = ""
    separator: Separator | None = None

    def place(self, number: int) -> str:
        return f"{self.label}, {self.unit} {number}"


def filled(cells: Iterable[str]) -> int:
    return sum(bool(cell) and not cell.isspace() for cell in cells)


def until_error(rows: Iterator[_Row]) -> Iterator[_Row]:
    """For looking ahead. An error before any row is raised, since it is all there is to say."""
    yield from islice(rows, 1)
    with suppress(InputError):
        yield from rows


def delimited_grid(file: File, reading: Reading) -> Grid:
    # The limit is the process's, so it is only ever raised. A cell may hold a whole book.
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    options = reading.options
    declared = re.match(r'"?sep=([^"\n])"?\n', reading.head(file))
    skipped = max(bool(declared), (options.header or 1) - 1)

    def lines() -> Iterator[str]:
        found = reading.lines(file)
        return chain(("\n" for _ in zip(range(skipped), found, strict=False)), found)

    if options.separator is not None:
        separator = named_separator(options.separator)
    elif declared:
        separator = Separator(declared[1])
    else:
        separator = find_separator(_start(lines()), "," if file.suffix == ".csv" else "\t")
    quoting = quoting_of(lines()) if separator.character == "\t" else Quoting("file")
    if quoting.damaged:
        more = f" and {quoting.damaged - 1:,} more" * (quoting.damaged > 1)
        heading = "Read with its quotation marks, as a quoted cell does not end where it should"
        reading.log.add(heading, f"{file.label}, line {quoting.first_damaged}{more}")

    def rows(strict: bool = True) -> Iterator[GridRow]:
        return _split(lines(), separator.character, quoting, file.label, strict)

    sample = list(islice(rows(strict=False), SAMPLE_ROWS))
    return Grid(file.label, "line", rows, sample, separator=separator)


def _start(lines: Iterable[str]) -> str:
    taken, size = [], 0
    for line in lines:
        taken.append(line)
        if (size := size + len(line)) > _SURVEYED_CHARACTERS:
            break
    return "".join(taken)


def workbook_grids(file: File) -> list[Grid]:
    """The visible sheets that hold anything."""
    sheets, grids = sheets_of(file), []
    for name, cells in sheets.items():
        label = f"{file.label} ({name})" if len(sheets) > 1 else file.label
        rows = partial(_sheet_rows, cells.iter_rows)
        grids.append(Grid(label, "row", rows, list(islice(rows(), SAMPLE_ROWS)), name))
    return [grid for grid in grids if grid.sample]


def _sheet_rows(cells: Callable[[], Iterable[Sequence[str | None]]]) -> Iterator[GridRow]:
    for number, row in enumerate(cells(), 1):
        if filled(texts := [_from_excel(cell) if cell else "" for cell in row]):
            yield number, texts


def _from_excel(cell: str) -> str:
    if len(cell) == 19:
        cell = cell.removesuffix(" 00:00:00")
    return cell.replace("_x000D_", "")


def _split(
    lines: Iterable[str], delimiter: str, quoting: Quoting, label: str, strict: bool
) -> Iterator[GridRow]:
    if quoting.extent != "file":
        for number, line in enumerate(lines, 1):
            quoted = quoted_cells([line]) if quoting.extent == "line" else None
            cells = quoted or line.removesuffix("\n").split(delimiter)
            if any(map(str.strip, cells)):
                yield number, cells
        return
    reader = csv.reader(
        lines, delimiter=delimiter, strict=strict, skipinitialspace=delimiter != " "
    )
    number = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{label}, line {number}: a quoted cell does not end where it should. "
            'Close it, and write each " inside it as "".'
        ) from None
