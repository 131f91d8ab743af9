"""Matches of patterns that cut no hyphenated compound and no name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask
from spacy_keyness.terms.automaton import Repeat, Row, Token
from spacy_keyness.terms.matcher import Having, Matcher, Matches
from spacy_keyness.terms.negation import Skipping
from spacy_keyness.terms.patterns import EVERY_NGRAM, Pattern
from spacy_keyness.text.tokens import JOINER, WORD

_HYPHENATED = "hyphenated"
_START_OF_COMPOUND = Repeat(Token(frozenset({(_HYPHENATED, "")})), 1, None)
_INITIALS = frozenset(f"{letter}." for letter in map(chr, range(0x530)) if letter.islower())
"""Latin, Greek and Cyrillic, as lemmas are."""


def matcher_of(
    patterns: Sequence[Pattern],
    lengths: range,
    kinds: NDArray[np.uint8],
    having: Having,
    skipping: Skipping | None,
    mend: bool,
) -> Matcher:
    """N-grams are all runs of words, whatever they cut."""
    if mend and skipping is None and tuple(patterns) != (EVERY_NGRAM,):
        return WholePhrases(patterns, lengths, kinds, having)
    return Matcher(patterns, lengths, kinds, having, skipping)


class WholePhrases(Matcher):
    """A match that would start inside a compound starts with it: *mortgage-backed securities*.

    To its automaton each type has a twin, which stands for it before a hyphen.
    """

    _OWN_TESTS = 1

    def __init__(
        self, patterns: Sequence[Pattern], lengths: range, kinds: NDArray[np.uint8], having: Having
    ) -> None:
        self._twins = twins = len(kinds)
        self._is_joiner = kinds == JOINER
        is_name = having("pos", ["PROPN"]) & (kinds == WORD)
        self._is_name = np.tile(is_name, 2)
        self._is_initial = np.tile(is_name & having("lemma", _INITIALS), 2)
        widened = (Pattern(it.text, Row((_START_OF_COMPOUND, it.expression))) for it in patterns)
        super().__init__(
            [*patterns, *widened],
            lengths,
            np.tile(kinds, 2),
            lambda column, values: (
                np.repeat([False, True], twins)
                if column == _HYPHENATED
                else np.tile(having(column, values), 2)
            ),
        )
        self.patterns = tuple(patterns)

    def find(self, ids: Ints, allowed: Sequence[Mask] = ()) -> Iterator[Matches]:
        return super().find(self._twinned(ids), [np.tile(types, 2) for types in allowed])

    def find_from(self, ids: Ints, starts: Ints) -> Iterator[Matches]:
        return super().find_from(self._twinned(ids), starts)

    def _twinned(self, ids: Ints) -> Ints:
        twinned = ids.astype(np.uint32)
        twinned[np.flatnonzero(self._is_joiner.take(ids)) - 1] += self._twins
        return twinned

    def _run(self, ids: Ints, starts: Ints, allowed: Sequence[Mask]) -> Iterator[Matches]:
        for matches in super()._run(ids, starts, allowed):
            if len(matches.places) > 1:
                matches = matches.where(np.flatnonzero(~self._cuts(ids, matches.places)))
            yield replace(matches, patterns=matches.patterns % len(self.patterns))

    def _cuts(self, ids: Ints, places: list[Ints]) -> Mask:
        """A part of a name may be a name too, as in *United States Senate*. So it can be a phrase
        by itself, but not with other words (*States of America*), nor if cut at an initial.
        """
        first, last = ids.take(places[0]), ids.take(places[-1])
        _, before, _ = self.next_words(ids, places[0], -1)
        cuts = (before >= self._twins) | (last >= self._twins)
        is_name, is_initial = self._is_name.take, self._is_initial.take
        rows = np.flatnonzero(is_name(first) | is_name(last))
        own = [place.take(rows) for place in places]
        is_mixed = ~np.logical_and.reduce([is_name(ids.take(place)) for place in own])
        _, after, _ = self.next_words(ids, own[-1])
        for inner, outer in ((first.take(rows), before.take(rows)), (last.take(rows), after)):
            is_one_name = is_name(inner) & is_name(outer)
            cuts[rows] |= is_one_name & (is_mixed | is_initial(inner) | is_initial(outer))
        return cuts
