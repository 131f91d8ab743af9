"""The input formats. A new one is a module, an entry in FORMATS, and its name in FormatName."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from spacy_keyness.errors import OptionError
from spacy_keyness.read.documents import epub, html, odt, pdf, plain, rtf, word, xml
from spacy_keyness.read.downloads import (
    factiva,
    gutenberg,
    headed,
    iramuteq,
    nexis,
    proquest,
    references,
)
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.speech import chat, messengers, subtitles, transcript
from spacy_keyness.read.tables import records
from spacy_keyness.read.tables.texts import is_delimited
from spacy_keyness.read.tagged import conllu, docbin, vertical, wordtag
from spacy_keyness.read.types import Documents, Part


@dataclass(frozen=True)
class Format:
    """It has one of the five ways of reading."""

    suffixes: Sequence[str] = ()
    recognises: Callable[[str], bool] | None = None
    """Its signature. For `unwrap` it is given the whole text, and otherwise the file's start."""
    options: Sequence[str] = ("encoding",)
    """The reading options that it heeds, beside those that every file does."""
    text: Callable[[File, Reading], Part] | None = None
    """The file's one text, which may then turn out to be a download or a transcript."""
    unwrap: Callable[[str, File, Reading], Iterable[Part]] | None = None
    """The parts of such a text, whichever kind of file it came in."""
    parts: Callable[[File, Reading], Iterable[Part]] | None = None
    tables: Callable[[File, Reading], list[records.RecordTable]] | None = None
    """For a format of rows: documents, metadata or a frequency list."""
    tagged: Callable[[File, Reading], Documents] | None = None


_TAGGED = ("encoding", "tagset")
_VERTICAL = (*_TAGGED, "columns", "document_tag")
_DELIMITED = ("encoding", "separator", "header")

FORMATS = {
    "text": Format(
        ["", ".txt", ".text", ".md", ".markdown", ".rst"],
        options=["encoding", "lines"],
        text=plain.read_text,
    ),
    "html": Format([".html", ".htm", ".xhtml"], html.is_html, text=html.read_html),
    "pdf": Format([".pdf"], lambda head: head.startswith("%PDF-"), (), text=pdf.read_pdf),
    "docx": Format([".docx"], options=(), text=word.read_word),
    "rtf": Format([".rtf"], rtf.is_rtf, (), text=rtf.read_rtf),
    "odt": Format([".odt"], options=(), text=odt.read_odt),
    "epub": Format([".epub"], options=(), text=epub.read_epub),
    "xml": Format(
        [".xml", ".tei", ".nxml", ".rss", ".atom"],
        xml.is_xml,
        ["encoding", "document_tag"],
        parts=xml.read_xml,
    ),
    "gutenberg": Format((), gutenberg.is_gutenberg, unwrap=gutenberg.book),
    "nexis": Format((), nexis.is_nexis, unwrap=nexis.articles),
    "factiva": Format((), factiva.is_factiva, unwrap=factiva.articles),
    "proquest": Format((), proquest.is_proquest, unwrap=proquest.articles),
    "wos": Format([".ciw"], references.is_web_of_science, unwrap=references.web_of_science),
    "ris": Format([".ris", ".nbib"], references.is_ris, unwrap=references.ris),
    "iramuteq": Format((), iramuteq.is_iramuteq, unwrap=iramuteq.texts),
    "headed": Format((), headed.is_headed, unwrap=headed.texts),
    "subtitles": Format([".srt", ".vtt"], subtitles.is_subtitles, unwrap=subtitles.speech),
    "chat": Format((), chat.is_chat, unwrap=chat.messages),
    "transcript": Format((), transcript.is_transcript, unwrap=transcript.turns),
    "telegram": Format((), messengers.is_telegram, parts=messengers.telegram),
    "messenger": Format((), messengers.is_messenger, parts=messengers.messenger),
    "conllu": Format([".conllu"], conllu.is_conllu, _TAGGED, tagged=conllu.read_conllu),
    "vertical": Format(
        [".vert", ".vrt"], vertical.is_vertical, _VERTICAL, tagged=vertical.read_vertical
    ),
    "treetagger": Format([".tt"], options=_VERTICAL, tagged=vertical.read_vertical),
    "wordtag": Format((), wordtag.is_word_tag, [*_TAGGED, "lines"], tagged=wordtag.read_word_tag),
    "docbin": Format([".spacy"], options=(), tagged=docbin.read_docbin),
    "csv": Format([".csv"], is_delimited, _DELIMITED, tables=records.delimited_tables),
    "tsv": Format([".tsv", ".tab"], options=_DELIMITED, tables=records.delimited_tables),
    "excel": Format(
        [".xlsx", ".xlsm", ".xls", ".ods"], options=["header"], tables=records.workbook_tables
    ),
    "jsonl": Format(
        [".jsonl", ".ndjson"],
        lambda head: head.startswith('{"') and head.partition("\n")[0].endswith("}"),
        tables=records.json_lines_tables,
    ),
    "json": Format([".json"], tables=records.json_tables),
    "parquet": Format([".parquet"], options=(), tables=records.parquet_tables),
    "list": Format(options=_DELIMITED),
}
BY_SUFFIX = {suffix: name for name, entry in FORMATS.items() for suffix in entry.suffixes}
BY_SUFFIX |= dict.fromkeys([".conll", ".pos", ".tagged"], "text")
"""Those last suffixes are used for several formats, so that only the content tells."""

