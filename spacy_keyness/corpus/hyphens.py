"""A corpus as `--hyphens keep` counts it."""

from dataclasses import replace

import numpy as np

from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.builder import StoreBuilder
from spacy_keyness.corpus.storage.store import Store
from spacy_keyness.text.hyphens import join_hyphens


def with_hyphens_kept(corpus: Corpus) -> Corpus:
    store = corpus.store
    if store.settings.get("hyphens") == "keep":
        return corpus
    return replace(corpus, store=store.remember("hyphens kept", lambda: _joined_store(store)))


def _joined_store(store: Store) -> Store:
    rows = np.arange(len(store.layout))
    builder = StoreBuilder()
    for part in store.parts(rows):
        joined, _ = join_hyphens(store.tokens(rows[part.documents]))
        builder.add(store.fields[part.documents], joined)
    return builder.finish(store.settings | {"hyphens": "keep"})
