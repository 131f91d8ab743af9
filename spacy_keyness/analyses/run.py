"""What every analysis does first and last: open its sources, and describe the run."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.opening import WhereOptions
from spacy_keyness.corpus.select import groups_of
from spacy_keyness.corpus.summary import pipeline_of
from spacy_keyness.options import COUNTING, READING, ROWS, SCORING, SIDES, TAGGING, Options
from spacy_keyness.output.charts.colours import colour_order
from spacy_keyness.output.result import CorpusMeta, Meta
from spacy_keyness.paths import is_path
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import TermOptions, WordOptions
from spacy_keyness.terms.search.opener import Opener
from spacy_keyness.version import VERSION


class Question(Options):
    """An analysis's options. The docstring of a subclass is its command's help."""

    EXAMPLES: ClassVar[tuple[str, ...]]
    """For that help: what follows the command's name. `-h` shows the first few."""
    WHEN_SAVED: ClassVar[Mapping[str, Any]] = {}
    """Defaults that differ where the command writes a file of data."""


class Run(Opener):
    """One call of an analysis. It holds the pipeline open until the `with` block ends."""

    def __init__(self, package: str, options: WhereOptions) -> None:
        """`package` is the analysis's own, whose last name is the analysis's."""
        super().__init__(options)
        self._package = package
        self.counting = options.counting() if isinstance(options, WordOptions) else TermOptions()

    def finder(self, corpus: Corpus) -> TermFinder:
        finder = TermFinder(corpus, self.counting, self.notes)
        self.options.refuse_idle(finder.counting)
        return finder

    def meta(self, source: TermFinder | Corpus | None, /, **settings: Any) -> Meta:
        """`settings` are those that the run has worked out, in place of what was given."""
        corpus = source.corpus if isinstance(source, TermFinder) else source
        tagging = {} if corpus is None else corpus.settings
        options, reading = self.options, {}
        own: dict[str, Any] = {}
        for name, known in options.declared.items():
            value = getattr(options, name)
            if known.panel in (READING, TAGGING) and name in options.named and value is not None:
                reading[name] = value
            elif known.panel in (SIDES, COUNTING, ROWS, SCORING) and known.type is not Any:
                own |= {} if name in TermOptions.declared else {name: value}
        given = {
            name: getattr(options, name) for name in filter(options.is_given, TermOptions.declared)
        }
        counted = source.described() if isinstance(source, TermFinder) else given
        spacy = {"spacy": tagging["spacy"]} if "spacy" in tagging else {}
        meta = Meta(
            analysis=self._package.rpartition(".")[2],
            settings=_plain(reading | counted | own | settings),
            reading=[choice for choices in self.choices.values() for choice in choices],
            pipeline=pipeline_of(tagging),
            versions={"spacy-keyness": VERSION} | spacy,
            notes=self.notes.texts(),
        )
        if self.chosen:
            meta["chosen"] = self.chosen
        if corpus is not None and (by := own.get("by")) is not None:
            values, groups = groups_of(corpus.fields, by)
            words = np.bincount(groups + 1, corpus.sizes, len(values) + 1)[1:]
            meta["colour_order"] = colour_order(values, words.tolist())
        return meta

    def corpus_meta(self, finder: TermFinder, **settings: Any) -> CorpusMeta:
        corpus, attr = finder.corpus, finder.counting.attr
        meta = self.meta(finder, **settings)
        return CorpusMeta(
            corpus=corpus.name, words=corpus.words, docs=len(corpus), attr=attr, **meta
        )


def _plain(value: Any) -> Any:
    """The value as JSON can hold it."""
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if is_path(value) or not hasattr(value, "__iter__"):
        return value.item() if hasattr(value, "item") else str(value)
    return list(map(_plain, value))