_MAY_BE = {
    # Vertical files may have XML's declaration.
    "text": sorted((name for name in FORMATS if not FORMATS[name].unwrap), key="xml".__eq__),
    "xml": ["vertical", "html"],
    "tsv": ["conllu", "vertical"],
    "json": ["telegram", "messenger"],
    "html": ["telegram"],
}
"""What a file may be by its signature, where its suffix says less."""


def format_of(file: File, reading: Reading) -> str:
    """How the bytes are read: by the option, else by the suffix and the signature."""
    # A list comes in text or in any table, and `find_list` heeds that name.
    named = None if reading.options.input_format == "list" else reading.options.input_format
    if named and not FORMATS[named].unwrap:
        return named
    name = BY_SUFFIX.get(file.suffix, "text")
    if FORMATS[name].unwrap or (named and not FORMATS[name].text):
        return "text"
    if name in ("json", "html") and (reading.options.raw or reading.options.text_column):
        return name  # A messenger's export, as the table or page that it also is.
    head = reading.head(file) if name in _MAY_BE else ""
    for other in _MAY_BE.get(name, ()):
        entry = FORMATS[other]
        if entry.recognises and (entry.text or not named) and entry.recognises(head):
            return other
    return name


def wrapping_of(text: str, file: File, reading: Reading, *, in_book: bool = False) -> Format | None:
    """The download or transcript that a file's text is, if any. A book may be a play in turn."""
    options = reading.options
    if options.raw:
        if FORMATS[options.input_format or "text"].unwrap:
            raise OptionError(f"--raw undoes --input-format {options.input_format}. Give only one.")
        return None
    if in_book:
        if options.input_format or options.split:
            return FORMATS["transcript"] if options.input_format == "transcript" else None
        if transcript.is_transcript(text):
            return FORMATS["transcript"]
        if transcript.has_dialogue(text):
            heading = "Read as one text (--input-format transcript reads a play by speaker)"
            reading.log.add(heading, file.id)
        return None
    if options.input_format == "transcript" and gutenberg.is_gutenberg(text):
        return FORMATS["gutenberg"]
    if (named := FORMATS[options.input_format or BY_SUFFIX.get(file.suffix, "text")]).unwrap:
        return named
    if options.input_format:
        return None
    for name, entry in FORMATS.items():
        # --split may be the user's own account of the labels.
        may_be = entry.unwrap and not (options.split and name == "transcript")
        if may_be and entry.recognises and entry.recognises(text):
            return entry
    return None
