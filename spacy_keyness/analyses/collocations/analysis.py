"""Which phrases hold together more than chance predicts?"""

from dataclasses import replace
from typing import Unpack

import numpy as np

from spacy_keyness.analyses.phrase_rows import best_first, phrase_rows
from spacy_keyness.analyses.run import Options, Run, Source
from spacy_keyness.arrays import Floats, Ints
from spacy_keyness.compare.candidates import LARGE_CORPUS, USUAL_MIN_COUNT, min_count_for
from spacy_keyness.compare.scoring import Scoring
from spacy_keyness.corpus.select import Conditions
from spacy_keyness.errors import OptionError, check_at_least, check_choice
from spacy_keyness.output.result import Result
from spacy_keyness.stats.association import ASSOCIATIONS, c_value
from spacy_keyness.terms.count.cohesion import strengths_of
from spacy_keyness.terms.count.matrix import TermMatrix, at_least, count_terms
from spacy_keyness.terms.count.nesting import fragments, nestings
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.filters import PartsOfSpeech, parts_of_speech
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.lexicon import Grams
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.words import Stopwords

RANKINGS = {name: known.label for name, known in ASSOCIATIONS.items()} | {"c_value": "C-value"}


def collocations(
    corpus: Source,
    *,
    where: Conditions = None,
    measure: str = "g2",
    alpha: float = 0.05,
    significant: bool = False,
    top: int = 20,
    min_count: int | None = None,
    min_docs: int = 1,
    fold_nested: bool = False,
    pos: PartsOfSpeech = None,
    stopwords: Stopwords = None,
    **options: Unpack[Options],
) -> Result:
    """The phrases whose words hold together best, by an association measure or by C-value.

    Phrases follow the language's patterns, or are any n-grams with `terms="ngrams"` and in text
    that has no tags. A phrase of three or more words is scored at its weakest joint. `q` is the
    false discovery rate against words that fall in random order.
    """
    check_choice("--measure", measure, RANKINGS)
    Scoring(alpha=alpha)  # refuses a level outside 0 to 1
    check_at_least("--top", top, 0)
    check_at_least("--min-count", min_count, 1)
    check_at_least("--min-docs", min_docs, 1)
    parts_of_speech(pos)
    is_open = options.get("terms") in (None, "both")
    with Run("collocations", {**options, "terms": "phrases"} if is_open else options) as run:
        counting = _of_phrases(run.counting)
        source = run.corpus(corpus, where)
        if is_open and not (source.settings["has_pos"] or counting.own_patterns):
            run.notes.append(
                "The text has no tags, so all n-grams are ranked, not just noun phrases. "
                "--stopwords leaves out those that start or end with a stop word."
            )
            counting = replace(counting, terms="ngrams")
        finder = run.finder(source, counting)
        passes = finder.row_filter(pos, stopwords)
        (matcher,) = finder.tables().values()
        counts, usual = _count_phrases(finder, matcher, min_count, by_document=min_docs > 1)
        least = min_count or usual
        holders = counts.only(counts.totals >= usual)
        counts = counts.only(counts.totals >= least)
        grams, totals = counts.grams, counts.totals

        association = ASSOCIATIONS.get(measure, ASSOCIATIONS["g2"])
        strengths = strengths_of(finder, counts, association, least)
        q = strengths.q

        kept = passes(grams)
        if min_docs > 1:
            kept &= counts.ranges >= min_docs
        meta = {
            "corpus": source.name,
            "words": finder.corpus.words,
            "docs": len(source),
            "attr": finder.counting.attr,
            "measure": measure,
            "min_count": least,
            "candidates": int(np.count_nonzero(kept)),
            "significant": int(np.count_nonzero(kept & (q <= alpha))),
        }
        rows = np.flatnonzero(kept & (q <= alpha) if significant else kept)
        if fold_nested:
            rows = rows[~fragments(grams[:, rows], totals[rows])]
        by_c_value = measure == "c_value"
        scores = (
            _c_values(grams[:, rows], totals[rows], holders)
            if by_c_value
            else strengths.scores[rows]
        )
        best = best_first(grams[:, rows], scores, top)
        rows, scores = rows[best], scores[best]
        table = phrase_rows(finder, matcher, grams[:, rows], totals[rows]).with_columns(
            expected=strengths.expected[rows],
            score=scores,
            c_value=scores if by_c_value else _c_values(grams[:, rows], totals[rows], holders),
            q=q[rows],
            significant=q[rows] <= alpha,
        )
        settings = {
            "where": where,
            "measure": measure,
            "alpha": alpha,
            "significant": significant,
            "top": top,
            "min_count": min_count,
            "min_docs": min_docs,
            "fold_nested": fold_nested,
            "pos": pos,
            "stopwords": stopwords,
        }
        return run.result(table, meta, settings, finder)


def _of_phrases(counting: TermOptions) -> TermOptions:
    """The options with no phrase of one word."""
    longest = counting.lengths[-1]
    if counting.terms == "words" or longest < 2:
        raise OptionError(
            "A collocation has two or more words. For single words, use: keyness freq"
        )
    return replace(counting, n=f"{max(counting.lengths[0], 2)}-{longest}")


def _count_phrases(
    finder: TermFinder, matcher: Matcher, min_count: int | None, *, by_document: bool
) -> tuple[TermMatrix, int]:
    """The phrases that reach either minimum count; and the one that suits this corpus."""
    documents = len(finder.corpus)
    units = Units.by_document(documents) if by_document else Units.whole(documents)
    if finder.corpus.words < LARGE_CORPUS:
        counts = count_terms(finder, matcher, units, at_least(1))
        return counts, min_count_for(counts.totals, None)
    least = min(min_count or USUAL_MIN_COUNT, USUAL_MIN_COUNT)
    return count_terms(finder, matcher, units, at_least(least)), USUAL_MIN_COUNT


def _c_values(grams: Grams, totals: Ints, holders: TermMatrix) -> Floats:
    """The holders are all phrases of the usual minimum count, so that no filter moves a score."""
    lengths = np.count_nonzero(grams, axis=0)
    scores = np.zeros(len(totals))
    for rows, inner, outer in nestings(grams, holders.grams):
        counts = np.concatenate([totals[rows], holders.totals])
        length = lengths[rows[0]]
        scores[rows] = c_value(counts, length, inner, outer + len(rows))[: len(rows)]
    # A holder can outnumber its part, where the part's tags fit a pattern only now and then.
    return np.maximum(scores, 0)
