import random
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
import spacy
from corpora import SHARED, addresses, needs_shared
from spacy.lang.es.lemmatizer import SpanishLemmatizer
from spacy.training import Example
from threadpoolctl import threadpool_info, threadpool_limits

from spacy_keyness.annotate.fast import labelling, network, tokenizer
from spacy_keyness.annotate.fast.tagger import fast_annotator
from spacy_keyness.text.normalise import even_out
from spacy_keyness.text.tokens import BOUNDARY_TYPES

GERMAN = [
    "Die Bundesregierung hat gestern z.B. über höhere Steuern für große Häuser beraten.",
    "Wir wissen nicht, daß er's ihr gegeben hätte; sie ging um 8.30 Uhr ins Büro.\nJa",
    '"Könnt ihr die Bücher zurückbringen?", fragte Dr. Müller-Lüdenscheidt am 3. Mai.',
]


def load(name="en_core_web_sm"):
    pytest.importorskip(name)
    return spacy.load(name, exclude=["parser", "ner", "senter"])


shared_pipeline = cache(load)


def ours(annotator, texts, threads=2):
    tokens = annotator.annotate(texts, threads)
    assert tuple(tokens.types[:2]) == BOUNDARY_TYPES
    pairs = zip(tokens.ids.tolist(), tokens.spaces.tolist(), strict=True)
    rows = iter([(*tokens.types[number], space) for number, space in pairs])
    documents = [[next(rows) for _ in range(length)] for length in tokens.lengths]
    assert next(rows, None) is None
    return documents


def theirs(nlp, texts):
    paragraphs = (
        [(t.text, t.lemma_, t.pos_, t.tag_, bool(t.whitespace_)) for t in doc]
        for doc in nlp.pipe(paragraph for text in texts for paragraph in text.splitlines())
    )
    end = (*BOUNDARY_TYPES[0], False)
    return [[row for _ in text.splitlines() for row in [*next(paragraphs), end]] for text in texts]


def assert_agrees(nlp, texts):
    assert ours(fast_annotator(nlp), texts) == theirs(nlp, texts)


@cache
def speeches():
    return [even_out(address["text"][:5_000]) for address in addresses()[::20]]


def test_speeches():
    assert_agrees(shared_pipeline(), speeches())


@needs_shared
def test_web_text():
    lines = (SHARED / "tagged" / "en_ewt-ud-dev.conllu").read_text("utf-8").splitlines()
    texts = [even_out(line[8:]) for line in lines if line.startswith("# text =")]
    assert_agrees(shared_pipeline(), texts[::4])


def test_german():
    assert_agrees(load("de_core_news_sm"), [*GERMAN, speeches()[0]])


def test_empty_and_one_word_texts():
    nlp = shared_pipeline()
    annotator = fast_annotator(nlp)
    for texts in [], [""], ["", "taxes", "", "!", "a\nb", ""], ["NOUN"]:
        assert ours(annotator, texts) == theirs(nlp, texts)


def test_rules_of_two_tokens_fire_between_neighbours_only():
    words = ["gon", "na", "gonna", "got", "ta", "let", "'s", "Let's", "ai", "nt", "ain't", "y'"]
    words += ["all", "c'm", "on", "C'mon", "we", "go"]
    chance = random.Random(3)
    texts = [
        "\n".join(" ".join(chance.choices(words, k=chance.randint(1, 5))) for _ in range(2))
        for _ in range(200)
    ]
    assert_agrees(shared_pipeline(), [*texts, "let", "'s", "gon\nna"])


def test_added_rules_apply_in_their_order():
    nlp = load()
    add = nlp.get_pipe("attribute_ruler").add
    add([[{"lower": "the"}, {}, {"TAG": {"IN": ["IN", "CC"]}}]], {"LEMMA": "third"}, index=-1)
    add([[{"ORTH": "of"}], [{"IS_DIGIT": True}]], {"LEMMA": "later", "POS": "X"})
    add([[{"IS_PUNCT": True}, {"SHAPE": {"REGEX": "^X"}}]], {"TAG": "NNS", "POS": "NOUN"}, index=1)
    add([[{"NORM": {"NOT_IN": ["be"]}, "TAG": "VB"}]], {"MORPH": "Tense=Past"})
    assert_agrees(nlp, speeches()[:3])


def test_results_do_not_depend_on_jobs_batches_or_history(monkeypatch):
    texts = speeches()
    expected = ours(fast_annotator(shared_pipeline()), texts, 1)
    monkeypatch.setattr(labelling, "BLOCK", 101)
    monkeypatch.setattr(labelling, "SPAN", 333)
    monkeypatch.setattr(labelling, "TABLE_ROWS", 150)
    monkeypatch.setattr(tokenizer, "MAX_REMEMBERED", 2_000)
    annotator = fast_annotator(shared_pipeline())
    assert ours(annotator, texts[::-1], 3) == expected[::-1]
    assert [ours(annotator, [text])[0] for text in texts] == expected


def test_close_calls_are_decided_as_spacy_decides(monkeypatch):
    monkeypatch.setattr(network, "CLOSE_CALL", np.inf)
    assert_agrees(shared_pipeline(), [speeches()[0], "One", "Two words"])


