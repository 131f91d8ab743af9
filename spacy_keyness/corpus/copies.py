"""Copied text: which instance stands for a passage, and the corpus without the others."""

from dataclasses import dataclass, replace
from typing import TypedDict

import numpy as np
import polars as pl

from spacy_keyness.arrays import Ints, Mask
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.pasted import pasted_rows
from spacy_keyness.corpus.storage.builder import rebuilt
from spacy_keyness.corpus.storage.passages import PASSAGE_SCHEMA, passages_of
from spacy_keyness.corpus.storage.store import Part, Store
from spacy_keyness.notes import Notes
from spacy_keyness.output.phrasing import counted
from spacy_keyness.text.tokens import PARAGRAPH_END, SENTENCE_END, Tokens

LAYERS = OWN, SHARED, COPIED = range(3)
"""What text is as evidence. SHARED is the instance that stands for a passage of several sides."""
PASTED = "repeated with the same fields more often than separate writers would explain"
_QUOTED_CHARACTERS = 300


@dataclass(frozen=True)
class Copies:
    """The stretches that are not in the layer OWN, in the order of the text."""

    documents: Ints
    starts: Ints
    ends: Ints
    """Both in tokens from the start of the document."""
    words: Ints
    layers: Ints
    pasted: int = 0
    """How many of the copies are whole short rows, which their fields gave away."""

    def bounds(self, part: Part) -> tuple[Ints, Ints]:
        """Where in the part's `ids` the layer may change, and the layer from each place on."""
        own = slice(*self.documents.searchsorted([part.documents.start, part.documents.stop]))
        opening = part.offsets.take(self.documents[own] - part.documents.start)
        places = np.column_stack([opening + self.starts[own], opening + self.ends[own]])
        layers = np.column_stack([self.layers[own], np.full(len(opening), OWN)])
        return np.append(0, places), np.append(OWN, layers)

    def layers_at(self, part: Part, places: Ints) -> Ints:
        bounds, layers = self.bounds(part)
        return layers.take(bounds.searchsorted(places, "right") - 1)

    def of_documents(self, is_kept: Mask) -> "Copies":
        """For a corpus of these documents alone."""
        own = is_kept.take(self.documents)
        documents = (np.cumsum(is_kept) - 1).take(self.documents[own])
        return Copies(
            documents, self.starts[own], self.ends[own], self.words[own], self.layers[own]
        )

    def copied_words(self, documents: int) -> Ints:
        words = self.words * (self.layers == COPIED)
        return np.bincount(self.documents, words, documents).astype(np.int64)

    def note_pasted(self, notes: Notes) -> None:
        if self.pasted:
            notes.add(f"The copies include {counted(self.pasted, 'short document')} {PASTED}.")


def _recurring(store: Store, jobs: int) -> pl.DataFrame:
    """The store's passages, with each pasted row as one more."""
    passages, rows = passages_of(store, jobs).with_columns(is_pasted=False), pasted_rows(store)
    if rows.is_empty():
        return passages
    # What --containing has cut from a longer text may be short, and a passage already.
    rows = rows.join(
        passages.cast({"document": pl.Int64}), "document", "anti", maintain_order="left"
    )
    layout = store.layout[rows["document"]]
    rows = rows.with_columns(
        pl.col("group") + len(passages),
        start=0,
        end=layout["length"],
        words=layout["words"],
        rank=pl.int_range(pl.len()),
        is_pasted=True,
    )
    rows = rows.select(passages.columns).cast(PASSAGE_SCHEMA)
    return pl.concat([passages, rows]).sort("document", "start")


def _instances(corpus: Corpus) -> dict[str, Ints]:
    """The corpus's rows of the store's passages, with its own numbers for the documents."""
    passages = _recurring(corpus.store, corpus.runner.jobs)
    numbers = np.full(len(corpus.store.layout), -1)
    numbers[corpus.rows] = np.arange(len(corpus))
    documents = numbers.take(passages["document"].to_numpy())
    columns = {column.name: column.to_numpy() for column in passages} | {"document": documents}
    own = np.flatnonzero(documents >= 0)
    return {name: column.take(own) for name, column in columns.items()}


def _lowest(groups: Ints, values: Ints) -> Ints:
    """For each row, the lowest value of its group."""
    lowest = np.full(int(groups.max(initial=0)) + 1, values.max(initial=0))
    np.minimum.at(lowest, groups, values)
    return lowest.take(groups)


