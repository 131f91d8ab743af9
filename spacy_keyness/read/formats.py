"""The input formats. A new one is a module, an entry in FORMATS, and its name in FormatName."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from spacy_keyness.read.documents import html, pdf, plain, word
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tables import records
from spacy_keyness.read.tables.texts import is_delimited
from spacy_keyness.read.tagged import conllu, docbin, vertical, wordtag
from spacy_keyness.read.types import Documents


@dataclass(frozen=True)
class Format:
    suffixes: Sequence[str]
    read: Callable[[File, Reading], Documents] | None = None
    tables: Callable[[File, Reading], list[records.RecordTable]] | None = None
    """In place of `read`, for a format of rows: documents, metadata or a frequency list."""
    recognises: Callable[[str], bool] | None = None
    """Whether a text file that starts so is of this format, whatever its name."""
    options: Sequence[str] = ("encoding",)
    """The reading options that it heeds, beside those that every file does."""


_TAGGED = ("encoding", "tagset")
_VERTICAL = (*_TAGGED, "columns", "document_tag")


FORMATS = {
    "text": Format(
        ["", ".txt", ".text", ".md", ".markdown", ".rst"],
        plain.read_text,
        options=["encoding", "lines"],
    ),
    "html": Format([".html", ".htm", ".xhtml"], html.read_html, recognises=html.is_html),
    "pdf": Format(
        [".pdf"], pdf.read_pdf, recognises=lambda head: head.startswith("%PDF-"), options=()
    ),
    "docx": Format([".docx"], word.read_word, options=()),
    "conllu": Format([".conllu"], conllu.read_conllu, recognises=conllu.is_conllu, options=_TAGGED),
    "vertical": Format(
        [".vert", ".vrt"],
        vertical.read_vertical,
        recognises=vertical.is_vertical,
        options=_VERTICAL,
    ),
    "treetagger": Format([".tt"], vertical.read_vertical, options=_VERTICAL),
    "wordtag": Format(
        [], wordtag.read_word_tag, recognises=wordtag.is_word_tag, options=[*_TAGGED, "lines"]
    ),
    "docbin": Format([".spacy"], docbin.read_docbin, options=()),
    "csv": Format([".csv"], tables=records.delimited_tables, recognises=is_delimited),
    "tsv": Format([".tsv", ".tab"], tables=records.delimited_tables),
    "excel": Format([".xlsx", ".xlsm", ".xls", ".ods"], tables=records.workbook_tables, options=()),
    "jsonl": Format(
        [".jsonl", ".ndjson"],
        tables=records.json_lines_tables,
        recognises=lambda head: head.startswith('{"') and head.partition("\n")[0].endswith("}"),
    ),
    "json": Format([".json"], tables=records.json_tables),
    "parquet": Format([".parquet"], tables=records.parquet_tables, options=()),
}
BY_SUFFIX = {suffix: name for name, entry in FORMATS.items() for suffix in entry.suffixes}
BY_SUFFIX |= dict.fromkeys([".conll", ".pos", ".tagged"], "text")
"""Those last suffixes are used for several formats, so that only the content tells."""


def format_of(file: File, reading: Reading) -> str:
    """The format by the option, else by the suffix, and for plain text by the content."""
    if reading.options.input_format:
        return reading.options.input_format
    name = BY_SUFFIX.get(file.suffix, "text")
    if name in ("text", "tsv"):
        head = reading.head(file)
        for other in FORMATS if name == "text" else ("conllu", "vertical"):
            if (recognises := FORMATS[other].recognises) and recognises(head):
                return other
    return name
