"""The same values give the same fields, whatever they come in."""

import datetime
import json
import random
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest
import spacy
from spacy.tokens import Doc, DocBin

import spacy_keyness as sk
from spacy_keyness.read.fields.dates import readings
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
    "no date": ("date", ["soon", "25 Sept 2008"], None, [{"date": "soon"}, SEPTEMBER]),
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
    "no date": ["Kept as written, but not taken for a date: 'soon'."],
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
        with pytest.raises(sk.InputError, match=r"2011-01-02 or 2011-02-01.*--date-order"):
            make().where("date>2011-01")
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
        corpus.where("date<2008-02")
    assert corpus.where("month<=3").fields["id"].to_list() == ["1"]
    assert sk.trend(corpus, "words", attr="lower").table["period"].to_list() == ["2008", "2009"]


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("March 1, 2019 Friday", "2019-03-01"),
        ("March 1, 2019 Friday 10:15 AM GMT, Edition 1", "2019-03-01"),
        ("Freitag 1. März 2019 3:15 PM GMT+1", "2019-03-01"),
        ("vendredi 1er mars 2019 à 10h30", "2019-03-01"),
        ("mar. 5 févr. 2019", "2019-02-05"),
        ("1 March 2019", "2019-03-01"),
        ("March 2019", "2019-03"),
        ("Spring 2019", "2019"),
        ("Fri Mar 01 10:00:00 CEST 2019", "2019-03-01"),
        ("Fri, 01 Mar 2019 10:00:00 GMT+0100", "2019-03-01"),
        ("2019-03-01T23:59:59.123+01:00", "2019-03-01"),
        ("2019/03/01/", "2019-03-01"),
        ("2019///", "2019"),
        ("2019-00-00", "2019"),
        ("2019. 3. 1.", "2019-03-01"),
        ("20190301101500", "2019-03-01"),
        ("Mon 25/03/2019", "2019-03-25"),
        ("10:15, 25.03.19", "2019-03-25"),
        ("25/06/44", "1944-06-25"),
        ("25-Jun-44", "1944-06-25"),
        ("98/12/25", "1998-12-25"),
        ("29/02/00", "2000-02-29"),
        ("946684800", "2000-01-01"),
        ("946684800000", "2000-01-01"),
        ("1551398400000000000", "2019-03-01"),
        ("-315619200", "1960-01-01"),
        *((other, None) for other in ["0", "0042", "25092008", "31/02/2008", "2008-13", "May"]),
        ("Room 39716", None),
        ("It may well be 2008", None),
    ],
)
def test_dates_as_services_write_them(written, date):
    assert set(readings(written, "2026-06-01").values()) == ({date} if date else set())


def test_any_value_is_a_real_date_or_none():
    chance = random.Random(0)
    pieces = [*"0123456789-/.,: T年²٣", "00", "2008", "31", "May", "1222336800", "PM"]
    for _ in range(5_000):
        value = "".join(chance.choices(pieces, k=chance.randint(1, 9)))
        for date in readings(value, "2026-06-01").values():
            datetime.date.fromisoformat(f"{date}-01-01"[:10])


def table(**columns):
    return pl.DataFrame(columns, strict=False).with_columns(text=pl.lit("Some words"))


def corpus_of(source, **options):
    return sk.Corpus.read(source, tags=False, **options)


@pytest.mark.parametrize("name", ["date", "year"])
def test_a_date_in_the_future_is_kept_and_dates_nothing(name):
    corpus = corpus_of(table(**{name: ["2008", "2009", "2999"]}))
    assert corpus.fields[name][2] == "2999" and "future" in corpus.notes[0]
    assert (len(corpus.where("date>2008")), len(corpus.where("decade>1990"))) == (1, 2)
    assert sk.trend(corpus, "words").table["period"].to_list() == ["2008", "2009"]


