"""Only the hits that have another term within some words of them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.terms.search.hits import Hits, Query, next_words
from spacy_keyness.terms.search.windows import Window


@dataclass(frozen=True, eq=False)
class Near:
    """A `Query`. Its window is that of `collocates`: over punctuation, and inside a sentence."""

    query: Query
    other: Query
    window: Window
    kinds: NDArray[np.uint8]

    @property
    def term(self) -> str:
        return self.query.term

    @property
    def is_unknown(self) -> bool:
        return self.query.is_unknown or self.other.is_unknown

    @property
    def must_fit(self) -> bool:
        return self.query.must_fit

    def is_rare_in(self, corpus: Corpus) -> bool:
        return self.query.is_rare_in(corpus) and self.other.is_rare_in(corpus)

    def hits(self, part: Part) -> Hits:
        hits, others = self.query.hits(part), self.other.hits(part)
        is_kept = np.zeros(len(hits.firsts), np.bool_)
        for step, reach, places, ends in (
            (-1, self.window.left, hits.firsts, others.lasts),
            (1, self.window.right, hits.lasts, others.firsts),
        ):
            is_end = np.zeros(len(part.ids), np.bool_)
            is_end[ends] = True
            rows = np.arange(len(places))
            for _ in range(reach):
                places, _, found = next_words(part.ids, self.kinds, places, step)
                rows, places = rows[found], places[found]
                is_kept[rows[is_end.take(places)]] = True
        return hits.take(np.flatnonzero(is_kept))
