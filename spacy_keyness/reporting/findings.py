"""Everything that a report says, worked out once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from spacy_keyness.analyses.keywords.analysis import KeywordsMeta
from spacy_keyness.analyses.profile.analysis import ProfileMeta, profile
from spacy_keyness.compare.comparison import Comparison
from spacy_keyness.compare.sides import Contrast, Sides
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.periods import PERIODS, Timeline, timeline_of
from spacy_keyness.errors import InputError
from spacy_keyness.notes import Notes
from spacy_keyness.output.groups import largest
from spacy_keyness.output.names import public
from spacy_keyness.output.result import Result
from spacy_keyness.reporting.listings import listings_of
from spacy_keyness.reporting.spellings import Spellings
from spacy_keyness.reporting.uses import Illustrated, cells_of, illustrated
from spacy_keyness.terms.options import WordOptions

MOST_GROUPS = 24
MOST_PERIODS = 120


@dataclass(frozen=True)
class Findings:
    result: Result[KeywordsMeta]
    """Every row of `keywords`."""
    corpus: Corpus | None
    listings: list[list[Illustrated]]
    """For each comparison, its tables."""
    sides: list[list[dict[str, Any]]]
    """For each comparison and side: `name`, `words`, `docs` and, with dates, `wordsByPeriod`."""
    timeline: Timeline | None
    undated: int
    vocabulary: Result[ProfileMeta] | None
    excerpts: bool
    all_groups: int
    spellings: Spellings

    @property
    def has_groups(self) -> bool:
        return "groups" in self.result.meta

    @property
    def has_sketches(self) -> bool:
        return any("sketch" in use for it in self.all_listings for uses in it.uses for use in uses)

    @property
    def all_listings(self) -> list[Illustrated]:
        return [listing for listings in self.listings for listing in listings]


def timeline_for(corpus: Corpus, period: str | None, notes: Notes) -> Timeline | None:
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
        notes.add(f"A trend has at most {MOST_PERIODS} periods, so they are {timeline.period}s.")
    return timeline if 1 < timeline.count <= MOST_PERIODS else None


def shown_sides(sides: Sides, *, against_each_other: bool) -> tuple[Sides, dict[str, str]]:
    """The contrasts that the page has room for, and what it calls their targets."""
    contrasts = sides.contrasts
    if against_each_other and len(contrasts) == 2:
        # Two groups against each other are one comparison, seen from its two ends.
        contrasts = [Contrast(contrasts[0].target, contrasts[1].target)]
        sides = replace(sides, are_groups=False)
    elif len(contrasts) > MOST_GROUPS:
        contrasts = largest(contrasts, MOST_GROUPS, lambda it: sides.size_of(it.target)[0] or 0)
    names = [public(target.name) for target, _ in contrasts] + [public(contrasts[0].reference.name)]
    if len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    named = [
        Contrast(replace(target, name=name), replace(reference, name=names[-1]))
        for (target, reference), name in zip(contrasts, names, strict=False)
    ]
    renamed = {target.name: name for (target, _), name in zip(contrasts, names, strict=False)}
    return replace(sides, contrasts=named), renamed


def findings_of(
    every: Result[KeywordsMeta],
    comparison: Comparison,
    timeline: Timeline | None,
    excerpts: bool,
    all_groups: int,
) -> Findings:
    sides, corpus = comparison.sides, comparison.sides.corpus
    described, undated = [], 0
    for contrast in sides.contrasts:
        pair: list[dict[str, Any]] = [
            dict(zip(("name", "words", "docs"), (side.name, *sides.size_of(side)), strict=True))
            for side in contrast
        ]
        if corpus is not None and timeline is not None:
            words = cells_of(corpus, contrast, timeline, comparison.options.alpha).words
            for side, by_period in zip(pair, words.reshape(len(pair), -1).tolist(), strict=True):
                side["wordsByPeriod"] = by_period
            undated = int(np.count_nonzero(timeline.of_document < 0))
        described.append(pair)
    spellings = Spellings(comparison.finder)
    listings = illustrated(listings_of(every, spellings), comparison, timeline, excerpts)
    vocabulary = _vocabulary(comparison)
    if vocabulary is not None and sides.are_groups:
        vocabulary.meta["colour_order"] = every.meta["colour_order"]
    return Findings(
        every,
        corpus,
        listings,
        described,
        timeline,
        undated,
        vocabulary,
        excerpts,
        all_groups,
        spellings,
    )


def _vocabulary(comparison: Comparison) -> Result[ProfileMeta] | None:
    """The profile of both sides, or of the groups. General language has none."""
    sides, options = comparison.sides, {}
    if sides.corpus is not None:
        options = comparison.counting.part(WordOptions).values()
        # Without its notes on reading, which the profile would repeat.
        sides = replace(sides, corpus=replace(sides.corpus, notes=()))
    try:
        if sides.are_groups and sides.corpus is not None:
            return profile(_grouped(sides.corpus, sides.contrasts), by="group", **options)
        # A list as it was read, and not as it was made comparable.
        sources: list[Any] = [
            replace(sides.sources[-number], name=side.name)
            if side.listed
            else sides.source_of(side)
            for number, side in enumerate(sides.contrasts[0])
            if not (side.listed and side.listed.is_general)
        ]
        return profile(*sources, **options)
    except InputError:  # as for a list of phrases alone
        return None


def _grouped(corpus: Corpus, contrasts: Sequence[Contrast]) -> Corpus:
    """The corpus with the groups' names for its only field."""
    numbers = np.full(len(corpus.store.layout), len(contrasts))
    for number, contrast in enumerate(contrasts):
        numbers[corpus.rows[contrast.target.documents]] = number
    names = pl.Series([*(contrast.target.name for contrast in contrasts), None]).gather(numbers)
    store = replace(corpus.store, fields=pl.DataFrame({"group": names}))
    return replace(corpus, store=store).select(numbers[corpus.rows] < len(contrasts), corpus.name)
