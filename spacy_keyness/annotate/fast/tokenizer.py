"""Tokens without tags, and the part of an annotator that the fast tagger shares."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np
from spacy.language import Language
from spacy.tokenizer import Tokenizer

from spacy_keyness.annotate.annotator import Annotator
from spacy_keyness.annotate.fast.architecture import spacy_class
from spacy_keyness.annotate.fast.chunks import Chunks, Tokenized, renumber
from spacy_keyness.annotate.fast.splitting import Splitter, text_of
from spacy_keyness.text.tokens import BOUNDARY_TYPES, PARAGRAPH_END, Tokens

MAX_REMEMBERED = 400_000
"""With more entries than this in its tables, an annotator starts the next task afresh."""


def tokenizing_annotator(nlp: Language) -> Annotator | None:
    """An annotator that gives tokens alone, or None if the tokenizer is not the rule-based one."""
    splitter = splitter_for(nlp)
    return None if splitter is None else TokenizingAnnotator(splitter)


def splitter_for(nlp: Language) -> Splitter | None:
    if spacy_class(nlp.tokenizer) is not Tokenizer:
        return None
    splitter = Splitter(nlp.tokenizer)
    texts = (text_of(word) for words in splitter.specials.values() for word in words)
    # A special case may make a token of white space, which token columns cannot hold.
    return splitter if all(text and text == text.strip() for text in texts) else None


class TokenizingAnnotator:
    task_size, is_threaded = 6_000_000, True

    def __init__(self, splitter: Splitter) -> None:
        self._splitter = splitter
        self._chunks = Chunks(splitter)

    def annotate(self, texts: Sequence[str], threads: int = 1) -> Tokens:
        if self._remembered() > MAX_REMEMBERED:
            self._forget()
        try:
            return self._columns(self._chunks.tokenize(texts), threads)
        except BaseException:
            # An interruption may have come between two tables that must agree.
            self._forget()
            raise

    def _remembered(self) -> int:
        return self._chunks.size

    def _forget(self) -> None:
        old, self._chunks = self._chunks, Chunks(self._splitter)
        old.clear()

    def _columns(self, tokenized: Tokenized, threads: int) -> Tokens:
        used, ids = renumber(tokenized.codes >> 1, PARAGRAPH_END + 1)
        ids += (ids != PARAGRAPH_END) * np.uint32(len(BOUNDARY_TYPES) - 1)
        texts, blank = map(text_of, map(self._chunks.words.__getitem__, used[1:])), repeat("")
        types = [*BOUNDARY_TYPES, *zip(texts, blank, blank, blank, strict=False)]
        return Tokens(types, ids, tokenized.spaces, tokenized.lengths)
