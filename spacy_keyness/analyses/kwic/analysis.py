"""Concordances. For many terms at once, see `lines.sample_lines`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, NamedTuple, NotRequired, TypedDict

import numpy as np
import polars as pl

from spacy_keyness.analyses.kwic.counts import (
    USUAL_ROWS,
    MatchCounts,
    by_field,
    match_hashes,
    matches_in,
)
from spacy_keyness.analyses.kwic.lines import MAX_CONTEXT, Context, lines_at
from spacy_keyness.analyses.kwic.near import Near
from spacy_keyness.analyses.kwic.picking import SORTS, Order, Picking, lots_of, pick, ranked
from spacy_keyness.analyses.kwic.worded import worded
from spacy_keyness.analyses.run import Question, Run
from spacy_keyness.analyses.searching import MAX_WINDOW, OneTermOptions, note_absence, search_for
from spacy_keyness.arrays import Ints, offsets_of
from spacy_keyness.compare.options import Seed
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.select import choosable, groups_of
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.errors import OptionError, check_choice
from spacy_keyness.options import ROWS, option, takes
from spacy_keyness.output.result import CorpusMeta, Result
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.search.cql import query_for
from spacy_keyness.terms.search.hits import Query
from spacy_keyness.terms.search.query import TermQuery
from spacy_keyness.terms.search.windows import Window
from spacy_keyness.terms.search.wording import Hashes, Spelled, spelled_in, spellings_of

Keep = Callable[[int, Callable[[], Any]], Any]

STRETCHES = 200
_LINES_AT_ONCE, _MOST_KEPT_LINES = 500, 100_000
_FEWEST_STRETCH_TOKENS = 10
_WITH_NEAR = (lambda it: it.near is not None, "without --near TERM. Add that, or leave it out.")


class KwicOptions(Question, Seed, OneTermOptions, panel=ROWS):
    """Where does a term occur?"""

    EVERYDAY = ("where", "top", "sort", "sample", "context", "count_by")
    EXAMPLES = (
        "speeches/ Taxes",
        'speeches/ "health care" --sample 20 --sort right',
        'speeches/ "financ*" --where party=Democratic -o lines.xlsx',
        "speeches/ immigrant --context sentence",
        "speeches/ tax --near cut",
        "speeches/ tax --count-by party",
        'speeches/ --pattern "JJ tax" --count-by match',
    )
    WHEN_SAVED: ClassVar = {"top": 0}

    top: int | None = option(
        "Rows to show: 20, or the whole sample. 0 for all, as in a file of data.",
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
    context: Context | None = option(
        "Show each hit's whole sentence or paragraph, in place of --window.", "UNIT", default=None
    )
    count_by: str | None = option(
        "Count the hits by this field, or by what they match: match.", "FIELD", default=None
    )
    wording: str | None = option(
        "Only the hits that are worded so: one row of --count-by match.", "TEXT", default=None
    )
    near: str | None = option(
        "Only the hits with this word or phrase nearby, in their sentence.", "TERM", default=None
    )
    left: int = option(
        "How many words to the left --near looks.",
        "N",
        default=5,
        least=0,
        most=MAX_WINDOW,
        needs=_WITH_NEAR,
    )
    right: int = option(
        "How many words to the right --near looks.",
        "N",
        default=5,
        least=0,
        most=MAX_WINDOW,
        needs=_WITH_NEAR,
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
    spellings: dict[str, int]
    stretches: Stretches
    rows: NotRequired[int]
    """With `count_by`: how many there are, shown or not."""


@takes(KwicOptions)
def kwic(options: KwicOptions) -> Result[KwicMeta]:
    """Concordance lines of a word, a phrase, a wildcard or a pattern, with `window` words a side.

    `sort` is position, left, right, match or a field. `sample` first draws that many hits at
    random. `top` keeps the first lines: 20, or the whole sample; 0 keeps all.

    `context` gives the hit's sentence or paragraph, as `left + match + right`. `count_by` gives
    counts and rates in place of lines: for each value of a field or, with "match", each wording.
    `near` keeps the hits that have another term within `left` and `right` words, and `wording`
    those of one wording.

    `position` is the number of words before the hit in its document. `meta["spellings"]` has the
    hits by spelling, unless those are over 1,000. `meta["stretches"]` cuts the corpus into up to
    200 equal stretches, and lists their `hits` and `words`, and the `doc` and `folder` that each
    starts in.
    """
    return concordance(options)


def concordance(options: KwicOptions, start: int = 0, keep: Keep | None = None) -> Result[KwicMeta]:
    """`kwic` without its first `start` lines, which are never put into words.

    `keep(count, search)` may give what an earlier search for so many lines gave, for other pages.
    """
    sample, top = options.sample, options.top
    if options.count_by is not None:
        reason = "beside --count-by, which counts every hit and shows no lines. Leave one out."
        options.refuse("sort", "sample", "seed", "window", "context", reason=reason)
    elif top is None:
        top = sample or USUAL_ROWS
    if sample is None:
        options.refuse("seed", reason="without --sample. Add that, or leave it out.")
    if options.context:
        options.refuse("window", reason="beside --context. Leave one of them out.")
    with Run(__package__, options) as run:
        texts = run.texts(options.corpus)
        is_near = options.near is not None
        finder, (query,) = search_for(run, options, texts, [options.term], counts_words=is_near)
        if is_near:
            query = _near(run, options, texts, query)
        texts, store = finder.corpus, finder.corpus.store
        minds_case = finder.counting.attr == "text"
        if options.wording is not None:
            query = worded(query, texts, options.wording, minds_case=minds_case)
        picking = hashes = field = None
        if options.count_by is None:
            lots = None if sample is None else lots_of(texts, options.seed)
            order = _order(options.sort, texts)
            wanted = sample or top or 0
            keep = keep if 0 < wanted <= _MOST_KEPT_LINES else None
            if keep and not sample:
                wanted += -wanted % _LINES_AT_ONCE
            picking = Picking(query, store.kinds, order, wanted, lots)
        elif (field := _field_named("--count-by", options.count_by, texts, ["match"])) is None:
            hashes = match_hashes(store, minds_case=minds_case)
        offsets = offsets_of(texts.lengths)
        count = min(max(int(offsets[-1]) // _FEWEST_STRETCH_TOKENS, 1), STRETCHES)
        edges = offsets[-1] * np.arange(count + 1) // count
        search = partial(_search, texts, _Job(query, offsets, edges, picking, hashes))
        parts, picks, matches = keep(picking.count, search) if keep and picking else search()
        by_document = np.concatenate([found.by_document for found in parts])
        hits = int(by_document.sum())
        if not hits and not is_near and options.wording is None:
            note_absence(query, texts, run.notes)
        rows = None
        if picks is not None:
            table = lines_at(
                texts, picks[:, start : top or None], options.context or options.window
            )
            if options.context and (cut := _cut_short(table)):
                run.notes.add(
                    f"In {cut:,} of the lines the {options.context} is cut, at … , to "
                    f"{MAX_CONTEXT:,} tokens on a side. keyness show prints a whole document."
                )
        else:
            table, rows = (
                matches.table(texts, top)
                if field is None
                else by_field(texts, field, by_document, top)
            )
            table = table.drop("key", strict=False)
            top = len(table) if len(table) < rows else 0
        words, names, folders = _stretches(texts, offsets, edges)
        by_stretch = np.sum([found.by_stretch for found in parts], axis=0).tolist()
        meta = KwicMeta(
            term=query.term,
            hits=hits,
            pm=hits / texts.words * 1e6,
            hit_docs=int(np.count_nonzero(by_document)),
            spellings=spellings_of(store, (found.spelled for found in parts)),
            stretches=Stretches(hits=by_stretch, words=words, doc=names, folder=folders),
            **run.corpus_meta(finder, top=top),
        )
        if rows is not None:
            meta["rows"] = rows
        return Result(table, meta, __package__, (store.fields["id"].to_frame(),))


def _near(run: Run, options: KwicOptions, corpus: Corpus, query: Query) -> Query:
    if not options.left + options.right:
        raise OptionError("--near has no word to look at. Give --left or --right 1 or more.")
    # It counts wherever it stands, whatever pattern the term must fit.
    counting = replace(run.counting, terms="ngrams", pattern=None, n=None)
    finder = TermFinder(corpus, counting, run.notes)
    other = query_for(finder, options.near, run.notes)
    return Near(query, other, Window(options.left, options.right), finder.corpus.store.kinds)


def _field_named(flag: str, typed: str, corpus: Corpus, others: Sequence[str]) -> str | None:
    """The field, also by the name of its column in the lines. None for one of `others`."""
    name = typed.strip().lower()
    if name in others:
        return None
    fields = [field.lower() for field in choosable(corpus.fields)]
    if name not in fields:
        name = "id" if name == "doc" else name.removeprefix("field_")
    if name not in fields:
        check_choice(flag, typed, [*others, *fields])
    return name


def _order(sort: str, corpus: Corpus) -> Order:
    if (field := _field_named("--sort", sort, corpus, SORTS)) is None:
        return Order.by_words(sort.strip().lower(), corpus)
    values, groups = groups_of(corpus.fields, field)
    return Order("field", groups % (len(values) + 1))


def _cut_short(lines: pl.DataFrame) -> int:
    left, right = lines["left"], lines["right"]
    is_cut = left.str.starts_with("… ") & (left.str.len_chars() > MAX_CONTEXT)
    return int((is_cut | right.str.ends_with(" …") & (right.str.len_chars() > MAX_CONTEXT)).sum())


@dataclass(frozen=True, eq=False)
class _Job:
    query: Query
    offsets: Ints
    """Of the documents in the corpus."""
    edges: Ints
    """Of the stretches."""
    picking: Picking | None
    hashes: tuple[Hashes, Hashes] | None


class _Found(NamedTuple):
    by_document: Ints
    by_stretch: Ints
    spelled: Spelled | None
    picks: Any


def _search(corpus: Corpus, job: _Job) -> tuple[list[_Found], Any, MatchCounts]:
    """What each part has, the ranked picks if lines are wanted, and else the matches."""
    parts, matches = [], MatchCounts()
    is_rare, is_light = job.query.is_rare_in(corpus), isinstance(job.query, TermQuery)
    for found, matched in corpus.map(_search_part, job, brief=is_rare, light=is_light):
        parts.append(found)
        if matched is not None:
            matches.add(matched)
    picks = job.picking and ranked(job.picking, [found.picks for found in parts])
    return [found._replace(picks=None) for found in parts], picks, matches


def _search_part(job: _Job, part: Part) -> tuple[_Found, dict[str, Ints] | None]:
    hits = job.query.hits(part)
    found = _Found(
        np.diff(hits.firsts.searchsorted(part.offsets)),
        np.diff(hits.firsts.searchsorted(job.edges - job.offsets[part.documents.start])),
        spelled_in(part, hits),
        job.picking and pick(job.picking, part, hits),
    )
    return found, job.hashes and matches_in(part, hits, job.hashes)


def _stretches(corpus: Corpus, offsets: Ints, edges: Ints) -> list[list[Any]]:
    """Stretches are equal in tokens. A document that they cut shares out its words pro rata."""
    words_before = np.interp(edges, offsets, offsets_of(corpus.sizes)).round().astype(np.int64)
    rows = corpus.rows.take(offsets.searchsorted(edges[:-1], "right") - 1).astype(np.uint32)
    fields = corpus.store.fields
    folders = fields["folder"][rows].to_list() if "folder" in fields else [None] * len(rows)
    return [np.diff(words_before).tolist(), fields["id"][rows].to_list(), folders]
