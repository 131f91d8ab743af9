"""Plain bars, for a result that is one ranking."""

import polars as pl

from spacy_keyness.output.charts.bars import MOST_BARS, bar_panel, bar_rows
from spacy_keyness.output.charts.scatter import Domain
from spacy_keyness.output.charts.style import (
    MUTED,
    NOT_SIGNIFICANT,
    TARGET,
    Chart,
    data,
    nothing_to_draw,
)

_SIGNIFICANT = "Significant"


def ranking(
    rows: pl.DataFrame,
    names: pl.Series,
    column: str,
    title: str,
    width: int = 280,
    domain: Domain | None = None,
) -> Chart:
    """Bars for the first rows. Those that were tested and are not significant are grey."""
    if not len(rows):
        return nothing_to_draw().properties(width=width)
    rows, names = rows.head(MOST_BARS), names.head(MOST_BARS)
    key, keys = {_SIGNIFICANT: TARGET}, pl.Series([_SIGNIFICANT] * len(rows))
    if "significant" in rows.columns and not rows["significant"].all():
        key[NOT_SIGNIFICANT] = MUTED
        keys = keys.scatter(rows["significant"].not_().arg_true(), NOT_SIGNIFICANT)
    return bar_panel(data(bar_rows(names, rows[column], keys)), title, key, width, domain)


def first_of(rows: pl.DataFrame, most: int = MOST_BARS) -> list[str]:
    return [f"The first {most:,} of {len(rows):,} rows."] if len(rows) > most else []
