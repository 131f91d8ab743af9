"""Concordance lines: the wording around the hits that were picked.

`sample_lines` serves many known terms at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spacy_keyness.analyses.kwic.picking import (
    DOCUMENT,
    FIRST,
    LAST,
    TERM,
    Order,
    Picking,
    lots_of,
    pick,
    ranked,
)
from spacy_keyness.arrays import Ints, Mask, number_rows, stretch_indices
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.store import Part, Store
from spacy_keyness.terms.search.hits import MOST_MARKS, Hits, Sought, hits_of
from spacy_keyness.terms.search.wording import Wording, covered
from spacy_keyness.text.tokens import PARAGRAPH_END, SENTENCE_END, WORD

Context = Literal["sentence", "paragraph"]
MAX_CONTEXT = 2_000
"""Tokens on each side. A book may come as one paragraph, and would be repeated for every hit."""

_TEXTS = dict.fromkeys(("doc", "left", "match", "right"), pl.String())
SCHEMA = pl.Schema([*_TEXTS.items(), ("position", pl.Int64())])

_FEW_LINES = 1_000


class Sample(NamedTuple):
    """So many lines of each of these terms, from these documents."""

    documents: Mask
    terms: Ints
    counts: Ints


@dataclass(frozen=True, eq=False)
class _ByCell:
    """Finds a term in each cell of documents as if it were a term of its own."""

    sought: Sought
    of_document: Ints
    count: int

    def is_rare_in(self, corpus: Corpus) -> bool:
        return False

    def hits(self, part: Part) -> Hits:
        hits = hits_of(self.sought, part)
        cells = self.of_document.take(part.documents_at(hits.firsts))
        return replace(hits, terms=hits.terms.astype(np.int64) * self.count + cells)


def sample_lines(
    corpus: Corpus, search: Sought, samples: Sequence[Sample], *, seed: int = 0, window: int = 10
) -> pl.DataFrame:
    """Seeded samples of lines for many distinct terms, in one search.

    The columns are `sample`, `index` (the term's place in its sample), `document` (its row in the
    corpus) and those of `wording_at`. A term gets the lines that `kwic(sample=count)` gives it.
    """
    # A sample is the lowest lots, so it is among the lowest of the cells that it is made of.
    held, cells = number_rows([each.documents.astype(np.uint8) for each in samples])
    most = max(int(each.counts.max(initial=1)) for each in samples)
    sought = _ByCell(search, cells, held.shape[1])
    job = Picking(sought, corpus.store.kinds, Order(), most, lots_of(corpus, seed))
    picks = ranked(job, list(corpus.map(_pick_in_part, job)))
    picks[TERM] //= sought.count
    picks = picks[:, np.lexsort([picks[-1], picks[TERM]])]
    found = []
    for number, (documents, terms, counts) in enumerate(samples):
        rows = np.flatnonzero(documents.take(picks[DOCUMENT]))
        starts, ends = (picks[TERM, rows].searchsorted(terms, end) for end in ("left", "right"))
        counts = np.minimum(counts, ends - starts)
        rows, index = rows[stretch_indices(starts, counts)], np.arange(len(terms)).repeat(counts)
        rows = rows[np.lexsort([picks[FIRST, rows], picks[DOCUMENT, rows], index])]
        found.append([np.full(len(rows), number), index, rows])
    sample, index, rows = np.hstack(found)
    numbers = pl.DataFrame({"sample": sample, "index": index, "document": picks[DOCUMENT, rows]})
    return numbers.hstack(wording_at(corpus, picks[:, rows], window))


def _pick_in_part(job: Picking, part: Part) -> NDArray[np.int64]:
    return pick(job, part, hits_of(job.sought, part))


def lines_at(corpus: Corpus, picks: Ints, reach: int | Context) -> pl.DataFrame:
    """The lines of these picks, with their documents' fields. `reach` is words, or a context."""
    rows = pl.Series(corpus.rows.take(picks[DOCUMENT]).astype(np.uint32))
    # A column at a time: for a frame, Polars wakes its threads, which takes longer.
    fields = {field.name: field[rows] for field in corpus.store.fields.get_columns()}
    lines = fields.pop("id").alias("doc").to_frame()
    others = [it.alias(f"field_{name}") if name in SCHEMA else it for name, it in fields.items()]
    return lines.hstack([*wording_at(corpus, picks, reach).get_columns(), *others])


