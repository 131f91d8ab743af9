"""Metadata joined on fields, and documents that each have fields of their own."""

import json

import pytest

import spacy_keyness as sk
from spacy_keyness.errors import InputError

SPEECHES = """party,date,text
Lab,1997-04-01,one
lab,1997-04-09,two
Lab,2001-05-02,three
Con,1997-04-03,four
"""


def test_many_documents_to_one_row(read, write):
    metadata = write("m.csv", "Year,Party,Won\n1997,LAB,yes\n1997,Con,no\n2005,Con,no\n")
    found = read(write("a.csv", SPEECHES), metadata=metadata, metadata_key=["party", "Year"])
    assert [(f["party"], f["date"], f.get("won")) for f in found.fields] == [
        ("Lab", "1997-04-01", "yes"),
        ("lab", "1997-04-09", "yes"),
        ("Lab", "2001-05-02", None),
        ("Con", "1997-04-03", "no"),
    ]
    assert "no metadata row: a.csv ('Lab, 2001')" in found.said
    assert "no document: 'Con, 2005'" in found.said


def test_keys_from_the_files_places(read, write, tmp_path):
    for name in ["lab/a.txt", "lab/b.txt", "con/a.txt"]:
        write(name, "Words.")
    write("metadata.csv", "folder,wing\nlab,left\ncon,right\n")
    found = read(tmp_path, metadata_key="folder")
    assert [fields["wing"] for fields in found.fields] == ["right", "left", "left"]


def test_the_file_is_a_key_with_or_without_its_suffix(read, write):
    metadata = write("m.csv", "file,party,won\na,Con,no\nb,Con,yes\n")
    found = read(write("a.csv", SPEECHES), metadata=metadata, metadata_key=["file", "party"])
    assert [fields.get("won") for fields in found.fields] == [None, None, None, "no"]


@pytest.mark.parametrize(
    ("key", "error"),
    [
        ("party", "line 3: 'Lab' has another row"),
        ("partie", "m.csv has no field 'partie'.*'party'"),
        ("leader", "corpus has no field 'leader'"),
    ],
)
def test_keys_that_cannot_join(read, write, key, error):
    metadata = write("m.csv", "party,year,leader\nLab,1997,A\nLab,2001,B\n")
    with pytest.raises(InputError, match=error):
        read(write("a.csv", SPEECHES), metadata=metadata, metadata_key=key)


@pytest.mark.parametrize("nested", [True, False])
def test_fields_that_hardly_any_document_has_are_left_out(write, nested):
    records = [
        {"text": "Words.", **({"votes": {f"u{n}": 1}} if nested else {f"u{n}": 1})}
        | ({"pinned": "yes"} if n in (7, 1_900) else {})
        for n in range(2_000)
    ]
    path = write("a.jsonl", "\n".join(map(json.dumps, records)))
    corpus = sk.Corpus.read(path, tags=False, cache=False, jobs=1, lang="en")
    assert corpus.fields.columns == ["id", "pinned"]
    assert corpus.fields["pinned"].is_not_null().arg_true().to_list() == [7, 1_900]
    assert "Left out 2,000 fields" in " ".join(corpus.notes)
