"""From scores to the rows of a keywords table. Strings are made only for these rows."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import polars.selectors as cs

from spacy_keyness.arrays import Floats, Ints, number_rows, offsets_of
from spacy_keyness.compare.options import Selection
from spacy_keyness.compare.scoring import Scores
from spacy_keyness.compare.sides import Contrast
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.lexicon import term_column
from spacy_keyness.terms.tables import tables_of
from spacy_keyness.terms.themes.finder import ThemeFinder
from spacy_keyness.text.pairs import words_in_each
from spacy_keyness.text.terms import Terms, joined_grams

KEYWORD_SCHEMA = {
    "term": pl.String,
    "form": pl.String,
    "n": pl.Int64,
    "pattern": pl.String,
    "target": pl.Int64,
    "reference": pl.Int64,
    "target_pm": pl.Float64,
    "reference_pm": pl.Float64,
    "target_docs": pl.Int64,
    "reference_docs": pl.Int64,
    "score": pl.Float64,
    "low": pl.Float64,
    "high": pl.Float64,
    "z": pl.Float64,
    "log_ratio": pl.Float64,
    "q": pl.Float64,
    "significant": pl.Boolean,
}
MOST_POINTS = 2_000
"""In a scatter plot of one table."""
_FEW_TABLES = 3
"""For these, summing the documents of all terms is quicker than picking out each table's."""


class Shown(NamedTuple):
    contrast: Contrast
    scores: Scores
    rows: Ints
    """The candidates shown, in the order of the table."""

    @classmethod
    def of(cls, contrast: Contrast, scores: Scores, selection: Selection) -> "Shown":
        return cls(contrast, scores, scores.chosen(selection))

    @property
    def terms(self) -> Terms:
        return self.scores.candidates.terms[self.rows]

    def figures(self) -> pl.DataFrame:
        return _figures([self])


def _figures(tables: Sequence[Shown]) -> pl.DataFrame:
    """One after the other, since a frame for each of many groups is slow to make."""
    terms = [shown.terms for shown in tables]
    found = [shown.scores.columns(shown.rows) for shown in tables]
    columns = pl.DataFrame(
        {name: np.concatenate([own[name] for own in found]) for name in found[0]}
    )
    counts = cs.by_name("target", "reference", "strata", "strata_agreeing", require_all=False)
    unknown = cs.by_name("target", "reference", "adjusted_log_ratio", require_all=False)
    unknown |= cs.by_name("reference_pm", "z", "log_ratio", require_all=False)
    lengths = np.concatenate(list(map(words_in_each, terms)))
    if all(own.words is terms[0].words for own in terms):
        terms = [Terms(terms[0].words, joined_grams([own.grams for own in terms]))]
    rows = columns.select(pl.concat(map(term_column, terms)), pl.all(), n=lengths)
    return rows.with_columns(unknown.fill_nan(None)).with_columns(counts.cast(pl.Int64))


def representative(scores: Floats, most: int) -> Ints:
    """The numbers, ascending, of both ends of a ranking and of evenly spaced rows between them."""
    if len(scores) <= most:
        return np.arange(len(scores))
    order, end = np.argsort(scores, kind="stable"), most // 4
    between = np.linspace(end, len(order) - end - 1, most - 2 * end).astype(np.int64)
    return np.sort(np.concatenate([order[:end], order[between], order[-end:]]))


def keyword_rows(
    tables: Sequence[Shown], finder: TermFinder | None, name: str
) -> list[pl.DataFrame]:
    """The tables of this name with every column. One pass over the text describes them all."""
    rows, offsets = _figures(tables), offsets_of(np.array([len(shown.rows) for shown in tables]))
    if finder is not None and len(rows):
        table = tables_of(finder)[name]
        grams = joined_grams([table.lexicon.grams_of(shown.terms) for shown in tables])
        distinct, numbers = number_rows(list(grams))
        usage = table.usage(distinct)
        rows = rows.with_columns(
            form=usage.forms.gather(numbers), pattern=usage.patterns.gather(numbers)
        )
        by_term, of_table = usage.by_document.sign().T, np.split(numbers, offsets[1:-1])
        held: list[tuple[Any, Ints | slice]]
        if len(tables) <= _FEW_TABLES:
            held = [(by_term, terms) for terms in of_table]
        else:
            by_term = by_term.tocsr()
            held = [(by_term[terms], slice(None)) for terms in of_table]
        by_role = zip(*(shown.contrast for shown in tables), strict=True)
        for role, sides in zip(Contrast._fields, by_role, strict=True):
            if sides[0].listed is None:
                found = [
                    (own @ side.documents)[at] for (own, at), side in zip(held, sides, strict=True)
                ]
                rows = rows.with_columns(pl.Series(f"{role}_docs", np.concatenate(found)))
    rows = pl.concat([pl.DataFrame(schema=KEYWORD_SCHEMA), rows], how="diagonal_relaxed")
    rows = rows.with_columns(pl.col("form").fill_null(pl.col("term")))
    frames = [rows[start:end] for start, end in pairwise(offsets.tolist())]
    if isinstance(finder, ThemeFinder):
        for (contrast, *_), frame in zip(tables, frames, strict=True):
            for role, side in contrast._asdict().items():
                entries = finder.table.makeup.column(frame["term"], side.documents)
                frame.insert_column(frame.width, entries.alias(f"{role}_entries"))
    return frames
