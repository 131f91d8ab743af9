"""Rich Text Format: the body with its tables and text boxes, then the notes, as in a Word file.

The library striprtf writes a link's address and a table's bars into the text, drops notes and
text boxes, and finds links with a pattern that backtracks.
"""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from spacy_keyness.errors import InputError
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part

_START = re.compile(r"(?:\xef\xbb\xbf)?\s{0,100}\{\\rtf")
_CHARACTERS = {
    **dict.fromkeys(["par", "sect", "page", "column", "cell", "nestcell", "row"], "\n\n"),
    **dict.fromkeys(["\n", "\r", "shptxt", "footnote"], "\n\n"),
    **dict.fromkeys(["tab", "emspace", "enspace", "qmspace"], " "),
    "line": "\n", "emdash": "—", "endash": "–", "bullet": "•", "zwj": "\u200d",
    "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "zwnj": "\u200c",
    "~": "\xa0", "_": "-",
}  # fmt: skip
# Groups that are no part of the text. So is one that starts with \*, unless it is in _STARRED.
_NOT_TEXT = re.compile(
    "colortbl|stylesheet|info|(?:header|footer)[lrf]?|pict|nonshppict|objdata|fldinst|sp|shprslt"
    "|listtext|pntext|pntxt[ab]|list(?:override)?table|revtbl|nonesttables|annotation|xe|tc"
    "|a?ftn(?:sep|sepc|cn)|template|NeXTGraphic"
)
_STARRED = ("footnote", "shpinst", "fldrslt")
_DOCUMENT_PAGES = {"mac": 10000, "pc": 437, "pca": 850}
_FONT_PAGES = {
    0: 1252, 77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253,
    162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250,
}  # fmt: skip
_MAC_PAGES = {10000: "mac_roman", 10006: "mac_greek", 10007: "mac_cyrillic", 10029: "mac_latin2"}
_HEEDED = "|".join(
    [
        *filter(str.isalpha, _CHARACTERS),
        *_DOCUMENT_PAGES,
        _NOT_TEXT.pattern,
        "u|uc|f|deff|fonttbl|fcharset|cpg|ansicpg|plain|v|deleted|bin",
    ]
)
_TOKEN = re.compile(
    rf"\\(?P<word>{_HEEDED})(?![a-zA-Z])(?P<number>-?\d{{1,10}})? ?"
    # Most of a file is formatting, which is passed over in runs.
    rf"|(?:\\(?!(?:{_HEEDED})(?![a-zA-Z]))[a-zA-Z]+(?:-?\d+)? ?|[\r\n\0]){{1,99}}"
    r"|(?P<text>[^\\{}\r\n\0]+)|\\(?P<escaped>[\\{}])|(?P<hex>(?:\\'[0-9a-fA-F]{2}){1,999})"
    rf"|(?P<unknown>\{{\s{{0,9}}\\\*(?!\s{{0,9}}\\(?:{'|'.join(_STARRED)})))"
    r"|(?P<open>\{)|(?P<close>\})|\\(?P<symbol>[^a-zA-Z])"
)
_NESTING = re.compile(r"[{}]|\\[\\{}]|\\bin(\d{1,10}) ?")


class _Group(NamedTuple):
    """What holds until the closing brace."""

    output: list[str]
    font: int | None = None
    fallback: int = 1
    """How many characters follow a Unicode one, for readers that know no Unicode."""
    v: bool = False
    """Hidden."""
    deleted: bool = False


def is_rtf(head: str) -> bool:
    return _START.match(head) is not None


def read_rtf(file: File, reading: Reading) -> Part:
    source = file.read().decode("latin-1")
    if not is_rtf(source):
        raise InputError(
            f"{file.label} is no RTF file. Give it its true suffix, or name its --input-format."
        )
    try:
        text = _text(source)
    except LookupError as error:
        raise InputError(f"{file.label}: {error}. Save it again, or as .docx.") from None
    # A character beyond the first plane is written as two.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Part(re.sub(r"\n\s*\n", "\n\n", text).strip())


def _text(source: str) -> str:
    body: list[str] = []
    notes: list[str] = []
    group, outer = _Group(body), list[_Group]()
    page, default_font, font_pages = 1252, 0, dict[int | None, int]()
    waiting, skip = bytearray(), 0  # A character may take two bytes, each written in its own way.
    for kind, value, number in _tokens(source):
        if kind in ("text", "escaped", "hex"):
            data = bytes.fromhex(value.replace("\\'", "")) if kind == "hex" else value.encode("l1")
            waiting += data[skip:]
            skip = max(0, skip - len(data))
            continue
        shown = bool(outer) and not (group.v or group.deleted)
        if waiting and shown:
            font = default_font if group.font is None else group.font
            group.output.append(_decoded(waiting, font_pages.get(font, page)))
        waiting.clear()
        skipped, skip = skip and kind == "symbol", 0
        if kind == "open":
            outer.append(group)
        elif kind == "close":
            group = outer.pop() if outer else group
        elif value in _CHARACTERS:
            if value == "footnote":
                group = group._replace(output=notes)
            if shown and not skipped:
                group.output.append(_CHARACTERS[value])
        elif kind == "symbol":
            continue
        elif value == "plain":
            group = _Group(group.output, None, group.fallback)
        elif value == "v":
            group = group._replace(v=number != 0)
        elif value == "deleted":
            group = group._replace(deleted=number != 0)
        elif value == "fonttbl":
            group = _Group([])
        elif number is None:
            page = _DOCUMENT_PAGES.get(value, page)
        elif value == "u":
            if shown:
                group.output.append(
                    chr(number if 0 < number < 0x110000 else number % 0x10000 or 32)
                )
            skip = group.fallback
        elif value == "f":
            group = _Group(group.output, number, *group[2:])
        elif value == "uc":
            group = group._replace(fallback=max(0, number))
        elif value == "deff":
            default_font = number
        elif value == "ansicpg":
            page = number or page
        elif value == "cpg" or (value == "fcharset" and number in _FONT_PAGES):
            font_pages[group.font] = number if value == "cpg" else _FONT_PAGES[number]
    if waiting and outer and not (group.v or group.deleted):  # The file was cut short.
        group.output.append(_decoded(waiting, font_pages.get(group.font, page)))
    return "".join(body + notes)


def _decoded(data: bytearray, page: int) -> str:
    name = "ascii" if data.isascii() else _MAC_PAGES.get(page, f"cp{page}")
    return codecs.decode(data, name, "replace").replace("\0", "")


def _tokens(source: str) -> Iterator[tuple[str, str, int | None]]:
    """Each with its kind and its number, but for binary data and groups that are not text."""
    position = 0
    while token := _TOKEN.search(source, position):
        position, kind = token.end(), token.lastgroup
        if kind == "unknown":
            position = _group_end(source, position) + 1
        elif kind in ("word", "number"):
            word, number = token["word"], int(token["number"]) if kind == "number" else None
            if word == "bin":
                position += max(0, number or 0)
            elif _NOT_TEXT.fullmatch(word):
                position = _group_end(source, position)
            else:
                yield "word", word, number
        elif kind:
            yield kind, token[kind], None


def _group_end(source: str, position: int) -> int:
    depth = 1
    while mark := _NESTING.search(source, position):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if not depth:
            return mark.start()
        position = mark.end() + int(mark[1] or 0)
    return len(source)
