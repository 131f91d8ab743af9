"""Lemmas for the words that a tagger took for names, from simplemma's dictionaries.

A word's lemma must not depend on which other texts are counted, so the corpus is never asked.
"""

import re
from collections.abc import Mapping
from functools import cache

from spacy_keyness.text.corrections import listed_lemma
from spacy_keyness.text.wordfreq_data import ranks

_PEOPLE = re.compile(r"(?:an|i|o|im|ic|er|ist|ite)$")
"""How names for a kind of people end: *Latinos* is a plural, and *Edwards* is not."""
_IRREGULAR_PLURALS = {"children": "child", "feet": "foot", "teeth": "tooth", "mice": "mouse"}
_GRAMMAR = {
    "me": "i",
    "us": "we",
    "him": "he",
    "them": "they",
    "does": "do",
    "being": "be",
    "n't": "not",
    "'m": "be",
    "'re": "be",
    "'ll": "will",
    "'d": "would",
    "'s": "'s",
    "ca": "can",
    "wo": "will",
    "gone": "go",
    "'ve": "have",
    "an": "an",
}
"""Where the dictionary's lemma is not spaCy's."""
_FUNCTION_WORD = re.compile(
    "am|an|as|at|be|by|do|he|if|in|is|it|me|my|no|of|on|or|so|to|up|us|we|all|and|are|but|can|for"
    "|had|has|her|him|his|may|not|off|our|out|own|she|the|too|was|way|who|why|yet|you"
)
_COMMON_WORDS = 2_000
_COMMON_ACRONYMS = ("AID", "AM", "ICE", "IS", "IT", "LED", "US", "WHO")
"""Any other of the commonest words is in capitals for stress: *WAR*, *HATE*."""


@cache
def _entries(lang: str) -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory().get_dictionary(lang)
    except ValueError:
        return {}


def usual_lemma(form: str, lang: str) -> str | None:
    """For a language other than English: the dictionary's lemma of a lower-case form."""
    entries = _entries(lang)
    return listed_lemma(form, lang) or entries.get(form) or entries.get(form.title())


def singular(form: str, is_tagged_plural: bool) -> str:
    """The English form without its -s, if that is an ending."""
    if not form.endswith(("s", "men")):
        return _IRREGULAR_PLURALS.get(form, form)
    if listed := listed_lemma(form, "en"):
        return listed
    entries = _entries("en")
    entry = entries.get(form, form)
    if entry == form:
        entry = entries.get(form.title(), form)
    lemma = entry.lower()
    if entry != lemma and not (is_tagged_plural or _PEOPLE.search(lemma)):
        return form
    stem = lemma[:-1]
    plurals = f"{lemma}s", f"{lemma}es", f"{stem}ies", f"{stem}ves", f"{stem[:-1]}ves"
    is_plural = form in plurals or form == f"{lemma.removesuffix('man')}men"
    return lemma if is_plural and len(lemma) > 2 else form


def base_form(form: str, lemma: str, pos: str) -> str:
    """The lemma of an English form whose capitals have misled the tagger, or may have."""
    if known := _GRAMMAR.get(form) or (lemma == form and listed_lemma(form, "en")):
        return lemma if form == "'s" and pos == "AUX" else known
    entries = _entries("en")
    usual = entries.get(form, form).lower()
    if lemma != form and (entries.get(lemma) == lemma or form not in entries):
        return lemma
    if _FUNCTION_WORD.fullmatch(form):
        return usual
    if form.endswith("s") or entries.get(f"{form}s") == form:
        return singular(form, False)
    is_inflected = form.endswith(("er", "est")) or (pos != "ADJ" and _is_verb(usual))
    return usual if is_inflected else singular(form, False)


def spells_a_word(acronym: str, is_tagged_name: bool) -> bool:
    """Whether English capitals are an acronym that spells a word, and not that word with stress."""
    entries, form = _entries("en"), acronym.lower()
    if acronym in _COMMON_ACRONYMS:
        return True
    # The dictionary lists acronyms in lower case too, but only a real word takes -ing.
    lemma = entries.get(form, "")
    is_word = len(lemma) > 2 and lemma.islower() and _is_verb(lemma)
    is_adjective = any(entries.get(f"{stem}est") == form for stem in _stems(form))
    is_adjective |= f"{form}ly" in entries
    is_likely = is_word and not is_adjective and (is_tagged_name or acronym in entries)
    return is_likely and ranks("en").get(form, _COMMON_WORDS) >= _COMMON_WORDS


def real_lemma(form: str, lemma: str) -> str:
    """spaCy's rules strip endings that are none: *fest* is no superlative, nor *amen* a plural."""
    entries = _entries("en")
    is_word = lemma in entries and (len(lemma) > 1 or not form.startswith(lemma))
    return lemma if is_word or not form.isalpha() else entries.get(form, lemma).lower()


def _is_verb(lemma: str) -> bool:
    return any(f"{stem}ing" in _entries("en") for stem in _stems(lemma))


def _stems(lemma: str) -> tuple[str, ...]:
    return lemma, lemma.removesuffix("e"), lemma + lemma[-1]
