"""Plain text."""

from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part


def read_text(file: File, reading: Reading) -> Part:
    return Part("".join(reading.blocks(file)))
