"""Tells a frequency list from other files by its first rows, and finds its columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from spacy_keyness.read.fields.values import field_name
from spacy_keyness.read.files import File
from spacy_keyness.read.options import each_of
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tables.grids import SAMPLE_ROWS, Grid, GridRow, delimited_grid, filled
from spacy_keyness.read.tables.records import RecordTable

_TERM = re.compile(
    r"(?:term|type|item|word|token|lemma|lempos|lc|(?:word ?)?form|n-?gram|feature|keyword|phrase"
    r"|wort|mot|palabra|parola|palavra|woord)s?(?: \(.*\))?"
)
_COUNT = re.compile(
    r"(?:(?:absolute|raw|word|token|total)[ _]?)?(?:freq\.?|frequency|frequencies|counts?)"
    r"|freqcount|occurrences|hits|häufigkeit|anzahl|frequenz|fréquence|frecuencia|frequenza|frequentie|n|f"
)
_PER_MILLION = re.compile(r"pm|pmw|fpm|normfreq|.*per[ _]million.*|freq/mill")
_DOCUMENT_COLUMN = re.compile(
    r"text|body|content|sentence|tweet|review|comment|title|label|rating|stars|year|date|id|file.*"
)
_NUMBER = re.compile(r"\s*-?\d[\d.,' \xa0\u202f’]*(?:[eE][+-]?\d+)?\s*")
_STATED_SIZE = re.compile(r"#\s*(?:total no\. of )?(?:word|n-gram) tokens:\s*(\d{1,18})", re.I)
_SPACED_ROW = re.compile(r"\s*(?:(\S+)\s+(\d+)|(\d+)\s+(\S+))\s*")
_LOST_COUNT = re.compile(r"nan|-?inf(?:inity)?|n/?a|null|none|[-?]+|#.+|[a-z ~]*\d+", re.I)
_PREAMBLE_ROWS = 30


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


def find_list(
    file: File, name: str, tables: Sequence[RecordTable], reading: Reading
) -> ListLayout | None:
    if name in ("csv", "tsv", "list"):
        return list_in_text(file, reading)
    if name in ("text", "vertical") and not reading.options.input_format:
        # A list with a column of tags looks like tagged text at first.
        plain = not reading.options.lines and file.suffix not in (".vert", ".vrt")
        return list_in_text(file, reading) if plain and may_be_list(reading.head(file)) else None
    return next(filter(None, (list_in_table(table, reading) for table in tables)), None)


def may_be_list(head: str) -> bool:
    """A test cheap enough for every text file: most lines start or end with a digit."""
    if head.startswith(("term,form,", "term\tform\t")):
        return True
    lines = [line for raw in head[:2_000].split("\n", 40)[:40] if (line := raw.strip(' \t",;'))]
    numbered = sum(line[0].isdigit() or line[-1].isdigit() for line in lines)
    return numbered > 0 and (numbered * 3 >= len(lines) or numbered > 10)


def list_in_text(file: File, reading: Reading) -> ListLayout | None:
    head = reading.head(file)
    lines = [line for line in head.split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS] if line.strip()]
    spaced = [
        found for line in lines if "\t" not in line and (found := _SPACED_ROW.fullmatch(line))
    ]
    is_table = file.suffix in (".csv", ".tsv")
    is_delimited = all(re.search(r"[,;]\s", found[0]) for found in spaced)
    if len(spaced) >= max(3, 0.7 * len(lines)) and not is_delimited:
        count_first = sum(bool(found[3]) for found in spaced) * 2 > len(spaced)
        grid = _spaced_grid(file, reading, count_first)
    elif is_table or "\t" in head or len(lines) > 2:
        grid = delimited_grid(file, reading)
    else:
        return None
    return list_in_grid(grid, reading)


def list_in_table(table: RecordTable, reading: Reading) -> ListLayout | None:
    if table.grid:
        return list_in_grid(table.grid, reading)
    names = list(next(table.look_ahead(), {}))

    def rows() -> Iterator[GridRow]:
        yield 0, names
        for number, record in table.records(reading.log):
            yield number, [record.get(name, "") for name in names]

    first = [(1, [row.get(name, "") for name in names]) for row in table.sample()]
    return list_in_grid(Grid(table.label, table.unit, rows, [(0, names), *first]), reading)


def list_in_grid(grid: Grid, reading: Reading) -> ListLayout | None:
    layout = _named_layout(grid) or _bare_layout(grid)
    wanted = set(map(field_name, each_of(reading.options.text_column)))
    if layout is None or wanted & set(map(field_name, layout.header)):
        return None
    return layout


def _spaced_grid(file: File, reading: Reading, count_first: bool) -> Grid:
    def rows() -> Iterator[GridRow]:
        for number, line in enumerate(reading.lines(file), 1):
            if text := line.strip():
                yield number, text.split(None, 1) if count_first else text.rsplit(None, 1)

    return Grid(file.label, "line", rows, list(islice(rows(), SAMPLE_ROWS)))


def _named_layout(grid: Grid) -> ListLayout | None:
    sample = grid.sample
    for index, (number, cells) in enumerate(sample[:_PREAMBLE_ROWS]):
        names = [field_name(cell) if len(cell) < 60 else "" for cell in cells]
        terms = [i for i, name in enumerate(names) if _TERM.fullmatch(name)]
        # `n` is the count only where nothing else is: in our own lists it is the term's length.
        counts = [i for i, name in enumerate(names) if _COUNT.fullmatch(name)]
        counts.sort(key=lambda i: len(names[i]) == 1)
        if not terms or not counts or (len(names[counts[0]]) == 1 and len(names) > 4):
            continue
        own = "counting" in names and "pm" in names
        below = [row for _, row in sample[index + 1 :]]
        if not own and ("text" in names or _has_prose(below)):
            return None
        sketch_engine = "item" in names or any(
            row[0].lower().startswith(("corpus", "subcorpus")) for _, row in sample[:index]
        )
        rates = [
            i
            for i, name in enumerate(names)
            if _PER_MILLION.fullmatch(name) or (sketch_engine and name == "relative frequency")
        ]
        antconc = {"type", "rank", "range"} <= set(names)
        return ListLayout(
            grid,
            number + 1,
            len(cells),
            terms[0],
            counts[0],
            cells,
            per_million=rates[0] if rates else None,
            n=names.index("n") if own and "n" in names else None,
            counting=names.index("counting") if own else None,
            size=_size_above(sample[:index]),
            usually_cut=sketch_engine or antconc or own or "score" in names,
        )
    return None


def _bare_layout(grid: Grid) -> ListLayout | None:
    """Columns told by their content: one of terms, one of counts, and perhaps one of ranks."""
    sample = grid.sample
    widths = [filled(cells) for _, cells in sample]
    usual = sorted(widths)[len(widths) // 2] if widths else 0
    starts = [
        index
        for index, (_, cells) in enumerate(sample[:_PREAMBLE_ROWS])
        if widths[index] >= max(usual, 2) and any(map(_NUMBER.fullmatch, cells))
    ]
    if not starts:
        return None
    above, rows = sample[: starts[0]], [cells for _, cells in sample[starts[0] :]]
    header = above[-1][1] if above else []
    if len(above) > max(3, len(rows)) or _has_prose(rows):
        return None
    names = [field_name(cell) for cell in header]
    counted = any(map(_COUNT.fullmatch, names)) and len(rows) > 1
    if len(names) > 4 or (any(map(_DOCUMENT_COLUMN.fullmatch, names)) and not counted):
        return None
    width = sorted(map(len, rows))[len(rows) // 2]
    columns = {i: [row[i].strip() if i < len(row) else "" for row in rows] for i in range(width)}
    columns = {i: column for i, column in columns.items() if filled(column) * 2 > len(rows)}
    shares = {i: sum(map(bool, map(_NUMBER.fullmatch, c))) / len(rows) for i, c in columns.items()}
    numeric = [i for i in columns if shares[i] >= (0.8 if len(rows) > 10 else 0.6)]
    words = [i for i in columns if i not in numeric]
    size = _size_above(above)
    counts = numeric[1:2] if size else [i for i in numeric if not _is_ranks(columns[i])]
    if len(counts) != 1 or not words:
        return None
    term = max(words, key=lambda i: (not size and len(set(columns[i])), -i))
    values = _integers(columns[counts[0]])
    descending = all(a >= b for a, b in pairwise(values)) and len(set(values)) > 1
    distinct = len(set(columns[term])) >= 0.8 * len(rows)
    # Short texts with a rating, and tagged words with a number, are in no such order.
    single_words = sum(" " not in cell for cell in columns[term]) >= 0.8 * len(rows)
    rare = sum(0 < value <= 2 for value in values)
    long_tail = len(values) > 30 and max(values) > 20 and rare * 3 > len(values)
    # N-grams in alphabetical order: a rating or a label would have few values.
    brief = all(cell.count(" ") < 5 for cell in columns[term])
    ngrams = brief and len(values) > 30 and len(set(values)) * 2 > len(values) and not header
    counts_terms = len(words) == 1 and distinct and (single_words or long_tail or ngrams)
    if not (size or descending or counts_terms):
        return None
    start = sample[starts[0]][0]
    if len(header) == width and _is_damaged_row(header[term], header[counts[0]]):
        start, header = above[-1][0], []
    # AntConc 3 may add a lemma's forms after it.
    return ListLayout(grid, start, width + 2 * bool(size), term, counts[0], header, size=size)


def _is_damaged_row(term: str, count: str) -> bool:
    """Whether what stands where a header would is a first row whose count is lost."""
    if not count.strip():
        return term.isalpha() and term.islower() and not _TERM.fullmatch(term)
    return _LOST_COUNT.fullmatch(count.strip()) is not None and " " not in term


def _size_above(rows: Sequence[GridRow]) -> int | None:
    """The size in the lines that AntConc 3 writes above a list."""
    found = _STATED_SIZE.search("\n".join(" ".join(cells) for _, cells in rows))
    return int(found[1]) if found else None


def _integers(column: Sequence[str]) -> list[int]:
    return [int(re.sub(r"\D", "", cell)[:18]) for cell in column if _NUMBER.fullmatch(cell)]


def _is_ranks(column: Sequence[str]) -> bool:
    """Whether the numbers count the rows, with ties allowed."""
    values = _integers(column)
    if len(values) < 3:
        return False
    steps = all(b - a == 1 for a, b in pairwise(values))
    tied = all(b in (a, i) for i, (a, b) in enumerate(pairwise(values), 2))
    return steps or (
        tied and values[0] == 1 and values[1] == 2 and len(set(values)) * 4 > len(values)
    )


def _has_prose(rows: Sequence[Sequence[str]]) -> bool:
    longest = [max(max(len(cell.split()), len(cell) // 15) for cell in row) for row in rows if row]
    return sum(longest) > 5 * len(longest)
