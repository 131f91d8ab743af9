"""What a corpus or a frequency list holds."""

from typing import NotRequired

import polars as pl

from spacy_keyness.analyses.run import Question, Run
from spacy_keyness.corpus.copies import CopiedPassage, commonest_copies, copies_in
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.opening import CorpusOptions
from spacy_keyness.corpus.summary import FIELD_SCHEMA, CorpusSummary
from spacy_keyness.options import takes
from spacy_keyness.output.result import Meta, Result

_COPIES_SHOWN = 5


class InfoOptions(Question, CorpusOptions):
    """What does a corpus hold: its size, its tagging, its fields?"""

    EVERYDAY = ("where", "metadata", "dedupe")
    EXAMPLES = ("speeches/",)


class InfoMeta(Meta, CorpusSummary):
    partial: NotRequired[bool]
    """Of a list."""
    copied_words: NotRequired[int]
    copies: NotRequired[list[CopiedPassage]]


@takes(InfoOptions)
def info(options: InfoOptions) -> Result[InfoMeta]:
    """What a corpus or frequency list holds: its size, how it was made, and its fields."""
    with Run(__package__, options) as run:
        source = run.texts_or_list(options.corpus)
        if isinstance(source, Corpus):
            summary, table = source.summary()
            copied = int(copies_in(source).copied_words(len(source)).sum())
            copies = commonest_copies(source, _COPIES_SHOWN)
            meta: InfoMeta = {**summary, **run.meta(source)}
            meta["copied_words"], meta["copies"] = copied, copies
            return Result(table, meta, __package__)
        about = run.meta(None, **source.counting)
        settings = about["settings"]
        del settings["where"], settings["containing"], settings["unit"], settings["dedupe"]
        meta = InfoMeta(
            corpus=source.name,
            words=source.size,
            docs=None,
            types=len(source.counts),
            partial=source.partial,
            **about,
        )
        return Result(pl.DataFrame(schema=FIELD_SCHEMA), meta, __package__)
