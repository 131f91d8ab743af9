"""`--date-column` and `--date-order` for a corpus that has been read already."""

import polars as pl

from spacy_keyness.errors import InputError, suggest
from spacy_keyness.read.fields.date_columns import dated_fields, holds_dates, standard_dates
from spacy_keyness.read.fields.dates import STANDARD_DATE, latest_date, short_month
from spacy_keyness.read.fields.maker import FieldMaker
from spacy_keyness.read.fields.values import DATE_FIELDS, field_name
from spacy_keyness.read.log import Log, one_line, quoted
from spacy_keyness.read.options import ReadOptions


def check_date_column(fields: pl.DataFrame, name: str) -> None:
    """Refuse a `--date-column` that has dated none of these documents."""
    if (column := field_name(name)) not in fields:
        remedy = one_line(suggest(column, fields.columns, dated_fields(fields)))
        raise InputError(f"No document has the field {name!r} for --date-column. {remedy}")
    if "date" not in fields or not (
        standard_dates(fields["date"]).count() or holds_dates(fields["date"])
    ):
        raise _no_dates(fields, column)


def _no_dates(fields: pl.DataFrame, column: str) -> InputError:
    value = fields[column].drop_nulls()[0]
    others = ", ".join(name for name in dated_fields(fields) if name not in DATE_FIELDS)
    another = one_line(f"another for --date-column{f': {others}' * bool(others)}.")
    for order in ("ymd", "dmy"):
        if month := short_month(value, latest_date(), order):
            return InputError(
                f"In the field {column}, {quoted(value)} could be a day with no year, or the "
                f"month {month}. If it is that month, add --date-order {order}. Otherwise name "
                f"{another}"
            )
    return InputError(
        f"The field {column} has no dates, but values such as {quoted(value)}. Name {another}"
    )


def redated(fields: pl.DataFrame, options: ReadOptions, log: Log) -> pl.DataFrame:
    """The same frame if the options have nothing to do."""
    column = field_name(options.date_column or "date")
    if column not in fields or not (options.date_column or options.date_order):
        return fields
    if not options.date_column and fields["date"].str.contains(STANDARD_DATE.pattern).all():
        return fields
    wanted = [column, *DATE_FIELDS, "day", *(f"original_{name}" for name in DATE_FIELDS)]
    names = [name for name in dict.fromkeys(wanted) if name in fields]
    records = fields.select(names).fill_null("").to_dicts()
    places = fields["id"].to_list()
    # Each file's dates are a column of their own.
    files = fields["file"] if "file" in fields else pl.repeat("", len(fields), eager=True)
    for rows in files.to_frame("file").with_row_index().group_by("file").agg("index")["index"]:
        own = {row: records[row] for row in rows}
        maker = FieldMaker(own.values, options, log, in_collection="file" in fields)
        for row, record in own.items():
            records[row] = maker.make(record, places[row])
    made = dict.fromkeys([*names, *(name for record in records for name in record)])
    fields = fields.with_columns(
        pl.Series(name, [record.get(name) for record in records], pl.String) for name in made
    )
    return fields.drop(name for name in made if not fields[name].count())
