"""Exact counts of all terms, a shard at a time, in bounded memory."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import (
    Ints,
    Mask,
    group_rows,
    membership,
    offsets_of,
    sum_stretches,
)
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.errors import InputError
from spacy_keyness.running import Runner
from spacy_keyness.terms.count.units import Stretches, Units
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.patterns import ONE_WORD
from spacy_keyness.text.terms import Grams, joined_grams
from spacy_keyness.text.tokens import WORD

if TYPE_CHECKING:
    from scipy.sparse import csc_array

Keep = Callable[[Grams, Ints], Mask]
"""Which of these terms, with these total counts, to keep. It sees a share of them at a time."""
Find = Callable[[Part], tuple[list[Ints], Ints]]
"""Gives each slot of a part's terms, and the places at which they count, in ascending order."""

MEMORY_BYTES = 400_000_000
"""How much of the shards' counts stays in memory before the rest goes to a temporary folder."""
MERGE_ROWS = 3_000_000
SAMPLED = 256
"""One row in this many helps to choose where the shares are cut."""

_WORTH_A_THREAD = 50_000


@dataclass(frozen=True, eq=False)
class TermMatrix:
    grams: Grams
    matrix: "csc_array"
    """Units × terms."""
    sizes: NDArray[np.int64]
    """Each unit's number of words."""
    matches: dict[int, NDArray[np.int64]]
    """For each length, each unit's number of matches, kept or not."""
    distinct: int
    """The number of terms before any was dropped."""

    @classmethod
    def joined(cls, tables: Sequence["TermMatrix"]) -> "TermMatrix":
        """Terms of different lengths, counted over the same units."""
        if len(tables) == 1:
            return tables[0]
        columns = _Columns(len(tables[0].sizes))
        for counts in tables:
            columns.add(counts.matrix)
        grams = joined_grams([counts.grams for counts in tables])
        matches = {length: found for counts in tables for length, found in counts.matches.items()}
        distinct = sum(counts.distinct for counts in tables)
        return cls(grams, columns.matrix(), tables[0].sizes, matches, distinct)

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return np.count_nonzero(self.grams, axis=0)

    @cached_property
    def totals(self) -> NDArray[np.int64]:
        return self.sum_over(np.ones(self.matrix.shape[0], np.bool_))

    @cached_property
    def ranges(self) -> NDArray[np.int64]:
        """How many units hold each term."""
        return np.diff(self.matrix.indptr).astype(np.int64)

    def sum_over(self, units: Mask) -> NDArray[np.int64]:
        matrix = self.matrix
        return self._by_term(lambda run: matrix.data[run] * units.take(matrix.indices[run]))

    def units_holding(self, units: Mask) -> NDArray[np.int64]:
        return self._by_term(lambda run: units.take(self.matrix.indices[run]))

    def _by_term(self, values: Callable[[slice], NDArray[Any]]) -> NDArray[np.int64]:
        """Each term's sum of the values of its entries, a few million entries at a time."""
        offsets = self.matrix.indptr
        cuts = np.searchsorted(offsets, np.arange(0, offsets[-1], MERGE_ROWS)).tolist()
        sums = np.zeros(len(offsets) - 1, np.int64)
        for first, last in pairwise([*cuts, len(sums)]):
            run = slice(offsets[first], offsets[last])
            sums[first:last] = sum_stretches(values(run), offsets[first : last + 1] - run.start)
        return sums

    def summed(self, groups: Ints, count: int | None = None) -> "TermMatrix":
        """With a row for each group of rows. A row whose group is negative is left out."""
        members = membership(groups, count)
        matches = {length: found @ members for length, found in self.matches.items()}
        matrix = (self.matrix.T @ members).T
        return replace(self, matrix=matrix, sizes=self.sizes @ members, matches=matches)

    def without_layers(self, units: Units) -> "TermMatrix":
        """A row for each unit, with all its text."""
        return self.summed(np.arange(units.rows) % units.count) if units.copies else self

    def only(self, chosen: Mask) -> "TermMatrix":
        if chosen.all():
            return self
        terms = np.flatnonzero(chosen)
        return replace(self, grams=self.grams[:, terms], matrix=self.matrix[:, terms])


def at_least(min_count: int, passes: Callable[[Grams], Mask] | None = None) -> Keep:
    return lambda grams, totals: (totals >= min_count) & (passes is None or passes(grams))


