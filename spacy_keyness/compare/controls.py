"""From fields to what a comparison controls for (`--within`) and runs along (`--along`)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from spacy_keyness.arrays import Floats, Ints, Mask, number_rows, offsets_of, run_offsets
from spacy_keyness.compare.choosing import choose_sides
from spacy_keyness.compare.confounds import design_note
from spacy_keyness.compare.options import ClusterBy
from spacy_keyness.compare.sides import Contrast, Side, SideOptions, Sides, deduped
from spacy_keyness.corpus.corpus import Corpus, Source
from spacy_keyness.corpus.opening import open_corpus
from spacy_keyness.corpus.select import (
    check_numbers,
    groups_of,
    parse_conditions,
    scale_of,
    settled_column,
)
from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.notes import Notes
from spacy_keyness.options import option
from spacy_keyness.read.fields.numbers import numbers_in
from spacy_keyness.stats.contingency import divide
from spacy_keyness.stats.strata import LEAST_RETAINED, retained
from spacy_keyness.terms.search.opener import Opener


class ControlOptions(ClusterBy, SideOptions):
    within: str | Iterable[str] | None = option(
        "Compare only documents that agree in this field, such as decade. Repeatable.",
        "FIELD",
        default=None,
        repeatable=True,
    )
    along: str | None = option(
        "Find what rises or falls with this number or date, such as stars.", "FIELD", default=None
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.within, str):
            vars(self)["within"] = [self.within]

    @property
    def strata_fields(self) -> list[str]:
        return list(self.within or ())

    @property
    def has_sides(self) -> bool:
        """Whether a corpus is to be compared with itself."""
        return bool(self.against or self.by or self.along)


def compared_sides(
    loader: Opener, target: Source, reference: Source, options: ControlOptions
) -> Sides:
    if options.along is None:
        sides = choose_sides(loader, target, reference, options)
    elif reference is not None or options.against or options.by:
        raise OptionError("--along takes the place of a reference, --against and --by. Choose one.")
    else:
        corpus = open_corpus(loader, target, options.where)
        corpus = loader.choose(corpus).chosen if options.containing else corpus
        sides = _along(corpus, options, loader.notes)
        sides = deduped(sides, loader.notes) if options.dedupe else sides
    if options.within:
        sides = _stratified(sides, options.strata_fields, loader.notes)
    conditions = parse_conditions(options.where) + parse_conditions(options.against)
    named = options.by, options.along, options.cluster_by, *options.strata_fields
    if note := design_note(sides, [*filter(None, named), *(each.field for each in conditions)]):
        loader.notes.add_private([note])
    return sides


def _stratified(sides: Sides, names: Sequence[str], notes: Notes) -> Sides:
    for listed in sides.contrasts[0].lists:
        raise InputError(f"--within needs texts, and {listed.name} is a list. Leave it out.")
    assert sides.corpus is not None
    strata, sizes = _strata_of(sides.corpus.fields, names), sides.corpus.sizes
    is_compared = np.zeros(len(strata), np.bool_)
    for contrast in sides.contrasts:
        one, other = (np.unique(strata[side.documents & (sizes > 0)]) for side in contrast)
        both = np.isin(strata, np.intersect1d(one, other)) & (strata >= 0)
        is_compared |= both & contrast.target.documents if sides.are_groups else both
    what, remedy = " and ".join(names), "Leave out --within, or choose a broader field."
    if not is_compared.any():
        raise InputError(
            f"A document's {what} gives away its side: no {what} has text of both sides, so "
            f"nothing is left to compare. {remedy}"
        )
    every = sides.count(np.ones_like(is_compared))
    if idle := every - sides.count(is_compared):
        notes.add(
            f"{idle:,} of the {every:,} documents have no match in {what} on the other side, "
            "and so no part in the scores or the test."
        )
    placed = sizes * (strata >= 0)
    left = max(retained(strata, placed, *(it.documents for it in pair)) for pair in sides.contrasts)
    if left < LEAST_RETAINED:
        notes.add(
            f"A document's {what} nearly gives away its side, so only {left:.1%} of the evidence "
            f"is left to compare. {remedy}"
        )
    return replace(sides, strata=strata)


def _along(corpus: Corpus, options: ControlOptions, notes: Notes) -> Sides:
    """The counts are those of the upper and the lower half. The test has every step."""
    assert options.along is not None
    column = settled_column(corpus.fields, options.along)
    name, (values, steps) = column.name, _steps_of(column)
    if lacking := np.count_nonzero(steps < 0):
        notes.add(f"{lacking:,} of the documents have no {name} to rank, and are left out.")
    corpus, steps = corpus.select(steps >= 0, corpus.name), steps[steps >= 0]
    upper = _upper_halves(steps, _strata_of(corpus.fields, options.strata_fields), corpus.sizes)
    if not upper.any():
        inside = f" within any {' and '.join(options.strata_fields)}" * bool(options.within)
        raise InputError(f"The field {name} does not vary{inside}. Choose another for --along.")
    cut = values[steps[upper].min()]
    names = (
        (f"higher {name}", f"lower {name}")
        if options.within
        else (f"{name}>={cut}", f"{name}<{cut}")
    )
    return Sides([corpus], corpus, [Contrast(*map(Side, names, (upper, ~upper)))], steps=steps)


def _strata_of(fields: pl.DataFrame, names: Sequence[str]) -> Ints:
    """Equal for documents that agree in all these fields, and -1 for one that lacks any."""
    if not names:
        return np.zeros(len(fields), np.int64)
    values = [groups_of(fields, name)[1] + 1 for name in names]
    return np.where(np.all(values, axis=0), number_rows(values)[1].astype(np.int64), -1)


def _steps_of(column: pl.Series) -> tuple[list[str], Ints]:
    """A field's numbers or dates in ascending order, and each document's index in them, or -1."""
    read = scale_of(column, needed=10)
    if read.dtype == pl.Float64 and read.count():
        check_numbers(column, numbers_in(column))
    if 2 * read.count() <= column.count():
        raise InputError(
            f"--along needs numbers or dates, and {column.name} has other values. "
            f"Use --by {column.name} to compare them."
        )
    steps = read.rank("dense").cast(pl.Int64).fill_null(0).to_numpy() - 1
    found, firsts = np.unique(steps, return_index=True)
    shown = read if read.dtype == pl.String else column
    return shown.gather(firsts[found >= 0]).to_list(), steps


def ranks_of(steps: Ints, strata: Ints) -> Floats:
    """Ranks from 0 to 1 in each stratum, so that no outlying value decides. Ties share theirs."""
    (of_cell, _), cells = number_rows([strata, steps])
    counts, bounds = np.bincount(cells), run_offsets(of_cell)
    ranks = np.cumsum(counts) - counts / 2
    lowest, highest = (
        ranks[ends].repeat(np.diff(bounds)) for ends in (bounds[:-1], bounds[1:] - 1)
    )
    return divide(ranks - lowest, highest - lowest).take(cells)


def _upper_halves(steps: Ints, strata: Ints, sizes: Ints) -> Mask:
    """In each stratum, the documents above the step that divides its words most evenly."""
    (of_cell, _), cells = number_rows([strata + 1, steps])
    words = np.bincount(cells, sizes)
    bounds, before = run_offsets(of_cell), offsets_of(words.astype(np.int64))
    middles = (before[bounds[:-1]] + before[bounds[1:]]) / 2
    return (before[:-1] + words / 2 > middles.repeat(np.diff(bounds))).take(cells)
