"""Strata, numbers, clusters, groups and lists: what each design finds, and what it must not."""

import numpy as np
import polars as pl
import pytest
from statsmodels.stats.contingency_tables import StratifiedTable

import spacy_keyness as sk

FORMS = {"terms": "words", "attr": "lower", "top": 0}
FILLERS = np.array([one + other for one in "bcdfghjklm" for other in ("a", "ix", "ox", "ul", "en")])


def corpus_of(rates, seed=0, words=60, **fields):
    """Documents of random fillers, and of each named word at its own mean count."""
    rng, frame = np.random.default_rng(seed), pl.DataFrame(fields)
    counts = {word: rng.poisson(means, len(frame)) for word, means in rates.items()}
    texts = []
    for at, size in enumerate(np.broadcast_to(words, len(frame))):
        own = [word for word, found in counts.items() for _ in range(found[at])]
        texts.append(" ".join(rng.permutation([*own, *rng.choice(FILLERS, size)])))
    frame = frame.with_columns(text=pl.Series(texts))
    return sk.Corpus.from_frame(
        frame, text_column="text", tags=False, cache=False, lang="en"
    ), counts


def found(result):
    return set(result.table.filter("significant")["term"])


@pytest.fixture(scope="module")
def confounded():
    """*era* goes with the period alone, *real* with the side, and *starry* with the stars."""
    rng = np.random.default_rng(1)
    period = np.arange(240) % 4
    side = rng.random(240) < 0.15 + 0.23 * period
    stars = period + rng.integers(1, 4, 240)
    rates = {"era": 0.2 + period, "real": 0.4 + 1.2 * side, "starry": (stars - period) ** 2 / 3}
    fields = {"year": 1960 + 10 * period, "side": np.where(side, "a", "b"), "stars": stars}
    return corpus_of(rates | {"node": 3}, **fields)


def test_within_drops_what_the_period_explains(confounded):
    plain = sk.keywords(confounded[0], where="side=a", **FORMS)
    assert {"era", "real"} <= found(plain)
    assert any("--within decade" in note for note in plain.meta["notes"])
    assert found(sk.keywords(confounded[0], where="side=a", within="decade", **FORMS)) == {"real"}
    assert found(sk.keywords(confounded[0], by="side", within=["year"], **FORMS)) == {"real"}


def test_the_adjusted_ratio_agrees_with_statsmodels(confounded):
    corpus, counts = confounded
    rows = sk.keywords(corpus, where="side=a", within="year", **FORMS).table
    sides, years = (corpus.fields[name].to_numpy() for name in ("side", "year"))
    for word, own in counts.items():
        cells = [[(years == year) & (sides == side) for side in "ab"] for year in set(years)]
        tables = np.array(
            [[[own @ at, (corpus.sizes - own) @ at] for at in pair] for pair in cells]
        )
        expected = np.log2(StratifiedTable(list(tables)).riskratio_pooled)
        rates = tables[..., 0] / tables.sum(axis=2)
        row = rows.filter(term=word).row(0, named=True)
        assert row["adjusted_log_ratio"] == pytest.approx(expected)
        assert row["strata"] == 4
        assert row["strata_agreeing"] == np.sum((rates[:, 0] - rates[:, 1]) * expected > 0)


def test_along_finds_what_rises_and_within_what_does_so_by_itself(confounded):
    corpus = confounded[0]
    assert {"era", "starry"} <= found(sk.keywords(corpus, along="stars", **FORMS))
    result = sk.keywords(corpus, along="stars", within="year", **FORMS)
    assert found(result) == {"starry"}
    assert result.table["term"][0] == "starry"


def test_trend_tests_what_rises(confounded):
    rows = sk.trend(confounded[0], period="decade", terms="words", attr="lower").table
    rising = rows.filter(kind="rising").unique("term", maintain_order=True)
    assert rising.select("term", "significant").row(0) == ("era", True)
    assert not rising.filter(pl.col("term").is_in(FILLERS))["significant"].any()


@pytest.mark.parametrize("control", [{"within": "year"}, {"cluster_by": "year"}])
def test_collocates_take_the_controls(confounded, control):
    options = {"by": "side", "attr": "lower", "top": 0}
    assert "era" in found(sk.collocates(confounded[0], "node", **options))
    assert found(sk.collocates(confounded[0], "node", **options, **control)) == {"real"}


