import copy
import pickle
import random

import numpy as np
import pytest
import spacy
from corpora import addresses
from spacy.tokens import Doc
from spacy.training import Example

import spacy_keyness as sk
from spacy_keyness.annotate.fast import doc_trees, network, parser, tagger
from spacy_keyness.annotate.fast.architecture import UnsupportedError
from spacy_keyness.annotate.fast.pipes import speed_up
from spacy_keyness.annotate.fast.tagger import fast_annotator
from spacy_keyness.annotate.fast.word_types import Steps
from spacy_keyness.text.docs import docs_to_tokens
from spacy_keyness.text.normalise import even_out
from spacy_keyness.text.tokens import DEP, HEAD, SENTENCE_END

ATTRIBUTES = ["HEAD", "DEP", "SENT_START", "POS", "LEMMA", "MORPH"]
TEXTS = [
    "",
    "Taxes",
    "There is a man here who has that. I did, but what did they do it for?\nGo. Go. Go.",
    "A hearing is scheduled on the issue today, as they have said that it would be",
]


@pytest.fixture(scope="module")
def english():
    return sk.load("en_core_web_sm", exclude=["ner", "senter"])


@pytest.fixture(scope="module")
def speech():
    return even_out(addresses()[-3]["text"][:3_000])


def spacys(nlp, docs):
    """The Docs after each component's own code."""
    for _, pipe in nlp.pipeline:
        docs = list(pipe.spacy_class.pipe(pipe, docs))
    return docs


def rows(tokens):
    labels = DEP.in_use(tokens.extras).labels
    columns = tokens.ids, tokens.spaces, tokens.column(HEAD), tokens.column(DEP)
    return [
        (*tokens.types[number], space, head, labels[dep])
        for number, space, head, dep in zip(*(column.tolist() for column in columns), strict=True)
    ]


def parsed(annotator, texts):
    return annotator.annotate(texts, 2)


def expected(nlp, texts):
    paragraphs = [nlp.make_doc(line) for text in texts for line in text.splitlines()]
    return rows(docs_to_tokens(spacys(nlp, paragraphs))[0])


def annotations(docs):
    return [doc.to_array(ATTRIBUTES).tolist() for doc in docs]


def test_columns_are_those_of_spacys_docs_however_the_work_is_divided(english, speech, monkeypatch):
    texts = [*TEXTS, speech, speech.replace("\n", " ")]
    wanted, annotator = expected(english, texts), fast_annotator(english)
    tokens = parsed(annotator, texts)
    assert rows(tokens) == wanted
    assert tokens.lengths.tolist() == [len(expected(english, [text])) for text in texts]
    assert not len(parsed(annotator, [""]).ids)

    monkeypatch.setattr(parser, "LANE", 16)
    monkeypatch.setattr(parser, "LANES_AT_ONCE", 20)
    monkeypatch.setattr(tagger, "PARSED_AT_ONCE", 700)
    assert rows(parsed(annotator, texts)) == wanted
    monkeypatch.setattr(network, "CLOSE_CALL", np.inf)
    assert rows(parsed(annotator, TEXTS[:3])) == expected(english, TEXTS[:3])


def test_a_close_call_that_went_wrong_is_taken_back(english, monkeypatch):
    annotator = fast_annotator(english)
    project = annotator._steps.parser.project
    monkeypatch.setattr(annotator._steps.parser, "project", lambda vectors: -project(vectors))
    assert rows(parsed(annotator, TEXTS[:3])) != expected(english, TEXTS[:3])
    monkeypatch.setattr(network, "CLOSE_CALL", np.inf)
    assert rows(parsed(annotator, TEXTS[:3])) == expected(english, TEXTS[:3])


def test_a_paragraph_past_the_limit_is_cut_at_the_same_place_after_any_text(english, monkeypatch):
    annotator, text = fast_annotator(english), "We cut taxes and they raise them"
    monkeypatch.setattr(tagger, "PARSED_AT_ONCE", 7)
    assert SENTENCE_END not in parsed(annotator, [text]).ids
    alone = rows(parsed(annotator, [f"{text} {text}"]))
    assert [row[0] for row in alone] == [*text.split(), "", *text.split(), ""]
    assert rows(parsed(annotator, ["Go on", f"{text} {text}"]))[3:] == alone


