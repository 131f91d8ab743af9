"""A corpus as CoNLL-U."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from spacy_keyness.analyses.run import Question
from spacy_keyness.corpus.contractions import contracted
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.opening import CorpusOptions
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.options import takes
from spacy_keyness.terms.search.opener import Opener
from spacy_keyness.text.tokens import BOUNDARY, DEP, HEAD, PARAGRAPH_END


@dataclass(frozen=True)
class Tagged:
    """Iterating gives the CoNLL-U text in pieces; `str()` gives it whole."""

    corpus: Corpus
    notes: list[str]

    def __iter__(self) -> Iterator[str]:
        return (_conllu(self.corpus, part) for part in self.corpus.parts() if len(part.ids))

    def __str__(self) -> str:
        return "".join(self)


class TagOptions(Question, CorpusOptions):
    """Write a corpus as CoNLL-U, with lemmas, tags and any trees."""

    EVERYDAY = ("where", "model", "parse")
    EXAMPLES = ("speech.txt",)


@takes(TagOptions)
def tag(options: TagOptions) -> Tagged:
    """The tagger's tokens, in a block for each sentence. HEAD and DEPREL come with `parse`."""
    with Opener(options) as loader:
        return Tagged(loader.texts(options.corpus), loader.notes.texts())


def _arcs(corpus: Corpus, part: Part) -> dict[str, Any]:
    """Of the tagger's tokens."""
    if DEP not in part.extras:
        return {"offset": 0, "dep": pl.lit("")}
    tokens = corpus.store.tokens(part)
    labels = pl.Series(DEP.in_use(tokens.extras).labels)
    return {"offset": tokens.column(HEAD), "dep": labels.gather(tokens.column(DEP))}


def _conllu(corpus: Corpus, part: Part) -> str:
    is_tagged = ~corpus.store.is_added.take(part.ids)
    ids, spaces = part.ids[is_tagged], part.spaces[is_tagged]
    is_boundary = corpus.store.kinds.take(ids) == BOUNDARY
    ends = np.flatnonzero(is_boundary)
    cells = pl.col("text", "lemma", "pos", "tag", "dep").replace("", "_")
    is_spaced = spaces | np.roll(ids == PARAGRAPH_END, -1)
    layout = {"space": spaces, "is_spaced": is_spaced, "block": np.cumsum(is_boundary)}
    tokens = corpus.store.types.select("lemma", "pos", "tag", text="token")[ids]
    written = pl.repeat(None, len(ids), dtype=pl.String, eager=True)
    if contractions := contracted(corpus.store, ids):
        written.scatter(*map(list, zip(*contractions, strict=True)))
    tokens = tokens.with_columns(**layout, **_arcs(corpus, part), written=written)
    tokens = tokens.with_columns(cells.str.replace_all(r"[\t\r\n]", " "))
    spacing = pl.when("is_spaced").then(pl.lit("_")).otherwise(pl.lit("SpaceAfter=No"))
    number, offset, nothing = pl.col("number"), pl.col("offset"), pl.lit("_")
    head = pl.when(offset != 0).then(number + offset).when(pl.col("dep") != "_").then(0)
    # A contraction has a row of its own, which says whether a space follows.
    opens = pl.col("written").is_not_null()
    closes = opens.shift(fill_value=False)
    # Not pl.format, in which a null makes Polars 1.35 panic.
    numbers = pl.concat_str(number, number + 1, separator="-")
    span = pl.concat_str(numbers, "written", *[nothing] * 7, spacing.shift(-1), separator="\t")
    arc = head.cast(pl.String).fill_null("_"), "dep", nothing
    own_spacing = pl.when(closes).then(nothing).otherwise(spacing)
    columns = number, "text", "lemma", "pos", "tag", nothing, *arc, own_spacing
    line = (span + "\n").fill_null("") + pl.concat_str(*columns, separator="\t")
    shown = pl.when(closes).then(pl.lit("")).otherwise("text")
    spaced = pl.coalesce("written", pl.when("space").then(shown + " "), shown)
    tokens = tokens.filter(~is_boundary)
    tokens = tokens.with_columns(number=pl.int_range(1, pl.len() + 1).over("block"))
    tokens = tokens.with_columns(line=line, spaced=spaced)
    joined = pl.col("spaced").str.join("").str.strip_chars_end(), pl.col("line").str.join("\n")
    blocks = tokens.group_by("block", maintain_order=True).agg(*joined)
    documents = part.documents_at(np.flatnonzero(is_tagged).take(ends)).tolist()
    opens_paragraph = np.roll(ids[ends] == PARAGRAPH_END, 1).tolist()
    pieces, document, count = [], -1, 0
    for block, text, lines in blocks.iter_rows():
        if documents[block] != document:
            document, count = documents[block], 0
            row = corpus.fields.row(document, named=True)
            fields = {key: " ".join(value.split()) for key, value in row.items() if value}
            pieces.append(f"# newdoc id = {fields.pop('id', document + 1)}\n")
            pieces += (f"# meta::{key} = {value}\n" for key, value in fields.items())
        count += 1
        if opens_paragraph[block]:
            pieces.append("# newpar\n")
        pieces.append(f"# sent_id = {document + 1}-{count}\n# text = {text}\n{lines}\n\n")
    return "".join(pieces)
