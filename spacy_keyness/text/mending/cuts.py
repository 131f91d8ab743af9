"""Where the tokenizer cut a word in two (*5G*, *5-1/4*), or left two as one (*DON'T*)."""

from dataclasses import replace
from itertools import accumulate, chain, compress, pairwise
from string import ascii_letters
from typing import NamedTuple

import numpy as np
import regex

from spacy_keyness.arrays import Ints, offsets_of, stretch_indices, sum_stretches
from spacy_keyness.text.clitics import split_clitics
from spacy_keyness.text.tokens import Tokens, TokenType, columns_of, is_word, not_alphanumeric
from spacy_keyness.text.trees import arcs_of_parts

_MODIFIER = r"[\ufe0e\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]"
_FLAG_LETTER = r"\p{Regional_Indicator}"
# Older pictographs, such as the copyright sign and arrows, are emoji only where they ask to be.
_PICTURE = (
    r"(?:\p{Emoji_Presentation}|[\p{Extended_Pictographic}--[\x00-\u25ff]]"
    rf"|\p{{Extended_Pictographic}}(?=\ufe0f)){_MODIFIER}*"
)
_EMOJI = regex.compile(rf"({_FLAG_LETTER}{{2}}|{_PICTURE}(?:\u200d{_PICTURE})*)", regex.V1)
_SELECTOR = regex.compile("[\ufe0e\ufe0f]")
_UNQUALIFIED = regex.compile(
    r"[\p{Extended_Pictographic}--\p{Emoji_Presentation}](?!\p{Emoji_Modifier})", regex.V1
)
_IN_EMOJI = regex.compile(rf"{_MODIFIER}|{_FLAG_LETTER}|\u200d")
_SHORT_PIECES = frozenset(f"{ascii_letters}#")
_ONE_WORD = regex.compile(
    rf"""\#\0\w*\p{{L}}.* | [A-Ga-g]\0\#
    | .*\d\0[A-Za-z] | (?:[Ii]|[Ww]e)\0d
    | .+\0(?:{_MODIFIER}|\u200d).* | .*\u200d\0.+ | .*{_FLAG_LETTER}\0{_FLAG_LETTER}.*""",
    regex.VERBOSE,
)
"""Two tokens with no space between them. NUL stands for the cut."""
_FRACTION = regex.compile(r"[1-9]/[1-9]\d?")


class Recut(NamedTuple):
    tokens: Tokens
    """A word of several tokens is the text of the last, and the others have none."""
    tagged: dict[int, str]
    """The tagger's text, for the types that have another now. A token that was added has none."""
    origins: Ints | None = None
    """If tokens were added: the old place of each."""


def is_emoji(text: str) -> bool:
    return not text.isascii() and _EMOJI.fullmatch(text) is not None


def with_whole_emoji(text: str) -> str:
    """Each emoji with the selector that asks for a picture, which only some keyboards send."""

    def whole(emoji: regex.Match[str]) -> str:
        return _UNQUALIFIED.sub("\\g<0>\ufe0f", _SELECTOR.sub("", emoji[0]))

    return text if text.isascii() else _EMOJI.sub(whole, text)


