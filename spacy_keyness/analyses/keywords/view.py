"""The views of `keywords`."""

import polars as pl

from spacy_keyness.analyses.keywords.analysis import KeywordsMeta, TableMeta
from spacy_keyness.output.result import Result, Settings
from spacy_keyness.output.view import (
    WIDTH,
    Column,
    Section,
    View,
    decimal,
    fixed,
    number_columns,
    probability,
    shown_terms,
    size_text,
    split_tables,
    table_name,
    table_width,
    text_column,
    what_was_counted,
    whole,
)
from spacy_keyness.stats.measures import MEASURES

TEST_WORDING = {
    "documents": "shuffling whole documents between the sides",
    "segments": "shuffling stretches of text between the sides, as there are few documents",
    "tokens": "G² or Fisher's test on tokens, with Benjamini and Hochberg's correction",
}
_NOT_SIGNIFICANT = "ns"


def view(result: Result[KeywordsMeta]) -> View:
    meta = result.meta
    ranking = MEASURES[meta["measure"]].label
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
        sections = [
            _section(rows, table, meta)
            for table, (_, rows) in zip(meta["tables"], _tables(result.table, meta), strict=True)
        ]
    return View(
        [*heading, f"Ranked by: {ranking}"],
        sections,
        [*what_was_counted(meta["attr"]), *_footer(result)],
    )


def _tables(rows: pl.DataFrame, meta: KeywordsMeta) -> list[tuple[str, pl.DataFrame]]:
    names = list(dict.fromkeys(table["terms"] for table in meta["tables"]))
    return split_tables(rows, names[0] if len(names) == 1 else "both")


def title_of(table: TableMeta, settings: Settings, subject: str = "the target") -> str:
    """What one of `meta["tables"]` lists."""
    terms = table_name(table["terms"])
    if table["measure"].startswith("cohesion"):
        return f"{terms} that hold together best in {subject}"
    if settings["lockwords"]:
        return f"{terms} that both sides use alike"
    if settings["exclusive"] and settings["top"]:
        return f"{terms} that {subject} {'never uses' if settings['under'] else 'alone uses'}"
    if not settings["top"]:
        return f"{terms}, from {'under' if settings['under'] else 'over'}used down"
    return f"{terms} that {subject} uses {'less' if settings['under'] else 'more'}"


def _section(rows: pl.DataFrame, table: TableMeta, meta: KeywordsMeta) -> Section:
    title = title_of(table, meta["settings"])
    settings = meta["settings"]
    if table["significant"] is not None and not settings["lockwords"]:
        at_end = table["underused"] if settings["under"] else table["overused"]
        found = at_end if settings["top"] else table["significant"]
        title += f" ({found:,} significant, of {table['candidates']:,} tested)"
    # With no count for the reference, rates are what can be set side by side.
    has_counts = meta["reference_words"] is not None
    rates = [("per million", "target_pm", decimal), ("in general", "reference_pm", decimal)]
    measure = "cohesion" if table["measure"] != meta["measure"] else meta["measure"]
    columns = number_columns(
        rows,
        ("target", "target", whole),
        *([("reference", "reference", whole)] if has_counts else rates),
        (measure, "score", decimal),
        *([] if measure == "log_ratio" else [("log ratio", "log_ratio", fixed)]),
        ("q", "q", probability),
    )
    muted = [significant is False for significant in rows["significant"]]
    marks = Column("", [_NOT_SIGNIFICANT if row else "" for row in muted], "left")
    terms = text_column("term", shown_terms(rows, meta["attr"]), strong=True)
    return Section(title, [terms, *columns, *([marks] if any(muted) else [])], muted)


def _group_sections(result: Result[KeywordsMeta]) -> list[Section]:
    """The groups side by side, as many across as fit."""
    meta = result.meta
    sections = []
    for name, rows in _tables(result.table, meta):
        table = next(table for table in meta["tables"] if table["terms"] == name)
        parts = rows.partition_by("group", as_dict=True)
        bands: list[list[Column]] = [[]]
        for group in (group["group"] for group in meta["groups"]):
            columns = _group_columns(group, parts.get((group,), rows.clear()), meta["attr"])
            if bands[-1] and table_width([*bands[-1], *columns]) > WIDTH:
                bands.append([])
            bands[-1] += columns
        sections.append(Section(title_of(table, meta["settings"], "each group"), bands[0]))
        sections += [Section("", columns) for columns in bands[1:]]
    return sections


def _group_columns(group: str, rows: pl.DataFrame, attr: str) -> list[Column]:
    terms = zip(shown_terms(rows, attr), rows["significant"], strict=True)
    marked = [f"({term})" if significant is False else term for term, significant in terms]
    scores = Column("", [decimal(score) for score in rows["score"]])
    return [text_column(group, marked or ["(none)"]), scores]


def _footer(result: Result[KeywordsMeta]) -> list[str]:
    meta = result.meta
    tests = [TEST_WORDING[test] for test in meta["test"].split(",") if test != "none"]
    if not tests:
        footer = ["The rows are ranked, and not tested for significance."]
        settings = meta["settings"]
        if meta["reference_words"] is None and not (settings["stopwords"] or settings["pos"]):
            footer.append("Any genre has grammar words of its own: --stopwords leaves them out.")
        return footer
    if cluster := meta["settings"]["cluster_by"]:
        tests = [f"shuffling groups of documents by {cluster} between the sides"]
    footer = [f"q, the false discovery rate, comes from {'; or '.join(tests)}."]
    if not result.table["significant"].all():
        mark = "In brackets" if "groups" in meta else _NOT_SIGNIFICANT
        footer.append(f"{mark}: not significant, as q is over {meta['settings']['alpha']:g}.")
    return footer
