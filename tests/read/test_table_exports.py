"""Tables as Scopus, Web of Science and Qualtrics write them."""

import csv
import io
import json

import pytest
import xlsxwriter

from spacy_keyness.errors import InputError

ABSTRACT, ANSWER = "We count the ferries that sail.", "The crew was very kind."


@pytest.fixture
def saved(write):
    def saved(name, rows):
        if name.endswith(".xlsx"):
            with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as workbook:
                sheet = workbook.add_worksheet()
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
            return write(name, data.getvalue())
        is_csv = name.endswith(".csv")
        csv.writer(text := io.StringIO(), delimiter="," if is_csv else "\t").writerows(rows)
        return write(name, text.getvalue().encode("utf-8-sig" if is_csv else "utf-16"))

    return saved


@pytest.mark.parametrize(
    ("name", "header", "service"),
    [
        ("a.csv", "Authors,Title,Year,Abstract,References,Conference date", "Scopus"),
        ("a.txt", "PT,TI,PY,AB,ID,UT", "Web of Science"),
        (
            "a.xlsx",
            "Publication Type,Article Title,Publication Year,Abstract,Addresses,Publication Date",
            "Web of Science",
        ),
    ],
)
def test_title_and_abstract_are_a_records_text(read, saved, name, header, service):
    rows = [
        header.split(","),
        ["J", "Ferries", "2015", ABSTRACT, "Other, A long work; " * 9, "2001-02-03"],
        ["J", "Tides", "2016", "[No abstract available]", "", ""],
    ]
    found = read(saved(name, rows))
    assert found.texts == [f"Ferries\n{ABSTRACT}", "Tides"]
    assert [(f["id"], f["title"], f["year"], f["date"]) for f in found.fields] == [
        (f"{name}:1", "Ferries", "2015", "2015"),
        (f"{name}:2", "Tides", "2016", "2016"),
    ]
    assert f"{service} export, 2 records; copyright lines left out" in found.choices
    assert read(saved(name, rows), text_column=rows[0][3]).texts == [ABSTRACT]
    assert read(saved(name, rows), raw=True).texts[1] == "Tides\n[No abstract available]"


NAMES = ["StartDate", "ResponseId", "Q1", "Q2", "Q3"]
WORDING = ["Start Date", "Response ID", "Your team?", "What did you like?", "What was bad?"]
IDS = [
    json.dumps({"ImportId": n}) for n in ["startDate", "_recordId", "QID1", "QID2_TEXT", "Q_TEXT"]
]
RESPONSES = [
    ["2021-03-01 10:00:00", "R_a", "crew", ANSWER, ""],
    ["2021-03-02 10:00:00", "R_b", "cooks", "N/A", ""],
]


@pytest.mark.parametrize(
    ("name", "above"),
    [
        ("a.csv", [NAMES, WORDING, IDS]),
        ("a.tsv", [NAMES, WORDING, IDS]),
        ("a.xlsx", [NAMES, WORDING]),
        ("a.csv", [NAMES, IDS]),
        ("a.csv", [NAMES]),
        ("a.csv", [["V1", "V2", *NAMES[2:]], ["ResponseID", "ResponseSet", *WORDING[2:]]]),
    ],
)
def test_a_surveys_header_rows_are_no_answers(read, saved, name, above):
    found = read(saved(name, [*above, *RESPONSES]))
    assert (found.texts, found.fields[0]["q1"]) == ([ANSWER], "crew")
    assert ("Qualtrics" in found.said) == (len(above) > 1)


def test_several_open_questions(read, saved):
    path = saved("a.csv", [NAMES, WORDING, IDS, [*RESPONSES[0][:4], "Rain"]])
    with pytest.raises(InputError, match=r"q2 \('What did you like\?'\), q3.*--text-column"):
        read(path)
    assert read(path, text_column=["Q2", "Q3"]).texts == [f"{ANSWER}\nRain"]
    assert read(path, header=2, text_column="What was bad?").texts == ["Rain"]
    assert len(read(path, text_column="Q2", raw=True).texts) == 3
