"""What counts as a term, and which terms are shown: options that many analyses share."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import Any, Literal
from zlib import crc32

from spacy_keyness.errors import InputError, OptionError, check_choice
from spacy_keyness.notes import Notes
from spacy_keyness.options import COUNTING, ROWS, Options, option
from spacy_keyness.paths import FilePath, is_path, user_path
from spacy_keyness.terms.patterns import (
    EVERY_NGRAM,
    MAX_PATTERNS,
    MAX_WORDS,
    ONE_WORD,
    SHORTHANDS,
    Pattern,
    parse_pattern,
)
from spacy_keyness.text.languages import UPOS, language

FUNCTION_POS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")

PAIRS = "relations"
"""The name of their table."""

_DEFAULT_LENGTHS = range(2, 4)
_LONGEST_OPEN_PATTERN = 5
_MOST_PAIRS_SHOWN = 50

Conflation = str | os.PathLike[str] | Mapping[str, str] | None
Stopwords = bool | str | os.PathLike[str] | Iterable[bool | str | os.PathLike[str]] | None
BUILT_IN_STOPWORDS = "default"
PartsOfSpeech = str | Iterable[str] | None


def stop_sources(stopwords: Stopwords) -> list[Any]:
    """True for the language's own list, a path for each file, and a string for each entry."""
    if stopwords is None or isinstance(stopwords, bool):
        return [True] if stopwords else []
    if isinstance(stopwords, os.PathLike):
        return [stopwords]
    if not isinstance(stopwords, str):
        return list(stopwords)
    is_one = os.path.exists(user_path(stopwords))  # noqa: PTH110  (Path's fails on a long name)
    names = [stopwords] if is_one else [name.strip() for name in stopwords.split(",")]
    return [name == BUILT_IN_STOPWORDS or Path(name) for name in names if name or not any(names)]


def parts_of_speech(pos: PartsOfSpeech, flag: str = "--pos") -> frozenset[str]:
    """Universal tags, from names such as `NOUN,VERB` or `NN`."""
    given = [pos] if isinstance(pos, str) else pos or []
    names = [name.upper() for listed in given for name in listed.replace(",", " ").split()]
    for name in names or filter(None, given):  # a blank is no tag either
        check_choice(flag, name, [*UPOS, *SHORTHANDS])
    return frozenset(tag for name in names for tag in SHORTHANDS.get(name, (name,)))


def _parse_lengths(n: int | str) -> range:
    parsed = re.fullmatch(r"\s*(\d{1,3})(?:\s*-\s*(\d{1,3}))?\s*", str(n))
    lengths = range(int(parsed[1]), int(parsed[2] or parsed[1]) + 1) if parsed else range(0)
    if not lengths or lengths[0] < 1 or lengths[-1] > MAX_WORDS:
        remedy = f"Give a length from 1 to {MAX_WORDS}, or a range such as 2-3."
        raise OptionError(f"-n is {n!r}. {remedy}")
    return lengths


def lengths_text(lengths: range) -> str:
    return "-".join(map(str, dict.fromkeys([lengths[0], lengths[-1]])))


def _parse_patterns(given: str | Iterable[str] | None) -> tuple[Pattern, ...]:
    texts = [given] if isinstance(given, str) else given or []
    patterns = tuple(dict.fromkeys(map(parse_pattern, texts)))
    if len(patterns) > MAX_PATTERNS:
        raise OptionError(f"There are over {MAX_PATTERNS} patterns. Join some with A|B and ?.")
    return patterns


class WordOptions(Options, panel=COUNTING):
    """What makes two tokens the same word."""

    attr: Literal["lemma", "lower", "text", "stem", "pos", "tag"] = option(
        "What a word is counted by: {choices}.", "ATTR", default="lemma"
    )
    hyphens: Literal["split", "keep"] = option(
        "split (middle-class is two words) or keep (it is one).", "HOW", default="split"
    )
    mend: bool = option(
        "With --no-mend, count the tagger's tokens and lemmas just as they are.", default=True
    )
    conflate: Conflation = option(
        "A lemma list, or pairs of words or phrases: count the first as the second.",
        "FILE",
        default=None,
        path="input",
    )

    def counting(self, **changes: Any) -> "TermOptions":
        """Just the options that say what is counted, with any changes that an analysis makes."""
        counting = self.part(TermOptions, **changes)
        counting.check_patterns_fit()
        return counting


