"""Dictionaries: how they are read, and themes in place of words in every analysis."""

import json
import random
import re
from collections import Counter
from fnmatch import fnmatchcase

import plain
import polars as pl
import pytest
from spacy.tokens import Doc

import spacy_keyness as sk
from spacy_keyness.read.dictionaries import read_dictionary

THEMES = {"care": ["nurse", "health care", "heal*"], "money": ["tax", "care"]}
TABLE = "Term;Theme\nnurse;care\nhealth care;care\nheal*;care\ntax;money\ncare;money\ntax;money\n"
FILES = {
    "a.csv": TABLE,
    "a.txt": TABLE.replace(";", "\t"),
    "a.dic": "%\n01  care\n2\tmoney\n%\nnurse\t01\nhealth care\t1\n\nheal* 1\ntax \t\t02\ncare 2\n",
    "a.yml": "# mine\ncare: [nurse, health care]\nmoney:\n  - tax\n  - care\ncare: heal*\n",
}


def doc_of(text):
    words = text.split()
    lemmas = [word.lower().replace("taxes", "tax") for word in words]
    return Doc(plain.VOCAB, words, lemmas=lemmas, pos=["NOUN"] * len(words))


def entries_in(path):
    return {theme: list(own) for theme, own in read_dictionary(path).themes.items()}


@pytest.fixture(scope="module")
def corpus():
    """Health gives way to taxes over the years. *Care* is in both themes."""
    texts = [
        "health care heals , " * (12 - at) + "we cut taxes , " * at + f"a nurse no{at} ."
        for at in range(12)
    ]
    fields = [
        {"side": "ab"[at // 6], "year": str(2000 + at), "half": str(at % 2)} for at in range(12)
    ]
    return sk.Corpus.from_docs(list(map(doc_of, texts)), fields=fields)


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("utf-8-sig", "\r")]
)
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_themes(tmp_path, name, encoding, end):
    (tmp_path / name).write_bytes(FILES[name].replace("\n", end).encode(encoding))
    assert entries_in(tmp_path / name) == THEMES


def test_a_workbook_and_its_other_columns(tmp_path):
    rows = pl.DataFrame({"theme": ["a", "a"], "term": ["x", "y z"], "weight": [1, 2]})
    rows.write_excel(tmp_path / "a.xlsx")
    assert entries_in(tmp_path / "a.xlsx") == {"a": ["x", "y z"]}
    assert list(read_dictionary(tmp_path / "a.xlsx").left_out.values()) == [["weight"]]


def test_yaml_nests_and_all_of_it_is_text(tmp_path):
    path = tmp_path / "a.yaml"
    path.write_text("EUROPE:\n  NO: [no, 007]\n  '': EU\n  WEST:\n    - west\n    - FR: Paris\n")
    assert entries_in(path) == {
        "EUROPE.NO": ["no", "007"],
        "EUROPE": ["EU"],
        "EUROPE.WEST": ["west"],
        "EUROPE.WEST.FR": ["Paris"],
    }


