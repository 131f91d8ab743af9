"""The words in the windows around hits, counted a shard at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, counted_rows, group_rows, stretch_indices, sum_stretches
from spacy_keyness.corpus.copies import Copies
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.terms.search.hits import Hits, Sought, hits_of, next_words
from spacy_keyness.terms.search.query import TermQuery
from spacy_keyness.terms.search.usage import Search
from spacy_keyness.terms.search.wording import Spelled, spelled_in
from spacy_keyness.text.tokens import WORD

Rows = NDArray[np.uint32]
"""Columns of small numbers, and last a count. Rows may repeat."""

_FOLD_ROWS = 4_000_000


@dataclass(frozen=True)
class Window:
    """So many words on each side. Its slots run from left to right, with the term at `left`."""

    left: int
    right: int

    @property
    def offsets(self) -> Ints:
        return np.arange(-self.left, self.right + 1)


@dataclass(frozen=True, eq=False)
class Walk:
    sought: Sought
    kinds: NDArray[np.uint8]
    window: Window
    groups: Ints | None = None
    """For one term: each document's group, by which to keep the counts apart."""
    word_of_type: Ints | None = None
    """With groups: to count each document's words as well."""
    copies: Copies | None = None


@dataclass(frozen=True)
class Walked:
    rows: Rows
    """Columns: the owner (the term or the group), the type, the slot, the count."""
    hits: Ints
    """Of each owner, up to the last that has any."""
    by_document: Rows
    """With groups. Columns: the document, the layer of evidence, the word, its count."""
    spelled: list[Spelled | None]
    """For a typed term: each part's."""


def walk_part(job: Walk, part: Part) -> Walked:
    hits = hits_of(job.sought, part)
    spelled = [] if isinstance(job.sought, Search) else [spelled_in(part, hits)]
    slots, terms, places, types = zip(*_company(job, part, hits), strict=True)
    every_slot = np.repeat(np.array(slots, np.uint8), [len(found) for found in types])
    every_type = np.concatenate(types)
    if job.groups is None or job.word_of_type is None:
        rows = counted_rows([np.concatenate(terms), every_type, every_slot])
        return Walked(rows, np.bincount(hits.terms), rows[:, :0], spelled)
    documents = np.concatenate([part.documents_at(found) for found in places])
    around = slice(len(types[0]), None)
    rows = counted_rows([job.groups.take(documents), every_type, every_slot])
    at, words = np.concatenate(places)[around], job.word_of_type.take(every_type[around])
    layers = job.copies.layers_at(part, at) if job.copies else np.zeros_like(at)
    by_document = counted_rows([documents[around], layers, words])
    by_group = np.bincount(job.groups.take(part.documents_at(hits.firsts)))
    return Walked(rows, by_group, by_document, spelled)


def walked_together(parts: Iterable[Walked], owners: int) -> Walked:
    """The parts as one. Repeated rows are added up whenever they grow many."""
    hits = np.zeros(owners, np.int64)
    rows: list[Rows] = []
    by_document, spelled = [], []
    most = _FOLD_ROWS
    for part in parts:
        hits[: len(part.hits)] += part.hits
        by_document.append(part.by_document)
        spelled += part.spelled
        rows.append(part.rows)
        if sum(held.shape[1] for held in rows) > most:
            *columns, counts = np.hstack(rows)
            distinct, order, offsets = group_rows(columns)
            totals = sum_stretches(counts.take(order), offsets)
            rows = [np.vstack([distinct, totals], dtype=np.uint32, casting="unsafe")]
            most = max(most, 2 * distinct.shape[1])
    return Walked(np.hstack(rows), hits, np.hstack(by_document), spelled)


def _company(job: Walk, part: Part, hits: Hits) -> Iterator[tuple[int, Ints, Ints, Ints]]:
    """`_steps`, but a verb's own particle is no company of it."""
    steps = _steps(job, part.ids, hits)
    yield next(steps)
    if not (isinstance(job.sought, TermQuery) and job.sought.verb):
        yield from steps
        return
    particles = job.sought.verb.particles(part)
    for slot, terms, places, types in steps:
        is_kept = ~np.isin(places, particles)
        yield slot, terms[is_kept], places[is_kept], types[is_kept]


def _steps(job: Walk, ids: Ints, hits: Hits) -> Iterator[tuple[int, Ints, Ints, Ints]]:
    """A slot, and the terms, places and types of the words in it. The hits' own words come first.

    All hits step outwards together, and stop where they meet a neighbour of the same term. So a
    token counts once: for the nearest hit, and for the earlier of two that are equally near.
    """
    left, right = job.window.left, job.window.right
    nodes = _nodes(hits, len(ids))
    terms, firsts, lasts = nodes.terms.astype(np.uint32), nodes.firsts, nodes.lasts
    inside, spans = stretch_indices(firsts, lasts - firsts + 1), lasts - firsts + 1
    words = np.flatnonzero(job.kinds.take(ids.take(inside)) == WORD)
    yield left, np.repeat(terms, spans).take(words), inside[words], ids.take(inside[words])

    # A term's nodes have a gap between each two and at both ends. Each is open from low to high.
    leftward = np.arange(len(terms)) + terms
    rightward = leftward + 1
    gaps = int(rightward.max(initial=0)) + 1
    low, high, owners = np.full(gaps, -1), np.full(gaps, len(ids)), np.zeros(gaps, np.uint32)
    low[rightward], high[leftward] = lasts, firsts
    owners[rightward] = owners[leftward] = terms
    for distance in range(1, max(left, right) + 1):
        if distance <= right and len(lasts):
            lasts, types, found = next_words(ids, job.kinds, lasts, 1)
            kept = np.flatnonzero(found & (lasts < high.take(rightward)))
            rightward, lasts = rightward.take(kept), lasts.take(kept)
            low[rightward] = lasts
            yield left + distance, owners.take(rightward), lasts, types.take(kept)
        if distance <= left and len(firsts):
            firsts, types, found = next_words(ids, job.kinds, firsts, -1)
            kept = np.flatnonzero(found & (firsts > low.take(leftward)))
            leftward, firsts = leftward.take(kept), firsts.take(kept)
            high[leftward] = firsts
            yield left - distance, owners.take(leftward), firsts, types.take(kept)


def _nodes(hits: Hits, tokens: int) -> Hits:
    """The hits term by term, with those that overlap made one."""
    if hits.terms.any():
        hits = hits.take(group_rows([hits.terms])[1])
    shift = hits.terms.astype(np.int64) * tokens
    reach = np.maximum.accumulate(hits.lasts + shift)
    is_apart = (hits.firsts + shift)[1:] > reach[:-1]
    if is_apart.all():
        return hits
    opening = hits.take(np.flatnonzero(np.append(True, is_apart)))
    return Hits(opening.terms, opening.firsts, (reach - shift)[np.append(is_apart, True)])
