"""From a token's type to its word, and the variants that `--conflate` merges."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import Any

import numpy as np

from spacy_keyness.arrays import Ints
from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.installers import install_command
from spacy_keyness.terms.entries import (
    Phrases,
    Wildcards,
    a_few,
    can_be_word,
    is_wildcard,
    runs_of,
    tokens_in,
)
from spacy_keyness.terms.list_files import Pairs, list_text, pairs_in
from spacy_keyness.terms.options import Conflation
from spacy_keyness.text.languages import lowering
from spacy_keyness.text.mending.lemmas import spells_a_word
from spacy_keyness.text.normalise import even_out_token
from spacy_keyness.text.terms import Term

SOURCES = {
    "lemma": ("word", True),
    "lower": ("text", True),
    "stem": ("text", True),
    "text": ("text", False),
    "pos": ("pos", False),
    "tag": ("tag", False),
}
"""For each attr, the column that it reads and whether that is lower-cased."""


def stems(words: Sequence[str], lang: str) -> list[str]:
    try:
        import Stemmer
    except ImportError:
        command = install_command(["PyStemmer"])
        raise InputError(f"--attr stem needs PyStemmer. Run: {command}") from None

    try:
        stemmer = Stemmer.Stemmer({"nb": "no", "nn": "no"}.get(lang, lang), maxCacheSize=0)
    except KeyError:
        raise OptionError(
            f"Snowball has no stemmer for the language {lang}. Give --lang, or use --attr lower."
        ) from None
    # The English stemmer leaves nothing of 's.
    return [stem or word for stem, word in zip(stemmer.stemWords(words), words, strict=True)]


def spellings(texts: Iterable[str], words: Iterable[str], attr: str, lang: str) -> list[str]:
    """What a list's entry must be to name each type. *us* does not name the acronym *US*."""
    fold = lowering(lang) if SOURCES[attr][1] else str
    if attr != "lemma":
        return list(map(fold, texts))
    return [word if word.isupper() else fold(text) for text, word in zip(texts, words, strict=True)]


