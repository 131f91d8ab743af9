"""One comparison of words and phrases: the sides reconciled, counted, tested and scored."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from spacy_keyness.compare.candidates import (
    Candidates,
)
from spacy_keyness.compare.controls import ControlOptions
from spacy_keyness.compare.design import Designer, TestMeta, list_test
from spacy_keyness.compare.lists import TextAgainstList, between_lists
from spacy_keyness.compare.options import AutoMeasure, CandidateOptions, Test
from spacy_keyness.compare.reconcile import reconcile
from spacy_keyness.compare.scoring import Scores, check_list_suffices
from spacy_keyness.compare.sides import Contrast, Sides
from spacy_keyness.compare.terminology import TERMS, Terminology, with_measure
from spacy_keyness.compare.texts import text_candidates
from spacy_keyness.corpus.corpus import Source
from spacy_keyness.corpus.loader import Loader
from spacy_keyness.corpus.opening import language_of, open_corpus_or_list
from spacy_keyness.errors import InputError
from spacy_keyness.options import option
from spacy_keyness.stats.significance import token_q
from spacy_keyness.stats.terminology import TERM_MEASURES
from spacy_keyness.terms.count.minimum import Minimum
from spacy_keyness.terms.count.nesting import fragments
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.tables import count_tables, table_filter, tables_of
from spacy_keyness.terms.themes.finder import with_themes
from spacy_keyness.terms.themes.options import THEMES, ThemeOptions
from spacy_keyness.text.terms import joined_grams
from spacy_keyness.wordlists.alignment import list_stops
from spacy_keyness.wordlists.counted import refuse_recounting
from spacy_keyness.wordlists.general import general_list, names_general

_TOKENS_NOTE = (
    "This test takes tokens to be independent. Words come in bursts, so it finds far too many "
    "significant: go by the size of the effect."
)


class ComparisonOptions(AutoMeasure, CandidateOptions, ThemeOptions, ControlOptions):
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
    """Under the names words, phrases, ngrams, relations or themes."""


class Comparison:
    def __init__(
        self, loader: Loader, sides: Sides, options: ComparisonOptions, *, must_test: bool = False
    ) -> None:
        """`must_test` asks for a test even between two lists."""
        self.options = options = with_measure(options, sides, loader.notes)
        self._notes = notes = loader.notes
        lang = language_of(sides.corpus or sides.sources[0], options.lang)
        lists = sides.contrasts[0].lists
        if options.needs_trees and any(listed.is_general for listed in lists):
            raise InputError(
                "General language has no rates of relations. Give a reference corpus, --where or "
                "--by; or rank one corpus's with: keyness collocations --terms relations"
            )
        if options.measure in TERM_MEASURES:
            self._rank_terms(Terminology(sides, options.counting(), options, notes, lang))
            return
        for listed in lists:
            if options.dictionary is not None:
                raise InputError(
                    f"--dictionary needs texts on both sides, and {listed.name} is a word list. "
                    "Give a reference corpus, --where or --by; or count the themes with freq."
                )
            if listed.counting.get("terms") == THEMES:
                raise InputError(f"{listed.name} lists themes. Give the texts, and --dictionary.")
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
            for name in filter(options.is_given, ("pos", "exclude_pos", "min_docs", "fold_nested")):
                flag = options.declared[name].flag
                raise InputError(f"{flag} needs texts, and both sides are lists. Leave it out.")
        self.finder = None
        if sides.corpus is not None:
            self.finder = with_themes(
                TermFinder(sides.corpus, self.counting, notes), options, notes
            )
            # Keeping hyphens changes the sides' sizes.
            self.sides = replace(self.sides, corpus=self.finder.corpus)
            if sides.choice is not None:
                notes.add("What chose the text is key by construction, and is no finding.")
        self.tables = list(tables_of(self.finder) if self.finder else self.counting.tables)
        least = options.min_count if options.dictionary is None else 1
        self._minimum = Minimum(least, self.finder.corpus.words if self.finder else 0)
        self._designer = Designer(self.sides, options, notes) if self.finder else None
        if lists:
            test = list_test(sides.contrasts[0], options, must_test=must_test)
            tested = [(test, tables) for tables in self._with_lists(test, lang)]
        else:
            tested = list(self._between_texts())
        pairs = zip(self.sides.contrasts, tested, strict=True)
        self.outcomes = [self._scored(contrast, test, tables) for contrast, (test, tables) in pairs]

    def _rank_terms(self, ranked: Terminology) -> None:
        self.sides, self.finder, self.counting = ranked.sides, ranked.finder, ranked.finder.counting
        self.background = self._designer = None
        self.tables = [TERMS]
        self.outcomes = [
            ScoredContrast(contrast, "none", {TERMS: ranked.scores(contrast)})
            for contrast in self.sides.contrasts
        ]

    @property
    def test_meta(self) -> TestMeta:
        return self._designer.meta if self._designer else TestMeta()

    def _scored(self, contrast: Contrast, test: Test, tables: list[Candidates]) -> ScoredContrast:
        if test == "tokens":
            self._notes.add(_TOKENS_NOTE)
            tables = [table.with_q(token_q(table.compared)) for table in tables]
        if self.options.fold_nested:
            tables = self._folded(contrast, tables)
        scored = {}
        for name, candidates in zip(self.tables, tables, strict=True):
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

    def _with_lists(self, test: Test, lang: str) -> list[list[Candidates]]:
        stopwords, minimum = self.options.stopwords, self._minimum
        if self.finder and self._designer:
            stops = self.finder.stops(stopwords)
            return TextAgainstList(self.finder, self._designer, test, stops, minimum).candidates()
        lists, tables = self.sides.contrasts[0].lists, self.counting.tables.values()
        stops = list_stops(stopwords, lists, lang, self._notes, self.counting)
        return [[between_lists(lists, lengths, stops, minimum) for lengths in tables]]

    def _between_texts(self) -> Iterator[tuple[Test, list[Candidates]]]:
        finder, options = self.finder, self.options
        assert finder is not None and self._designer is not None
        tables = list(tables_of(finder).values())
        passes = table_filter(finder, options)
        # Kept counts are in another order, which would move the last digit of sums over strata.
        afresh = self.sides.strata is not None
        count = partial(count_tables, tables, self._minimum.floor, passes, afresh=afresh)
        lengths = [table.lengths for table in tables]
        return text_candidates(tables[0].lexicon, count, lengths, self._minimum, self._designer)
