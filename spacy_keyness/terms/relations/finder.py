"""A corpus's relations, between numbered words."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask, run_offsets, stretch_indices
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.corpus.trees import check_trees
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.lexicon import Lexicon
from spacy_keyness.terms.relations.links import AND_OR, RELATIONS, Linker, WordLinks
from spacy_keyness.text.languages import negations, particle_verb
from spacy_keyness.text.pairs import arrow_name
from spacy_keyness.text.tokens import BOUNDARY_TYPES, DEP, HEAD

_BITS = 32


@dataclass(frozen=True, eq=False)
class Relations:
    """It is plain arrays, fit for `Corpus.map`."""

    lexicon: Lexicon
    """The finder's words, and the particle verbs: *give up*, *abschieben*."""
    linker: Linker
    as_verbs: Ints
    """Each type's word or, for a participle that is counted as an adjective, its verb."""
    pairs: Ints
    """Each verb with a particle, as the sorted `_pair` of their types."""
    pair_words: Ints

    def types_of(self, word: int) -> NDArray[np.uint32]:
        """The types that may stand for a word: those of *give* for *give up*."""
        verbs = self.pairs[self.pair_words == word] >> _BITS
        own = np.flatnonzero((self.lexicon.of_type == word) | (self.as_verbs == word))
        return np.union1d(own, verbs).astype(np.uint32)

    def links(self, part: Part, around: int | None = None) -> WordLinks:
        """All links or, which is quicker, those with the word `around` at either end."""
        ids, labels = part.ids, DEP.in_use(part.extras).labels
        offsets, deps = part.column(HEAD), part.column(DEP)
        if around is None:
            links = self.linker.links(ids, offsets, deps, labels)
        else:
            own = part.places_of(self.types_of(around))
            near = _sentences_at(ids, own)
            columns = ids.take(near), offsets.take(near), deps.take(near)
            links = self.linker.links(*columns, labels, near.searchsorted(own))
            links = links.among(near)
        found = links.worded(ids, self.lexicon.of_type, self.as_verbs, self._joined)
        if around is not None:
            found = found.take(
                np.flatnonzero((found.heads == around) | (found.dependents == around))
            )
        return found.take(np.argsort(found.places.heads, kind="stable"))

    def separated(self, part: Part, word: int) -> tuple[Ints, Ints]:
        """The ascending places of the verbs that make this word with a particle, and of those."""
        verbs, particles, is_kept = _particles_in(self.linker, part)
        is_kept &= self._joined(part.ids.take(verbs), part.ids.take(particles)) == word
        return verbs[is_kept], particles[is_kept]

    def particle_verbs(self, corpus: Corpus) -> tuple[Ints, Ints]:
        """For each of `pairs`: the verb without its particle, and their count in the corpus."""
        uses = _scanned(corpus)[1]
        times = np.bincount(corpus.rows, minlength=len(corpus.store.layout)).take(uses.rows)
        counts = np.bincount(self.pairs.searchsorted(uses.pairs), times * uses.is_kept)
        return self.as_verbs.take(self.pairs >> _BITS), counts

    def _joined(self, verbs: Ints, particles: Ints) -> Ints:
        return self.pair_words.take(self.pairs.searchsorted(_pair(verbs, particles)))


def _pair(verbs: Ints, particles: Ints) -> Ints:
    return verbs.astype(np.int64) << _BITS | particles


def _sentences_at(ids: Ints, places: Ints) -> Ints:
    """The places of all tokens of the sentences that hold these ascending places."""
    if not len(places):
        return places
    ends = np.flatnonzero(ids < len(BOUNDARY_TYPES)) + 1
    sentences = ends.searchsorted(places, "right")
    sentences = sentences.take(run_offsets(sentences)[:-1])
    starts = ends.take(sentences - 1) * (sentences > 0)
    return stretch_indices(starts, ends.take(sentences) - starts)


