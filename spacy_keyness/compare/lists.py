"""Candidates where a side is a frequency list."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np

from spacy_keyness.arrays import Floats, Ints
from spacy_keyness.compare.candidates import (
    Candidates,
    Tally,
    cohesive_candidates,
    list_candidates,
    listed_terms,
)
from spacy_keyness.compare.design import Design, Designer
from spacy_keyness.compare.options import Test
from spacy_keyness.stats.significance import benjamini_hochberg, scatter_p
from spacy_keyness.terms.count.matrix import TermMatrix, at_least, count_terms
from spacy_keyness.terms.count.minimum import Minimum
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.search.usage import run_counts
from spacy_keyness.terms.stops import Stops
from spacy_keyness.terms.tables import MatchedTable, TermTable, table_filter, tables_of
from spacy_keyness.text.frequency_list import FrequencyList


def between_lists(
    lists: Sequence[FrequencyList], lengths: range, stops: Stops, minimum: Minimum
) -> Candidates:
    terms = listed_terms(lists[0], lengths, stops)
    terms += listed_terms(lists[1], lengths, stops, terms)
    return list_candidates(terms, [Tally.of_list(each, terms) for each in lists], True, minimum)[0]


class TextAgainstList:
    """All contrasts have the same list, on the same side."""

    def __init__(
        self,
        finder: TermFinder,
        designer: Designer,
        test: Test,
        stops: Stops,
        minimum: Minimum,
    ) -> None:
        self._finder, self._designer, self._options = finder, designer, designer.options
        self._stops, self._minimum = stops, minimum
        contrasts = designer.sides.contrasts
        (self._listed,) = contrasts[0].lists
        self._text_is_target = contrasts[0].target.listed is None
        self._texts = [contrast.of_document >= 0 for contrast in contrasts]
        self._designs = designer.against_list(self._texts) if test == "scatter" else None
        self._passes = table_filter(finder, designer.options)

    def candidates(self) -> list[list[Candidates]]:
        """For each contrast, those of each table. They are one family of findings."""
        tables = [list(self._table(*table)) for table in tables_of(self._finder).items()]
        if self._designs is not None:
            p = [own.q for table in tables for own in table if own.q is not None]
            every = np.concatenate(p)
            adjusted, is_tested = np.ones(len(every)), ~np.isnan(every)
            adjusted[is_tested] = benjamini_hochberg(every[is_tested])
            q = iter(np.split(adjusted, np.cumsum([len(each) for each in p])))
            tables = [[own.with_q(next(q)) for own in table] for table in tables]
        return [list(own) for own in zip(*tables, strict=True)]

    def _table(self, name: str, table: TermTable) -> Iterator[Candidates]:
        """For each contrast. Their `q` is still a p-value."""
        finder, options, listed = self._finder, self._options, self._listed
        if listed.is_general and name != "words":
            assert isinstance(table, MatchedTable)
            yield from (self._cohesive(finder.within(text), table.matcher) for text in self._texts)
            return
        count = lru_cache(2)(partial(table.count, keep=at_least(1)))
        tallied = self._designs[0].counted if self._designs else self._designer.cells
        tallied = self._designer.documents if options.min_docs > 1 else tallied
        counts = count(tallied.units).without_layers(tallied.units)
        terms = table.lexicon.terms(counts.grams).tuples()
        # A term that the text lacks has no part of speech, and is in no document.
        others = []
        if not options.goes_by_pos and options.min_docs <= 1:
            spaced = finder.lexicon.words.filter(finder.lexicon.words.str.contains(" "))
            known = [*terms, *zip(spaced, strict=True)]
            least_rate = self._minimum.floor / max(finder.corpus.words, 1)
            others = listed_terms(listed, table.lengths, self._stops, known, least_rate)
        terms += others
        theirs, passing = Tally.of_list(listed, terms), self._passes(counts.grams)
        for number, text in enumerate(self._texts):
            units, passed = text.take(tallied.documents), passing
            if options.min_docs > 1:
                passed = passing & (counts.units_holding(units) >= options.min_docs)
            passed = np.pad(passed, (0, len(others)), constant_values=True)
            found = np.pad(counts.sum_over(units), (0, len(others)))
            ours = Tally(found, int(counts.sizes[units].sum()))
            tallies = [ours, theirs] if self._text_is_target else [theirs, ours]
            own, rows = list_candidates(terms, tallies, passed, self._minimum)
            if self._designs is not None:
                design = self._designs[number]
                p = self._p(own, rows, design, count(design.counted.units))
                # A word that is here only for being expected is no finding, and costs others none.
                is_rare = (found + theirs.counts)[rows] < own.min_count
                own = own.with_q(np.where(is_rare, np.nan, p))
            yield own

    def _p(self, own: Candidates, rows: Ints, design: Design, counts: TermMatrix) -> Floats:
        """`rows` are the candidates' places in `counts`, or past its end if the text lacks them."""
        table, in_text = own.table, np.flatnonzero(rows < len(counts.lengths))
        listed, size = (table.b, table.n2) if self._text_is_target else (table.a, table.n1)
        evidence = counts.summed(design.evidence()[0], len(design.joined))
        p = np.ones(len(rows))
        p[in_text] = scatter_p(
            evidence.matrix.T[rows[in_text]], evidence.sizes, listed[in_text], float(size)
        )
        return np.where((table.excess > 0) == self._text_is_target, p, 1)

    def _cohesive(self, finder: TermFinder, matcher: Matcher) -> Candidates:
        corpus, min_docs = finder.corpus, self._options.min_docs
        minimum = Minimum(self._options.min_count, corpus.words)
        keep = at_least(minimum.floor, lambda grams: self._passes(grams) & (len(grams) > 1))
        counts = count_terms(finder, matcher, Units.by_document(len(corpus), min_docs > 1), keep)
        counts = counts.only(counts.ranges >= min_docs)
        min_count = minimum.of(counts.totals)
        counts = counts.only(counts.totals >= min_count)
        terms = finder.lexicon.terms(counts.grams)
        count_runs = partial(run_counts, finder)
        return cohesive_candidates(terms, counts.totals, min_count, count_runs, corpus.words)
