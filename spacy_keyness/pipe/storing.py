"""A frequency list as plain data: in a saved pipeline, and as an excerpt on each Doc."""

from collections.abc import Iterable, Mapping
from typing import Any

from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.text.terms import Term
from spacy_keyness.wordlists.general import GENERAL, general_list

_AS_THEY_ARE = ("name", "size", "counting", "states_lengths", "incomparable", "document_count")


def stored(listed: FrequencyList, terms: Iterable[Term] | None = None) -> dict[str, Any] | str:
    """With `terms`, their entries alone."""
    if listed.is_general:
        return GENERAL
    counts, documents, matches = listed.counts, listed.documents, listed.matches
    wanted = counts if terms is None else listed.entries_for(terms)
    entries = [term for term in wanted if term in counts]
    return {
        **{name: getattr(listed, name) for name in _AS_THEY_ARE},
        "unlisted": {str(length): most for length, most in listed.unlisted.items()},
        "matches": matches and {str(length): found for length, found in matches.items()},
        "terms": entries,
        "counts": [counts[term] for term in entries],
        "documents": documents and [documents[term] for term in entries],
    }


def restored(data: Mapping[str, Any] | str, lang: str, conflation: Any = None) -> FrequencyList:
    if isinstance(data, str):
        return general_list(lang, conflation)
    if "terms" not in data:
        data = _from_format_1(data)
    terms = list(map(tuple, data["terms"]))
    documents, matches = data["documents"], data["matches"]
    return FrequencyList(
        **{name: data[name] for name in _AS_THEY_ARE},
        counts=dict(zip(terms, data["counts"], strict=True)),
        documents=None if documents is None else dict(zip(terms, documents, strict=True)),
        unlisted={int(length): most for length, most in data["unlisted"].items()},
        matches=matches and {int(length): found for length, found in matches.items()},
    )


def _from_format_1(data: Mapping[str, Any]) -> dict[str, Any]:
    """It kept terms as strings, and not their lengths."""
    counts, documents = data["counts"], data["documents"]
    are_words = data["counting"]["terms"] == "words"
    return {
        **data,
        "states_lengths": are_words,
        "terms": [[entry] if are_words else entry.split(" ") for entry in counts],
        "counts": counts.values(),
        "documents": None if documents is None else map(documents.get, counts),
    }
