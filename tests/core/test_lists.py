import math
import re
from collections import Counter

import polars as pl
import pytest
import spacy
import wordfreq
from corpora import SHARED, needs_shared
from polars.testing import assert_frame_equal

import spacy_keyness as sk
from spacy_keyness.wordlists.general import general_list

NUMBERS = ["term", "target", "reference", "score"]


def row(result, term):
    return result.table.row(by_predicate=pl.col("term") == term, named=True)


@needs_shared
def test_horoscopes_against_the_bible():
    lists = SHARED / "frequency-lists"
    result = sk.keywords(lists / "horoscopes-1.tsv", lists / "kjv.tsv", measure="fightin", top=0)
    assert "your" in result.table["term"][:5]
    assert "unto" in result.table["term"][-10:]
    assert (result.meta["reference_words"], result.meta["test"]) == (935_960, "none")


def test_gormans_ladder_with_a_background():
    target, reference = {"w": 100, "x": 999_900}, {"w": 10, "x": 999_990}
    background = {"w": 5_000, "x": 10**8 - 5_000}
    result = sk.keywords(target, reference, measure="fightin", background=background, top=0)
    assert row(result, "w")["score"] == pytest.approx(0.895, abs=5e-4)
    weak = sk.keywords(
        target, reference, measure="log_odds_prior", background=background, prior_size=1e5
    )
    expected = math.log(105 / (1.1e6 - 105)) - math.log(15 / (1.1e6 - 15))
    assert row(weak, "w")["score"] == pytest.approx(expected)


@pytest.mark.parametrize("suffix", ["tsv", "csv", "json", "parquet", "xlsx"])
def test_a_list_written_by_freq_stands_for_its_corpus(sotu, tmp_path, suffix):
    target, reference = sotu.where(year=2003), sotu.where(year=2013)
    lists = [tmp_path / f"{name}.{suffix}" for name in ("target", "reference")]
    for corpus, path in zip((target, reference), lists, strict=True):
        sk.freq(corpus, top=0).save(path)
    options = {"top": 0, "min_count": 3, "test": "tokens"}
    expected = sk.keywords(target, reference, **options).table.select(*NUMBERS, "q")
    for sides in ((target, lists[1]), (lists[0], reference), lists):
        assert_frame_equal(sk.keywords(*sides, **options).table.select(*NUMBERS, "q"), expected)


def test_a_list_that_is_cut_short_keeps_its_size_and_invents_no_keyword(sotu, tmp_path):
    target, reference = sotu.where(party="Republican"), sotu.where(party="Democratic")
    sk.freq(reference, top=500, terms="words").save(tmp_path / "top.csv")
    cut = sk.keywords(target, tmp_path / "top.csv", top=0)
    assert cut.meta["reference_words"] == reference.words
    whole = sk.keywords(target, reference, top=0, terms="words", min_count=1).table
    both = cut.table.join(whole, on="term")
    assert len(both) == len(cut) and both["reference"].null_count() > 10
    assert (both["score"] <= both["score_right"] + 1e-9).all()


@pytest.mark.parametrize(
    ("made", "used", "difference"),
    [
        ({}, {"attr": "lower"}, "--attr lemma"),
        ({"hyphens": "keep"}, {}, "--hyphens keep"),
        ({"pattern": "JJ NN"}, {}, "--pattern JJ NN"),
        ({"n": 2}, {}, "-n 2"),
        ({"terms": "words"}, {"terms": "phrases"}, "lists words"),
    ],
)
def test_a_list_counted_in_another_way_is_refused(sotu, tmp_path, made, used, difference):
    sk.freq(sotu.where(year=2013), top=0, **made).save(tmp_path / "list.tsv")
    with pytest.raises(sk.InputError, match=difference):
        sk.keywords(sotu.where(year=2003), tmp_path / "list.tsv", **used)


@pytest.mark.parametrize("word", [r"\w+(?:['-]\w+)*", "[a-z]+"], ids=["isn't", "isn t"])
def test_a_text_has_no_keywords_against_another_tools_list_of_it(speeches, word):
    file = next(speeches.glob("*/2012-*.txt"))
    listed = Counter(re.findall(word, file.read_text("utf-8").lower()))
    result = sk.keywords(file, listed, top=0, significant=True)
    assert result.table["term"].to_list() == []
    assert result.meta["attr"] == "lower"
    assert "forms" in result.meta["notes"][1]  # The first is of the transcriber's one mark.


def test_an_address_against_general_english(sotu):
    result = sk.keywords(sotu.where(year=2003), measure="g2")
    words, phrases = result.table.filter(n=1), result.table.filter(pl.col("n") > 1)
    assert {"saddam", "weapons", "iraq", "inspectors", "aids", "nuclear"} <= set(words["term"])
    assert not words["term"].str.contains(r"['\d]").any()
    assert {"saddam hussein", "mass destruction"} <= set(phrases["term"])
    assert "hold together" in result.meta["notes"][-1]
    assert (result.meta["test"], result.meta["reference_words"]) == ("none", None)
    assert words["q"].null_count() == len(words)
    expected = wordfreq.word_frequency("weapons", "en") * 1e6
    assert row(result, "weapons")["reference_pm"] == pytest.approx(expected, rel=0.01)


