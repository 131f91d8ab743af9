"""Project Gutenberg's books, without the header, the licence and the producers' marks."""

import re
from collections.abc import Iterator

from spacy_keyness.read.downloads.download import stated
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import HEAD_SIZE, Reading
from spacy_keyness.read.types import Part

_MARKER = r"\*\*\* ?{} OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{{0,400}}\*\*\*|.*)"
_START = re.compile(r"^ ?" + _MARKER.format("START"), re.M | re.I)
_END = re.compile(r"^ ?" + _MARKER.format("END"), re.M | re.I)
# Until 2002 the licence came first, and this was its last line.
_SMALL_PRINT = re.compile(r'^(?:\**END\*? ?THE SMALL PRINT|\["Small Print" V).*', re.M)
_PLAIN_END = re.compile(
    r"^[ \t*]{0,40}(?:The )?End of (?:th(?:e|is) )?(?:Project Gutenberg|E-?text\b).*(?:\n.+){0,2}",
    re.M | re.I,
)
_OPENING = re.compile(r"Project Gutenberg(?:['’]s|\W{1,3}(?:tm\W{1,3})?e-?(?:book|text))", re.I)
_ENTRY = re.compile(r"^(Title|Author|Translator|Language): *(.+(?:\n +\S.*){0,5})", re.M)
_FIRST_LINE = re.compile(
    r"Project Gutenberg(?:['’]s)? (?:e-?(?:book|text),? (?:of )?)?([^*\n]{1,200})", re.I
)
_CREDIT = re.compile(
    r"\W{0,9}(?:(?:th(?:is|e) )?(?:e-?text|e-?book|file|html version) (?:(?:was|is) )?)?"
    r"(?:produced|prepared|transcribed|scanned|digiti[sz]ed|typed|proofread)"
    r"(?: and \w+| for Project Gutenberg)? (?:by|from the \d{4}|from (?:page )?images)\b"
    r"|.{0,300}(?:Project\s+Gutenberg|Distributed\s+Proofread|pgdp\.net|gutenberg\.(?:org|net))",
    re.I | re.S,
)
_PARAGRAPH = re.compile(r"\s*(\S.*(?:\n[^\S\n]*\S.*)*)")
_BRACKETED = r"[^\[\]]{0,1500}(?:\[[^\[\]]{0,200}\][^\[\]]{0,500}){0,3}\]"
_MARKS = re.compile(
    rf"\[(?:(?:Illustration|Transcriber['’]?s? [Nn]ote){_BRACKETED}"
    r"|(?:Footnote|Sidenote)(?: \w{1,4})?:|(?:Pg|Page) \w{1,6}\])"
    r"|<<THIS ELECTRONIC VERSION[^<>]{0,900}>>"
    # The preface of each play from the First Folio.
    r"|Executive Director's Notes:(?s:.){0,5000}?\nDavid Reed\b"
)


def is_gutenberg(text: str) -> bool:
    if text.find("Gutenberg", 0, 2_000) < 0 and text.find("GUTENBERG", 0, 2_000) < 0:
        # Someone may have cut the header off, and left the licence.
        tail = max(0, len(text) - HEAD_SIZE)
        return text.find("Gutenberg Literary Archive", tail) >= 0 and bool(_END.search(text, tail))
    start = _START.search(text, 0, HEAD_SIZE) or _SMALL_PRINT.search(text, 0, HEAD_SIZE)
    return bool(start and _OPENING.search(text, 0, 2_000))


def book(text: str, file: File, reading: Reading) -> Iterator[Part]:
    choice = "Project Gutenberg, {}; header, licence and producers' marks left out"
    lacking = "line such as '*** START OF THE PROJECT GUTENBERG EBOOK'"
    return stated(_books(text), choice, "book", lacking, file, reading)


def _books(text: str) -> Iterator[Part]:
    """Several, if files were joined."""
    pieces = _START.split(text)
    if len(pieces) == 1:
        pieces = _SMALL_PRINT.split(text)
    if len(pieces) == 1 and _END.search(text):
        pieces.insert(0, "")
    header = pieces[0]
    for piece in pieces[1:]:
        # A collection may keep the plain last lines of the books that it was made from.
        plain_ends = list(_PLAIN_END.finditer(piece))
        end = _END.search(piece) or (plain_ends[-1] if plain_ends else None)
        body = _PLAIN_END.sub("", piece[: end.start()] if end else piece)
        if body.strip():
            yield Part(_MARKS.sub("", _without_credits(body)), _record(header))
        header = piece[end.end() :] if end else ""


def _record(header: str) -> dict[str, str]:
    record = {name.lower(): value for name, value in _ENTRY.findall(header)}
    if line := _FIRST_LINE.search(header, 0, 500):
        title, _, author = line[1].partition(" by ")
        return {"title": title.rstrip(", "), "author": author} | record
    return record


def _without_credits(body: str) -> str:
    start = 0
    while (paragraph := _PARAGRAPH.match(body, start)) and _CREDIT.match(paragraph[1]):
        start = paragraph.end()
    return body[start:]
