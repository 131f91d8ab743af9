"""The charts of `kwic`: where in the corpus the term falls, and its counts."""

from typing import Any

import altair as alt
import polars as pl

from spacy_keyness.analyses.kwic.analysis import KwicMeta
from spacy_keyness.analyses.kwic.view import NO_VALUE
from spacy_keyness.corpus.select import ordered_values
from spacy_keyness.output.charts.bars import MOST_BARS, bar_panel, bar_rows, first_of
from spacy_keyness.output.charts.colours import NO_GROUP, PALETTE, group_colours, own_colour
from spacy_keyness.output.charts.figure import Chart, Charts, nothing_to_draw, titled
from spacy_keyness.output.charts.labels import distinct_labels, label, labels
from spacy_keyness.output.charts.style import axis, colour, data
from spacy_keyness.output.phrasing import counted
from spacy_keyness.output.result import Result

_WIDTH = 600


def _keys(values: pl.Series, unknown: str, meta: KwicMeta) -> tuple[pl.Series, dict[str, str]]:
    """Each value's key, and the keys' colours: those that `by` gives, if there are enough."""
    known = ordered_values(values).to_list()
    sides: Any = dict(meta).get("colours")
    if sides and not sides.keys() & set(known):  # Other groups must not look like the sides.
        return pl.Series(["All"] * len(values)), {"All": own_colour(meta)}
    if len(known) > len(PALETTE) and not sides:
        return pl.Series(["All"] * len(values)), {"All": NO_GROUP}
    *names, rest = distinct_labels([*known, unknown])
    key = dict(zip(names, group_colours(known, meta).values(), strict=True))
    if values.has_nulls():
        key[rest] = NO_GROUP if known else PALETTE[0]
    named = dict(zip(known, names, strict=True))
    return pl.Series([named.get(value, rest) for value in values], dtype=pl.String), key


def _dispersion(result: Result[KwicMeta]) -> Chart:
    meta = result.meta
    stretches = meta["stretches"]
    folders = pl.Series([folder or None for folder in stretches["folder"]], dtype=pl.String)
    keys, key = _keys(folders, "(no folder)", meta)
    rows = pl.DataFrame({"hits": stretches["hits"], "words": stretches["words"]}).with_columns(
        start=pl.col("words").cum_sum() - pl.col("words"),
        end=pl.col("words").cum_sum(),
        document=labels(stretches["doc"]),
        key=keys,
    )
    most = max(*stretches["hits"], 1)
    along = axis(
        "Words from the start of the corpus", tickCount=6, grid=False, format=",d", tickMinStep=1
    )
    up = axis("Occurrences", tickCount=min(most, 4), format=",d")
    frame = alt.Chart(data(rows), width=_WIDTH, height=170, view={"stroke": None})
    bars = frame.mark_rect().encode(
        alt.X("start:Q", scale=alt.Scale(domain=[0, meta["words"]], nice=False), axis=along),
        alt.X2("end:Q"),
        alt.Y("hits:Q", scale=alt.Scale(domain=[0, most], nice=most > 4), axis=up),
        alt.Y2(datum=0),
        colour(key),
        tooltip=["document:N", "hits:Q"],
    )
    note = (
        f"{counted(meta['hits'], 'occurrence')}, in {meta['hit_docs']:,} of "
        f"{counted(meta['docs'], 'document')}. Each bar is a stretch of about "
        f"{counted(max(round(meta['words'] / len(rows)), 1), 'word')}."
    )
    title = f"Where “{label(meta['term'])}” falls in {label(meta['corpus'])}"
    return titled(bars, title, [note], 110)


def _bars(result: Result[KwicMeta]) -> Chart:
    meta, rows = result.meta, result.table.head(MOST_BARS)
    panel = nothing_to_draw()
    if meta["hits"]:
        keys, key = _keys(result.table[:, 0], NO_VALUE, meta)
        bars = bar_rows(rows[:, 0].fill_null(NO_VALUE), rows["pm"], keys.head(len(rows)))
        panel = bar_panel(data(bars), "Per million words", key, legend=False)
    title = f"“{label(meta['term'])}” by {label(str(meta['settings']['count_by']))}"
    return titled(panel, title, first_of(result.table))


def charts(result: Result[KwicMeta]) -> Charts:
    return ({"bars": _bars} if "rows" in result.meta else {}) | {"dispersion": _dispersion}
