"""Phrases that have no reference, ranked by how well their words hold together."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import polars as pl

from spacy_keyness.analyses.keywords.rows import Choice, Chosen, top_rows
from spacy_keyness.compare.candidates import Candidates, Criteria, min_count_for
from spacy_keyness.compare.scoring import cohesion, cut_counts
from spacy_keyness.compare.sides import Contrast
from spacy_keyness.stats.contingency import Table
from spacy_keyness.terms.count.matrix import at_least, count_terms
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.search.usage import run_counts


def cohesive_phrases(
    whole: TermFinder,
    matcher: Matcher,
    contrasts: Sequence[Contrast],
    criteria: Criteria,
) -> Iterator[Candidates]:
    passes = whole.row_filter(criteria.pos, criteria.stopwords)
    for contrast in contrasts:
        finder = TermFinder(
            whole.corpus.select(np.asarray(contrast.target), ""), whole.counting, []
        )
        documents, words = len(finder.corpus), finder.corpus.words
        least = criteria.min_count or (2 if words > 100_000 else 1)
        counts = count_terms(
            finder,
            matcher,
            Units.by_document(documents),
            at_least(least, lambda grams: passes(grams) & (len(grams) > 1)),
        )
        counts = counts.only(counts.ranges >= criteria.min_docs)
        min_count = min_count_for(counts.totals, criteria.min_count)
        counts = counts.only(counts.totals >= min_count)
        scores = np.zeros(0)
        if len(counts.totals):
            scores = cohesion(
                counts.totals, cut_counts(counts.grams, partial(run_counts, finder)), words
            )

        table = Table(counts.totals, 0, words, 0)
        yield Candidates(contrast, table, min_count, counts.grams, cohesion=scores)


def choose_cohesive(candidates: Candidates, choice: Choice, finder: TermFinder | None) -> Chosen:
    scores = np.asarray(candidates.cohesion)
    # With nothing to compare them with, no phrase is underused, exclusive or shared.
    has_rows = not (choice.under or choice.exclusive or choice.lockwords)
    eligible = np.flatnonzero(((scores > 0) | (choice.top == 0)) & has_rows)
    rows, terms = top_rows(candidates, scores, eligible, choice.top, finder)
    shown = candidates.table[rows]
    counts = {"target": shown.a.astype(np.int64), "target_pm": shown.a / shown.n1 * 1e6}
    return Chosen(candidates, rows, pl.DataFrame({"term": terms, **counts, "score": scores[rows]}))
