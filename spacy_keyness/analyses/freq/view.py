"""The view of `freq`."""

from spacy_keyness.analyses.freq.analysis import FreqMeta
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import (
    Section,
    View,
    decimal,
    fixed,
    number_columns,
    shown_terms,
    size_text,
    split_tables,
    text_column,
    what_was_counted,
    whole,
)


def view(result: Result[FreqMeta]) -> View:
    meta = result.meta
    has_phrases = (result.table["n"] > 1).any()
    terms = meta["settings"].get("terms", "both" if has_phrases else "words")
    sections = [
        Section(
            f"Commonest {name.replace('ngrams', 'n-grams')}",
            [
                text_column("term", shown_terms(rows, meta.get("attr")), strong=True),
                *number_columns(
                    rows,
                    ("count", "count", whole),
                    ("per million", "pm", decimal),
                    ("docs", "docs", whole),
                    ("DP", "dp", fixed),
                    ("DPnorm", "dp_norm", fixed),
                    ("D", "juilland_d", fixed),
                    ("ARF", "arf", whole),
                ),
            ],
        )
        for name, rows in split_tables(result.table, terms)
    ]
    spread = "An evenly spread term has a DP near 0, a Juilland's D near 1 and a high ARF."
    heading = meta["corpus"] + size_text(meta["words"], meta["docs"])
    return View(
        [heading],
        sections,
        [] if meta["docs"] is None else [*what_was_counted(meta["attr"]), spread],
    )
