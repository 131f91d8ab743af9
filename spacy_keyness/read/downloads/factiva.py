"""Factiva: articles that each end in an accession number, with field codes or without."""

import re
from collections.abc import Iterator, Sequence

from spacy_keyness.read.downloads.download import TOP, stated
from spacy_keyness.read.downloads.news import article, date_or_year, is_byline, lines_of
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import HEAD_SIZE, Reading
from spacy_keyness.read.types import Part

# "Document" in the language of the interface; the source's code, a date and a serial number.
_ACCESSION = re.compile(
    r"\n[^\S\n]{0,9}(?:AN\s{1,9})?[^\W\d]{2,9} [^\W_]{8}(?:19|20)\d{6}[^\W_]{9}[^\S\n]*(?=\n|$)"
)
_WORD_COUNT = re.compile(r"(?:WC\s+)?\d[\d,.]* ?[^\W\d]+\s*$")
_CONTENTS = re.compile(r"\d{4}(?:,? \d\d:\d\d)?, \d{1,6} [^\W\d]{1,9},")
_CODE = re.compile(r"([A-Z]{2,3})(?!\S)\s*")
_BEFORE_BODY = {"SE", "CLM", "HD", "BY", "CR", "WC", "PD", "ET", "SN", "SC", "NGC", "GC", "ED"}
_BEFORE_BODY |= {"PG", "VOL", "LA", "CY", "LP", "TD"}
_AFTER_LEAD = {"TD", "CT", "RF", "ART", "CX", "CO", "IN", "NS", "RE", "IPC", "IPD", "PUB"}
_FIELDS = {"title": "HD", "author": "BY", "section": "SE", "source": "SN", "language": "LA"}
_PAGE_TOP = re.compile(r"(?:Dow Jones|.*Factiva, Inc\..*)\s*$")
_RIGHTS = re.compile(r"©|\(c\)|copyright|rights reserved|rechte|droits", re.I)
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\bCo)(?<!Inc|Ltd)(?<!Corp)[.!?…][\"'”“’»)]?$")
_ADDRESS = re.compile(r"\[(?:https?://|mailto:)[^\s\[\]]*\]")


def is_factiva(text: str) -> bool:
    # The first article may be long, but only the summary of the search follows the last.
    tail = max(HEAD_SIZE - 99, len(text) - HEAD_SIZE)
    if not (_ACCESSION.search(text, 0, HEAD_SIZE) or _ACCESSION.search(text, tail)):
        return False
    return _header_in(lines_of(text[:TOP])) is not None or bool(_CONTENTS.search(text, 0, TOP))


def articles(text: str, file: File, reading: Reading) -> Iterator[Part]:
    *pieces, rest = _ACCESSION.split(text)
    if pieces and _header_in(lines_of(rest)) is not None:  # The file was cut short.
        pieces.append(rest)
    parts = (_article(lines_of(_ADDRESS.sub("", piece))) for piece in pieces)
    choice = "Factiva download, {}; headers left out"
    lacking = "line with Factiva's 'Document' and an accession number"
    return stated(parts, choice, "article", lacking, file, reading)


def _header_in(lines: Sequence[str]) -> int | None:
    """The line with the number of words, which the date follows."""
    for at, line in enumerate(lines[:-2]):
        dated = lines[at + 1 + (lines[at + 1].strip() == "PD")]
        if _WORD_COUNT.match(line) and len(dated.strip()) < 40 and date_or_year(dated):
            return at
    return None


def _article(lines: Sequence[str]) -> Part:
    count = _header_in(lines)
    if count is None:
        return article("".join(lines), {})
    if lines[count + 1].startswith("PD"):
        return _with_codes(lines, count)
    front = list(lines[max(0, count - 4) : count])
    front = front[max((at + 1 for at, x in enumerate(front) if _PAGE_TOP.match(x)), default=0) :]
    fields = _front(front, lines[count]) | {"date": date_or_year(lines[count + 1])}
    source = count + 2 + bool(re.match(r"\d\d?:\d\d", lines[count + 2]))
    fields["source"] = "".join(lines[source : source + 1])
    # Then come the source's code, perhaps the edition and page, the language and the copyright.
    start = source + 2
    for at in range(start, min(start + 9, len(lines))):
        if _RIGHTS.search(lines[at], 0, 200):
            fields["language"], start = lines[at - 1], at + 1
            break
        if len(lines[at].strip()) > 80:
            break
        if lines[at].strip().isalpha():
            fields["language"], start = lines[at], at + 1
    body = list(lines[start:])
    if len(body) > 1 and _is_publisher(body[-1].strip()):
        body.pop()
    return article("".join(body), fields)


def _is_publisher(line: str) -> bool:
    """A name, which older articles lack, and not the last sentence."""
    return len(line) < 80 and not _SENTENCE_END.search(line)


def _front(lines: Sequence[str], word_count: str) -> dict[str, str]:
    """The headline, perhaps with a section above it and an author below."""

    def is_spaced(line: str) -> bool:
        return line.partition("\n")[0].endswith(" ")

    if not lines:
        return {}
    # Factiva's HTML leaves a space after the headline, and none after the section.
    spaced = [at for at, line in enumerate(lines) if is_spaced(line)]
    if spaced and not is_spaced(word_count):
        at = spaced[0]
    else:
        at = max(range(len(lines)), key=lambda at: not is_byline(lines[at]) and len(lines[at]))
    section, author = lines[:at][:1], lines[at + 1 :][:1]
    title = re.sub(r"^\d+\) ", "", lines[at])  # Articles may be numbered.
    return {"title": title, "section": "".join(section), "author": "".join(author)}


def _with_codes(lines: Sequence[str], count: int) -> Part:
    # A code has a cell of its own, but in a PDF it starts the line.
    inline = lines[count].startswith("WC")
    values: dict[str, list[str]] = {}
    current = ""
    for line in lines:
        found = _CODE.match(line)
        in_body = "LP" in values or "TD" in values
        if found and found[1] in (_AFTER_LEAD if in_body else _BEFORE_BODY):
            rest = line[found.end() :]
            is_word = found[1] in ("IN", "RE", "CO", "ART") and in_body and " : " not in rest
            if not rest or (inline and not is_word):
                current, line = found[1], rest
        values.setdefault(current, []).append(line)
    cells = {code: "".join(each) for code, each in values.items()}
    fields = {name: cells.get(code, "") for name, code in _FIELDS.items()}
    fields["date"] = date_or_year(cells.get("PD", ""))
    return article(cells.get("LP", "") + "\n\n" + cells.get("TD", ""), fields)
