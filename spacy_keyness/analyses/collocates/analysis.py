"""Which words keep a term company? For many terms at once, see `neighbours.top_collocates`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import polars as pl

from spacy_keyness.analyses.collocates.neighbours import Neighbours, Wanted, collocate_rows
from spacy_keyness.analyses.following import (
    check_term_given,
    check_window,
    finder_for,
    note_absence,
    run_for,
)
from spacy_keyness.analyses.keywords.rows import Choice, Scored
from spacy_keyness.analyses.run import Options, Source
from spacy_keyness.arrays import Ints
from spacy_keyness.compare.candidates import Candidates, min_count_for
from spacy_keyness.compare.design import canonical_order, side_of_documents
from spacy_keyness.compare.scoring import Scoring
from spacy_keyness.compare.sides import Contrast, resolve_sides
from spacy_keyness.corpus.select import Conditions
from spacy_keyness.errors import OptionError, check_at_least, check_choice
from spacy_keyness.output.result import Result
from spacy_keyness.stats.association import ASSOCIATIONS
from spacy_keyness.stats.contingency import Table
from spacy_keyness.stats.significance import can_reach, shuffle_q
from spacy_keyness.terms.filters import PartsOfSpeech, parts_of_speech
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.search.hits import Query
from spacy_keyness.terms.search.query import parse_query
from spacy_keyness.terms.search.windows import Walk, Window, walk_part, walked_together
from spacy_keyness.terms.words import Stopwords

Findings = tuple[pl.DataFrame, dict[str, Any]]


def collocates(
    corpus: Source,
    term: str | None = None,
    *,
    where: Conditions = None,
    against: Conditions = None,
    by: str | None = None,
    window: int = 5,
    left: int | None = None,
    right: int | None = None,
    measure: str = "g2",
    top: int = 20,
    min_count: int | None = None,
    pos: PartsOfSpeech = None,
    stopwords: Stopwords = None,
    alpha: float = 0.05,
    seed: int = 0,
    **options: Unpack[Options],
) -> Result:
    """The words within `window` words of a term, with their usual position and its spread.

    `left` and `right` set one side's reach. Windows pass over punctuation, stop at the end of a
    paragraph or a known sentence, and count a token once where they overlap.

    With `by` or `against`, the rows are the collocates that one group has more than the others,
    ranked by a keyness measure, with a `q` from shuffling documents.
    """
    for option, words in (("--window", window), ("--left", left), ("--right", right)):
        check_window(option, words)
    reach = Window(window if left is None else left, window if right is None else right)
    if not reach.left + reach.right:
        raise OptionError("The window holds no word. Give --window, --left or --right 1 or more.")
    check_at_least("--top", top, 0)
    check_at_least("--min-count", min_count, 1)
    check_at_least("--seed", seed, 0)
    parts_of_speech(pos)
    scoring = Scoring(measure, alpha=alpha) if by or against else None
    if scoring is None:
        check_choice("--measure", measure, ASSOCIATIONS)
    wanted = Wanted(measure, top, min_count, pos, stopwords)

    with run_for("collocates", options) as run:
        check_term_given(term, run)
        sides = resolve_sides(run, corpus, None, where, against, by) if scoring else None
        texts = run.corpus(corpus, where) if sides is None else sides.corpus
        assert texts is not None
        finder = finder_for(run, texts)
        query = parse_query(finder, term, None, run.notes)
        job = Walk(query, finder.corpus.store.kinds, reach)
        if sides and scoring:
            table, found = _compared(finder, job, sides.contrasts, wanted, scoring, seed, run.notes)
        else:
            table, found = _of_corpus(finder, job, wanted)
        if not found["hits"]:
            note_absence(query, finder.corpus, run.notes)
        meta = {
            "corpus": finder.corpus.name,
            "term": query.term,
            "words": finder.corpus.words,
            "docs": len(finder.corpus),
            "measure": measure,
            "attr": finder.counting.attr,
            **vars(reach),
            **found,
        }
        settings = {"term": term, "where": where, "against": against, "by": by, **vars(reach)}
        settings |= {**vars(wanted), "alpha": alpha, "seed": seed}
        return run.result(table, meta, settings, finder)


def _of_corpus(finder: TermFinder, job: Walk, wanted: Wanted) -> Findings:
    brief = isinstance(job.sought, Query) and job.sought.is_rare_in(finder.corpus)
    walked = walked_together(finder.corpus.map(walk_part, job, brief=brief), 1)
    near = Neighbours(finder, job.window, walked.rows, 1)
    table, (least,) = collocate_rows(finder, near, 1, wanted)
    found = {"hits": int(walked.hits[0]), "window_words": int(near.counts.sum())}
    return table.drop("index"), found | {"min_count": least}


def _compared(
    finder: TermFinder,
    job: Walk,
    contrasts: Sequence[Contrast],
    wanted: Wanted,
    scoring: Scoring,
    seed: int,
    notes: list[str],
) -> Findings:
    """Each target's windows against its reference's, as `keywords` compares whole texts."""
    from scipy.sparse import csr_array

    corpus, lexicon = finder.corpus, finder.lexicon
    # Targets do not overlap. The documents that are only in a reference are one more group.
    groups = np.full(len(corpus), len(contrasts))
    for number, contrast in enumerate(contrasts):
        groups[np.asarray(contrast.target)] = number
    job = replace(job, groups=groups, word_of_type=lexicon.of_type)
    walked = walked_together(corpus.map(walk_part, job), len(contrasts) + 1)
    near = Neighbours(finder, job.window, walked.rows, len(contrasts) + 1)
    ungrouped = np.vstack([np.zeros_like(walked.rows[0]), walked.rows[1:]])
    pooled = Neighbours(finder, job.window, ungrouped, 1)
    pairs = np.flatnonzero(pooled.counts)
    pairs = pairs[pooled.passing(pairs, wanted.pos, wanted.stopwords)]
    words = pooled.words[pairs]

    order = canonical_order(corpus)
    documents, columns, counts = walked.by_document.view(np.int32)
    matrix = csr_array((counts, (documents, columns)), shape=(len(corpus), len(lexicon.words)))
    sizes, matrix = matrix.sum(axis=1, dtype=np.int64)[order], matrix[:, words][order]

    frames, described = [], []
    for number, contrast in enumerate(contrasts):
        sides = side_of_documents(contrast, len(corpus))[order]
        units = [np.flatnonzero((sides == side) & (sizes > 0)) for side in (0, 1)]
        a, b = (matrix[side].sum(axis=0, dtype=np.int64) for side in units)
        n1, n2 = (int(sizes[side].sum()) for side in units)
        least = min_count_for(a + b, wanted.min_count)
        chosen = np.flatnonzero((a + b >= least) & (n1 > 0 and n2 > 0))
        holding = (np.bincount(matrix[side].indices, minlength=len(words)) for side in units)
        is_tested = can_reach(len(units[0]), len(units[1]), scoring.alpha)
        q = None
        if is_tested:
            both = np.union1d(*units)
            q = shuffle_q(
                matrix[both][:, chosen],
                sizes[both],
                sides[both] == 0,
                seed=seed,
                jobs=corpus.runner.jobs,
                alpha=scoring.alpha,
            )
        elif walked.hits.any():
            notes.append(
                f"The term has company in {len(units[0]):,} document(s) of {contrast.target_name} "
                f"and {len(units[1]):,} of {contrast.reference_name}: too few to test a difference."
            )
        candidates = Candidates(
            contrast,
            Table(a, b, n1, n2)[chosen],
            least,
            words[None, chosen].astype(np.uint32),
            q=q,
            documents=Table(next(holding), next(holding), *map(len, units))[chosen],
        )
        shown = Scored(candidates, scoring, None, finder).choose(Choice(wanted.top))
        rows = chosen[shown.rows]
        frames.append(
            _rows(contrast, shown.columns, pooled.described(pairs[rows]), near, number, words[rows])
        )
        described.append(
            {
                "group": contrast.target_name,
                "reference": contrast.reference_name,
                "hits": int(walked.hits[number]),
                "window_words": n1,
                "reference_window_words": n2,
                "min_count": least,
                "candidates": len(chosen),
                "significant": None if q is None else int(np.sum(q <= scoring.alpha)),
                "test": "documents" if is_tested else "none",
            }
        )
    found = {"hits": int(walked.hits.sum()), "window_words": int(sizes.sum()), "groups": described}
    return pl.concat(frames), found


def _rows(
    contrast: Contrast,
    scored: pl.DataFrame,
    overall: pl.DataFrame,
    near: Neighbours,
    group: int,
    words: Ints,
) -> pl.DataFrame:
    """The scored rows, with where each word stands in this group, if it does at all."""
    own = np.flatnonzero((near.owners == group) & (near.counts > 0))
    is_used = np.isin(words, near.words[own])
    places = near.described(own[np.searchsorted(near.words[own], words[is_used])])
    at = pl.Series(np.cumsum(is_used) - 1).scatter(np.flatnonzero(~is_used), None)
    places = places.select(pl.all().gather(at)).drop("form", "pos")
    places = places.with_columns(pl.col("left", "right", r"^[LR]\d+$").fill_null(0))
    if "q" not in scored:
        scored = scored.with_columns(
            q=pl.lit(None, pl.Float64), significant=pl.lit(None, pl.Boolean)
        )
    term, count, *others = scored.rename({"target": "count", "target_pm": "pm"})
    name = pl.Series("group", [contrast.target_name] * len(scored), pl.String)
    return pl.DataFrame([name, term, overall["form"], overall["pos"], count, *others, *places])
