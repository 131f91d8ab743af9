"""Everything that a report says, worked out once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from spacy_keyness.analyses.profile.analysis import profile
from spacy_keyness.compare.design import side_of_documents
from spacy_keyness.compare.sides import Contrast, Sides
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.periods import Timeline
from spacy_keyness.errors import InputError
from spacy_keyness.output.result import Result
from spacy_keyness.reporting.listings import ROLES, Listing, Wishes, grid_of, listings_of
from spacy_keyness.reporting.names import public
from spacy_keyness.terms.count_list import CountList
from spacy_keyness.terms.finder import TermFinder

MOST_GROUPS = 24


@dataclass(frozen=True)
class Findings:
    result: Result
    """Every row of `keywords`."""
    corpus: Corpus | None
    listings: list[list[Listing]]
    """For each comparison, its tables."""
    sides: list[list[dict[str, Any]]]
    """For each comparison and side: `name`, `words`, `docs` and, with dates, `wordsByPeriod`."""
    timeline: Timeline | None
    undated: int
    vocabulary: Result | None
    excerpts: bool
    all_groups: int

    @property
    def has_groups(self) -> bool:
        return "groups" in self.result.meta


def shown_sides(sides: Sides, *, against_each_other: bool) -> Sides:
    """The contrasts that the page has room for, under names that it may show."""
    contrasts = sides.contrasts
    if against_each_other and len(contrasts) == 2:
        # Two groups against each other are one comparison, seen from its two ends.
        contrasts = [replace(contrasts[0], group=None, reference_name=contrasts[1].target_name)]
    elif len(contrasts) > MOST_GROUPS:
        assert sides.corpus is not None
        sizes = sides.corpus.sizes
        words = np.array([sizes[np.asarray(each.target)].sum() for each in contrasts])
        largest = np.sort(np.argsort(-words, kind="stable")[:MOST_GROUPS])
        contrasts = [contrasts[number] for number in largest]
    names = [public(each.target_name) for each in contrasts] + [public(contrasts[0].reference_name)]
    if len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    named = [
        replace(each, target_name=name, reference_name=names[-1], group=each.group and name)
        for each, name in zip(contrasts, names, strict=False)
    ]
    return replace(sides, contrasts=named)


def findings_of(
    every: Result, finder: TermFinder | None, sides: Sides, wishes: Wishes, all_groups: int
) -> Findings:
    corpus, timeline = finder.corpus if finder else None, wishes.timeline
    described, undated = [], 0
    for contrast, sizes in zip(
        sides.contrasts, every.meta.get("groups", [every.meta]), strict=True
    ):
        pair = [
            {
                "name": getattr(contrast, f"{role}_name"),
                "words": sizes[f"{role}_words"],
                "docs": sizes[f"{role}_docs"],
            }
            for role in ROLES
        ]
        if corpus is not None and timeline is not None:
            grid = grid_of(corpus, contrast, timeline, wishes.alpha)
            for number, side in enumerate(pair):
                side["wordsByPeriod"] = grid.words.reshape(len(ROLES), -1)[number].tolist()
            undated = int(np.count_nonzero(timeline.of_document < 0))
        described.append(pair)
    return Findings(
        every,
        corpus,
        listings_of(every, finder, sides.contrasts, wishes),
        described,
        timeline,
        undated,
        _vocabulary(sides, finder),
        wishes.excerpts,
        all_groups,
    )


def _vocabulary(sides: Sides, finder: TermFinder | None) -> Result | None:
    """The profile of both sides, or of the groups. General language has none."""
    options: dict[str, Any] = {}
    if finder is not None:
        counting = finder.counting
        options = {
            "attr": counting.attr,
            "hyphens": counting.hyphens,
            "conflate": counting.conflate,
        }
    first = sides.contrasts[0]
    # Without its notes on reading, which the profile would repeat.
    corpus = None if sides.corpus is None else replace(sides.corpus, notes=())
    try:
        if first.group is not None:
            assert corpus is not None
            return profile(_grouped(corpus, sides.contrasts), by="group", **options)
        sources = []
        for role in ROLES:
            side, name = getattr(first, role), getattr(first, f"{role}_name")
            if isinstance(side, np.ndarray) and corpus is not None:
                sources.append(corpus.select(side, name))
            elif not isinstance(side, CountList):
                sources.append(replace(side, name=name))
        return profile(*sources, **options)
    except InputError:  # as for a list of phrases alone
        return None


def _grouped(corpus: Corpus, contrasts: Sequence[Contrast]) -> Corpus:
    """The corpus with the groups' names for its only field."""
    numbers = np.full(len(corpus.store.layout), len(contrasts))
    for number, contrast in enumerate(contrasts):
        numbers[corpus.rows[side_of_documents(contrast, len(corpus)) == 0]] = number
    names = pl.Series([*(contrast.group for contrast in contrasts), None]).gather(numbers)
    store = replace(corpus.store, fields=pl.DataFrame({"group": names}))
    return replace(corpus, store=store).select(numbers[corpus.rows] < len(contrasts), corpus.name)
