"""How each side uses the report's terms: lines, collocates, sketches and trends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl

from spacy_keyness.analyses.collocates.neighbours import NeighbourOptions, top_collocates
from spacy_keyness.analyses.kwic.lines import Sample, sample_lines
from spacy_keyness.analyses.sketch.partners import shown_partners, top_partners
from spacy_keyness.analyses.trend.series import Cells, term_counts
from spacy_keyness.arrays import Ints, number_rows
from spacy_keyness.compare.comparison import Comparison
from spacy_keyness.compare.options import Selection
from spacy_keyness.compare.sides import Contrast
from spacy_keyness.compare.terminology import TERMS
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.periods import Timeline
from spacy_keyness.output.charts.labels import clipped
from spacy_keyness.output.columns import shown_terms
from spacy_keyness.reporting.content import LONGEST_TERM
from spacy_keyness.reporting.listings import ROLES, Listing
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.relations.finder import relations_of
from spacy_keyness.terms.search.hits import Sought
from spacy_keyness.terms.tables import tables_of
from spacy_keyness.terms.themes.finder import ThemeFinder
from spacy_keyness.text.terms import Grams, joined_grams

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LINES = (8, 4, 1)
"""On each side: for a leading term, for a prominent one, and for any other."""
COLLOCATES, WINDOW, LEAST_TOGETHER = 8, 5, 3
RELATIONS_SHOWN, PARTNERS = 6, 4
"""In the sketch of a leading or prominent word."""
ENTRIES = 15
FEW_GROUPS = 8
"""With more, the reference has no collocates: each time, it is nearly the whole text."""

_LEADING, _FEWEST_LEADING = 100, 8
_PROMINENT_SHARE = 0.2
_LONGEST_CONTEXTS = (90, 90, 40)
_LONGEST_MATCH = 2_000
"""A pair in a relation takes in all the words between its two."""
_MOST_HITS_WALKED = 6_000_000
"""Collocates cost ten steps a hit, so beyond this many hits the commonest terms go without."""


@dataclass(frozen=True)
class Illustrated(Listing):
    """A listing with the uses of its terms."""

    uses: list[list[dict[str, Any]]]
    """For each row and side: any `entries`, `lines`, `collocates`, `sketch` and `trend`."""
    leading: int
    """This many of the first rows get more lines, and intervals for their trends."""
    prominent: int
    """The rows after this many get one short line a side."""

    @classmethod
    def of(cls, listing: Listing, leading: int) -> "Illustrated":
        count, room = len(listing.rows), listing.room
        # The room of a term that is not there pays for another's lines.
        prominent = int(room * _PROMINENT_SHARE) + room - count
        uses: list[list[dict[str, Any]]] = [[{}, {}] for _ in range(count)]
        return cls(**vars(listing), uses=uses, leading=leading, prominent=prominent)

    def tiers(self) -> Ints:
        """For each row, its place in LINES."""
        ends = self.leading, max(self.leading, self.prominent)
        return np.searchsorted(ends, np.arange(len(self.rows)), side="right")


def cells_of(corpus: Corpus, contrast: Contrast, timeline: Timeline, alpha: float) -> Cells:
    """The target's periods, and then the reference's."""
    sides, periods = contrast.of_document, timeline.of_document
    cells = np.where((sides >= 0) & (periods >= 0), sides * timeline.count + periods, -1)
    return Cells(timeline, list(ROLES), cells, corpus.sizes, alpha)


class _Placed(NamedTuple):
    listing: Illustrated
    contrast: Contrast
    terms: Ints
    """Each row's number among the distinct terms of all groups."""