def relations_of(finder: TermFinder) -> Relations:
    corpus = finder.corpus
    check_trees(corpus.settings, corpus.name)
    if not negations(corpus.lang):
        finder.notes.add(
            f"Negations are not known in the language {corpus.lang!r}, so a link is negated "
            "only where its labels or tags say so."
        )
    return known_relations(finder)


def known_relations(finder: TermFinder) -> Relations:
    """For a corpus that has trees, with no note."""
    return finder.corpus.store.remember(("relations", finder.lexicon), lambda: _relations(finder))


class _Particles(NamedTuple):
    """Each particle of a store."""

    rows: Ints
    """Of the documents."""
    pairs: Ints
    is_kept: Mask
    """A verb keeps one."""


def _scanned(corpus: Corpus) -> tuple[Linker, _Particles]:
    store = corpus.store

    def scan() -> tuple[Linker, _Particles]:
        words, pos, tags, texts = store.types["word", "word_pos", "tag", "text"]
        linker = Linker(words, pos, store.kinds, corpus.lang, tags, texts)  # type: ignore[arg-type]
        found = replace(corpus, rows=np.arange(len(store.layout))).map(_pairs_in, linker)
        return linker, _Particles(*map(np.concatenate, zip(*found, strict=True)))

    return store.remember("particles", scan)


def _relations(finder: TermFinder) -> Relations:
    """Of the whole store, so that a word has one number on every side."""
    lexicon, lang = finder.lexicon, finder.corpus.lang
    linker, uses = _scanned(finder.corpus)
    pairs, (participles, verbs) = np.unique(uses.pairs), finder.participles
    verb_of = dict(zip(participles.tolist(), verbs, strict=True))
    types, particles = np.divmod(pairs, 1 << _BITS)
    spelled = (lexicon.words.gather(lexicon.of_type.take(it)) for it in (types, particles))
    joined = [
        particle_verb(verb_of.get(number, verb), particle, lang)
        for number, verb, particle in zip(types.tolist(), *spelled, strict=True)
    ]
    names = pl.Series([*verbs, *joined], dtype=pl.String)
    lexicon = _with_words(lexicon, names)
    numbers = lexicon.words.search_sorted(names).to_numpy()
    as_verbs = lexicon.of_type.copy()
    as_verbs[participles] = numbers[: len(verbs)]
    return Relations(lexicon, linker, as_verbs, pairs, numbers[len(verbs) :])


def _with_words(lexicon: Lexicon, words: pl.Series) -> Lexicon:
    """Each new word moves those after it up by one."""
    words, known = words.unique().sort(), lexicon.words
    places = known.search_sorted(words)
    is_new = known.gather(places.clip(0, len(known) - 1)) != words
    words, gaps = words.filter(is_new), places.filter(is_new).to_numpy().astype(np.int64)
    old = np.arange(len(known))
    order = np.insert(old, gaps, len(old) + np.arange(len(words)))
    numbers = (old + gaps.searchsorted(old, "right")).astype(np.uint32)
    merged = pl.concat([known, words.alias(known.name)]).gather(order).set_sorted()
    return Lexicon(merged, numbers.take(lexicon.of_type))


def _particles_in(linker: Linker, part: Part) -> tuple[Ints, Ints, Mask]:
    labels = DEP.in_use(part.extras).labels
    return linker.particles(part.ids, part.column(HEAD), part.column(DEP), labels)


def _pairs_in(linker: Linker, part: Part) -> _Particles:
    verbs, particles, is_kept = _particles_in(linker, part)
    pairs = _pair(part.ids.take(verbs), part.ids.take(particles))
    return _Particles(part.documents_at(verbs), pairs, is_kept)


def pair_name(head: str, relation: str, dependent: str) -> str:
    """A row of `--terms relations`, and the term that finds its lines."""
    if relation == RELATIONS[AND_OR].of_head:
        head, dependent = sorted((head, dependent))
    return arrow_name(head, relation, dependent)
