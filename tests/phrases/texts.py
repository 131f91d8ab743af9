"""Small tagged corpora whose counts plain Python can check."""

import pickle
import random
from dataclasses import replace

import numpy as np

import spacy_keyness as sk
from spacy_keyness.corpus.storage.builder import StoreBuilder
from spacy_keyness.corpus.storage.store import MemoryShard
from spacy_keyness.running import Runner
from spacy_keyness.text.tokens import BOUNDARY_TYPES, WORD, Tokens

POS = {
    **dict.fromkeys(["tax", "cut", "care", "plan", "job"], "NOUN"),
    **dict.fromkeys(["big", "new"], "ADJ"),
    **dict.fromkeys(["of", "in"], "ADP"),
    "the": "DET",
    "works": "VERB",
    ",": "PUNCT",
}
PARAGRAPH = "¶"


def corpus_of(words, ids, lengths, groups=None):
    """`ids` number `words` from 2 on; 0 ends a paragraph."""
    types = [*BOUNDARY_TYPES, *((word, word.lower(), POS.get(word, "NOUN"), "") for word in words)]
    ids = np.asarray(ids, np.uint32)
    groups = groups or ["all"] * len(lengths)
    builder = StoreBuilder()
    builder.add(
        [{"id": str(number), "side": group} for number, group in enumerate(groups)],
        Tokens(types, ids, ids != 0, np.asarray(lengths, np.int64)),
    )
    store = builder.finish({"source": "test", "lang": "en"})
    return sk.Corpus(store, np.arange(len(lengths)), "texts", (), Runner(1))


def tagged(documents, groups=None):
    """From lists of tokens, or from texts with a space between all tokens."""
    documents = [text.split() if isinstance(text, str) else text for text in documents]
    words = sorted({word for document in documents for word in document} - {PARAGRAPH})
    numbers = {word: number for number, word in enumerate(words, 2)} | {PARAGRAPH: 0}
    ids = [numbers[word] for document in documents for word in [*document, PARAGRAPH]]
    return corpus_of(words, ids, [len(document) + 1 for document in documents], groups)


def random_documents(seed, count=12, length=150):
    rng = random.Random(seed)
    pieces = [[word] for word in [*POS, PARAGRAPH]] + [["tax", "cut"], ["new", "care", "plan"]]
    return [
        [word for piece in rng.choices(pieces, k=rng.randrange(1, length)) for word in piece]
        for _ in range(count)
    ]


def stretches(document):
    """The runs of words between punctuation and paragraph ends."""
    return [part.split() for part in " ".join(document).replace(PARAGRAPH, ",").split(",")]


def with_words_shuffled(corpus, seed):
    """Each word goes elsewhere with its tags. Punctuation and sizes stay."""
    rng = np.random.default_rng(seed)
    shards = corpus.store.shards
    ids = np.concatenate([shard.ids for shard in shards])
    is_word = corpus.store.kinds[ids] == WORD
    ids[is_word] = rng.permutation(ids[is_word])
    pieces = np.split(ids, np.cumsum([len(shard.ids) for shard in shards])[:-1])
    shuffled = [MemoryShard(new, old.spaces) for new, old in zip(pieces, shards, strict=True)]
    return replace(corpus, store=replace(corpus.store, shards=shuffled))


class _Posting(Runner):
    def map(self, function, shared, items):
        for item in items:
            call, *arguments = pickle.loads(pickle.dumps((function, shared, item)))
            yield pickle.loads(pickle.dumps(call(*arguments)))


def as_on_a_cluster(corpus):
    """All per-shard work has to pass through pickle."""
    return replace(corpus, runner=_Posting(1))
