"""Horizontal bars from zero, each with its term beside it."""

from collections.abc import Iterable, Mapping
from typing import Any

import altair as alt
import numpy as np
import polars as pl

from spacy_keyness.output.charts.colours import TARGET
from spacy_keyness.output.charts.figure import Chart, layered, nothing_to_draw
from spacy_keyness.output.charts.labels import LONGEST_TERM_LABEL, labels
from spacy_keyness.output.charts.style import (
    FONT_SIZE,
    INK,
    MUTED,
    NOT_SIGNIFICANT,
    SOFT_INK,
    Domain,
    axis,
    colour,
    data,
)
from spacy_keyness.output.columns import shown_terms

MOST_BARS = 30
"""In one direction of one panel."""
ROW_HEIGHT = 16

_ALIGNS: Any = ("right", "left")
_SIGNIFICANT = "Significant"
_LABEL_GAP = 5
_BEYOND_THE_REST = 1.15


def drawable(values: pl.Series) -> pl.Series:
    """Infinite values set a little beyond the finite ones."""
    values = values.cast(pl.Float64).fill_nan(0).fill_null(0)
    reach = float(np.abs(values.filter(values.is_finite()).to_numpy()).max(initial=0)) or 1
    return values.clip(-reach * _BEYOND_THE_REST, reach * _BEYOND_THE_REST)


def shared_domain(columns: Iterable[pl.Series]) -> Domain:
    """One scale for the bars of several panels."""
    values = np.concatenate([[0.0], *(drawable(column).to_numpy() for column in columns)])
    return float(values.min()), float(values.max())


def bar_rows(names: pl.Series, values: pl.Series, keys: pl.Series | str) -> pl.DataFrame:
    """The data of `bar_panel`. `keys` choose the colours."""
    rows = pl.DataFrame({"name": labels(names, LONGEST_TERM_LABEL), "value": drawable(values)})
    return rows.with_row_index("row").with_columns(
        key=pl.lit(keys),
        mark=pl.when(values.cast(pl.Float64).is_infinite()).then(pl.lit("∞")).otherwise(pl.lit("")),
    )


def bar_panel(
    source: Any,
    title: str,
    key: Mapping[str, str],
    width: int = 280,
    domain: Domain | None = None,
    *,
    legend: bool = True,
) -> Chart:
    """Each name stands across the zero line from its bar, so names never collide."""
    ticks = max(width // 70, 3)
    # The axis ends at a tick, so that the shorter side has a scale too.
    scale = alt.Scale(zero=True, nice=ticks, domain=domain or alt.Undefined)
    base = alt.Chart(source).encode(y=alt.Y("row:O", axis=None))
    end = alt.X("value:Q", scale=scale, axis=axis(title, tickCount=ticks, grid=False))
    bars = base.mark_bar(height=ROW_HEIGHT - 4).encode(
        x=end, color=colour(key, shown=legend), tooltip=["name:N", "value:Q"]
    )
    layers = [bars]
    for test, sign in (("datum.value >= 0", 1), ("datum.value < 0", -1)):
        half = base.transform_filter(test)
        inward, outward = _ALIGNS[::sign]
        ink = alt.when(alt.datum.key == NOT_SIGNIFICANT).then(alt.value(SOFT_INK))
        layers += [
            half.mark_text(align=inward, dx=-sign * _LABEL_GAP, fontSize=FONT_SIZE).encode(
                x=alt.datum(0), text="name:N", color=ink.otherwise(alt.value(INK))
            ),
            half.mark_text(align=outward, dx=sign * 3, fontSize=FONT_SIZE + 2, aria=False).encode(
                x=end, text="mark:N"
            ),
        ]
    return layered(*layers, size=(width, alt.Step(ROW_HEIGHT)))


def ranking(
    rows: pl.DataFrame,
    attr: str | None,
    column: str,
    title: str,
    width: int = 280,
    domain: Domain | None = None,
    *,
    group_colour: str | None = None,
) -> Chart:
    """Bars for the first terms. Those that were tested and are not significant are grey.

    A group's panel has no legend: its title names the colour.
    """
    if not len(rows):
        return nothing_to_draw(width=width)
    rows = rows.head(MOST_BARS)
    key, keys = {_SIGNIFICANT: group_colour or TARGET}, pl.Series([_SIGNIFICANT] * len(rows))
    if "significant" in rows.columns and not rows["significant"].all():
        key[NOT_SIGNIFICANT] = MUTED
        keys = keys.scatter(rows["significant"].not_().arg_true(), NOT_SIGNIFICANT)
    bars = bar_rows(shown_terms(rows, attr), rows[column], keys)
    return bar_panel(data(bars), title, key, width, domain, legend=group_colour is None)


def first_of(rows: pl.DataFrame) -> list[str]:
    return [f"The first {MOST_BARS} of {len(rows):,} rows."] if len(rows) > MOST_BARS else []
