"""Looks in the documents' fields for what else, beside the sides, may explain their keywords."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from spacy_keyness.arrays import Floats, Ints, number_rows
from spacy_keyness.compare.sides import Contrast, Sides
from spacy_keyness.corpus.select import choosable, field_column
from spacy_keyness.read.fields.numbers import numbers_in
from spacy_keyness.stats.significance import can_reach, chi_square_tail
from spacy_keyness.stats.strata import LEAST_RETAINED, retained

_TIMES = ("decade", "year", "month", "date")
"""The coarsest is best: its strata are the likeliest to hold both sides."""
_SAMPLE = 5_000
_MOST_GROUPS = 10
_LONGEST_VALUE = 60
_LEAST_FILLED = 0.8
_CHANCE = 1e-4
_LEAST_IMBALANCE = 0.2
_FEWEST_COMPARABLE = 5
"""The documents that each side needs in the strata that hold both."""
_FEWEST_CLUSTERS = 4
_USUAL_ALPHA = 0.05
_MOST_ACROSS = 0.1
"""The share of documents that may be in clusters which reach over both sides."""


class _Fault(NamedTuple):
    strength: float
    value: int
    """The one to be named."""
    dominated: int | None = None
    """The side that the value supplies most of; None where the sides are only out of balance."""
    has_remedy: bool = True
    """Whether the control would leave enough to test."""


class _Finding(NamedTuple):
    fault: _Fault
    field: str
    contrast: Contrast
    document: int
    """One that has the value."""


def design_note(sides: Sides, controlled: Collection[str]) -> str | None:
    """The worst case among the fields not yet `controlled`. It names values, so it is private."""
    corpus = sides.corpus
    if corpus is None or sides.contrasts[0].lists:
        return None
    sizes = corpus.sizes
    largest = sorted(sides.contrasts, key=lambda it: -np.count_nonzero(it.target.documents))
    contrasts = largest[:_MOST_GROUPS]
    rows, samples = _sampled(contrasts, sizes)
    words = sizes[rows]
    strata = np.zeros(len(rows), np.int64) if sides.strata is None else sides.strata[rows]
    findings: dict[str, _Finding] = {}
    for name, values in _open_fields(corpus.fields[rows], controlled):
        if name in _TIMES and not findings.keys().isdisjoint(_TIMES):
            continue
        found = [
            _Finding(fault, name, contrast, int(rows[np.argmax(values == fault.value)]))
            for contrast, pair in zip(contrasts, samples, strict=True)
            for fault in _faults(values, words, strata, pair, name, len(contrasts))
        ]
        if found:
            findings[name] = max(found, key=lambda it: it.fault.strength)
    if not findings:
        return None
    return _worded(max(findings.values(), key=lambda it: it.fault.strength), corpus.fields, sizes)


def _sampled(contrasts: Sequence[Contrast], sizes: Ints) -> tuple[Ints, list[list[Ints]]]:
    """Some documents, and each side's places among them. Only strong effects are looked for."""
    random, most, has_words = np.random.default_rng(0), _SAMPLE // (2 * len(contrasts)), sizes > 0

    def some(documents: Ints) -> Ints:
        return documents if len(documents) <= most else random.choice(documents, most, False)

    pairs = [[some(np.flatnonzero(side.documents & has_words)) for side in it] for it in contrasts]
    rows = np.unique(np.concatenate([side for pair in pairs for side in pair]))
    return rows, [[np.searchsorted(rows, side) for side in pair] for pair in pairs]


def _open_fields(fields: pl.DataFrame, controlled: Collection[str]) -> Iterator[tuple[str, Ints]]:
    """The fields that sort documents into kinds and are not taken care of, with numbered values."""
    named = {name.strip().casefold() for name in controlled}
    names = choosable(fields)
    columns = [field_column(fields, name) for name in names if name.casefold() in named]
    taken = [_numbered(column) for column in columns if _is_category(column)]
    times = [name for name in _TIMES if name in names and named.isdisjoint(_TIMES)]
    for name in times + [name for name in names if name not in _TIMES]:
        column = field_column(fields, name)
        if name.casefold() in named or not _is_category(column):
            continue
        values = _numbered(column)
        # Holding equal what follows from the sides' own field would remove their difference.
        if not any(_determines(other, values) for other in taken):
            yield name, values


def _is_category(column: pl.Series) -> bool:
    """Not constant, a name for each document, free text or a measurement."""
    values = column.drop_nulls().unique()
    if not 1 < len(values) <= column.count() / 2:
        return False
    is_text = values.str.len_chars().sum() > _LONGEST_VALUE * len(values)
    numbers = numbers_in(values).values.to_numpy()
    return not is_text and 2 * int(np.count_nonzero(numbers % 1 > 0)) <= len(values)