def test_a_year_of_study_stays_and_is_no_date(read, write):
    corpus = corpus_of(table(year=["1", "2"], month=["May", "June"]))
    assert corpus.fields.drop("id").rows() == [("1", "May"), ("2", "June")]
    assert not corpus.notes and "decade" not in sk.info(corpus).table["field"]
    with pytest.raises(sk.InputError, match="has a date"):
        sk.trend(corpus, "words")
    dated = corpus_of(table(year=["1", "2", None], date=["2008", "2009", "2009"]))
    assert dated.fields["year"].to_list() == ["1", "2", None]
    assert sk.trend(dated, "words").table["period"].to_list() == ["2008", "2009"]
    path = write("a.csv", "id,year,text\nx,2,Some words\n")
    [joined] = read(path, metadata=write("m.csv", "id,date\nx,2008-09-25\n")).fields
    assert (joined["year"], joined["date"]) == ("2", "2008-09-25")


def test_times_into_a_recording_are_no_dates():
    assert "date" not in corpus_of(table(timestamp=["1500", "39716", "250"])).fields


@pytest.mark.parametrize("is_saved", [False, True])
def test_an_open_order_stops_only_what_needs_it(write, tmp_path, is_saved):
    source = write("a.csv", "date,text\n01/02/2008,Old words\n02/03/2008,New words\n")
    if is_saved:
        corpus_of(source).save(source := tmp_path / "a.keyness")
    plain = {} if is_saved else {"tags": False}
    corpus = sk.Corpus.read(source, **plain)
    assert len(corpus.where("year=2008", "date>=2008")) == 2 and len(sk.info(corpus).table)
    assert sk.trend(corpus, "words", period="year").table["count"].to_list() == [2]
    for options in ({"by": "month"}, {"along": "date"}, {"where": "date>2008-02"}):
        with pytest.raises(sk.InputError, match="--date-order"):
            sk.keywords(corpus, **options)
    with pytest.raises(sk.InputError, match=r"--date-order.*--period year"):
        sk.trend(corpus, "words")
    months = sk.trend(source, "words", period="month", date_order="dmy", **plain).table["period"]
    assert months.to_list() == ["2008-02", "2008-03"]


def test_each_file_settles_its_own_order(read, write, tmp_path):
    for name, other in {"open": "03/04/2008", "uk": "25/09/2008", "us": "09/25/2008"}.items():
        write(f"{name}.csv", f"date,text\n01/02/2008,Words\n{other},Words\n")
    for order, first in ((None, "01/02/2008"), ("dmy", "2008-02-01")):
        found = read(tmp_path, date_order=order)
        assert [own["date"] for own in found.fields[::2]] == [first, "2008-02-01", "2008-01-02"]
    assert "us.csv" in found.said
    with pytest.raises(sk.InputError, match="--date-order"):
        corpus_of(tmp_path).where("month=2008-02")


def test_a_column_in_both_orders_settles_nothing():
    corpus = corpus_of(table(date=["01/02/2008", "25/09/2008", "09/25/2008"]))
    assert corpus.fields["date"].to_list() == ["01/02/2008", "2008-09-25", "2008-09-25"]


def test_the_date_column_is_named():
    frame = table(sent=["25/09/2008", "01/02/2011"], seen=["2012-01-01"] * 2, n=["39716", "1999"])
    with pytest.raises(sk.InputError, match=r"(?m)--date-column: sent, seen\.$"):
        sk.trend(frame, "words", tags=False)
    frame = frame.with_columns(date=pl.lit("2020"), year=pl.lit("2020"))
    for corpus in (
        corpus_of(frame, date_column="Sent"),
        sk.Corpus.read(corpus_of(frame), date_column="sent"),
        sk.Corpus.from_texts(["a", "b"], frame, date_column="sent", tags=False),
    ):
        assert corpus.fields.select(*SEPTEMBER).to_dicts() == [SEPTEMBER, FEBRUARY]
        assert corpus.fields["original_date"].to_list() == ["2020", "2020"]
    with pytest.raises(sk.InputError, match="Did you mean 'sent'"):
        corpus_of(frame, date_column="snet")
    with pytest.raises(sk.InputError, match="no dates, but values such as 'Ann'"):
        corpus_of(table(who=["Ann"]), date_column="who")


