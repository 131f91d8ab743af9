import pytest
from plain import random_docs

import spacy_keyness as sk
from spacy_keyness.corpus.select import groups_of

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
        ("age=10-80", 'Repeat --where .* "age>=10" and "age<=80"'),
        ("year=2007 to 2008", '"year>=2007" and "year<=2008"'),
        ("date=2008-09..2008-10", '"date>=2008-09" and "date<=2008-10"'),
        ("month=2008-11", "No document has"),
        ("who=1-5", "No document has"),
        ("age<=80 and who=McCain", "more than one condition. Repeat --where"),
        ("who=McCain,Age>9", "more than one condition"),
        ("who>A & age=9", "more than one condition"),
        ("9<age<100", "more than one condition"),
    ],
)
def test_a_wrong_condition_names_the_remedy(corpus, condition, message):
    with pytest.raises(sk.KeynessError, match=message):
        corpus.where(condition)


def test_a_value_may_look_like_a_range_or_a_condition():
    fields = [{"age": "18-24", "url": "a?age=1"}, {"age": "25-34", "url": "b"}]
    corpus = sk.Corpus.from_docs(random_docs(0, count=2), fields)
    assert len(corpus.where("age=18-24", "url=*age=1")) == 1
    with pytest.raises(sk.InputError, match="Did you mean '18-24'"):
        corpus.where("age=18-25")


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


def with_values(values, name="n"):
    values = values.split("|")
    return sk.Corpus.from_docs(random_docs(0, count=len(values)), [{name: v} for v in values])


@pytest.mark.parametrize(
    ("ascending", "condition", "count"),
    [
        ("1|1,5|3,5|4|10", "n>3", 3),
        ("1|1,5|3,5|4|10", "n>3.5", 2),
        ("1|1,5|3,5|4|10", "n>=3,5", 3),
        ("4|4,5|5", "n=4,5", 1),
        ("4|4,5|5", "n=4, 5", 2),
        ("4|4.5|5", "n=4,5", 2),
        ("4.25|4,5|10", "n>4.3", 2),
        ("12|950|1,200|25,000", "n>500", 3),
        ("12|950|1,200|25,000", "n=1200", 1),
        ("12|950|1200|25000", "n>1,000", 2),
        ("12|950|1.200|25.000", "n>1.000", 2),
        ("0,125|1,250|2", "n>1", 2),
        ("1.250|2.500|10.000", "n>2", 2),
        ("999,5|1.234,5|1 300|2.000.000", "n>1000", 3),
        ("99,999|1,00,000|1'000'000", "n>99999", 2),
        ("−3%|7 %|45%|100", "n>=45%", 2),
        ("-$5|$9.50|$1,200", "n>0", 2),
        ("950|1.2K|15K|3M", "n>2k", 2),
        ("1 star|2 stars|10 stars|unrated", "n>1", 2),
        ("week-2|week-10", "n>week-3", 1),
        ("３|４．５|10", "n>4", 2),
        ("999.5 kg|1200.5 kg|1300.5 kg", "n>1000", 2),
        ("2006|2007|2007-09-25|2008", "n>=2007-09", 2),
        ("9|10|NA", "n>9", 1),
        ("5-9|10-14|100+", "n>5-9", 2),
        ("25/12/2007|02/01/2008|01/02/2008", "n>=2008", 2),
        ("2007-12-25|2008-01-02|2009-01-01", "n<=2008", 2),
    ],
)
def test_numbers_and_dates_compare_and_sort_as_such(ascending, condition, count):
    corpus = with_values(ascending)
    assert len(corpus.where(condition)) == count
    assert groups_of(corpus.fields, "n")[0] == ascending.split("|")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("1.234|950", "decimals or thousands"),
        ("4.5|4,5|1,200", "decimals or thousands"),
        ("18-24|25-34", "cannot be compared as a number"),
        ("$5|€6", "cannot be compared as a number"),
        ("9A|9B", "cannot be compared as a number"),
        ("500|600|1 million", "cannot be compared as a number"),
    ],
)
def test_what_is_no_one_scale_is_refused(values, message):
    corpus = with_values(values)
    with pytest.raises(sk.InputError, match=message):
        corpus.where("n>3")
    with pytest.raises(sk.InputError, match=rf"{message}|numbers or dates"):
        sk.keywords(corpus, along="n")


def test_a_value_can_be_taken_out_of_an_ordering():
    assert len(with_values("2|5|3 or 4").where("n>3", "n!=3 or 4")) == 1


def test_along_numbers_with_commas():
    assert sk.keywords(with_values("950|1,200"), along="n").meta["target"] == "n>=1,200"


def test_months_by_name():
    corpus = with_values("June|April|May", "month")
    assert groups_of(corpus.fields, "month")[0] == ["April", "May", "June"]
    assert len(corpus.where("month>=May")) == len(corpus.where("month>4")) == 2
