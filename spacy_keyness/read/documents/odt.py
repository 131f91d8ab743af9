"""OpenDocument text: the body with its tables and text boxes, then footnotes and endnotes."""

from xml.etree.ElementTree import Element

from spacy_keyness.read.documents.package import open_package
from spacy_keyness.read.documents.tree import LINE, PARAGRAPH, running_text
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part

_MARKS = {"p": PARAGRAPH, "h": PARAGRAPH, "s": " ", "tab": " ", "line-break": LINE}
# Comments, tracked deletions, the numbers of notes and lists, and pronunciation guides.
_NOT_TEXT = {"annotation", "tracked-changes", "note-citation", "number", "ruby-text", "script"}
_DRAWINGS = {"frame", "custom-shape", "g", "rect", "ellipse", "line", "polygon", "path"}


def read_odt(file: File, reading: Reading) -> Part:
    body: list[str] = []
    notes: list[str] = []

    def write(element: Element, pieces: list[str], in_paragraph: bool) -> None:
        # Outside paragraphs, text is a picture's description or data, or a template.
        in_paragraph = element.tag in ("p", "h") or (in_paragraph and element.tag not in _DRAWINGS)
        mark = _MARKS.get(element.tag, "")
        pieces += [mark, (element.text or "") * in_paragraph]
        for child in element:
            if child.tag == "note":
                write(child, notes, False)
            elif child.tag not in _NOT_TEXT and child.get("text:display") != "none":
                write(child, pieces, in_paragraph)
            pieces.append((child.tail or "") * in_paragraph)
        pieces.append(mark)

    trouble = "is damaged, has a password or is no OpenDocument file. Save it again as .odt."
    with open_package(file, reading, trouble) as package:
        write(package.tree("content.xml").findall("body")[0], body, False)
    return Part(running_text(body + notes))
