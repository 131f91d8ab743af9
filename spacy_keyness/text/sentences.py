"""Sentences for text that came without them, by the rule of spaCy's sentencizer."""

import unicodedata
from dataclasses import replace

import numpy as np
import regex

from spacy_keyness.arrays import offsets_of
from spacy_keyness.text.tokens import (
    BOUNDARY_TYPES,
    HEAD,
    SENTENCE_END,
    Tokens,
    columns_of,
    not_alphanumeric,
)

_OTHER, _MARK, _STOP, _BOUNDARY = range(4)
_TERMINAL = regex.compile(r"\p{Sentence_Terminal}")


def with_sentences(tokens: Tokens) -> Tokens:
    """A sentence ends with a full stop or the like, and all the punctuation that follows it."""
    if HEAD in tokens.extras:
        return tokens  # each tree is a sentence
    (texts,) = columns_of(tokens.types)
    roles, is_sign = np.full(len(texts), _OTHER, np.uint8), np.zeros(len(texts), np.bool_)
    for number, text in not_alphanumeric(texts):
        roles[number], is_sign[number] = _role(text), text == "#"
    roles[: len(BOUNDARY_TYPES)] = _BOUNDARY
    role = roles.take(tokens.ids)
    firm = np.flatnonzero(role != _MARK)
    role = role.take(firm)
    starts = firm[1:][(role[:-1] == _STOP) & (role[1:] == _OTHER)]
    # A hashtag keeps its sign.
    starts -= is_sign.take(tokens.ids.take(starts - 1)) & ~tokens.spaces.take(starts - 1)
    return replace(
        tokens,
        ids=np.insert(tokens.ids, starts, SENTENCE_END),
        spaces=np.insert(tokens.spaces, starts, False),
        lengths=tokens.lengths + np.diff(starts.searchsorted(offsets_of(tokens.lengths))),
        extras={it: np.insert(values, starts, it.missing) for it, values in tokens.extras.items()},
    )


def _role(text: str) -> int:
    if _TERMINAL.fullmatch(text):
        return _STOP
    return _MARK if all(unicodedata.category(char)[0] == "P" for char in text) else _OTHER
