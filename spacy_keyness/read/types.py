"""What the readers take and what they give."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike

import polars as pl

from spacy_keyness.text.tokens import Tokens

Fields = Mapping[str, str]
"""A document's fields, as text under lower-case names, with blanks left out.

`id` is always there. `date` is YYYY, YYYY-MM or YYYY-MM-DD, `year` YYYY and `month` YYYY-MM.
"""


@dataclass(frozen=True)
class ReadOptions:
    """How to read. The names are those of the command line's options."""

    text_column: str | None = None
    metadata: str | PathLike[str] | None = None
    lines: bool = False
    encoding: str | None = None
    input_format: str | None = None
    skip_bad: bool = False
    date_order: str | None = None
    columns: str | None = None
    tagset: str | PathLike[str] | None = None
    list_size: int | None = None
    lang: str | None = None
    document_tag: str | None = None


@dataclass(frozen=True)
class TextDocument:
    """Raw text, decoded but not yet evened out. A blank line ends a paragraph."""

    fields: Fields
    text: str


@dataclass(frozen=True)
class TaggedDocuments:
    """Documents that came tagged: one entry of `fields` for each of `tokens.lengths`."""

    fields: Sequence[Fields]
    tokens: Tokens
    format: str
    """The input format's name, such as "conllu"."""
    lang: str | None = None
    contractions: Collection[tuple[str, ...]] = ()
    """A token that was split into two other words: its text, then each word's text and POS."""


@dataclass(frozen=True)
class FrequencyList:
    """Counts with no text behind them."""

    name: str
    counts: pl.DataFrame
    """`term` (as the list spells it, each once) and `count` (Int64)."""
    size: int
    """The number of words in the corpus that the list was made from."""
    partial: bool = False
    """Whether the list leaves out some of that corpus's words."""
    counting: Mapping[str, str] = field(default_factory=dict)
    """The settings that a list written by `freq` carries. Other lists have few, or none."""

    @property
    def is_ours(self) -> bool:
        """Whether `freq` wrote it, so that `counting` is complete."""
        return "hyphens" in self.counting
