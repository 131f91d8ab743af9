"""Rows of cells, from delimited text and from workbooks, and the header among them."""

import csv
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from io import BytesIO, StringIO
from itertools import islice

from spacy_keyness.errors import InputError
from spacy_keyness.read.files import File, office_package
from spacy_keyness.read.reading import HEAD_SIZE, Reading

GridRow = tuple[int, list[str]]
"""A line or row number, from 1, and the cells."""

SAMPLE_ROWS = 200
MAX_CELLS = 50_000_000
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')
_DELIMITERS = "\t,;|"
_LONGEST_CELL = 2**31 - 1


@dataclass(frozen=True)
class Grid:
    """Rows that can be gone through more than once. Empty ones are left out."""

    label: str
    unit: str
    rows: Callable[[], Iterator[GridRow]]
    sample: Sequence[GridRow]
    sheet: str = ""

    def place(self, number: int) -> str:
        return f"{self.label}, {self.unit} {number}"


def filled(cells: Iterable[str]) -> int:
    return sum(bool(cell) and not cell.isspace() for cell in cells)


def delimited_grid(file: File, reading: Reading) -> Grid:
    # The limit is the process's, so it is only ever raised. A cell may hold a whole book.
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    head = reading.head(file)
    declared = re.match(r'"?sep=(.)"?\n', head)
    delimiter = declared[1] if declared else find_delimiter(head)

    def lines() -> Iterator[str]:
        found = reading.lines(file)
        if declared:
            next(found)
            yield "\n"
        yield from found

    # Most programs write tabs with no quoting, so that a quotation mark is only text.
    @cache
    def is_plain() -> bool:
        return delimiter == "\t" and not _is_quoted(lines, whole=True)

    def rows() -> Iterator[GridRow]:
        return _split(lines(), delimiter, is_plain(), file.label)

    start = list(islice(lines(), 5 * SAMPLE_ROWS))
    starts_plain = delimiter == "\t" and not _is_quoted(lambda: start, len(start) < 5 * SAMPLE_ROWS)
    sample = _split(start, delimiter, starts_plain, file.label, strict=False)
    return Grid(file.label, "line", rows, list(islice(sample, SAMPLE_ROWS)))


def find_delimiter(head: str) -> str:
    """The one that cuts most lines into the same number of cells."""
    first_line = head.lstrip().partition("\n")[0]

    def regularity(delimiter: str) -> tuple[float, bool, int]:
        plain = delimiter == "\t" and not _is_quoted(partial(StringIO, head), whole=False)
        rows = [cells for _, cells in _split(StringIO(head), delimiter, plain, "", strict=False)]
        if len(head) > HEAD_SIZE / 2:
            rows = rows[:-1] or rows  # The last may be cut short.
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return 0, False, 0
        width, count = widths.most_common(1)[0]
        headed = delimiter in first_line and len(rows[0]) == width
        # Commas in prose are followed by a space and then by a word.
        prose = len(re.findall(rf"[{delimiter}] [^\W\d]", head)) > 0.9 * head.count(delimiter)
        score = count / len(rows) + 0.2 * headed - prose * (0.3 if headed else 0.6)
        return score, delimiter == "\t", width

    scores = {delimiter: regularity(delimiter) for delimiter in _DELIMITERS if delimiter in head}
    best = max(scores, key=scores.__getitem__, default="\t")
    if scores and (scores[best][0] >= 0.5 or (scores[best][0] > 0 and best in first_line)):
        return best
    # One column. Splitting at tabs leaves its commas alone, whether it is quoted or not.
    return "\t"


def workbook_grids(file: File) -> list[Grid]:
    """The visible sheets that hold anything."""
    import fastexcel

    grids = []
    try:
        package = office_package(file)
        _check_extent(package, file.label)
        workbook = fastexcel.read_excel(package.getvalue())
        for name in workbook.sheet_names:
            sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.visible == "visible" and sheet.height and sheet.width:
                label = f"{file.label} ({name})" if len(workbook.sheet_names) > 1 else file.label
                rows = partial(_sheet_rows, sheet.to_polars().iter_rows)
                grids.append(Grid(label, "row", rows, list(islice(rows(), SAMPLE_ROWS)), name))
    except fastexcel.FastExcelError:
        raise InputError(
            f"{file.label} is damaged, has a password or is no workbook. Save it again as .xlsx."
        ) from None
    return [grid for grid in grids if grid.sample]


def first_full_row(sample: Sequence[GridRow]) -> int:
    """The index of the row where the table starts, below any titles and comments."""
    counts = [filled(cells) for _, cells in sample]
    usual = sorted(counts)[len(counts) // 2]
    for index, (_, cells) in enumerate(sample[:-1]):
        # An index column has no name.
        count = counts[index] + (not cells[0].strip() and bool(sample[index + 1][1][0].strip()))
        is_comment = cells[0].startswith("# ") and count != usual
        if count >= min(usual, max(2, 0.7 * usual)) and not is_comment:
            wider_labels = counts[index + 1] > count and not any(
                len(cell) > 30 or re.search(r"\d", cell) for cell in sample[index + 1][1]
            )
            if not wider_labels:
                return index
    return len(sample) - 1


def _check_extent(package: BytesIO, label: str) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell could end the process."""
    if not zipfile.is_zipfile(package):
        return
    with zipfile.ZipFile(package) as archive:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                rows, last = 0, (1, b"A")
                for cell in _FILLED_CELL.finditer(archive.read(name)):
                    rows, last = max(rows, int(cell[2])), max(last, (len(cell[1]), cell[1]))
                columns = sum((letter - 64) * 26**i for i, letter in enumerate(last[1][::-1]))
                if rows * columns > MAX_CELLS:
                    raise InputError(
                        f"{label} reaches to column {last[1].decode()} and row {rows:,}, over the "
                        f"limit of {MAX_CELLS:,} cells. Delete stray cells, or save it as CSV."
                    )


def _sheet_rows(cells: Callable[[], Iterable[Sequence[str | None]]]) -> Iterator[GridRow]:
    for number, row in enumerate(cells(), 1):
        if filled(texts := [_from_excel(cell) if cell else "" for cell in row]):
            yield number, texts


def _from_excel(cell: str) -> str:
    if len(cell) == 19:
        cell = cell.removesuffix(" 00:00:00")
    return cell.replace("_x000D_", "")


def _is_quoted(lines: Callable[[], Iterable[str]], whole: bool) -> bool:
    """Whether tab-separated lines, a `whole` file or its start, follow CSV's rules of quoting."""
    if not any(line.startswith('"') or '\t"' in line for line in lines()):
        return False
    try:
        for cells in csv.reader(lines(), delimiter="\t", strict=True):
            # Two stray marks can look like one cell that swallows the rows between them.
            if any("\n" in cell and "\t" in cell for cell in cells):
                return not _has_even_rows(lines())
    except csv.Error as error:
        return not whole and "end of data" in str(error) and not _has_even_rows(lines())
    return True


def _has_even_rows(lines: Iterable[str]) -> bool:
    """Whether nearly all lines have the same number of tabs, as rows of their own would."""
    tabs = Counter(line.lstrip("\t").count("\t") for line in lines if not line.isspace())
    usual, count = tabs.most_common(1)[0]
    return usual > 0 and count >= 0.95 * tabs.total()


def _split(
    lines: Iterable[str], delimiter: str, plain: bool, label: str, strict: bool = True
) -> Iterator[GridRow]:
    if plain:
        for number, line in enumerate(lines, 1):
            if not line.isspace():
                yield number, line.removesuffix("\n").split(delimiter)
        return
    reader = csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=True)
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
