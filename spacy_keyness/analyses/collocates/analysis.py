"""Collocates. For many terms at once, see `neighbours.top_collocates`."""

from dataclasses import replace
from typing import ClassVar, NotRequired

import numpy as np
import polars as pl

from spacy_keyness.analyses.collocates.neighbours import (
    NeighbourOptions,
    Neighbours,
    collocate_rows,
)
from spacy_keyness.analyses.company import Company, GroupMeta, company_rows
from spacy_keyness.analyses.run import Question, Run
from spacy_keyness.analyses.searching import MAX_WINDOW, OneTermOptions, note_absence, search_for
from spacy_keyness.arrays import Ints
from spacy_keyness.compare.controls import ControlOptions, compared_sides
from spacy_keyness.compare.design import Designer, TestMeta
from spacy_keyness.compare.options import Alpha, CandidateOptions, Seed, Selection, Under
from spacy_keyness.compare.sides import Sides
from spacy_keyness.corpus.copies import copies_in
from spacy_keyness.errors import OptionError, check_choice
from spacy_keyness.notes import Notes
from spacy_keyness.options import COUNTING, option, takes
from spacy_keyness.output.result import CorpusMeta, Result
from spacy_keyness.stats.association import ASSOCIATIONS
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.search.usage import Search
from spacy_keyness.terms.search.windows import Walk, Window, walk_part, walked_together
from spacy_keyness.terms.search.wording import spellings_of


class CollocatesOptions(
    Question,
    Under,
    Seed,
    Alpha,
    NeighbourOptions,
    OneTermOptions,
    ControlOptions,
    panel=COUNTING,
):
    """Which words keep a term company?"""

    EVERYDAY = ("where", "by", "window", "pos", "min_count", "top")
    EXAMPLES = (
        "speeches/ tax",
        "speeches/ tax --left 1 --right 0 --pos ADJ",
        "speeches/ tax --by party",
    )
    HELP: ClassVar = {
        "against": "Compare with the term's company in these documents.",
        "by": "Compare the groups that this field makes.",
        "min_count": "The least count in the windows: 5, or less for a rare term.",
    }

    window: int = option(
        "Words on each side of the term.",
        "N",
        default=5,
        least=0,
        most=MAX_WINDOW,
        needs=(lambda it: None in (it.left, it.right), "beside both --left and --right."),
    )
    left: int | None = option(
        "Words to its left, in place of --window.", "N", default=None, least=0, most=MAX_WINDOW
    )
    right: int | None = option(
        "Words to its right, in place of --window.", "N", default=None, least=0, most=MAX_WINDOW
    )


class CompanyMeta(GroupMeta):
    hits: int
    window_words: int
    reference_window_words: int


class WindowCounts(TestMeta):
    hits: int
    spellings: dict[str, int]
    window_words: int
    min_count: NotRequired[int]
    groups: NotRequired[list[CompanyMeta]]


class CollocatesMeta(CorpusMeta, WindowCounts):
    term: str
    measure: str
    left: int
    right: int


@takes(CollocatesOptions)
def collocates(options: CollocatesOptions) -> Result[CollocatesMeta]:
    """The words within `window` words of a term, with their usual position and its spread.

    `left` and `right` set one side's reach. Windows pass over punctuation, stop at the end of a
    sentence, and count a token once where they overlap.

    With `by` or `against`, the rows are the collocates that one group has more than the others,
    ranked by a keyness measure, with a `q` from shuffling documents.
    """
    left = options.window if options.left is None else options.left
    right = options.window if options.right is None else options.right
    if not left + right:
        raise OptionError("The window holds no word. Give --window, --left or --right 1 or more.")
    testing = options.part(CandidateOptions) if options.has_sides else None
    if testing is None:
        check_choice("--measure", options.measure, ASSOCIATIONS)
        reason = "where nothing is tested. Add --by, --against or --along."
        options.refuse("alpha", "seed", "within", "cluster_by", "under", reason=reason)
    with Run(__package__, options) as run:
        sides = testing and compared_sides(run, options.corpus, None, options)
        texts = (sides and sides.corpus) or run.texts(options.corpus)
        finder, (query,) = search_for(run, options, texts, [options.term], counts_words=True)
        job = Walk(query, finder.corpus.store.kinds, Window(left, right))
        if sides and testing:
            sides = replace(sides, corpus=finder.corpus)
            table, found = _compared(finder, job, sides, options, testing, run.notes)
        else:
            table, found = _of_corpus(finder, job, options)
        if not found["hits"]:
            note_absence(query, finder.corpus, run.notes)
        about = run.corpus_meta(finder, left=left, right=right)
        del about["settings"]["window"]
        meta = CollocatesMeta(
            term=query.term, measure=options.measure, left=left, right=right, **found, **about
        )
        return Result(table, meta, __package__)


