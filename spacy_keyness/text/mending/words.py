"""The word that each token counts as."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints
from spacy_keyness.text.languages import lowering
from spacy_keyness.text.mending.context import (
    ACRONYM,
    BEFORE_NOUN,
    LONGEST_ACRONYM,
    REMEMBERED_TYPES,
    SETTINGS,
    UNCASED,
    settings_of,
)
from spacy_keyness.text.mending.cuts import is_emoji, is_term, recut
from spacy_keyness.text.mending.lemmas import (
    base_form,
    real_lemma,
    singular,
    spells_a_word,
    usual_lemma,
)
from spacy_keyness.text.tokens import Tokens, TokenType, columns_of

_PLURAL_ACRONYM = re.compile("([A-Z]{2,})s")


class Words(NamedTuple):
    """Tokens as they are counted. The lists have an entry for each type."""

    tokens: Tokens
    kinds: NDArray[np.uint8]
    tagged: list[str]
    """The tagger's own text."""
    words: Sequence[str]
    """The lemma that is counted: in lower case, unless it is an acronym that spells a word."""
    word_pos: Sequence[str]
    """The part of speech that patterns and filters go by."""
    origins: Ints | None = None
    """If tokens were added: the old place of each."""


def words_as_tagged(tokens: Tokens, lang: str) -> Words:
    tokens, kinds = tokens.classified()
    texts, lemmas, pos, _ = columns_of(tokens.types, 4)
    fold = lowering(lang)
    words = [fold(lemma or text) for text, lemma in zip(texts, lemmas, strict=True)]
    return Words(tokens, kinds, texts, words, pos)


def mended_words(tokens: Tokens, lang: str) -> Words:
    tokens, other_texts, origins = recut(tokens, lang)
    tokens, kinds = tokens.classified(is_term)
    types = list(tokens.types)
    for number in other_texts:
        # A token that was cut anew has the lemma of another text.
        text, lemma, pos, tag = types[number]
        types[number] = text, lemma and text, pos, tag
    places, found = settings_of(types, tokens.ids, kinds)
    # A type whose word depends on its neighbours has a copy for each setting that it is met in.
    keys = tokens.ids.take(places) * np.int64(SETTINGS) + found
    keys, numbers = np.unique(keys, return_inverse=True)
    ids = tokens.ids.copy()
    ids[places] = len(types) + numbers
    sources = [*range(len(types)), *(keys // SETTINGS).tolist()]
    settings = [0] * len(types) + (keys % SETTINGS).tolist()
    read = map(_word_of, map(types.__getitem__, sources), settings, repeat(lang))
    words, word_pos = columns_of(list(read), 2)
    tokens = replace(tokens, types=list(map(tokens.types.__getitem__, sources)), ids=ids)
    tagged: list[Any] = list(map(other_texts.get, sources, *columns_of(tokens.types)))
    return Words(tokens, kinds.take(sources), tagged, words, word_pos, origins)


@lru_cache(maxsize=REMEMBERED_TYPES)
def _word_of(entry: TokenType, setting: int, lang: str) -> tuple[str, str]:
    """The word and its part of speech. Hashtags, mentions and emoji are in no noun phrase."""
    text, lemma, pos, tag = entry
    fold = lowering(lang)
    form = fold(text)
    if len(text) > 1 and text[0] in "#@":
        return form, pos and "X"
    if is_emoji(text):
        return form, pos and "SYM"
    lemma = fold(lemma)
    if not lemma:
        return form, pos
    if len(form) == 1 or form.endswith("."):
        # The dictionaries spell out abbreviations, and would make *page* of the initial *P.*
        return lemma, pos
    if lang != "en":
        is_misread = setting & UNCASED and text.isupper()
        return fold((is_misread and usual_lemma(form, lang)) or lemma), pos
    if setting & ACRONYM:
        if spells_a_word(text, pos == "PROPN"):
            return text, "PROPN" if pos == "PRON" else pos
        return form if pos == "PROPN" else lemma, pos
    if plural := _PLURAL_ACRONYM.fullmatch(text):
        is_apart = len(plural[1]) <= LONGEST_ACRONYM and spells_a_word(plural[1], True)
        return plural[1] if is_apart else form[:-1], pos
    if setting & BEFORE_NOUN:
        return form, "ADJ" if pos == "VERB" else pos
    if setting & UNCASED or (lemma == form and "'" in form):
        return base_form(form, lemma, pos), pos
    if lemma == form and (pos in ("PROPN", "X", "ADJ") or tag == "NN"):
        return singular(form, tag in ("NNPS", "NPS")), pos
    return lemma if lemma == form else real_lemma(form, lemma), pos
