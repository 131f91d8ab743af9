"""From what a person types to words of the corpus, with the corpus's own types for a dictionary."""

import re
import unicodedata
from collections.abc import Collection
from itertools import combinations, pairwise

import numpy as np
import polars as pl

from spacy_keyness.arrays import Mask
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.lexicon import lower_case
from spacy_keyness.terms.patterns import MAX_WORDS
from spacy_keyness.terms.words import SOURCES, stems
from spacy_keyness.text.clitics import split_clitics
from spacy_keyness.text.languages import lowering
from spacy_keyness.text.normalise import UNSPACED
from spacy_keyness.text.tokens import is_word

Division = tuple[str, ...]
"""A typed term cut into pieces that are each a word, or a form of one."""

_MOST_CUTS = 64
_MOST_DIVISIONS = 48
_LEAST_LIKENESS = 75
"""In percent: one wrong letter in four."""


class Dictionary:
    """Looks up typed text among the words that a finder counts, and among their forms."""

    def __init__(self, finder: TermFinder) -> None:
        self.finder = finder
        self._lexicon = finder.lexicon
        self._attr = finder.counting.attr
        self._lowered = SOURCES[self._attr][1]
        self.meanings: dict[str, set[int]] = {}
        """For each piece that was looked up and is known, the words that it may stand for."""

    def fold(self, text: str) -> str:
        return lowering(self.finder.corpus.lang)(text) if self._lowered else text

    @property
    def forms(self) -> pl.Series:
        """Each type's text, folded."""
        store = self.finder.corpus.store
        if not self._lowered:
            return store.types["text"]
        lowered = lower_case(pl.col("text"), self.finder.corpus.lang)
        return store.remember("lower texts", lambda: store.types.select(lowered).to_series())

    def divisions(self, text: str) -> tuple[list[Division], bool]:
        """The ways to cut folded text into known pieces, and whether they drop inner punctuation.

        Spaces and hyphens between pieces are free. Other marks are dropped only if they must be.
        """
        cuts = _cuts(text, self.finder.corpus.lang)
        # Text that came tagged may have as one token what is typed as two words.
        hyphenated = text.replace(" ", "-") if self.finder.counting.hyphens == "split" else text
        self._look_up({hyphenated, *(text[start:end] for start, end in combinations(cuts, 2))})
        # For each cut, the best ways to get there: the marks dropped, and the pieces.
        ways: dict[int, list[tuple[int, Division]]] = {0: [(0, ())]}
        for number, end in enumerate(cuts[1:], 1):
            reached = {
                (dropped, (*pieces, text[start:end]))
                for start in cuts[:number]
                if text[start:end] in self.meanings
                for dropped, pieces in ways[start]
                if len(pieces) < MAX_WORDS
            }
            if not is_word(between := text[cuts[number - 1] : end]):
                cost = len(between.strip(" -"))
                reached |= {(dropped + cost, pieces) for dropped, pieces in ways[cuts[number - 1]]}
            ways[end] = sorted(reached, key=lambda way: (way[0], len(way[1]), way[1]))
            del ways[end][_MOST_DIVISIONS:]
        best = ways[len(text)]
        found = [pieces for dropped, pieces in best if pieces and dropped == best[0][0]]
        is_token = hyphenated != text and hyphenated in self.meanings
        whole: list[Division] = [(hyphenated,)] if is_token else []
        if not found:
            return whole, False
        inner = text[text.find(found[0][0]) : text.rfind(found[0][-1]) + len(found[0][-1])]
        kept = "".join(found[0])
        return found + whole, len(re.sub("[ -]", "", inner)) > len(re.sub("[ -]", "", kept))

    def matching(self, wildcard: str) -> Mask:
        """Which words fit, where * is any run of characters and ? is one."""
        marks, chars = {"*": ".*", "?": "."}, re.sub(r"\*+", "*", wildcard)
        expression = "".join(marks.get(char) or f"\\x{{{ord(char):x}}}" for char in chars)
        words = self._lexicon.words
        start = re.split(r"[*?]", wildcard)[0]
        first, last = words.search_sorted(pl.Series([start, start + "\U0010ffff"]))
        fits = np.zeros(len(words), np.bool_)
        fits[first:last] = words[first:last].str.contains(f"^{expression}$").to_numpy()
        fits[0] = False
        return fits

    def near(self, text: str, count: int = 3) -> list[str]:
        """Words of the corpus that the text may be a slip for."""
        from rapidfuzz import fuzz, process

        words = self._lexicon.words.to_list()
        found = process.extract(
            text, words, scorer=fuzz.ratio, limit=count + 1, score_cutoff=_LEAST_LIKENESS
        )
        return [word for word, _, _ in found if word != text][:count]

    def _look_up(self, asked: Collection[str]) -> None:
        pieces = [piece for piece in asked if piece and piece == piece.strip()]
        if not pieces:
            return
        conflation = self.finder.conflation
        spellings = [[conflation.get(piece, piece) for piece in pieces], pieces]
        if self._attr in ("pos", "tag"):
            spellings[0] = [piece.upper() for piece in pieces]
        elif self._attr == "stem":
            spellings[0] = stems(spellings[0], self.finder.corpus.lang)
        numbers = self._lexicon.numbers(spellings[0] + spellings[1])
        pairs = list(zip(pieces * 2, numbers.tolist(), strict=True))
        if self._attr in ("lemma", "stem") or (conflation and self._attr in ("lower", "text")):
            forms = self.forms
            types = (forms == pieces[0] if len(pieces) == 1 else forms.is_in(pieces)).arg_true()
            words = self._lexicon.of_type.take(types.to_numpy())
            pairs += zip(forms.gather(types), words.tolist(), strict=True)
        for piece, word in pairs:
            if word:
                self.meanings.setdefault(piece, set()).add(word)


def _cuts(text: str, lang: str) -> list[int]:
    """The places where a tokenizer may have ended a token."""
    kinds = [_kind(char) for char in text]
    pairs = enumerate(pairwise(kinds), 1)
    cuts = {place for place, (before, kind) in pairs if kind != before or kind == "alone"}
    for chunk in re.finditer(r"[\w']+", text):
        pieces = split_clitics(chunk[0].lower(), lang)
        cuts.update(chunk.start() + len("".join(pieces[:end])) for end in range(len(pieces)))
    if len(cuts) > _MOST_CUTS:
        cuts = {place for space in re.finditer(" ", text) for place in space.span()}
    return sorted({0, len(text), *(cut for cut in cuts if cut < len(text))})


def _kind(char: str) -> str:
    if not char.isascii() and re.match(UNSPACED, char):
        return "alone"
    category = unicodedata.category(char)
    if category[0] in "LM" or category == "Cf":
        return "letter"
    return "digit" if category[0] == "N" else "alone"
