"""The interface that the fast tagger, a tokenizer alone and any spaCy pipeline stand behind."""

from collections.abc import Callable, Sequence
from typing import Protocol

from spacy_keyness.text.tokens import Tokens

Advance = Callable[[int], None]
"""Told how many more characters are done, for a progress bar. Any thread may call it."""


class Annotator(Protocol):
    def annotate(self, texts: Sequence[str], advance: Advance) -> Tokens:
        """One document for each evened-out text, with spaCy's lemmas as they are.

        An evened-out text has one "\\n" between paragraphs and one " " between chunks, no other
        white space and none at either end. It may be empty. Each paragraph is tagged as a text of
        its own, so a document's tokens never depend on its neighbours.
        """

    def close(self) -> None:
        """End any threads and processes."""
