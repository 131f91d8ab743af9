"""What the page is told of a corpus: its fields once it is tagged, and a preview before."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

import spacy_keyness as sk
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.loader import LoadOptions, names_saved_corpus
from spacy_keyness.corpus.select import (
    choosable,
    dates_of,
    field_column,
    scale_of,
    value_range,
)
from spacy_keyness.errors import InputError, KeynessError
from spacy_keyness.read.types import Fields, TextDocument
from spacy_keyness.text.guessing import guess_language
from spacy_keyness.text.languages import UNKNOWN, direction
from spacy_keyness.text.normalise import unsegmented

_MOST_VALUES, _EXAMPLES, _SAMPLES, _SAMPLE_CHARACTERS = 200, 5, 5, 600
_PREVIEW_SECONDS = 4
_LONGEST_VALUE = 1_000


def description_of(corpus: Corpus) -> dict[str, Any]:
    return {
        "docs": len(corpus),
        "words": corpus.words,
        "language": corpus.lang,
        "direction": direction(corpus.lang),
        "hasTrees": corpus.settings["has_trees"],
        "hasTags": corpus.settings["has_pos"],
        "hasDates": _has_dates(corpus.fields),
        "reading": corpus.settings.get("reading", []),
        "fields": _fields(corpus.fields),
    }


def _has_dates(fields: pl.DataFrame) -> bool:
    try:
        return bool(dates_of(fields).count())
    except InputError:
        return True  # A trend will say what is wrong with them.


def _fields(fields: pl.DataFrame) -> list[dict[str, Any]]:
    described = []
    for name in choosable(fields):
        counts = field_column(fields, name).drop_nulls().alias("value").value_counts()
        values, kind = counts["value"], "text"
        # The library can order Q5 and ch2 by their numbers, but people take them for names.
        unnamed = values.filter(~values.str.contains(r"^\p{L}+\S*\d"))
        with suppress(InputError):
            if name != "id" and 2 * (scale := scale_of(unnamed)).count() > len(values):
                kind = "date" if scale.dtype == pl.String else "number"
        least, most = value_range(values) if kind != "text" else (None, None)
        commonest = counts.filter(pl.col("value").str.len_chars() <= _LONGEST_VALUE)
        commonest = commonest.sort("count", "value", descending=[True, False]).head(_MOST_VALUES)
        described.append(
            {
                "name": name,
                "kind": kind,
                "distinct": len(values),
                "values": commonest.rows(),
                "examples": commonest["value"].head(_EXAMPLES).to_list(),
                "least": least,
                "most": most,
            }
        )
    return described


def preview_of(source: Path, given: dict[str, Any]) -> dict[str, Any]:
    """How the files would be read. A failure is part of the answer, beside the columns."""
    from spacy_keyness.read.log import Account

    options, account = LoadOptions.of(given), Account()
    preview: dict[str, Any] = {"columns": [], "isPartial": False, "characters": 0}
    rows: list[Fields] = []
    sample: list[dict[str, str]] = []
    words: Counter[str] = Counter()
    scripts = Counter({UNKNOWN: 0})
    try:
        preview["columns"] = _columns(source, options)
        deadline = time.monotonic() + _PREVIEW_SECONDS
        with closing(_documents(source, options, account)) as documents:  # type: ignore[type-var]
            for fields, text in documents:
                rows.append(fields)
                preview["characters"] += len(text)
                if len(rows) <= _SAMPLES:
                    sample.append({"id": fields["id"], "text": text[:_SAMPLE_CHARACTERS]})
                if len(rows) <= 200:
                    words.update(re.findall(r"\w+", start := text[:5_000].lower()))
                    found = unsegmented(start, UNKNOWN)
                    scripts[found.lang if found else UNKNOWN] += len(start)
                if time.monotonic() > deadline:
                    preview["isPartial"] = True
                    break
    except KeynessError as error:
        return preview | {"error": str(error)}
    names = dict.fromkeys(name for row in rows for name in row)
    table = pl.DataFrame(rows, dict.fromkeys(names, pl.String))
    # Text without spaces has no words to go by.
    if (language := scripts.most_common(1)[0][0]) == UNKNOWN:
        language = guess_language(words)
    return preview | {
        "docs": len(rows),
        "fields": _fields(table),
        "sample": sample,
        "language": None if language == UNKNOWN else language,
        "reading": account.choices,
        "notes": account.notes,
    }


def _documents(source: Path, options: LoadOptions, account: Any) -> Iterator[tuple[Fields, str]]:
    """Text that came tagged is only begun, for the sample."""
    from spacy_keyness.read.sources import read_documents

    if names_saved_corpus(source):
        corpus = Corpus.read(source)
        for number, row in enumerate(corpus.fields.iter_rows(named=True)):
            is_shown = number < _SAMPLES
            yield row, "\n\n".join(sk.show(corpus, row["id"]).table["text"]) if is_shown else ""
        return
    with closing(read_documents(source, options, account)) as documents:  # type: ignore[type-var]
        for item in documents:
            if isinstance(item, TextDocument):
                yield item.fields, item.text
                continue
            tokens, start = item.tokens, 0
            for fields, length in zip(item.fields, tokens.lengths.tolist(), strict=True):
                some = slice(start, start + min(length, _SAMPLE_CHARACTERS // 4))
                pairs = zip(tokens.ids[some].tolist(), tokens.spaces[some].tolist(), strict=True)
                yield fields, "".join(tokens.types[it][0] + " " * space for it, space in pairs)
                start += length


def _columns(source: Path, options: LoadOptions) -> list[str]:
    """Those of the first tables, so that the page can offer them."""
    from spacy_keyness.read.files import READ_ERRORS, list_files, without_suffix
    from spacy_keyness.read.formats import BY_SUFFIX, FORMATS, format_of
    from spacy_keyness.read.log import Log
    from spacy_keyness.read.reading import Reading
    from spacy_keyness.read.tables.records import columns_of

    columns: list[str] = []
    with suppress(InputError, *READ_ERRORS), ExitStack() as stack:
        reading, files = Reading(options, Log(True)), list_files(source, Log(True), stack)
        tables = (it for it in files if FORMATS[BY_SUFFIX.get(it.suffix, "text")].tables)
        tables = (it for it in tables if without_suffix(it.name).lower() != "metadata")
        for file in [*islice(tables, 5)] or files[:1]:
            if read := FORMATS[format_of(file, reading)].tables:
                columns += (
                    it for table in read(file, reading) for it in columns_of(table.sample())
                )
    return list(dict.fromkeys(columns))
