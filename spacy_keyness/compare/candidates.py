"""The terms that one table ranks, with their counts on both sides."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from spacy_keyness.arrays import Floats, Ints, Mask
from spacy_keyness.stats.association import ASSOCIATIONS
from spacy_keyness.stats.contingency import Table
from spacy_keyness.stats.strata import Stratified
from spacy_keyness.terms.count.minimum import Minimum
from spacy_keyness.terms.count.nesting import cut_counts
from spacy_keyness.terms.stops import Stops
from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.text.terms import Term, Terms, written
from spacy_keyness.wordlists.general import UNLISTED_RATE, GeneralList

COHESION = "g2"
"""The association measure that ranks phrases where there is no reference for them."""


@dataclass(frozen=True, eq=False)
class Candidates:
    terms: Terms
    table: Table
    min_count: int
    q: Floats | None = None
    documents: Table | None = None
    """The same table in documents, where the measure wants it."""
    estimated: tuple[Mask, Mask] | None = None
    """For each side, where a rate or a partial list's bound stands in for a count."""
    cohesion: Floats | None = None
    """The scores of phrases that have no reference."""
    hidden: Mask | None = None
    """The terms that are scored and tested, but never shown."""
    strata: Stratified | None = None

    @cached_property
    def compared(self) -> Table:
        """The table that is scored: with strata, like against like."""
        return self.table if self.strata is None else self.strata.table

    def with_q(self, q: Floats) -> "Candidates":
        return replace(self, q=q)


class Tally(NamedTuple):
    """One side's counts of some terms."""

    counts: Floats | Ints
    size: Floats | int
    listed: FrequencyList | None = None

    @classmethod
    def of_list(cls, listed: FrequencyList, terms: Sequence[Term]) -> "Tally":
        """General language has rates and no counts, so it adds nothing towards a minimum."""
        counts = np.zeros(len(terms)) if listed.is_general else listed.lookup(terms)
        return cls(counts, listed.size, listed)


def listed_terms(
    listed: FrequencyList,
    lengths: range,
    stops: Stops,
    known: Sequence[Term] = (),
    least_rate: float = math.inf,
) -> list[Term]:
    """What a list adds to a table, beside the terms that are known already.

    General language has no end, and adds only the words with `least_rate`.
    """
    have = set(listed.entries_for(known))
    entries: Iterable[Term] = listed.counts
    if isinstance(listed, GeneralList):
        entries = listed.lacking(map(written, known), least_rate)
    return [
        term
        for term in entries
        if len(term) in lengths and term not in have and not (stops and stops.stops(term))
    ]


def list_candidates(
    terms: Sequence[Term], tallies: Sequence[Tally], passed: Mask | bool, minimum: Minimum
) -> tuple[Candidates, Ints]:
    """Where a side is a list: the candidates, and which of the terms they are."""
    totals = np.nan_to_num(tallies[0].counts + tallies[1].counts) * passed
    min_count = minimum.of(totals)
    is_ranked = totals >= min_count
    for (_, _, listed), other in zip(tallies, tallies[::-1], strict=True):
        if isinstance(listed, GeneralList):
            # The most underused words are those that are expected often enough, and hardly occur.
            rare = np.flatnonzero(~is_ranked & passed)
            rates = listed.lookup([terms[row] for row in rare.tolist()]) / listed.size
            expected = rates * np.broadcast_to(other.size, len(terms))[rare]
            is_ranked[rare] = (rates > UNLISTED_RATE) & (expected >= min_count)
    rows = np.flatnonzero(is_ranked)
    chosen = [terms[row] for row in rows.tolist()]
    numbered = Terms.of(chosen)
    found = [
        listed.lookup(chosen) if listed and listed.is_general else counts[rows].astype(np.float64)
        for counts, _, listed in tallies
    ]
    sizes = [size[rows] if isinstance(size, np.ndarray) else size for _, size, _ in tallies]
    bounded, estimated = list(found), np.zeros((2, len(rows)), np.bool_)
    for side, (_, _, listed) in enumerate(tallies):
        if listed:
            other_rates = found[1 - side] / sizes[1 - side]
            bounded[side] = listed.bounded(found[side], numbered, other_rates)
            estimated[side] = (bounded[side] != found[side]) | listed.is_general
    a, b = bounded
    known = np.flatnonzero(~np.isnan(a + b))
    one, other = estimated[:, known]
    table = Table(a, b, *sizes)[known]
    return Candidates(numbered[known], table, min_count, estimated=(one, other)), rows[known]


def cohesive_candidates(
    terms: Terms, counts: Ints, min_count: int, count_runs: Callable[[Any], Ints], words: int
) -> Candidates:
    """Phrases with no reference. `count_runs` gives the count of any run of the terms' words."""
    scores = np.zeros(0)
    if len(terms):
        scores = ASSOCIATIONS[COHESION].score(counts, *cut_counts(terms.grams, count_runs), words)
    return Candidates(terms, Table(counts, 0, words, 0), min_count, cohesion=scores)
