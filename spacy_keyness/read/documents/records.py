"""XML of no known kind: which elements are documents, and what in them is text or a field."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from spacy_keyness.errors import InputError, suggest
from spacy_keyness.read.documents.prose import prose
from spacy_keyness.read.documents.tree import attributes, has_own_text, value_of
from spacy_keyness.read.files import File
from spacy_keyness.read.log import NotDocumentsError, one_line
from spacy_keyness.read.options import each_of
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part
from spacy_keyness.text.normalise import UNSPACED

Cells = list[tuple[str, str]]
"""Names and values, in the order of the file."""

_DOCUMENT = re.compile(
    "doc|document|text|article|story|post|posting|item|row|record|entry|review|message|comment"
    "|tweet|page|letter|essay|speech|abstract"
)
_PARAGRAPH = re.compile("p|para|paragraph|s|sentence|l|line|seg|li|h[1-6]|(?:sub)?heading")
_PIECE = re.compile(rf"{_PARAGRAPH.pattern}|(?:div|sect)\d?|sec|section|chapter")
_TEXT = re.compile(r"(?:.*[_.-])?(?:(?:full)?text[eo]?|tekst|body|contents?|abstract|message|post)")
_TITLES = ("title", "headline")
_LABELS = ("id", "docno", "date", "author", "source", "url")
_DATES = ("creationdate", "pubdate", "published", "created")
_WORD = re.compile(rf"{UNSPACED}{{1,2}}|(?<!\S)[^\W\d_]+[.,;:!?]?(?!\S)")
_SHORT, _MOST_SHARED = 300, 50
_PROSE_WORDS = 8
"""A value of so many words is prose, whatever its name. A shorter one is a field."""


def record_parts(root: Element, file: File, reading: Reading, asked: str) -> list[Part]:
    """Empty if there is no element of the name that was asked for."""
    tag = asked or _document_tag(root, file)
    outside: list[Element] = []
    records = [(_cells(e), around) for e, around in _records(root, tag, {}, outside)]
    if not records:
        return []
    names = _text_names([cells for cells, _ in records], tag, file, reading)
    parts = []
    for cells, around in records:
        values = defaultdict(list)
        for name, value in cells:
            if name not in names or name in _TITLES:
                values[name].append(value)
        fields = around | {
            name: "; ".join(dict.fromkeys(each))
            for name, each in values.items()
            if len(each) == 1 or "." not in name  # A repeated attribute describes a part.
        }
        if date := next((fields[name] for name in _DATES if name in fields), None):
            fields.setdefault("date", date)
        texts = sorted((c for c in cells if c[0] in names), key=lambda c: c[0] not in _TITLES)
        parts.append(Part("\n\n".join(text for _, text in texts), fields))
    if not asked:
        reading.log.state(f"XML, {{}}, one for each <{tag}>", "--document-tag", len(parts), "text")
    if outside:
        reading.log.state(f"XML's text outside <{tag}> left out", f"--document-tag {root.tag}")
    if not reading.options.text_column:
        reading.log.state(f"XML's text from {', '.join(sorted(names))}", "--text-column")
    return parts


def _words(text: str) -> int:
    """At its start, which is enough to tell prose."""
    return len(_WORD.findall(text, 0, _SHORT))


@lru_cache(maxsize=1_024)
def _is_named_text(name: str) -> bool:
    return bool(_TEXT.fullmatch(name) or _PARAGRAPH.fullmatch(name))


def _prose_holders(root: Element) -> set[Element]:
    holders: set[Element] = set()
    for element in reversed(list(root.iter())):  # Children come before their parent.
        own = " ".join([element.text or "", *(child.tail or "" for child in element)])
        if _is_named_text(element.tag):
            own = next(filter(_words, element.itertext()), "")
        values = [(element.tag, own), *attributes(element).items()]
        if not holders.isdisjoint(element) or any(
            _words(value) >= (1 if _is_named_text(name) else _PROSE_WORDS) for name, value in values
        ):
            holders.add(element)
    return holders


def _document_tag(root: Element, file: File) -> str:
    """The first element from the top that is repeated and holds prose, or else the root."""
    parent, with_prose = root, _prose_holders(root)
    while not has_own_text(parent):
        counts = Counter(child.tag for child in parent)
        holders = {child.tag: child for child in parent if child in with_prose}
        repeated = [tag for tag in holders if counts[tag] > 1]
        if not repeated and len(holders) == 1:
            [child] = holders.values()
            # A list that happens to have one record gives the same fields as a longer one.
            if len(parent) == 1 and _is_list(parent, child.tag):
                return child.tag
            parent = child
            continue
        if len(repeated) == 1 and (
            _DOCUMENT.fullmatch(tag := repeated[0]) or _is_list(parent, tag)
        ):
            return tag
        if not repeated or any(map(_PIECE.fullmatch, repeated)):
            break
        inner = (e.tag for tag in repeated for e in holders[tag].iter())
        many = list(dict.fromkeys([*repeated, *filter(_DOCUMENT.fullmatch, inner)]))
        raise InputError(
            f"{file.label} may be one document or many. Give --document-tag "
            f"{one_line(' or '.join(many[:5]))} for many, or --document-tag {root.tag} for one."
        )
    if root not in with_prose:
        raise NotDocumentsError(
            f"{file.label} is XML with no prose. Name a text's element with --document-tag."
        )
    return root.tag


def _is_list(parent: Element, tag: str) -> bool:
    return parent.tag in (f"{tag}s", f"{tag}es", f"{tag[:-1]}ies") and not _PIECE.fullmatch(tag)


def _records(
    element: Element, tag: str, around: dict[str, str], outside: list[Element]
) -> Iterator[tuple[Element, dict[str, str]]]:
    """Each outermost element of that name, with the fields of those above and beside it.

    Elements with prose that is in no record are added to `outside`.
    """
    if element.tag == tag:
        yield element, around
        return
    if has_own_text(element):
        outside.append(element)
    beside, count = defaultdict(list), 0
    for child in element:
        count += child.tag == tag
        if child.tag != tag and not len(child):
            beside[child.tag].append(value := value_of(child))
            if _words(value) >= _PROSE_WORDS:
                outside.append(child)
    own = attributes(element) | {name: each[0] for name, each in beside.items() if len(each) == 1}
    if "id" in own:
        own[f"{element.tag}_id"] = own.pop("id")
    # Every record gets a copy, so what they share must be small.
    short = [(name, value) for name, value in (around | own).items() if len(value) <= _SHORT]
    around = dict(short[-_MOST_SHARED:])
    # As in <date/><post/><date/><post/>.
    paired = {name: iter(each) for name, each in beside.items() if len(each) == count > 1}
    for child in element:
        if child.tag == tag:
            yield child, around | {name: next(each) for name, each in paired.items()}
        elif len(child):
            yield from _records(child, tag, around, outside)


def _cells(record: Element) -> Cells:
    cells, stack = [], [record]
    while stack:
        element = stack.pop()
        prefix = "" if element is record else f"{element.tag}."
        cells += [(prefix + name, value) for name, value in attributes(element).items()]
        # The record may have a text's name too, with fields among its children.
        is_text = _is_named_text(element.tag) if prefix else _PARAGRAPH.fullmatch(element.tag)
        if has_own_text(element) or (is_text and not any(_TEXT.fullmatch(e.tag) for e in element)):
            labels = _leading_labels(element)
            cells += [(label.tag, value_of(label)) for label in labels]
            cells.append((element.tag, prose(element, set(labels))))
        else:
            stack += reversed(element)
    return cells


def _leading_labels(element: Element) -> list[Element]:
    """As in <doc><date>…</date> The text.</doc>."""
    labels, before = [], element.text
    for child in element:
        if child.tag not in _LABELS or (before and not before.isspace()):
            break
        labels.append(child)
        before = child.tail
    return labels


def _text_names(records: list[Cells], tag: str, file: File, reading: Reading) -> set[str]:
    words: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    for cells in records:
        for name, value in cells:
            counts[name] += 1
            words[name] += _words(value)
    if asked := [name.lower() for name in each_of(reading.options.text_column)]:
        reading.heeded.add("text_column")
        for name in asked:
            if name not in counts:
                remedy = one_line(suggest(name, list(counts)))
                raise InputError(f"{file.label} has no {name!r} for --text-column. {remedy}")
        return set(asked)
    names = {name for name in counts if _is_named_text(name) and words[name]}
    # Beside a body, long values are addresses and the like. Beside paragraphs, they are text too.
    if not any(map(_TEXT.fullmatch, names)):
        names |= {name for name in counts if words[name] >= _PROSE_WORDS * counts[name]}
    names |= counts.keys() & {tag, *_TITLES}
    if not names:
        raise NotDocumentsError(
            f"{file.label} is XML with no prose. Name the text with --text-column: "
            f"{one_line(', '.join(list(counts)[:20]))}."
        )
    return names
