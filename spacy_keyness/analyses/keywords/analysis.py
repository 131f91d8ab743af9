"""Keywords and key phrases."""

from collections.abc import Container
from dataclasses import replace
from typing import Any, ClassVar, NotRequired, TypedDict

import numpy as np
import polars as pl

from spacy_keyness.analyses.keywords.rows import MOST_POINTS, Shown, keyword_rows, representative
from spacy_keyness.analyses.run import Question, Run
from spacy_keyness.compare.candidates import COHESION
from spacy_keyness.compare.comparison import Comparison, ComparisonOptions
from spacy_keyness.compare.controls import compared_sides
from spacy_keyness.compare.design import TestMeta
from spacy_keyness.compare.options import Selection
from spacy_keyness.compare.scoring import Scores
from spacy_keyness.compare.sides import Contrast, Sides
from spacy_keyness.errors import InputError
from spacy_keyness.options import takes
from spacy_keyness.output.result import Meta, Result
from spacy_keyness.stats.measures import MEASURES, has_interval
from spacy_keyness.terms.themes.finder import themes_meta
from spacy_keyness.terms.themes.makeup import ThemesMeta

_MOST_AT_OTHER_END = 30


class KeywordsOptions(Question, Selection, ComparisonOptions):
    """Which words and phrases does the target use more, or less, than the reference?"""

    EVERYDAY = ("where", "by", "within", "stopwords", "min_count", "top")
    EXAMPLES = (
        "obama/ mccain/",
        "speeches/ --where folder=mccain --where year=2008",
        "speeches/ --by party",
        "speeches/ --where party=Democratic --within decade",
        "reviews.csv --along stars",
        "speeches/ --by party --dictionary themes.csv",
        "thesis.txt",
    )
    HELP: ClassVar = {
        "min_count": "The least count on both sides together: 5, or less in a small corpus."
    }


class SideSizes(TypedDict):
    """A list has no documents, and general language no size."""

    target_words: int | None
    target_docs: int | None
    reference_words: int | None
    reference_docs: int | None


class GroupMeta(SideSizes):
    group: str
    test: str


class TableMeta(TypedDict):
    terms: str
    group: str | None
    measure: str
    min_count: int
    candidates: int
    significant: int | None
    overused: int | None
    underused: int | None


class KeywordsMeta(Meta, SideSizes, TestMeta, ThemesMeta):
    target: str
    reference: str
    measure: str
    test: str
    attr: str
    tables: list[TableMeta]
    groups: NotRequired[list[GroupMeta]]


@takes(KeywordsOptions)
def keywords(options: KeywordsOptions) -> Result[KeywordsMeta]:
    """The words and phrases that the target uses more (or, with `under`, less) than the reference.

    Each side is a path, a Corpus, Docs, texts or a mapping of counts. With no reference, the
    documents that `where` chooses stand against the rest, each group of `by` against the others,
    and otherwise the target against the language at large.

    `measure` ranks the rows. `q`, their false discovery rate, comes from shuffling whole documents
    between the sides, so a word that bursts in one document is not taken for a finding.
    """
    with Run(__package__, options) as run:
        return keywords_result(run, comparison_of(run, options), options.part(Selection))


def comparison_of(run: Run, options: KeywordsOptions) -> Comparison:
    sides = compared_sides(run, options.target, options.reference, options)
    comparison = Comparison(run, sides, options, must_test=options.significant)
    tests = {outcome.test for outcome in comparison.outcomes}
    if options.significant and "none" in tests:
        raise InputError(
            "Nothing is tested here, so nothing is significant. Leave out --significant."
        )
    if tests <= {"scatter", "tokens", "none"}:
        options.refuse("seed", reason="where nothing is shuffled. Leave it out.")
    if tests == {"none"} and not (options.lockwords or has_interval(options.measure)):
        options.refuse("alpha", reason="with no test and no interval. Leave it out.")
    return comparison


def keywords_result(
    run: Run,
    comparison: Comparison,
    selection: Selection,
    only: Container[str] | None = None,
    **settings: Any,
) -> Result[KeywordsMeta]:
    """The rows of every table: group by group, words before phrases.

    `only` names the targets that get rows. `meta` describes all.
    """
    sides, outcomes, finder = comparison.sides, comparison.outcomes, comparison.finder
    listed = [it for it in outcomes if only is None or it.contrast.target.name in only]
    by_table, backdrop = [], []
    for name, first in outcomes[0].tables.items():
        shown = [Shown.of(contrast, tables[name], selection) for contrast, _, tables in listed]
        is_ranking = selection.top and not selection.lockwords
        is_ranking = is_ranking and comparison.options.measure in MEASURES
        if not is_ranking or sides.are_groups or first.candidates.cohesion is not None:
            by_table.append(keyword_rows(shown, finder, name))
            continue
        # A chart also shows the other end, and a sample of the terms between.
        top = min(selection.top, _MOST_AT_OTHER_END)
        other = replace(selection, top=top, under=not selection.under)
        rows, end = keyword_rows([*shown, Shown.of(shown[0].contrast, first, other)], finder, name)
        by_table.append([rows])
        sample = shown[0]._replace(rows=representative(first.values, MOST_POINTS))
        backdrop += [end, sample.figures()]
    frames, names = [], []
    for (contrast, *_), *own in zip(listed, *by_table, strict=True):
        frames += own
        names += [contrast.target.name] * sum(map(len, own))
    table = pl.concat(frames)
    if sides.are_groups:
        table.insert_column(0, pl.Series("group", names, pl.String))
    whole, measure = sides.overall(), comparison.options.measure
    background = comparison.background and comparison.background.name
    meta = KeywordsMeta(
        target="each group" if sides.are_groups else whole.target.name,
        reference=sides.contrasts[0].reference.name,
        **_sizes(sides, whole),
        measure=measure,
        test=",".join(dict.fromkeys(outcome.test for outcome in outcomes)),
        attr=comparison.counting.attr,
        tables=[
            _about(name, sides.group_of(contrast), measure, tables[name])
            for name in comparison.tables
            for contrast, _, tables in outcomes
        ],
        **comparison.test_meta,
        **themes_meta(finder),
        **run.meta(
            finder, measure=measure, background=background, **selection.values(), **settings
        ),
    )
    if sides.are_groups:
        meta["groups"] = [
            GroupMeta(group=contrast.target.name, **_sizes(sides, contrast), test=test)
            for contrast, test, _ in outcomes
        ]
    return Result(table, meta, __package__, tuple(backdrop))


def _sizes(sides: Sides, contrast: Contrast) -> SideSizes:
    one, other = map(sides.size_of, contrast)
    return SideSizes(
        target_words=one[0], target_docs=one[1], reference_words=other[0], reference_docs=other[1]
    )


def _about(name: str, group: str | None, measure: str, scores: Scores) -> TableMeta:
    candidates = scores.candidates
    found = over = under = None
    if scores.significant is not None:
        excess = candidates.compared.excess[scores.significant]
        found, over = len(excess), int(np.count_nonzero(excess > 0))
        under = found - over
    return TableMeta(
        terms=name,
        group=group,
        measure=measure if candidates.cohesion is None else f"cohesion ({COHESION})",
        min_count=candidates.min_count,
        candidates=len(candidates.terms),
        significant=found,
        overused=over,
        underused=under,
    )
