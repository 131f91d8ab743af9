"""Where typed text may have been cut into tokens, and the types in which its pieces stand."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import accumulate, combinations
from typing import NamedTuple

import numpy as np
import polars as pl
import regex

from spacy_keyness.arrays import Ints, Mask, offsets_of, stretch_indices
from spacy_keyness.terms.patterns import wildcard_expression
from spacy_keyness.terms.search.trie import Gap, Step
from spacy_keyness.text.clitics import split_clitics

ANY, ONE = "\x01", "\x02"
"""* and ? as wildcards. No text holds these characters."""
WILDCARD = re.compile(f"[{ANY}{ONE}]")

_ALONE = r"\p{Han}\p{Hiragana}"
_LETTER = rf"[[\p{{L}}\p{{M}}{ANY}{ONE}]--[{_ALONE}]]"
_SEGMENT = (
    rf"[#@]?(?:(?:{_LETTER}+[.':·])*{_LETTER}+|(?:\d+[.,'])*\d+|_)+"
    r"|\p{Regional_Indicator}{2}|.(?:\u200d.)*"
)
"""From one of Unicode's word boundaries to the next, but a hashtag or a mention is whole."""
_ASCII_SEGMENT = _SEGMENT.replace(_LETTER, f"[a-zA-Z{ANY}{ONE}]").replace(r"\d", "[0-9]")
COMPOUND = rf"[\W{_ALONE}]"
"""What a text of several segments holds."""
_ATOM = rf"\d*[{ANY}{ONE}][\w{ANY}{ONE}]*|[\p{{Thai}}\p{{Katakana}}]|{_LETTER}+|\d+|."
_ADDRESS = r"(?i)://|^www\.|\w@[\w ]+\.\w|[a-z]\.(?:[a-z]{2,}/|(?:com|org|net|gov|edu)\b)"
_HOST = (
    r"\b(?:(?:i|you|s?he|it|we|they|wh(?:o|at|en|ere|y)|how|th(?:ere|at|is|ese|ose))"
    r"(?=(?:s|d|ma?|ll|re|ve)\b)|y(?=all\b)|c'm(?=on\b)|(?:ca|wo|ai|sha|do|does|did|is|are|was|were|has|have"
    r"|had|\w+ould|m(?:ay|ight|ust)|need)(?=(?:nt|ve)\b))"
)
"""What spaCy cuts an English clitic from even with no apostrophe: *dont*, *thats*."""
_MOST_CUTS = 64
_START = "\0"


@cache
def _pattern(source: str) -> "regex.Pattern[str]":
    return regex.compile(source, regex.V1)


class Piece(NamedTuple):
    """A stretch of typed text that may be one token."""

    start: int
    end: int
    text: str


class Spelling:
    """Typed text, and the ways to cut it."""

    def __init__(self, text: str, lang: str) -> None:
        self.text = text
        # Compiling the patterns takes longer than finding a plain word does.
        is_plain = text.isascii() and text.isalpha()
        self.segments: list[str] = [text] if is_plain else _pattern(_SEGMENT).findall(text)
        self.gaps = dict.fromkeys(() if is_plain else _ends(_pattern(_ATOM), text), Gap.NOTHING)
        if lang == "en":
            hosts = re.compile(_HOST) if is_plain else _pattern(_HOST)
            self.gaps |= dict.fromkeys(_ends(hosts, text), Gap.NOTHING)
        self.gaps |= dict.fromkeys(accumulate(map(len, self.segments)), Gap.SPACE)
        # Text that came tagged has a space before a clitic.
        for chunk in re.finditer(r"[\w']+", text):
            end = chunk.start()
            for part in split_clitics(chunk[0], lang)[:-1]:
                self.gaps[end := end + len(part)] = Gap.SPACE
        self._joints = {it.start() for it in re.finditer(r" |(?<=[^ -])-(?=[^ -])", text)}
        cuts = sorted({0, *self.gaps})
        if len(cuts) > _MOST_CUTS:
            cuts = sorted(
                {0, len(text), *(end for it in re.finditer(" ", text) for end in it.span())}
            )
        self.pieces = [
            Piece(start, end, text[start:end])
            for start, end in combinations(cuts, 2)
            if " " not in (text[start], text[end - 1])
        ]

    def steps(self, labels: dict[str, int], number: int, gap: Gap | None = None) -> list[Step]:
        """Every way through the text by pieces that have a label. `gap` replaces a space."""
        text, steps = self.text, []
        onward = {len(text)}
        for start, end, piece in reversed(self.pieces):
            if end in onward and piece in labels:
                for cut in self._cuts_before(start):
                    onward.add(cut)
                    target = self._node(end, gap) if end < len(text) else number
                    steps.append(Step(self._node(cut, gap) if cut else None, labels[piece], target))
        return steps if 0 in onward else []

    def division(self, is_known: Callable[[str], bool]) -> list[str]:
        """The fewest known pieces that make up the text; none if there are no such."""
        rests: dict[int, list[str]] = {len(self.text): []}
        for start, end, piece in reversed(self.pieces):
            if end in rests and is_known(piece):
                for cut in self._cuts_before(start):
                    if cut not in rests or len(rests[end]) + 1 < len(rests[cut]):
                        rests[cut] = [piece, *rests[end]]
        return rests.get(0, [])

    def _cuts_before(self, start: int) -> tuple[int, ...]:
        """Where the token before a piece may have ended."""
        return (start, start - 1) if start - 1 in self._joints else (start,)

    def _node(self, cut: int, gap: Gap | None) -> tuple[str, Gap]:
        own = self.gaps[cut]
        return self.text[:cut], gap if gap and own == Gap.SPACE else own


