"""Users' text made fit for a page or a picture.

Users' text is only ever a value in a chart's data, or a literal title of an axis or a panel.
Vega-Lite builds expressions from field names, field titles and sort orders, so those are ours.
"""

import re
from collections.abc import Iterable, Sequence

import polars as pl

from spacy_keyness.output.view import printable

LONGEST_LABEL = 32
LONGEST_TERM_LABEL = 80
"""A pair in a relation has two words and the relation's name."""

_ENDS_A_SCRIPT = re.compile("<(?=[/!])")
# Vega groups rows in a JavaScript object, which has these keys already.
_INHERITED = re.compile(
    r"constructor|valueOf|to(Locale)?String|hasOwnProperty|isPrototypeOf|"
    r"propertyIsEnumerable|__\w+__"
)
# XML, and so SVG, cannot hold these two at all.
_NOT_CHARACTERS = re.compile("[\ufffe\uffff]")


def clipped(text: str, most: int, *, keep_end: bool = False) -> str:
    """At most so many characters, with control characters spelled out."""
    text = text[-most - 1 :] if keep_end else text[: most + 1]
    if not text.isprintable():
        text = _NOT_CHARACTERS.sub("\ufffd", printable(text))
    if len(text) <= most:
        return text
    return "…" + text[1 - most :] if keep_end else text[: most - 1] + "…"


def label(text: str, most: int = LONGEST_LABEL) -> str:
    """Users' text, fit to be drawn."""
    # Altair puts a chart into a notebook's <script> unescaped. A word joiner draws as nothing.
    return _ENDS_A_SCRIPT.sub("<\u2060", clipped(text, most))


def labels(texts: Iterable[str | None], most: int = LONGEST_LABEL) -> pl.Series:
    return pl.Series([label(text or "", most) for text in texts], dtype=pl.String)


def distinct_labels(texts: Sequence[str]) -> list[str]:
    """Labels for a legend, numbered if two would read the same."""
    shown = [label(text) + "\u2060" * bool(_INHERITED.fullmatch(text)) for text in texts]
    if len(set(shown)) == len(shown):
        return shown
    return [f"{number}. {text}" for number, text in enumerate(shown, 1)]
