"""To be written."""

from collections.abc import Iterator

from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part


def is_telegram(text: str) -> bool:
    return False


def telegram(file: File, reading: Reading) -> Iterator[Part]:
    raise NotImplementedError


def is_messenger(text: str) -> bool:
    return False


def messenger(file: File, reading: Reading) -> Iterator[Part]:
    raise NotImplementedError
