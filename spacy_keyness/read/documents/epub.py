"""EPUB 2 and 3: the pages of the spine in their order, with no navigation."""

import posixpath
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from spacy_keyness.errors import InputError
from spacy_keyness.read.documents.html import page_text
from spacy_keyness.read.documents.package import Package, open_package
from spacy_keyness.read.documents.tree import value_of
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part

_WRAPPING = ("toc", "pagebreak", "noteref", "backlink", "index", "colophon")
_LEFT_OUT = ", ".join(
    [
        "nav",
        *(f'[role~="doc-{kind}"]' for kind in _WRAPPING),
        *(f'[epub\\:type~="{kind}"]' for kind in (*_WRAPPING, "imprint", "copyright-page")),
    ]
)
_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(file: File, reading: Reading) -> Part:
    trouble = "is damaged, is locked by DRM or is no EPUB. Get another copy, or convert it to text."
    with open_package(file, reading, trouble) as package:
        rootfile = package.tree("META-INF/container.xml").findall(".//rootfile")[0]
        path = rootfile.attrib["full-path"]
        book, folder = package.tree(path), posixpath.dirname(path)
        pages = _spine(book, folder)
        if _locked(package) & {*pages}:
            raise InputError(f"{file.label} is locked by DRM. Get a copy that has none.")
        # EPUB 2 only points to its contents, on a page that may go on with the text.
        guide = book.iterfind("guide/reference[@type='toc']")
        contents = {_member(folder, reference.get("href", "")) for reference in guide}
        texts = []
        for page in pages:
            if page not in package.names:
                reading.log.fail(
                    InputError(f"{file.label} lacks its page {page!r}. Get another copy."), "a page"
                )
                continue
            left_out = _LEFT_OUT + ", a[href]" * (page in contents)
            source = package.text(page)
            texts.append(
                page_text(source, file.label, True, "" if reading.options.raw else left_out)
            )
    if not reading.options.raw:
        reading.log.state("EPUB, {}; contents, index and imprint left out", "--raw", 1, "book")
    fields = {
        "title": value_of(book.find("metadata//title")),
        "author": "; ".join(map(value_of, book.iterfind("metadata//creator"))),
        "language": value_of(book.find("metadata//language")),
    }
    return Part("\n\n".join(filter(None, texts)), fields)


def _member(folder: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(address.partition("#")[0])))


def _spine(book: Element, folder: str) -> list[str]:
    """The names of the pages, each once. A picture may be a page too, and is passed over."""
    items = {item.get("id"): item for item in book.iterfind("manifest/item")}
    listed = (items[reference.get("idref")] for reference in book.iterfind("spine/itemref"))
    pages = (item for item in listed if not item.get("media-type", "").startswith("image/"))
    return list(dict.fromkeys(_member(folder, page.attrib["href"]) for page in pages))


def _locked(package: Package) -> set[str]:
    """The encrypted members. In a book with no DRM they are fonts."""
    if _ENCRYPTION not in package.names:
        return set()
    references = package.tree(_ENCRYPTION).iter("cipherreference")
    return {_member("", reference.get("URI", "")) for reference in references}
