"""Real files against counts made in the plainest way."""

import csv
import re

import pytest
from corpora import SHARED, needs_shared
from plain import entries

from spacy_keyness.read.log import Account
from spacy_keyness.read.options import ReadOptions
from spacy_keyness.read.sources import read_frequency_list

pytestmark = needs_shared


def assert_same_words(texts, sources):
    """As many, apart from brackets and labels. Of those, a transcriber's are gone."""
    added = r"(?m)\([^()]*\)|\[[^\[\]]*\]|^[A-Z][A-Z. ]+:"
    for text, source in zip(texts, sources, strict=True):
        assert len(re.sub(added, " ", text).split()) == len(re.sub(added, " ", source).split())
        assert not re.search(r"(?i)[\[(](?:applause|cheers|laughter)", text)


def test_speeches(read):
    found = read(SHARED / "us2008")
    paths = sorted((SHARED / "us2008").rglob("*.txt"))
    assert_same_words(found.texts, [path.read_text("utf-8-sig") for path in paths])
    assert [fields["date"] for fields in found.fields] == [path.name[:10] for path in paths]


def test_spreadsheet(read):
    path = SHARED / "spreadsheets" / "john_mccain_speeches.csv"
    with path.open(encoding="cp1252", newline="") as file:
        rows = list(csv.DictReader(file))
    found = read(path)
    assert_same_words(found.texts, [row["Text"] for row in rows])
    assert found.fields[1]["date"] == "2007-05-01"
    assert "â€" not in "".join(found.texts)


@pytest.mark.parametrize(
    ("name", "token"),
    [
        ("en_ewt-ud-dev.conllu", r"(?m)^\d+\t([^\t]+)"),
        ("fr_sequoia-ud-test.conllu", r"(?m)^\d+\t([^\t]+)"),
        ("susanne_sample.vert", r"(?m)^([^\t\n]+)\t"),
        ("empirist.vrt", r"(?m)^([^\t\n]+)\t"),
        ("sample_text_treetagged.txt", r"(?m)^([^\t\n]+)\t"),
        ("brown_ca01.txt", r"(\S+)/"),
        ("claws7_old_bailey.txt", r"(\S+)_"),
    ],
)
def test_tagged(read, name, token):
    path = SHARED / "tagged" / name
    expected = re.findall(token, path.read_text("utf-8"))
    found = read(path)
    assert len(found.tokens) == len(expected) and len(found.notes) == len(found.choices)
    pairs = zip(found.tokens, expected, strict=True)
    assert all(ours[0] == word for ours, word in pairs if word.isalnum())


def test_penn_tags_map_to_the_treebanks_own_classes(read):
    path = SHARED / "tagged" / "en_ewt-ud-dev.conllu"
    pairs = list(zip(read(path).tokens, read(path, tagset="penn").tokens, strict=True))
    for classes in (["ADJ"], ["NOUN", "PROPN"], ["ADP"]):
        found = [ours[2] in classes for gold, ours in pairs if gold[2] in classes]
        right = [gold[2] in classes for gold, ours in pairs if ours[2] in classes]
        assert min(sum(found) / len(found), sum(right) / len(right)) > 0.9


@pytest.mark.parametrize("name", ["dril", "horoscopes-1", "kjv", "wsj-emission"])
def test_plain_lists(name):
    path = SHARED / "frequency-lists" / f"{name}.tsv"
    rows = [line.split("\t") for line in path.read_text("utf-8").split("\n") if line]
    found = read_frequency_list(path, ReadOptions(), Account())
    assert found.size == sum(int(count) for _, count in rows)
    assert len(found.counts) == len(rows)


@pytest.mark.parametrize(
    ("name", "size", "first"),
    [
        ("antconc3_wordlist_satires.txt", 1_236_723, ("the", 79_404)),
        ("antconc4_wordlist_energy_chinadaily.txt", 136_187, ("energy", 3_692)),
        ("sketchengine_wordlist_imdb.csv", 141_566, ("good", 959)),
        ("sketchengine_wordlist_ententen20.xlsx", 10**10, ("vigilant", 107_088)),
    ],
)
def test_other_tools_lists(name, size, first):
    found = read_frequency_list(
        SHARED / "frequency-lists" / name, ReadOptions(list_size=10**10), Account()
    )
    assert (found.size, entries(found)[0]) == (size, first)