def test_what_liwc_makes_conditional_is_named(tmp_path, corpus):
    path = tmp_path / "a.dic"
    lines = [
        "kind\t<of>1/2",
        "tax\t(02 1)1/2 2",
        "(to) like\t1",
        "a b c d e f g h i\t1",
        "nurse\t1 9",
        "catch 22\t1",
    ]
    path.write_text("\n".join(["%", "1\ta", "\t2\tb (Bee)", "3\tc", "%", *lines]))
    assert entries_in(path) == {
        "a": ["a b c d e f g h i", "nurse", "catch 22"],
        "b (Bee)": ["tax"],
        "c": [],
    }
    notes = " ".join(sk.freq(corpus, dictionary=path).meta["notes"])
    for named in (
        "kind <of>",
        "tax (02 1)",
        "(to) like",
        "9 for nurse",
        "match: 'a b c",
        "hits: 'c'",
    ):
        assert named in notes


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.csv", "word,category\ntax,money\n", "theme and term"),
        ("a.csv", "", "theme and term"),
        ("a.csv", "theme,term\nmoney,tax\n,fee\n", "line 3"),
        ("a.dic", "2\ntax/S\nfee/S\n", "two lines of %"),
        ("a.dic", "%\n1 money\ntax 1\n", "line 3"),
        ("a.yml", "a: [*ism]\n", "line 1"),
        ("a.yml", "a: &x [b]\nc: *x\n", "line 2"),
        ("a.yml", "- tax\n", "no theme"),
        ("a.yml", "a:\n", "no entries"),
        ("a.yml", "a: " + "[" * 50 + "]" * 50, "levels"),
    ],
)
def test_a_bad_file_gets_one_line(tmp_path, name, text, said):
    (tmp_path / name).write_text(text)
    with pytest.raises(sk.InputError, match=said):
        read_dictionary(tmp_path / name)


def plain_count(docs, entries):
    """From left to right, the longest entry that starts at each word."""
    count, phrases = 0, [entry.split() for entry in entries]
    for run in (run for doc in docs for run in plain.runs_of_words(doc)):
        words, at = [token.lower_ for token in run], 0
        while at < len(words):
            fits = [
                len(phrase)
                for phrase in phrases
                if at + len(phrase) <= len(words) and all(map(fnmatchcase, words[at:], phrase))
            ]
            count, at = count + bool(fits), at + max(fits, default=1)
    return count


@pytest.mark.parametrize("seed", range(4))
def test_counts_agree_with_a_plain_scan(seed):
    rng, docs = random.Random(seed), plain.random_docs(seed, words=4)
    words = ["w0", "w1", "w1s", "w2", "w1*", "w?s", "w*"]
    themes = {
        f"t{number}": [" ".join(rng.choices(words, k=rng.randint(1, 3))) for _ in range(4)]
        for number in range(6)
    }
    expected = +Counter({name: plain_count(docs, own) for name, own in themes.items()})
    result = sk.freq(docs, dictionary=themes, attr="lower", mend=False)
    assert plain.counts_of(result) == expected
    assert +Counter({k: sum(v.values()) for k, v in result.meta["entries"].items()}) == expected


def test_a_long_chain_of_overlaps():
    result = sk.freq([doc_of("ha " * 1001)], dictionary={"mirth": ["ha ha", "ha"]})
    assert result.meta["entries"] == {"mirth": {"ha ha": 500, "ha": 1}}


def test_a_hit_goes_to_the_entry_that_spells_it():
    themes = {"a": ["ta*", "taxes", "tax"], "b": ["taxes"]}
    result = sk.freq([doc_of("tax tax tax Taxes table table tap")], dictionary=themes)
    assert result.table["entries"].to_list() == [
        "tax 3 (43%); ta* 3 (43%, mostly table); taxes 1 (14%)",
        "taxes 4 (100%, mostly tax)",
    ]
    assert "27% of the hits are other forms of an entry, such as 'tax' for 'taxes'" in repr(
        result.meta
    )


def test_keywords_count_each_side_and_hide_no_rare_theme(corpus):
    themes = THEMES | {"rare": "no3", "none": ["zebra"]}
    result = sk.keywords(corpus, where="side=a", dictionary=themes, top=0)
    rows = {row["term"]: row for row in result.table.iter_rows(named=True)}
    assert {name: (row["target"], row["reference"]) for name, row in rows.items()} == {
        "care": (2 * 57 + 6, 2 * 21 + 6),
        "money": (72, 72),
        "rare": (1, 0),
    }
    assert rows["money"]["target_entries"] == "care 57 (79%); tax 15 (21%, mostly taxes)"
    assert rows["money"]["target_pm"] == pytest.approx(72 / (6 * 39) * 1e6)
    assert "Themes with no hits: 'none'." in result.meta["notes"]
    assert "care 57" in repr(result) or "tax 51" in repr(result)
    assert "7 entries in 4 themes" in result.methods


