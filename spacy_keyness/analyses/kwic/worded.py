"""Only the hits that one row of `--count-by match` counts."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from spacy_keyness.analyses.kwic.counts import MatchCounts, match_hashes, matches_in
from spacy_keyness.arrays import Ints
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.terms.search.hits import Hits, Query
from spacy_keyness.terms.search.wording import Hashes, fingerprints


@dataclass(frozen=True, eq=False)
class Worded:
    """A `Query`. It goes by the rows' own keys, so it finds as many hits as they count."""

    query: Query
    of_type: Hashes
    keys: Hashes

    @property
    def term(self) -> str:
        return self.query.term

    @property
    def is_unknown(self) -> bool:
        return self.query.is_unknown

    @property
    def must_fit(self) -> bool:
        return self.query.must_fit

    def is_rare_in(self, corpus: Corpus) -> bool:
        return self.query.is_rare_in(corpus)

    def hits(self, part: Part) -> Hits:
        hits = self.query.hits(part)
        if not len(hits.firsts):
            return hits
        return hits.take(np.flatnonzero(np.isin(fingerprints(part, hits, self.of_type), self.keys)))


def worded(query: Query, corpus: Corpus, wording: str, *, minds_case: bool) -> Query:
    hashes, counts = match_hashes(corpus.store, minds_case=minds_case), MatchCounts()
    for matched in corpus.map(_matches, (query, hashes), brief=query.is_rare_in(corpus)):
        counts.add(matched)
    shown, typed = pl.col("match").str.strip_chars(), pl.lit(wording.strip())
    is_it = shown == typed if minds_case else shown.str.to_lowercase() == typed.str.to_lowercase()
    rows, _ = counts.table(corpus, 0)
    return Worded(query, hashes[0], rows.filter(is_it)["key"].to_numpy())


def _matches(job: tuple[Query, tuple[Hashes, Hashes]], part: Part) -> dict[str, Ints]:
    query, hashes = job
    return matches_in(part, query.hits(part), hashes)
