"""The views of `collocates`."""

import polars as pl

from spacy_keyness.analyses.collocates.analysis import CollocatesMeta, CompanyMeta
from spacy_keyness.analyses.collocates.neighbours import slot_name
from spacy_keyness.analyses.company_view import company_footer, company_title
from spacy_keyness.analyses.spelling_line import spelling_line
from spacy_keyness.output.columns import (
    adjusted_columns,
    numbers,
    term_column,
    tested_section,
    text_column,
)
from spacy_keyness.output.phrasing import control_lines, corpus_line, counted
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import Column, Section, View
from spacy_keyness.stats.association import ASSOCIATIONS
from spacy_keyness.stats.measures import MEASURES


def view(result: Result[CollocatesMeta]) -> View:
    meta, rows = result.meta, result.table
    heading = [corpus_line(meta)]
    if not meta["hits"]:
        return View([*heading, f"No hits for {meta['term']}."])
    label = (MEASURES if "groups" in meta else ASSOCIATIONS)[meta["measure"]].label
    heading += [
        f"{meta['term']}: {counted(meta['hits'], 'hit')}, with windows of {meta['left']} to the "
        f"left and {meta['right']} to the right",
        *spelling_line(meta["spellings"], meta["term"]),
        *control_lines(meta["settings"]),
        f"Ranked by: {label}",
    ]
    footer = ["usually: the commonest position (L1 is just to the left), and its share."]
    if "groups" in meta:
        sections = [_differences(rows, group, meta) for group in meta["groups"]]
        footer += company_footer(rows, sections, meta["groups"], meta["settings"])
        return View(heading, sections, footer)
    counts = numbers(rows, "count", "expected", "score", "left", "right", score=meta["measure"])
    columns = [*_words(rows, meta), *counts, _usually(rows), *numbers(rows, "sd")]
    footer.append("sd: the standard deviation of the position. It is low in a fixed phrase.")
    empty = "No word stands there more often than chance predicts. Try --min-count 1."
    return View(heading, [Section("Collocates", columns, empty=empty)], footer if len(rows) else [])


def _differences(rows: pl.DataFrame, group: CompanyMeta, meta: CollocatesMeta) -> Section:
    title = company_title(group, counted(group["hits"], "hit"), under=meta["settings"]["under"])
    rows = rows.filter(group=group["group"])
    counts = numbers(rows, "count", "reference", "score", score=meta["measure"])
    counts += [*adjusted_columns(rows), *numbers(rows, "q")]
    return tested_section(title, [*_words(rows, meta), _usually(rows), *counts], rows)


def _words(rows: pl.DataFrame, meta: CollocatesMeta) -> list[Column]:
    terms = term_column(rows, meta["attr"], "collocate")
    return [terms, text_column("pos", rows["pos"])] if any(rows["pos"]) else [terms]


def _usually(rows: pl.DataFrame) -> Column:
    cells = [
        "" if position is None else f"{slot_name(position)} {share:4.0%}"
        for position, share in rows.select("position", "share").iter_rows()
    ]
    return Column("usually", cells)
