"""The terms that a comparison scores, with their counts on both sides and their q-values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from spacy_keyness.analyses.run import Run
from spacy_keyness.arrays import Floats, Ints, Mask
from spacy_keyness.compare.design import (
    TESTS,
    Design,
    canonical_order,
    cluster_design,
    segment_design,
    side_of_documents,
)
from spacy_keyness.compare.scoring import Scoring
from spacy_keyness.compare.sides import Contrast
from spacy_keyness.errors import InputError, check_at_least, check_choice
from spacy_keyness.stats.contingency import Table
from spacy_keyness.stats.measures import MEASURES
from spacy_keyness.stats.significance import shuffle_q, token_q
from spacy_keyness.terms.count.matrix import TermMatrix, at_least, count_terms
from spacy_keyness.terms.count.nesting import fragments
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.filters import PartsOfSpeech, parts_of_speech
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.lexicon import Grams, side_by_side
from spacy_keyness.terms.words import Stopwords

if TYPE_CHECKING:
    from scipy.sparse import csc_array

USUAL_MIN_COUNT = 5
_ENOUGH_CANDIDATES = 20
LARGE_CORPUS = 500_000
"""From this many words on, the minimum count is never lowered."""


@dataclass(frozen=True)
class Criteria:
    """Which terms are candidates, and how they are tested."""

    min_count: int | None
    min_docs: int
    pos: PartsOfSpeech
    stopwords: Stopwords
    cluster_by: str | None
    seed: int
    fold_nested: bool
    test: str

    def __post_init__(self) -> None:
        check_choice("--test", self.test, TESTS)
        check_at_least("--seed", self.seed, 0)
        check_at_least("--min-count", self.min_count, 1)
        check_at_least("--min-docs", self.min_docs, 1)
        parts_of_speech(self.pos)


@dataclass(frozen=True, eq=False)
class Candidates:
    contrast: Contrast
    table: Table
    min_count: int
    grams: Grams | None = None
    """All zeros for a term that only a list has."""
    terms: pl.Series | None = None
    """Made in advance only where a side is a list."""
    q: Floats | None = None
    documents: Table | None = None
    """The same table in documents, where the measure wants it."""
    bounded: tuple[Mask, Mask] | None = None
    """For each side, where a partial list's bound stands in for a count."""
    cohesion: Floats | None = None
    """The scores of phrases that have no reference."""
    hidden: Mask | None = None
    """The terms that are scored and tested, but never shown."""

    @property
    def counted_in_text(self) -> Ints:
        sides = (self.table.a, self.contrast.target), (self.table.b, self.contrast.reference)
        return np.sum(
            [counts for counts, side in sides if isinstance(side, np.ndarray)],
            axis=0,
            dtype=np.int64,
        )


def min_count_for(totals: Floats | Ints, asked: int | None) -> int:
    """The usual minimum or, in a small corpus, the highest that leaves enough terms."""
    if asked is not None:
        return asked
    leaving_enough = (
        least
        for least in range(USUAL_MIN_COUNT, 1, -1)
        if np.count_nonzero(totals >= least) >= _ENOUGH_CANDIDATES
    )
    return next(leaving_enough, 1)


