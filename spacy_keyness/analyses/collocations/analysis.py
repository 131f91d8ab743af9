"""Collocations: phrases, ranked by how well their words hold together."""

from dataclasses import replace
from typing import Any, ClassVar, Literal

import numpy as np
import polars as pl

from spacy_keyness.analyses.collocations.strengths import relation_strengths, strengths_of
from spacy_keyness.analyses.run import Question, Run
from spacy_keyness.analyses.term_rows import term_rows
from spacy_keyness.arrays import Floats, Ints, best_first
from spacy_keyness.compare.options import Alpha, OnlySignificant
from spacy_keyness.corpus.opening import CorpusOptions
from spacy_keyness.errors import OptionError
from spacy_keyness.options import SCORING, option, takes
from spacy_keyness.output.result import CorpusMeta, Result
from spacy_keyness.stats.association import ASSOCIATIONS, AssociationName, c_value
from spacy_keyness.terms.count.matrix import TermMatrix, at_least
from spacy_keyness.terms.count.minimum import Minimum
from spacy_keyness.terms.count.nesting import fragments, nestings
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.options import (
    FoldNested,
    MinCount,
    MinDocs,
    TermOptions,
    Top,
    WordFilters,
    lengths_text,
)
from spacy_keyness.terms.pair_table import RelationTable
from spacy_keyness.terms.tables import table_filter, tables_of
from spacy_keyness.text.terms import Grams

RANKINGS = {name: known.label for name, known in ASSOCIATIONS.items()} | {"c_value": "C-value"}


class CollocationsOptions(
    Question,
    Alpha,
    OnlySignificant,
    FoldNested,
    WordFilters,
    MinDocs,
    MinCount,
    Top,
    TermOptions,
    CorpusOptions,
    panel=SCORING,
):
    """Which phrases hold together more than chance predicts?"""

    EVERYDAY = ("where", "n", "pattern", "min_count", "fold_nested", "top")
    EXAMPLES = (
        "speeches/ --fold-nested",
        "speeches/ --terms ngrams -n 2-5 --measure c_value",
        'speeches/ --pattern "VERB DET? ADJ* NOUN" --measure log_dice',
        "speeches/ --terms relations --measure log_dice",
    )
    HELP: ClassVar = {
        "terms": "phrases, ngrams or relations. both means phrases, or ngrams in untagged text."
    }

    measure: Literal[AssociationName, "c_value"] = option(
        "What ranks the rows: {choices}.", "NAME", default="g2"
    )

    def counting(self, **changes: Any) -> TermOptions:
        """With no phrase of one word."""
        counting = super().counting(terms="phrases" if self.terms == "both" else self.terms)
        if counting.needs_trees:
            self.check_foldable()
            if self.measure == "c_value":
                raise OptionError("C-value is for phrases that hold each other. Change --measure.")
            return counting
        lengths = range(max(counting.lengths[0], 2), counting.lengths.stop)
        if counting.terms == "words" or not lengths:
            raise OptionError(
                "A collocation has two or more words. For single words, use: keyness freq"
            )
        self.check_foldable(lengths)
        return replace(counting, n=lengths_text(lengths))


class CollocationsMeta(CorpusMeta):
    measure: str
    min_count: int
    candidates: int
    significant: int


@takes(CollocationsOptions)
def collocations(options: CollocationsOptions) -> Result[CollocationsMeta]:
    """The phrases whose words hold together best, by an association measure or by C-value.

    Phrases follow the language's patterns, or are any n-grams with `terms="ngrams"` and in text
    that has no tags. A phrase of three or more words is scored at its weakest joint. `q` is the
    false discovery rate against words that fall in random order.

    With `terms="relations"`, a pair is scored and tested among the links of its own relation.
    """
    is_open, measure = options.terms == "both", options.measure
    with Run(__package__, options) as run:
        corpus = run.texts(options.corpus)
        if is_open and not (corpus.settings["has_pos"] or options.pattern):
            run.notes.add(
                "The text has no tags, so all n-grams are ranked, not just noun phrases. "
                "--stopwords leaves out those that start or end with a stop word."
            )
            run.counting = replace(run.counting, terms="ngrams")
        finder = run.finder(corpus)
        passes = table_filter(finder, options)
        (kind,) = tables_of(finder).values()
        usual = Minimum(None, finder.corpus.words)
        units = Units.by_document(len(corpus), options.min_docs > 1)
        floor = min(options.min_count or usual.floor, usual.floor)
        counts = kind.count(units, at_least(floor))
        usual_count = usual.of(counts.totals)
        holders = counts.only(counts.totals >= usual_count)
        least = options.min_count or usual_count
        counts = counts.only(counts.totals >= least)
        grams, totals = counts.grams, counts.totals
        association = ASSOCIATIONS.get(measure, ASSOCIATIONS["g2"])
        if isinstance(kind, RelationTable):
            strengths = relation_strengths(finder, kind, counts, association, least)
        else:
            strengths = strengths_of(finder, counts, association, least)
        is_significant = strengths.q <= options.alpha
        kept = passes(grams) & (counts.ranges >= options.min_docs)

        rows = np.flatnonzero(kept & is_significant if options.significant else kept)
        if options.fold_nested:
            rows = rows[~fragments(grams[:, rows], totals[rows])]
        by_c_value = measure == "c_value"
        scores = strengths.scores[rows]
        if by_c_value:
            scores = _c_values(grams[:, rows], totals[rows], holders)
        best = best_first(scores, options.top, grams[:, rows])
        rows, scores = rows[best], scores[best]
        table = term_rows(kind, grams[:, rows], totals[rows]).with_columns(
            expected=strengths.expected[rows],
            score=scores,
            c_value=scores if by_c_value else _c_values(grams[:, rows], totals[rows], holders),
            q=strengths.q[rows],
            significant=is_significant[rows],
        )
        if options.needs_trees:
            table = table.with_columns(c_value=pl.lit(None, pl.Float64))
        meta = CollocationsMeta(
            measure=measure,
            min_count=least,
            candidates=int(np.count_nonzero(kept)),
            significant=int(np.count_nonzero(kept & is_significant)),
            **run.corpus_meta(finder),
        )
        return Result(table, meta, __package__)


def _c_values(grams: Grams, totals: Ints, holders: TermMatrix) -> Floats:
    """The holders are all phrases of the usual minimum count, so that no filter moves a score."""
    lengths = np.count_nonzero(grams, axis=0)
    scores = np.zeros(len(totals))
    for rows, inner, outer in nestings(grams, holders.grams):
        counts = np.concatenate([totals[rows], holders.totals])
        length = lengths[rows[0]]
        scores[rows] = c_value(counts, length, inner, outer + len(rows))[: len(rows)]
    # A holder can outnumber its part, where the part's tags fit a pattern only now and then.
    return np.maximum(scores, 0)
