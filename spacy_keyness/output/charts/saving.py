"""A chart as a PNG, SVG, PDF or HTML file."""

from os import PathLike
from pathlib import Path
from typing import Any

from spacy_keyness.errors import OptionError
from spacy_keyness.output.charts.sizing import SMALLEST_POINTS, Drawing, drawn_to, points_of
from spacy_keyness.paths import written_whole

_SUFFIXES = (".png", ".svg", ".pdf", ".html")
_PRINT_PPI, _SIZED_PPI = 300, 600
"""A chart of no stated size is wider than a page, and gains as it is reduced."""


def check_chart_path(path: str | PathLike[str]) -> None:
    if Path(path).suffix.lower() not in _SUFFIXES:
        raise OptionError(
            f"Cannot tell the format of {path}. End its name in .png, .svg, .pdf or .html."
        )


def check_size(size: str, path: str | PathLike[str] | None) -> None:
    points_of(size)
    if path is None or Path(path).suffix.lower() == ".html":
        raise OptionError("--size has no effect but on a .png, .svg or .pdf file. Write one.")


def spec_of(chart: Any) -> dict[str, Any]:
    """The Vega-Lite specification. Checking it against the schema is slow, and left to tests."""
    spec = chart.to_dict(validate=False) | {"padding": 12}
    # It names Altair's version, and the Vega-Lite that draws warns if its own is another.
    del spec["$schema"]
    return spec


def save_chart(chart: Any, path: str | PathLike[str], size: str | None = None) -> list[str]:
    """Gives the notes."""
    check_chart_path(path)
    spec, suffix = spec_of(chart), Path(path).suffix.lower()
    drawing = None if size is None else drawn_to(spec, size)
    content = _drawn(spec, suffix) if drawing is None else _printed(drawing, suffix)
    with written_whole(path) as file:
        file.write(content)
    if drawing is None or drawing.type_points >= SMALLEST_POINTS:
        return []
    return [
        f"At {size} the chart's type is {drawing.type_points:.1f} pt, and journals ask for "
        f"{SMALLEST_POINTS} or more. Give a larger --size, or draw fewer rows or panels."
    ]


def _printed(drawing: Drawing, suffix: str) -> bytes:
    import vl_convert

    if suffix == ".png":
        return vl_convert.svg_to_png(drawing.resized(), ppi=_SIZED_PPI)
    if suffix == ".pdf":
        return vl_convert.svg_to_pdf(drawing.resized())
    return drawing.resized("pt").encode()


def _drawn(spec: dict[str, Any], suffix: str) -> bytes:
    import vl_convert

    if suffix == ".html":
        from spacy_keyness.output.charts.page import Page

        title = spec.get("title", {}).get("text", "Chart")
        page = Page(__package__, ["chart.css"], ["chart.js"])
        return page.rendered("chart.html", spec, title=title)
    if suffix == ".png":
        return vl_convert.vegalite_to_png(spec, ppi=_PRINT_PPI, allowed_base_urls=[])
    if suffix == ".pdf":
        return vl_convert.vegalite_to_pdf(spec, allowed_base_urls=[])
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
