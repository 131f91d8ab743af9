"""From scored candidates to the rows of a keywords table. Strings are made only for these rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from spacy_keyness.arrays import Floats, Ints, highest, number_rows
from spacy_keyness.compare.candidates import Candidates
from spacy_keyness.compare.scoring import Prior, Scoring
from spacy_keyness.errors import OptionError, check_at_least
from spacy_keyness.stats.measures import MEASURES, MeasureSettings
from spacy_keyness.terms.count_list import CountList
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.search.usage import usage_of
from spacy_keyness.wordlists.alignment import term_lengths

SCHEMA = pl.Schema(
    {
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
)
MOST_POINTS = 2_000
"""In a scatter plot of one table."""
_WIDEST_LOCK = 1.0
"""A lockword's log ratio is surely nearer zero than this: its rates are within a factor of two."""


@dataclass(frozen=True)
class Choice:
    """Which of the scored terms are shown."""

    top: int
    under: bool = False
    significant: bool = False
    exclusive: bool = False
    lockwords: bool = False

    def __post_init__(self) -> None:
        check_at_least("--top", self.top, 0)
        if self.lockwords and (self.under or self.exclusive or self.significant):
            raise OptionError(
                "--lockwords goes with none of --under, --exclusive and --significant."
            )


@dataclass(frozen=True, eq=False)
class Chosen:
    candidates: Candidates
    rows: Ints
    """The candidates shown, in the order of the table."""
    columns: pl.DataFrame


EVERY_ROW = Choice(top=0)


class Scored:
    """Candidates with their scores."""

    def __init__(
        self,
        candidates: Candidates,
        scoring: Scoring,
        background: CountList | None,
        finder: TermFinder | None,
    ) -> None:
        self._candidates, self._scoring, self._finder = candidates, scoring, finder
        self._measure = measure = MEASURES[scoring.measure]
        self._count = len(candidates.table.a)
        self._table = (measure.counts_documents and candidates.documents) or candidates.table
        self._prior = None
        if background is not None:
            self._prior = Prior.of(
                background, _terms(candidates, np.arange(self._count), finder).to_list()
            )
        self._scores = measure.score(
            self._table, scoring.settings(self._table, self._prior, self._count)
        )
        self._significant = None if candidates.q is None else candidates.q <= scoring.alpha

    def choose(self, choice: Choice) -> Chosen:
        table, significant = self._candidates.table, self._significant
        sign = -1 if choice.under else 1
        ranks = sign * self._scores
        eligible = np.ones(self._count, np.bool_)
        if choice.lockwords:
            interval = MEASURES["log_ratio"].interval
            assert interval is not None
            ranks = -np.abs(interval(table, MeasureSettings(alpha=self._scoring.alpha))).max(axis=0)
            eligible = (ranks > -_WIDEST_LOCK) & (True if significant is None else ~significant)
        elif choice.top:
            # Reading a zero as a half can give a score the wrong sign, so the counts must agree.
            eligible = (ranks > sign * self._measure.neutral) & (sign * self._table.excess > 0)
        if choice.exclusive:
            eligible &= (table.a == 0) | (table.b == 0)
        if choice.significant and significant is not None:
            eligible &= significant
        return self._chosen(
            *top_rows(self._candidates, ranks, np.flatnonzero(eligible), choice.top, self._finder)
        )

    def sample(self) -> pl.DataFrame:
        """A bounded number of rows that show the shape of them all."""
        rows = representative(self._scores, MOST_POINTS)
        return self._chosen(rows, _terms(self._candidates, rows, self._finder)).columns

    def _chosen(self, rows: Ints, terms: pl.Series) -> Chosen:
        candidates = self._candidates
        shown = candidates.table[rows]
        columns = {
            "term": terms,
            "target": _counts(shown.a, candidates, 0, rows),
            "reference": _counts(shown.b, candidates, 1, rows),
            "target_pm": shown.a / shown.n1 * 1e6,
            "reference_pm": shown.b / shown.n2 * 1e6,
            "score": self._scores[rows],
            "z": MEASURES["z"].score(shown, MeasureSettings()),
            "log_ratio": MEASURES["log_ratio"].score(shown, MeasureSettings()),
        }
        if self._measure.interval is not None:
            settings = self._scoring.settings(
                shown, self._prior and self._prior.only(rows), self._count
            )
            columns["low"], columns["high"] = self._measure.interval(shown, settings)
        if candidates.q is not None and self._significant is not None:
            columns |= {"q": candidates.q[rows], "significant": self._significant[rows]}
        return Chosen(candidates, rows, pl.DataFrame(columns))


