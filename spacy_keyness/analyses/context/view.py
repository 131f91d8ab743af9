"""The view of `context`."""

from spacy_keyness.analyses.context.analysis import ContextMeta
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import (
    Section,
    View,
    counted,
    number_columns,
    shown_terms,
    size_text,
    text_column,
    whole,
)


def view(result: Result[ContextMeta]) -> View:
    meta, rows = result.meta, result.table
    term, settings = repr(meta["term"]), meta["settings"]
    heading = [meta["corpus"] + size_text(meta["words"], meta["docs"])]
    if not meta["hits"]:
        return View([*heading, f"{term} does not occur, so it has no context."], [])
    columns = [
        text_column("context", shown_terms(rows, meta["attr"]), strong=True),
        *number_columns(rows, ("count", "count", whole), ("docs", "docs", whole)),
        text_column("as written", rows["wording"]),
    ]
    section = Section(
        f"Runs of {settings['n']} words that hold it, function words aside"
        + (f" ({len(rows):,} of {meta['contexts']:,})" if len(rows) < meta["contexts"] else ""),
        columns,
        empty=f"None occurs at least {counted(settings['min_count'], 'time')}"
        + (f" in {settings['min_docs']:,} documents" if settings["min_docs"] > 1 else "")
        + ". Try a shorter -n, or a lower --min-count.",
    )
    return View([*heading, f"{term} occurs {counted(meta['hits'], 'time')}."], [section])