def _of_corpus(
    finder: TermFinder, job: Walk, options: NeighbourOptions
) -> tuple[pl.DataFrame, WindowCounts]:
    brief = not isinstance(job.sought, Search) and job.sought.is_rare_in(finder.corpus)
    walked = walked_together(finder.corpus.map(walk_part, job, brief=brief), 1)
    near = Neighbours(finder, job.window, walked.rows, 1)
    table, (least,) = collocate_rows(near, options)
    hits, words = int(walked.hits[0]), int(near.counts.sum())
    spellings = spellings_of(finder.corpus.store, walked.spelled)
    return table.drop("index"), WindowCounts(
        hits=hits, spellings=spellings, window_words=words, min_count=least
    )


def _compared(
    finder: TermFinder,
    job: Walk,
    sides: Sides,
    options: NeighbourOptions,
    testing: CandidateOptions,
    notes: Notes,
) -> tuple[pl.DataFrame, WindowCounts]:
    """Each target's windows against its reference's, as `keywords` compares whole texts."""
    corpus, lexicon = finder.corpus, finder.lexicon
    count = len(sides.contrasts)
    # Targets do not overlap. The documents that are only in a reference are one more group.
    copies = copies_in(corpus, sides.labels)
    job = replace(
        job, groups=sides.groups % (count + 1), word_of_type=lexicon.of_type, copies=copies
    )
    walked = walked_together(corpus.map(walk_part, job), count + 1)
    near = Neighbours(finder, job.window, walked.rows, count + 1)
    ungrouped = np.vstack([np.zeros_like(walked.rows[0]), walked.rows[1:]])
    pooled = Neighbours(finder, job.window, ungrouped, 1)
    pairs = np.flatnonzero(pooled.counts)
    words = pooled.words[pairs[pooled.passing(pairs, options)]]
    company = Company(*walked.by_document.view(np.int32))
    designer = Designer(company.narrowed(sides), testing, notes, fallback="none")
    frames, described = [], []
    compared = company.compared(lexicon, words, designer, options.part(Selection))
    for number, (shown, about) in enumerate(compared):
        (own,), table = shown.terms.grams, shown.scores.candidates.table
        overall = pooled.described(np.searchsorted(pooled.words, own))
        group, term, *figures = company_rows(shown)
        columns = [group, term, overall["form"], overall["pos"], *figures]
        frames.append(pl.DataFrame([*columns, *_places(near, number, own)]))
        described.append(
            CompanyMeta(
                **about,
                hits=int(walked.hits[number]),
                window_words=int(table.n1),
                reference_window_words=int(table.n2),
            )
        )
    hits, total = int(walked.hits.sum()), int(company.counts.sum())
    spellings = spellings_of(corpus.store, walked.spelled)
    return pl.concat(frames), WindowCounts(
        hits=hits, spellings=spellings, window_words=total, groups=described, **designer.meta
    )


def _places(near: Neighbours, group: int, words: Ints) -> pl.DataFrame:
    """Where each word stands in this group's windows, if it does at all."""
    own = np.flatnonzero((near.owners == group) & (near.counts > 0))
    is_used = np.isin(words, near.words[own])
    places = near.described(own[np.searchsorted(near.words[own], words[is_used])])
    at = pl.Series(np.cumsum(is_used) - 1).scatter(np.flatnonzero(~is_used), None)
    places = places.select(pl.all().gather(at)).drop("form", "pos")
    return places.with_columns(pl.col("left", "right", r"^[LR]\d+$").fill_null(0))
