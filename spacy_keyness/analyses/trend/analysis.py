"""Trends by day, week, month, year or decade."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, ClassVar, Protocol, TypedDict, cast, overload

import numpy as np

from spacy_keyness.analyses.run import Question, Run
from spacy_keyness.analyses.searching import TERM_HELP, SearchOptions, note_absence, search_for
from spacy_keyness.analyses.trend.changes import changing_terms
from spacy_keyness.analyses.trend.series import Cells
from spacy_keyness.arrays import Ints
from spacy_keyness.compare.design import TestMeta
from spacy_keyness.compare.options import Alpha, CandidateOptions, Seed
from spacy_keyness.compare.sides import By
from spacy_keyness.corpus.corpus import Source
from spacy_keyness.corpus.periods import Period
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.errors import OptionError
from spacy_keyness.notes import Notes
from spacy_keyness.options import ROWS, Parameters, option, takes
from spacy_keyness.output.result import CorpusMeta, Result
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import MinCount, TermOptions, WordFilters
from spacy_keyness.terms.search.hits import Query, hits_of
from spacy_keyness.terms.search.wording import Spelled, spelled_in, spellings_of
from spacy_keyness.terms.themes.finder import themes_meta, with_themes
from spacy_keyness.terms.themes.makeup import ThemesMeta


class TrendOptions(Question, Seed, Alpha, By, WordFilters, MinCount, SearchOptions):
    """How does a term's use change over time? With no term: what rises and falls?"""

    EVERYDAY = ("where", "by", "period", "dictionary", "pos", "top")
    EXAMPLES = (
        'speeches/ iraq "health care" --period year --by party',
        "speeches/ terror --plot terror.png",
        "speeches/ --pos NOUN",
        "speeches/ economy --dictionary themes.csv",
    )
    HELP: ClassVar = {
        "alpha": "The intervals miss this share of rates, and a q up to it is significant.",
        "terms": TermOptions.declared["terms"].help,
    }

    term: str | Iterable[str] = option(TERM_HELP, default=(), kw_only=False, repeatable=True)
    period: Period | None = option(
        "One of {choices}. Usually chosen by the dates.", "UNIT", default=None
    )
    top: int = option(
        "With no term: how many terms in each list; 0 for all.",
        "N",
        default=10,
        least=0,
        panel=ROWS,
    )


class LeftOut(TypedDict):
    docs: int
    words: int
    hits: dict[str, int]


class TrendMeta(CorpusMeta, TestMeta, ThemesMeta):
    period: str
    periods: int
    groups: list[Any]
    terms: list[str]
    hits: dict[str, int]
    spellings: dict[str, dict[str, int]]
    undated: LeftOut
    too_coarse: LeftOut
    ungrouped: LeftOut


class _OfSeveralTerms(Protocol[Parameters]):
    """Tells a type checker of `*term`, which a dataclass cannot."""

    @overload
    def __call__(self, *args: Parameters.args, **named: Parameters.kwargs) -> Result[TrendMeta]: ...
    @overload
    def __call__(
        self, corpus: Source, one: str, two: str, /, *more: str, **named: Any
    ) -> Result[TrendMeta]: ...


def _of_several_terms(
    function: Callable[Parameters, Result[TrendMeta]],
) -> _OfSeveralTerms[Parameters]:
    return cast(_OfSeveralTerms[Parameters], function)


