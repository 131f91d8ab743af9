"""The charts of `freq`."""

from typing import Any

import polars as pl

from spacy_keyness.analyses.freq.analysis import FreqMeta
from spacy_keyness.output.charts.ranked import ranking
from spacy_keyness.output.charts.scatter import Dimension, Plane
from spacy_keyness.output.charts.style import (
    TARGET,
    Chart,
    label,
    nothing_to_draw,
    panel_title,
    side_by_side,
    titled,
)
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import shown_terms

_MOST_POINTS = 1_000


def _tables(result: Result[FreqMeta]) -> list[tuple[str, pl.DataFrame]]:
    tables = (("Words", pl.col("n") == 1), ("Phrases", pl.col("n") > 1))
    found = [(name, result.table.filter(test)) for name, test in tables]
    return [table for table in found if len(table[1])] or [("", result.table)]


def _frequencies(result: Result[FreqMeta]) -> Chart:
    meta, tables = result.meta, _tables(result)
    panels = [
        ranking(rows, shown_terms(rows, meta.get("attr")), "count", "Occurrences").properties(
            title=panel_title(name)
        )
        for name, rows in tables
    ]
    return titled(side_by_side(panels), f"Commonest terms of {label(meta['corpus'])}")


def _dispersion(result: Result[FreqMeta]) -> Chart:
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


def charts(result: Result[FreqMeta]) -> dict[str, Any]:
    return {"bars": _frequencies} | (
        {} if result.meta["docs"] is None else {"dispersion": _dispersion}
    )