def corpus_candidates(
    run: Run,
    finder: TermFinder,
    contrasts: Sequence[Contrast],
    tests: Sequence[str],
    criteria: Criteria,
    scoring: Scoring,
) -> Iterator[list[Candidates]]:
    """For each contrast between documents of one corpus, the candidates of each table.

    Words and phrases are shuffled together, so that `alpha` holds for all that a run shows.
    """
    corpus = finder.corpus
    matchers = list(finder.tables().values())
    asked = criteria.min_count
    if asked is None and corpus.words >= LARGE_CORPUS:
        asked = USUAL_MIN_COUNT
    keep = at_least(asked or 1, finder.row_filter(criteria.pos, criteria.stopwords))

    def count(units: Units) -> TermMatrix:
        return TermMatrix.joined(
            [count_terms(finder, matcher, units, keep) for matcher in matchers]
        )

    def design_for(sides: Ints, test: str) -> Design:
        if criteria.cluster_by:
            return cluster_design(corpus, sides, criteria.cluster_by, run.notes)
        return (
            segment_design(corpus, sides)
            if test == "segments"
            else Design(Units(2, sides), np.arange(2))
        )

    needs_documents = criteria.min_docs > 1 or MEASURES[scoring.measure].counts_documents
    by_document = (
        needs_documents
        or len(contrasts) > 1
        or (tests[0] == "documents" and not criteria.cluster_by)
    )
    if by_document:
        order = canonical_order(corpus)
        counts = count(Units(len(corpus), np.argsort(order)))

    for contrast, test in zip(contrasts, tests, strict=True):
        sides = side_of_documents(contrast, len(corpus))
        if by_document:
            unit_sides = sides[order]
        else:
            design = design_for(sides, test)
            counts, unit_sides = count(design.units), design.sides
        masks = unit_sides == 0, unit_sides == 1
        a, b = map(counts.sum_over, masks)
        whole = Table(a, b, *(_sizes(counts, mask, scoring) for mask in masks))
        totals, documents = a + b, None
        if needs_documents:
            documents = Table(*map(counts.units_holding, masks), *map(np.count_nonzero, masks))
            totals[documents.pooled < criteria.min_docs] = 0
        in_tables = [np.isin(counts.lengths, matcher.lengths) for matcher in matchers]
        min_counts = [min_count_for(totals[rows], asked) for rows in in_tables]
        chosen = totals >= np.select(in_tables, min_counts)

        q = None
        if test in ("documents", "segments"):
            shuffled = counts
            if by_document and (criteria.cluster_by or test == "segments"):
                design = design_for(sides, test)
                shuffled, unit_sides = count(design.units), design.sides
            q = _shuffle(
                shuffled.only(chosen), unit_sides, criteria.seed, scoring, corpus.runner.jobs
            )
        tables = []
        for matcher, in_table, min_count in zip(matchers, in_tables, min_counts, strict=True):
            rows = np.flatnonzero(chosen & in_table)
            table, grams = whole[rows], counts.grams[: matcher.lengths[-1], rows]
            own_q = (
                token_q(table) if test == "tokens" else None if q is None else q[in_table[chosen]]
            )
            tables.append(
                Candidates(
                    contrast, table, min_count, grams, None, own_q, documents and documents[rows]
                )
            )
        yield tables


def _sizes(counts: TermMatrix, units: Mask, scoring: Scoring) -> Floats | int:
    """What a side is measured against: its words, or its matches of each term's length."""
    if scoring.denominator == "words":
        return int(counts.sizes[units].sum())
    totals = np.zeros(max(counts.matches) + 1)
    for length, found in counts.matches.items():
        totals[length] = found[units].sum()
    return np.maximum(totals, 1)[counts.lengths]


def _shuffle(counts: TermMatrix, sides: Ints, seed: int, scoring: Scoring, jobs: int) -> Floats:
    matrix = counts.matrix

    def q_of(terms: "csc_array", sizes: Ints) -> Floats:
        # A unit with no size is left out.
        return shuffle_q(
            terms, sizes * (sides >= 0), sides == 0, seed=seed, jobs=jobs, alpha=scoring.alpha
        )

    if scoring.denominator == "words":
        return q_of(matrix, counts.sizes)
    # Each length has sizes of its own, and so a test of its own with a share of alpha.
    q = np.ones(matrix.shape[1])
    for length, found in counts.matches.items():
        terms = np.flatnonzero(counts.lengths == length)
        q[terms] = q_of(matrix[:, terms], found)
    return np.minimum(q * len(counts.matches), 1)


def with_fragments_hidden(tables: Sequence[Candidates]) -> list[Candidates]:
    """One contrast's tables, with the terms marked that hardly occur outside a longer one."""
    if any(candidates.grams is None for candidates in tables):
        raise InputError("--fold-nested needs texts, and both sides are lists. Leave it out.")
    grams = side_by_side([np.asarray(candidates.grams) for candidates in tables])
    totals = np.concatenate([candidates.counted_in_text for candidates in tables])
    cuts = np.cumsum([len(candidates.table.a) for candidates in tables])[:-1]
    hidden = np.split(fragments(grams, totals), cuts)
    return [replace(table, hidden=mask) for table, mask in zip(tables, hidden, strict=True)]