def count_terms(finder: TermFinder, matcher: Matcher, units: Units, keep: Keep) -> TermMatrix:
    """Count every match in the finder's corpus."""
    job = _Job(finder.lexicon.of_type, matcher, units)
    parts = finder.corpus.map(_count_part, job, light=matcher.takes_every_word)
    return _merged(finder.corpus, parts, matcher.lengths, units, keep)


class Found(Protocol):
    """Each hit's term, from 1, and where it starts."""

    @property
    def terms(self) -> Ints: ...
    @property
    def firsts(self) -> Ints: ...


def count_hits(
    corpus: Corpus, find: Callable[[Part], Found], units: Units, keep: Keep
) -> TermMatrix:
    """Count what `find` finds, as terms of one word."""
    return count_found(corpus, partial(_as_one_word, find), ONE_WORD, units, keep)


def _as_one_word(find: Callable[[Part], Found], part: Part) -> tuple[list[Ints], Ints]:
    found = find(part)
    return [found.terms], found.firsts


def count_found(corpus: Corpus, find: Find, lengths: range, units: Units, keep: Keep) -> TermMatrix:
    """Count terms that are all of one length."""
    parts = corpus.map(_count_found, (find, corpus.store.kinds == WORD, units))
    return _merged(corpus, parts, lengths, units, keep)


