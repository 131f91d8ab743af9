"""Trees of any scheme in one shape: content words are the heads, as in Universal Dependencies."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask, run_offsets, stretch_indices
from spacy_keyness.terms.relations.grammar import Is, Role, has, plays

NOMINAL = Is.NOUN | Is.PRONOUN | Is.NUMBER
_MOST_DOUBLINGS = 16
"""Enough for any chain in a sentence. A file's arcs may also run in a circle."""


def _ends_from(starts: Ints, onward: Ints, ends: Ints) -> Ints:
    """Where `starts` end up, each by way of its `onward`. `ends` has every place, and is filled."""
    ends[starts], moving = onward, starts
    for _ in range(_MOST_DOUBLINGS):
        reached = ends.take(moving)
        ends[moving] = further = ends.take(reached)
        if not len(moving := moving[further != reached]):
            break
    return ends.take(starts)


def verb_particles(
    heads: Ints, places: Ints, is_labelled: Mask, traits_at: Callable[[Ints], NDArray[np.uint32]]
) -> tuple[Ints, Ints, Mask]:
    """Of ascending particles and adverbs: verbs, their particles, and the one that each verb keeps.

    Parsers and treebanks label the *back* of *call back* either way. A verb keeps its last
    labelled particle, or else its last adverb of that kind.
    """
    own, above = traits_at(places), traits_at(heads)
    is_like = has(own, Is.PARTICLE) & (heads < places) & ~has(above, Is.BE)
    is_like &= has(above, Is.VERB | Is.GERUND | Is.PAST_PARTICIPLE)
    kept = np.flatnonzero((is_labelled | is_like) & has(own, Is.WORD) & (heads != places))
    kept = kept.take(np.lexsort([is_labelled.take(kept), heads.take(kept)]))
    verbs = heads.take(kept)
    return verbs, places.take(kept), np.diff(verbs, append=-1) != 0


