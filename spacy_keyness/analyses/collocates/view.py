"""The views of `collocates`."""

import polars as pl

from spacy_keyness.analyses.collocates.analysis import CollocatesMeta, CompanyMeta
from spacy_keyness.analyses.collocates.neighbours import slot_name
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import (
    Column,
    Section,
    View,
    counted,
    decimal,
    fixed,
    number_columns,
    probability,
    shown_terms,
    size_text,
    text_column,
    whole,
)
from spacy_keyness.stats.association import ASSOCIATIONS
from spacy_keyness.stats.measures import MEASURES


def view(result: Result[CollocatesMeta]) -> View:
    meta, rows = result.meta, result.table
    heading = [meta["corpus"] + size_text(meta["words"], meta["docs"])]
    if not meta["hits"]:
        return View([*heading, f"No hits for {meta['term']}."], [])
    label = (MEASURES if "groups" in meta else ASSOCIATIONS)[meta["measure"]].label
    heading += [
        f"{meta['term']}: {counted(meta['hits'], 'hit')}, with windows of {meta['left']} to the "
        f"left and {meta['right']} to the right",
        f"Ranked by: {label}",
    ]
    footer = ["usually: the commonest position (L1 is just to the left), and its share."]
    if "groups" in meta:
        parts = rows.partition_by("group", as_dict=True)
        sections = [
            _differences(parts.get((group["group"],), rows.clear()), group, meta)
            for group in meta["groups"]
        ]
        if any(group["test"] != "none" for group in meta["groups"]):
            footer.append("q, the false discovery rate, comes from shuffling whole documents.")
        if not rows["significant"].all():
            footer.append(f"ns: not significant, as q is over {meta['settings']['alpha']:g}.")
        return View(heading, sections, footer)
    counts = number_columns(
        rows,
        ("count", "count", whole),
        ("expected", "expected", decimal),
        (meta["measure"], "score", decimal),
        ("left", "left", whole),
        ("right", "right", whole),
    )
    columns = [
        *_words(rows, meta),
        *counts,
        _usually(rows),
        *number_columns(rows, ("sd", "sd", fixed)),
    ]
    footer.append("sd: the standard deviation of the position. It is low in a fixed phrase.")
    empty = "No word stands there more often than chance predicts. Try --min-count 1."
    return View(heading, [Section("Collocates", columns, empty=empty)], footer if len(rows) else [])


def _differences(rows: pl.DataFrame, group: CompanyMeta, meta: CollocatesMeta) -> Section:
    title = (
        f"More with {group['group']} ({counted(group['hits'], 'hit')}) than {group['reference']}"
    )
    if group["significant"] is not None:
        title += f": {group['significant']:,} of {group['candidates']:,} differ significantly"
    muted = [significant is False for significant in rows["significant"]]
    numbers = number_columns(
        rows,
        ("count", "count", whole),
        ("reference", "reference", whole),
        (meta["measure"], "score", decimal),
        ("q", "q", probability),
    )
    marks = [Column("", ["ns" if row else "" for row in muted], "left")] if any(muted) else []
    return Section(title, [*_words(rows, meta), _usually(rows), *numbers, *marks], muted)


def _words(rows: pl.DataFrame, meta: CollocatesMeta) -> list[Column]:
    terms = text_column("collocate", shown_terms(rows, meta["attr"]), strong=True)
    return [terms, text_column("pos", rows["pos"])] if any(rows["pos"]) else [terms]


def _usually(rows: pl.DataFrame) -> Column:
    cells = [
        "" if position is None else f"{slot_name(position)} {share:4.0%}"
        for position, share in rows.select("position", "share").iter_rows()
    ]
    return Column("usually", cells)
