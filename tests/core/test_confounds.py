import numpy as np
import pytest
import spacy
from scipy.stats import chi2

import spacy_keyness as sk
from spacy_keyness.compare.confounds import design_note
from spacy_keyness.compare.sides import Contrast, Side, Sides, between, by_group
from spacy_keyness.notes import Notes
from spacy_keyness.stats.significance import chi_square_tail
from spacy_keyness.text.frequency_list import FrequencyList

NLP = spacy.blank("en")


def corpus_of(fields):
    """Documents of equal length, so that shares of words are shares of documents."""
    docs = [NLP(f"text number w{number}") for number in range(len(fields))]
    return sk.Corpus.from_docs(docs, fields)


def split(corpus, chosen):
    return Sides([corpus], corpus, [Contrast(Side("A", chosen), Side("B", ~chosen))])


def note_on(one, other, controlled=()):
    chosen = np.arange(len(one) + len(other)) < len(one)
    return design_note(split(corpus_of(one + other), chosen), controlled)


def having(field, **counts):
    return [{field: value} for value, count in counts.items() for _ in range(count)]


def dated(**counts):
    return [{"date": f"{row['y'][1:]}-05-01"} for row in having("y", **counts)]


def test_sides_out_of_balance_are_told_when_to_compare_within():
    one, other = having("shop", x=70, y=20, z=10), having("shop", x=20, y=40, z=40)
    assert note_on(one, other) == (
        "The sides also differ in shop: shop=x has 70% of the words of A and 20% of B. "
        "If that is a separate influence, --within shop holds it equal; if it is part of "
        "what you compare, that would hide the difference."
    )
    assert note_on(one, other, ["Shop"]) is None


def test_the_coarsest_time_is_named_and_any_controls_them_all():
    one, other = dated(y1985=80, y1995=20), dated(y1985=20, y1995=80)
    assert "--within decade" in note_on(one, other)
    assert note_on(one, other, ["year"]) is None
    assert "--within year" in note_on(dated(y1991=80, y1995=20), dated(y1991=20, y1995=80))


def test_a_value_that_supplies_most_of_a_side_is_told_to_cluster():
    one, other = having("author", a=10, b=10, c=10), having("author", d=24, e=2, f=2, g=1, h=1)
    note = note_on(one, other)
    assert "author=d supplies 80% of the words of B" in note and "--cluster-by author" in note
    twins = [[{**row, "folder": row["author"] * 2} for row in side] for side in (one, other)]
    assert note_on(*twins, ["author"]) is None


def test_clusters_too_few_to_shuffle_are_not_advised():
    note = note_on(having("stars", a=30, b=30), having("stars", c=10, d=10, e=80))
    assert "stars=e supplies 80%" in note and "--cluster-by" not in note


@pytest.mark.parametrize("strays", [(10, 0), (0, 10), (6, 6)])
def test_a_field_that_restates_the_sides_is_not_advised_and_within_says_why(strays):
    one, other = having("liked", no=200, yes=strays[0]), having("liked", no=strays[1], yes=900)
    assert note_on(one, other) is None
    sides = [{**row, "side": side} for side, own in (("a", one), ("b", other)) for row in own]
    result = sk.keywords(corpus_of(sides), where="side=a", within="liked", terms="words")
    assert any("liked nearly gives away its side" in note for note in result.meta["notes"])


@pytest.mark.parametrize("freedom", [1, 2, 7, 30, 2_001])
def test_the_tail_of_chi_square_is_scipys(freedom):
    for statistic in (0, freedom / 2, freedom, 1.3 * freedom + 40):
        assert chi_square_tail(statistic, freedom) == pytest.approx(chi2.sf(statistic, freedom))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (having("folder", a=50), having("folder", b=50)),
        (having("folder", a=50), having("folder", b=20, c=20, d=20)),
        (having("lang", en=50), having("lang", en=50)),
        (having("lang", en=900, de=100), having("lang", en=800, de=200)),
        (having("shop", x=4, y=1), having("shop", x=1, y=4)),
        (having("reason", late=40, rude=10), [{}] * 40 + having("reason", late=2, rude=8)),
        (dated(y1975=40, y1985=10), dated(y1995=40, y2005=10)),
        (having("x", **{"0.5": 80, "0.7": 20}), having("x", **{"0.5": 20, "0.7": 80})),
        (having("x", **{"a " * 50: 80, "b " * 50: 20}), having("x", **{"a " * 50: 20})),
    ],
    ids=["renamed", "split", "constant", "weak", "few", "unfilled", "apart", "measured", "prose"],
)
def test_what_needs_no_note(one, other):
    assert note_on(one, other) is None


def test_random_splits_get_no_note():
    random = np.random.default_rng(1)
    fields = [{f"f{k}": f"v{random.zipf(1.3) % k}" for k in (2, 5, 30, 90)} for _ in range(200)]
    corpus = corpus_of(fields)
    for size in [3, 10, 100] * 40:
        assert design_note(split(corpus, random.permutation(200) < size), []) is None


def test_groups_two_corpora_and_lists():
    shops = {"p": (30, 30), "q": (30, 30), "r": (54, 6)}
    rows = [{"g": g, **row} for g, (x, y) in shops.items() for row in having("shop", x=x, y=y)]
    corpus = corpus_of(rows)
    groups = by_group(split(corpus, np.ones(180, np.bool_)), "g", Notes(), others=True)
    assert "of the words of r and 50% of B" in design_note(groups, ["g"])
    joined = between(corpus.where(g="r"), corpus_of(having("shop", x=20, y=80)), Notes())
    assert "--within shop" in design_note(joined, [])
    assert design_note(between(corpus, FrequencyList("list", {("a",): 1}, 1), Notes()), []) is None
