"""A chart at the size at which it will be printed."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from spacy_keyness.errors import OptionError

SMALLEST_POINTS = 6
"""The smallest type that journals commonly accept."""

_POINTS = {"mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72.0, "pt": 1.0}
_NUMBER = r"(\d+(?:\.\d+)?)"
_SIZE = re.compile(rf"{_NUMBER}(?:[x×]{_NUMBER})?({'|'.join(_POINTS)})")
_LEAST_MM, _MOST_MM, _PAGE_MM = 30, 420, 250
_SIDES = re.compile(r'width="([\d.]+)" height="([\d.]+)"')
_CHARACTER_EMS = 0.52


def points_of(size: str) -> tuple[float, float | None]:
    """The width, and the greatest height if it is given."""
    if not (found := _SIZE.fullmatch(str(size).lower().replace(" ", ""))):
        raise OptionError(
            f"--size is {size!r:.60}. Give a width such as 85mm, 17cm or 3.5in, "
            "or a box to fit in, such as 170x100mm."
        )
    width, *height = (float(it) * _POINTS[found[3]] for it in found.groups()[:2] if it)
    if not all(_LEAST_MM <= round(side / _POINTS["mm"]) <= _MOST_MM for side in (width, *height)):
        raise OptionError(f"--size is {size}. Give {_LEAST_MM} to {_MOST_MM} mm.")
    return width, next(iter(height), None)


@dataclass(frozen=True)
class Drawing:
    """A chart as SVG at its natural size, and the points that it is to take up."""

    svg: str
    width: float
    height: float
    type_points: float

    def resized(self, unit: str = "") -> str:
        sides = f'width="{self.width:.2f}{unit}" height="{self.height:.2f}{unit}"'
        return _SIDES.sub(sides, self.svg, count=1)


def drawn_to(spec: dict[str, Any], size: str) -> Drawing:
    """Panels move into fewer columns until the type is large enough, or as large as it gets."""
    from spacy_keyness.output.charts.style import FONT_SIZE

    width, height = points_of(size)
    drawings = []
    for columns in range(max(_columns(spec), default=1), 0, -1):
        svg, across, down = _drawn(_rewrapped(_in_columns(spec, columns)))
        scale = min(width / across, (height or float("inf")) / down)
        drawings.append(Drawing(svg, across * scale, down * scale, FONT_SIZE * scale))
        if drawings[-1].type_points >= SMALLEST_POINTS:
            break
    # Fewer columns are no gain if the figure then runs off any page.
    tallest = max(_PAGE_MM * _POINTS["mm"], drawings[0].height)
    return max((it for it in drawings if it.height <= tallest), key=lambda it: it.type_points)


def _drawn(spec: dict[str, Any]) -> tuple[str, float, float]:
    import vl_convert

    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    across, down = map(float, next(_SIDES.finditer(svg)).groups())
    return svg, across, down


def _columns(spec: dict[str, Any]) -> Iterator[int]:
    for panel in spec.get("concat", ()):
        yield min(spec["columns"], len(spec["concat"]))
        yield from _columns(panel)


def _in_columns(spec: dict[str, Any], most: int) -> dict[str, Any]:
    if "concat" not in spec:
        return spec
    panels = [_in_columns(panel, most) for panel in spec["concat"]]
    return spec | {"concat": panels, "columns": min(spec["columns"], most)}


def _rewrapped(spec: dict[str, Any]) -> dict[str, Any]:
    """With a title and notes that are no wider than what is drawn."""
    if "title" not in spec:
        return spec
    title = dict(spec["title"])
    room = _drawn({name: part for name, part in spec.items() if name != "title"})[1]
    for name, font in (("text", "fontSize"), ("subtitle", "subtitleFontSize")):
        if text := title.get(name):
            columns = int(room / (title[font] * _CHARACTER_EMS))
            text = text if isinstance(text, str) else " ".join(text)
            title[name] = textwrap.wrap(text, columns, break_on_hyphens=False)
    return spec | {"title": title}
