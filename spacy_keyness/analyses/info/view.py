"""The view of `info`."""

from spacy_keyness.output.result import Result
from spacy_keyness.output.view import (
    Section,
    View,
    number_columns,
    size_text,
    text_column,
    whole,
)


def view(result: Result) -> View:
    meta, rows = result.meta, result.table
    pipeline = meta["pipeline"]
    heading = [
        meta["corpus"] + size_text(meta["words"], meta["docs"]),
        f"Distinct word forms: {meta['types']:,}",
    ]
    if meta["docs"] is None:
        partial = " that leaves some words out" if meta["partial"] else ""
        return View([*heading, f"A frequency list{partial}"], [])
    has = [
        name
        for name in ("lemmas", "parts of speech")
        if meta[f"has_{name.replace('parts of speech', 'pos')}"]
    ]
    maker = f"{pipeline['model']} {pipeline['model_version']}" if "model" in pipeline else None
    heading += [
        f"Language: {pipeline['lang']}",
        f"Read as: {pipeline['source']}" + (f", tagged by {maker}" if maker else ""),
        f"Annotation: {' and '.join(has) or 'tokens alone'}",
    ]
    columns = [
        text_column("field", rows["field"], strong=True),
        *number_columns(rows, ("documents", "docs", whole), ("values", "distinct", whole)),
        text_column("", rows["values"]),
    ]
    return View(heading, [Section("Fields, for --where and --by", columns)])
