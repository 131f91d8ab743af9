"""From the words counted in windows to rows of collocates.

`top_collocates` serves many known terms at once.
"""

from typing import Literal

import numpy as np
import polars as pl

from spacy_keyness.arrays import Ints, Mask, best_first, commonest, number_rows
from spacy_keyness.options import SCORING, option
from spacy_keyness.stats.association import ASSOCIATIONS, AssociationName, pair_table
from spacy_keyness.stats.contingency import divide
from spacy_keyness.stats.measures import MeasureName
from spacy_keyness.terms.count.minimum import Minimum
from spacy_keyness.terms.finder import TermFinder, commonest_value
from spacy_keyness.terms.options import MinCount, Top, WordFilters
from spacy_keyness.terms.search.hits import Sought
from spacy_keyness.terms.search.windows import Rows, Walk, Window, walk_part, walked_together

_DENSE_PAIRS = 8
"""Pairs are counted in a full table if it has at most this many cells for each row."""


class NeighbourOptions(WordFilters, MinCount, Top, panel=SCORING):
    """Which collocates are shown."""

    measure: Literal[AssociationName, MeasureName] = option(
        f"What ranks the rows: {', '.join(ASSOCIATIONS)}. With --by or --against, a "
        "measure of keywords.",
        "NAME",
        default="g2",
    )


class Neighbours:
    """The distinct pairs of an owner (a term or a group) and a word in its windows, sorted."""

    def __init__(self, finder: TermFinder, window: Window, rows: Rows, owners: int) -> None:
        self.finder, self._window, self.owner_count = finder, window, owners
        of_row, self._types, self._slots, self._counts = rows
        words, radix = finder.lexicon.of_type.take(self._types), len(finder.lexicon.words)
        if owners * radix <= _DENSE_PAIRS * len(words):
            keys = of_row.astype(np.int64) * radix + words
            is_used = np.zeros(owners * radix, np.bool_)
            is_used[keys] = True
            self.owners, self.words = np.divmod(np.flatnonzero(is_used), radix)
            self._pairs = (np.cumsum(is_used) - 1).take(keys)
        else:
            distinct, self._pairs = number_rows([of_row, words])
            self.owners, self.words = distinct.astype(np.int64)
        inside = np.flatnonzero(self._slots == window.left)
        self.own = _sums(self._pairs.take(inside), self._counts.take(inside), len(self.words))
        """How often the word is one of the term's own."""
        self.counts = _sums(self._pairs, self._counts, len(self.words)) - self.own

    def passing(self, pairs: Ints, filters: WordFilters) -> Mask:
        """A word's part of speech is its commonest one in the windows."""
        passes = self.finder.row_filter(WordFilters(stopwords=filters.stopwords), [1])
        passed = passes(self.words[None, pairs].astype(np.uint32))
        if filters.goes_by_pos:
            usual = self._usual_pos(*self._rows_of(pairs))
            passed &= self.finder.with_pos(filters.pos).take(usual) | (not filters.pos)
            passed &= ~self.finder.with_pos(filters.exclude_pos).take(usual)
        return passed

    def described(self, pairs: Ints) -> pl.DataFrame:
        """Each pair's commonest spelling and part of speech in the windows, and where it stands."""
        numbers, rows = self._rows_of(pairs)
        offsets, counts = self._window.offsets, self._counts.take(rows)
        cells = numbers * len(offsets) + self._slots.take(rows)
        by_slot = _sums(cells, counts, len(pairs) * len(offsets)).reshape(-1, len(offsets))
        by_slot, offsets = by_slot[:, offsets != 0], offsets[offsets != 0]
        totals = by_slot.sum(axis=1)
        mean = (by_slot * offsets).sum(axis=1) / totals
        squares = (by_slot * (offsets - mean[:, None]) ** 2).sum(axis=1)
        # Of equally common positions, the nearest; of those, the one on the left.
        nearest = np.argsort(np.abs(offsets), kind="stable")
        types = self.finder.corpus.store.types
        texts = types["text"][self._types.take(rows)]
        spellings = pl.DataFrame({"pair": numbers, "form": texts, "count": counts})
        columns = {
            "form": commonest_value(spellings, "pair", "form"),
            "pos": types["word_pos"][self._usual_pos(numbers, rows)],
            "left": by_slot[:, offsets < 0].sum(axis=1),
            "right": by_slot[:, offsets > 0].sum(axis=1),
            "position": offsets[nearest[by_slot[:, nearest].argmax(axis=1)]],
            "share": by_slot.max(axis=1) / totals,
            "mean": mean,
            "sd": np.sqrt(divide(squares, totals - 1)),
            "spread": by_slot.var(axis=1),
            **{slot_name(offset): by_slot[:, at] for at, offset in enumerate(offsets)},
        }
        return pl.DataFrame(columns)

    def _rows_of(self, pairs: Ints) -> tuple[Ints, Ints]:
        """For the rows of these pairs around the term: which of the pairs, and which row."""
        numbers = np.full(len(self.words), -1)
        numbers[pairs] = np.arange(len(pairs))
        rows = np.flatnonzero((numbers >= 0).take(self._pairs))
        rows = rows[self._slots.take(rows) != self._window.left]
        return numbers.take(self._pairs.take(rows)), rows

    def _usual_pos(self, numbers: Ints, rows: Ints) -> Ints:
        """For each pair, a type with its commonest part of speech; of equals, the first by name."""
        types, every_pos = self._types.take(rows), self.finder.corpus.store.types["word_pos"]
        if len(types) < len(every_pos):
            ranks = every_pos[types].rank("dense").to_numpy()
        else:
            ranks = self.finder.pos_ranks.take(types)
        return types.take(commonest(numbers, ranks.max(initial=0) - ranks, self._counts.take(rows)))


