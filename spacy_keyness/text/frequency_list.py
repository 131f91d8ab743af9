"""Counts with no text behind them."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from spacy_keyness.arrays import Floats
from spacy_keyness.text.terms import Term, Terms, written


@dataclass(frozen=True)
class FrequencyList:
    name: str
    counts: dict[Term, int]
    size: int
    """The number of words in the corpus that the list was made from."""
    partial: bool = False
    """Whether the list leaves out some of that corpus's words."""
    counting: Mapping[str, Any] = field(default_factory=dict)
    """The settings that the counts were made with. Another tool's list has few, or none."""
    states_lengths: bool = True
    """If not, its entries were cut at every space, though one of their words may hold a space."""
    unlisted: Mapping[int, int | None] = field(default_factory=dict)
    """For a partial list, by length: the most that a term left out can have, or None if unknown."""
    incomparable: str = ""
    """A regular expression for terms that the list's tokenizer and ours would not agree on."""
    documents: dict[Term, int] | None = None
    document_count: int | None = None
    matches: Mapping[int, int] | None = None
    """The number of matches of each length."""
    knows_size: bool = True
    """If not, it is cut short, and `size` is the sum of its counts or an estimate."""
    undercount: int = 0
    """What a listed word may lack, where entries were merged and one of them may have been cut."""
    is_general: ClassVar[bool] = False

    @property
    def is_ours(self) -> bool:
        """Whether `freq` wrote it, so that `counting` is complete."""
        return "hyphens" in self.counting

    @property
    def is_as_tagged(self) -> bool:
        """Whether it is ours and its words are not mended, as in all lists of format 1."""
        return self.is_ours and not self.counting.get("mend")

    @property
    def tables(self) -> str:
        """As `--terms` names them."""
        return self.counting.get("terms", "words")

    def serves(self, table: str) -> bool:
        return self.tables == table or (self.tables == "both" and table in ("words", "phrases"))

    def entries_for(self, terms: Iterable[Term]) -> list[Term]:
        """Each term as the list has it. A file does not say where a word with a space ends."""
        return [
            term
            if term in self.counts or " " not in "".join(term)
            else self._by_spelling.get(self._spelling(term), term)
            for term in terms
        ]

    def _spelling(self, term: Term) -> tuple[str, int]:
        return written(term), len(term) * self.states_lengths

    @cached_property
    def _by_spelling(self) -> dict[tuple[str, int], Term]:
        return {self._spelling(term): term for term in self.counts}

    def lookup(self, terms: Sequence[Term]) -> Floats:
        """Each term's count: 0 where it is not listed, and NaN where it cannot be compared."""
        counts = self._counts_of(terms)
        if self.incomparable:
            search = re.compile(self.incomparable).search
            counts[np.array([bool(search(written(term))) for term in terms], np.bool_)] = np.nan
        return counts

    def _counts_of(self, terms: Sequence[Term]) -> Floats:
        return np.array([self.counts.get(term, 0) for term in self.entries_for(terms)], np.float64)

    def without(self, words: Collection[str]) -> Self:
        """The list with these words and their phrases, too, marked as not to be compared."""
        exactly = rf"(?<!\S)(?:{'|'.join(map(re.escape, sorted(words)))})(?!\S)" if words else ""
        return replace(self, incomparable="|".join(filter(None, [self.incomparable, exactly])))

    def bounded(self, counts: Floats, terms: Terms, rival_rates: Floats) -> Floats:
        """The counts with the zeros of a partial list at the most that they can be.

        Such a term is compared only if the other side uses it more even so; otherwise it is NaN.
        So is a term whose lead on the other side may be only this list's `undercount`.
        """
        counts = counts.copy()
        if self.undercount:
            excess = rival_rates * self.size - counts
            counts[(counts > 0) & (excess >= 1) & (excess <= self.undercount)] = np.nan
        for length, most in self.unlisted.items():
            missing = (counts == 0) & (terms.lengths == length)
            ceiling = np.nan if most is None else most
            counts[missing] = np.where(rival_rates[missing] > ceiling / self.size, ceiling, np.nan)
        return counts
