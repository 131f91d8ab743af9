"""What a clause leaves unsaid: shared subjects and objects, the passive, a negation's reach."""

from functools import cached_property

import numpy as np

from spacy_keyness.arrays import Ints, Mask
from spacy_keyness.terms.relations.grammar import Is, Role
from spacy_keyness.terms.relations.trees import Trees

_SUBJECTS = Role.SUBJECT, Role.PASSIVE_SUBJECT
_AUXILIARIES = Role.AUXILIARY, Role.PASSIVE_AUXILIARY, Role.COPULA


class Clauses:
    """Each array has a value for each token. A place is -1 where there is none."""

    def __init__(self, trees: Trees, lang: str) -> None:
        self._trees, self._lang = trees, lang
        playing, governs = trees.playing, trees.governs
        self.is_verb = trees.are(Is.VERB)
        self.has_subject = governs(playing(*_SUBJECTS, Role.CLAUSAL_SUBJECT, Role.EXPLETIVE))
        self._has_copula = governs(playing(Role.COPULA))
        self._has_auxiliary = governs(playing(*_AUXILIARIES))
        self._objects = trees.child(playing(Role.OBJECT))
        self._lacks_object = ~governs(playing(Role.OBJECT, Role.REFLEXIVE))
        self._is_bare = ~self.has_subject & ~self._has_auxiliary
        # *Jobs created*, and *people working*, but not *a plan to create*.
        self._is_reduced = playing(Role.NOUN_CLAUSE) & self._is_bare & self.is_verb
        self._is_reduced &= trees.are(Is.PAST_PARTICIPLE | Is.GERUND)

    @cached_property
    def is_predicate(self) -> Mask:
        """Whether it says what its subject is, not what that does."""
        trees = self._trees
        is_said = self._has_copula | trees.playing(Role.OPEN_CLAUSE)
        is_said |= self.has_subject & (trees.are(Is.ADJECTIVE) | trees.playing(Role.CLAUSE))
        inherits = self._is_bare & ~self.is_verb
        return trees.inherited(is_said & ~self.is_verb, trees.previous, inherits)

    @cached_property
    def is_passive(self) -> Mask:
        trees = self._trees
        is_marked = trees.playing(Role.PASSIVE_SUBJECT, Role.PASSIVE_AUXILIARY, Role.AGENT)
        is_participle = trees.are(Is.PAST_PARTICIPLE) & self._lacks_object
        # Also *get the job done*, and *the jobs lost*.
        is_bare = trees.playing(Role.NOUN_CLAUSE, Role.OPEN_CLAUSE, Role.CLAUSE)
        is_bare &= is_participle & ~self._has_auxiliary
        is_passive = trees.governs(is_marked) | is_bare
        if self._lang == "de":  # *ist abzuschaffen*, but not *hat zu gehen*
            is_zu = trees.are(Is.ZU) | trees.governs(trees.are(Is.ZU) & trees.playing(Role.MARKER))
            has_sein = trees.governs(trees.playing(Role.AUXILIARY) & trees.are(Is.BE))
            is_passive |= is_zu & has_sein & self._lacks_object
        inherits = self._is_bare & ~is_passive & self._lacks_object & ~trees.are(Is.FINITE)
        can_be = ~trees.are(Is.INTRANSITIVE)
        return trees.inherited(is_passive & can_be, trees.previous, inherits & can_be)

    @cached_property
    def subjects(self) -> Ints:
        """Its own, or that of the conjunct before, or the word that controls it."""
        trees, heads = self._trees, self._trees.heads
        subjects = trees.child(trees.playing(*_SUBJECTS))
        subjects[self._is_reduced] = heads[self._is_reduced]
        # In *ask her to go* it is the object that goes, and in *want to go* the subject.
        is_open = trees.playing(Role.OPEN_CLAUSE) & ~self.has_subject
        is_open &= trees.are_under(Is.VERB | Is.ADJECTIVE)
        indirect = trees.child(trees.playing(Role.INDIRECT_OBJECT)).take(heads)
        objects = self._objects.take(heads)
        objects = np.where((objects < 0) & self.is_verb, indirect, objects)
        if self._lang == "en":  # whose parser also gives this label to a purpose
            is_open &= (objects < 0) | ~self.is_verb | trees.are_under(Is.URGING)
        subjects[is_open] = objects[is_open]
        shares = (trees.previous >= 0) & ~self.has_subject & (self.is_verb | self.is_predicate)
        donors = np.where(is_open, heads, trees.previous)
        return trees.inherited(subjects, donors, (is_open | shares) & (subjects < 0))

    @cached_property
    def unsaid_objects(self) -> Ints:
        """Those of *protect and defend the law*, and of *the jobs we need*."""
        trees, own = self._trees, self._objects
        objects = np.full(len(own), -1)
        lacks = self.is_verb & self._lacks_object & ~self.is_passive & ~trees.are(Is.SERIAL | Is.BE)
        seconds = np.flatnonzero((trees.previous == trees.places - 2) & (trees.previous >= 0))
        seconds = seconds[self.is_verb.take(seconds) & self.is_verb.take(seconds - 2)]
        seconds = seconds[trees.playing(Role.CONJUNCTION).take(seconds - 1)]
        for taker, giver in ((seconds - 2, seconds), (seconds, seconds - 2)):
            shares = lacks.take(taker) & (own.take(giver) >= 0)
            objects[taker[shares]] = own.take(giver[shares])
        if self._lang == "en":
            is_relative = trees.are(Is.RELATIVE)
            # The gap may be in a further clause, or after a stranded preposition.
            fills = trees.playing(Role.OPEN_CLAUSE, Role.CLAUSE) | trees.governs(is_relative)
            fills |= trees.playing(Role.OBLIQUE) & trees.are(Is.PREPOSITION)
            fills |= is_relative & ~trees.playing(Role.MARKER)
            has_gap = trees.playing(Role.RELATIVE_CLAUSE) & lacks & self.has_subject
            has_gap &= ~trees.governs(fills & (trees.roles > 0))
            has_gap &= ~trees.are_under(Is.CIRCUMSTANCE) & (objects < 0)
            objects[has_gap] = trees.heads[has_gap]
        return objects

    @cached_property
    def referents(self) -> Ints:
        """The noun that a relative pronoun stands for. Any other token stands for itself."""
        trees = self._trees
        referents = trees.places.copy()
        pronouns = np.flatnonzero(trees.are(Is.RELATIVE) & ~trees.are(Is.ADVERB | Is.NOUN))
        is_open = trees.playing(Role.OPEN_CLAUSE, Role.CONJUNCT)
        clauses = trees.inherited(trees.places, trees.heads, is_open)
        clauses = clauses.take(trees.heads.take(pronouns))
        # *That* after its verb points at something else.
        is_bound = trees.playing(Role.RELATIVE_CLAUSE).take(clauses)
        is_bound &= pronouns < trees.heads.take(pronouns)
        referents[pronouns[is_bound]] = trees.heads.take(clauses[is_bound])
        return referents

    @cached_property
    def is_denied(self) -> Mask:
        """Whether a negation depends on it: *not*, *no*, *no longer*, but not *not only*."""
        trees = self._trees
        is_only, is_adverb = trees.are(Is.ONLY), trees.playing(Role.ADVERB)
        negates = trees.are(Is.NEGATION) & ~np.roll(is_only, -1)
        is_small = trees.playing(Role.ADVERB, Role.DETERMINER, Role.CONJUNCTION, *_AUXILIARIES)
        # *Nor* negates what follows it.
        is_small &= ~trees.playing(Role.CONJUNCTION) | (trees.heads > trees.places)
        is_denied = trees.governs(negates & is_small) | (trees.are(Is.FUSED) & self.is_verb)
        is_denied |= trees.governs(is_denied & is_adverb & trees.are(Is.LONGER))
        if self._lang == "fr":  # *ne … que*
            is_restricted = trees.governs(is_only & is_adverb & trees.are(Is.RELATIVE))
            is_denied &= ~is_restricted & ~trees.governs(is_restricted & (trees.roles > 0))
        # *Without paying* is not to pay, but *not without paying* is.
        is_without = trees.governs(negates & trees.playing(Role.CASE, Role.MARKER)) & self.is_verb
        return is_denied | (is_without & ~is_denied.take(trees.heads))

    @cached_property
    def is_negated(self) -> Mask:
        """Whether its clause is: also by *nobody* or *no tax*, and in *not raise or cut*."""
        trees, heads = self._trees, self._trees.heads
        is_none = (self.is_denied | trees.are(Is.NEGATION)) & ~self.is_verb
        is_object = trees.playing(Role.OBJECT, Role.INDIRECT_OBJECT)
        is_negated = self.is_denied | trees.governs(is_none & is_object)
        is_open = trees.playing(Role.OPEN_CLAUSE)
        has_or = np.zeros(len(heads), np.bool_)
        has_or[trees.firsts[trees.governs(trees.are(Is.OR) & trees.playing(Role.CONJUNCTION))]] = 1
        inherits = is_open & (trees.are_under(Is.SHEER) | ~self.is_verb)
        inherits |= (trees.previous >= 0) & self._is_bare & has_or.take(trees.firsts)
        donors = np.where(is_open, heads, trees.previous)
        is_negated = trees.inherited(is_negated, donors, inherits & ~is_negated)
        return is_negated | is_none.take(self.subjects)
