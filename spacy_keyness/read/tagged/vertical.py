"""A token to a line: the vertical files of CWB and Sketch Engine, and TreeTagger's output."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import takewhile
from statistics import median_high

from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.read.damage import FIRST_ROWS, all_but_one
from spacy_keyness.read.fields.values import field_name
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tagged.columns import TokenBuilder
from spacy_keyness.read.tagged.tagsets import TAGSETS, are_tags, best_tagset, coverage
from spacy_keyness.read.types import TaggedDocuments
from spacy_keyness.text.tokens import TokenType

_MARKUP = re.compile(r"<(?:(/?)([A-Za-z_][\w:.-]*)(\s[^\t]*?)?(/?)|[?!].*)>\s*")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")
_DECLARED = re.compile(
    r"<!-- (?:#vrt positional-|Positional )attributes:(?=.* word[ -])([^<>\n]*?)-->"
)
_LEMPOS_END = re.compile(r"(?<=.)-[a-z]$")
_MOST_WORDS_IN_A_TOKEN = 3
_DOCUMENT_TAGS = ("doc", "text", "document", "article", "file")
_SENTENCE_TAGS = ("s", "sentence")
_PARAGRAPH_TAGS = (
    "p",
    "paragraph",
    "head",
    "u",
    "sp",
    "div",
    "item",
    "title",
    "turn",
    "seg",
    "posting",
)
_ROLES = {
    **dict.fromkeys(["word", "form", "token"], "word"),
    **dict.fromkeys(["tag", "pos", "xpos"], "tag"),
    **dict.fromkeys(["lemma", "baseform"], "lemma"),
    **{role: role for role in ("lempos", "upos")},
}


def is_vertical(head: str) -> bool:
    """Whether it declares its columns, or has a token and its tags on every line at the start."""
    if _DECLARED.search(head, 0, 1_000):
        return True
    # Our own results have a column of patterns, which look like tags.
    if "\t" not in head or "term\tform\t" in head[:100]:
        return False
    lines = head.split("\n", 300)[:300]
    rows = _token_rows(lines)
    tokens = list(filter(_is_token, rows))
    start = rows[:FIRST_ROWS]
    if len(tokens) < 2 or not all_but_one(sum(map(_is_token, start)), len(start)):
        return False
    if not all_but_one(len(tokens) - sum(map(_has_sentence, rows)), len(tokens)):
        return False
    if _is_header(tokens[0]) or _MARKUP.fullmatch(lines[0]):
        return True
    words, *others = _columns(tokens)
    if others and all(map(str.isdecimal, words)):
        words, *others = others
    return any(are_tags(words, column) for column in others)


def read_vertical(file: File, reading: Reading) -> Iterator[TaggedDocuments]:
    first = next(reading.blocks(file)).split("\n", 20_000)[:20_000]
    rows = _token_rows(first)
    has_header = bool(rows) and _is_header(rows[0])
    declared = _DECLARED.search("\n".join(first[:20]))
    own_names = (
        declared[1].replace("/", "") if declared else ",".join(rows[0]) if has_header else ""
    )
    names = reading.options.columns or own_names
    roles = _named_roles(names) if names else _find_roles(rows)
    if not reading.options.columns:
        columns = sorted(roles, key=roles.__getitem__)
        chosen = ", ".join(f"{role} from column {roles[role] + 1}" for role in columns)
        reading.log.state(f"vertical file: {chosen}", "--columns")
    width = max(roles.values()) + 1
    if rows and max(map(len, rows)) < width:
        raise InputError(f"{file.label} has fewer columns than {names.strip()}. Give --columns.")
    tags = [found[2] for line in first if (found := _MARKUP.fullmatch(line)) and found[2]]

    def describe(line: str) -> TokenType:
        cells = line.split("\t")
        if "&" in line and tags:
            cells = [_unescape(cell) for cell in cells]
        word = cells[roles["word"]].strip()
        lemma, lempos, pos, tag = (
            _value(cells[roles[role]]) if role in roles else ""
            for role in ("lemma", "lempos", "upos", "tag")
        )
        pos = TAGSETS["upos"].pos(pos) or "" if pos.isalpha() else ""
        return word, lemma or _LEMPOS_END.sub("", lempos), pos, "" if tag == "_" else tag

    builder = TokenBuilder(file, reading, "vertical", describe)
    structures = _Structures(file, reading, builder, tags)
    numbers, ids, spaces = builder.numbers, builder.ids, builder.spaces
    # TreeTagger ends a sentence only with a tag.
    ends_by_tag = "tag" in roles and structures.seen.isdisjoint(_SENTENCE_TAGS)
    number = 0
    for block in reading.blocks(file):
        for line in block.removesuffix("\n").split("\n"):
            number += 1
            if line not in numbers:
                if not line.strip():
                    builder.end_sentence()
                    continue
                if markup := _MARKUP.fullmatch(line.lstrip(" ")):
                    yield from structures.take(markup, number)
                    continue
                if has_header and line.split("\t") == rows[0]:
                    continue
                if line.count("\t") + 1 < width:
                    if line.startswith("# "):
                        continue
                    raise InputError(
                        f"{file.label}, line {number}: expected {width} columns with tabs between. "
                        "Correct it, or name the columns with --columns."
                    )
            ids.append(numbers[line])
            spaces.append(True)
            if ends_by_tag and "\tsent" in line.lower() and describe(line)[3].upper() == "SENT":
                builder.end_sentence()
    yield from structures.end_document(last=True)
    yield from builder.flush()


class _Structures:
    """Follows the markup: which element is a document, and which attributes are in force."""

    def __init__(
        self, file: File, reading: Reading, builder: TokenBuilder, tags: list[str]
    ) -> None:
        self._file, self._reading, self._builder = file, reading, builder
        self.seen = set(tags)
        known = [tag for tag in _DOCUMENT_TAGS if tag in self.seen]
        others = [
            tag for tag in tags if tag not in (*_PARAGRAPH_TAGS, *_SENTENCE_TAGS, "g", "corpus")
        ]
        around = takewhile(lambda tag: tag not in _SENTENCE_TAGS, tags[:2])
        outermost = others[:1] if others and others[0] in around else []
        self._document_tag = reading.options.document_tag or next(iter(known + outermost), "doc")
        self._open: dict[str, dict[str, str]] = {}
        self._inside = False
        self._in_sentence = False
        self._parts = 0
        self._line = 1
        self._maker = reading.field_maker(
            lambda: (_attributes(line) for line in reading.lines(file) if line[0] == "<")
        )

    def take(self, markup: re.Match[str], line: int) -> Iterator[TaggedDocuments]:
        closes, name, attributes, empty = markup.groups()
        if name == "g":
            self._builder.glue()
        elif name == self._document_tag:
            yield from self.end_document()
            self.seen.add(name)
            self._inside, self._line = not closes, line
            self._open.pop(name, None)
            if not closes:
                self._open[name] = _attributes(attributes or "")
        elif name in _SENTENCE_TAGS:
            self._in_sentence = not closes
            self._builder.end_sentence()
        elif name and not empty:
            has_sentences = not self.seen.isdisjoint(_SENTENCE_TAGS)
            if name in _PARAGRAPH_TAGS or (has_sentences and not self._in_sentence):
                self._builder.end_paragraph()
            if not self._inside:
                self._open.pop(name, None)
                if not closes and name not in _PARAGRAPH_TAGS[:3]:
                    self._open[name] = _attributes(attributes or "")
            elif attributes and name in _DOCUMENT_TAGS and not self._builder.in_document:
                own = self._open[self._document_tag]
                own |= _attributes(attributes) | own

    def end_document(self, last: bool = False) -> Iterator[TaggedDocuments]:
        named = self._reading.options.document_tag
        if last and named and named not in self.seen:
            raise InputError(f"{self._file.label} has no <{named}> for --document-tag.")
        if not (self._inside or self._builder.in_document or (last and not self._parts)):
            return
        record: dict[str, str] = {}
        for name, attributes in self._open.items():
            # An enclosing element's id is shared by many documents.
            prefix = "" if name == self._document_tag else f"{name}_"
            record |= {prefix + key if key == "id" else key: v for key, v in attributes.items()}
        self._parts += 1
        whole_file = last and self._parts == 1 and not self._inside
        own = self._maker.make(record, f"{self._file.label}, line {self._line}")
        yield from self._builder.end_document(own, None if whole_file else self._parts)


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)


def _attributes(text: str) -> dict[str, str]:
    found = _ATTRIBUTE.findall(text)
    return {field_name(name): _unescape("".join(values)) for name, *values in found}


def _token_rows(lines: Sequence[str]) -> list[list[str]]:
    return [
        line.split("\t")
        for line in lines
        if line.strip()
        and not _MARKUP.fullmatch(line.lstrip(" "))
        and ("\t" in line or not line.startswith("# "))
    ]


def _is_header(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and all(cell.lower() in _ROLES for cell in cells)


def _is_token(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and bool(cells[0].strip())


def _has_sentence(cells: Sequence[str]) -> bool:
    return any(_value(cell).count(" ") >= _MOST_WORDS_IN_A_TOKEN for cell in cells)


def _value(cell: str) -> str:
    """Of a set such as |vara|var|, the first. Korp's empty set is |, and CWB's gap __UNDEF__."""
    cell = cell.strip()
    if cell[:1] == cell[-1:] == "|":
        return cell.split("|")[1]
    return "" if cell == "__UNDEF__" else cell


def _columns(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    width = median_high(map(len, rows))
    return [[row[index].strip() for row in rows if len(row) >= width] for index in range(width)]


def _named_roles(names: str) -> dict[str, int]:
    listed = re.split(r"\s*,\s*|\s+", names.strip().lower())
    if "pos" in listed and ("tag" in listed or "xpos" in listed):
        listed[listed.index("pos")] = "upos"
    roles = {_ROLES[name]: index for index, name in enumerate(listed) if name in _ROLES}
    if "word" not in roles:
        raise OptionError(
            f"--columns {names} must name a column `word`, as in word,tag,lemma. "
            "The other names are upos and lempos; any other column is not used."
        )
    return roles


def _find_roles(rows: Sequence[Sequence[str]]) -> dict[str, int]:
    """Lemmas are the column most like the words, and tags the one that a tagset covers."""
    if not rows:
        return {"word": 0}
    columns = _columns(rows)
    word = int(len(columns) > 1 and all(cell.isdecimal() for cell in columns[0]))
    roles = {"word": word}
    words = [cell.lower() for cell in columns[word]]
    lemmas, tags = {}, {}
    for index, column in enumerate(columns[word + 1 :], word + 1):
        column = list(map(_value, column))
        lowered = [cell.lower() for cell in column]
        pairs = [
            (a, b)
            for a, b in zip(words, lowered, strict=True)
            if a.isalpha() and b not in ("", "<unknown>")
        ]
        if sum(a[:2] == b[:2] for a, b in pairs) * 2 > len(pairs):
            # A column that only lower-cases a long text holds no lemmas.
            if lowered != words or len(words) < 200:
                # Some words are their own lemmas, but none is its own sense or segmentation.
                is_other = not any(a == _LEMPOS_END.sub("", b) for a, b in pairs)
                lemmas[index] = is_other, len({b or a for a, b in zip(words, lowered, strict=True)})
        elif "upos" not in roles and coverage(TAGSETS["upos"], Counter(column)) >= 0.98:
            roles["upos"] = index
        elif any(cell[:1].isalpha() for cell in column):
            tags[index] = best_tagset(Counter(column))[1]
    if lemmas:
        index = min(lemmas, key=lemmas.__getitem__)
        suffixed = sum(cell[-2:-1] == "-" for cell in columns[index]) > 0.8 * len(words)
        roles["lempos" if suffixed else "lemma"] = index
    if tags:
        roles["tag"] = max(tags, key=lambda index: tags[index] * (tags[index] > 0.5))
    return roles
