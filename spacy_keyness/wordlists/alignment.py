"""Makes frequency lists and counted text comparable, or says why they are not."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

import numpy as np
import polars as pl
from xxhash import xxh32_hexdigest

from spacy_keyness.arrays import Ints
from spacy_keyness.errors import InputError
from spacy_keyness.read.types import FrequencyList
from spacy_keyness.terms.count.matrix import at_least, count_terms
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.count_list import CountList
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.patterns import MAX_WORDS
from spacy_keyness.terms.words import conflation_of, stems
from spacy_keyness.text.clitics import CLITIC_PIECE, NEGATED_AUXILIARY, split_clitics
from spacy_keyness.text.languages import UNKNOWN, language, lowering
from spacy_keyness.text.tokens import is_word

FORM_ATTRS = ("lower", "text", "stem")

# What a list must hold somewhere, if its tokenizer allows it in a word at all.
_TELLING_CHARACTERS = (r"\d", "'", r"\.", "[&/@_]")
_ENOUGH_TO_TELL = 200


def stamp(counting: TermOptions, made_by: Mapping[str, Any]) -> dict[str, str]:
    """The settings that counts depend on, as short strings."""
    conflation = conflation_of(counting.conflate, counting.attr)
    described = counting.described(made_by["lang"], conflation.items())
    settings = {
        **described,
        "pattern": ",".join(sorted(described["pattern"] or [])),
        "conflate": conflation and xxh32_hexdigest(json.dumps(conflation, sort_keys=True).encode()),
        **{
            key: made_by.get(key)
            for key in ("lang", "source", "model", "model_version", "components")
        },
    }
    return {key: str(value) for key, value in settings.items() if value}


def stamp_text(settings: Mapping[str, str]) -> str:
    return urlencode(settings, safe=",")


def check_same_pipeline(
    one: Mapping[str, Any], other: Mapping[str, Any], names: str, counting: TermOptions
) -> None:
    """Refuse tokens made so differently that the differences would come out as keywords."""
    needs_tags = counting.attr not in FORM_ATTRS or counting.terms in ("both", "phrases")
    keys = ["lang", "model", "model_version", "components"] if needs_tags else ["lang"]
    if any(side.get("model", "").endswith("_pipeline") for side in (one, other)):
        # What spaCy calls an assembled pipeline, whichever model it took its parts from.
        keys = [key for key in keys if not key.startswith("model")]
    for key in keys:
        values = [side.get(key) for side in (one, other)]
        if all(values) and UNKNOWN not in values and values[0] != values[1]:
            remedy = "" if key == "lang" else ", or compare --terms words --attr lower"
            raise InputError(
                f"{names} cannot be compared: they differ in {key.replace('_', ' ')} "
                f"({values[0]} and {values[1]}). Make both with the same pipeline{remedy}."
            )


def lemmatiser_of(made_by: Mapping[str, Any]) -> str:
    """Whose lemmas these are. Taggers differ even on common words: is *an* the lemma *a*?"""
    formats = set(made_by.get("source", "text").split(","))
    return "spaCy" if formats <= {"text", "docs", "docbin"} else ",".join(sorted(formats))


def fit_to_list(
    counting: TermOptions,
    listed: FrequencyList | CountList,
    notes: list[str],
    *,
    as_side: bool = True,
) -> TermOptions:
    """The options under which text can be set against this list. A background narrows no table."""
    attr = _attr_of(listed) or counting.attr
    if attr in ("lower", "text") and counting.attr == "lemma":
        notes.append(f"Word forms are compared, not lemmas, since {listed.name} lists forms.")
        counting = replace(counting, attr="lower")
    is_general = isinstance(listed, CountList) and listed.is_general
    usable = {"text": FORM_ATTRS, "lower": ("lower",) if is_general else ("lower", "stem")}
    if counting.attr not in usable.get(attr, (attr,)):
        raise InputError(
            f"{listed.name} was counted by --attr {attr}, and this run counts by {counting.attr}. "
            f"Use --attr {attr}, or another list."
        )
    terms = listed.counting.get("terms", "words")
    if not as_side or terms == counting.terms or (terms == "both" and counting.terms != "ngrams"):
        return counting
    if counting.terms != "both" or (counting.own_patterns and terms != "phrases"):
        raise InputError(
            f"{listed.name} lists {'words and phrases' if terms == 'both' else terms}, not "
            f"{'phrases' if counting.terms == 'both' else counting.terms}. Change --terms, or give "
            "the texts in its place."
        )
    notes.append(f"Only {terms} are compared, since {listed.name} lists nothing else.")
    return replace(counting, terms=terms, n=counting.n or listed.counting.get("n"))


def _attr_of(listed: FrequencyList | CountList) -> str:
    """Empty for counts that were made as this run makes them, for all that can be told."""
    if "attr" in listed.counting or isinstance(listed, CountList):
        return listed.counting["attr"]
    terms = listed.counts["term"]
    is_lowered = len(terms) >= _ENOUGH_TO_TELL and (terms == terms.str.to_lowercase()).all()
    return "lower" if is_lowered else "text"


def check_same_counting(listed: Mapping[str, str], ours: Mapping[str, str], name: str) -> None:
    """Refuse a list of our own making that was counted in another way."""
    keys = ["hyphens"] + (["conflate"] if listed.get("conflate") else [])
    if "words" not in (listed["terms"], ours["terms"]):
        keys += ["pattern", "skip_function_words"]
        have, want = (TermOptions("ngrams", side["n"]).lengths for side in (listed, ours))
        keys += [] if set(want) <= set(have) else ["n"]
    for key in keys:
        if listed.get(key) != ours.get(key):
            option = "-n" if key == "n" else f"--{key.replace('_', '-')}"
            raise InputError(
                f"{name} was counted with {option} {listed.get(key, 'unset')}, and the other side "
                f"with {ours.get(key, 'none')}. Count both in the same way."
            )


def comparable_list(
    listed: FrequencyList,
    counting: TermOptions,
    made_by: Mapping[str, Any] | None,
    notes: list[str],
) -> CountList:
    """The list with its terms as `counting` would have them.

    `made_by` describes the text that it is set against. Against another list, which `None` stands
    for, the terms stay whole.
    """
    lang = made_by["lang"] if made_by else listed.counting.get("lang", "en")
    pairs: Iterable[tuple[str, int]] = zip(
        *(listed.counts[name].to_list() for name in ("term", "count")), strict=True
    )
    if made_by and listed.is_ours:
        check_same_pipeline(listed.counting, made_by, f"{listed.name} and the text", counting)
        check_same_counting(listed.counting, stamp(counting, made_by), listed.name)
        if counting.attr == "lemma" and lemmatiser_of(listed.counting) != lemmatiser_of(made_by):
            raise InputError(
                f"{listed.name} and the text have their lemmas from different taggers. "
                "Make the list again with --attr lower."
            )
    elif made_by and not listed.counting:
        if listed.counts["term"].str.contains(" ", literal=True).sum() * 2 > len(listed.counts):
            raise InputError(
                f"{listed.name} lists runs of words, and only another tool's single words can be "
                "compared with text. Give a list of words, or one made by: keyness freq"
            )
        pairs = _as_our_words(pairs, lang, counting.hyphens)
    counts = _renamed(pairs, counting, listed.counting.get("attr", "text"), lang)
    unlisted = _unlisted(listed, lang)
    for most in dict.fromkeys(unlisted.values()):
        notes.append(
            f"{listed.name} is a selection, so only the terms that it lists are compared."
            if most is None
            else f"{listed.name} is cut short. A term that it leaves out is scored as if it had "
            f"{most:,}, the most that it can have."
        )
    return CountList(
        listed.name,
        listed.size,
        counts,
        {"terms": "words", "attr": "lower", **listed.counting},
        unlisted,
        _incomparable(counts, lang) if made_by and not listed.counting else "",
    )


def term_lengths(terms: pl.Series, counting: Mapping[str, Any]) -> Ints:
    """The number of words in each term. Another tool's entry is one word, spaces or not."""
    if counting.get("terms", "words") == "words":
        return np.ones(len(terms), np.int64)
    return terms.str.count_matches(" ", literal=True).to_numpy().astype(np.int64) + 1