class Trees:
    """Whole sentences. One more token stands after the last, so that the place -1 is nothing."""

    def __init__(self, traits: NDArray[np.uint32], offsets: Ints, roles: NDArray[np.uint8]) -> None:
        self.traits = np.append(traits, np.uint32(0))
        self.roles = np.append(roles, np.uint8(0))
        self.places = np.arange(len(self.roles))
        self.heads = (self.places + np.pad(offsets, (0, 1))).clip(0, len(roles))
        self.roles[self.heads == self.places] = Role.NONE
        self.particles = self._join_particles()
        is_negation = self.playing(Role.NEGATION)
        self.traits[is_negation & self.are(Is.WORD)] |= np.uint32(Is.NEGATION)
        self.roles[is_negation] = Role.ADVERB
        is_pronoun = self.are(Is.REFLEXIVE) & self.are(Is.PRONOUN)
        is_pronoun &= self.playing(Role.OBJECT, Role.INDIRECT_OBJECT, Role.EXPLETIVE)
        self.roles[is_pronoun] = Role.REFLEXIVE
        self._restore_verbs()
        self._lower_function_words()
        self._settle_roles()
        # Before a noun a participle is counted as an adjective. The tree knows better.
        is_verb = self.are(Is.ADJECTIVE) & self.are(Is.GERUND | Is.PAST_PARTICIPLE)
        is_verb &= ~self.playing(Role.ADJECTIVE, Role.COMPOUND, Role.NOMINAL).take(self.firsts)
        self.traits[is_verb] ^= np.uint32(Is.ADJECTIVE | Is.VERB)
        self._above = self.traits.take(self.heads)

    def are(self, any_of: Is, places: Ints | None = None) -> Mask:
        return has(self.traits if places is None else self.traits.take(places), any_of)

    def are_under(self, any_of: Is) -> Mask:
        """Whether each token's head is."""
        return has(self._above, any_of)

    def playing(self, *roles: Role) -> Mask:
        return plays(self.roles, roles)

    def child(self, is_chosen: Mask, *, first: bool = False) -> Ints:
        """Each token's last (or first) dependent among these, or -1."""
        children, chosen = np.full(len(self.heads), -1), np.flatnonzero(is_chosen)
        chosen = chosen[::-1].copy() if first else chosen
        children[self.heads.take(chosen)] = chosen
        return children

    def governs(self, is_chosen: Mask) -> Mask:
        """Whether each token has a dependent among these."""
        found = np.zeros(len(self.heads), np.bool_)
        found[self.heads.take(np.flatnonzero(is_chosen))] = True
        return found

    def _join_particles(self) -> Ints:
        """Each token's particle, or -1. What depends on one is its verb's: *go back to school*."""
        heads, is_labelled = self.heads, self.playing(Role.PARTICLE)
        places = np.flatnonzero(is_labelled | (self.playing(Role.ADVERB) & self.are(Is.PARTICLE)))
        verbs, own, is_chosen = verb_particles(
            heads.take(places), places, is_labelled.take(places), self.traits.take
        )
        particles, own = np.full(len(heads), -1), own[is_chosen]
        particles[verbs[is_chosen]] = own
        self.roles[own] = Role.PARTICLE
        phrases = np.flatnonzero(self.playing(Role.OBLIQUE))
        phrases = phrases[self.playing(Role.PARTICLE).take(heads.take(phrases))]
        heads[phrases] = heads.take(heads.take(phrases))
        return particles

    def _restore_verbs(self) -> None:
        """A relative clause has a verb. In *firms that ship jobs*, it may be parsed as a noun."""
        heads, roles = self.heads, self.roles
        verbs = np.flatnonzero(self.playing(Role.SUBJECT) & self.are(Is.RELATIVE)) + 1
        nouns = heads.take(verbs)
        is_lost = (roles.take(verbs) == Role.COMPOUND) & (heads.take(verbs - 1) == nouns)
        is_lost &= (roles.take(nouns) == Role.RELATIVE_CLAUSE) & (nouns > verbs)
        is_lost &= self.are(Is.NOUN, nouns) & self.are(Is.NOUN, verbs)
        verbs, nouns = verbs[is_lost], nouns[is_lost]
        heads[verbs], roles[verbs] = heads.take(nouns), Role.RELATIVE_CLAUSE
        heads[verbs - 1] = heads[nouns] = verbs
        roles[nouns], self.traits[verbs] = Role.OBJECT, Is.WORD | Is.VERB | Is.FINITE

    def _lower_function_words(self) -> None:
        """A preposition, conjunction, auxiliary or copula hands its place to its content word."""
        heads, roles, playing = self.heads, self.roles, self.playing
        above = self.traits.take(heads)
        # In *there is no tax*, nothing is said of *there*.
        exists = self.governs(playing(Role.EXPLETIVE)).take(heads)
        roles[playing(Role.PREDICATE) & exists] = Role.SUBJECT
        has_subject = self.governs(playing(Role.SUBJECT))
        is_verbal = playing(Role.VERBAL) & self.are(Is.VERB) & ~has_subject
        is_last_word = playing(Role.OF_PREPOSITION) & self.are(Is.PREPOSITION)
        is_last_word &= ~self.governs(playing(Role.OF_PREPOSITION))  # *because of*
        is_participle = self.are(Is.PAST_PARTICIPLE)
        is_said = playing(Role.PREDICATE) & has(above, Is.BE)
        in_phrase = has(above, Is.PREPOSITION)
        # With no other predicate, a preposition's phrase is one: *the tax is on fuel*.
        is_where = playing(Role.OBLIQUE, Role.ADVERB) & self.are(Is.PREPOSITION)
        is_where &= self.governs(playing(Role.OF_PREPOSITION, Role.KERNEL)) & has(above, Is.BE)
        is_full = self.governs(playing(Role.CLAUSE, Role.OPEN_CLAUSE, Role.VERBAL, Role.EXPLETIVE))
        is_where &= (heads < self.places) & ~is_full.take(heads)
        contents: Ints = self.places.copy()
        lowered = roles.copy()
        for is_content, role in (  # a later line wins
            (self.child(is_where, first=True).take(heads) == self.places, Role.COPULA),
            (playing(Role.OBLIQUE) & in_phrase & (heads == self.places - 1), Role.CASE),
            (playing(Role.KERNEL) & in_phrase & ~self.are(Is.DETERMINER), Role.CASE),
            (playing(Role.OF_PREPOSITION) & ~is_last_word, Role.CASE),
            (playing(Role.CONJUNCT) & playing(Role.COORDINATOR).take(heads), Role.CONJUNCTION),
            (is_said, Role.COPULA),
            (is_said & is_participle & self.are(Is.VERB), Role.PASSIVE_AUXILIARY),
            (is_verbal & has(above, Is.AUXILIARY), Role.AUXILIARY),
            (is_verbal & has(above, Is.WERDEN) & is_participle, Role.PASSIVE_AUXILIARY),
        ):
            chosen = np.flatnonzero(is_content)
            contents[heads.take(chosen)], lowered[heads.take(chosen)] = chosen, role
        is_function = contents != self.places
        is_inner = np.zeros(len(heads), np.bool_)
        is_inner[contents[is_function]] = True
        tops, functions = np.flatnonzero(is_function & ~is_inner), np.flatnonzero(is_function)
        _ends_from(functions, contents.take(functions), contents)
        self.heads = np.where(is_function, contents, contents.take(heads))
        self.heads[contents.take(tops)] = contents.take(heads.take(tops))
        lowered[contents.take(tops)] = roles.take(tops)
        lowered[self.heads == self.places] = Role.NONE
        self.roles = lowered

    def _settle_roles(self) -> None:
        """Where a label leaves the role open, parts of speech and dependents decide."""
        roles, playing, are = self.roles, self.playing, self.are
        has_subject = self.governs(playing(Role.SUBJECT, Role.PASSIVE_SUBJECT))
        # *A plan for cutting taxes* has a preposition, whatever it is labelled.
        takes_case = playing(Role.NOUN_CLAUSE, Role.ADVERBIAL_CLAUSE) & ~has_subject
        is_case = are(Is.PREPOSITION) | are(Is.GERUND, self.heads)
        roles[playing(Role.MARKER) & is_case & takes_case.take(self.heads)] = Role.CASE
        self.cases = self.child(playing(Role.CASE) & are(Is.WORD), first=True)
        """Each token's preposition, or the first word of that."""
        may_have_case = takes_case | playing(Role.NOMINAL, Role.INDIRECT_OBJECT, Role.ADVERB)
        roles[may_have_case & (self.cases >= 0)] = Role.OBLIQUE
        is_kernel = playing(Role.KERNEL)
        roles[is_kernel] = Role.DETERMINER
        roles[is_kernel & are(Is.ADJECTIVE)] = Role.ADJECTIVE
        roles[is_kernel & are(Is.NOUN)] = Role.APPOSITION
        roles[playing(Role.DETERMINER) & are(Is.POSSESSIVE)] = Role.POSSESSOR
        roles[playing(Role.COORDINATOR) & ~self.governs(playing(Role.CONJUNCTION))] = (
            Role.CONJUNCTION
        )
        roles[playing(Role.COORDINATOR)] = Role.CONJUNCT
        roles[playing(Role.VERBAL) & has_subject] = Role.CLAUSE
        roles[playing(Role.VERBAL, Role.PREDICATE)] = Role.OPEN_CLAUSE

    @cached_property
    def firsts(self) -> Ints:
        """The first conjunct of each token's coordination, or itself."""
        return self.inherited(self.places, self.heads, self.playing(Role.CONJUNCT))

    @cached_property
    def conjuncts(self) -> Ints:
        """All that are coordinated, one coordination after the other, in the order of the text."""
        is_later = self.firsts != self.places
        is_later[self.firsts[is_later]] = True
        members = np.flatnonzero(is_later)
        return members.take(np.argsort(self.firsts.take(members), kind="stable"))

    @cached_property
    def previous(self) -> Ints:
        """The conjunct before each token, or -1."""
        previous, members = np.full(len(self.heads), -1), self.conjuncts
        follows = np.diff(self.firsts.take(members)) == 0
        previous[members[1:][follows]] = members[:-1][follows]
        return previous

    def with_conjuncts(self, places: Ints) -> tuple[Ints, Ints]:
        """Indices in `places`, and for each the token there or, of a first one, a conjunct."""
        later = self.conjuncts[self.playing(Role.CONJUNCT).take(self.conjuncts)]
        firsts = self.firsts.take(later)
        offsets = run_offsets(firsts)
        starts, counts = np.zeros((2, len(self.heads)), np.int32)
        owners = firsts.take(offsets[:-1])
        starts[owners], counts[owners] = offsets[:-1], np.diff(offsets)
        spans, own = counts.take(places), np.arange(len(places))
        others = later.take(stretch_indices(starts.take(places), spans))
        return np.concatenate([own, own.repeat(spans)]), np.concatenate([places, others])

    def inherited(self, values: NDArray, donors: Ints, inherits: Mask) -> NDArray:
        """The values, where those who inherit have their donor's, who may inherit in turn."""
        heirs, values = np.flatnonzero(inherits & (donors >= 0)), values.copy()
        values[heirs] = values.take(_ends_from(heirs, donors.take(heirs), self.places.copy()))
        return values
