"""The interface that the fast tagger, a tokenizer alone and any spaCy pipeline stand behind."""

from collections.abc import Callable, Sequence
from typing import Protocol

from spacy_keyness.text.tokens import Tokens

Advance = Callable[[int], None]
"""Told how many more characters are done, for a progress bar."""


class Annotator(Protocol):
    task_size: int
    """How many characters it is best given at once: about a second's work, or less."""
    is_threaded: bool

    def annotate(self, texts: Sequence[str], threads: int = 1) -> Tokens:
        """One document for each evened-out text, with spaCy's lemmas as they are.

        An evened-out text has one "\\n" between paragraphs and one " " between chunks, no other
        white space and none at either end. It may be empty. Each paragraph is tagged as a text of
        its own, so a document's tokens never depend on its neighbours.
        """
