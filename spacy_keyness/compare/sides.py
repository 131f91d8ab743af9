"""From what the user names to the two sides: disjoint, and fit to be compared."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import numpy as np
import polars as pl

from spacy_keyness.analyses.run import Run, Source, with_words
from spacy_keyness.arrays import Mask
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.loader import is_path
from spacy_keyness.corpus.select import (
    Conditions,
    field_column,
    groups_of,
    matching,
    parse_conditions,
)
from spacy_keyness.errors import InputError
from spacy_keyness.read.types import FrequencyList
from spacy_keyness.terms.count_list import CountList
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.text.tokens import WORD
from spacy_keyness.wordlists.alignment import check_same_pipeline, lemmatiser_of
from spacy_keyness.wordlists.general import GENERAL, general_list

MAX_GROUPS = 1_000

Listed = FrequencyList | CountList

_TOO_LONG_FOR_CHANCE = 50
"""Two documents of this many words that read the same are one document."""
_MOST_LEMMA_DISAGREEMENT = 0.002


@dataclass(frozen=True, eq=False)
class Contrast:
    """One target against one reference. A side is some of the corpus's documents, or a list."""

    target: Mask | Listed
    reference: Mask | Listed
    target_name: str
    reference_name: str
    group: str | None = None


@dataclass(frozen=True, eq=False)
class Sides:
    corpus: Corpus | None
    """The documents of all sides; None where two lists are compared."""
    contrasts: list[Contrast]
    counting: TermOptions
    """The run's options, as far as both sides allow."""


def names_general(source: Source) -> bool:
    return isinstance(source, str) and source == GENERAL and not Path(source).exists()


def resolve_sides(
    run: Run,
    target: Source,
    reference: Source,
    where: Conditions,
    against: Conditions,
    by: str | None,
) -> Sides:
    sides = _named_sides(run, target, reference, where, against, by)
    corpus, counting = sides.corpus, sides.counting
    if corpus is not None and "," in lemmatiser_of(corpus.settings):
        # One folder holds text from several taggers.
        for contrast in sides.contrasts:
            if isinstance(contrast.target, np.ndarray) and isinstance(
                contrast.reference, np.ndarray
            ):
                parts = corpus.select(contrast.target, ""), corpus.select(contrast.reference, "")
                counting = _off_unlike_lemmas(run, counting, *parts)
    return replace(sides, counting=counting)


def _named_sides(
    run: Run,
    target: Source,
    reference: Source,
    where: Conditions,
    against: Conditions,
    by: str | None,
) -> Sides:
    for conditions in (where, against):
        parse_conditions(conditions)
    if reference is None and (where or against or by):
        return _within(run, _documents(run, target), where, against, by)
    if is_path(reference) and not names_general(reference):
        # Before the target: --list-size is for the reference, and a slip shows before any tagging.
        reference = run.frequency_list(reference) or reference
    first = run.corpus_or_list(target, where)
    second: Corpus | Listed
    if reference is None or names_general(reference):
        if against:
            raise InputError("General-language frequencies have no documents. Leave out --against.")
        second = general_list(first.lang if isinstance(first, Corpus) else run.language_of(first))
    else:
        second = run.corpus_or_list(reference, against)
    if isinstance(first, Corpus) and isinstance(second, Corpus):
        sides = _two_corpora(run, first, second)
    else:
        corpus = next((side for side in (first, second) if isinstance(side, Corpus)), None)
        one, other = (
            np.ones(len(side), np.bool_) if isinstance(side, Corpus) else side
            for side in (first, second)
        )
        sides = Sides(corpus, [Contrast(one, other, first.name, second.name)], run.counting)
    return sides if by is None else _by_group(run, sides, by, others=False)


def _documents(run: Run, source: Source) -> Corpus:
    found = run.corpus_or_list(source)
    if not isinstance(found, Corpus):
        raise InputError(f"{found.name} is a frequency list, and has no documents to choose from.")
    return found


