"""To be written."""

from collections.abc import Iterator

from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part


def is_web_of_science(text: str) -> bool:
    return False


def web_of_science(text: str, file: File, reading: Reading) -> Iterator[Part]:
    raise NotImplementedError


def is_ris(text: str) -> bool:
    return False


def ris(text: str, file: File, reading: Reading) -> Iterator[Part]:
    raise NotImplementedError
