"""Scores a Doc's terms when they are first asked for, from the plain data left on the Doc."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from spacy_keyness.arrays import Floats, Ints, Mask
from spacy_keyness.compare.scoring import COHESION, Prior, Scoring, cohesion, cut_counts
from spacy_keyness.errors import InputError
from spacy_keyness.pipe.doc_terms import DocBatch, DocMatches
from spacy_keyness.stats.contingency import Table
from spacy_keyness.stats.measures import MEASURES, MeasureSettings
from spacy_keyness.terms.count_list import CountList
from spacy_keyness.terms.filters import passing
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.words import stopwords_of
from spacy_keyness.text.normalise import even_out
from spacy_keyness.wordlists.general import GENERAL, general_list

if TYPE_CHECKING:
    from spacy.tokens import Doc

Row = dict[str, Any]


@dataclass(frozen=True)
class DocKeywords:
    rows: list[Row]
    """The keywords, best first."""
    at: dict[tuple[int, int], Row]
    """The row of every scored match, shown or not, by its start and end in the Doc."""


_scored: WeakKeyDictionary["Doc", dict[str, tuple[object, DocKeywords]]] = WeakKeyDictionary()


def doc_keywords(doc: "Doc", name: str, data: dict[str, Any]) -> DocKeywords:
    known = _scored.setdefault(doc, {})
    if name not in known or known[name][0] is not data:
        known[name] = data, _Scorer(doc, data).keywords()
    return known[name][1]


class _Scorer:
    def __init__(self, doc: "Doc", data: dict[str, Any]) -> None:
        self._doc = doc
        self._settings = settings = data["settings"]
        self._scoring = Scoring(**settings["scoring"])
        self._counting = TermOptions(**settings["counting"])
        self._reference = self._as_list(data.get("reference", GENERAL))
        self._background = self._as_list(data["background"]) if "background" in data else None
        if self._reference.is_general:
            self._check_general_will_do()
        self._batch = DocBatch([doc], self._counting, settings["lang"])
        self._words = next(self._batch.words())

    def _as_list(self, stored: str | dict[str, Any]) -> CountList:
        return (
            general_list(self._settings["lang"], self._settings["counting"]["conflate"])
            if isinstance(stored, str)
            else CountList(**stored)
        )

    def _check_general_will_do(self) -> None:
        needs_texts = (
            MEASURES[self._scoring.measure].counts_documents
            or self._scoring.denominator == "matches"
        )
        if needs_texts or self._counting.attr != "lower":
            raise InputError(
                "These settings cannot be scored against general language, which has only the "
                "rates of lower-cased words. Call set_reference first."
            )

    def keywords(self) -> DocKeywords:
        tables = {"words": self._words} if self._counting.has_words else {}
        if self._counting.has_phrases:
            tables[self._counting.phrase_table] = next(self._batch.phrases())
        shown: list[Row] = []
        at: dict[tuple[int, int], Row] = {}
        for name, found in tables.items():
            rows, is_shown = self._rows(name, found) if found.terms else ([], [])
            by_term = {row["term"]: row for row in rows}
            places = zip(found.terms, found.starts, found.ends, strict=True)
            at.update(
                ((start, end), by_term[term]) for term, start, end in places if term in by_term
            )
            best = sorted((row for row, ok in zip(rows, is_shown, strict=True) if ok), key=_rank)
            shown += best[: self._settings["top"] or None]
        # Cohesion is a G² too. Beside any other measure it has another scale, and stays behind.
        if not self._reference.is_general or self._scoring.measure == COHESION:
            shown.sort(key=_rank)
        return DocKeywords(shown, at)

    def _rows(self, name: str, found: DocMatches) -> tuple[list[Row], list[bool]]:
        counted = Counter(found.terms)
        terms, counts = list(counted), np.array(list(counted.values()))
        words, grams = _numbered(terms)
        lengths = np.count_nonzero(grams, axis=0)
        size = len(self._words.terms)
        sizes = (
            np.bincount(lengths, counts)[lengths]
            if self._scoring.denominator == "matches"
            else size
        )
        passes = self._passing(words, grams)
        columns: dict[str, Any] = dict.fromkeys(("reference", "reference_pm", "z", "log_ratio"))
        if self._reference.is_general and name != "words":
            known = lengths > 1
            passes &= known & (counts >= self._settings["min_count"])
            scores = np.zeros(len(terms))
            if known.any():
                scores = cohesion(
                    counts, cut_counts(grams, self._run_counter(words, len(grams))), size
                )
            measure = "cohesion"
        else:
            listed = self._reference.lookup(terms)
            bounded = self._reference.bounded(listed, lengths, counts / size)
            known = ~np.isnan(bounded)
            table = Table(counts, np.nan_to_num(bounded), sizes, self._reference_sizes(lengths))
            totals = counts if self._reference.is_general else table.pooled
            passes &= known & (totals >= self._settings["min_count"])
            scores = self._scores(name, terms, table, int(passes.sum()))
            is_count = (bounded == listed) & (not self._reference.is_general)
            columns = {
                "reference": [
                    int(b) if known else None for b, known in zip(table.b, is_count, strict=True)
                ],
                "reference_pm": table.b / table.n2 * 1e6,
                **{
                    key: MEASURES[key].score(table, MeasureSettings()) for key in ("z", "log_ratio")
                },
            }
            measure = self._scoring.measure
        forms, patterns = self._spellings(found, name)
        columns = {
            "term": terms,
            "form": [forms[term] for term in terms],
            "n": lengths,
            "pattern": [patterns[term] for term in terms],
            "target": counts,
            "target_pm": counts / sizes * 1e6,
            "score": scores,
            "measure": measure,
            **columns,
        }
        values = [
            np.broadcast_to(np.array(column, object), len(terms))[known]
            for column in columns.values()
        ]
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]
        return rows, passes[known].tolist()

    def _reference_sizes(self, lengths: Ints) -> Floats | int:
        matches = self._reference.matches
        if self._scoring.denominator == "words" or matches is None:
            return self._reference.size
        return np.array([max(matches[str(length)], 1) for length in lengths], np.float64)

    def _scores(self, name: str, terms: list[str], table: Table, candidates: int) -> Floats:
        measure, reference = MEASURES[self._scoring.measure], self._reference
        if measure.counts_documents:
            assert reference.documents is not None and reference.document_count is not None
            holding = [reference.documents.get(term, 0) for term in terms]
            table = Table(1, holding, 1, reference.document_count)
        background = self._background
        prior = Prior.of(background, terms) if background and background.serves(name) else None
        return measure.score(table, self._scoring.settings(table, prior, max(candidates, 1)))

    def _run_counter(self, words: list[str], longest: int) -> Callable[[Ints], Ints]:
        runs = Counter(next(self._batch.runs(longest)).terms)
        return lambda grams: np.array(
            [runs[" ".join(words[word] for word in gram if word)] for gram in grams.T.tolist()]
        )

    def _passing(self, words: list[str], grams: Ints) -> Mask:
        has_pos = is_stop = None
        if chosen := self._settings["pos"]:
            tags = (self._doc[end - 1].pos_ for end in self._words.ends)
            usual = _commonest(self._words.terms, tags)
            has_pos = np.array([usual.get(word) in chosen for word in words])
        if stopwords := self._settings["stopwords"]:
            stops = stopwords_of(stopwords, self._settings["lang"], self._counting.attr)
            is_stop = np.array([word.lower() in stops for word in words])
        return passing(grams, has_pos, is_stop)

    def _spellings(self, found: DocMatches, name: str) -> tuple[dict[str, str], dict[str, str]]:
        spans = [self._doc[start:end] for start, end in zip(found.starts, found.ends, strict=True)]
        labels = [span[-1].pos_ for span in spans] if name == "words" else found.labels
        forms = _commonest(found.terms, (span.text for span in spans))
        return {term: even_out(form) for term, form in forms.items()}, _commonest(
            found.terms, labels
        )


def _rank(row: Row) -> tuple[float, str]:
    return -row["score"], row["term"]


def _numbered(terms: list[str]) -> tuple[list[str], Ints]:
    """The terms' words, with the empty one first, and the terms as those words' numbers."""
    numbers = {"": 0}
    split = [[numbers.setdefault(word, len(numbers)) for word in term.split(" ")] for term in terms]
    width = max(map(len, split))
    return list(numbers), np.array([words + [0] * (width - len(words)) for words in split]).T


def _commonest(keys: list[str], values: Iterable[str]) -> dict[str, str]:
    counts = Counter(zip(keys, values, strict=True))
    return dict(sorted(counts, key=lambda pair: (counts[pair], pair[1])))  # the last one stays
