import random
import textwrap
import unicodedata

import pytest
import spacy
from corpora import addresses

from spacy_keyness.errors import InputError
from spacy_keyness.text.docs import docs_to_tokens
from spacy_keyness.text.normalise import (
    check_runs,
    even_out,
    even_out_token,
    line_breaks,
    unsegmented,
)
from spacy_keyness.text.tokens import PARAGRAPH_END

CHINESE = "我们必须坚持改革开放，推动经济高质量发展。人民生活水平不断提高，2008年北京举办了奥运会。"


def wrapped(text, width):
    lines = text.split("\n")
    return "\n".join(textwrap.fill(line, width, break_long_words=False) for line in lines)


def as_word_types_it(text):
    text = text.replace(' "', " “").replace('"', "”").replace("'", "’").replace("...", "…")
    return text.replace(" -- ", " – ").replace(" - ", " – ").replace("--", "—")


WAYS_TO_SAVE = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "crlf twice": lambda text: text.replace("\n", "\r\r\n"),
    "wrapped": lambda text: wrapped(text, 72),
    "wrapped narrowly with crlf": lambda text: wrapped(text, 23).replace("\n", " \r\n"),
    "word": as_word_types_it,
    "nfd": lambda text: unicodedata.normalize("NFD", text),
    "no-break spaces": lambda text: text.replace(" the ", "\xa0the\u202f"),
    "invisible": lambda text: (
        "\ufeff" + text.replace("on", "o\u200bn\u00ad").replace("é", "é\u200d")
    ),
    "controls": lambda text: text.replace("ti", "t\x00i\x9d") + "\x1a",
    "surrogates": lambda text: text.replace("er", "e\udc80r"),
    "ligatures": lambda text: text.replace("fi", "ﬁ"),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_how_a_text_was_saved_makes_no_difference(way):
    text = "\n\n".join(row["text"][:12_000].replace("\n", "\n\n") for row in addresses()[::12])
    text += '\n\nA naïve café--so well-to-do - and low- and middle-income... isn\'t "it"?'
    assert even_out(WAYS_TO_SAVE[way](text)) == even_out(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" \n\t ", ""),
        ("  one\ttwo\nthree \n \n\n four\u2029five ", "one two three\nfour\nfive"),
        ("middle-\nclass and black-\nand-white", "middle-class and black-and-white"),
        ("low-\nand middle-income, 10- to 20-year", "low- and middle-income, 10- to 20-year"),
        ("Ein- und Ausgang", "Ein- und Ausgang"),
        ("govern\u00ad\nment", "government"),
        ("word-\n\nNext", "word-\nNext"),
        ("yes—no, 1990–91, –5", "yes -- no, 1990-91, -5"),
        ("see https://xn--bcher-kva.example/a--b", "see https://xn--bcher-kva.example/a--b"),
        ("don´t", "don't"),
        pytest.param(
            "x" + "\u0323\u0301" * 500_000, "x" + "\u0323" * 15 + "\u0301" * 15, id="accents"
        ),
        ("ភាសា\u200bខ្មែរ", "ភាសា ខ្មែរ"),
        ("他说——好……走", "他说——好……走"),
        ("我们 喜欢 北京\n他们 喜欢 上海", "我们 喜欢 北京 他们 喜欢 上海"),
    ],
)
def test_evening_out(text, expected):
    assert even_out(text) == expected


@pytest.mark.parametrize("word", ["می\u200cخواهم", "क्\u200dष", "👩\u200d💻"])
def test_joiners_stay_where_they_are_spelling(word):
    assert even_out(word) == even_out_token(word) == word


@pytest.mark.parametrize("width", [7, 10, 31])
def test_wrapping_splits_no_chinese_word(width):
    lines = [CHINESE[start : start + width] for start in range(0, len(CHINESE), width)]
    assert even_out("\r\n".join(lines)) == CHINESE


