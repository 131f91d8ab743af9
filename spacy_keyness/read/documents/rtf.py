"""To be written."""

from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part


def is_rtf(text: str) -> bool:
    return False


def read_rtf(file: File, reading: Reading) -> Part:
    raise NotImplementedError
