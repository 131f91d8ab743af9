"""The chart of `trend`: rates with their intervals, broken where a period has no text."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import altair as alt
import polars as pl

from spacy_keyness.analyses.prose.grammar import confidence
from spacy_keyness.analyses.trend.analysis import TrendMeta
from spacy_keyness.analyses.trend.series import MOST_PERIODS_IN_FULL
from spacy_keyness.corpus.periods import Timeline
from spacy_keyness.output.charts.colours import PALETTE, group_colours, own_colour
from spacy_keyness.output.charts.figure import (
    Chart,
    Charts,
    layered,
    nothing_to_draw,
    side_by_side,
    titled,
)
from spacy_keyness.output.charts.labels import distinct_labels, label
from spacy_keyness.output.charts.style import Size, axis, colour, data
from spacy_keyness.output.columns import shown_terms
from spacy_keyness.output.groups import largest
from spacy_keyness.output.phrasing import largest_of
from spacy_keyness.output.result import Result

_MOST_PANELS = 12
_MOST_TICKS = 12
_MOST_DOTS = 120
_HEADROOM = 1.4
"""The frame ends at most this many times above the highest rate."""


def trend_note(alpha: float) -> str:
    return (
        f"Upright strokes are {confidence(alpha)} intervals; an arrow runs on beyond the frame. "
        "A gap is a period with no text."
    )


def _time(periods: Sequence[str], unit: str) -> alt.X:
    """Many periods are too slow to list, so their rows go by `at`, their place among them."""
    step = -(-len(periods) // _MOST_TICKS)
    ticks = list(periods[::step])
    labelled = partial(
        axis, unit.capitalize(), labelAngle=0, labelOverlap="parity", labelSeparation=14
    )
    if len(periods) <= MOST_PERIODS_IN_FULL:
        scale = alt.Scale(type="point", domain=list(periods), padding=0.4)
        return alt.X("period:O", scale=scale, axis=labelled(values=ticks))
    scale = alt.Scale(domain=[0, len(periods) - 1], nice=False, padding=4)
    places, text = [*range(0, len(periods), step)], f"{ticks}[datum.value / {step}]"
    return alt.X("at:Q", scale=scale, axis=labelled(values=places, labelExpr=text, grid=False))


def trend_panel(
    source: Any, periods: Sequence[str], unit: str, key: Mapping[str, str], size: Size
) -> Chart:
    """`source` has `period`, `key`, `pm`, `low` and `high`, in order. A gap's rates are null."""
    rate_axis = axis("Per million words", tickCount=4, format=",~r")
    base = (
        alt.Chart(source)
        .transform_joinaggregate(most="max(pm)")
        .transform_calculate(
            top="isValid(datum.high) && datum.most"
            f" ? min(datum.high, {_HEADROOM} * datum.most) : datum.high"
        )
        .encode(_time(periods, unit), colour(key))
    )

    def height(field: str) -> alt.Y:
        # Not rounded up, so that an interval that is cut off ends at the frame's edge.
        return alt.Y(f"{field}:Q", axis=rate_axis, scale=alt.Scale(nice=False))

    rate = base.encode(height("pm"))
    # The groups' intervals stand side by side, and thinner where periods are many.
    step = min(size[0] / len(periods) / (len(key) + 1), 4)
    intervals = (
        base.transform_window(place="dense_rank()", sort=[alt.SortField("key")])
        .transform_joinaggregate(places="max(place)")
        .transform_filter("isValid(datum.high)")
    )
    aside = alt.expr(f"(datum.place - (datum.places + 1) / 2) * {step:.2f}")
    faint: Any = {"xOffset": aside, "aria": False}
    broken: Any = {"invalid": "break-paths-show-domains", "aria": False}
    return layered(
        intervals.mark_rule(opacity=0.28, strokeWidth=min(step, 1.5), **faint).encode(
            height("low"), y2="top:Q"
        ),
        intervals.transform_filter("datum.top < datum.high")
        .mark_point(shape="triangle-up", filled=True, size=10 * step, opacity=0.5, **faint)
        .encode(height("top")),
        rate.mark_line(strokeWidth=2, strokeJoin="round", **broken),
        rate.mark_circle(size=22 if len(periods) <= _MOST_DOTS else 8, opacity=1).encode(
            tooltip=["period:O", alt.Tooltip("pm:Q", format=",.1f", title="per million")]
        ),
        size=size,
    )


def _named_series(result: Result[TrendMeta]) -> tuple[list[tuple[str, pl.DataFrame]], list[str]]:
    """A title and the rows for each panel, and what is left out."""
    rows = result.table
    if "kind" not in rows.columns:
        terms = result.meta["terms"]
        found = [(label(term), rows.filter(term=term)) for term in terms[:_MOST_PANELS]]
        more = len(terms) > _MOST_PANELS
        return found, [f"The first {_MOST_PANELS} of {len(terms):,} terms."] if more else []
    found = []
    rows = rows.with_columns(name=shown_terms(rows, result.meta["attr"]))
    for kind in ("rising", "falling"):
        own = rows.filter(kind=kind)
        best = own.sort(-pl.col("score").abs(), "term").unique(
            "term", keep="first", maintain_order=True
        )
        for row in best.head(_MOST_PANELS // 2).iter_rows(named=True):
            doubt = " (not significant)" * (row["significant"] is False)
            title = f"{kind.capitalize()}: {label(row['name'])}{doubt}"
            found.append((title, own.filter(term=row["term"])))
    return found, []


def _lines(result: Result[TrendMeta]) -> Chart:
    meta = result.meta
    series, notes = _named_series(result)
    title = f"Use by {meta['period']} in {label(meta['corpus'])}"
    if not series:
        return titled(nothing_to_draw("No term rises or falls."), title)
    words = dict(result.table.group_by("group").agg(pl.sum("words")).iter_rows())
    groups = largest(meta["groups"], len(PALETTE), lambda group: words.get(group, 0))
    notes += largest_of(len(groups), len(meta["groups"]))
    names = dict(zip(groups, distinct_labels(groups), strict=True))
    key = {names[group]: own for group, own in group_colours(groups, meta).items()}
    key = key or {"All": own_colour(meta)}
    periods = Timeline.of_starts(meta["period"], series[0][1]["start"]).labels.to_list()
    columns = 1 if len(series) <= 2 else 2 if len(series) <= 4 else 3
    size = [(560, 220), (340, 170), (250, 130)][columns - 1]
    panels = []
    for name, rows in series:
        keys = pl.col("group").replace_strict(names, default=None) if names else pl.lit("All")
        shown: list[Any] = ["period", pl.col("pm", "low", "high").round_sig_figs(5)]
        if len(periods) > MOST_PERIODS_IN_FULL:
            shown.append(
                pl.Series("at", Timeline.of_starts(meta["period"], rows["start"]).of_document)
            )
        rows = rows.select(*shown, key=keys)
        panel = trend_panel(data(rows.drop_nulls("key")), periods, meta["period"], key, size)
        panels.append((name, panel))
    notes.insert(0, trend_note(meta["settings"]["alpha"]))
    return titled(side_by_side(panels, columns, 24), title, notes, 110)


def charts(result: Result[TrendMeta]) -> Charts:
    return {"lines": _lines}
