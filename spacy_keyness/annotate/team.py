"""Shares the tagging of batches of texts between this process and some workers.

A third of the fast tagger's work is Python, which threads cannot share. With workers, the next
batch is also tagged while this process reads, mends and stores.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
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
    tasks: list[int]
    """The numbers that they have among the workers."""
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
        """Each batch's documents. Two batches are read ahead."""
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            hired_for = chain(map(self._hire_for, batches), [()])
            given = (self._give(texts, not following) for texts, following in pairwise(hired_for))
            for batch, _ in pairwise(chain(given, [None])):
                assert batch is not None
                yield self._gather(batch)
            on_failure.pop_all()

    def _hire_for(self, texts: Sequence[str]) -> Sequence[str]:
        """Workers that start now load the pipeline while this process does."""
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

    def _give(self, texts: Sequence[str], is_last: bool) -> _Batch:
        if not texts:
            return _Batch([], [])
        self._annotator = self._annotator or self._pipeline.open()
        processes = len(self._workers) + 1
        sizes = _sizes(sum(map(len, texts)), self._annotator.task_size, processes * is_last)
        tasks, pieces = _cut(texts, sizes)
        self._advance(sum(pieces) - len(pieces))  # the line breaks at the cuts
        threads = -(-self._jobs // processes)
        numbers = [
            self._workers.submit(_Task(task, threads), partial(self._advance, sum(map(len, task))))
            for task in tasks
        ]
        return _Batch(numbers, pieces)

    def _gather(self, batch: _Batch) -> Tokens:
        tokens = Tokens.concatenate(
            [self._workers.result(it, self._tag_here) for it in batch.tasks]
        )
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


def _sizes(left: int, usual: int, ending_together: int) -> Iterator[int]:
    """The last tasks of several processes shrink, so that none waits long for another."""
    while True:
        share = left // (2 * ending_together) if ending_together > 1 else usual
        yield (size := max(min(share, usual), usual // 6))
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
