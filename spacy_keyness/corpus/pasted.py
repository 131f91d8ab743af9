"""Finds the rows of a table that were pasted again, where their text is too short to show it.

Many people write *Love it*, so the same words prove nothing, and nor do the same few fields.
"""

import math

import polars as pl

from spacy_keyness.corpus.storage.passages import SHORTEST_PARAGRAPH
from spacy_keyness.corpus.storage.store import Store

_CHANCE = 0.01
_SCHEMA = pl.Schema({"document": pl.Int64, "group": pl.Int64})


def pasted_rows(store: Store) -> pl.DataFrame:
    """Each `document` that is one of a `group` of copies. The earliest of a group comes first."""
    return store.remember("pasted rows", lambda: _find(store))


def _find(store: Store) -> pl.DataFrame:
    fields = store.fields.drop("id", "file", strict=False)
    rows = store.layout.select(
        text="digest",
        is_short=pl.col("words") < SHORTEST_PARAGRAPH,
        document=pl.int_range(pl.len()),
    ).filter(store.layout["words"] > 0)

    def with_records(rows: pl.DataFrame) -> pl.DataFrame:
        """A record is the values of all fields."""
        return rows.with_columns(record=fields[rows["document"]].hash_rows() if fields.width else 0)

    alike = "text", "record"
    repeated = with_records(rows.filter("is_short").filter(pl.col("text").is_duplicated()))
    repeated = repeated.filter(pl.struct(alike).is_duplicated())
    if repeated.is_empty():
        return pl.DataFrame(schema=_SCHEMA)
    distinct = (
        with_records(rows)
        .group_by(alike)
        .agg(pl.col("is_short", "document").first(), times=pl.len().cast(pl.Int64))
    )
    writers = _by_chance(_without_blocks(distinct), fields)
    writer = pl.col("writers").fill_null(1)
    # Neighbours make a group, so that each of two files keeps its share.
    number = pl.int_range(pl.len()).over(alike) * writer // pl.len().over(alike)
    return (
        repeated.join(writers, alike, "left")
        .sort(pl.lit(pl.Series(store.content_order.argsort())).gather("document"))
        .select("document", group=pl.struct(*alike, number.alias("number")).rank("dense") - 1)
        .filter(pl.col("group").is_duplicated())
        .cast(_SCHEMA)
    )


def _without_blocks(distinct: pl.DataFrame) -> pl.DataFrame:
    """Where most longer texts of a record (or else of all) stand twice, so do its short ones."""
    times = pl.col("times")
    usual = times.filter(~pl.col("is_short")).quantile(0.5, "lower")
    block = pl.coalesce(usual.over("record"), usual, 1)
    writers = pl.when("is_short").then(times // block + times % block).otherwise(1)
    return distinct.with_columns(writers=writers.cast(pl.Int64))


def _by_chance(distinct: pl.DataFrame, fields: pl.DataFrame) -> pl.DataFrame:
    """A text that gathers in one record beyond chance keeps only the writers that are expected.

    It may go with any one field, as *Love it* does with five stars: that is what keywords find.
    """
    own, total = pl.col("writers"), pl.col("writers").sum()
    distinct = distinct.with_columns(beside=total.over("record") - own)
    is_tested = pl.col("is_short") & (own > 1)
    tested = distinct.filter(is_tested).select("text", "record", "writers")
    is_pasted, expected = (
        pl.repeat(fields.width > 0, len(tested), eager=True),
        tested["writers"] * 0,
    )
    for field in fields:
        # A value that no other text has is a kind if the field has few, and else a writer's name.
        is_kind = field.n_unique() ** 2 <= len(field)
        found = (
            distinct.with_columns(value=field.gather(distinct["document"]))
            .with_columns(
                share=(pl.col("beside") + int(is_kind)) / (total.over("value") - own + 1),
                elsewhere=total.over("value", "text") - own,
            )
            .filter(is_tested)
        )
        share, elsewhere, again = found["share"], found["elsewhere"], found["writers"] - 1
        seen = again / (again + elsewhere)
        # Chernoff's bound on the binomial tail, which is exact for a text found nowhere else.
        surprise = again * (seen / share).log()
        surprise += (elsewhere * ((1 - seen) / (1 - share)).log()).fill_nan(0)
        is_pasted &= (seen > share) & (surprise > -math.log(_CHANCE))
        here = (elsewhere * share / (1 - share)).fill_nan(0).clip(0, again).cast(pl.Int64)
        expected = expected.zip_with(expected > here, here)
    return tested.with_columns(writers=(expected + 1).zip_with(is_pasted, tested["writers"]))
