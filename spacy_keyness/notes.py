"""What a run has to tell its reader, beside the rows."""

from collections.abc import Iterable
from typing import NamedTuple


class Note(NamedTuple):
    text: str
    is_private: bool = False
    """Whether it may name or quote the user's files, and so stays out of a page to send on."""


class Notes:
    """In the order in which they were made, each once."""

    def __init__(self) -> None:
        self._notes: dict[Note, None] = {}

    def add(self, text: str) -> None:
        self._notes[Note(text)] = None

    def add_private(self, texts: Iterable[str]) -> None:
        self._notes |= dict.fromkeys(Note(text, is_private=True) for text in texts)

    def texts(self, *, private: bool = True) -> list[str]:
        return [note.text for note in self._notes if private or not note.is_private]
