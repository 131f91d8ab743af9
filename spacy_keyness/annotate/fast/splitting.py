"""A spaCy tokenizer's rules, applied to plain strings.

spaCy's own loop makes a lexeme for every new word, which costs more than the rules do and is never
freed, and it does not show where a special case could reach across a space.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, pairwise, repeat

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import NORM, ORTH, intify_attrs
from spacy.tokenizer import Tokenizer

from spacy_keyness.annotate.fast.letters import spares_letters

Word = str | tuple[str, str]
"""A token's text, or its text and the norm that a special case gives it."""

# A search for a suffix tries every position, so on long strings it is shown the end alone.
_SUFFIX_WINDOW = 32


def text_of(word: Word) -> str:
    return word if isinstance(word, str) else word[0]


def _never(text: str) -> None:
    return None


class Splitter:
    """The tokenizer's two passes: affixes within a chunk, then special cases among the tokens."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._prefix: Callable = tokenizer.prefix_search or _never
        self._suffix: Callable = tokenizer.suffix_search or _never
        self._infixes: Callable = tokenizer.infix_finditer or (lambda text: ())
        self._is_token: Callable = tokenizer.token_match or _never
        self._is_url: Callable = tokenizer.url_match or _never
        rules = tokenizer.prefix_search, tokenizer.suffix_search, tokenizer.infix_finditer
        self._spares_letters = all(map(spares_letters, rules))
        self.specials = {
            text: tuple(_special_word(part) for part in parts)
            for text, parts in (tokenizer.rules or {}).items()
            if text.split() == text.split(" ")
        }
        self._phrases = {
            tuple(text_of(word) for chunk in text.split() for word in self._split(chunk, {}, {}))
            for text in self.specials
            if not tokenizer.faster_heuristics or " " in text or self._has_affix(text)
        }
        self._phrase_sizes: dict[str, set[int]] = {}
        for phrase in self._phrases:
            self._phrase_sizes.setdefault(phrase[0], set()).add(len(phrase))

        texts = sorted({text for phrase in self._phrases for text in phrase})
        self._edges: dict[Word, int] = {text: number for number, text in enumerate(texts, 1)}
        for word in chain.from_iterable(self.specials.values()):
            self._edges[word] = self._edges.get(text_of(word), 0)
        self.is_phrase = np.zeros(len(texts) + 1, np.bool_)
        """By `edges_of`: the tokens that are a special case alone."""
        self.joins = np.zeros((len(texts) + 1, len(texts) + 1), np.bool_)
        """By `edges_of`: the pairs of tokens that stand side by side in a special case."""
        for phrase in self._phrases:
            self.is_phrase[self._edges[phrase[0]]] |= len(phrase) == 1
            for left, right in pairwise(phrase):
                self.joins[self._edges[left], self._edges[right]] = True

    def edges_of(self, words: Iterable[Word]) -> NDArray[np.intp]:
        """A number for each word that is in some special case, and 0 for the others."""
        return np.fromiter(map(self._edges.get, words, repeat(0)), np.intp)

    def first_pass(self, chunk: str, known: dict[str, None]) -> list[Word]:
        """Split off affixes. `known` gathers the strings that this pass leaves whole."""
        return self._split(chunk, self.specials, known)

    def second_pass(self, chunks: Sequence[Sequence[Word]]) -> tuple[list[Word], list[bool]]:
        """Apply special cases to consecutive chunks. Gives words, and whether a space follows."""
        words: list[Word] = []
        spaces: list[bool] = []
        for chunk in chunks:
            words += chunk
            spaces += [False] * len(chunk)
            spaces[-1] = True
        texts = list(map(text_of, words))
        new_words: list[Word] = []
        new_spaces: list[bool] = []
        done = 0
        for start, end in sorted(self._special_spans(texts)):
            spelling = "".join(texts[place] + " " * spaces[place] for place in range(start, end))
            if special := self.specials.get(spelling.rstrip(" ")):
                new_words += [*words[done:start], *special]
                new_spaces += [*spaces[done:start], *[False] * (len(special) - 1), spaces[end - 1]]
                done = end
        return new_words + words[done:], new_spaces + spaces[done:]

    def _special_spans(self, texts: list[str]) -> list[tuple[int, int]]:
        """Longest first, then leftmost. As in spaCy, a match that loses still blocks others."""
        matches = [
            (-size, start)
            for start, text in enumerate(texts)
            for size in self._phrase_sizes.get(text, ())
            if start + size <= len(texts) and tuple(texts[start : start + size]) in self._phrases
        ]
        spans = []
        seen: set[int] = set()
        for minus_size, start in sorted(matches):
            end = start - minus_size
            if start not in seen and end - 1 not in seen:
                spans.append((start, end))
            seen.update(range(start, end))
        return spans

    def _has_affix(self, text: str) -> bool:
        affixes = self._prefix(text), self._last_suffix(text)
        return any(match and match[0] for match in affixes) or any(self._infixes(text))

    def _last_suffix(self, text: str) -> re.Match[str] | None:
        match = self._suffix(text[-_SUFFIX_WINDOW:])
        if match and len(text) > _SUFFIX_WINDOW and match.start() < _SUFFIX_WINDOW // 2:
            return self._suffix(text)
        return match

    def _split(
        self, text: str, specials: Mapping[str, tuple[Word, ...]], known: dict[str, None]
    ) -> list[Word]:
        words: list[Word] = []
        suffixes = []
        suffix = self._suffix if len(text) <= _SUFFIX_WINDOW else self._last_suffix
        while text and text not in known and text not in specials and not self._is_token(text):
            if self._spares_letters and text.isalpha() and text.isascii():
                known[text] = None
                break
            start = len(match[0]) if (match := self._prefix(text)) else 0
            match = None if start and text[start:] in specials else suffix(text[start:])
            size = len(match[0]) if match else 0
            if size and text[:-size] in specials:
                start = 0
            if start:
                words.append(text[:start])
            if size:
                suffixes.append(text[-size:])
            elif not start:
                break
            text = text[start : len(text) - size]
        if text in specials:
            words += specials[text]
        elif text in known:
            words.append(text)
        elif text:
            words += (pieces := self._split_infixes(text))
            if len(pieces) == 1:
                known[text] = None
        words += reversed(suffixes)
        return words

    def _split_infixes(self, text: str) -> list[str]:
        cuts: list[int] = []
        for match in self._infixes(text):
            cuts += match.span() if match.start() else ()
        if not cuts or self._is_token(text) or self._is_url(text):
            return [text]
        return [text[start:end] for start, end in pairwise([0, *cuts, len(text)]) if start < end]


def _special_word(part: dict) -> Word:
    attributes = part if ORTH in part else intify_attrs(part)
    norm = attributes.get(NORM) or part.get("NORM")
    return (attributes[ORTH], norm) if norm else attributes[ORTH]
