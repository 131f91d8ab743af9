"""A frequency list's entries, made into the terms that a run counts."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

from spacy_keyness.errors import InputError
from spacy_keyness.notes import Notes
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.patterns import MAX_WORDS
from spacy_keyness.terms.words import conflation_of, stems
from spacy_keyness.text.clitics import CLITIC_PIECE, NEGATED_AUXILIARY, split_clitics
from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.text.languages import language, lowering
from spacy_keyness.text.terms import Term, written
from spacy_keyness.text.tokens import is_word

# What a list must hold somewhere, if its tokenizer allows it in a word at all.
_TELLING_CHARACTERS = (r"\d", "'", r"\.", "[&/@_]")
_ENOUGH_TO_TELL = 200


def attr_of(listed: FrequencyList) -> str:
    """Empty for counts that were made as this run makes them, for all that can be told."""
    if "attr" in listed.counting:
        return listed.counting["attr"]
    everything = written(chain.from_iterable(listed.counts))
    is_lowered = len(listed.counts) >= _ENOUGH_TO_TELL and everything == everything.lower()
    return "lower" if is_lowered else "text"


def aligned(
    listed: FrequencyList, counting: TermOptions, lang: str, notes: Notes, *, split: bool = False
) -> FrequencyList:
    """With `split`, another tool's words are cut where spaCy would cut them."""
    pairs: Iterable[tuple[Term, int]] = listed.counts.items()
    if split:
        if sum(" " in word for (word,) in listed.counts) * 2 > len(listed.counts):
            raise InputError(
                f"{listed.name} lists runs of words, and only another tool's single words can be "
                "compared with text. Give a list of words, or one made by: keyness freq"
            )
        pairs = _as_our_words(pairs, lang, counting.hyphens)
    counts = _renamed(list(pairs), counting, listed.counting.get("attr", "text"), lang)
    unlisted = _unlisted(listed, lang)
    for most in dict.fromkeys(unlisted.values()):
        notes.add(
            f"{listed.name} is a selection, so only the terms that it lists are compared."
            if most is None
            else f"{listed.name} is cut short. A term that it leaves out is scored as if it had "
            f"{most:,}, the most that it can have."
        )
    incomparable = _incomparable(counts, lang) if split else ""
    return replace(listed, counts=counts, unlisted=unlisted, incomparable=incomparable)


def _as_our_words(
    pairs: Iterable[tuple[Term, int]], lang: str, hyphens: str
) -> Iterator[tuple[Term, int]]:
    # spaCy splits at hyphens in few languages besides English.
    splits = hyphens == "split" and lang == "en"
    for (form,), count in pairs:
        if form.isalpha():
            yield from (((word,), count) for word in split_clitics(form, lang))
            continue
        for piece in re.split(r"(?<=\w)-(?=[^\W\d])", form) if splits else [form]:
            yield from (((word,), count) for word in split_clitics(piece, lang) if is_word(word))


def _renamed(
    pairs: Sequence[tuple[Term, int]], counting: TermOptions, attr: str, lang: str
) -> dict[Term, int]:
    words = listed = [word for term, _ in pairs for word in term]
    if attr == "text" and counting.attr != "text":
        words = list(map(lowering(lang), words))
    if conflation := conflation_of(counting.conflate, counting.attr):
        words = [conflation.get(word, word) for word in words]
    if counting.attr == "stem" and attr != "stem":
        words = stems(words, lang)
    renamed = iter(words)
    counts: dict[Term, int] = {}
    for term, count in pairs:
        if words is not listed:
            term = tuple(islice(renamed, len(term)))
        counts[term] = counts.get(term, 0) + count
    return counts


def _unlisted(listed: FrequencyList, lang: str) -> dict[int, int | None]:
    """A list cut at some count bounds what it leaves out. One that was filtered does not."""
    counts, counting = listed.counts, listed.counting
    if not listed.is_ours:
        commonest = language(lang).telltales.partition(" ")[0]
        is_top = listed.partial and any(written(term).lower() == commonest for term in counts)
        return {1: min(counts.values()) if is_top else None} if listed.partial else {}
    if len(counts) < int(counting.get("rows", 0)):
        # Rows were taken out by hand, and there is no telling which.
        return dict.fromkeys(range(1, MAX_WORDS + 1))

    def bound(length: int) -> int | None:
        # Phrases of all lengths were cut as one table.
        table = (count for term, count in counts.items() if (len(term) == 1) == (length == 1))
        return None if "filtered" in counting else min(table, default=None)

    cut = map(int, filter(None, counting.get("cut", "").split(",")))
    return {length: bound(length) for length in cut}


def _incomparable(counts: Mapping[Term, int], lang: str) -> str:
    if len(counts) < _ENOUGH_TO_TELL:
        return ""
    everything = "\n".join(chain.from_iterable(counts))
    lacking = [kind for kind in _TELLING_CHARACTERS if not re.search(kind, everything)]
    if "'" in lacking and lang == "en":
        lacking.append(f"^(?:{CLITIC_PIECE}|{NEGATED_AUXILIARY})$")
    return "|".join(lacking)
