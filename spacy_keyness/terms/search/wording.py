"""How hits are written in the text, and how often in each way.

`spelled_in` goes beside any work on a part's hits, and `spellings_of` adds the parts up.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask, count_rows, offsets_of, run_offsets, stretch_indices
from spacy_keyness.corpus.contractions import contracted
from spacy_keyness.corpus.storage.store import Part, Store
from spacy_keyness.terms.search.hits import Hits
from spacy_keyness.text.tokens import PARAGRAPH_END, SENTENCE_END

PARAGRAPH_MARK = "¶"
MOST_SPELLINGS = 1_000

Hashes = NDArray[np.uint64]

_FEW_HITS = 32
_MOST_RUNS = 3 * MOST_SPELLINGS
"""Runs of types, of which several may be one spelling with different tags."""
_BASE = 0xD6E8FEB86659FD93


class Wording:
    """Tokens as text, with the offsets at which each one `starts` and `ends`."""

    def __init__(
        self, store: Store, ids: Ints, spaces: Mask, paragraph: str = f" {PARAGRAPH_MARK} "
    ) -> None:
        kinds = np.where(ids == PARAGRAPH_END, 2, spaces)
        gaps = np.array(["", " ", paragraph], object).take(kinds).tolist()
        texts = store.types["text"][ids].to_list()
        pairs = contracted(store, ids)
        for place, written in pairs:
            texts[place : place + 2], gaps[place] = (written, ""), ""
        pieces = [""] * (2 * len(texts))
        pieces[::2], pieces[1::2] = texts, gaps
        self.text = "".join(pieces)
        offsets = offsets_of(np.fromiter(map(len, pieces), np.int64, len(pieces)))
        self.starts, self.ends = offsets[:-1:2], offsets[1::2]
        # Either word of a contraction stands for all of it.
        for place, _ in pairs:
            self.starts[place + 1] = self.starts[place]

    def between(self, starts: Ints, ends: Ints) -> list[str]:
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]


def covered(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """The places that these stretches cover, each once, and where each stretch starts among them.

    `starts` ascend. However far the stretches overlap, this is no more than the text.
    """
    reach = np.maximum.accumulate(ends)
    fresh = np.maximum(starts, np.append(starts[:1], reach[:-1]))
    lengths = reach - fresh
    return stretch_indices(fresh, lengths), np.add(offsets_of(lengths)[:-1], starts - fresh)


def scrambled(values: Hashes) -> Hashes:
    """SplitMix64."""
    values = values * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values ^= values >> shift
        values *= np.uint64(factor)
    return values ^ (values >> np.uint64(31))


def in_shard(part: Part, places: Ints) -> Ints:
    """Where these ascending places are in the shard, which is read without copying the part."""
    shifts = part.starts - part.offsets[:-1]
    if shifts[0] == shifts[-1]:
        return places + shifts[0] if shifts[0] else places
    return places + np.repeat(shifts, np.diff(places.searchsorted(part.offsets)))


def fingerprints(part: Part, hits: Hits, of_type: Hashes | None = None) -> Hashes:
    """A hash of the types and spaces in each hit, at a cost free of its length.

    `of_type` makes some types alike, and passes over those that it gives 0.
    """
    starts, lengths = in_shard(part, hits.firsts), hits.lasts + 1 - hits.firsts
    places, firsts = covered(starts, starts + lengths)
    afters = firsts + lengths
    ids, spaces = part.shard.ids.take(places), part.shard.spaces.take(places)
    values = ids + np.uint64(1) if of_type is None else of_type.take(ids)
    if not (is_kept := values != 0).all():
        before = offsets_of(is_kept.view(np.uint8))
        firsts, afters = before.take(firsts), before.take(afters)
        values, spaces = values[is_kept], spaces[is_kept]
    # A polynomial modulo 2**64: the difference of two running sums, divided by its first power.
    powers, inverses = (
        np.full(len(values), base, np.uint64).cumprod() for base in (_BASE, pow(_BASE, -1, 2**64))
    )
    sums = np.append(np.uint64(0), ((scrambled(values) + spaces) * powers).cumsum())
    last_space = spaces.take(afters - 1) * powers.take(afters - 1)
    return (sums.take(afters) - sums.take(firsts) - last_space) * inverses.take(firsts)


def alike(keys: Hashes) -> tuple[Ints, Ints]:
    """The first index of each distinct key, ascending, and how often that key comes."""
    order = keys.argsort()
    offsets = run_offsets(keys.take(order))
    firsts = np.minimum.reduceat(order, offsets[:-1])
    order = firsts.argsort()
    return firsts.take(order), np.diff(offsets).take(order)


@dataclass(frozen=True)
class Spelled:
    """Runs of tokens, one after the other, and how many of a part's hits each stands for."""

    ids: Ints
    spaces: Mask
    lengths: Ints
    counts: Ints


_NO_HITS = Spelled(np.zeros(0, np.uint32), np.zeros(0, np.bool_), *np.zeros((2, 0), np.int64))


def spelled_in(part: Part, hits: Hits) -> Spelled | None:
    """None if the ways are too many to list."""
    if not len(hits.firsts):
        return _NO_HITS
    shard, size = part.shard, len(hits.firsts)
    counts: Ints = np.ones(min(size, _FEW_HITS), np.int64)
    if (hits.firsts == hits.lasts).all():
        ids = shard.ids.take(in_shard(part, hits.firsts))
        if size > _FEW_HITS:
            (ids,), counts = count_rows([ids])
        if len(ids) > _MOST_RUNS:
            return None
        return Spelled(ids, np.zeros(len(ids), np.bool_), np.ones(len(ids), np.int64), counts)
    if size > _FEW_HITS:
        # Where there are too many, the first hits mostly show it.
        trial = [hits.take(np.arange(3 * _MOST_RUNS))] if size > 10 * _MOST_RUNS else []
        for some in (*trial, hits):
            rows, counts = alike(fingerprints(part, some))
            if len(rows) > _MOST_RUNS:
                return None
        hits = hits.take(rows)
    lengths = hits.lasts + 1 - hits.firsts
    places = stretch_indices(in_shard(part, hits.firsts), lengths)
    return Spelled(shard.ids.take(places), shard.spaces.take(places), lengths, counts)


def spellings_of(store: Store, parts: Iterable[Spelled | None]) -> dict[str, int]:
    """The hits by spelling, commonest first. Empty if there are over MOST_SPELLINGS."""
    columns = []
    for part in (_NO_HITS, *parts):
        if part is None:
            return {}
        columns.append((part.ids, part.spaces, part.lengths, part.counts))
    ids, spaces, lengths, counts = map(np.concatenate, zip(*columns, strict=True))
    # A boundary after each run keeps two of them from making a contraction.
    ends = offsets_of(lengths)[1:]
    wording = Wording(store, np.insert(ids, ends, SENTENCE_END), np.insert(spaces, ends, False))
    ends += np.arange(len(ends))
    texts = wording.between(wording.starts.take(ends - lengths), wording.ends.take(ends - 1))
    totals: Counter[str] = Counter()
    for text, count in zip(texts, counts.tolist(), strict=True):
        totals[text] += count
    ranked = sorted(totals.items(), key=lambda item: (-item[1], item[0]))
    return dict(ranked) if len(ranked) <= MOST_SPELLINGS else {}
