"""From scores to the rows of a keywords table. Strings are made only for these rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import polars.selectors as cs

from spacy_keyness.arrays import Floats, Ints, number_rows
from spacy_keyness.compare.options import Selection
from spacy_keyness.compare.scoring import Scores
from spacy_keyness.compare.sides import Contrast
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.lexicon import term_column
from spacy_keyness.terms.search.usage import usage_of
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
        terms = self.terms
        columns = pl.DataFrame(self.scores.columns(self.rows))
        counts = cs.by_name("target", "reference", require_all=False).fill_nan(None).cast(pl.Int64)
        return columns.select(term_column(terms), pl.all(), n=terms.lengths).with_columns(counts)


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
    frames = [shown.figures() for shown in tables]
    if finder is not None and any(map(len, frames)):
        grams = joined_grams([finder.lexicon.grams_of(shown.terms) for shown in tables])
        distinct, numbers = number_rows(list(grams))
        usage = usage_of(finder, finder.tables()[name], distinct)
        cuts = np.cumsum([len(frame) for frame in frames])[:-1]
        for index, terms in enumerate(np.split(numbers, cuts)):
            described = {"form": usage.forms.gather(terms), "pattern": usage.patterns.gather(terms)}
            for role, side in tables[index].contrast._asdict().items():
                if side.listed is None:
                    held = usage.by_document[np.flatnonzero(side.documents)].indices
                    documents = np.bincount(held, minlength=len(usage.forms))
                    described[f"{role}_docs"] = pl.Series(documents[terms])
            frames[index] = frames[index].with_columns(**described)
    blank = pl.DataFrame(schema=KEYWORD_SCHEMA)
    form = pl.col("form").fill_null(pl.col("term"))
    return [pl.concat([blank, each], how="diagonal_relaxed").with_columns(form) for each in frames]
