"""The charts of `freq`."""

from operator import itemgetter

import polars as pl

from spacy_keyness.analyses.freq.analysis import FreqMeta
from spacy_keyness.analyses.freq.view import terms_of
from spacy_keyness.output.charts.bars import ranking
from spacy_keyness.output.charts.colours import TARGET, group_colours
from spacy_keyness.output.charts.figure import (
    Chart,
    Charts,
    in_own_colours,
    nothing_to_draw,
    side_by_side,
    titled,
)
from spacy_keyness.output.charts.labels import label
from spacy_keyness.output.charts.scatter import Dimension, Plane
from spacy_keyness.output.columns import shown_terms, split_tables
from spacy_keyness.output.groups import largest
from spacy_keyness.output.phrasing import largest_of, table_name
from spacy_keyness.output.result import Result

_MOST_POINTS = 1_000
_MOST_GROUPS = 8


def _tables(result: Result[FreqMeta]) -> list[tuple[str, pl.DataFrame, str]]:
    """Each panel's title, rows and colour."""
    tables = split_tables(result.table, terms_of(result))
    found = [(table_name(name), rows, TARGET) for name, rows in tables]
    if "groups" in result.meta:
        shown = largest(result.meta["groups"], _MOST_GROUPS, itemgetter("words"))
        found = [
            (f"{name}: {label(group)}", rows.filter(group=group), colour)
            for group, colour in group_colours([it["group"] for it in shown], result.meta).items()
            for name, rows, _ in found
        ]
    return [table for table in found if len(table[1])] or [("", result.table, TARGET)]


def _left_out(meta: FreqMeta) -> list[str]:
    return largest_of(_MOST_GROUPS, len(meta.get("groups", ())))


def _frequencies(result: Result[FreqMeta]) -> Chart:
    meta, attr = result.meta, result.meta.get("attr")
    size = ("pm", "Per million words") if "groups" in meta else ("count", "Occurrences")
    panels = [
        (name, ranking(rows, attr, *size, group_colour=colour))
        for name, rows, colour in _tables(result)
    ]
    return titled(
        in_own_colours(side_by_side(panels)),
        f"Commonest terms of {label(meta['corpus'])}",
        _left_out(meta),
    )


def _dispersion(result: Result[FreqMeta]) -> Chart:
    meta = result.meta
    plane = Plane(Dimension("Occurrences", "log"), Dimension("Gries's DP", "linear"), "horizontal")
    panels = []
    for name, rows, colour in _tables(result):
        rows = rows.head(_MOST_POINTS).drop_nulls("dp").drop_nans("dp")
        panel = nothing_to_draw()
        if len(rows):
            names = shown_terms(rows, meta.get("attr"))
            points = rows.select(x="count", y="dp", name=names, key=pl.lit("Term"))
            least_even = rows["dp"].arg_sort(descending=True).to_list()
            in_turn = (number for pair in enumerate(least_even) for number in pair)
            panel = plane.drawn(points, list(dict.fromkeys(in_turn)), {"Term": colour})
        panels.append((name, panel))
    note = "DP is 0 for a term that is spread evenly over the documents, and near 1 for a burst."
    title = f"How evenly the commonest terms of {label(meta['corpus'])} are spread"
    return titled(
        in_own_colours(side_by_side(panels)),
        title,
        [note, *_left_out(meta)],
        80 * min(len(panels), 2),
    )


def charts(result: Result[FreqMeta]) -> Charts:
    spread = {} if result.meta["docs"] is None else {"dispersion": _dispersion}
    return {"bars": _frequencies, **spread}