def _merged(
    corpus: Corpus, parts: Iterable["_CountedPart"], lengths: range, units: Units, keep: Keep
) -> TermMatrix:
    sizes = np.zeros(units.rows, np.int64)
    matches = {length: np.zeros(units.rows, np.int64) for length in lengths}
    with ExitStack() as stack:
        tally = _ShardCounts(stack)
        for counted in parts:
            sizes[counted.units] += counted.sizes
            for length, (rows, found) in counted.lengths.items():
                matches[length][counted.units] += found
                tally.add(length, rows)
        runner = Runner(min(corpus.runner.jobs, max(tally.rows // _WORTH_A_THREAD, 1)))
        merging = keep, lengths[-1], units
        grams, distinct, columns = [], 0, _Columns(units.rows)
        for kept, matrix, terms in runner.map(_merge, merging, tally.shares(runner.jobs)):
            grams.append(kept)
            columns.add(matrix)
            distinct += terms
    return TermMatrix(np.hstack(grams), columns.matrix(), sizes, matches, distinct)


class _Columns:
    """Matrices side by side. It grows in place, where stacking would hold everything twice."""

    def __init__(self, units: int) -> None:
        self._units = units
        self._counts, self._rows = bytearray(), bytearray()
        self._spans: list[Ints] = []

    def add(self, matrix: "csc_array") -> None:
        self._counts += matrix.data.astype(np.int32, copy=False).data
        self._rows += matrix.indices.astype(np.int32, copy=False).data
        self._spans.append(np.diff(matrix.indptr))

    def matrix(self) -> "csc_array":
        from scipy.sparse import csc_array

        offsets = offsets_of(np.concatenate(self._spans))
        # SciPy would widen the rows to match the offsets.
        narrow = offsets.astype(np.int32) if offsets[-1] < 2**31 else offsets
        entries = (np.frombuffer(column, np.int32) for column in (self._counts, self._rows))
        return csc_array((*entries, narrow), shape=(self._units, len(offsets) - 1))


@dataclass(frozen=True)
class _Job:
    word_of_type: NDArray[np.uint32]
    matcher: Matcher
    units: Units


@dataclass(frozen=True)
class _CountedPart:
    units: Ints
    """The units that the part has text of."""
    sizes: Ints
    lengths: dict[int, tuple[NDArray[np.uint32], Ints]]
    """For each length: sorted columns of words, unit and count; and each unit's matches."""


def _count_part(job: _Job, part: Part) -> _CountedPart:
    stretches, word_of_type, matcher = Stretches(job.units, part), job.word_of_type, job.matcher
    if matcher.takes_every_word:
        # Nothing to match: count every token, and drop those that are no word.
        if len(stretches.units) == 1:
            rows, sizes = stretches.summed(word_of_type, *part.type_counts())
        else:
            rows, sizes = stretches.counted([word_of_type.take(part.ids)], None)
        return _CountedPart(stretches.units, sizes, {1: (rows, sizes)})
    words = word_of_type.take(part.ids)
    lengths = {
        len(places): stretches.counted([words.take(at) for at in places], places[0])
        for places in (matches.places for matches in matcher.find_in(part))
    }
    return _CountedPart(stretches.units, stretches.sizes(words != 0), lengths)


def _count_found(job: tuple[Find, Mask, Units], part: Part) -> _CountedPart:
    find, is_word, units = job
    stretches, (slots, places) = Stretches(units, part), find(part)
    lengths = {len(slots): stretches.counted(slots, places)}
    return _CountedPart(stretches.units, stretches.sizes(is_word.take(part.ids)), lengths)


class _ShardCounts:
    """The parts' sorted counts, handed out in shares that each hold all rows of their terms."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._folder: Path | None = None
        self._bytes = self.rows = 0
        self._held: defaultdict[int, list[NDArray[np.uint32] | Path]] = defaultdict(list)
        self._samples: defaultdict[int, list[NDArray[np.uint32]]] = defaultdict(list)

    def add(self, length: int, rows: NDArray[np.uint32]) -> None:
        self._bytes += rows.nbytes
        self.rows += rows.shape[1]
        self._held[length].append(rows if self._bytes <= MEMORY_BYTES else self._spill(rows))
        # Two words, since a common first word alone starts too many rows for one share.
        self._samples[length].append(rows[: min(length, 2), ::SAMPLED].copy())

    def shares(self, jobs: int) -> Iterator[list[NDArray[np.uint32]]]:
        """In alphabetical order, for each length."""
        for length, held in self._held.items():
            sample = np.hstack(self._samples[length])
            total = sample.shape[1] * SAMPLED
            count = max(-(-total // MERGE_ROWS), min(jobs, total // _WORTH_A_THREAD), 1)
            evenly = np.arange(1, count) * sample.shape[1] // count
            cuts = sample[:, np.lexsort(sample[::-1])[evenly]].T
            bounds = [_places_of(cuts, rows) for rows in held]
            for share in range(count):
                pieces = zip(held, bounds, strict=True)
                yield [_columns(rows, ends[share], ends[share + 1]) for rows, ends in pieces]

    def _spill(self, rows: NDArray[np.uint32]) -> Path:
        try:
            if self._folder is None:
                folder = TemporaryDirectory(prefix="keyness-")
                self._folder = Path(self._stack.enter_context(folder))
            path = self._folder / f"{self._bytes}-{sum(map(len, self._held.values()))}.npy"
            np.save(path, rows)
        except OSError:
            raise InputError(
                "The temporary folder has no room for the counts. Free some space, or set TMPDIR."
            ) from None
        return path


def _places_of(cuts: NDArray[np.uint32], held: NDArray[np.uint32] | Path) -> list[int]:
    """The start, the first row from each cut's words on, and the end."""
    rows = np.load(held, "r") if isinstance(held, Path) else held
    places = [0]
    for cut in cuts:
        start, end = 0, rows.shape[1]
        for words, word in zip(rows, cut, strict=False):
            within = words[start:end]
            end = start + within.searchsorted(word, "right")
            start += within.searchsorted(word)
        places.append(start)
    return [*places, rows.shape[1]]


def _columns(rows: NDArray[np.uint32] | Path, start: int, end: int) -> NDArray[np.uint32]:
    # Copied, so that the file's pages are let go at once.
    return np.load(rows, "r")[:, start:end].copy() if isinstance(rows, Path) else rows[:, start:end]


def _merge(
    job: tuple[Keep, int, Units], pieces: Iterable[NDArray[np.uint32]]
) -> tuple[Grams, "csc_array", int]:
    """A share's kept terms, their counts, and how many terms it had."""
    from scipy.sparse import csc_array

    keep, width, units = job
    *words, of_unit, counts = np.concatenate(list(pieces), axis=1)
    grams, order, offsets = group_rows(words)
    spans = np.diff(offsets)
    kept = keep(grams, sum_stretches(counts.take(order), offsets))
    order = order[np.repeat(kept, spans)]
    padded = np.zeros((width, np.count_nonzero(kept)), np.uint32)
    padded[: len(grams)] = grams[:, kept]
    entries = (column.take(order).view(np.int32) for column in (counts, of_unit))
    starts = offsets_of(spans[kept]).astype(np.int32)
    matrix = csc_array((*entries, starts), shape=(units.rows, padded.shape[1]))
    if not units.are_documents:
        matrix.sum_duplicates()
    return padded, matrix, len(kept)