def has_stop_word(terms: pl.Series, stop_words: list[str]) -> pl.Series:
    """Whether each starts or ends with one."""
    words = terms.str.to_lowercase().str.split(" ")
    stops = pl.Series(stop_words, dtype=pl.String).implode()
    return words.list.first().is_in(stops) | words.list.last().is_in(stops)


def counted_list(finder: TermFinder, name: str) -> CountList:
    """All of a corpus's terms."""
    corpus = finder.corpus
    counts: dict[str, int] = {}
    documents: dict[str, int] = {}
    matches: dict[str, int] = {}
    for matcher in finder.tables().values():
        counted = count_terms(finder, matcher, Units.by_document(len(corpus)), at_least(1))
        terms = finder.lexicon.strings(counted.grams).to_list()
        counts.update(zip(terms, counted.totals.tolist(), strict=True))
        holding = counted.ranges
        documents.update(zip(terms, holding.tolist(), strict=True))
        matches.update({str(length): int(found.sum()) for length, found in counted.matches.items()})
    counting = stamp(finder.counting, corpus.settings)
    return CountList(name, corpus.words, counts, counting, {}, "", documents, len(corpus), matches)


def _as_our_words(
    pairs: Iterable[tuple[str, int]], lang: str, hyphens: str
) -> Iterator[tuple[str, int]]:
    # spaCy splits at hyphens in few languages besides English.
    splits = hyphens == "split" and lang == "en"
    for form, count in pairs:
        if form.isalpha():
            yield from ((word, count) for word in split_clitics(form, lang))
            continue
        for piece in re.split(r"(?<=\w)-(?=[^\W\d])", form) if splits else [form]:
            yield from ((word, count) for word in split_clitics(piece, lang) if is_word(word))


