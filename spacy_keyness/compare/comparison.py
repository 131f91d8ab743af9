"""One comparison of words and phrases: the sides reconciled, counted, tested and scored."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from spacy_keyness.arrays import Mask
from spacy_keyness.compare.candidates import (
    Candidates,
    Tally,
    cohesive_candidates,
    list_candidates,
    listed_terms,
)
from spacy_keyness.compare.design import Designer, list_test
from spacy_keyness.compare.options import CandidateOptions, Test
from spacy_keyness.compare.reconcile import reconcile
from spacy_keyness.compare.scoring import Scores, check_list_suffices
from spacy_keyness.compare.sides import Contrast, SideOptions, Sides
from spacy_keyness.compare.texts import text_candidates
from spacy_keyness.corpus.corpus import Source
from spacy_keyness.corpus.loader import Loader
from spacy_keyness.corpus.opening import language_of, open_corpus_or_list
from spacy_keyness.errors import InputError
from spacy_keyness.options import option
from spacy_keyness.stats.significance import token_q
from spacy_keyness.terms.count.matrix import TermMatrix, at_least, count_terms
from spacy_keyness.terms.count.minimum import Minimum
from spacy_keyness.terms.count.nesting import fragments
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.filters import stopwords_of
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.search.usage import run_counts
from spacy_keyness.text.terms import Grams, joined_grams
from spacy_keyness.wordlists.counted import refuse_recounting
from spacy_keyness.wordlists.general import general_list, names_general

_TOKENS_NOTE = (
    "This test takes tokens to be independent. Words come in bursts, so it finds far too many "
    "significant: go by the size of the effect."
)


class ComparisonOptions(CandidateOptions, TermOptions, SideOptions):
    target: Source = option(
        "A folder, a file, a saved corpus or a frequency list; - for standard input.",
        kw_only=False,
        path="input",
    )
    reference: Source = option(
        "The same. Without it: the rest, the other groups or general language.",
        default=None,
        kw_only=False,
        path="input",
    )


class ScoredContrast(NamedTuple):
    """What one contrast came to."""

    contrast: Contrast
    test: Test
    tables: dict[str, Scores]
    """Under the names words, phrases or ngrams."""


class Comparison:
    def __init__(self, loader: Loader, sides: Sides, options: ComparisonOptions) -> None:
        self.options = options
        self._notes = notes = loader.notes
        self._lang = lang = language_of(sides.corpus or sides.sources[0], options.lang)
        lists = sides.contrasts[0].lists
        for listed in lists:
            check_list_suffices(listed, options)
            if sides.corpus is None:
                refuse_recounting(listed, options)
        prior = general_list(lang) if names_general(options.background) else options.background
        prior = None if prior is None else open_corpus_or_list(loader, prior)
        reconciled = reconcile(sides, options.counting(), prior, notes, lang)
        self.sides, self.counting, self.background = reconciled
        options.refuse_idle(self.counting)
        options.check_foldable(*self.counting.tables.values())
        if any(listed.is_general for listed in lists) and not self.counting.has_words:
            reason = "on phrases that have no reference. Give one, or leave it out."
            options.refuse("measure", "background", reason=reason)
        if sides.corpus is None:
            for name in filter(options.is_given, ("pos", "min_docs", "fold_nested")):
                flag = options.declared[name].flag
                raise InputError(f"{flag} needs texts, and both sides are lists. Leave it out.")
        self.finder = TermFinder(sides.corpus, self.counting, notes) if sides.corpus else None
        if self.finder is not None:
            # Keeping hyphens changes the sides' sizes.
            self.sides = replace(self.sides, corpus=self.finder.corpus)
        self._minimum = Minimum(options.min_count, self.finder.corpus.words if self.finder else 0)
        tested = self._with_lists() if lists else self._between_texts()
        pairs = zip(self.sides.contrasts, tested, strict=True)
        self.outcomes = [self._scored(contrast, test, tables) for contrast, (test, tables) in pairs]

    def _scored(self, contrast: Contrast, test: Test, tables: list[Candidates]) -> ScoredContrast:
        if test == "tokens":
            self._notes.add(_TOKENS_NOTE)
            tables = [replace(table, q=token_q(table.table)) for table in tables]
        if self.options.fold_nested:
            tables = self._folded(contrast, tables)
        scored = {}
        for name, candidates in zip(self.counting.tables, tables, strict=True):
            background = self.background
            if candidates.cohesion is not None:
                background = None
                self._notes.add(
                    f"There are no general-language frequencies for {name}, so they are ranked by "
                    "how well their words hold together."
                )
            elif background and not background.serves(name):
                self._notes.add(
                    f"{background.name} lists no {name}, so their prior is both sides together."
                )
                background = None
            scored[name] = Scores(candidates, self.options, background)
        return ScoredContrast(contrast, test, scored)

    def _folded(self, contrast: Contrast, tables: list[Candidates]) -> list[Candidates]:
        """With the terms marked that hardly occur in the text outside a longer one."""
        assert self.finder is not None
        in_target, in_reference = (side.listed is None for side in contrast)
        in_text = [each.table.a * in_target + each.table.b * in_reference for each in tables]
        totals = np.concatenate(in_text)
        grams = joined_grams([self.finder.lexicon.grams_of(each.terms) for each in tables])
        cuts = np.cumsum([len(each.terms) for each in tables])[:-1]
        hidden = np.split(fragments(grams * (totals > 0), totals), cuts)
        return [replace(table, hidden=mask) for table, mask in zip(tables, hidden, strict=True)]

    def _between_texts(self) -> Iterator[tuple[Test, list[Candidates]]]:
        finder, options = self.finder, self.options
        assert finder is not None
        matchers = finder.tables().values()
        keep = at_least(self._minimum.floor, finder.row_filter(options))

        def count(units: Units) -> TermMatrix:
            return TermMatrix.joined([count_terms(finder, each, units, keep) for each in matchers])

        tables = [matcher.lengths for matcher in matchers]
        designer = Designer(finder.corpus, options, self._notes)
        return text_candidates(finder, count, tables, self.sides.contrasts, self._minimum, designer)

    def _with_lists(self) -> Iterator[tuple[Test, list[Candidates]]]:
        test = list_test(self.sides.contrasts[0], self.options)
        by_table = [self._listed_table(*table) for table in self.counting.tables.items()]
        return ((test, list(tables)) for tables in zip(*by_table, strict=True))

    def _listed_table(self, name: str, lengths: range) -> Iterator[Candidates]:
        """For each contrast. They all have the same list."""
        finder, options = self.finder, self.options
        contrasts = self.sides.contrasts
        lists = contrasts[0].lists
        stops = stopwords_of(options.stopwords, self._lang, self.counting.attr)
        if finder is None:
            terms = listed_terms(lists[0], lengths, stops)
            terms += listed_terms(lists[1], lengths, stops, terms)
            tallies = [Tally.of_list(each, terms) for each in lists]
            yield list_candidates(terms, tallies, True, self._minimum)[0]
            return
        (listed,) = lists
        matcher, passes = finder.tables()[name], finder.row_filter(options)
        masks = [contrast.of_document >= 0 for contrast in contrasts]
        if listed.is_general and name != "words":
            yield from (self._cohesive(finder.within(mask), matcher, passes) for mask in masks)
            return
        units = Units.by_document(len(finder.corpus))
        if options.min_docs <= 1:
            # Groups share no document, so each can be one unit. The last unit takes what is left.
            units = Units(len(masks) + 1, np.select(masks, range(len(masks)), len(masks)))
            masks = [np.arange(units.count) == number for number in range(len(masks))]
        counts = count_terms(finder, matcher, units, at_least(1))
        terms = finder.lexicon.terms(counts.grams).tuples()
        # A term that the text lacks has no part of speech, and is in no document.
        others = []
        if not options.pos and options.min_docs <= 1:
            spaced = finder.lexicon.words.filter(finder.lexicon.words.str.contains(" "))
            others = listed_terms(listed, lengths, stops, [*terms, *zip(spaced, strict=True)])
        terms += others
        theirs, passing = Tally.of_list(listed, terms), passes(counts.grams)
        for mask in masks:
            found, passed = counts.sum_over(mask), passing
            if options.min_docs > 1:
                passed = passing & (counts.units_holding(mask) >= options.min_docs)
            passed = np.pad(passed, (0, len(others)), constant_values=True)
            ours = Tally(np.pad(found, (0, len(others))), int(counts.sizes[mask].sum()))
            tallies = [ours, theirs] if contrasts[0].target.listed is None else [theirs, ours]
            yield list_candidates(terms, tallies, passed, self._minimum)[0]

    def _cohesive(
        self, finder: TermFinder, matcher: Matcher, passes: Callable[[Grams], Mask]
    ) -> Candidates:
        corpus, min_docs = finder.corpus, self.options.min_docs
        minimum = Minimum(self.options.min_count, corpus.words)
        keep = at_least(minimum.floor, lambda grams: passes(grams) & (len(grams) > 1))
        counts = count_terms(finder, matcher, Units.by_document(len(corpus), min_docs > 1), keep)
        counts = counts.only(counts.ranges >= min_docs)
        min_count = minimum.of(counts.totals)
        counts = counts.only(counts.totals >= min_count)
        terms = finder.lexicon.terms(counts.grams)
        count_runs = partial(run_counts, finder)
        return cohesive_candidates(terms, counts.totals, min_count, count_runs, corpus.words)
