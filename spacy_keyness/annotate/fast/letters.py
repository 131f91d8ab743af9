"""Whether a tokenizer's rule needs more than ASCII letters, and so leaves most words alone."""

import re
from collections.abc import Callable
from re import _parser  # type: ignore[attr-defined]
from string import ascii_letters
from typing import Any

_LETTERS = frozenset(map(ord, ascii_letters))


def spares_letters(rule: Callable | None) -> bool:
    """True only if it is certain to match in no string of them. `rule` is a pattern's method."""
    if rule is None:
        return True
    pattern = getattr(rule, "__self__", None)
    if not isinstance(pattern, re.Pattern) or pattern.flags & re.IGNORECASE:
        return False
    return _needs_more(_parser.parse(pattern.pattern, pattern.flags))


def _needs_more(sequence: Any) -> bool:
    return any(_part_needs_more(kind.name, value) for kind, value in sequence)


def _part_needs_more(kind: str, value: Any) -> bool:
    match kind:
        case "LITERAL":
            return value not in _LETTERS
        case "RANGE":
            return value[0] > ord("z") or value[1] < ord("A")
        case "CATEGORY":
            return value.name in ("CATEGORY_DIGIT", "CATEGORY_SPACE")
        case "IN":
            return all(_part_needs_more(member.name, own) for member, own in value)
        case "BRANCH":
            return all(map(_needs_more, value[1]))
        case "SUBPATTERN":
            return not value[1] and _needs_more(value[-1])  # Its own flags may ignore case.
        case "MAX_REPEAT" | "MIN_REPEAT":
            return value[0] > 0 and _needs_more(value[-1])
        case "ASSERT":
            return _needs_more(value[-1])
    return False
