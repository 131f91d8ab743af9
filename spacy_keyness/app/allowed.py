"""Which options a request may give, and what the page is told of them.

An option whose type admits a path, or anything at all, is shut out unless it is named here.
"""

import json
import os
from collections.abc import Mapping
from functools import cache
from typing import Any

import spacy_keyness as sk
from spacy_keyness.annotate.catalogue import SMALL_PIPELINES, SPACY_PIPELINES, spacy_folder
from spacy_keyness.app.limits import LIMITS, Refusal
from spacy_keyness.corpus.loader import LoadOptions
from spacy_keyness.errors import check_choice
from spacy_keyness.options import READING, RUNNING, TAGGING, Option

ANALYSES = (
    *("keywords", "freq", "collocations", "kwic", "show"),
    *("collocates", "sketch", "trend", "profile", "info"),
)
_IN_PLACE_OF_PATHS = {
    "reference": ("text", "another corpus, or general"),
    "background": ("text", "another corpus, or general"),
    "dictionary": ("bool", "true, for this corpus's themes"),
    "stopwords": ("bool", "true, or a list of words"),
    "conflate": ("text", "pairs of words"),
    "metadata": ("text", "one of this corpus's files"),
    "model": ("choice", ""),
    "tagset": ("choice", ""),
}
_KINDS = {(bool,): "bool", (int,): "int", (float,): "float"}


def names_path(known: Option) -> bool:
    return bool(known.path) or known.type is Any or os.PathLike in known.kinds


@cache
def allowed(name: str) -> dict[str, Option]:
    """The options of an analysis, or of "reading"."""
    is_reading = name == "reading"
    declared = (LoadOptions if is_reading else getattr(sk, name).options).declared
    return {
        known.name: known
        for known in declared.values()
        if known.help
        and known.panel != RUNNING
        and (known.panel in (READING, TAGGING)) == is_reading
        and (known.name in _IN_PLACE_OF_PATHS or not names_path(known))
        and known.name != "list_size"
    }


def choices_of(known: Option) -> list[str]:
    if known.name == "tagset":
        from spacy_keyness.read.tagged.tagsets import TAGSETS

        return list(TAGSETS)
    return sorted(SPACY_PIPELINES) if known.name == "model" else known.choices


def declarations() -> dict[str, list[dict[str, Any]]]:
    names = (*ANALYSES, "report", "reading")
    return {name: list(map(_declaration, allowed(name).values())) for name in names}


def _declaration(known: Option) -> dict[str, Any]:
    kind = "choice" if known.choices else _KINDS.get(known.kinds, "text")
    return {
        "name": known.name,
        "flag": known.flag,
        "help": known.described,
        "panel": known.panel,
        "kind": _IN_PLACE_OF_PATHS.get(known.name, [kind])[0],
        "choices": choices_of(known),
        "default": known.default if isinstance(known.default, str | int | float) else None,
        "repeatable": known.repeatable,
    }


@cache
def languages() -> list[dict[str, Any]]:
    from spacy_keyness.text.guessing import language_name

    codes = sorted(path.parent.name for path in (spacy_folder() / "lang").glob("*/__init__.py"))
    return [
        {"code": code, "name": language_name(code), "tagged": code in SMALL_PIPELINES}
        for code in codes
    ]


def checked(name: str, given: Any) -> dict[str, Any]:
    """The options that are set. The library checks their values; this, that none is a path."""
    if not isinstance(given, Mapping):
        raise Refusal("Give the options as one JSON object.")
    if len(json.dumps(given, ensure_ascii=False)) > LIMITS["optionCharacters"]:
        raise Refusal(
            f"The options have over {LIMITS['optionCharacters']:,} characters, which is the limit. "
            "Give fewer, or put the terms in a theme.",
            413,
        )
    known = allowed(name)
    options = {key: value for key, value in given.items() if value not in (None, "", [], {})}
    for key, value in options.items():
        check_choice("option", key[:80], known)
        if key in ("model", "tagset"):
            check_choice(known[key].flag, value, choices_of(known[key]))
        elif not _is_plain(known[key], value):
            _, remedy = _IN_PLACE_OF_PATHS.get(key, ("", "a plain value"))
            raise Refusal(f"{known[key].flag} cannot be {value!r:.60} here. Give {remedy}.")
    return options


def _is_plain(known: Option, value: Any) -> bool:
    match known.name, value:
        case "dictionary" | "stopwords", bool():
            return True
        case "stopwords", list():
            return all(it is True or isinstance(it, str) for it in value)
        case "conflate", dict():
            return all(isinstance(it, str) for it in value.values())
        case "dictionary" | "stopwords" | "conflate", _:
            return False
        case "reference" | "background" | "metadata", _:
            return isinstance(value, str)  # It is looked up, and never opened.
        case _, list():
            return all(isinstance(it, str) for it in value)
    return isinstance(value, str) or (isinstance(value, int | float) and abs(value) <= 2**53)