def random_parser(seed=0, **settings):
    """Random weights make every kind of move in every state, and lift many arcs."""
    spacy.util.fix_random_seed(seed)
    nlp = spacy.blank("xx")
    nlp.add_pipe("tok2vec", config={"model": {"width": 8, "depth": 1, "embed_size": 50}})
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 8}
    model = {"tok2vec": listener, "hidden_width": 12, "maxout_pieces": 3}
    pipe = nlp.add_pipe("parser", config={"model": model, "min_action_freq": 1, **settings})
    for label in ("a", "b", "a||b", "b||a", "a||a"):
        for side in (2, 3):
            pipe.moves.add_action(side, label)
    nlp.initialize(lambda: [example(nlp)])
    chance = np.random.default_rng(seed)
    for layer in pipe.model.layers[1:]:
        layer.set_param("W", chance.standard_normal(layer.get_param("W").shape, np.float32))
    bias = [3 * (name in ("S", "D", "B-ROOT")) for name in pipe.move_names]
    pipe.model.layers[-1].set_param("b", np.array(bias, np.float32))
    return speed_up(nlp)


def example(nlp):
    tree = {"heads": [1, 1, 1], "deps": ["a", "ROOT", "b"]}
    return Example.from_dict(nlp.make_doc("we cut taxes"), tree)


def random_docs(nlp, seed):
    chance = random.Random(seed)
    for _ in range(40):
        words = chance.choices([*"abcdefghijklmnop", " "], k=chance.randint(0, 50))
        presets = [None] * 12 + chance.choice([[], [True, False, False]])
        starts = chance.choices(presets, k=len(words))
        yield Doc(nlp.vocab, words, sent_starts=starts)


def assert_docs_agree(nlp, seed=0):
    docs = list(nlp.pipe(random_docs(nlp, seed)))
    assert annotations(docs) == annotations(spacys(nlp, list(random_docs(nlp, seed))))


def is_fast(nlp):
    derived = nlp.get_pipe("parser")._derived
    return bool(derived.source and derived.work)


@pytest.mark.parametrize(("seed", "lane"), [(0, 256), (1, 8), (2, 3)])
def test_random_parsers_agree_with_spacy_and_honour_preset_sentences(seed, lane, monkeypatch):
    monkeypatch.setattr(parser, "LANE", lane)
    nlp = random_parser(seed)
    assert_docs_agree(nlp, seed)
    assert is_fast(nlp)


def test_the_pipe_can_be_trained_saved_and_copied(tmp_path):
    nlp = random_parser()
    assert_docs_agree(nlp)
    before = annotations(nlp.pipe(random_docs(nlp, 0)))
    optimizer = nlp.create_optimizer()
    optimizer.learn_rate = 0.1
    nlp.update([example(nlp)], sgd=optimizer)
    assert_docs_agree(nlp)
    after = annotations(nlp.pipe(random_docs(nlp, 0)))
    assert after != before
    nlp.to_disk(tmp_path)
    saved = sk.load(tmp_path)
    for other in (saved, pickle.loads(pickle.dumps(saved)), copy.deepcopy(saved)):
        assert annotations(other.pipe(random_docs(other, 0))) == after
        assert is_fast(other)


@pytest.mark.parametrize("settings", [{"learn_tokens": True}, {}])
def test_other_parsers_are_left_to_spacy(settings):
    nlp = random_parser(**settings)
    if not settings:
        nlp.get_pipe("parser").add_label("new")
    assert_docs_agree(nlp)
    assert not is_fast(nlp)


def test_english_docs_are_spacys_also_when_parsed_again(english, speech, monkeypatch):
    monkeypatch.setattr(doc_trees, "FEWEST_LANES", 0)
    texts = [*TEXTS, speech.replace("\n", "\n\n ")]
    ours, theirs = ([english.make_doc(text) for text in texts] for _ in range(2))
    for _ in range(2):
        assert annotations(english.pipe(ours)) == annotations(spacys(english, theirs))
    assert is_fast(english)


def test_rules_that_relabel_words_are_left_to_spacy():
    nlp = random_parser()
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{"IS_SPACE": True}]], {"DEP": "dep"})
    assert Steps(nlp).parser
    ruler.add([[{"LOWER": "very"}]], {"DEP": "dep"})
    with pytest.raises(UnsupportedError):
        Steps(nlp)
