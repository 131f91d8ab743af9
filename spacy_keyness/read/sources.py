"""The way in: a source's documents, or its frequency list."""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

from spacy_keyness.errors import InputError
from spacy_keyness.paths import CORPUS_SUFFIX, FilePath, is_path, user_path
from spacy_keyness.read.cleaner import cleaned
from spacy_keyness.read.fields.names import fields_of_names
from spacy_keyness.read.files import (
    READ_ERRORS,
    STANDARD_INPUT,
    File,
    is_collection,
    list_files,
    single_file,
    unreadable,
    without_suffix,
)
from spacy_keyness.read.formats import BY_SUFFIX, FORMATS, format_of
from spacy_keyness.read.lists.entries import read_list
from spacy_keyness.read.lists.layouts import find_list
from spacy_keyness.read.log import PASSED_OVER, Account, Log, NotDocumentsError, one_line
from spacy_keyness.read.metadata import FileIndex, Metadata
from spacy_keyness.read.options import ReadOptions
from spacy_keyness.read.parts import read_parts
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tables.records import RecordTable, frame_table
from spacy_keyness.read.tables.texts import read_tables
from spacy_keyness.read.types import Documents
from spacy_keyness.text.frequency_list import FrequencyList

_ABOUT_THE_CORPUS = re.compile(
    r"(?i:readme(?:[._-].*)?|(?:read[ _-]me|licen[cs]e|copying|changelog|citation)(?:\.txt|\.md)?)"
    r"|LICEN[CS]E[._-].*|CONTENTS|NOTICE|AUTHORS"
)
_NOT_SUPPORTED = (".doc", ".pages", ".pptx", ".tar", ".tgz", ".7z", ".rar")


def read_documents(source: Any, options: ReadOptions, account: Account) -> Documents:
    """The documents of a file, folder, archive, "-" or data frame, in a fixed order.

    `account` is complete once they have run out.
    """
    if options.input_format == "list":  # It is for the other side, unless this one is a list.
        if is_path(source) and read_frequency_list(source, options, Account()):
            raise InputError(f"{source} is a frequency list, but this needs the texts themselves.")
        options = replace(options, input_format=None)
    reading = Reading(options, Log(options.skip_bad), heeded=account.heeded)
    reading.heeded |= {"metadata", "date_order", "skip_bad"}
    name = "The frame" if not is_path(source) else "Standard input" if source == "-" else source
    found = False
    try:
        with ExitStack() as stack:
            documents = (
                _read_path(source, reading, stack)
                if is_path(source)
                else _read_frame(source, reading)
            )
            for document in cleaned(documents, reading):
                found = True
                yield document
    finally:
        if isinstance(reading.metadata, Metadata):
            reading.metadata.report_unused(reading.log)
        account.take(reading.log, name)
    if not found:
        reasons = reading.log.notes()[:1] or ["Give texts, tables of texts or tagged files."]
        raise InputError(one_line(f"{name} holds no documents. {reasons[0]}"))
    if isinstance(reading.metadata, Metadata):
        reading.metadata.check_keys()


def read_frequency_list(
    source: FilePath, options: ReadOptions, account: Account
) -> FrequencyList | None:
    """The source's counts, or None if it is anything but one file with a frequency list."""
    path = user_path(source)
    if str(source) == "-" or not path.is_file() or is_collection(path):
        return None
    file, reading = (
        single_file(path),
        Reading(options, Log(options.skip_bad), heeded=account.heeded),
    )
    try:
        name = format_of(file, reading)
        tables = [] if name in ("csv", "tsv") else _tables(file, name, reading)
        layout = find_list(file, name, tables, reading)
    except (InputError, *READ_ERRORS):
        return None  # Reading it as documents will say what is wrong.
    if layout is None:
        return None
    try:
        frequency_list = read_list(file, layout, reading)
    except READ_ERRORS as error:
        raise unreadable(file.label, error) from None
    account.take(reading.log, source)
    reading.heeded |= {"input_format", "skip_bad"} | {"encoding"} & {*FORMATS[name].options}
    return frequency_list


def _read_frame(frame: Any, reading: Reading) -> Documents:
    table = frame_table(frame)
    file = File("row", "The frame", "", BytesIO)
    _join_metadata([], [], reading)
    reading.heeded |= {"text_column", "raw"}
    return read_tables(file, [replace(table, label=file.label)], reading)