@pytest.mark.parametrize(
    ("values", "order"), [(["23-Nov", "5-Mar"], "ymd"), (["Nov-23", "Mar-05"], "dmy")]
)
def test_excels_short_months_are_read_in_the_order_that_the_error_names(values, order):
    frame = table(flown=values, sent=["2024-01-01"] * 2)
    with pytest.raises(sk.InputError, match=rf"2023-11\. .* --date-order {order}\. .*: sent\."):
        corpus_of(frame, date_column="flown")
    for corpus in (
        corpus_of(frame, date_column="flown", date_order=order),
        sk.Corpus.read(corpus_of(frame), date_column="flown", date_order=order),
    ):
        assert corpus.fields["date"].to_list() == ["2023-11", "2005-03"]
    with pytest.raises(sk.InputError, match="could be a day with no year"):
        corpus_of(frame, date_column="flown", date_order="mdy")


def test_the_date_column_may_be_in_the_metadata_or_be_the_folder(read, write, tmp_path):
    write("1990/1999.txt", "Words.")
    write("metadata.csv", "file,held\n1999.txt,25 Sept 2008\n")
    assert read(tmp_path, date_column="held").fields[0]["date"] == "2008-09-25"
    assert read(tmp_path, date_column="folder").fields[0]["date"] == "1990"


@pytest.mark.parametrize(
    ("names", "years"),
    [
        ("1001 1002 1003", ""),
        ("0001 1999 2000", ""),
        ("1999 2000 2500", ""),
        ("1999_pos 7_neg", ""),
        ("19991231 19991232", ""),
        ("1990 2020", "1990 2020"),
        ("1961-Kennedy 1965-Johnson notes", "1961 1965"),
        ("1 1999 2008-09-25", "2008"),
        ("01-02-2008 03-04-2009", "2008 2009"),
    ],
)
def test_years_in_names(read, write, tmp_path, names, years):
    for name in names.split():
        write(f"{name}.txt", "Words.")
    found = read(tmp_path)
    assert [own["year"] for own in found.fields if "year" in own] == years.split()
    assert bool(found.choices) == (names == "1990 2020")


def test_every_name_that_gave_a_year_is_counted(read, write, tmp_path):
    for name in ("1960", "1961", "1961_h", "2008ltr", "2009-02-27", "notes"):
        write(f"{name}.txt", "Words.")
    assert read(tmp_path).choices == ["years from the names of 5 files"]


@pytest.mark.parametrize(
    ("pattern", "name", "fields"),
    [
        ("{Land}_{party}", "x/UK_con_a", {"land": "UK", "party": "con_a"}),
        ("{a}/*/{year}{b}", "x/con/talk/1997b", {"a": "con", "b": "b", "year": "1997"}),
        ("{a}\\{}_{year}.txt", "con/a_b_1997", {"a": "con", "year": "1997"}),
        ("{date}-{who}", "2008-09-25-Ann-Lee", {"who": "Ann-Lee"} | SEPTEMBER),
        ("{who} ({date})", "Ann (25 Sept 2008)", {"who": "Ann"} | SEPTEMBER),
        ("{day}{month}{year}", "25sep2008", {"day": "25"} | SEPTEMBER),
        ("{who}/*", "Ann/2008-09-25", {"who": "Ann"} | SEPTEMBER),
        ("{number}", "1999", {"number": "1999"}),
    ],
)
def test_fields_from_names(read, write, tmp_path, pattern, name, fields):
    write(f"{name}.txt", "Words.")
    [found] = read(tmp_path, name_fields=pattern).fields
    dated = {"date": fields["year"]} if "year" in fields else {}
    assert {k: v for k, v in found.items() if k not in ("id", "folder")} == dated | fields


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("{a}_{b", "no partner"),
        ("party_year", "names no field"),
        ("{a}{b}", "where {b} starts"),
        ("{a}_{a}", "already"),
        ("{id}", "already"),
        ("{year:4}", "no name"),
        ("_".join(f"{{f{number}}}" for number in range(40)) + "!", "matches no file"),
    ],
)
def test_a_bad_pattern_is_one_error(read, write, pattern, message):
    with pytest.raises(sk.KeynessError, match=message):
        read(write("_" * 200 + ".txt", "Words."), name_fields=pattern)


def test_files_that_the_pattern_does_not_match_are_read_and_listed(read, write, tmp_path):
    write("con_1997.txt", "Words.")
    write("notes.txt", "Words.")
    found = read(tmp_path, name_fields="{party}_{year}")
    assert [own.get("party") for own in found.fields] == ["con", None]
    assert found.notes == ["Files that --name-fields does not match: notes.txt."]
