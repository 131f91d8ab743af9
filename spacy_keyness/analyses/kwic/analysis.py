"""Where does a term occur? For many terms at once, see `lines.sample_lines`."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.analyses.following import (
    check_term_given,
    check_window,
    finder_for,
    note_absence,
    run_for,
)
from spacy_keyness.analyses.kwic.lines import SORTS, Order, Picking, lines_at, lots_of, pick, ranked
from spacy_keyness.analyses.run import Options, Source
from spacy_keyness.arrays import Ints, offsets_of
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.select import Conditions, groups_of
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.errors import check_at_least, check_choice
from spacy_keyness.output.result import Result
from spacy_keyness.terms.search.hits import hits_of
from spacy_keyness.terms.search.query import parse_query

STRETCHES = 200
_FEWEST_STRETCH_TOKENS = 10


def kwic(
    corpus: Source,
    term: str | None = None,
    *,
    where: Conditions = None,
    top: int | None = None,
    sort: str = "position",
    sample: int | None = None,
    seed: int = 0,
    window: int = 10,
    **options: Unpack[Options],
) -> Result:
    """Concordance lines of a word, a phrase, a wildcard or a pattern, with `window` words a side.

    `sort` is position, left, right, match or a field. `sample` first draws that many hits at
    random. `top` keeps the first lines: 20, or the whole sample; 0 keeps all.

    `position` is the number of words before the hit in its document. `meta["stretches"]` cuts the
    corpus into up to 200 equal stretches, and lists their `hits` and `words`, and the `doc` and
    `folder` that each starts in.
    """
    check_at_least("--top", top, 0)
    check_at_least("--sample", sample, 1)
    check_at_least("--seed", seed, 0)
    check_window("--window", window)
    top = (sample or 20) if top is None else top
    settings = {"where": where, "top": top, "sort": sort, "sample": sample, "seed": seed}
    with run_for("kwic", options) as run:
        check_term_given(term, run)
        finder = finder_for(run, run.corpus(corpus, where))
        texts = finder.corpus
        order = _order(sort, texts)
        query = parse_query(finder, term, None, run.notes)
        lots = None if sample is None else lots_of(texts, seed)
        picking = Picking(query, texts.store.kinds, order, sample or top, lots)

        offsets = offsets_of(texts.lengths)
        count = int(np.clip(offsets[-1] // _FEWEST_STRETCH_TOKENS, 1, STRETCHES))
        edges = offsets[-1] * np.arange(count + 1) // count
        picks, documents, spread = zip(
            *texts.map(_search_part, (picking, offsets, edges), brief=query.is_rare_in(texts)),
            strict=True,
        )
        by_stretch = np.sum(spread, axis=0)
        hits = int(by_stretch.sum())
        meta = {
            "corpus": texts.name,
            "term": query.term,
            "hits": hits,
            "pm": hits / texts.words * 1e6,
            "hit_docs": sum(documents),
            "words": texts.words,
            "docs": len(texts),
            "attr": finder.counting.attr,
            "stretches": {"hits": by_stretch.tolist(), **_stretches(texts, offsets, edges)},
        }
        if not hits:
            note_absence(query, texts, run.notes)
        table = lines_at(texts, ranked(picking, list(picks))[:, : top or None], window)
        return run.result(table, meta, {"term": term, **settings, "window": window}, finder)


def _order(sort: str, corpus: Corpus) -> Order:
    name = sort.strip().lower()
    check_choice("--sort", name, [*SORTS, *(field.lower() for field in corpus.fields.columns)])
    if name in SORTS:
        return Order.by_words(name, corpus)
    values, groups = groups_of(corpus.fields, name)
    return Order("field", groups % (len(values) + 1))


def _search_part(
    job: tuple[Picking, Ints, Ints], part: Part
) -> tuple[NDArray[np.int64], int, Ints]:
    """The part's candidate lines, its documents with a hit, and its hits in each stretch."""
    picking, offsets, edges = job
    hits = hits_of(picking.sought, part)
    documents = np.count_nonzero(np.diff(np.searchsorted(hits.firsts, part.offsets)))
    spread = np.diff(np.searchsorted(hits.firsts, edges - offsets[part.documents.start]))
    return pick(picking, part, hits), int(documents), spread


def _stretches(corpus: Corpus, offsets: Ints, edges: Ints) -> dict[str, list[Any]]:
    """Stretches are equal in tokens. A document that they cut shares out its words pro rata."""

    def describe() -> dict[str, list[Any]]:
        words_before = np.interp(edges, offsets, offsets_of(corpus.sizes)).round().astype(np.int64)
        fields = corpus.fields[np.searchsorted(offsets, edges[:-1], "right") - 1]
        return {
            "words": np.diff(words_before).tolist(),
            "doc": fields["id"].to_list(),
            "folder": fields["folder"].to_list() if "folder" in fields else [None] * len(fields),
        }

    kept = corpus.store.remember(("stretches", corpus.rows.tobytes()), describe)
    return {name: list(values) for name, values in kept.items()}
