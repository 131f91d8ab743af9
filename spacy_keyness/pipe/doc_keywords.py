"""Scores a Doc's terms when they are first asked for, from the plain data left on the Doc."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from spacy_keyness.arrays import Ints, Mask, commonest
from spacy_keyness.compare.candidates import (
    COHESION,
    Tally,
    cohesive_candidates,
    list_candidates,
    listed_terms,
)
from spacy_keyness.compare.options import ScoreOptions, Selection
from spacy_keyness.compare.scoring import Scores
from spacy_keyness.errors import InputError
from spacy_keyness.pipe.doc_phrases import DocKeywords, Row, doc_phrases
from spacy_keyness.pipe.doc_terms import DocBatch, DocMatches
from spacy_keyness.pipe.storing import restored
from spacy_keyness.stats.contingency import Table
from spacy_keyness.stats.measures import MEASURES
from spacy_keyness.terms.count.minimum import Minimum
from spacy_keyness.terms.filters import StopMasks, passing, stopwords_of
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.text.normalise import even_out
from spacy_keyness.text.pairs import BLANK, name_of, words_in_each
from spacy_keyness.text.terms import Grams, Term, Terms
from spacy_keyness.wordlists.general import GENERAL

if TYPE_CHECKING:
    from spacy.tokens import Doc

_EVERY_ROW = Selection(top=0)


_scored: WeakKeyDictionary["Doc", dict[str, tuple[object, DocKeywords]]] = WeakKeyDictionary()


def doc_keywords(doc: "Doc", name: str, data: dict[str, Any]) -> DocKeywords:
    known = _scored.setdefault(doc, {})
    if name not in known or known[name][0] is not data:
        known[name] = data, doc_phrases(doc, name, data) or _DocComparison(doc, data).keywords()
    return known[name][1]


class _DocComparison:
    """One Doc as the target, with the candidates and the scorer of any other comparison."""

    def __init__(self, doc: "Doc", data: dict[str, Any]) -> None:
        self._doc = doc
        self._settings = settings = data["settings"]
        scoring = settings["scoring"]
        measure_name = "g2" if scoring["measure"] == "auto" else scoring["measure"]
        self._scoring = ScoreOptions(**scoring | {"measure": measure_name})
        # Format 1 left a reference of the tagger's own words on the Doc.
        self._counting = counting = TermOptions(**{"mend": False} | settings["counting"])
        as_list = partial(restored, lang=settings["lang"], conflation=counting.conflate)
        self._reference = reference = as_list(data.get("reference", GENERAL))
        self._background = as_list(data["background"]) if "background" in data else None
        measure = MEASURES[self._scoring.measure]
        needs_texts = measure.counts_documents or self._scoring.denominator == "matches"
        needs_texts |= counting.needs_trees
        if reference.is_general and (needs_texts or counting.attr != "lower"):
            raise InputError(
                "These settings cannot be scored against general language, which has only the "
                "rates of lower-cased words. Call set_reference first."
            )
        self._stops = stopwords_of(settings["stopwords"], settings["lang"], counting.attr)
        self._batch = DocBatch([doc], counting, settings["lang"])
        self._words = next(self._batch.words())
        if self._stops:
            self._stops = self._stops.in_text(next(self._batch.uses()))

    def keywords(self) -> DocKeywords:
        shown: list[Row] = []
        at: dict[tuple[int, int], Row] = {}
        for name in self._counting.tables:
            found = self._words if name == "words" else next(self._batch.phrases())
            if not found.terms:
                continue
            scores = self._scores(name, Counter(found.terms))
            rows = self._rows(name, found, scores)
            places = zip(found.terms, found.starts, found.ends, strict=True)
            at.update(((start, end), rows[term]) for term, start, end in places if term in rows)
            listed = list(rows.values())
            best = scores.chosen(_EVERY_ROW)[: self._settings["top"] or None]
            shown += [listed[number] for number in best.tolist()]
        # Cohesion is a G² too. Beside any other measure it has another scale, and stays behind.
        if not self._reference.is_general or self._scoring.measure == COHESION:
            shown.sort(key=lambda row: (-row["score"], row["term"]))
        return DocKeywords(shown, at.copy)

    def _scores(self, name: str, counted: Counter[Term]) -> Scores:
        """Of every term that can be scored. Those that the filters leave out are hidden."""
        reference, size = self._reference, len(self._words.terms)
        least = self._settings["min_count"]
        if reference.is_general and name != "words":
            terms = [term for term in counted if len(term) > 1]
            numbered = Terms.of(terms)
            counts = np.array([counted[term] for term in terms], np.int64)
            count_runs = partial(self._run_counts, numbered)
            candidates = cohesive_candidates(numbered, counts, least, count_runs, size)
            hidden = ~self._passing(numbered) | (counts < least)
            return Scores(replace(candidates, hidden=hidden), self._scoring)
        terms = list(counted)
        ours = Tally(np.array(list(counted.values())), size)
        theirs = Tally.of_list(reference, terms)
        if self._scoring.denominator == "matches" and reference.matches:
            lengths = np.array(list(map(len, terms)))
            ours = ours._replace(size=np.bincount(lengths, ours.counts).astype(np.float64)[lengths])
            matches = [max(reference.matches[n], 1) for n in lengths]
            theirs = theirs._replace(size=np.array(matches, np.float64))
        candidates, rows = list_candidates(terms, (ours, theirs), True, Minimum(1))
        passed = self._passing(candidates.terms) & ((ours.counts + theirs.counts)[rows] >= least)
        documents = None
        if reference.documents is not None and reference.document_count:
            holding = [reference.documents.get(entry, 0) for entry in reference.entries_for(terms)]
            documents = Table(1, holding, 1, reference.document_count)[rows]
        # The reference's own candidates are counted in advance, since the Doc has only an excerpt.
        compared = self._settings.get("listed_candidates", {}).get(name, 0)
        compared += np.count_nonzero(passed & (not compared or theirs.counts[rows] < least))
        if reference.is_general and self._scoring.measure == "lrc":
            compared = self._general_candidates(counted)
        prior = self._background if self._background and self._background.serves(name) else None
        candidates = replace(candidates, documents=documents, hidden=~passed)
        return Scores(candidates, self._scoring, prior, int(compared))

    def _general_candidates(self, counted: Counter[Term]) -> int:
        """As the library counts them: with the words that a text of this size should have."""
        size, least, terms = len(self._words.terms), self._settings["min_count"], list(counted)
        passed = self._passing(Terms.of(terms))
        if not (self._settings["pos"] or self._settings.get("exclude_pos")):
            terms += listed_terms(self._reference, range(1, 2), self._stops, terms, least / size)
        passed = np.pad(passed, (0, len(terms) - len(passed)), constant_values=True)
        ours = Tally(np.array([counted[term] for term in terms]), size)
        tallies = ours, Tally.of_list(self._reference, terms)
        return len(list_candidates(terms, tallies, passed, Minimum(least))[1])

    def _rows(self, name: str, found: DocMatches, scores: Scores) -> dict[Term, Row]:
        terms = scores.candidates.terms.tuples()
        spans = [self._doc[start:end] for start, end in zip(found.starts, found.ends, strict=True)]
        forms = _usual(found.terms, [span.text for span in spans])
        labels = self._batch.word_pos() if name == "words" else found.labels
        patterns = _usual(found.terms, labels)
        arrays = scores.columns(np.arange(len(terms)))
        columns = {key: values.tolist() for key, values in arrays.items()}
        measure = self._scoring.measure if scores.candidates.cohesion is None else "cohesion"
        blank = [None] * len(terms)
        theirs = columns.get("reference", blank)
        rows = {
            "term": map(name_of, terms),
            "form": (even_out(forms[term]) for term in terms),
            "n": words_in_each(scores.candidates.terms).tolist(),
            "pattern": map(patterns.get, terms),
            "target": map(int, columns["target"]),
            "target_pm": columns["target_pm"],
            "score": columns["score"],
            "measure": [measure] * len(terms),
            "reference": (
                None if count is None or math.isnan(count) else int(count) for count in theirs
            ),
            **{key: columns.get(key, blank) for key in ("reference_pm", "z", "log_ratio")},
        }
        cells = zip(terms, *rows.values(), strict=True)
        return {term: dict(zip(rows, row, strict=True)) for term, *row in cells}

    def _run_counts(self, terms: Terms, runs: Grams) -> Ints:
        counted = Counter(next(self._batch.runs(len(terms.grams))).terms)
        return np.array([counted[run] for run in Terms(terms.words, runs).tuples()])

    def _passing(self, terms: Terms) -> Mask:
        """A word's part of speech is its commonest one in the Doc."""
        has_pos = is_excluded = None
        if any(tags := (self._settings["pos"], self._settings.get("exclude_pos"))):
            usual = _usual(self._words.terms, self._batch.word_pos())
            if self._counting.needs_trees:
                # The Doc's only other words are particle verbs.
                usual = {(word,): "VERB" for word in terms.words if "" < word < BLANK} | usual
            has_pos, is_excluded = (
                np.array([usual.get((word,)) in own for word in terms.words]) if own else None
                for own in tags
            )
        masks = StopMasks.of(self._stops, list(terms.words)) if self._stops else None
        return passing(terms.grams, has_pos, is_excluded, masks)


def _usual(terms: Sequence[Term], values: Sequence[str]) -> dict[Term, str]:
    numbers: dict[Term, int] = {}
    keys = np.array([numbers.setdefault(term, len(numbers)) for term in terms])
    ranks = {value: rank for rank, value in enumerate(sorted(set(values)))}
    rows = commonest(keys, np.array([ranks[value] for value in values]), np.ones_like(keys))
    return dict(zip(numbers, [values[row] for row in rows.tolist()], strict=True))
