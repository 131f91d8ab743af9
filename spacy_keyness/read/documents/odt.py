"""To be written."""

from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part


def read_odt(file: File, reading: Reading) -> Part:
    raise NotImplementedError
