"""The design of a significance test: which test each contrast gets, and what that shuffles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple, NotRequired, TypedDict

import numpy as np

from spacy_keyness.arrays import Floats, Ints, Mask, commonest, number_rows, run_offsets
from spacy_keyness.compare.controls import ranks_of
from spacy_keyness.compare.options import CandidateOptions, Test
from spacy_keyness.compare.sides import Contrast, Sides
from spacy_keyness.corpus.copies import COPIED, SHARED, Copies, copies_in, share_text
from spacy_keyness.corpus.select import groups_of
from spacy_keyness.errors import InputError
from spacy_keyness.notes import Notes
from spacy_keyness.read.types import CONVERSATION
from spacy_keyness.stats.labellings import UnitLabels
from spacy_keyness.stats.significance import can_reach, segment_length
from spacy_keyness.terms.count.pieces import pieces_like
from spacy_keyness.terms.count.units import Units, segments
from spacy_keyness.terms.search.containing import LAST_END

_PLENTY = 1_000
"""A list stands for this many units, where it matters whether a text has enough."""


class TestMeta(TypedDict):
    shuffles: NotRequired[int]
    """The fewest that any of the run's tests had, the true labelling included."""
    copied_words: NotRequired[int]
    by_conversation: NotRequired[bool]
    by_excerpt: NotRequired[bool]


class Counted(NamedTuple):
    """What counts are kept apart by. No unit has documents of two sides or strata."""

    units: Units
    documents: Ints
    """For each unit, a document that is like all of its own."""


@dataclass(frozen=True, eq=False)
class Design:
    test: Test
    counted: Counted
    contrasts: dict[int, int]
    """The contrasts that it serves, each with its group in `labels`; -1 for group 0's reference."""
    joined: Ints
    """For each counted unit, the independent unit that it is in, or -1."""
    labels: UnitLabels
    """Of the independent units."""

    @property
    def shuffles(self) -> bool:
        return self.test in ("documents", "segments")

    def evidence(self) -> tuple[Ints, Mask]:
        """For each row of counts: its independent unit (-1 for a copy), and if it is shared."""
        units = self.counted.units
        layers = np.arange(units.layers).repeat(units.count)
        return np.where(layers == COPIED, -1, np.tile(self.joined, units.layers)), layers == SHARED


def list_test(contrast: Contrast, options: CandidateOptions, *, must_test: bool) -> Test:
    """A list has nothing to shuffle, and general language not even a size."""
    lists = contrast.lists
    possible: list[Test] = ["scatter", "tokens", "none"]
    if any(listed.is_general for listed in lists):
        possible = ["none"]
    elif len(lists) == 2:
        possible = ["tokens", "none"] if must_test else ["none", "tokens"]
    test = possible[0] if options.test == "auto" else options.test
    if test not in possible or (options.cluster_by and test != "scatter"):
        asked = "--cluster-by" if options.cluster_by else f"--test {test}"
        raise InputError(
            f"{asked} cannot be used with {lists[0].name}, which has no texts. Leave it out."
        )
    return test


def _joined(design: Design, units: Ints, keys: Ints) -> tuple[Ints, Ints]:
    """`joined` for units that are one if their keys are, and each one's first place in `units`."""
    _, firsts, own = np.unique(keys, return_index=True, return_inverse=True)
    joined = np.full(len(design.joined), -1)
    # Numbered by content, as documents are.
    joined[units] = np.argsort(np.argsort(firsts)).take(own)
    return joined, np.sort(firsts)


