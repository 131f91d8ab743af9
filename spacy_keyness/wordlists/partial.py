"""What can be known of the words that a partial list leaves out."""

import math
from dataclasses import replace

import numpy as np

from spacy_keyness.notes import Notes
from spacy_keyness.terms.patterns import MAX_WORDS
from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.text.languages import language
from spacy_keyness.text.terms import written


def bounds_of(listed: FrequencyList, lang: str) -> dict[int, int | None]:
    """A list cut at some count bounds what it leaves out. One that was filtered does not."""
    counts, counting = listed.counts, listed.counting
    every_length = range(1, MAX_WORDS + 1)
    if listed.is_ours:
        if len(counts) < int(counting.get("rows", 0)):
            # Rows were taken out by hand, and there is no telling which.
            return dict.fromkeys(every_length)
        cut = list(map(int, filter(None, counting.get("cut", "").split(","))))
        is_top = "filtered" not in counting
    elif listed.partial:
        cut = [1] if listed.tables == "words" else list(every_length)
        commonest = language(lang).commonest
        is_top = any(written(term).lower() == commonest for term in counts)
    else:
        return {}

    def bound(length: int) -> int | None:
        # Phrases of all lengths were cut as one table.
        table = (count for term, count in counts.items() if (len(term) == 1) == (length == 1))
        return min(table, default=None) if is_top else None

    return {length: bound(length) for length in cut}


def sized_by(listed: FrequencyList, other: FrequencyList) -> FrequencyList:
    """With the size at which its words cover as much of it as they do of the other side."""
    words = [term for term in listed.counts if len(term) == 1]
    own, theirs = listed.lookup(words), other.lookup(words)
    known = ~np.isnan(own + theirs)
    if other.partial:
        known &= theirs > 0
    coverage = theirs[known].sum() / other.size
    if not coverage:
        return listed
    size = own[known].sum() / coverage
    if lowest := listed.unlisted.get(1):
        # An unlike text is covered badly. By Zipf's law, the rarer words add no more than this.
        size = min(size, listed.size + len(words) * lowest * (1 + math.log(lowest)))
    return replace(listed, size=max(round(size), listed.size))


def note_omissions(listed: FrequencyList, notes: Notes) -> None:
    sizing = (
        f" Its size is estimated at {listed.size:,} words, from how much of the other side its "
        "words cover. Give the true size with --list-size."
    )
    for most in dict.fromkeys(listed.unlisted.values()):
        omission = (
            f"{listed.name} is a selection, so only the terms that it lists are compared."
            if most is None
            else f"{listed.name} is cut short. A term that it leaves out is scored as if it had "
            f"{most:,}, the most that it can have."
        )
        notes.add(omission if listed.knows_size else omission + sizing)
        sizing = ""
