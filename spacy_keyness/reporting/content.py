"""What the explorer's scripts read: terms, sides, and the charts' specifications."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import altair as alt
import polars as pl
import polars.selectors as cs
from altair.utils.schemapi import debug_mode

from spacy_keyness.analyses.keywords.analysis import KeywordsMeta
from spacy_keyness.analyses.keywords.compared import PLANES, STRIP_NOTE, Compared
from spacy_keyness.output.charts.bars import bar_panel, drawable
from spacy_keyness.output.charts.labels import clipped
from spacy_keyness.output.charts.saving import spec_of
from spacy_keyness.output.phrasing import table_name
from spacy_keyness.reporting.listings import ROLES, Listing
from spacy_keyness.text.languages import direction

LONGEST_TERM = 200
BLANK_NAMES, BLANK_COLOURS = ("SIDE_0", "SIDE_1"), ("#000001", "#000002")
"""Groups share their charts, and the scripts fill these in."""

_SIZES = {"wide": (520, 320), "narrow": (290, 300)}
_PAGE_COLUMNS = ["rank", "side", "lean", "gap", "name", "inflected"]
_MOST_LABELS, _FEWEST_LABELS = 240, 10
"""Placing a label is slow, so many tables share them."""


def content_of(meta: KeywordsMeta, listings: Sequence[Sequence[Listing]]) -> dict[str, Any]:
    rows = listings[0][0].rows
    shown = [name for name in rows.columns if name not in ("group", "low", "high", *_PAGE_COLUMNS)]
    sizes: dict[Any, Any] = {group["group"]: group for group in meta.get("groups", ())}
    labels = max(_MOST_LABELS // sum(map(len, listings)), _FEWEST_LABELS)
    comparisons = []
    for tables in listings:
        group = tables[0].about["group"]
        comparisons.append(
            {
                "group": group,
                "sides": _sides(tables[0].compared, sizes.get(group, meta)),
                "tables": [_table(each, shown + _PAGE_COLUMNS, labels) for each in tables],
            }
        )
    blank: Any = {"colours": BLANK_COLOURS, **dict(zip(ROLES, BLANK_NAMES, strict=True))}
    return {
        "columns": shown + _PAGE_COLUMNS,
        "csvColumns": shown,
        "numberColumns": rows.select(cs.float() & cs.by_name(shown)).columns,
        "comparisons": comparisons,
        "direction": direction(meta["pipeline"].get("lang", "")),
        "sizes": _SIZES,
        "blanks": {"names": BLANK_NAMES, "colours": BLANK_COLOURS},
        "specs": {it.about["terms"]: _specs(replace(it.compared, **blank)) for it in listings[0]},
    }


def _sides(compared: Compared, sizes: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [
        {
            "name": getattr(compared, role),
            "label": label,
            "colour": colour,
            "words": sizes[f"{role}_words"],
            "docs": sizes[f"{role}_docs"],
        }
        for role, label, colour in zip(ROLES, compared.labels, compared.colours, strict=True)
    ]


@lru_cache(maxsize=64)
def _specs(compared: Compared) -> dict[str, Any]:
    """The charts of one table, with names in place of their data."""
    # Altair would check each part against the schema as it is made, which is slow.
    with debug_mode(False):
        charts = {"bars": bar_panel(alt.NamedData("bars"), compared.score_title, compared.key)}
        parts = ("frame", "line", "zeros", "points", "names", "marked")
        sources = {name: alt.NamedData(name) for name in parts}
        for name in PLANES if compared.has_reference else ():
            charts[name] = compared.plane(name).chart(sources, compared.key, _SIZES["wide"])
        return {name: spec_of(chart) for name, chart in charts.items()} | {"keys": compared.keys}


def _table(listing: Listing, columns: list[str], labels: int) -> dict[str, Any]:
    about, compared, rows = listing.about, listing.compared, listing.rows
    points = pl.concat([rows, listing.backdrop], how="diagonal")
    sides, charts = compared.sides(points), {}
    wanted = [(number, rows["name"][number]) for number in compared.telling(rows)[:labels]]
    for name in PLANES if compared.has_reference and len(rows) else ():
        x, y = (column.to_numpy() for column in compared.places(name, points))
        plane = compared.plane(name)
        layouts = {shape: plane.layout(x, y, wanted, size) for shape, size in _SIZES.items()}
        across, up = (pl.Series(at).round_sig_figs(4).to_list() for at in plane.placed(x, y))
        notes = [compared.note(name), *[STRIP_NOTE] * plane.has_strip(x, y)]
        charts[name] = {"x": across, "y": up, "note": " ".join(notes), **layouts}
    leans = drawable(compared.scores(rows))
    cells = rows.with_columns(
        side=sides.head(len(rows)),
        lean=(leans if compared.has_reference else leans.clip(0)).round_sig_figs(6),
        gap=pl.Series(compared.gaps(rows)).rank("dense"),
        # The name is nearly always the form, and is then not sent twice.
        name=pl.when(pl.col("name") != pl.col("form")).then("name"),
    ).with_columns(cs.float().fill_nan(None).round_sig_figs(6))
    return {
        "kind": about["terms"],
        "name": table_name(about["terms"]),
        "scoreTitle": compared.measure_name,
        "caveats": compared.caveats,
        "unit": compared.unit,
        "significant": about["significant"],
        "held": held_note(listing, len(rows)),
        "rows": list(zip(*(_cells(cells[name]) for name in columns), strict=True)),
        "charts": charts,
        "pointSides": sides.to_list(),
    }


def _cells(column: pl.Series) -> list[Any]:
    """As JSON can hold them. A `term` stays as it is, since it is searched for."""
    values = column.to_list()
    if column.name in ("form", "name"):
        return [value and clipped(value, LONGEST_TERM) for value in values]
    if column.dtype.is_float():
        for at in column.is_infinite().arg_true():
            values[at] = "Infinity" if values[at] > 0 else "-Infinity"
    return values


def held_note(listing: Listing, count: int) -> str:
    """What a table holds, if it has only its first `count` rows."""
    about, noun = listing.about, table_name(listing.about["terms"]).lower()
    if count >= len(listing.ranked):
        if count < about["candidates"]:
            return f"The options leave {count:,} of the {about['candidates']:,} ranked {noun}."
        least = f" that occur at least {about['min_count']} times" * (about["min_count"] > 1)
        return f"This page holds all the {noun}{least}."
    which = "the most distinctive"
    found, every = (
        rows["significant"].sum() for rows in (listing.rows.head(count), listing.ranked)
    )
    if every:
        which = "every significant one" if found == every else f"{found:,} of {every:,} significant"
        which += ", other distinctive ones"
    return (
        f"This page holds {count:,} of the {len(listing.ranked):,} {noun} that were ranked: "
        f"{which} and the commonest."
    )
