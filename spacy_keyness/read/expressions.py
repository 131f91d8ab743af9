"""A user's regular expression, which cannot hang a run."""

import re
import time
from collections.abc import Iterator
from math import prod
from typing import Any

from spacy_keyness.errors import OptionError
from spacy_keyness.read.fields.values import field_name
from spacy_keyness.read.log import quoted
from spacy_keyness.read.types import Part

FIRST_SECONDS = 3
SECONDS_PER_MILLION = 2
"""Beside those, for each million characters."""
_SECONDS_PER_TEXT = 1e-4
_MOST_REPEATS = 100_000


class Expression:
    def __init__(self, pattern: str, flag: str) -> None:
        import regex

        self._pattern, self._flag = pattern, flag
        # Compiling unrolls each repeat up to its lower bound, and cannot be interrupted.
        bounds = re.findall(r"(\)?)\{\s*(\d{1,12})", pattern)
        of_groups = prod(max(int(bound), 1) for is_group, bound in bounds if is_group)
        of_others = sum(int(bound) for is_group, bound in bounds if not is_group)
        if of_groups * max(of_others, 1) > _MOST_REPEATS:
            raise OptionError(f"{flag} {self} repeats over {_MOST_REPEATS:,} times. Use * or +.")
        try:
            self._compiled = regex.compile(pattern, regex.MULTILINE)
        except (regex.error, RecursionError, ValueError, KeyError, OverflowError) as error:
            raise OptionError(
                f"{flag} {self} is no regular expression ({error}). "
                "Put \\ before any of ()[]*+?.|^$ that stands for itself."
            ) from None
        self._seconds = float(FIRST_SECONDS)
        self.matches = 0

    def __str__(self) -> str:
        return quoted(self._pattern).replace("\\\\", "\\")

    def removed_from(self, text: str) -> str:
        """A space takes each match's place, so that its neighbours stay apart."""
        pieces, done = [], 0
        for found in self._find(text):
            if found.end() > found.start():
                # What runs over a paragraph's end must not join two.
                pieces += [text[done : found.start()], "\n\n" if "\n\n" in found[0] else " "]
                done = found.end()
                self.matches += 1
        return "".join([*pieces, text[done:]])

    def split(self, whole: Part) -> Iterator[Part]:
        """What follows each match, with its named groups; first, any text before them all."""
        if (anywhere := self._compiled.match("\0\0", 1)) and not anywhere[0]:
            raise OptionError(f"{self._flag} {self} matches at every character. Narrow it.")
        record, done, is_matched = whole.record, 0, False
        for found in self._find(whole.text):
            if is_matched or whole.text[: found.start()].strip():
                yield Part(whole.text[done : found.start()], record)
            groups = {field_name(name): value or "" for name, value in found.groupdict().items()}
            record, done, is_matched = {**whole.record, **groups}, found.end(), True
            self.matches += 1
        yield Part(whole.text[done:], record)

    def _find(self, text: str) -> list[Any]:
        self._seconds += _SECONDS_PER_TEXT + SECONDS_PER_MILLION * len(text) / 1e6
        started = time.process_time()
        try:
            return list(self._compiled.finditer(text, timeout=max(self._seconds, 1e-3)))
        except (TimeoutError, MemoryError):
            raise OptionError(
                f"{self._flag} {self} takes too long on this text. Simplify it: avoid a repeat "
                "inside a repeat, and start it with ^ or with fixed text."
            ) from None
        finally:
            self._seconds -= time.process_time() - started
