"""The one matcher: an automaton that runs from every token at once, on arrays.

`Matcher` gives every word of every match of some patterns. `SpanMatcher` gives just the ends of
the matches of a query, which may be long.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask
from spacy_keyness.errors import OptionError
from spacy_keyness.terms.automaton import (
    DEAD,
    FIRST_TOKEN_CLASS,
    MAX_TESTS,
    SKIP,
    START,
    STOP,
    Expression,
    automaton_of,
    tests_in,
)
from spacy_keyness.terms.negation import Skipping
from spacy_keyness.terms.patterns import EVERY_NGRAM, ONE_WORD, Alternative, Pattern
from spacy_keyness.text.tokens import JOINER, PIECE, WORD

if TYPE_CHECKING:
    from spacy_keyness.corpus.storage.store import Part

Having = Callable[[str, Collection[str]], Mask]
"""Which types have one of these values in this column."""

_BLOCK = 1 << 16


@dataclass(frozen=True)
class Matches:
    """The matches of one length, in the order of the text."""

    places: list[Ints]
    """For each word of a match, where its token is. Hyphens and skipped words lie between."""
    patterns: Ints
    """The first pattern that fits each match."""

    def where(self, chosen: Ints) -> "Matches":
        return Matches([place.take(chosen) for place in self.places], self.patterns.take(chosen))


class _Stepper:
    _OWN_TESTS = 0
    """How many of the tests the user did not write."""

    def __init__(
        self,
        expressions: Sequence[Expression],
        depth: int,
        passing: Callable[[Any], Mask],
        stops: Mask,
        skipped: Mask,
    ) -> None:
        """`passing` gives the types that pass a test. A match ends at `stops`, unless `skipped`."""
        tests = tuple(dict.fromkeys(test for each in expressions for test in tests_in(each)))
        if len(tests) - self._OWN_TESTS > MAX_TESTS:
            raise OptionError(
                f"A pattern or query may test tokens in {MAX_TESTS} ways. Join some with |."
            )
        passed = np.zeros(len(stops), np.min_scalar_type(1 << len(tests)))
        for bit, test in enumerate(tests):
            passed |= passing(test) * passed.dtype.type(1 << bit)
        signatures = np.unique(np.append(passed[passed > 0], passed.dtype.type(0)))
        met = tuple(signatures.tolist())
        self._steps, self._accepted = automaton_of(tuple(expressions), tests, met, depth)
        classes = np.full(len(stops), FIRST_TOKEN_CLASS, np.min_scalar_type(self._steps.shape[1]))
        some = np.flatnonzero(passed > 0)
        classes[some] = np.searchsorted(signatures, passed.take(some)) + FIRST_TOKEN_CLASS
        classes[stops] = STOP
        classes[skipped] = SKIP
        self._classes = classes

    @cached_property
    def may_start(self) -> Mask:
        """The types that a match may start with."""
        return (self._steps[START] != DEAD).take(self._classes)

    def next_words(
        self, ids: Ints, places: Ints, step: int = 1, edges: Ints | None = None
    ) -> tuple[Ints, Ints, Ints]:
        """The place, type and class of the token after (1) or before (-1) each, skipped ones aside.

        `edges` are places that are never skipped. They ascend, and end with the last of `ids`.
        """
        following = places + step
        types = ids.take(following)
        classes = self._classes.take(types)
        skipping = np.flatnonzero(classes == SKIP)
        while len(skipping):
            if edges is not None:
                at = following.take(skipping)
                skipping = skipping[edges.take(edges.searchsorted(at)) != at]
            following[skipping] += step
            types[skipping] = ids.take(following[skipping])
            classes[skipping] = self._classes.take(types[skipping])
            skipping = skipping[classes[skipping] == SKIP]
        return following, types, classes


class Matcher(_Stepper):
    def __init__(
        self,
        patterns: Sequence[Pattern],
        lengths: range,
        kinds: NDArray[np.uint8],
        having: Having,
        skipping: Skipping | None = None,
    ) -> None:
        """`skipping` has the words that a match passes over, as it does hyphens."""
        self.patterns = tuple(patterns)
        self.lengths = lengths
        is_any_word = self.patterns == (EVERY_NGRAM,) and lengths == ONE_WORD
        self.takes_every_word = is_any_word and skipping is None
        self._skipping = skipping

        def passing(choices: Collection[Alternative]) -> Mask:
            passes = np.zeros(len(kinds), np.bool_)
            for column in {column for column, _ in choices}:
                passes |= having(column, [value for other, value in choices if other == column])
            return passes

        passed_over = (kinds == JOINER) | (kinds == PIECE)
        if skipping is not None:
            passed_over |= skipping.skipped
        expressions = [pattern.expression for pattern in patterns]
        super().__init__(expressions, lengths[-1], passing, kinds != WORD, passed_over)

    def from_any_word(self) -> "Matcher":
        """This matcher, with runs that start at the word which a negation governs too."""
        matcher = copy(self)
        matcher._skipping = None
        return matcher

    def find_in(self, part: "Part", allowed: Sequence[Mask] = ()) -> Iterator[Matches]:
        """`find`. A subclass may need more of the part than its ids."""
        return self.find(part.ids, allowed)

    def find(self, ids: Ints, allowed: Sequence[Mask] = ()) -> Iterator[Matches]:
        """Every match of each length in turn, nested and overlapping ones too.

        `ids` must end with a boundary. `allowed` narrows the search: the types that may be the
        first word, the second, and so on.
        """
        may_start = self.may_start & allowed[0] if allowed else self.may_start
        return self._run(ids, np.flatnonzero(may_start.take(ids)), allowed)

    def find_from(self, ids: Ints, starts: Ints) -> Iterator[Matches]:
        """The matches that start at these words."""
        return self._run(ids, starts, ())

    def _run(self, ids: Ints, starts: Ints, allowed: Sequence[Mask]) -> Iterator[Matches]:
        places = [starts]
        states = self._steps[START].take(self._classes.take(ids.take(starts)))
        for length in range(1, self.lengths[-1] + 1):
            if length > 1:
                following, types, classes = self.next_words(ids, places[-1])
                states = self._steps.take(states * self._steps.shape[1] + classes)
                alive = states != DEAD
                if length == 2 and self._skipping:
                    alive &= ~self._skipping.governed(ids).take(starts)
                if length <= len(allowed):
                    alive &= allowed[length - 1].take(types)
                kept = np.flatnonzero(alive)
                places = [place.take(kept) for place in (*places, following)]
                states = states.take(kept)
            if length in self.lengths:
                matches = Matches(places, self._accepted.take(states))
                done = matches.patterns >= 0
                yield matches if done.all() else matches.where(np.flatnonzero(done))


class SpanMatcher(_Stepper):
    """Its `edges` keep a match within a document, where it may pass over other boundaries."""

    def __init__(
        self,
        expression: Expression,
        depth: int,
        passing: Callable[[Any], Mask],
        stops: Mask,
        skipped: Mask,
    ) -> None:
        super().__init__([expression], depth, passing, stops, skipped)
        self._depth = depth
        # A state is the place of its row in the flat table, which spares each step a product.
        width = self._steps.shape[1]
        self._onward = self._steps.astype(np.intp).ravel() * width
        self._is_done = np.repeat(self._accepted >= 0, width)
        self._may_be_inside = (self._steps != DEAD).any(axis=0)
        self._goes_on = np.repeat((self._steps != DEAD).any(axis=1), width)

    def ends(self, ids: Ints, starts: Ints, edges: Ints, *, longest: bool) -> Ints:
        """Where the longest or the shortest match from each start ends; -1 if there is none."""
        ends = np.full(len(starts), -1)
        goes_on = self._goes_on if longest else self._goes_on & ~self._is_done
        # A block of starts stays in cache from step to step.
        for low in range(0, len(starts), _BLOCK):
            places = starts[low : low + _BLOCK]
            owners = np.arange(low, low + len(places))
            classes = self._classes.take(ids.take(places))
            states = self._onward[START * self._steps.shape[1] :].take(classes)
            for left in reversed(range(self._depth)):
                done = np.flatnonzero(self._is_done.take(states))
                ends[owners.take(done)] = places.take(done)
                kept = np.flatnonzero(goes_on.take(states))
                if not (left and len(kept)):
                    break
                if len(kept) < len(places):
                    places, owners, states = places.take(kept), owners.take(kept), states.take(kept)
                places, _, classes = self.next_words(ids, places, 1, edges)
                states = self._onward.take(states + classes)
        return ends

    def starts_before(self, ids: Ints, places: Ints, distances: range, edges: Ints) -> Ints:
        """The tokens that may start a match, and stand so many tokens before one of these."""
        if distances.stop == 1:
            return places
        may_start = self._steps[START] != DEAD
        is_start = np.zeros(len(ids), np.bool_)
        is_start[places] = 0 in distances
        for distance in range(1, distances.stop):
            places, _, classes = self.next_words(ids, places, -1, edges)
            if distance in distances:
                is_start[places[may_start.take(classes)]] = True
            if not len(places := places[self._may_be_inside.take(classes)]):
                break
        return np.flatnonzero(is_start)
