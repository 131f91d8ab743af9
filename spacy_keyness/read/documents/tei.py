"""TEI, P4 and P5, and the BNC's form of it: a work is a document, and so is each speech."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from spacy_keyness.read.documents.tei_header import Cast, work_fields
from spacy_keyness.read.documents.tree import (
    APART,
    BREAK,
    JOIN,
    LINE,
    PARAGRAPH,
    attributes,
    has_own_text,
    running_text,
)
from spacy_keyness.read.files import File
from spacy_keyness.read.log import NotDocumentsError
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import CONVERSATION, Part

_WORKS = ("tei", "tei.2", "bncdoc")
_CORPORA = ("teicorpus", "teicorpus.2")
_TEXTS = ("text", "wtext", "stext")
_SPEECHES = ("sp", "u")
_MARKS = {
    tag: mark
    for mark, tags in {
        PARAGRAPH: "ab argument back body byline cell closer dateline div div0 div1 div2 div3 div4 "
        "div5 div6 div7 docauthor docdate docedition docimprint entry epigraph figure front head "
        "item lg list opener p post posting postscript row salute signed sp table text titlepart "
        "trailer u",
        LINE: "l addrline",
        " ": "s space",
        APART: "bibl cit def forename label q quote rolename said sense surname",
    }.items()
    for tag in tags.split()
}
# What each leaves in its place. A deletion or a running head may stand inside a word.
_LEFT_OUT = {
    tag: mark
    for mark, tags in {
        APART: "castlist event figdesc formula incident kinesic listbibl listperson move note "
        "notegrp pause set shift speaker stage teiheader vocal writing",
        "": "am binaryobject certainty del desc fs fw gap index interp interpgrp linkgrp "
        "metamark rt spangrp surplus timeline witdetail",
    }.items()
    for tag in tags.split()
}
_BREAKS = ("lb", "pb", "cb", "milestone")
_READINGS = ("lem", "corr", "reg", "expan")
_CLOSING = {*".,;:!?)]"}
_TOKENS = ("w", "pc")


def is_tei(root: Element) -> bool:
    return root.tag in (*_WORKS, *_CORPORA) or any(child.tag in _WORKS for child in root)


def tei_parts(root: Element, file: File, reading: Reading) -> list[Part]:
    tag = (reading.options.document_tag or "").lower()
    works = list(_works(root, {}, None))
    if not works:
        raise NotDocumentsError(
            f"{file.label} is a TEI header with no text. Name the texts' files."
        )
    parts = []
    for number, (work, fields, cast) in enumerate(works, 1):
        texts = [child for child in work if child.tag in _TEXTS]
        writer = _Writer(texts, fields, cast)
        found = writer.elements([work] if tag == work.tag else texts, tag) if tag else writer.work()
        if len(found) > 1 and any("speaker" in part.record for part in found):
            conversation = f"{file.id}:{number}" if len(works) > 1 else file.id
            found = [Part(text, {**own, CONVERSATION: conversation}) for text, own in found]
        parts += found
        if writer.speeches:
            reading.log.state(
                "TEI with speakers, {}, a document each; labels, directions and headings left out",
                "--document-tag text",
                writer.speeches,
                "turn",
            )
        if writer.silences:
            reading.log.state(
                "{} with no words left out", "--document-tag", writer.silences, "turn"
            )
        if writer.has_outer_matter:
            reading.log.state("TEI front and back matter left out", "--document-tag text")
    reading.log.state("TEI, {}; header and notes left out", "--raw", len(works), "text")
    return parts


def _works(
    element: Element, fields: dict[str, str], cast: Cast | None
) -> Iterator[tuple[Element, dict[str, str], Cast]]:
    own = work_fields(element)
    cast = Cast((child for child in element if child.tag not in (*_WORKS, *_CORPORA)), cast)
    if any(child.tag in _TEXTS for child in element):
        yield element, fields | own, cast
    # A corpus's title and date are not those of its texts.
    shared = fields | {name: own[name] for name in own.keys() - {"title", "date"}}
    for child in element:
        if child.tag in (*_WORKS, *_CORPORA):
            yield from _works(child, shared, cast)


class _Writer:
    """Writes out the words of one work."""

    def __init__(self, texts: list[Element], fields: dict[str, str], cast: Cast) -> None:
        self._texts, self._fields, self._cast = texts, fields, cast
        self._turns: list[Part] | None = None
        self._headings: tuple[str, ...] = ()
        self.speeches, self.silences, self.has_outer_matter = 0, 0, False
        words = [word for text in texts for word in text.iter("w")]
        # Tokenised text has its spaces inside elements, between them, or only by implication.
        self._spaces_inside = bool(words) and (
            any(c.text == " " for text in texts for c in text.iter("c"))
            or any(
                w.text and w.text[-1] == " " and "\n" not in w.text and not len(w) for w in words
            )
        )
        self._has_joins = any(word.get("join") for word in words)
        self._spaces_implied = not self._spaces_inside and (
            self._has_joins or not any(word.tail for word in words)
        )

    def work(self) -> list[Part]:
        """What no one speaks, if there is any, and then each speech."""
        self._turns = []
        if any(e.tag in _SPEECHES for text in self._texts for e in text.iter()):
            self._headings = ("head", "trailer")  # Those of acts and scenes, which no one says.
        rest = self._text(self._texts)
        self.speeches = len(self._turns)
        if self._turns and not any(map(str.isalpha, rest)):
            return self._turns
        return [Part(rest, self._fields), *self._turns]

    def elements(self, within: list[Element], tag: str) -> list[Part]:
        """The outermost elements that have this name or this `type`."""
        parts, stack = [], within[::-1]
        while stack:
            element = stack.pop()
            name = "text" if element.tag in _TEXTS else element.tag
            if tag in (name, element.tag, element.get("type", "").lower()):
                chosen = self._texts if element.tag in _WORKS else [element]
                own = {"head": self._text(element.findall("head")[:1]), **attributes(element)}
                own = {} if element.tag in _WORKS else own | self._speaker(element)
                parts.append(Part(self._text(chosen), self._fields | own))
            elif element.tag not in _LEFT_OUT:
                stack += reversed(element)
        return parts

    def _speaker(self, speech: Element) -> dict[str, str]:
        if who := speech.get("who", "").strip():
            return self._cast.speaker(who, self._fields.get("date", ""))
        label = self._text(speech.findall("speaker")[:1]).strip(" .:,")
        return {"speaker": label} if label else {}

    def _text(self, elements: list[Element]) -> str:
        pieces: list[str] = []
        for element in elements:
            self._write_content(element, pieces)
            pieces.append(PARAGRAPH)
        return running_text(pieces)

    def _write_content(self, element: Element, pieces: list[str]) -> None:
        tag = element.tag
        if tag in ("choice", "app", "rdggrp"):
            readings = [child for child in element if child.tag not in _LEFT_OUT]
            for reading in sorted(readings, key=lambda child: child.tag not in _READINGS)[:1]:
                self._write(reading, pieces)
            return
        layout_only = self._spaces_inside or tag == "subst"
        if element.text and not (layout_only and _is_layout(element.text)):
            pieces.append(element.text)
        paragraphs = tag == "u" and not has_own_text(element)
        for child in element:
            # A name's `reg` is its entry in a gazetteer.
            if not (child.tag == "reg" and tag in ("name", "placename") and len(element) > 1):
                self._write(child, pieces, PARAGRAPH if paragraphs and child.tag == "seg" else "")
            if child.tail and not (layout_only and _is_layout(child.tail)):
                pieces.append(child.tail)

    def _write(self, element: Element, pieces: list[str], mark: str = "") -> None:
        tag = element.tag
        if tag in _TOKENS:
            closes = not self._has_joins and element.text in _CLOSING
            join = element.get("join", "left" * closes)
            pieces.append(JOIN * (join in ("left", "both")))
            self._write_content(element, pieces)
            pieces.append(JOIN if join in ("right", "both") else " " * self._spaces_implied)
        elif tag in _LEFT_OUT:
            pieces.append(_LEFT_OUT[tag])
        elif tag in self._headings or (tag == "head" and _is_supplied(element)):
            pieces.append(PARAGRAPH)
        elif tag in _BREAKS:
            pieces.append(JOIN if element.get("break") == "no" else BREAK)
        elif tag == "g" and element.get("ref", "").startswith("char:EOL"):
            pieces.append(JOIN)
        elif self._turns is not None and tag in _SPEECHES:
            speech: list[str] = []
            place = len(self._turns)
            self._turns.append(Part(""))  # It comes before any speech that it quotes.
            self._write_content(element, speech)
            own = {"id": element.get("xml:id", "")} if tag == "u" else {}
            if text := running_text(speech):
                self._turns[place] = Part(text, self._fields | own | self._speaker(element))
            else:
                del self._turns[place]
                self.silences += 1
            pieces.append(PARAGRAPH)
        elif self._turns is not None and tag in ("front", "back"):
            outer: list[str] = []
            self._write_content(element, outer)  # For the speeches of a prologue.
            self.has_outer_matter |= bool(running_text(outer))
        else:
            pieces.append(mark := mark or _MARKS.get(tag, ""))
            self._write_content(element, pieces)
            pieces.append(mark)


def _is_supplied(element: Element) -> bool:
    """Whether all of it is the editor's."""
    return [child.tag for child in element] == ["supplied"] and not has_own_text(element)


def _is_layout(text: str) -> bool:
    return "\n" in text and text.isspace()
