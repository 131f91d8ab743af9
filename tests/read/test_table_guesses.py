"""The separator, the header and the text's column: found, or asked for."""

import csv
import io
import random
from contextlib import suppress
from itertools import permutations

import pytest
import xlsxwriter

from spacy_keyness.errors import InputError, OptionError

SOUP, BREAD, NEVER = "The soup was cold, and late.", "The bread was very warm.", "I will not go."


def delimited(rows, delimiter=",", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    return text.getvalue()


def random_text(rng):
    words = ["the", "ferry", "was", "late", "again", "café", "1,000", '"so"', "a|b", "it's", "x;y"]
    gaps = [" "] * 12 + [", ", ", ", "; ", ". ", "\n", "\n\n", "\n\t", " | "]
    length = rng.choice([6, 6, 12, 40, 40, 600])
    text = "".join(rng.choice(words) + rng.choice(gaps) for _ in range(length))
    return f"{text}and so on {rng.choice(['it went', 'it went.', 'it went!', 'did it go?'])}"


def random_table(rng):
    """Titles, a header or None, rows, and the index of the text."""
    columns = {
        "Speaker": lambda: rng.choice(["Ann", "Bob", "Lee, Cy", ""]),
        "Stars": lambda: rng.choice(["1", "4,5", "3", "NA"]),
        "When": lambda: f"2020-01-{rng.randint(10, 28)}",
        "Town": lambda: rng.choice(["Rome", "New York", "Oslo"]),
    }
    names = rng.sample(sorted(columns), rng.randint(0, 4))
    index = rng.randint(0, len(names))
    names.insert(index, rng.choice(["Text", "Review", "Inhalt", "What they said"]))
    make = [columns.get(name, lambda: random_text(rng)) for name in names]
    rows = [[cell() for cell in make] for _ in range(rng.choice([2, 3, 8, 40]))]
    if rng.random() < 0.2:
        return [], None, rows, index
    titles = []
    # Over one column, a title is told from the header only by the header's name.
    if len(names) > 1 or names[0] in ("Text", "Review"):
        titles = rng.choice([[], [], [["Harbour talk"]], [["Talk, 2020; all"], ["Source: us"], []]])
    if rng.random() < 0.5:
        titles = [row + [""] * (len(names) - len(row)) for row in titles]
    return titles, names, rows, index


def test_a_table_reads_back_whole_or_is_refused(read, write):
    rng, tried, refused = random.Random(12), 0, 0
    for _ in range(150):
        titles, header, rows, index = random_table(rng)
        separator, quoting = rng.choice(",;\t|"), rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        for _ in range(2):
            rng.shuffle(rows)
            content = delimited([*titles, *filter(None, [header]), *rows], separator, quoting)
            path, tried = write("a.csv", content), tried + 1
            try:
                found = read(path, raw=True)
            except InputError as error:
                assert "--" in str(error)
                refused += 1
                found = read(
                    path,
                    raw=True,
                    separator=separator,
                    header=len(titles) + 1 if header else 0,
                    text_column=header[index] if header else f"column{index + 1}",
                )
            assert [text.split() for text in found.texts] == [r[index].split() for r in rows], (
                content[:600]
            )
    assert refused < tried / 10


def test_a_damaged_table_gives_documents_or_one_error(read, write):
    rng = random.Random(5)
    for _ in range(200):
        titles, header, rows, _ = random_table(rng)
        rows = [[cell[:40] for cell in row] for row in rows[:4]]
        text = list(delimited([*titles, header or [], *rows], rng.choice(",;\t|")))
        for _ in range(rng.randint(1, 6)):
            start = rng.randrange(len(text) + 1)
            text[start : start + rng.choice([0, 1, 30])] = rng.choice([*',;\t|"\n #', '"\n"', ""])
        options = rng.choice([{}, {}, {"header": rng.randint(0, 4)}, {"separator": " "}])
        with suppress(InputError):
            read(write("a.csv", "".join(text)), skip_bad=rng.random() < 0.5, **options)


def test_no_header_in_any_order(read, write):
    for rows in permutations([["Ann", "Oslo", SOUP], ["Bob", "", BREAD], ["Cy", "Rome", NEVER]]):
        found = read(write("a.csv", delimited(rows)))
        assert found.texts == [row[2] for row in rows]
        assert "no header" in found.said and "text from the column column3" in found.said


def test_a_title_above_long_texts(read, write):
    speech = "One line, of many.\n\n" * 3_000
    rows = [["Harbour speeches"], [], ["Who", "Rede"], ["A", speech], ["B", speech]]
    found = read(write("a.csv", delimited(rows, ";")))
    assert [fields["who"] for fields in found.fields] == ["A", "B"]
    assert found.choices == [
        "text from the column Rede",
        "cells separated by semicolons",
        "1 line above the header left out",
    ]


@pytest.mark.parametrize(
    "content",
    [
        "review\nFirst, we go home.\nThen, we all sleep.",
        'id, text\n1, "First, we go home."\n2, "Then, we all sleep."',
        "stars;said\n4,5;First, we go home.\n3,5;Then, we all sleep.",
        ',type,body\n0,text,"First, we go home."\n1,link,"Then, we all sleep."',
        'v1,v2,,\nham,"First, we go home.",,\nham,"Then, we all sleep.",a,b',
        "sep=:\nn:said\n1:First, we go home.\n2:Then, we all sleep.",
        '# Made by us, by hand, today\nn,said\n1,"First, we go home."\n2,"Then, we all sleep."',
    ],
)
def test_ordinary_tables_need_no_option(read, write, content):
    assert read(write("a.csv", content)).texts == ["First, we go home.", "Then, we all sleep."]


@pytest.mark.parametrize(
    ("content", "options", "texts"),
    [
        ("Ann, we go home now.\nBob, we all go too.", {"separator": "tab"}, 2),
        (
            "3,5;we all go home now as it is late.\n4,5;we go home too with all of us.",
            {"separator": ";"},
            2,
        ),
        ("why is the ferry late\nwe all go home now", {"header": 0}, 2),
        ("Team,What did you like most?\ncrew,We all liked the ferry.", {"header": 1}, 1),
        ("Made by,Ann\nspeaker,speech\nAnn,We all liked the ferry.", {"header": 2}, 1),
    ],
)
def test_two_readings_stop_and_name_the_option(read, write, content, options, texts):
    with pytest.raises(InputError, match=f"--{next(iter(options))}"):
        read(write("a.csv", content))
    assert len(read(write("a.csv", content), **options).texts) == texts


def test_separator_and_header_as_given(read, write, tmp_path):
    path = write("a.csv", f'"Our" notes\nn~said\n1~{SOUP}\n')
    metadata = write("m.csv", "n,town\n1,Oslo\n")
    found = read(path, separator="~", header=2, metadata=metadata, metadata_key="n")
    assert (found.texts, found.fields[0]["town"]) == ([SOUP], "Oslo")
    with pytest.raises(OptionError, match="one character"):
        read(path, separator="~~")
    with pytest.raises(InputError, match="ends above"):
        read(write("b.csv", f"a\n{BREAD}"), header=9)
    with pytest.raises(InputError, match="no row starts at line 2"):
        read(write("b.csv", f"a\n\nb\n{BREAD}"), header=2)
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate([["By", "us"], ["Who", "Said"], ["Ann", SOUP]], 2):
            sheet.write_row(number, 1, row)
    assert read(tmp_path / "a.xlsx", header=4).texts == [SOUP]


@pytest.mark.parametrize(
    ("header", "column"),
    [("Title,Body,References", "Body"), ("Titel,Inhalt,Quelle", None), ("Name,Lied,Title", None)],
)
def test_a_longer_column_is_not_the_text_for_that(read, write, header, column):
    path = write("a.csv", f"{header}\nA tale of a town,{BREAD},{BREAD} {NEVER}\n")
    if column:
        assert read(path).choices == [f"text from the column {column}"]
    else:
        with pytest.raises(InputError, match="--text-column"):
            read(path)


@pytest.mark.parametrize(
    ("header", "column"),
    [
        ("ReviewHeader,ReviewBody", "ReviewBody"),
        ("summary,reviewText", "reviewText"),
        ("WhatWentWell,OtherComments", None),
        ("AnswerText,CommentText", None),
        ("Finding,Context", None),
    ],
)
def test_a_texts_name_may_be_two_words_run_together(read, write, header, column):
    path = write("a.csv", f"{header}\n{NEVER},{BREAD * 20}\n")
    if column:
        assert read(path).choices == [f"text from the column {column}"]
    else:
        with pytest.raises(InputError, match="--text-column"):
            read(path)


def test_the_texts_column_is_judged_by_all_rows(read, write):
    rows = [
        ["id", "good", "bad"],
        *([n, f"{BREAD} So were {n} more.", ""] for n in range(300)),
        [0, "", NEVER],
    ]
    with pytest.raises(InputError, match="good, bad"):
        read(write("a.csv", delimited(rows)))


def test_several_text_columns_and_missing_values(read, write):
    path = write("a.csv", f"Q1,Q2,n\n{BREAD},{NEVER},1\nN/A,{NEVER},2\nnull,NA,3\n")
    found = read(path, text_column=["Q2", "q1"])
    assert found.texts == [f"{NEVER}\n{BREAD}", NEVER]
    assert found.fields[0].keys() == {"id", "n"}
    assert "3 cells" in found.said and "line 4" in found.said
    assert read(path, text_column="Q1", raw=True).texts == [BREAD, "N/A", "null"]


def test_a_repeated_header_is_noted(read, write):
    found = read(write("a.csv", "id,text\n1,one\nid,text\n2,two\n"))
    assert found.texts == ["one", "two"] and "line 3" in found.said
