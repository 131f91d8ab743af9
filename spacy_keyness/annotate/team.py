"""Shares the tagging of batches of texts between this process and some workers.

A third of the fast tagger's work is Python, which threads cannot share. With workers, the next
batch is also tagged while this process reads, mends and stores.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from spacy_keyness.annotate.annotator import Advance, Annotator
from spacy_keyness.annotate.pipelines import Pipeline
from spacy_keyness.annotate.workers import Workers
from spacy_keyness.arrays import offsets_of, sum_stretches
from spacy_keyness.text.tokens import Tokens

# A worker takes a second or two to load spaCy and the pipeline.
SECONDS_THAT_REPAY_A_WORKER = 2.0
# No pipeline that tags is faster, so this much is known before one is loaded.
_CHARACTERS_A_SECOND = 1_000_000
MOST_THREADED_PROCESSES = 4
"""Each has its own tables of words, so further cores go to threads."""


class _Task(NamedTuple):
    texts: list[str]
    threads: int


class _Batch(NamedTuple):
    tasks: list[tuple[Future, int]]
    """Each with its number of characters."""
    pieces: list[int]
    """How many texts of those tasks make up each document."""


class Team:
    """Loads its pipeline only when there is text to tag."""

    def __init__(self, pipeline: Pipeline, jobs: int, advance: Advance) -> None:
        """What stands in for a `Pipeline` cannot be loaded elsewhere, and so has no workers."""
        self._pipeline, self._jobs, self._advance = pipeline, jobs, advance
        self._can_share = isinstance(pipeline, Pipeline)
        self._workers = Workers(partial(_start_worker, pipeline))
        self._annotator: Annotator | None = None
        self._characters_given = self._characters_here = 0
        self._seconds_here = 0.0

    def close(self) -> None:
        self._workers.close()

    def annotate(self, batches: Iterable[Sequence[str]]) -> Iterator[Tokens]:
        """Each batch's documents. The next batch is read, and under way, before one is given."""
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            hired_for = map(self._hire_for, batches)
            # Workers that start before this process loads the pipeline are ready when it is.
            in_sight = list(islice(hired_for, 0 if self._annotator else 2))
            given = map(self._give, chain(in_sight, hired_for))
            for batch, _ in pairwise(chain(given, [None])):
                assert batch is not None
                yield self._gather(batch)
            on_failure.pop_all()

    def _hire_for(self, texts: Sequence[str]) -> Sequence[str]:
        self._characters_given += sum(map(len, texts))
        self._hire()
        return texts

    def _hire(self) -> None:
        if not self._can_share:
            return
        # Past work counts too: many short calls suggest that more are coming.
        seconds = self._characters_given * self._pipeline.tags / _CHARACTERS_A_SECOND
        if self._characters_here:
            seconds = self._seconds_here * self._characters_given / self._characters_here
        is_threaded = self._annotator is None or self._annotator.is_threaded
        processes = min(self._jobs, MOST_THREADED_PROCESSES) if is_threaded else self._jobs
        self._workers.grow(min(int(seconds / SECONDS_THAT_REPAY_A_WORKER), processes - 1))

    def _give(self, texts: Sequence[str]) -> _Batch:
        if not texts:
            return _Batch([], [])
        self._annotator = self._annotator or self._pipeline.open()
        processes = len(self._workers) + 1
        sizes = _sizes(sum(map(len, texts)), self._annotator.task_size, processes)
        tasks, pieces = _cut(texts, sizes)
        self._advance(sum(pieces) - len(pieces))  # the line breaks at the cuts
        threads = -(-self._jobs // processes)
        futures = [self._workers.submit(_Task(task, threads)) for task in tasks]
        return _Batch([*zip(futures, (sum(map(len, it)) for it in tasks), strict=True)], pieces)

    def _gather(self, batch: _Batch) -> Tokens:
        parts = []
        for future, characters in batch.tasks:
            parts.append(self._workers.result(future, self._tag_here))
            self._advance(characters)
        tokens = Tokens.concatenate(parts)
        offsets = offsets_of(np.array(batch.pieces, np.int64))
        return replace(tokens, lengths=sum_stretches(tokens.lengths, offsets))

    def _tag_here(self, task: _Task) -> Tokens:
        assert self._annotator is not None
        start = time.perf_counter()
        tokens = self._annotator.annotate(*task)
        self._seconds_here += time.perf_counter() - start
        self._characters_here += sum(map(len, task.texts))
        self._hire()
        return tokens


def _start_worker(pipeline: Pipeline) -> "partial[Tokens]":
    return partial(_tag, pipeline.open())


def _tag(annotator: Annotator, task: _Task) -> Tokens:
    return annotator.annotate(*task)


def _sizes(left: int, usual: int, processes: int) -> Iterator[int]:
    """A batch's last tasks shrink, so that no process waits long for another."""
    while True:
        yield (size := max(min(-(-left // processes), usual), usual // 6))
        left -= size


def _cut(texts: Sequence[str], sizes: Iterator[int]) -> tuple[list[list[str]], list[int]]:
    """Tasks of whole paragraphs, and the number of pieces of each text."""
    tasks: list[list[str]] = []
    pieces, room = [], 0
    for text in texts:
        start = count = 0
        while start <= len(text):
            if room <= 0:
                tasks.append([])
                room = next(sizes)
            end = text.find("\n", start + room)
            end = len(text) if end < 0 else end
            tasks[-1].append(text[start:end])
            room -= end + 1 - start
            start, count = end + 1, count + 1
        pieces.append(count)
    return tasks, pieces
