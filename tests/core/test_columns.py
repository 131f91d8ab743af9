"""Columns that only this file declares. LETTERS is each token's length, so its text checks it."""

import io
import json
import pickle
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import spacy
from plain import counts_of

import spacy_keyness as sk
from spacy_keyness.annotate import spacy_annotator
from spacy_keyness.corpus.recounting import recounted
from spacy_keyness.corpus.storage import builder
from spacy_keyness.corpus.storage.cache import Cache
from spacy_keyness.running import Runner
from spacy_keyness.text.tokens import BOUNDARY_TYPES, TokenColumn, Tokens

LETTERS = TokenColumn("letters", "int16", -1)
CAPITAL = TokenColumn("capital", "bool", False)
FORMAT_1 = Path(__file__).parents[1] / "released" / "format-1" / "fables.keyness"


def plain(*texts):
    documents = [[*text.split(), ""] for text in texts]
    words = [word for document in documents for word in document]
    types = [*BOUNDARY_TYPES, *((word, word, "X", "X") for word in words)]
    ids = np.array([place + 2 if word else 0 for place, word in enumerate(words)], np.uint32)
    pairs = zip(words, [*words[1:], ""], strict=True)
    spaces = np.array([not {word, after} & {"", "-"} for word, after in pairs])
    return Tokens(types, ids, spaces, np.array([len(document) for document in documents]))


def with_letters(tokens):
    letters = np.array([len(tokens.types[number][0]) for number in tokens.ids], np.int16)
    return replace(tokens, extras={LETTERS: letters})


def lettered(*texts):
    return with_letters(plain(*texts))


def corpus_of(*batches):
    building = builder.StoreBuilder()
    for tokens in batches:
        building.add([{"id": "any"}] * len(tokens.lengths), tokens)
    store = building.finish({"lang": "en", "source": "text"})
    return sk.Corpus(store, np.arange(len(store.layout)), "texts", (), Runner(1))


def values(corpus, column=LETTERS):
    return [value for part in corpus.parts() for value in part.column(column).tolist()]


def reopened(corpus, path):
    corpus.save(path)
    return sk.Corpus.read(path)


@pytest.fixture(params=[2, 8, 1000], ids="shards of {}".format)
def mixed(request, monkeypatch):
    """The column starts after the first shard, or inside it."""
    monkeypatch.setattr(builder, "SHARD_TOKENS", request.param)
    return corpus_of(plain("no"), lettered("a fox", "well - fed crows", "on"), plain("none"))


MIXED = [-1, -1, 1, 3, 0, 4, 1, 3, 5, 0, 2, 0, -1, -1]


def test_tokens_keep_their_columns():
    capitals = replace(plain("Yes"), extras={CAPITAL: np.array([True, False])})
    tokens = Tokens.concatenate([lettered("a fox", "well - fed"), capitals])
    tokens, _ = tokens.take(np.array([2, 1])).classified()
    assert tokens.column(LETTERS).tolist() == [-1, -1, 4, 1, 3, 0]
    assert tokens.column(CAPITAL).tolist() == [True, *[False] * 5]
    assert [column.dtype for column in tokens.extras.values()] == [np.int16, np.bool_]


@pytest.mark.parametrize("wrong", [np.zeros(3, np.int16), np.zeros(2, np.int64)])
def test_values_that_do_not_fit_the_declaration_are_refused(wrong):
    with pytest.raises(ValueError, match="letters needs one int16 for each token"):
        replace(plain("fox"), extras={LETTERS: wrong})


def test_building_saving_and_saving_again(mixed, tmp_path):
    saved = reopened(mixed, tmp_path / "a.keyness")
    assert values(mixed) == values(saved) == values(reopened(saved, tmp_path / "b")) == MIXED
    assert values(saved, CAPITAL) == [False] * len(MIXED)


def test_saving_a_subset(mixed, tmp_path):
    some = reopened(mixed, tmp_path / "a").select(np.array([0, 1, 0, 1, 1], bool), "some")
    assert values(reopened(some, tmp_path / "b")) == [1, 3, 0, 2, 0, -1, -1]


def test_a_hyphenated_word_has_the_value_of_its_last_piece(mixed):
    assert values(recounted(mixed, "keep", True)) == [-1, -1, 1, 3, 0, 3, 5, 0, 2, 0, -1, -1]


def test_a_part_takes_its_columns_to_a_cluster(mixed, tmp_path):
    some = reopened(mixed, tmp_path / "a").select(np.array([1, 1, 0, 1, 0], bool), "some")
    parts = pickle.loads(pickle.dumps(list(some.parts())))
    found = np.concatenate([part.column(LETTERS) for part in parts])
    assert found.tolist() == [-1, -1, 1, 3, 0, 2, 0]


def test_joining_with_a_corpus_of_format_1(mixed, tmp_path):
    old = sk.Corpus.read(FORMAT_1)
    lacking = [-1] * old.lengths.sum()
    for both, expected in [
        (mixed.followed_by(old), MIXED + lacking),
        (old.followed_by(mixed), lacking + MIXED),
    ]:
        assert values(both) == values(reopened(both, tmp_path / "both")) == expected


def test_the_cache(tmp_path):
    Cache("pipeline", [tmp_path], None).add(["x", "y", "z"], lettered("a fox", "crows", "on"))
    ((_, tokens),) = Cache("pipeline", [tmp_path], None).find(["z", "x"])
    assert tokens.column(LETTERS).tolist() == [2, 0, 1, 3, 0]


def test_a_paragraph_that_is_tagged_in_pieces(monkeypatch):
    tag = spacy_annotator._tag
    monkeypatch.setattr(spacy_annotator, "_tag", lambda *work: with_letters(tag(*work)))
    monkeypatch.setattr(spacy_annotator, "LONGEST_PIECE", 10)
    annotator = spacy_annotator.SpacyAnnotator(spacy.blank("xx"))
    tokens = annotator.annotate(["a fox and some crows", "on"])
    assert tokens.column(LETTERS).tolist() == [1, 3, 3, 4, 5, 0, 2, 0]


def test_the_file_describes_a_column_to_readers_that_do_not_know_it(tmp_path):
    opened = reopened(corpus_of(lettered("a fox", "on")), tmp_path / "a")
    assert counts_of(sk.freq(opened, terms="words")) == {"a": 1, "fox": 1, "on": 1}
    opened.select(np.array([True, False]), "first").save(tmp_path / "b")
    with zipfile.ZipFile(tmp_path / "b") as archive:
        assert json.loads(archive.read("keyness.json"))["version"] == 2
        described = json.loads(archive.read("columns.json"))
        letters = np.load(io.BytesIO(archive.read("shards/000000/extra_letters.npy")))
    assert described == [[{"name": "letters", "dtype": "int16", "missing": -1}]]
    assert letters.tolist() == [1, 3, 0]


@pytest.mark.parametrize("name", [b"extra_letters.npy", b"columns.json"])
def test_a_lost_column_is_damage_and_not_a_missing_value(tmp_path, name):
    corpus_of(lettered("a fox")).save(tmp_path / "a")
    (tmp_path / "b").write_bytes((tmp_path / "a").read_bytes().replace(name, name.upper()))
    with pytest.raises(sk.InputError, match="is damaged"):
        values(sk.Corpus.read(tmp_path / "b"))
