"""PDF files that hold text, with paragraphs put together again."""

import re
from collections.abc import Sequence

from spacy_keyness.errors import InputError
from spacy_keyness.read.files import File
from spacy_keyness.read.log import missing_library
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part

# PDFium joins two lines at a hyphen, and leaves one of these marks in its place.
_LINE_END_HYPHEN = re.compile("[\ufffe\x02]|\xad(?=[\r\n])")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?\d{1,4}(?: ?(?:of|/) ?\d{1,4})?\W*", re.I)


def read_pdf(file: File, reading: Reading) -> Part:
    try:
        import pypdfium2
    except ImportError:
        raise missing_library(file.label, "pypdfium2") from None

    pages = []
    try:
        with pypdfium2.PdfDocument(file.path or file.read()) as document:
            for page in document:
                pages.append(page.get_textpage().get_text_range())
                page.close()
    except pypdfium2.PdfiumError:
        raise InputError(
            f"{file.label} is damaged, has a password or is no PDF. Save it again, or as text."
        ) from None
    blank = sum(not page.strip() for page in pages)
    if blank == len(pages):
        raise InputError(f"{file.label} has no text: it is probably a scan. Run OCR on it first.")
    if blank:
        reading.log.add("PDF pages with no text (scans?)", f"{blank} of {len(pages)} in {file.id}")
    return Part(join_pages(pages))


def join_pages(pages: Sequence[str]) -> str:
    lines = [line for page in pages for line in _without_page_number(page)]
    widths = sorted(map(len, lines))
    full = widths[len(widths) * 3 // 4] if widths else 0
    pieces = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        # A PDF has no paragraphs. A short line ends one, unless the sentence plainly goes on.
        ends = len(line) < 0.7 * full and not following[:1].islower() and not line.endswith("-")
        pieces += [line, "\n\n" if ends else "\n"]
    return "".join(pieces)


def _without_page_number(page: str) -> list[str]:
    printed = _LINE_END_HYPHEN.sub("-\n", page).splitlines()
    lines = [line.strip() for line in printed if line.strip()]
    for edge in (-1, 0):
        if len(lines) > 1 and _PAGE_NUMBER.fullmatch(lines[edge]):
            del lines[edge]
    return lines
