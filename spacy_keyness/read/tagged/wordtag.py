"""Running text with a tag on each word: word/TAG or word_TAG, and word_TAG_lemma."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import product

from spacy_keyness.errors import InputError
from spacy_keyness.read.damage import FIRST_ROWS, all_but_one
from spacy_keyness.read.files import File
from spacy_keyness.read.log import quoted
from spacy_keyness.read.reading import HEAD_SIZE, Reading
from spacy_keyness.read.tagged.columns import TokenBuilder
from spacy_keyness.read.tagged.tagsets import are_tags
from spacy_keyness.read.types import TaggedDocuments
from spacy_keyness.text.tokens import TokenType

# Elements, and the chunk brackets and rules of the Penn Treebank's tagged files.
_NOT_TOKENS = re.compile(r"(?<!\S)(?:(?:</?[A-Za-z][^<>]{0,300}>)+|\[|\]|={4,})(?!\S)|</?[sp]>")
_SENTENCE_END = re.compile(r"""(?<!\S)[.!?]+[/_]\S+(?:\s+["')’”]+[/_]\S+)*\s*$""")


def is_word_tag(head: str) -> bool:
    """Whether every item at the start has a tag. The first three tell most files apart."""
    start = head[:1_000]
    if "/" not in start and "_" not in start:
        return False
    first = _NOT_TOKENS.sub(" ", start).split(None, 3)[:3]
    return sum("/" in item or "_" in item for item in first) > 1 and _layout(head) is not None


def read_word_tag(file: File, reading: Reading) -> Iterator[TaggedDocuments]:
    head = reading.head(file)
    separator, has_lemmas = _layout(head) or (max("/_", key=head.count), False)
    item_shape = separator.join(["word", "TAG", "lemma"][: 2 + has_lemmas])
    reading.log.state(f"tagged text, as {item_shape}", "--input-format text")
    lines = [line for line in head.split("\n") if line.strip()]
    # In wrapped text a line end means nothing.
    sentences = sum(bool(_SENTENCE_END.search(line[-200:])) for line in lines)
    line_is_sentence = sentences * 2 > len(lines)

    def describe(item: str) -> TokenType:
        word, tag, lemma = _parts(item, separator, has_lemmas)
        word = word.replace("\\/", "/")
        return unescape(word) if word.endswith(";") else word, lemma, "", tag

    builder = TokenBuilder(file, reading, "wordtag", describe)
    for number, line in enumerate(reading.lines(file), 1):
        items = (_NOT_TOKENS.sub(" ", line) if re.search(r"[<\[=]", line) else line).split()
        for item in items:
            if item not in builder.numbers and not all(_parts(item, separator, has_lemmas)[:2]):
                raise InputError(
                    f"{file.label}, line {number}: {quoted(item)} has no tag, though the file "
                    f"starts as word{separator}TAG. Correct it, or give --input-format text."
                )
        builder.ids.extend(map(builder.numbers.__getitem__, items))
        builder.spaces += b"\1" * len(items)
        if reading.options.lines and items:
            yield from builder.end_document(None, number)
        elif line.isspace() or "</p>" in line:
            builder.end_paragraph()
        elif line_is_sentence or "</s>" in line:
            builder.end_sentence()
    if not reading.options.lines:
        yield from builder.end_document(None, None)
    yield from builder.flush()


def _parts(item: str, separator: str, has_lemmas: bool) -> tuple[str, str, str]:
    """Word, tag and lemma. The word may hold the separator, as 1/2/CD does."""
    if has_lemmas and len(pieces := item.split(separator)) >= 3:
        middle = len(pieces) // 2
        return separator.join(pieces[:middle]), pieces[middle], separator.join(pieces[middle + 1 :])
    word, _, tag = item.rpartition(separator)
    return word, tag, ""


def _layout(head: str) -> tuple[str, bool] | None:
    """The separator, and whether lemmas follow."""
    items = _NOT_TOKENS.sub(" ", head[:HEAD_SIZE]).split()[:400]
    for has_lemmas, separator in product([True, False], "/_"):
        cut = [_parts(item, separator, has_lemmas)[: 2 + has_lemmas] for item in items]
        start, tagged = cut[:FIRST_ROWS], list(filter(all, cut))
        words, tags = [parts[0] for parts in tagged], [parts[1] for parts in tagged]
        if all_but_one(sum(map(all, start)), len(start)) and are_tags(words, tags):
            return separator, has_lemmas
    return None
