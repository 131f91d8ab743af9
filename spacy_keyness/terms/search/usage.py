"""Where chosen terms occur, and how they are spelled there."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spacy_keyness.arrays import (
    Ints,
    count_rows,
    counted_rows,
    group_rows,
    number_rows,
    sum_stretches,
)
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.terms.finder import TermFinder, commonest_value
from spacy_keyness.terms.lexicon import Lexicon
from spacy_keyness.terms.matcher import Matcher, Matches
from spacy_keyness.terms.patterns import EVERY_NGRAM
from spacy_keyness.text.terms import Grams
from spacy_keyness.text.tokens import JOINER, PIECE, WORD

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SEPARATORS = pl.Series(["", " ", "-"])
_WORTH_KEEPING = 5_000


class Search:
    """Finds the matches of some distinct terms. It is plain arrays, fit for `Corpus.map`."""

    def __init__(self, lexicon: Lexicon, matcher: Matcher, grams: Grams) -> None:
        self.matcher = matcher
        self._word_of_type = lexicon.of_type
        self._radix = len(lexicon.words)
        lengths = np.count_nonzero(grams, axis=0)
        self._allowed = []
        # A trie, level by level: the prefixes' sorted keys, and the term that each is (or -1).
        self._levels: list[tuple[Ints, Ints]] = []
        nodes = np.zeros(grams.shape[1], np.int64)
        for slot in range(matcher.lengths[-1]):
            words = grams[slot] if slot < len(grams) else np.zeros_like(nodes)
            is_wanted = np.zeros(self._radix, np.bool_)
            is_wanted[words] = True
            self._allowed.append(is_wanted.take(lexicon.of_type))
            keys, nodes = np.unique(nodes * self._radix + words, return_inverse=True)
            terms = np.full(len(keys), -1)
            terms[nodes[lengths == slot + 1]] = np.flatnonzero(lengths == slot + 1)
            self._levels.append((keys, terms))
        self._first_nodes = np.zeros(self._radix, np.int64)
        self._first_nodes[self._levels[0][0]] = np.arange(len(self._levels[0][0]))
        term_of_word = np.full(self._radix, -1, np.int32)
        term_of_word[self._levels[0][0]] = self._levels[0][1]
        self._term_of_type = term_of_word.take(lexicon.of_type)
        self._types = np.flatnonzero(self._term_of_type >= 0).astype(np.uint32)

    def find(self, part: Part) -> Iterator[tuple[Ints, Matches]]:
        """For each length: which term each hit is, and the hits."""
        ids = part.ids
        if self.matcher.takes_every_word:
            places = part.places_of(self._types)
            yield (
                self._term_of_type.take(ids.take(places)),
                Matches([places], np.zeros(len(places), np.int8)),
            )
            return
        for matches in self.matcher.find_in(part, self._allowed):
            first, *others = (self._word_of_type.take(ids.take(place)) for place in matches.places)
            nodes = self._first_nodes.take(first)
            known = np.ones(len(nodes), np.bool_)
            for words, (keys, _) in zip(others, self._levels[1:], strict=False):
                wanted = nodes * self._radix + words
                nodes = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
                known &= keys.take(nodes) == wanted
            terms = self._levels[len(others)][1].take(nodes)
            known &= terms >= 0
            if known.all():
                yield terms, matches
            else:
                hits = np.flatnonzero(known)
                yield terms.take(hits), matches.where(hits)


@dataclass(frozen=True)
class Usage:
    """How some terms are used in a corpus, in the order in which they were asked for."""

    forms: pl.Series
    """The commonest spelling; null for a term that never occurs."""
    patterns: pl.Series
    """The commonest pattern; for words and n-grams, the commonest parts of speech."""
    by_document: "csr_array"
    """Documents × terms."""
    hits: tuple[Ints, Ints] | None
    """On request: each occurrence's term, and how many words of the corpus come before it."""


def usage_of(finder: TermFinder, matcher: Matcher, grams: Grams, *, hits: bool = False) -> Usage:
    """Every comparison of the same documents asks for the same terms, so a long answer is kept."""
    corpus = finder.corpus
    if hits or grams.shape[1] < _WORTH_KEEPING:
        return _usage_of(finder, matcher, grams, hits)
    # Only the latest for words and the latest for phrases, since each has a cell for most tokens.
    kept: dict[bool, tuple[Any, Usage]] = corpus.store.remember("usage", dict)
    asked = finder.lexicon, matcher, corpus.rows.tobytes(), grams.shape, grams.tobytes()
    latest = kept.get(are_words := len(grams) == 1)
    if latest is None or latest[0] != asked:
        latest = kept[are_words] = asked, _usage_of(finder, matcher, grams, hits)
    return latest[1]


