"""What every analysis does first and last: take in sources and options, and describe the run."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import polars as pl

from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.loader import Loader, LoadOptions, is_path, options_for
from spacy_keyness.corpus.select import Conditions, parse_conditions
from spacy_keyness.errors import InputError, check_choice
from spacy_keyness.output.result import Result
from spacy_keyness.read.types import FrequencyList
from spacy_keyness.terms.count_list import CountList
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import CountingOptions, TermOptions, WordOptions
from spacy_keyness.text.languages import UNKNOWN, guess_language
from spacy_keyness.version import VERSION

Source = Any
"""A path, a Corpus, a data frame, texts, Docs or, where counts are enough, a mapping of counts."""


class WordAndLoadOptions(WordOptions, LoadOptions, total=False):
    pass


class Options(CountingOptions, LoadOptions, total=False):
    pass


class Run:
    """One call of an analysis. It holds the pipeline open until the `with` block ends."""

    def __init__(self, analysis: str, options: Mapping[str, Any], allowed: type = Options) -> None:
        for name in options:
            check_choice(f"option of {analysis}", name, allowed.__annotations__)
        self.analysis = analysis
        self.counting = TermOptions(**options_for(TermOptions, options))
        self.notes: list[str] = []
        self._loading = {k: v for k, v in options.items() if k in LoadOptions.__annotations__}
        self._loader = Loader(self._loading)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._loader.__exit__(*error)

    def corpus(self, source: Source, where: Conditions = None) -> Corpus:
        """The source's documents that meet the conditions. They must hold some words."""
        conditions = parse_conditions(where)
        if isinstance(source, Mapping | FrequencyList):
            raise InputError(f"{self.analysis} needs the texts themselves, not a list of counts.")
        self._loader.notes.clear()
        corpus = Corpus.load(source, self._loader)
        if self._loading.keys() & {"jobs", "scheduler"}:
            corpus = replace(corpus, runner=self._loader.runner)
        self.notes += corpus.notes
        return with_words(corpus.where(where) if conditions else corpus, "corpus")

    def frequency_list(self, source: Source) -> FrequencyList | None:
        self._loader.notes.clear()
        listed = self._loader.frequency_list(source)
        self.notes += self._loader.notes
        return listed

    def corpus_or_list(self, source: Source, where: Conditions = None) -> Corpus | FrequencyList:
        listed = self.frequency_list(source)
        if listed is None:
            return self.corpus(source, where)
        if parse_conditions(where):
            raise InputError(
                f"{listed.name} is a frequency list, and has no documents to choose from."
            )
        if not listed.size:
            raise InputError(f"{listed.name} holds no counts. Give a list with some.")
        return listed

    def language_of(self, listed: FrequencyList | CountList) -> str:
        known = listed.counting.get("lang") or self._loading.get("lang")
        if known or isinstance(listed, CountList):
            return known or "en"
        commonest = listed.counts.top_k(2_000, by="count")
        counts: Counter[str] = Counter()
        for term, count in commonest.select("term", "count").iter_rows():
            counts[term.lower()] += count
        guess = guess_language(counts)
        return "en" if guess == UNKNOWN else guess

    def finder(self, corpus: Corpus, counting: TermOptions | None = None) -> TermFinder:
        return TermFinder(corpus, counting or self.counting, self.notes)

    def result(
        self,
        table: pl.DataFrame,
        meta: Mapping[str, Any],
        settings: Mapping[str, Any],
        source: TermFinder | Corpus | None,
    ) -> Result:
        """`meta` holds the sizes and findings; `settings` the analysis's own options."""
        finder = source if isinstance(source, TermFinder) else None
        corpus = source.corpus if isinstance(source, TermFinder) else source
        made_by = {} if corpus is None else corpus.settings
        reading = {
            name: value
            for name, value in self._loading.items()
            if name not in ("progress", "install", "scheduler", "jobs", "cache")
            and value is not None
        }
        chosen = {**reading, **(finder.described() if finder else {}), **settings}
        return Result(
            table,
            {
                "analysis": self.analysis,
                **meta,
                "settings": {name: _plain(value) for name, value in chosen.items()},
                "pipeline": {
                    key: made_by[key]
                    for key in ("source", "lang", "model", "model_version", "components")
                    if made_by.get(key)
                },
                "versions": {"spacy-keyness": VERSION}
                | ({"spacy": made_by["spacy"]} if "spacy" in made_by else {}),
                "notes": list(dict.fromkeys(self.notes)),
            },
        )


def with_words(corpus: Corpus, role: str) -> Corpus:
    if not len(corpus):
        raise InputError(f"The {role} ({corpus.name}) has no documents. Loosen the conditions.")
    if not corpus.words:
        raise InputError(f"The {role} ({corpus.name}) has no words. Give it some text.")
    return corpus


def _plain(value: Any) -> Any:
    """The value as JSON can hold it."""
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if is_path(value) or not hasattr(value, "__iter__"):
        return value.item() if hasattr(value, "item") else str(value)
    return [
        _plain(item) for item in (sorted(value) if isinstance(value, set | frozenset) else value)
    ]