@pytest.mark.parametrize(
    "sides", [{"by": "side"}, {"along": "year"}, {"where": "side=a", "within": "half"}]
)
def test_themes_of_one_word_each_are_tested_as_the_words_are(corpus, sides):
    words = sk.keywords(corpus, terms="words", min_count=1, top=0, **sides).table
    themes = {word: [word] for word in words["term"]}
    found = sk.keywords(corpus, dictionary=themes, top=0, **sides).table
    same = [name for name in words.columns if name not in ("form", "pattern")]
    assert found[same].equals(words[same])


def test_each_group_has_its_own_makeup(corpus):
    sections = sk.freq(corpus, dictionary=THEMES, by="year").view().sections
    titles = [it.title for it in sections if it.title.startswith("What makes")]
    assert len(set(titles)) == corpus.fields["year"].n_unique()


def test_a_theme_is_followed_by_its_name(corpus):
    themes = {"all": THEMES}
    lines = sk.kwic(corpus, "Care", dictionary=themes, top=0)
    assert Counter(lines.table["match"]) == {"health care": 78, "heals": 78, "nurse": 12}
    assert sk.kwic(corpus, "all", dictionary=themes).meta["hits"] == 168 + 66
    near = sk.collocates(corpus, "money", dictionary=themes, left=1, right=0)
    assert plain.counts_of(near) == {"health": 78, "cut": 66}
    series = sk.trend(corpus, "care", dictionary=themes, period="year")
    assert series.table["count"].to_list() == list(range(25, 1, -2))
    moving = sk.trend(corpus, dictionary=THEMES, period="year")
    assert set(moving.table.filter(kind="falling")["term"]) == {"care"}
    assert "health care 78" in repr(moving)
    with pytest.raises(sk.OptionError, match=r"Did you mean 'money'"):
        sk.kwic(corpus, "mony", dictionary=THEMES)


def test_the_report_has_entries_and_lines(corpus, tmp_path):
    sk.report(corpus, by="side", dictionary=THEMES, output=tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    content = json.loads(re.search(r'id="content">(.*?)</script>', page, re.DOTALL)[1])
    (table,) = content["comparisons"][0]["tables"]
    target, _ = table["uses"][[row[0] for row in table["rows"]].index("money")]
    assert target["entries"] == [["care", 57, ""], ["tax", 15, "taxes"]]
    assert {line[2] for line in target["lines"]} <= {"care", "taxes"}
    assert target["trend"]["counts"] == [12] * 6 + [0] * 6


@pytest.mark.parametrize(
    "option",
    [{"terms": "words"}, {"n": 2}, {"pos": "NOUN"}, {"min_count": 2}, {"denominator": "matches"}],
)
def test_an_option_for_words_is_refused(corpus, option):
    with pytest.raises(sk.OptionError, match="no effect on the themes"):
        sk.keywords(corpus, by="side", dictionary=THEMES, **option)


def test_a_list_has_no_themes_and_themes_are_no_list(corpus, tmp_path):
    for reference in (None, {"tax": 5, "care": 7}):
        with pytest.raises(sk.InputError, match="texts on both sides"):
            sk.keywords(corpus, reference, dictionary=THEMES)
    sk.freq(corpus, dictionary=THEMES).save(tmp_path / "a.tsv")
    with pytest.raises(sk.InputError, match="lists themes"):
        sk.keywords(corpus, tmp_path / "a.tsv")


def test_each_group_has_its_own_counts_and_entries(corpus):
    found = sk.freq(corpus, dictionary={"money": ["tax"]}, by="side")
    assert found.table["group", "term", "count"].rows() == [("a", "money", 15), ("b", "money", 51)]
    assert "tax 51" in str(found)
