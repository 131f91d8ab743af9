"""Tables as Markdown, in the pipe tables that GitHub, Pandoc and Quarto share."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

from spacy_keyness.output.paper.tables import Table
from spacy_keyness.output.view import marked

# With Pandoc's maths, citations, superscripts and dashes, and what would start a list.
_MARKUP = re.compile(r"[\\`*_\[\]{}<>|&~^$@#]|(?<=-)-|(?<=\w):(?=[\w/])")
_BLOCK = re.compile(r"^(\(?\w+(?=[.)](?: |$))|(?=[-+=:]))")


def markdown(tables: Sequence[Table]) -> bytes:
    return ("\n\n".join(_blocks(tables)) + "\n").encode()


def _blocks(tables: Sequence[Table]) -> Iterator[str]:
    number = 0
    for table in tables:
        if table.columns:
            yield f"**Table {(number := number + 1)}.** {_text(table.caption)}"
            yield "\n".join(_lines(table))
        elif table.caption:
            yield f"**{_text(table.caption)}**"
        for passage in table.passages:
            text = marked([_text(piece) for piece in passage.pieces()], "**", "**")
            label = f" ({_text(passage.label)})" * bool(passage.label)
            yield _BLOCK.sub(r"\1\\", text.strip()) + label
        yield f"*Note.* {_text(table.note)}"


def _lines(table: Table) -> Iterator[str]:
    columns = [
        [_text(it.header), *(_cell(cell, it.strong) for cell in it.cells)] for it in table.columns
    ]
    widths = [max(3, *map(cell_len, cells)) for cells in columns]
    rights = [column.align == "right" for column in table.columns]

    def line(cells: Iterable[str]) -> str:
        padded = (
            spare + cell if is_right else cell + spare
            for cell, width, is_right in zip(cells, widths, rights, strict=True)
            for spare in [" " * (width - cell_len(cell))]
        )
        return f"| {' | '.join(padded)} |"

    header, *rows = zip(*columns, strict=True)
    yield line(header)
    yield line(
        ":".rjust(width, "-") if is_right else ":".ljust(width, "-")
        for width, is_right in zip(widths, rights, strict=True)
    )
    yield from map(line, rows)


def _cell(text: str, is_bold: bool) -> str:
    return f"**{_text(text)}**" if is_bold and text else _text(text)


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
