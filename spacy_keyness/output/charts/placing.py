"""Places labels beside points, so that none touches another or hides much of the cloud."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from spacy_keyness.arrays import Floats
from spacy_keyness.output.charts.style import FONT_SIZE, text_width

_HALF_HEIGHT = FONT_SIZE / 2 + 0.5
_GAPS = (6, 14, 24, 36)
"""Pixels between a point and its label."""
_DIRECTIONS = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)])
_ALIGNS = {1: "left", 0: "center", -1: "right"}
_POINT_RADIUS = 3
_MOST_COVERED = 2
_COST_OF_A_PIXEL = 0.1
"""In points covered."""


def place_labels(
    points: Floats, wanted: Sequence[tuple[int, str]], width: int, height: int
) -> list[dict[str, Any]]:
    """`points` are rows of pixels; `wanted` has a point's number and its text, best first.

    A label with no room is left out. Each of the others has its anchor (`x`, `y`, `align`), and a
    line from its point (`x1`, `y1`) to its edge (`x2`, `y2`).
    """
    directions = np.tile(_DIRECTIONS, (len(_GAPS), 1))
    gaps = np.repeat(_GAPS, len(_DIRECTIONS))
    steps = directions / np.hypot(*directions.T)[:, None] * gaps[:, None]
    along = np.linspace(0.2, 1, 5)[:, None, None] * steps
    # As complex numbers, which sort many times faster than rows.
    spots = np.unique(points.round().astype(np.float64, order="C").view(complex))
    spots = np.stack([spots.real, spots.imag]).T
    named = points[[number for number, _ in wanted]].reshape(-1, 2)
    # Of the labels so far: their centres, their half sizes, and some spots along their lines.
    centres, halves, lines = np.empty((3, 0, 2))
    placed = []
    for number, text in wanted:
        point, half = points[number], np.array([text_width(text) / 2 + 1, _HALF_HEIGHT])
        edges = point + steps
        options = edges + directions * half
        near = spots[np.logical_and(*(np.abs(spots - point) < 2 * half + _GAPS[-1]).T)]
        covered = _overlaps(options, near, half + 1)
        fits = ((options >= half) & (options <= (width, height) - half)).all(axis=1)
        fits &= covered <= _MOST_COVERED
        collisions = (
            _overlaps(options, centres, half + halves)
            + _overlaps(options, named, half + _POINT_RADIUS)
            + _overlaps(options, lines, half)
            + _overlaps(point + along, centres, halves).sum(axis=0)
        )
        fits &= collisions == 0
        if not fits.any():
            continue
        best = int(np.argmin(np.where(fits, covered + _COST_OF_A_PIXEL * gaps, np.inf)))
        centres, halves = np.vstack([centres, options[best]]), np.vstack([halves, half])
        lines = np.vstack([lines, point + along[:, best]])
        across = int(directions[best, 0])
        pixels = np.round([edges[best, 0] + across, options[best, 1], *point, *edges[best]], 1)
        place = dict(zip(("x", "y", "x1", "y1", "x2", "y2"), pixels.tolist(), strict=True))
        placed.append({"point": number, "name": text, "align": _ALIGNS[across], **place})
    return placed


def _overlaps(these: Floats, those: Floats, reach: Floats) -> Any:
    """For each of these spots, how many of those are within reach both across and up."""
    across, up = (np.abs(these[..., at, None] - those[:, at]) < reach[..., at] for at in (0, 1))
    return (across & up).sum(axis=-1)
