import pickle
import random
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.language import Language
from spacy.training import Example
from threadpoolctl import threadpool_limits

import spacy_keyness as sk
from spacy_keyness.annotate.fast import doc_steps, doc_vectors
from spacy_keyness.annotate.fast.pipes import FastPipe

ATTRIBUTES = ["ORTH", "SPACY", "NORM", "TAG", "POS", "MORPH", "LEMMA", "DEP", "HEAD", "ENT_TYPE"]
TEXTS = [
    "  There are taxes that I have,\r\nand  we weren't gonna pay them.\n\n\tMr. Lee’s geese did ",
    "",
    "let",
    "'s go :) to Ohio\xa0in 2008 🙂",
    "\n",
    "Die Kinder gingen z.B.  ins Haus, daß er's ihr gegeben hätte.\n",
]


def annotations(docs):
    return [doc.to_array(ATTRIBUTES).tolist() for doc in docs]


def assert_agree(ours, theirs, texts=TEXTS, **options):
    expected = list(theirs.pipe(texts, **options))
    for docs in (list(ours.pipe(texts, **options)), [ours(text, **options) for text in texts]):
        assert annotations(docs) == annotations(expected)
        for doc, other in zip(docs, expected, strict=True):
            assert not len(doc) or np.allclose(doc.tensor, other.tensor, atol=1e-4)


def fast_names(nlp):
    """The components whose last batch did not fall back on spaCy."""
    pipes = ((name, pipe) for name, pipe in nlp.pipeline if isinstance(pipe, FastPipe))
    return [name for name, pipe in pipes if pipe._derived.source and pipe._derived.work]


def both(name, **options):
    return sk.load(name, **options), spacy.load(name, **options)


