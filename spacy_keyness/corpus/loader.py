"""Any source of documents to a store: reading, tagging and building, each as far as it needs."""

import gc
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from spacy_keyness.annotate.annotator import Advance
from spacy_keyness.annotate.pipelines import Pipeline
from spacy_keyness.corpus.foreign import LanguageCheck
from spacy_keyness.corpus.storage.builder import KeepShard, StoreBuilder
from spacy_keyness.corpus.storage.cache import cache_folder, cache_limit
from spacy_keyness.corpus.storage.saved import CorpusFile, is_saved_corpus
from spacy_keyness.corpus.storage.store import Store
from spacy_keyness.corpus.storage.upgrading import upgraded
from spacy_keyness.corpus.tagging import Tagger
from spacy_keyness.errors import InputError, MissingModelError, OptionError
from spacy_keyness.notes import Notes
from spacy_keyness.options import RUNNING, option
from spacy_keyness.output.result import Result
from spacy_keyness.paths import CORPUS_SUFFIX, FilePath, is_path, user_path
from spacy_keyness.read.fields.redating import check_date_column, redated
from spacy_keyness.read.fields.spellings import with_one_spelling
from spacy_keyness.read.log import Account, Log
from spacy_keyness.read.options import ReadOptions
from spacy_keyness.read.types import Documents, TaggedDocuments, TextDocument
from spacy_keyness.running import Runner, all_cores
from spacy_keyness.text.corrections import Corrector
from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.text.languages import UNKNOWN, without_region
from spacy_keyness.text.sentences import with_sentences
from spacy_keyness.text.tokens import SENTENCE_END
from spacy_keyness.version import VERSION

_LONGEST_FILE_NAME = 255
_OBJECTS_A_COLLECTION = 200_000
_SENTENCE_MAKERS = frozenset(("parser", "senter", "sentencizer"))


class LoadOptions(Pipeline, ReadOptions, panel=RUNNING):
    """How a source is read and tagged, and where the work runs."""

    jobs: int | None = option("Cores to use. Usually all.", "N", default=None, least=1)
    cache: bool = option("Keep tagged text for the next run, and use what is kept.", default=True)
    scheduler: Any = option("Tag and count on this Dask cluster.", "ADDRESS", default=None)
    progress: Advance | None = option("", default=None)
    install: Callable[[str], None] | None = option("", default=None)


