"""The cache of tagged text."""

from typing import TypedDict

import polars as pl

from spacy_keyness.analyses.run import Question
from spacy_keyness.corpus.storage.cache import cache_files, cache_folder, cache_limit, shrink_cache
from spacy_keyness.options import RUNNING, option, takes
from spacy_keyness.output.result import Noted, Result


class CacheOptions(Question, panel=RUNNING):
    """Show the cache of tagged text, or empty it."""

    EXAMPLES = ("--clear",)

    clear: bool = option("Empty the cache.", default=False)


class CacheSize(TypedDict):
    folder: str
    files: int
    bytes: int
    limit: int


class CacheMeta(Noted, CacheSize):
    pass


@takes(CacheOptions)
def cache(options: CacheOptions) -> Result[CacheMeta]:
    """Where the cache of tagged text is, and how large. `clear` empties it first."""
    folder = cache_folder()
    if options.clear:
        shrink_cache(folder, 0)
    sizes = [status.st_size for _, status in cache_files(folder)]
    row = CacheSize(folder=str(folder), files=len(sizes), bytes=sum(sizes), limit=cache_limit())
    return Result(pl.DataFrame([row]), CacheMeta(analysis="cache", **row, notes=[]), __package__)
