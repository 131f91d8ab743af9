"""The view of `info`."""

import polars as pl

from spacy_keyness.analyses.info.analysis import InfoMeta
from spacy_keyness.corpus.copies import share_text
from spacy_keyness.corpus.summary import summary_view
from spacy_keyness.output.columns import numbers, text_column
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import Section, View


def view(result: Result[InfoMeta]) -> View:
    shown = summary_view(result.meta, result.table)
    if copies := result.meta.get("copies"):
        share = share_text(result.meta["copied_words"], result.meta["words"] or 0)
        rows = pl.DataFrame(copies)
        columns = [
            *numbers(rows, "count", "docs", count="times"),
            text_column("one wording", rows["text"]),
        ]
        title = f"Copies make up {share}. The commonest, each counted with its near-copies"
        return View(shown.heading, [*shown.sections, Section(title, columns)], shown.footer)
    if "partial" not in result.meta:
        return shown
    partial = " that leaves some words out" if result.meta["partial"] else ""
    return View([*shown.heading, f"A frequency list{partial}"])
