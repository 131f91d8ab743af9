"""Which terms pass `--pos`, `--exclude-pos` and `--stopwords`."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from spacy_keyness.arrays import Mask
from spacy_keyness.terms.options import Stopwords
from spacy_keyness.terms.stops import Stops, stop_items


class StopMasks(NamedTuple):
    """A stop list over some numbered words."""

    stops: Stops
    words: Sequence[str]
    is_stop: Mask
    in_phrase: Mask

    @classmethod
    def of(cls, stops: Stops, words: Sequence[str]) -> "StopMasks":
        is_stop = np.fromiter(map(stops.__contains__, words), np.bool_, len(words))
        in_phrase = np.zeros(len(words), np.bool_)
        if stops.phrases:
            in_phrase[:] = [not word or bool(stops.slots(word)) for word in words]
        return cls(stops, words, is_stop, in_phrase)

    def stopped(self, grams: np.ndarray) -> Mask:
        lengths = np.count_nonzero(grams, axis=0)
        lasts = grams[lengths - 1, np.arange(grams.shape[1])]
        stopped = self.is_stop[grams[0]] | self.is_stop[lasts]
        if self.stops.phrases:
            rows = np.flatnonzero(~stopped & (lengths > 1) & self.in_phrase[grams].all(axis=0))
            terms = (tuple(self.words[at] for at in it if at) for it in grams.T[rows].tolist())
            stopped[rows] = list(map(self.stops.stops_phrase, terms))
        return stopped


def passing(
    grams: np.ndarray, has_pos: Mask | None, is_excluded: Mask | None, stops: StopMasks | None
) -> Mask:
    """Which terms have a word of the right kind and none of the wrong, and are not stopped.

    The masks have an entry for each word number; None stands for no such filter.
    """
    passed = np.ones(grams.shape[1], np.bool_)
    if has_pos is not None:
        passed &= has_pos[grams].any(axis=0)
    if is_excluded is not None:
        passed &= ~is_excluded[grams].any(axis=0)
    if stops is not None:
        passed &= ~stops.stopped(grams)
    return passed


def stopwords_of(stopwords: Stopwords, lang: str, attr: str = "lower") -> Stops:
    """The language's stop words (True), those of files, or those given."""
    return _stops(tuple(stop_items(stopwords, lang)), lang, attr)


_stops = lru_cache(maxsize=4)(Stops)
"""The component asks for each Doc."""