class Variants(dict[str, str]):
    """What to count in place of each entry, in one step. As plain data it is just its pairs."""

    def __init__(
        self, pairs: Mapping[str, str], attr: str, lang: str, notes: Sequence[str] = ()
    ) -> None:
        super().__init__(pairs)
        self.attr, self.lang, self.notes = attr, lang, notes

    @classmethod
    def of(cls, pairs: Mapping[str, str], attr: str, lang: str) -> "Variants":
        """Pairs that `conflation_of` once gave, perhaps for another attr."""
        if isinstance(pairs, cls) and pairs.attr == attr:
            return pairs
        fold = _folding(attr, lang)
        folded = {fold(old): fold(new) for old, new in pairs.items()}
        return cls(folded, attr, lang, getattr(pairs, "notes", ()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Variants, (dict(self), self.attr, self.lang)

    @cached_property
    def key(self) -> int:
        return hash((self.attr, *self.items()))

    @cached_property
    def joins(self) -> dict[Term, str]:
        """The runs of tokens that count as one word. What is counted as one is among them."""
        joins: dict[Term, str] = {}
        for entry, new in (*self.items(), *((new, new) for new in self._variants)):
            own, *hyphenated = runs_of(entry, self.lang)
            if len(own) > 1:
                joins[own] = self.get(entry, new)
                joins |= {run: new for run in hyphenated if run not in joins}
        return joins

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.joins)

    @cached_property
    def _wildcards(self) -> Wildcards:
        return Wildcards(old for old in self if " " not in old)

    @cached_property
    def _variants(self) -> dict[str, list[str]]:
        variants = defaultdict(list)
        for old, new in self.items():
            variants[new].append(old)
        return dict(variants)

    def participles(self, word_pos: Any, pos: Any, lemmas: Any) -> tuple[Ints, list[str]]:
        """Where lemmas are counted: the types of participles before nouns, and each one's verb.

        The columns are NumPy's or Polars'.
        """
        types = np.flatnonzero((word_pos == "ADJ") & (pos == "VERB") & (self.attr == "lemma"))
        return types, [self.get(verb, verb) for verb in map(lowering(self.lang), lemmas[types])]

    def joined(self, text: str) -> str | None:
        """What it counts as, if it is one of `joins` that comes as one string."""
        words = tokens_in(text, self.lang)
        run = len(words) > 1 and self.phrases.find(map(self.phrases.slots, words))
        return self.joins[run] if run else None

    def made_of(self, marks: str) -> set[str]:
        """The words that are joined from an entry with one of these marks inside it."""
        return {
            new
            for entry, new in (*self.items(), *((new, new) for new in self._variants))
            if any(mark in entry for mark in marks)
            if len(tokens := tokens_in(entry, self.lang)) > 1
            # Every list has counted *boy's* as *boy* too.
            if " " in entry or tokens[0] != new
        }

    def among(self, words: Iterable[str]) -> dict[str, str]:
        """What those of these words that an entry names are counted as."""
        found, wildcards = {}, self._wildcards
        for word in words:
            if word in self:
                found[word] = self[word]
            elif word in self._variants:
                continue
            elif self.joins and (new := self.joined(word)):
                found[word] = new
            elif wildcards and (fitting := wildcards.fitting(word)):
                found[word] = self[fitting[0]]
        return found

    def spelled_out(self, vocabulary: Callable[[str], Sequence[str]]) -> Mapping[str, str]:
        """The pairs, with the words of a language's sorted vocabulary in place of wildcards."""
        if not self._wildcards:
            return self
        fitting = self.among(self._wildcards.candidates(vocabulary(self.lang)))
        return {old: self[old] for old in self if not is_wildcard(old)} | fitting

    def counted(
        self, texts: Sequence[str], words: Sequence[str], joined: Mapping[str, str] = {}
    ) -> list[str]:
        """The word of each type. An entry for its spelling goes before one for its word."""
        forms = spellings(texts, words, self.attr, self.lang)
        new = self.among({*forms, *words})
        return [
            joined.get(text) or new.get(form) or new.get(word, word)
            for text, form, word in zip(texts, forms, words, strict=True)
        ]

    def excerpt(self, uses: Iterable[tuple[str, str, str, int]]) -> dict[str, str]:
        """Enough for a text and for its words' general rates. `uses` are as for `Stops.in_text`."""
        fold = lowering(self.lang)
        words = {word for text, lemma, own, _ in uses for word in (text, fold(text), lemma, own)}
        words |= set(self.among(words).values())
        olds = {old for new in words for old in self._variants.get(new, ())}
        olds |= {word for word in words if word in self}
        # The order decides between wildcards.
        return {old: self[old] for old in sorted(olds, key=self._places.__getitem__)}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {old: place for place, old in enumerate(self)}


def conflation_of(conflate: Conflation, attr: str, lang: str = "en") -> Variants:
    if conflate is None or isinstance(conflate, Variants):
        return Variants.of({} if conflate is None else conflate, attr, lang)
    if not isinstance(conflate, Mapping):
        return _variants_in(list_text(conflate), str(conflate), attr, lang)
    if not all(isinstance(word, str) and word.strip() for it in conflate.items() for word in it):
        raise OptionError("conflate must map words to words, as {'colour': 'color'} does.")
    pairs = [(even_out_token(old), even_out_token(new)) for old, new in conflate.items()]
    return _resolved(Pairs(pairs), "--conflate", attr, lang)


@lru_cache(maxsize=2)
def _variants_in(text: str, path: str, attr: str, lang: str) -> Variants:
    """A run asks several times, and AntConc's own list has 227,000 lines."""
    given = pairs_in(text, path)
    if given.is_lemma_list and text.isupper() and SOURCES[attr][1]:
        given = pairs_in(lowering(lang)(text), path)
    return _resolved(given, PurePath(path).name, attr, lang)


def _resolved(given: Pairs, name: str, attr: str, lang: str) -> Variants:
    fold, notes = _folding(attr, lang), []
    direct: dict[str, str] = {}
    disputed, useless = [], []
    for old, new in given.pairs:
        old, new = fold(old), fold(new)
        if not can_be_word(old):
            useless.append(old)
        elif direct.setdefault(old, new) != new:
            disputed.append(old)
            direct[old] = direct[old] if given.is_lemma_list else new
    # A phrase that stands for itself is still made one word, but not for being a list's lemma.
    pairs = {
        old: new
        for old, new in direct.items()
        if old != new or is_wildcard(old) or not (given.is_lemma_list or old.isalnum())
    }
    if useless:
        notes.append(f"In {name}, what is no word can never match: {a_few(useless)}.")
    if disputed:
        line = "first" if given.is_lemma_list else "last"
        notes.append(f"{name} has more than one line for {a_few(disputed)}. The {line} decides.")
    if given.has_arrows and pairs:
        old, new = next(iter(pairs.items()))
        notes.append(
            f"{name} is read as pairs, so {old!r} is counted as {new!r}. If it is a lemma list, "
            f"give one line two forms: {old} -> {old},{new}"
        )
    return Variants(pairs if given.is_lemma_list else _followed(pairs), attr, lang, notes)


def _folding(attr: str, lang: str) -> Callable[[str], str]:
    fold = lowering(lang) if SOURCES[attr][1] else str
    if attr != "lemma" or lang != "en":
        return fold
    return lambda word: word if word.isupper() and spells_a_word(word, True) else fold(word)


def _followed(direct: Mapping[str, str]) -> dict[str, str]:
    """With chains followed to their ends, each once."""
    final: dict[str, str] = {}
    for word in direct:
        chain: dict[str, None] = {}
        while word not in final and direct.get(word, word) != word:
            if word in chain:
                raise InputError(f"--conflate leads from {word!r} back to itself. Remove one line.")
            chain[word] = None
            word = direct[word]
        final |= dict.fromkeys(chain, final.get(word, word))
    return {old: final.get(old, old) for old in direct}