def representative(scores: Floats, most: int) -> Ints:
    """The numbers, ascending, of both ends of a ranking and of evenly spaced rows between them."""
    if len(scores) <= most:
        return np.arange(len(scores))
    order, end = np.argsort(scores, kind="stable"), most // 4
    between = np.linspace(end, len(order) - end - 1, most - 2 * end).astype(np.int64)
    return np.sort(np.concatenate([order[:end], order[between], order[-end:]]))


def top_rows(
    candidates: Candidates, ranks: Floats, eligible: Ints, top: int, finder: TermFinder | None
) -> tuple[Ints, pl.Series]:
    """The best of the eligible rows, and their terms. Ties go by term."""
    if candidates.hidden is not None:
        eligible = eligible[~candidates.hidden[eligible]]
    rows = eligible[highest(ranks[eligible], top)]
    terms = _terms(candidates, rows, finder)
    by_term = terms.arg_sort().to_numpy()
    order = by_term[np.argsort(-ranks[rows][by_term], kind="stable")][: top or None]
    return rows[order], terms.gather(order)


def _terms(candidates: Candidates, rows: Ints, finder: TermFinder | None) -> pl.Series:
    if candidates.terms is not None:
        return candidates.terms.gather(rows)
    assert finder is not None and candidates.grams is not None
    return finder.lexicon.strings(candidates.grams[:, rows])


def _counts(counts: Floats, candidates: Candidates, side: int, rows: Ints) -> pl.Series:
    """Null where there is no true count: for general-language rates, and for a list's bound."""
    source = (candidates.contrast.target, candidates.contrast.reference)[side]
    column = pl.Series(counts.astype(np.int64))
    if isinstance(source, CountList) and source.is_general:
        return column.clear(len(column))
    if candidates.bounded is None:
        return column
    return column.scatter(np.flatnonzero(candidates.bounded[side][rows]), None)


def finish_rows(
    tables: Sequence[Chosen], finder: TermFinder | None, matcher: Matcher | None, lengths: range
) -> list[pl.DataFrame]:
    """The tables with every column. One pass over the text describes the rows of them all."""
    frames = [chosen.columns for chosen in tables]
    counting = {"terms": "words" if lengths[-1] == 1 else "phrases"}
    frames = [
        frame.with_columns(n=pl.Series(term_lengths(frame["term"], counting))) for frame in frames
    ]
    if finder is not None and matcher is not None and any(map(len, frames)):
        grams = [np.asarray(chosen.candidates.grams)[:, chosen.rows] for chosen in tables]
        distinct, numbers = number_rows(list(np.hstack(grams)))
        usage = usage_of(finder, matcher, distinct)
        cuts = np.cumsum([len(frame) for frame in frames])[:-1]
        for index, terms in enumerate(np.split(numbers, cuts)):
            contrast = tables[index].candidates.contrast
            described = {"form": usage.forms.gather(terms), "pattern": usage.patterns.gather(terms)}
            for role, side in (("target", contrast.target), ("reference", contrast.reference)):
                if isinstance(side, np.ndarray):
                    held = usage.by_document[np.flatnonzero(side)].indices
                    described[f"{role}_docs"] = pl.Series(
                        np.bincount(held, minlength=len(usage.forms))[terms]
                    )
            frames[index] = frames[index].with_columns(**described)
    blank = pl.DataFrame(schema=SCHEMA)
    return [
        pl.concat([blank, frame], how="diagonal_relaxed").with_columns(
            pl.col("form").fill_null(pl.col("term"))
        )
        for frame in frames
    ]
