"""Which terms pass `--pos` and `--stopwords`."""

import os
import re
from collections.abc import Collection, Iterable

import numpy as np

from spacy_keyness.arrays import Mask
from spacy_keyness.errors import OptionError
from spacy_keyness.terms.options import BUILT_IN_STOPWORDS, Stopwords
from spacy_keyness.terms.words import stems, word_lines
from spacy_keyness.text.normalise import even_out_token
from spacy_keyness.text.terms import Term


def passing(grams: np.ndarray, has_pos: Mask | None, is_stop: Mask | None) -> Mask:
    """Which terms have a word of the right kind, and neither start nor end with a stop word.

    The masks have an entry for each word number; None stands for no such filter.
    """
    passed = np.ones(grams.shape[1], np.bool_)
    if has_pos is not None:
        passed &= has_pos[grams].any(axis=0)
    if is_stop is not None:
        lasts = grams[np.count_nonzero(grams, axis=0) - 1, np.arange(grams.shape[1])]
        passed &= ~(is_stop[grams[0]] | is_stop[lasts])
    return passed


def stopwords_of(stopwords: Stopwords, lang: str, attr: str = "lower") -> frozenset[str]:
    """The language's stop words (True), a file's, or those given; lower-cased."""
    if stopwords is None or stopwords is False:
        return frozenset()
    if stopwords in (True, BUILT_IN_STOPWORDS):
        from spacy.util import get_lang_class

        words: Iterable[str] = get_lang_class(lang).Defaults.stop_words
        if not words:
            raise OptionError(
                f"spaCy has no stop words for the language {lang}. Give --lang, or a file of them."
            )
    elif isinstance(stopwords, str | os.PathLike):
        words = [word for _, line in word_lines(stopwords) for word in re.split(r"[\s,;]+", line)]
    else:
        words = stopwords
    lowered = [even_out_token(word).strip('"').lower() for word in words]
    return frozenset(stems(lowered, lang) if attr == "stem" else lowered)


def is_stopped(term: Term, stops: Collection[str]) -> bool:
    """The same test, of one term that only a list has."""
    return term[0].lower() in stops or term[-1].lower() in stops
