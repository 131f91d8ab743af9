"""A chart as a PNG, SVG, PDF or HTML file."""

from os import PathLike
from pathlib import Path
from typing import Any

from spacy_keyness.errors import OptionError
from spacy_keyness.paths import written_whole

_SUFFIXES = (".png", ".svg", ".pdf", ".html")
_PRINT_PPI = 216
"""Three times a screen's 72, which is enough for a journal at the width of a page."""


def check_chart_path(path: str | PathLike[str]) -> None:
    if Path(path).suffix.lower() not in _SUFFIXES:
        raise OptionError(
            f"Cannot tell the format of {path}. End its name in .png, .svg, .pdf or .html."
        )


def spec_of(chart: Any) -> dict[str, Any]:
    """The Vega-Lite specification. Checking it against the schema is slow, and left to tests."""
    return chart.to_dict(validate=False) | {"padding": 12}


def save_chart(chart: Any, path: str | PathLike[str]) -> None:
    check_chart_path(path)
    content = _drawn(spec_of(chart), Path(path).suffix.lower())
    with written_whole(path) as file:
        file.write(content)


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
