"""The design of a significance test: which test a contrast gets, and what that shuffles."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from spacy_keyness.arrays import Floats, Ints
from spacy_keyness.compare.options import CandidateOptions, Test
from spacy_keyness.compare.sides import Contrast
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.select import groups_of
from spacy_keyness.errors import InputError
from spacy_keyness.notes import Notes
from spacy_keyness.stats.significance import can_reach, segment_length, shuffle_q
from spacy_keyness.terms.count.matrix import TermMatrix
from spacy_keyness.terms.count.units import Units, segments


@dataclass(frozen=True, eq=False)
class Design:
    test: Test
    units: Units
    """What counts are kept apart by: for a shuffling test, what it shuffles."""
    sides: Ints
    """Each unit's side: 0 for the target, 1 for the reference and -1 for neither."""

    @property
    def shuffles(self) -> bool:
        return self.test in ("documents", "segments")

    def shuffled(self, counts: TermMatrix, options: CandidateOptions, jobs: int) -> Floats:
        """The q of each term, from its counts in these units."""
        q_of = partial(shuffle_q, seed=options.seed, jobs=jobs, alpha=options.alpha)
        # A unit with no size is left out.
        is_used, in_target = self.sides >= 0, self.sides == 0
        if options.denominator == "words":
            return q_of(counts.matrix, counts.sizes * is_used, in_target)
        # Each length has sizes of its own, and so a test of its own with a share of alpha.
        q = np.ones(counts.matrix.shape[1])
        for length, found in counts.matches.items():
            terms = np.flatnonzero(counts.lengths == length)
            q[terms] = q_of(counts.matrix[:, terms], found * is_used, in_target)
        return np.minimum(q * len(counts.matches), 1)


def list_test(contrast: Contrast, options: CandidateOptions) -> Test:
    """A list has nothing to shuffle, and general language not even a size."""
    lists = contrast.lists
    possible: Test = "none" if any(listed.is_general for listed in lists) else "tokens"
    if options.cluster_by or options.test not in ("auto", "none", possible):
        asked = "--cluster-by" if options.cluster_by else f"--test {options.test}"
        raise InputError(
            f"{asked} cannot be used with {lists[0].name}, which has no texts. Leave it out."
        )
    return possible if options.test == "auto" else options.test


@dataclass(frozen=True, eq=False)
class Designer:
    """Designs the tests of contrasts within one corpus."""

    corpus: Corpus
    options: CandidateOptions
    notes: Notes
    fallback: Test = "segments"
    """The test for too few documents."""

    @cached_property
    def _order(self) -> Ints:
        """The documents by their content, so that no result depends on names or file order."""
        return np.argsort(self.corpus.digests, kind="stable")

    @cached_property
    def documents(self) -> Units:
        """The same units for every contrast, so that they are counted once."""
        return Units(len(self.corpus), np.argsort(self._order))

    def by_document(self, contrast: Contrast) -> Design:
        return Design("documents", self.documents, contrast.of_document[self._order])

    def design(self, contrast: Contrast) -> Design:
        test, field = self.options.test, self.options.cluster_by
        sides = contrast.of_document
        if test in ("auto", "documents"):
            design = self._clusters(sides, field) if field else self.by_document(contrast)
            has_words = np.bincount(design.units.of_document, self.corpus.sizes) > 0
            one, other = (int(np.sum(has_words & (design.sides == side))) for side in (0, 1))
            if can_reach(one, other, self.options.alpha):
                return design
            if test == "documents" or field:
                what = f"groups by {field}" if field else "documents"
                self.notes.add(
                    f"{one:,} {what} against {other:,} are too few to show much by shuffling."
                )
                return design
            test = self.fallback
        if test == "segments":
            return self._segments(sides)
        return Design(test, Units(3, sides % 3), np.array([0, 1, -1]))

    def _clusters(self, sides: Ints, field: str) -> Design:
        """A unit for each value of the field on each side. A document without one stands alone."""
        values, clusters = groups_of(self.corpus.fields, field)
        clusters = np.where(clusters >= 0, clusters, len(values) + self.documents.of_document)
        keys, units = np.unique(clusters * 3 + sides + 1, return_inverse=True)
        unit_sides = keys % 3 - 1
        if both := len(np.intersect1d(keys[unit_sides == 0] // 3, keys[unit_sides == 1] // 3)):
            self.notes.add(
                f"{both:,} of the groups by {field} are on both sides; each is shuffled as two."
            )
        return Design("documents", Units(len(keys), units), unit_sides)

    def _segments(self, sides: Ints) -> Design:
        """Both sides cut into stretches of one length, which the smaller side sets."""
        corpus = self.corpus
        words = np.array([corpus.sizes[sides == side].sum() for side in (0, 1)])
        wanted = np.maximum(np.round(words / segment_length(*words.tolist())), 1).astype(np.int64)
        # The documents of neither side are a third group, in one piece.
        units, groups = segments(corpus.lengths, self._order, sides % 3, np.append(wanted, 1))
        return Design("segments", units, np.where(groups == 2, -1, groups))