@pytest.fixture(scope="module")
def english():
    return both("en_core_web_sm", exclude=["senter", "ner"])


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A small pipeline with every kind of head, and random weights."""
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("xx")
    sizes = {"width": 16, "depth": 2, "embed_size": 100, "maxout_pieces": 2}
    nlp.add_pipe("tok2vec", config={"model": sizes})
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 16}
    model = {"@architectures": "spacy.Tagger.v2", "tok2vec": listener}
    nlp.add_pipe("tagger", config={"model": model})
    nlp.add_pipe("morphologizer", config={"model": model})
    nlp.add_pipe("trainable_lemmatizer", config={"model": model, "min_tree_freq": 1})
    nlp.initialize(lambda: [example(nlp)])
    for _, head in nlp.pipeline[1:]:
        output = head.model.get_ref("softmax")
        weights = np.random.default_rng(0).normal(size=output.get_param("W").shape)
        output.set_param("W", weights.astype(np.float32))
    nlp.add_pipe("attribute_ruler").add([[{"IS_STOP": True}]], {"MORPH": "", "LEMMA": "stop"})
    nlp.to_disk(path := tmp_path_factory.mktemp("pipeline"))
    return path


def example(nlp):
    labels = {
        "tags": ["A", "B", "C"],
        "pos": ["NOUN", "VERB", "ADJ"],
        "morphs": ["Number=Plur|Case=Nom", "", "Degree=Pos"],
        "lemmas": ["tax", "go", "big"],
    }
    return Example.from_dict(nlp.make_doc("taxes going big"), labels)


@pytest.mark.parametrize("disable", [[], ["parser"], ["tok2vec"], ["tagger", "lemmatizer"]])
def test_english_docs_are_spacys(english, disable):
    assert_agree(*english, disable=disable)
    assert english[0].pipe_names == english[1].pipe_names
    assert fast_names(english[0]) == ["tok2vec", "tagger", "attribute_ruler", "lemmatizer"]


def test_lemmas_outlive_a_memory_zone_and_follow_the_tables(english):
    nlp = english[0]
    size = len(nlp.vocab.strings)
    for _ in range(2):
        with nlp.memory_zone():
            assert nlp("Two blorptaxes grew")[1].lemma_ == "blorptaxe"
    assert len(nlp.vocab.strings) < size + 5
    lemmatizer = nlp.get_pipe("lemmatizer")
    lemmatizer.lookups.get_table("lemma_exc")["noun"]["blorptaxes"] = ["blorptax"]
    lemmatizer.cache.clear()
    assert nlp("Two blorptaxes grew")[1].lemma_ == "blorptax"


def test_random_texts_through_small_tables_and_threads(saved, monkeypatch):
    for name, size in {"BLOCK": 31, "SPAN": 70, "TABLE_ROWS": 100}.items():
        monkeypatch.setattr(doc_vectors, name, size)
    monkeypatch.setattr(doc_steps, "MAX_REMEMBERED", 20)
    ours, theirs = both(saved)
    chance = random.Random(0)
    pieces = [*"ab.( \n", "taxes ", "going ", "  "]
    texts = ["".join(chance.choices(pieces, k=chance.choice([0, 1, 5, 300]))) for _ in range(30)]
    with threadpool_limits(2):
        assert_agree(ours, theirs, texts)
    with ThreadPoolExecutor(3) as pool:
        assert annotations(pool.map(ours, texts)) == annotations(theirs.pipe(texts))
    assert fast_names(ours) == ours.pipe_names


@Language.component("test_load_meddler")
def meddle(doc):
    if len(doc) > 3:
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[1:3], attrs={"TAG": "kept", "LEMMA": "kept", "NORM": "other"})
    return doc


def test_changes_after_the_first_doc_take_effect(saved):
    pair = both(saved)
    changes = [
        lambda nlp: nlp.add_pipe("test_load_meddler", after="tok2vec"),
        lambda nlp: nlp.get_pipe("tagger").cfg.update(overwrite=True),
        lambda nlp: setattr(nlp.vocab["taxes"], "is_stop", True),
        lambda nlp: setattr(nlp.tokenizer, "suffix_search", None),
        lambda nlp: ruler(nlp).add([[{"ORTH": "let"}, {}], [{}, {"NORM": "other"}]], {"TAG": "N"}),
        lambda nlp: nlp.update([example(nlp)], exclude=["test_load_meddler"]),
        lambda nlp: nlp.replace_listeners("tok2vec", "tagger", ["model.tok2vec"]),
        lambda nlp: ruler(nlp).add([[{"IS_ALPHA": True, "OP": "+"}]], {"POS": "X"}),
    ]

    def ruler(nlp):
        return nlp.get_pipe("attribute_ruler")

    assert_agree(*pair)
    for change in changes:
        for nlp in pair:
            spacy.util.fix_random_seed(0)
            change(nlp)
        assert_agree(*pair)
    assert fast_names(pair[0]) == ["tok2vec", "morphologizer", "trainable_lemmatizer"]


def test_it_saves_pickles_forks_and_serves_a_corpus(saved, tmp_path):
    nlp = sk.load(saved)
    expected = annotations(nlp.pipe(TEXTS))
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert annotations(copy.pipe(TEXTS)) == expected
        assert fast_names(copy) == nlp.pipe_names
    assert annotations(nlp.pipe(TEXTS, n_process=2, batch_size=2)) == expected

    from spacy_keyness.annotate.fast.tagger import fast_annotator

    assert fast_annotator(nlp) is not None


def test_a_pipelines_own_callback_stays(saved, tmp_path):
    def named(nlp):
        nlp.max_length = 7
        return nlp

    spacy.registry.callbacks("test_load.own", func=lambda: named)
    config = {"nlp": {"after_pipeline_creation": {"@callbacks": "test_load.own"}}}
    sk.load(saved, config=config).to_disk(tmp_path)
    nlp = sk.load(tmp_path)
    assert (nlp.max_length, len(nlp("a b")), fast_names(nlp)) == (7, 2, nlp.pipe_names)


def test_another_network_comes_back_as_spacys(tmp_path):
    nlp = spacy.blank("xx")
    nlp.add_pipe("tok2vec", config={"model": {"window_size": 2, "width": 8, "depth": 1}})
    nlp.initialize()
    nlp.to_disk(tmp_path)
    ours, theirs = both(tmp_path)
    assert ours.config == theirs.config
    assert type(ours.get_pipe("tok2vec")) is type(theirs.get_pipe("tok2vec"))


@pytest.mark.parametrize("handler_first", [False, True])
def test_the_error_handler_gets_the_doc_at_fault(handler_first):
    nlp, seen = spacy.blank("xx"), []
    steps = [
        lambda: nlp.add_pipe("keyness", config={"terms": "words"}),
        lambda: nlp.set_error_handler(lambda *given: seen.append(given)),
    ]
    for step in steps[:: -1 if handler_first else 1]:
        step()
    good = spacy.tokens.Doc(nlp.vocab, ["taxes"], lemmas=["tax"])
    bad = nlp.make_doc("no lemmas")
    assert [doc._.term_counts for doc in nlp.pipe([bad, good])] == [{"tax": 1}]
    ((name, pipe, docs, error),) = seen
    assert (name, pipe, docs) == ("keyness", nlp.get_pipe("keyness"), [bad])
    assert isinstance(error, sk.InputError)
    nlp.set_error_handler(spacy.util.raise_error)
    with pytest.raises(sk.InputError):
        list(nlp.pipe([bad]))


def test_the_wheel_has_what_spacy_package_looks_for(tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True, capture_output=True)
    (wheel,) = tmp_path.iterdir()
    metadata = zipfile.Path(wheel, f"spacy_keyness-{sk.__version__}.dist-info/")
    assert (metadata / "top_level.txt").read_text().split() == ["spacy_keyness"]
    assert "[spacy_callbacks]\nspacy_keyness.fast.v1" in (metadata / "entry_points.txt").read_text()
