"""From a tree's arcs to relations between words. It runs on NumPy alone, for the component too."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask
from spacy_keyness.terms.relations.clauses import Clauses
from spacy_keyness.terms.relations.grammar import LISTED, Is, Role, has, plays, roles_of, traits_of
from spacy_keyness.terms.relations.idioms import Idioms
from spacy_keyness.terms.relations.trees import NOMINAL, Trees, verb_particles
from spacy_keyness.text.tokens import DEP, HEAD
from spacy_keyness.text.trees import arcs_of_words


class Relation(NamedTuple):
    """Its name for each of its two words: *cut* has the `object` *tax*, which is `object of` it."""

    of_head: str
    of_dependent: str


RELATIONS = (
    Relation("subject", "subject of"),
    Relation("object", "object of"),
    Relation("indirect object", "indirect object of"),
    Relation("modified by", "modifies"),
    Relation("noun modifier", "noun modifier of"),
    Relation("adverb", "adverb of"),
    Relation("predicate", "predicate of"),
    Relation("possessor", "possessor of"),
    Relation("apposition", "apposition to"),
    Relation("complement", "complement of"),
    Relation("reflexive", "reflexive of"),
    Relation("and/or", "and/or"),
    Relation("{} …", "… {}"),
)
"""{} stands for a link's preposition."""
(
    SUBJECT,
    OBJECT,
    INDIRECT_OBJECT,
    ADJECTIVE,
    NOUN_MODIFIER,
    ADVERB,
    PREDICATE,
    POSSESSOR,
    APPOSITION,
    COMPLEMENT,
    REFLEXIVE,
    AND_OR,
    PREPOSITION,
) = range(len(RELATIONS))

LIST_REACH = 5
"""In a list, a word is `and/or` with so many on each side: all pairs would grow as its square."""
_CLASSES = NOMINAL, Is.VERB, Is.ADJECTIVE | Is.ADVERB


class Links(NamedTuple):
    """Places of tokens, in the order of the heads. -1 stands for none."""

    heads: Ints
    dependents: Ints
    relations: Ints
    """Indices in RELATIONS."""
    prepositions: Ints
    head_particles: Ints
    dependent_particles: Ints
    is_negated: Mask

    def take(self, chosen: Ints) -> "Links":
        return Links._make(column.take(chosen) for column in self)

    def among(self, places: Ints) -> "Links":
        """The links of some sentences, which have these places in a longer text."""
        moved = np.append(places, -1).take
        names = "heads", "dependents", "prepositions", "head_particles", "dependent_particles"
        return self._replace(**{name: moved(getattr(self, name)) for name in names})

    def worded(
        self, ids: Ints, words: NDArray, verbs: NDArray, joined: Callable[[Ints, Ints], Any]
    ) -> "WordLinks":
        """With their words, as numbers or as strings.

        For each type, `words` has what it counts as, and `verbs` the same but for a participle,
        where it has the verb. `joined` gives the words for the types of verbs and their particles.
        """

        def at_end(places: Ints, particles: Ints, is_adjective: Mask | bool) -> NDArray:
            types = ids.take(places)
            found = np.where(is_adjective, words.take(types), verbs.take(types))
            rows = np.flatnonzero(particles >= 0)
            found[rows] = joined(types.take(rows), ids.take(particles.take(rows)))
            return found

        # A participle stays one in *a developing country*, and is its verb in *by raising taxes*.
        heads = at_end(self.heads, self.head_particles, False)
        dependents = at_end(self.dependents, self.dependent_particles, self.relations == ADJECTIVE)
        # *A and B* is *B and A*, so its head is the word that is first in the alphabet.
        turns = (self.relations == AND_OR) & (heads > dependents)

        def turned(first: NDArray, second: NDArray) -> tuple[NDArray, NDArray]:
            return np.where(turns, second, first), np.where(turns, first, second)

        ends = turned(self.heads, self.dependents)
        particles = turned(self.head_particles, self.dependent_particles)
        places = Links(*ends, self.relations, self.prepositions, *particles, self.is_negated)
        prepositions = words.take(np.where(self.prepositions < 0, 0, ids.take(self.prepositions)))
        return WordLinks(places, *turned(heads, dependents), prepositions)


class WordLinks(NamedTuple):
    places: Links
    heads: NDArray
    dependents: NDArray
    prepositions: NDArray
    """For none, what a boundary counts as."""

    def take(self, chosen: Ints) -> "WordLinks":
        return WordLinks(self.places.take(chosen), *(it.take(chosen) for it in self[1:]))


