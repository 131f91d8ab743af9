"""A trend with no term given: what rises, what falls, and each period's keywords."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from spacy_keyness.analyses.trend.series import CellCounts, Cells, term_counts
from spacy_keyness.arrays import Floats, Ints, Mask, best_first
from spacy_keyness.compare.candidates import Candidates
from spacy_keyness.compare.design import Design, Designer, TestMeta
from spacy_keyness.compare.options import CandidateOptions, ScoreOptions
from spacy_keyness.compare.scoring import Scores
from spacy_keyness.compare.sides import Contrast, Side, Sides
from spacy_keyness.compare.testing import verdicts
from spacy_keyness.notes import Notes
from spacy_keyness.stats.contingency import Table
from spacy_keyness.stats.rates import drift
from spacy_keyness.terms.count.matrix import TermMatrix, at_least
from spacy_keyness.terms.count.minimum import Minimum
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.tables import table_filter, tables_of
from spacy_keyness.text.pairs import words_in_each
from spacy_keyness.text.terms import Terms

if TYPE_CHECKING:
    from scipy.sparse import csr_array

KINDS = ("rising", "falling", "keyword")
_BY_G2 = ScoreOptions()


def changing_terms(
    finder: TermFinder,
    cells: Cells,
    top: int,
    options: CandidateOptions,
    notes: Notes,
    *,
    is_deduped: bool,
) -> tuple[pl.DataFrame, TestMeta]:
    """Rising and falling terms have a row for each period; a keyword has one, for its own."""
    corpus = finder.corpus
    minimum = Minimum(options.min_count, corpus.words)
    keep = at_least(minimum.floor, table_filter(finder, options))
    groups, periods = np.divmod(cells.of_document, cells.timeline.count)
    is_timed = cells.of_document >= 0
    # As in `keywords --along`. A document outside the cells is in no stratum.
    sides = Contrast(Side("later", is_timed), Side("earlier", is_timed))
    designer = Designer(
        Sides([corpus], corpus, [sides], strata=groups, steps=periods, is_deduped=is_deduped),
        options,
        notes,
    )
    designs = designer.in_each([groups == group for group in range(len(cells.groups))])
    units, kinds = designer.documents.units, tables_of(finder).values()
    tables = [kind.count(units, keep) for kind in kinds]
    every = TermMatrix.joined(tables)

    def chosen_in(design: Design) -> Mask:
        totals = (table.sum_over(np.tile(design.joined >= 0, units.layers)) for table in tables)
        return np.concatenate([own >= minimum.of(own) for own in totals])

    tested = verdicts(designer, designs, lambda _: every, chosen_in)
    frames, size, first = [], 0, 0
    for kind, counts in zip(kinds, tables, strict=True):
        matrix = counts.summed(np.tile(designer.documents.documents, units.layers)).matrix.tocsr()
        lists, places = [], first + np.arange(matrix.shape[1])
        first += len(places)
        for group in range(len(cells.groups)):
            q_of = partial(tested[group].q, places)
            for listed in _lists_of(cells.of_group(group), matrix, top, minimum, q_of):
                lists.append(listed)
                cells.check_room(size := size + len(listed))
        rows = pl.concat(lists)
        terms, numbers = np.unique(rows["index"].to_numpy(), return_inverse=True)
        grams = counts.grams[:, terms]
        names = kind.lexicon.strings(grams)
        forms = kind.usage(grams).forms if len(terms) else names
        lengths = pl.Series(words_in_each(kind.lexicon.terms(grams)))
        described = {"term": names, "form": forms, "n": lengths}
        rows = rows.with_columns(**{name: each.gather(numbers) for name, each in described.items()})
        frames.append(rows.drop("index"))
    rows = pl.concat(frames).sort(pl.col("kind").cast(pl.Enum(KINDS)), maintain_order=True)
    return rows.with_columns(significant=pl.col("q") <= options.alpha), designer.meta


def _lists_of(
    cells: Cells, matrix: "csr_array", top: int, minimum: Minimum, q_of: Callable[[Floats], Floats]
) -> Iterator[pl.DataFrame]:
    """One group's rows of each kind. Their terms are still only an `index` into the matrix."""
    documents = np.flatnonzero(cells.of_document >= 0)
    documents = documents[np.argsort(cells.of_document[documents], kind="stable")]
    periods, own = cells.row_of_document[documents], matrix[documents]
    totals = own.sum(axis=0, dtype=np.int64)
    is_candidate = totals >= minimum.of(totals)
    has_change = np.count_nonzero(cells.words) > 1

    scores = drift(own, cells.sizes[documents], periods) if has_change else totals * 0.0
    q = q_of(scores)
    for kind, ranks in (("rising", scores), ("falling", -scores)):
        terms = np.flatnonzero(is_candidate & (ranks > 0))
        terms = terms[best_first(ranks[terms], 0)]
        if top:
            terms = terms[np.argsort(q[terms] > cells.alpha, kind="stable")[:top]]
        cells.check_room(len(terms) * cells.count)
        rows = cells.series([""] * len(terms), term_counts(matrix[:, terms]))
        terms = terms.repeat(cells.count)
        yield _labelled(rows, kind, terms, scores[terms]).with_columns(q=q[terms])
    if has_change:
        found = zip(*_keywords(cells, own, periods, totals, is_candidate, top), strict=True)
        terms, scores, *columns = map(np.concatenate, found)
        rows = cells.rows(pl.Series([""] * len(terms), dtype=pl.String), CellCounts(*columns), None)
        yield _labelled(rows, "keyword", terms, scores).with_columns(q=pl.lit(None, pl.Float64))


def _keywords(
    cells: Cells, matrix: "csr_array", periods: Ints, totals: Ints, is_candidate: Mask, top: int
) -> Iterator[tuple[Ints, Floats, Ints, Ints, Ints, Ints]]:
    """For each period: the terms that `keywords` would rank first, their G², and their counts."""
    bounds = matrix.indptr[np.searchsorted(periods, np.arange(cells.count + 1))]
    words = cells.words.sum()
    for period in np.flatnonzero(cells.words):
        held = slice(bounds[period], bounds[period + 1])
        indices = matrix.indices[held]
        terms, numbers, holding = np.unique(indices, return_inverse=True, return_counts=True)
        counts = np.bincount(numbers, matrix.data[held]).astype(np.int64)
        others, size = totals[terms] - counts, cells.words[period]
        unnamed = Terms([], terms[None].astype(np.uint32))
        table = Table(counts, others, size, words - size)
        scores = Scores(Candidates(unnamed, table, 1), _BY_G2).values
        rows = np.flatnonzero(is_candidate[terms] & (scores > 0))
        rows = rows[best_first(scores[rows], top)]
        own = np.full(len(rows), period)
        yield terms[rows], scores[rows], own, counts[rows], holding[rows], others[rows]


def _labelled(rows: pl.DataFrame, kind: str, terms: Ints, scores: Floats) -> pl.DataFrame:
    index = pl.Series(terms, dtype=pl.Int64)
    return rows.with_columns(kind=pl.lit(kind), score=pl.Series(scores), index=index)
