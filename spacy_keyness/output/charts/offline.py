"""Altair's charts, made to draw in a notebook that has no network."""

from contextlib import suppress
from typing import Any

import altair as alt


class _Offline:
    """Altair's usual renderer fetches Vega from the web. One that the user has enabled is kept."""

    def _repr_mimebundle_(self, *args: Any, **named: Any) -> Any:
        import vl_convert

        chart: Any = super()
        if alt.renderers.active == "default":
            # A chart that the user has given data by URL is left to the browser.
            with suppress(ValueError):
                svg = vl_convert.vegalite_to_svg(chart.to_dict(), allowed_base_urls=[])
                return {"image/svg+xml": svg}
        return chart._repr_mimebundle_(*args, **named)

    def __or__(self, other: Any) -> Any:
        return offline(super().__or__(other))  # type: ignore[misc]

    def __and__(self, other: Any) -> Any:
        return offline(super().__and__(other))  # type: ignore[misc]


class Chart(_Offline, alt.Chart): ...


class LayerChart(_Offline, alt.LayerChart): ...


class ConcatChart(_Offline, alt.ConcatChart): ...


class HConcatChart(_Offline, alt.HConcatChart): ...


class VConcatChart(_Offline, alt.VConcatChart): ...


def offline(chart: Any) -> Any:
    """The same chart. Altair's methods copy a chart by its class, so their results draw too."""
    for kind in _Offline.__subclasses__():
        if type(chart) in kind.__bases__:
            object.__setattr__(chart, "__class__", kind)
    return chart
