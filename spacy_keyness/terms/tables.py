"""One table of terms, be they words, phrases, relations or themes: what is asked of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from spacy_keyness.arrays import Mask
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.terms.count.kept import can_keep, kept_counts
from spacy_keyness.terms.count.matrix import Keep, TermMatrix, at_least, count_terms
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.lexicon import Lexicon
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.options import PAIRS, WordFilters
from spacy_keyness.terms.pair_table import RelationTable
from spacy_keyness.terms.search.usage import Search, Usage, usage_of
from spacy_keyness.terms.themes.finder import ThemeFinder
from spacy_keyness.terms.themes.options import THEMES
from spacy_keyness.terms.themes.table import ThemeTable
from spacy_keyness.text.terms import Grams


@dataclass(frozen=True)
class MatchedTable:
    finder: TermFinder
    matcher: Matcher

    @property
    def corpus(self) -> Corpus:
        return self.finder.corpus

    @property
    def lexicon(self) -> Lexicon:
        return self.finder.lexicon

    @property
    def lengths(self) -> range:
        return self.matcher.lengths

    def count(self, units: Units, keep: Keep) -> TermMatrix:
        return count_terms(self.finder, self.matcher, units, keep)

    def search(self, grams: Grams) -> Search:
        return Search(self.lexicon, self.matcher, grams)

    def usage(self, grams: Grams, *, hits: bool = False) -> Usage:
        return usage_of(self.finder, self.matcher, grams, hits=hits)


TermTable = MatchedTable | RelationTable | ThemeTable


def tables_of(finder: TermFinder) -> dict[str, TermTable]:
    """Under the names words, phrases, ngrams, relations or themes. They share one lexicon."""
    if isinstance(finder, ThemeFinder):
        return {THEMES: finder.table}
    if finder.counting.terms == PAIRS:
        return {PAIRS: RelationTable(finder)}
    return {name: MatchedTable(finder, matcher) for name, matcher in finder.tables().items()}


def count_tables(
    tables: Sequence[TermTable],
    min_count: int,
    passes: Callable[[Grams], Mask],
    units: Units,
    *,
    afresh: bool = False,
) -> TermMatrix:
    """The terms of one finder's tables, side by side."""

    def count(keep: Keep, units: Units) -> TermMatrix:
        return TermMatrix.joined([table.count(units, keep) for table in tables])

    corpus = tables[0].corpus
    matchers = [table.matcher for table in tables if isinstance(table, MatchedTable)]
    if afresh or not (matchers and can_keep(corpus, units)):
        return count(at_least(min_count, passes), units)
    # The filter waits, so that the next comparison may have another.
    terms = tables[0].lexicon, *matchers, min_count
    counts = kept_counts(corpus, terms, units, partial(count, at_least(min_count)))
    return counts.only(passes(counts.grams))


def table_filter(finder: TermFinder, filters: WordFilters) -> Callable[[Grams], Mask]:
    """Which terms of the finder's tables pass."""
    is_pairs = finder.counting.terms == PAIRS
    return finder.row_filter(filters, lexicon=RelationTable(finder).lexicon if is_pairs else None)
