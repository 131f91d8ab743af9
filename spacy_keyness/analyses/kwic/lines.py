"""Concordance lines: which hits to show, and the wording around them.

`sample_lines` serves many known terms at once.
"""

from dataclasses import dataclass
from itertools import pairwise
from operator import add

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask, highest, offsets_of, run_offsets, stretch_indices
from spacy_keyness.corpus.contractions import contracted
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.store import Part, Store
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.lexicon import lexicon_of
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.search.hits import MOST_MARKS, Hits, Sought, hits_of, next_words
from spacy_keyness.terms.search.usage import Search
from spacy_keyness.text.terms import Grams
from spacy_keyness.text.tokens import PARAGRAPH_END, WORD

SORTS = ("position", "left", "right", "match")
PARAGRAPH_MARK = "¶"
_TEXTS = dict.fromkeys(("doc", "left", "match", "right"), pl.String())
SCHEMA = pl.Schema([*_TEXTS.items(), ("position", pl.Int64())])

_SORT_DEPTH = 4
_NO_WORD = np.iinfo(np.uint32).max
_TERM, _DOCUMENT, _FIRST, _LAST, _KEYS = range(5)
_FEW_LINES = 1_000
_GAPS = np.array(["", " ", f" {PARAGRAPH_MARK} "], object)


@dataclass(frozen=True, eq=False)
class Order:
    """How hits are ranked. Ties go by their place in the corpus."""

    sort: str = "position"
    """One of SORTS, or "field"."""
    ranks: Ints | None = None
    """Each type's place in the alphabet or, for a field, each document's."""

    @classmethod
    def by_words(cls, sort: str, corpus: Corpus) -> "Order":
        is_plain = sort == "position"
        return cls(sort, None if is_plain else lexicon_of(corpus.store, "lower", {}).of_type)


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
    start = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    return _scrambled(corpus.rows.astype(np.uint64) + start)


def pick(job: Picking, part: Part, hits: Hits) -> NDArray[np.int64]:
    """The part's candidates. Columns: term, document, first and last token in it, keys, lot."""
    lots = np.zeros(len(hits.firsts), np.int64)
    if job.lots is not None:
        documents = part.documents_at(hits.firsts)
        places = hits.firsts - part.offsets.take(documents - part.documents.start)
        spans = (places << 8) + (hits.lasts - hits.firsts)
        lots = (_scrambled(job.lots.take(documents) + spans.view(np.uint64)) >> 24).view(np.int64)
        kept = np.sort(_lowest_of_each(hits.terms, lots, job.count))
        hits, lots = hits.take(kept), lots.take(kept)
    hits, keys = _keyed(job, part, hits, job.count if job.lots is None else 0)
    documents = part.documents_at(hits.firsts)
    starts = part.offsets.take(documents - part.documents.start)
    columns = [hits.terms, documents, hits.firsts - starts, hits.lasts - starts, *keys]
    return np.array([*columns, lots[: len(documents)]], np.int64)


def ranked(job: Picking, candidates: list[NDArray[np.int64]]) -> NDArray[np.int64]:
    """The picks of the whole corpus, term by term and in order."""
    picks = np.hstack(candidates)
    if job.lots is not None:
        picks = picks[:, np.sort(_lowest_of_each(picks[_TERM], picks[-1], job.count))]
    picks = picks[:, np.lexsort([*picks[_KEYS:-1][::-1], picks[_TERM]])]
    return picks[:, : job.count or None] if job.lots is None else picks


def sample_lines(
    finder: TermFinder,
    matcher: Matcher,
    grams: Grams,
    count: int,
    *,
    seed: int = 0,
    window: int = 10,
) -> pl.DataFrame:
    """A seeded sample of `count` lines for each of many distinct terms, in one search.

    The columns are `index` (the term's column in `grams`), `document` (its row in the corpus),
    and kwic's. Each term gets the lines that `kwic(sample=count)` gives it.
    """
    corpus = finder.corpus
    search = Search(finder.lexicon, matcher, grams)
    job = Picking(search, corpus.store.kinds, Order(), count, lots_of(corpus, seed))
    picks = ranked(job, list(corpus.map(_pick_in_part, job)))
    numbers = pl.DataFrame({"index": picks[_TERM], "document": picks[_DOCUMENT]})
    return numbers.hstack(lines_at(corpus, picks, window, taken=tuple(numbers.columns)))


def _pick_in_part(job: Picking, part: Part) -> NDArray[np.int64]:
    return pick(job, part, hits_of(job.sought, part))