def test_spacy_keeps_nothing_of_the_text():
    nlp = shared_pipeline()
    annotator = fast_annotator(nlp)
    cached = nlp.get_pipe("lemmatizer").cache
    before = len(nlp.vocab), len(nlp.vocab.strings), len(cached)
    ours(annotator, [" ".join(f"the zq{number}xes" for number in range(500))])
    assert (len(nlp.vocab), len(cached)) == (before[0], before[2])
    assert len(nlp.vocab.strings) < before[1] + 20


def test_an_interruption_leaves_no_threads_no_limits_and_a_working_annotator(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    annotator = fast_annotator(shared_pipeline())
    expected = ours(annotator, speeches())
    with threadpool_limits(2):
        before = threadpool_info(), threading.enumerate()
        with pytest.raises(KeyboardInterrupt), monkeypatch.context() as patch:
            patch.setattr(network.Network, "label", interrupt)
            ours(annotator, speeches())
        assert (threadpool_info(), threading.enumerate()) == before
    assert ours(annotator, speeches()) == expected


def test_annotators_can_run_side_by_side():
    annotators = [fast_annotator(shared_pipeline()) for _ in range(2)]
    expected = ours(annotators[0], speeches())
    with threadpool_limits(2), ThreadPoolExecutor(2) as pool:
        before = threadpool_info()
        assert list(pool.map(ours, annotators, [speeches()] * 2)) == [expected] * 2
        assert threadpool_info() == before


def untrained(language="en", embed=(), encode=()):
    """A pipeline of the usual make with random weights, and other sizes than spaCy's own."""
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank(language)
    model = {
        "@architectures": "spacy.Tok2Vec.v2",
        "embed": {
            "@architectures": "spacy.MultiHashEmbed.v2",
            "width": 16,
            "attrs": ["ORTH", "LOWER", "IS_TITLE"],
            "rows": [100, 100, 10],
            "include_static_vectors": False,
            **dict(embed),
        },
        "encode": {
            "@architectures": "spacy.MaxoutWindowEncoder.v2",
            "width": 16,
            "depth": 2,
            "window_size": 1,
            "maxout_pieces": 2,
            **dict(encode),
        },
    }
    nlp.add_pipe("tok2vec", config={"model": model})
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 16}
    head = {"@architectures": "spacy.Tagger.v2", "tok2vec": listener}
    nlp.add_pipe("morphologizer", config={"model": head})
    if dict(embed).get("include_static_vectors"):
        nlp.vocab.set_vector("a", np.ones(4, np.float32))
    labels = {"pos": ["NOUN", "VERB", "ADJ"], "morphs": ["Number=Sing", "", "Number=Plur"]}
    nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("a b c"), labels)])
    output = nlp.get_pipe("morphologizer").model.get_ref("softmax")
    weights = np.random.default_rng(0).normal(size=output.get_param("W").shape)
    output.set_param("W", weights.astype(np.float32))
    return nlp


@pytest.mark.parametrize(
    ("language", "mode"), [("fr", "rule"), ("ca", "rule"), ("it", "pos_lookup"), ("pt", "lookup")]
)
def test_other_pipelines_of_the_same_make_are_taken(language, mode):
    nlp = untrained(language)
    lemmatizer = nlp.add_pipe("lemmatizer", config={"mode": mode})
    tables = {
        "lemma_rules": {"noun": [["s", ""]], "verb": [["ed", "e"], ["ing", ""]]},
        "lemma_index": {"noun": ["state", "year"]},
        "lemma_exc": {"adj": {"the": ["le"]}},
    }
    for name in lemmatizer.get_lookups_config(mode)[0]:
        lemmatizer.lookups.add_table(name, tables.get(name, {"of": "de"}))
    assert_agrees(nlp, speeches()[:2])


@pytest.mark.parametrize(
    "change",
    [
        {"embed": {"include_static_vectors": True}},
        {"embed": {"attrs": ["ORTH", "LOWER", "SENT_START"]}},
        {"encode": {"window_size": 2}},
    ],
)
def test_other_networks_are_refused(change):
    assert fast_annotator(untrained(**change)) is None


@pytest.mark.parametrize(
    ("pattern", "changes"),
    [
        ([{"LOWER": "very", "OP": "+"}], {"POS": "X"}),
        ([{"LOWER": "very", "IS_SENT_START": True}], {"POS": "X"}),
        ([{"LOWER": {"FUZZY": "extraordinary"}}], {"POS": "X"}),
        ([{"LOWER": "very"}], {"NORM": "much"}),
    ],
)
def test_rules_that_it_cannot_repeat_are_refused(pattern, changes):
    nlp = untrained()
    nlp.add_pipe("attribute_ruler").add([pattern], changes)
    assert fast_annotator(nlp) is None


def test_other_components_are_refused():
    assert fast_annotator(spacy.blank("en")) is None
    nlp = untrained()
    nlp.add_pipe("sentencizer")
    assert fast_annotator(nlp) is None
    nlp = untrained("es")
    assert isinstance(nlp.add_pipe("lemmatizer"), SpanishLemmatizer)
    assert fast_annotator(nlp) is None


def test_a_pipeline_that_fails_the_probe_is_refused():
    nlp = untrained()
    assert fast_annotator(nlp) is not None
    nlp.make_doc = lambda text: nlp.tokenizer(text.lower())
    assert fast_annotator(nlp) is None
