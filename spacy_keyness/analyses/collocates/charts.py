"""The charts of `collocates`: their strength, and where they stand beside the term."""

import re
from functools import partial

import altair as alt
import polars as pl

from spacy_keyness.analyses.collocates.analysis import CollocatesMeta
from spacy_keyness.output.charts.bars import MOST_BARS, ROW_HEIGHT, first_of, ranking, shared_domain
from spacy_keyness.output.charts.colours import group_colours, own_colour
from spacy_keyness.output.charts.figure import (
    Chart,
    Charts,
    in_own_colours,
    layered,
    nothing_to_draw,
    side_by_side,
    titled,
)
from spacy_keyness.output.charts.labels import label, labels
from spacy_keyness.output.charts.style import FONT_SIZE, INK, MOST_GROUPS, axis, data
from spacy_keyness.output.columns import shown_terms
from spacy_keyness.output.groups import largest
from spacy_keyness.output.phrasing import not_significant
from spacy_keyness.output.result import Result
from spacy_keyness.stats.association import ASSOCIATIONS
from spacy_keyness.stats.measures import MEASURES

_SLOT = re.compile(r"[LR]\d+")
_WIDEST = 480


def _heading(result: Result[CollocatesMeta]) -> str:
    return f"Collocates of “{label(result.meta['term'])}” in {label(result.meta['corpus'])}"


def _bars(result: Result[CollocatesMeta]) -> Chart:
    meta, rows = result.meta, result.table
    title = ASSOCIATIONS[meta["measure"]].label
    chart = ranking(rows, meta["attr"], "score", title, group_colour=own_colour(meta))
    window = f"Within {meta['left']} words to the left and {meta['right']} to the right."
    return titled(chart, _heading(result), [window, *first_of(rows)], 70)


def _positions(result: Result[CollocatesMeta]) -> Chart:
    meta, rows = result.meta, result.table.head(MOST_BARS)
    if not len(rows):
        return titled(nothing_to_draw(), _heading(result))
    slots = [name for name in rows.columns if _SLOT.fullmatch(name)]
    named = rows.select(*slots, name=labels(shown_terms(rows, meta["attr"]))).with_row_index("row")
    cells = named.unpivot(slots, index=["row", "name"], variable_name="slot", value_name="count")
    cells = cells.with_columns(share=pl.col("count") / pl.col("count").sum().over("row"))
    y = alt.Y("row:O", axis=None)
    shade = alt.Color(
        "share:Q",
        scale=alt.Scale(
            domain=[0, 1], range=["#F3F7FA", own_colour(result.meta)], interpolate="lab"
        ),
        legend=alt.Legend(title="Share", format="%", titleFontWeight="normal", gradientLength=100),
    )
    sides = axis("Words to the left (L) or right (R) of the term", labelAngle=0, domain=False)
    x = alt.X("slot:O", scale=alt.Scale(domain=slots), axis=sides)
    grid = alt.Chart(data(cells)).mark_rect(stroke="white")
    grid = grid.encode(x, y, shade, tooltip=["name:N", "slot:O", "count:Q"])
    names = alt.Chart(data(named.select("row", "name"))).encode(y, x=alt.value(-6), text="name:N")
    names = names.mark_text(align="right", fontSize=FONT_SIZE, color=INK)
    chart = layered(grid, names, size=(min(30 * len(slots), _WIDEST), alt.Step(ROW_HEIGHT)))
    note = "Where each collocate's occurrences stand. The strongest collocate is at the top."
    return titled(chart, _heading(result), [note, *first_of(result.table)], 70)


def _groups(result: Result[CollocatesMeta]) -> Chart:
    meta = result.meta
    groups = largest(meta["groups"], MOST_GROUPS, lambda it: it["hits"])
    names = [group["group"] for group in groups]
    rows = result.table.filter(pl.col("group").is_in(names))
    domain, title = shared_domain([rows["score"]]), MEASURES[meta["measure"]].label
    bars = partial(
        ranking, attr=meta["attr"], column="score", title=title, width=170, domain=domain
    )
    panels = [
        (label(name), bars(rows.filter(group=name), group_colour=colour))
        for name, colour in group_colours(names, meta).items()
    ]
    notes = [f"Words that stand near the term more often than in {label(groups[0]['reference'])}."]
    notes += not_significant(rows, meta["settings"]["alpha"], "Grey")
    if len(names) < len(meta["groups"]):
        notes.append(f"The {len(names)} of {len(meta['groups']):,} groups that use it most.")
    return titled(in_own_colours(side_by_side(panels, 4, 24)), _heading(result), notes)


def charts(result: Result[CollocatesMeta]) -> Charts:
    return (
        {"groups": _groups} if "groups" in result.meta else {"bars": _bars, "positions": _positions}
    )
