import datetime
import math
from collections import Counter

import polars as pl
import pytest

import spacy_keyness as sk


def text(**counts):
    return [(word, word, "X") for word, count in counts.items() for _ in range(count)]


@pytest.mark.parametrize(
    ("period", "label"),
    [("day", "%Y-%m-%d"), ("week", "%G-W%V"), ("month", "%Y-%m"), ("year", "%Y")],
)
def test_cells_agree_with_a_plain_count(made_up, period, label):
    corpus, documents, fields = made_up
    counts, sizes = Counter(), Counter()
    for tokens, own in zip(documents, fields, strict=True):
        cell = own["side"], datetime.date.fromisoformat(own["date"]).strftime(label)
        words = [token[1] for token in tokens if token and token[1] != ","]
        counts[cell] += words.count("nb")
        sizes[cell] += len(words)
    table = sk.trend(corpus, "NB", by="side", period=period).table
    assert set(sizes) <= set(table.select("group", "period").rows())
    for row in table.iter_rows(named=True):
        a, n1 = (each[row["group"], row["period"]] for each in (counts, sizes))
        assert (row["term"], row["count"], row["words"]) == ("nb", a, n1)
        assert datetime.date.fromisoformat(row["start"]).strftime(label) == row["period"]
        if not n1:
            assert [row[name] for name in ("pm", "low", "high", "z")] == [None] * 4
            continue
        assert 0 <= row["low"] <= row["pm"] == pytest.approx(a / n1 * 1e6)
        assert row["pm"] <= row["high"]
        total, words = (
            sum(count for cell, count in each.items() if cell[0] == row["group"])
            for each in (counts, sizes)
        )
        p = total / words
        z = pytest.approx((a - n1 * p) / math.sqrt(n1 * p * (1 - p)))
        assert row["z"] == (z if words > n1 else None)


def test_a_period_without_text_is_a_gap_and_one_without_the_term_a_zero(tagged):
    dates = [{"date": "1979-12-31"}, {"date": "1990"}]
    result = sk.trend(tagged([text(a=1, b=1), text(b=2)], dates), "a", period="decade")
    assert result.table.select("period", "pm").rows() == [
        ("1970s", 500_000),
        ("1980s", None),
        ("1990s", 0),
    ]
    assert "no text" in repr(result)


def test_documents_that_fit_no_period_are_reported(tagged):
    dates = [{"date": "2008-01-05"}, {"date": "2008-02"}, {"year": 2008}, {}, {"date": "soon"}]
    result = sk.trend(
        tagged([text(a=n, b=1) for n in (1, 2, 4, 8, 16)], dates), "a", period="month"
    )
    assert result.table["count"].to_list() == [1, 2]
    assert result.meta["too_coarse"] == {"docs": 1, "words": 5, "hits": {"a": 4}}
    assert result.meta["undated"] == {"docs": 2, "words": 26, "hits": {"a": 24}}
    assert result.meta["hits"] == {"a": 31}
    assert result.meta["notes"][0].endswith("not taken for a date: 'soon' (Document 5).")
    assert "no date: 2 of the 5 documents (26 words, 24 hits)" in result.meta["notes"][1]


@pytest.mark.parametrize(
    ("dates", "period"),
    [
        ([f"2008-03-{day:02}" for day in range(1, 20)], "day"),
        ([f"2008-{month:02}-{day:02}" for month in (1, 2, 3) for day in (1, 9, 17, 25)], "week"),
        ([f"2008-{month:02}-01" for month in range(1, 13)], "month"),
        (["2008-01", "2008-12"], "month"),
        ([str(year) for year in range(1990, 2010)], "year"),
        ([str(year) for year in range(1800, 2000, 5)], "decade"),
    ],
)
def test_the_period_is_chosen_from_the_dates(tagged, dates, period):
    corpus = tagged([text(a=1)] * len(dates), [{"date": date} for date in dates])
    assert sk.trend(corpus, "a").meta["period"] == period