def test_the_report_shows_the_adjusted_ratio(confounded, tmp_path):
    options = {"by": "side", "within": "year", "terms": "words", "attr": "lower"}
    result = sk.report(confounded[0], output=tmp_path / "page.html", **options)
    assert found(result) == {"real"}
    assert "Mantel" in (tmp_path / "page.html").read_text("utf-8")


def test_clusters_on_one_side_hide_one_authors_word_and_mixed_ones_keep_real_effects():
    author, side = np.arange(240) // 20, np.arange(240) % 2
    rates = {"habit": 3.0 * (author < 2), "real": 0.3 + 1.5 * side}
    corpus, _ = corpus_of(rates, author=author, party=author // 6, side=side)
    assert "habit" in found(sk.keywords(corpus, where="party=0", **FORMS))
    assert "habit" not in found(sk.keywords(corpus, where="party=0", cluster_by="author", **FORMS))
    assert found(sk.keywords(corpus, where="side=1", cluster_by="author", **FORMS)) == {"real"}


@pytest.mark.parametrize("options", [{}, {"where": "group<9", "against": "group=9"}])
def test_groups_are_one_family_and_keep_their_own_words(options):
    group = np.arange(200) % 10
    corpora = (
        corpus_of({"own": 0.2 + 4 * (group == 3)}, seed, group=group)[0] for seed in range(3)
    )
    for corpus in corpora:
        rows = sk.keywords(corpus, by="group", **FORMS, **options).table
        more = rows.filter("significant", pl.col("score") > 0)
        assert more.select("group", "term").rows() == [("3", "own")]


@pytest.mark.parametrize("options", [{}, {"within": "half"}])
def test_many_groups_keep_the_error_rate_and_a_real_effect(options):
    fields = {"group": np.arange(500) % 25, "half": np.arange(500) // 250}

    def significant(extra, seed):
        corpus = corpus_of({"own": 0.2 + extra * (fields["group"] == 3)}, seed, **fields)[0]
        rows = sk.keywords(corpus, by="group", **FORMS, **options).table
        return rows.filter("significant").select("group", "term").rows()

    assert ("3", "own") in significant(4, 0)
    assert sum(bool(significant(0, seed)) for seed in range(20)) <= 2


def test_a_burst_is_not_significant_against_a_list_and_ranks_after_what_is():
    rates = {"burst": 300 * (np.arange(40) == 0), "real": 3}
    corpus, _ = corpus_of(rates, id=np.arange(40))
    listed = dict.fromkeys(FILLERS.tolist(), 480) | {"burst": 9, "real": 90}
    result = sk.keywords(corpus, listed, **FORMS)
    assert (result.meta["test"], found(result)) == ("scatter", {"real"})
    assert result.table["term"][0] == "burst"
    assert sk.keywords(corpus, listed, **FORMS | {"top": 2}).table["term"].to_list() == [
        "real",
        "burst",
    ]


def test_a_group_can_be_the_baseline_of_the_others(confounded):
    result = sk.keywords(confounded[0], by="year", against="year=1960", **FORMS)
    assert [group["group"] for group in result.meta["groups"]] == ["1970", "1980", "1990"]


def test_a_field_that_follows_from_the_sides_is_not_offered_as_a_control():
    stars = np.arange(200) % 5 + 1
    corpus, _ = corpus_of({}, stars=stars, liked=stars > 2)
    assert not sk.keywords(corpus, where="stars=1", **FORMS).meta["notes"]


def test_a_field_of_any_name_is_compared_as_the_dates_that_it_holds():
    corpus, _ = corpus_of({}, sent=["22-02-2015", "17-02-2015", "24-02-2015", "01-03-2015"])
    assert len(corpus.where("sent>=2015-02-24")) == 2


def test_two_lists_are_tested_only_on_request():
    lists = {"tax": 90, "war": 10}, {"tax": 10, "war": 90}
    assert sk.keywords(*lists).meta["test"] == "none"
    assert found(sk.keywords(*lists, significant=True)) == {"tax"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"along": "side"}, "numbers or dates"),
        ({"along": "year", "within": "year"}, "does not vary"),
        ({"along": "year", "by": "side"}, "Choose one"),
        ({"where": "side=a", "within": "side"}, "both sides"),
        ({"within": "year"}, "needs texts"),
        ({"by": "side", "within": "year", "denominator": "matches"}, "per word"),
    ],
)
def test_a_design_that_cannot_work_is_refused(confounded, options, message):
    with pytest.raises((sk.InputError, sk.OptionError), match=message):
        sk.keywords(confounded[0], **FORMS, **options)
