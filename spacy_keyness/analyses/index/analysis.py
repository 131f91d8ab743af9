"""Tag once and keep it: `index`, `info` and `cache`."""

import glob
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

import polars as pl

from spacy_keyness.analyses.run import Run, Source, with_words
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.loader import FilePath, Loader, LoadOptions, names_saved_corpus
from spacy_keyness.corpus.select import Conditions, groups_of, parse_conditions
from spacy_keyness.corpus.storage.cache import cache_files, cache_folder, cache_limit, shrink_cache
from spacy_keyness.corpus.storage.saved import check_replaceable, corpus_writer
from spacy_keyness.errors import InputError, KeynessError, OptionError
from spacy_keyness.output.result import Result
from spacy_keyness.paths import UNFINISHED
from spacy_keyness.read.types import FrequencyList
from spacy_keyness.text.tokens import WORD

_FIELD_SCHEMA = {"field": pl.String, "docs": pl.Int64, "distinct": pl.Int64, "values": pl.String}
_VALUES_LISTED = 6


def index(
    corpus: Source, output: FilePath, *, where: Conditions = None, **options: Unpack[LoadOptions]
) -> Result:
    """Tag a corpus into one file that every analysis opens at once, and describe it.

    Shards are written as they are tagged, so memory stays bounded. After an interruption, the same
    call goes on from the last batch that was tagged.
    """
    path = Path(output)
    check_replaceable(path)
    conditions = parse_conditions(where)
    with _resumable(path) as resume_folder, Loader(options, resume_folder) as loader:
        if conditions or isinstance(corpus, Corpus) or names_saved_corpus(corpus):
            with_words(Corpus.load(corpus, loader).where(where), "corpus").save(path)
        else:
            with corpus_writer(path) as writer:
                store = loader.store(corpus, keep=writer.add_shard)
                if not store.layout["words"].sum():
                    raise InputError("The corpus has no words. Give it some text.")
                writer.finish(store)
    described = info(path)
    described.meta["notes"] += loader.notes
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
        raise InputError(
            f"Another run is writing {path}. Wait for it, or choose another name."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another path.") from None
    is_done = False
    try:
        for draft in path.parent.glob(f".{glob.escape(path.name)}.????????{UNFINISHED}"):
            draft.unlink()  # left by a run that was killed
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


def info(corpus: Source, *, where: Conditions = None, **options: Unpack[LoadOptions]) -> Result:
    """What a corpus or frequency list holds: its size, how it was made, and its fields."""
    with Run("info", options, LoadOptions) as run:
        source = run.corpus_or_list(corpus, where)
        if isinstance(source, FrequencyList):
            sizes = {"words": source.size, "docs": None, "types": len(source.counts)}
            meta = {"corpus": source.name, **sizes, "partial": source.partial}
            return run.result(pl.DataFrame(schema=_FIELD_SCHEMA), meta, dict(source.counting), None)
        store = source.store
        forms = store.types["text"]
        is_whole = len(source) == len(store.layout)
        forms = forms.filter((store.kinds == WORD) & (is_whole or source.type_counts() > 0))
        meta = {
            "corpus": source.name,
            "words": source.words,
            "docs": len(source),
            "types": forms.str.to_lowercase().n_unique(),
            "has_lemmas": source.settings["has_lemmas"],
            "has_pos": source.settings["has_pos"],
        }
        rows = [_field_row(source.fields, name) for name in source.fields.columns]
        table = pl.DataFrame(rows, _FIELD_SCHEMA, orient="row")
        return run.result(table, meta, {"where": where}, source)


def _field_row(fields: pl.DataFrame, name: str) -> tuple[str, int, int, str]:
    values, _ = groups_of(fields, name)
    listed = ", ".join(values) if len(values) <= _VALUES_LISTED else f"{values[0]} ... {values[-1]}"
    return name, fields[name].count(), len(values), listed


def cache(*, clear: bool = False) -> Result:
    """Where the cache of tagged text is, and how large. `clear` empties it first."""
    folder = cache_folder()
    if clear:
        shrink_cache(folder, 0)
    files = cache_files(folder)
    row = {
        "folder": str(folder),
        "files": len(files),
        "bytes": sum(status.st_size for _, status in files),
        "limit": cache_limit(),
    }
    return Result(pl.DataFrame([row]), {"analysis": "cache", **row, "notes": []})