class Loader:
    """Loads the sources of one run, with one pipeline between them.

    At the end of its `with` block, it refuses an option that none of the sources had a use for.
    """

    def __init__(
        self, options: LoadOptions, resume_folder: Path | None = None, pipeline: Any = None
    ) -> None:
        """`resume_folder` takes the newly tagged text, however much, in the cache's place.

        `pipeline` stands in for the one that the options name.
        """
        self.options = options
        self.runner = Runner(options.jobs or all_cores(), options.scheduler)
        self.notes = Notes()
        self.choices: dict[object, list[str]] = {}
        """What was decided in reading each source, where it changes a count."""
        self._pipeline = pipeline or options.part(Pipeline, parse=options.parse or self.needs_trees)
        self._resume_folder = resume_folder
        self._tagger: Tagger | None = None
        self._heeded: set[str] = set()
        self._reading: ReadOptions = options
        if self.needs_trees and not options.tags:
            raise OptionError("This needs trees, and --no-tags finds none. Leave it out.")
        if options.model or options.config:
            self._reading = options.part(ReadOptions, lang=self._describe_pipeline()["lang"])

    @property
    def needs_trees(self) -> bool:
        """An analysis asks for them by a property of its options. Raw text is then parsed."""
        return getattr(self.options, "needs_trees", False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *details: object) -> None:
        if self._tagger is not None:
            self._tagger.close()
        if error is None:
            self.refuse_unheeded()

    def refuse_unheeded(self) -> None:
        unheeded = sorted(self.options.named - self._heeded)
        if "list_size" in unheeded:
            reason = "on texts, or on a list that states its own size. Leave it out."
            self.options.refuse("list_size", reason=reason)
        if "split" in unheeded:
            reason = "here: it matches nothing in any file of running text. Correct it."
            self.options.refuse("split", reason=reason)
        tagging = [name for name in unheeded if name in Pipeline.declared]
        reason = "on what is tagged or counted already, in another way."
        self.options.refuse(*tagging, reason=f"{reason} Leave it out, or give the raw text.")
        reading = [name for name in unheeded if name in ReadOptions.declared]
        self.options.refuse(*reading, reason="on this kind of input. Leave it out.")

    def frequency_list(self, source: Any) -> FrequencyList | None:
        _check_not_text(source)
        # The readers take a while to load, and a saved or cached corpus needs none.
        if names_saved_corpus(source) or (is_path(source) and user_path(source).is_dir()):
            return None
        from spacy_keyness.read.lists.entries import list_from_result
        from spacy_keyness.read.lists.mappings import list_from_mapping
        from spacy_keyness.read.sources import read_frequency_list

        listed = source if isinstance(source, FrequencyList) else None
        if isinstance(source, Result):
            listed = list_from_result(source.table, source.meta)
        elif isinstance(source, Mapping):
            listed = list_from_mapping(source, "the counts")
        elif is_path(source):
            account = Account(heeded=self._heeded)
            listed = read_frequency_list(source, self._reading, account)
            self.notes.add_private(account.notes)
            self.choices[source] = account.choices
            if listed is not None and listed.size == self._reading.list_size:
                # One size cannot be that of two lists.
                self._reading = self._reading.part(ReadOptions, list_size=None)
                self._heeded.add("list_size")
        if listed is not None:
            self._heed_agreeing(listed.counting)
        return listed

    def store(
        self, source: Any, notes: list[str], fields: Any = None, keep: KeepShard | None = None
    ) -> Store:
        """The source's documents. Shards that are built go to `keep`, if it is given."""
        _check_not_text(source)
        if names_saved_corpus(source):
            return self.taken_over(upgraded(CorpusFile(user_path(source)).store()))
        # What --skip-bad leaves out may be readable next time.
        if is_path(source) and self.options.cache and not (keep or self.options.skip_bad):
            store = self._cached(source, notes)
        else:
            store = self._read(source, notes, fields, keep)
        self._heed_date_column(store)
        self._heed_agreeing(store.settings)
        return store

    def _cached(self, source: FilePath, notes: list[str]) -> Store:
        from spacy_keyness.corpus.storage.whole import Built, WholeEntry

        given = {
            name: value
            for name, known in (ReadOptions.declared | Pipeline.declared).items()
            if not known.is_default(value := getattr(self.options, name))
        }
        # What one source has heeded, the next is free to ignore.
        others = given, sorted(self._heeded & given.keys()), self._pipeline.values()
        entry = WholeEntry(source, self._reading.part(ReadOptions), others)
        built = entry.find(lambda: self._describe_pipeline()["fingerprint"])
        if built is None:
            own_notes: list[str] = []
            store = self._read(source, own_notes, None, None)
            built = Built(store, own_notes, sorted(self._heeded & given.keys()))
            if not (self._tagger and self._tagger.cache.write_error):
                built = built._replace(store=entry.keep(built))
        notes += built.notes
        self._heeded.update(built.heeded)
        return built.store

    def _read(self, source: Any, notes: list[str], fields: Any, keep: KeepShard | None) -> Store:
        from spacy_keyness.read.objects import documents_in
        from spacy_keyness.read.sources import read_documents

        account = Account(notes, self._heeded)
        if is_path(source) or hasattr(source, "columns"):
            documents = read_documents(source, self._reading, account)
        else:
            documents = documents_in(source, fields, self._reading, account)
        with _rare_collections():
            store = self._build(documents, notes, keep)
        if account.choices:
            store = replace(store, settings=store.settings | {"reading": account.choices})
        return store

    def taken_over(self, store: Store) -> Store:
        """A store that was made before. `lang` can name its language only if that is unknown."""
        if self.options.is_given("lang") and store.settings["lang"] == UNKNOWN:
            store = replace(store, settings=store.settings | {"lang": self.options.lang})
        if (fields := redated(store.fields, self.options, log := Log())) is not store.fields:
            store = replace(store, fields=fields)
            self._heeded.add("date_order")
            self.notes.add_private(log.notes())
        self._heed_date_column(store)
        self._heed_agreeing(store.settings)
        return store

    def _heed_date_column(self, store: Store) -> None:
        """The first source must have it, and a reference need not."""
        if self.options.date_column is not None and "date_column" not in self._heeded:
            check_date_column(store.fields, self.options.date_column)
            self._heeded.add("date_column")

    def _heed_agreeing(self, tagging: Mapping[str, Any]) -> None:
        """An option holds for a source that was tagged just as it asks."""
        lang = self._reading.lang
        if lang and tagging.get("lang", lang) in (lang, without_region(lang)):
            self._heeded.add("lang")
            # Text that came tagged takes its language from a config, and nothing else.
            self._heeded.update([] if "components" in tagging else ["config"])
        if not tagging.get("has_pos", True):
            self._heeded.add("tags")
        if tagging.get("has_trees"):
            self._heeded.add("parse")
        if "components" in tagging and any(map(self.options.is_given, ("model", "config", "tags"))):
            asked = self._describe_pipeline()
            # A model that was asked to parse as well is still that model.
            ran = tagging["components"], tagging["components"].replace(",parser", "")
            is_same = all(asked[key] == tagging.get(key) for key in ("lang", "model"))
            if is_same and asked["components"] in ran:
                self._heeded.update(Pipeline.declared.keys() - {"parse"})

    def _build(self, documents: Documents, notes: list[str], keep: KeepShard | None) -> Store:
        builder = StoreBuilder(keep)
        formats: dict[str, None] = {}
        contractions: set[tuple[str, ...]] = set()
        lang, corrector = self._reading.lang, Corrector()
        faults: dict[str, str] = {}
        for batch in self._tagged(documents, notes):
            tokens = batch.tokens
            lang = batch.lang or lang
            if batch.format in ("docs", "docbin"):
                tokens = corrector.corrected(tokens, lang)
            if not self._has_sentences(batch):
                tokens = with_sentences(tokens)
            builder.add(batch.fields, tokens, lang)
            formats[batch.format] = None
            contractions.update(batch.contractions)
            if batch.tree_fault:
                faults.setdefault("tree_fault", batch.tree_fault)
        pipeline = self._tagger.description if self._tagger and "text" in formats else {}
        made_by = {"source": ",".join(formats), "spacy_keyness": VERSION}
        split = {"contractions": sorted(map(list, contractions))} if contractions else {}
        store = builder.finish({**pipeline, **made_by, **split, **faults, "lang": lang}, notes)
        return replace(store, fields=with_one_spelling(store.fields, notes))

    def _has_sentences(self, batch: TaggedDocuments) -> bool:
        if batch.format == "text" and self._tagger:
            return not _SENTENCE_MAKERS.isdisjoint(
                self._tagger.description["components"].split(",")
            )
        return batch.format == "conllu" or bool((batch.tokens.ids == SENTENCE_END).any())

    def _tagged(self, documents: Documents, notes: list[str]) -> Iterator[TaggedDocuments]:
        items: Iterable[Any] = documents
        check = None
        for is_raw, run in groupby(items, lambda item: isinstance(item, TextDocument)):
            if not is_raw:
                yield from run
                continue
            tagger = self._tagger = self._tagger or self._new_tagger()
            self._heeded.update(Pipeline.declared)
            usual = Pipeline(), Pipeline(tags=False), Pipeline(parse=True)
            is_chosen = self._pipeline not in usual
            check = check or LanguageCheck(tagger.description["lang"], is_chosen)
            yield from tagger.tag(run, check)
            if tagger.cache.write_error and tagger.cache.write_error not in notes:
                notes.append(tagger.cache.write_error)
        notes += check.notes() if check else []

    def _describe_pipeline(self) -> dict[str, str]:
        tried = set()
        while True:  # a config may name several pipelines
            try:
                return self._pipeline.describe()
            except MissingModelError as error:
                if not (install := self.options.install) or error.model in tried:
                    raise
                tried.add(error.model)
                install(error.model)

    def _new_tagger(self) -> Tagger:
        folders = [cache_folder()] if self.options.cache else []
        limit: int | None = cache_limit()
        if self._resume_folder is not None:
            folders, limit = [self._resume_folder, *folders], None
        advance = self.options.progress or (lambda characters: None)
        description = self._describe_pipeline()
        return Tagger(self._pipeline, description, self.runner, folders, limit, advance)


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Types are many small objects and no garbage, and each full collection visits all of spaCy."""
    usual = gc.get_threshold()
    with ExitStack() as stack:
        if 0 < usual[0] < _OBJECTS_A_COLLECTION:
            gc.set_threshold(_OBJECTS_A_COLLECTION)
            stack.callback(gc.set_threshold, *usual)
        yield


def _check_not_text(source: Any) -> None:
    names = re.split(r"[\\/]", source) if isinstance(source, str) else []
    if any("\n" in name or len(name) > _LONGEST_FILE_NAME for name in names):
        raise InputError(
            f"{source[:40]!r}... is not a path. In Python, give texts in a list: [text]"
        )


def names_saved_corpus(source: Any) -> bool:
    if not is_path(source):
        return False
    path = user_path(source)
    try:
        return (path.suffix == CORPUS_SUFFIX and path.is_file()) or is_saved_corpus(path)
    except OSError:
        return False  # the reader says what is wrong with the path
