"""The pattern language: `JJ NN`, `VERB DET? ADJ* NOUN`, `NN of|for NN`, `tag=NNS`."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache

from spacy_keyness.errors import OptionError
from spacy_keyness.text.languages import UPOS

MAX_WORDS = 8
"""The longest phrase or n-gram."""
MAX_ELEMENTS = 16
MAX_PATTERN_LENGTH = 500
MAX_PATTERNS = 64

SHORTHANDS = {"NN": ("NOUN", "PROPN"), "JJ": ("ADJ",), "IN": ("ADP",)}
ANY_WORD = "_"

Alternative = tuple[str, str]
"""A column of the types (`pos`, `tag` or the lower-cased `lemma`) and a value it may have."""

_NAMED = re.compile(r"(pos|tag|lemma)=(\S+)")
_FINE_TAG = re.compile(r"[A-Z][A-Za-z0-9$.:-]*")
_LEMMA = re.compile(r"[\w'.&-]*\w[\w'.&-]*")


@dataclass(frozen=True)
class Element:
    choices: frozenset[Alternative]
    """A word fits if it has any of these. With none, every word does."""
    optional: bool = False
    repeats: bool = False


@dataclass(frozen=True)
class Pattern:
    text: str
    elements: tuple[Element, ...]

    @property
    def shortest(self) -> int:
        return sum(not element.optional for element in self.elements)

    @property
    def longest(self) -> int:
        repeats = any(element.repeats for element in self.elements)
        return MAX_WORDS if repeats else len(self.elements)


EVERY_NGRAM = Pattern("", (Element(frozenset(), repeats=True),))
ONE_WORD = range(1, 2)


@lru_cache(maxsize=256)
def parse_pattern(text: str) -> Pattern:
    if len(text) > MAX_PATTERN_LENGTH or len(text.split()) > MAX_ELEMENTS:
        raise OptionError(
            f"The pattern {text[:40]!r}... is too long. Keep it to {MAX_ELEMENTS} elements and "
            f"{MAX_PATTERN_LENGTH} characters."
        )
    # A spaCy config doubles the $ of PRP$ each time that it is saved.
    parts = re.sub(r"\$+", "$", text).split()
    pattern = Pattern(" ".join(parts), tuple(_parse_element(part, text) for part in parts))
    if not 0 < pattern.shortest <= MAX_WORDS:
        raise OptionError(
            f"The pattern {text!r} must ask for 1 to {MAX_WORDS} words, "
            'as in "JJ NN" or "ADJ* NOUN".'
        )
    return pattern


def _parse_element(part: str, pattern: str) -> Element:
    body, mark = (part[:-1], part[-1]) if part[-1] in "?*+" else (part, "")
    if body.startswith("(") and body.endswith(")"):
        body = body[1:-1]
    names = [] if body == ANY_WORD else body.split("|")
    choices = frozenset(choice for name in names for choice in _parse_choice(name, part, pattern))
    return Element(choices, optional=mark in ("?", "*"), repeats=mark in ("*", "+"))


def _parse_choice(name: str, part: str, pattern: str) -> list[Alternative]:
    if name in SHORTHANDS:
        return [("pos", pos) for pos in SHORTHANDS[name]]
    if name in UPOS:
        return [("pos", name)]
    named = _NAMED.fullmatch(name)
    if named and (named[1] != "pos" or named[2] in UPOS):
        return [(named[1], named[2].lower() if named[1] == "lemma" else named[2])]
    if _FINE_TAG.fullmatch(name):
        return [("tag", name)]
    if _LEMMA.fullmatch(name):
        return [("lemma", name.lower())]
    raise OptionError(
        f"Cannot read {part!r} in the pattern {pattern!r}. Write spaces between tags or lemmas, "
        'A|B for a choice, and ?, * or + right after an element, as in "VERB DET? ADJ* NOUN".'
    )


def check_tags(patterns: Iterable[Pattern], tags: Collection[str]) -> None:
    """Refuse an element that names only fine tags which the text lacks: it is likely a slip."""
    for pattern in patterns:
        for element in pattern.elements:
            fine = {value for column, value in element.choices if column == "tag"}
            lacking = sorted(tag for tag in fine if tag not in tags)
            if lacking and len(lacking) == len(element.choices):
                raise OptionError(
                    f"The pattern {pattern.text!r} asks for the tag {lacking[0]}, which this text "
                    f"does not have. Use NN, JJ, IN, a universal tag such as VERB, a fine tag of "
                    f"the text, or lemma={lacking[0].lower()} for the word."
                )
