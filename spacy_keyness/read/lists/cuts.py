"""Tells from a list's counts that its rare words were cut off."""

from dataclasses import replace
from statistics import median

from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.text.languages import LANGUAGES

_FEWEST_ENTRIES = 10
_STEEPNESS = 20
"""How many times the median count the highest is, at least, in a long list of real words."""


def marked_if_cut(listed: FrequencyList) -> FrequencyList:
    """A list whose counts add up to its size may still be only the top of one."""
    if listed.partial or listed.is_ours or not _lacks_rare_words(listed):
        return listed
    return replace(listed, partial=True, knows_size=False)


def _lacks_rare_words(listed: FrequencyList) -> bool:
    words = {term[0]: count for term, count in listed.counts.items() if len(term) == 1}
    counts = list(words.values())
    # A real text has some words that occur once, and no fewer than occur twice.
    if len(counts) < _FEWEST_ENTRIES or counts.count(1) >= max(counts.count(2), 1):
        return False
    # Made-up counts and a few chosen words are to be taken as they are.
    commonest = {known.commonest for known in LANGUAGES.values()}
    is_steep = max(counts) >= _STEEPNESS * median(counts)
    return is_steep or not commonest.isdisjoint(map(str.lower, words))
