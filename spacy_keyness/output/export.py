"""A table and its `meta` as CSV, TSV, JSON, Excel or Parquet."""

import io
import json
import math
import re
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, Literal, get_args

import polars as pl
import polars.selectors as cs

from spacy_keyness.errors import InputError, OptionError

TextFormat = Literal["table", "csv", "tsv", "json", "markdown", "latex"]
BINARY_FORMATS = ("xlsx", "parquet", "docx")
FORMATS = (*get_args(TextFormat), *BINARY_FORMATS)
PAPER_FORMATS = {"docx": "word", "latex": "latex", "markdown": "markdown"}
"""These show a result's view. Each has a module and a function of that name in `paper/`."""

_SUFFIXES = {"txt": "table", "md": "markdown", "tex": "latex"}
_EXCEL_ROWS = 1_048_575
_EXCEL_CELL = 32_767
# An apostrophe keeps a spreadsheet from running the cell. Our reader of lists takes it off again.
_FORMULA = r"^('*[=+\-@\t\r])"
_RAW_IN_JSON = re.compile("[\x7f-\x9f\ud800-\udfff]")


def csv_text(table: pl.DataFrame, separator: str = ",") -> str:
    """The table with no cell that a spreadsheet would run as a formula."""
    guarded = table.with_columns(cs.string().str.replace(_FORMULA, "'${1}"))
    return guarded.write_csv(separator=separator)


def finite_table(table: pl.DataFrame) -> pl.DataFrame:
    """Strict JSON has no infinity, so such a score is null."""
    return table.with_columns(pl.when(cs.float().is_finite()).then(cs.float()).name.keep())


def json_text(table: pl.DataFrame, meta: Mapping[str, Any]) -> str:
    about = json.dumps(_finite(meta), ensure_ascii=False, allow_nan=False)
    text = f'{{"meta": {about}, "rows": {finite_table(table).write_json()}}}\n'
    return _RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def export_format(path: str | PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()[1:]
    format = _SUFFIXES.get(suffix, suffix)
    if format not in FORMATS:
        raise OptionError(
            f"Cannot tell the format of {path}. "
            "End its name in .csv, .tsv, .json, .xlsx, .parquet, .docx, .tex, .md or .txt."
        )
    return format


def exported(table: pl.DataFrame, meta: Mapping[str, Any], format: str) -> bytes:
    if format == "json":
        return json_text(table, meta).encode()
    if format not in _BINARY_WRITERS:
        return csv_text(table, "," if format == "csv" else "\t").encode()
    # In memory first: the libraries would report a full disk each in a way of its own.
    data = io.BytesIO()
    _BINARY_WRITERS[format](table, meta, data)
    return data.getvalue()


def _write_parquet(table: pl.DataFrame, meta: Mapping[str, Any], file: BinaryIO) -> None:
    table.write_parquet(file, metadata={"keyness": json.dumps(_finite(meta))})


def _write_excel(table: pl.DataFrame, meta: Mapping[str, Any], file: BinaryIO) -> None:
    """Cell by cell, since only `write_string` never makes a formula or a link of a text."""
    from xlsxwriter import Workbook

    if len(table) > _EXCEL_ROWS:
        raise InputError(
            f"Excel holds {_EXCEL_ROWS:,} rows, not {len(table):,}. Write .csv or .parquet."
        )
    if any((column.str.len_chars() > _EXCEL_CELL).any() for column in table.select(cs.string())):
        raise InputError(
            f"Excel would cut a text of over {_EXCEL_CELL:,} characters. Write .csv or .txt."
        )
    about = [
        (
            key,
            value
            if isinstance(value, str | int | float)
            else json.dumps(value, ensure_ascii=False),
        )
        for key, value in _finite(meta).items()
    ]
    with Workbook(file, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, header, rows in (
            (meta["analysis"], table.columns, table.iter_rows()),
            ("about", ["name", "value"], about),
        ):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, header, bold)
            sheet.freeze_panes(1, 0)
            for row, values in enumerate(rows, 1):
                for column, value in enumerate(values):
                    if isinstance(value, bool):
                        sheet.write_boolean(row, column, value)
                    elif isinstance(value, int | float) and math.isfinite(value):
                        sheet.write_number(row, column, value)
                    elif value is not None:
                        sheet.write_string(row, column, str(value))
            sheet.autofit(300)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


_BINARY_WRITERS: dict[str, Callable[[pl.DataFrame, Mapping[str, Any], BinaryIO], None]] = {
    "xlsx": _write_excel,
    "parquet": _write_parquet,
}
