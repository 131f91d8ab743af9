"""Whether tab-separated cells are quoted. Spreadsheets quote them, and most programs do not."""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

_OPENS_QUOTE = re.compile(r'(?:^|\t) *"')


class Quoting(NamedTuple):
    extent: Literal["none", "line", "file"]
    """How far a quoted cell may run."""
    damaged: int = 0
    """How many rows are read as they stand, among quoted ones."""
    first_damaged: int = 0


def quoting_of(lines: Iterable[str]) -> Quoting:
    """As most rows with a quoted cell have it, so that no one row decides for the others."""
    rest, again = enumerate(lines, 1), list[tuple[int, str]]()
    spanned: list[tuple[int, str]] = []

    def take() -> tuple[int, str] | None:
        return again.pop() if again else next(rest, None)

    def row_from(first: tuple[int, str]) -> Iterator[str]:
        spanned[:] = [first]
        yield first[1]
        for later in iter(take, None):
            spanned.append(later)
            yield later[1]

    sound = broken = strays = first_damaged = 0
    has_breaks = False
    for number, line in iter(take, None):
        if '"' not in line or not _OPENS_QUOTE.search(line):
            continue
        if (cells := quoted_cells(row_from((number, line)))) is None:
            broken += 1
            again += spanned[1:][-1:]  # The mark that showed it may open a sound cell.
        elif len(spanned) > 1 and _are_rows((text for _, text in spanned), len(cells)):
            strays += 1  # Two stray marks look like one cell, which swallows the rows between.
        else:
            sound += 1
            has_breaks |= len(spanned) > 1
            continue
        first_damaged = first_damaged or number
    if has_breaks and sound + strays >= broken:
        return Quoting("file")  # Nothing shows where a damaged row ends, so it is an error.
    if sound >= max(1, broken + strays):
        return Quoting("line", broken + strays, first_damaged)
    return Quoting("none")


def quoted_cells(lines: Iterable[str]) -> list[str] | None:
    """Those of the first row, unless it breaks CSV's rules."""
    try:
        return next(csv.reader(lines, delimiter="\t", strict=True, skipinitialspace=True))
    except csv.Error:
        return None


def _are_rows(lines: Iterable[str], width: int) -> bool:
    return all(line.lstrip("\t").count("\t") >= max(1, width - 1) for line in lines if line.strip())
