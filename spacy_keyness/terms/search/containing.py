"""Texts by what they say: the documents, paragraphs or sentences that hold a typed term."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask, offsets_of, stretch_indices, sum_stretches
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.opening import Unit
from spacy_keyness.corpus.storage.excerpts import Stretches, excerpted
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.errors import InputError
from spacy_keyness.notes import Notes
from spacy_keyness.output.names import LONGEST_SETTING, public
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.search.cql import query_for
from spacy_keyness.terms.search.hits import Query
from spacy_keyness.terms.search.separable import APART
from spacy_keyness.text.tokens import PARAGRAPH_END, SENTENCE_END, WORD

LAST_END = {"paragraph": PARAGRAPH_END, "sentence": SENTENCE_END}
"""A unit ends in a boundary of this type, or of a lower one."""


@dataclass(frozen=True, eq=False)
class Choice:
    """What some terms chose of a corpus."""

    chosen: Corpus
    """A document's chosen paragraphs or sentences are one document, with its fields."""
    rest: Corpus
    """All other text, in the same store."""
    has_hits: Mask
    """For each document of the corpus."""
    unit: Unit
    units: int
    all_units: int


class _Found(NamedTuple):
    stretches: Stretches
    all_units: int
    hits: list[int]
    """How many each query has."""


def any_of(terms: Sequence[str]) -> str:
    return public(" or ".join(f"“{term}”" for term in terms), LONGEST_SETTING)


def choose(corpus: Corpus, terms: Sequence[str], unit: Unit, notes: Notes) -> Choice:
    """The units with any of the terms. A hit that runs over several chooses them all."""
    queries, said = zip(*(_query(corpus, term) for term in terms), strict=True)
    brief = unit == "document" and all(query.is_rare_in(corpus) for query in queries)
    found = list(corpus.map(_find, (queries, unit, corpus.store.kinds), brief=brief))
    absent = [
        " ".join(why) if query.is_unknown else f"{term!r} does not occur in {corpus.name}."
        for term, query, why, *hits in zip(
            terms, queries, said, *(each.hits for each in found), strict=True
        )
        if not any(hits)
    ]
    if len(absent) == len(terms):
        remedy = "Repeat the option for each term." if "," in terms[0] else "Give another term."
        raise InputError(f"--containing chooses nothing: {absent[0]} {remedy}")
    for note in (*absent, *(it for own in said for it in own if APART in it)):
        notes.add(note)

    stretches = Stretches(*map(np.concatenate, zip(*(it.stretches for it in found), strict=True)))
    has_hits = np.bincount(stretches.documents, minlength=len(corpus)) > 0
    name = f"{unit}s containing {any_of(terms)}"
    if unit == "document":
        chosen, rest = corpus.select(has_hits, name), corpus.select(~has_hits, "the rest")
    else:
        rows = corpus.rows.take(stretches.documents)
        store = excerpted(corpus.store, stretches._replace(documents=rows))
        excerpts = np.arange(len(corpus.store.layout), len(store.layout))
        rest = replace(corpus, store=store)
        chosen = replace(rest, rows=excerpts, name=name)
        rest = rest.select(~has_hits | (rest.sizes > 0), "the rest")
    all_units = sum(each.all_units for each in found)
    return Choice(chosen, rest, has_hits, unit, len(stretches.starts), all_units)


def _query(corpus: Corpus, term: str) -> tuple[Query, list[str]]:
    """By lemma and wherever it stands, so that what is counted never changes what is chosen."""
    notes = Notes()
    counting = TermOptions(terms="ngrams", mend=corpus.settings["mend"])
    return query_for(TermFinder(corpus, counting, Notes()), term, notes), notes.texts()


def _find(job: tuple[Sequence[Query], Unit, NDArray[np.uint8]], part: Part) -> _Found:
    queries, unit, kinds = job
    hits = [query.hits(part) for query in queries]
    firsts = np.concatenate([each.firsts for each in hits])
    lasts = np.concatenate([each.lasts for each in hits])
    if unit == "document":
        bounds = part.offsets
    else:
        bounds = np.append(0, np.flatnonzero(part.ids <= LAST_END[unit]) + 1)
    units = _covered(*(bounds.searchsorted(places, "right") - 1 for places in (firsts, lasts)))
    starts, lengths = bounds.take(units), np.diff(bounds).take(units)
    documents = part.documents_at(starts)
    words = np.zeros_like(starts)
    if unit != "document" and len(starts):
        is_word = kinds.take(part.ids.take(stretch_indices(starts, lengths))) == WORD
        words = sum_stretches(is_word, offsets_of(lengths))
    starts = starts - part.offsets.take(documents - part.documents.start)
    return _Found(
        Stretches(documents, starts, lengths, words),
        len(bounds) - 1,
        [len(each.firsts) for each in hits],
    )


def _covered(firsts: Ints, lasts: Ints) -> Ints:
    """Each number that is in any of these ranges, once and in order."""
    order = np.argsort(firsts, kind="stable")
    ends = np.maximum.accumulate(lasts.take(order) + 1)
    starts = np.maximum(firsts.take(order), np.append(0, ends)[:-1])
    return stretch_indices(starts, ends - starts)