def illustrated(
    listings: list[list[Listing]], comparison: Comparison, timeline: Timeline | None, excerpts: bool
) -> list[list[Illustrated]]:
    leading = max(_LEADING // len(listings), _FEWEST_LEADING)
    found = [[Illustrated.of(listing, leading) for listing in own] for own in listings]
    for of_one_kind in zip(*found, strict=True):
        _illustrate(of_one_kind, comparison, timeline, excerpts)
    return found


def _illustrate(
    listings: Sequence[Illustrated],
    comparison: Comparison,
    timeline: Timeline | None,
    excerpts: bool,
) -> None:
    """One table of each group. A pass over the text serves them all, where it can."""
    finder, options, name = comparison.finder, comparison.options, listings[0].about["terms"]
    if finder is None or not any(len(listing.rows) for listing in listings):
        return
    table, grams = tables_of(finder)[name], []
    for listing, (contrast, _, tables) in zip(listings, comparison.outcomes, strict=True):
        numbers = tables[name].chosen(Selection(top=0))[listing.rows["rank"].to_numpy()]
        grams.append(table.lexicon.grams_of(tables[name].candidates.terms[numbers]))
        if len(numbers):
            _add_company(listing, comparison, contrast, grams[-1])
    distinct, numbers = number_rows(list(joined_grams(grams)))
    terms = np.split(
        numbers, np.cumsum([len(listing.rows) for listing in listings[:-1]], dtype=int)
    )
    placed = list(map(_Placed, listings, comparison.sides.contrasts, terms))
    if excerpts:
        _add_lines(placed, finder.corpus, table.search(distinct), options.seed)
    if timeline is not None:
        by_document = table.usage(distinct).by_document
        for listing, contrast, own in placed:
            known = np.flatnonzero(distinct[0, own])
            cells = cells_of(finder.corpus, contrast, timeline, options.alpha)
            _add_trends(listing, known, by_document[:, own[known]], cells)


def _add_lines(placed: Sequence[_Placed], corpus: Corpus, search: Sought, seed: int) -> None:
    tiers = [listing.tiers() for listing, *_ in placed]
    samples = [
        Sample(side.documents, terms, np.take(LINES, tier) * (counts.to_numpy() > 0))
        for (listing, contrast, terms), tier in zip(placed, tiers, strict=True)
        for side, counts in zip(contrast, listing.rows[list(ROLES)].fill_null(0), strict=True)
    ]
    lines = sample_lines(corpus, search, samples, seed=seed).drop("position")
    for sample, row, document, left, match, right in lines.iter_rows():
        number, side = divmod(sample, len(ROLES))
        line = _line(document, left, match, right, _LONGEST_CONTEXTS[tiers[number][row]])
        placed[number].listing.uses[row][side].setdefault("lines", []).append(line)


def _add_company(
    listing: Illustrated, comparison: Comparison, contrast: Contrast, grams: Grams
) -> None:
    """Entries, collocates and sketches."""
    finder, options, groups = comparison.finder, comparison.options, len(comparison.outcomes)
    assert finder is not None
    table = tables_of(finder)[listing.about["terms"]]
    most_hits = _MOST_HITS_WALKED // groups // len(ROLES)
    nearby = NeighbourOptions(top=COLLOCATES, min_count=LEAST_TOGETHER, stopwords=options.stopwords)
    for side, role in enumerate(ROLES):
        if contrast[side].listed is not None:
            continue
        mask, uses = contrast[side].documents, [sides[side] for sides in listing.uses]
        counts = listing.rows[role].fill_null(0).to_numpy()
        used = np.flatnonzero(counts)
        if isinstance(finder, ThemeFinder):
            makeup = finder.table.makeup
            entries = makeup.counts(mask)
            for use, theme in zip(uses, listing.rows["term"], strict=True):
                use |= _entries(entries[theme], makeup.forms[theme])
        if side and groups > FEW_GROUPS:
            continue
        # The rarest first, and leading terms sooner than their counts would have it.
        cost = counts[used] / np.where(used < listing.leading, 20, 1)
        used = used[np.argsort(cost, kind="stable")]
        fits = np.cumsum(counts[used]) <= most_hits
        for number in used[~fits]:
            uses[number]["tooCommon"] = True
        if len(used := used[fits]):
            search = table.search(grams[:, used])
            rows = top_collocates(finder.within(mask), search, len(used), nearby, WINDOW)
            names = shown_terms(rows, finder.counting.attr)
            for index, name, count in zip(rows["index"], names, rows["count"], strict=True):
                collocate = [clipped(name, LONGEST_TERM), count]
                uses[used[index]].setdefault("collocates", []).append(collocate)
    if finder.corpus.settings["has_trees"] and listing.about["terms"] in ("words", TERMS):
        _add_sketches(listing, finder, contrast)


def _add_sketches(listing: Illustrated, finder: TermFinder, contrast: Contrast) -> None:
    """For each relation: its name, and its partners with their counts. It quotes no wording."""
    relations, rows = relations_of(finder), listing.rows
    numbers = np.flatnonzero((listing.tiers() < len(LINES) - 1) & (rows["n"].to_numpy() == 1))
    words = relations.lexicon.numbers(rows["term"].gather(numbers))
    found = pl.concat(
        top_partners(
            finder.corpus.select(side.documents, ""), relations, words, PARTNERS, LEAST_TOGETHER
        ).with_columns(side=number)
        for number, side in enumerate(contrast)
        if side.listed is None
    )
    # Both sides show the same relations, so that an empty cell means that there is nothing.
    totals = found.group_by("word", "relation").agg(pl.sum("count"))
    shown = totals.sort("count", "relation", descending=[True, False]).filter(
        pl.int_range(pl.len()).over("word") < RELATIONS_SHOWN
    )
    found = shown.drop("count").join(found, ["word", "relation"], maintain_order="left_right")
    row_of = dict(zip(words.tolist(), numbers, strict=True))
    cells = found.select("word", "side", "relation", shown_partners(found).alias("name"), "count")
    for word, side, relation, name, count in cells.iter_rows():
        sketch = listing.uses[row_of[word]][side].setdefault("sketch", [])
        if not sketch or sketch[-1][0] != clipped(relation, LONGEST_TERM):
            sketch.append([clipped(relation, LONGEST_TERM), []])
        sketch[-1][1].append([clipped(name, LONGEST_TERM), count])


def _entries(counts: Mapping[str, int], forms: Mapping[str, str]) -> dict[str, Any]:
    """The commonest, each with its count and any word that it mostly is."""
    shown = [
        [clipped(entry, LONGEST_TERM), count, clipped(forms.get(entry, ""), LONGEST_TERM)]
        for entry, count in islice(counts.items(), ENTRIES)
    ]
    return {"entries": shown, "moreEntries": len(counts) - len(shown)}


def _line(document: int, left: str, match: str, right: str, most: int) -> list[Any]:
    """The document's number in the whole corpus, and the three texts."""
    # Back to a space, so that no word is cut.
    if len(left) > most and (at := left.find(" ", -most, -most // 2)) >= 0:
        left = left[at + 1 :]
    if len(right) > most and (at := right.rfind(" ", most // 2, most)) >= 0:
        right = right[:at]
    return [
        document,
        clipped(left, most, keep_end=True),
        clipped(match, _LONGEST_MATCH),
        clipped(right, most),
    ]


def _add_trends(listing: Illustrated, known: Ints, matrix: "csr_array", cells: Cells) -> None:
    """A side's trend lists `counts` for each period; a leading term's has `low` and `high` too.

    `matrix` is documents × the rows that are `known` in the text.
    """
    if not len(known):
        return
    shape = len(known), len(ROLES), cells.timeline.count
    entries = matrix.tocoo()
    places = entries.col.astype(np.int64) * (cells.count + 1) + cells.of_document[entries.row] + 1
    totals = np.bincount(places, entries.data, len(known) * (cells.count + 1)).astype(np.int64)
    columns = {"counts": totals.reshape(len(known), -1)[:, 1:].reshape(shape).tolist()}
    # An interval takes a pass over the documents, so it is not for every term.
    leading = int(np.count_nonzero(known < listing.leading))
    series = cells.series([""] * leading, term_counts(matrix[:, :leading]))
    for name in ("low", "high"):
        rates = series[name].fill_null(0).round_sig_figs(3).to_numpy()
        columns[name] = rates.reshape(leading, *shape[1:]).tolist()
    for side in np.flatnonzero(cells.words.reshape(shape[1:]).any(axis=1)):
        for at, number in enumerate(known):
            trend = {name: found[at][side] for name, found in columns.items() if at < len(found)}
            listing.uses[number][side]["trend"] = trend
