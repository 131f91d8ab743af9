"""Frequency lists, with dispersion."""

from collections.abc import Callable
from typing import ClassVar, NotRequired, TypedDict

import numpy as np
import polars as pl

from spacy_keyness.analyses.run import Question, Run
from spacy_keyness.analyses.term_rows import TERM_SCHEMA, term_rows
from spacy_keyness.arrays import Ints, Mask, best_first
from spacy_keyness.compare.sides import By, groups_with_words
from spacy_keyness.corpus.opening import CorpusOptions, language_of
from spacy_keyness.errors import InputError
from spacy_keyness.notes import Notes
from spacy_keyness.options import ROWS, option, takes
from spacy_keyness.output.result import Meta, Result
from spacy_keyness.stats.dispersion import average_reduced_frequency, dispersion
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import PAIRS, MinDocs, Top, WordFilters
from spacy_keyness.terms.tables import TermTable, table_filter, tables_of
from spacy_keyness.terms.themes.finder import ThemeFinder, themes_meta, with_themes
from spacy_keyness.terms.themes.makeup import ThemesMeta
from spacy_keyness.terms.themes.options import THEMES, ThemeOptions
from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.text.pairs import name_of
from spacy_keyness.text.terms import Grams
from spacy_keyness.wordlists.alignment import list_stops, with_pairs
from spacy_keyness.wordlists.counted import stamp, stamp_text

_SPREAD = dict.fromkeys(("dp", "dp_norm", "juilland_d", "arf"), pl.Float64())
_SCHEMA = pl.Schema([*TERM_SCHEMA.items(), *_SPREAD.items()])


class FreqOptions(Question, By, WordFilters, MinDocs, Top, ThemeOptions, CorpusOptions, panel=ROWS):
    """What is most frequent, and how evenly is it spread?"""

    EVERYDAY = ("where", "by", "terms", "n", "stopwords", "pos", "top")
    EXAMPLES = (
        "speeches/ --terms ngrams -n 2-4",
        "speeches/ --by party --stopwords",
        "speeches/ -o speeches.tsv",
    )
    HELP: ClassVar = {"top": "Rows in each table; 0 for all, as in a file of data."}
    WHEN_SAVED: ClassVar = {"top": 0}

    min_count: int = option(
        "Leave out terms that occur less often than this.", "N", default=1, least=1
    )


class GroupSize(TypedDict):
    group: str
    words: int
    docs: int


class FreqMeta(Meta, ThemesMeta):
    corpus: str
    words: int
    docs: int | None
    attr: NotRequired[str]
    """A list is shown as it is."""
    groups: NotRequired[list[GroupSize]]


@takes(FreqOptions)
def freq(options: FreqOptions) -> Result[FreqMeta]:
    """The commonest words and phrases, with their range, DP, DPnorm, Juilland's D and ARF.

    Saved with `top=0`, the result is a frequency list that `keywords` takes as a side: `pm` keeps
    the corpus's size, and `counting` the settings.

    With `by`, each group has its own rows, rates and dispersion. That is no frequency list.
    """
    with Run(__package__, options) as run:
        source = run.texts_or_list(options.corpus)
        if isinstance(source, FrequencyList):
            rows = _listed_rows(source, options, run.notes)
            about = run.meta(None, **{"terms": PAIRS} if source.tables == PAIRS else {})
            meta = FreqMeta(corpus=source.name, words=source.size, docs=None, **about)
            return Result(rows, meta, __package__)
        finder = with_themes(run.finder(source), options, run.notes)
        passes = table_filter(finder, options)
        if options.by is not None:
            table, groups = _grouped_rows(finder, options.by, options, passes, run.notes)
            meta = FreqMeta(groups=groups, **run.corpus_meta(finder), **themes_meta(finder))
            return Result(table, meta, __package__)
        table, cut = _rows(finder, options, passes)
        made = stamp(finder.counting, finder.corpus.settings)
        made["rows"] = str(len(table))
        if cut:
            made["cut"] = ",".join(map(str, cut))
        if options.goes_by_pos or options.stopwords or options.min_docs > 1:
            made["filtered"] = "yes"
        if isinstance(finder, ThemeFinder):
            made["terms"] = THEMES
        table = table.with_columns(counting=pl.lit(stamp_text(made)))
        meta = FreqMeta(**run.corpus_meta(finder), **themes_meta(finder))
        return Result(table, meta, __package__)


