import random
import shutil

import numpy as np
import plain
import polars as pl
import pytest
from plain import counts_of, random_docs
from polars.testing import assert_frame_equal
from scipy.stats import chi2_contingency

import spacy_keyness as sk
from spacy_keyness.corpus.storage import builder
from spacy_keyness.stats.measures import MEASURES

OBAMA = (
    "senator mccain,john mccain,wall street,middle class,tax cut,main street,tax break,"
    "insurance company,george bush,more year,oil company,rescue plan,21st century"
)
MCCAIN = (
    "senator obama,small business,government spending,tax increase,bad economy,high tax,"
    "business tax,flex fuel,law enforcement,more job,energy security,great country,tax rate"
)


def row(result, term):
    return result.table.row(by_predicate=pl.col("term") == term, named=True)


@pytest.mark.parametrize(("who", "savoy", "least"), [("obama", OBAMA, 12), ("mccain", MCCAIN, 11)])
def test_savoys_bigrams(us2008, who, savoy, least):
    where = [f"folder={who}", "year=2008"]
    result = sk.keywords(us2008, where=where, terms="phrases", n=2, measure="z", top=25)
    assert len(set(savoy.split(",")) & set(result.table["term"])) >= least


def test_mccain_avoids_bush_and_nobody_speaks_of_taxis(us2008):
    result = sk.keywords(us2008, where=["folder=mccain", "year=2008"], top=0, min_count=1)
    assert row(result, "bush")["score"] < 0
    assert row(result, "bush")["significant"]
    assert not result.table["term"].str.contains(r"\btaxis\b").any()


def test_savoys_worked_numbers():
    def scored(a, b, n1, n2, measure):
        sides = {"word": a, "other": n1 - a}, {"word": b, "other": n2 - b}
        return row(sk.keywords(*sides, measure=measure, top=0, min_count=1), "word")["score"]

    assert scored(1, 0, 294553, 334541, "z") == pytest.approx(0.777, abs=5e-4)
    assert scored(1, 0, 294553, 334541, "mi") == pytest.approx(1.09, abs=5e-3)
    for measure, value in {"z": -7.654, "chi2": -77.624, "g2": -101.676}.items():
        assert scored(26, 398, 154365, 474729, measure) == pytest.approx(value, abs=5e-4)


@pytest.mark.parametrize("test", ["documents", "segments", "tokens", "none"])
@pytest.mark.parametrize("denominator", ["words", "matches"])
def test_rows_agree_with_plain_counts_and_scipy(monkeypatch, test, denominator):
    monkeypatch.setattr(builder, "SHARD_TOKENS", 300)
    sides = random_docs(1, longest=400), random_docs(2, longest=400)
    result = sk.keywords(
        *sides, top=0, min_count=1, terms="phrases", test=test, denominator=denominator
    )
    a, b = (plain.count(side, [2, 3], plain.SAVOY) for side in sides)
    assert (counts_of(result, "target"), counts_of(result, "reference")) == (a, b)
    assert result.table["score"].is_sorted(descending=True)
    for found in result.table.sample(8, seed=0).iter_rows(named=True):
        counted = ([1],) if denominator == "words" else ([found["n"]], plain.SAVOY)
        n1, n2 = (plain.count(side, *counted).total() for side in sides)
        x, y = a[found["term"]], b[found["term"]]
        g2 = chi2_contingency([[x, n1 - x], [y, n2 - y]], False, "log-likelihood").statistic
        assert found["score"] == pytest.approx(np.sign(x / n1 - y / n2) * g2)
        holding = [plain.count([doc], [2, 3], plain.SAVOY)[found["term"]] > 0 for doc in sides[0]]
        assert found["target_docs"] == sum(holding)