def test_against_general_language_the_most_underused_words_may_hardly_occur(sotu):
    address = sotu.where(year=2002)
    words = sk.keywords(address, measure="g2", terms="words", min_count=5, top=0).table
    assert {"his", "she", "he"} <= set(words["term"].tail(15))
    assert words.filter(term="he")["target"].item() == 0
    for term in words.filter(pl.col("target") < 5)["term"]:
        assert wordfreq.word_frequency(term, "en") * address.words > 2.5  # Its clitic forms add.


def test_no_word_is_underused_by_a_rate_that_it_borrows():
    text = "Mr. A. Lee met Mr. Hill, who had no .the at all. " + "Zebras graze here. " * 500
    found = sk.keywords([text], measure="g2", terms="words", top=0, min_count=1, tags=False).table
    assert set(found["term"]) & {"a.", ".the", "mr.", "no"} == {"mr.", "no"}


def test_what_general_language_spells_in_its_own_way_is_not_lacking():
    assert general_list("de").lacking([], 1e-4).count(("grosse",)) == 1
    assert ("grosse",) not in general_list("de").lacking(["große"], 1e-4)
    assert ("l",) not in general_list("fr").lacking(["l'"], 1e-3)


@pytest.mark.parametrize("lang", ["ca", "de", "en", "es", "fi", "nl", "sv"])
def test_what_spacy_always_splits_is_not_lacking(lang):
    cases = spacy.util.get_lang_class(lang).Defaults.tokenizer_exceptions
    split = {(word,) for word, parts in cases.items() if len(parts) > 1}
    assert split.isdisjoint(general_list(lang).lacking([], 0))


def test_general_language_as_the_background(sotu):
    result = sk.keywords(
        sotu, where="president=George W. Bush", measure="fightin", background="general"
    )
    assert {"iraq", "terror"} <= set(result.table["term"])


@pytest.mark.parametrize(
    "options",
    [
        {"test": "documents"},
        {"measure": "text_dispersion"},
        {"where": "year=2008"},
        {"pos": "NOUN"},
    ],
)
def test_what_a_list_cannot_answer_is_refused(options):
    with pytest.raises(sk.InputError):
        sk.keywords({"a": 5}, {"b": 5}, **options)


def test_a_list_edited_by_hand_or_written_again_invents_no_keyword(sotu, tmp_path):
    corpus = sotu.where(year=2003)
    whole, cut, again = (tmp_path / f"{name}.tsv" for name in ("whole", "cut", "again"))
    sk.freq(corpus, top=0).save(whole)
    cut.write_text("".join(whole.read_text("utf-8").splitlines(True)[:300]), "utf-8")
    sk.freq(whole, top=0).save(again)
    for listed in (cut, again, sk.freq(corpus, top=0), sk.freq(whole, top=100)):
        result = sk.keywords(corpus, listed, top=0)
        assert result.meta["reference_words"] == corpus.words
        assert len(result) > 100 and set(result.table["score"]) == {0}


def test_summed_term_counts_are_lemmas_with_the_size_of_their_words(sotu):
    corpus = sotu.where(year=2003)
    for terms in ("both", "words"):
        counts = dict(sk.freq(corpus, top=0, terms=terms).table.select("term", "count").rows())
        result = sk.keywords(corpus, counts, top=0)
        assert (result.meta["attr"], result.meta["reference_words"]) == ("lemma", corpus.words)
        assert set(result.table["score"]) == {0}


def test_another_tools_ngrams_are_not_taken_for_prose_or_for_words(sotu, tmp_path):
    rows = (f"pair w{number:03}\t{100 + number * 37 % 991}\n" for number in range(200))
    (tmp_path / "pairs.txt").write_text("".join(rows))
    with pytest.raises(sk.InputError, match="runs of words"):
        sk.keywords(sotu, tmp_path / "pairs.txt")


def test_a_lower_cased_list_is_not_compared_with_capitals(sotu):
    with pytest.raises(sk.InputError, match="--attr lower"):
        sk.keywords(sotu, {f"word{number}": 5 for number in range(300)}, attr="text")


def test_conflated_words_have_their_general_rates_added(sotu):
    result = sk.keywords(sotu, terms="words", conflate={"americans": "america"})
    expected = sum(wordfreq.word_frequency(word, "en") for word in ("america", "americans"))
    assert row(result, "america")["reference_pm"] == pytest.approx(expected * 1e6, rel=0.1)


