"""One document, with a search's hits in it."""

from typing import TypedDict

import numpy as np
import polars as pl

from spacy_keyness.analyses.run import Question, Run
from spacy_keyness.analyses.searching import OneTermOptions, note_absence, search_for
from spacy_keyness.arrays import Ints, Mask, offsets_of
from spacy_keyness.corpus.labels import document_named
from spacy_keyness.corpus.opening import CorpusOptions
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.options import option, takes
from spacy_keyness.output.result import Meta, Result
from spacy_keyness.output.view import Passage, marked
from spacy_keyness.terms.search.hits import Hits, Query
from spacy_keyness.terms.search.wording import Spelled, Wording, spelled_in, spellings_of
from spacy_keyness.text.tokens import PARAGRAPH_END, WORD


class _Document(CorpusOptions):
    doc: str | int = option(
        "A document as kwic prints it, or any part of its id that no other has.", kw_only=False
    )


class ShowOptions(Question, OneTermOptions, _Document):
    """What does a document say, and where does a term stand in it?"""

    EVERYDAY = ("attr", "dictionary")
    EXAMPLES = ("speeches/ 2010-Obama", 'speeches/ 2010-Obama "health care" -o marked.txt')

    @property
    def is_search(self) -> bool:
        return self.term is not None or any(map(self.values().get, ("pattern", "cql")))

    def __post_init__(self) -> None:
        if self.is_search:
            super().__post_init__()
        else:
            _Document.__post_init__(self)


class Marks(TypedDict):
    """For each hit: its characters in the paragraphs joined by line breaks, and kwic's position."""

    start: list[int]
    end: list[int]
    position: list[int]


class ShowMeta(Meta):
    corpus: str
    doc: str
    fields: dict[str, str]
    words: int
    attr: str | None
    term: str | None
    hits: int
    spellings: dict[str, int]
    marks: Marks


@takes(ShowOptions)
def show(options: ShowOptions) -> Result[ShowMeta]:
    """A document's text, a row for each paragraph, with the hits of a term or a pattern marked.

    `meta["marks"]` lists each hit's `start` and `end`, in the characters of
    `"\\n".join(table["text"])`, and its `position` as in `kwic`. Hits may overlap, and may run on
    into another paragraph. The column `start` is where a paragraph starts in that text.
    """
    if not options.is_search:
        searching = OneTermOptions.declared.keys() - CorpusOptions.declared.keys()
        options.refuse(*sorted(searching), reason="without a term to mark. Give one after DOC.")
    with Run(__package__, options) as run:
        corpus = run.texts(options.corpus)
        chosen = np.arange(len(corpus)) == document_named(corpus, str(options.doc))
        finder = query = None
        if options.is_search:
            finder, (query,) = search_for(run, options, corpus, [options.term])
            corpus = finder.corpus
        fields = corpus.fields.filter(chosen).row(0, named=True)
        store, document = corpus.store, corpus.select(chosen, fields.pop("id"))
        ((ids, spaces, hits, spelled),) = document.map(_read_part, query, brief=True)
        if query is not None and not len(hits.firsts):
            note_absence(query, document, run.notes)
        wording = Wording(store, ids, spaces, "\n")
        words_before = offsets_of((store.kinds.take(ids) == WORD).view(np.uint8))
        marks = Marks(
            start=wording.starts.take(hits.firsts).tolist(),
            end=wording.ends.take(hits.lasts).tolist(),
            position=words_before.take(hits.firsts).tolist(),
        )
        ends = wording.starts[ids == PARAGRAPH_END]
        starts = np.append(0, ends + 1)[:-1]
        table = pl.DataFrame(
            {
                "paragraph": np.arange(1, len(ends) + 1),
                "start": starts,
                "text": pl.Series(wording.between(starts, ends), dtype=pl.String),
            }
        )
        if options.is_search:
            texts = [marked(passage.pieces()) for passage in passages_of(table, marks)]
            counts = np.diff(np.searchsorted(marks["start"], ends), prepend=0)
            table = table.with_columns(hits=counts, marked=pl.Series(texts, dtype=pl.String))
        meta = ShowMeta(
            corpus=corpus.name,
            doc=document.name,
            fields={name: value for name, value in fields.items() if value is not None},
            words=document.words,
            attr=finder.counting.attr if finder else None,
            term=query.term if query else None,
            hits=len(hits.firsts),
            spellings=spellings_of(store, [spelled]),
            marks=marks,
            **run.meta(finder or corpus),
        )
        return Result(table, meta, __package__)


def _read_part(query: Query | None, part: Part) -> tuple[Ints, Mask, Hits, Spelled | None]:
    hits = query.hits(part) if query and len(part.ids) else Hits(*np.zeros((3, 0), np.int64))
    return part.ids, part.spaces, hits, spelled_in(part, hits)


def passages_of(table: pl.DataFrame, marks: Marks) -> list[Passage]:
    """The paragraphs, each with as much of every hit as lies in it."""
    starts, texts = table["start"].to_list(), table["text"].to_list()
    own: list[list[tuple[int, int]]] = [[] for _ in texts]
    firsts = np.searchsorted(starts, marks["start"], "right") - 1
    afters = np.searchsorted(starts, marks["end"])
    for start, end, first, after in zip(marks["start"], marks["end"], firsts, afters, strict=True):
        for row in range(first, after):
            own[row].append((max(start - starts[row], 0), min(end - starts[row], len(texts[row]))))
    return list(map(Passage, texts, own))
