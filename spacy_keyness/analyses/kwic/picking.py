"""Which hits become lines, and in what order."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, highest, run_offsets, stretch_indices
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.terms.lexicon import lexicon_of
from spacy_keyness.terms.search.hits import Hits, Sought, next_words
from spacy_keyness.terms.search.wording import scrambled
from spacy_keyness.text.tokens import MARK, WORD

SORTS = ("position", "left", "right", "match")
TERM, DOCUMENT, FIRST, LAST, _KEYS = range(5)

_SORT_DEPTH = 4
_NO_WORD = np.iinfo(np.uint32).max


@dataclass(frozen=True, eq=False)
class Order:
    """How hits are ranked. Ties go by their place in the corpus."""

    sort: str = "position"
    """One of SORTS, or "field"."""
    ranks: Ints | None = None
    """Each type's place in the alphabet or, for a field, each document's."""

    @classmethod
    def by_words(cls, sort: str, corpus: Corpus) -> "Order":
        store = corpus.store
        if sort == "match":
            # Punctuation may be part of a match. A hyphen is only another way to write a space.
            is_ranked = pl.col("kind").is_in([WORD, MARK])
            ranks = pl.when(is_ranked).then(pl.col("text").str.to_lowercase().rank("dense"))
            ranked = store.remember("match ranks", lambda: store.types.select(ranks.fill_null(0)))
            return cls(sort, ranked.to_series().to_numpy())
        return cls(sort, None if sort == "position" else lexicon_of(store, "lower", {}).of_type)


@dataclass(frozen=True, eq=False)
class Picking:
    """Which hits become lines."""

    sought: Sought
    kinds: NDArray[np.uint8]
    order: Order
    count: int
    """How many of each term; 0 for all."""
    lots: NDArray[np.uint64] | None = None
    """For a sample: a seed for each document. Without it, the first in the order are picked."""


def lots_of(corpus: Corpus, seed: int) -> NDArray[np.uint64]:
    """Lots drawn from places make a sample the same however the work is divided."""
    start = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    return scrambled(corpus.rows.astype(np.uint64) + start)


def pick(job: Picking, part: Part, hits: Hits) -> NDArray[np.int64]:
    """The part's candidates. Columns: term, document, first and last token in it, keys, lot."""
    lots = np.zeros(len(hits.firsts), np.int64)
    if job.lots is not None:
        documents = part.documents_at(hits.firsts)
        places = hits.firsts - part.offsets.take(documents - part.documents.start)
        high, low = np.divmod(hits.lasts - hits.firsts, 256)
        spans = (high << 48) + (places << 8) + low
        lots = (scrambled(job.lots.take(documents) + spans.view(np.uint64)) >> 24).view(np.int64)
        kept = np.sort(_lowest_of_each(hits.terms, lots, job.count))
        hits, lots = hits.take(kept), lots.take(kept)
    hits, keys = _keyed(job, part, hits, job.count if job.lots is None else 0)
    documents = part.documents_at(hits.firsts)
    starts = part.offsets.take(documents - part.documents.start)
    columns = [hits.terms, documents, hits.firsts - starts, hits.lasts - starts, *keys]
    return np.array([*columns, lots[: len(documents)]], np.int64)


def ranked(job: Picking, candidates: list[NDArray[np.int64]]) -> NDArray[np.int64]:
    """The picks of the whole corpus, term by term and in order."""
    # A part with shorter matches has fewer keys for them. The words after them and the lot follow.
    most = max(map(len, candidates))
    picks = np.hstack(
        [
            each
            if len(each) == most
            else np.insert(each, [-_SORT_DEPTH] * (most - len(each)), 0, 0)
            for each in candidates
        ]
    )
    if job.lots is not None:
        picks = picks[:, np.sort(_lowest_of_each(picks[TERM], picks[-1], job.count))]
    order = np.lexsort([*picks[_KEYS:-1][::-1], picks[TERM]])
    return picks[:, order[: job.count or None] if job.lots is None else order]


def _lowest_of_each(terms: Ints, lots: Ints, count: int) -> Ints:
    """The indices of each term's `count` lowest lots, which have 40 bits."""
    rows = np.arange(len(lots))
    if len(lots) <= count:
        return rows
    # Lots are uniform, so a bound that nearly always leaves enough spares most of the sorting.
    sizes = np.bincount(terms)
    bounds = np.minimum((2 * count + 20) / np.maximum(sizes, 1), 1) * 2.0**40
    likely = np.flatnonzero(lots < bounds.take(terms))
    if (np.bincount(terms.take(likely), minlength=len(sizes)) >= np.minimum(sizes, count)).all():
        rows = likely
    rows = rows[np.lexsort([lots.take(rows), terms.take(rows)])]
    offsets = run_offsets(terms.take(rows))
    return rows.take(stretch_indices(offsets[:-1], np.minimum(np.diff(offsets), count)))


def _keyed(job: Picking, part: Part, hits: Hits, count: int) -> tuple[Hits, list[Ints]]:
    """The first `count` hits in the order, and their keys. Each key narrows down the next."""
    sort, ranks = job.order.sort, job.order.ranks
    keys: list[Ints] = []
    if ranks is not None:
        places = {"left": hits.firsts, "right": hits.lasts}.get(sort, hits.firsts - 1)
        depth = 1 if sort == "field" else _SORT_DEPTH
        is_in_match = sort == "match"
        while depth:
            if sort == "field":
                key = ranks.take(part.documents_at(hits.firsts))
            elif is_in_match:
                key, places = _next_in_match(part.ids, ranks, places, hits.lasts)
            else:
                step = -1 if sort == "left" else 1
                onward, types, found = next_words(part.ids, job.kinds, places, step)
                key, ended = ranks.take(types), np.flatnonzero(~found)
                key[ended], onward[ended] = _NO_WORD, places.take(ended)
                places = onward
            keys.append(key)
            if 0 < count < len(key):
                kept = _still_in(keys, count)
                hits, places = hits.take(kept), places.take(kept)
                keys = [key.take(kept) for key in keys]
            is_in_match = is_in_match and bool((places < hits.lasts).any())
            depth -= not is_in_match
    if 0 < count < len(hits.firsts):
        kept = np.sort(np.lexsort(keys[::-1])[:count]) if keys else np.arange(count)
        hits, keys = hits.take(kept), [key.take(kept) for key in keys]
    return hits, keys


def _next_in_match(ids: Ints, ranks: Ints, places: Ints, lasts: Ints) -> tuple[Ints, Ints]:
    """The rank and place of the next token that has a rank; 0 once the match is over."""
    key, places = np.zeros(len(places), ranks.dtype), places.copy()
    moving = np.flatnonzero(places < lasts)
    while len(moving):
        places[moving] = onward = places.take(moving) + 1
        key[moving] = found = ranks.take(ids.take(onward))
        moving = moving[(found == 0) & (onward < lasts.take(moving))]
    return key, places


def _still_in(keys: list[Ints], count: int) -> Ints:
    """The rows that may be among the first `count`: all before the last tie, and its best."""
    tied = np.ones(len(keys[0]), np.bool_)
    for key in keys[:-1]:
        tied &= key == key[tied].max()
    if tied.all():
        return highest(~keys[-1], count)
    rows = np.flatnonzero(tied)
    tied[rows.take(highest(~keys[-1].take(rows), count - (len(tied) - len(rows))))] = False
    return np.flatnonzero(~tied)
