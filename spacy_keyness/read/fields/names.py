"""Fields from files' names: those of `--name-fields`, and the date that a name starts with."""

import re
import unicodedata
from collections.abc import Sequence

import polars as pl

from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.read.fields.dates import ISO, NUMERIC, from_iso, latest_date
from spacy_keyness.read.fields.maker import FieldMaker
from spacy_keyness.read.fields.values import Record, field_name
from spacy_keyness.read.files import File, without_suffix
from spacy_keyness.read.log import Log
from spacy_keyness.read.options import ReadOptions
from spacy_keyness.read.types import Fields

_FIRST_YEAR = "1500"
"""Below this a name's number is likelier to count files, as from 1001.txt."""
_ANYTHING = "[^/]*?"
_SHAPES = {
    "year": "[0-9]{4}",
    "month": r"[0-9]{4}-[0-9]{2}|[0-9]{1,2}|\pL+",
    "day": "[0-9]{1,2}",
    "date": (
        r"[0-9]{4}(?:[-._ ][0-9]{1,2}){1,2}|(?:[0-9]{1,2}[-._ ]){1,2}(?:[0-9]{4}|[0-9]{2})"
        r"|[0-9]{1,2}[-._ ]{0,2}\pL+[-._ ]{0,2}[0-9]{2,4}"
        r"|\pL+[-._ ]?(?:[0-9]{1,2},?[-._ ])?[0-9]{4}|[0-9]{4,}"
    ),
}
_PIECE = re.compile(r"(\{[^{}]*\}|\*)")
_SKIPS = ("*", "{}", "{_}")


class NamePattern:
    """Such as `{party}/{year}_*`, for the end of a path. Polars matches it in linear time."""

    def __init__(self, pattern: str) -> None:
        self.text = unicodedata.normalize("NFC", pattern).replace("\\", "/")
        self.names: list[str] = []
        self._regex = "(?is)(?:^|/)"
        is_open = False
        for piece in filter(None, _PIECE.split(self.text)):
            shape = self._shape_of(piece)
            if is_open and _ANYTHING in shape:
                raise self._error(f"does not say where {piece} starts. Put what is before it")
            is_open = _ANYTHING in shape
            self._regex += shape
        if not self.names:
            raise self._error("names no field. Put each name in braces")
        self.skips_name_start = self.text.rpartition("/")[2].startswith(_SKIPS)

    def _shape_of(self, piece: str) -> str:
        if piece in _SKIPS:
            return _ANYTHING
        if not _PIECE.fullmatch(piece):
            if "{" in piece or "}" in piece:
                raise self._error("has a brace with no partner. Put each name in braces")
            return pl.escape_regex(piece)
        name = field_name(piece[1:-1])
        if not re.fullmatch(r"\w[\w .-]*", name):
            raise self._error(f"has {piece!r}, which is no name. Use letters and digits")
        if name in ("id", "file", *self.names):
            raise self._error(f"names {name}, which is a field already. Choose another name")
        self.names.append(name)
        return f"({_SHAPES.get(name, _ANYTHING)})"

    def _error(self, problem: str) -> OptionError:
        return OptionError(f"--name-fields {self.text!r} {problem}, as in {{party}}_{{year}}_*.")

    def records(self, files: Sequence[File]) -> dict[str, Record]:
        """By id, for the files that match."""
        records: dict[str, Record] = {}
        paths = [file.id.replace(".zip/", "/") for file in files]
        has_suffix = without_suffix(self.text) != self.text
        for tried in [paths] * has_suffix + [list(map(without_suffix, paths))]:
            found = pl.Series(tried, dtype=pl.String).str.extract_groups(f"{self._regex}$")
            for file, values in zip(files, found.struct.unnest().iter_rows(), strict=True):
                if values[0] is not None:
                    records[file.id] = dict(zip(self.names, values, strict=True))
        return records


def fields_of_names(
    files: Sequence[File], options: ReadOptions, log: Log, heeded: set[str]
) -> dict[str, Fields]:
    """What each file's path says, by its id. The names' dates are one column."""
    records = _matched(files, options.name_fields, log, heeded)
    if records is None:
        records = {} if options.date_column else _leading_dates(files, log)
    if field_name(options.date_column or "") == "folder":
        for file in files:
            folder = file.id.rpartition("/")[0].partition("/")[0].removesuffix(".zip")
            records[file.id] = {"folder": folder} | records.get(file.id, {})
    maker = FieldMaker(records.values, options, log, in_collection=True)
    return {name: maker.make(record, name) for name, record in records.items()}


def _matched(
    files: Sequence[File], pattern: str | None, log: Log, heeded: set[str]
) -> dict[str, Record] | None:
    if pattern is None or not files:
        return None
    parsed = NamePattern(pattern)
    if not (records := parsed.records(files)):
        if "name_fields" in heeded:  # It was for the other side.
            return None
        raise InputError(
            f"--name-fields {pattern!r} matches no file, such as {files[0].id!r}. It must "
            "cover the whole name but for its suffix: write * for a piece to skip."
        )
    heeded.add("name_fields")
    for file in files:
        if file.id not in records:
            log.add("Files that --name-fields does not match", file.id)
    if parsed.skips_name_start and {"date", "year"}.isdisjoint(parsed.names):
        for name, dated in _leading_dates(files, log).items():
            records[name] = records.get(name, {}) | dated
    return records


def _leading_dates(files: Sequence[File], log: Log) -> dict[str, Record]:
    """A whole date always counts. Any other does unless some name starts with a mere number."""
    whole, others, latest = {}, {}, latest_date()
    for file in files:
        iso = ISO.match(file.name)
        if (numeric := NUMERIC.match(file.name)) and len(numeric[4]) == 4:
            whole[file.id] = numeric[0]
        elif iso and iso[4] and iso[1] >= "1000" and from_iso(iso):
            whole[file.id] = iso[0]
        elif file.name[:1].isdecimal():
            # In 1990_2.txt the 2 numbers the file, and 1990-91.txt is of two years.
            has_month = iso and (iso[5] or (iso[2] == "-" and len(iso[3]) == 2))
            date = iso and ((has_month and from_iso(iso)) or (not iso[5] and iso[1]))
            others[file.id] = date or ""
    if all(_FIRST_YEAR <= date <= latest for date in others.values()):
        whole |= others
        bare = sum(without_suffix(name).rpartition("/")[2] == others[name] for name in others)
        if bare > 1:  # These could still be numbers.
            log.state("years from the names of {}", "--name-fields", len(whole), "file")
    return {name: {"date": date} for name, date in whole.items()}
