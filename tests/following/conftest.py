import pickle
import random
from dataclasses import replace

import pytest
import spacy
from spacy.tokens import Doc

import spacy_keyness as sk
from spacy_keyness.corpus.storage import builder
from spacy_keyness.running import Runner

TAGS = {"a": "ADJ", "n": "NOUN", "v": "VERB", "d": "DET", ",": "PUNCT"}


class Travelling(Runner):
    """Sends everything through pickle, as a cluster does."""

    def map(self, function, shared, items):
        for item in items:
            sent, job, part = pickle.loads(pickle.dumps((function, shared, item)))
            yield pickle.loads(pickle.dumps(sent(job, part)))


@pytest.fixture(scope="session")
def tagged():
    """Makes a corpus of documents given as lists of (text, lemma, pos); None ends a sentence."""
    vocab = spacy.blank("en").vocab

    def doc_of(tokens):
        starts = [
            before is None for before, token in zip([None, *tokens], tokens, strict=False) if token
        ]
        words, lemmas, pos = ([token[at] for token in tokens if token] for at in range(3))
        return Doc(vocab, words, lemmas=lemmas, pos=pos, sent_starts=starts)

    return lambda documents, fields=None: sk.Corpus.from_docs(map(doc_of, documents), fields)


@pytest.fixture(scope="session")
def made_up(tagged):
    """Random documents in many small shards, their tokens as plain lists, and their fields."""
    rng = random.Random(5)
    words = ["na", "nb", "nc", "nd", "ne", "aa", "ab", "va", "vb", "da", ",", None]
    documents = []
    for _ in range(40):
        drawn = [
            "da",
            *rng.choices(words, [8, 5, 3, 2, 1, 4, 2, 3, 1, 5, 5, 2], k=rng.randrange(90)),
        ]
        drawn = [
            word for word, after in zip(drawn, [*drawn[1:], None], strict=True) if word or after
        ]
        documents.append(
            [word and (rng.choice([word, word.upper()]), word, TAGS[word[0]]) for word in drawn]
        )
    fields = [
        {
            "side": rng.choice("xyz"),
            "date": f"2008-{rng.choice([1, 2, 5, 6]):02}-{rng.randint(1, 28):02}",
        }
        for _ in documents
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(builder, "SHARD_TOKENS", 300)
        corpus = tagged(documents, fields)
    assert len(corpus.store.shards) > 3
    return replace(corpus, runner=Travelling(1)), documents, fields


@pytest.fixture(scope="session")
def prose():
    return sk.Corpus.from_texts(
        [
            "Taxes are high. We don't like higher taxes (or any tax).\n\nObama's middle-class "
            "plan helps the middle class in the U.S. today.",
            "Financial firms finance it. Yes we can, and yes we can. They tax cuts of meat, and "
            "they want the tax cuts.",
        ]
    )
