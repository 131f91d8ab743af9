"""The rows that `collocations` and `context` show: which come first, and how they read."""

import numpy as np
import polars as pl

from spacy_keyness.arrays import Floats, Ints, highest
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.lexicon import Grams
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.search.usage import usage_of

SCHEMA = pl.Schema(
    {
        "term": pl.String,
        "form": pl.String,
        "n": pl.Int64,
        "pattern": pl.String,
        "count": pl.Int64,
        "pm": pl.Float64,
        "docs": pl.Int64,
    }
)


def best_first(grams: Grams, scores: Floats | Ints, top: int) -> Ints:
    """The `top` terms (0: all) by falling score. Ties go by term."""
    rows = highest(scores, top)
    return rows[np.lexsort((*grams[::-1, rows], -scores[rows]))][: top or None]


def phrase_rows(finder: TermFinder, matcher: Matcher, grams: Grams, totals: Ints) -> pl.DataFrame:
    if not len(totals):
        return pl.DataFrame(schema=SCHEMA)
    usage = usage_of(finder, matcher, grams)
    columns = {
        "term": finder.lexicon.strings(grams),
        "form": usage.forms,
        "n": np.count_nonzero(grams, axis=0),
        "pattern": usage.patterns,
        "count": totals,
        "pm": totals / finder.corpus.words * 1e6,
        "docs": np.bincount(usage.by_document.indices, minlength=len(totals)),
    }
    return pl.DataFrame(columns).cast(SCHEMA)
