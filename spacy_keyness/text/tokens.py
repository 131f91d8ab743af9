"""Token columns: the one shape that tagged text has, wherever it came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, offsets_of, take_stretches

TokenType = tuple[str, str, str, str]
"""Text, lemma, universal POS and fine tag. What is not known is the empty string."""

# Boundaries are tokens with no text, so a matcher that stops at punctuation stops at them too.
PARAGRAPH_END = 0
SENTENCE_END = 1
BOUNDARY_TYPES: tuple[TokenType, ...] = (("", "", "", "<p>"), ("", "", "", "<s>"))

# The kinds of token. A joiner is a hyphen inside a word; a mark is any other punctuation or symbol.
WORD, JOINER, MARK, BOUNDARY = range(4)

MAX_TOKEN_LENGTH = 1_000
"""The most characters that raw text may have in a row without white space between them."""

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def is_word(text: str) -> bool:
    return text.isalnum() or _LETTER_OR_DIGIT.search(text) is not None


@dataclass(frozen=True)
class Tokens:
    """Consecutive documents as integer columns over a list of types.

    `types` starts with BOUNDARY_TYPES; it may hold repeated and unused entries. White space is
    never a token. Every paragraph, the last of a document too, is followed by one PARAGRAPH_END.
    SENTENCE_END stands only between two sentences of a paragraph. An empty document has no tokens.
    """

    types: Sequence[TokenType]
    ids: NDArray[np.uint32]
    spaces: NDArray[np.bool_]
    """Whether white space follows the token inside its paragraph. False for a boundary."""
    lengths: NDArray[np.int64]
    """Each document's number of tokens, boundaries included."""

    @classmethod
    def concatenate(cls, parts: Sequence["Tokens"]) -> "Tokens":
        if len(parts) == 1:
            return parts[0]
        index = {entry: number for number, entry in enumerate(BOUNDARY_TYPES)}
        ids = [np.empty(0, np.uint32)]
        for part in parts:
            numbers = [index.setdefault(entry, len(index)) for entry in part.types]
            ids.append(np.array(numbers, np.uint32)[part.ids])
        return cls(
            list(index),
            np.concatenate(ids),
            np.concatenate([np.empty(0, np.bool_), *(part.spaces for part in parts)]),
            np.concatenate([np.empty(0, np.int64), *(part.lengths for part in parts)]),
        )

    def take(self, documents: Ints) -> "Tokens":
        """These documents, in this order."""
        starts, lengths = offsets_of(self.lengths)[documents], self.lengths[documents]
        ids, spaces = (
            take_stretches(column, starts, lengths) for column in (self.ids, self.spaces)
        )
        return Tokens(self.types, ids, spaces, lengths)

    def classified(self) -> tuple["Tokens", NDArray[np.uint8]]:
        """The same tokens with types of their own for joiners, and the kind of each type."""
        kinds = np.array([WORD if is_word(entry[0]) else MARK for entry in self.types], np.uint8)
        kinds[: len(BOUNDARY_TYPES)] = BOUNDARY
        is_hyphen = np.array([entry[0] == "-" for entry in self.types])
        # The last token is a boundary, so both neighbours exist, even of a hyphen at 0.
        places = np.flatnonzero(is_hyphen.take(self.ids))
        places = places[
            ~(self.spaces[places - 1] | self.spaces[places])
            & (kinds[self.ids[places - 1]] == WORD)
            & (kinds[self.ids[places + 1]] == WORD)
        ]
        if not len(places):
            return self, kinds
        hyphens, numbers = np.unique(self.ids[places], return_inverse=True)
        ids = self.ids.copy()
        ids[places] = len(self.types) + numbers
        types = [*self.types, *(self.types[hyphen] for hyphen in hyphens)]
        kinds = np.concatenate([kinds, np.full(len(hyphens), JOINER, np.uint8)])
        return Tokens(types, ids, self.spaces, self.lengths), kinds
