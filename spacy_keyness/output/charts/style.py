"""What the charts share: colours, axes, legends and data.

No chart has a `config`, which would keep it from being combined with another or themed.
"""

import unicodedata
from collections.abc import Mapping
from typing import Any

import altair as alt
import polars as pl

from spacy_keyness.output.export import finite_table

Size = tuple[int, int]
Domain = tuple[float, float]

MUTED = "#B4B9BF"
INK = "#1F2429"
SOFT_INK = "#59616A"
FONT_SIZE = 11
MOST_GROUPS = 12
NOT_SIGNIFICANT = "Not significant"
POWERS_OF_TEN = [10.0**power for power in range(-6, 13)]


def text_width(text: str) -> float:
    """Pixels at FONT_SIZE, generously: the font is the reader's."""

    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%…":
            return 1.0
        if character in "iljtfrI .,'-!:;()":
            return 0.36
        return 0.6 if character.islower() or character.isdigit() else 0.74

    return FONT_SIZE * sum(map(ems, text))


def data(rows: pl.DataFrame | list[dict[str, Any]]) -> dict[str, Any]:
    return {"values": rows if isinstance(rows, list) else finite_table(rows).to_dicts()}


def axis(title: str | None, **settings: Any) -> alt.Axis:
    defaults: dict[str, Any] = {
        "title": title,
        "titleFontSize": FONT_SIZE + 1,
        "titleFontWeight": "normal",
        "titleColor": INK,
        "titlePadding": 8,
        "labelFontSize": FONT_SIZE,
        "labelColor": SOFT_INK,
        "labelOverlap": "greedy",
        "labelSeparation": 6,
        "gridColor": "#ECEEF0",
        "domainColor": MUTED,
        "tickColor": MUTED,
    }
    return alt.Axis(**(defaults | settings))


def log_axis(title: str) -> alt.Axis:
    """For a scale that spans at least two powers of ten."""
    return axis(title, values=POWERS_OF_TEN, format=",~r")


def colour(key: Mapping[str, str], *, shown: bool = True, columns: int = 3) -> alt.Color:
    """`key` gives the colour of each value of the field `key`. One alone needs no legend."""
    legend = alt.Legend(
        title=None,
        orient="bottom",
        direction="horizontal",
        columns=columns,
        labelFontSize=FONT_SIZE,
        labelColor=INK,
        labelLimit=0,
        symbolOpacity=1,
        offset=12,
    )
    scale = alt.Scale(domain=list(key), range=list(key.values()))
    return alt.Color("key:N", scale=scale, legend=legend if shown and len(key) > 1 else None)
