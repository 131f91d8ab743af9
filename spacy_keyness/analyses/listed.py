"""Candidates where a side is a frequency list, or the language at large."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from spacy_keyness.analyses.run import Run
from spacy_keyness.compare.candidates import Candidates, Criteria, min_count_for
from spacy_keyness.compare.scoring import Scoring
from spacy_keyness.compare.sides import Contrast, Listed
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.errors import InputError
from spacy_keyness.read.types import FrequencyList
from spacy_keyness.stats.contingency import Table
from spacy_keyness.stats.measures import MEASURES
from spacy_keyness.stats.significance import token_q
from spacy_keyness.terms.count.matrix import at_least, count_terms
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.count_list import CountList
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.words import conflation_of, stopwords_of
from spacy_keyness.wordlists.alignment import (
    check_same_counting,
    check_same_pipeline,
    comparable_list,
    fit_to_list,
    has_stop_word,
    term_lengths,
)
from spacy_keyness.wordlists.general import general_list


def fit_to_lists(
    counting: TermOptions,
    sides: Sequence[Listed],
    background: Corpus | Listed | None,
    scoring: Scoring,
    notes: list[str],
    has_text: bool,
) -> TermOptions:
    """The options under which the sides that are lists, and any background, can all be used."""
    for listed in sides:
        _check_enough_for(listed, scoring)
        # Beside general language, a text's phrases are still listed.
        keeps_tables = has_text and isinstance(listed, CountList)
        counting = fit_to_list(counting, listed, notes, as_side=not keeps_tables)
    if isinstance(background, Corpus):
        counting = counting.fitted(background.settings["has_lemmas"], True, notes)
    elif background is not None:
        counting = fit_to_list(counting, background, notes, as_side=False)
    for listed in sides:
        # Again, since a later list may have moved the run off the lemmas of an earlier one.
        fit_to_list(counting, listed, [], as_side=False)
    return counting


def _check_enough_for(listed: Listed, scoring: Scoring) -> None:
    """Refuse the options that need more than a list has."""
    if MEASURES[scoring.measure].counts_documents:
        raise InputError(
            f"{scoring.measure} counts documents, and {listed.name} has none. Change --measure."
        )
    if scoring.denominator == "matches":
        raise InputError(
            f"{listed.name} does not say how many matches its texts had. Use --denominator words."
        )


def text_and_list_candidates(
    finder: TermFinder,
    matcher: Matcher,
    listed: CountList,
    contrasts: Sequence[Contrast],
    tests: Sequence[str],
    criteria: Criteria,
) -> Iterator[Candidates]:
    corpus = finder.corpus
    list_is_target = not isinstance(contrasts[0].target, np.ndarray)
    masks = [np.asarray(c.reference if list_is_target else c.target) for c in contrasts]
    if criteria.min_docs > 1:
        units = Units.by_document(len(corpus))
    else:
        # Groups share no document, so each can be one unit. The last unit takes what is left.
        groups = np.select(masks, range(len(masks)), len(masks))
        units = Units(len(masks) + 1, groups)
        masks = [np.arange(units.count) == number for number in range(len(masks))]
    counts = count_terms(finder, matcher, units, at_least(1))
    passed = finder.row_filter(criteria.pos, criteria.stopwords)(counts.grams)

    terms = finder.lexicon.strings(counts.grams)
    lengths = counts.lengths
    # A term that the text lacks has no part of speech, and is in no document.
    if not criteria.pos and criteria.min_docs <= 1:
        others = _listed_terms(listed, matcher.lengths)
        others = others.filter(~others.is_in(terms.implode()))
        others = others.filter(
            ~has_stop_word(
                others, list(stopwords_of(criteria.stopwords, corpus.lang, finder.counting.attr))
            )
        )
        terms = pl.concat([terms, others])
        lengths = np.concatenate([lengths, term_lengths(others, listed.counting)])
    extra = len(terms) - len(passed)
    grams = np.pad(counts.grams, ((0, 0), (0, extra)))
    passed = np.pad(passed, (0, extra), constant_values=True)
    theirs = None if listed.is_general else listed.lookup(terms.to_list())

    for contrast, test, mask in zip(contrasts, tests, masks, strict=True):
        ours, size = np.pad(counts.sum_over(mask), (0, extra)), int(counts.sizes[mask].sum())
        totals = np.nan_to_num(ours + (0 if theirs is None else theirs)) * passed
        if criteria.min_docs > 1:
            totals *= counts.units_holding(mask) >= criteria.min_docs
        min_count = min_count_for(totals, criteria.min_count)
        rows = np.flatnonzero(totals >= min_count)
        found = listed.lookup(terms.gather(rows).to_list()) if theirs is None else theirs[rows]
        bounded = listed.bounded(found, lengths[rows], ours[rows] / size)
        known = ~np.isnan(bounded)
        rows, is_bound, bounded = rows[known], (bounded != found)[known], bounded[known]
        step = -1 if list_is_target else 1
        table = Table(*(ours[rows], bounded)[::step], *(size, listed.size)[::step])
        q = token_q(table) if test == "tokens" else None
        where_bounded = (np.zeros_like(is_bound), is_bound)[::step]
        yield Candidates(
            contrast, table, min_count, grams[:, rows], terms.gather(rows), q, None, where_bounded
        )


def two_lists(run: Run, contrast: Contrast, counting: TermOptions) -> tuple[CountList, CountList]:
    """Both lists with their terms made alike."""
    sides = [contrast.target, contrast.reference]
    given = [side for side in sides if isinstance(side, FrequencyList)]
    ours = [side.counting for side in given if side.is_ours]
    if len(ours) == 2:
        check_same_pipeline(ours[0], ours[1], f"{given[0].name} and {given[1].name}", counting)
        check_same_counting(ours[0], {**ours[1], "terms": counting.terms}, given[0].name)
    # Beside a list that splits clitics off, or beside wordfreq, a list is treated as beside text.
    splits = [bool(side.counting) or "n't" in side.counts["term"] for side in given]
    made_by = {"lang": run.language_of(given[0])} if any(splits) or len(given) == 1 else None
    target, reference = (
        comparable_list(side, counting, None if side.counting else made_by, run.notes)
        if isinstance(side, FrequencyList)
        else side
        for side in sides
    )
    assert isinstance(target, CountList) and isinstance(reference, CountList)
    if reference.is_general:
        lang = reference.counting["lang"]
        reference = general_list(lang, conflation_of(counting.conflate, "lower"))
    return target, reference


def two_list_candidates(
    contrast: Contrast,
    lists: tuple[CountList, CountList],
    lengths: range,
    test: str,
    criteria: Criteria,
    stops: frozenset[str],
) -> Candidates:
    if criteria.pos or criteria.min_docs > 1:
        option = "--pos" if criteria.pos else "--min-docs"
        raise InputError(f"{option} needs texts, and both sides are lists. Leave it out.")
    target, reference = lists
    terms = pl.concat([_listed_terms(side, lengths) for side in lists]).unique().sort()
    terms = terms.filter(~has_stop_word(terms, list(stops)))
    strings = terms.to_list()
    a, b = target.lookup(strings), reference.lookup(strings)
    totals = np.nan_to_num(a + (0 if reference.is_general else b))
    min_count = min_count_for(totals, criteria.min_count)
    words = term_lengths(
        terms, target.counting if "hyphens" in target.counting else reference.counting
    )
    a_bounded = target.bounded(a, words, b / reference.size)
    b_bounded = reference.bounded(b, words, a / target.size)
    rows = np.flatnonzero((totals >= min_count) & ~np.isnan(a_bounded + b_bounded))
    table = Table(a_bounded[rows], b_bounded[rows], target.size, reference.size)
    bounded = (a_bounded != a)[rows], (b_bounded != b)[rows]
    q = token_q(table) if test == "tokens" else None
    return Candidates(contrast, table, min_count, None, terms.gather(rows), q, None, bounded)


def _listed_terms(listed: CountList, lengths: range) -> pl.Series:
    terms = pl.Series("term", list(listed.counts), pl.String)
    return terms.filter(np.isin(term_lengths(terms, listed.counting), lengths))
