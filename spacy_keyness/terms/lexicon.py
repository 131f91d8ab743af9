"""A corpus's words, numbered in alphabetical order."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.store import Store
from spacy_keyness.terms.alphabet import numbered
from spacy_keyness.terms.stops import Stops
from spacy_keyness.terms.words import SOURCES, Variants, spellings, stems
from spacy_keyness.text.languages import special_capitals
from spacy_keyness.text.pairs import are_pairs, name_of
from spacy_keyness.text.terms import Grams, Terms
from spacy_keyness.text.tokens import WORD


@dataclass(frozen=True, eq=False)
class Lexicon:
    words: pl.Series
    """Sorted. Number 0 is the empty string, which stands for every token that is not a word."""
    of_type: NDArray[np.uint32]
    """The word of each of the store's types."""

    def terms(self, grams: Ints) -> Terms:
        return Terms(self.words, grams.astype(np.uint32, copy=False))

    def strings(self, grams: Ints) -> pl.Series:
        return term_column(self.terms(grams))

    def grams_of(self, terms: Terms) -> Grams:
        """The terms in this lexicon's numbers. All zeros where the corpus lacks a word."""
        if terms.words is self.words:
            return terms.grams
        grams = self.numbers(pl.Series(terms.words, dtype=pl.String)).take(terms.grams)
        return grams * (np.count_nonzero(grams, axis=0) == terms.lengths)

    def numbers(self, words: Iterable[str]) -> NDArray[np.uint32]:
        """Each word's number, or 0 where the corpus lacks it."""
        if not isinstance(words, pl.Series):
            # What is typed in another encoding is no valid text, and so no word.
            words = [word.encode(errors="backslashreplace").decode() for word in words]
        asked = pl.Series(words, dtype=pl.String)
        places = np.minimum(self.words.search_sorted(asked).to_numpy(), len(self.words) - 1)
        return places * (self.words[places] == asked).to_numpy()

    def holding(self, words: Iterable[str]) -> Mask:
        """For each word, whether it is one of these."""
        return self.words.is_in(list(words)).to_numpy()

    def stops_in(self, corpus: Corpus, stops: Stops) -> Stops:
        """The stop list, with the words that its entries are forms of in this corpus."""
        types = corpus.store.types
        is_listed = lower_case(pl.col("text"), corpus.lang).is_in(list(stops.forms))
        rows = types.select(pl.arg_where(is_listed)).to_series().to_numpy()
        counts, words = corpus.type_counts()[rows].tolist(), self.words.gather(self.of_type[rows])
        uses = zip(types["text"][rows], types["word"][rows], words, counts, strict=True)
        return stops.in_text(use for use in uses if use[2] and use[3])

    def stopped_types(self, corpus: Corpus, stops: Stops) -> Mask:
        """Which types are stop words by their spelling, their lemma or the word they count as."""
        texts, lemmas = (corpus.store.types[name].to_list() for name in ("text", "word"))
        forms = spellings(texts, lemmas, "lemma", corpus.lang)
        is_stop = np.array(
            [it in stops or own in stops for it, own in zip(forms, lemmas, strict=True)]
        )
        return is_stop | np.array([word in stops for word in self.words]).take(self.of_type)


def lexicon_of(store: Store, attr: str, conflation: Mapping[str, str]) -> Lexicon:
    variants = Variants.of(conflation, attr, store.settings["lang"])
    return store.remember(("lexicon", variants.key), lambda: _number_words(store, attr, variants))


def words_of(
    types: pl.DataFrame,
    attr: str,
    conflation: Mapping[str, str],
    lang: str,
    joined: Mapping[str, str] = {},
) -> pl.Series:
    """The word that each type counts as. Where its column is blank, its text stands in."""
    column, lowered = SOURCES[attr]
    text, word = pl.col("text"), pl.col(column)
    if column != "text":
        word = pl.when(word == "").then(text).otherwise(word)
    if lowered and column != "word":
        word = lower_case(word, lang)
    words = types.select(word=word).to_series()
    if conflation:
        variants = Variants.of(conflation, attr, lang)
        words = pl.Series(
            "word", variants.counted(types["text"].to_list(), words.to_list(), joined)
        )
    return pl.Series(stems(words.to_list(), lang), dtype=pl.String) if attr == "stem" else words


def lower_case(texts: pl.Expr, lang: str) -> pl.Expr:
    capitals = special_capitals(lang)
    return (texts.str.replace_many(capitals) if capitals else texts).str.to_lowercase()


def _number_words(store: Store, attr: str, conflation: Mapping[str, str]) -> Lexicon:
    settings = store.settings
    words = words_of(store.types, attr, conflation, settings["lang"], settings.get("joined", {}))
    return Lexicon(*numbered(words.scatter(np.flatnonzero(store.kinds != WORD), "")))


def term_column(terms: Terms) -> pl.Series:
    if are_pairs(terms):
        return pl.Series("term", list(map(name_of, terms.tuples())), pl.String)
    words = pl.Series(terms.words, dtype=pl.String)
    if len(terms.grams) == 1:
        return words[terms.grams[0]].alias("term")
    columns = {str(slot): words.gather(numbers) for slot, numbers in enumerate(terms.grams)}
    joined = pl.concat_str(pl.all(), separator=" ").str.strip_chars_end(" ")
    return pl.DataFrame(columns).select(term=joined).to_series()
