"""The views of `sketch`."""

import shlex

import polars as pl

from spacy_keyness.analyses.company_view import company_footer, company_title
from spacy_keyness.analyses.sketch.analysis import SketchMeta
from spacy_keyness.analyses.sketch.differences import SideMeta
from spacy_keyness.analyses.sketch.partners import shown_partners
from spacy_keyness.output.columns import adjusted_columns, numbers, tested_section, text_column
from spacy_keyness.output.phrasing import control_lines, corpus_line, counted
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import Advice, Column, Section, View
from spacy_keyness.stats.association import ASSOCIATIONS
from spacy_keyness.stats.measures import MEASURES

_PARTS_OF_SPEECH = {
    "NOUN": "a noun",
    "VERB": "a verb",
    "ADJ": "an adjective",
    "ADV": "an adverb",
    "PROPN": "a name",
    "PRON": "a pronoun",
    "AUX": "an auxiliary",
    "NUM": "a number",
}


def as_pos(pos: str) -> str:
    return f" as {_PARTS_OF_SPEECH.get(pos, pos)}" if pos else ""


def marked_relations(rows: pl.DataFrame, meta: SketchMeta) -> list[str]:
    """With the term's part of speech, where that is not its usual one."""
    usual = next(iter(meta["links"]), "")
    pairs = rows.select("relation", "pos").iter_rows()
    return [name if pos == usual else f"{name} ({pos})" for name, pos in pairs]


def view(result: Result[SketchMeta]) -> View:
    meta, rows = result.meta, result.table
    terms, settings = " and ".join(meta["terms"]), meta["settings"]
    if not meta["links"]:
        return View([corpus_line(meta), f"No partners for {terms}."])
    (usual, most), *others = meta["links"].items()
    links = counted(most, "link") + as_pos(usual)
    links += "".join(f", {count:,}{as_pos(pos)}" for pos, count in others)
    label = (MEASURES if "groups" in meta else ASSOCIATIONS)[meta["measure"]].label
    heading = [corpus_line(meta), f"{terms}: {links}", *control_lines(settings)]
    heading.append(f"Ranked by: {label}")
    footer = []
    if rows["negated"].any():
        footer.append("(not): the link is negated, and counted apart from those that are not.")
    if "groups" in meta:
        sections = [_differences(rows, group, meta) for group in meta["groups"]]
        if (rows["pos"] != usual).any():
            footer.append(f"A relation with no tag is of the term{as_pos(usual)}.")
        footer.append("Each side is measured against its own links.")
        footer += company_footer(rows, sections, meta["groups"], settings)
    else:
        sections = [_relations(rows, pos, meta) for pos in rows["pos"].unique(maintain_order=True)]
        if sections and meta["min_count"] > 1:
            fact = f"Partners seen under {meta['min_count']} times are left out"
            footer.append(Advice(f"{fact}: --min-count.").stating(fact))
        if not sections:
            fact = "No partner is common enough."
            heading.append(Advice(f"{fact} Try --min-count 1.").stating(fact))
    if len(rows):
        footer += [
            Advice("For a row's lines, give kwic its term, which --format csv lists:"),
            Advice(f"  keyness kwic CORPUS {shlex.quote(rows['term'][0])}"),
        ]
    return View(heading, sections, footer)


def _relations(rows: pl.DataFrame, pos: str, meta: SketchMeta) -> Section:
    rows = rows.filter(pos=pos)
    names = rows.select(pl.when(pl.col("relation").is_first_distinct()).then("relation"))
    columns = [
        Column("relation", names.to_series().fill_null("").to_list(), "left"),
        text_column("partner", shown_partners(rows), strong=True),
        *numbers(rows, "count", "score", score="logDice"),
        text_column("typically", rows["wording"]),
    ]
    # Its first rows alone would be a few relations, and no sketch.
    return Section(meta["terms"][0] + as_pos(pos), columns, is_one_text=meta["settings"]["top"] > 0)


def _differences(rows: pl.DataFrame, group: SideMeta, meta: SketchMeta) -> Section:
    title = company_title(group, counted(group["links"], "link"))
    rows = rows.filter(group=group["group"])
    columns = [
        Column("relation", marked_relations(rows, meta), "left"),
        text_column("partner", shown_partners(rows), strong=True),
        *numbers(rows, "count", "reference", "score", reference="ref.", score=meta["measure"]),
        *adjusted_columns(rows),
        *numbers(rows, "q"),
    ]
    # With strata there is no room for it.
    wording = [text_column("typically", rows["wording"])] * ("strata" not in rows)
    return tested_section(title, columns + wording, rows)
