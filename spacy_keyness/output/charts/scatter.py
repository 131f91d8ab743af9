"""A cloud of terms, the most telling of them labelled."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import altair as alt
import numpy as np
import polars as pl

from spacy_keyness.arrays import Floats
from spacy_keyness.output.charts.figure import Chart, layered
from spacy_keyness.output.charts.labels import LONGEST_TERM_LABEL, label, labels
from spacy_keyness.output.charts.placing import place_labels
from spacy_keyness.output.charts.style import (
    FONT_SIZE,
    INK,
    MUTED,
    NOT_SIGNIFICANT,
    SOFT_INK,
    Domain,
    Size,
    axis,
    colour,
    data,
    log_axis,
)

_SIZE = (440, 440)
_MARGIN = 0.05
_LINEAR_WITHIN = 10
"""A symmetric logarithmic scale is nearly linear this close to zero."""
_SIGNED_TICKS = sorted(
    {sign * 10.0**power * (power > 0) for power in range(13) for sign in (-1, 1)}
)
_PIXELS_A_LABEL = 4_200
_STRIP_RATIO, _STRIP_CLEARANCE = 1.8, 1.4
"""Between the edges of a strip for zeros, and between it and the nearest point or tick."""


@dataclass(frozen=True)
class Dimension:
    title: str
    kind: Literal["linear", "log", "symlog"]

    def stretched(self, values: Any) -> Floats:
        """As Vega spaces them."""
        if self.kind == "symlog":
            return np.sign(values) * np.log1p(np.abs(values) / _LINEAR_WITHIN)
        return np.log10(values) if self.kind == "log" else np.asarray(values, np.float64)

    def domain(self, values: Floats) -> Domain:
        """With a margin, and wide enough to have two ticks."""
        low, high = self.stretched(np.array([values.min(), values.max()])).tolist()
        if self.kind == "log" and math.floor(high) <= math.ceil(low):
            low, high = math.floor(low), max(math.ceil(high), math.floor(low) + 1)
        elif self.kind == "symlog":
            low, high = min(low, -math.log(2) * (low < 0)), max(high, math.log(2))
        margin = (high - low) * _MARGIN or 1
        ends = np.array([low - margin, high + margin])
        if self.kind == "symlog":
            ends = np.sign(ends) * np.expm1(np.abs(ends)) * _LINEAR_WITHIN
        low, high = (10**ends if self.kind == "log" else ends).tolist()
        return low, high

    def shares(self, values: Floats, domain: Domain) -> Floats:
        low, high = self.stretched(np.array(domain))
        return (self.stretched(values) - low) / (high - low)

    def channel(self, name: Literal["x", "y"]) -> Any:
        settings: dict[str, Any] = {"type": self.kind, "nice": False}
        if self.kind == "log":
            ticks = log_axis(self.title)
        elif self.kind == "symlog":
            settings |= {"constant": _LINEAR_WITHIN, "zero": False}
            ticks = axis(self.title, values=_SIGNED_TICKS, format=",~r")
        else:
            settings |= {"zero": False}
            ticks = axis(self.title, tickCount=6)
        return (alt.X if name == "x" else alt.Y)(
            f"{name}:Q", scale=alt.Scale(**settings), axis=ticks
        )


def _pixels(x: str, y: str) -> tuple[alt.X, alt.Y]:
    return alt.X(f"{x}:Q", scale=None), alt.Y(f"{y}:Q", scale=None)


def _zero_strip(values: Floats, others: Floats) -> Domain | None:
    """Where a logarithmic axis shows its zeros, if it has any.

    That is below its other values and, lest a zero cross the diagonal, below their partners too.
    """
    if values.all():
        return None
    above = np.concatenate([values, others[values == 0]])
    top = float(min(above[above > 0], default=1)) / _STRIP_CLEARANCE
    tick = 10.0 ** math.floor(math.log10(top * _STRIP_CLEARANCE))
    if tick > top / _STRIP_RATIO:
        top = tick / _STRIP_CLEARANCE
    return top / _STRIP_RATIO, top


@dataclass(frozen=True)
class Plane:
    """The axes of a scatter plot, and the line on it that means "no difference"."""

    x: Dimension
    y: Dimension
    neutral: Literal["diagonal", "horizontal"]

    def _strips(self, x: Floats, y: Floats) -> tuple[Domain | None, Domain | None]:
        if self.neutral != "diagonal":
            return None, None
        return _zero_strip(x, y), _zero_strip(y, x)

    def has_strip(self, x: Floats, y: Floats) -> bool:
        return any(self._strips(x, y))

    def placed(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Where the points are drawn: a rate of zero goes to the middle of its strip."""
        x, y = (
            np.where(values == 0, math.sqrt(math.prod(strip)), values) if strip else values
            for values, strip in zip((x, y), self._strips(x, y), strict=True)
        )
        return x, y

    def _zero_marks(self, strips: Sequence[Domain | None], frame: Any, size: Size) -> list[Any]:
        """Each strip's edges in pixels, and the place of its label among the axis's."""
        (width, height), marks = size, []
        if strips[0]:
            edge = round(float(self.x.shares(np.array(strips[0]), frame[0])[1]) * width, 1)
            marks.append({"right": edge, "top": 0, "x": edge / 2, "y": height + 14})
        if strips[1]:
            edge = round(float(1 - self.y.shares(np.array(strips[1]), frame[1])[1]) * height, 1)
            marks.append({"right": width, "top": edge, "x": -10, "y": (edge + height) / 2})
        return [mark | {"left": 0, "bottom": height} for mark in marks]

    def layout(
        self, x: Floats, y: Floats, wanted: Sequence[tuple[int, str]], size: Size
    ) -> dict[str, list[dict[str, Any]]]:
        """The `frame`, `line`, `zeros` and `names` of `chart`. `wanted` is for `place_labels`."""
        strips = self._strips(x, y)
        x, y = self.placed(x, y)
        across = self.x.domain(x)
        up = self.y.domain(y if self.neutral == "diagonal" else np.append(y, 0))
        line = [{"x": end, "y": 0.0} for end in across]
        if self.neutral == "diagonal":
            if max(across[0], up[0]) >= min(across[1], up[1]):
                across = up = self.x.domain(np.concatenate([x, y]))
            across, up = (
                (strip[0], max(high, 10 * strip[1])) if strip else (low, high)
                for (low, high), strip in zip((across, up), strips, strict=True)
            )
            start = max(across[0], up[0], *(strip[1] for strip in strips if strip))
            shared = start, max(start, min(across[1], up[1]))
            line = [{"x": end, "y": end} for end in shared]
        width, height = size
        pixels = np.column_stack(
            [self.x.shares(x, across) * width, (1 - self.y.shares(y, up)) * height]
        )
        shown = [(number, label(text, LONGEST_TERM_LABEL)) for number, text in wanted]
        return {
            "frame": [{"x": across[end], "y": up[end]} for end in (0, 1)],
            "line": line,
            "zeros": self._zero_marks(strips, (across, up), size),
            "names": place_labels(pixels, shown[: width * height // _PIXELS_A_LABEL], *size),
        }

    def chart(self, sources: Mapping[str, Any], key: Mapping[str, str], size: Size) -> Chart:
        """`sources` has the data of `layout`, and the `points`: `x`, `y`, `key` and `name`.

        The report adds `marked`, for the points that it draws a ring around.
        """
        x, y = self.x.channel("x"), self.y.channel("y")
        placed = {name: alt.Chart(source).encode(x=x, y=y) for name, source in sources.items()}
        is_muted = alt.when(alt.datum.key == NOT_SIGNIFICANT)
        names = alt.Chart(sources["names"])
        texts = names.encode(*_pixels("x", "y"), text="name:N")
        font: Any = {"fontSize": FONT_SIZE, "align": alt.expr("datum.align")}
        layers = [
            # The frame's corners set both scales, so that labels can be placed in pixels.
            placed["frame"].mark_point(opacity=0, size=0, aria=False),
            placed["line"].mark_line(color=MUTED, strokeWidth=1, strokeDash=[4, 3], aria=False),
            placed["points"]
            .mark_circle(aria=False)
            .encode(
                color=colour(key),
                size=is_muted.then(alt.value(14)).otherwise(alt.value(24)),
                opacity=is_muted.then(alt.value(0.6)).otherwise(alt.value(0.75)),
                tooltip="name:N",
            ),
            names.mark_rule(color=SOFT_INK, strokeWidth=0.6, aria=False).encode(
                *_pixels("x1", "y1"), x2="x2:Q", y2="y2:Q"
            ),
            texts.mark_text(stroke="white", strokeWidth=3, strokeJoin="round", aria=False, **font),
            texts.mark_text(color=INK, **font),
        ]
        if "zeros" in sources:
            zeros = alt.Chart(sources["zeros"])
            strip = zeros.mark_rect(color=MUTED, opacity=0.2, aria=False)
            zero = zeros.mark_text(text="0", fontSize=FONT_SIZE, color=SOFT_INK, aria=False)
            layers[1:1] = [
                strip.encode(*_pixels("left", "top"), x2="right:Q", y2="bottom:Q"),
                zero.encode(*_pixels("x", "y")),
            ]
        if "marked" in sources:
            ring = placed["marked"].properties(name="rings")
            ring = ring.mark_point(color=INK, opacity=1, aria=False)
            layers.append(
                ring.encode(
                    size=alt.Size("size:Q", scale=None),
                    strokeWidth=alt.StrokeWidth("weight:Q", scale=None),
                )
            )
        return layered(*layers, size=size)

    def drawn(self, points: pl.DataFrame, labelled: Sequence[int], key: Mapping[str, str]) -> Chart:
        """The chart of these points, with labels for as many of the numbered ones as have room."""
        wanted = [(number, points["name"][number]) for number in labelled]
        x, y = points["x"].to_numpy(), points["y"].to_numpy()
        layout = self.layout(x, y, wanted, _SIZE)
        if not layout["zeros"]:
            del layout["zeros"]
        x, y = self.placed(x, y)
        points = points.with_columns(x=x, y=y).select(
            pl.col("x", "y").round_sig_figs(5),
            "key",
            name=labels(points["name"], LONGEST_TERM_LABEL),
        )
        on_top_last = points.sort(pl.col("key") != NOT_SIGNIFICANT, maintain_order=True)
        sources = {name: data(rows) for name, rows in layout.items()}
        return self.chart(sources | {"points": data(on_top_last)}, key, _SIZE)
