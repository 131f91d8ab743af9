"""Builds token columns for the formats that come tagged."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.errors import InputError, OptionError, suggest
from spacy_keyness.paths import user_path
from spacy_keyness.read.files import File, single_file
from spacy_keyness.read.log import quoted
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tagged.tagsets import LEAST_COVERAGE, TAGSETS, Tagset, best_tagset, coverage
from spacy_keyness.read.types import Fields, TaggedDocuments
from spacy_keyness.text.languages import UPOS
from spacy_keyness.text.normalise import even_out_token
from spacy_keyness.text.tokens import BOUNDARY_TYPES, PARAGRAPH_END, SENTENCE_END, Tokens, TokenType

BATCH_TOKENS = 1_000_000
_FIRST_WORD = len(BOUNDARY_TYPES)
_NO_LEMMA = frozenset(["", "_", "-", "--", "<unknown>", "@card@", "@ord@", "[number]", "[url]"])
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_CLOSING = re.compile(r"[.,;:!?)\]}%…]+|''|n't|'(?:s|re|ve|ll|d|m)?", re.I)
_OPENING = re.compile(r"[(\[{¿¡$£]|``?|(?:[cdjlmnst]|qu)'", re.I)
_NOT_AFTER_PREPOSITION = ("VERB", "AUX", "ADV", "PART", "")


class TokenBuilder:
    """Takes one file's tokens and boundaries, and gives batches of whole documents.

    A reader appends `numbers[key]` to `ids` and a flag to `spaces` for each token. The key is
    whatever is cheapest to cut from the file; `describe` turns each distinct one into a type.
    """

    def __init__(
        self, file: File, reading: Reading, format_name: str, describe: Callable[[Any], TokenType]
    ) -> None:
        self._file, self._reading, self._format = file, reading, format_name
        self._describe = describe
        self.numbers = defaultdict[Any, int](count(_FIRST_WORD).__next__)
        self.ids = array("I")
        self.spaces = bytearray()
        self.knows_spacing = False
        self.contractions: set[tuple[str, ...]] = set()
        self._start = 0
        self._lengths: list[int] = []
        self._fields: list[Fields] = []
        self._has_lemmas = False
        self._tagset: Tagset | None = None

    @property
    def in_document(self) -> bool:
        return len(self.ids) > self._start

    def end_sentence(self) -> None:
        if self.in_document and self.ids[-1] >= _FIRST_WORD:
            self.ids.append(SENTENCE_END)
            self.spaces.append(False)

    def end_paragraph(self) -> None:
        self.end_sentence()
        if self.in_document:
            self.ids[-1] = PARAGRAPH_END
            self.spaces[-2] = False

    def glue(self) -> None:
        """No space follows the latest token."""
        self.knows_spacing = True
        if self.in_document:
            self.spaces[-2 if self.ids[-1] == SENTENCE_END else -1] = False

    def end_document(self, own: Fields | None, part: int | None) -> Iterator[TaggedDocuments]:
        self.end_paragraph()
        self._lengths.append(len(self.ids) - self._start)
        self._fields.append(self._reading.fields(self._file, own, part))
        self._start = len(self.ids)
        if self._start >= BATCH_TOKENS:
            yield from self.flush()

    def flush(self) -> Iterator[TaggedDocuments]:
        if not self._fields:
            return
        ids, spaces = np.array(self.ids, np.uint32), np.array(self.spaces, np.bool_)
        types = self._types(np.bincount(ids, minlength=_FIRST_WORD)[_FIRST_WORD:].tolist())
        if self._tagset and self._tagset.penn_like:
            _mark_preposition_to(types, ids)
        if not self.knows_spacing:
            _guess_spacing(types, ids, spaces)
        tokens = Tokens(types, ids, spaces, np.array(self._lengths, np.int64))
        batch = TaggedDocuments(
            self._fields, tokens, self._format, self._reading.options.lang, tuple(self.contractions)
        )
        self._fields, self._lengths, self._start = [], [], 0
        del self.ids[:], self.spaces[:]
        self.numbers.clear()
        self.numbers.default_factory = count(_FIRST_WORD).__next__
        yield batch

    def _types(self, counts: Sequence[int]) -> list[TokenType]:
        described = [self._describe(key) for key in self.numbers]
        self._has_lemmas |= any(lemma not in _NO_LEMMA for _, lemma, _, _ in described)
        # Where the file gives universal tags, a token that lacks one simply has none.
        if self._reading.options.tagset or not any(pos for _, _, pos, _ in described):
            tags: Counter[str] = Counter()
            for (_, _, _, tag), times in zip(described, counts, strict=True):
                tags[tag] += times
            del tags[""]
            if any(character.isalnum() for tag in tags for character in tag):
                self._tagset = self._tagset or self._choose_tagset(tags)
        types = list(BOUNDARY_TYPES)
        for word, lemma, pos, tag in described:
            # A token that is only white space or an invisible mark still needs a text.
            text = _BRACKETS.get(word) or even_out_token(word) or "_"
            if lemma in _NO_LEMMA or lemma == word:
                lemma = text if self._has_lemmas else ""
            else:
                lemma = even_out_token(lemma) or text
            if tag and self._tagset and not (pos := self._tagset.pos(tag, text) or ""):
                self._reading.log.add("Tags outside the tagset, read as X", quoted(tag))
                pos = "X"
            types.append((text, lemma, pos, tag))
        return types

    def _choose_tagset(self, tags: Counter[str]) -> Tagset:
        if named := self._reading.options.tagset:
            tagset = TAGSETS.get(str(named).lower()) or _tagset_from_file(
                user_path(named), self._reading
            )
            if coverage(tagset, tags) >= 0.5 or (tagset.table and coverage(tagset, tags) > 0):
                return tagset
        else:
            name, share = best_tagset(tags, self._reading.latest_tagset)
            tagset = TAGSETS[name]
            if share >= LEAST_COVERAGE:
                self._reading.latest_tagset = name
                self._reading.log.state(f"tags of the tagset {name}", "--tagset")
                return tagset
        strange = ", ".join(
            [quoted(tag) for tag, _ in tags.most_common() if not tagset.pos(tag)][:4]
        )
        raise InputError(
            f"{self._file.label} has tags of an unknown tagset ({strange}). Give --tagset NAME "
            f"({', '.join(TAGSETS)}), or --tagset FILE with two columns: tag and universal POS."
        )


def _tagset_from_file(path: Path, reading: Reading) -> Tagset:
    if not path.is_file():
        raise OptionError(
            f"--tagset {path} is no tagset and no file. {suggest(str(path), TAGSETS)}"
        )
    table: dict[str, str] = {}
    lines = "".join(reading.blocks(single_file(path))).split("\n")
    for number, line in enumerate(lines, 1):
        row = re.fullmatch(r'"?(\S+?)"?(?:\s*[,;]\s*|\s+)"?(\w+)"?', line.strip())
        if row and row[2].upper() in UPOS:
            table[row[1]] = row[2].upper()
        elif line.strip() and not line.startswith("#") and number > 1:
            known = " ".join(UPOS)
            raise InputError(f"{path}, line {number}: expected a tag and then one of {known}.")
    return Tagset({}, table=table)


def _mark_preposition_to(types: list[TokenType], ids: NDArray[np.uint32]) -> None:
    """These tagsets give every "to" one tag. It is a preposition unless a verb can follow."""
    allows = np.array(
        [pos not in _NOT_AFTER_PREPOSITION or tag[-1:] in ("G", "g") for *_, pos, tag in types]
    )
    twins = np.arange(len(types), dtype=np.uint32)
    for number, (text, lemma, _, tag) in enumerate(list(types)):
        if tag.upper() == "TO":
            twins[number] = len(types)
            types.append((text, lemma, "ADP", tag))
    before = np.flatnonzero(allows[ids[1:]])
    ids[before] = twins[ids[before]]


def _guess_spacing(
    types: Sequence[TokenType], ids: NDArray[np.uint32], spaces: NDArray[np.bool_]
) -> None:
    def where(test: Callable[[str, str], object]) -> NDArray[np.bool_]:
        return np.array([bool(test(text, tag)) for text, _, _, tag in types])[ids]

    closing = where(lambda text, tag: tag in ("HYPH", "''") or _CLOSING.fullmatch(text))
    opening = where(lambda text, tag: tag in ("HYPH", "``") or _OPENING.fullmatch(text))
    # Straight quotation marks open and close by turns within a paragraph.
    quotes = np.flatnonzero(where(lambda text, tag: text == '"' and tag not in ("``", "''")))
    paragraphs = np.searchsorted(np.flatnonzero(ids == PARAGRAPH_END), quotes)
    closes = (np.arange(len(quotes)) - np.searchsorted(paragraphs, paragraphs)) % 2 == 1
    closing[quotes[closes]] = True
    opening[quotes[~closes]] = True
    closing[:-1] |= closing[1:] & (ids[:-1] == SENTENCE_END)
    spaces &= ~opening
    spaces[:-1] &= ~closing[1:]
