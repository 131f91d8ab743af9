"""Which terms lie within longer ones."""

from collections.abc import Iterator

import numpy as np

from spacy_keyness.arrays import Ints, Mask, group_rows
from spacy_keyness.terms.lexicon import Grams

FRAGMENT_PERCENT = 90
"""A term is a fragment if one longer term that holds it has this much of its count, or more."""


def fragments(grams: Grams, totals: Ints) -> Mask:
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
