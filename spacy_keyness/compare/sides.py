"""Pairs of sides that share no text."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spacy_keyness.arrays import Ints, Mask
from spacy_keyness.corpus.copies import without_copies
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.opening import (
    WhereOptions,
    with_words,
)
from spacy_keyness.corpus.select import (
    Conditions,
    groups_of,
    parse_conditions,
)
from spacy_keyness.errors import InputError
from spacy_keyness.notes import Notes
from spacy_keyness.options import Options, option
from spacy_keyness.output.names import remainder
from spacy_keyness.terms.search.containing import Choice
from spacy_keyness.text.frequency_list import FrequencyList

Opened = Corpus | FrequencyList
"""A source once it has been read."""

_PART = re.compile(r"(.+):\d+")
MAX_GROUPS = 1_000


class By(Options):
    by: str | None = option("Make a group of each value of this field.", "FIELD", default=None)


class SideOptions(By, WhereOptions):
    against: Conditions = option(
        "Narrow the reference in the same way.",
        "CONDITION",
        default=None,
        check=parse_conditions,
        repeatable=True,
    )


@dataclass(frozen=True, eq=False)
class Side:
    """Some documents of the compared corpus, or a frequency list."""

    name: str
    documents: Mask
    """A list has none of them."""
    listed: FrequencyList | None = None


class Contrast(NamedTuple):
    """One target against one reference."""

    target: Side
    reference: Side

    @property
    def lists(self) -> list[FrequencyList]:
        return [side.listed for side in self if side.listed is not None]

    @property
    def of_document(self) -> Ints:
        """Each document's side: 0 for the target, 1 for the reference and -1 for neither."""
        return np.select([side.documents for side in self], [0, 1], -1)


@dataclass(frozen=True, eq=False)
class Sides:
    sources: Sequence[Opened]
    """What the sides were taken from, as it was read: the target's first."""
    corpus: Corpus | None
    """The documents of all sides; None where two lists are compared."""
    contrasts: Sequence[Contrast]
    are_groups: bool = False
    strata: Ints | None = None
    """With `within`: each document's stratum, or -1."""
    steps: Ints | None = None
    """With `along`: each document's place among the field's values."""
    is_deduped: bool = False
    choice: Choice | None = None
    """With `containing`, where it chose one side alone. Its own words are then no finding."""
    whole_reference: str | None = None
    """With several groups: the name of their reference before each was taken out of it."""

    @cached_property
    def groups(self) -> Ints:
        """For each document, the contrast whose target it is in, or -1."""
        groups = np.full(len(self.contrasts[0].target.documents), -1)
        for number, (target, _) in enumerate(self.contrasts):
            groups[target.documents] = number
        return groups

    @property
    def labels(self) -> Ints:
        """Equal for documents that the comparison does not tell apart."""
        return self.groups + 1 if self.steps is None else self.steps

    @property
    def shares_documents(self) -> bool:
        """Whether documents were cut in two, with a part on each side."""
        is_cut = self.choice is not None and self.choice.unit != "document"
        return is_cut and not self.contrasts[0].lists

    @cached_property
    def origins(self) -> Ints:
        """For each document a number, which is the same for the two parts of one."""
        assert self.corpus is not None
        fields = self.corpus.fields
        return groups_of(fields, "id")[1] if self.shares_documents else np.arange(len(fields))

    def count(self, documents: Mask) -> int:
        return len(np.unique(self.origins[documents]))

    def group_of(self, contrast: Contrast) -> str | None:
        return contrast.target.name if self.are_groups else None

    def overall(self) -> Contrast:
        """All groups as one. With "the others" for a reference, both sides are all of them."""
        target, reference = (
            replace(sides[0], documents=np.any([side.documents for side in sides], axis=0))
            for sides in zip(*self.contrasts, strict=True)
        )
        return Contrast(target, replace(reference, name=self.whole_reference or reference.name))

    def source_of(self, side: Side) -> Opened:
        if side.listed is not None:
            return side.listed
        assert self.corpus is not None
        return self.corpus.select(side.documents, side.name)

    def size_of(self, side: Side) -> tuple[int | None, int | None]:
        """Its words and documents, as far as it has them."""
        source = self.source_of(side)
        if isinstance(source, Corpus):
            return source.words, len(source)
        return None if source.is_general else source.size, None

    def changed(self, change: Callable[[Side], Side]) -> "Sides":
        return replace(self, contrasts=[Contrast(*map(change, pair)) for pair in self.contrasts])


def deduped(sides: Sides, notes: Notes) -> Sides:
    """A passage of several sides stays once on each, so that none of them gains by it."""
    assert sides.corpus is not None
    left = narrowed(sides, *without_copies(sides.corpus, notes, sides.groups + 1))
    return replace(left, is_deduped=True)


def between(target: Opened, reference: Opened, notes: Notes) -> Sides:
    sources = target, reference
    texts = [source for source in sources if isinstance(source, Corpus)]
    if len(texts) == 2:
        return _two_corpora(texts[0], texts[1], notes)
    documents = sum(map(len, texts))
    pair = (
        Side(source.name, np.ones(documents, np.bool_))
        if isinstance(source, Corpus)
        else Side(source.name, np.zeros(documents, np.bool_), source)
        for source in sources
    )
    return Sides(sources, next(iter(texts), None), [Contrast(*pair)])


