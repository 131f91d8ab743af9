"""Token columns: the one shape that tagged text has, wherever it came from."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from operator import itemgetter, not_
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask, offsets_of, sum_stretches, take_stretches

TokenType = tuple[str, str, str, str]
"""Text, lemma, universal POS and fine tag. What is not known is the empty string."""


# Boundaries are tokens with no text, so a matcher that stops at punctuation stops at them too.
PARAGRAPH_END = 0
SENTENCE_END = 1
BOUNDARY_TYPES: tuple[TokenType, ...] = (("", "", "", "<p>"), ("", "", "", "<s>"))

# The kinds of token. A joiner is a hyphen inside a word; a mark is any other punctuation or symbol.
# A piece has no text: it keeps the place of a token that is now part of the next word.
WORD, JOINER, MARK, BOUNDARY, PIECE = range(5)

MAX_TOKEN_LENGTH = 1_000
"""The most characters that raw text may have in a row without white space between them."""

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def columns_of(rows: Sequence[tuple[Any, ...]], count: int = 1) -> list[list[Any]]:
    """The first columns. `zip(*rows)` is slower, since it makes an object for each row."""
    return [list(map(itemgetter(number), rows)) for number in range(count)]


def not_alphanumeric(texts: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The few types that need a closer look, with their numbers."""
    return compress(enumerate(texts), map(not_, map(str.isalnum, texts)))


def is_word(text: str) -> bool:
    return text.isalnum() or _LETTER_OR_DIGIT.search(text) is not None


@dataclass(frozen=True)
class TokenColumn:
    """Declares a value for each token, beside its type and its space. Its name identifies it.

    The declaration travels with the values, so code that has never heard of it passes it on.
    """

    name: str
    dtype: str = field(compare=False)
    missing: int | float = field(compare=False)
    """The value for a token whose source lacks the column."""
    labels: tuple[str, ...] = field(default=(), compare=False)
    """What the values stand for, if they are numbers for names. Each holder has its own."""

    def in_use(self, columns: Collection["TokenColumn"]) -> "TokenColumn":
        """The declaration that a holder of these columns has."""
        return next((column for column in columns if column == self), self)

    def with_labels(self, labels: Iterable[str]) -> "TokenColumn":
        """With these after its own, as far as its values reach."""
        distinct = tuple(dict.fromkeys((*self.labels, *labels)))
        return replace(self, labels=distinct[: np.iinfo(self.dtype).max + 1])

    def numbers_of(self, labels: Iterable[str]) -> NDArray[Any]:
        numbers = {label: number for number, label in enumerate(self.labels)}
        return np.array([numbers.get(label, self.missing) for label in labels], self.dtype)

    def among(self, extras: "Extras", length: int) -> NDArray[Any]:
        return extras[self] if self in extras else np.full(length, self.missing, self.dtype)


Extras = Mapping[TokenColumn, NDArray[Any]]

HEAD = TokenColumn("head", "int16", 0)
"""How many tokens further on a token's head stands, within its sentence. A root has 0."""
DEP = TokenColumn("dep", "uint16", 0, ("",))
"""The label of the arc from that head, as the parser or the treebank has it. 0 is none."""


def with_arcs(extras: Extras, offsets: Ints, has_head: Mask | bool = True) -> Extras:
    """These heads beside DEP. A token whose head is gone, or too far to store, has no arc."""
    is_held = has_head & (np.abs(offsets) <= np.iinfo(HEAD.dtype).max)
    return {**extras, HEAD: (offsets * is_held).astype(HEAD.dtype), DEP: extras[DEP] * is_held}


class HasColumns(Protocol):
    @property
    def ids(self) -> NDArray[np.uint32]: ...

    @property
    def spaces(self) -> NDArray[np.bool_]: ...

    @property
    def extras(self) -> Collection[TokenColumn]: ...

    def column(self, column: TokenColumn) -> NDArray[Any]:
        """Its values: all `column.missing` if it is not among `extras`."""


def joined_extras(parts: Sequence[HasColumns]) -> Extras:
    """Every column that any of these consecutive parts has."""
    joined = {}
    for column in dict.fromkeys(column for part in parts for column in part.extras):
        values = [part.column(column) for part in parts]
        if column.labels:
            own = [column.in_use(part.extras).labels for part in parts]
            column = column.with_labels(label for labels in own for label in labels)
            values = list(map(np.take, map(column.numbers_of, own), values))
        joined[column] = np.concatenate(values)
    return joined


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
    extras: Extras = field(default_factory=dict)

    def __post_init__(self) -> None:
        for column, values in self.extras.items():
            if (values.dtype, values.shape) != (column.dtype, self.ids.shape):
                raise ValueError(f"{column.name} needs one {column.dtype} for each token")

    def column(self, column: TokenColumn) -> NDArray[Any]:
        return column.among(self.extras, len(self.ids))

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
            joined_extras(parts),
        )

    def take(self, documents: Ints) -> "Tokens":
        """These documents, in this order."""
        starts, lengths = offsets_of(self.lengths)[documents], self.lengths[documents]
        return self._cut(lambda values: take_stretches(values, starts, lengths), lengths)

    def only(self, is_kept: Mask) -> "Tokens":
        """The same documents with only these tokens. One that loses its head has no arc."""
        lengths = sum_stretches(is_kept, offsets_of(self.lengths))
        tokens = self
        if HEAD in self.extras:
            places, heads = np.cumsum(is_kept), np.arange(len(is_kept)) + self.extras[HEAD]
            extras = with_arcs(self.extras, places.take(heads) - places, is_kept.take(heads))
            tokens = replace(self, extras=extras)
        return tokens._cut(lambda values: values[is_kept], lengths)

    def _cut(self, cut: Callable[[NDArray], NDArray], lengths: NDArray[np.int64]) -> "Tokens":
        extras = {column: cut(values) for column, values in self.extras.items()}
        return Tokens(self.types, cut(self.ids), cut(self.spaces), lengths, extras)

    def classified(
        self, is_word: Callable[[str], bool] = is_word
    ) -> tuple["Tokens", NDArray[np.uint8]]:
        """The same tokens with types of their own for joiners, and the kind of each type."""
        (texts,) = columns_of(self.types)
        kinds, is_hyphen = np.full(len(texts), WORD, np.uint8), np.zeros(len(texts), np.bool_)
        for number, text in not_alphanumeric(texts):
            kinds[number] = WORD if is_word(text) else MARK if text else PIECE
            is_hyphen[number] = text == "-"
        kinds[: len(BOUNDARY_TYPES)] = BOUNDARY
        # The last token is a boundary, so both neighbours exist, even of a hyphen at 0.
        places = np.flatnonzero(is_hyphen.take(self.ids))
        places = places[
            ~(self.spaces[places - 1] | self.spaces[places])
            & (kinds[self.ids[places - 1]] == WORD)
            & ((kinds == WORD) | (kinds == PIECE))[self.ids[places + 1]]
        ]
        if not len(places):
            return self, kinds
        hyphens, numbers = np.unique(self.ids[places], return_inverse=True)
        ids = self.ids.copy()
        ids[places] = len(self.types) + numbers
        types = [*self.types, *(self.types[hyphen] for hyphen in hyphens)]
        kinds = np.concatenate([kinds, np.full(len(hyphens), JOINER, np.uint8)])
        return replace(self, types=types, ids=ids), kinds
