"""The hits counted by a field of their documents, or by what they match."""

import numpy as np
import polars as pl

from spacy_keyness.analyses.kwic.lines import wording_at
from spacy_keyness.arrays import Ints, count_rows
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.select import groups_of, scale_of
from spacy_keyness.corpus.storage.store import Part, Store
from spacy_keyness.errors import InputError
from spacy_keyness.terms.search.hits import Hits
from spacy_keyness.terms.search.wording import Hashes, alike, fingerprints

USUAL_ROWS = 20
MAX_MATCHES = 3_000_000

_SHARE = pl.col("count") / pl.col("count").sum()
_SUMS = pl.col("count", "docs").sum()
_EXAMPLE = pl.col("document", "first", "last")


def by_field(
    corpus: Corpus, field: str, by_document: Ints, top: int | None
) -> tuple[pl.DataFrame, int]:
    """The rows, and how many there were. Documents that lack the field are a group with no name."""
    values, groups = groups_of(corpus.fields, field)
    names = pl.Series(field, values, pl.String)
    is_scale = 2 * scale_of(names).count() > len(names)
    groups = groups % (len(values) + 1)
    sums = {"count": by_document, "words": corpus.sizes, "docs": by_document > 0, "all_docs": None}
    table = pl.DataFrame(
        {"group": names.extend_constant(None, 1)}
        | {
            name: np.bincount(groups, column, len(values) + 1).astype(np.int64)
            for name, column in sums.items()
        }
    ).filter(pl.col("all_docs") > 0)
    pm = pl.col("count") / pl.col("words") * 1e6
    table = table.select(
        "group", "count", _SHARE.alias("share"), pm.alias("pm"), "words", "docs", "all_docs"
    ).fill_nan(None)
    if top is None:
        top = 0 if is_scale else USUAL_ROWS
    rows = np.argsort(-table["count"].to_numpy(), kind="stable")[: top or None]
    return table[np.sort(rows) if is_scale else rows], len(table)


def match_hashes(store: Store, *, minds_case: bool) -> tuple[Hashes, Hashes]:
    """For each type: what makes a row, and what makes a spelling. One with no text has 0."""

    def hashed(texts: pl.Series) -> Hashes:
        return texts.hash().to_numpy() * (texts != "").to_numpy()

    def make() -> tuple[Hashes, Hashes]:
        texts = store.types["text"]
        return hashed(texts.str.to_lowercase()), hashed(texts)

    folded, exact = store.remember("text hashes", make)
    return exact if minds_case else folded, exact


def matches_in(part: Part, hits: Hits, hashes: tuple[Hashes, Hashes]) -> dict[str, Ints]:
    """For each spelling: its row, its count and one of its hits. Each row's `docs` come once."""
    keys, spellings = (fingerprints(part, hits, of_type) for of_type in hashes)
    examples, counts = alike(spellings)
    documents = part.documents_at(hits.firsts)
    distinct, numbers = np.unique(keys, return_inverse=True)
    (held, _), _ = count_rows([numbers, documents])
    # The documents of a row go to any one of its spellings.
    owners = np.zeros(len(distinct), np.int64)
    owners[numbers.take(examples)] = np.arange(len(examples))
    documents = documents.take(examples)
    opening = part.offsets.take(documents - part.documents.start)
    return {
        "key": keys.take(examples),
        "spelling": spellings.take(examples),
        "count": counts.astype(np.uint32),
        "docs": np.bincount(owners.take(held), minlength=len(examples)).astype(np.uint32),
        "document": documents.astype(np.uint32),
        "first": (hits.firsts.take(examples) - opening).astype(np.uint32),
        "last": (hits.lasts.take(examples) - opening).astype(np.uint32),
    }


class MatchCounts:
    """Adds up the parts' `matches_in`, which come in the order of the corpus."""

    def __init__(self) -> None:
        self._held: list[pl.DataFrame] = []
        self._room = MAX_MATCHES

    def add(self, matches: dict[str, Ints]) -> None:
        self._held.append(pl.DataFrame(matches))
        if sum(map(len, self._held)) > self._room:
            self._room = len(self._folded()) + MAX_MATCHES

    def _folded(self) -> pl.DataFrame:
        held = pl.concat(self._held).group_by("key", "spelling", maintain_order=True)
        self._held = [held.agg(_SUMS, _EXAMPLE.first())]
        if len(self._held[0]) > MAX_MATCHES:
            raise InputError(
                f"The hits are written in over {MAX_MATCHES:,} ways, too many for --count-by "
                "match. Search for less, or narrow the corpus with --where."
            )
        return self._held[0]

    def table(self, corpus: Corpus, top: int | None) -> tuple[pl.DataFrame, int]:
        """The rows, each with its `key` and commonest spelling, and how many there were."""
        commonest = _EXAMPLE.get(pl.col("count").arg_max())
        rows = self._folded().group_by("key", maintain_order=True).agg(_SUMS, commonest)
        rows = rows.cast(dict.fromkeys(rows.columns[1:], pl.Int64))
        shown = rows.with_columns(share=_SHARE, pm=pl.col("count") / corpus.words * 1e6)
        shown = shown.sort("count", descending=True, maintain_order=True)
        shown = shown.head(USUAL_ROWS if top is None else top or len(rows))
        picks = shown.select("count", _EXAMPLE).to_numpy().T
        matches = wording_at(corpus, picks, 0)["match"]
        return shown.select(matches, "count", "share", "pm", "docs", "key"), len(rows)
