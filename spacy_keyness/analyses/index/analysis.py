"""Saving a corpus as it is tagged."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy_keyness.analyses.info.analysis import InfoMeta, info
from spacy_keyness.analyses.run import Question
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.loader import names_saved_corpus
from spacy_keyness.corpus.opening import CorpusOptions
from spacy_keyness.corpus.storage.cache import cache_files
from spacy_keyness.corpus.storage.saved import check_replaceable, corpus_writer
from spacy_keyness.errors import InputError, KeynessError, OptionError
from spacy_keyness.options import OUTPUT, option, takes
from spacy_keyness.output.result import Result
from spacy_keyness.paths import FilePath, remove_drafts, user_path
from spacy_keyness.terms.search.opener import Opener


class IndexOptions(Question, CorpusOptions, panel=OUTPUT):
    """Tag a corpus once, into a file that every command opens at once."""

    EVERYDAY = ("output", "metadata", "model", "tags", "parse")
    EXAMPLES = ("speeches/ -o speeches.keyness",)

    output: FilePath = option(
        "The file to write.", "NAME.keyness", kw_only=False, flags=("-o", "--output"), path="output"
    )


@takes(IndexOptions)
def index(options: IndexOptions) -> Result[InfoMeta]:
    """Tag a corpus into one file that every analysis opens at once, and describe it.

    Shards are written as they are tagged, so memory stays bounded. After an interruption, the same
    call goes on from the last batch that was tagged.
    """
    corpus, path = options.corpus, user_path(options.output)
    check_replaceable(path)
    notes: list[str] = []
    with _resumable(path) as resume_folder, Opener(options, resume_folder) as loader:
        is_whole = not (options.where or options.containing or options.dedupe)
        if not is_whole or isinstance(corpus, Corpus) or names_saved_corpus(corpus):
            chosen = loader.texts(corpus)
            loader.refuse_unheeded()
            chosen.save(path)
        else:
            with corpus_writer(path) as writer:
                store = loader.store(corpus, notes, keep=writer.add_shard)
                if not store.layout["words"].sum():
                    raise InputError("The corpus has no words. Give it some text.")
                loader.refuse_unheeded()
                writer.finish(store)
    described = info(path)
    described.meta["notes"] += notes + loader.notes.texts()
    return described


@contextmanager
def _resumable(path: Path) -> Iterator[Path]:
    """The folder for what is tagged on the way to this output. One run at a time has it."""
    from filelock import FileLock, Timeout

    folder = path.with_name(f".{path.name}.resume")
    lock = FileLock(folder / "lock", blocking=False)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        folder.mkdir(0o700, exist_ok=True)
        lock.acquire()
    except Timeout:
        message = f"Another run is writing {path}. Wait for it, or choose another name."
        raise InputError(message) from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another path.") from None
    is_done = False
    try:
        remove_drafts(path)
        yield folder
        is_done = True
    except KeynessError as error:
        if not cache_files(folder):
            raise
        kind = OptionError if isinstance(error, OptionError) else InputError
        raise kind(f"{error} What was tagged waits in {folder} for the next run.") from None
    finally:
        lock.release()
        if is_done or not cache_files(folder):
            shutil.rmtree(folder, ignore_errors=True)
