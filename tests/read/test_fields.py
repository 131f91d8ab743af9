"""The same values give the same fields, whatever they come in."""

import datetime
import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest
import spacy
from spacy.tokens import Doc, DocBin

import spacy_keyness as sk
from spacy_keyness.read.log import Account
from spacy_keyness.read.objects import documents_in
from spacy_keyness.read.options import ReadOptions

VOCAB = spacy.blank("en").vocab
NOON = datetime.datetime(2008, 9, 25, 12)
SEPTEMBER = {"date": "2008-09-25", "year": "2008", "month": "2008-09"}
FEBRUARY = {"date": "2011-02-01", "year": "2011", "month": "2011-02"}
MARCH = {"date": "2020-03", "year": "2020", "month": "2020-03"}

# A column's name, its values, the same as cells of a CSV file, and the fields that they make.
COLUMNS = {
    "order settled late": ("Date", ["01/02/2011", "25/09/2008"], None, [FEBRUARY, SEPTEMBER]),
    "no date": ("date", ["soon", "25 Sept 2008"], None, [{}, SEPTEMBER]),
    "dates": ("date", [NOON.date(), None], ["2008-09-25", ""], [SEPTEMBER, {}]),
    "year": ("Year", [2008.0, np.nan], ["2008.0", ""], [{"date": "2008", "year": "2008"}, {}]),
    "month": ("MONTH", ["2020-03", None], ["2020-03", ""], [MARCH, {}]),
    "floats": ("n", [5.0, 4.5], ["5", "4.5"], [{"n": "5"}, {"n": "4.5"}]),
    "float32": ("n", list(np.float32([5, np.nan])), ["5", ""], [{"n": "5"}, {}]),
    "int64": ("n", [np.int64(5), pd.NA], ["5", ""], [{"n": "5"}, {}]),
    "bool": ("ok", [True, np.False_], ["true", "false"], [{"ok": "true"}, {"ok": "false"}]),
    "spaces": (" First  Name", [" Ann\n Lee", " "], None, [{"first name": "Ann Lee"}, {}]),
    "list": ("tags", [["a", "b"], []], ["a b", ""], [{"tags": "a b"}, {}]),
    "nested": ("User", [{"Name": "Ann"}, {"Name": None}], ["Ann", ""], [{"user.name": "Ann"}, {}]),
    "ids": ("ID", [7, 7], ["7", "7"], [{"id": "7"}, {"id": "7~2"}]),
} | {
    name: ("Created_At", values, [str(NOON), ""], [{"created_at": str(NOON)} | SEPTEMBER, {}])
    for name, values in {
        "datetime": [NOON, None],
        "Timestamp": [pd.Timestamp(NOON), pd.NaT],
        "datetime64": [np.datetime64(NOON, "ns"), np.datetime64("NaT", "ns")],
    }.items()
}
NOTES = {
    "no date": ["Not a date, so left blank: 'soon'."],
    "ids": ["Ids that occur twice were numbered: '7~2'."],
}


def doc_with(user_data=()):
    return Doc(VOCAB, ["Words"], user_data=dict(user_data))


def storable(value):
    """What a file, which has no types of pandas and no dates, holds for a value."""
    if isinstance(value, list | dict):
        return value
    if pd.isna(value):
        return None
    if isinstance(value, np.datetime64):
        value = pd.Timestamp(value)
    if isinstance(value, datetime.date):
        return str(value)
    return value.item() if isinstance(value, np.generic) else value


@pytest.mark.parametrize("case", COLUMNS)
def test_every_source_gives_the_same_fields_and_notes(case, write):
    name, values, cells, expected = COLUMNS[case]
    rows = [{name: value} for value in values]
    stored = [{name: storable(value)} for value in values]
    texts = ["Words"] * len(rows)
    pandas, polars = pd.DataFrame(rows), pl.DataFrame(stored)
    table = pl.DataFrame({"User.Name" if case == "nested" else name: cells or values})
    docbin = DocBin(docs=map(doc_with, stored), store_user_data=True)
    extensions = [{("._.", name, None, None): value} for value in values]
    files = {
        "pandas": pandas.assign(text=texts),
        "polars": polars.with_columns(text=pl.Series(texts)),
        "csv": write("a.csv", table.with_columns(text=pl.Series(texts)).write_csv()),
        "json": write("a.json", json.dumps([row | {"text": "Words"} for row in stored])),
        "docbin": write("a.spacy", docbin.to_bytes()),
    }
    corpora = {kind: sk.Corpus.read(source, tags=False) for kind, source in files.items()} | {
        "texts": sk.Corpus.from_texts(iter(texts), iter(rows), tags=False),
        "texts and pandas": sk.Corpus.from_texts(texts, pandas, tags=False),
        "texts and polars": sk.Corpus.from_texts(texts, polars, tags=False),
        "docs": sk.Corpus.from_docs((doc_with() for _ in rows), iter(rows)),
        "user_data": sk.Corpus.from_docs(map(doc_with, rows)),
        "extensions": sk.Corpus.from_docs(map(doc_with, extensions)),
    }
    for kind, corpus in corpora.items():
        found = [
            {key: value for key, value in row.items() if value and (key != "id" or case == "ids")}
            for row in corpus.fields.to_dicts()
        ]
        unplaced = [re.sub(r" \(.*\)", "", note) for note in corpus.notes]
        assert (found, unplaced) == (expected, NOTES.get(case, [])), kind