def slot_name(offset: int) -> str:
    return f"{'L' if offset < 0 else 'R'}{abs(offset)}"


def top_collocates(
    finder: TermFinder, search: Sought, terms: int, options: NeighbourOptions, window: int
) -> pl.DataFrame:
    """The best collocates of each of many distinct terms, in one search.

    The columns are `index` (the term's number in `search`) and those of `collocates`.
    """
    reach = Window(window, window)
    job = Walk(search, finder.corpus.store.kinds, reach)
    walked = walked_together(finder.corpus.map(walk_part, job), terms)
    return collocate_rows(Neighbours(finder, reach, walked.rows, terms), options)[0]


def collocate_rows(near: Neighbours, options: NeighbourOptions) -> tuple[pl.DataFrame, list[int]]:
    """The rows of each term, best first, and the minimum count that each term was given.

    A term's own tokens are in neither cell: its windows stand against the rest of the text.
    """
    finder, terms, counts = near.finder, near.owner_count, near.counts
    sizes, own = _sums(near.owners, counts, terms), _sums(near.owners, near.own, terms)
    bounds = np.searchsorted(near.owners, np.arange(terms + 1))
    least = [Minimum(options.min_count).of(each) for each in np.split(counts, bounds[1:-1])]
    pairs = np.flatnonzero(counts >= np.take(least, near.owners))
    pairs = pairs[near.passing(pairs, options)]
    owners = near.owners.take(pairs)
    totals = _word_counts(finder).take(near.words.take(pairs)) - near.own.take(pairs)
    table = pair_table(counts.take(pairs), sizes[owners], totals, finder.corpus.words - own[owners])
    scores = ASSOCIATIONS[options.measure].of_table(table)

    shown = []
    for rows in np.split(np.arange(len(pairs)), np.searchsorted(owners, np.arange(1, terms))):
        rows = rows[table.excess[rows] > 0] if options.top else rows
        shown.append(rows[best_first(scores[rows], options.top)])
    rows = np.concatenate(shown)
    pairs, owners = pairs[rows], owners[rows]

    # Smadja's strength: the count's z-score among those of all words in the term's windows.
    distinct = _sums(near.owners, counts > 0, terms)
    mean = divide(sizes, distinct)
    squares = np.bincount(near.owners, counts.astype(np.float64) ** 2, terms)
    deviation = np.sqrt(np.maximum(divide(squares, distinct) - mean**2, 0))
    form, pos, *places = near.described(pairs)
    columns = [
        pl.Series("index", owners),
        finder.lexicon.strings(near.words[None, pairs]),
        form,
        pos,
        pl.Series("count", counts[pairs]),
        pl.Series("total", totals[rows]),
        pl.Series("expected", table.expected[0][rows]),
        pl.Series("score", scores[rows]),
        pl.Series("strength", divide(counts[pairs] - mean[owners], deviation[owners])),
    ]
    return pl.DataFrame([*columns, *places]), least


def _word_counts(finder: TermFinder) -> Ints:
    corpus, lexicon = finder.corpus, finder.lexicon
    key = ("word counts", lexicon, corpus.rows.tobytes())
    return corpus.store.remember(
        key, lambda: _sums(lexicon.of_type, corpus.type_counts(), len(lexicon.words))
    )


def _sums(cells: Ints, counts: Ints | Mask, length: int) -> Ints:
    return np.bincount(cells, counts, length).astype(np.int64)
