import csv
import datetime
import io
import json
import random

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from spacy_keyness.errors import InputError

TEXTS = ['We said "no", and left.', "Taxes; and more taxes to pay.", "No"]
ROWS = [
    ["Ann", datetime.date(2020, 1, 2), 1, TEXTS[0]],
    ["Bob", datetime.date(2020, 3, 25), 2, TEXTS[1]],
    ["Cy", datetime.date(2021, 4, 5), None, TEXTS[2]],
]
HEADER = ["Speaker", "Date", "Term", "Speech"]
FIELDS = [
    {"speaker": "Ann", "term": "1", "date": "2020-01-02", "year": "2020", "month": "2020-01"},
    {"speaker": "Bob", "term": "2", "date": "2020-03-25", "year": "2020", "month": "2020-03"},
    {"speaker": "Cy", "date": "2021-04-05", "year": "2021", "month": "2021-04"},
]


def delimited(rows, delimiter=",", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    return text.getvalue()


def check(found):
    assert found.texts == TEXTS
    assert [{k: v for k, v in fields.items() if k != "id"} for fields in found.fields] == FIELDS


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", [[], [["My speeches", "", "", ""], []], [["From", "me"], ["x"]]])
def test_delimiters_titles_and_empty_rows(read, write, delimiter, above):
    rows = [*above, HEADER, ROWS[0], [], [""] * 4, *ROWS[1:]]
    check(read(write("a.csv", delimited(rows, delimiter))))


def test_other_files_and_frames(read, write, tmp_path):
    frame = pl.DataFrame(ROWS, schema=HEADER, orient="row")
    frame.write_parquet(tmp_path / "a[1].parquet")
    frame.write_ndjson(tmp_path / "a.jsonl")
    frame.write_json(tmp_path / "a.json")
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        workbook.add_worksheet("About").write(0, 0, "Our data")
        sheet = workbook.add_worksheet("Data")
        sheet.write(0, 1, "A title")
        frame.write_excel(workbook, sheet, position="B3")
    write("a.txt", delimited([HEADER, *ROWS], "\t").encode("utf-16"))
    for source in [frame, frame.lazy(), pd.DataFrame(ROWS, columns=HEADER), *tmp_path.iterdir()]:
        check(read(source))


def test_sheets_with_the_same_columns_are_all_read(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        for name in ("left", "right"):
            workbook.add_worksheet(name).write_column(0, 0, ["Text", "Some words."])
    assert [fields["sheet"] for fields in read(tmp_path / "a.xlsx").fields] == ["left", "right"]


def test_a_far_off_cell_is_refused(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(InputError, match="XFD"):
        read(tmp_path / "a.xlsx")


def test_any_text_survives_any_delimiter(read, write):
    rng = random.Random(2)
    pieces = ["word", "more words", ", ", ";", '"', "\n", "\n\t", "|", " ", "é", "# "]
    for _ in range(200):
        texts = [
            "x".join(rng.choices(pieces, k=rng.randint(2, 30))) for _ in range(rng.randint(1, 8))
        ]
        rows = [["id", "text", "group"], *([n, text, "a"] for n, text in enumerate(texts))]
        if rng.random() < 0.5:
            rows = [row[:2] for row in rows]
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        found = read(write("a.csv", delimited(rows, rng.choice(",;\t"), quoting)))
        assert [text.split() for text in found.texts] == [text.split() for text in texts]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_cells_that_hold_whole_books(read, write, delimiter):
    book = 'One line, of "many" in it.\n' * 8_000
    rows = [["id", "text", "group"], [1, book, "a"], [2, book, "b"]]
    found = read(write("a.csv", delimited(rows, delimiter, csv.QUOTE_ALL)))
    assert [len(text.split()) for text in found.texts] == [48_000, 48_000]


def test_tabs_with_no_quoting(read, write):
    found = read(write("a.tsv", 'id\ttext\n1\t"Open only\n2\tplain\n3\tshut only"\n'))
    assert found.texts == ['"Open only', "plain", 'shut only"']


REVIEWS = ['It said "no", twice.', "Fine.", 'A 7" screen', "Loud\tand clear", 'The "best" one']


@pytest.mark.parametrize("damaged", ['"Never shut', '"Half" quoted', '"'])
@pytest.mark.parametrize("place", range(len(REVIEWS) + 1))
def test_one_open_quotation_changes_no_other_row(read, write, damaged, place):
    lines = delimited([["id", "text"], *enumerate(REVIEWS)], "\t").splitlines()
    lines.insert(place + 1, f"9\t{damaged}")
    found = read(write("a.tsv", "\n".join(lines)))
    texts = [" ".join(text.split()) for text in REVIEWS]
    assert found.texts == [*texts[:place], damaged, *texts[place:]]
    assert f"a.tsv, line {place + 2}." in found.said


def test_two_stray_marks_among_quoted_cells_swallow_no_row(read, write):
    found = read(write("a.tsv", 'id\ttext\n1\t"a ""b"""\n2\t"Open\n3\tplain\n4\tshut"\n'))
    assert found.texts == ['a "b"', '"Open', "plain", 'shut"'] and "line 3" in found.said


def test_an_open_quotation_among_cells_of_several_lines_is_an_error(read, write):
    with pytest.raises(InputError, match="line 2: a quoted cell"):
        read(write("a.tsv", 'id\ttext\n1\t"Open\n2\t"two\nlines"\n3\tplain\n'))


def test_quotation_marks_stay_where_most_are_not_around_cells(read, write):
    texts = ['"Go," she said.', '"No."', '"Why" is the question.']
    found = read(write("a.tsv", "id\ttext\n" + "".join(f"1{len(t)}\t{t}\n" for t in texts)))
    assert (found.texts, found.notes) == (texts, [])


def test_one_column_and_no_header(read, write):
    texts = ["First, we go home.", "Then, we all sleep."]
    assert read(write("a.csv", "\n".join(["text", *texts]))).texts == texts
    assert read(write("b.csv", delimited([[text] for text in texts]))).texts == texts
    found = read(write("c.tsv", f"ham\t{texts[0]}\nspam\t{texts[1]}"))
    assert (found.texts, found.fields[0]["column1"]) == (texts, "ham")


def test_two_columns_that_could_be_the_text(read, write):
    path = write("a.csv", "Pros,Cons\nit is very good,it costs too much\n")
    with pytest.raises(InputError, match=r"pros, cons.*--text-column"):
        read(path)
    assert read(path, text_column="CONS").texts == ["it costs too much"]
    with pytest.raises(InputError, match="Did you mean 'cons'"):
        read(path, text_column="con")


def test_a_mistyped_text_column_is_taken_for_a_column_of_text(read, write):
    path = write("a.csv", "ReviewID,ReviewBody\nR1,it costs too much\n")
    with pytest.raises(InputError, match="Did you mean 'reviewbody'"):
        read(path, text_column="Review")


def test_rows_with_no_text_and_repeated_ids_are_noted(read, write):
    found = read(write("a.csv", "id,text\n7,one\n8,\n7,two\n"))
    assert found.ids == ["7", "7~2"]
    assert "line 3" in found.said and "7~2" in found.said


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,text\n1,one\n2,two,three\n4,four\n"),
        ("a.jsonl", '{"text": "one"}\n\n{"text": \n{"text": "four"}'),
    ],
)
def test_a_bad_row_names_its_line(read, write, name, content):
    with pytest.raises(InputError, match="line 3"):
        read(write(name, content))
    found = read(write(name, content), skip_bad=True)
    assert found.texts == ["one", "four"] and "line 3" in found.said


def test_an_open_quotation_never_swallows_rows(read, write):
    with pytest.raises(InputError, match="line 2"):
        read(write("a.csv", 'id,text\n1,"one\n2,two\n'))


@pytest.mark.parametrize(
    "spelling",
    [
        "2008-09-25",
        "2008/9/25",
        "20080925",
        "2008-09-25T10:00:00Z",
        "9/25/2008",
        "25.09.2008",
        "25/9/08 10:00",
        "39716",
        "September 25, 2008",
        "25th Sept 2008",
        "25-Sep-08",
        "Thu Sep 25 10:00:00 +0000 2008",
        "1222336800",
        "25. September 2008 um 15:19",
        "25 de septiembre de 2008",
        "2008年9月25日",
    ],
)
def test_date_spellings(read, write, spelling):
    path = write("a.jsonl", json.dumps({"text": "x", "date": spelling}))
    assert read(path).fields[0]["date"] == "2008-09-25"


def test_day_and_month(read, write):
    path = write("a.csv", "date,text\n01/02/2020,x\n")
    assert "--date-order" in read(path).said
    assert read(path, date_order="mdy").fields[0]["date"] == "2020-01-02"
    late = write("b.csv", "date,text\n" + "01/02/2020,x\n" * 500 + "13/02/2020,x\n")
    assert read(late).fields[0]["date"] == "2020-02-01"
    with pytest.raises(InputError, match="line 3"):
        read(write("c.csv", "date,text\n13/02/2020,x\n02/13/2020,x\n"), date_order="dmy")


def test_dates_in_parts_and_no_dates(read, write):
    assert read(write("a.csv", "year,month,text\n2020,March,x\n")).fields[0]["month"] == "2020-03"
    found = read(write("b.csv", "date,text\nn.d.,x\n"))
    assert "year" not in found.fields[0] and "n.d." in found.said


def test_metadata_is_joined_and_strays_are_reported(read, write, tmp_path):
    for name in ["a/2001-05-06.txt", "a/007.txt", "b/Three.txt", "b/four.txt"]:
        write(name, "Words.")
    write("Metadata.csv", "Party;Doc;Year\nL;a\\2001-05-06.txt;2001\nR;7;1999\nR;three;\nR;gone;\n")
    found = read(tmp_path)
    assert [(f.get("party"), f.get("date")) for f in found.fields] == [
        ("R", "1999"),
        ("L", "2001-05-06"),
        ("R", None),
        (None, None),
    ]
    assert "b/four.txt" in found.said and "'gone'" in found.said


def test_metadata_that_could_mean_two_things(read, write, tmp_path):
    write("c/a/x.txt", "Words.")
    write("c/b/x.txt", "Words.")
    with pytest.raises(InputError, match="whole path"):
        read(tmp_path / "c", metadata=write("m.csv", "file,k\nx.txt,1\n"))
    with pytest.raises(InputError, match="another row"):
        read(tmp_path / "c", metadata=write("m.csv", "file,k\na/x.txt,1\na/x,2\n"))
    found = read(tmp_path / "c", metadata=write("m.csv", "folder,file,k\na,x,1\nb,x,2\n"))
    assert [fields["k"] for fields in found.fields] == ["1", "2"]


def test_metadata_for_rows(read, write):
    found = read(write("a.csv", "id,text\nx,one\n"), metadata=write("m.csv", "id,k\nx,1\n"))
    assert (found.fields, found.notes) == ([{"id": "x", "k": "1"}], [])


def test_tables_about_a_folder_are_not_its_documents(read, write, tmp_path):
    write("a.txt", "Words.")
    write("index.csv", "name,title\na.txt,A long title of a speech\n")
    write("counts.tsv", "the\t9\nof\t5\ncat\t1\n")
    found = read(tmp_path)
    assert found.ids == ["a.txt"]
    assert "index.csv" in found.said and "counts.tsv" in found.said


@pytest.mark.parametrize("text", ["今日は天気がとても良いです", "ខ្ញុំចូលចិត្តអានសៀវភៅ", "วันนี้อากาศดีมาก"])
def test_the_text_column_in_a_script_without_spaces(read, write, text):
    assert read(write("a.csv", f"id,said\n1,{text}\n")).texts == [text]