def test_a_date_condition_on_texts_and_on_docs_given_to_a_function():
    fields = [{"date": "25/09/2008"}, {"date": "01/02/2011"}]
    corpus = sk.Corpus.from_texts(["Old.", "New."], fields, tags=False)
    assert corpus.where("date>=2010").fields["id"].to_list() == ["2"]
    docs = [
        Doc(VOCAB, [word], user_data=own) for word, own in zip(["old", "new"], fields, strict=True)
    ]
    assert sk.freq(docs, where="date>=2010", attr="lower").table["term"].to_list() == ["new"]


def test_the_order_of_a_date_is_asked_for_and_followed():
    fields = [{"date": "01/02/2011"}]
    for make in (
        lambda **order: sk.Corpus.from_texts(["Words"], fields, tags=False, **order),
        lambda **order: sk.Corpus.from_docs(map(doc_with, fields), **order),
    ):
        with pytest.raises(sk.InputError, match=r"Document 1: .*--date-order"):
            make()
        assert make(date_order="mdy").fields["date"].to_list() == ["2011-01-02"]
        with pytest.raises(sk.OptionError, match="date-order"):
            make(date_order="myd")


def test_fields_win_over_user_data_and_only_plain_values_count():
    doc = doc_with({"Party": "left", "who": "Ann", "date": "01/02/2011", "vector": np.ones(3)})
    doc.user_data |= {
        "spans": [doc[:]],
        ("._.", "keyness_data", None, None): {"keyness": {"size": 1}, "other": 2},
        ("._.", "of_a_token", 0, None): "x",
    }
    corpus = sk.Corpus.from_docs([doc], [{"PARTY": "right", "who": None, "date": "2008-09-25"}])
    assert corpus.fields.to_dicts() == [{"id": "1", "party": "right", "who": "Ann"} | SEPTEMBER]


@pytest.mark.parametrize(
    ("fields", "message"),
    [([{}], "2 has no fields"), ([{}] * 3, "more fields"), ({"a": [1, 2]}, "1 has str as")],
)
def test_fields_that_do_not_fit_the_documents(fields, message):
    with pytest.raises(sk.InputError, match=message):
        sk.Corpus.from_docs([doc_with(), doc_with()], fields)


@pytest.mark.parametrize(("kind", "taken"), [("texts", 1), ("docs", 1), ("user_data", 3)])
def test_documents_are_taken_only_as_they_are_needed(monkeypatch, kind, taken):
    monkeypatch.setattr("spacy_keyness.read.objects._DOC_BATCH_TOKENS", 1)
    rows = [{"date": date} for date in ["01/02/2011", "03/04/2011", *["25/09/2008"] * 8]]
    items = {
        "texts": iter(["Words"] * 10),
        "docs": (doc_with() for _ in rows),
        "user_data": map(doc_with, rows),
    }[kind]
    fields = None if kind == "user_data" else iter(rows)
    first = next(iter(documents_in(items, fields, ReadOptions(), Account())))
    assert (first.fields if kind == "texts" else first.fields[0]) == {"id": "1"} | FEBRUARY
    assert len(list(items)) == 10 - taken


@pytest.fixture
def saved_with(tmp_path):
    """A saved corpus whose fields were never read as dates."""

    def saved_with(**columns):
        fields = pl.DataFrame(columns).with_row_index("id", 1).cast(pl.String)
        corpus = sk.Corpus.from_docs([doc_with() for _ in range(len(fields))])
        replace(corpus, store=replace(corpus.store, fields=fields)).save(tmp_path / "a.keyness")
        return sk.Corpus.read(tmp_path / "a.keyness")

    return saved_with


@pytest.mark.parametrize(
    "dates",
    [
        ["2008/09/25", "2008/11/02"],
        ["2008-09-25 00:00:00", " 2008-11-02T10:00"],
        ["25/09/2008", "02/11/2008"],
        ["2008-09-25", "November 2, 2008"],
    ],
)
def test_saved_dates_in_other_spellings(saved_with, dates):
    corpus = saved_with(date=[*dates, "soon", None])
    for condition, ids in {"date>=2010": "", "date<2008-10": "1", "date=2008-11-02": "2"}.items():
        assert "".join(corpus.where(condition).fields["id"]) == ids
    table = sk.trend(corpus, "words", period="month", attr="lower").table
    assert table.filter(pl.col("count") > 0)["period"].to_list() == ["2008-09", "2008-11"]


def test_saved_dates_that_could_be_read_two_ways(saved_with):
    corpus = saved_with(
        date=["01/02/2008", "03/04/2009", None],
        year=["2008.0", "2009.0", None],
        month=["2", "4", "May"],
    )
    with pytest.raises(sk.InputError, match="--date-order"):
        corpus.where("date<2010")
    assert corpus.where("month<=3").fields["id"].to_list() == ["1"]
    assert sk.trend(corpus, "words", attr="lower").table["period"].to_list() == ["2008", "2009"]
