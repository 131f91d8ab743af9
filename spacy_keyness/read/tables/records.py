"""Tables as records: named cells of text, whatever the file or frame."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from itertools import islice
from typing import Any

import polars as pl

from spacy_keyness.errors import InputError
from spacy_keyness.read.fields.values import Record, as_record, field_names
from spacy_keyness.read.files import File
from spacy_keyness.read.log import Log, NotDocumentsError, one_line
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tables.grids import (
    SAMPLE_ROWS,
    Grid,
    delimited_grid,
    filled,
    until_error,
    workbook_grids,
)
from spacy_keyness.read.tables.headers import Header, find_header

Records = Iterator[tuple[int, Record]]

_BATCH_ROWS = 2_000


@dataclass(frozen=True)
class RecordTable:
    """Numbered records, which can be gone through more than once.

    `records` is given the log that takes what it cannot read.
    """

    label: str
    unit: str
    records: Callable[[Log], Records]
    grid: Grid | None = None
    header: Callable[[], Header] = Header

    def place(self, number: int) -> str:
        return f"{self.label}, {self.unit} {number}"

    def look_ahead(self) -> Iterator[Record]:
        """The records that can be read. What is wrong with others is said when their turn comes."""
        return (record for _, record in until_error(self.records(Log(skip_bad=True))))

    def sample(self) -> list[Record]:
        return list(islice(self.look_ahead(), SAMPLE_ROWS))


def columns_of(records: Iterable[Record]) -> list[str]:
    return list(dict.fromkeys(name for record in records for name in record))


def delimited_tables(file: File, reading: Reading) -> list[RecordTable]:
    grid = delimited_grid(file, reading)
    if reading.options.header and not grid.sample:
        raise NotDocumentsError(f"{file.label} ends above the line that --header names.")
    return [_grid_table(grid, reading)] if grid.sample else []


def workbook_tables(file: File, reading: Reading) -> list[RecordTable]:
    return [_grid_table(grid, reading) for grid in workbook_grids(file)]


def json_lines_tables(file: File, reading: Reading) -> list[RecordTable]:
    if reading.head(file).lstrip().startswith("["):
        return json_tables(file, reading)

    def records(log: Log) -> Records:
        for number, line in enumerate(reading.lines(file), 1):
            if not line.isspace():
                try:
                    value = parse_json(line.lstrip("\ufeff"), file.label, number)
                    yield number, _record(value, f"{file.label}, line {number}")
                except InputError as error:
                    log.fail(error, "a line")

    return [RecordTable(file.label, "line", records)]


def json_tables(file: File, reading: Reading) -> list[RecordTable]:
    if re.match(r"\s*\{.*\}[ \t]*\n\s*\{", reading.head(file)):
        return json_lines_tables(file, reading)
    value = parse_json("".join(reading.blocks(file)), file.label, 1)
    if isinstance(value, dict):
        lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        value = lists[0] if len(lists) == 1 and "text" not in value else [value]
    if not isinstance(value, list):
        raise NotDocumentsError(f"{file.label} holds no list of records.")
    return [_object_table(file.label, "record", lambda: value)]


def parquet_tables(file: File, reading: Reading) -> list[RecordTable]:
    def rows() -> Iterator[Mapping[str, Any]]:
        try:
            scan = pl.scan_parquet(file.path or BytesIO(file.read()), glob=False)
            yield from _polars_rows(scan)
        except pl.exceptions.PolarsError as error:
            cause = one_line(str(error).partition("\n")[0])
            raise InputError(f"{file.label} cannot be read as Parquet ({cause}).") from None

    return [_object_table(file.label, "row", rows)]


def frame_table(frame: Any) -> RecordTable:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return _object_table("the frame", "row", lambda: _polars_rows(frame))
    if not hasattr(frame, "itertuples"):
        raise InputError(
            f"Cannot read documents from a {type(frame).__name__}. "
            "Give a path, or a pandas or Polars DataFrame."
        )
    return _object_table("the frame", "row", lambda: _pandas_rows(frame))


def _polars_rows(frame: pl.DataFrame | pl.LazyFrame) -> Iterator[Mapping[str, Any]]:
    lazy = isinstance(frame, pl.LazyFrame)
    frame.collect_schema()  # Polars 1.35 prints a traceback if a damaged file fails any later.
    for batch in frame.lazy().collect_batches(chunk_size=_BATCH_ROWS) if lazy else [frame]:
        yield from batch.iter_rows(named=True)  # type: ignore[union-attr]


def _pandas_rows(frame: Any) -> Iterator[Mapping[str, Any]]:
    if all(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    names = field_names(*map(str, frame.columns))
    for start in range(0, len(frame), _BATCH_ROWS):
        batch = frame.iloc[start : start + _BATCH_ROWS].astype(object)
        for row in batch.itertuples(index=False, name=None):
            yield dict(zip(names, row, strict=True))


def _object_table(label: str, unit: str, values: Callable[[], Iterable[Any]]) -> RecordTable:
    def records(log: Log) -> Records:
        for number, value in enumerate(values(), 1):
            try:
                yield number, _record(value, f"{label}, {unit} {number}")
            except InputError as error:
                log.fail(error, f"a {unit}")

    return RecordTable(label, unit, records)


def parse_json(text: str, label: str, first_line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        line = first_line + text.rstrip().count("\n", 0, getattr(error, "pos", 0))
        cause = getattr(error, "msg", "nested too deeply, or with too long a number")
        raise InputError(f"{label}, line {line}: this is not JSON ({cause}). Correct it.") from None


def _record(value: Any, place: str) -> Record:
    if isinstance(value, str):
        value = {"text": value}
    if not isinstance(value, dict):
        raise InputError(f'{place}: expected an object such as {{"text": "..."}}.')
    return as_record(value)


def _grid_table(grid: Grid, reading: Reading) -> RecordTable:
    # Found only when asked for: the grid may yet turn out to be a frequency list.
    header = cache(lambda: find_header(grid, reading.options))

    def records(log: Log) -> Records:
        cells_of_header, names, last = header().cells, header().names, header().last
        for number, cells in grid.rows():
            if number <= last:
                continue
            if cells == cells_of_header:
                log.add("Left out as repeating the header", grid.place(number))
            elif len(cells) > len(names) and filled(cells[len(names) :]):
                error = InputError(
                    f"{grid.place(number)}: there are {len(cells)} cells for {len(names)} columns. "
                    "Put quotation marks around a cell that holds the separator, "
                    "or give --separator or --header."
                )
                log.fail(error, "a row")
            else:
                yield number, dict(zip(names, cells, strict=False))

    return RecordTable(grid.label, grid.unit, records, grid, header)