def _two_corpora(target: Corpus, reference: Corpus, notes: Notes) -> Sides:
    if target.store is reference.store:
        corpus = replace(target, rows=np.union1d(target.rows, reference.rows))
        in_target = np.isin(corpus.rows, target.rows)
        in_reference = ~in_target
    else:
        corpus = target.followed_by(reference)
        in_target = np.arange(len(corpus)) < len(target)
        in_reference = np.pad(~_also_in(reference, target), (len(target), 0))
    name = reference_named(reference.name, len(reference) - np.count_nonzero(in_reference), notes)
    names = (target.name, name) if target.name != reference.name else Contrast._fields
    contrast = Contrast(Side(names[0], in_target), Side(names[1], in_reference))
    return trimmed(Sides([target, reference], corpus, [contrast]))


def _also_in(reference: Corpus, target: Corpus) -> Mask:
    """The reference's copies of target documents, one for one.

    Two texts that read the same are one document only if they have one name too, or if the
    reference holds the whole target. Any others are copies, which the test allows for.
    """
    shared = np.isin(reference.digests, target.digests) & (reference.sizes > 0)
    if not shared.any():
        return shared
    left = Counter(target.digests[target.sizes > 0].tolist())
    holds_all = not left - Counter(reference.digests.tolist())
    named, others = (set(_identities(side)) for side in (target, reference))
    # A row or a turn has only a number, so it is the same document only if all of its file is.
    differing = {found[1] for _, name in named - others if (found := _PART.fullmatch(name))}
    rows = np.flatnonzero(shared)
    for row, (digest, name) in zip(rows, _identities(reference.select(shared, "")), strict=True):
        is_named = (digest, name) in named and name.rpartition(":")[0] not in differing
        shared[row] = (holds_all or is_named) and left[digest] > 0
        left[digest] -= int(shared[row])
    return shared


def _identities(corpus: Corpus) -> Iterator[tuple[int, str]]:
    names = (path.rpartition("/")[2] for path in corpus.fields["id"])
    return zip(corpus.digests.tolist(), names, strict=True)


def reference_named(name: str, shared: int | np.integer, notes: Notes) -> str:
    """The name of a reference that gives up so many documents to the target."""
    if not shared:
        return name
    which = "1 document is" if shared == 1 else f"{shared:,} documents are"
    notes.add(f"{which} on both sides, and so taken out of the reference.")
    return remainder(name)


def groups_with_words(
    corpus: Corpus, by: str, notes: Notes, among: Mask | bool = True, fewest: int = 1
) -> tuple[list[str], Ints, list[int]]:
    """A field's values, each document's index in them, and the indices that make a group."""
    values, groups = groups_of(corpus.fields, by)
    if lacking := np.count_nonzero(among & (groups < 0)):
        notes.add(f"{lacking:,} of the documents have no {by}, and are in no group.")
    present = np.unique(groups[among & (groups >= 0) & (corpus.sizes > 0)]).tolist()
    if not fewest <= len(present) <= MAX_GROUPS:
        raise InputError(
            f"The field {by} makes {len(present):,} group(s) with words in them, and --by needs "
            f"{fewest} to {MAX_GROUPS:,}. Choose another field, or change --where."
        )
    return values, groups, present


def by_group(sides: Sides, by: str, notes: Notes, *, others: bool) -> Sides:
    """The target split by a field. With `others`, each group's reference is the other groups."""
    ((whole, reference),) = sides.contrasts
    if sides.corpus is None or whole.listed is not None:
        raise InputError(f"{whole.name} is a frequency list, and has no documents to group.")
    values, groups, present = groups_with_words(
        sides.corpus, by, notes, whole.documents, 1 + others
    )
    grouped = whole.documents & (groups >= 0)
    rivals = grouped if others else reference.documents
    targets = []
    for number in present:
        group = Side(values[number], grouped & (groups == number))
        if len(present) > 1 and rivals.any() and not (rivals & ~group.documents).any():
            notes.add(f"{by}={group.name} is the reference, and so is no group of its own.")
        else:
            targets.append(group)
    if len(targets) > 1:
        sides = replace(sides, whole_reference=reference.name)
    if not others and any((rivals & group.documents).any() for group in targets):
        reference = replace(reference, name=remainder(reference.name))
    contrasts = [
        Contrast(it, replace(reference, documents=rivals & ~it.documents)) for it in targets
    ]
    return trimmed(replace(sides, contrasts=contrasts, are_groups=True))


def trimmed(sides: Sides) -> Sides:
    """The sides without the documents that none of them has. Each side must have words."""
    corpus = sides.corpus
    assert corpus is not None
    has_words = corpus.sizes > 0
    for target, reference in sides.contrasts:
        with_words(corpus.select(target.documents, target.name), "target")
        if reference.listed is None and not (has_words & reference.documents).any():
            raise InputError(
                "No text is left for the reference once the target's documents are out. "
                "Choose a smaller target, or name another reference."
            )
    used = sides.overall().of_document >= 0
    return narrowed(sides, corpus.select(used, corpus.name), used)


def narrowed(sides: Sides, corpus: Corpus, kept: Mask) -> Sides:
    """The sides of a corpus that has only some of their documents."""
    left = sides.changed(lambda side: replace(side, documents=side.documents[kept]))
    return replace(left, corpus=corpus, steps=None if sides.steps is None else sides.steps[kept])
