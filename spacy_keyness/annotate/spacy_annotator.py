"""The annotator for any spaCy pipeline: nlp.pipe over paragraphs."""

import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from spacy_keyness.annotate.fast.blas import one_blas_thread
from spacy_keyness.annotate.plans import cause_of
from spacy_keyness.errors import InputError
from spacy_keyness.running import batches_of
from spacy_keyness.text.docs import docs_to_tokens
from spacy_keyness.text.tokens import Tokens

if TYPE_CHECKING:
    from spacy.language import Language

# In characters. Sudachi, the Japanese segmenter, takes no more than 49,149 bytes at once.
LONGEST_PIECE = 10_000
BATCH_SIZE = 20_000
# spaCy's tokenizer caches nothing inside a memory zone, so the first words are learnt outside.
STRINGS_KEPT = 300_000

_LAST_SENTENCE_END = re.compile(r""".*(?:[.!?]["')]?(?= )|[。！？]++[」』"）]*+)""")
_LAST_PAUSE = re.compile(r".*(?:[^ ](?= )|[，、；：])")


class Piece(NamedTuple):
    """A paragraph, or a part of one that is too long to tag at once."""

    text: str
    document: int
    follower: str
    """What comes next in the text: "\\n" ends the paragraph, " " and "" do not."""


class SpacyAnnotator:
    task_size, is_threaded = 2 * BATCH_SIZE, False

    def __init__(self, nlp: "Language") -> None:
        self._nlp = nlp

    def annotate(self, texts: Sequence[str], threads: int = 1) -> Tokens:
        pieces = [piece for number, text in enumerate(texts) for piece in _pieces(text, number)]
        batches = batches_of((piece.text for piece in pieces), len, BATCH_SIZE)
        with one_blas_thread:
            tokens = Tokens.concatenate([_tag(self._nlp, batch) for batch in batches])
        return _join(tokens, pieces, len(texts))


def _tag(nlp: "Language", texts: list[str]) -> Tokens:
    try:
        with nlp.memory_zone() if len(nlp.vocab.strings) > STRINGS_KEPT else nullcontext():
            return docs_to_tokens(list(nlp.pipe(texts)))[0]
    except Exception as error:
        raise InputError(
            f"The spaCy pipeline failed at or shortly after the text {texts[0][:40]!r}: "
            f"{cause_of(error)}"
        ) from error


def _pieces(text: str, document: int) -> Iterator[Piece]:
    for paragraph in filter(None, text.split("\n")):
        start = 0
        while len(paragraph) - start > LONGEST_PIECE:
            window = (paragraph, start + LONGEST_PIECE // 2, start + LONGEST_PIECE)
            cut = _LAST_SENTENCE_END.match(*window) or _LAST_PAUSE.match(*window)
            end = cut.end() if cut else start + LONGEST_PIECE
            follower = " " if paragraph[end] == " " else ""
            yield Piece(paragraph[start:end], document, follower)
            start = end + len(follower)
        yield Piece(paragraph[start:], document, "\n")


def _join(tokens: Tokens, pieces: list[Piece], documents: int) -> Tokens:
    """Documents from tokens that have a document, and so a paragraph's end, for each piece."""
    followers = np.array([piece.follower for piece in pieces], "U1")
    ends = np.cumsum(tokens.lengths) - 1
    was_cut = (followers != "\n") & (tokens.lengths > 0)
    tokens.spaces[ends[was_cut] - 1] = followers[was_cut] == " "
    is_kept = np.ones(len(tokens.ids), np.bool_)
    is_kept[ends[was_cut]] = False
    tokens = tokens.only(is_kept)
    owners = np.array([piece.document for piece in pieces], np.int64)
    return replace(tokens, lengths=np.bincount(owners, tokens.lengths, documents).astype(np.int64))
