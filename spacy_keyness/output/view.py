"""The shape of a view: lines of text, passages, and tables of cells that are already written."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

WIDTH = 80
GAP = "  "
BRIEF_ROWS = 40
"""How many rows of a table Python's prompt and a notebook show."""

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
    """A term or a match. It is bold, and goes on in the next line rather than be cut."""
    short: Sequence[str] | None = None
    """What stands for the cells where room is scarce."""
    trails: bool = False
    """In a file or a pipe it stands last, where a long cell pushes nothing aside."""


@dataclass(frozen=True)
class Passage:
    """Running text, which is wrapped and never cut."""

    text: str
    marks: Sequence[tuple[int, int]] = ()
    """Where each hit starts and ends in the text, in order. They may overlap."""
    label: str = ""

    def pieces(self) -> list[str]:
        """The printable text, unmarked and marked in turn. Marks that overlap are one."""
        cuts = [0]
        for start, end in self.marks:
            if start < cuts[-1]:
                cuts[-1] = max(cuts[-1], end)
            else:
                cuts += start, end
        return [printable(self.text[a:b]) for a, b in pairwise([*cuts, len(self.text)])]


def marked(pieces: Sequence[str], opening: str = "[[", closing: str = "]]") -> str:
    return "".join(
        f"{opening}{piece}{closing}" if number % 2 else piece for number, piece in enumerate(pieces)
    )


@dataclass(frozen=True)
class Section:
    title: str
    columns: Sequence[Column]
    muted: Container[int] = ()
    """The numbers of the rows to set apart."""
    empty: str = "None."
    """What to say if there are no rows."""
    passages: Sequence[Passage] = ()
    """In place of columns."""
    is_one_text: bool = False
    """Whether its passages are shown in full even where tables are cut short."""

    def __len__(self) -> int:
        return max((len(column.cells) for column in self.columns), default=len(self.passages))


def first_rows(section: Section) -> Section:
    if section.is_one_text:
        return section
    columns = [
        replace(it, cells=it.cells[:BRIEF_ROWS], short=it.short and it.short[:BRIEF_ROWS])
        for it in section.columns
    ]
    return replace(section, columns=columns, passages=section.passages[:BRIEF_ROWS])


class Name(str):
    """A header that is the user's own word, such as a group's. A paper never rewords it."""


class Choice(str):
    """A sentence of the methods on a choice that changed the counts. A paper's table repeats it."""


class Advice(str):
    """A line that says what to type next. A paper has only its `fact`, if any."""

    fact = ""

    def stating(self, fact: str) -> "Advice":
        self.fact = fact
        return self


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
