"""The views of `keywords`."""

import polars as pl

from spacy_keyness.analyses.keywords.analysis import KeywordsMeta, TableMeta
from spacy_keyness.analyses.prose.relations import relations_legend
from spacy_keyness.analyses.prose.themes import makeup_section, theme_column, themes_legend
from spacy_keyness.output.columns import (
    adjusted_columns,
    numbers,
    shown_terms,
    strata_legend,
    tested_section,
    text_column,
)
from spacy_keyness.output.phrasing import (
    control_lines,
    decimal,
    not_significant,
    size_text,
    table_name,
    what_was_counted,
)
from spacy_keyness.output.result import Result, Settings
from spacy_keyness.output.view import WIDTH, Advice, Column, Name, Section, View, table_width
from spacy_keyness.stats.measures import LABELS
from spacy_keyness.stats.terminology import TERM_MEASURES

_TESTS = {
    "documents": "shuffling whole documents between the sides",
    "segments": "shuffling stretches of text between the sides, as there are few documents",
    "scatter": "the text's own scatter, so only what the text uses more than the list is tested",
    "tokens": "G² or Fisher's test on tokens, with Benjamini and Hochberg's correction",
}


def view(result: Result[KeywordsMeta]) -> View:
    meta = result.meta
    ranking = LABELS[meta["measure"]]
    if meta["settings"]["lockwords"]:
        ranking = "how surely the two rates are alike"
    if "groups" in meta:
        heading = [f"Each group by {meta['settings']['by']} against {meta['reference']}"]
        sections = _group_sections(result)
    else:
        heading = [
            f"Target:    {meta['target']}{size_text(meta['target_words'], meta['target_docs'])}",
            f"Reference: {meta['reference']}"
            + size_text(meta["reference_words"], meta["reference_docs"]),
        ]
        sections = [_section(result.table, table, meta) for table in meta["tables"]]
    legend = [*what_was_counted(meta["attr"]), *relations_legend(meta)]
    if "entries" in meta:
        sections += _makeup_sections(result)
        legend = themes_legend(meta["attr"])
    footer = [*legend, *strata_legend(sections), *_footer(result)]
    return View(
        [*heading, *control_lines(meta["settings"]), f"Ranked by: {ranking}"], sections, footer
    )


def rows_of_table(rows: pl.DataFrame, table: TableMeta, meta: KeywordsMeta) -> pl.DataFrame:
    """The rows of one of `meta["tables"]`, with the `name` that people read."""
    if table["group"] is not None:
        rows = rows.filter(group=table["group"])
    if len({table["terms"] for table in meta["tables"]}) > 1:
        rows = rows.filter((pl.col("n") == 1) == (table["terms"] == "words"))
    return rows.with_columns(name=shown_terms(rows, meta["attr"]))


def _title(table: TableMeta, settings: Settings, subject: str = "the target") -> str:
    """What one of `meta["tables"]` lists."""
    terms = table_name(table["terms"])
    if table["measure"].startswith("cohesion"):
        return f"{terms} that hold together best in {subject}"
    if table["measure"] in TERM_MEASURES:
        return f"Key terms of {subject}"
    if settings["lockwords"]:
        return f"{terms} that both sides use alike"
    if settings["along"] and settings["top"] and not settings["exclusive"]:
        return f"{terms} that {'fall' if settings['under'] else 'rise'} with {settings['along']}"
    if settings["exclusive"] and settings["top"]:
        return f"{terms} that {subject} {'never uses' if settings['under'] else 'alone uses'}"
    if not settings["top"]:
        return f"{terms}, from {'under' if settings['under'] else 'over'}used down"
    return f"{terms} that {subject} uses {'less' if settings['under'] else 'more'}"


