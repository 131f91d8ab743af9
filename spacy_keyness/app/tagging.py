"""Tagging a corpus of the shelf, in another process, and what is known of it meanwhile."""

import asyncio
import os
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from spacy_keyness.app.apart import in_process
from spacy_keyness.app.limits import Refusal, explained
from spacy_keyness.app.shelf import Shelf
from spacy_keyness.app.uploads import files_in
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.loader import Loader, LoadOptions, names_saved_corpus
from spacy_keyness.corpus.storage.saved import corpus_writer
from spacy_keyness.corpus.storage.whole import source_state
from spacy_keyness.errors import InputError
from spacy_keyness.paths import CORPUS_SUFFIX, text_bytes
from spacy_keyness.version import VERSION

Install = Callable[[str, Callable[[str], None]], None]
"""Takes a pipeline's name, and a function to say what it is doing."""

_AT_ONCE = 2
_NEWS_SECONDS = 0.1


@dataclass
class Job:
    options: dict[str, Any]
    progress: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    task: "asyncio.Task[None]" = field(init=False)


class Tagging:
    def __init__(self, shelf: Shelf, install: Install | None, running: dict[str, Any]) -> None:
        """`running` are options of the command, such as `jobs`, that hold for every corpus."""
        self._shelf, self._install, self._running = shelf, install, running
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._checked: set[str] = set()
        self.jobs: dict[str, Job] = {}
        """Those under way, and those that failed."""
        self.characters: dict[str, int] = {}
        """How much text a corpus had in its latest preview."""

    def reading(self, id: str, options: dict[str, Any]) -> dict[str, Any]:
        """The page's options as the library takes them, on top of the command line's."""
        entry, folder = self._shelf.entry(id), self._shelf.folder(id)
        if "metadata" in options:
            if not (path := dict(files_in(folder / "files")).get(options["metadata"])):
                raise Refusal("--metadata is none of this corpus's files. Add it to them first.")
            options = options | {"metadata": str(path)}
        LoadOptions.of(options := entry.given | options)
        return options

    def plain(self, id: str, text: str) -> str:
        """A message with files named as they were dropped, and not by where we keep them."""
        files = str(self._shelf.folder(id) / "files")
        return text.replace(files + os.sep, "").replace(files, self._shelf.entry(id).name)

    async def refresh(self, id: str) -> None:
        """Once in a run, the user's own files are tagged again if they have changed."""
        if id in self._checked:
            return
        entry = self._shelf.entry(id)
        if entry.source and not entry.is_saved and Path(entry.source).exists():
            reading = self.reading(id, entry.options)
            now = await asyncio.to_thread(fingerprint_of, Path(entry.source), reading)
            if (now is None or now != entry.fingerprint) and id not in self._checked:
                self.start(id, entry.options)
        self._checked.add(id)

    def start(self, id: str, options: dict[str, Any]) -> None:
        if id in self.jobs and not self.jobs[id].error:
            raise Refusal("This corpus is being tagged. Wait, or cancel that first.", 409)
        source, reading = self._shelf.texts(id), self.reading(id, options)
        self._checked.add(id)
        job = self.jobs[id] = Job(options, {"done": 0, "total": None, "message": "Starting"})
        job.task = asyncio.create_task(self._run(id, job, source, reading))

    def cancel(self, id: str) -> None:
        if job := self.jobs.pop(id, None):
            job.task.cancel()

    async def _run(self, id: str, job: Job, source: Path, reading: dict[str, Any]) -> None:
        shelf = self._shelf
        try:
            with shelf.draft_folder() as draft:
                work = partial(tag, source, reading, self._running, draft / "tagged", self._install)
                async with self._turns:
                    made = await in_process(
                        draft, work, self.characters.get(id), listener=job.progress.update
                    )
                with shelf.changing(id) as entry:
                    # A new name, since questions may still be reading the old file.
                    entry.tagged = f"{secrets.token_hex(4)}{CORPUS_SUFFIX}"
                    (draft / "tagged").rename(shelf.folder(id) / entry.tagged)
                    entry.fingerprint, entry.docs, entry.words, notes = made
                    entry.options, entry.notes = job.options, [self.plain(id, it) for it in notes]
            del self.jobs[id]
        except Exception as error:
            job.error = str(explained(error))


def fingerprint_of(source: Path, reading: dict[str, Any]) -> str | None:
    from spacy_keyness.read.formats import BY_SUFFIX

    others = VERSION, sorted(reading.items())
    return source_state(source, LoadOptions.of(reading), BY_SUFFIX, others)


def tag(
    source: Path,
    reading: dict[str, Any],
    running: dict[str, Any],
    output: Path,
    install: Install | None,
    characters: int | None,
    tell: Callable[[dict[str, Any]], None],
) -> tuple[str | None, int, int, list[str]]:
    """Unlike `index`, it fills the cache, so that after an edit only that text is tagged."""
    if hasattr(os, "nice"):
        os.nice(5)  # Questions come first.
    total = characters or text_bytes([source])
    done, told = 0, 0.0

    def advance(more: int) -> None:
        nonlocal done, told
        done += more
        if done and time.monotonic() - told > _NEWS_SECONDS:
            told = time.monotonic()
            tell({"done": min(done, total or done), "total": total, "message": "Tagging"})

    def installing(name: str) -> None:
        assert install is not None
        install(name, lambda message: tell({"message": message}))

    tell({"total": total, "message": "Reading"})
    fingerprint = fingerprint_of(source, reading)
    defaults = running | {"progress": advance, "install": installing if install else None}
    notes: list[str] = []
    with Loader(LoadOptions.of(reading, defaults)) as loader:
        if names_saved_corpus(source):
            Corpus.load(source, loader).save(output)
        else:
            with corpus_writer(output) as writer:
                store = loader.store(source, notes, keep=writer.add_shard)
                tell({"done": total or done, "message": "Saving"})
                writer.finish(store)
    if not (corpus := Corpus.read(output)).words:
        raise InputError("The corpus has no words. Give it some text.")
    return fingerprint, len(corpus), corpus.words, notes + loader.notes.texts()
