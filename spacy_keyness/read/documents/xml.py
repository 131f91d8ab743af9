"""XML files: TEI, articles and feeds by their own rules, and any other by its shape."""

import re
from collections import Counter
from xml.etree.ElementTree import Element

from spacy_keyness.read.documents.articles import kind_of
from spacy_keyness.read.documents.prose import prose
from spacy_keyness.read.documents.records import record_parts
from spacy_keyness.read.documents.tei import is_tei, tei_parts
from spacy_keyness.read.documents.tree import local_name, outermost, parse
from spacy_keyness.read.files import File
from spacy_keyness.read.log import NotDocumentsError, one_line
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part

_START = re.compile(r"\s{0,100}<(?:\?xml\s|(?:!DOCTYPE )?(?:TEI|TEI\.2|teiCorpus|bncDoc|rss)[\s>])")
# The roots of catalogue records, schemas and the like, which lie among a corpus's texts.
_ABOUT_TEXTS = re.compile(
    "teiheader|listperson|listorg|listplace|taxonomy|textgroup|mets|mods|cmd|dc|metadata|package"
    "|ncx|schema|grammar|stylesheet|svg|project"
)


def is_xml(head: str) -> bool:
    return _START.match(head) is not None


def read_xml(file: File, reading: Reading) -> list[Part]:
    source = "".join(reading.blocks(file))
    if not source or source.isspace():
        return [Part("")]
    # The Blog Authorship Corpus has this word wherever a link was.
    if source.startswith("<Blog>") and "urlLink" in source and not reading.options.raw:
        source = source.replace("urlLink", "")
        reading.log.state("Blog corpus; urlLink left out", "--raw")
    parts = _parts(root := parse(source, file.label, reading.log), file, reading)
    if not parts and (tag := reading.options.document_tag):
        commonest = Counter(element.tag for element in root.iter()).most_common(15)
        raise NotDocumentsError(
            f"{file.label} has no element {tag!r} for --document-tag. "
            f"It has {one_line(', '.join(name for name, _ in commonest))}."
        )
    return parts or [Part("")]


def _parts(root: Element, file: File, reading: Reading) -> list[Part]:
    options = reading.options
    tag = local_name(options.document_tag or "")
    kind = kind_of(root)
    if options.raw and (kind or is_tei(root)):
        whole = tag or (kind.tag if kind else root.tag)
        return [Part(prose(element)) for element in outermost(root, whole)]
    if is_tei(root):
        return tei_parts(root, file, reading)
    if kind and tag in ("", kind.tag) and not options.text_column:
        parts = [kind.part(element, root) for element in outermost(root, kind.tag)]
        reading.log.state(kind.choice, "--raw", len(parts), kind.unit)
        return parts
    if not tag and (_ABOUT_TEXTS.fullmatch(root.tag) or root.get("urn", "").startswith("urn:cts")):
        raise NotDocumentsError(
            f"{file.label} is metadata, not text. To read it, give --document-tag {root.tag}."
        )
    return record_parts(root, file, reading, tag or (kind.tag if kind else ""))