def _ends(pattern: "re.Pattern[str] | regex.Pattern[str]", text: str) -> Iterator[int]:
    return (found.end() for found in pattern.finditer(text))


def core_of(text: str) -> str:
    """What any text that fits must hold."""
    return max(WILDCARD.split(text), key=len)


def keyed(types: Ints, keys: pl.Series, opens: Mask, closes: Mask) -> pl.DataFrame:
    """Stretches of types: each one's text, and whether it is at its type's start and at its end."""
    columns = [pl.Series("type", types.astype(np.uint32)), keys.alias("key")]
    return pl.DataFrame([*columns, pl.Series("opens", opens), pl.Series("closes", closes)])


def stretches(types: Ints, keys: pl.Series, longest: int) -> pl.DataFrame:
    """The runs of up to so many segments within these types' keys."""
    address, segment = _ADDRESS, _SEGMENT
    if all(map(str.isascii, keys.to_list())):
        # Compiling Unicode's classes takes longer than the rest of a search.
        address, segment = f"(?-u){address}", _ASCII_SEGMENT
    rows = np.flatnonzero(~keys.str.contains(address).to_numpy())
    types, keys = types.take(rows), keys[rows]
    segments = keys.str.extract_all(segment)
    counts = segments.list.len().to_numpy().astype(np.int64)
    segments = segments.explode()
    offsets = offsets_of(segments.str.len_chars().to_numpy())
    owners, bounds = np.repeat(np.arange(len(keys)), counts), offsets_of(counts)
    is_firm = (segments != " ").to_numpy()
    firsts = np.flatnonzero(is_firm)
    spans = np.minimum(bounds.take(owners.take(firsts) + 1) - firsts, longest)
    firsts, lasts = np.repeat(firsts, spans), stretch_indices(firsts, spans)
    owners = owners.take(firsts)
    opens, closes = firsts == bounds.take(owners), lasts + 1 == bounds.take(owners + 1)
    kept = np.flatnonzero(is_firm.take(lasts) & ~(opens & closes))
    owners, starts = owners.take(kept), offsets.take(firsts.take(kept))
    lengths = offsets.take(lasts.take(kept) + 1) - starts
    starts = starts - offsets.take(bounds.take(owners))
    texts = keys[owners].str.slice(pl.Series(starts), pl.Series(lengths))
    return keyed(types.take(owners), texts, opens.take(kept), closes.take(kept))


def fitting(table: pl.DataFrame, wildcards: Collection[str]) -> pl.DataFrame:
    """The rows whose `key` fits a wildcard, with that as their key."""
    # One search for all cores settles the usual wildcard, which only ends in *.
    cores = [core_of(_START + wildcard) for wildcard in wildcards]
    checks = [
        None if _START + wildcard == core + ANY else wildcard_expression([wildcard], ANY, ONE)
        for wildcard, core in zip(wildcards, cores, strict=True)
    ]
    columns = dict.fromkeys(("wildcard", "core", "check"), pl.String)
    asked = pl.DataFrame([list(wildcards), cores, checks], columns, orient="col")
    held = (_START + pl.col("key")).str.extract_many(list(set(cores)), overlapping=True)
    table = table.with_columns(core=held).explode("core").join(asked, "core")
    fits = [
        rows if check is None else rows.filter(rows["key"].str.contains(check))
        for (check,), rows in table.group_by("check")
    ]
    return pl.concat(fits or [table]).select(
        "type", pl.col("wildcard").alias("key"), "opens", "closes"
    )
