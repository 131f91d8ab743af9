"""What a token's neighbours say about its word."""

import re
from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask
from spacy_keyness.text.tokens import JOINER, MARK, PARAGRAPH_END, WORD, TokenType

ACRONYM, UNCASED, BEFORE_NOUN = 1, 2, 4
"""A few capitals among lower case; capitals that are no sign of a name; a participle's place."""
SETTINGS = 8
LONGEST_ACRONYM = 4
REMEMBERED_TYPES = 50_000
"""The component meets the same types in Doc after Doc."""

# What a type can tell of itself, or of its neighbours.
_CAPITALS, _SHORT, _SHOUTED, _TITLE, _LOWER, _LOWER_CONTENT = (1 << bit for bit in range(6))
_NOUN, _NAME, _PARTICIPLE, _AUXILIARY, _ADVERB = (1 << bit for bit in range(6, 11))
_THE, _PRONOUN, _STOP = (1 << bit for bit in range(11, 14))
_BY_POS = {"NOUN": _NOUN, "PROPN": _NAME, "ADV": _ADVERB, "PART": _ADVERB, "PRON": _PRONOUN}
_BY_LEMMA = {"be": _AUXILIARY, "have": _AUXILIARY, "the": _THE}
_CONTENT = ("NOUN", "VERB", "ADJ", "ADV")
_PARTICIPLE_TAG = re.compile("V.[GN]", re.IGNORECASE)
"""In the Penn, TreeTagger, CLAWS and Brown tagsets."""
_TAKE_OBJECTS = re.compile(
    "(?:be|hav|do|gett|mak|tak|giv|us|includ|involv|regard|concern)ing", re.IGNORECASE
)
"""A noun after one of these is its object."""


def settings_of(
    types: Sequence[TokenType], ids: Ints, kinds: NDArray[np.uint8]
) -> tuple[Ints, Ints]:
    """The places of the tokens that have any of the settings, and which they have."""
    if not any(map(itemgetter(1), types)):  # Without lemmas, a word is its form.
        return ids[:0], ids[:0]
    traits = np.fromiter(map(_traits, types), np.uint16, len(types))
    # Sentences go by their marks, so that a parser makes no difference.
    traits[PARAGRAPH_END] = _STOP
    standing = np.flatnonzero(((kinds == WORD) | (kinds == JOINER) | (traits == _STOP)).take(ids))
    own = traits.take(ids.take(standing))
    at = np.flatnonzero(own & (_CAPITALS | _TITLE | _PARTICIPLE))
    if not len(at):
        return at, at
    earlier, before, it, after = own.take(at + np.arange(-2, 2)[:, None], mode="wrap")
    ends = np.flatnonzero(own == _STOP)
    sentence = np.bitwise_or.reduceat(own, np.append(0, ends[:-1])).take(ends.searchsorted(at))

    is_shouted = _has(before | after, _SHOUTED) | ~_has(sentence, _LOWER | _TITLE)
    is_acronym = _has(it, _NOUN | _NAME) & ~is_shouted | _has(it, _PRONOUN) & _has(before, _THE)
    is_acronym &= _has(it, _SHORT)
    in_headline = _has(it, _TITLE) & ~_has(sentence, _LOWER_CONTENT)
    is_uncased = ~is_acronym & _has(it, _CAPITALS) | in_headline

    is_verb = _has(before, _AUXILIARY) | _has(before, _ADVERB) & _has(earlier, _AUXILIARY)
    has_noun = _has(after, _NOUN) | _has(after, _NAME) & is_uncased
    places = standing.take(at)
    before_noun = _has(it, _PARTICIPLE) & ~is_verb & has_noun
    # No comma may stand between.
    before_noun[before_noun] = kinds.take(ids.take(places[before_noun] + 1)) != MARK

    settings = is_acronym * ACRONYM + is_uncased * UNCASED + before_noun * BEFORE_NOUN
    return places[settings > 0], settings[settings > 0]


def _has(traits: Ints, any_of: int) -> Mask:
    return (traits & any_of) != 0


@lru_cache(maxsize=REMEMBERED_TYPES)
def _traits(entry: TokenType) -> int:
    text, lemma, pos, tag = entry
    if text in (".", "!", "?"):
        return _STOP
    if not (text and lemma) or text[0] in "#@":
        return 0
    traits = _BY_POS.get(pos, 0) | _BY_LEMMA.get(lemma, 0)
    if text.islower():
        traits |= _LOWER | _LOWER_CONTENT * (pos in _CONTENT)
    elif text.isupper() and len(text) > 1:
        is_short = len(text) <= LONGEST_ACRONYM and text.isalpha()
        may_be_acronym = is_short and traits & (_NOUN | _NAME)
        traits |= _CAPITALS | _SHORT * is_short | _SHOUTED * (text.isalpha() and not may_be_acronym)
    elif text[0].isupper() and len(text) > 1:
        traits |= _TITLE
    if pos == "VERB":
        is_participle = _PARTICIPLE_TAG.fullmatch(tag) is not None
    else:
        is_participle = bool(traits & (_CAPITALS | _TITLE)) and text.lower().endswith(("ing", "ed"))
    return traits | _PARTICIPLE * (is_participle and not _TAKE_OBJECTS.fullmatch(text))
