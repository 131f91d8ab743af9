"""Which column of a table holds the text, where nothing says so."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import chain

from spacy_keyness.errors import InputError
from spacy_keyness.read.log import NotDocumentsError, one_line, quoted
from spacy_keyness.read.tables.cells import LABEL_WORDS, TEXT_NAME, is_missing, words_in
from spacy_keyness.read.tables.records import RecordTable, columns_of
from spacy_keyness.running import batches_of

_ABOUT_A_TEXT = re.compile(
    r"(?:.*[ _.])?(?:title|titel|titre|t[ií]tulo|titolo|headline|subject|name|author|speaker"
    r"|source|reference|citation|affiliation|address|location|keyword|tag|date|time)(?:e?s)?"
)
_MOST_LISTED = 20
_BATCH_CELLS = 5_000


@dataclass
class _Column:
    cells: int = 0
    words: float = 0
    long_cells: Counter[int] = field(default_factory=Counter)

    @property
    def is_prose(self) -> bool:
        return self.words > LABEL_WORDS * self.cells

    @property
    def only_repeats(self) -> bool:
        """As the answers to a closed question do."""
        return 1 not in self.long_cells.values()


def text_candidates(table: RecordTable) -> list[str]:
    """The columns that could be the text, longest first."""
    columns = _measured(table)
    worded = sorted((n for n in columns if columns[n].words), key=lambda n: -columns[n].words)
    named = set(filter(TEXT_NAME.fullmatch, worded))
    prose = [name for name in worded if columns[name].is_prose]
    found = [
        name
        for name in prose
        if name in named or not (columns[name].only_repeats or _ABOUT_A_TEXT.fullmatch(name))
    ]
    if survey := table.header().survey:
        found = list(filter({*found, *survey.open_questions}.__contains__, worded))
    elif named.intersection(found) == set(found[:1]):
        found = found[:1]
    elif found[0] != prose[0]:  # A few notes beside many headlines.
        found.insert(0, prose[0])
    return found or [n for n in worded if columns[n].is_prose or n in named or len(columns) == 1]


def prose_columns(table: RecordTable) -> list[str]:
    return [name for name, column in _measured(table).items() if column.is_prose]


def no_one_column(table: RecordTable, candidates: list[str]) -> InputError:
    if candidates:
        return InputError(
            f"{table.label} has more than one column that could be the text: "
            f"{_listed(table, candidates)}. Name one or more with --text-column."
        )
    return NotDocumentsError(
        f"{table.label} has no column of text. Name one with --text-column: "
        f"{_listed(table, columns_of(table.sample()))}."
    )


def _measured(table: RecordTable) -> dict[str, _Column]:
    columns: dict[str, _Column] = defaultdict(_Column)
    for batch in batches_of(table.look_ahead(), len, _BATCH_CELLS):
        # Most columns have few values, so each is measured once.
        for (name, cell), times in Counter(chain.from_iterable(map(dict.items, batch))).items():
            column = columns[name]
            if cell.strip() and not is_missing(cell):
                column.cells += times
                column.words += times * (words := words_in(cell))
                if words > LABEL_WORDS:
                    column.long_cells[hash(cell)] += times
    return columns


def _listed(table: RecordTable, names: list[str]) -> str:
    survey = table.header().survey
    wording = survey.wording if survey else {}
    shown = [
        f"{name} ({quoted(wording[name])})" if wording.get(name) else name
        for name in names[:_MOST_LISTED]
    ]
    more = len(names) - len(shown)
    return one_line(
        ("; " if "," in "".join(shown) else ", ").join(shown)
    ) + f" and {more:,} more" * bool(more)
