import pytest
from corpora import SHARED, needs_shared

from spacy_keyness.annotate.pipelines import Pipeline
from spacy_keyness.text.corrections import correct_lemmas


def lemmas(annotator, text, lang):
    tokens = annotator.annotate([text])
    types = correct_lemmas(tokens.types, lang)
    return " ".join(types[number][1] for number in tokens.ids[:-1])


@pytest.fixture(scope="module")
def english():
    return Pipeline().open()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Taxes on taxis mean higher taxes", "tax on taxi mean high tax"),
        ("The media ignore the data on politics", "the media ignore the data on politics"),
        ("more jobs in a worse economy", "more job in a bad economy"),
        ("She leaves the leaves", "she leave the leaf"),
        ("It means better means", "it mean good means"),
        ("They could've installed it while singing", "they could have install it while sing"),
    ],
)
def test_english(english, text, expected):
    assert lemmas(english, text, "en") == expected


def test_german_punctuation_and_pronouns():
    types = [(",", "--", "PUNCT", "$,"), ("la", "--", "X", "FM"), ("uns", "sich", "PRON", "PPER")]
    assert [entry[1] for entry in correct_lemmas(types, "de")] == [",", "la", "wir"]


def test_names_untagged_text_and_other_languages_stay():
    types = [("", "", "", "<p>"), ("taxes", "", "", ""), ("Leaves", "Leaves", "PROPN", "NNP")]
    assert correct_lemmas(types, "en") == types
    french = [("taxes", "taxe", "NOUN", "NOUN")]
    assert correct_lemmas(french, "fr") == french


@needs_shared
def test_corrections_bring_lemmas_nearer_to_the_treebank(english):
    lines = (SHARED / "tagged" / "en_ewt-ud-dev.conllu").read_text("utf-8").split("\n")
    rows = [line.split("\t") for line in lines if line[:1].isdigit()]
    gold = {(row[1], row[2].lower()) for row in rows}
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    tokens = english.annotate([" ".join(text.split()) for text in texts])
    mended = broken = 0
    for old, new in zip(tokens.types, correct_lemmas(tokens.types, "en"), strict=True):
        was, now = ((old[0], entry[1].lower()) in gold for entry in (old, new))
        mended += now and not was
        broken += was and not now
    assert mended >= 15
    assert broken <= mended / 5