def _grouped_rows(
    finder: TermFinder, by: str, options: FreqOptions, passes: Callable[[Grams], Mask], notes: Notes
) -> tuple[pl.DataFrame, list[GroupSize]]:
    frames, sizes = [], []
    values, groups, present = groups_with_words(finder.corpus, by, notes)
    for number in present:
        own, name = with_themes(finder.within(groups == number), options, Notes()), values[number]
        frames.append(_rows(own, options, passes)[0].select(pl.lit(name).alias("group"), pl.all()))
        sizes.append(GroupSize(group=name, words=own.corpus.words, docs=len(own.corpus)))
    return pl.concat(frames), sizes


def _rows(
    finder: TermFinder, options: FreqOptions, passes: Callable[[Grams], Mask]
) -> tuple[pl.DataFrame, list[int]]:
    """All tables of a corpus or a group, and the lengths of which some terms were left out."""
    frames, cut = [], []
    for kind in tables_of(finder).values():
        frame, distinct = _counted_rows(kind, options, passes)
        frames.append(frame)
        cut += list(kind.lengths) if len(frame) < distinct else []
    table = pl.concat(frames)
    if isinstance(finder, ThemeFinder):
        table = table.with_columns(entries=finder.table.makeup.column(table["term"]))
    return table, cut


def _counted_rows(
    kind: TermTable, options: FreqOptions, passes: Callable[[Grams], Mask]
) -> tuple[pl.DataFrame, int]:
    """The table, and how many terms there were to choose from."""
    corpus, top, by_document = kind.corpus, options.top, options.min_docs > 1

    def keep(grams: Grams, totals: Ints) -> Mask:
        kept = (totals >= options.min_count) & passes(grams)
        if top and not by_document:
            # A share is in alphabetical order, so of equal counts only its first can win.
            rows = np.flatnonzero(kept)
            kept[:] = False
            kept[rows[best_first(totals[rows], top)]] = True
        return kept

    counts = kind.count(Units.by_document(len(corpus), by_document), keep)
    counts = counts.only(counts.ranges >= options.min_docs)
    rows = best_first(counts.totals, top, counts.grams)
    if not len(rows):
        return pl.DataFrame(schema=_SCHEMA), counts.distinct
    grams = counts.grams[:, rows]
    usage = kind.usage(grams, hits=True)
    assert usage.hits is not None
    spread = dispersion(usage.by_document, corpus.sizes)
    table = term_rows(kind, grams, counts.totals[rows], usage).with_columns(
        dp=spread.dp,
        dp_norm=spread.dp_norm,
        juilland_d=spread.juilland_d,
        arf=average_reduced_frequency(*usage.hits, corpus.words, len(rows)),
    )
    return table, counts.distinct


def _listed_rows(listed: FrequencyList, options: FreqOptions, notes: Notes) -> pl.DataFrame:
    """A list is shown as it is: only its rows can be chosen."""
    needing_texts = {"by", "pos", "exclude_pos", "min_docs", *ThemeOptions.declared}
    needing_texts -= {"terms", "attr"}
    has_table = options.terms == "both" or listed.serves(options.terms)
    has_attr = options.attr in ("lemma", listed.counting.get("attr", "text"))
    if any(map(options.is_given, needing_texts)) or not (has_table and has_attr):
        raise InputError(f"These options need texts, and {listed.name} is a frequency list.")
    listed = with_pairs(listed)
    stops = list_stops(options.stopwords, [listed], language_of(listed, options.lang), notes)
    kept = [
        (name_of(term), 2 if listed.tables == PAIRS else len(term), count)
        for term, count in listed.counts.items()
        if count >= options.min_count and not (stops and stops.stops(term))
    ]
    schema = {name: _SCHEMA[name] for name in ("term", "n", "count")}
    rows = pl.DataFrame(kept, schema, orient="row")
    rows = rows.with_columns(form="term", pm=pl.col("count") / listed.size * 1e6)
    is_phrase = pl.col("n") > 1
    if listed.tables == "both" and options.terms != "both":
        rows = rows.filter(is_phrase == (options.terms == "phrases"))
    rows = rows.sort(is_phrase, -pl.col("count"), "term")
    if options.top:
        rows = rows.filter(pl.int_range(pl.len()).over(is_phrase) < options.top)
    rows = pl.concat([pl.DataFrame(schema=_SCHEMA), rows], how="diagonal")
    if listed.is_ours:
        rows = rows.with_columns(counting=pl.lit(stamp_text(listed.counting)))
    return rows
