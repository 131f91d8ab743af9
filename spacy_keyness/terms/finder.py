"""A corpus bound to the counting options: its words and its matchers."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from spacy_keyness.arrays import Ints, Mask, commonest
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.recounting import recounted
from spacy_keyness.errors import InputError
from spacy_keyness.notes import Notes
from spacy_keyness.terms.filters import StopMasks, passing, stopwords_of
from spacy_keyness.terms.joined import joined_corpus
from spacy_keyness.terms.lexicon import Lexicon, lexicon_of
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.negation import Skipping, skipping
from spacy_keyness.terms.options import (
    PartsOfSpeech,
    Stopwords,
    TermOptions,
    WordFilters,
    parts_of_speech,
)
from spacy_keyness.terms.patterns import (
    EVERY_NGRAM,
    WILDCARD,
    Pattern,
    check_tags,
    wildcard_expression,
)
from spacy_keyness.terms.phrases import matcher_of
from spacy_keyness.terms.stops import Stops
from spacy_keyness.terms.words import conflation_of
from spacy_keyness.text.pairs import BLANK
from spacy_keyness.text.terms import Grams, Terms


class TermFinder:
    def __init__(self, corpus: Corpus, counting: TermOptions, notes: Notes) -> None:
        """`counting` is narrowed to what the text allows, and `notes` says where."""
        settings = corpus.settings
        self.counting = counting.fitted(settings["has_lemmas"], settings["has_pos"], notes)
        self.notes = notes
        self.conflation = conflation_of(counting.conflate, self.counting.attr, corpus.lang)
        notes.add_private(self.conflation.notes)
        corpus = recounted(corpus, counting.hyphens, counting.mend)
        self.corpus = joined_corpus(corpus, self.conflation)
        if self.counting.own_patterns:
            check_tags(self.counting.own_patterns, set(self.corpus.store.types["tag"].unique()))

    @cached_property
    def lexicon(self) -> Lexicon:
        """CQL needs none, and sorting the words takes longer than its search."""
        return lexicon_of(self.corpus.store, self.counting.attr, self.conflation)

    @cached_property
    def participles(self) -> tuple[Ints, list[str]]:
        return self.conflation.participles(*self.corpus.store.types["word_pos", "pos", "lemma"])

    def tables(self) -> dict[str, Matcher]:
        """A matcher for each table that the options ask for: words, phrases or ngrams."""
        counting, tables = self.counting, {}
        for name, lengths in counting.tables.items():
            patterns = (EVERY_NGRAM,) if name == "words" else counting.patterns(self.corpus.lang)
            skips = name != "words" and counting.skip_function_words
            tables[name] = self.matcher(patterns, lengths, skip_function_words=skips)
        return tables

    def matcher(
        self, patterns: Sequence[Pattern], lengths: range, *, skip_function_words: bool = False
    ) -> Matcher:
        store, mend = self.corpus.store, self.counting.mend

        def make() -> Matcher:
            skips = self.skipping() if skip_function_words else None
            return matcher_of(patterns, lengths, store.kinds, self.having, skips, mend)

        return store.remember(("matcher", tuple(patterns), lengths, skip_function_words), make)

    def skipping(self, stopped: Mask | bool = False) -> Skipping:
        corpus = self.corpus
        return skipping(self.having, corpus.store.kinds, corpus.lang, self.counting.mend, stopped)

    @property
    def skipped(self) -> Mask:
        """The types of the words that n-grams pass over under these options."""
        if self.counting.skip_function_words:
            return self.skipping().skipped
        return np.zeros(len(self.lexicon.of_type), np.bool_)

    def having(self, column: str, values: Collection[str]) -> Mask:
        """Which types have one of these values. A participle has its own and its verb's."""
        store, wanted = self.corpus.store, list(values)
        has = pl.col(column).is_in(wanted)
        if column == "lemma":
            has = pl.any_horizontal(pl.col("word", "lemma").str.to_lowercase().is_in(wanted))
        elif column == WILDCARD:
            forms = pl.col("text", "word", "lemma").str.to_lowercase()
            has = pl.any_horizontal(forms.str.contains(wildcard_expression(wanted)))
        elif column == "pos":
            has = pl.col("word_pos").is_in(wanted) | (has & (pl.col("word_pos") == "ADJ"))
        return store.types.select(has).to_series().to_numpy()

    def stops(self, stopwords: Stopwords, lengths: Collection[int] = ()) -> Stops:
        """`lengths` are those of the rows, where they are not those of the tables."""
        counting = self.counting
        if stops := stopwords_of(stopwords, self.corpus.lang, counting.attr):
            # A particle verb is a word of two.
            lengths = lengths or [2] * counting.needs_trees
            lengths = lengths or [n for table in counting.tables.values() for n in table]
            self.notes.add_private(stops.notes(lengths, counting.hyphens, self.conflation))
            stops = self.lexicon.stops_in(self.corpus, stops)
        return stops

    def row_filter(
        self, filters: WordFilters, lengths: Collection[int] = (), lexicon: Lexicon | None = None
    ) -> Callable[[Grams], Mask]:
        """A word's part of speech is its commonest one in the corpus.

        `lexicon` is that of relations, whose own words are particle verbs.
        """
        has_pos = is_excluded = masks = None
        if filters.goes_by_pos:
            counts = self.corpus.type_counts()
            usual = commonest(self.lexicon.of_type, self.pos_ranks, counts)
            has_pos, is_excluded = (
                self._words_with(pos, usual, lexicon) if pos else None
                for pos in (filters.pos, filters.exclude_pos)
            )
        if stops := self.stops(filters.stopwords, lengths):
            masks = StopMasks.of(stops, (lexicon or self.lexicon).words.to_list())
        return lambda grams: passing(grams, has_pos, is_excluded, masks)

    def _words_with(self, pos: PartsOfSpeech, usual: Ints, lexicon: Lexicon | None) -> Mask:
        has = self.with_pos(pos).take(usual) & (np.arange(len(usual)) > 0)
        if lexicon is None:
            return has
        words = lexicon.words
        (own,) = self.lexicon.grams_of(Terms(words, np.arange(len(words), dtype=np.uint32)[None]))
        is_verb = (own == 0) & ((words != "") & (words < BLANK)).to_numpy()
        return has.take(own) | (is_verb & ("VERB" in parts_of_speech(pos)))

    @property
    def pos_ranks(self) -> Ints:
        """For each type, the place of its part of speech in the alphabet."""
        store = self.corpus.store
        return store.remember("pos ranks", lambda: store.types["word_pos"].rank("dense").to_numpy())

    def with_pos(self, pos: PartsOfSpeech) -> Mask:
        """Which types have one of these parts of speech."""
        if not self.corpus.settings["has_pos"]:
            raise InputError(
                "The text has no part-of-speech tags. Leave out --pos and --exclude-pos, or tag it."
            )
        return self.having("word_pos", parts_of_speech(pos))

    def within(self, documents: Mask) -> "TermFinder":
        return TermFinder(self.corpus.select(documents, ""), self.counting, Notes())

    def described(self) -> dict[str, Any]:
        return self.counting.described(self.corpus.lang, self.conflation.items())


def commonest_value(uses: pl.DataFrame, key: str, value: str) -> pl.Series:
    """For each key, by the sum of `count`. Of two spellings that tie, lower case is shown."""
    ranked = uses[value].rank("dense")
    ranks = (ranked.fill_null(0) if ranked.has_nulls() else ranked).to_numpy()
    return uses[value][commonest(uses[key].to_numpy(), ranks, uses["count"].to_numpy())]
