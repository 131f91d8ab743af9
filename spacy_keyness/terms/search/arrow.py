"""Two words in a relation as a `Query`. A hit runs from the one to the other."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from spacy_keyness.arrays import Mask
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.errors import OptionError
from spacy_keyness.notes import Notes
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.relations.arrows import ANY, Arrow, parse_arrow
from spacy_keyness.terms.relations.finder import Relations, relations_of
from spacy_keyness.terms.relations.links import AND_OR, RELATIONS
from spacy_keyness.terms.search.hits import Hits
from spacy_keyness.terms.search.query import term_query
from spacy_keyness.terms.search.separable import names_of
from spacy_keyness.terms.search.typed import EXACTLY, evened, typed_terms


@dataclass(frozen=True, eq=False)
class ArrowQuery:
    term: str
    relations: Relations
    arrow: Arrow
    words: tuple[int | None, ...]
    """Of the head, the dependent and the preposition. None for any; 0 for an unknown one."""
    must_fit = False

    @property
    def is_unknown(self) -> bool:
        return 0 in self.words

    @property
    def _around(self) -> int | None:
        """A dependent is the rarer word more often than a head is."""
        return self.words[1] or self.words[0]

    def is_rare_in(self, corpus: Corpus) -> bool:
        return bool(self._around and corpus.is_rare(self.relations.types_of(self._around)))

    def hits(self, part: Part) -> Hits:
        if self.is_unknown:
            return Hits(*np.zeros((3, 0), np.int64))
        links, heads, dependents, prepositions = self.relations.links(part, self._around)

        def fit(*columns: np.ndarray) -> Mask:
            fits = links.is_negated == self.arrow.is_negated
            for column, wanted in zip(columns, (*self.words, self.arrow.relation), strict=True):
                fits &= wanted is None or column == wanted
            return fits

        rest = prepositions, links.relations
        is_hit = fit(heads, dependents, *rest)
        is_hit |= fit(dependents, heads, *rest) & (links.relations == AND_OR)
        links = links.take(np.flatnonzero(is_hit))
        ends = np.array([links.heads, links.dependents])
        particles = np.array([links.head_particles, links.dependent_particles])
        ends = np.vstack([ends, np.where(particles < 0, ends, particles)])
        hits = Hits(np.zeros_like(links.heads), ends.min(axis=0), ends.max(axis=0))
        return hits.take(np.lexsort([hits.lasts, hits.firsts]))


def arrow_query(finder: TermFinder, text: str, notes: Notes) -> ArrowQuery:
    """A row's own words go first: `saw → wood`. Where those find nothing, they are as typed."""
    is_exact = text.lstrip().startswith(EXACTLY)
    arrow = parse_arrow(text.lstrip().removeprefix(EXACTLY))
    relations = relations_of(finder)
    texts = list(map(evened, (arrow.head, arrow.dependent, arrow.preposition)))
    readings = [_readings(finder, relations, it, is_exact, notes) for it in texts]
    queries = [ArrowQuery("", relations, arrow, words) for words in product(*readings)]
    whole = finder.corpus.whole
    query = next((it for it in queries[:-1] if any(whole.map(_occurs, it))), queries[-1])
    head, dependent, preposition = (
        relations.lexicon.words[word] if word else typed
        for word, typed in zip(query.words, texts, strict=True)
    )
    term = f"{head} → {dependent}"
    if arrow.relation is not None:
        term += f" ({RELATIONS[arrow.relation].of_head.format(preposition)})"
    if arrow.is_negated:
        return replace(query, term=f"not {term}")
    denied = replace(query, arrow=arrow._replace(is_negated=True))
    if any(finder.corpus.map(_occurs, denied)):
        notes.add(f"Negated uses are left out. {f'not {term}'!r} finds those.")
    turned = replace(query, words=(query.words[1], query.words[0], query.words[2]))
    if not any(finder.corpus.map(_occurs, query)) and any(finder.corpus.map(_occurs, turned)):
        other = term.replace(f"{head} → {dependent}", f"{dependent} → {head}", 1)
        notes.add(f"The head comes first. Did you mean {other!r}?")
    return replace(query, term=term)


def word_named(finder: TermFinder, text: str) -> int:
    """The number in the lexicon of `Relations` of the word that a text usually spells, or 0."""
    names = names_of(finder, text, typed_terms(finder, [text]).names[0])
    return int(next(filter(None, relations_of(finder).lexicon.numbers(names)), 0))


def _readings(
    finder: TermFinder, relations: Relations, text: str, is_exact: bool, notes: Notes
) -> list[int | None]:
    if text == ANY:
        return [None]
    own = int(relations.lexicon.numbers([text])[0])
    words = [own]
    if not is_exact and (usual := word_named(finder, text)):
        # *raising* may usually be a participle, which is its verb where it has an object.
        words += [usual, *relations.as_verbs[relations.lexicon.of_type == usual].tolist()]
    if any(words):
        return list(dict.fromkeys(filter(None, words)))
    if "*" in text or "?" in text or not term_query(finder, text, notes).is_unknown:
        raise OptionError(
            f"{text!r} is not one counted word. On each side of an arrow give one word, such as "
            "a phrase's last; a verb with its particle; or * for any."
        )
    return [0]


def _occurs(query: ArrowQuery, part: Part) -> bool:
    return bool(len(query.hits(part).firsts))
