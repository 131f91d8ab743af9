"""Set phrases whose negation does not deny their clause, however a parser has attached it."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints
from spacy_keyness.terms.relations.grammar import Is, Role, in_any_case, looked_up, plays


class Kind(Enum):
    AFFIRMS = auto()
    """It negates nothing: *did nothing but harm*."""
    IS_NARROW = auto()
    """It negates the next word alone: *no less grave*."""
    IS_ASIDE = auto()
    """As an adverb it is no partner (*will no doubt pass*), but it is in *have no doubt*."""
    IS_DETERMINER = auto()
    """Before a noun, it negates that: *no more delays*."""


_IDIOMS = {
    "en": {
        Kind.IS_NARROW: "no less, no fewer, no later, no sooner, not least",
        Kind.IS_ASIDE: "no doubt, no matter, no wonder",
        Kind.IS_DETERMINER: "no more",
        Kind.AFFIRMS: "nothing but, nothing less than, nothing more than, nothing short of, "
        "none other than, no less than, no fewer than, not because, not to mention",
    },
    "de": {Kind.AFFIRMS: "nicht zuletzt, nicht weniger als, nichts als, nichts anderes als"},
}
_SUBJECTS = Role.SUBJECT, Role.PASSIVE_SUBJECT


class Idioms:
    def __init__(self, texts: Sequence[str], lang: str) -> None:
        """`texts` has each type's."""
        listed = _IDIOMS.get(lang, {}) if len(texts) else {}
        phrases = [(kind, it.split()) for kind, own in listed.items() for it in own.split(", ")]
        words = dict.fromkeys(word for _, phrase in phrases for word in phrase)
        numbers = {word: number for number, word in enumerate(words, 1)}
        self._phrases = [(kind, [numbers[word] for word in phrase]) for kind, phrase in phrases]
        forms = {form: n for word, n in numbers.items() for form in in_any_case(word).split()}
        self._numbers = looked_up(texts, forms).astype(np.uint8) if forms else None

    def mend(
        self, ids: Ints, traits: NDArray[np.uint32], offsets: Ints, roles: NDArray[np.uint8]
    ) -> Ints:
        """Changes `traits` and `roles`, and gives the offsets of the heads anew."""
        if self._numbers is None:
            return offsets
        offsets, negations = offsets.copy(), np.flatnonzero(traits & np.uint32(Is.NEGATION))
        for kind, phrase in self._phrases:
            firsts = negations[negations <= len(ids) - len(phrase)]
            for step, number in enumerate(phrase):
                firsts = firsts[self._numbers.take(ids.take(firsts + step)) == number]
            if kind is Kind.AFFIRMS:
                traits[firsts] &= ~np.uint32(Is.NEGATION | Is.FUSED)
                roles[firsts[plays(roles[firsts], [Role.NEGATION, Role.ADVERB])]] = Role.NONE
                continue
            firsts = firsts[offsets[firsts + 1] != -1]  # *No* may itself be the head.
            if kind is Kind.IS_DETERMINER:
                firsts = firsts[roles[firsts + 1] == Role.ADJECTIVE]
                offsets[firsts], roles[firsts] = offsets[firsts + 1] + 1, Role.DETERMINER
                continue
            offsets[firsts] = 1
            if kind is Kind.IS_ASIDE:
                roles[_asides(firsts + 1, offsets, roles)] = Role.NONE
        return offsets


def _asides(places: Ints, offsets: Ints, roles: NDArray[np.uint8]) -> Ints:
    """Adverbs, and what is parsed as the subject of a verb that has another, or an object."""
    is_aside = roles[places] == Role.ADVERB
    if (is_subject := plays(roles[places], _SUBJECTS)).any():
        others = np.setdiff1d(np.flatnonzero(plays(roles, [*_SUBJECTS, Role.OBJECT])), places)
        is_aside |= is_subject & np.isin(places + offsets[places], others + offsets[others])
    return places[is_aside]
