"""A corpus as CoNLL-U."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from spacy_keyness.analyses.run import Question
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.loader import Loader
from spacy_keyness.corpus.opening import CorpusOptions, open_corpus
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.options import takes
from spacy_keyness.text.tokens import BOUNDARY, PARAGRAPH_END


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
    """Write a corpus as CoNLL-U, with lemmas and tags."""

    EXAMPLES = ("speech.txt",)


@takes(TagOptions)
def tag(options: TagOptions) -> Tagged:
    """The tokens as they are counted, with FORM, LEMMA, UPOS and XPOS.

    There is a block for each paragraph, or for each sentence where those are known.
    """
    with Loader(options) as loader:
        return Tagged(open_corpus(loader, options.corpus, options.where), loader.notes.texts())


def _conllu(corpus: Corpus, part: Part) -> str:
    ids = part.ids
    is_boundary = corpus.store.kinds.take(ids) == BOUNDARY
    ends = np.flatnonzero(is_boundary)
    cells = pl.col("text", "lemma", "pos", "tag").replace("", "_").str.replace_all(r"[\t\r\n]", " ")
    tokens = corpus.store.types[ids].with_columns(
        cells,
        space=part.spaces,
        block=np.cumsum(is_boundary),
        closes=np.roll(ids == PARAGRAPH_END, -1),
    )
    spacing = (
        pl.when(pl.col("space") | pl.col("closes"))
        .then(pl.lit("_"))
        .otherwise(pl.lit("SpaceAfter=No"))
    )
    number = pl.int_range(1, pl.len() + 1).over("block")
    blocks = (
        tokens.filter(~is_boundary)
        .with_columns(
            line=pl.concat_str(
                number, "text", "lemma", "pos", "tag", pl.lit("_\t_\t_\t_"), spacing, separator="\t"
            ),
            spaced=pl.when("space").then(pl.col("text") + " ").otherwise("text"),
        )
        .group_by("block", maintain_order=True)
        .agg(pl.col("spaced").str.join("").str.strip_chars_end(), pl.col("line").str.join("\n"))
    )
    documents = part.documents_at(ends).tolist()
    opens_paragraph = np.roll(ids[ends] == PARAGRAPH_END, 1).tolist()
    pieces, document, count = [], -1, 0
    for block, text, lines in blocks.iter_rows():
        if documents[block] != document:
            document, count = documents[block], 0
            fields = {
                key: " ".join(value.split())
                for key, value in corpus.fields.row(document, named=True).items()
                if value
            }
            pieces.append(f"# newdoc id = {fields.pop('id', document + 1)}\n")
            pieces += (f"# meta::{key} = {value}\n" for key, value in fields.items())
        count += 1
        paragraph = "# newpar\n" if opens_paragraph[block] else ""
        pieces.append(
            f"{paragraph}# sent_id = {document + 1}-{count}\n# text = {text}\n{lines}\n\n"
        )
    return "".join(pieces)
