import random
import time
from io import BytesIO

import docx
import pytest

from spacy_keyness.errors import InputError
from spacy_keyness.read.documents.pdf import join_pages
from spacy_keyness.read.downloads import nexis
from spacy_keyness.read.downloads.references import without_copyright
from spacy_keyness.read.files import File
from spacy_keyness.read.formats import FORMATS
from spacy_keyness.read.log import Log
from spacy_keyness.read.options import ReadOptions
from spacy_keyness.read.reading import Reading

LEXISNEXIS = """
Download Request: Selected Items: 1-3
Terms: ferry

                  1 of 3 DOCUMENTS

                   Saltby Courier

           March 14, 2013 Thursday 11:21 AM GMT
                    Final Edition

EXCLUSIVE: Ferry is
late again

BYLINE: By Ann Other

SECTION: NEWS; Pg. 1

LENGTH: 40 words

HIGHLIGHT: Nobody is surprised.

SKIPPER: The tide was wrong.

UPDATE: It has arrived.

LOAD-DATE: April 2, 2013

LANGUAGE: ENGLISH

CORRECTION:

It was a tug.

            Copyright 2013 Saltby Courier Limited
                   All Rights Reserved

                  Dokument 2 von 3

                     Hafenblatt

               Mittwoch 31. August 2011

Die Fähre kommt

RUBRIK: S. 7 Ausg. 167

LÄNGE: 3 Wörter

Sie ist voll.

GRAFIK: Die Fähre

UPDATE: 2. September 2011

SPRACHE: GERMAN

                  3 of 3 DOCUMENTS

              Copyright 2002 De Haven

                      De Haven

                  24 september 2002

LENGTE: 3 words

KOP: Veerboot

TEKST:

Hij is laat.

TAAL: Dutch
"""
COVER = """Date and Time: Sunday, June 9, 2019 3:58:00 PM JST
Job Number: 90516553
Documents (2)
1. What the storm of March 1953 taught us
Client/Matter: -None-
Timeline: Jan 20, 2017 to Jun 02, 2019
2. No Headline In Original
Client/Matter: -None-
"""
UNI_FIRST = """What the storm of March 1953 taught us
Newstex Blogs
Saltby Courier
May 30, 2014 Friday
Final Edition
Copyright 2014 Saltby Courier All Rights Reserved
Section:\xa0NEWS; Pg. 4
Length:\xa012 words
Byline:\xa0Ann Other
Highlight:\xa0The wall held.
Body
The wall held.
Correction
Nobody asked for one.
PHOTO: The wall (PHOTOGRAPH BY A. Lens)
Graphic
The wall from above
Classification
Language:\xa0ENGLISH
Subject:\xa0FLOODS (93%)
Load-Date:\xa0June 1, 2014
End of Document
"""
UNI_SECOND = """No Headline In Original
Le Port
vendredi 30 août 2013 13:25 GMT
Copyright 2013 Le Port Tous droits réservés
Length:\xa03 words
Body
Le bac arrive.
Related Articles
Le bac part
Load-Date:\xa0September 1, 2013
End of Document
"""
NEXIS_UNI = (COVER + UNI_FIRST + UNI_SECOND).replace("\n", "\n\n")
FACTIVA = """Factiva
Dow Jones
Coast and Country
Ferry late\x20
By Ann Other\x20
1,204 words
2 June 2006
09:15
Saltby Courier
SALT
Late Edition - Final
14
English
(c) 2006 Saltby Courier Ltd
The tide[http://example.org/tide] was wrong.
Saltby Newspapers Ltd.
Document SALT000020060602e26200001
潮
3 字
2018 年 10 月 7 日
Hafenblatt
HAFEN
德文
Copyright 2018 Hafenblatt
Die Fähre kommt.
Sie ist voll.
文件 hafen00020181007eea70005l
Search Summary
Text
ferry
© 2020 Factiva, Inc. All rights reserved.
""".replace("\n", "\n\n")
CODES = [
    ("SE", "Coast"),
    ("HD", "Ferry late"),
    ("WC", "9 mots"),
    ("PD", "29 décembre 2011"),
    ("SN", "Le Port"),
    ("LA", "Français"),
    ("CY", "Le Port SA"),
    ("LP", "The tide was wrong.\n\nIN THE END it came."),
    ("TD", "BY then it was dark.\n\n(c) 2011 Le Port."),
    ("IN", "i74 : Shipping | i75 : Ferries"),
    ("PUB", "Le Port SA"),
    ("AN", "Document PORT000020111229e7ct0015j"),
]
RULE = "_" * 60
PROQUEST = f"""{RULE}

Report Information from ProQuest

{RULE}

Ferry late

Publication info: Saltby Courier ; Saltby [Saltby]28 Dec 2020.

https://www.proquest.com/docview/1

Abstract: The tide was...

Full text: The tide was wrong.
Location: the quay.

Title: a question for the skipper.

He has none.
CREDIT: Ann Other

Subject: Ferries

Title: Ferry late

Author: Other, Ann

Publication title: Saltby Courier; Saltby

Publication date: Dec 28, 2020

ProQuest document ID: 1

{RULE}

Abstract: Tides are studied.

Full text: Not available.

Title: On tides

Publication date: Spring 2010

ProQuest document ID: 2

{RULE}

Database copyright © 2022 ProQuest LLC. All rights reserved.
"""
WEB_OF_SCIENCE = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Other, A
   Else, B
