"""Tells a frequency list from other files, and finds its columns.

A list is told by a header that names terms and counts, by a tool's lines above it, or by the shape
of its rows. Where that shape could be short texts with a number each, reading stops and asks.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, pairwise
from statistics import median_high

from spacy_keyness.errors import InputError
from spacy_keyness.read.fields.values import field_names
from spacy_keyness.read.files import File
from spacy_keyness.read.lists import headers
from spacy_keyness.read.lists.headers import COUNT, TERM, names_of, places
from spacy_keyness.read.lists.shapes import (
    LOST_COUNT,
    NUMBER,
    Shape,
    cell_at,
    has_prose,
    has_word,
    holds_numbers,
    shape_of,
    survey,
)
from spacy_keyness.read.log import MayBeListError, NotDocumentsError
from spacy_keyness.read.options import each_of
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tables.grids import SAMPLE_ROWS, Grid, GridRow, delimited_grid, filled
from spacy_keyness.read.tables.records import RecordTable

_PREAMBLE_ROWS = 30
_MOST_TITLES = 3
_ROW = re.compile(r'^ *+"?\d++"?[\t,;| ]|[\t,;| ]"?\d[\d.]*+"?[\t ,;]*+$|[\t,;|]\d++[\t,;|]')
_SPACED_COLUMNS = ((2, 0), (1, 1), (0, 1), (1, 0))
"""How many numbers may stand before and after a term."""


@dataclass(frozen=True)
class ListLayout:
    """A list's rows, where they start, and the indices of its columns."""

    grid: Grid
    start: int
    width: int
    term: int
    count: int
    header: Sequence[str] = ()
    per_million: int | None = None
    n: int | None = None
    counting: int | None = None
    size: int | None = None
    usually_cut: bool = False
    options: Sequence[str] = ()
    """Those that had a say."""


def find_list(
    file: File, name: str, tables: Sequence[RecordTable], reading: Reading
) -> ListLayout | None:
    """None for documents. It raises for a list of keywords, and for a file that could be either."""
    if name not in ("csv", "tsv", "text", "vertical", "wordtag"):
        found = (_Finder(_grid_of(table, reading), name, reading).layout() for table in tables)
        return next(filter(None, found), None)
    if name not in ("csv", "tsv") and reading.options.input_format != "list":
        # A list with a column of tags looks like tagged text at first.
        is_named = reading.options.input_format or file.suffix in (".vert", ".vrt")
        if is_named or not _has_rows(reading.head(file)):
            return None
    spaced = _spaced_grid(file, reading)
    grid = spaced or delimited_grid(file, reading)
    return _Finder(grid, name, reading, from_text=True, is_spaced=bool(spaced)).layout()


def _has_rows(head: str) -> bool:
    """Spares prose the cutting into cells: no two of its first lines in a row have a number."""
    lines = [line for line in head[:4_000].split("\n", 60)[:60] if line.strip()]
    rows = [bool(_ROW.search(line, 0, 120)) for line in lines]
    return any(a and b for a, b in pairwise(rows)) or (any(rows) and "\t" in lines[0])


def _spaced_grid(file: File, reading: Reading) -> Grid | None:
    """The rows of a list with only spaces between its columns, if it is one."""
    if reading.options.separator not in (None, " "):
        return None
    lines = reading.head(file).split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS]
    for before, after in _SPACED_COLUMNS:
        sample = list(_spaced_rows(lines, before, after))
        rows = list(dropwhile(lambda cells: not has_word(cells), _from_first_count(sample)))
        columns = [i for i in range(before + 1 + after) if i != before]
        is_spaced = len(rows) > 2 and all(holds_numbers(rows, i) for i in columns)
        # In "the, 500" and "Ann,left,May 2020", something else is the separator.
        if is_spaced and not all(re.search("[\t,;|]", " ".join(row)) for row in rows[:3]):
            break
    else:
        return None
    return Grid(
        file.label, "line", lambda: _spaced_rows(reading.lines(file), before, after), sample
    )


def _spaced_rows(lines: Iterable[str], before: int, after: int) -> Iterator[GridRow]:
    for number, line in enumerate(lines, 1):
        pieces = [piece for piece in line.strip().split(" ") if piece]
        end = len(pieces) - after
        if end > before and not (line.startswith("#") and end - before > 1):
            yield number, [*pieces[:before], " ".join(pieces[before:end]), *pieces[end:]]
        elif pieces:
            yield number, [line.strip()]


