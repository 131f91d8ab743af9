"""Raw documents to tokens, a batch at a time: from the cache where it can, else by the pipeline."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np

from spacy_keyness.annotate.annotator import Advance
from spacy_keyness.annotate.pipelines import Pipeline
from spacy_keyness.annotate.team import Team
from spacy_keyness.corpus.foreign import LanguageCheck
from spacy_keyness.corpus.storage.cache import Cache, text_key
from spacy_keyness.errors import InputError
from spacy_keyness.read.types import Fields, TaggedDocuments, TextDocument
from spacy_keyness.running import Runner, batches_of
from spacy_keyness.text.corrections import correct_lemmas
from spacy_keyness.text.normalise import check_runs, even_out
from spacy_keyness.text.tokens import Tokens

BATCH_CHARACTERS = 6_000_000
"""About a million tokens: what an interruption can lose, and what a cluster's worker gets."""


class Tagger:
    """Loads its pipeline only when there is text that no cache holds."""

    def __init__(
        self,
        pipeline: Pipeline,
        description: dict[str, str],
        runner: Runner,
        cache_folders: Sequence[Path],
        cache_limit: int | None,
        advance: Advance,
    ) -> None:
        self.description = description
        self.cache = Cache(self.description["fingerprint"], cache_folders, cache_limit)
        self._pipeline = pipeline
        self._runner = runner
        self._advance = advance
        self._team = Team(pipeline, runner.jobs, advance)

    def close(self) -> None:
        self._team.close()

    def tag(
        self, documents: Iterable[TextDocument], check: LanguageCheck
    ) -> Iterator[TaggedDocuments]:
        lang = self.description["lang"]
        evened = ((document.fields, even_out(document.text)) for document in documents)
        cut = partial(batches_of, evened, lambda pair: len(pair[1]) + 1)
        # After a short first batch, workers start sooner and go on while dictionaries load.
        batches = chain(islice(cut(BATCH_CHARACTERS // 3), 1), cut(BATCH_CHARACTERS))
        waiting = deque[tuple[list[Fields], list[str], list[int], list[tuple[list[int], Tokens]]]]()

        def unseen_texts() -> Iterator[list[str]]:
            for batch in batches:
                texts = [text for _, text in batch]
                fields = check.marked([given for given, _ in batch], texts)
                keys = [text_key(text) for text in texts]
                found = self.cache.find(keys)
                seen = {index for indices, _ in found for index in indices}
                unseen = [index for index in range(len(keys)) if index not in seen]
                for index in unseen:
                    check_runs(texts[index], lang, f"The document {fields[index]['id']}")
                self._advance(sum(len(texts[index]) for index in seen))
                waiting.append((fields, keys, unseen, found))
                yield [texts[index] for index in unseen]

        for tagged in self._annotate(unseen_texts()):
            fields, keys, unseen, found = waiting.popleft()
            if unseen:
                self.cache.add([keys[index] for index in unseen], tagged)
                found.append((unseen, tagged))
            order = np.argsort([index for indices, _ in found for index in indices])
            tokens = Tokens.concatenate([tokens for _, tokens in found]).take(order)
            tokens = replace(tokens, types=correct_lemmas(tokens.types, lang))
            yield TaggedDocuments(fields, tokens, "text", lang)

    def _annotate(self, batches: Iterable[list[str]]) -> Iterator[Tokens]:
        if self._runner.scheduler is None:
            yield from self._team.annotate(batches)
            return
        job = (self._pipeline, self.description)
        for tokens, characters in self._runner.map(_annotate_on_worker, job, batches):
            self._advance(characters)
            yield tokens


class _WorkerState(threading.local):
    fingerprint: str | None = None
    team: Team


_worker = _WorkerState()


def _annotate_on_worker(
    job: tuple[Pipeline, dict[str, str]], texts: list[str]
) -> tuple[Tokens, int]:
    pipeline, expected = job
    if not texts:
        return Tokens.concatenate([]), 0
    if _worker.fingerprint != expected["fingerprint"]:
        found = pipeline.describe()
        for key in ("model_version", "spacy", "components"):
            if found[key] != expected[key]:
                raise InputError(
                    f"A worker has {key} {found[key]}, and this machine {expected[key]}. "
                    "Install the same versions on all of them."
                )
        _worker.team = Team(pipeline, 1, lambda characters: None)
        _worker.fingerprint = expected["fingerprint"]
    (tokens,) = _worker.team.annotate([texts])
    return tokens, sum(map(len, texts))