def _usage_of(finder: TermFinder, matcher: Matcher, grams: Grams, hits: bool) -> Usage:
    from scipy.sparse import csr_array

    corpus = finder.corpus
    job = (Search(finder.lexicon, matcher, grams), corpus.store.kinds, hits)
    words_before = np.cumsum(corpus.sizes) - corpus.sizes
    spellings: dict[int, list[NDArray[np.uint32]]] = {length: [] for length in matcher.lengths}
    cells, terms, positions = [], [], []
    for part in corpus.map(_use_in_part, job, light=matcher.takes_every_word):
        for length, used in part.items():
            spellings[length].append(used.spellings)
            cells.append(used.cells)
            terms.append(used.terms)
            positions.append(used.positions + words_before[used.first_document])

    documents, columns, counts = np.concatenate(cells, axis=1).view(np.int32)
    by_document = csr_array((counts, (documents, columns)), shape=(len(corpus), grams.shape[1]))
    by_length = (np.concatenate(rows, axis=1) for rows in spellings.values())
    spelled = pl.concat(_spelled(corpus.store.types, matcher, rows) for rows in by_length)
    # A row for each term, so that one which never occurs keeps its place.
    blank = pl.DataFrame({"term": np.arange(grams.shape[1], dtype=np.uint32)})
    spelled = pl.concat([spelled, blank.with_columns(count=pl.lit(0, pl.Int64))], how="diagonal")
    forms, patterns = (commonest_value(spelled, "term", name) for name in ("form", "pattern"))
    places = (np.concatenate(terms), np.concatenate(positions)) if hits else None
    return Usage(forms, patterns, by_document, places)


@dataclass(frozen=True)
class _Used:
    spellings: NDArray[np.uint32]
    """Columns: the term, its pattern, its types with a separator between each two, the count."""
    cells: NDArray[np.uint32]
    """Columns: the document, the term, the count."""
    terms: Ints
    positions: Ints
    first_document: int


def _use_in_part(job: tuple[Search, NDArray[np.uint8], bool], part: Part) -> dict[int, _Used]:
    search, kinds, with_hits = job
    ids = part.ids
    spaces = part.spaces if search.matcher.lengths[-1] > 1 else None
    words_so_far = np.cumsum((kinds == WORD).take(ids), dtype=np.int32) if with_hits else None
    used = {}
    for terms, matches in search.find(part):
        columns = [terms, matches.patterns, ids.take(matches.places[0])]
        for before, place in zip(matches.places, matches.places[1:], strict=False):
            assert spaces is not None
            between = kinds.take(ids.take(before + 1))
            is_next, hyphenated = (place == before + 1) | (between == PIECE), between == JOINER
            columns += [np.where(is_next, spaces.take(before), 1 + hyphenated), ids.take(place)]
        starts = matches.places[0]
        documents = np.arange(part.documents.start, part.documents.stop, dtype=np.uint32)
        used[len(matches.places)] = _Used(
            counted_rows(columns),
            counted_rows([documents.repeat(np.diff(starts.searchsorted(part.offsets))), terms]),
            terms.astype(np.int32) if with_hits else terms[:0].copy(),
            starts[:0].copy() if words_so_far is None else words_so_far.take(starts) - 1,
            part.documents.start,
        )
    return used


def _spelled(types: pl.DataFrame, matcher: Matcher, rows: NDArray[np.uint32]) -> pl.DataFrame:
    # Most spellings are in every shard, and strings are slow to make.
    (terms, patterns, *spelling), order, offsets = group_rows(list(rows[:-1]))
    counts = sum_stretches(rows[-1].take(order), offsets)
    form, pattern = types["text"].gather(spelling[0]), types["word_pos"].gather(spelling[0])
    for separators, following in zip(spelling[1::2], spelling[2::2], strict=True):
        form += _SEPARATORS.gather(separators) + types["text"].gather(following)
        pattern += " " + types["word_pos"].gather(following)
    if matcher.patterns != (EVERY_NGRAM,):
        pattern = pl.Series([known.text for known in matcher.patterns]).gather(patterns)
    columns = {"form": form, "pattern": pattern.str.strip_chars(), "count": counts}
    return pl.DataFrame({"term": terms, **columns})


def run_counts(finder: TermFinder, runs: Grams) -> NDArray[np.int64]:
    """How often each run of words occurs, whatever its parts of speech. Runs may repeat."""
    distinct, numbers = number_rows(list(runs))
    skips = finder.counting.skip_function_words
    lengths = range(1, len(runs) + 1)
    matcher = finder.matcher([EVERY_NGRAM], lengths, skip_function_words=skips).from_any_word()
    totals = np.zeros(distinct.shape[1], np.int64)
    if len(totals):
        search = Search(finder.lexicon, matcher, distinct)
        for terms, counts in finder.corpus.map(_count_hits, search):
            totals[terms] += counts
    return totals.take(numbers)


def _count_hits(search: Search, part: Part) -> tuple[Ints, Ints]:
    (terms,), counts = count_rows([np.concatenate([terms for terms, _ in search.find(part)])])
    return terms, counts
