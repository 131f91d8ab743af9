"""What the page holds: a bounded choice of terms, and how each side uses them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, islice, pairwise
from typing import Any

import numpy as np
import polars as pl

from spacy_keyness.analyses.collocates.neighbours import top_collocates
from spacy_keyness.analyses.keywords.charts import Compared, rows_of_table
from spacy_keyness.analyses.kwic.lines import sample_lines
from spacy_keyness.analyses.trend.series import Cells, columns_of
from spacy_keyness.arrays import Ints
from spacy_keyness.compare.design import side_of_documents
from spacy_keyness.compare.sides import Contrast
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.periods import PERIODS, Timeline, timeline_of
from spacy_keyness.errors import InputError
from spacy_keyness.output.charts.clipping import clipped
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import shown_terms
from spacy_keyness.reporting.spellings import other_spellings
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.lexicon import Grams, Lexicon
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.search.usage import usage_of
from spacy_keyness.terms.words import Stopwords

ROLES = ("target", "reference")
MOST_TERMS = 4_400
LINES = (8, 4, 1)
"""On each side: for a leading term, for a prominent one, and for any other."""
COLLOCATES, WINDOW, LEAST_TOGETHER = 8, 5, 3
MOST_PERIODS = 120
LONGEST_TERM = 80

_LEADING, _FEWEST_LEADING = 100, 8
_PROMINENT_SHARE = 0.2
_CONTEXT_WORDS = (10, 10, 6)
_LONGEST_CONTEXT = 90
_MOST_READINGS = 40
_MOST_HITS_WALKED = 6_000_000
"""Collocates cost ten steps a hit, so beyond this many hits the commonest terms go without."""


@dataclass(frozen=True)
class Wishes:
    excerpts: bool
    seed: int
    alpha: float
    stopwords: Stopwords
    timeline: Timeline | None


@dataclass(frozen=True)
class Listing:
    """One table of one comparison. The rows that matter most come first."""

    about: Mapping[str, Any]
    """Its entry in the `tables` of `keywords`."""
    compared: Compared
    rows: pl.DataFrame
    backdrop: pl.DataFrame
    """Some of the other rows, without which a scatter plot would have a hole in its middle."""
    uses: list[list[dict[str, Any]]]
    """For each row and side: any `lines`, `collocates` and `trend`."""
    leading: int
    """This many of the first rows get more lines, and intervals for their trends."""
    prominent: int
    """The rows after this many get one short line a side."""

    def tiers(self) -> Ints:
        """For each row, its place in LINES."""
        ends = self.leading, max(self.leading, self.prominent)
        return np.searchsorted(ends, np.arange(len(self.rows)), side="right")


def timeline_for(corpus: Corpus, period: str | None, notes: list[str]) -> Timeline | None:
    """None where there is nothing to follow. Too many periods are replaced by longer ones."""
    try:
        timeline = timeline_of(corpus, period)
    except InputError:
        if period is None:
            return None
        raise
    for longer in PERIODS[PERIODS.index(timeline.period) + 1 :]:
        if timeline.count > MOST_PERIODS:
            timeline = timeline_of(corpus, longer)
    if period not in (None, timeline.period):
        notes.append(f"A trend has at most {MOST_PERIODS} periods, so they are {timeline.period}s.")
    return timeline if 1 < timeline.count <= MOST_PERIODS else None


def grid_of(corpus: Corpus, contrast: Contrast, timeline: Timeline, alpha: float) -> Cells:
    """The target's periods, and then the reference's."""
    sides, periods = side_of_documents(contrast, len(corpus)), timeline.of_document
    cells = np.where((sides >= 0) & (periods >= 0), sides * timeline.count + periods, -1)
    return Cells(timeline, list(ROLES), cells, corpus.sizes, alpha)


def listings_of(
    every: Result, finder: TermFinder | None, contrasts: Sequence[Contrast], wishes: Wishes
) -> list[list[Listing]]:
    """From all rows of `keywords`: for each contrast, its tables."""
    meta = every.meta
    matchers = finder.tables() if finder else {}
    # People search for words more than for phrases.
    weights = [3 if table["terms"] == "words" else 2 for table in meta["tables"]]
    leading = max(_LEADING // len(contrasts), _FEWEST_LEADING)
    found = []
    for contrast in contrasts:
        group = contrast.group
        rows = every.table if group is None else every.table.filter(group=group)
        listings = []
        for about, weight in zip(meta["tables"], weights, strict=True):
            if about["group"] != group:
                continue
            names = contrast.target_name, contrast.reference_name
            compared = Compared(*names, about["measure"], about["significant"] is not None)
            ranked = rows_of_table(rows, about["terms"], meta).with_row_index("rank")
            room = MOST_TERMS * weight // sum(weights)
            chosen = ranked[_choose(ranked, compared, room)]
            chosen = chosen.with_columns(inflected=other_spellings(finder, chosen["term"]))
            uses: list[list[dict[str, Any]]] = [[{}, {}] for _ in range(len(chosen))]
            backdrop = _backdrop(ranked, chosen, room // 3)
            # The room of a term that is not there pays for another's lines.
            prominent = int(room * _PROMINENT_SHARE) + room - len(chosen)
            listing = Listing(about, compared, chosen, backdrop, uses, leading, prominent)
            listings.append(listing)
            if finder is not None and len(chosen):
                walk = _MOST_HITS_WALKED // len(contrasts)
                _add_uses(listing, finder, matchers[about["terms"]], contrast, wishes, walk)
        found.append(listings)
    return found


def _choose(rows: pl.DataFrame, compared: Compared, room: int) -> list[int]:
    """Both ends of the ranking and of its significant part, and the commonest terms."""
    over, under = compared.ends(rows, room)
    sure_over, sure_under = compared.ends(rows, room, sure=True)
    totals = rows.select(pl.sum_horizontal(*ROLES)).to_series()
    commonest = np.argsort(-totals.to_numpy(), kind="stable")[:room].tolist()
    # Each list gives its terms at its own pace. A group is known by what it uses more.
    slower = 3 if "group" in rows.columns else 1
    turns = [(sure_over, 1), (over, 3), (commonest, 1.5 * slower)]
    turns += [(sure_under, slower), (under, 3 * slower)]
    queue = sorted(((at + 1) * pace, row) for end, pace in turns for at, row in enumerate(end))
    return list(dict.fromkeys(row for _, row in queue))[:room]


def _backdrop(ranked: pl.DataFrame, chosen: pl.DataFrame, most: int) -> pl.DataFrame:
    """Of the rows not chosen, one for each place in the charts, thinned evenly."""
    others = ranked.join(chosen, on="rank", how="anti", maintain_order="left")
    others = others.unique(["target_pm", "reference_pm"], keep="first", maintain_order=True)
    return others[np.linspace(0, len(others) - 1, min(most, len(others))).astype(np.int64)]


def _add_uses(
    listing: Listing,
    finder: TermFinder,
    matcher: Matcher,
    contrast: Contrast,
    wishes: Wishes,
    most_hits: int,
) -> None:
    rows = listing.rows
    grams = _grams(finder.lexicon, rows["term"], matcher.lengths)
    for side, role in enumerate(ROLES):
        mask = getattr(contrast, role)
        if not isinstance(mask, np.ndarray):
            continue
        own = TermFinder(finder.corpus.select(mask, ""), finder.counting, [])
        counts = rows[role].fill_null(0).to_numpy() * (grams[0] > 0)
        used = np.flatnonzero(counts)
        if wishes.excerpts and len(used):
            documents = np.flatnonzero(mask)
            for tier in range(len(LINES)):
                numbers = used[listing.tiers()[used] == tier]
                for index, lines in _lines(
                    own, matcher, grams[:, numbers], tier, wishes, documents
                ):
                    listing.uses[numbers[index]][side]["lines"] = lines

        # The rarest first, and leading terms sooner than their counts would have it.
        cost = counts[used] / np.where(used < listing.leading, 20, 1)
        used = used[np.argsort(cost, kind="stable")]
        fits = np.cumsum(counts[used]) <= most_hits // len(ROLES)
        for number in used[~fits]:
            listing.uses[number][side]["tooCommon"] = True
        used = used[fits]
        for index, near in _collocates(own, matcher, grams[:, used], wishes):
            listing.uses[used[index]][side]["collocates"] = near
    if wishes.timeline is not None:
        grid = grid_of(finder.corpus, contrast, wishes.timeline, wishes.alpha)
        _add_trends(listing, finder, matcher, grams, grid)


def _grams(lexicon: Lexicon, terms: pl.Series, lengths: range) -> Grams:
    """Zeros for a term that only a list has."""
    grams = np.zeros((lengths[-1], len(terms)), np.uint32)
    readings = [
        (number, reading)
        for number, term in enumerate(terms)
        for reading in ([[term]] if lengths[-1] == 1 else _readings(term, lengths))
    ]
    words = pl.Series(list(chain.from_iterable(words for _, words in readings)), dtype=pl.String)
    numbers = iter(lexicon.numbers(words).tolist() if len(words) else [])
    for number, reading in readings:
        gram = [next(numbers) for _ in reading]
        if all(gram) and not grams[0, number]:
            grams[: len(gram), number] = gram
    return grams


def _readings(term: str, lengths: range) -> Iterator[list[str]]:
    """The ways to cut a phrase into words. In tagged text a word may hold spaces: 500 000."""
    pieces = term.split(" ")
    for length in reversed(lengths):
        for cuts in islice(combinations(range(1, len(pieces)), length - 1), _MOST_READINGS):
            yield [" ".join(pieces[a:b]) for a, b in pairwise((0, *cuts, len(pieces)))]


def _lines(
    finder: TermFinder, matcher: Matcher, grams: Grams, tier: int, wishes: Wishes, documents: Any
) -> Iterator[tuple[int, list[list[Any]]]]:
    """Each term's lines: the document's number in the whole corpus, and the three texts."""
    if not grams.shape[1]:
        return
    most, window = LINES[tier], _CONTEXT_WORDS[tier]
    lines = sample_lines(finder, matcher, grams, most, seed=wishes.seed, window=window)
    found: dict[int, list[list[Any]]] = {}
    columns = lines["index"], documents[lines["document"].to_numpy()].tolist()
    for index, document, left, match, right in zip(
        *columns, lines["left"], lines["match"], lines["right"], strict=True
    ):
        found.setdefault(index, []).append(
            [
                document,
                clipped(left, _LONGEST_CONTEXT, keep_end=True),
                clipped(match, LONGEST_TERM),
                clipped(right, _LONGEST_CONTEXT),
            ]
        )
    yield from found.items()


def _collocates(
    finder: TermFinder, matcher: Matcher, grams: Grams, wishes: Wishes
) -> Iterator[tuple[int, list[list[Any]]]]:
    if not grams.shape[1]:
        return
    rows = top_collocates(
        finder,
        matcher,
        grams,
        COLLOCATES,
        window=WINDOW,
        min_count=LEAST_TOGETHER,
        stopwords=wishes.stopwords,
    )
    found: dict[int, list[list[Any]]] = {}
    names = shown_terms(rows, finder.counting.attr)
    for index, name, count in zip(rows["index"], names, rows["count"], strict=True):
        found.setdefault(index, []).append([clipped(name, LONGEST_TERM), count])
    yield from found.items()


def _add_trends(
    listing: Listing, finder: TermFinder, matcher: Matcher, grams: Grams, grid: Cells
) -> None:
    """A side's trend lists `counts` for each period; a leading term's has `low` and `high` too."""
    known = np.flatnonzero(grams[0])
    if not len(known):
        return
    matrix = usage_of(finder, matcher, grams[:, known]).by_document
    shape = len(known), len(ROLES), grid.timeline.count
    cells = matrix.tocoo()
    places = cells.col.astype(np.int64) * (grid.count + 1) + grid.of_document[cells.row] + 1
    totals = np.bincount(places, cells.data, len(known) * (grid.count + 1)).astype(np.int64)
    columns = {"counts": totals.reshape(len(known), -1)[:, 1:].reshape(shape).tolist()}
    # An interval takes a pass over the documents, so it is not for every term.
    leading = int(np.count_nonzero(known < listing.leading))
    series = grid.series([""] * leading, columns_of(matrix[:, :leading]))
    for name in ("low", "high"):
        rates = series[name].fill_null(0).round_sig_figs(3).to_numpy()
        columns[name] = rates.reshape(leading, *shape[1:]).tolist()
    for side in np.flatnonzero(grid.words.reshape(shape[1:]).any(axis=1)):
        for at, number in enumerate(known):
            trend = {name: found[at][side] for name, found in columns.items() if at < len(found)}
            listing.uses[number][side]["trend"] = trend
