"""The shape of a view: lines of text, and tables of cells that are already written."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Literal

WIDTH = 80
GAP = "  "

# Control characters, and those that reorder a line or break it.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Column:
    header: str
    cells: Sequence[str]
    align: Literal["left", "right"] = "right"
    shrinks: bool = False
    """Whether its text may be cut to fit a terminal: at the start if it is aligned right."""
    strong: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    columns: Sequence[Column]
    muted: Container[int] = ()
    """The numbers of the rows to set apart."""
    empty: str = "None."
    """What to say if there are no rows."""

    def __len__(self) -> int:
        return max((len(column.cells) for column in self.columns), default=0)


@dataclass(frozen=True)
class View:
    heading: Sequence[str]
    sections: Sequence[Section] = ()
    footer: Sequence[str] = ()


def table_width(columns: Sequence[Column]) -> int:
    """In characters, with nothing cut."""
    widths = (
        max(len(printable(text)) for text in [column.header, *column.cells]) for column in columns
    )
    return sum(widths) + len(GAP) * (len(columns) - 1)


def printable(text: str) -> str:
    """The text with anything that a terminal would act on spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