class Designer:
    """Designs the tests of the contrasts within one corpus."""

    def __init__(
        self, sides: Sides, options: CandidateOptions, notes: Notes, fallback: Test = "segments"
    ) -> None:
        """`fallback` is the test for too few documents."""
        assert sides.corpus is not None
        self.sides, self.corpus, self.options, self.notes = sides, sides.corpus, options, notes
        self.meta = TestMeta()
        self._fallback = fallback
        self._in_reference = sides.overall().reference.documents
        strata = np.zeros(len(self.corpus), np.int64) if sides.strata is None else sides.strata
        self._is_placed = strata >= 0
        self._strata = np.maximum(strata, 0)
        self._values = (
            np.ones(len(strata)) if sides.steps is None else ranks_of(sides.steps, self._strata)
        )

    @cached_property
    def cells(self) -> Counted:
        """The fewest units from which every contrast's table can be summed."""
        return self._alike()

    @cached_property
    def documents(self) -> Counted:
        """In the order of their content, so that no result depends on names or on file order."""
        ranks = np.argsort(self.corpus.store.content_order).take(self.corpus.rows)
        order = np.argsort(ranks)
        return Counted(Units(len(order), np.argsort(order), copies=self.copies), order)

    def designs(self) -> list[Design]:
        """Groups that stand against each other are shuffled together, as far as they can be."""
        groups, test = self.sides.groups, self.options.test
        every = list(range(len(self.sides.contrasts)))
        if test == "scatter":
            raise InputError("--test scatter is for text against a list. Leave out --test.")
        if test in ("tokens", "none"):
            return [self.untested(test, every)]
        if len(every) == 1 or self._in_reference[groups >= 0].all():
            return self._noted(self._designs(every, self._in_reference | (groups >= 0)))
        each = (self._designs([n], self._in_reference | (groups == n)) for n in every)
        return self._noted([design for designs in each for design in designs])

    def against_list(self, texts: Sequence[Mask]) -> list[Design]:
        """For each contrast's text: the units between which its scatter is taken."""
        designs, cut = [], cache(lambda: self._text_segments(texts))
        for number, used in enumerate(texts):
            design = self._by_document([number], used)
            count = len(np.unique(design.joined[self._has_evidence(used, design.counted)]))
            if not self.options.cluster_by and not can_reach(count, _PLENTY, self.options.alpha):
                design = self._design("scatter", cut(), [number], used)
            designs.append(design)
        return self._noted(designs)

    def in_each(self, parts: Sequence[Mask]) -> list[Design]:
        """The one contrast's documents are shuffled in each part by itself."""
        designs = self._noted([self._by_document([0], used) for used in parts])
        return [replace(design, contrasts={number: 0}) for number, design in enumerate(designs)]

    def untested(self, test: Test, contrasts: list[int]) -> Design:
        return self._design(test, self.cells, contrasts, self._is_placed)

    @cached_property
    def copies(self) -> Copies | None:
        if self.options.test in ("tokens", "none"):
            return None
        copies = copies_in(self.corpus, self.sides.labels)
        return copies if len(copies.documents) else None

    @cached_property
    def _evidence(self) -> Ints:
        """Each document's words that are no copy."""
        sizes = self.corpus.sizes
        return sizes - self.copies.copied_words(len(sizes)) if self.copies else sizes

    def _has_evidence(self, used: Mask, counted: Counted) -> Mask:
        return (used & self._is_placed & (self._evidence > 0)).take(counted.documents)

    def _noted(self, designs: list[Design]) -> list[Design]:
        """Says what counts as less evidence than it seems."""
        joins = (len(it.labels.group) < np.count_nonzero(it.joined >= 0) for it in designs)
        if not self.options.cluster_by and any(joins):
            self.meta["by_conversation"] = True
            self.notes.add(
                "To the test, a side's parts of one conversation are one document. "
                "--cluster-by id keeps them apart."
            )
        words = self.corpus.words
        self.meta["copied_words"] = copied = words - int(self._evidence.sum())
        if self.copies and copied and not self.sides.is_deduped:
            # Where two terms are compared, each document is there twice.
            words = int(self.corpus.sizes[run_offsets(self.corpus.rows)[:-1]].sum())
            self.notes.add(
                f"Copies of other passages make up {share_text(copied, words)}. They are in the "
                "counts, but a passage is evidence only once. --dedupe leaves them out."
            )
            self.copies.note_pasted(self.notes)
        return designs

    def _alike(self, *more: Ints) -> Counted:
        keys = self.sides.groups + 1, self._in_reference, self._is_placed, self._strata, *more
        cells = number_rows([key.astype(np.int64) for key in keys])[1].astype(np.int64)
        firsts = np.unique(cells, return_index=True)[1]
        return Counted(Units(len(firsts), cells), firsts)

    def _designs(self, contrasts: list[int], used: Mask) -> list[Design]:
        test, field = self.options.test, self.options.cluster_by
        if test == "segments":
            return [self._by_segment(contrasts, used)]
        design, few = self._by_document(contrasts, used), {}
        units = np.unique(design.joined[self._has_evidence(used, design.counted)])
        labels = design.labels[units]
        labels = labels[np.flatnonzero(labels.informative())]
        is_high = labels.value > (0 if self.sides.steps is None else 0.5)
        found = np.bincount(labels.group[is_high] + 1, minlength=labels.groups + 1)[1:]
        for number, group in design.contrasts.items():
            one, other = int(found[group]), len(labels.group) - int(found[group])
            if not can_reach(one, other, self.options.alpha):
                few[number] = (one, other) if group >= 0 else (other, one)
        if few and (test == "documents" or field):
            (one, other), what = (
                min(few.values()),
                f"group(s) by {field}" if field else "document(s)",
            )
            self.notes.add(
                f"{one:,} {what} against {other:,} are too few to show much by shuffling."
            )
        elif few:
            enough = [number for number in contrasts if number not in few]
            is_cut = self._fallback == "segments"
            rest = self._by_segment([*few], used) if is_cut else self.untested("none", [*few])
            return [self._by_document(enough, used), rest] if enough else [rest]
        if self.sides.shares_documents and (field or CONVERSATION not in self.corpus.fields):
            self.meta["by_excerpt"] = True
            self.notes.add(
                "To the test, a document's text on the smaller side is one document, and the other "
                "side is cut into pieces of like length."
            )
            design = self._by_document(contrasts, used, self._pieces())
        return [design]

    def _design(self, test: Test, counted: Counted, contrasts: list[int], used: Mask) -> Design:
        groups, documents = self.sides.groups, counted.documents
        served = {number: group for group, number in enumerate(contrasts)}
        if len(contrasts) == 2 and np.isin(groups[used], contrasts).all():
            # Two groups against each other are one comparison, seen from its two ends.
            served[contrasts[1]] = -1
        numbers = np.full(len(self.sides.contrasts) + 1, -1)
        numbers[list(served)] = list(served.values())
        own = numbers.take(groups) if self.sides.steps is None else np.zeros_like(groups)
        labels = UnitLabels(own, self._values, self._strata, int(numbers.max()) + 1)[documents]
        is_used = (used & self._is_placed).take(documents)
        return Design(
            test, counted, served, np.where(is_used, np.arange(len(documents)), -1), labels
        )

    def _by_document(
        self, contrasts: list[int], used: Mask, counted: Counted | None = None
    ) -> Design:
        design = self._design("documents", counted or self.documents, contrasts, used)
        if field := self.options.cluster_by:
            return self._clustered(design, field)
        return self._by_conversation(design) if CONVERSATION in self.corpus.fields else design

    def _pieces(self) -> Counted:
        """Against whole documents, a few sentences of each could never stand out."""
        assert self.sides.choice is not None
        sizes, is_rest = self.corpus.sizes, self._in_reference
        is_smaller = is_rest == (2 * sizes[is_rest].sum() < sizes.sum())
        strata = self._strata
        if field := self.options.cluster_by:
            strata = number_rows([strata, groups_of(self.corpus.fields, field)[1] + 1])[1]
        units, documents = pieces_like(
            self.corpus.lengths,
            self.documents.documents,
            strata,
            is_smaller & (sizes > 0),
            LAST_END[self.sides.choice.unit],
        )
        return Counted(replace(units, copies=self.copies), documents)

    def _by_conversation(self, design: Design) -> Design:
        """Turns answer each other, so one side's turns in one conversation are one unit."""
        values, of_document = groups_of(self.corpus.fields, CONVERSATION)
        units = np.flatnonzero(design.joined >= 0)
        labels, own = design.labels[units], of_document.take(design.counted.documents[units])
        own = np.where(own >= 0, own, len(values) + units)
        keys = number_rows([own, labels.classes(), labels.stratum])[1]
        joined, firsts = _joined(design, units, keys)
        return replace(design, joined=joined, labels=labels[firsts])

    def _clustered(self, design: Design, field: str) -> Design:
        """A cluster on one side is one unit. One that holds several is a stratum of documents."""
        values, clusters = groups_of(self.corpus.fields, field)
        if len(np.unique(clusters)) < 2:
            raise InputError(f"The field {field} makes one group. Choose another for --cluster-by.")
        if lacking := self.sides.count(clusters < 0):
            self.notes.add(f"{lacking:,} of the documents have no {field}, and each stands alone.")
        units = np.flatnonzero(design.joined >= 0)
        documents, labels = design.counted.documents[units], design.labels[units]
        clusters = np.where(clusters[documents] >= 0, clusters[documents], len(values) + units)
        (holding, _), _ = number_rows([clusters, labels.classes()])
        kinds = np.bincount(holding)
        is_mixed = kinds.take(clusters) > 1
        if both := np.count_nonzero(kinds > 1):
            self.notes.add(
                f"Both sides have text in {both:,} of the groups by {field}. There, documents are "
                "shuffled inside their group."
            )
        strata = number_rows([labels.stratum, is_mixed * (clusters + 1)])[1].astype(np.int64)
        joined, _ = _joined(design, units, np.where(is_mixed, len(kinds) + units, clusters))
        # A cluster is in the stratum of most of its words.
        main = commonest(joined[units], strata, self._evidence[documents])
        labels = replace(labels, stratum=strata)[main]
        if self.sides.steps is not None:
            steps = self.sides.steps[documents[main]]
            labels = replace(labels, value=ranks_of(steps, labels.stratum))
        return replace(design, joined=joined, labels=labels)

    def _by_segment(self, contrasts: list[int], used: Mask) -> Design:
        """All text cut into stretches of one length, which the smaller side sets."""
        words = np.bincount(self.sides.groups + 1, self._evidence * used)
        usual = int(np.median(words.take(np.add(contrasts, 1), mode="clip")))
        length = segment_length(usual, int(words.sum()) - usual)
        return self._design("segments", self._segments(used / length), contrasts, used)

    def _text_segments(self, texts: Sequence[Mask]) -> Counted:
        words = (int(self._evidence[used].sum()) for used in texts)
        lengths = [segment_length(own, own) for own in words]
        return self._segments(np.select(texts, [1 / length for length in lengths]))

    def _segments(self, per_word: Floats) -> Counted:
        """`per_word` is, for each document, one over the length of its segments."""
        alike = self._alike(self.sides.labels)
        cells = alike.units.of_document
        wanted = np.round(np.bincount(cells, self.corpus.sizes * per_word)).astype(np.int64)
        units, own = segments(self.corpus.lengths, self.documents.documents, cells, wanted)
        return Counted(replace(units, copies=self.copies), alike.documents.take(own))
