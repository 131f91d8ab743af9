"""The terms of some Docs, found by the matcher that corpora use."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import pairwise, repeat
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from spacy_keyness.arrays import Ints, Mask, offsets_of
from spacy_keyness.errors import InputError
from spacy_keyness.terms.joined import joined_words
from spacy_keyness.terms.negation import skipping
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.patterns import EVERY_NGRAM, ONE_WORD, WILDCARD, Pattern
from spacy_keyness.terms.phrases import matcher_of
from spacy_keyness.terms.words import SOURCES, Variants, stems
from spacy_keyness.text.corrections import correct_lemmas
from spacy_keyness.text.docs import docs_to_tokens
from spacy_keyness.text.hyphens import join_hyphens
from spacy_keyness.text.languages import lowering
from spacy_keyness.text.mending.words import Words, mended_words, words_as_tagged
from spacy_keyness.text.pairs import relation_in
from spacy_keyness.text.terms import Term
from spacy_keyness.text.tokens import PIECE, WORD

if TYPE_CHECKING:
    from spacy.tokens import Doc

NGRAM_LABEL = "ngram"
NO_PARSE = (
    "The keyness component counts relations, and the text has no parse. Add it after a parser, "
    'as in en_core_web_sm, or configure it with {"terms": "both"}.'
)

_COLUMNS = {"text": 0, "lemma": 1, "pos": 2, "tag": 3}
_MOST_WITHOUT_LEMMA = 0.25


class DocMatches(NamedTuple):
    """A Doc's matches in the order of the text, as parallel lists."""

    terms: list[Term]
    starts: list[int]
    ends: list[int]
    labels: list[str]


class Columns(NamedTuple):
    counted: Words
    words: Sequence[str] | np.ndarray
    """What each type counts as."""
    firsts: np.ndarray
    """For each token, the first and the last of the Doc's tokens that it stands for."""
    lasts: np.ndarray