def _numbered(column: pl.Series) -> Ints:
    """From 1, and 0 for no value."""
    return column.rank("dense").fill_null(0).to_numpy().astype(np.int64)


def _determines(cause: Ints, effect: Ints) -> bool:
    effects = np.zeros(cause.max() + 1, np.int64)
    effects[cause] = effect
    return bool((effects[cause] == effect).all())


def _faults(
    values: Ints, sizes: Ints, strata: Ints, pair: Sequence[Ints], field: str, contrasts: int
) -> list[_Fault]:
    """For one field and contrast."""
    count = int(values.max()) + 1
    documents = np.array([np.bincount(values[side], minlength=count) for side in pair], np.float64)
    if (documents[:, 0] > (1 - _LEAST_FILLED) * documents.sum(axis=1)).any():
        return []
    used = np.flatnonzero(documents[:, 1:].any(axis=0)) + 1
    documents = documents[:, used]
    if len(used) < 2:
        return []
    faults = []
    words = np.array([np.bincount(values[side], sizes[side], count) for side in pair])
    shares = words[:, used] / words.sum(axis=1, keepdims=True)
    shared = documents.all(axis=0)
    comparable = documents[:, shared].sum(axis=1)
    finer = np.where((values > 0) & (strata >= 0), number_rows([strata + 1, values])[1], -1)
    # A field that all but restates the sides is no confound, and would leave nothing to compare.
    if comparable.min() >= _FEWEST_COMPARABLE and retained(finer, sizes, *pair) >= LEAST_RETAINED:
        imbalance = _imbalance(documents)
        gaps = shares[0] - shares[1]
        if min(imbalance, np.abs(gaps).sum() / 2) >= _LEAST_IMBALANCE:
            faults.append(_Fault(imbalance, used[np.abs(gaps).argmax()]))
    # Where clusters hold both sides, --within is the remedy.
    is_nested = comparable.sum() <= _MOST_ACROSS * documents.sum()
    if is_nested and len(used) >= _FEWEST_CLUSTERS and field not in _TIMES:
        one, other = np.count_nonzero(documents, axis=1).tolist()
        has_remedy = can_reach(one, other, _USUAL_ALPHA)
        for side, value in enumerate(shares.argmax(axis=1)):
            # A side with one value is only named by it.
            if shares[side, value] > 0.5 and np.count_nonzero(documents[side]) > 1:
                faults.append(_Fault(shares[side, value], used[value], side, has_remedy))
    return faults if faults and _by_chance(documents) * contrasts <= _CHANCE else []


def _by_chance(documents: Floats) -> float:
    """The p-value of a table. In a sparse one, X² and G² run high in different cases."""
    expected = np.outer(documents.sum(axis=1), documents.sum(axis=0)) / documents.sum()
    pearson = ((documents - expected) ** 2 / expected).sum()
    likelihood = 2 * (documents * np.log(np.where(documents, documents / expected, 1))).sum()
    return chi_square_tail(min(pearson, likelihood), documents.shape[1] - 1)


def _imbalance(documents: Floats) -> float:
    """The share of a side that would have to change its value to match the other, less chance's."""
    totals = documents.sum(axis=1)
    pooled = documents.sum(axis=0) / totals.sum()
    gaps = np.abs(documents[0] / totals[0] - documents[1] / totals[1])
    by_chance = np.sqrt(2 / np.pi * pooled * (1 - pooled) * (1 / totals).sum())
    return float((gaps - np.minimum(by_chance, 2 * pooled)).sum() / 2)


def _worded(finding: _Finding, fields: pl.DataFrame, sizes: Ints) -> str:
    """With figures from all documents, not the sample."""
    fault, field, contrast, document = finding
    column = field_column(fields, field)
    value = column[document]
    words = sizes * (column == value).fill_null(False).to_numpy()
    shares = [
        f"{np.dot(words, side.documents) / np.dot(sizes, side.documents):.0%}" for side in contrast
    ]
    option = f'"{field}"' if " " in field else field
    if fault.dominated is not None:
        return (
            f"{field}={value} supplies {shares[fault.dominated]} of the words of "
            f"{contrast[fault.dominated].name}, so the keywords may be those of one {field}."
        ) + f" Try --cluster-by {option}." * fault.has_remedy
    return (
        f"The sides also differ in {field}: {field}={value} has {shares[0]} of the words of "
        f"{contrast.target.name} and {shares[1]} of {contrast.reference.name}. "
        f"If that is a separate influence, --within {option} holds it equal; if it is part of "
        "what you compare, that would hide the difference."
    )
