"""What counts as a term: the options that the component and every analysis share."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypedDict

from spacy_keyness.errors import InputError, OptionError, check_choice
from spacy_keyness.terms.patterns import (
    EVERY_NGRAM,
    MAX_PATTERNS,
    MAX_WORDS,
    Pattern,
    parse_pattern,
)
from spacy_keyness.text.languages import language

TERMS = ("both", "words", "phrases", "ngrams")
ATTRS = ("lemma", "lower", "text", "stem", "pos", "tag")
HYPHENS = ("split", "keep")
FUNCTION_POS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")

_DEFAULT_LENGTHS = range(2, 4)
_LONGEST_OPEN_PATTERN = 5

Conflation = str | os.PathLike[str] | Mapping[str, str] | None


class WordOptions(TypedDict, total=False):
    """What makes two tokens the same word."""

    attr: str
    hyphens: str
    conflate: Conflation


class CountingOptions(WordOptions, total=False):
    """Which words and phrases are counted."""

    terms: str
    n: int | str | None
    pattern: str | Sequence[str] | None
    skip_function_words: bool


@dataclass(frozen=True)
class TermOptions:
    terms: str = "both"
    n: int | str | None = None
    pattern: str | Sequence[str] | None = None
    attr: str = "lemma"
    hyphens: str = "split"
    conflate: Conflation = None
    skip_function_words: bool = False

    def __post_init__(self) -> None:
        check_choice("--terms", self.terms, TERMS)
        check_choice("--attr", self.attr, ATTRS)
        check_choice("--hyphens", self.hyphens, HYPHENS)
        if len(self.own_patterns) > MAX_PATTERNS:
            raise OptionError(f"There are over {MAX_PATTERNS} patterns. Join some with A|B and ?.")
        if self.own_patterns and self.terms in ("words", "ngrams"):
            raise OptionError(f"--pattern has no effect on {self.terms}. Use --terms phrases.")
        if self.skip_function_words and self.terms != "ngrams":
            raise OptionError("--skip-function-words is for n-grams. Add --terms ngrams.")
        lengths = self.lengths
        for pattern in self.own_patterns:
            if pattern.shortest > lengths[-1] or pattern.longest < lengths[0]:
                remedy = (
                    "Use --terms phrases"
                    if pattern.longest == 1 and self.terms == "both"
                    else "Change -n"
                )
                raise OptionError(
                    f"The pattern {pattern.text!r} cannot match {self.length_text} words. {remedy}."
                )

    @cached_property
    def own_patterns(self) -> tuple[Pattern, ...]:
        given = [self.pattern] if isinstance(self.pattern, str) else self.pattern or []
        return tuple(dict.fromkeys(map(parse_pattern, given)))

    @property
    def has_words(self) -> bool:
        return self.terms in ("both", "words")

    @property
    def has_phrases(self) -> bool:
        """Whether there are phrases or n-grams to count."""
        return self.terms != "words"

    @property
    def phrase_table(self) -> str:
        return "ngrams" if self.terms == "ngrams" else "phrases"

    @property
    def needs_pos(self) -> bool:
        by_pattern = self.terms in ("both", "phrases")
        return by_pattern or self.attr in ("pos", "tag") or self.skip_function_words

    @cached_property
    def lengths(self) -> range:
        """The lengths of phrases. Beside a table of words they start at two."""
        if self.n is not None:
            lengths = _parse_lengths(self.n)
        elif self.own_patterns:
            longest = max(
                max(pattern.shortest, min(pattern.longest, _LONGEST_OPEN_PATTERN))
                for pattern in self.own_patterns
            )
            shortest = min(2, *(pattern.longest for pattern in self.own_patterns))
            lengths = range(shortest, max(longest, 2 if self.has_words else 1) + 1)
        else:
            lengths = _DEFAULT_LENGTHS
        if self.terms == "both" and lengths[0] == 1:
            if lengths[-1] == 1:
                raise OptionError("-n 1 leaves no phrases. Use --terms words.")
            return lengths[1:]
        return lengths

    @property
    def length_text(self) -> str:
        return "-".join(map(str, dict.fromkeys([self.lengths[0], self.lengths[-1]])))

    def patterns(self, lang: str) -> tuple[Pattern, ...]:
        if self.terms == "ngrams":
            return (EVERY_NGRAM,)
        return self.own_patterns or tuple(map(parse_pattern, language(lang).patterns))

    def fitted(self, has_lemmas: bool, has_pos: bool, notes: list[str]) -> "TermOptions":
        """These options as far as text with or without lemmas and tags allows."""
        counting = self
        if self.attr == "lemma" and not has_lemmas:
            notes.append("The text has no lemmas, so word forms are counted.")
            counting = replace(counting, attr="lower")
        if not has_pos and self.terms == "both" and not self.own_patterns:
            notes.append("The text has no tags, so it has no phrases. --terms ngrams needs none.")
            counting = replace(counting, terms="words")
        if not has_pos and counting.needs_pos:
            raise InputError(
                "The text has no part-of-speech tags, which these options need. Use a pipeline "
                "with a tagger, or count --terms words or --terms ngrams by --attr lower."
            )
        return counting

    def described(self, lang: str, conflation: Iterable[tuple[str, str]]) -> dict[str, Any]:
        """The settings as plain data, with the defaults spelled out."""
        by_pattern = self.terms in ("both", "phrases")
        return {
            "terms": self.terms,
            "n": self.length_text if self.has_phrases else None,
            "pattern": [pattern.text for pattern in self.patterns(lang)] if by_pattern else None,
            "attr": self.attr,
            "hyphens": self.hyphens,
            "conflate": dict(conflation) or None,
            "skip_function_words": self.skip_function_words,
        }


def _parse_lengths(n: int | str) -> range:
    parsed = re.fullmatch(r"\s*(\d{1,3})(?:\s*-\s*(\d{1,3}))?\s*", str(n))
    lengths = range(int(parsed[1]), int(parsed[2] or parsed[1]) + 1) if parsed else range(0)
    if not lengths or lengths[0] < 1 or lengths[-1] > MAX_WORDS:
        raise OptionError(
            f"-n is {n!r}. Give a length from 1 to {MAX_WORDS}, or a range such as 2-3."
        )
    return lengths
