"""What is most frequent, and how evenly is it spread?"""

from collections.abc import Callable
from typing import Unpack

import numpy as np
import polars as pl

from spacy_keyness.analyses import phrase_rows
from spacy_keyness.analyses.run import Options, Run, Source
from spacy_keyness.arrays import Ints, Mask, highest
from spacy_keyness.corpus.select import Conditions
from spacy_keyness.errors import InputError, check_at_least
from spacy_keyness.output.result import Result
from spacy_keyness.read.types import FrequencyList
from spacy_keyness.stats.dispersion import average_reduced_frequency, dispersion
from spacy_keyness.terms.count.matrix import count_terms
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.filters import PartsOfSpeech, parts_of_speech
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.lexicon import Grams
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.search.usage import usage_of
from spacy_keyness.terms.words import Stopwords, stopwords_of
from spacy_keyness.wordlists.alignment import has_stop_word, stamp, stamp_text, term_lengths

_SPREAD = dict.fromkeys(("dp", "dp_norm", "juilland_d", "arf"), pl.Float64())
SCHEMA = pl.Schema([*phrase_rows.SCHEMA.items(), *_SPREAD.items()])


def freq(
    corpus: Source,
    *,
    where: Conditions = None,
    top: int = 20,
    min_count: int = 1,
    min_docs: int = 1,
    pos: PartsOfSpeech = None,
    stopwords: Stopwords = None,
    **options: Unpack[Options],
) -> Result:
    """The commonest words and phrases, with their range, DP, DPnorm, Juilland's D and ARF.

    Saved with `top=0`, the result is a frequency list that `keywords` takes as a side: `pm` keeps
    the corpus's size, and `counting` the settings.
    """
    check_at_least("--top", top, 0)
    check_at_least("--min-count", min_count, 1)
    check_at_least("--min-docs", min_docs, 1)
    parts_of_speech(pos)
    settings = {
        "where": where,
        "top": top,
        "min_count": min_count,
        "min_docs": min_docs,
        "pos": pos,
        "stopwords": stopwords,
    }
    with Run("freq", options) as run:
        source = run.corpus_or_list(corpus, where)
        if isinstance(source, FrequencyList):
            _check_list_options(source, run.counting, needs_texts=bool(pos) or min_docs > 1)
            stops = stopwords_of(stopwords, run.language_of(source))
            table = _listed_rows(source, run.counting.terms, top, min_count, stops)
            return run.result(
                table, {"corpus": source.name, "words": source.size, "docs": None}, settings, None
            )

        finder = run.finder(source)
        passes = finder.row_filter(pos, stopwords)
        frames, cut = [], []
        for matcher in finder.tables().values():
            frame, distinct = _counted_rows(finder, matcher, top, min_count, min_docs, passes)
            frames.append(frame)
            cut += list(matcher.lengths) if len(frame) < distinct else []
        made = stamp(finder.counting, finder.corpus.settings)
        made["rows"] = str(sum(map(len, frames)))
        if cut:
            made["cut"] = ",".join(map(str, cut))
        if pos or stopwords or min_docs > 1:
            made["filtered"] = "yes"
        table = pl.concat(frames).with_columns(counting=pl.lit(stamp_text(made)))
        meta = {
            "corpus": source.name,
            "words": finder.corpus.words,
            "docs": len(source),
            "attr": finder.counting.attr,
        }
        return run.result(table, meta, settings, finder)


def _counted_rows(
    finder: TermFinder,
    matcher: Matcher,
    top: int,
    min_count: int,
    min_docs: int,
    passes: Callable[[Grams], Mask],
) -> tuple[pl.DataFrame, int]:
    """The table, and how many terms there were to choose from."""
    corpus = finder.corpus

    def keep(grams: Grams, totals: Ints) -> Mask:
        kept = (totals >= min_count) & passes(grams)
        if top and min_docs == 1:
            # A share is in alphabetical order, so of equal counts only its first can win.
            rows = np.flatnonzero(kept)
            rows = rows[highest(totals[rows], top)]
            kept[:] = False
            kept[rows[np.argsort(-totals[rows], kind="stable")[:top]]] = True
        return kept

    units = Units.by_document(len(corpus)) if min_docs > 1 else Units.whole(len(corpus))
    counts = count_terms(finder, matcher, units, keep)
    if min_docs > 1:
        counts = counts.only(counts.ranges >= min_docs)
    rows = phrase_rows.best_first(counts.grams, counts.totals, top)
    if not len(rows):
        return pl.DataFrame(schema=SCHEMA), counts.distinct

    grams, totals = counts.grams[:, rows], counts.totals[rows]
    usage = usage_of(finder, matcher, grams, hits=True)
    assert usage.hits is not None
    spread = dispersion(usage.by_document, corpus.sizes)
    columns = {
        "term": finder.lexicon.strings(grams),
        "form": usage.forms,
        "n": counts.lengths[rows],
        "pattern": usage.patterns,
        "count": totals,
        "pm": totals / corpus.words * 1e6,
        "docs": spread.range,
        "dp": spread.dp,
        "dp_norm": spread.dp_norm,
        "juilland_d": spread.juilland_d,
        "arf": average_reduced_frequency(*usage.hits, corpus.words, len(rows)),
    }
    return pl.DataFrame(columns), counts.distinct


def _check_list_options(listed: FrequencyList, counting: TermOptions, *, needs_texts: bool) -> None:
    """A list is shown as it is: only its rows can be chosen."""
    held = listed.counting.get("terms", "words")
    has_table = counting.terms in ("both", held) or (held == "both" and counting.terms != "ngrams")
    attrs = ("lemma", listed.counting.get("attr", "text"))
    counts_anew = counting.attr not in attrs or counting != TermOptions(
        counting.terms, attr=counting.attr
    )
    if needs_texts or counts_anew or not has_table:
        raise InputError(f"These options need texts, and {listed.name} is a frequency list.")


def _listed_rows(
    listed: FrequencyList, terms: str, top: int, min_count: int, stops: frozenset[str]
) -> pl.DataFrame:
    rows = listed.counts.with_columns(
        form="term",
        n=pl.Series(term_lengths(listed.counts["term"], listed.counting)),
        pm=pl.col("count") / listed.size * 1e6,
    ).filter(pl.col("count") >= min_count, ~has_stop_word(listed.counts["term"], list(stops)))
    is_phrase = pl.col("n") > 1
    if listed.counting.get("terms") == "both" and terms != "both":
        rows = rows.filter(is_phrase == (terms == "phrases"))
    rows = rows.sort(is_phrase, -pl.col("count"), "term")
    if top:
        rows = rows.filter(pl.int_range(pl.len()).over(is_phrase) < top)
    rows = pl.concat([pl.DataFrame(schema=SCHEMA), rows], how="diagonal")
    if not listed.is_ours:
        return rows
    return rows.with_columns(counting=pl.lit(stamp_text(listed.counting)))
