"""What stands between the cells of delimited text."""

import re
from collections import Counter
from typing import NamedTuple

from spacy_keyness.errors import OptionError
from spacy_keyness.read.fields.values import field_name
from spacy_keyness.read.tables.cells import USUAL_NAME

SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
# The text may be cut short inside a cell.
_QUOTED_CELL = re.compile(r'(?<![^\t,;|\n]) *+"(?:[^"]++|"")*+(?:"(?![^\t,;|\n])|\Z)')
_NOT_PUNCTUATION = {mark: re.compile(rf"{mark}(?! +[^\d ])") for mark in ",;"}


class Separator(NamedTuple):
    character: str
    choice: str = ""
    """How to state it, where it is not what the suffix promises."""
    doubt: str = ""
    """The other reading that is as plausible, and the remedy."""


def named_separator(given: str) -> Separator:
    character = "\t" if given.lower() in ("tab", "\\t") else given
    if len(character) != 1 or character in '"\r\n':
        raise OptionError(f"--separator cannot be {given!r}. Give one character, such as ; or tab.")
    return Separator(character)


def find_separator(text: str, promised: str) -> Separator:
    """Of those that stand in most rows, the one that cuts the most into as many cells."""
    rows = [row for row in _QUOTED_CELL.sub("0", text).split("\n") if row.strip()]
    present = [mark for mark in SEPARATORS if any(mark in row for row in rows)]
    even = {mark: _even_rows(rows, mark) for mark in present}
    fitting = [mark for mark in present if _separates(rows, mark)]
    best = [mark for mark in fitting if even[mark] == max(map(even.__getitem__, fitting))]
    doubt = ""
    if len(best) > 1 and "\t" not in best:  # No text has a tab in each row by chance.
        either = " or by ".join(SEPARATORS[mark] for mark in best)
        doubt = f"its cells could be separated by {either}. Say which with --separator."
    elif not best and (best := [mark for mark in present if even[mark] == len(rows)]):
        doubt = (
            f"its {SEPARATORS[best[0]]} could separate cells or be punctuation. "
            f"Give --separator '{best[0]}', or --separator tab if it has one column."
        )
    if not best:
        # Splitting at tabs leaves the commas of one column alone, whether it is quoted or not.
        return Separator("\t", "read as one column" * (promised in present))
    choice = f"cells separated by {SEPARATORS[best[0]]}" * (best[0] != promised)
    return Separator(best[0], choice, doubt)


def _even_rows(rows: list[str], mark: str) -> int:
    return max(Counter(row.count(mark) for row in rows if mark in row).values())


def _separates(rows: list[str], mark: str) -> bool:
    """A comma or semicolon before a space and a word is punctuation, unless in a header."""
    first = next(row for row in rows if mark in row)
    if sum(bool(USUAL_NAME.fullmatch(field_name(cell))) for cell in first.split(mark)) > 1:
        return True
    pattern = _NOT_PUNCTUATION.get(mark) or re.compile(re.escape(mark))
    has_it = [pattern.search(row) is not None for row in rows]
    if has_it[0] and all(row.count(mark) == first.count(mark) for row in rows):
        return True
    # Titles may outnumber the rows of a small table.
    below_titles = has_it[has_it.index(True) :] if any(has_it) else []
    return sum(below_titles) > max(1, len(below_titles) / 2)
