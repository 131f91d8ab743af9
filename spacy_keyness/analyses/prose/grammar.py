"""Lists, counts and citations as running text."""

from collections.abc import Iterable
from hashlib import sha256

from spacy_keyness.output.names import LONGEST_SETTING, in_prose, public
from spacy_keyness.output.phrasing import counted, size_text


def joined(parts: Iterable[str], word: str = "and") -> str:
    *others, last = parts
    return f"{', '.join(others)} {word} {last}" if others else last


def listed(items: Iterable[str], word: str = "and", most: int = LONGEST_SETTING) -> str:
    """What the user gave. Of a long list: its start, and a checksum that tells it from others."""
    given = list(items)
    shown: list[str] = []
    for item in given:
        if most <= 1 or (shown and len(item) > most):
            break
        shown.append(public(item, most))
        most -= len(item) + len(", ")
    if rest := len(given) - len(shown):
        digest = sha256(ascii(sorted(given)).encode()).hexdigest()[:8]
        shown.append(f"{rest:,} more (checksum {digest})")
    return joined(shown, word)


def quoted(text: str) -> str:
    return f"“{text}”"


def sized(name: str, words: int | None, documents: int | None) -> str:
    """A source with its size. One with a size and no documents is a list."""
    name = public(name, LONGEST_SETTING)
    if words is None or documents is not None:
        name = in_prose(name)
    elif not name.startswith("the "):  # A mapping of counts has no name but "the counts".
        name = f"the frequency list {name}"
    return name + size_text(words, documents)


def cited(name: str, source: str | None) -> str:
    return f"{name} ({source})" if source else name


def times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number) or counted(number, "time")


def number_text(number: float) -> str:
    """Every digit that was given, with no exponent for a large number."""
    return f"{number:,.15g}"


def confidence(alpha: float) -> str:
    return f"{100 * (1 - alpha):.12g}%"
