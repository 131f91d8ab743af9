"""The marker that Twitter puts before a tweet that is passed on."""

import re

# Elsewhere it is a word: "please RT", "told RT". Corpora may be in lower case.
_MARKER = re.compile(r"\b(?:RT|rt) (?=@\w+:)|\A(?:RT|rt) (?=@\w)")


def without_retweet_markers(text: str) -> tuple[str, int]:
    """The text, and how many it had. The author's handle stays, as any mention does."""
    return _MARKER.subn("", text) if "@" in text else (text, 0)
