"""Savoy's contexts."""

from typing import Any, ClassVar

import numpy as np
import polars as pl

from spacy_keyness.analyses.context.runs import Surroundings
from spacy_keyness.analyses.run import Question, Run
from spacy_keyness.analyses.term_rows import term_rows
from spacy_keyness.arrays import Ints, Mask, best_first, stretch_indices
from spacy_keyness.corpus.opening import CorpusOptions
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.errors import OptionError
from spacy_keyness.notes import Notes
from spacy_keyness.options import COUNTING, ROWS, option, takes
from spacy_keyness.output.result import CorpusMeta, Result
from spacy_keyness.terms.count.matrix import at_least, count_terms
from spacy_keyness.terms.count.nesting import fragments
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.finder import TermFinder, commonest_value
from spacy_keyness.terms.negation import Skipping
from spacy_keyness.terms.options import (
    FoldNested,
    MinDocs,
    StopList,
    Stopwords,
    TermOptions,
    Top,
    WordOptions,
    lengths_text,
)
from spacy_keyness.terms.search.hits import hits_of
from spacy_keyness.terms.search.query import TermQuery, term_query
from spacy_keyness.terms.search.usage import Search
from spacy_keyness.terms.search.wording import Spelled, spelled_in, spellings_of
from spacy_keyness.terms.tables import MatchedTable
from spacy_keyness.text.terms import Grams

_USUAL_NEIGHBOURS = 2


class ContextOptions(
    Question, FoldNested, StopList, MinDocs, Top, WordOptions, CorpusOptions, panel=ROWS
):
    """In which recurring runs of content words does a term stand?"""

    EVERYDAY = ("where", "n", "min_count", "fold_nested", "top")
    EXAMPLES = (
        "speeches/ Washington --where party=Democratic",
        'speeches/ "health care" -n 3-5 --fold-nested',
    )
    HELP: ClassVar = {
        "stopwords": "Also pass over the language's stop words, a file's, or both: default,FILE."
    }

    term: str = option(
        'A word or phrase as you would type it, such as Taxes or "health care".', kw_only=False
    )
    n: int | str | None = option(
        "Words in a run, the term's included, such as 2 or 3-5. Usually the term and two.",
        "LENGTH",
        default=None,
        flags=("-n",),
        panel=COUNTING,
    )
    min_count: int = option(
        "Leave out runs that occur less often than this.", "N", default=2, least=1
    )

    def counting(self, **changes: Any) -> TermOptions:
        return super().counting(terms="ngrams")


class ContextMeta(CorpusMeta):
    term: str
    hits: int
    spellings: dict[str, int]
    contexts: int


@takes(ContextOptions)
def context(options: ContextOptions) -> Result[ContextMeta]:
    """Savoy's context of a term: the commonest runs of content words that hold it.

    Function words and any `stopwords` are passed over, but never a negation, punctuation or a
    paragraph's end, and no run starts at the word that a negation governs. `n` is the number of
    words in a run: the term's and two more, unless it is given. `wording` is the run as it is most
    often written, and `score` its count over the term's.
    """
    with Run(__package__, options) as run:
        finder = run.finder(run.texts(options.corpus))
        query = term_query(finder, options.term, run.notes)
        lengths = _lengths(query, None if options.n is None else run.counting.lengths)
        options.check_foldable(lengths)
        skipping = _passed_over(finder, options.stopwords, run.notes)
        matcher = Surroundings(finder, query, lengths, skipping)
        units = Units.by_document(len(finder.corpus), options.min_docs > 1)
        counts = count_terms(finder, matcher, units, at_least(options.min_count))
        counts = counts.only(counts.ranges >= options.min_docs)
        if options.fold_nested:
            counts = counts.only(~fragments(counts.grams, counts.totals))
        rows = best_first(counts.totals, options.top, counts.grams)
        grams, totals = counts.grams[:, rows], counts.totals[rows]
        found, spelled = zip(*finder.corpus.map(_count_hits, query), strict=True)
        hits, spellings = sum(found), spellings_of(finder.corpus.store, spelled)
        table = term_rows(MatchedTable(finder, matcher), grams, totals).with_columns(
            score=totals / max(hits, 1), wording=_wordings(finder, matcher, grams)
        )
        about = run.corpus_meta(finder, n=lengths_text(lengths), skip_function_words=True)
        meta = ContextMeta(
            term=query.term, hits=hits, spellings=spellings, contexts=len(counts.totals), **about
        )
        return Result(table, meta, __package__)


def _lengths(query: TermQuery, asked: range | None) -> range:
    own = query.length
    if asked is None:
        return range(own + _USUAL_NEIGHBOURS, own + _USUAL_NEIGHBOURS + 1)
    if asked[-1] <= own:
        raise OptionError(
            f"-n counts the words of {query.term!r} too, and so leaves no room for a context. "
            f"Give {own + 1} or more, or leave it out."
        )
    return range(max(asked[0], own + 1), asked.stop)


def _passed_over(finder: TermFinder, stopwords: Stopwords, notes: Notes) -> Skipping:
    corpus = finder.corpus
    if not (corpus.settings["has_pos"] or stopwords):
        notes.add("The text has no tags, so stop words are passed over as its function words.")
        stopwords = True
    stops = finder.stops(stopwords, [1])
    return finder.skipping(finder.lexicon.stopped_types(corpus, stops) if stops else False)


def _count_hits(query: TermQuery, part: Part) -> tuple[int, Spelled | None]:
    hits = hits_of(query, part)
    return len(hits.firsts), spelled_in(part, hits)


def _wordings(finder: TermFinder, matcher: Surroundings, grams: Grams) -> pl.Series:
    """Each run as it is most often written, with what was passed over."""
    if not grams.shape[1]:
        return pl.Series(dtype=pl.String)
    texts = finder.corpus.store.types["text"]
    spaced = pl.when("space").then(pl.col("text") + " ").otherwise("text")
    written = spaced.str.join("").str.strip_chars_end(" ")
    search = Search(finder.lexicon, matcher, grams)
    uses = []
    for hits, terms, types, spaces in finder.corpus.map(_tokens_of_hits, search):
        tokens = {"hit": hits, "term": terms, "text": texts.gather(types), "space": spaces}
        runs = pl.DataFrame(tokens).group_by("hit", "term").agg(wording=written)
        uses.append(runs.group_by("term", "wording").agg(count=pl.len()))
    return commonest_value(pl.concat(uses), "term", "wording")


def _tokens_of_hits(search: Search, part: Part) -> tuple[Ints, Ints, Ints, Mask]:
    """For every token from a hit's first word to its last: the hit, term, type and space."""
    hits = hits_of(search, part)
    lengths = hits.lasts - hits.firsts + 1
    places = stretch_indices(hits.firsts, lengths)
    numbers = np.repeat(np.arange(len(lengths)), lengths)
    return numbers, hits.terms.take(numbers), part.ids.take(places), part.spaces.take(places)