def _within(
    run: Run, corpus: Corpus, where: Conditions, against: Conditions, by: str | None
) -> Sides:
    """A part of one corpus against another part, or against all the rest."""
    conditions = parse_conditions(where), parse_conditions(against)
    target, reference = (matching(corpus.fields, given) for given in conditions)
    target_name, reference_name = (" ".join(map(str, given)) for given in conditions)
    if by is not None:
        contrast = Contrast(
            target,
            reference if against else target,
            target_name or corpus.name,
            reference_name or "the others",
        )
        with_words(corpus.select(target, contrast.target_name), "target")
        return _by_group(run, Sides(corpus, [contrast], run.counting), by, others=not against)
    if not where:
        target = ~reference
    elif against:
        _note_overlap(run, int(np.count_nonzero(target & reference)))
    reference &= ~target
    if len(conditions[0]) == 1 and not against:
        # Where each side has one value of the field, those are the best names.
        field = field_column(corpus.fields, conditions[0][0].field)
        values = [field.filter(side).unique().to_list() for side in (target, reference)]
        if all(len(found) == 1 and found[0] for found in values):
            target_name, reference_name = (
                value if value[0].isalpha() else f"{field.name}={value}" for (value,) in values
            )
    contrast = Contrast(target, reference, target_name or "the rest", reference_name or "the rest")
    return _checked(Sides(corpus, [contrast], run.counting))


def _two_corpora(run: Run, target: Corpus, reference: Corpus) -> Sides:
    counting = run.counting
    if target.store is reference.store:
        corpus = replace(target, rows=np.union1d(target.rows, reference.rows))
        in_target = np.isin(corpus.rows, target.rows)
        in_reference = ~in_target
        _note_overlap(run, len(target) + len(reference) - len(corpus))
    else:
        counting = _common_counting(run, target, reference)
        shared = _also_in(reference, target)
        _note_overlap(run, int(np.count_nonzero(shared)))
        corpus = target.followed_by(reference)
        in_target = np.arange(len(corpus)) < len(target)
        in_reference = np.concatenate([np.zeros(len(target), np.bool_), ~shared])
    names = (
        (target.name, reference.name) if target.name != reference.name else ("target", "reference")
    )
    return _checked(Sides(corpus, [Contrast(in_target, in_reference, *names)], counting))


def _common_counting(run: Run, target: Corpus, reference: Corpus) -> TermOptions:
    one, other = target.settings, reference.settings
    counting = run.counting.fitted(
        one["has_lemmas"] and other["has_lemmas"], one["has_pos"] and other["has_pos"], run.notes
    )
    check_same_pipeline(one, other, f"{target.name} and {reference.name}", counting)
    if one.get("model") and other.get("model"):
        return counting

    if counting.attr == "tag" and one["source"] != other["source"]:
        tags = [set(side.store.types["tag"].unique()) for side in (target, reference)]
        if len(tags[0] & tags[1]) < 0.8 * min(map(len, tags)):
            raise InputError("The two sides have different tagsets. Compare them by --attr pos.")
    return _off_unlike_lemmas(run, counting, target, reference)


def _off_unlike_lemmas(
    run: Run, counting: TermOptions, target: Corpus, reference: Corpus
) -> TermOptions:
    if (
        counting.attr != "lemma"
        or _lemma_disagreement(target, reference) <= _MOST_LEMMA_DISAGREEMENT
    ):
        return counting
    run.notes.append(
        "The two sides lemmatise the same words differently, so word forms are compared."
    )
    return replace(counting, attr="lower")


def _lemma_disagreement(target: Corpus, reference: Corpus) -> float:
    """The share of words that both sides tag alike and yet never give the same lemma."""

    def lemmas(corpus: Corpus) -> pl.DataFrame:
        types = corpus.store.types.with_columns(
            pl.col("text", "lemma").str.to_lowercase(), share=corpus.type_counts() / corpus.words
        )
        words = types.filter(pl.col("kind") == WORD, pl.col("share") > 0)
        return words.group_by("text", "pos").agg("lemma", pl.col("share").sum())

    both = lemmas(target).join(lemmas(reference), on=["text", "pos"])
    apart = both.filter(pl.col("lemma").list.set_intersection("lemma_right").list.len() == 0)
    return float(apart.select(pl.min_horizontal("share", "share_right").sum()).item())


