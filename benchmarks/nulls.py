"""Data in which nothing differs, made from a real corpus. Each kind gives one seeded question."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import polars as pl

import spacy_keyness as sk
from spacy_keyness.corpus.storage.builder import StoreBuilder
from spacy_keyness.corpus.storage.passages import passages_of
from spacy_keyness.text.tokens import PARAGRAPH_END, SENTENCE_END

POSTS, PERIODS, GROUPS = 1_000, 8, 10


class Material:
    """A tagged corpus, whose paragraphs can be dealt into new documents without tagging again."""

    def __init__(self, corpus, read=None):
        """`read` makes the corpus anew, with other options."""
        self.corpus, self._read = corpus, read

    @cached_property
    def parsed(self):
        """Apart, since the parser changes some tags."""
        return self if self.corpus.settings["has_trees"] else Material(self._read(parse=True))

    @cached_property
    def paragraphs(self):
        tokens = self.corpus.store.tokens(self.corpus.rows)
        ends = np.flatnonzero(tokens.ids == PARAGRAPH_END) + 1
        return replace(tokens, lengths=np.diff(ends, prepend=0))

    def drawn(self, rng, count, shortest=12, longest=200):
        lengths = self.paragraphs.lengths
        fitting = np.flatnonzero((lengths >= shortest) & (lengths <= longest))
        return rng.choice(fitting, count, replace=False)

    def made(self, target, reference):
        """A question about two lists of documents, each a list of paragraphs."""
        documents = [*target, *reference]
        tokens = self.paragraphs.take(np.concatenate(documents))
        firsts = np.cumsum([0, *map(len, documents)])[:-1]
        tokens = replace(tokens, lengths=np.add.reduceat(tokens.lengths, firsts))
        sides = ["a"] * len(target) + ["b"] * len(reference)
        builder = StoreBuilder()
        builder.add(pl.DataFrame({"id": map(str, range(len(sides))), "side": sides}), tokens)
        store = builder.finish(self.corpus.settings)
        corpus = replace(self.corpus, store=store, rows=np.arange(len(sides)))
        return partial(sk.keywords, corpus, where="side=a")

    def labelled(self, rng):
        """With a `group`, and a `side` and a `number` that are random but for their `period`."""
        corpus, count = self.corpus, len(self.corpus)
        period = (corpus.fields["date"].rank("ordinal").to_numpy() - 1) * PERIODS // count
        fields = {
            "id": corpus.fields["id"],
            "period": period,
            "side": rng.random(count) < 0.15 + 0.7 * period / (PERIODS - 1),
            "number": np.round(period + rng.normal(0, 2, count), 1),
            "group": rng.integers(GROUPS, size=count),
        }
        known = partial(passages_of, corpus.store)
        store = replace(
            corpus.store, fields=pl.DataFrame(fields).cast(pl.String), saved_passages=known
        )
        return replace(corpus, store=store)

    def split(self, rng, share):
        chosen = rng.permutation(len(self.corpus)) < share * len(self.corpus)
        return self.corpus.select(chosen, "target"), self.corpus.select(~chosen, "reference")


def split(material, rng, share):
    return partial(sk.keywords, *material.split(rng, share))


def relations(material, rng, share):
    return partial(split(material.parsed, rng, share), terms="relations")


def reposts(material, rng, share, times, near=False):
    """With `near`, each copy has a few words of its own."""
    posts = material.drawn(rng, POSTS, shortest=30 if near else 12)
    remarks = iter(rng.choice(material.drawn(rng, 50, 2, 12), POSTS * times))
    sides = [], []
    for number, post in enumerate(posts):
        copies = times if number < share * POSTS else 1
        extra = ([next(remarks)] if near and copies > 1 else [] for _ in range(copies))
        sides[rng.integers(2)].extend([*remark, post] for remark in extra)
    return material.made(*sides)


def shared_story(material, rng):
    *posts, story = material.drawn(rng, POSTS + 20).reshape(-1, 20)
    one, other = np.concatenate(posts).reshape(2, -1, 1)
    return material.made([*one, *[story] * 10], [*other, *[story] * 10])


def boilerplate(material, rng):
    """Each side has a paragraph of its own under half of its documents."""
    sides = []
    for footer, *paragraphs in material.drawn(rng, 2 * 751).reshape(2, -1):
        documents = np.reshape(paragraphs, (150, 5))
        sides.append([[*own, *[footer] * (at % 2)] for at, own in enumerate(documents)])
    return material.made(*sides)


def unequal(material, rng, documents, length):
    short, long = np.split(material.drawn(rng, POSTS + documents * length, 1, 10**6), [POSTS])
    return material.made(long.reshape(documents, length), short[:, None])


def groups(material, rng, analysis):
    return partial(analysis, material.labelled(rng), by="group")


def against_list(material, rng, top):
    """With a `top`, the corpus stands against its own commonest words, as bare counts."""
    text, other = (material.corpus,) * 2 if top else material.split(rng, 0.5)
    if not top:
        return partial(sk.keywords, text, sk.freq(other, top=0, min_count=1, terms="both"))
    rows = sk.freq(other, top=top, terms="words", attr="lower").table
    return partial(sk.keywords, text, dict(rows.select("term", "count").rows()), attr="lower")


def by_period(material, rng, along=False, **options):
    sides = {"along": "number"} if along else {"where": "side=true"}
    return partial(sk.keywords, material.labelled(rng), **sides, **options)


def book(material, rng, share, between):
    """Two files of dealt paragraphs, from the corpus's first 25,000 words or so."""
    tokens = material.paragraphs
    tokens = tokens.take(np.arange(np.searchsorted(np.cumsum(tokens.lengths), 28_000)))
    words = ["\n\n" if at == PARAGRAPH_END else it[0] for at, it in enumerate(tokens.types)]
    pairs = zip(tokens.ids.tolist(), tokens.spaces.tolist(), strict=True)
    text = "".join(words[at] + " " * gap for at, gap in pairs)
    paragraphs = rng.permutation(np.array(text.split("\n\n")[:-1], object))
    texts = map(between.join, np.split(paragraphs, [round(share * len(paragraphs))]))
    corpus = sk.Corpus.from_texts(list(texts), cache=False, jobs=1)
    return partial(sk.keywords, corpus, where="id=1")


