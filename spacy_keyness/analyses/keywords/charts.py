"""The charts of `keywords`: diverging bars, the funnel, rate against rate, and groups."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import altair as alt
import polars as pl

from spacy_keyness.analyses.keywords.analysis import KeywordsMeta, TableMeta
from spacy_keyness.analyses.keywords.compared import STRIP_NOTE, Compared
from spacy_keyness.analyses.keywords.rows import MOST_POINTS, representative
from spacy_keyness.analyses.keywords.view import rows_of_table
from spacy_keyness.errors import InputError
from spacy_keyness.output.charts.bars import MOST_BARS, bar_panel, shared_domain
from spacy_keyness.output.charts.colours import NO_GROUP
from spacy_keyness.output.charts.figure import (
    Chart,
    Charts,
    in_own_colours,
    nothing_to_draw,
    side_by_side,
    titled,
)
from spacy_keyness.output.charts.labels import label
from spacy_keyness.output.charts.style import MOST_GROUPS, data
from spacy_keyness.output.phrasing import largest_of, not_significant, table_name
from spacy_keyness.output.result import Result
from spacy_keyness.stats.measures import LABELS, MEASURES

_USUAL_BARS = 20


def _tables(result: Result[KeywordsMeta]) -> Iterator[tuple[TableMeta, Compared, pl.DataFrame]]:
    """Each table with the rows of its backdrop. Only the `listed` rows can be named."""
    meta = result.meta
    rows = pl.concat([result.table, *result.backdrop], how="diagonal_relaxed")
    rows = rows.with_columns(pl.coalesce("form", "term"), listed=pl.col("form").is_not_null())
    for table in meta["tables"]:
        compared = Compared.of(table, meta)
        own = rows_of_table(rows, table, meta).unique("term", keep="first", maintain_order=True)
        yield table, compared, compared.as_tested(own)


def _heading(meta: KeywordsMeta) -> str:
    kind = "Lockwords" if meta["settings"]["lockwords"] else "Keywords"
    sides = f"{label(meta['target'])} against {label(meta['reference'])}"
    return f"{kind} of {sides}{_controls(meta)}"


def _controls(meta: KeywordsMeta) -> str:
    along, within = meta["settings"]["along"], meta["settings"]["within"]
    text = f", along {label(along)}" if along else ""
    return f"{text}, within {label(' and '.join(within))}" if within else text


def bars(result: Result[KeywordsMeta]) -> Chart:
    meta = result.meta
    each = min(meta["settings"]["top"] or _USUAL_BARS, MOST_BARS)
    tables = list(_tables(result))
    end = "each end" if any(compared.has_reference for _, compared, _ in tables) else "the top"
    panels, notes = [], [f"Up to {each} terms from {end} of the ranking."]
    if meta["settings"]["top"] and any(compared.tested for _, compared, _ in tables):
        notes.append("Significant terms are taken first.")
    for table, compared, rows in tables:
        rows = rows.filter("listed")
        shown = compared.bars(rows, each)
        panel = nothing_to_draw("No term differs.")
        if len(shown):
            panel = bar_panel(data(shown), compared.score_title, compared.key, 340)
            notes += not_significant(rows[shown["point"]], meta["settings"]["alpha"], "Grey")
            notes += compared.caveats
        panels.append((table_name(table["terms"]), panel))
    chart = side_by_side(panels, anchor="middle")
    if len({compared.has_reference for _, compared, _ in tables}) > 1:
        chart = in_own_colours(chart)
    return titled(chart, _heading(meta), dict.fromkeys(notes), 60 * len(panels))


def _scatter(result: Result[KeywordsMeta], chart: str) -> Chart:
    meta = result.meta
    panels, notes, is_locked = [], [], meta["settings"]["lockwords"]
    for table, compared, rows in _tables(result):
        if compared.measure not in LABELS:
            continue
        if chart == "rates":
            rows = rows.drop_nulls("reference_pm")
        title = table_name(table["terms"])
        if not result.backdrop:
            rows = rows[representative(compared.scores(rows).to_numpy(), MOST_POINTS)]
        if len(rows) < table["candidates"]:
            title += f" ({len(rows):,} of {table['candidates']:,})"
        panel = nothing_to_draw()
        if len(rows):
            keys = pl.Series(compared.keys).gather(compared.sides(rows))
            points = compared.places(chart, rows).with_columns(rows["name"], key=keys)
            # The listed rows come first.
            labelled = compared.telling(rows.filter("listed"))
            key = compared.key
            if is_locked:
                labelled, key = list(range(len(rows))), {"Alike": NO_GROUP}
                points = points.with_columns(key=pl.lit("Alike"))
            panel = compared.plane(chart).drawn(points, labelled, key)
            notes += [compared.note(chart)] * (chart == "rates" or compared.has_reference)
            has_strip = compared.plane(chart).has_strip(*(points[at].to_numpy() for at in "xy"))
            notes += [STRIP_NOTE] * has_strip + [*compared.caveats]
        panels.append((title, panel))
    if not panels:
        raise InputError(f"These phrases have no reference for the {chart} chart. Choose bars.")
    has_ends = not is_locked and meta["measure"] in MEASURES
    if has_ends and any(table["candidates"] > MOST_POINTS for table in meta["tables"]):
        notes.append("Both ends of the ranking are whole, and its middle is thinned.")
    if chart == "funnel" and result.table["score"].is_infinite().any():
        notes.append("Infinite scores are drawn just beyond the others.")
    return titled(side_by_side(panels), _heading(meta), dict.fromkeys(notes), 90 * len(panels))


def groups(result: Result[KeywordsMeta]) -> Chart:
    """A panel for each group and table. Those of one table share a scale."""
    meta = result.meta
    largest = sorted(meta["groups"], key=lambda group: -(group["target_words"] or 0))[:MOST_GROUPS]
    kept = {group["group"] for group in largest}
    each = min(meta["settings"]["top"] or _USUAL_BARS, MOST_BARS if len(kept) <= 4 else 10)
    narrowed = meta | {"tables": [table for table in meta["tables"] if table["group"] in kept]}
    by_table: dict[str, list[tuple[Compared, pl.DataFrame]]] = {}
    notes = []
    for table, compared, rows in _tables(replace(result, meta=narrowed)):
        shown = compared.bars(rows, each)
        notes += not_significant(rows[shown["point"]], meta["settings"]["alpha"], "Grey")
        if shown["key"].eq(compared.keys[1]).any() and compared.colours[1] == NO_GROUP:
            notes.append(f"Black: more in {compared.labels[1]}.")
        by_table.setdefault(table["terms"], []).append((compared, shown))

    blocks = []
    for terms, found in by_table.items():
        domain = shared_domain(shown["value"] for _, shown in found)
        panels = []
        for compared, shown in found:
            panel = nothing_to_draw("No term differs.", 150)
            if len(shown):
                title = compared.score_title
                panel = bar_panel(data(shown), title, compared.key, 150, domain, legend=False)
            panels.append((f"{label(compared.target)}: {table_name(terms).lower()}", panel))
        blocks.append(in_own_colours(side_by_side(panels, 4, 24)))
    notes += largest_of(len(kept), len(meta["groups"]))
    title = (
        f"Keywords of each {label(str(meta['settings']['by']))} against {label(meta['reference'])}"
    )
    return titled(
        in_own_colours(alt.concat(*blocks, columns=1, spacing=32)),
        title + _controls(meta),
        dict.fromkeys(notes),
    )


def charts(result: Result[KeywordsMeta]) -> Charts:
    meta = result.meta
    if "groups" in meta:
        return {"groups": groups}
    rates, funnel = partial(_scatter, chart="rates"), partial(_scatter, chart="funnel")
    if meta["settings"]["lockwords"]:
        return {"rates": rates, "funnel": funnel}
    return {"bars": bars, "funnel": funnel, "rates": rates}
