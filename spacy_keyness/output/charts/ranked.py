"""Plain bars, for the results that are one ranking: `freq`, `collocations`, `context`, `info`."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from spacy_keyness.analyses.collocations.analysis import RANKINGS
from spacy_keyness.output.charts.bars import MOST_BARS, bar_panel, bar_rows
from spacy_keyness.output.charts.scatter import Dimension, Domain, Plane
from spacy_keyness.output.charts.style import (
    MUTED,
    NOT_SIGNIFICANT,
    TARGET,
    Chart,
    data,
    label,
    nothing_to_draw,
    panel_title,
    side_by_side,
    titled,
)
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import shown_terms

_MOST_POINTS = 1_000
_SIGNIFICANT = "Significant"


def ranking(
    rows: pl.DataFrame,
    names: pl.Series,
    column: str,
    title: str,
    width: int = 280,
    domain: Domain | None = None,
) -> Chart:
    """Bars for the first rows. Those that were tested and are not significant are grey."""
    if not len(rows):
        return nothing_to_draw().properties(width=width)
    rows, names = rows.head(MOST_BARS), names.head(MOST_BARS)
    key, keys = {_SIGNIFICANT: TARGET}, pl.Series([_SIGNIFICANT] * len(rows))
    if "significant" in rows.columns and not rows["significant"].all():
        key[NOT_SIGNIFICANT] = MUTED
        keys = keys.scatter(rows["significant"].not_().arg_true(), NOT_SIGNIFICANT)
    return bar_panel(data(bar_rows(names, rows[column], keys)), title, key, width, domain)


def score_title(meta: Mapping[str, Any]) -> str:
    return RANKINGS.get(meta["measure"], meta["measure"])


def first_of(rows: pl.DataFrame, most: int = MOST_BARS) -> list[str]:
    return [f"The first {most:,} of {len(rows):,} rows."] if len(rows) > most else []


def _tables(result: Result) -> list[tuple[str, pl.DataFrame]]:
    tables = (("Words", pl.col("n") == 1), ("Phrases", pl.col("n") > 1))
    found = [(name, result.table.filter(test)) for name, test in tables]
    return [table for table in found if len(table[1])] or [("", result.table)]


def _frequencies(result: Result) -> Chart:
    meta, tables = result.meta, _tables(result)
    panels = [
        ranking(rows, shown_terms(rows, meta.get("attr")), "count", "Occurrences").properties(
            title=panel_title(name)
        )
        for name, rows in tables
    ]
    return titled(side_by_side(panels), f"Commonest terms of {label(meta['corpus'])}")


def _dispersion(result: Result) -> Chart:
    meta = result.meta
    plane = Plane(Dimension("Occurrences", "log"), Dimension("Gries's DP", "linear"), "horizontal")
    panels = []
    for name, rows in _tables(result):
        rows = rows.head(_MOST_POINTS).drop_nulls("dp").drop_nans("dp")
        panel = nothing_to_draw()
        if len(rows):
            names = shown_terms(rows, meta.get("attr"))
            points = rows.select(x="count", y="dp", name=names, key=pl.lit("Term"))
            least_even = rows["dp"].arg_sort(descending=True).to_list()
            in_turn = (number for pair in enumerate(least_even) for number in pair)
            panel = plane.drawn(points, list(dict.fromkeys(in_turn)), {"Term": TARGET})
        panels.append(panel.properties(title=panel_title(name)))
    note = "DP is 0 for a term that is spread evenly over the documents, and near 1 for a burst."
    title = f"How evenly the commonest terms of {label(meta['corpus'])} are spread"
    return titled(side_by_side(panels), title, [note], 80 * len(panels))


def _collocations(result: Result) -> Chart:
    meta, rows = result.meta, result.table
    chart = ranking(rows, shown_terms(rows, meta["attr"]), "score", score_title(meta))
    return titled(chart, f"Collocations of {label(meta['corpus'])}", first_of(rows))


def _contexts(result: Result) -> Chart:
    meta, rows = result.meta, result.table
    chart = ranking(rows, shown_terms(rows, meta["attr"]), "count", "Occurrences")
    return titled(chart, f"Contexts of “{label(meta['term'])}”", first_of(rows))


def _fields(result: Result) -> Chart:
    rows = result.table
    chart = ranking(rows, rows["field"], "docs", "Documents that have the field")
    return titled(chart, f"Fields of {label(result.meta['corpus'])}", first_of(rows))


def charts(result: Result) -> dict[str, Any]:
    analysis = result.meta["analysis"]
    if analysis == "freq":
        has_texts = result.meta["docs"] is not None
        return {"bars": _frequencies} | ({"dispersion": _dispersion} if has_texts else {})
    return {
        "bars": {"collocations": _collocations, "context": _contexts, "info": _fields}[analysis]
    }
