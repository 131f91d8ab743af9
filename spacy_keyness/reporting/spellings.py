"""The spellings under which a reader may look for a word: *taxes* for *tax*."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.themes.finder import ThemeFinder

_MOST_SPELLINGS = 8
_SCHEMA = pl.Schema({"word": pl.String(), "text": pl.List(pl.String)})


@dataclass(frozen=True)
class Spellings:
    finder: TermFinder | None

    def of(self, words: pl.Series) -> pl.Series:
        """For each lemma or stem, its commonest other forms in the compared documents, or null.

        A theme is looked for under its commonest entries.
        """
        found = words.to_frame("word").join(self._all, "word", "left", maintain_order="left")
        return found["text"].list.head(_MOST_SPELLINGS)

    @cached_property
    def _all(self) -> pl.DataFrame:
        finder = self.finder
        if isinstance(finder, ThemeFinder):
            counts = finder.table.makeup.counts()
            return pl.DataFrame(
                [list(counts), list(map(list, counts.values()))], _SCHEMA, orient="col"
            )
        if finder is None or finder.counting.attr not in ("lemma", "stem"):
            return pl.DataFrame(schema=_SCHEMA)
        asked = "spellings", finder.lexicon, finder.corpus.rows.tobytes()
        return finder.corpus.store.remember(asked, lambda: self._in_text(finder))

    @staticmethod
    def _in_text(finder: TermFinder) -> pl.DataFrame:
        corpus, lexicon = finder.corpus, finder.lexicon
        types = pl.DataFrame(
            {
                "word": lexicon.words.gather(lexicon.of_type),
                "text": corpus.store.types["text"].str.to_lowercase(),
                "count": corpus.type_counts(),
            }
        )
        return (
            types.filter(
                pl.col("count") > 0, pl.col("word") != "", pl.col("text") != pl.col("word")
            )
            .group_by("word", "text")
            .agg(pl.col("count").sum())
            .sort("count", "text", descending=[True, False])
            .group_by("word")
            .agg("text")
        )
