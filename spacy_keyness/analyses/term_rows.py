"""The columns that `freq`, `collocations` and `context` start with."""

import numpy as np
import polars as pl

from spacy_keyness.arrays import Ints
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.search.usage import Usage, usage_of
from spacy_keyness.text.terms import Grams

_TEXT, _WHOLE = pl.String(), pl.Int64()
_NAMING = {"term": _TEXT, "form": _TEXT, "n": _WHOLE, "pattern": _TEXT}
TERM_SCHEMA = pl.Schema(_NAMING | {"count": _WHOLE, "pm": pl.Float64(), "docs": _WHOLE})


def term_rows(
    finder: TermFinder, matcher: Matcher, grams: Grams, totals: Ints, usage: Usage | None = None
) -> pl.DataFrame:
    if not len(totals):
        return pl.DataFrame(schema=TERM_SCHEMA)
    usage = usage or usage_of(finder, matcher, grams)
    columns = {
        "term": finder.lexicon.strings(grams),
        "form": usage.forms,
        "n": np.count_nonzero(grams, axis=0),
        "pattern": usage.patterns,
        "count": totals,
        "pm": totals / finder.corpus.words * 1e6,
        "docs": np.bincount(usage.by_document.indices, minlength=len(totals)),
    }
    return pl.DataFrame(columns).cast(TERM_SCHEMA)
