"""Looks up the pieces of typed texts, and counted words, among a store's types."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, commonest, count_rows, counted_rows, group_rows, run_offsets
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.lexicon import lower_case
from spacy_keyness.terms.search.spellings import (
    ANY,
    COMPOUND,
    ONE,
    WILDCARD,
    Spelling,
    core_of,
    fitting,
    keyed,
    stretches,
)
from spacy_keyness.terms.search.trie import CLOSES, LABEL, OPENS, TYPE, Fits, Step, Trie
from spacy_keyness.terms.words import stems
from spacy_keyness.text.languages import lowering
from spacy_keyness.text.mending.context import LONGEST_ACRONYM
from spacy_keyness.text.mending.lemmas import spells_a_word
from spacy_keyness.text.tokens import WORD

_RUN = re.compile(r"[^\W_]+")


class Lookup:
    """Gives a `Trie` its labels: first two for each counted word, then one for each piece."""

    def __init__(self, finder: TermFinder, texts: Sequence[str], is_exact: Sequence[bool]) -> None:
        self.finder, corpus = finder, finder.corpus
        self.whole = corpus.whole
        self._types, self._attr = corpus.store.types, finder.counting.attr
        self._by_tags = self._attr in ("pos", "tag")
        self._is_folded = not self._by_tags and self._attr != "text"
        self._fold = (
            lowering(corpus.lang) if self._is_folded else str.upper if self._by_tags else str
        )
        self._acronyms = self._acronyms_in(texts)
        rows = corpus.settings.get("contractions", [])
        self._parts = {self._fold(row[0]): self._fold(f"{row[1]} {row[3]}") for row in rows}
        self.spellings = list(map(self._spellings, texts, is_exact))
        """For each text. The first is as it was typed, but for its case."""
        spellings = [spelling for own in self.spellings for spelling in own]
        pieces = list(dict.fromkeys(piece.text for it in spellings for piece in it.pieces))
        self._first_piece = 2 * len(finder.lexicon.words)
        self._fits = self._look_up(pieces, spellings)
        labels = self._fits[LABEL].take(run_offsets(self._fits[LABEL])[:-1]).tolist()
        self.labels = {pieces[label - self._first_piece]: label for label in labels}
        """Of the pieces that stand in some type."""
        plain = [piece for piece in pieces if not WILDCARD.search(piece)]
        self.words = self._numbers(plain, plain)
        """The pieces that are counted words."""
        self.usual = self._counted_as(plain) | self._usual(plain)
        """The word that each piece most often spells."""

    @staticmethod
    def label_of(word: int, with_participles: bool = False) -> int:
        return 2 * word + with_participles

    def acronyms_of(self, text: str) -> set[str]:
        return self._acronyms.intersection(_RUN.findall(text))

    def trie(self, steps: Sequence[Step], *, inside_tokens: bool = True) -> Trie:
        finder = self.finder
        labels = np.array([step.label for step in steps], np.int64)
        is_wanted = np.zeros(self._first_piece, np.bool_)
        is_wanted[labels[labels < self._first_piece]] = True
        of_type = finder.lexicon.of_type
        types = np.flatnonzero((is_wanted[::2] | is_wanted[1::2]).take(of_type))
        own = 2 * of_type.take(types)
        fits = [self._fits if inside_tokens else self._whole_tokens()]
        fits += [_whole_fits(own, types), _whole_fits(own + 1, types)]
        if self._attr == "lemma" and is_wanted[1::2].any():
            participles, verbs = finder.corpus.store.remember(
                ("participles", finder.conflation.key), self._participles
            )
            fits.append(_whole_fits(2 * verbs + 1, participles))
        return Trie(steps, np.hstack(fits), finder.corpus.store.kinds, finder.skipped)

    def _whole_tokens(self) -> Fits:
        return self._fits[:, (self._fits[OPENS] & self._fits[CLOSES]) > 0]

    def _acronyms_in(self, texts: Sequence[str]) -> set[str]:
        """By the rule for words, not by the corpus: *WHO* is never *who*, even where none is."""
        if not self._is_folded or self.finder.corpus.lang != "en":
            return set()
        runs = {run for text in texts for run in _RUN.findall(text) if run.isupper()}
        return {run for run in runs if len(run) <= LONGEST_ACRONYM and spells_a_word(run, True)}

    def _spellings(self, text: str, is_exact: bool) -> list[Spelling]:
        folded = self._fold(text)
        # Where several words are all in capitals, those say nothing.
        if self.acronyms_of(text) and (" " not in text or not text.isupper()):
            runs = re.split(f"({_RUN.pattern})", text)
            folded = "".join(run if run in self._acronyms else self._fold(run) for run in runs)
        texts = [folded]
        if not is_exact:
            texts = [re.sub(r"\*+", ANY, folded).replace("?", ONE)]
            # A ? may be a question mark, and an emoji may lack the mark that asks for colour.
            texts += [folded] * ("?" in folded) + [texts[0].replace("\ufe0f", "")]
        if self._parts:
            # French *au* as a treebank has it: *à le*.
            texts.append(" ".join(self._parts.get(it, it) for it in texts[0].split(" ")))
        return [Spelling(it, self.finder.corpus.lang) for it in dict.fromkeys(texts)]

    def _forms(self) -> pl.Series:
        if self._by_tags:
            return self.finder.lexicon.words.gather(self.finder.lexicon.of_type)
        if not self._is_folded:
            return self._types["text"]
        lowered = lower_case(pl.col("text"), self.finder.corpus.lang)
        return self.finder.corpus.store.remember(
            "lower texts", lambda: self._types.select(lowered).to_series()
        )

    def _candidates(self, pieces: list[str], spellings: Sequence[Spelling]) -> pl.DataFrame:
        """The types, and stretches of them, that may be one of these folded pieces or fit it."""
        store, lexicon, forms = self.finder.corpus.store, self.finder.lexicon, self._forms()
        wildcards = {it.replace("-", " "): None for it in pieces if WILDCARD.search(it)}
        segments = {it for spelling in spellings for it in spelling.segments} - {" "}
        cores = list({core_of(self._fold(it)) for it in (*segments, *wildcards)}) or [ANY]
        compounds, keys = store.remember(
            ("compounds", self._by_tags and self._attr, self._is_folded), lambda: _compounds(forms)
        )
        rows = np.flatnonzero(keys.str.contains_any(cores).to_numpy())
        is_likely = forms.is_in(pieces).to_numpy(writable=True)
        is_likely[compounds.take(rows)] = True
        if wildcards:
            is_likely |= forms.str.contains_any(cores).to_numpy()
        longest = max((len(spelling.segments) for spelling in spellings), default=0)
        table = _keyed(forms, np.flatnonzero(is_likely))
        if len(rows) and not self._by_tags:
            table = table.vstack(stretches(compounds.take(rows), keys[rows], longest))
        if not wildcards:
            return table
        words = lexicon.words.gather(lexicon.of_type)
        others = np.flatnonzero((words != forms).to_numpy())
        both = pl.concat([table, _keyed(words, others)])
        both = both.filter(store.kinds.take(both["type"].to_numpy()) == WORD)
        return pl.concat([table, fitting(both, wildcards)])

    def _look_up(self, pieces: list[str], spellings: Sequence[Spelling]) -> Fits:
        """Sorted. A hyphen and a space are alike in a key."""
        folded = list(map(self._fold, pieces))
        keys = [piece.replace("-", " ") for piece in folded]
        table = self._candidates(folded, spellings)
        asked: dict[str, list[int]] = {}
        for number, key in enumerate(keys):
            asked.setdefault(key, []).append(number)
        owners = [asked.get(key, ()) for key in table["key"].to_list()]
        numbers = np.fromiter(chain.from_iterable(owners), np.int64)
        rows = np.arange(len(owners)).repeat(np.fromiter(map(len, owners), np.int64))
        fits = [table[name].to_numpy().take(rows) for name in ("type", "opens", "closes")]
        if self._acronyms:
            acronyms = [
                next((run for run in _RUN.findall(it) if run in self._acronyms), "")
                for it in pieces
            ]
            texts = self._types["text"][fits[0]].to_list()
            pairs = zip(numbers.tolist(), texts, strict=True)
            is_kept = np.array([acronyms[number] in text for number, text in pairs], np.bool_)
            numbers, fits = numbers[is_kept], [column[is_kept] for column in fits]
        _, order, offsets = group_rows([numbers, fits[0]])
        repeats = np.empty(len(order), np.int64)
        repeats[order] = np.arange(len(order)) - offsets[:-1].repeat(np.diff(offsets))
        # What fits a wildcard in one token overlaps, and is one hit.
        repeats *= np.array([not WILDCARD.search(key) for key in keys], np.bool_).take(numbers)
        return counted_rows([numbers + self._first_piece, *fits, repeats])[:-1]

    def _numbers(self, pieces: Collection[str], words: Iterable[str]) -> dict[str, int]:
        numbers = self.finder.lexicon.numbers(words).tolist()
        return {piece: number for piece, number in zip(pieces, numbers, strict=True) if number}

    def _counted_as(self, pieces: list[str]) -> dict[str, int]:
        """For text that the store may have only in other forms."""
        words = [self.finder.conflation.get(piece, piece) for piece in pieces]
        if self._attr == "stem":
            words = stems(words, self.finder.corpus.lang)
        return self.words if words == pieces else self.words | self._numbers(pieces, words)

    def _usual(self, plain: list[str]) -> dict[str, int]:
        pieces = {self.labels[piece]: piece for piece in plain if piece in self.labels}
        labels, types = self._whole_tokens()[[LABEL, TYPE]]
        words = self.finder.lexicon.of_type.take(types)
        is_kept = np.isin(labels, list(pieces)) & (words > 0)
        labels, types, words = labels[is_kept], types[is_kept], words[is_kept]
        has_rival = (labels[1:] == labels[:-1]) & (words[1:] != words[:-1])
        if has_rival.any():
            counts = np.zeros(int(types.max()) + 1, np.int64)
            wanted = np.unique(types[np.isin(labels, labels[1:][has_rival])])
            for met, found in self.whole.map(_count, wanted, brief=self.whole.is_rare(wanted)):
                counts[met] += found
            best = commonest(labels, words, counts.take(types))
            labels, words = labels.take(best), words.take(best)
        return dict(zip(map(pieces.__getitem__, labels.tolist()), words.tolist(), strict=True))

    def _participles(self) -> tuple[Ints, Ints]:
        types, verbs = self.finder.participles
        return types, self.finder.lexicon.numbers(verbs)


def _keys(forms: pl.Series, types: Ints) -> pl.Series:
    return forms[types].str.replace_all("-", " ", literal=True)


def _compounds(forms: pl.Series) -> tuple[Ints, pl.Series]:
    types = np.flatnonzero(forms.str.contains(COMPOUND).to_numpy())
    return types, _keys(forms, types)


def _keyed(forms: pl.Series, types: Ints) -> pl.DataFrame:
    return keyed(types, _keys(forms, types), *np.ones((2, len(types)), np.bool_))


def _whole_fits(labels: Ints, types: Ints) -> Fits:
    fits = np.zeros((5, len(types)), np.uint32)
    fits[LABEL], fits[TYPE], fits[OPENS], fits[CLOSES] = labels, types, 1, 1
    return fits


def _count(types: NDArray[np.uint32], part: Part) -> tuple[Ints, Ints]:
    (met,), counts = count_rows([part.ids.take(part.places_of(types))])
    return met, counts
