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
    One that other records have too may go with all categories at once, as a group's answer to a
    question does.
    """
    own = pl.col("writers")
    distinct = distinct.with_columns(
        beside=own.sum().over("record") - own,
        is_widespread=pl.len().over("text") > 1,
        is_tested=pl.col("is_short") & (own > 1),
    )
    tested = distinct.filter("is_tested")
    found = [_expected(distinct, field) for field in fields]
    if categories := [it for it in fields if it.name != "date" and _is_category(it)]:
        jointly = _expected(distinct, pl.DataFrame(categories).hash_rows())
        found.append(jointly * tested["is_widespread"])
    return tested.select(
        "text", "record", writers=pl.max_horizontal(*map(pl.lit, found)) if found else own
    )


def _is_category(field: pl.Series) -> bool:
    return field.n_unique() ** 2 <= len(field)


def _expected(distinct: pl.DataFrame, field: pl.Series) -> pl.Series:
    """The writers of each tested row, if its text may go with this field and with no other."""
    own, total = pl.col("writers"), pl.col("writers").sum()
    share, elsewhere, again = pl.col("share"), pl.col("elsewhere"), own - 1
    seen = again / (again + elsewhere)
    # Chernoff's bound on the binomial tail, which is exact for a text found nowhere else.
    surprise = again * (seen / share).log()
    surprise += (elsewhere * ((1 - seen) / (1 - share)).log()).fill_nan(0)
    is_pasted = (seen > share) & (surprise > -math.log(_CHANCE))
    return (
        distinct.with_columns(value=field.gather(distinct["document"]))
        .with_columns(
            # A value that no other text has proves nothing as a category, and much as a name.
            share=(pl.col("beside") + int(_is_category(field))) / (total.over("value") - own + 1),
            elsewhere=total.over("value", "text") - own,
        )
        .filter("is_tested")
        .select(pl.when(is_pasted).then(1 + elsewhere * share / (1 - share)).otherwise(own))
        .to_series()
        .cast(pl.Int64)
    )
