"""From a term's count in each document to its rows of a trend."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from spacy_keyness.arrays import Floats, Ints, Mask
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.periods import Timeline, timeline_of
from spacy_keyness.corpus.select import groups_of
from spacy_keyness.errors import InputError
from spacy_keyness.stats.contingency import Table, divide
from spacy_keyness.stats.measures import MEASURES, MeasureSettings
from spacy_keyness.stats.rates import rates

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_ROWS = 5_000_000
MOST_PERIODS_IN_FULL = 1_000
"""With more, a run of periods without text has rows for its first and its last alone."""


class CellCounts(NamedTuple):
    """Each row's listed cell, its term's count and documents there, and the count elsewhere."""

    cells: Ints
    counts: Ints
    documents: Ints
    others: Ints


@dataclass(frozen=True, eq=False)
class Cells:
    """The cells of a trend: group by group, and in each group period by period."""

    timeline: Timeline
    groups: list[str | None]
    of_document: Ints
    """Each document's cell, or -1."""
    sizes: Ints
    """Each document's number of words."""
    alpha: float

    @classmethod
    def of(cls, corpus: Corpus, period: str | None, by: str | None, alpha: float) -> "Cells":
        timeline = timeline_of(corpus, period)
        cells = timeline.of_document
        if by is None:
            return cls(timeline, [None], cells, corpus.sizes, alpha)
        values, numbers = groups_of(corpus.fields, by)
        is_placed = (cells >= 0) & (numbers >= 0)
        if not is_placed.any():
            raise InputError(f"No dated document has a {by}. Choose another field for --by.")
        present = np.unique(numbers[is_placed])
        cells = np.where(is_placed, np.searchsorted(present, numbers) * timeline.count + cells, -1)
        placed = cls(timeline, [values[number] for number in present], cells, corpus.sizes, alpha)
        is_full = timeline.count <= MOST_PERIODS_IN_FULL
        placed.check_room(len(present) * timeline.count if is_full else placed.count)
        return placed

    @cached_property
    def listed(self) -> Ints:
        """The cells that have a row, ascending."""
        periods, firsts = self.timeline.count, np.arange(len(self.groups)) * self.timeline.count
        if periods <= MOST_PERIODS_IN_FULL:
            return np.arange(len(firsts) * periods)
        # The neighbour of a group's first or last cell is another group's last or first.
        held = np.unique(self.of_document[self.of_document >= 0])
        near = np.concatenate([held - 1, held, held + 1, firsts, firsts + periods - 1])
        return np.unique(near.clip(0, len(firsts) * periods - 1))

    @cached_property
    def row_of_document(self) -> Ints:
        """The place of each document's cell among the listed ones, or -1."""
        return np.where(self.of_document < 0, -1, self.listed.searchsorted(self.of_document))

    @cached_property
    def group_of_row(self) -> Ints:
        return self.listed // self.timeline.count

    @property
    def count(self) -> int:
        return len(self.listed)

    def check_room(self, rows: int) -> None:
        if rows > MAX_ROWS:
            raise InputError(
                f"This trend would have over {MAX_ROWS:,} rows. Choose a longer --period, or "
                "fewer terms or groups."
            )

    def of_group(self, group: int) -> "Cells":
        """The cells of one group alone."""
        groups, periods = np.divmod(self.of_document, self.timeline.count)
        cells = np.where(groups == group, periods, -1)
        return replace(self, groups=[self.groups[group]], of_document=cells)

    def summed(self, values: Ints | Mask) -> Ints:
        """For each listed cell, the sum over its documents."""
        return np.bincount(self.row_of_document + 1, values, self.count + 1)[1:].astype(np.int64)

    @cached_property
    def words(self) -> Ints:
        return self.summed(self.sizes)

    @cached_property
    def places(self) -> pl.DataFrame:
        """For each listed cell: its `period`, the day that this starts on, and its `group`."""
        groups, periods = np.divmod(self.listed, self.timeline.count)
        days = self.timeline.starts_of(periods)
        labels, starts = self.timeline.labels_of(days), days.dt.to_string("%Y-%m-%d")
        names = pl.Series(self.groups, dtype=pl.String).gather(groups)
        return pl.DataFrame({"period": labels, "start": starts, "group": names})

    def series(self, terms: list[str], by_document: Iterable[Ints]) -> pl.DataFrame:
        """A row for each term and cell, from each term's count in each document."""
        placed = np.flatnonzero((self.of_document >= 0) & (self.sizes > 0))
        filled, numbers = np.unique(self.row_of_document[placed], return_inverse=True)
        counts, documents, others = np.zeros((3, len(terms), self.count), np.int64)
        bounds = np.full((2, len(terms), self.count), np.nan)
        for term, found in enumerate(by_document):
            spread = rates(found[placed], self.sizes[placed], numbers, len(filled), self.alpha)
            bounds[:, term, filled] = spread.low, spread.high
            counts[term], documents[term] = self.summed(found), self.summed(found > 0)
            others[term] = self._in_other_periods(counts[term])
        names = pl.Series(terms, dtype=pl.String).gather(np.arange(len(terms)).repeat(self.count))
        cells = np.tile(np.arange(self.count), len(terms))
        found_in = CellCounts(cells, counts.ravel(), documents.ravel(), others.ravel())
        return self.rows(names, found_in, bounds.reshape(2, -1))

    def rows(self, terms: pl.Series, found: CellCounts, bounds: Floats | None) -> pl.DataFrame:
        """`bounds` has the low and high rates. What a gap leaves undefined is null."""
        words = self.words.take(found.cells)
        other_words = self._in_other_periods(self.words).take(found.cells)
        table = Table(found.counts, found.others, words, other_words)
        z = MEASURES["z"].score(table, MeasureSettings())
        low, high = np.full((2, len(words)), np.nan) if bounds is None else bounds * 1e6
        columns = {
            "count": found.counts,
            "words": words,
            "docs": found.documents,
            "pm": divide(found.counts, words, np.nan) * 1e6,
            "low": low,
            "high": high,
            "z": np.where((words > 0) & (other_words > 0), z, np.nan),
        }
        numbers = pl.DataFrame(columns, nan_to_null=True)
        return pl.DataFrame([terms.alias("term"), *self.places[found.cells], *numbers])

    def _in_other_periods(self, values: Ints) -> Ints:
        totals = np.bincount(self.group_of_row, values).astype(np.int64)
        return totals.take(self.group_of_row) - values


def term_counts(matrix: "csr_array") -> Iterator[Ints]:
    """Each column of documents × terms in turn, in full."""
    by_term = matrix.T.tocsr()
    for start, end in pairwise(by_term.indptr):
        counts = np.zeros(matrix.shape[0], np.int64)
        counts[by_term.indices[start:end]] = by_term.data[start:end]
        yield counts