def test_a_corpus_without_the_dates_gets_one_line(keyness, tagged, tmp_path):
    tagged([text(a=1)]).save(tmp_path / "undated.keyness")
    assert keyness("trend", tmp_path / "undated.keyness", "a").is_one_line_error("has a date")
    with pytest.raises(sk.InputError, match="Use --period year"):
        sk.trend(tagged([text(a=1)], [{"year": 2008}]), "a", period="week")


def test_terms_come_one_by_one_or_as_a_list(made_up):
    corpus = made_up[0]
    table = sk.trend(corpus, "va", "NA", "na", by="side").table
    assert table.equals(sk.trend(corpus, ["va", "na"], by="side").table)
    by_pattern = sk.trend(corpus, pattern="JJ na").table
    assert by_pattern["count"].sum() == sk.kwic(corpus, pattern="JJ na").meta["hits"] > 0


def test_one_bursty_document_makes_no_riser(tagged):
    documents = [
        text(up=year, down=12 - year, burst=400 * (year == 11), rest=2000) for year in range(12)
    ]
    corpus = tagged(documents, [{"year": 2000 + year} for year in range(12)])
    table = sk.trend(corpus, terms="words").table
    drifts = dict(table.filter(pl.col("kind") != "keyword").select("term", "score").rows())
    assert table.filter(kind="rising")["term"][0] == "up"
    assert table.filter(kind="falling")["term"][0] == "down"
    assert 0 < drifts["burst"] < 1.2 < 2 < drifts["up"]
    assert table.filter(kind="rising", term="up")["count"].to_list() == list(range(12))


def test_each_period_has_the_keywords_that_keywords_finds(sotu):
    corpus = sotu.where("year>=2015")
    found = sk.trend(corpus, period="year", top=4).table.filter(kind="keyword", n=1)
    keys = sk.keywords(corpus, by="year", top=4, test="none", terms="words").table
    assert len(found) and found.select("period", "term", "form", "count", "docs").rows() == (
        keys.select("group", "term", "form", "target", "target_docs").rows()
    )
    for column in ("score", "z"):
        assert found[column].to_list() == pytest.approx(keys[column].to_list())


def test_one_period_has_no_movers(tagged):
    result = sk.trend(tagged([text(a=3)], [{"year": 2008}]))
    assert not len(result) and "nothing changes" in repr(result)


def test_financial_peaks_in_september_2008(us2008):
    table = sk.trend(us2008, "financial", where="year=2008", period="month").table.drop_nulls("pm")
    assert {table.sort(column)["period"][-1] for column in ("pm", "z")} == {"2008-09"}


@pytest.mark.parametrize("arguments", [["iraq", "health care", "--by", "party"], ["--top", "3"]])
def test_the_command(keyness, sotu, speeches, arguments):
    out = keyness("trend", speeches, *arguments).out
    assert "2003" in out and max(map(len, out.splitlines())) <= 80
    rows = keyness("trend", speeches, *arguments, "--format", "json").json["rows"]
    assert min(row[name] or 0 for row in rows for name in ("count", "words", "low")) == 0


def test_a_long_trend_lists_only_the_ends_of_its_gaps():
    dates = ["1801-01-01", "1801-01-02", "1900-03-01", "2000-12-31"]
    fields = [{"date": date, "side": side} for date, side in zip(dates, "aaba", strict=True)]
    corpus = sk.Corpus.from_texts(["war", "war war", "war peace", "peace"], fields, tags=False)
    result = sk.trend(corpus, "war", period="day", by="side")
    assert result.table.select("group", "period", "count", "words").rows() == [
        *[("a", "1801-01-01", 1, 1), ("a", "1801-01-02", 2, 2), ("a", "1801-01-03", 0, 0)],
        *[("a", "2000-12-30", 0, 0), ("a", "2000-12-31", 0, 1)],
        *[("b", "1801-01-01", 0, 0), ("b", "1900-02-28", 0, 0), ("b", "1900-03-01", 1, 2)],
        *[("b", "1900-03-02", 0, 0), ("b", "2000-12-31", 0, 0)],
    ]
    assert "no text until 1900-02-28" in str(result)
