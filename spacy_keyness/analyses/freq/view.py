"""The view of `freq`."""

import polars as pl

from spacy_keyness.analyses.freq.analysis import FreqMeta
from spacy_keyness.analyses.prose.relations import relations_legend
from spacy_keyness.analyses.prose.themes import makeup_section, themes_legend
from spacy_keyness.output.columns import numbers, split_tables, term_column
from spacy_keyness.output.phrasing import corpus_line, size_text, table_name, what_was_counted
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import Section, View

_COLUMNS = ("count", "pm", "docs", "dp", "dp_norm", "juilland_d", "arf")


def _groups(result: Result[FreqMeta]) -> list[tuple[str, pl.DataFrame]]:
    """Each group's rows, with the end of their title."""
    if "groups" not in result.meta:
        return [("", result.table)]
    tables, empty = result.table.partition_by("group", as_dict=True), result.table.clear()
    return [
        (f": {it['group']}{size_text(it['words'], it['docs'])}", tables.get((it["group"],), empty))
        for it in result.meta["groups"]
    ]


def terms_of(result: Result[FreqMeta]) -> str:
    """As `--terms` names them. A list's rows have to tell."""
    has_phrases = (result.table["n"] > 1).any()
    return result.meta["settings"].get("terms", "both" if has_phrases else "words")


def view(result: Result[FreqMeta]) -> View:
    meta = result.meta
    terms = terms_of(result)
    sections = [
        Section(
            f"Commonest {table_name(name).lower()}{whose}",
            [term_column(rows, meta.get("attr")), *numbers(rows, *_COLUMNS)],
        )
        for whose, table in _groups(result)
        for name, rows in split_tables(table, terms)
    ]
    spread = "An evenly spread term has a DP near 0, a Juilland's D near 1 and a high ARF."
    footer = []
    if meta["docs"] is not None:
        footer = [*what_was_counted(meta["attr"]), *relations_legend(meta), spread]
    if "entries" in meta:
        footer = [*themes_legend(meta["attr"]), spread]
        sections += [
            makeup_section(f"What makes them up{whose}", rows["term"], rows["entries"])
            for whose, rows in _groups(result)
        ]
    return View([corpus_line(meta)], sections, footer)