def _from_first_count(sample: Sequence[GridRow]) -> list[list[str]]:
    rows = (cells for _, cells in sample if not _is_comment(cells))
    return list(dropwhile(lambda cells: not _has_count(cells), rows))


def _grid_of(table: RecordTable, reading: Reading) -> Grid:
    """Records have their names as row 0."""
    if table.grid:
        return table.grid
    names = list(next(table.look_ahead(), {}))

    def rows() -> Iterator[GridRow]:
        yield 0, names
        for number, record in table.records(reading.log):
            yield number, [record.get(name, "") for name in names]

    first = [(1, [row.get(name, "") for name in names]) for row in table.sample()]
    return Grid(table.label, table.unit, rows, [(0, names), *first] if names else [])


@dataclass(frozen=True)
class _Finder:
    grid: Grid
    format: str
    reading: Reading
    from_text: bool = False
    is_spaced: bool = False

    @property
    def is_forced(self) -> bool:
        return self.reading.options.input_format == "list"

    @property
    def is_table(self) -> bool:
        """Whether the file would otherwise be a table of documents."""
        return self.format not in ("text", "vertical", "wordtag")

    def layout(self) -> ListLayout | None:
        sample, header = self.grid.sample, self.reading.options.header
        first = [*(row for row in sample if row[0] == header), *sample[:_PREAMBLE_ROWS]]
        if not sample or any(self._names_text(cells) for _, cells in first):
            return None
        for number, cells in first:
            if _has_count(cells) and number not in (header, sample[0][0]):
                continue
            names = names_of(cells)
            if (kind := headers.scored_kind(names)) == headers.GROUPED:
                raise NotDocumentsError(f"{self.grid.label} {headers.BY_GROUP}")
            if kind and not self.is_forced:
                if has_prose(self._rows(number + 1)):
                    return None
                raise NotDocumentsError(
                    f"{self.grid.label} is a {kind} list: the result of an analysis, without the "
                    "other words of its corpus. Give the texts, or a whole frequency list."
                )
            if layout := self._named(number, cells, names):
                return layout if self._is_named_list(layout, names) else None
        return self._bare()

    def _names_text(self, cells: Sequence[str]) -> bool:
        wanted = each_of(self.reading.options.text_column)
        return bool(wanted) and not {*field_names(*cells)}.isdisjoint(field_names(*wanted))

    def _rows(self, start: int = 0, end: int | None = None) -> list[list[str]]:
        sample = self.grid.sample
        return [cells for at, cells in sample if start <= at and (end is None or at < end)]

    def _options(self, heeds_header: bool) -> list[str]:
        return ["separator"] * self.from_text + ["header"] * heeds_header

    def _ask(self, has_texts: bool) -> None:
        """Stop, unless an option says which. A folder goes on if no table of texts can be lost."""
        options = self.reading.options
        if not self.is_table and (options.lines or options.split):
            return
        other = "--text-column with a column's name, such as column1"
        other = other if self.is_table else f"--input-format {self.format}"
        raise (InputError if has_texts and self.is_table else MayBeListError)(
            f"{self.grid.label} could be a frequency list or could hold text. "
            f"Give --input-format list, or {other}."
        )

    def _named(self, number: int, cells: list[str], names: list[str]) -> ListLayout | None:
        terms = places(TERM, names)
        # `n` is the count only where nothing else is: in our own lists it is the term's length.
        counts = sorted(places(COUNT, names), key=lambda i: len(names[i]) == 1)
        if not terms or not counts or (len(names[counts[0]]) == 1 and len(names) > 4):
            return None
        above = self._rows(end=number)
        own = "counting" in names and "pm" in names
        sketch_engine = "item" in names or any(
            row[0].lower().startswith(("corpus", "subcorpus")) for row in above
        )
        rates = places(headers.PER_MILLION, names)
        if sketch_engine and "relative frequency" in names:
            rates.append(names.index("relative frequency"))
        antconc = {"type", "rank", "range"} <= set(names)
        return ListLayout(
            self.grid,
            number + 1,
            len(cells),
            terms[0],
            counts[0],
            cells,
            per_million=min(rates, default=None),
            n=names.index("n") if own and "n" in names else None,
            counting=names.index("counting") if own else None,
            size=_stated_size(above),
            usually_cut=sketch_engine or antconc or own or "score" in names,
            options=self._options(number == self.reading.options.header != 0),
        )

    def _is_named_list(self, layout: ListLayout, names: list[str]) -> bool:
        if layout.counting is not None or (self.is_forced and self.is_table):
            return True
        above, below = self._rows(end=layout.start - 1), self._rows(layout.start)
        is_in_article = not self.is_table and has_prose([r if len(r) == 1 else [] for r in below])
        if "text" in names or is_in_article:
            return False
        is_introduced = len(above) > _MOST_TITLES and has_prose(above) and not layout.usually_cut
        if self.is_forced or not (is_introduced or has_prose(below)):
            return True
        if holds_numbers(below, layout.count):
            self._ask(has_texts=True)
        return False

    def _bare(self) -> ListLayout | None:
        """Columns told by their content: one of terms, one of counts, and perhaps one of ranks."""
        sample = self.grid.sample
        given = self.reading.options.header if sample[0][0] else None
        starts = (
            number
            for number, cells in sample[: _PREAMBLE_ROWS + (given or 0)]
            if number > (given or 0) and _has_count(cells)
        )
        if (start := next(starts, None)) is None:
            return None
        rows = _from_first_count([row for row in sample if row[0] >= start])
        if size := _stated_size(self._rows(end=start)):
            # AntConc 3: rank, count, for n-grams their range, the term, and a lemma's forms.
            term = 2 + (holds_numbers(rows, 2) and bool(cell_at(rows[0], 3)))
            options = self._options(heeds_header=False)
            return ListLayout(self.grid, start, term + 3, term, 1, size=size, options=options)
        every_row = (cells for at, cells in self.grid.rows() if at >= start)
        if (shape := shape_of(rows if has_word(rows[0]) else every_row)) is None:
            return None
        term, count = shape.term, shape.counts[0]
        width = median_high(map(len, rows))
        above = [row for row in sample if row[0] < start and not _is_comment(row[1])]
        header: list[str] = []
        if given is not None:
            start, header, above = given + 1, dict(sample).get(given, []), []
        elif above and _is_damaged_row(above[-1][1], term, count):
            start = above.pop()[0]
        elif above and len(above[-1][1]) == width:
            header = above.pop()[1]
        options = self._options(given is not None)
        layout = ListLayout(self.grid, start, width, term, count, header, options=options)
        is_list = not self._names_text([] if header else [""] * width) and self._is_bare_list(
            layout, shape, rows, titles=len(above)
        )
        return layout if is_list else None

    def _is_bare_list(
        self, layout: ListLayout, shape: Shape, rows: list[list[str]], titles: int
    ) -> bool:
        names = names_of(layout.header)
        names_count = any(len(names[i]) > 1 for i in places(COUNT, names)) and len(rows) > 1
        if self.is_forced:
            return self.is_table or not has_prose(rows)
        if titles > _MOST_TITLES or has_prose(rows) or (len(rows) < 2 and not self.is_table):
            return False
        names_documents = bool(places(headers.OF_DOCUMENTS, names))
        is_wide = len(names) > 4 or (layout.width > 4 and len(shape.counts) > 1)
        if is_wide or (names_documents and not names_count):
            return False
        terms = survey((cells for at, cells in self.grid.rows() if at >= layout.start), shape)
        is_vocabulary = terms.has_function_words or (terms.are_types and not shape.has_more_words)
        if is_vocabulary and len(shape.counts) == 1 and not titles:
            return True
        names_others = names_documents or (names and not names_count and not places(TERM, names))
        is_text = shape.has_more_words or (self.is_spaced and terms.has_phrases)
        if terms.has_function_words or not (names_others or (is_text and not is_vocabulary)):
            self._ask(terms.has_phrases)
        return False


def _has_count(cells: Sequence[str]) -> bool:
    return filled(cells) > 1 and any(NUMBER.fullmatch(cell.strip()) for cell in cells)


def _is_comment(cells: Sequence[str]) -> bool:
    return cells[0].startswith("#") and not _has_count(cells)


def _is_damaged_row(cells: Sequence[str], term: int, count: int) -> bool:
    """Whether what stands where a header would is a first row whose count is lost."""
    word, number = cell_at(cells, term), cell_at(cells, count)
    if not number:
        return word.isalpha() and word.islower() and not TERM.fullmatch(word)
    is_spoilt = LOST_COUNT.fullmatch(number) or re.fullmatch(r"\d.*|[a-z ~]*\d+", number, re.I)
    return bool(is_spoilt) and " " not in word and not TERM.fullmatch(word.lower())


def _stated_size(above: Sequence[Sequence[str]]) -> int | None:
    """The size in the lines that AntConc 3 writes above a list."""
    found = headers.STATED_SIZE.search("\n".join(map(" ".join, above)))
    return int(found[1]) if found else None
