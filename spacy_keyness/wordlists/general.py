"""The built-in reference: how often a word is used in the language at large, from wordfreq."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any, ClassVar, cast

import numpy as np

from spacy_keyness.arrays import Floats
from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.terms.words import Variants
from spacy_keyness.text.clitics import ALWAYS_SPLIT, CLITIC_PIECE, joined_forms
from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.text.languages import LANGUAGES
from spacy_keyness.text.terms import Term, Terms, written
from spacy_keyness.text.wordfreq_data import unpacked

GENERAL = "general"
NOMINAL_SIZE = 10**9
"""wordfreq gives rates and no size. Against a corpus this large, the size hardly moves a score."""

UNLISTED_RATE = 1e-6
"""What a word that wordfreq lacks is given: names and misprints would win with their true rate."""
_LISTED_AS = {"bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil", "no": "nb", "nn": "nb"}
"""Left to itself, wordfreq would also answer for Irish or Basque, from another language's list."""
_SEGMENTED = {"zh": 0.1, "ja": 1.0, "ko": 1.0}
"""Where wordfreq cuts words that have no space, and what it multiplies a rate by for each cut."""
_LONGEST_SEGMENT = 12
_HAS_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True)
class GeneralList(FrequencyList):
    is_general: ClassVar[bool] = True

    def _counts_of(self, terms: Sequence[Term]) -> Floats:
        words = list(map(written, terms))
        lang = self.counting["lang"]
        conflation = self.counting["conflate"].spelled_out(_vocabulary)
        rates = {word: 0.0 if word in conflation else _rate(word, lang) for word in words}
        for old, new in conflation.items():
            if new in rates:
                rates[new] += np.nan_to_num(_rate(old, lang))
        return np.round(np.array([rates[word] for word in words], np.float64) * self.size)

    def bounded(self, counts: Floats, terms: Terms, rival_rates: Floats) -> Floats:
        """A borrowed rate is only a ceiling: *a.* has that of *a*, and so shows no underuse."""
        lang, counts = self.counting["lang"], counts.copy()
        merged = set(self.counting["conflate"].spelled_out(_vocabulary).values())
        rows = np.flatnonzero(rival_rates * self.size <= counts)
        words = map(written, terms[rows].tuples())
        is_borrowed = [word not in merged and _is_borrowed(word, lang) for word in words]
        counts[rows[np.array(is_borrowed, np.bool_)]] = np.nan
        return counts

    def lacking(self, words: Iterable[str], least_rate: float) -> list[Term]:
        """Its words that are this common and that a text with these words has in no spelling.

        There are none where it cuts words in a way of its own, as in Chinese.
        """
        lang, least_rate = self.counting["lang"], max(least_rate, UNLISTED_RATE)
        if lang in _SEGMENTED:
            return []
        # It has l for l', and grosse for große.
        had = {piece for word in words for piece in (word, *_pieces(word, lang))}
        had.update(ALWAYS_SPLIT.get(lang, "").split())
        common = takewhile(lambda entry: entry[1] >= least_rate, _rates(lang).items())
        return [(word,) for word, _ in common if word.isalpha() and word not in had]


def general_list(lang: str, conflation: Mapping[str, str] | None = None) -> GeneralList:
    name = LANGUAGES[lang].name if lang in LANGUAGES else lang
    variants = Variants.of(conflation or {}, "lower", lang)
    counting = {"terms": "words", "attr": "lower", "lang": lang, "conflate": variants}
    listed = GeneralList(f"general {name}", {}, NOMINAL_SIZE, counting=counting)
    return listed.without(variants.made_of(" '"))


@cache
def _vocabulary(lang: str) -> list[str]:
    return sorted(_rates(lang))


def _rate(word: str, lang: str) -> float:
    """NaN for numbers and clitics, which wordfreq counts in a way of its own."""
    rate = general_rate(word, lang)
    if "'" in word or not _HAS_LETTER.search(word) or word[0].isdigit():
        return np.nan
    if lang == "en" and re.fullmatch(CLITIC_PIECE, word):
        return np.nan
    return rate or UNLISTED_RATE


def _is_borrowed(word: str, lang: str) -> bool:
    """Whether its rate is that of the words in it, as for *No.*, *and/or* or *.the*."""
    listed = _rates(lang)
    return not (word in listed or _spelled(word, lang) in listed) and general_rate(word, lang) > 0


def _spelled(word: str, lang: str) -> str:
    """The word as wordfreq spells it."""
    from wordfreq.preprocess import preprocess_text

    listed: str = preprocess_text(word, cast(Any, lang))
    return listed.translate(_simplified()) if lang == "zh" else listed


def _pieces(word: str, lang: str) -> list[str]:
    """The word as wordfreq spells and parts it."""
    from wordfreq.tokens import simple_tokenize

    if word.isascii() and word.isalpha() and word.islower():
        return [word]
    listed = _spelled(word, lang)
    pieces: list[str] = simple_tokenize(listed)
    # The tokenizer drops symbols, but C++ is not as common as c.
    return [listed.strip(".-'")] if len(pieces) == 1 else pieces


@lru_cache(maxsize=100_000)
def general_rate(word: str, lang: str) -> float:
    """As `wordfreq.word_frequency` has it, with no need of Jieba or MeCab. 0 if it is unlisted."""
    from wordfreq.numbers import digit_freq, smash_numbers

    rates, pieces = _rates(lang), _pieces(word, lang)
    if lang in _SEGMENTED:
        pieces = [part for piece in pieces for part in _segments(piece, rates)]
    if lang == "en" and len(pieces) == 1 and pieces[0].isalpha():
        return sum(rates.get(form, 0) for form in joined_forms(pieces[0]))
    # The pieces' rarities add up, so the whole is a little rarer than its rarest piece.
    rarity = 0.0
    for piece in pieces:
        if (entry := smash_numbers(piece)) not in rates:
            return 0.0
        rate = rates[entry] * (1 if entry == piece else digit_freq(piece))
        rarity += 1 / rate if rate else math.inf
    return _SEGMENTED.get(lang, 1) ** (len(pieces) - 1) / rarity if pieces else 0.0


@cache
def _rates(lang: str) -> dict[str, float]:
    """The commonest first."""
    import wordfreq

    listed = _LISTED_AS.get(lang, lang)
    if listed not in wordfreq.available_languages():
        raise InputError(
            f"There are no built-in frequencies for the language {lang}. Name the language with "
            "--lang, or give a reference corpus."
        )
    return wordfreq.get_frequency_dict(listed)


@cache
def _simplified() -> dict[int, str]:
    """From Traditional characters. `wordfreq.chinese` has this table, but imports Jieba."""
    return unpacked("_chinese_mapping")


def _segments(word: str, rates: Mapping[str, float]) -> list[str]:
    """The likeliest way to spell the word with listed ones, or else the word itself."""
    if word in rates or word.isascii():
        return [word]
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    for end in range(1, len(word) + 1):
        ways = [
            (best[start][0] + math.log(rates[part]), [*best[start][1], part])
            for start in range(max(end - _LONGEST_SEGMENT, 0), end)
            if start in best and (part := word[start:end]) in rates
        ]
        if ways:
            best[end] = max(ways)
    return best.get(len(word), (0, [word]))[1]


def names_general(source: Any) -> bool:
    if not isinstance(source, str) or source != GENERAL:
        return False
    if Path(source).exists():
        raise OptionError(
            f"{GENERAL} names both the built-in frequencies and a file or folder here. "
            f"Write ./{GENERAL} for your own, or rename it."
        )
    return True