class TermOptions(WordOptions, panel=COUNTING):
    """Which words and phrases are counted."""

    terms: Literal["both", "words", "phrases", "ngrams", "relations"] = option(
        "both (words and phrases), words, phrases (by pattern), ngrams, or relations (pairs such "
        "as a verb and its object).",
        "KIND",
        default="both",
    )
    n: int | str | None = option(
        "Length of phrases or n-grams, such as 2 or 2-5. Usually 2-3.",
        "LENGTH",
        default=None,
        flags=("-n",),
        check=_parse_lengths,
        needs=(lambda it: it.has_phrases, "on single words or relations. Use --terms ngrams."),
    )
    pattern: str | Iterable[str] | None = option(
        'In place of the preset, such as "VERB DET? ADJ* NOUN". Repeatable.',
        "PATTERN",
        default=None,
        repeatable=True,
        check=_parse_patterns,
        needs=(lambda it: it.is_by_pattern, "on words, n-grams or relations. Use --terms phrases."),
    )
    skip_function_words: bool = option(
        "Let n-grams pass over articles, prepositions and the like.",
        default=False,
        needs=(lambda it: it.terms == "ngrams", "but on n-grams. Add --terms ngrams."),
    )

    def check_patterns_fit(self) -> None:
        lengths = self.lengths
        for pattern in self.own_patterns:
            if pattern.shortest > lengths[-1] or pattern.longest < lengths[0]:
                is_a_word = pattern.longest == 1 and self.terms == "both"
                remedy = "Use --terms phrases" if is_a_word else "Change -n"
                problem = f"The pattern {pattern.text!r} cannot match {lengths_text(lengths)} words"
                raise OptionError(f"{problem}. {remedy}.")

    @cached_property
    def own_patterns(self) -> tuple[Pattern, ...]:
        return _parse_patterns(self.pattern) if self.is_by_pattern else ()

    @property
    def is_by_pattern(self) -> bool:
        return self.terms in ("both", "phrases")

    @property
    def tables(self) -> dict[str, range]:
        """The lengths of the terms in each table: words, phrases, ngrams or relations."""
        if self.terms == PAIRS:
            from spacy_keyness.text.pairs import PAIR_SLOTS

            return {PAIRS: PAIR_SLOTS}
        tables = {"words": ONE_WORD} if self.has_words else {}
        name = "ngrams" if self.terms == "ngrams" else "phrases"
        return tables | ({name: self.lengths} if self.has_phrases else {})

    @property
    def has_words(self) -> bool:
        return self.terms in ("both", "words")

    @property
    def has_phrases(self) -> bool:
        """Whether there are phrases or n-grams to count."""
        return self.terms not in ("words", PAIRS)

    @property
    def needs_trees(self) -> bool:
        return self.terms == PAIRS

    @property
    def needs_pos(self) -> bool:
        by_grammar = self.is_by_pattern or self.needs_trees or self.skip_function_words
        return by_grammar or self.attr in ("pos", "tag")

    @cached_property
    def lengths(self) -> range:
        """The lengths of phrases. Beside a table of words they start at two."""
        if self.n is not None:
            lengths = _parse_lengths(self.n)
        elif own := self.own_patterns:
            longest = max(max(it.shortest, min(it.longest, _LONGEST_OPEN_PATTERN)) for it in own)
            shortest = min(2, *(pattern.longest for pattern in own))
            lengths = range(shortest, max(longest, 2 if self.has_words else 1) + 1)
        else:
            lengths = _DEFAULT_LENGTHS
        if self.terms == "both" and lengths[0] == 1:
            if lengths[-1] == 1:
                raise OptionError("-n 1 leaves no phrases. Use --terms words.")
            return lengths[1:]
        return lengths

    def patterns(self, lang: str) -> tuple[Pattern, ...]:
        if self.terms == "ngrams":
            return (EVERY_NGRAM,)
        return self.own_patterns or tuple(map(parse_pattern, language(lang).patterns))

    def fitted(self, has_lemmas: bool, has_pos: bool, notes: Notes) -> "TermOptions":
        """These options as far as text with or without lemmas and tags allows."""
        counting = self
        if self.attr == "lemma" and not has_lemmas:
            notes.add("The text has no lemmas, so word forms are counted.")
            counting = replace(counting, attr="lower")
        if not has_pos and self.terms == "both" and not self.own_patterns:
            notes.add("The text has no tags, so it has no phrases. --terms ngrams needs none.")
            counting = replace(counting, terms="words")
        if not has_pos and counting.needs_pos:
            raise InputError(
                "The text has no part-of-speech tags, which these options need. Use a pipeline "
                "with a tagger, or count --terms words or --terms ngrams by --attr lower."
            )
        return counting

    def described(self, lang: str, conflation: Iterable[tuple[str, str]]) -> dict[str, Any]:
        """The settings as plain data, with the defaults spelled out."""
        return {
            "terms": self.terms,
            "n": lengths_text(self.lengths) if self.has_phrases else None,
            "pattern": [each.text for each in self.patterns(lang)] if self.is_by_pattern else None,
            "attr": self.attr,
            "hyphens": self.hyphens,
            "mend": self.mend,
            "conflate": self._in_short(dict(conflation)) or None,
            "skip_function_words": self.skip_function_words,
        }

    def _in_short(self, pairs: dict[str, str]) -> dict[str, str] | str:
        if len(pairs) <= _MOST_PAIRS_SHOWN:
            return pairs
        name = PurePath(self.conflate).name if is_path(self.conflate) else "a list"  # type: ignore[arg-type]
        checksum = crc32(ascii(sorted(pairs.items())).encode())
        return f"{name} ({len(pairs):,} variants, checksum {checksum:08x})"


