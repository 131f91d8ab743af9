"""Iramuteq and Alceste corpora: a line such as `**** *place_coast *year_2011` starts each text."""

import re
from collections.abc import Iterator

from spacy_keyness.read.downloads.download import record_of, stated
from spacy_keyness.read.fields.values import field_name
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part

_SIGNATURE = re.compile(r"\s{0,200}(?:\*{4}|\d{4,8})[ \t]{1,9}\*[^\s*_]{1,60}_[^\s*]")
_STARRED = re.compile(r"^ ?(?:\*{4}(?!\S)|\d{4,8}(?=[ \t]+\*\w))(.*)", re.M)
_THEME = re.compile(r"^-\*\w.*", re.M)


def is_iramuteq(text: str) -> bool:
    return _SIGNATURE.match(text) is not None


def texts(text: str, file: File, reading: Reading) -> Iterator[Part]:
    choice = "Iramuteq corpus, {}; starred lines left out"
    return stated(_texts(text), choice, "text", "line that starts with ****", file, reading)


def _texts(text: str) -> Iterator[Part]:
    before, *pieces = _STARRED.split(text)
    if pieces and before.strip():
        yield Part(before)
    for line, body in zip(pieces[::2], pieces[1::2], strict=True):
        prose, *starred = line.split("*")
        variables = (variable.partition("_") for variable in starred)
        pairs = ((field_name(name), value or "true") for name, _, value in variables)
        yield Part(prose + _THEME.sub("", body), record_of(pair for pair in pairs if pair[0]))
