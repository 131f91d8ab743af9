"""What format 2 saved must keep opening. These files are never made again."""

import shutil
from pathlib import Path

import spacy

import spacy_keyness as sk
from spacy_keyness.app import themes
from spacy_keyness.app.shelf import Shelf

FORMAT_2 = Path(__file__).with_name("format-2")
MORAL = "It is easy to scorn the things that you cannot have."


def counts(corpus, **options):
    return dict(sk.freq(corpus, top=0, **options).table.select("term", "count").rows())


def test_a_corpus_opens_with_its_fields_trees_and_copies():
    corpus = sk.Corpus.read(FORMAT_2 / "fables.keyness")
    assert corpus.fields.select("animal", "year").rows() == [("fox", "2001"), ("crow", "2002")]
    assert (corpus.words, counts(corpus)["the"], counts(corpus)["sour grape"]) == (40, 7, 1)
    text = str(sk.tag(corpus))
    assert f"# text = {MORAL}" in text and "3\tate\teat\tVERB\tVBD\t_\t0\tROOT" in text
    assert sk.kwic(corpus, "eat").table["match"].to_list() == ["ate"]
    partners = sk.sketch(corpus, "cheese", min_count=1).table
    assert set(partners.filter(relation="object of")["partner"]) == {"drop", "eat"}
    assert sk.info(corpus).meta["copies"] == [{"text": MORAL, "count": 2, "docs": 2}]
    assert (counts(corpus)["scorn"], counts(corpus, dedupe=True)["scorn"]) == (2, 1)


def test_a_pipeline_opens_with_its_reference_and_its_lists():
    """It counts raven as crow and leaves out a, by files that are gone."""
    doc = spacy.load(FORMAT_2 / "pipeline")("The raven wanted a fig")
    found = {row["term"]: row["reference"] for row in doc._.keywords}
    assert found == {"the": 3, "crow": 1, "wanted": 1, "fig": 0}


def test_a_data_folder_opens_with_its_texts_and_themes(tmp_path):
    shelf = Shelf(shutil.copytree(FORMAT_2 / "data", tmp_path / "data"))
    (id,) = shelf.ids()
    entry = shelf.entry(id)
    assert (entry.name, entry.docs, entry.words) == ("Fables", 2, 40)
    assert MORAL in shelf.texts(id).read_text("utf-8")
    assert themes.themes_of(shelf, id) == [
        {"name": "food", "entries": ["cheese", "grape"]},
        {"name": "birds", "entries": []},
    ]
    assert counts(shelf.saved(id), dictionary=themes.dictionary_of(shelf, id)) == {"food": 3}
