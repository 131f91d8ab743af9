"""The package's errors. Each message is one line: what is wrong, where, and what to do."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_CHOICES_SHOWN = 20


class KeynessError(ValueError):
    """The base of every error that the package raises on purpose.

    It is a ValueError because spaCy reports a component's KeyError as something else.
    """


class InputError(KeynessError):
    """A file, corpus or pipeline cannot be used."""


class OptionError(KeynessError):
    """An option has a value that it cannot take."""


class MissingModelError(InputError):
    """One of spaCy's own pipelines is not installed."""

    def __init__(self, model: str) -> None:
        super().__init__(model)
        self.model = model

    def __str__(self) -> str:
        return (
            f"The spaCy pipeline {self.model} is not installed. "
            f"Run: keyness install-model {self.model}"
        )


def suggest(value: str, choices: Iterable[str]) -> str:
    """The remedy for an unknown value: its nearest neighbour, and what there is to choose."""
    known = list(choices)
    shown = ", ".join(known[:_MOST_CHOICES_SHOWN])
    if len(known) > _MOST_CHOICES_SHOWN:
        shown += f" and {len(known) - _MOST_CHOICES_SHOWN:,} more"
    nearest = get_close_matches(value, known, n=1)
    guess = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return f"{guess}Choose from: {shown}."


def check_choice(option: str, value: str, choices: Iterable[str]) -> None:
    known = list(choices)
    if value not in known:
        raise OptionError(f"Unknown {option} {value!r}. {suggest(str(value), known)}")
