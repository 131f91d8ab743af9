"""A corpus bound to the counting options: its words and its matchers."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
import polars as pl

from spacy_keyness.arrays import Mask, group_rows, run_offsets, sum_stretches
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.hyphens import with_hyphens_kept
from spacy_keyness.errors import InputError
from spacy_keyness.terms.filters import PartsOfSpeech, parts_of_speech, passing
from spacy_keyness.terms.lexicon import Grams, lexicon_of
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.options import FUNCTION_POS, TermOptions
from spacy_keyness.terms.patterns import EVERY_NGRAM, ONE_WORD, Pattern, check_tags
from spacy_keyness.terms.words import Stopwords, conflation_of, stopwords_of


class TermFinder:
    def __init__(self, corpus: Corpus, counting: TermOptions, notes: list[str]) -> None:
        """`counting` is narrowed to what the text allows, and `notes` says where."""
        settings = corpus.settings
        self.counting = counting.fitted(settings["has_lemmas"], settings["has_pos"], notes)
        self.corpus = with_hyphens_kept(corpus) if counting.hyphens == "keep" else corpus
        self.conflation = conflation_of(counting.conflate, self.counting.attr)
        self.lexicon = lexicon_of(self.corpus.store, self.counting.attr, self.conflation)
        if self.counting.own_patterns:
            check_tags(self.counting.own_patterns, set(self.corpus.store.types["tag"].unique()))

    def tables(self) -> dict[str, Matcher]:
        """A matcher for each table that the options ask for: words, phrases or ngrams."""
        tables = {"words": self.ngram_matcher(ONE_WORD)} if self.counting.has_words else {}
        if self.counting.has_phrases:
            tables[self.counting.phrase_table] = self.matcher(
                self.counting.patterns(self.corpus.lang),
                self.counting.lengths,
                skip_function_words=self.counting.skip_function_words,
            )
        return tables

    def ngram_matcher(self, lengths: range) -> Matcher:
        return self.matcher([EVERY_NGRAM], lengths)

    def matcher(
        self, patterns: Sequence[Pattern], lengths: range, *, skip_function_words: bool = False
    ) -> Matcher:
        store = self.corpus.store

        def make() -> Matcher:
            skipped = self.having("pos", FUNCTION_POS) if skip_function_words else None
            return Matcher(patterns, lengths, store.kinds, self.having, skipped)

        return store.remember(("matcher", tuple(patterns), lengths, skip_function_words), make)

    def having(self, column: str, values: Collection[str]) -> Mask:
        """Which types have one of these values. A lemma is compared in lower case."""
        store = self.corpus.store
        if column == "lemma":
            lemmas = lexicon_of(store, "lemma", {})
            return lemmas.holding(values).take(lemmas.of_type)
        return store.types[column].is_in(list(values)).to_numpy()

    def row_filter(self, pos: PartsOfSpeech, stopwords: Stopwords) -> Callable[[Grams], Mask]:
        chosen, stops = (
            parts_of_speech(pos),
            stopwords_of(stopwords, self.corpus.lang, self.counting.attr),
        )
        has_pos = self._usual_pos_is(chosen) if chosen else None
        is_stop = None
        if stops:
            is_stop = self.lexicon.words.str.to_lowercase().is_in(list(stops)).to_numpy()
        return lambda grams: passing(grams, has_pos, is_stop)

    def _usual_pos_is(self, chosen: Collection[str]) -> Mask:
        """For each word, whether its commonest part of speech here is one of these."""
        if not self.corpus.settings["has_pos"]:
            raise InputError("The text has no part-of-speech tags. Leave out --pos, or tag it.")
        store = self.corpus.store
        uses = pl.DataFrame(
            {
                "word": self.lexicon.of_type,
                "pos": store.types["pos"],
                "count": self.corpus.type_counts(),
            }
        )
        usual = commonest(uses, "word", "pos")
        return usual.is_in(list(chosen)).to_numpy() & (np.arange(len(usual)) > 0)

    def described(self) -> dict[str, Any]:
        return self.counting.described(self.corpus.lang, self.conflation.items())


def commonest(uses: pl.DataFrame, key: str, value: str) -> pl.Series:
    """For each key in ascending order, the value with the highest sum of `count`."""
    keys, ranks = uses[key].to_numpy(), uses[value].rank("dense").fill_null(0).to_numpy()
    (keys, _), order, offsets = group_rows([keys, ranks])
    totals = sum_stretches(uses["count"].to_numpy().take(order), offsets)
    groups = run_offsets(keys)
    is_most = totals == np.repeat(np.maximum.reduceat(totals, groups[:-1]), np.diff(groups))
    # Of two spellings that tie, the one in lower case sorts last, and is the one to show.
    most = np.flatnonzero(is_most)
    lasts = most.take(run_offsets(keys.take(most))[1:] - 1)
    return uses[value].gather(order.take(offsets.take(lasts)))
