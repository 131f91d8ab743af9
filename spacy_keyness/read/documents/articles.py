"""Articles in XML: JATS, PubMed's records, and RSS and Atom feeds."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple
from xml.etree.ElementTree import Element

from spacy_keyness.read.documents.prose import prose
from spacy_keyness.read.documents.tree import value_of
from spacy_keyness.read.downloads.references import without_copyright
from spacy_keyness.read.types import Part

_APPARATUS = (
    "xref", "label", "object-id", "table", "table-wrap-foot", "disp-formula", "inline-formula",
    "math", "supplementary-material", "ref-list", "permissions", "alt-text",
)  # fmt: skip

# Reddit's, WordPress's, and the link to the rest.
_FEED_FOOTER = re.compile(
    r"submitted by\W[^\n]{0,600}?\[link\][^\n]{0,600}?\[(?:\d+ )?comments?\]"
    r"|<p>The post <a [^\n]{0,900}? (?:appeared first|first appeared) on [^\n]{0,400}?</p>"
    r"|(?<=>)(?:Continue reading|Read more)\W{0,9}(?=</a>)"
)


class Kind(NamedTuple):
    tag: str
    part: Callable[[Element, Element], Part]
    """Of such an element and the root."""
    choice: str
    unit: str


def kind_of(root: Element) -> Kind | None:
    feed = "Feed, {}; text from each one's title and content, without its footer"
    if root.tag == "rss" or (root.tag == "rdf" and root.find("channel") is not None):
        return Kind("item", _entry, feed, "item")
    if root.tag == "feed" and root.find("entry") is not None:
        return Kind("entry", _entry, feed, "item")
    if root.tag == "pubmedarticleset":
        choice = "PubMed, {}; text from title and abstract, without copyright lines"
        return Kind("pubmedarticle", _pubmed, choice, "record")
    if any(root.find(path + "front/article-meta") is not None for path in ("", "article/")):
        choice = "JATS, {}; title, abstract and body, without references, tables and formulas"
        return Kind("article", _jats, choice, "article")
    return None


def _first(element: Element, *paths: str) -> str:
    return next(filter(None, (value_of(e) for path in paths for e in element.iterfind(path))), "")


def _paragraphs(elements: Iterable[Element]) -> str:
    return "\n\n".join(prose(element, _APPARATUS) for element in elements)


def _date(dates: list[Element]) -> str:
    """The earliest, from its parts."""
    found = []
    for date in dates:
        year, month, day = (_first(date, part) for part in ("year", "month", "day"))
        exact = [month.zfill(2), *[day.zfill(2)] * day.isdigit()] if month.isdigit() else []
        found.append("-".join([year or _first(date, "medlinedate")[:4], *exact]))
    return min(filter(None, found), key=lambda date: date + "~", default="")


def _authors(names: list[Element], given: str, family: str) -> str:
    return "; ".join(f"{_first(name, given)} {_first(name, family)}".strip() for name in names)


def _entry(entry: Element, root: Element) -> Part:
    # A summary repeats the start of the content.
    names = ("encoded", "content", "description", "summary", "group/description")
    # Media RSS has a `content` too, for a picture and its credit.
    texts = (prose(e) for name in names for e in entry.iterfind(name) if "url" not in e.attrib)
    content = _FEED_FOOTER.sub("", next(filter(None, texts), ""))
    fields = {
        "title": _first(entry, "title"),
        "author": _first(entry, "creator", "author/name", "author"),
        "date": _first(entry, "pubdate", "published", "date", "issued", "updated"),
        "category": "; ".join(e.get("term") or value_of(e) for e in entry.iterfind("category")),
        "source": value_of(next(root.iter("title"), None)),
    }
    return Part(f"{fields['title']}\n\n{content}", fields)


def _jats(article: Element, root: Element) -> Part:
    meta = "front/article-meta/"
    names = article.findall(meta + "contrib-group/contrib[@contrib-type='author']/name")
    fields = {
        "title": _first(article, meta + "title-group/article-title"),
        "author": _authors(names, "given-names", "surname"),
        "date": _date(article.findall(meta + "pub-date")),
        "journal": _first(article, "front/journal-meta//journal-title"),
        "doi": _first(article, meta + "article-id[@pub-id-type='doi']"),
        "type": article.get("article-type", ""),
    }
    paths = (meta + "title-group/article-title", meta + "abstract", "body", "floats-group")
    return Part(_paragraphs(e for path in paths for e in article.iterfind(path)), fields)


def _pubmed(record: Element, root: Element) -> Part:
    article = "medlinecitation/article/"
    fields = {
        "id": _first(record, "medlinecitation/pmid"),
        "title": _first(record, article + "articletitle"),
        "author": _authors(record.findall(article + "authorlist/author"), "forename", "lastname"),
        "date": _date(record.findall(article + "journal/journalissue/pubdate")),
        "journal": _first(record, article + "journal/title"),
    }
    paths = (article + "articletitle", article + "abstract/abstracttext")
    text = _paragraphs(e for path in paths for e in record.iterfind(path))
    return Part(without_copyright(text), fields)
