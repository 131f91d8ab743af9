"""Any source of documents to a store: reading, tagging and building, each as far as it needs."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields as dataclass_fields
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict

from spacy_keyness.annotate.annotator import Advance
from spacy_keyness.annotate.corrections import correct_lemmas
from spacy_keyness.annotate.pipelines import Pipeline
from spacy_keyness.corpus.storage.builder import KeepShard, StoreBuilder
from spacy_keyness.corpus.storage.cache import cache_folder, cache_limit
from spacy_keyness.corpus.storage.saved import SUFFIX, CorpusFile, is_saved_corpus
from spacy_keyness.corpus.storage.store import Store
from spacy_keyness.corpus.tagging import Tagger
from spacy_keyness.errors import InputError, MissingModelError, OptionError, check_choice
from spacy_keyness.output.result import Result
from spacy_keyness.read.fields.spellings import with_one_spelling
from spacy_keyness.read.lists.entries import list_from_mapping, list_from_result
from spacy_keyness.read.objects import Documents, documents_in
from spacy_keyness.read.sources import read_documents, read_frequency_list
from spacy_keyness.read.types import (
    FrequencyList,
    ReadOptions,
    TaggedDocuments,
    TextDocument,
)
from spacy_keyness.running import Runner, all_cores
from spacy_keyness.version import VERSION

if TYPE_CHECKING:
    pass

FilePath = str | os.PathLike[str]

_LONGEST_FILE_NAME = 255


class LoadOptions(TypedDict, total=False):
    """How a source is read and tagged, and where the work runs. docs/python.md explains each."""

    text_column: str | None
    metadata: FilePath | None
    lines: bool
    encoding: str | None
    input_format: str | None
    skip_bad: bool
    date_order: str | None
    columns: str | None
    document_tag: str | None
    tagset: FilePath | None
    list_size: int | None
    model: FilePath | None
    lang: str | None
    config: FilePath | None
    tags: bool
    jobs: int | None
    cache: bool
    scheduler: Any
    progress: Advance | None
    install: Callable[[str], None] | None


def options_for(settings: type, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are fields of this dataclass."""
    return {
        field.name: options[field.name]
        for field in dataclass_fields(settings)
        if field.name in options
    }


class Loader:
    """Loads the sources of one run, with one pipeline between them."""

    def __init__(
        self, options: Mapping[str, Any], resume_folder: Path | None = None, pipeline: Any = None
    ) -> None:
        """`resume_folder` takes the newly tagged text, however much, in the cache's place.

        `pipeline` stands in for the one that the options name.
        """
        for name in options:
            check_choice("option", name, LoadOptions.__annotations__)
        if hasattr(options.get("model"), "pipe"):
            raise OptionError(
                "`model` is a name or a path. For your own, give nlp.pipe(texts) as the texts."
            )
        jobs = options.get("jobs")
        self.runner = Runner(all_cores() if jobs is None else jobs, options.get("scheduler"))
        self.notes: list[str] = []
        self._options = options
        self._reading = ReadOptions(**options_for(ReadOptions, options))
        self._pipeline = pipeline or Pipeline(**options_for(Pipeline, options))
        self._resume_folder = resume_folder
        self._tagger: Tagger | None = None
        if options.get("model") or options.get("config"):
            self._reading = replace(self._reading, lang=self._describe_pipeline()["lang"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._tagger is not None:
            self._tagger.close()

    def frequency_list(self, source: Any) -> FrequencyList | None:
        _check_not_text(source)
        if isinstance(source, FrequencyList):
            return source
        if isinstance(source, Result):
            return list_from_result(source.table, source.meta)
        if isinstance(source, Mapping):
            return list_from_mapping(source, "the counts")
        if is_path(source) and not names_saved_corpus(source):
            listed = read_frequency_list(source, self._reading, self.notes)
            if listed is not None and listed.size == self._reading.list_size:
                # One size cannot be that of two lists.
                self._reading = replace(self._reading, list_size=None)
            return listed
        return None

    def store(self, source: Any, keep: KeepShard | None = None) -> Store:
        """The source's documents. Shards that are built go to `keep`, if it is given."""
        _check_not_text(source)
        if names_saved_corpus(source):
            return CorpusFile(Path(source)).store()
        if is_path(source) or hasattr(source, "columns"):
            return self.build(read_documents(source, self._reading, self.notes), keep)
        return self.build(self.documents(source), keep)

    def documents(self, items: Any, fields: Any = None) -> Documents:
        return documents_in(items, fields, self._reading, self.notes)

    def build(self, documents: Documents, keep: KeepShard | None = None) -> Store:
        builder = StoreBuilder(keep)
        formats: dict[str, None] = {}
        contractions: set[tuple[str, ...]] = set()
        lang = self._reading.lang
        for batch in self._tagged(documents):
            tokens = batch.tokens
            lang = batch.lang or lang
            if batch.format in ("docs", "docbin"):
                tokens = replace(tokens, types=correct_lemmas(tokens.types, lang or "en"))
            builder.add(batch.fields, tokens)
            formats[batch.format] = None
            contractions.update(batch.contractions)
        pipeline = self._tagger.description if self._tagger and "text" in formats else {}
        made_by = {"source": ",".join(formats), "spacy_keyness": VERSION}
        split = {"contractions": sorted(map(list, contractions))} if contractions else {}
        store = builder.finish({**pipeline, **made_by, **split, "lang": lang})
        return replace(store, fields=with_one_spelling(store.fields, self.notes))

    def _tagged(self, documents: Documents) -> Iterator[TaggedDocuments]:
        items: Iterable[Any] = documents
        for is_raw, run in groupby(items, lambda item: isinstance(item, TextDocument)):
            if not is_raw:
                yield from run
                continue
            tagger = self._tagger = self._tagger or self._new_tagger()
            yield from tagger.tag(run)
            if tagger.cache.write_error and tagger.cache.write_error not in self.notes:
                self.notes.append(tagger.cache.write_error)

    def _describe_pipeline(self) -> dict[str, str]:
        tried = set()
        while True:  # a config may name several pipelines
            try:
                return self._pipeline.describe()
            except MissingModelError as error:
                if not (install := self._options.get("install")) or error.model in tried:
                    raise
                tried.add(error.model)
                install(error.model)

    def _new_tagger(self) -> Tagger:
        folders = [cache_folder()] if self._options.get("cache", True) else []
        limit: int | None = cache_limit()
        if self._resume_folder is not None:
            folders, limit = [self._resume_folder, *folders], None
        advance = self._options.get("progress") or (lambda characters: None)
        return Tagger(
            self._pipeline, self._describe_pipeline(), self.runner, folders, limit, advance
        )


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _check_not_text(source: Any) -> None:
    if isinstance(source, str) and (
        "\n" in source or any(len(name) > _LONGEST_FILE_NAME for name in re.split(r"[\\/]", source))
    ):
        raise InputError(
            f"{source[:40]!r}... is not a path. In Python, give texts in a list: [text]"
        )


def names_saved_corpus(source: Any) -> bool:
    if not is_path(source):
        return False
    path = Path(source)
    try:
        return (path.suffix == SUFFIX and path.is_file()) or is_saved_corpus(path)
    except OSError:
        return False  # the reader says what is wrong with the path
