"""A typed verb whose particle stands apart: *lehnt … ab*, *gave it up*. Trees show which it is."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from spacy_keyness.arrays import Ints
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.search.hits import Hits
from spacy_keyness.terms.search.typed import TypedTerms, typed_terms
from spacy_keyness.text.languages import particle_verb, prefixes_particles

if TYPE_CHECKING:
    from spacy_keyness.terms.relations.finder import Relations

APART = "where its particle stands apart"


@dataclass(frozen=True, eq=False)
class Separable:
    """Such a hit is the verb alone, so that the words before its particle are its company."""

    relations: "Relations"
    word: int

    def with_hits(self, part: Part, hits: Hits) -> Hits:
        """Those of the typed text, and the verbs at which none of them starts."""
        verbs = np.setdiff1d(self.relations.separated(part, self.word)[0], hits.firsts)
        at = hits.firsts.searchsorted(verbs)
        firsts, lasts = (np.insert(places, at, verbs) for places in (hits.firsts, hits.lasts))
        return Hits(np.zeros_like(firsts), firsts, lasts)

    def particles(self, part: Part) -> Ints:
        return self.relations.separated(part, self.word)[1]


def names_of(finder: TermFinder, text: str, name: str) -> list[str]:
    """The words that a text may be, given the term that it spells: *gave up*, *schiebt ab*."""
    if len(chunks := text.split()) != 2:
        return [name]
    verb, particle = typed_terms(finder, chunks).names
    return [name, particle_verb(verb, particle, finder.corpus.lang)]


def separable(finder: TermFinder, text: str, typed: TypedTerms) -> Separable | None:
    """None unless the trees add some hit."""
    corpus = finder.corpus
    if not corpus.settings["has_trees"] or not _may_be_one(finder, typed.names[0]):
        return None
    from spacy_keyness.terms.relations.finder import known_relations

    relations = known_relations(finder)
    words = relations.lexicon.numbers(names_of(finder, text, typed.names[0]))
    found = (Separable(relations, int(word)) for word in words if word in relations.pair_words)
    return next((it for it in found if any(corpus.whole.map(_adds_hits, (it, typed)))), None)


def _may_be_one(finder: TermFinder, name: str) -> bool:
    """Most terms are plainly no particle verb, and so need no look at the trees."""
    lexicon, chunks = finder.lexicon, name.split()
    if len(chunks) == 2:
        types = np.flatnonzero(lexicon.of_type == lexicon.numbers(chunks)[1])
        return bool({"ADP", "ADV", "PART"} & set(finder.corpus.store.types["pos"].gather(types)))
    cuts = range(2, len(name) - 1) if prefixes_particles(finder.corpus.lang) else ()
    halves = lexicon.numbers(half for cut in cuts for half in (name[:cut], name[cut:]))
    return bool(halves.reshape(-1, 2).all(axis=1).any())


def _adds_hits(job: tuple[Separable, TypedTerms], part: Part) -> bool:
    verb, typed = job
    hits = typed.hits(part)
    return len(verb.with_hits(part, hits).firsts) > len(hits.firsts)
