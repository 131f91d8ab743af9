import json

import numpy as np
import polars as pl
import pytest
from plain import entries

from spacy_keyness.errors import InputError
from spacy_keyness.read.lists.entries import list_from_mapping
from spacy_keyness.read.log import Account
from spacy_keyness.read.options import ReadOptions
from spacy_keyness.read.sources import read_frequency_list

COUNTS = {"the": 1234, "NA": 50, '"': 9, "#": 7, "1999": 3, "word": 2, "isn't": 1}


def read_list(path, notes=None, **options):
    return read_frequency_list(
        path, ReadOptions(**options), Account([] if notes is None else notes)
    )


@pytest.mark.parametrize("has_header", [False, True])
@pytest.mark.parametrize("row", ["{t}\t{c}", "{c}\t{t}", "{t} {c}", "{c:>7} {t}", "{r}\t{t}\t{c}"])
def test_plain_lists(write, row, has_header):
    lines = [row.format(t=t, c=c, r=r) for r, (t, c) in enumerate(COUNTS.items(), 1)]
    header = [row.format(t="Word", c="Freq", r="Rank")] * has_header
    found = read_list(write("a.txt", "\r\n".join(header + lines)))
    assert dict(entries(found)) == COUNTS
    assert (found.size, found.partial, found.counting) == (1306, False, {})


@pytest.mark.parametrize("count", ["1,234", "1.234", "1 234", "1234.0", "1.234e3"])
def test_spellings_of_a_count(write, count):
    assert read_list(write("a.tsv", f"the\t{count}\nof\t5\na\t1\nTotal\t1240\n")).size == 1240


def test_terms_that_become_equal_are_summed(write):
    found = read_list(write("a.csv", "isn’t,3\nisn't,2\ncafe\u0301,1\ncafé,1\n"))
    assert entries(found) == [("isn't", 5), ("café", 2)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("the\tn/a\nof\t5\na\t3\nb\t1\n", "line 1"),
        ("word\tfreq\nthe\t9\nof\t-5\n", "line 3"),
        ("word\tfreq\nthe\t9.125\nof\t5.250\n", "rate"),
        ("word\tfreq\nthe\t9.125\nof\t0.5\n", "whole number"),
        ("Item\tFrequency\nthe\t9\n", "--list-size"),
        ("word\tfreq\nthe\t99999999999999999999\n", "limit"),
    ],
)
def test_lists_that_are_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_list(write("a.tsv", content))


@pytest.mark.parametrize(
    "content",
    [
        "#Word Types: 90\n#Word Tokens: 2000\n#Search Hits: 0\n1\t30\tthe\t\n2\t10\tof\t\n",
        "Type\tRank\tFreq\tRange\tNormFreq\nthe\t1\t30\t1\t15000.000\nof\t2\t10\t1\t5000.000\n",
        "corpus,x\nsubcorpus,-\nItem,Frequency,Relative frequency\nthe,30,15000\nof,10,5e3",
    ],
)
def test_the_size_of_a_partial_list_is_recovered(write, content):
    found = read_list(write("a.txt", content))
    assert (found.size, found.partial, entries(found)) == (
        2000,
        True,
        [("the", 30), ("of", 10)],
    )


def test_list_size(write):
    path, notes = write("a.tsv", "the\t30000\nof\t10000\n"), []
    assert read_list(path, notes).size == 40_000 and "--list-size" in notes[0]
    assert read_list(path, list_size=90_000).partial
    with pytest.raises(InputError, match="40,000"):
        read_list(path, list_size=10)


@pytest.mark.parametrize("size", [12, 987_654_321])
@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet", "json"])
def test_our_own_lists(tmp_path, suffix, size):
    counts = {"tax": 7, "-ish": 3, "'=a": 1, "'s": 1, 'tax "cut"': 2}
    frame = pl.DataFrame({"term": list(counts), "form": list(counts), "n": [1, 1, 1, 1, 2]})
    frame = frame.with_columns(count=pl.Series(counts.values())).with_columns(
        pm=pl.col("count") / size * 1e6, counting=pl.lit("attr=lemma&pattern=JJ+NN")
    )
    path = tmp_path / f"a.{suffix}"
    if suffix == "json":
        path.write_text(json.dumps({"meta": {"words": size}, "rows": frame.to_dicts()}))
    elif suffix in ("csv", "tsv"):
        guarded = frame.with_columns(term=pl.col("term").str.replace(r"^('*[=+\-@])", "'$1"))
        guarded.write_csv(path, separator="," if suffix == "csv" else "\t")
    else:
        (frame.write_excel if suffix == "xlsx" else frame.write_parquet)(path)
    found = read_list(path)
    assert dict(entries(found)) == counts
    assert (found.size, found.partial) == (size, size > 12)
    assert found.counting == {"attr": "lemma", "pattern": "JJ NN"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Room 101"),
        ("a.txt", "Chapter 1\nChapter 2\nChapter 3\n"),
        ("a.txt", "1\tapples\n2\tpears\n3\tplums\n"),
        ("a.txt", "Washington, 1790\nIt was a fine day.\nBoston, 1791\n"),
        ("a.csv", "text,label\ngood,1\nbad,0\n"),
        ("a.csv", "a good film,5\nnot for me,1\nquite all right,3\n"),
        ("a.csv", "term,form,n,pattern,target,reference\ntax,tax,1,,9,3\ncut,cut,1,,8,2\n"),
        ("a.tsv", "The\tDT\t2\ncat\tNN\t3\nsat\tVBD\t0\n.\t.\t3\n"),
        ("a.jsonl", '{"text": "x", "count": 1}'),
        ("a.txt", ""),
    ],
)
def test_what_is_no_list(write, name, content):
    path = write(name, content)
    assert read_list(path) is None
    assert read_list(path.parent) is None


@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
def test_a_column_of_patterns_is_not_tagged_text(write, name):
    rows = "".join(f"w{n}\tw{n}\t1\t1\t1000.0\tNN\tattr=lemma\n" for n in range(30))
    assert (
        read_list(write(name, "term\tform\tn\tcount\tpm\tpattern\tcounting\n" + rows)).size == 1000
    )


def test_mappings():
    found = list_from_mapping({"a’": np.int64(2), "a'": 1.0, "none": 0}, "target")
    assert (entries(found), found.size) == ([("a'", 3)], 3)
    for bad in [{}, {"a": -1}, {"a": 1.5}, {"a": "1"}, {1: 1}, {"a": float("nan")}, {"a": True}]:
        with pytest.raises(InputError, match="target"):
            list_from_mapping(bad, "target")
