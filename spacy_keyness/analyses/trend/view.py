"""The views of `trend`."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import polars as pl

from spacy_keyness.analyses.prose.grammar import confidence
from spacy_keyness.analyses.prose.themes import makeup_section, theme_column, themes_legend
from spacy_keyness.analyses.spelling_line import spelling_line
from spacy_keyness.analyses.trend.analysis import TrendMeta
from spacy_keyness.corpus.periods import Timeline
from spacy_keyness.output.columns import (
    numbers,
    shown_terms,
    split_tables,
    tested_section,
    text_column,
)
from spacy_keyness.output.phrasing import (
    corpus_line,
    counted,
    fixed,
    not_significant,
    probability,
    table_name,
    whole,
)
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import Column, Section, View
from spacy_keyness.terms.themes.makeup import makeup_text

_BAR = 14
_SPARK = 30
_LEVELS = "▁▂▃▄▅▆▇█"


def view(result: Result[TrendMeta]) -> View:
    shown, meta = _view(result), result.meta
    themes = [
        name
        for name in result.table["term"].unique(maintain_order=True)
        if meta.get("entries", {}).get(name)
    ]
    if not themes:
        return shown
    texts = [makeup_text(meta["entries"][name], meta["entry_forms"][name]) for name in themes]
    sections = [*shown.sections, makeup_section("What makes them up", themes, texts)]
    return View(shown.heading, sections, [*themes_legend(meta["attr"]), *shown.footer])


def _view(result: Result[TrendMeta]) -> View:
    meta, rows = result.meta, result.table
    heading = [f"{corpus_line(meta)}, by {meta['period']}"]
    if "kind" in rows:
        footer = [
            "drift: how steadily the rate moves with time. One burst brings it to about 1.",
            "q, the false discovery rate, comes from shuffling the documents' dates.",
            *not_significant(rows, meta["settings"]["alpha"]),
            f"Keywords are ranked by G² against the other {meta['period']}s, and not tested.",
        ]
        return View(heading, list(_discoveries(rows, meta)), footer if len(rows) else [])
    heading += [f"No hits for {term}." for term, hits in meta["hits"].items() if not hits]
    for term in filter(meta["hits"].get, meta["terms"]):
        heading += spelling_line(meta["spellings"][term], term, f"{term}, as written")
    sections = []
    for (term,), own in rows.partition_by("term", as_dict=True).items():
        if meta["hits"][term]:
            peak = float(np.nanmax(own["pm"].to_numpy(), initial=0))
            sections += [_series(part, peak) for part in own.partition_by("group")]
    footer = [
        f"low, high: a {confidence(meta['settings']['alpha'])} interval that allows for bursts.",
        f"Z sets each {meta['period']} against the others, and takes words to be independent.",
    ]
    return View(heading, sections, footer if sections else [])


def _series(rows: pl.DataFrame, peak: float) -> Section:
    term, group = rows["term"][0], rows["group"][0]
    title = (
        f"{term}{'' if group is None else f', {group}'}: {counted(int(rows['count'].sum()), 'hit')}"
    )
    # A run of gaps is one line.
    labels, kept = [], []
    for is_gap, run in groupby(range(len(rows)), rows["words"].eq(0).to_list().__getitem__):
        places = list(run)
        kept += places[:1] if is_gap else places
        until = f" until {rows['period'][places[-1]]}" if len(places) > 1 else ""
        labels += [f"no text{until}"] if is_gap else [""] * len(places)
    rows = rows[kept].with_columns(pl.when(pl.col("words") > 0).then(pl.col("count", "words")))
    bars = [
        label or "█" * round(_BAR * rate / (peak or 1))
        for label, rate in zip(labels, rows["pm"], strict=True)
    ]
    counts = numbers(rows.rename({"pm": "rate"}), "count", "rate", "low", "high", "z")
    columns = [Column("period", rows["period"].to_list(), "left"), *counts, text_column("", bars)]
    return Section(title, columns, {number for number, label in enumerate(labels) if label})


def _discoveries(rows: pl.DataFrame, meta: TrendMeta) -> Iterator[Section]:
    rows = rows.with_columns(form=shown_terms(rows, meta["attr"]))
    for group in meta["groups"] or [None]:
        own = rows if group is None else rows.filter(pl.col("group") == group)
        of_group = "" if group is None else f", {group}"
        for name, table in split_tables(own, meta["settings"]["terms"]):
            name = table_name(name).lower()
            for kind in ("rising", "falling"):
                series = table.filter(pl.col("kind") == kind).partition_by("term")
                firsts = pl.concat([table.clear(), *(own.head(1) for own in series)])
                title = f"{kind.capitalize()} {name}{of_group}"
                yield tested_section(title, _movers(series, meta), firsts)
            periods = table.filter(pl.col("kind") == "keyword").partition_by("period")
            columns = [
                Column("period", [part["period"][0] for part in periods], "left"),
                text_column(name, [", ".join(part["form"]) for part in periods]),
            ]
            yield Section(f"Key {name} of each {meta['period']}{of_group}", columns)


def _movers(series: Sequence[pl.DataFrame], meta: TrendMeta) -> list[Column]:
    names = [rows["form"][0] for rows in series]
    span = f"{series[0]['period'][0]} to {series[0]['period'][-1]}" if series else ""
    # All terms have rows for the same periods.
    timelines = [Timeline.of_starts(meta["period"], rows["start"]) for rows in series[:1]]
    return [
        theme_column(names) if "entries" in meta else text_column("term", names, strong=True),
        Column("count", [whole(float(rows["count"].sum())) for rows in series]),
        Column("drift", [fixed(rows["score"][0]) for rows in series]),
        Column("q", [probability(rows["q"][0]) for rows in series]),
        Column(span, [_sparkline(rows, *timelines) for rows in series], "left"),
    ]


def _sparkline(rows: pl.DataFrame, timeline: Timeline) -> str:
    """The rate in each period or, if they are many, in runs of them. A gap is blank."""
    places = timeline.of_document * min(timeline.count, _SPARK) // timeline.count
    counts, words = (np.bincount(places, rows[name].to_numpy()) for name in ("count", "words"))
    rates = counts / np.maximum(words, 1)
    levels = (rates / (rates.max() or 1) * (len(_LEVELS) - 1)).round().astype(int)
    return "".join(
        _LEVELS[level] if size else " " for level, size in zip(levels, words, strict=True)
    )
