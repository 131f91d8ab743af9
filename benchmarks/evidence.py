"""What the test's care costs: finding copies, and many groups."""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from nulls import Material
from timing import first_and_best, keyness, process, seconds

import spacy_keyness as sk
from spacy_keyness.corpus.storage.builder import StoreBuilder
from spacy_keyness.corpus.storage.passages import passages_of
from spacy_keyness.text.tokens import WORD


def copies(bench):
    """Finding copies, beside a first run and as a corpus grows."""
    first = keyness("keywords", *bench.sides("2M"), "--no-cache").seconds
    times = {}
    for size in (2, 10, 100):
        ran = process(sys.executable, __file__, bench.indexed("2M"), size)
        times[size] = float(ran.output)
        cells = f"{times[size]:.2f} s", f"{ran.megabytes:,.0f} MB"
        bench.row(f"{size}M tokens", *cells, goal="under 2 GB", met=ran.megabytes < 2e3)
    share, growth = times[2] / (first - times[2]), times[100] / times[10]
    bench.row("Added to a first run", f"{share:.1%}", goal="at most 10%", met=share <= 0.1)
    bench.row("Time from 10M to 100M", f"{growth:.1f}-fold", goal="at most 12", met=growth <= 12)


def _grown(corpus, millions):
    """The corpus and further rounds of it. Nine documents of ten have half their words redrawn."""
    rng, builder = np.random.default_rng(0), StoreBuilder()
    tokens = corpus.store.tokens(corpus.rows)
    is_word = tokens.classified()[1].take(tokens.classified()[0].ids) == WORD
    builder.add(corpus.fields, tokens)
    for _ in range(round(millions * 1e6 / len(tokens.ids)) - 1):
        is_new = np.repeat(rng.random(len(corpus)) < 0.9, tokens.lengths)
        places = np.flatnonzero(is_word & is_new & (rng.random(len(is_word)) < 0.5))
        ids = tokens.ids.copy()
        ids[places] = rng.permutation(ids[places])
        builder.add(corpus.fields, replace(tokens, ids=ids))
    return builder.finish(corpus.settings)


def groups(bench):
    """`keywords --by` on the addresses' paragraphs, dealt at random, and on the addresses."""
    corpus = sk.Corpus.read(bench.indexed("2M"))
    tokens, builder = Material(corpus).paragraphs, StoreBuilder()
    dealt = np.random.default_rng(0).permutation(len(tokens.lengths))
    fields = pl.DataFrame({"id": dealt, "two": dealt % 2, "hundred": dealt % 100})
    builder.add(fields.cast(pl.String), tokens)
    posts = replace(corpus, store=builder.finish(corpus.settings), rows=np.arange(len(dealt)))
    two, many = (first_and_best(partial(sk.keywords, posts, by=by))[1] for by in fields.columns[1:])
    cells = f"{many:.2f} s against {two:.2f} s", f"{many / two:.1f} times"
    bench.row("100 groups against two", *cells, goal="at most 3", met=many <= 3 * two)
    each = keyness("keywords", bench.indexed("2M"), "--by", "id").seconds
    bench.row("--by id, whole process", f"{each:.1f} s", goal="under 10 s", met=each < 10)


if __name__ == "__main__":
    store = _grown(sk.Corpus.read(sys.argv[1]), int(sys.argv[2]))
    print(seconds(partial(passages_of, store)))