TI Ferries and
   tides
SO MARINE STUDIES
AB Ferries are late. (C) 2015 Elsevier Ltd. All rights reserved.
CR Other A, 1990, J INVENT RES
PY 2015
ER

PT J
TI No abstract
ER

EF
"""
RIS = """Provider: Somebody

1.
TY  - JOUR
AU  - Other, A
AU  - Else, B
T1  - Ferries and tides
JF  - MARINE STUDIES
Y1  - 2015/03//
N2  - Ferries are
late. © 2015 The Authors.
N1  - Cited By: 3
ER  -

2.
TY  - BOOK
TI  - No abstract
AB  - [No abstract available]
ER  -
"""
PUBMED = """
PMID- 1
DP  - 2015 Mar 3
TI  - Ferries and
      tides
AB  - Ferries are late.
CI  - Copyright (c) 2015 Elsevier B.V.
FAU - Other, Ann
AU  - Other, A
AU  - Else, B
JT  - MARINE STUDIES

PMID- 2
TI  - No abstract
"""
GUTENBERG = """The Project Gutenberg eBook of The Last Ferry

Title: The Last Ferry
       A Tale

Author: A. N. Other

Release date: June 27, 2008 [eBook #11]

*** START OF THIS PROJECT GUTENBERG EBOOK THE LAST
FERRY ***

Produced by A. Volunteer and the Online
Distributed Proofreading Team

[Illustration: "Late!"

[_Copyright 1894._]]

The ferry was late.[Footnote 1: As ever.]

Produced by the tide, the delay grew.

End of Project Gutenberg's The Last Ferry, by A. N. Other

*** END OF THIS PROJECT GUTENBERG EBOOK THE LAST FERRY ***

Donate to the Project Gutenberg Literary Archive Foundation.
"""
BOOK = "The ferry was late. As ever.]\nProduced by the tide, the delay grew."
SMALL_PRINT = """*The Project Gutenberg Etext of The Last Ferry, by Other*

***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***
You may have a refund.
*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*

This etext was prepared by A. Volunteer.

The ferry was late.

End of The Project Gutenberg Etext of The Last Ferry
"""
IRAMUTEQ = """**** *place_coast *Year_2011 *topic_sea *topic_sea_wall
-*theme_boats
The ferry was late.
**** *place_inland
The herd came home.
"""
HEADED = """<Student ID: 700>
<Student 1>
<Country: NOR>
</Student 1>
<Exam: >
<End Header>

<Name> took the ferry.
<Student ID: 701>
<Country: SWE>
The herd came home.
"""
SAMPLES = [
    ("nexis", LEXISNEXIS),
    ("nexis", NEXIS_UNI),
    ("factiva", FACTIVA),
    ("factiva", "".join(f"{code}\n\n{value}\n\n" for code, value in CODES)),
    ("proquest", PROQUEST),
    ("wos", WEB_OF_SCIENCE),
    ("ris", RIS),
    ("ris", PUBMED),
    ("gutenberg", GUTENBERG),
    ("gutenberg", SMALL_PRINT),
    ("iramuteq", IRAMUTEQ),
    ("headed", HEADED),
]
NAMES = sorted({name for name, _ in SAMPLES})


def column(found, name):
    return [fields.get(name) for fields in found.fields]


def unwrap(name, text, file_name="a.txt"):
    file = File(file_name, file_name, file_name[-4:], BytesIO)
    return list(FORMATS[name].unwrap(text, file, Reading(ReadOptions(), Log())))


def word_file(text):
    document, saved = docx.Document(), BytesIO()
    for line in text.splitlines():
        document.add_paragraph(line)
    document.save(saved)
    return saved.getvalue()


def web_page(text):
    blocks = (block.replace("\n", "<br>") for block in text.split("\n\n"))
    return '<html><meta charset="utf-8">' + "".join(f"<p>{block}</p>" for block in blocks)


@pytest.mark.parametrize(("name", "form"), [("a.TXT", str), ("a.html", web_page)])
def test_lexisnexis(read, write, name, form):
    found = read(write(name, form(LEXISNEXIS)))
    assert found.texts == [
        "EXCLUSIVE: Ferry is late again\nNobody is surprised.\n"
        "SKIPPER: The tide was wrong.\nUPDATE: It has arrived.",
        "Die Fähre kommt\nSie ist voll.",
        "Veerboot\nHij is laat.",
    ]
    assert column(found, "date") == ["2013-03-14", "2011-08-31", "2002-09-24"]
    assert column(found, "source") == ["Saltby Courier", "Hafenblatt", "De Haven"]
    assert column(found, "author") == ["Ann Other", None, None]
    assert column(found, "section") == ["NEWS", None, None]
    assert column(found, "language") == ["ENGLISH", "GERMAN", "Dutch"]
    assert "Nexis download, 3 articles; headers left out" in found.choices


def test_nexis_uni(read, write):
    found = read(write("Files (2).DOCX", word_file(COVER + UNI_FIRST + UNI_SECOND)))
    assert found.texts == [
        "What the storm of March 1953 taught us\nThe wall held.\nCorrection\nNobody asked for one.",
        "Le bac arrive.",
    ]
    assert column(found, "date") == ["2014-05-30", "2013-08-30"]
    assert column(found, "source") == ["Saltby Courier", "Le Port"]
    assert column(found, "language") == ["ENGLISH", None]


def test_nexis_uni_with_an_article_to_a_file_and_their_list(read, write, tmp_path):
    for name, text in {"a": UNI_FIRST, "b": UNI_SECOND, "Files (2)_doclist": COVER}.items():
        write(f"{name}.docx", word_file(text))
    found = read(tmp_path)
    assert found.ids == ["a.docx", "b.docx"]
    assert "Nexis download, 2 articles; headers left out" in found.choices
    assert "doclist" in found.said


def test_an_article_of_nexis_uni_may_hold_the_older_number_line():
    parts = unwrap("nexis", NEXIS_UNI.replace("Le bac arrive.", "1 of 2 DOCUMENTS"))
    assert [record["source"] for _, record in parts] == ["Saltby Courier", "Le Port"]


def test_a_pdf_repeats_the_headline_on_each_page():
    title = "What the storm of March 1953 taught us about the\nwall"
    first = f"{title}\nSaltby Courier\nMay 30, 2014\nCopyright 2014 Saltby\nLength: 6 words\nBody"
    second = f"Page 2 of 2\n{title[:-5]}....\nuntil noon.\nLoad-Date: June 1, 2014\nEnd of Document"
    text = join_pages([first + "\nThe wall held", second])
    assert nexis.is_nexis(text)
    [(body, record)] = unwrap("nexis", text, "a.pdf")
    assert body.split() == [*title.split(), "The", "wall", "held", "until", "noon."]
    assert record["source"] == "Saltby Courier"


def test_factiva_without_codes(read, write):
    found = read(write("a.html", web_page(FACTIVA)))
    assert found.texts == ["Ferry late\nThe tide was wrong.", "潮\nDie Fähre kommt.\nSie ist voll."]
    assert column(found, "date") == ["2006-06-02", "2018-10-07"]
    assert column(found, "source") == ["Saltby Courier", "Hafenblatt"]
    assert column(found, "section") == ["Coast and Country", None]
    assert column(found, "author") == ["Ann Other", None]
    assert column(found, "language") == ["English", "德文"]


def test_a_factiva_file_that_was_cut_short_keeps_its_last_article(read, write):
    found = read(write("a.txt", FACTIVA.partition("Sie ist")[0]))
    assert found.texts[1] == "潮\nDie Fähre kommt."


@pytest.mark.parametrize("between", ["\n\n", " "])
def test_factiva_with_codes(read, write, between):
    found = read(write("a.txt", "".join(f"{code}{between}{value}\n\n" for code, value in CODES)))
    assert found.texts == [
        "Ferry late\nThe tide was wrong.\nIN THE END it came.\nBY then it was dark."
    ]
    expected = {"date": "2011-12-29", "source": "Le Port", "section": "Coast"}
    assert expected.items() <= found.fields[0].items()


def test_proquest(read, write):
    found = read(write("a.txt", PROQUEST))
    assert found.texts == [
        "Ferry late\nThe tide was wrong.\nLocation: the quay.\n"
        "Title: a question for the skipper.\nHe has none.",
        "On tides\nTides are studied.",
    ]
    assert column(found, "date") == ["2020-12-28", "2010"]
    assert column(found, "source") == ["Saltby Courier", None]


@pytest.mark.parametrize("name", ["a.txt", "a.ris"])
@pytest.mark.parametrize("text", [WEB_OF_SCIENCE, RIS, PUBMED], ids=["wos", "ris", "pubmed"])
def test_references(read, write, name, text):
    found = read(write(name, text.replace("\n", "\r\n")))
    assert found.texts == ["Ferries and tides\nFerries are late.", "No abstract"]
    expected = {"year": "2015", "author": "Other, A; Else, B", "source": "MARINE STUDIES"}
    assert expected.items() <= found.fields[0].items()


@pytest.mark.parametrize(
    "abstract",
    [
        "Ferries are late. © 2018 The Authors. Marine Studies © 2018 Saltby Society",
        "Ferries are late. © IAWF 2016.",
        "Ferries are late.(c) 2006 Elsevier Ltd. All rights reserved.",
        "Ferries are late. Crown Copyright (C) 2010 Published by Elsevier B.V.",
        "Ferries are late. Published by Elsevier Inc.",
        "Ferries are late. (PsycInfo Database Record (c) 2021 APA, all rights reserved)",
        "Ferries are late. [ABSTRACT FROM AUTHOR] Copyright of Tides is the property of Saltby.",
        "© 2016 Elsevier B.V. All rights reserved. Ferries are late.",
        "© 2016 Elsevier Ltd Ferries are late.",
    ],
)
def test_a_publishers_sentences_are_no_part_of_an_abstract(abstract):
    assert without_copyright(abstract) == "Ferries are late."


@pytest.mark.parametrize(
    "abstract",
    [
        "Books are copied. Copyright law is old. Copyright holders object.",
        "We coded it in NVivo© and counted.",
        "We asked (a) crews, (b) skippers. (c) 2000 passengers were asked too.",
    ],
)
def test_an_abstract_may_speak_of_copyright(abstract):
    assert without_copyright(abstract) == abstract


@pytest.mark.parametrize(("name", "form"), [("a.txt", str), ("a.html", web_page)])
def test_gutenberg(read, write, name, form):
    found = read(write(name, form(GUTENBERG)))
    assert found.texts == [BOOK]
    assert column(found, "author") == ["A. N. Other"]
    assert column(found, "date") == [None]


def test_gutenberg_with_the_small_print_first(read, write):
    found = read(write("a.txt", SMALL_PRINT))
    assert found.texts == ["The ferry was late."]
    assert (column(found, "title"), column(found, "author")) == (["The Last Ferry"], ["Other"])


def test_gutenberg_books_that_were_joined_or_lost_their_header(read, write):
    found = read(write("a.txt", GUTENBERG + GUTENBERG.replace("Last", "First")))
    assert found.texts == [BOOK, BOOK]
    assert column(found, "title") == ["The Last Ferry A Tale", "The First Ferry A Tale"]
    headless = "Tide. " * 400 + GUTENBERG[GUTENBERG.index("The ferry was") :]
    assert read(write("b.txt", headless)).texts == ["Tide. " * 400 + BOOK]


def test_iramuteq(read, write):
    found = read(write("a.txt", IRAMUTEQ))
    assert found.texts == ["The ferry was late.", "The herd came home."]
    assert column(found, "place") == ["coast", "inland"]
    assert column(found, "topic") == ["sea; sea_wall", None]
    assert column(found, "year") == ["2011", None]


def test_headers_in_angle_brackets():
    first, second = unwrap("headed", HEADED)
    assert first == ("<Name> took the ferry.", {"student id": "700", "country": "NOR", "exam": ""})
    assert second == ("The herd came home.\n", {"student id": "701", "country": "SWE"})


@pytest.mark.parametrize(("name", "text"), SAMPLES, ids=range(len(SAMPLES)))
def test_each_has_one_signature_and_raw_overrides_it(read, write, name, text):
    assert [other for other in NAMES if FORMATS[other].recognises(text)] == [name]
    path = write("a.txt", text)
    assert "--raw" in read(path).said
    assert len(read(path, raw=True).texts) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Project Gutenberg's books start with '*** START OF THE PROJECT GUTENBERG EBOOK'.\n",
        "My essay\n\n358 words\n\n2 June 2006\n\nThe ferry was late.\n\nEnd of Document\n",
        "1 of 8 DOCUMENTS\n\nwas all that the clerk had found.\n",
        "**** *Really* good, said the review.\n",
        "<https://example.org>\n\nThe ferry was late.\n",
        "PT B was the second boat.\nTY - that is, thank you.\n",
        f"{RULE}\n\nTitle: The ferry\n\nFull text: It was late.\n",
        *("A paper quotes a download.\n" * 300 + text for _, text in SAMPLES[:8]),
    ],
    ids=lambda text: text[-20:],
)
def test_prose_is_no_download(text):
    assert not [name for name in NAMES if FORMATS[name].recognises(text)]


@pytest.mark.parametrize("name", NAMES)
def test_a_format_that_does_not_fit_is_refused(read, write, name):
    with pytest.raises(InputError, match=r"a\.txt has no .* --raw"):
        read(write("a.txt", "The ferry was late.\n"), input_format=name)


def test_damaged_downloads_are_read_or_refused():
    rng = random.Random(12)
    for name, text in SAMPLES * 100:
        lines = text.split("\n")
        for _ in range(rng.randint(1, 6)):
            at, other = rng.randrange(len(lines)), rng.choice(lines)
            lines[at : at + rng.choice([0, 1, 9])] = [other[: rng.choice([0, 4, 200])]]
        try:
            assert unwrap(name, "\n".join(lines), rng.choice(["a.txt", "a.pdf"]))
        except InputError as error:
            assert "\n" not in str(error)


@pytest.mark.parametrize("filler", [" ", "\n", "1", "a"])
def test_long_runs_take_linear_time(filler):
    start = time.process_time()
    for name, text in SAMPLES:
        middle = text.index("\n", len(text) // 2)
        long = text[:middle] + filler * 50_000 + text[middle:]
        FORMATS[name].recognises(long)
        unwrap(name, long)
    assert time.process_time() - start < 3


def test_it_is_stated_that_abstracts_lose_their_copyright_lines(read, write):
    record = "TY  - JOUR\nTI  - Tides\nAB  - Boats came home. © 2018 Quay Press.\nER  - \n"
    found = read(write("a.ris", record))
    assert found.texts == ["Tides\nBoats came home."] and "copyright lines" in found.choices[0]