def _section(rows: pl.DataFrame, table: TableMeta, meta: KeywordsMeta) -> Section:
    rows, settings = rows_of_table(rows, table, meta), meta["settings"]
    title = _title(table, settings)
    is_lists_end = settings["top"] and settings["under"] != (meta["target_docs"] is None)
    if meta["test"] == "scatter" and is_lists_end:
        title += " (not tested: a list does not show its bursts)"
        rows = rows.with_columns(q=None, significant=None)
    elif table["significant"] is not None and not settings["lockwords"]:
        at_end = table["underused"] if settings["under"] else table["overused"]
        found = at_end if settings["top"] else table["significant"]
        title += f" ({found:,} significant, of {table['candidates']:,} tested)"
    # With no count for the reference, rates are what can be set side by side.
    other = ["target_pm", "reference_pm"] if meta["reference_words"] is None else ["reference"]
    measure = "cohesion" if table["measure"] != meta["measure"] else meta["measure"]
    scores = ["score"] if measure == "log_ratio" else ["score", "log_ratio"]
    counts = numbers(rows, "target", *other, *scores, score=measure, reference_pm="in general")
    counts += [*adjusted_columns(rows), *numbers(rows, "q")]
    names = text_column("term", rows["name"], strong=True)
    if "entries" in meta:
        names = theme_column(rows["name"])
    return tested_section(title, [names, *counts], rows)


def _makeup_sections(result: Result[KeywordsMeta]) -> list[Section]:
    """Each row's entries, on the side that uses it more."""
    rows, meta = result.table, result.meta
    is_more = pl.col("target_pm") >= pl.col("reference_pm")
    if "groups" in meta:
        is_more, names = pl.lit(True), pl.col("group")
    else:
        names = pl.when(is_more).then(pl.lit(meta["target"])).otherwise(pl.lit(meta["reference"]))
    texts = pl.when(is_more).then("target_entries").otherwise("reference_entries")
    sides = rows.with_columns(side=names, entries=texts).partition_by("side", as_dict=True)
    return [
        makeup_section(f"What makes them up in {side}", own["term"], own["entries"])
        for (side,), own in sides.items()
    ]


def _group_sections(result: Result[KeywordsMeta]) -> list[Section]:
    """The groups side by side, as many across as fit."""
    meta = result.meta
    sections = []
    for terms in dict.fromkeys(table["terms"] for table in meta["tables"]):
        tables = [table for table in meta["tables"] if table["terms"] == terms]
        bands: list[list[Column]] = [[]]
        for table in tables:
            columns = _group_columns(table["group"] or "", rows_of_table(result.table, table, meta))
            if bands[-1] and table_width([*bands[-1], *columns]) > WIDTH:
                bands.append([])
            bands[-1] += columns
        sections.append(Section(_title(tables[0], meta["settings"], "each group"), bands[0]))
        sections += [Section("", columns) for columns in bands[1:]]
    return sections


def _group_columns(group: str, rows: pl.DataFrame) -> list[Column]:
    terms = rows.select("name", "significant").iter_rows()
    marked = [f"({term})" if significant is False else term for term, significant in terms]
    scores = Column("", [decimal(score) for score in rows["score"]])
    return [text_column(Name(group), marked or ["(none)"]), scores]


def tests_used(test: str, cluster_by: str | None) -> str:
    """Where q comes from, given `meta["test"]`. Nothing if the rows were not tested."""
    tests = [_TESTS[name] for name in test.split(",") if name != "none"]
    if tests and cluster_by and test != "scatter":
        return f"shuffling groups of documents by {cluster_by}, or the documents of a mixed one"
    return "; or ".join(tests)


def _footer(result: Result[KeywordsMeta]) -> list[str]:
    meta, settings = result.meta, result.meta["settings"]
    if tests := tests_used(meta["test"], settings["cluster_by"]):
        mark = "In brackets" if "groups" in meta else "ns"
        unsure = not_significant(result.table, settings["alpha"], mark)
        return [f"q, the false discovery rate, comes from {tests}.", *unsure]
    footer = ["The rows are ranked, and not tested for significance."]
    if meta["target_docs"] is None and meta["reference_docs"] is None and meta["reference_words"]:
        footer.append(
            Advice("Lists do not show how words bunch. --test tokens tests them all the same.")
        )
    if meta["measure"] in TERM_MEASURES:
        fact = "Noun phrases, weighed by their words."
        footer.append(Advice(f"{fact} --measure g2 ranks every word.").stating(fact))
    elif meta["reference_words"] is None and not (
        any(map(settings.get, ("stopwords", "pos", "exclude_pos")))
    ):
        footer.append(
            Advice("Any genre has grammar words of its own: --stopwords leaves them out.")
        )
    return footer
