"""Layers into a panel, and panels into a chart with a title."""

import textwrap
from collections.abc import Callable, Iterable
from typing import Any

import altair as alt

from spacy_keyness.output.charts.greyscale import make_grey
from spacy_keyness.output.charts.offline import offline
from spacy_keyness.output.charts.style import FONT_SIZE, INK, SOFT_INK, data
from spacy_keyness.output.view import printable

Chart = Any
"""Any of Altair's top-level charts."""
Charts = dict[str, Callable[[Any], Chart]]
"""What draws each chart that suits a result, the usual one first."""


def layered(*layers: Chart, size: tuple[int, int | alt.Step]) -> Chart:
    return alt.layer(*layers, width=size[0], height=size[1], view={"stroke": None})


def nothing_to_draw(reason: str = "Nothing to draw.", width: int = 280) -> Chart:
    chart = alt.Chart(data([{"text": reason}]), width=width, height=48, view={"stroke": None})
    return chart.mark_text(fontSize=FONT_SIZE + 1, color=SOFT_INK).encode(text="text:N")


def side_by_side(
    panels: Iterable[tuple[str, Chart]], columns: int = 2, spacing: int = 32, anchor: Any = "start"
) -> Chart:
    """Each panel under its title."""
    style: Any = {"frame": "group", "fontSize": FONT_SIZE + 1, "color": INK, "offset": 6}
    named = (
        panel.properties(title=alt.Title(title, anchor=anchor, **style)) for title, panel in panels
    )
    return alt.concat(*named, columns=columns, spacing=spacing)


def in_own_colours(panels: Chart) -> Chart:
    """Panels share one scale of colours, unless each is a group's."""
    return panels.resolve_scale(color="independent")


def titled(chart: Chart, title: str, notes: Iterable[str] = (), columns: int = 84) -> Chart:
    """`notes` are sentences that say how to read the chart, wrapped to so many columns."""
    lines = textwrap.wrap(" ".join(notes), columns, break_on_hyphens=False)
    heading = alt.Title(
        title,
        subtitle=lines or alt.Undefined,
        anchor="start",
        fontSize=FONT_SIZE + 4,
        color=INK,
        subtitleFontSize=FONT_SIZE,
        subtitleColor=SOFT_INK,
        subtitlePadding=6,
        offset=14,
    )
    return offline(chart.properties(title=heading))


def restyled(chart: Chart, title: str | None, greyscale: bool) -> Chart:
    """An empty title takes the notes with it: in a journal, both go in the caption."""
    if title is not None and title.strip():
        chart.title.text = printable(title)
    elif title is not None:
        chart.title = alt.Undefined
    if greyscale:
        make_grey(chart)
    return chart