class Linker:
    """What the rules need to know of each type. It is plain arrays, fit for `Corpus.map`."""

    def __init__(
        self,
        words: Sequence[str],
        pos: Sequence[str],
        kinds: NDArray[np.uint8],
        lang: str,
        tags: Sequence[str] = (),
        texts: Sequence[str] = (),
    ) -> None:
        """Each type's `word`, `word_pos`, `tag` and `text`. Participles are known by their tags."""
        self._traits, self.lang = traits_of(words, pos, tags, texts, kinds, lang), lang
        self._idioms = Idioms(texts, lang)

    def links(
        self, ids: Ints, offsets: Ints, deps: Ints, labels: Sequence[str], at: Ints | None = None
    ) -> Links:
        """`offsets` and `deps` are the columns HEAD and DEP of whole sentences.

        With `at`, only the links that have an end at one of these places.
        """
        traits = self._traits.take(ids)
        arcs = arcs_of_words(ids, {HEAD: offsets, DEP: deps}, has(traits, Is.PIECE))
        roles = roles_of(labels).take(arcs[DEP])
        trees = Trees(traits, self._idioms.mend(ids, traits, arcs[HEAD], roles), roles)
        clauses = Clauses(trees, self.lang)
        is_end = np.full(len(trees.places), at is None)
        if at is not None:
            is_end[at] = True
        shared = _shared(trees, clauses, self.lang, is_end)
        found = zip(shared, *_coordinated(trees, clauses), strict=True)
        heads, dependents, relations, prepositions, is_negated = map(np.concatenate, found)
        particles = trees.particles.take(heads), trees.particles.take(dependents)
        links = Links(heads, dependents, relations, prepositions, *particles, is_negated)
        are_words = trees.are(Is.WORD, heads) & trees.are(Is.WORD, dependents)
        is_wanted = is_end.take(heads) | is_end.take(dependents)
        kept = np.flatnonzero(are_words & is_wanted & (heads != dependents))
        return links.take(kept.take(np.argsort(heads.take(kept), kind="stable")))

    def particles(
        self, ids: Ints, offsets: Ints, deps: Ints, labels: Sequence[str]
    ) -> tuple[Ints, Ints, Mask]:
        """`verb_particles` with no tree built: all that `links` may give, found quickly."""
        roles = roles_of(labels)
        wanted = [Role.PARTICLE, *[Role.ADVERB] * (Is.PARTICLE in LISTED.get(self.lang, ()))]
        is_wanted = np.zeros(len(deps), np.bool_)
        for label in np.flatnonzero(plays(roles, wanted)).tolist():
            is_wanted |= deps == label
        places = np.flatnonzero(is_wanted)
        is_labelled = roles.take(deps.take(places)) == Role.PARTICLE

        def traits_at(places: Ints) -> NDArray[np.uint32]:
            return self._traits.take(ids.take(places))

        kept = np.flatnonzero(is_labelled | has(traits_at(places), Is.PARTICLE | Is.PIECE))
        places = places.take(kept)
        heads = (places + offsets.take(places)).clip(0, len(ids) - 1)
        for ends in (heads, places):
            while (is_piece := has(traits_at(ends), Is.PIECE)).any():
                ends += is_piece
        return verb_particles(heads, places, is_labelled.take(kept), traits_at)


_Found = tuple[Ints, Ints, Ints, Ints, Mask]
"""Heads, dependents, relations, prepositions and negation."""


def _arcs(trees: Trees, clauses: Clauses, lang: str) -> Iterator[tuple[int, Mask, Ints | None]]:
    """A relation, and its dependents; or else its heads, and each token's dependent."""
    playing, are, is_under = trees.playing, trees.are, trees.are_under
    has_subject = (clauses.subjects >= 0) & ~clauses.is_predicate
    yield SUBJECT, has_subject & ~clauses.is_passive, clauses.subjects
    is_given = trees.governs(playing(Role.OBJECT))  # *she was given a voucher*
    yield OBJECT, has_subject & clauses.is_passive & ~is_given, clauses.subjects
    yield INDIRECT_OBJECT, has_subject & clauses.is_passive & is_given, clauses.subjects
    yield PREDICATE, (clauses.subjects >= 0) & clauses.is_predicate, clauses.subjects
    yield OBJECT, clauses.unsaid_objects >= 0, clauses.unsaid_objects
    yield SUBJECT, playing(Role.AGENT) & ~are(Is.PREPOSITION), None
    yield OBJECT, playing(Role.OBJECT), None
    yield INDIRECT_OBJECT, playing(Role.INDIRECT_OBJECT) & ~are(Is.PREPOSITION), None
    is_before_noun = playing(Role.COMPOUND, Role.NOMINAL) & is_under(Is.NOUN)
    # In German, a noun that depends on another with no preposition is a genitive.
    is_genitive = playing(Role.NOMINAL) & are(Is.NOUN) & (lang == "de")
    yield ADJECTIVE, playing(Role.ADJECTIVE) | (is_before_noun & are(Is.ADJECTIVE)), None
    is_in_name = are(Is.NAME) & is_under(Is.NAME)  # *Senator Obama*, *Wall Street*
    yield NOUN_MODIFIER, is_before_noun & are(Is.NOUN) & ~is_genitive & ~is_in_name, None
    yield POSSESSOR, playing(Role.POSSESSOR) | is_genitive, None
    is_adverb = playing(Role.ADVERB) & are(Is.ADVERB | Is.ADJECTIVE)
    is_adverb &= is_under(Is.VERB | Is.ADJECTIVE | Is.ADVERB)
    is_adverb &= ~(are(Is.LONGER) & clauses.is_denied)
    yield ADVERB, is_adverb & ~are(Is.NEGATION | Is.RELATIVE), None
    yield APPOSITION, playing(Role.APPOSITION) & are(Is.NOUN) & is_under(Is.NOUN), None
    yield COMPLEMENT, playing(Role.OPEN_CLAUSE) & is_under(Is.VERB | Is.ADJECTIVE), None
    yield REFLEXIVE, playing(Role.REFLEXIVE), None
    yield PREPOSITION, playing(Role.OBLIQUE) & (trees.cases >= 0), None