def wording_at(corpus: Corpus, picks: Ints, reach: int | Context) -> pl.DataFrame:
    """`left`, `match`, `right` and `position`. Only the picks' documents are read."""
    store = corpus.store
    order = np.lexsort([picks[FIRST], picks[DOCUMENT]])
    documents = picks[DOCUMENT].take(order)
    chosen = np.zeros(len(corpus), np.bool_)
    chosen[documents] = True
    numbers = chosen.cumsum().take(documents) - 1
    job = store.kinds == WORD, np.array([numbers, *picks[[FIRST, LAST]].take(order, 1)]), reach
    columns: dict[str, list] = {name: [] for name in SCHEMA if name != "doc"}
    is_brief = len(order) < _FEW_LINES
    for windows in corpus.select(chosen, corpus.name).map(_windows_in, job, brief=is_brief):
        found: list[list] = [*_worded(store, windows, reach), windows.positions]
        for column, cells in zip(columns.values(), found, strict=True):
            column += cells
    back = order.argsort().tolist()
    first, *others = (
        pl.Series(name, [cells[row] for row in back], SCHEMA[name])
        for name, cells in columns.items()
    )
    return first.to_frame().hstack(others)


@dataclass(frozen=True)
class _Windows:
    ids: Ints
    spaces: Mask
    edges: Ints
    """For each line, the index in `ids` of its first token, of its match's two, and of its last."""
    positions: list[int]


def _windows_in(job: tuple[Mask, Ints, int | Context], part: Part) -> _Windows:
    """It reads the shard where the lines are, rather than copy their whole documents."""
    is_word, spans, reach = job
    ids = part.shard.ids
    start, end = spans[0].searchsorted([part.documents.start, part.documents.stop])
    documents = spans[0, start:end] - part.documents.start
    opening = part.starts.take(documents)
    closing = opening + part.lengths.take(documents) - 1
    firsts, lasts = spans[1:, start:end] + opening
    if isinstance(reach, int):
        before = _tokens_for(reach, is_word, ids, firsts, -1)
        after = _tokens_for(reach, is_word, ids, lasts, 1)
    else:
        places, at = covered(opening, closing + 1)
        stops = np.append(-1, np.flatnonzero(_ends(reach, ids.take(places))))
        first, last = at + firsts - opening, at + lasts - opening
        before = np.minimum(first - stops.take(stops.searchsorted(first) - 1) - 1, MAX_CONTEXT)
        after = np.minimum(stops.take(stops.searchsorted(last)) - last - 1, MAX_CONTEXT)
    lefts, rights = np.maximum(firsts - before, opening), np.minimum(lasts + after, closing - 1)
    # One more token on each side shows a contraction, or that a context goes on.
    places, at = covered(lefts - 1, rights + 2)
    edges = np.array([lefts, firsts, lasts, rights]) + (at + 1 - lefts)
    positions, counted, words = [], 0, 0
    for document_start, place in zip(opening.tolist(), firsts.tolist(), strict=True):
        if document_start > counted:
            counted, words = document_start, 0
        words += int(np.count_nonzero(is_word.take(ids[counted:place])))
        counted = place
        positions.append(words)
    return _Windows(ids.take(places), part.shard.spaces.take(places), edges, positions)


def _ends(context: Context, ids: Ints) -> Mask:
    return (ids == PARAGRAPH_END) | (ids == SENTENCE_END) & (context == "sentence")


def _tokens_for(words: int, is_word: Mask, ids: Ints, places: Ints, step: int) -> Ints:
    """How many tokens it takes, from each place, to have so many words."""
    steps = step * np.arange(1, 4 * words + min(words, MOST_MARKS) + 1)
    around = ids.take(places[:, None] + steps, mode="clip")
    so_far = is_word.take(around).cumsum(axis=1, dtype=np.int16)
    return np.minimum((so_far < words).sum(axis=1) + 1, len(steps))


def _worded(store: Store, windows: _Windows, reach: int | Context) -> list[list[str]]:
    """A context keeps the spaces beside its match, so that its three parts join up as written."""
    wording, edges = Wording(store, windows.ids, windows.spaces), windows.edges
    cuts = [*wording.starts.take(edges[:2]), *wording.ends.take(edges[2:])]
    lefts, matches, rights = map(wording.between, cuts, cuts[1:])
    if isinstance(reach, int):
        return [[text.strip(" ") for text in lefts], matches, [text.strip(" ") for text in rights]]
    for line in np.flatnonzero(~_ends(reach, windows.ids.take(edges[0] - 1))).tolist():
        lefts[line] = f"… {lefts[line]}"
    for line in np.flatnonzero(~_ends(reach, windows.ids.take(edges[3] + 1))).tolist():
        rights[line] += " …"
    return [lefts, matches, rights]