@pytest.mark.parametrize("measure", MEASURES)
def test_every_measure_finds_the_overused_and_the_underused_end(sotu, measure):
    over, under = (
        sk.keywords(
            sotu,
            where="president=George W. Bush",
            terms="words",
            measure=measure,
            under=end,
            test="none",
        ).table
        for end in (False, True)
    )
    assert len(over) and len(under)
    if measure != "text_dispersion":
        assert (over["log_ratio"] > 0).all() and (under["log_ratio"] < 0).all()
    if MEASURES[measure].interval:
        assert (over["low"] <= over["score"] + 1e-9).all()
        assert (over["score"] <= over["high"] + 1e-9).all()


def test_filters_choose_rows_and_change_no_number(sotu):
    options = {"where": "party=Democratic", "top": 0, "test": "none"}
    everything = sk.keywords(sotu, **options)
    for filters in ({"pos": "VERB"}, {"stopwords": True}, {"min_docs": 10}, {"min_count": 50}):
        some = sk.keywords(sotu, **options, **filters)
        assert 0 < len(some) < len(everything)
        assert some.meta["target_words"] == everything.meta["target_words"]
        assert_frame_equal(
            some.table, everything.table.join(some.table, "term", "semi", maintain_order="left")
        )
    verbs = sk.keywords(sotu, **options, pos="VERB", terms="words").table
    assert "ask" in verbs["term"] and "the" not in verbs["term"]


def test_results_depend_on_neither_file_order_nor_jobs_nor_top(speeches, tmp_path):
    usual = sk.keywords(speeches / "democratic", speeches / "republican", top=0).table
    names = random.Random(0)
    for file in speeches.glob("*/*.txt"):
        (tmp_path / file.parent.name).mkdir(exist_ok=True)
        shutil.copy(file, tmp_path / file.parent.name / f"x{names.random()}.txt")
    assert_frame_equal(sk.keywords(tmp_path, where="folder=democratic", top=0, jobs=1).table, usual)
    top = sk.keywords(speeches, where="party=Democratic", top=7).table
    assert_frame_equal(top.head(7), usual.filter("significant").head(7))


def test_random_halves_have_no_keywords_though_the_usual_test_finds_many(sotu):
    found = {"auto": [], "tokens": []}
    for seed in range(10):
        half = np.random.default_rng(seed).permutation(len(sotu)) % 2 == 0
        for test, counts in found.items():
            counts.append(
                len(
                    sk.keywords(sotu.select(half, "half"), sotu, test=test, significant=True, top=0)
                )
            )
    assert np.count_nonzero(found["auto"]) <= 1
    assert min(found["tokens"]) > 10


def test_groups_have_the_counts_and_scores_of_a_run_of_their_own(sotu):
    grouped = sk.keywords(sotu, by="president", top=0)
    assert len(grouped.meta["groups"]) == 5
    for group in grouped.meta["groups"]:
        alone = sk.keywords(sotu, where={"president": group["group"]}, top=0)
        own = grouped.table.filter(group=group["group"]).drop("group", "q", "significant")
        assert_frame_equal(own, alone.table.drop("q", "significant"))
        assert group["test"] == alone.meta["test"]


def test_few_documents_are_tested_by_segments(sotu):
    result = sk.keywords(sotu, where="year=2003", against="year=2013")
    assert result.meta["test"] == "segments"
    assert (result.meta["target_docs"], result.meta["reference_docs"]) == (1, 1)
    assert row(result, "saddam")["significant"]


def test_one_speakers_habits_are_not_a_partys(sotu):
    by_document = sk.keywords(sotu, where="party=Democratic", significant=True)
    by_speaker = sk.keywords(
        sotu, where="party=Democratic", significant=True, cluster_by="president"
    )
    assert len(by_document) > 10
    assert len(by_speaker) == 0
    assert "too few" in " ".join(by_speaker.meta["notes"])


def test_the_targets_documents_leave_the_reference(speeches, sotu):
    expected = sk.keywords(speeches / "democratic", speeches / "republican")
    for sides in ((speeches / "democratic", speeches), (sotu.where(party="Democratic"), sotu)):
        result = sk.keywords(*sides)
        assert_frame_equal(result.table, expected.table)
        assert "taken out of the reference" in " ".join(result.meta["notes"])
        assert result.meta["reference"].startswith("the rest of ")