def _scrambled(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64. Lots drawn from places make a sample the same however the work is divided."""
    values = values * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values ^= values >> shift
        values *= np.uint64(factor)
    return values ^ (values >> np.uint64(31))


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
        for _ in range(1 if sort == "field" else _SORT_DEPTH):
            if sort == "field":
                key = ranks.take(part.documents_at(hits.firsts))
            else:
                step = -1 if sort == "left" else 1
                onward, types, found = next_words(part.ids, job.kinds, places, step)
                key, places = ranks.take(types), np.where(found, onward, places)
                key[~found] = _NO_WORD
            keys.append(key)
            if 0 < count < len(key):
                kept = _still_in(keys, count)
                hits, places = hits.take(kept), places.take(kept)
                keys = [key.take(kept) for key in keys]
    if 0 < count < len(hits.firsts):
        kept = np.sort(np.lexsort(keys[::-1])[:count]) if keys else np.arange(count)
        hits, keys = hits.take(kept), [key.take(kept) for key in keys]
    return hits, keys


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


def lines_at(
    corpus: Corpus, picks: NDArray[np.int64], window: int, taken: tuple[str, ...] = ()
) -> pl.DataFrame:
    """The lines of these picks, with their documents' fields. Only those documents are read."""
    store = corpus.store
    order = np.lexsort([picks[_FIRST], picks[_DOCUMENT]])
    documents = picks[_DOCUMENT].take(order)
    chosen = np.zeros(len(corpus), np.bool_)
    chosen[documents] = True
    spans = np.array([np.cumsum(chosen).take(documents) - 1, *picks[_FIRST:_KEYS].take(order, 1)])
    cells: list[str] = []
    positions: list[Ints] = [order[:0]]
    job = store.kinds == WORD, spans, window
    is_brief = len(order) < _FEW_LINES
    for windows in corpus.select(chosen, corpus.name).map(_windows_in, job, brief=is_brief):
        cells += _worded(store, windows)
        positions.append(windows.positions)
    back = np.argsort(order)
    lines = [
        pl.Series(name, [cells[3 * line + slot] for line in back.tolist()], pl.String)
        for slot, name in enumerate(("left", "match", "right"))
    ]
    fields = store.fields[corpus.rows.take(picks[_DOCUMENT])]
    own = (*SCHEMA, *taken)
    names = {name: f"field_{name}" if name in own else name for name in fields.columns}
    others = [field.alias(names[field.name]) for field in fields if field.name != "id"]
    position = pl.Series("position", np.concatenate(positions).take(back))
    return pl.DataFrame([fields["id"].alias("doc"), *lines, position, *others])


@dataclass(frozen=True)
class _Windows:
    ids: Ints
    spaces: NDArray[np.bool_]
    lengths: Ints
    """Three for each line: its tokens to the left, in the match and to the right."""
    positions: Ints


def _windows_in(job: tuple[Mask, NDArray[np.int64], int], part: Part) -> _Windows:
    """It reads the shard where the lines are, rather than copy their whole documents."""
    is_word, spans, window = job
    ids = part.shard.ids
    start, end = spans[0].searchsorted([part.documents.start, part.documents.stop])
    documents = spans[0, start:end] - part.documents.start
    opening = part.starts.take(documents)
    closing = opening + part.lengths.take(documents) - 1
    firsts, lasts = spans[1:, start:end] + opening
    steps = np.arange(1, 4 * window + min(window, MOST_MARKS) + 1)

    def reach(around: Ints) -> Ints:
        """How many tokens it takes to have `window` words."""
        words = is_word.take(ids.take(around, mode="clip")).cumsum(axis=1, dtype=np.int16)
        return np.minimum((words < window).sum(axis=1) + 1, len(steps))

    lefts = np.maximum(firsts - reach(firsts[:, None] - steps), opening)
    rights = np.minimum(lasts + reach(lasts[:, None] + steps) + 1, closing)
    places = stretch_indices(lefts, rights - lefts)
    positions, counted, words = [], 0, 0
    for document_start, first in zip(opening.tolist(), firsts.tolist(), strict=True):
        if document_start > counted:
            counted, words = document_start, 0
        words += int(np.count_nonzero(is_word.take(ids[counted:first])))
        counted = first
        positions.append(words)
    lengths = np.array([firsts - lefts, lasts + 1 - firsts, rights - lasts - 1]).T.ravel()
    spaces = part.shard.spaces.take(places)
    return _Windows(ids.take(places), spaces, lengths, np.array(positions, np.int64))


def _worded(store: Store, windows: _Windows) -> list[str]:
    """Three texts for each line."""
    gaps = _GAPS.take(np.where(windows.ids == PARAGRAPH_END, 2, windows.spaces)).tolist()
    pieces = list(map(add, store.types["text"].gather(windows.ids).to_list(), gaps))
    offsets = offsets_of(windows.lengths)
    if found := contracted(store, windows.ids):
        lines, matches = set(offsets[::3].tolist()), set(offsets[1::3].tolist())
        for place, written in found:
            if place + 1 not in lines:
                # A match on either word shows the whole contraction.
                pair = ["", written] if place + 1 in matches else [written, ""]
                pieces[place : place + 2] = pair[0], pair[1] + gaps[place + 1]
    bounds = pairwise(offsets.tolist())
    return ["".join(pieces[start:end]).strip(" ") for start, end in bounds]
