"""The view of `collocations`."""

from spacy_keyness.analyses.collocations.analysis import RANKINGS, CollocationsMeta
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import (
    Column,
    Section,
    View,
    counted,
    decimal,
    number_columns,
    probability,
    shown_terms,
    size_text,
    text_column,
    whole,
)


def view(result: Result[CollocationsMeta]) -> View:
    meta, rows = result.meta, result.table
    settings, measure = meta["settings"], meta["measure"]
    columns = [
        text_column("term", shown_terms(rows, meta["attr"]), strong=True),
        *number_columns(
            rows,
            ("count", "count", whole),
            ("docs", "docs", whole),
            *([] if measure == "c_value" else [(measure, "score", decimal)]),
            ("C-value", "c_value", decimal),
            ("q", "q", probability),
        ),
    ]
    muted = (~rows["significant"]).to_list()
    footer = ["q is the false discovery rate, against words that fall in random order."]
    if any(muted):
        columns.append(Column("", ["ns" if row else "" for row in muted], "left"))
        footer.append(f"ns: not significant, as q is over {settings['alpha']:g}.")

    kind = "n-gram" if settings["terms"] == "ngrams" else "phrase"
    title = f"{kind.capitalize()}s that hold together best"
    empty = f"No such {kind} occurs at least {counted(meta['min_count'], 'time')}."
    if meta["candidates"]:
        title += f" ({meta['significant']:,} of {meta['candidates']:,} are significant)"
        empty = "None."
    heading = [
        meta["corpus"] + size_text(meta["words"], meta["docs"]),
        f"Ranked by: {RANKINGS[measure]}",
    ]
    return View(heading, [Section(title, columns, muted, empty)], footer if len(rows) else [])
