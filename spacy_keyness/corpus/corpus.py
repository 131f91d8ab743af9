"""A corpus: some documents of a store, with their fields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask
from spacy_keyness.corpus.loader import Loader, LoadOptions
from spacy_keyness.corpus.select import Conditions, matching, parse_conditions
from spacy_keyness.corpus.storage.builder import rebuilt
from spacy_keyness.corpus.storage.saved import corpus_writer
from spacy_keyness.corpus.storage.store import Part, Store
from spacy_keyness.corpus.summary import CorpusSummary, summary_of, summary_view
from spacy_keyness.corpus.trees import check_trees
from spacy_keyness.errors import InputError
from spacy_keyness.options import option, takes
from spacy_keyness.output.notebook import view_html
from spacy_keyness.paths import FilePath, FromFiles, is_path, sparing, user_path
from spacy_keyness.running import Outcome, Runner, Shared

_TOO_SMALL_FOR_THREADS = 300_000
_LIGHTER = 10

Source = Any
"""A path, a Corpus, a data frame, texts, Docs or, where counts are enough, a mapping of counts."""


class _FromPath(LoadOptions):
    path: Source = option("", kw_only=False, path="input")


class _FromFrame(LoadOptions):
    frame: Source = option("", kw_only=False)


class _FromTexts(LoadOptions):
    texts: Source = option("", kw_only=False)
    fields: Any = option("", default=None, kw_only=False)


class _FromDocs(LoadOptions):
    docs: Source = option("", kw_only=False)
    fields: Any = option("", default=None, kw_only=False)


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(FromFiles):
    """Tagged documents and their fields. Make one with `read` or one of the `from_` methods."""

    store: Store
    rows: Ints
    """Which of the store's documents these are, ascending."""
    name: str
    notes: tuple[str, ...]
    """What there was to say about reading it, such as the files that were passed over."""
    runner: Runner

    @staticmethod
    @takes(_FromPath)
    def read(options: _FromPath) -> "Corpus":
        """Read a folder, a file or a saved corpus. Raw text is tagged, or taken from the cache."""
        with Loader(options) as loader:
            return Corpus.load(options.path, loader)

    @staticmethod
    @takes(_FromFrame)
    def from_frame(options: _FromFrame) -> "Corpus":
        """Tag a pandas or Polars frame with a document a row. Its other columns become fields."""
        with Loader(options) as loader:
            return Corpus.load(options.frame, loader)

    @staticmethod
    @takes(_FromTexts)
    def from_texts(options: _FromTexts) -> "Corpus":
        """Tag texts. `fields` has a mapping for each, such as `{"party": "Whig"}`."""
        return _from_objects(options.texts, options.fields, options, "texts")

    @staticmethod
    @takes(_FromDocs)
    def from_docs(options: _FromDocs) -> "Corpus":
        """Take spaCy Docs as they are tagged. `fields` adds to the `user_data` of each."""
        return _from_objects(options.docs, options.fields, options, "Docs")

    @classmethod
    def load(cls, source: Source, loader: Loader, fields: Any = None) -> "Corpus":
        """Any source of documents, through a loader that may serve other sources too."""
        if isinstance(source, Corpus):
            corpus = source
            if (store := loader.taken_over(source.store)) is not source.store:
                corpus = replace(corpus, store=store)
            if loader.options.named & {"jobs", "scheduler"}:
                corpus = replace(corpus, runner=loader.runner)
        else:
            notes: list[str] = []
            store = loader.store(source, notes, fields)
            name = (Path(source).name or str(source)) if is_path(source) else "documents"
            corpus = cls(store, np.arange(len(store.layout)), name, tuple(notes), loader.runner)
        if loader.needs_trees:
            check_trees(corpus.settings, corpus.name, source)
        loader.notes.add_private(corpus.notes)
        loader.choices[corpus.store] = corpus.settings.get("reading", [])
        return corpus

    def save(self, path: FilePath) -> None:
        """Write one file that `read` and every command open without tagging again."""
        spared = () if self.is_whole else self.inputs  # Over its own file, the whole loses nothing.
        with sparing(spared, [path]), corpus_writer(user_path(path)) as writer:
            if self.is_whole:
                for shard in self.store.shards:
                    writer.add_shard(shard)
                writer.finish(self.store)
                return
            # Built anew, so that no word of the documents left out stays in the vocabulary.
            writer.finish(rebuilt(self.store, self.rows, self.store.tokens, writer.add_shard))

    def where(self, *conditions: Conditions, **equal: Any) -> "Corpus":
        """The documents that meet all conditions: `where("year>=2008", folder=["a", "b"])`."""
        parsed = [found for given in (*conditions, equal) for found in parse_conditions(given)]
        if not parsed:
            return self
        return self.select(matching(self.fields, parsed), " ".join(map(str, parsed)))

    def select(self, chosen: Mask, name: str) -> "Corpus":
        """The documents that a mask chooses."""
        return replace(self, rows=self.rows[chosen], name=name)

    def followed_by(self, other: "Corpus") -> "Corpus":
        """These documents and then another store's, as one corpus."""
        rows = np.concatenate([self.rows, other.rows + len(self.store.layout)])
        store = self.store.followed_by(other.store)
        return replace(self, store=store, rows=rows, inputs=self.inputs + other.inputs)

    @property
    def is_whole(self) -> bool:
        return len(self) == len(self.store.layout)

    @property
    def whole(self) -> "Corpus":
        """All the documents of its store."""
        return replace(self, rows=np.arange(len(self.store.layout)))

    @cached_property
    def fields(self) -> pl.DataFrame:
        """A row for each document and a column of text for each field."""
        return self.store.fields if self.is_whole else self.store.fields[self.rows]

    @property
    def sizes(self) -> NDArray[np.int64]:
        """Each document's number of words."""
        return self.store.layout_arrays["words"].take(self.rows)

    @property
    def lengths(self) -> NDArray[np.int64]:
        """Each document's number of tokens."""
        return self.store.layout_arrays["length"].take(self.rows)

    @property
    def digests(self) -> NDArray[np.uint64]:
        """For each document, a hash of its words."""
        return self.store.layout_arrays["digest"].take(self.rows)

    @property
    def words(self) -> int:
        return int(self.sizes.sum())

    @property
    def settings(self) -> dict[str, Any]:
        """How the tokens were made."""
        return self.store.settings

    @property
    def lang(self) -> str:
        return self.settings["lang"]

    def parts(self) -> Iterator[Part]:
        return self.store.parts(self.rows)

    def map(
        self,
        function: Callable[[Shared, Part], Outcome],
        shared: Shared,
        *,
        brief: bool = False,
        light: bool = False,
    ) -> Iterator[Outcome]:
        """`function(shared, part)` for each part, in order, on all cores or on the cluster.

        `brief` says that the work is less than that of starting threads, and `light` that it is
        little more than a look at each token.
        """
        runner, least = self.runner, _TOO_SMALL_FOR_THREADS * (_LIGHTER if light else 1)
        if runner.scheduler is None and (brief or self.words < least):
            runner = Runner(1)
        return runner.map(function, shared, self.parts())

    def is_rare(self, types: NDArray[np.uint32]) -> bool:
        """Whether these types can be found with no search, as far as the first shard shows."""
        postings = self.store.shards[0].postings
        return postings is not None and not len(postings.look_up(types)[1])

    def type_counts(self) -> NDArray[np.int64]:
        """How often each of the store's types occurs in these documents."""

        def count() -> NDArray[np.int64]:
            totals = np.zeros(len(self.store.types), np.int64)
            is_listed = self.is_whole and all(shard.postings for shard in self.store.shards)
            for types, counts in self.map(_count_types, None, brief=is_listed):
                np.add.at(totals, types, counts.astype(np.int64, copy=False))
            return totals

        return self.store.remember(("type counts", self.rows.tobytes()), count)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r}: {len(self):,} documents, {self.words:,} words>"

    def _repr_html_(self) -> str:
        return view_html(summary_view(*self.summary()), self.notes)

    def summary(self) -> tuple[CorpusSummary, pl.DataFrame]:
        used = None if self.is_whole else self.type_counts() > 0
        return summary_of(self.name, self.store, self.words, self.fields, used)


def _from_objects(items: Any, fields: Any, options: LoadOptions, name: str) -> Corpus:
    if is_path(items) or hasattr(items, "columns"):
        raise InputError(f"Give the {name} in a list. For a path or a frame, use Corpus.read.")
    with Loader(options) as loader:
        return replace(Corpus.load(items, loader, fields), name=name)


def _count_types(_: None, part: Part) -> tuple[Ints, Ints]:
    return part.type_counts()
