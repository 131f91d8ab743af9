"""Candidates where both sides are documents of one corpus."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from spacy_keyness.arrays import Floats, Mask
from spacy_keyness.compare.candidates import Candidates
from spacy_keyness.compare.design import Design, Designer
from spacy_keyness.compare.options import ScoreOptions, Test
from spacy_keyness.compare.sides import Contrast
from spacy_keyness.stats.contingency import Table
from spacy_keyness.stats.measures import MEASURES
from spacy_keyness.terms.count.matrix import TermMatrix
from spacy_keyness.terms.count.minimum import Minimum
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.finder import TermFinder


def text_candidates(
    finder: TermFinder,
    count: Callable[[Units], TermMatrix],
    tables: Sequence[range],
    contrasts: Sequence[Contrast],
    minimum: Minimum,
    designer: Designer,
) -> Iterator[tuple[Test, list[Candidates]]]:
    """For each contrast, its test and the candidates of each table, given by its terms' lengths.

    `count` gives the same terms for any units. The tables are shuffled together, so that `alpha`
    holds for all that a run shows.
    """
    options = designer.options
    needs_documents = options.min_docs > 1 or MEASURES[options.measure].counts_documents
    by_document = cache(lambda: count(designer.documents))

    def counts_in(design: Design) -> TermMatrix:
        return by_document() if design.units is designer.documents else count(design.units)

    for contrast in contrasts:
        design = tallied = designer.design(contrast)
        if needs_documents or len(contrasts) > 1:
            tallied = designer.by_document(contrast)
        counts = counts_in(tallied)
        masks = tallied.sides == 0, tallied.sides == 1
        a, b = map(counts.sum_over, masks)
        whole = Table(a, b, *(_size(counts, mask, options) for mask in masks))
        totals, documents = a + b, None
        if needs_documents:
            documents = Table(*map(counts.units_holding, masks), *map(np.count_nonzero, masks))
            totals[documents.pooled < options.min_docs] = 0
        in_tables = [np.isin(counts.lengths, lengths) for lengths in tables]
        min_counts = [minimum.of(totals[rows]) for rows in in_tables]
        chosen = (totals >= np.select(in_tables, min_counts)) & (whole.n1 > 0) & (whole.n2 > 0)
        q = None
        if design.shuffles:
            shuffled = counts if design is tallied else counts_in(design)
            q = design.shuffled(shuffled.only(chosen), options, finder.corpus.runner.jobs)
        found = []
        for lengths, in_table, min_count in zip(tables, in_tables, min_counts, strict=True):
            rows = np.flatnonzero(chosen & in_table)
            terms = finder.lexicon.terms(counts.grams[: lengths[-1], rows])
            own_q = None if q is None else q[in_table[chosen]]
            in_documents = documents and documents[rows]
            found.append(Candidates(terms, whole[rows], min_count, own_q, in_documents))
        yield design.test, found


def _size(counts: TermMatrix, units: Mask, options: ScoreOptions) -> Floats | int:
    """What a side is measured against: its words, or its matches of each term's length."""
    if options.denominator == "words":
        return int(counts.sizes[units].sum())
    totals = np.zeros(max(counts.matches) + 1)
    for length, found in counts.matches.items():
        totals[length] = found[units].sum()
    return np.maximum(totals, 1)[counts.lengths]
