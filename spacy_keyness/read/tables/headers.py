"""Which row of a grid is its header, if any."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from statistics import median_high

from spacy_keyness.read.fields.values import field_name, field_names
from spacy_keyness.read.options import ReadOptions, each_of
from spacy_keyness.read.tables.cells import LABEL_WORDS, USUAL_NAME, is_missing, words_in
from spacy_keyness.read.tables.exports import Survey, find_survey
from spacy_keyness.read.tables.grids import Grid, GridRow, filled, until_error

_TOP_ROWS = 30
"""Titles and notes above a header are looked for this far down."""
_NUMBER_OR_DATE = re.compile(r"[-+$€£]?\d[\d\s.,:/+TZ%-]*")
_ADDRESS = re.compile(r"https?://\S+|.*\.(?:txt|pdf|docx|html?)")
_SENTENCE_END = re.compile(r"""[.!…。！।]["'”’»)]?$""")


@dataclass(frozen=True)
class Header:
    """The default is that of records, which name their own cells."""

    number: int = 0
    """Its line or row; 0 if there is none."""
    cells: Sequence[str] = ()
    names: Sequence[str] = ()
    above: int = 0
    """How many lines or rows are left out above it."""
    survey: Survey | None = None
    doubt: str = ""
    """Why this is only the likelier reading, and the remedy."""

    @property
    def last(self) -> int:
        """The line or row after which the documents start."""
        return max([self.number, *(self.survey.rows if self.survey else ())])

    def spelled(self, name: str) -> str:
        """A column's name as the file has it."""
        cell = dict(zip(self.names, self.cells, strict=False)).get(name, "")
        return " ".join(cell.split()) if field_name(cell) == name else name


def find_header(grid: Grid, options: ReadOptions) -> Header:
    if options.header == 0:
        return _no_header(grid)
    top = grid.sample[:_TOP_ROWS]
    if options.header:
        rows = (row for row in grid.rows() if row[0] >= options.header)
        if (row := next(rows, (0, [])))[0] != options.header:
            doubt = f"no row starts at {grid.unit} {options.header}. Give another --header."
            return replace(_no_header(grid), doubt=doubt)
        header = _header_at(row, above=options.header - 1)
    elif find_survey(top, top[0][0]):
        header = _header_at(top[0], above=0)
    else:
        header = _guess(grid, top, {"text", *map(field_name, each_of(options.text_column))})
    return header if options.raw else replace(header, survey=find_survey(top, header.number))


def _guess(grid: Grid, top: Sequence[GridRow], wanted: Collection[str]) -> Header:
    """`wanted` are the names that the text's column is known to have."""
    counts = [filled(cells) for _, cells in top]
    # The first column may be an index, which has no name.
    widths = [count + _has_index(top, index) for index, count in enumerate(counts)]
    naming = [i for i, (_, cells) in enumerate(top) if any(field_name(c) in wanted for c in cells)]
    for index in naming:
        if widths[index] > max([1, *widths[:index]]) and not _is_comment(top[index]):
            return _header_at(top[index], index)
    # The usual case needs no pass over the rows.
    named = [n for n, cells in top if any(_is_usual(cell, wanted) for cell in cells)]
    names = {field_name(cell) for cell in top[0][1] if _is_usual(cell, wanted)}
    if len(names) > 1 and named == [top[0][0]] and widths[0] == max(widths):
        return _header_at(top[0], 0)
    # A title has one cell, or fewer than the usual row.
    usual = median_high(filled(cells) for _, cells in until_error(grid.rows()))
    full = (
        index
        for index, row in enumerate(top)
        if widths[index] >= max(2, usual) and not (_is_comment(row) and counts[index] != usual)
    )
    # In one column, only its name or a blank line sets the header apart from a title.
    set_apart = (i for i in naming if i < 2 or top[i][0] > top[i - 1][0] + 1)
    start = next(chain(full, set_apart), 0)
    verdict = _is_header(grid, top[start], wanted)
    if start and not verdict:
        # What lies above may be a header that leaves some columns unnamed.
        start = max(range(start), key=counts.__getitem__)
        if counts[start] == 1 and usual > 1 and start not in naming:
            doubt = f"{grid.unit} {top[start][0]} could be a title, the header or a document."
            return replace(_no_header(grid), doubt=_with_remedy(doubt, grid))
        verdict = _is_header(grid, top[start], wanted)
    if verdict is False:
        return _no_header(grid)
    header = _header_at(top[start], start)
    if verdict is None:
        doubt = f"{grid.unit} {header.number} could be the header or a document."
        return replace(header, doubt=_with_remedy(doubt, grid, header.number))
    # A title may be as wide as the table, so a usual name counts wherever it stands.
    named = [number for number in named if number >= top[start][0]]
    if len(named) == 1 and header.number < named[0] <= top[: start + 3][-1][0]:
        doubt = f"the header could be {grid.unit} {header.number} or {grid.unit} {named[0]}."
        return replace(header, doubt=_with_remedy(doubt, grid))
    return header


def _is_header(grid: Grid, row: GridRow, wanted: Collection[str]) -> bool | None:
    """By how the row differs from all those below it. None if it could be either."""
    cells = [cell.strip() for cell in row[1]]
    recurring: set[int] = set()
    numeric: set[int] = set()
    worded: set[int] = set()
    for number, below in until_error(grid.rows()):
        if number > row[0] and below != row[1]:
            for index, (cell, other) in enumerate(zip(cells, map(str.strip, below), strict=False)):
                if other and other == cell:
                    recurring.add(index)
                if other and index not in worded and not is_missing(other):
                    (numeric if _NUMBER_OR_DATE.fullmatch(other) else worded).add(index)
    given = {index: cell for index, cell in enumerate(cells) if cell and not is_missing(cell)}
    numbers = {index for index, cell in given.items() if _NUMBER_OR_DATE.fullmatch(cell)}
    names = [cell for i, cell in given.items() if _is_usual(cell, wanted) and i not in recurring]
    signs = len(names) + bool(given.keys() & (numeric - worded - numbers))
    if signs > 1 or any(field_name(name) in wanted for name in names):
        return True
    if recurring or numbers & numeric or any(map(_is_content, given.values())):
        return None if signs else False
    are_labels = all(
        words_in(cell) <= LABEL_WORDS and not _SENTENCE_END.search(cell) for cell in given.values()
    )
    return True if signs or are_labels else None


def _is_content(cell: str) -> bool:
    is_sentence = words_in(cell) > LABEL_WORDS and _SENTENCE_END.search(cell)
    return bool(is_sentence or _ADDRESS.fullmatch(cell))


def _is_usual(cell: str, wanted: Collection[str]) -> bool:
    return (name := field_name(cell)) in wanted or bool(USUAL_NAME.fullmatch(name))


def _is_comment(row: GridRow) -> bool:
    return row[1][0].startswith("# ")


def _has_index(top: Sequence[GridRow], index: int) -> bool:
    first_cells = [cells[0].strip() for _, cells in top[index : index + 2]]
    return not first_cells[0] and bool(first_cells[-1])


def _header_at(row: GridRow, above: int) -> Header:
    return Header(row[0], row[1], field_names(*row[1]), above)


def _no_header(grid: Grid) -> Header:
    widths = Counter(len(cells) for _, cells in until_error(grid.rows()))
    usual = max(widths, key=lambda width: (widths[width], width))
    return Header(names=field_names(*[""] * usual))


def _with_remedy(doubt: str, grid: Grid, number: object = "N") -> str:
    return f"{doubt} Give --header {number} for the header's {grid.unit}, or --header 0 for none."