def _read_path(source: Any, reading: Reading, stack: ExitStack) -> Documents:
    if not str(source):
        raise InputError("The path is empty. Name a file or a folder.")
    files = list_files(source, reading.log, stack)
    reading.in_collection = str(source) != "-" and is_collection(user_path(source))
    metadata_files: list[File] = []
    if reading.in_collection:
        files, metadata_files = _sort_out(files, reading)
    reading.name_fields = fields_of_names(files, reading.options, reading.log, reading.heeded)
    _join_metadata(files, metadata_files, reading)
    no_tables = (file for file in files if not FORMATS[BY_SUFFIX.get(file.suffix, "text")].tables)
    neighbours = cache(lambda: FileIndex(no_tables))  # Made only if a table turns up.
    for file in files:
        started = False
        try:
            for document in _read_file(file, reading, neighbours):
                started = True
                yield document
        except (InputError, *READ_ERRORS) as problem:
            error = problem if isinstance(problem, InputError) else unreadable(file.label, problem)
            if isinstance(error, NotDocumentsError) and reading.in_collection and not started:
                reading.log.add(error.heading, file.id)
                continue
            is_one_of_many = len(files) > 1 and not reading.options.skip_bad
            if is_one_of_many and "--skip-bad" not in str(error):
                error = InputError(f"{error} Or give --skip-bad to go on without it.")
            reading.log.fail(error, "the rest of a file" if started else "a file")


def _sort_out(files: Sequence[File], reading: Reading) -> tuple[list[File], list[File]]:
    """A folder's documents and its metadata tables."""
    options = reading.options
    named = user_path(options.metadata).resolve() if options.metadata else None
    documents, metadata = [], []
    for file in files:
        name = BY_SUFFIX.get(file.suffix)
        if named and file.path and file.name == named.name and Path(file.path).resolve() == named:
            continue
        is_metadata = without_suffix(file.name).lower() == "metadata"
        if is_metadata and name and FORMATS[name].tables and not named:
            metadata.append(file)
        elif (
            is_metadata
            or _ABOUT_THE_CORPUS.fullmatch(file.name)
            or file.suffix == CORPUS_SUFFIX
            or not (name or options.input_format)
        ):
            reading.log.add(PASSED_OVER, file.id)
        else:
            documents.append(file)
    return documents, metadata


def _join_metadata(files: Sequence[File], found: Sequence[File], reading: Reading) -> None:
    named = reading.options.metadata
    sources = [single_file(user_path(named))] if named else found
    if not sources:
        return
    reading.metadata = metadata = Metadata(files, reading)
    reading.heeded.add("encoding")
    # These options are about the documents.
    options = replace(reading.options, text_column=None, separator=None, header=None)
    plain = Reading(options, reading.log)
    for file in sources:
        name = BY_SUFFIX.get(file.suffix, "csv")
        try:
            tables = _tables(file, name if FORMATS[name].tables else "csv", plain)
            if not tables:
                raise InputError(f"{file.label} is empty. Fill it or remove it.")
            metadata.add(tables, file.id.rpartition("/")[0])
        except READ_ERRORS as error:
            raise unreadable(file.label, error) from None


def _describes(table: RecordTable, neighbours: FileIndex) -> bool:
    """Whether a table is about the files around it, and so holds no documents."""
    sample = table.sample()
    return neighbours.key_column(sample)[1] * 2 > len(sample)


def _read_file(file: File, reading: Reading, neighbours: Callable[[], FileIndex]) -> Documents:
    if file.suffix in _NOT_SUPPORTED and not reading.options.input_format:
        raise InputError(
            f"{file.label}: {file.suffix} files cannot be read. "
            "Unpack it, or save it as .txt, .docx or .pdf."
        )
    name = format_of(file, reading)
    tables = _tables(file, name, reading)
    if find_list(file, name, tables, reading):
        if file.label == STANDARD_INPUT:
            raise InputError("A frequency list cannot be piped in. Save it and name the file.")
        raise NotDocumentsError(
            f"{file.label} is a frequency list, but this needs the texts themselves. "
            "If it is text, give --input-format text, or --text-column."
        )
    if name == "text" and file.suffix not in BY_SUFFIX and not reading.options.input_format:
        raise InputError(
            f"{file.label}: {file.suffix} is no known kind of file. "
            "If it is plain text, give --input-format text."
        )
    entry = FORMATS[name]
    reading.heeded.update(["input_format"] * bool(reading.options.input_format), entry.options)
    if entry.tagged:
        return entry.tagged(file, reading)
    if not entry.tables:
        return read_parts(file, entry, reading)
    reading.heeded.add("text_column")
    if reading.in_collection and tables and _describes(tables[0], neighbours()):
        reading.log.add("Passed over as describing the files (--metadata joins it)", file.id)
        return iter(())
    return read_tables(file, tables, reading)


def _tables(file: File, name: str, reading: Reading) -> list[RecordTable]:
    tables = FORMATS[name].tables
    return tables(file, reading) if tables else []
