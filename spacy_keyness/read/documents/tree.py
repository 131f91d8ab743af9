"""XML to a tree of elements, and elements to running text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from spacy_keyness.errors import InputError
from spacy_keyness.read.log import Log

# What an element puts between words. No XML text can hold these characters.
JOIN = "\x01"
"""The word goes on, whatever spaces and line breaks follow."""
APART = "\x02"
"""Words are kept apart, but punctuation stays where it is."""
BREAK = "\x03"
"""The end of a printed line."""
LINE = "\x04"
"""The end of a line that the author made."""
PARAGRAPH = "\x05"
_MARKS = re.compile(" ?[\x01-\x05][ \x01-\x05]*|[¬⸗\xad] ?\x03[ \x01-\x05]*")

_DEEPEST = 256
"""As in libxml2. The readers recurse."""
_DECLARATION = re.compile(r"(\s*)<\?xml\s[^>]*>")
_OWN_ENTITY = re.compile(r"""<!ENTITY\s+([\w.:-]+)\s+["']""")
_FLAW = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<(?![^\W\d]|[/!?])"
    r"|&(?!(?:amp|lt|gt|quot|apos);)(?:#(\d{1,7}|x[\da-fA-F]{1,6});|([^\W\d][\w.:-]{0,60});)?",
    re.S,
)
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def parse(source: str, label: str, log: Log) -> Element:
    """The root. Tags are in lower case, with no prefix.

    Expat opens no file or address, and stops entities that multiply the input a hundredfold.
    """
    if not re.match(r"\s*<", source):
        raise InputError(f"{label} is not XML: it starts with no tag. Give --input-format text.")
    source = _mended(source, label, log)
    if declaration := _DECLARATION.match(source):
        source = declaration[1] + source[declaration.end() :]
    # Many corpora are a run of elements with no root.
    wrapped = "<!DOCTYPE" not in source
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = parser.specified_attributes = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    try:
        # Only a standalone file keeps the entities that it declares after naming an outside DTD.
        parser.Parse('<?xml version="1.0" standalone="yes"?>' + "<file>" * wrapped)
        parser.Parse(source + "</file>" * wrapped, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        if "amplification" in cause:
            raise InputError(
                f"{label} has entities that expand without bound. Remove them."
            ) from None
        raise InputError(
            f"{label}, line {error.lineno}: this is not well-formed XML ({cause}). "
            "Correct it, or give --input-format html to read whatever is between the tags."
        ) from None
    root = builder.close()
    level = [root]
    for _ in range(_DEEPEST):
        for element in level:
            element.tag = local_name(element.tag)
        if not (level := [child for element in level for child in element]):
            break
    else:
        raise InputError(f"{label} nests its elements too deeply. Give --input-format text.")
    return root[0] if wrapped and len(root) == 1 and not has_own_text(root) else root


def _mended(source: str, label: str, log: Log) -> str:
    """With the flaws that have one meaning put right: HTML's entities, a bare & or <."""
    own = set(_OWN_ENTITY.findall(source))

    def mend(flaw: re.Match[str]) -> str:
        number, name = flaw.groups()
        if number:
            code = int(number[1:], 16) if number[0] == "x" else int(number)
            return " " if code > 0x10FFFF or _FORBIDDEN.match(chr(code)) else flaw[0]
        if not name or name in own:
            return {"&": "&amp;", "<": "&lt;"}.get(flaw[0], flaw[0])
        if f"{name};" not in html5:
            log.add("Entities that the file itself does not define were left out", label)
        return "".join(f"&#{ord(character)};" for character in html5.get(f"{name};", ""))

    return _FLAW.sub(mend, _FORBIDDEN.sub(" ", source))


@lru_cache(maxsize=1_024)
def local_name(name: str) -> str:
    return name.rpartition(":")[2].lower()


def has_own_text(element: Element) -> bool:
    return any(text and not text.isspace() for text in (element.text, *(c.tail for c in element)))


def attributes(element: Element) -> dict[str, str]:
    return {
        local_name(name): value
        for name, value in element.items()
        if not name.startswith(("xmlns", "xsi:"))
    }


def outermost(element: Element, *tags: str) -> Iterator[Element]:
    """The elements of these names that lie in no other, the given one included."""
    stack = [element]
    while stack:
        if (element := stack.pop()).tag in tags:
            yield element
        else:
            stack += reversed(element)


def value_of(element: Element | None) -> str:
    """Its text on one line, for a field."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def running_text(pieces: list[str]) -> str:
    """Text and marks, with the file's own layout taken out."""
    text = " ".join("".join(pieces).split())

    def space(found: re.Match[str]) -> str:
        marks, before = found[0], text[found.start() - 1 : found.start()]
        if PARAGRAPH in marks:
            return "\n\n"
        if LINE in marks:
            return "\n"
        if JOIN in marks or marks[0] in "¬⸗\xad":
            return ""
        if BREAK in marks:
            # A plain hyphen may belong to the word, which is judged later as for any text.
            return "\n" if before == "-" else " "
        starts_word = text[found.end() : found.end() + 1].isalnum() and before not in "([“‘„«"
        return " " if starts_word or " " in marks else ""

    return _MARKS.sub(space, text).strip()