def recut(tokens: Tokens, lang: str) -> Recut:
    (texts,) = columns_of(tokens.types)
    is_joined = _joined_to_next(tokens, texts) | _in_mixed_number(tokens, texts)
    is_other = np.zeros(len(texts), np.bool_)
    in_capitals = compress(enumerate(texts), map(str.isupper, texts))
    for number, text in chain(not_alphanumeric(texts), in_capitals):
        is_other[number] = _words(text, lang) != [text]
    places = np.flatnonzero(is_other.take(tokens.ids) | is_joined | np.roll(is_joined, 1))
    if not len(places):
        return Recut(tokens, {})
    lasts = places[~is_joined.take(places)]
    firsts = places[~is_joined.take(places - 1)]
    types = list(tokens.types)
    tagged: dict[int, str] = {}
    known: dict[bytes, range] = {}
    numbers = []
    for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
        group = tokens.ids[first : last + 1]
        if (key := group.tobytes()) not in known:
            rows = _rows([tokens.types[number] for number in group.tolist()], lang)
            known[key] = range(len(types), len(types) + len(rows))
            tagged.update(zip(known[key], (token for _, token in rows), strict=True))
            types += [entry for entry, _ in rows]
        numbers.append(known[key])
    sizes = np.array(list(map(len, numbers)))
    added = sizes - (lasts + 1 - firsts)
    ids, origins = tokens.ids.copy(), None
    if added.any():
        repeats = np.ones(len(ids), np.int64)
        repeats[firsts] += added
        origins = np.repeat(np.arange(len(ids)), repeats)
        firsts = firsts + offsets_of(added)[:-1]
        ids, spaces = ids.take(origins), tokens.spaces.take(origins)
        spaces[stretch_indices(firsts, added)] = False
        lengths = sum_stretches(repeats, offsets_of(tokens.lengths))
        mains = offsets_of(repeats)[:-1]
        mains[origins.take(firsts)] += [
            next((at for at in range(more + 1) if is_word(types[own[at]][0])), 0)
            for own, more in zip(numbers, added.tolist(), strict=True)
        ]
        tokens = Tokens(types, ids, spaces, lengths, arcs_of_parts(tokens, origins, mains))
    starts = np.array([own.start for own in numbers])
    ids[stretch_indices(firsts, sizes)] = stretch_indices(starts, sizes)
    return Recut(replace(tokens, types=types, ids=ids), tagged, origins)


def _joined_to_next(tokens: Tokens, texts: list[str]) -> np.ndarray:
    """Each distinct pair is judged once, and only if one of the two is a likely piece."""
    is_likely = np.fromiter(map(_SHORT_PIECES.__contains__, texts), np.bool_, len(texts))
    for number, text in not_alphanumeric(texts):
        is_likely[number] |= _IN_EMOJI.search(text) is not None
    is_likely = is_likely.take(tokens.ids)
    places = np.flatnonzero((is_likely[:-1] | is_likely[1:]) & ~tokens.spaces[:-1])
    is_joined = np.zeros(len(tokens.ids), np.bool_)
    if len(places):
        keys = tokens.ids.take(places).astype(np.int64) * len(texts) + tokens.ids.take(places + 1)
        pairs, numbers = np.unique(keys, return_inverse=True)
        cuts = ("\0".join(texts[it] for it in divmod(pair, len(texts))) for pair in pairs.tolist())
        is_joined[places] = np.array([bool(_ONE_WORD.fullmatch(cut)) for cut in cuts]).take(numbers)
    return is_joined


def _in_mixed_number(tokens: Tokens, texts: list[str]) -> np.ndarray:
    """The whole number and the hyphen of *5-1/4*. In *5-10* and *1/4-1/2* there are two numbers."""
    is_fraction = np.zeros(len(texts), np.bool_)
    for number, text in not_alphanumeric(texts):
        is_fraction[number] = "/" in text and _FRACTION.fullmatch(text) is not None
    is_joined = np.zeros(len(tokens.ids), np.bool_)
    if is_fraction.any():
        places = np.flatnonzero(is_fraction.take(tokens.ids[2:]))
        places = places[~(tokens.spaces.take(places) | tokens.spaces.take(places + 1))]
        for place in places.tolist():
            whole, mark = (texts[number] for number in tokens.ids[place : place + 2])
            is_joined[place : place + 2] = whole.isdecimal() and mark == "-"
    return is_joined


def _rows(group: list[TokenType], lang: str) -> list[tuple[TokenType, str]]:
    """The group's new types, each with the tagger's text."""
    words = _words("".join(entry[0] for entry in group), lang)
    group = [("", *group[0][1:])] * (len(words) - len(group)) + group
    words = [""] * (len(group) - len(words)) + words
    return [((word, *entry[1:]), entry[0]) for word, entry in zip(words, group, strict=True)]


def _words(text: str, lang: str) -> list[str]:
    if not text.isascii() and "://" not in text and len(parts := _EMOJI.split(text)) > 1:
        return [with_whole_emoji(part) for part in parts if part]
    # spaCy knows contractions only with their endings in lower case.
    ending = text.rpartition("'")[2]
    if lang != "en" or ending == ending.lower() or ending == text.title():
        return [text]
    ends = list(accumulate(map(len, split_clitics(text.lower(), lang))))
    return [text[start:end] for start, end in pairwise([0, *ends[:-1], len(text)])]


def is_term(text: str) -> bool:
    return is_word(text) or is_emoji(text)
