"""How files are read. Each format says in `formats.py` which of these it heeds."""

from typing import Literal

from spacy_keyness.options import READING, option
from spacy_keyness.paths import FilePath
from spacy_keyness.text.languages import LanguageOption

FormatName = Literal[
    "text", "html", "pdf", "docx", "conllu", "vertical", "treetagger", "wordtag", "docbin",
    "csv", "tsv", "excel", "jsonl", "json", "parquet",
]  # fmt: skip


class ReadOptions(LanguageOption, panel=READING):
    text_column: str | None = option(
        "The column of a table that holds the text.", "NAME", default=None
    )
    metadata: FilePath | None = option(
        "A table of fields, with a row for each file.", "FILE", default=None, path="input"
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
        "The element of a vertical file that is a document.", "NAME", default=None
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
