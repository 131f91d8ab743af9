"""A view as lines of text. Users' text is never read as markup, nor sent to a terminal raw."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells, set_cell_size

from spacy_keyness.output.view import (
    GAP,
    WIDTH,
    Column,
    Passage,
    Section,
    View,
    first_rows,
    marked,
    printable,
)

_NARROWEST = 4
_BOLD, _DIM, _PLAIN = "\x1b[1m", "\x1b[2m", "\x1b[0m"
_HIT = "\x1b[1;7m"
# Printable text has none of these, and they take up no cell.
_OPEN, _CLOSE = "\x02", "\x03"


def view_text(
    view: View,
    width: int | None = None,
    notes: Sequence[str] = (),
    *,
    styled: bool = False,
    brief: bool = False,
) -> str:
    """With no `width`, as for a file, each row and each passage is one whole line.

    `brief` is for Python's prompt: it has the usual width, and cuts long tables short.
    """
    width = width or (WIDTH if brief else None)
    blocks = [_wrapped(view.heading, width)]
    for section in view.sections:
        shown = first_rows(section) if brief else section
        more = len(section) - len(shown)
        lines = list(_section_lines(shown, width, styled))
        blocks.append(lines + ([f"... and {more:,} more rows"] if more else []))
    notes = [f"Note: {note}" for note in notes]
    blocks.append([_styled(line, _DIM, styled) for line in _wrapped([*view.footer, *notes], width)])
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _wrapped(lines: Iterable[str], width: int | None) -> list[str]:
    return [
        part
        for line in lines
        for part in textwrap.wrap(printable(line), width or WIDTH, break_on_hyphens=False)
    ]


def _section_lines(section: Section, width: int | None, styled: bool) -> Iterator[str]:
    yield from (_styled(line, _BOLD, styled) for line in _wrapped([section.title], width))
    if not len(section):
        yield from _wrapped([section.empty], width)
    elif section.columns:
        yield from _table_lines(section, width, styled)
    for number, passage in enumerate(section.passages):
        if (number or section.title) and (width or section.is_one_text):
            yield ""
        yield from _passage_lines(passage, width, styled)


def _passage_lines(passage: Passage, width: int | None, styled: bool) -> Iterator[str]:
    label, pieces = printable(passage.label), passage.pieces()
    if width is None:
        yield f"{label}\t" * bool(label) + marked(pieces)
        return
    if label:
        yield _styled(label, _DIM, styled)
    if not styled:
        yield from _folded(marked(pieces), width)
        return
    # A style ends with its line, so that a pager can start anywhere.
    is_open = False
    for line in _folded(marked(pieces, _OPEN, _CLOSE), width):
        line = _OPEN * is_open + line
        is_open = line.rfind(_OPEN) > line.rfind(_CLOSE)
        yield (line + _CLOSE * is_open).replace(_OPEN, _HIT).replace(_CLOSE, _PLAIN)


def _folded(text: str, width: int) -> list[str]:
    """By the cells that characters take up, which textwrap does not know."""
    lines: list[str] = []
    used = width
    for word in text.split(" "):
        size = cell_len(word)
        if used + 1 + size <= width:
            lines[-1] += f" {word}"
            used += 1 + size
        else:
            lines += chop_cells(word, width) if size > width else [word]
            used = cell_len(lines[-1])
    return lines


def _table_lines(section: Section, width: int | None, styled: bool) -> Iterator[str]:
    columns = section.columns if width else sorted(section.columns, key=lambda it: it.trails)
    texts = [
        [printable(text) for text in (column.header, *((width and column.short) or column.cells))]
        for column in columns
    ]
    widths = [max(map(cell_len, cells)) for cells in texts]
    if width:
        widths = _fitted(widths, columns, width)
    for number, row in enumerate(zip_longest(*texts, fillvalue="")):
        is_muted = number - 1 in section.muted
        is_bold = styled and number > 0 and not is_muted
        for parts in _run_on(row, columns, widths) if width else [row]:
            cells = [
                _styled(_cell(text, column, size), _BOLD, is_bold and column.strong)
                for text, column, size in zip(parts, columns, widths, strict=True)
            ]
            line = GAP.join(cells).rstrip()
            if number or line:
                yield _styled(line, _DIM, styled and is_muted)
        if not number and any(row):
            yield _styled("─" * (sum(widths) + len(GAP) * (len(widths) - 1)), _DIM, styled)


def _run_on(
    row: Sequence[str], columns: Sequence[Column], widths: list[int]
) -> list[Sequence[str]]:
    """The row as lines: the rest of it follows where a long strong cell ends."""
    lines = [[""] * len(row)]
    for place, (text, column, size) in enumerate(zip(row, columns, widths, strict=True)):
        is_long = column.strong and cell_len(text) > size
        for number, piece in enumerate(_folded(text, size) if is_long else [text]):
            lines += [[""] * len(row)] * bool(number)
            lines[-1][place] = piece
    return [*lines]


def _fitted(widths: list[int], columns: Sequence[Column], width: int) -> list[int]:
    """The widths, with the widest columns of text narrowed until the table fits."""
    room = width - len(GAP) * (len(widths) - 1)
    for most in range(max(width, _NARROWEST), _NARROWEST - 1, -1):
        cut = [
            min(size, most * (2 if column.strong else 1)) if column.shrinks else size
            for size, column in zip(widths, columns, strict=True)
        ]
        if sum(cut) <= room:
            break
    return cut


def _cell(text: str, column: Column, size: int) -> str:
    if cell_len(text) > size:
        if column.align == "right":
            return "…" + set_cell_size(text[::-1], size - 1)[::-1]
        return set_cell_size(text, size - 1) + "…"
    spare = " " * (size - cell_len(text))
    return spare + text if column.align == "right" else text + spare


def _styled(text: str, style: str, styled: bool) -> str:
    return f"{style}{text}{_PLAIN}" if styled else text
