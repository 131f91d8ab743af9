"""How does a term's use change by day, week, month, year or decade?"""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import numpy as np

from spacy_keyness.analyses.following import finder_for, note_absence, run_for
from spacy_keyness.analyses.run import Options, Source
from spacy_keyness.analyses.trend.changes import moving_terms
from spacy_keyness.analyses.trend.series import Cells
from spacy_keyness.arrays import Ints
from spacy_keyness.compare.scoring import Scoring
from spacy_keyness.corpus.periods import PERIODS
from spacy_keyness.corpus.select import Conditions
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.errors import OptionError, check_at_least, check_choice
from spacy_keyness.output.result import Result
from spacy_keyness.terms.filters import PartsOfSpeech, parts_of_speech
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.search.hits import Query, hits_of
from spacy_keyness.terms.search.query import parse_query
from spacy_keyness.terms.words import Stopwords


def trend(
    corpus: Source,
    *term: str | Iterable[str],
    where: Conditions = None,
    by: str | None = None,
    period: str | None = None,
    top: int = 10,
    min_count: int | None = None,
    pos: PartsOfSpeech = None,
    stopwords: Stopwords = None,
    alpha: float = 0.05,
    **options: Unpack[Options],
) -> Result:
    """For each term, group and period: the count, the rate with its interval, and Savoy's Z.

    Z sets a period against the group's other periods. A period with no text is a gap: its `words`
    are 0 and its rates null. With no `period`, one is chosen from the span of the dates.

    With no term, the rows are those of the `top` terms that rise and fall most and of each
    period's keywords, told apart by `kind`.
    """
    typed: list[str | None] = [
        one
        for given in term
        for one in (
            given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        )
    ]
    if term and not typed:
        raise OptionError("The list of terms is empty. Leave it out to find what rises and falls.")
    if not typed and options.get("pattern") and "terms" not in options:
        typed = [None]
    if period is not None:
        check_choice("--period", period, PERIODS)
    check_at_least("--top", top, 0)
    check_at_least("--min-count", min_count, 1)
    parts_of_speech(pos)
    Scoring(alpha=alpha)

    with run_for("trend", options) as run:
        texts = run.corpus(corpus, where)
        finder = finder_for(run, texts) if typed else run.finder(texts)
        grid = Cells.of(finder.corpus, period, by, alpha)
        grid.check_room(grid.count * len(typed))
        counts: dict[str, Ints] = {}
        if typed:
            queries = [parse_query(finder, one, None, run.notes) for one in typed]
            counts = _counts(finder, queries)
            for query in queries:
                if not counts[query.term].any():
                    note_absence(query, texts, run.notes)
            table = grid.series(list(counts), counts.values())
        else:
            table = moving_terms(finder, grid, top, min_count, pos, stopwords)
        if np.count_nonzero(grid.words.reshape(len(grid.groups), -1), axis=1).max() < 2:
            whose = "The dated text" if by is None else "Each group's text"
            run.notes.append(f"{whose} is all of one {grid.timeline.period}, so nothing changes.")
        meta = {
            "corpus": texts.name,
            "words": finder.corpus.words,
            "docs": len(texts),
            "period": grid.timeline.period,
            "periods": grid.timeline.count,
            "groups": [] if by is None else grid.groups,
            "terms": list(counts),
            "hits": {name: int(found.sum()) for name, found in counts.items()},
            "attr": finder.counting.attr,
            **_left_out(grid, by, counts, run.notes),
        }
        settings = {"term": typed, "where": where, "by": by, "period": period, "alpha": alpha}
        filters = {"top": top, "min_count": min_count, "pos": pos, "stopwords": stopwords}
        return run.result(table, meta, {**settings, **filters}, finder)


def _counts(finder: TermFinder, queries: Sequence[Query]) -> dict[str, Ints]:
    """Each distinct term's count in each document."""
    distinct = {query.term: query for query in queries}
    counts = np.hstack(list(finder.corpus.map(_count_in_part, list(distinct.values()))))
    return dict(zip(distinct, counts, strict=True))


def _count_in_part(queries: Sequence[Query], part: Part) -> Ints:
    firsts = (hits_of(query, part).firsts for query in queries)
    return np.array([np.diff(np.searchsorted(each, part.offsets)) for each in firsts], np.int32)


def _left_out(
    grid: Cells, by: str | None, counts: dict[str, Ints], notes: list[str]
) -> dict[str, Any]:
    described = {}
    for name, (chosen, reason) in grid.left_out(by).items():
        documents, words = int(chosen.sum()), int(grid.sizes[chosen].sum())
        hits = {term: int(found[chosen].sum()) for term, found in counts.items()}
        described[name] = {"docs": documents, "words": words, "hits": hits}
        if documents:
            held = f", {sum(hits.values()):,} hits" if hits else ""
            notes.append(
                f"Left out, with {reason}: {documents:,} of the {len(chosen):,} documents "
                f"({words:,} words{held})."
            )
    return described