def _shared(trees: Trees, clauses: Clauses, lang: str, is_end: Mask) -> _Found:
    """All links but `and/or`. A dependent shares its link with its conjuncts."""
    columns = []
    may_end = is_end | is_end.take(clauses.referents)
    may_end[trees.firsts[may_end]] = True
    for relation, is_chosen, partners in _arcs(trees, clauses, lang):
        chosen = np.flatnonzero(is_chosen)
        ends = (trees.heads[chosen], chosen) if partners is None else (chosen, partners[chosen])
        kept = np.flatnonzero(is_end.take(ends[0]) | may_end.take(ends[1]))
        columns.append((ends[0].take(kept), ends[1].take(kept), np.full(len(kept), relation)))
    heads, firsts, relations = map(np.concatenate, zip(*columns, strict=True))
    rows, dependents = trees.with_conjuncts(firsts)
    firsts, is_verb = firsts.take(rows), clauses.is_verb
    is_alike = (is_verb[dependents] == is_verb[firsts]) & ~clauses.has_subject.take(dependents)
    kept = np.flatnonzero((dependents == firsts) | is_alike)
    rows, dependents = rows.take(kept), dependents.take(kept)
    heads, relations = heads.take(rows), relations.take(rows)

    # What is said of a noun's phrase is not negated with the noun: *no new taxes*.
    in_clause = (is_verb | clauses.is_predicate | trees.are(Is.ADJECTIVE)).take(heads)
    in_clause &= ~np.isin(relations, (ADJECTIVE, NOUN_MODIFIER, POSSESSOR, APPOSITION))
    in_clause &= (relations != PREPOSITION) | ~trees.are(Is.NOUN, heads)
    is_negated = clauses.is_negated.take(heads) & (in_clause | (relations <= INDIRECT_OBJECT))
    is_negated |= (
        clauses.is_denied.take(dependents) & (relations != COMPLEMENT) & ~is_verb[dependents]
    )

    cases = trees.inherited(trees.cases, trees.previous, trees.cases < 0)
    # A conjunct may stand before the one that heads them: *für Sorge- und Erbrecht*.
    bare = trees.conjuncts[cases.take(trees.conjuncts) < 0]
    cases[bare] = trees.cases.take(trees.firsts.take(bare))
    dependents, prepositions = clauses.referents.take(dependents), cases.take(dependents)
    # A predicate depends on its subject. *The tax is on fuel* is as *the tax on fuel*.
    is_said = relations == PREDICATE
    heads, dependents = np.where(is_said, dependents, heads), np.where(is_said, heads, dependents)
    prepositions = np.where(is_said, cases.take(dependents), prepositions)
    relations[is_said & (prepositions >= 0)] = PREPOSITION
    return (
        heads,
        dependents,
        relations,
        np.where(relations == PREPOSITION, prepositions, -1),
        is_negated,
    )


def _coordinated(trees: Trees, clauses: Clauses) -> Iterator[_Found]:
    """Words of one class are `and/or`. Whole clauses are not."""
    seconds = trees.conjuncts[~clauses.has_subject.take(trees.conjuncts)]
    firsts = seconds
    for _ in range(LIST_REACH):
        firsts = trees.previous.take(firsts)
        firsts, seconds = firsts[firsts >= 0], seconds[firsts >= 0]
        is_alike = np.any([trees.are(it, firsts) & trees.are(it, seconds) for it in _CLASSES], 0)
        none = np.full(np.count_nonzero(is_alike), -1)
        yield firsts[is_alike], seconds[is_alike], np.full(len(none), AND_OR), none, none > 0
