import pytest
from plain import random_docs

import spacy_keyness as sk

FIELDS = [
    {"who": "Obama, Barack", "date": "2008-09-15", "month": "2008-09", "age": 9},
    {"who": "McCain", "date": "2008-10-01", "month": "2008-10", "age": 72},
    {"who": "Palin", "date": "2007-09-30", "month": "2007-09", "age": 100},
    {},
]


@pytest.fixture(scope="module")
def corpus():
    return sk.Corpus.from_docs(random_docs(0, count=4), FIELDS)


@pytest.mark.parametrize(
    ("conditions", "ids"),
    [
        ("who=McCain", "2"),
        ("Who = mccain", "2"),
        ("who=McCain,Palin", "23"),
        ("who=Obama, Barack", "1"),
        ("who!=McCain", "134"),
        ("age>10", "23"),
        ("who=*in", "23"),
        (["age>=9", "age<100"], "12"),
        ("date<=2008-09", "13"),
        ("date>2008-09-15", "2"),
        ("date=2008", "12"),
        ("month=9", "13"),
        ("month=2008-09", "1"),
        ({"age": [9, 100]}, "13"),
    ],
)
def test_conditions(corpus, conditions, ids):
    assert "".join(corpus.where(conditions).fields["id"]) == ids


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("woh=McCain", "no field 'woh'. Did you mean 'who'"),
        ("who=McCian", "Did you mean 'McCain'"),
        ("who", "FIELD=VALUE"),
        ("date>9/15/2008", "YYYY-MM-DD"),
        ("age>old", "holds numbers"),
    ],
)
def test_a_wrong_condition_names_the_remedy(corpus, condition, message):
    with pytest.raises(sk.KeynessError, match=message):
        corpus.where(condition)


def test_a_value_spelled_in_several_ways_is_one_value():
    names = ["Ann", "ANN", "Ann", "Ann.", "Ａｎｎ", "Bob"]
    fields = [{"who": who, "grade": grade} for who, grade in zip(names, "aAaAbb", strict=True)]
    corpus = sk.Corpus.from_docs(random_docs(0, count=6), fields)
    assert (len(corpus.where(who="Ann")), len(corpus.where(grade="A"))) == (5, 2)
    assert corpus.notes == ("In the field who, 'ANN' is taken for 'Ann', and 2 more likewise.",)


@pytest.fixture(scope="module")
def dated():
    fields = [{"year": 1989}, {"year": 1990}, {"date": "1999-12-31"}, {"year": 2000}, {}]
    return sk.Corpus.from_docs(random_docs(0, count=5), fields)


@pytest.mark.parametrize(
    ("condition", "ids"),
    [
        ("decade=1990", "23"),
        ("Decade=1990s", "23"),
        ("decade=1980s,2000s", "14"),
        ("decade>=1990s", "234"),
        ("decade!=1990", "145"),
    ],
)
def test_the_decade_follows_from_the_year(dated, condition, ids):
    assert "".join(dated.where(condition).fields["id"]) == ids


def test_the_decade_is_listed_suggested_and_grouped_by(dated):
    assert ("decade", 4, 3, "1980, 1990, 2000") in sk.info(dated).table.rows()
    with pytest.raises(sk.InputError, match="Did you mean 'decade'"):
        dated.where("decad=1990")
    result = sk.keywords(dated, by="decade", min_count=1)
    assert set(result.table["group"]) == {"1980", "1990", "2000"}


def test_a_column_named_decade_wins():
    fields = [{"year": 1990, "decade": "1980s"}, {"year": 1985, "decade": "1990s"}]
    corpus = sk.Corpus.from_docs(random_docs(0, count=2), fields)
    assert corpus.where("decade=1990s").fields["id"].to_list() == ["2"]
    assert sk.info(corpus).table["field"].to_list().count("decade") == 1
