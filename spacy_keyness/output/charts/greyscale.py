"""A chart for print in black and white. Outlines and shapes tell apart what colours did."""

from typing import Any

import altair as alt

from spacy_keyness.output.charts.colours import NO_GROUP
from spacy_keyness.output.charts.style import MUTED

_BLACK = "#000000"
_MUTED = "#C4C4C4"
# Neighbours are far apart. Two sides' bars are black and white, which leaves grey to say
# "not significant", as the charts' notes do.
_GREYS = (_BLACK, "#8C8C8C", "#4D4D4D", "#B0B0B0", "#262626", "#6E6E6E", "#9E9E9E", "#3A3A3A")
_BESIDE_MUTED = (_BLACK, "#4D4D4D")
_FILLS = (_BLACK, "#FFFFFF", *_GREYS[1:])
_SHAPES = ("circle", "triangle-up", "square", "diamond", "cross", "triangle-down", "triangle-left")
_SHAPE_SIZE = 44


def make_grey(chart: Any) -> None:
    def has(name: str) -> bool:
        return getattr(chart, name, alt.Undefined) is not alt.Undefined

    for name in filter(has, ("layer", "concat")):
        for part in chart[name]:
            make_grey(part)
    if isinstance(getattr(chart, "mark", None), str):
        chart.mark = alt.MarkDef(type=chart.mark)
    names = filter(has, ("mark", "encoding", "title"))
    spec = {name: chart[name].to_dict(validate=False) for name in names}
    if spec.get("encoding", {}).get("color", {}).get("field") == "key":
        spec = _told_apart(spec)
    for name, part in spec.items():
        chart[name] = type(chart[name])(**_in_grey(part, name))


def _in_grey(spec: Any, key: str) -> Any:
    """`spec` is what stands under that key in Vega-Lite."""
    if isinstance(spec, list):
        return [_in_grey(part, key) for part in spec]
    if isinstance(spec, dict):
        return {name: _in_grey(part, name) for name, part in spec.items()}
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

    greys = _BESIDE_MUTED if MUTED in colours else _GREYS
    encoding["color"] = recoded(_FILLS if mark["type"] == "bar" else greys, _MUTED)
    if mark["type"] == "bar":
        mark |= {"stroke": _BLACK, "strokeWidth": 0.6}
    elif mark["type"] == "circle" and len(order) > 1:
        mark |= {"type": "point", "filled": True}
        mark["size"] = min(2 * mark.get("size", _SHAPE_SIZE), _SHAPE_SIZE)
        encoding["shape"] = recoded(_SHAPES, "circle")
    return layer | {"mark": mark, "encoding": encoding}
