"""How files are read. Each format says in `formats.py` which of these it heeds."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from spacy_keyness.options import READING, option
from spacy_keyness.paths import FilePath
from spacy_keyness.text.languages import LanguageOption

FormatName = Literal[
    "text", "html", "pdf", "docx", "rtf", "odt", "epub", "xml",
    "gutenberg", "nexis", "factiva", "proquest", "wos", "ris", "iramuteq", "headed",
    "subtitles", "chat", "transcript", "telegram", "messenger",
    "conllu", "vertical", "treetagger", "wordtag", "docbin",
    "csv", "tsv", "excel", "jsonl", "json", "parquet", "list",
]  # fmt: skip


class ReadOptions(LanguageOption, panel=READING):
    EVERYDAY: ClassVar[tuple[str, ...]] = ("text_column", "lang")

    raw: bool = option("Read text as it stands: with headers, labels and markup.", default=False)
    split: str | None = option(
        "Start a document at each match. Named groups become fields.",
        "REGEX",
        default=None,
        needs=(lambda it: not it.lines, "beside --lines. Give one of them."),
    )
    ignore: str | Sequence[str] | None = option(
        "Leave out what this matches. Repeatable.", "REGEX", default=None, repeatable=True
    )
    name_fields: str | None = option(
        "Fields from files' names or paths, as in {party}_{year}.", "PATTERN", default=None
    )
    text_column: str | Sequence[str] | None = option(
        "The column of a table that holds the text. Repeatable.",
        "NAME",
        default=None,
        repeatable=True,
    )
    date_column: str | None = option("The field that holds the date.", "NAME", default=None)
    separator: str | None = option(
        "What stands between a table's cells, such as ; or tab.", "CHARACTER", default=None
    )
    header: int | None = option(
        "The line or row of a table's header; 0 if it has none.", "N", default=None, least=0
    )
    metadata: FilePath | None = option(
        "A table of fields, with a row for each file.", "FILE", default=None, path="input"
    )
    metadata_key: str | Sequence[str] | None = option(
        "Join the metadata on this field, which both have. Repeatable.",
        "FIELD",
        default=None,
        repeatable=True,
    )
    lines: bool = option("Take each line for a document.", default=False)
    encoding: str | None = option(
        "Such as utf-8 or cp1252. Usually found by itself.", "NAME", default=None
    )
    input_format: FormatName | None = option(
        "Read the files as this format, whatever their names: {choices}.", "FORMAT", default=None
    )
    skip_bad: bool = option("Go on past what cannot be read, and list it.", default=False)
    date_order: Literal["dmy", "mdy", "ymd"] | None = option(
        "For dates such as 01/02/2008: {choices}.", "ORDER", default=None
    )
    columns: str | None = option(
        "The columns of a vertical file, such as word,tag,lemma.", "NAMES", default=None
    )
    document_tag: str | None = option(
        "The element of XML or of a vertical file that is a document.", "NAME", default=None
    )
    tagset: FilePath | None = option(
        "The tagset of tagged text, or a file that maps it to universal tags.",
        "NAME",
        default=None,
        path="input",
    )
    list_size: int | None = option(
        "The number of words behind a partial frequency list.",
        "N",
        default=None,
        least=1,
        most=2**53,
    )


def each_of(given: str | Sequence[str] | None) -> list[str]:
    """The values of a repeatable option."""
    return [given] if isinstance(given, str) else list(given or ())
