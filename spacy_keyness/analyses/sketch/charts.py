"""The charts of `sketch`: a panel for each relation, or for each side."""

from collections.abc import Sequence
from itertools import zip_longest

import polars as pl

from spacy_keyness.analyses.sketch.analysis import SketchMeta
from spacy_keyness.analyses.sketch.partners import MEASURE, shown_partners
from spacy_keyness.analyses.sketch.view import as_pos, marked_relations
from spacy_keyness.output.charts.bars import first_of, ranking, shared_domain
from spacy_keyness.output.charts.colours import group_colours, own_colour
from spacy_keyness.output.charts.figure import (
    Chart,
    Charts,
    in_own_colours,
    nothing_to_draw,
    side_by_side,
    titled,
)
from spacy_keyness.output.charts.labels import label
from spacy_keyness.output.charts.style import MOST_GROUPS
from spacy_keyness.output.groups import largest
from spacy_keyness.output.phrasing import not_significant
from spacy_keyness.output.result import Result
from spacy_keyness.stats.association import ASSOCIATIONS
from spacy_keyness.stats.measures import MEASURES

_MOST_RELATIONS = 12


def _panels(
    meta: SketchMeta,
    panels: list[tuple[str, pl.DataFrame]],
    title: str,
    notes: list[str],
    colours: Sequence[str] = (),
) -> Chart:
    terms = " and ".join(f"“{label(term)}”" for term in meta["terms"])
    heading = f"Sketch of {terms} in {label(meta['corpus'])}"
    if not panels:
        return titled(nothing_to_draw(), heading)
    domain = shared_domain(rows["score"] for _, rows in panels)
    own = own_colour(meta)
    drawn = [
        (name, ranking(rows, None, "score", title, 150, domain, group_colour=colour or own))
        for (name, rows), colour in zip_longest(panels, colours)
    ]
    longest = max((rows for _, rows in panels), key=len)
    return titled(in_own_colours(side_by_side(drawn, 3, 24)), heading, [*notes, *first_of(longest)])


def _relations(result: Result[SketchMeta]) -> Chart:
    rows = result.table.with_columns(form=shown_partners(result.table))
    is_mixed = rows["pos"].n_unique() > 1
    parts = rows.partition_by("pos", "relation")
    panels = [
        (label(part["relation"][0] + f",{as_pos(part['pos'][0])}" * is_mixed), part)
        for part in largest(parts, _MOST_RELATIONS, lambda it: int(it["count"].sum()))
    ]
    notes = ["The strongest partners in each relation."]
    if len(panels) < len(parts):
        notes.append(f"The {len(panels)} commonest of {len(parts):,} relations.")
    return _panels(result.meta, panels, ASSOCIATIONS[MEASURE].label, notes)


def _groups(result: Result[SketchMeta]) -> Chart:
    meta, rows = result.meta, result.table
    relations = pl.Series(marked_relations(rows, meta), dtype=pl.String)
    rows = rows.with_columns(form=relations + ": " + shown_partners(rows))
    names = [it["group"] for it in largest(meta["groups"], MOST_GROUPS, lambda it: it["links"])]
    notes = ["Partners that have a larger share of the links on one side."]
    if len(names) < len(meta["groups"]):
        notes.append(f"The {len(names)} of {len(meta['groups']):,} groups that use it most.")
    panels = [(label(name), rows.filter(group=name)) for name in names]
    notes += not_significant(rows, meta["settings"]["alpha"], "Grey")
    colours = list(group_colours(names, meta).values())
    return _panels(meta, panels, MEASURES[meta["measure"]].label, notes, colours)


def charts(result: Result[SketchMeta]) -> Charts:
    return {"groups": _groups} if "groups" in result.meta else {"relations": _relations}