def _renamed(
    pairs: Iterable[tuple[str, int]], counting: TermOptions, attr: str, lang: str
) -> dict[str, int]:
    listed = list(pairs)
    terms = [term for term, _ in listed]
    if attr == "text" and counting.attr != "text":
        terms = list(map(lowering(lang), terms))
    conflation = conflation_of(counting.conflate, counting.attr)
    stemmed = counting.attr == "stem" and attr != "stem"
    if conflation or stemmed:
        split = [[conflation.get(word, word) for word in term.split(" ")] for term in terms]
        words = [word for term in split for word in term]
        renamed = iter(stems(words, lang) if stemmed else words)
        terms = [" ".join(next(renamed) for _ in term) for term in split]
    counts: Counter[str] = Counter()
    for term, (_, count) in zip(terms, listed, strict=True):
        counts[term] += count
    return dict(counts)


def _unlisted(listed: FrequencyList, lang: str) -> dict[str, int | None]:
    """A list cut at some count bounds what it leaves out. One that was filtered does not."""
    terms, counts = listed.counts["term"], listed.counts["count"].to_numpy()
    if not listed.is_ours:
        commonest = language(lang).telltales.partition(" ")[0]
        is_top = commonest in terms.str.to_lowercase()
        return {"1": int(counts.min()) if is_top else None} if listed.partial else {}
    lengths = term_lengths(terms, listed.counting)
    if len(terms) < int(listed.counting.get("rows", 0)):
        # Rows were taken out by hand, and there is no telling which.
        return dict.fromkeys(map(str, range(1, MAX_WORDS + 1)))
    unlisted: dict[str, int | None] = {}
    for length in listed.counting.get("cut", "").split(",") if "cut" in listed.counting else []:
        # Phrases of all lengths were cut as one table.
        table = counts[(lengths == 1) == (length == "1")]
        unlisted[length] = (
            int(table.min()) if len(table) and "filtered" not in listed.counting else None
        )
    return unlisted


def _incomparable(counts: Mapping[str, int], lang: str) -> str:
    if len(counts) < _ENOUGH_TO_TELL:
        return ""
    everything = "\n".join(counts)
    lacking = [kind for kind in _TELLING_CHARACTERS if not re.search(kind, everything)]
    if "'" in lacking and lang == "en":
        lacking.append(f"^(?:{CLITIC_PIECE}|{NEGATED_AUXILIARY})$")
    return "|".join(lacking)