def collocates(corpus, **options):
    return sk.collocates(corpus, "people", **options)


def sketch_split(material, rng, share, term="people"):
    target, reference = material.parsed.split(rng, share)
    return partial(sk.sketch, target, term, reference=reference)


def sketch_groups(material, rng, term="people"):
    return partial(sk.sketch, material.parsed.labelled(rng), term, by="group")


def sketch_twins(material, rng):
    """In half of the paragraphs, *people* is another word.

    A second use in a sentence has a toss of its own, or each name would be its own true partner.
    """
    corpus = material.parsed.corpus
    tokens = corpus.store.tokens(corpus.rows)
    paragraphs = np.cumsum(tokens.ids == PARAGRAPH_END)
    is_word = np.array([kind[1].lower() == "people" for kind in tokens.types])
    uses = np.flatnonzero(is_word.take(tokens.ids))
    is_second = np.diff(np.cumsum(tokens.ids <= SENTENCE_END)[uses], prepend=-1) == 0
    tosses = rng.random(len(uses)), rng.random(paragraphs[-1] + 1)[paragraphs[uses]]
    ids = tokens.ids.copy()
    ids[uses[np.where(is_second, *tosses) < 0.5]] = len(tokens.types)
    types = [*tokens.types, ("twin", "twin", "NOUN", "NN")]
    builder = StoreBuilder()
    builder.add(corpus.fields, replace(tokens, types=types, ids=ids))
    store = builder.finish(corpus.settings)
    corpus = replace(corpus, store=store, rows=np.arange(len(corpus)))
    return partial(sk.sketch, corpus, "people", "twin")


KINDS = {
    "Halves": partial(split, share=0.5),
    "10% against 90%": partial(split, share=0.1),
    "Halves, `--terms relations`": partial(relations, share=0.5),
    "10% against 90%, `--terms relations`": partial(relations, share=0.1),
    "1,000 posts, 1% of them repeated 20 times": partial(reposts, share=0.01, times=20),
    "The same, each with a remark added": partial(reposts, share=0.01, times=20, near=True),
    "Every post twice": partial(reposts, share=1, times=2),
    "One story 10 times on each side": shared_story,
    "A paragraph under half of each side's documents": boilerplate,
    "300 documents of 10 paragraphs against 1,000 of 1": partial(unequal, documents=300, length=10),
    "200 of 20 against 1,000 of 1": partial(unequal, documents=200, length=20),
    "`keywords --by`, 10 groups": partial(groups, analysis=sk.keywords),
    "`collocates --by`, 10 groups": partial(groups, analysis=collocates),
    "`sketch`, halves": partial(sketch_split, share=0.5),
    "`sketch`, 10% against 90%": partial(sketch_split, share=0.1),
    "`sketch --by`, 10 groups": sketch_groups,
    "`sketch` of one word under two names": sketch_twins,
    "One book, 10% against 90%": partial(book, share=0.1, between="\n\n"),
    "The same, a paragraph to a line": partial(book, share=0.1, between="\n"),
    "Half against a list of the other half": partial(against_list, top=0),
    "All against a list of its top 1,000 words": partial(against_list, top=1_000),
    "Sides linked to period, `--within`": partial(by_period, within="period"),
    "`--along` a number linked to period, `--within`": partial(
        by_period, along=True, within="period"
    ),
}
CONFOUNDED = {
    "Sides linked to period, no control": by_period,
    "`--along` that number, no control": partial(by_period, along=True),
}
"""These should raise an alarm: the sides do differ, by their periods."""
