"""In which recurring runs of content words does a term stand?"""

from dataclasses import replace
from typing import Unpack

import numpy as np
import polars as pl

from spacy_keyness.analyses.context.runs import Surroundings
from spacy_keyness.analyses.phrase_rows import best_first, phrase_rows
from spacy_keyness.analyses.run import Run, Source, WordAndLoadOptions
from spacy_keyness.arrays import Ints, Mask, stretch_indices
from spacy_keyness.corpus.select import Conditions
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.errors import OptionError, check_at_least
from spacy_keyness.output.result import Result
from spacy_keyness.terms.count.matrix import at_least, count_terms
from spacy_keyness.terms.count.nesting import fragments
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.finder import TermFinder, commonest
from spacy_keyness.terms.lexicon import Grams
from spacy_keyness.terms.options import FUNCTION_POS
from spacy_keyness.terms.search.hits import Query, hits_of
from spacy_keyness.terms.search.query import parse_query
from spacy_keyness.terms.search.usage import Search
from spacy_keyness.terms.words import Stopwords, stopwords_of

_USUAL_NEIGHBOURS = 2


def context(
    corpus: Source,
    term: str,
    *,
    where: Conditions = None,
    n: int | str | None = None,
    top: int = 20,
    min_count: int = 2,
    min_docs: int = 1,
    fold_nested: bool = False,
    stopwords: Stopwords = None,
    **options: Unpack[WordAndLoadOptions],
) -> Result:
    """Savoy's context of a term: the commonest runs of content words that hold it.

    Function words and any `stopwords` are passed over, but never punctuation or a paragraph's end.
    `n` is the number of words in a run: the term's and two more, unless it is given. `wording` is
    the run as it is most often written, and `score` its count over the term's.
    """
    check_at_least("--top", top, 0)
    check_at_least("--min-count", min_count, 1)
    check_at_least("--min-docs", min_docs, 1)
    with Run("context", options, WordAndLoadOptions) as run:
        counting = replace(run.counting, terms="ngrams", n=n)
        source = run.corpus(corpus, where)
        finder = run.finder(source, counting)
        query = parse_query(finder, term, None, run.notes)
        lengths = _lengths(query, None if n is None else counting.lengths)
        matcher = Surroundings(finder, query, lengths, _passed_over(finder, stopwords, run.notes))

        documents = len(source)
        units = Units.by_document(documents) if min_docs > 1 else Units.whole(documents)
        counts = count_terms(finder, matcher, units, at_least(min_count))
        if min_docs > 1:
            counts = counts.only(counts.ranges >= min_docs)
        if fold_nested:
            counts = counts.only(~fragments(counts.grams, counts.totals))
        rows = best_first(counts.grams, counts.totals, top)
        grams, totals = counts.grams[:, rows], counts.totals[rows]
        hits = sum(finder.corpus.map(_count_hits, query))
        table = phrase_rows(finder, matcher, grams, totals).with_columns(
            score=totals / max(hits, 1), wording=_wordings(finder, matcher, grams)
        )
        meta = {
            "corpus": source.name,
            "words": finder.corpus.words,
            "docs": documents,
            "attr": finder.counting.attr,
            "term": query.term,
            "hits": hits,
            "contexts": len(counts.totals),
        }
        settings = {
            "term": term,
            "where": where,
            "n": "-".join(map(str, dict.fromkeys([lengths[0], lengths[-1]]))),
            "skip_function_words": True,
            "top": top,
            "min_count": min_count,
            "min_docs": min_docs,
            "fold_nested": fold_nested,
            "stopwords": stopwords,
        }
        return run.result(table, meta, settings, finder)


def _lengths(query: Query, asked: range | None) -> range:
    own = len(query.slots)
    if asked is None:
        return range(own + _USUAL_NEIGHBOURS, own + _USUAL_NEIGHBOURS + 1)
    if asked[-1] <= own:
        raise OptionError(
            f"-n counts the words of {query.term!r} too, and so leaves no room for a context. "
            f"Give {own + 1} or more, or leave it out."
        )
    return range(max(asked[0], own + 1), asked.stop)


def _passed_over(finder: TermFinder, stopwords: Stopwords, notes: list[str]) -> Mask:
    """Which types are no content words."""
    corpus = finder.corpus
    if not (corpus.settings["has_pos"] or stopwords):
        notes.append("The text has no tags, so stop words are passed over as its function words.")
        stopwords = True
    skipped = finder.having("pos", FUNCTION_POS)
    if stops := list(stopwords_of(stopwords, corpus.lang)):
        is_stop = pl.any_horizontal(pl.col("text", "lemma").str.to_lowercase().is_in(stops))
        skipped = skipped | corpus.store.types.select(is_stop).to_series().to_numpy()
    return skipped


def _count_hits(query: Query, part: Part) -> int:
    return len(hits_of(query, part).firsts)


def _wordings(finder: TermFinder, matcher: Surroundings, grams: Grams) -> pl.Series:
    """Each run as it is most often written, with what was passed over."""
    if not grams.shape[1]:
        return pl.Series(dtype=pl.String)
    texts = finder.corpus.store.types["text"]
    written = pl.when("space").then(pl.col("text") + " ").otherwise("text").str.join("")
    uses = [
        pl.DataFrame({"hit": hits, "term": terms, "text": texts.gather(types), "space": spaces})
        .group_by("hit", "term")
        .agg(wording=written.str.strip_chars_end(" "))
        .group_by("term", "wording")
        .agg(count=pl.len())
        for hits, terms, types, spaces in finder.corpus.map(
            _tokens_of_hits, Search(finder.lexicon, matcher, grams)
        )
    ]
    return commonest(pl.concat(uses), "term", "wording")


def _tokens_of_hits(search: Search, part: Part) -> tuple[Ints, Ints, Ints, Mask]:
    """For every token from a hit's first word to its last: the hit, term, type and space."""
    hits = hits_of(search, part)
    lengths = hits.lasts - hits.firsts + 1
    places = stretch_indices(hits.firsts, lengths)
    numbers = np.repeat(np.arange(len(lengths)), lengths)
    return numbers, hits.terms.take(numbers), part.ids.take(places), part.spaces.take(places)
