"""Users' text made fit for a page or a picture."""

import re

from spacy_keyness.output.view import printable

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
