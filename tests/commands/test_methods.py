"""Where the methods paragraph goes, and what it says. `test_options.py` tries every option."""

import json
from dataclasses import replace

import pytest

import spacy_keyness as sk

CATS, DOGS = {"cat": 30, "the": 50, "dog": 6}, {"cat": 5, "the": 60, "dog": 25}


@pytest.fixture
def listed(tmp_path):
    sk.freq(CATS).save(path := tmp_path / "cats.tsv")
    return path


@pytest.mark.parametrize("words", [["--format=json"], ["--format=csv", "-o", "-"]])
def test_data_on_standard_output_stays_as_it_is(keyness, listed, words):
    ran = keyness("freq", listed, *words, "--methods", "--quiet")
    assert ran.out == keyness("freq", listed, *words).out
    assert ran.err.startswith("We ranked the entries of the frequency list cats.tsv (86 words)")


def test_the_paragraph_follows_a_table_or_stands_alone(keyness, listed, tmp_path):
    table, paragraph = keyness("freq", listed).out, sk.freq(listed).methods
    assert keyness("freq", listed, "--methods").out == f"{table}\n{paragraph}\n"
    ran = keyness("freq", listed, "--methods", "--top=20", "-o", tmp_path / "rows.json")
    assert ran.out == f"{paragraph}\n"
    assert len(json.loads((tmp_path / "rows.json").read_text())["rows"]) == len(CATS)


def test_a_stop_file_is_named_without_its_folder(tmp_path):
    (stops := tmp_path / "mine.txt").write_text("the")
    methods = sk.keywords(CATS, DOGS, stopwords=stops).methods
    assert "(mine.txt)" in methods and tmp_path.name not in methods


def test_long_lists_are_cut_and_still_told_apart():
    words = [f"word{number}" for number in range(500)]
    one, other = (sk.freq(CATS, stopwords=[*words, last]).methods for last in ("cat", "dog"))
    assert one != other and "word0" in one and "word50" not in one


@pytest.mark.parametrize(
    ("settings", "more", "said"),
    [
        ({"within": ["decade", "genre"]}, {}, ["by decade and genre", "Mantel", "each stratum ("]),
        ({"along": "year"}, {}, ["rise or fall with year", "ranks of year among whole documents"]),
        ({"dedupe": True}, {}, ["Pomikálek 2011", "was counted once"]),
        ({}, {"copied_words": 1200}, ["1,200 words", "only once"]),
        ({}, {"shuffles": 1000}, ["(1,000 permutations, seed 0)"]),
        ({}, {"test": "scatter"}, ["overuse only", "Benjamini and Hochberg 1995"]),
    ],
)
def test_the_design_of_the_test_is_described(settings, more, said):
    result = sk.keywords(CATS, DOGS)
    meta = result.meta | {"test": "documents", "settings": result.meta["settings"] | settings}
    methods = replace(result, meta=meta | more).methods
    assert [words for words in said if words not in methods] == []


def test_the_cache_has_no_methods():
    with pytest.raises(sk.InputError, match="no methods"):
        _ = sk.cache().methods
