"""A chart for print in black and white. Outlines and shapes tell apart what colours did."""

from typing import Any

from spacy_keyness.output.charts.colours import NO_GROUP
from spacy_keyness.output.charts.style import MUTED

_BLACK = "#000000"
_MUTED = "#C4C4C4"
# Neighbours are far apart. Two sides' bars are black and white, which leaves grey to say
# "not significant", as the charts' notes do.
_GREYS = (_BLACK, "#8C8C8C", "#4D4D4D", "#B0B0B0", "#262626", "#6E6E6E", "#9E9E9E", "#3A3A3A")
_FILLS = (_BLACK, "#FFFFFF", *_GREYS[1:])
_SHAPES = ("circle", "triangle-up", "square", "diamond", "cross", "triangle-down", "triangle-left")
_SHAPE_SIZE = 44
_TEXT = ("datasets", "data", "domain", "values", "text", "subtitle")


def in_grey(spec: Any, key: str = "") -> Any:
    """A Vega-Lite specification, or the part of one under `key`."""
    if key in _TEXT:
        return spec
    if isinstance(spec, list):
        return [in_grey(part, key) for part in spec]
    if isinstance(spec, dict):
        if "mark" in spec and spec.get("encoding", {}).get("color", {}).get("field") == "key":
            spec = _told_apart(spec)
        return {name: in_grey(part, name) for name, part in spec.items()}
    is_paint = key.lower().endswith(("color", "fill", "stroke", "range", "value"))
    return _grey(spec) if is_paint and str(spec).startswith("#") else spec


def _grey(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "#" + f"{round(0.299 * red + 0.587 * green + 0.114 * blue):02X}" * 3


def _told_apart(layer: dict[str, Any]) -> dict[str, Any]:
    mark, encoding = dict(layer["mark"]), dict(layer["encoding"])
    colour = encoding["color"]
    colours = colour["scale"]["range"]
    # The notes call NO_GROUP black.
    order = sorted((it for it in colours if it != MUTED), key=lambda it: it != NO_GROUP)

    def recoded(values: tuple[str, ...], muted: str) -> dict[str, Any]:
        own = [muted if it == MUTED else values[order.index(it) % len(values)] for it in colours]
        return colour | {"scale": colour["scale"] | {"range": own}}

    encoding["color"] = recoded(_FILLS if mark["type"] == "bar" else _GREYS, _MUTED)
    if mark["type"] == "bar":
        mark |= {"stroke": _BLACK, "strokeWidth": 0.6}
    elif mark["type"] == "circle" and len(order) > 1:
        mark |= {"type": "point", "filled": True}
        mark["size"] = min(2 * mark.get("size", _SHAPE_SIZE), _SHAPE_SIZE)
        encoding["shape"] = recoded(_SHAPES, "circle")
    return layer | {"mark": mark, "encoding": encoding}
