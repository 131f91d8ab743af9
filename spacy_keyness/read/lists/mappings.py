"""Counts that are given in Python."""

from collections.abc import Mapping
from numbers import Real

from spacy_keyness.errors import InputError
from spacy_keyness.read.lists.cuts import marked_if_cut
from spacy_keyness.read.lists.entries import lemma_sign, term_counts
from spacy_keyness.read.log import quoted
from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.text.terms import written

_LEAST_SHARE_OF_PHRASES = 0.1


class Counts(dict[str, int]):
    """Terms and their counts, made by `attr`, such as "lemma". A term with a space is a phrase."""

    def __init__(self, counts: Mapping[str, int], *, attr: str) -> None:
        super().__init__(counts)
        self.attr = attr


def list_from_mapping(mapping: Mapping[str, int], name: str) -> FrequencyList:
    """A list from terms and their counts, whose words sum to its size."""
    for term, count in mapping.items():
        if not isinstance(term, str):
            raise InputError(f"The terms of {name} must be strings, and {term!r} is not.")
        if isinstance(count, bool) or not isinstance(count, Real) or count < 0 or count % 1 != 0:
            raise InputError(
                f"The count of {quoted(term)} in {name} is {count!r}. "
                "Counts are whole numbers, zero or more."
            )
    counts = term_counts(((term, 0, int(count)) for term, count in mapping.items()), name)
    words = [count for term, count in counts.items() if len(term) == 1]
    phrases = len(counts) - len(words)
    if isinstance(mapping, Counts):
        counting, counts_phrases = {"attr": mapping.attr}, phrases > 0
    else:
        # A list of words may hold "new york". Where phrases were counted too, there are many.
        counts_phrases = phrases >= max(2, _LEAST_SHARE_OF_PHRASES * len(counts))
        counting = lemma_sign(counts)
    if words and counts_phrases:
        counting["terms"] = "both"
        listed = FrequencyList(name, counts, sum(words), False, counting, states_lengths=False)
    else:
        counts = {(written(term),): count for term, count in counts.items()}
        listed = FrequencyList(name, counts, sum(counts.values()), False, counting)
    return marked_if_cut(listed)
