"""The charts of `profile`: Zipf's curve, the two spectra and vocabulary growth, with their fits."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import altair as alt
import numpy as np

from spacy_keyness.analyses.profile.analysis import Profile, ProfileMeta
from spacy_keyness.output.charts.colours import PALETTE, group_colours
from spacy_keyness.output.charts.figure import (
    Chart,
    Charts,
    layered,
    nothing_to_draw,
    side_by_side,
    titled,
)
from spacy_keyness.output.charts.labels import distinct_labels, label
from spacy_keyness.output.charts.scatter import Dimension
from spacy_keyness.output.charts.style import Size, axis, colour, data, log_axis
from spacy_keyness.output.groups import largest
from spacy_keyness.output.phrasing import largest_of
from spacy_keyness.output.result import Result

_MOST_POINTS = 250
_COUNT = "Count r"


@dataclass(frozen=True)
class Panel:
    title: str
    x: str
    y: str
    note: str
    logarithmic: bool = True


CURVES = {
    "zipf": Panel(
        "Zipf's curve",
        "Rank",
        "Count",
        "Dashed: fitted by least squares. Solid: by maximum likelihood.",
    ),
    "spectrum": Panel(
        "Frequency spectrum",
        _COUNT,
        "Types with that count, n_r",
        "Dashed: the line that is fitted to Z_r.",
    ),
    "z_r": Panel(
        "Averaged spectrum",
        _COUNT,
        "Types per unit of count, Z_r",
        "Dashed: the least-squares line.",
    ),
    "growth": Panel(
        "Vocabulary growth",
        "Words",
        "Different words (types)",
        "Points: in the order of the text. Solid: in random order. Dashed: predicted.",
        logarithmic=False,
    ),
}


Points = list[dict[str, Any]]


def _rows(key: str, x: Iterable[float], y: Iterable[float]) -> Points:
    pairs = zip(x, y, strict=True)
    return [{"key": key, "x": float(x), "y": float(f"{y:.5g}")} for x, y in pairs if y > 0]


def _add(series: list[Points], name: str, key: str, profile: Profile, rows: Any) -> None:
    points, solid, dashed = series
    if name == "zipf":
        curve = profile["zipf"]
        points += _rows(key, curve["rank"], curve["count"])
        if curve["fitted"]:
            dashed += _rows(key, curve["rank"], curve["fitted"])
            solid += _rows(key, curve["rank"], curve["fitted_mle"])
    elif name == "growth":
        for kind, drawn in zip(("observed", "interpolated", "extrapolated"), series, strict=True):
            if found := (profile["growth"] or {}).get(kind):
                drawn += _rows(key, found["tokens"], found["types"])
    elif len(rows):
        spaced = np.unique(np.geomspace(1, len(rows), _MOST_POINTS).round().astype(np.int64)) - 1
        rows = rows[spaced] if len(rows) > _MOST_POINTS else rows
        values = rows["n_r" if name == "spectrum" else "z_r"]
        points += _rows(key, rows["r"], values)
        if fit := profile["z_r_fit"]:
            ends = np.array([rows["r"][0], rows["r"][-1]], np.float64)
            if name == "spectrum" and fit["slope"] < 0 < fit["intercept"]:
                # No count has fewer than one type, so the line stops there.
                ends[1] = math.exp(min(math.log(ends[1]), -fit["intercept"] / fit["slope"]))
            dashed += _rows(key, ends, np.exp(fit["intercept"]) * ends ** fit["slope"])


def _shown(result: Result[ProfileMeta]) -> list[Profile]:
    """As many as there are colours."""
    return largest(result.meta["profiles"], len(PALETTE), lambda it: it["tokens"])


def curve_panel(
    result: Result[ProfileMeta], name: str, size: Size, *, columns: int = 3
) -> Chart | None:
    """One of CURVES, or None where the profile has nothing for it."""
    curve, profiles, table = CURVES[name], _shown(result), result.table
    colours = group_colours([each["name"] for each in profiles], result.meta)
    key = dict(zip(distinct_labels(list(colours)), colours.values(), strict=True))
    series: list[Points] = [[], [], []]
    for shown_as, profile in zip(key, profiles, strict=True):
        rows = table.filter(group=profile["name"]) if "group" in table.columns else table
        _add(series, name, shown_as, profile, rows)
    every = [point for drawn in series for point in drawn]
    if not every:
        return None

    def channel(kind: Any, which: str, title: str) -> Any:
        if not curve.logarithmic:
            return kind(f"{which}:Q", axis=axis(title, tickCount=4, format=",~r"))
        domain = Dimension(title, "log").domain(np.array([row[which] for row in every]))
        scale = alt.Scale(type="log", domain=domain, nice=False)
        return kind(f"{which}:Q", scale=scale, axis=log_axis(title))

    x, y = channel(alt.X, "x", curve.x), channel(alt.Y, "y", curve.y)
    points, solid, dashed = (
        alt.Chart(data(rows)).encode(x, y, colour(key, columns=columns)) for rows in series
    )
    return layered(
        points.mark_circle(size=14, opacity=0.5, aria=False),
        solid.mark_line(strokeWidth=1.5, aria=False),
        dashed.mark_line(strokeWidth=1.5, strokeDash=[5, 3], aria=False),
        size=size,
    )


def groups_left_out(result: Result[ProfileMeta]) -> list[str]:
    return largest_of(len(PALETTE), len(result.meta["profiles"]))


def _of(result: Result[ProfileMeta]) -> str:
    profiles = result.meta["profiles"]
    if len(profiles) > 2:
        return f"each {label(str(result.meta['settings']['by']))}"
    return " and ".join(label(each["name"]) for each in profiles)


def _one(name: str, result: Result[ProfileMeta]) -> Chart:
    curve, notes = CURVES[name], groups_left_out(result)
    if name == "zipf":
        notes += [
            f"{label(each['name'])}: α = {each['alpha']:.3f}, R² = {each['r2']:.3f}."
            for each in _shown(result)
            if each["alpha"] is not None
        ]
    panel = curve_panel(result, name, (440, 320))
    if panel is None:
        panel = nothing_to_draw("This cannot be known from a partial list.")
    return titled(panel, f"{curve.title} of {_of(result)}", [curve.note, *notes])


def _all(result: Result[ProfileMeta]) -> Chart:
    panels = [
        (curve.title, panel)
        for name, curve in CURVES.items()
        if (panel := curve_panel(result, name, (320, 230))) is not None
    ]
    note = (
        "Points are observed, and dashed lines fitted or predicted. Solid: Zipf's law by maximum "
        "likelihood, and growth in random order."
    )
    return titled(
        side_by_side(panels), f"Vocabulary of {_of(result)}", [note, *groups_left_out(result)], 130
    )


def charts(result: Result[ProfileMeta]) -> Charts:
    return {"all": _all} | {name: partial(_one, name) for name in CURVES}