class Top(Options, panel=ROWS):
    top: int = option("Rows in each table; 0 for all.", "N", default=20, least=0)


class MinCount(Options, panel=ROWS):
    min_count: int | None = option(
        "The least count: 5, or less in a small corpus.", "N", default=None, least=1
    )


class MinDocs(Options, panel=ROWS):
    min_docs: int = option(
        "Leave out terms that are in fewer documents than this.", "N", default=1, least=1
    )


class FoldNested(Options, panel=ROWS):
    fold_nested: bool = option(
        "Leave out a term that hardly occurs outside a longer one.", default=False
    )

    def check_foldable(self, *lengths: range) -> None:
        if getattr(self, "terms", None) == PAIRS:
            self.refuse("fold_nested", reason="on relations, as none holds another. Leave it out.")
        if sum(map(len, lengths)) < 2:
            self.refuse("fold_nested", reason="on terms of one length. Give -n a range, as in 2-4.")


class StopList(Options, panel=ROWS):
    stopwords: Stopwords = option(
        "Leave out the language's stop words, a file's, or both: default,FILE.",
        "[FILE]",
        default=None,
        path="input",
        repeatable=True,
        bare=BUILT_IN_STOPWORDS,
    )

    def paths(self, role: str) -> list[FilePath]:
        files = [it for it in stop_sources(self.stopwords) if isinstance(it, os.PathLike)]
        return super().paths(role) + (files if role == "input" else [])


class WordFilters(StopList, panel=ROWS):
    """Filters choose rows. They never change a size, a count or a score."""

    pos: PartsOfSpeech = option(
        "Only these parts of speech, such as NOUN,VERB.",
        "TAGS",
        default=None,
        repeatable=True,
        check=parts_of_speech,
    )
    exclude_pos: PartsOfSpeech = option(
        "All but these parts of speech, such as PROPN,NUM.",
        "TAGS",
        default=None,
        repeatable=True,
        check=partial(parts_of_speech, flag="--exclude-pos"),
    )

    @property
    def goes_by_pos(self) -> bool:
        return bool(self.pos or self.exclude_pos)

    def __post_init__(self) -> None:
        super().__post_init__()
        if both := parts_of_speech(self.pos) & parts_of_speech(self.exclude_pos):
            raise OptionError(f"--pos and --exclude-pos both name {min(both)}. Keep it in one.")