@_of_several_terms
@takes(TrendOptions)
def trend(options: TrendOptions) -> Result[TrendMeta]:
    """For each term, group and period: the count, the rate with its interval, and Savoy's Z.

    Z sets a period against the group's other periods. A period with no text is a gap: its `words`
    are 0 and its rates null. Among over 1,000 periods, a run of gaps has only its first and last
    rows. With no `period`, one is chosen from the span of the dates.

    With no term, the rows are those of the `top` terms that rise and fall most and of each
    period's keywords, told apart by `kind`.
    """
    given = [options.term] if isinstance(options.term, str) else options.term
    typed: list[Any] = []
    for each in given:
        typed.extend(each if isinstance(each, Iterable) and not isinstance(each, str) else [each])
    if given and not typed:
        raise OptionError("The list of terms is empty. Leave it out to find what rises and falls.")
    typed += options.queries
    if not typed and options.pattern and options.terms == "both" and "terms" not in options.named:
        typed = [None]
    if typed:
        reason = "on a term that you name: it chooses among those that rise and fall. Leave it out."
        options.refuse("top", "min_count", "pos", "exclude_pos", "stopwords", "seed", reason=reason)
    with Run(__package__, options) as run:
        texts = run.texts(options.corpus)
        if typed:
            finder, queries = search_for(run, options, texts, typed)
        else:
            finder, queries = with_themes(run.finder(texts), options, run.notes), []
        cells = Cells.of(finder.corpus, options.period, options.by, options.alpha)
        cells.check_room(cells.count * len(typed))
        counts, spellings = _counts(finder, queries) if typed else ({}, {})
        for query in queries:
            if not counts[query.term].any():
                note_absence(query, texts, run.notes)
        if typed:
            table, tested = cells.series(list(counts), counts.values()), TestMeta()
        else:
            table, tested = changing_terms(
                finder,
                cells,
                options.top,
                options.part(
                    CandidateOptions, **{} if options.dictionary is None else {"min_count": 1}
                ),
                run.notes,
                is_deduped=options.dedupe,
            )
        period = cells.timeline.period
        if np.bincount(cells.group_of_row, cells.words > 0).max() < 2:
            whose = "The dated text" if options.by is None else "Each group's text"
            run.notes.add(f"{whose} is all of one {period}, so nothing changes.")
        undated, too_coarse, ungrouped = _left_out(cells, options.by, counts, run.notes)
        meta = TrendMeta(
            period=period,
            periods=cells.timeline.count,
            groups=[] if options.by is None else cells.groups,
            terms=list(counts),
            hits={name: int(found.sum()) for name, found in counts.items()},
            spellings=spellings,
            undated=undated,
            too_coarse=too_coarse,
            ungrouped=ungrouped,
            **tested,
            **themes_meta(finder),
            **run.corpus_meta(finder, term=typed, top=0 if typed else options.top),
        )
        return Result(table, meta, __package__)


def _counts(
    finder: TermFinder, queries: Sequence[Query]
) -> tuple[dict[str, Ints], dict[str, dict[str, int]]]:
    """Each distinct term's count in each document, and its hits by spelling."""
    distinct = {query.term: query for query in queries}
    parts = finder.corpus.map(_count_in_part, list(distinct.values()))
    counts, spellings = {}, {}
    for term, found in zip(distinct, zip(*parts, strict=True), strict=True):
        counts[term] = np.concatenate([by_document for by_document, _ in found])
        spellings[term] = spellings_of(finder.corpus.store, [spelled for _, spelled in found])
    return counts, spellings


def _count_in_part(queries: Sequence[Query], part: Part) -> list[tuple[Ints, Spelled | None]]:
    return [
        (np.diff(hits.firsts.searchsorted(part.offsets)).astype(np.int32), spelled_in(part, hits))
        for hits in (hits_of(query, part) for query in queries)
    ]


def _left_out(
    cells: Cells, by: str | None, counts: dict[str, Ints], notes: Notes
) -> Iterator[LeftOut]:
    """The documents that are in no cell, by the reason."""
    timeline = cells.timeline
    is_timed = timeline.of_document >= 0
    for chosen, reason in (
        (~timeline.is_dated, "no date"),
        (timeline.is_dated & ~is_timed, f"a date that does not say the {timeline.period}"),
        (is_timed & (cells.of_document < 0), f"no {by}"),
    ):
        documents, words = int(chosen.sum()), int(cells.sizes[chosen].sum())
        hits = {term: int(found[chosen].sum()) for term, found in counts.items()}
        if documents:
            held = f", {sum(hits.values()):,} hits" if hits else ""
            notes.add(
                f"Left out, with {reason}: {documents:,} of the {len(chosen):,} documents "
                f"({words:,} words{held})."
            )
        yield LeftOut(docs=documents, words=words, hits=hits)
