"""What a treebank splits into words that the text never shows: French *du* is *de* and *le*."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from spacy_keyness.arrays import Ints
from spacy_keyness.corpus.storage.store import Store


def contracted(store: Store, ids: Ints) -> list[tuple[int, str]]:
    """Where two tokens in a row are one contraction, and how that is written."""
    if not store.settings.get("contractions"):
        return []
    written = store.remember("contractions", lambda: _by_types(store))
    pairs = ids[:-1].astype(np.int64) * len(store.types) + ids[1:]
    places = np.flatnonzero(np.isin(pairs, list(written)))
    return [(place, written[pairs[place]]) for place in places.tolist()]


def contraction_words(settings: Mapping[str, Any]) -> set[str]:
    """The contractions and their parts, whose counts are not those of the text as it is written."""
    rows = settings.get("contractions", [])
    return {
        word.lower() for written, first, _, second, _ in rows for word in (written, first, second)
    }


def _by_types(store: Store) -> dict[int, str]:
    columns = ["written", "text", "pos", "next_text", "next_pos"]
    rows = pl.DataFrame(store.settings["contractions"], columns, orient="row")
    types = store.types.select("text", "pos").with_row_index()
    found = rows.join(types, ["text", "pos"]).join(
        types, left_on=columns[3:], right_on=columns[1:3]
    )
    triples = found.sort("written").select("index", "index_right", "written").iter_rows()
    return {first * len(types) + second: written for first, second, written in triples}
