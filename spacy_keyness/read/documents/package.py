"""A zip file of XML, as ODT and EPUB are."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from xml.etree.ElementTree import Element

from spacy_keyness.errors import InputError
from spacy_keyness.read.documents.tree import parse
from spacy_keyness.read.files import READ_ERRORS, File, office_package
from spacy_keyness.read.log import Log
from spacy_keyness.read.reading import Reading


class Package:
    def __init__(self, archive: zipfile.ZipFile, file: File, reading: Reading) -> None:
        self._archive, self._file, self._log = archive, file, reading.log
        # --encoding is meant for a folder's other files.
        self._reading = Reading(replace(reading.options, encoding=None), Log())
        self.names = set(archive.namelist())

    def text(self, name: str) -> str:
        data = self._archive.read(name)
        try:
            return "".join(self._reading.blocks(replace(self._file, open=lambda: BytesIO(data))))
        except InputError:
            raise ValueError(name) from None

    def tree(self, name: str) -> Element:
        try:
            return parse(self.text(name), self._file.label, self._log)
        except InputError:  # Its remedies are for a file of its own.
            raise ValueError(name) from None


@contextmanager
def open_package(file: File, reading: Reading, trouble: str) -> Iterator[Package]:
    """`trouble` is what to say of the file if a part of it is missing or cannot be read."""
    try:
        with zipfile.ZipFile(office_package(file)) as archive:
            yield Package(archive, file, reading)
    except InputError:
        raise
    except (*READ_ERRORS, LookupError, ValueError, RuntimeError):
        raise InputError(f"{file.label} {trouble}") from None
