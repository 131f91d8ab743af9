"""A view as lines of text. Users' text is never read as markup, nor sent to a terminal raw."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size

from spacy_keyness.output.view import GAP, WIDTH, Column, Section, View, printable

BRIEF_ROWS = 40
"""How many rows of a table Python's prompt and a notebook show."""

_NARROWEST = 4
_BOLD, _DIM, _PLAIN = "\x1b[1m", "\x1b[2m", "\x1b[0m"


def view_text(
    view: View,
    width: int = WIDTH,
    notes: Sequence[str] = (),
    *,
    styled: bool = False,
    brief: bool = False,
) -> str:
    """`brief` cuts long tables short."""
    blocks = [_wrapped(view.heading, width)]
    for section in view.sections:
        more = len(section) - BRIEF_ROWS if brief else 0
        lines = list(_section_lines(first_rows(section) if more > 0 else section, width, styled))
        blocks.append(lines + ([f"... and {more:,} more rows"] if more > 0 else []))
    notes = [f"Note: {note}" for note in notes]
    blocks.append([_styled(line, _DIM, styled) for line in _wrapped([*view.footer, *notes], width)])
    return "\n\n".join("\n".join(block) for block in blocks if block)


def first_rows(section: Section) -> Section:
    columns = [replace(column, cells=column.cells[:BRIEF_ROWS]) for column in section.columns]
    return replace(section, columns=columns)


def _wrapped(lines: Iterable[str], width: int) -> list[str]:
    return [
        part
        for line in lines
        for part in textwrap.wrap(printable(line), width, break_on_hyphens=False)
    ]


def _section_lines(section: Section, width: int, styled: bool) -> Iterator[str]:
    yield from (_styled(line, _BOLD, styled) for line in _wrapped([section.title], width))
    if not len(section):
        yield from _wrapped([section.empty], width)
        return
    columns = section.columns
    texts = [[printable(text) for text in (column.header, *column.cells)] for column in columns]
    widths = _fitted([max(map(cell_len, cells)) for cells in texts], columns, width)
    for number, row in enumerate(zip_longest(*texts, fillvalue="")):
        is_muted = number - 1 in section.muted
        is_bold = styled and number > 0 and not is_muted
        cells = [
            _styled(_cell(text, column, size), _BOLD, is_bold and column.strong)
            for text, column, size in zip(row, columns, widths, strict=True)
        ]
        line = GAP.join(cells).rstrip()
        if number:
            yield _styled(line, _DIM, styled and is_muted)
        elif line:
            yield line
            yield _styled("─" * (sum(widths) + len(GAP) * (len(widths) - 1)), _DIM, styled)


def _fitted(widths: list[int], columns: Sequence[Column], width: int) -> list[int]:
    """The widths, with the widest columns of text cut until the table fits."""
    room = width - len(GAP) * (len(widths) - 1)
    for most in range(width, _NARROWEST - 1, -1):
        cut = [
            min(size, most) if column.shrinks else size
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
