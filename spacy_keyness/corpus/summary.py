"""What a corpus holds, as `info` and a notebook show it."""

from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict

import polars as pl

from spacy_keyness.arrays import Mask
from spacy_keyness.corpus.select import choosable, field_column, ordered_values, value_range
from spacy_keyness.corpus.storage.store import Store
from spacy_keyness.output.columns import numbers, text_column
from spacy_keyness.output.phrasing import size_text
from spacy_keyness.output.view import Advice, Section, View
from spacy_keyness.text.tokens import WORD

FIELD_SCHEMA = {"field": pl.String, "docs": pl.Int64, "distinct": pl.Int64, "values": pl.String}
_VALUES_LISTED = 6


class CorpusSummary(TypedDict):
    corpus: str
    words: int
    docs: int | None
    types: int
    has_lemmas: NotRequired[bool]
    has_pos: NotRequired[bool]
    has_trees: NotRequired[bool]
    pipeline: dict[str, str]


def pipeline_of(settings: Mapping[str, Any]) -> dict[str, str]:
    keys = ("lang", "source", "model", "model_version", "components")
    pipeline = {key: settings[key] for key in keys if settings.get(key)}
    if settings.get("has_trees"):
        formats = settings["source"].split(",")
        pipeline["trees"] = ",".join(
            sorted({"parser" if it == "text" else "input" for it in formats})
        )
    return pipeline


def summary_of(
    name: str, store: Store, words: int, fields: pl.DataFrame, used: Mask | None
) -> tuple[CorpusSummary, pl.DataFrame]:
    """With a row for each field. `used` marks the store's types that occur, unless all do."""
    forms = store.types["text"].filter((store.kinds == WORD) & (used is None or used))
    summary = CorpusSummary(
        corpus=name,
        words=words,
        docs=len(fields),
        types=forms.str.to_lowercase().n_unique(),
        has_lemmas=store.settings["has_lemmas"],
        has_pos=store.settings["has_pos"],
        has_trees=store.settings["has_trees"],
        pipeline=pipeline_of(store.settings),
    )
    rows = [_field_row(fields, name) for name in choosable(fields)]
    return summary, pl.DataFrame(rows, FIELD_SCHEMA, orient="row")


def _field_row(fields: pl.DataFrame, name: str) -> tuple[str, int, int, str]:
    values = field_column(fields, name).drop_nulls().unique()
    if len(values) <= _VALUES_LISTED:
        listed = ("; " if values.str.contains(",").any() else ", ").join(ordered_values(values))
    else:
        listed = " ... ".join(value_range(values))
    return name, field_column(fields, name).count(), len(values), listed


def summary_view(summary: CorpusSummary, rows: pl.DataFrame) -> View:
    if not summary["words"]:
        return View([f"{summary['corpus']} ({summary['docs']:,} documents, no words)"])
    heading = [
        summary["corpus"] + size_text(summary["words"], summary["docs"]),
        f"Distinct word forms: {summary['types']:,}",
    ]
    if summary["docs"] is None:
        return View(heading)
    pipeline = summary["pipeline"]
    has = ["lemmas"] * summary["has_lemmas"] + ["parts of speech"] * summary["has_pos"]
    maker = f"{pipeline['model']} {pipeline['model_version']}" if "model" in pipeline else None
    heading += [
        f"Language: {pipeline['lang']}",
        f"Read as: {pipeline['source']}" + (f", tagged by {maker}" if maker else ""),
        f"Annotation: {' and '.join(has) or 'tokens alone'}",
    ]
    if "trees" in pipeline:
        makers = {"parser": f"parsed by {maker}", "input": "as they came with the input"}
        heading.append(
            f"Trees: {', or '.join(map(makers.__getitem__, pipeline['trees'].split(',')))}"
        )
    columns = [
        text_column("field", rows["field"], strong=True),
        *numbers(rows, "docs", "distinct", docs="documents", distinct="values"),
        text_column("", rows["values"]),
    ]
    return View(
        heading, [Section(Advice("Fields, for --where and --by").stating("Fields"), columns)]
    )
