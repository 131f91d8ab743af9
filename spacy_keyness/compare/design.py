"""Which significance test a comparison gets, and the units that it shuffles."""

from dataclasses import dataclass

import numpy as np

from spacy_keyness.arrays import Ints
from spacy_keyness.compare.sides import Contrast
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.select import groups_of
from spacy_keyness.errors import InputError
from spacy_keyness.stats.significance import can_reach, segment_length
from spacy_keyness.terms.count.units import Units, segments
from spacy_keyness.terms.count_list import CountList

TESTS = ("auto", "documents", "segments", "tokens", "none")


@dataclass(frozen=True, eq=False)
class Design:
    """What a test shuffles: units, and each one's side (0 target, 1 reference, -1 neither)."""

    units: Units
    sides: Ints


def side_of_documents(contrast: Contrast, documents: int) -> Ints:
    sides = np.full(documents, -1)
    for number, side in enumerate((contrast.target, contrast.reference)):
        if isinstance(side, np.ndarray):
            sides[side] = number
    return sides


def canonical_order(corpus: Corpus) -> Ints:
    """The documents by their content, so that no result depends on names or file order."""
    return np.argsort(corpus.digests, kind="stable")


def choose_test(
    asked: str,
    contrast: Contrast,
    corpus: Corpus | None,
    cluster_by: str | None,
    alpha: float,
    notes: list[str],
) -> str:
    lists = [
        side for side in (contrast.target, contrast.reference) if not isinstance(side, np.ndarray)
    ]
    if lists or corpus is None:
        is_general = any(isinstance(side, CountList) and side.is_general for side in lists)
        possible = "none" if is_general else "tokens"
        if cluster_by or asked not in ("auto", "none", possible):
            option = "--cluster-by" if cluster_by else f"--test {asked}"
            raise InputError(
                f"{option} cannot be used with {lists[0].name}, which has no texts. Leave it out."
            )
        return possible if asked == "auto" else asked
    if cluster_by and asked not in ("auto", "documents"):
        raise InputError(f"--cluster-by shuffles groups of documents. Leave out --test {asked}.")
    if asked not in ("auto", "documents"):
        return asked
    sides = side_of_documents(contrast, len(corpus))
    has_words = corpus.sizes > 0
    if cluster_by:
        design = cluster_design(corpus, sides, cluster_by, notes)
        sides = design.sides[np.unique(design.units.of_document[has_words])]
    else:
        sides = sides[has_words]
    counts = [int(np.count_nonzero(sides == side)) for side in (0, 1)]
    if can_reach(counts[0], counts[1], alpha):
        return "documents"
    if asked == "auto" and not cluster_by:
        return "segments"
    what = f"groups by {cluster_by}" if cluster_by else "documents"
    notes.append(
        f"{counts[0]:,} {what} against {counts[1]:,} are too few to show much by shuffling."
    )
    return "documents"


def cluster_design(corpus: Corpus, sides: Ints, cluster_by: str, notes: list[str]) -> Design:
    """A unit for each value of the field on each side. A document without one stands alone."""
    values, clusters = groups_of(corpus.fields, cluster_by)
    ranks = np.argsort(canonical_order(corpus))
    clusters = np.where(clusters >= 0, clusters, len(values) + ranks)
    keys, units = np.unique(clusters * 3 + sides + 1, return_inverse=True)
    unit_sides = keys % 3 - 1
    if both := len(np.intersect1d(keys[unit_sides == 0] // 3, keys[unit_sides == 1] // 3)):
        notes.append(
            f"{both:,} of the groups by {cluster_by} are on both sides; each is shuffled as two."
        )
    return Design(Units(len(keys), units), unit_sides)


def segment_design(corpus: Corpus, sides: Ints) -> Design:
    """Both sides cut into stretches of one length, which the smaller side sets."""
    words = np.array([corpus.sizes[sides == side].sum() for side in (0, 1)])
    length = segment_length(*words.tolist())
    wanted = np.maximum(np.round(words / length), 1).astype(np.int64)
    # The documents of neither side are a third group, in one piece.
    units, groups = segments(
        corpus.lengths, canonical_order(corpus), sides % 3, np.append(wanted, 1)
    )
    return Design(units, np.where(groups == 2, -1, groups))
