"""A list that does not name its columns: the shape of its rows, and what its terms show."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice, pairwise

from spacy_keyness.read.damage import FIRST_ROWS, all_but_one
from spacy_keyness.text.guessing import function_words

NUMBER = re.compile(r"-?\d[\d.,' \xa0\u202f’]*+(?:[eE][+-]?\d+)?")
LOST_COUNT = re.compile(r"|nan|-?inf(?:inity)?|n/?a|null|none|[-?]+|#[a-z/0]+[!?]?", re.I)
_LONGEST_TERM = 8
_FEWEST_NGRAMS = 10
_FEWEST_FUNCTION_WORDS = 3
_LETTER = re.compile(r"[^\W\d_]")
_UNSPACED_BREAK = re.compile(r"\w[。，、！？]")

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Shape:
    term: int
    counts: Sequence[int]
    """The columns of numbers, but for ranks."""
    has_more_words: bool
    """Whether there are columns such as tags or lemmas too."""


@dataclass(frozen=True)
class Terms:
    has_phrases: bool
    are_types: bool
    """Whether none comes twice, and all are words or all are n-grams of one length."""
    has_function_words: bool
    """Whether *the*, *and* and their like have rows of their own, as in no table of texts."""


def cell_at(cells: Sequence[str], index: int) -> str:
    return cells[index].strip() if index < len(cells) else ""


def words_in(cell: str) -> int:
    start = cell[:1_000]
    return len(start.split()) + (0 if start.isascii() else len(_UNSPACED_BREAK.findall(start)))


def has_prose(rows: Rows) -> bool:
    prose = sum(any(words_in(cell) > _LONGEST_TERM for cell in row) for row in rows)
    return not all_but_one(len(rows) - prose, len(rows))


def holds_numbers(rows: Rows, index: int) -> bool:
    cells = [row[index].strip() for row in rows[:FIRST_ROWS] if index < len(row)]
    numbers = sum(bool(NUMBER.fullmatch(cell)) for cell in cells)
    lost = sum(bool(LOST_COUNT.fullmatch(cell)) for cell in cells)
    return numbers > lost and all_but_one(numbers + lost, len(rows[:FIRST_ROWS]))


def has_word(cells: Sequence[str]) -> bool:
    return any(_LETTER.search(cell) and not _is_numeric(cell.strip()) for cell in cells)


def _is_numeric(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or LOST_COUNT.fullmatch(cell))


def shape_of(rows: Iterable[Sequence[str]]) -> Shape | None:
    # In alphabetical order, terms such as 1999 come first.
    first = list(islice(dropwhile(lambda cells: not has_word(cells), rows), FIRST_ROWS))
    if not first:
        return None
    width = sorted(map(len, first))[len(first) // 2]
    columns = {i: [cell_at(row, i) for row in first] for i in range(width)}
    numeric = [i for i in columns if holds_numbers(first, i)]
    words = [i for i in sorted(columns.keys() - numeric) if has_word(columns[i])]
    counts = [i for i in numeric if not _is_ranks(columns[i], with_ties=len(numeric) > 1)]
    if not words or not counts:
        return None
    return Shape(max(words, key=lambda i: len(set(columns[i]))), counts, len(words) > 1)


def survey(rows: Iterable[Sequence[str]], shape: Shape) -> Terms:
    """From all rows, so that their order does not matter."""
    terms, function_rows = [], []
    for row in rows:
        if NUMBER.fullmatch(cell_at(row, shape.counts[0])) and (term := cell_at(row, shape.term)):
            terms.append(term)
            if term.lower() in function_words():
                function_rows.append(tuple(row))
    lengths = set(map(words_in, terms))
    is_even = lengths == {1} or (len(lengths) == 1 and len(terms) >= _FEWEST_NGRAMS)
    found = {row[shape.term].lower() for row in function_rows}
    # Running text with a number on each token has them too, but over and over.
    are_entries = len(set(function_rows)) == len(function_rows)
    return Terms(
        max(lengths, default=0) > 1,
        is_even and len(set(terms)) == len(terms),
        len(found) >= _FEWEST_FUNCTION_WORDS and are_entries,
    )


def _is_ranks(column: Sequence[str], with_ties: bool) -> bool:
    """Whether the column numbers the rows."""
    ranks = [(i, int(cell)) for i, cell in enumerate(column, 1) if re.fullmatch(r"\d{1,18}", cell)]
    if len(ranks) < (2 if with_ties else 3):
        return False
    if len({rank - place for place, rank in ranks}) == 1:
        return True
    tied = all(rank in (before, place) for (_, before), (place, rank) in pairwise(ranks))
    return with_ties and tied and ranks[:2] == [(1, 1), (2, 2)]