class DocBatch:
    """Docs as token columns. `counting.conflate` must be resolved to a mapping."""

    def __init__(self, docs: Sequence["Doc"], counting: TermOptions, lang: str) -> None:
        if counting.needs_trees and not all(doc.has_annotation("DEP") for doc in docs if len(doc)):
            raise InputError(NO_PARSE)
        tokens, indices = docs_to_tokens(docs, trees=counting.needs_trees)
        tokens = replace(tokens, types=correct_lemmas(tokens.types, lang))
        self._firsts = self._lasts = indices
        if counting.hyphens == "keep":
            tokens, is_last = join_hyphens(tokens)
            self._firsts, self._lasts = indices[np.roll(is_last, 1)], indices[is_last]
        counted = (mended_words if counting.mend else words_as_tagged)(tokens, lang)
        assert isinstance(counting.conflate, Mapping | None)
        variants = Variants.of(counting.conflate or {}, counting.attr, lang)
        counted, joined = joined_words(counted, variants)
        self._counted = counted
        self._tokens, self._kinds = counted.tokens, counted.kinds
        if counted.origins is not None:
            self._firsts, self._lasts = self._firsts[counted.origins], self._lasts[counted.origins]
        if (is_piece := self._kinds == PIECE).any():
            # A word starts with the first of its pieces.
            places = np.arange(len(self._firsts)) * ~np.roll(is_piece.take(self._tokens.ids), 1)
            self._firsts = self._firsts.take(np.maximum.accumulate(places))
        self._counting, self._lang, self._variants = counting, lang, variants
        self._offsets = offsets_of(self._tokens.lengths)
        self._check_annotation()
        self._words = np.array(_words_of(counted, variants, joined), object)

    def words(self) -> Iterator[DocMatches]:
        return self._find([EVERY_NGRAM], ONE_WORD, skips=False)

    def word_pos(self) -> list[str]:
        """Of each word in turn, as a corpus has it: the tagger's, once it is mended."""
        ids, pos = self._tokens.ids, self._counted.word_pos
        return [pos[at] for at in ids[self._kinds.take(ids) == WORD].tolist()]

    def phrases(self) -> Iterator[DocMatches]:
        """Or whatever else is counted that is no single word."""
        if self._counting.needs_trees:
            return self._pairs()
        patterns = self._counting.patterns(self._lang)
        return self._find(patterns, self._counting.lengths, self._counting.skip_function_words)

    def runs(self, longest: int) -> Iterator[DocMatches]:
        """All runs of words up to this length, whatever their parts of speech."""
        skips = self._counting.skip_function_words
        return self._find([EVERY_NGRAM], range(1, longest + 1), skips, any_start=True)

    def counted(self) -> Iterator[tuple[list[str], DocMatches]]:
        """Each Doc's words and phrases, as far as they are counted.

        Words need no places, and are quicker to count as strings than as terms.
        """
        ids, counting = self._tokens.ids, self._counting
        places = ((self._kinds == WORD) & counting.has_words).take(ids).nonzero()[0]
        words = self._words.take(ids.take(places)).tolist()
        bounds = pairwise(places.searchsorted(self._offsets).tolist())
        has_more = counting.has_phrases or counting.needs_trees
        phrases = self.phrases() if has_more else repeat(DocMatches([], [], [], []))
        return zip((words[start:end] for start, end in bounds), phrases, strict=False)

    def uses(self) -> Iterator[list[tuple[str, str, str, int]]]:
        """For each Doc: the text, lemma, counted word and count of each type of word."""
        types, lemmas = self._tokens.types, self._counted.words
        for ids in np.split(self._tokens.ids, self._offsets[1:-1]):
            counts = Counter(ids[self._kinds.take(ids) == WORD].tolist())
            yield [(types[at][0], lemmas[at], self._words[at], n) for at, n in counts.items()]

    def columns(self) -> "Columns":
        return Columns(self._counted, self._words, self._firsts, self._lasts)

    def _find(
        self, patterns: Sequence[Pattern], lengths: range, skips: bool, any_start: bool = False
    ) -> Iterator[DocMatches]:
        kinds, mend = self._kinds, self._counting.mend
        skipped = skipping(self._having, kinds, self._lang, mend) if skips else None
        matcher = matcher_of(patterns, lengths, kinds, self._having, skipped, mend)
        ids = self._tokens.ids
        found = list((matcher.from_any_word() if any_start else matcher).find(ids))
        terms: list[Term] = []
        for matches in found:
            words = [self._words.take(ids.take(place)).tolist() for place in matches.places]
            terms += zip(*words, strict=True)
        starts = np.concatenate([matches.places[0] for matches in found])
        lasts = np.concatenate([matches.places[-1] for matches in found])
        fitting = np.concatenate([matches.patterns for matches in found])
        names = np.array([pattern.text or NGRAM_LABEL for pattern in patterns], object)
        return self._by_doc(terms, starts, lasts, names.take(fitting))

    def _pairs(self) -> Iterator[DocMatches]:
        """A match runs from one word to the other."""
        from spacy_keyness.pipe.doc_pairs import doc_pairs

        terms, links = doc_pairs(self._counted, self._words, self._variants)
        starts, lasts = np.sort([links.heads, links.dependents], axis=0)
        return self._by_doc(terms, starts, lasts, np.array(list(map(relation_in, terms)), object))

    def _by_doc(
        self, terms: list[Term], starts: Ints, lasts: Ints, names: np.ndarray
    ) -> Iterator[DocMatches]:
        order = np.argsort(starts, kind="stable")
        starts, lasts = starts.take(order), lasts.take(order)
        terms, labels = [terms[at] for at in order.tolist()], names.take(order).tolist()
        firsts, ends = self._firsts.take(starts).tolist(), (self._lasts.take(lasts) + 1).tolist()
        for first, last in pairwise(np.searchsorted(starts, self._offsets).tolist()):
            own = slice(first, last)
            yield DocMatches(terms[own], firsts[own], ends[own], labels[own])

    def _having(self, column: str, values: Collection[str]) -> Mask:
        """`TermFinder.having`, for a few types and without Polars."""
        types, counted = self._tokens.types, self._counted
        if column == "lemma":
            lemmas = zip(counted.words, types, strict=True)
            return np.array(
                [own.lower() in values or it[1].lower() in values for own, it in lemmas]
            )
        if column == WILDCARD:
            globs = [value.replace("[", "[[]") for value in values]
            forms = ({own, *it[:2]} for own, it in zip(counted.words, types, strict=True))
            return np.array(
                [any(fnmatchcase(f.lower(), glob) for f in it for glob in globs) for it in forms]
            )
        if column == "pos":
            pos = zip(counted.word_pos, types, strict=True)
            return np.array(
                [own in values or (own == "ADJ" and it[2] in values) for own, it in pos]
            )
        return np.array([entry[_COLUMNS[column]] in values for entry in types])

    def _check_annotation(self) -> None:
        counting, types = self._counting, self._tokens.types
        words = [types[number] for number in np.flatnonzero(self._kinds == WORD).tolist()]
        if words and counting.needs_pos and not any(entry[2] for entry in words):
            raise InputError(
                "The keyness component needs part-of-speech tags, and the pipeline gives none. Add "
                "it after a tagger and an attribute_ruler, as in en_core_web_sm, or configure it "
                'with {"terms": "words", "attr": "lower"}.'
            )
        # A few rules set lemmas even where there is no lemmatizer.
        lacking = sum(not entry[1] for entry in words)
        if counting.attr == "lemma" and lacking > _MOST_WITHOUT_LEMMA * len(words):
            raise InputError(
                "The keyness component counts lemmas, and the pipeline gives none. Add it after a "
                'lemmatizer, or configure it with {"attr": "lower"}.'
            )


def _words_of(counted: Words, variants: Variants, joined: Mapping[str, str]) -> Sequence[str]:
    """`lexicon.words_of`, for a few types and without Polars."""
    (column, lowered), lang = SOURCES[variants.attr], variants.lang
    types, fold = counted.tokens.types, lowering(lang) if lowered else str
    words = counted.words
    if column != "word":
        words = [fold(entry[_COLUMNS[column]] or entry[0]) for entry in types]
    if variants:
        words = variants.counted([entry[0] for entry in types], words, joined)
    return stems(words, lang) if variants.attr == "stem" else words