@pytest.mark.parametrize(
    ("options", "name", "prose"),
    [
        ({"where": "year>=2001", "against": "year>=1990"}, "others with year>=1990", "the other"),
        ({"where": "year>=2001", "against": "year<2001"}, "year<2001", "the"),
        ({"by": "party", "against": "year>=1990"}, "others with year>=1990", "the other"),
        ({"by": "decade", "against": "decade=1990"}, "decade=1990", "the"),
    ],
)
def test_a_reference_that_lost_documents_says_so_in_its_name(sotu, options, name, prose):
    result = sk.keywords(sotu, terms="words", **options)
    assert result.meta["reference"] == name
    assert f"with {prose} documents with {options['against']} (" in result.methods
    assert f"in {prose} documents with " in sk.collocates(sotu, "tax", **options).methods


def test_a_reference_that_is_profiled_whole_keeps_its_name(sotu):
    last = sk.profile(sotu, by="party", against="year>=1990").meta["profiles"][-1]
    assert (last["name"], last["docs"]) == ("year>=1990", len(sotu.where("year>=1990")))


def test_short_texts_that_read_the_same_by_chance_stay_in_the_reference():
    result = sk.keywords(["Thanks!", "Great food."], ["Awful.", "Thanks!", "Thanks!"])
    assert result.meta["reference_docs"] == 3


def test_exclusive_terms_and_lockwords(sotu):
    options = {"where": "party=Democratic", "terms": "words"}
    assert set(sk.keywords(sotu, **options, exclusive=True).table["reference"]) == {0}
    assert set(sk.keywords(sotu, **options, exclusive=True, under=True).table["target"]) == {0}
    locked = sk.keywords(sotu, **options, lockwords=True).table
    assert len(locked) == 20
    assert locked["log_ratio"].abs().max() < 0.3 and locked["target"].min() > 100


def test_fragments_of_longer_terms_are_folded(sotu):
    for reference in (None, "general"):
        every, folded = (
            sk.keywords(
                sotu, reference, where="president=George W. Bush", top=0, fold_nested=fold
            ).table
            for fold in (False, True)
        )
        assert "hussein" in every["term"]
        assert "saddam hussein" in folded["term"] and "iraq" in folded["term"]
        assert "hussein" not in folded["term"]
        assert_frame_equal(folded, every.join(folded, "term", "semi", maintain_order="left"))


def test_the_minimum_count_falls_on_a_tiny_corpus():
    result = sk.keywords(["Cats purr."], ["Dogs bark.", ""], terms="words")
    assert result.table["term"].to_list() == ["cat", "purr"]
    assert not result.table["significant"].any()


def test_corpora_made_differently_are_refused():
    english = sk.Corpus.from_texts(["A dog."])
    with pytest.raises(sk.InputError, match=r"differ in lang \(en and nl\)"):
        sk.keywords(english, sk.Corpus.from_texts(["Een hond."], lang="nl", tags=False))


def test_text_in_another_language_is_not_tagged_as_english():
    with pytest.raises(sk.InputError, match="--lang fr"):
        sk.Corpus.from_texts(
            ["Les impôts et les taxes sont une charge pour qui est dans le besoin. " * 5]
        )


def test_a_misspelt_option_is_refused():
    with pytest.raises(sk.OptionError, match="Did you mean 'attr'"):
        sk.keywords(["a"], ["b"], atr="lower")


def test_a_text_given_as_a_path_is_refused():
    with pytest.raises(sk.InputError, match="give texts in a list"):
        sk.keywords("Four score and seven years ago. " * 20, ["b"])


@pytest.mark.parametrize(
    ("where", "names"),
    [("party=democratic", ["Democratic", "Republican"]), ("year=2003", ["year=2003", "the rest"])],
)
def test_the_sides_names(sotu, where, names):
    meta = sk.keywords(sotu, where=where, test="none").meta
    assert [meta["target"], meta["reference"]] == names