def test_lemmas_of_different_taggers_are_not_compared(tmp_path):
    words = ["An\ta\tDET", "owl\towl\tNOUN", "is\tis\tAUX", "here\there\tADV"]
    conllu = "".join(f"{n}\t{word}\t_\t_\t_\t_\t_\t_\n" for n, word in enumerate(words, 1))
    for name, text in {"a/raw.txt": "An owl is here now.", "b/tagged.conllu": conllu}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    assert sk.keywords(tmp_path / "a", tmp_path / "b").meta["attr"] == "lower"
    assert sk.keywords(tmp_path, where="folder=a").meta["attr"] == "lower"
    with pytest.raises(sk.InputError, match="different taggers"):
        sk.keywords(tmp_path / "a", sk.freq(tmp_path / "b", top=0, terms="words"))


@pytest.fixture(scope="module")
def forms(sotu):
    table = sk.freq(sotu, top=0, terms="words", attr="lower").table
    return Counter(dict(table.select("term", "count").rows()))


@pytest.mark.parametrize("top", [50, 1_000, 7_000])
def test_a_text_has_no_keywords_against_its_own_commonest_words(sotu, forms, tmp_path, top):
    rows = forms.most_common(top)
    (tmp_path / "top.tsv").write_text("".join(f"{w}\t{n}\n" for w, n in rows), "utf-8")
    for listed in (tmp_path / "top.tsv", dict(rows)):
        assert sk.info(listed).meta["partial"]
        for sides, role in (((sotu, listed), "reference"), ((listed, forms), "target")):
            result = sk.keywords(*sides, top=0, significant=True)
            assert result.table["term"].to_list() == []
            assert result.meta[f"{role}_words"] == pytest.approx(sotu.words, rel=0.01)
            (note,) = (note for note in result.meta["notes"] if "--list-size" in note)
            assert f"as if it had {rows[-1][1]:,}," in note


def test_two_lists_cut_at_different_places_have_no_keywords(forms):
    short, long = (dict(forms.most_common(top)) for top in (200, 2_000))
    for sides in ((short, long), (long, short)):
        assert not len(sk.keywords(*sides, top=0, significant=True))


@pytest.mark.parametrize("cut", [{"top": 300}, {"top": 0, "min_count": 20}])
def test_a_cut_list_of_our_own_needs_no_estimate(sotu, tmp_path, cut):
    sk.freq(sotu, **cut).save(tmp_path / "cut.tsv")
    result = sk.keywords(sotu, tmp_path / "cut.tsv", top=0)
    assert (result.meta["reference_words"], set(result.table["score"])) == (sotu.words, {0})
    assert "--list-size" not in " ".join(result.meta["notes"])


def test_a_stated_size_is_not_estimated(sotu, forms, tmp_path):
    rows = "".join(f"{word}\t{count}\n" for word, count in forms.most_common(500))
    (tmp_path / "top.tsv").write_text(rows, "utf-8")
    result = sk.keywords(sotu, tmp_path / "top.tsv", list_size=999_999)
    assert result.meta["reference_words"] == 999_999


def test_whole_lists_and_made_up_counts_are_not_taken_for_cut(forms):
    chosen = {f"word{number}": 10 + number for number in range(30)}
    for counts in (forms, chosen, {"the": 500, "cat": 5}):
        assert not sk.info(counts).meta["partial"]


def test_spellings_that_fell_below_the_cut_make_no_keywords(sotu, speeches):
    text = " ".join(file.read_text("utf-8") for file in sorted(speeches.glob("*/*.txt")))
    whole = Counter(re.findall(r"\w+(?:['’]\w+)*", text))
    top = dict(whole.most_common(500))
    found = [sk.keywords(sotu, it, top=0, significant=True).table["term"] for it in (top, whole)]
    # The tokenizers differ on Mr. and 1,000, wherever the list ends.
    assert set(found[0]) <= set(found[1])
    with pytest.raises(sk.InputError, match="rarer forms"):
        sk.keywords(sotu, top, attr="stem")


def test_a_mapping_holds_forms_unless_it_says_otherwise():
    texts = ["The boats were leaving New York."] * 5
    forms = dict.fromkeys(["the", "boats", "were", "leaving", "new", "york"], 50)
    result = sk.keywords(texts, forms | {"new york": 1}, top=0, significant=True, test="tokens")
    assert (result.meta["attr"], len(result)) == ("lower", 0)
    lemmas = dict.fromkeys(["the", "boat", "be", "leave", "new", "york", "new york"], 50)
    result = sk.keywords(texts, sk.Counts(lemmas, attr="lemma"), top=0)
    assert (result.meta["attr"], result.meta["reference_words"]) == ("lemma", 300)
    assert row(result, "boat")["reference"] == row(result, "new york")["reference"] == 50


def test_a_list_can_be_forced_beside_texts(tmp_path):
    (tmp_path / "a.txt").write_text("The ferry left. " * 5)
    (tmp_path / "b.csv").write_text("the,5\nferry,1\nnew york,3\n")
    text, listed = tmp_path / "a.txt", tmp_path / "b.csv"
    options = {"input_format": "list", "tags": False}
    assert sk.keywords(text, listed, **options).meta["reference_words"] == 9
    with pytest.raises(sk.OptionError, match="--input-format"):
        sk.freq(text, **options)
    with pytest.raises(sk.InputError, match="needs the texts"):
        sk.kwic(listed, "the", **options)