def copies_in(corpus: Corpus, sides: Ints | None = None, *, per_side: bool = False) -> Copies:
    """`sides` has each document's. One instance stands for a passage, or one on each side."""
    found = _instances(corpus)
    groups = found["group"]
    own = np.zeros(len(groups), np.int64) if sides is None else sides.take(found["document"])
    if per_side:
        groups = np.unique(groups + own * (int(groups.max(initial=0)) + 1), return_inverse=True)[1]
    is_shared = np.bincount(groups, own > _lowest(groups, own)).take(groups) > 0
    layers = np.where(found["rank"] > _lowest(groups, found["rank"]), COPIED, is_shared * SHARED)
    rows = np.flatnonzero(layers != OWN)
    documents, starts, ends, words = (
        found[name].take(rows) for name in ("document", "start", "end", "words")
    )
    pasted = int(np.count_nonzero(found["is_pasted"][layers == COPIED]))
    return Copies(documents, starts, ends, words, layers.take(rows), pasted)


def without_copies(corpus: Corpus, notes: Notes, sides: Ints | None = None) -> tuple[Corpus, Mask]:
    """The corpus as `--dedupe` counts it, and which of its documents have any text left."""
    copies = copies_in(corpus, sides, per_side=True)
    gone = copies.copied_words(len(corpus))
    is_kept = (gone == 0) | (gone < corpus.sizes)
    whole = f", with {counted(int((~is_kept).sum()), 'whole document')}" * (not is_kept.all())
    notes.add(f"--dedupe left out {share_text(int(gone.sum()), corpus.words)} as copies{whole}.")
    copies.note_pasted(notes)
    if not gone.any():
        return corpus, is_kept
    own = corpus.select(is_kept, corpus.name)
    left = copies.of_documents(is_kept)

    def tokens_of(part: Part) -> Tokens:
        bounds, layers = left.bounds(part)
        is_own = np.repeat(layers == OWN, np.diff(bounds, append=len(part.ids)))
        tokens = corpus.store.tokens(part, is_own | (part.ids == PARAGRAPH_END))
        # A copy leaves behind the end of its sentence or paragraph, which may now be empty.
        closes = tokens.ids == PARAGRAPH_END
        is_idle = closes & np.roll(closes, 1) | (tokens.ids == SENTENCE_END) & np.roll(closes, -1)
        return tokens.only(~is_idle)

    store = rebuilt(corpus.store, own.rows, tokens_of)
    return replace(corpus, store=store, rows=np.arange(len(store.layout))), is_kept


def share_text(words: int, total: int) -> str:
    share = words / max(total, 1)
    return f"{counted(words, 'word')} ({'under 0.1%' if 0 < share < 0.001 else f'{share:.1%}'})"


class CopiedPassage(TypedDict):
    text: str
    count: int
    docs: int


def commonest_copies(corpus: Corpus, top: int) -> list[CopiedPassage]:
    """Sentences that always stand together are one passage."""
    is_new = (pl.col("start") != pl.col("end").shift()) | (
        pl.struct("count", "spread") != pl.struct("count", "spread").shift()
    )
    passages = (
        pl.DataFrame(_instances(corpus))
        .with_columns(
            count=pl.len().over("group"),
            docs=pl.col("document").n_unique().over("group"),
            spread=pl.col("document").sum().over("group"),
        )
        .filter(pl.col("count") > 1, pl.col("rank") == pl.col("rank").min().over("group"))
        .group_by("document", is_new.fill_null(True).cum_sum().alias("passage"))
        .agg(
            pl.col("start", "count", "docs", "rank").min(),
            pl.col("end").max(),
            pl.col("words").sum(),
        )
        .sort("count", "words", "rank", descending=[True, True, False])
        .head(top)
    )
    found = []
    for document, start, end, count, docs in passages[
        "document", "start", "end", "count", "docs"
    ].rows():
        (part,) = corpus.store.parts(corpus.rows[[document]])
        ids = part.ids[start:end]
        spaces = part.spaces[start:end] | (ids == PARAGRAPH_END)
        own = zip(corpus.store.types["text"].gather(ids), spaces.tolist(), strict=True)
        text = "".join(token + " " * space for token, space in own)
        found.append(
            CopiedPassage(text=" ".join(text.split())[:_QUOTED_CHARACTERS], count=count, docs=docs)
        )
    return found
