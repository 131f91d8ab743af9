"""Where one term, or each of many, stands in a shard; and the steps to its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask, offsets_of
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.terms.matcher import Matches
from spacy_keyness.terms.search.usage import Search
from spacy_keyness.text.tokens import BOUNDARY, WORD

MOST_MARKS = 32
"""More marks in a row than this part two words as a paragraph's end does."""


class Finds(Protocol):
    """It is plain arrays, fit for `Corpus.map`."""

    def is_rare_in(self, corpus: Corpus) -> bool:
        """Whether finding it is less work than starting threads."""

    def hits(self, part: Part) -> "Hits": ...


class Query(Finds, Protocol):
    """One thing to search for."""

    @property
    def term(self) -> str:
        """Its name in the output."""

    @property
    def is_unknown(self) -> bool:
        """Whether it is plain before any search that it has no hits, and a note has said why."""

    @property
    def must_fit(self) -> bool:
        """Whether its words count only where they fit a pattern."""


Sought = Finds | Search
"""One typed term, or many known ones."""


@dataclass(frozen=True)
class Hits:
    """In the order of the text: each hit's term, and the places of its first and last word."""

    terms: Ints
    firsts: Ints
    lasts: Ints

    def take(self, chosen: Ints) -> "Hits":
        return Hits(self.terms.take(chosen), self.firsts.take(chosen), self.lasts.take(chosen))


def hits_of(sought: Sought, part: Part) -> Hits:
    return in_order(list(sought.find(part))) if isinstance(sought, Search) else sought.hits(part)


def places_of(corpus: Corpus, sought: Sought) -> tuple[Ints, Ints, Ints]:
    """Each hit's document and term, and how many words of the corpus come before it."""
    before = offsets_of(corpus.sizes)
    parts = corpus.map(_places_in, (sought, corpus.store.kinds == WORD))
    found = ((documents, terms, words + before[first]) for documents, terms, words, first in parts)
    documents, terms, positions = map(np.concatenate, zip(*found, strict=True))
    return documents, terms, positions


def _places_in(job: tuple[Sought, Mask], part: Part) -> tuple[Ints, Ints, Ints, int]:
    sought, is_word_type = job
    hits, before = hits_of(sought, part), offsets_of(is_word_type.take(part.ids).view(np.uint8))
    documents, terms = part.documents_at(hits.firsts).astype(np.int32), hits.terms.astype(np.int32)
    return documents, terms, before.take(hits.firsts), part.documents.start


def in_order(found: Sequence[tuple[Ints, Matches]]) -> Hits:
    columns = [(terms, each.places[0], each.places[-1]) for terms, each in found]
    if len(columns) == 1:
        return Hits(*columns[0])
    hits = Hits(*map(np.concatenate, zip(*columns, strict=True)))
    return hits.take(np.argsort(hits.firsts, kind="stable"))


def next_words(
    ids: Ints, kinds: NDArray[np.uint8], places: Ints, step: int
) -> tuple[Ints, Ints, Mask]:
    """The place and type of the word after (1) or before (-1) each, and whether there is one.

    Punctuation is passed over, and boundaries are not. The last token is a boundary, so it also
    stands before the first.
    """
    places = places + step
    types = ids.take(places)
    met = kinds.take(types)
    moving = np.flatnonzero(met != WORD)
    for _ in range(MOST_MARKS):
        moving = moving[met.take(moving) != BOUNDARY]
        if not len(moving):
            break
        places[moving] = onward = places.take(moving) + step
        types[moving] = reached = ids.take(onward)
        met[moving] = kind = kinds.take(reached)
        moving = moving[kind != WORD]
    return places, types, met == WORD
