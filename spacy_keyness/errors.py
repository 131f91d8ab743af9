"""The package's errors. Each message is one line: what is wrong, where, and what to do."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

_MOST_CHOICES_SHOWN = 20
_FLAG = re.compile(r"(?<![^ (])--(no-)?([a-z]+(?:-[a-z]+)*)")
_COMMANDS_ALONE = ("format", "plot", "help")


def in_python(text: str) -> list[str]:
    """A sentence that gives the arguments for the flags in a message, if it has any.

    The message stays as it is, since it may quote the user's text, or a whole command.
    """
    arguments = {
        found[0]: f"{found[2].replace('-', '_')}={'False' if found[1] else '...'}"
        for found in _FLAG.finditer(text)
        if found[2] not in _COMMANDS_ALONE
    }
    pairs = ", ".join(f"{flag} is {argument}" for flag, argument in arguments.items())
    return [f"In Python, {pairs}"] if pairs else []


class KeynessError(ValueError):
    """The base of every error that the package raises on purpose.

    It is a ValueError because spaCy reports a component's KeyError as something else.
    """

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        # A traceback shows an error's notes; the command line and the page do not.
        for note in in_python(" ".join(map(str, args))):
            self.add_note(note)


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


def suggest(value: str, choices: Iterable[str], likely: Iterable[str] = ()) -> str:
    """The remedy for an unknown value: its nearest neighbour, and what there is to choose.

    If some choices are `likely`, the neighbour is one of those.
    """
    known = list(choices)
    shown = ", ".join(known[:_MOST_CHOICES_SHOWN])
    if len(known) > _MOST_CHOICES_SHOWN:
        shown += f" and {len(known) - _MOST_CHOICES_SHOWN:,} more"
    nearest = get_close_matches(value, list(likely) or known, n=1)
    guess = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return f"{guess}Choose from: {shown}."


def check_choice(option: str, value: str, choices: Iterable[str]) -> None:
    known = list(choices)
    if value not in known:
        raise OptionError(f"Unknown {option} {value!r}. {suggest(str(value), known)}")
