import itertools
import math
import random
import statistics
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import spacy_keyness as sk
from spacy_keyness.analyses.collocates.neighbours import NeighbourOptions, top_collocates
from spacy_keyness.notes import Notes
from spacy_keyness.stats.association import ASSOCIATIONS
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.search import windows
from spacy_keyness.terms.tables import tables_of


def plain_windows(documents, phrase, left, right):
    """Each word's offsets from its nearest hit, and its count outside the hits."""
    offsets, totals = defaultdict(list), Counter()
    for tokens in documents:
        for sentence in " ".join(token[1] if token else "|" for token in tokens).split("|"):
            marked = sentence.split()
            places = [at for at, word in enumerate(marked) if word != ","]
            words = [marked[at] for at in places]
            inside = {
                number + step
                for number, at in enumerate(places)
                if marked[at : at + len(phrase)] == phrase
                for step in range(len(phrase))
            }
            for at, word in enumerate(words):
                if at not in inside:
                    totals[word] += 1
                    near = [at - hit for hit in inside if -left <= at - hit <= right]
                    if near:
                        offsets[word].append(min(near, key=lambda gap: (abs(gap), -gap)))
    return offsets, totals


def plain_g2(a, n1, b, n2):
    cells = [(a, n1, a + b), (b, n2, a + b)]
    cells += [(size - count, size, n1 + n2 - pooled) for count, size, pooled in cells]
    value = 2 * sum(o * math.log(o * (n1 + n2) / (row * column)) for o, row, column in cells if o)
    return math.copysign(value, a / n1 - b / n2)


@pytest.mark.parametrize(("left", "right"), [(5, 5), (1, 0), (0, 3), (2, 6)])
@pytest.mark.parametrize("term", ["na", "ne", "aa na", "na na"])
def test_every_number_agrees_with_a_plain_count(made_up, monkeypatch, term, left, right):
    monkeypatch.setattr(windows, "_FOLD_ROWS", 30)
    corpus, documents, _ = made_up
    offsets, totals = plain_windows(documents, term.split(), left, right)
    counts = [len(found) for found in offsets.values()]
    result = sk.collocates(corpus, term, left=left, right=right, top=0, min_count=1)
    assert result.meta["window_words"] == sum(counts)
    assert set(result.table["term"]) == set(offsets)
    assert result.table["score"].is_sorted(descending=True)
    for row in result.table.iter_rows(named=True):
        found, total = offsets[row["term"]], totals[row["term"]]
        slots = {at: found.count(at) for at in range(-left, right + 1) if at}
        expected = {
            "count": len(found),
            "total": total,
            "left": sum(at < 0 for at in found),
            "right": sum(at > 0 for at in found),
            "expected": total * sum(counts) / totals.total(),
            "score": plain_g2(
                len(found), sum(counts), total - len(found), totals.total() - sum(counts)
            ),
            "share": max(slots.values()) / len(found),
            "mean": statistics.mean(found),
            "sd": statistics.stdev(found) if len(found) > 1 else 0,
            "spread": statistics.pvariance(slots.values()),
            "strength": (len(found) - statistics.mean(counts)) / statistics.pstdev(counts),
            **{f"{'R' if at > 0 else 'L'}{abs(at)}": count for at, count in slots.items()},
        }
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-9)
        assert slots[row["position"]] == max(slots.values())


def test_windows_stop_at_a_paragraph(prose):
    assert "obama" not in sk.collocates(prose, "tax", window=20, top=0, min_count=1).table["term"]


@pytest.mark.parametrize("measure", ASSOCIATIONS)
def test_a_text_of_little_but_the_term(tagged, measure):
    x, y = ("x", "x", "X"), ("y", "y", "X")
    corpus = tagged([[x, x, y, x], [x]])
    table = sk.collocates(corpus, "x", top=0, measure=measure).table
    assert table.select("term", "count", "total", "expected").rows() == [("y", 1, 1, 1.0)]
    assert not len(sk.collocates(corpus, "*", top=0, measure=measure))


def test_filters_only_choose_rows(sotu):
    every = sk.collocates(sotu, "tax", top=0).table
    assert {"cut", "credit"} <= set(every["term"][:3])
    assert every.filter(term="credit")["position"].item() == 1
    assert sk.collocates(sotu, "tax", top=5, pos="ADJ").table.equals(every.filter(pos="ADJ")[:5])
    stopped = sk.collocates(sotu, "tax", top=0, stopwords=["cut"]).table
    assert stopped.equals(every.filter(pl.col("term") != "cut"))