def _also_in(reference: Corpus, target: Corpus) -> Mask:
    """The reference's copies of target documents, one for one.

    Two short texts may read the same by chance ("Thank you"). They count as one document only if
    they have one name too, or if the reference holds the whole target.
    """
    shared = np.isin(reference.digests, target.digests) & (reference.sizes > 0)
    if not shared.any():
        return shared
    digests = target.digests[target.sizes > 0].tolist()
    left = Counter(digests)
    holds_all = not left - Counter(reference.digests.tolist())
    names = (PurePosixPath(name).name for name in target.fields["id"])
    named = set(zip(target.digests.tolist(), names, strict=True))
    rows = np.flatnonzero(shared)
    for row, digest, size, name in zip(
        rows,
        reference.digests[rows].tolist(),
        reference.sizes[rows],
        reference.fields["id"].gather(rows),
        strict=True,
    ):
        is_short = size < _TOO_LONG_FOR_CHANCE
        is_copy = holds_all or (digest, PurePosixPath(name).name) in named
        shared[row] = not is_short or (is_copy and left[digest] > 0)
        left[digest] -= int(shared[row])
    return shared


def _note_overlap(run: Run, documents: int) -> None:
    if documents:
        which = "1 document is" if documents == 1 else f"{documents:,} documents are"
        run.notes.append(f"{which} on both sides, and so taken out of the reference.")


def _by_group(run: Run, sides: Sides, by: str, *, others: bool) -> Sides:
    """The target split by a field. With `others`, each group's reference is the other groups."""
    (whole,) = sides.contrasts
    if sides.corpus is None or not isinstance(whole.target, np.ndarray):
        raise InputError(f"{whole.target_name} is a frequency list, and has no documents to group.")
    values, groups = groups_of(sides.corpus.fields, by)
    grouped = whole.target & (groups >= 0)
    if lacking := np.count_nonzero(whole.target & ~grouped):
        run.notes.append(f"{lacking:,} of the documents have no {by}, and are in no group.")
    present = np.unique(groups[grouped & (sides.corpus.sizes > 0)]).tolist()
    if not 1 + others <= len(present) <= MAX_GROUPS:
        raise InputError(
            f"The field {by} makes {len(present):,} group(s) with words in them, and --by needs "
            f"{1 + others} to {MAX_GROUPS:,}. Choose another field, or change --where."
        )
    contrasts = []
    for number in present:
        target = grouped & (groups == number)
        reference = grouped if others else whole.reference
        if isinstance(reference, np.ndarray):
            reference = reference & ~target
        contrasts.append(
            Contrast(target, reference, values[number], whole.reference_name, values[number])
        )
    return _checked(replace(sides, contrasts=contrasts))


def _checked(sides: Sides) -> Sides:
    """The sides without the documents that none of them has. Each side must have words."""
    corpus = sides.corpus
    assert corpus is not None
    used = np.zeros(len(corpus), np.bool_)
    for contrast in sides.contrasts:
        for role in ("target", "reference"):
            side = getattr(contrast, role)
            if isinstance(side, np.ndarray):
                if role == "reference" and not corpus.sizes[side].any():
                    raise InputError(
                        "No text is left for the reference once the target's documents are out. "
                        "Choose a smaller target, or name another reference."
                    )
                with_words(corpus.select(side, getattr(contrast, f"{role}_name")), role)
                used |= side

    def narrowed(side: Mask | Listed) -> Mask | Listed:
        return side[used] if isinstance(side, np.ndarray) else side

    contrasts = [
        replace(contrast, target=narrowed(contrast.target), reference=narrowed(contrast.reference))
        for contrast in sides.contrasts
    ]
    return Sides(corpus.select(used, corpus.name), contrasts, sides.counting)
