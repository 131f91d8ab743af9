"""Which language some words are in, where that is plain."""

from collections import Counter
from collections.abc import Mapping, Set
from functools import cache
from pathlib import Path

from spacy_keyness.text.languages import UNKNOWN

_LEAST_WORDS = 7
_LEAST_LEAD = 3
_COMMONEST = 150


@cache
def _rows() -> list[list[str]]:
    """A code, a name, and the 30 commonest words in wordfreq that have two letters or more.

    A language that is written without spaces has none, and is told by its script.
    """
    text = Path(__file__).with_name("common_words.txt").read_text("utf-8")
    return [line.replace(":", "").split() for line in text.splitlines()]


@cache
def _common_words() -> dict[str, frozenset[str]]:
    return {code: frozenset(words) for code, _, *words in _rows()}


def language_name(code: str) -> str:
    return next((name for known, name, *_ in _rows() if known == code), code)


@cache
def function_words() -> frozenset[str]:
    """The commonest words of all the languages together."""
    return frozenset().union(*_common_words().values())


@cache
def _foreign_words(lang: str) -> frozenset[str]:
    return function_words() - _common_words().get(lang, set())


def other_language(words: Set[str], lang: str) -> str | None:
    """The language of these lower-cased words, if it is plainly not `lang`."""
    common = _common_words()
    own = common.get(lang, frozenset())
    if len(foreign := words & _foreign_words(lang)) < _LEAST_WORDS:
        return None
    best = max(common, key=lambda code: len(common[code] & words))
    is_plain = len(foreign & common[best]) >= _LEAST_WORDS and _leads(words, common[best], own)
    return best if is_plain else None


def guess_language(counts: Mapping[str, int]) -> str:
    """The language of these lower-cased words, where it is plainly no other; else UNKNOWN."""
    words = {word for word, _ in Counter(counts).most_common(_COMMONEST)}
    common = _common_words()
    best, *others = sorted(common, key=lambda code: -len(common[code] & words))
    is_plain = all(_leads(words, common[best], common[code]) for code in others)
    return best if is_plain and len(words & common[best]) >= _LEAST_WORDS else UNKNOWN


def _leads(words: Set[str], one: Set[str], other: Set[str]) -> bool:
    """Only the words in which two languages differ can tell them apart."""
    return len(words & (one - other)) > _LEAST_LEAD * len(words & (other - one))
