"""Web pages: the text that a browser shows."""

import re
from collections.abc import Iterator
from typing import Any

from spacy_keyness.read.cleaning.markup import HTML_BLOCKS
from spacy_keyness.read.files import File
from spacy_keyness.read.log import missing_library
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part

_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.I)
_EMPTY_ELEMENT = re.compile(r"<(?!br\b)([\w:-]+)(\s[^<>]*)?/>")
_DISPLAY_NONE = re.compile(r"display\s*:\s*none", re.I)
_UNSEEN = re.compile(
    "head|title|script|style|noscript|template|svg|iframe|object|canvas|select|rt|rp|annotation"
)
_BLOCK = re.compile(HTML_BLOCKS)


def is_html(head: str) -> bool:
    return _START.match(head) is not None


def read_html(file: File, reading: Reading) -> Part:
    source = "".join(reading.blocks(file))
    is_xhtml = file.suffix in (".xhtml", ".xml") or source.startswith("<?xml")
    return Part(page_text(source, file.label, is_xhtml))


def parse_html(source: str, label: str) -> Any:
    try:
        from selectolax.lexbor import LexborHTMLParser
    except ImportError:
        raise missing_library(label, "selectolax") from None
    return LexborHTMLParser(source)


def page_text(source: str, label: str, is_xhtml: bool, left_out: str = "") -> str:
    """What a browser shows, but for the elements that the CSS selector `left_out` matches."""
    # To HTML's parser, <title/> and <script/> run on to the end of the page.
    page = parse_html(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", source) if is_xhtml else source, label)
    unwanted = {node.mem_id for node in page.css(left_out)} if left_out else set()
    return "".join(_shown_text(page.root, unwanted)).strip()


def _shown_text(root: Any, unwanted: set[int]) -> Iterator[str]:
    # A stack of our own, since pages nest deeper than Python may.
    stack: list[tuple[Any, bool]] = [(root, False)]
    while stack:
        node, preformatted = stack.pop()
        if isinstance(node, str):
            yield node
        elif node.tag == "-text":
            # A blank line in the source is no paragraph end.
            yield node.text_content if preformatted else re.sub(r"\s+", " ", node.text_content)
        elif node.tag == "br":
            yield "\n"
        elif node.tag and not _is_unseen(node) and node.mem_id not in unwanted:
            if _BLOCK.fullmatch(node.tag):
                yield "\n\n"
                stack.append(("\n\n", False))
            children = reversed(list(node.iter(include_text=True)))
            stack.extend((child, preformatted or node.tag == "pre") for child in children)


def _is_unseen(node: Any) -> bool:
    if node.tag.startswith(("-", "_", "!")) or _UNSEEN.fullmatch(node.tag):
        return True
    attributes = node.attributes
    hidden = "hidden" in attributes or _DISPLAY_NONE.search(attributes.get("style") or "")
    # Some pages hide their whole body until a script has run.
    return bool(hidden) and node.tag not in ("html", "body")
