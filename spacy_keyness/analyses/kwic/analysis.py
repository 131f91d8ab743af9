"""Concordances. For many terms at once, see `lines.sample_lines`."""

from typing import Any, ClassVar, TypedDict

import numpy as np

from spacy_keyness.analyses.kwic.lines import SORTS, Order, Picking, lines_at, lots_of, pick, ranked
from spacy_keyness.analyses.run import Question, Run
from spacy_keyness.analyses.searching import MAX_WINDOW, OneTermOptions, note_absence, search_for
from spacy_keyness.arrays import Ints, offsets_of
from spacy_keyness.compare.options import Seed
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.opening import open_corpus
from spacy_keyness.corpus.select import choosable, groups_of
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.errors import check_choice
from spacy_keyness.options import ROWS, option, takes
from spacy_keyness.output.result import CorpusMeta, Result
from spacy_keyness.terms.search.hits import hits_of

STRETCHES = 200
_FEWEST_STRETCH_TOKENS = 10


class KwicOptions(Question, Seed, OneTermOptions, panel=ROWS):
    """Where does a term occur?"""

    EXAMPLES = (
        "speeches/ Taxes",
        'speeches/ "health care" --sample 20 --sort right',
        'speeches/ "financ*" --where party=Democratic -o lines.xlsx',
        'speeches/ --pattern "JJ tax"',
    )
    WHEN_SAVED: ClassVar = {"top": 0}

    top: int | None = option(
        "Lines to show: 20, or the whole sample. 0 for all, as -o writes.",
        "N",
        default=None,
        least=0,
    )
    sort: str = option(
        "position, left, right, match, or a field such as date.", "BY", default="position"
    )
    sample: int | None = option("Draw this many hits at random.", "N", default=None, least=1)
    window: int = option(
        "Words on each side of the match.", "N", default=10, least=0, most=MAX_WINDOW
    )


class Stretches(TypedDict):
    hits: list[int]
    words: list[int]
    doc: list[str]
    folder: list[str | None]


class KwicMeta(CorpusMeta):
    term: str
    hits: int
    pm: float
    hit_docs: int
    stretches: Stretches


@takes(KwicOptions)
def kwic(options: KwicOptions) -> Result[KwicMeta]:
    """Concordance lines of a word, a phrase, a wildcard or a pattern, with `window` words a side.

    `sort` is position, left, right, match or a field. `sample` first draws that many hits at
    random. `top` keeps the first lines: 20, or the whole sample; 0 keeps all.

    `position` is the number of words before the hit in its document. `meta["stretches"]` cuts the
    corpus into up to 200 equal stretches, and lists their `hits` and `words`, and the `doc` and
    `folder` that each starts in.
    """
    sample = options.sample
    top = (sample or 20) if options.top is None else options.top
    if sample is None:
        options.refuse("seed", reason="without --sample. Add that, or leave it out.")
    with Run(__package__, options) as run:
        texts = open_corpus(run, options.corpus, options.where, dedupe=options.dedupe)
        finder, (query,) = search_for(run, options, texts, [options.term])
        texts = finder.corpus
        lots = None if sample is None else lots_of(texts, options.seed)
        order = _order(options.sort, texts)
        picking = Picking(query, texts.store.kinds, order, sample or top, lots)
        offsets = offsets_of(texts.lengths)
        count = int(np.clip(offsets[-1] // _FEWEST_STRETCH_TOKENS, 1, STRETCHES))
        edges = offsets[-1] * np.arange(count + 1) // count
        parts = texts.map(_search_part, (picking, offsets, edges), brief=query.is_rare_in(texts))
        picks, documents, spread = zip(*parts, strict=True)
        by_stretch = np.sum(spread, axis=0)
        hits = int(by_stretch.sum())
        if not hits:
            note_absence(query, texts, run.notes)
        words, names, folders = map(list, _stretches(texts, offsets, edges))
        meta = KwicMeta(
            term=query.term,
            hits=hits,
            pm=hits / texts.words * 1e6,
            hit_docs=sum(documents),
            stretches=Stretches(hits=by_stretch.tolist(), words=words, doc=names, folder=folders),
            **run.corpus_meta(finder, top=top),
        )
        table = lines_at(texts, ranked(picking, list(picks))[:, : top or None], options.window)
        return Result(table, meta, __package__)


def _order(sort: str, corpus: Corpus) -> Order:
    name = sort.strip().lower()
    check_choice("--sort", name, [*SORTS, *(field.lower() for field in choosable(corpus.fields))])
    if name in SORTS:
        return Order.by_words(name, corpus)
    values, groups = groups_of(corpus.fields, name)
    return Order("field", groups % (len(values) + 1))


def _search_part(job: tuple[Picking, Ints, Ints], part: Part) -> tuple[Ints, int, Ints]:
    """The part's candidate lines, its documents with a hit, and its hits in each stretch."""
    picking, offsets, edges = job
    hits = hits_of(picking.sought, part)
    documents = np.count_nonzero(np.diff(np.searchsorted(hits.firsts, part.offsets)))
    spread = np.diff(np.searchsorted(hits.firsts, edges - offsets[part.documents.start]))
    return pick(picking, part, hits), int(documents), spread


def _stretches(corpus: Corpus, offsets: Ints, edges: Ints) -> list[list[Any]]:
    """Stretches are equal in tokens. A document that they cut shares out its words pro rata."""

    def describe() -> list[list[Any]]:
        words_before = np.interp(edges, offsets, offsets_of(corpus.sizes)).round().astype(np.int64)
        fields = corpus.fields[np.searchsorted(offsets, edges[:-1], "right") - 1]
        folders = fields["folder"].to_list() if "folder" in fields else [None] * len(fields)
        return [np.diff(words_before).tolist(), fields["id"].to_list(), folders]

    return corpus.store.remember(("stretches", corpus.rows.tobytes()), describe)
