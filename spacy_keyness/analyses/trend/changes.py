"""A trend with no term given: what rises, what falls, and each period's keywords."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from spacy_keyness.analyses.trend.series import CellCounts, Cells, columns_of
from spacy_keyness.arrays import Floats, Ints, Mask, highest
from spacy_keyness.compare.candidates import LARGE_CORPUS, USUAL_MIN_COUNT, min_count_for
from spacy_keyness.stats.contingency import Table, divide, g2
from spacy_keyness.terms.count.matrix import at_least, count_terms
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.filters import PartsOfSpeech
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.search.usage import usage_of
from spacy_keyness.terms.words import Stopwords

if TYPE_CHECKING:
    from scipy.sparse import csr_array

KINDS = ("rising", "falling", "keyword")


def moving_terms(
    finder: TermFinder,
    grid: Cells,
    top: int,
    min_count: int | None,
    pos: PartsOfSpeech,
    stopwords: Stopwords,
) -> pl.DataFrame:
    """Rising and falling terms have a row for each period; a keyword has one, for its own."""
    corpus = finder.corpus
    if min_count is None and corpus.words >= LARGE_CORPUS:
        min_count = USUAL_MIN_COUNT
    keep = at_least(min_count or 1, finder.row_filter(pos, stopwords))
    frames, size = [], 0
    for matcher in finder.tables().values():
        counts = count_terms(finder, matcher, Units.by_document(len(corpus)), keep)
        lists = []
        for group in range(len(grid.groups)):
            for listed in _lists_of(grid.of_group(group), counts.matrix.tocsr(), top, min_count):
                lists.append(listed)
                grid.check_room(size := size + len(listed))
        rows = pl.concat(lists)
        terms, numbers = np.unique(rows["index"].to_numpy(), return_inverse=True)
        grams = counts.grams[:, terms]
        names = finder.lexicon.strings(grams)
        forms = usage_of(finder, matcher, grams).forms if len(terms) else names
        described = {"term": names, "form": forms, "n": pl.Series(counts.lengths[terms])}
        rows = rows.with_columns(**{name: each.gather(numbers) for name, each in described.items()})
        frames.append(rows.drop("index"))
    return pl.concat(frames).sort(pl.col("kind").cast(pl.Enum(KINDS)), maintain_order=True)


def drift(counts: "csr_array", sizes: Ints, periods: Ints) -> Floats:
    """For each column of documents × terms, how surely its rate goes up (or down) with time.

    With `t` the centred rank of a document's period and `r` its count less the expected count
    `e`, this is `Σ t r / sqrt(Σ t² r² + Σ t² e)`: Cochran and Armitage's trend statistic, with
    the scatter between documents added to its variance. One burst brings it to about 1.
    """
    words = sizes.astype(np.float64)
    by_period = np.bincount(periods, words)
    time = (np.cumsum(by_period) - by_period / 2).take(periods) / words.sum() - 0.5
    weights = time**2
    counts = counts.astype(np.float64)
    rate = counts.sum(axis=0) / words.sum()
    scatter = (
        weights @ counts.power(2)
        - 2 * rate * ((weights * words) @ counts)
        + rate**2 * (weights @ words**2)
    )
    # Rounded, so that terms which tie do so whatever the order of the documents.
    return divide(time @ counts, np.sqrt(np.maximum(scatter, 0) + rate * (weights @ words))).round(
        9
    )


def _lists_of(
    grid: Cells, matrix: "csr_array", top: int, min_count: int | None
) -> Iterator[pl.DataFrame]:
    """One group's rows of each kind. Their terms are still only an `index` into the matrix."""
    documents = np.flatnonzero(grid.of_document >= 0)
    documents = documents[np.argsort(grid.of_document[documents], kind="stable")]
    periods, own = grid.of_document[documents], matrix[documents]
    totals = own.sum(axis=0, dtype=np.int64)
    is_candidate = totals >= min_count_for(totals, min_count)
    has_change = np.count_nonzero(grid.words) > 1

    scores = drift(own, grid.sizes[documents], periods) if has_change else totals * 0.0
    for kind, ranks in (("rising", scores), ("falling", -scores)):
        terms = np.flatnonzero(is_candidate & (ranks > 0))
        terms = terms[_best(ranks[terms], top)]
        grid.check_room(len(terms) * grid.count)
        rows = grid.series([""] * len(terms), columns_of(matrix[:, terms]))
        yield _labelled(rows, kind, terms.repeat(grid.count), scores[terms].repeat(grid.count))
    if has_change:
        found = zip(*_keywords(grid, own, periods, totals, is_candidate, top), strict=True)
        terms, scores, *columns = map(np.concatenate, found)
        rows = grid.rows(pl.Series([""] * len(terms), dtype=pl.String), CellCounts(*columns))
        yield _labelled(rows, "keyword", terms, scores)


def _keywords(
    grid: Cells, matrix: "csr_array", periods: Ints, totals: Ints, is_candidate: Mask, top: int
) -> Iterator[tuple[Ints, Floats, Ints, Ints, Ints, Ints]]:
    """For each period: the terms that `keywords` would rank first, their G², and their counts."""
    bounds = matrix.indptr[np.searchsorted(periods, np.arange(grid.count + 1))]
    words = grid.words.sum()
    for period in np.flatnonzero(grid.words):
        held = slice(bounds[period], bounds[period + 1])
        terms, numbers, holding = np.unique(
            matrix.indices[held], return_inverse=True, return_counts=True
        )
        counts = np.bincount(numbers, matrix.data[held]).astype(np.int64)
        others, size = totals[terms] - counts, grid.words[period]
        scores = g2(Table(counts, others, size, words - size))
        rows = np.flatnonzero(is_candidate[terms] & (scores > 0))
        rows = rows[_best(scores[rows], top)]
        cells = np.full(len(rows), period)
        yield terms[rows], scores[rows], cells, counts[rows], holding[rows], others[rows]


def _best(scores: Floats, top: int) -> Ints:
    rows = highest(scores, top)
    return rows[np.argsort(-scores[rows], kind="stable")][: top or None]


def _labelled(rows: pl.DataFrame, kind: str, terms: Ints, scores: Floats) -> pl.DataFrame:
    return rows.with_columns(
        kind=pl.lit(kind), score=pl.Series(scores), index=pl.Series(terms, dtype=pl.Int64)
    )
