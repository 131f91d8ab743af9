"""One spelling for each value of a field: *ANN*, *Ann.* and *Ann* are one speaker."""

import polars as pl

_NAMES_OF_FILES = ("id", "file", "folder")
_MOST_VALUES = 1_000
"""A field with more is no list of groups."""


def with_one_spelling(fields: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """Values that differ only in case, width or a last full stop take the commonest spelling."""
    value = pl.col("value")
    plain = value.str.normalize("NFKC").str.to_lowercase().str.strip_chars_end(".")
    # A single letter is a code, in which case may matter.
    key = pl.when(plain.str.len_chars() > 1).then(plain).otherwise(value)
    for column in fields.drop(_NAMES_OF_FILES, strict=False):
        counts = column.alias("value").drop_nulls().value_counts()
        if len(counts) > _MOST_VALUES:
            continue
        ranked = counts.sort("count", value.str.len_bytes(), value, descending=[True, False, True])
        usual = ranked.select(value, usual=value.first().over(key))
        changes = dict(usual.filter(value != pl.col("usual")).rows())
        if changes:
            fields = fields.with_columns(column.replace(changes))
            old, new = min(changes.items())
            more = f", and {len(changes) - 1:,} more likewise" if len(changes) > 1 else ""
            notes.append(f"In the field {column.name}, {old!r} is taken for {new!r}{more}.")
    return fields