def test_any_text_comes_out_in_the_shape_that_annotators_expect():
    generator = random.Random(0)
    spaces = [chr(code) for code in range(0x3001) if chr(code).isspace()]
    alphabet = [*spaces, *"ab1--–—….'’中é\u0301\u200b\u200d\u00ad\x00\ud800" * 2]
    for _ in range(3000):
        text = "".join(generator.choices(alphabet, k=generator.randrange(14)))
        even = even_out(text)
        assert even == "\n".join(
            " ".join(line.split()) for line in even.split("\n") if line.strip()
        )
        assert unicodedata.is_normalized("NFC", even)
        assert [even.count(letter) for letter in "b1中"] == [
            text.count(letter) for letter in "b1中"
        ]


def test_tokens():
    tokens = ["’s", "\xa0", "\x00", "ﬁne", "—", "New\nYork"]
    assert [even_out_token(token) for token in tokens] == ["'s", "", "", "fine", "--", "New York"]
    gaps = ["\n\n", "\r\n \r\n", "\u2029", "\r\n", "\n  "]
    assert [line_breaks(gap) > 1 for gap in gaps] == [True, True, True, False, False]


@pytest.mark.parametrize(
    "run", ["https://example.org/?q=" + "ab%20" * 900, "iVBORw0K9Go3" * 90_000, "=" * 5000]
)
def test_a_long_address_blob_or_rule_is_cut_and_its_neighbours_kept(run):
    even = even_out(f"see <{run}>, then go")
    assert even == f"see <{run[:200]}>, then go"
    check_runs(even, "en", "page.txt")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_limit_on_a_run(lang):
    check_runs(even_out("one\n\n" + "a" * 1000 + " two"), lang, "fine.txt")
    for length in (1001, 1_000_000):
        with pytest.raises(InputError, match=rf"blob\.txt has {length:,} characters .* 1,000"):
            check_runs(even_out("one " + "a" * length + "\n\ntwo"), lang, "blob.txt")


@pytest.mark.parametrize(
    ("text", "lang"),
    [(CHINESE, "zh"), ("私は毎日学校へ行きます。", "ja"), ("ฉันชอบกินข้าวผัดกับไข่ดาวทุกวัน", "th")],
)
def test_text_without_spaces_needs_its_segmenter(text, lang):
    check_runs(text * 20_000, lang, "long.txt")
    assert unsegmented(text, lang) is None and unsegmented(text, "en").lang == lang


def test_a_quotation_in_chinese_does_not_stop_an_english_text():
    assert unsegmented("He spoke at length of reform. " * 40 + CHINESE, "en") is None


LONG = "It was a long evening, and the talk went on. " * 5 + "Then it ended."
STORY = ["Chapter 1", LONG, '"Yes," she said.', f"{LONG} {LONG}", "No", "The end."]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n  "])
def test_a_paragraph_to_a_line_is_as_with_blank_lines(line_end):
    assert even_out(line_end.join(STORY)) == "\n".join(STORY)
    for row in addresses()[::24]:
        paragraphs = [line for line in row["text"].split("\n") if line.strip()]
        assert even_out(line_end.join(paragraphs)) == even_out("\n\n".join(paragraphs))


@pytest.mark.parametrize(
    ("text", "paragraphs"),
    [
        ("\n".join(STORY), 6),
        ("\r\n".join(STORY) + "\r\n", 6),
        ("\n\n" + wrapped(LONG, 60) + "\n\n" + "\n".join(STORY), 7),
        (wrapped(LONG * 9, 200), 1),
        ("Roses are red,\nviolets are blue.\n" * 20, 1),
        (wrapped(LONG, 60) + "\nhttps://example.org/" + "ab/" * 80 + "\nand so on.", 1),
        (wrapped(LONG * 20, 60) + "\n" + LONG + "\n" + wrapped(LONG * 20, 60), 1),
        (("word " * 14 + "govern\u00ad\nment ") * 3 + "ends.\nMore.", 1),
    ],
    ids=["lines", "crlf", "mixed", "wide", "verse", "address", "one long line", "soft hyphens"],
)
def test_texts_and_docs_have_the_same_paragraphs(text, paragraphs):
    assert even_out(text).count("\n") + 1 == paragraphs
    docs = list(spacy.blank("en").pipe([text, "A short\nline.", text]))
    assert (docs_to_tokens(docs)[0].ids == PARAGRAPH_END).sum() == 2 * paragraphs + 1
