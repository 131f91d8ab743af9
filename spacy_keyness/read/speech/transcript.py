"""To be written."""

from collections.abc import Iterator

from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part


def is_transcript(text: str) -> bool:
    return False


def turns(text: str, file: File, reading: Reading) -> Iterator[Part]:
    raise NotImplementedError
