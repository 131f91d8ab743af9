"""A lemma with a space in it is one word: Italian *del* is *di il*."""

import pytest
import spacy
from polars.testing import assert_frame_equal
from spacy.tokens import Doc

import spacy_keyness as sk

NLP = spacy.blank("it")
WORDS = {
    "del": ("di il", "ADP"),
    "di": ("di", "ADP"),
    "il": ("il", "DET"),
    "New York": ("New York", "PROPN"),
    **{noun: (noun, "NOUN") for noun in ("governo", "paese", "mare", "porto")},
    ".": (".", "PUNCT"),
}


def doc_of(text):
    words = [word.replace("_", " ") for word in text.split()]
    lemmas, pos = zip(*map(WORDS.get, words), strict=True)
    return Doc(NLP.vocab, words, lemmas=list(lemmas), pos=list(pos))


TARGET = "governo del paese . " * 6 + "porto di New_York . " * 3 + "di il mare ."
REFERENCE = "governo del paese . " * 2 + "mare del porto . " * 4 + "porto di New_York ."
COLUMNS = ["term", "n", "target", "reference", "score"]


def rows(result):
    return {(term, n): (a, b) for term, n, a, b, _ in result.table.select(COLUMNS).rows()}


@pytest.mark.parametrize("options", [{}, {"terms": "phrases"}, {"terms": "ngrams", "n": "1-3"}])
def test_a_saved_list_stands_for_its_corpus(tmp_path, options):
    target, reference = doc_of(TARGET), doc_of(REFERENCE)
    for name, doc in (("target", target), ("reference", reference)):
        sk.freq(doc, top=0, **options).save(tmp_path / f"{name}.tsv")
    asked = {"top": 0, "min_count": 1, "test": "none", **options}
    expected = sk.keywords(target, reference, **asked)
    assert rows(expected)["governo di il paese", 3] == (6, 2)
    if options.get("terms") == "ngrams":
        assert (rows(expected)["di il", 1], rows(expected)["di il", 2]) == ((6, 6), (1, 0))
    for one in (target, tmp_path / "target.tsv"):
        assert rows(sk.keywords(one, tmp_path / "reference.tsv", **asked)) == rows(expected)


def test_a_stop_list_stops_it(tmp_path):
    target, listed = doc_of(TARGET), sk.freq(doc_of(REFERENCE), top=0)
    for stops, kept in ((["di il"], False), (["di", "il"], True)):
        options = {"top": 0, "min_count": 1, "stopwords": stops}
        assert (("di il", 1) in rows(sk.keywords(target, listed, **options))) == kept
        assert (("di il", 1) in rows(sk.keywords(doc_of("mare"), listed, **options))) == kept
        assert ("di il" in sk.freq(listed, **options).table["term"]) == kept


@pytest.mark.parametrize("options", [{}, {"denominator": "matches"}, {"stopwords": ["di il"]}])
def test_the_component_agrees_with_the_library(options):
    nlp = spacy.blank("it")
    component = nlp.add_pipe("keyness", config=options)
    component.set_reference([doc_of(REFERENCE)])
    component.from_bytes(component.to_bytes())
    doc = component(doc_of(TARGET))
    table = sk.keywords(doc, doc_of(REFERENCE), top=0, min_count=1, **options).table
    expected = table.filter(table["target"] > 0).select(COLUMNS).sort("term")
    found = type(table)(doc._.keywords).select(COLUMNS).sort("term")
    assert_frame_equal(found, expected)
    assert found.filter(term="new york").row(0)[:4] == ("new york", 1, 3, 1)


def test_summed_term_counts_cannot_say_where_a_word_ends_and_still_match():
    counts = {"di il": 6, "governo": 2, "paese": 2, "governo di il paese": 2}
    found = rows(sk.keywords(doc_of(TARGET), sk.Counts(counts, attr="lemma"), top=0, min_count=1))
    assert (found["di il", 1], found["governo di il paese", 3]) == ((6, 6), (6, 2))
    assert ("di il", 2) not in found


def test_the_report_finds_its_lines(tmp_path):
    sk.report(doc_of(TARGET), doc_of(REFERENCE), output=tmp_path / "page.html")
    assert '"governo del paese","' in (tmp_path / "page.html").read_text("utf-8")