def test_many_terms_get_the_collocates_that_each_gets_alone(made_up):
    corpus, terms = made_up[0], ["vb", "na", "da"]
    finder = TermFinder(corpus, TermOptions(), Notes())
    grams = finder.lexicon.numbers(pl.Series(terms))[None]
    search = tables_of(finder)["words"].search(grams)
    rows = top_collocates(finder, search, grams.shape[1], NeighbourOptions(top=4), 5)
    for index, term in enumerate(terms):
        own = rows.filter(index=index).drop("index")
        assert len(own) and own.equals(sk.collocates(corpus, term, top=4).table)


def test_terms_times_tokens_may_pass_32_bits():
    words = ["".join(letters) for letters in itertools.product("bcdfghkl", repeat=4)]
    pairs = [(f"x{word}", f"z{word}") for word in words]
    texts = [f"{first} {second}\n\n" * 5 for first, second in pairs] + ["filler " * 600_000]
    finder = TermFinder(sk.Corpus.from_texts(texts, tags=False), TermOptions(), Notes())
    assert len(pairs) * finder.corpus.words > 2**31 and len(finder.corpus.store.shards) == 1
    terms, partners = zip(*pairs, strict=True)
    search = tables_of(finder)["words"].search(finder.lexicon.numbers(pl.Series(terms))[None])
    rows = top_collocates(finder, search, len(terms), NeighbourOptions(), 5)
    assert rows.select("term", "count").rows() == [(partner, 5) for partner in partners]


@pytest.mark.parametrize(
    ("options", "others"), [({"by": "side"}, "yz"), ({"where": "side=x", "against": "side=z"}, "z")]
)
def test_groups_are_compared_by_their_windows(made_up, options, others):
    corpus, documents, fields = made_up
    target, reference = (
        plain_windows(
            [tokens for tokens, own in zip(documents, fields, strict=True) if own["side"] in sides],
            ["nd"],
            1,
            1,
        )[0]
        for sides in ("x", others)
    )
    n1, n2 = (sum(map(len, side.values())) for side in (target, reference))
    table = sk.collocates(corpus, "nd", window=1, top=0, min_count=1, **options).table
    rows = table.filter(pl.col("group").str.ends_with("x"))
    assert set(rows["term"]) == {*target, *reference}
    for row in rows.iter_rows(named=True):
        a, b = len(target[row["term"]]), len(reference[row["term"]])
        assert (row["count"], row["reference"]) == (a, b)
        assert row["left"] == target[row["term"]].count(-1)
        assert row["score"] == pytest.approx(plain_g2(a, n1, b, n2), abs=1e-9)


def test_random_splits_rarely_differ(sotu):
    rng, any_found = random.Random(0), []
    for _ in range(40):
        sides = ["a" if number % 2 else "b" for number in rng.sample(range(len(sotu)), len(sotu))]
        store = replace(sotu.store, fields=sotu.fields.with_columns(side=pl.Series(sides)))
        result = sk.collocates(replace(sotu, store=store), "tax", against="side=a", top=0)
        assert result.meta["groups"][0]["candidates"] > 100
        any_found.append(result.table["significant"].any())
    # At a true rate of 5%, more than 5 in 40 has a chance of 1.4%.
    assert np.sum(any_found) <= 5


def test_a_real_difference_is_found(us2008):
    table = sk.collocates(us2008, "tax", by="folder", top=5).table.filter("significant")
    assert "raise" in table.filter(group="mccain")["term"]
    assert "break" in table.filter(group="obama")["term"]


def test_too_few_documents_are_not_tested(prose):
    result = sk.collocates(prose, "tax", by="id")
    assert len(result) and result.table["q"].is_null().all()
    assert "too few to test" in result.meta["notes"][0]
    assert "cuts" in repr(result)
    assert not len(sk.collocates(prose, "Obama", by="id"))


@pytest.mark.parametrize("options", [[], ["--by", "party"], ["--pos", "NOUN", "--left", "0"]])
def test_the_command(keyness, sotu, speeches, options):
    out = keyness("collocates", speeches, "tax", *options).out
    assert "usually" in out and max(map(len, out.splitlines())) <= 80
    assert keyness("collocates", speeches, "tax", *options, "--format", "json").json["rows"]


@pytest.mark.parametrize(("option", "value"), [("--window", "0"), ("--measure", "lrc")])
def test_bad_options(keyness, speeches, option, value):
    assert keyness("collocates", speeches, "tax", option, value).is_one_line_error(option)
