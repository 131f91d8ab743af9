"""The text of XML whose vocabulary is not known, or only in part."""

from collections.abc import Collection
from xml.etree.ElementTree import Element

from spacy_keyness.read.documents.tree import APART, LINE, PARAGRAPH, has_own_text, running_text

_MARKS = {
    tag: mark
    for mark, tags in {
        PARAGRAPH: "p para paragraph div section sec title head headline h1 h2 h3 h4 h5 h6 li item "
        "list-item td th cell blockquote disp-quote caption",
        LINE: "l line br break lb",
        APART: "w word tok token t pc c s sentence",
        "": "a b i u em strong span hi italic bold emphasis sc sub sup underline font",
    }.items()
    for tag in tags.split()
}


def prose(element: Element, left_out: Collection[object] = ()) -> str:
    """An unknown element is inline where text stands beside it, and otherwise a paragraph.

    `left_out` has tags or elements.
    """
    pieces: list[str] = []

    def write(parent: Element) -> None:
        usual = "" if has_own_text(parent) else PARAGRAPH
        pieces.append(parent.text or "")
        for child in parent:
            if child.tag in left_out or child in left_out:
                pieces.append(APART)
            else:
                pieces.append(mark := _MARKS.get(child.tag, usual))
                write(child)
                pieces.append(mark)
            pieces.append(child.tail or "")

    if not len(element):  # Plain text or escaped HTML, whose blank lines mean something.
        return (element.text or "").strip()
    write(element)
    return running_text(pieces)
