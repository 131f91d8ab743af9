"""Which terms lie within longer ones, and the parts that a phrase can be cut into."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from spacy_keyness.arrays import Floats, Ints, Mask, group_rows
from spacy_keyness.text.terms import Grams

FRAGMENT_PERCENT = 90
"""A term is a fragment if one longer term that holds it has this much of its count, or more."""


def fragments(grams: Grams, totals: Ints | Floats) -> Mask:
    """Which of these distinct words and phrases hardly occur outside a longer one of them."""
    is_fragment = np.zeros(grams.shape[1], np.bool_)
    for rows, inner, outer in nestings(grams, grams):
        held = rows[inner]
        is_fragment[held[totals[outer] * 100.0 >= totals[held] * float(FRAGMENT_PERCENT)]] = True
    return is_fragment


def nestings(grams: Grams, holders: Grams) -> Iterator[tuple[Ints, Ints, Ints]]:
    """For each length: the `rows` of `grams` that have it, and the pairs `inner` and `outer`.

    Term `rows[inner[i]]` is a run of words of the longer `holders[:, outer[i]]`.
    """
    lengths, holder_lengths = (np.count_nonzero(terms, axis=0) for terms in (grams, holders))
    for length in range(1, len(grams) + 1):
        rows = np.flatnonzero(lengths == length)
        if not len(rows):
            continue
        inners: list[Ints] = [rows[:0]]
        outers = [rows[:0]]
        for start in range(len(holders) - length + 1):
            outer = np.flatnonzero(holder_lengths >= max(start, 1) + length)
            # Where the terms are few, their words rule out most holders before any sorting.
            for words, held in zip(grams[:length], holders[start:], strict=False):
                outer = outer[np.isin(held[outer], words[rows], kind="table")]
            inner = places_among(grams[:length, rows], holders[start : start + length, outer])
            inners.append(inner[inner >= 0])
            outers.append(outer[inner >= 0])
        yield rows, np.concatenate(inners), np.concatenate(outers)


def places_among(grams: Grams, wanted: Grams) -> Ints:
    """Where each wanted term stands among distinct ones of the same width; -1 if it does not."""
    count = grams.shape[1]
    _, order, offsets = group_rows(list(np.hstack([grams, wanted])))
    # Equal rows keep their order, so a group starts with the one of `grams` if it has one.
    firsts = order[offsets[:-1]].astype(np.int64)
    places = np.empty(len(order), np.int64)
    places[order] = np.repeat(np.where(firsts < count, firsts, -1), np.diff(offsets))
    return places[count:]


def cut_counts(grams: Ints, count: Callable[[Ints], Ints]) -> tuple[Ints, Ints]:
    """For each cut of each phrase, the counts of what stands left and right of it.

    `count` gives the counts of any runs of words, shaped as `grams` are: a row a slot, 0 to pad.
    A shorter phrase repeats its last cut.
    """
    width, phrases = grams.shape
    lengths = np.count_nonzero(grams, axis=0)
    slots = np.arange(width - 1)[:, None]
    padded = np.vstack([grams, np.zeros_like(grams)])
    sides: list[Sequence[Ints]] = []
    for cut in range(1, width):
        at = np.minimum(cut, lengths - 1)
        sides.append((np.where(slots < at, grams[:-1], 0), padded[slots + at, np.arange(phrases)]))
    runs = np.hstack([run for pair in sides for run in pair])
    counts = count(runs).reshape(width - 1, 2, phrases)
    return counts[:, 0], counts[:, 1]
