"""Word files: the body with its tables and text boxes, then footnotes and endnotes."""

from collections.abc import Iterator
from typing import Any

from spacy_keyness.errors import InputError
from spacy_keyness.read.files import File, office_package
from spacy_keyness.read.log import missing_library
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tracked deletions, formatting, pronunciation guides, and the second copy of each text box.
_NOT_TEXT = {"del", "moveFrom", "pPr", "rPr", "rt", "Fallback"}


def read_word(file: File, reading: Reading) -> Part:
    try:
        import docx
        from docx.oxml import parse_xml
    except ImportError:
        raise missing_library(file.label, "python-docx") from None

    package = office_package(file)
    try:
        document = docx.Document(package)
        parts = [document.element.body]
        for kind in ("/footnotes", "/endnotes"):
            links = [link for link in document.part.rels.values() if link.reltype.endswith(kind)]
            parts += [parse_xml(link.target_part.blob) for link in links]
    except Exception:  # The library passes on whatever its zip and XML parsers raise.
        raise InputError(
            f"{file.label} is damaged, has a password or is no Word file. Save it again as .docx."
        ) from None
    return Part("".join(text for part in parts for text in _text(part)).strip())


def _text(element: Any) -> Iterator[str]:
    # Paragraph.text would miss tracked insertions, content controls and text boxes.
    name = str(element.tag).rpartition("}")[2]
    if name == "t":
        yield element.text or ""
    elif name in _CHARACTERS:
        yield _CHARACTERS[name]
    elif name not in _NOT_TEXT:
        if name == "txbxContent":
            yield "\n\n"
        for child in element:
            yield from _text(child)
        if name == "p":
            yield "\n\n"
