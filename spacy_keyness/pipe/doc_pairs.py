"""The pairs of `RelationTable`, for a few types and without Polars."""

from itertools import repeat

import numpy as np

from spacy_keyness.arrays import Ints
from spacy_keyness.terms.relations.kinds import KINDS, kinds_of
from spacy_keyness.terms.relations.links import Linker, Links
from spacy_keyness.terms.words import Variants
from spacy_keyness.text.languages import particle_verb
from spacy_keyness.text.mending.words import Words
from spacy_keyness.text.pairs import BLANK
from spacy_keyness.text.terms import Term
from spacy_keyness.text.tokens import DEP, HEAD, WORD


def doc_pairs(counted: Words, words: np.ndarray, variants: Variants) -> tuple[list[Term], Links]:
    """`words` has what each type counts as."""
    tokens, lang = counted.tokens, variants.lang
    ids, labels = tokens.ids, DEP.in_use(tokens.extras).labels
    texts, lemmas, pos, tags = np.array(tokens.types, object).T
    linker = Linker(counted.words, counted.word_pos, counted.kinds, lang, tags, texts)
    links = linker.links(ids, tokens.column(HEAD), tokens.column(DEP), labels)
    words = np.where(counted.kinds == WORD, words, BLANK)
    verbs = words.copy()
    participles, own = variants.participles(np.array(counted.word_pos, object), pos, lemmas)
    verbs[participles] = own

    def joined(types: Ints, particles: Ints) -> list[str]:
        return list(map(particle_verb, verbs.take(types), words.take(particles), repeat(lang)))

    links, heads, dependents, prepositions = links.worded(ids, words, verbs, joined)
    kinds = map(KINDS.__getitem__, kinds_of(links).tolist())
    return list(zip(heads, kinds, prepositions, dependents, strict=True)), links
