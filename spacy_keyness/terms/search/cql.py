"""A CQL query as something to search for, and the choice between that and a typed term."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.corpus.trees import check_trees
from spacy_keyness.notes import Notes
from spacy_keyness.terms.automaton import Choice, Expression, Repeat, Token, extent, tests_in
from spacy_keyness.terms.conditions import Tester
from spacy_keyness.terms.cql import MAX_TOKENS, Cql, is_cql, parse_cql
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.matcher import SpanMatcher
from spacy_keyness.terms.relations.arrows import is_arrow
from spacy_keyness.terms.search.hits import Hits, Query
from spacy_keyness.terms.search.query import parse_query
from spacy_keyness.terms.tree_conditions import TreeTester
from spacy_keyness.text.tokens import BOUNDARY, BOUNDARY_TYPES, PIECE, SENTENCE_END

_SAMPLE = 5_000
_MOST_REMEMBERED = 16


def query_for(finder: TermFinder, text: str | None, notes: Notes) -> Query:
    """CQL if the text starts with [, a relation if it has an arrow, or else a typed term."""
    if not isinstance(text, str):
        return parse_query(finder, text, notes)
    if is_arrow(text):  # its notes depend on the documents, so it is not remembered
        from spacy_keyness.terms.search.arrow import arrow_query

        return arrow_query(finder, text, notes)
    # People ask for one term's lines again and again: sorted, sampled, for each side.
    known: dict[Hashable, tuple[Query, Notes]] = finder.corpus.store.remember("queries", dict)
    counting = finder.counting
    plain = replace(counting, conflate=None, pattern=None)
    key = text, finder.conflation.key, counting.own_patterns, plain
    if (found := known.get(key)) is None:
        if len(known) >= _MOST_REMEMBERED:
            known.clear()
        said = Notes()
        found = known[key] = (cql_query if is_cql(text) else parse_query)(finder, text, said), said
    for note in found[1].texts():
        notes.add(note)
    return found[0]


@dataclass(frozen=True, eq=False)
class CqlQuery:
    term: str
    is_unknown = False
    must_fit = False


@dataclass(frozen=True, eq=False)
class _TypeQuery(CqlQuery):
    matcher: SpanMatcher
    strategy: str
    anchor: NDArray[np.uint32]
    """Every match has a token of one of these types..."""
    distances: range
    """...so many tokens after its start."""

    def is_rare_in(self, corpus: Corpus) -> bool:
        return corpus.is_rare(self.anchor)

    def hits(self, part: Part) -> Hits:
        places = part.places_of(self.anchor)
        return self.hits_around(places, part.ids, part.offsets - 1) if len(places) else _none()

    def hits_around(self, places: Ints, ids: Ints, edges: Ints) -> Hits:
        starts = self.matcher.starts_before(ids, places, self.distances, edges)
        ends = self.matcher.ends(ids, starts, edges, longest=self.strategy == "longest")
        found = np.flatnonzero(ends >= 0)
        found = found[_counted(ends.take(found), self.strategy)]
        return Hits(np.zeros(len(found), np.int64), starts.take(found), ends.take(found))


@dataclass(frozen=True, eq=False)
class _TreeQuery(CqlQuery):
    """In each part it is a query over types, which are the sorts of token that it tells apart."""

    cql: Cql
    tester: TreeTester
    stops: Mask
    skipped: Mask

    def is_rare_in(self, corpus: Corpus) -> bool:
        return False

    def hits(self, part: Part) -> Hits:
        if not len(part.ids):
            return _none()
        ids, types, passing = self.tester.sorts(part)
        query = _over_types(self.cql, passing, self.stops[types], self.skipped[types], ids)
        is_anchor = np.isin(np.arange(len(types)), query.anchor)
        return query.hits_around(np.flatnonzero(is_anchor.take(ids)), ids, part.offsets - 1)


def _none() -> Hits:
    return Hits(*np.zeros((3, 0), np.int64))


def _counted(lasts: Ints, strategy: str) -> Mask:
    """Which matches are hits, given their ends in the order of their starts."""
    is_hit = np.ones(len(lasts), np.bool_)
    if strategy == "shortest":
        is_hit[:-1] = lasts[:-1] < np.minimum.accumulate(lasts[::-1])[::-1][1:]
    elif strategy == "longest":
        is_hit[1:] = lasts[1:] > np.maximum.accumulate(lasts)[:-1]
    elif strategy == "standard":
        order = np.argsort(lasts, kind="stable")
        is_hit[order[1:]] = np.diff(lasts.take(order)) > 0
    return is_hit


def cql_query(finder: TermFinder, text: str, notes: Notes) -> _TypeQuery | _TreeQuery:
    cql, store = parse_cql(text), finder.corpus.store
    if cql.has_bare_values:
        notes.add("A value with no attribute is a word: the spelling, with its capitals.")
    if cql.rule:
        notes.add(cql.rule)
    stops, skipped = store.kinds == BOUNDARY, store.kinds == PIECE
    if cql.within != "sentence":
        skipped[SENTENCE_END if cql.within == "paragraph" else slice(len(BOUNDARY_TYPES))] = True
    if not cql.needs_trees:
        return _over_types(cql, Tester(store, notes).passing, stops, skipped, store.shards[0].ids)
    check_trees(store.settings, finder.corpus.name)
    tester = TreeTester(store, tests_in(cql.expression), (stops, skipped), notes)
    return _TreeQuery(cql.text, cql, tester, stops, skipped)


def _over_types(
    cql: Cql, passing: Callable[[Any], Mask], stops: Mask, skipped: Mask, ids: Ints
) -> _TypeQuery:
    """`ids` are some of the text, to tell which types are rare."""
    matcher = SpanMatcher(cql.expression, cql.longest, passing, stops, skipped)
    sample = ids[:: len(ids) // _SAMPLE + 1].astype(np.intp)

    def cost(anchor: _Anchor) -> float:
        # Among types that are too rare for the sample, fewer are quicker to look up.
        share = np.count_nonzero(anchor.types) / len(anchor.types)
        return (np.count_nonzero(anchor.types.take(sample)) + share) * (1 + anchor.most)

    anchors = _anchors(cql.expression, passing, cost)
    types, least, most = min([_Anchor(matcher.may_start, 0, 0), *anchors], key=cost)
    anchor = np.flatnonzero(types & ~(stops | skipped)).astype(np.uint32)
    return _TypeQuery(
        cql.text, matcher, cql.strategy, anchor, range(least, min(most + 1, MAX_TOKENS))
    )


class _Anchor(NamedTuple):
    """A token that a match must have, and the fewest and the most tokens before it."""

    types: Mask
    least: int
    most: int


def _anchors(
    expression: Expression, passing: Callable[[Any], Mask], cost: Callable[[_Anchor], float]
) -> list[_Anchor]:
    if isinstance(expression, Token):
        return [] if expression.test is None else [_Anchor(passing(expression.test), 0, 0)]
    if isinstance(expression, Repeat):
        return _anchors(expression.body, passing, cost) if expression.least else []
    of_parts = [_anchors(part, passing, cost) for part in expression.parts]
    if isinstance(expression, Choice):
        if not all(of_parts):
            return []
        types, leasts, mosts = zip(*(min(each, key=cost) for each in of_parts), strict=True)
        return [_Anchor(reduce(or_, types), min(leasts), max(mosts))]
    anchors, least, most = [], 0, 0
    for part, found in zip(expression.parts, of_parts, strict=True):
        anchors += [_Anchor(it.types, it.least + least, it.most + most) for it in found]
        shortest, longest = extent(part, MAX_TOKENS)
        least, most = least + shortest, min(most + longest, MAX_TOKENS)
    return anchors
