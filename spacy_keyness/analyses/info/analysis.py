"""What a corpus or a frequency list holds."""

from typing import NotRequired

import polars as pl

from spacy_keyness.analyses.run import Question, Run
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.opening import CorpusOptions, open_corpus_or_list
from spacy_keyness.corpus.summary import FIELD_SCHEMA, CorpusSummary
from spacy_keyness.options import takes
from spacy_keyness.output.result import Meta, Result


class InfoOptions(Question, CorpusOptions):
    """What does a corpus hold: its size, its tagging, its fields?"""

    EXAMPLES = ("speeches/",)


class InfoMeta(Meta, CorpusSummary):
    partial: NotRequired[bool]
    """Of a list."""


@takes(InfoOptions)
def info(options: InfoOptions) -> Result[InfoMeta]:
    """What a corpus or frequency list holds: its size, how it was made, and its fields."""
    with Run(__package__, options) as run:
        source = open_corpus_or_list(run, options.corpus, options.where)
        if isinstance(source, Corpus):
            summary, table = source.summary()
            return Result(table, {**summary, **run.meta(source)}, __package__)
        about = run.meta(None, **source.counting)
        del about["settings"]["where"]
        meta = InfoMeta(
            corpus=source.name,
            words=source.size,
            docs=None,
            types=len(source.counts),
            partial=source.partial,
            **about,
        )
        return Result(pl.DataFrame(schema=FIELD_SCHEMA), meta, __package__)
