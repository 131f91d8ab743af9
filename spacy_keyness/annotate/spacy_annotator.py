"""The annotator for any spaCy pipeline: nlp.pipe over paragraphs, on several cores."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from spacy_keyness.annotate.annotator import Advance
from spacy_keyness.annotate.fast.blas import one_blas_thread
from spacy_keyness.annotate.plans import Plan, cause_of
from spacy_keyness.annotate.workers import Workers
from spacy_keyness.errors import InputError
from spacy_keyness.running import batches_of
from spacy_keyness.text.docs import docs_to_tokens
from spacy_keyness.text.tokens import Tokens

if TYPE_CHECKING:
    from spacy.language import Language

# In characters. Sudachi, the Japanese segmenter, takes no more than 49,149 bytes at once.
LONGEST_PIECE = 10_000
BATCH_SIZE = 20_000
# A worker takes a second or two to load spaCy and the pipeline.
SECONDS_THAT_REPAY_WORKERS = 3.0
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
    def __init__(self, nlp: "Language", plan: Plan | None, jobs: int) -> None:
        """Workers load the pipeline by its plan, so without one all runs in this process."""
        self._nlp = nlp
        self._jobs = jobs if plan else 1
        self._workers = Workers(partial(_start_worker, plan))
        self._seconds_spent = 0.0
        self._characters_done = 0

    def annotate(self, texts: Sequence[str], advance: Advance) -> Tokens:
        pieces = [piece for number, text in enumerate(texts) for piece in _pieces(text, number)]
        batches = list(batches_of((piece.text for piece in pieces), len, BATCH_SIZE))
        left = sum(len(piece.text) for piece in pieces)
        parts = {}
        for number, tokens in self._workers.map(self._tag_here, batches):
            parts[number] = tokens
            size = sum(map(len, batches[number]))
            left -= size
            advance(size)
            self._start_workers_if_repaid(left)
        advance(sum(map(len, texts)) - sum(len(piece.text) for piece in pieces))
        tokens = Tokens.concatenate([parts[number] for number in range(len(batches))])
        return _join(tokens, pieces, len(texts))

    def close(self) -> None:
        self._workers.close()

    def _tag_here(self, texts: list[str]) -> Tokens:
        start = time.perf_counter()
        with one_blas_thread:
            tokens = _tag(self._nlp, texts)
        self._seconds_spent += time.perf_counter() - start
        self._characters_done += sum(map(len, texts))
        return tokens

    def _start_workers_if_repaid(self, characters_left: int) -> None:
        if characters_left and self._characters_done:
            # Past work counts too: many short calls suggest that more are coming.
            seconds = self._seconds_spent * (1 + characters_left / self._characters_done)
            self._workers.grow(min(int(seconds / SECONDS_THAT_REPAY_WORKERS), self._jobs - 1))


def _start_worker(plan: Plan | None) -> "partial[Tokens]":
    assert plan is not None
    from spacy_keyness.annotate.loading import load

    return partial(_tag, load(plan))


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
