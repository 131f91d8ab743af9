"""What a cell holds: a column's name, a label, prose or nothing."""

import re

from spacy_keyness.text.normalise import UNSPACED

LABEL_WORDS = 3
"""A label has up to this many words. Prose has more."""

FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@\t\r\n])")
"""The apostrophe by which our own CSV keeps a spreadsheet from running a cell."""

_TEXT = (
    "text[eo]?|tekst|body|contents?|speech|transcript|message|tweet|review|comment"
    "|abstract|article|document|sentence|paragraph|response|answer|post"
)
TEXT_NAME = re.compile(rf"(?:.*[ _.])?(?:{_TEXT}){{1,2}}s?(?:_\d+)?")
"""Two such words may run together, as in ReviewBody."""
USUAL_NAME = re.compile(
    rf"(?:{_TEXT})s?|(?:respon(?:se|dent)|.*[ _])?id"
    r"|file|filename|name|title|headline|author|speaker|label|date|year|timestamp"
)
_MISSING = frozenset(["na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "nil", "\\n"])
_MEASURED = 1_000
_SURELY_PROSE = 8
"""With more items than a date in words has, they need not be looked at."""


def is_missing(cell: str) -> bool:
    """Whether it is one of the ways in which programs and people write "no value"."""
    return cell.strip().lower() in _MISSING


def words_in(cell: str) -> float:
    """About how many. In a script without spaces, two characters count as one."""
    start = cell[:_MEASURED]
    items = start.split()
    if len(items) > _SURELY_PROSE and items[0].isalpha():
        return len(items) * len(cell) / len(start)
    spaced = sum(item.isalpha() or any(map(str.isalpha, item)) for item in items)
    unspaced = 0 if start.isascii() else len(re.findall(UNSPACED, start))
    return max(spaced, unspaced / 2) * len(cell) / (len(start) or 1)
