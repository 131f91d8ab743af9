"""The true sides of the units, and the shuffles of them that a test sets it against."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from math import ceil, comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import (
    Floats,
    Ints,
    Mask,
    count_rows,
    dense,
    membership,
    number_rows,
    offsets_of,
    run_offsets,
)
from spacy_keyness.stats.contingency import divide

Singles = NDArray[np.float32]

_USUAL_SHUFFLES = 100, 1000
_MOST_SHUFFLES = 20_000
_WORK = 30_000_000  # terms × labellings; with many terms, few shuffles give a precise null
_POOLS, _FEWEST_POOLS, _MOST_VALUES = 96, 6, 32
_SPARSE_BELOW_SHARE = 1 / 20
_UNEVEN_BELOW_P = 0.05


@dataclass(frozen=True)
class UnitLabels:
    """What is known of each unit. A group stands against all other units of the same strata."""

    group: Ints
    """From 0, or -1 for a unit that is only in the reference."""
    value: Floats
    """How far the unit is in its group: 1, or from 0 to 1 along a number."""
    stratum: Ints
    groups: int = 1

    def __getitem__(self, units: Ints) -> "UnitLabels":
        return UnitLabels(self.group[units], self.value[units], self.stratum[units], self.groups)

    def classes(self) -> Ints:
        """Equal for units with the same label."""
        return number_rows([self.group + 1, np.unique(self.value, return_inverse=True)[1]])[1]

    def informative(self) -> Mask:
        """A stratum whose units all have one label says nothing."""
        (strata, _), _ = count_rows([self.stratum, self.classes()])
        return np.bincount(strata).take(self.stratum) > 1

    def from_smaller_side(self) -> "UnitLabels":
        """That is less work, and makes it immaterial which of two sides is the target."""
        if self.groups > 1 or (self.value < 1).any():
            return self
        side = self.group == 0
        side = side == (side[0] if 2 * side.sum() == len(side) else 2 * side.sum() < len(side))
        return replace(self, group=side - 1)

    def pooled(self, rng: np.random.Generator) -> tuple[Ints, "UnitLabels"]:
        """Each unit's pool, and the pools' labels. Equal pools are as exchangeable as units."""
        labels = self
        if len(np.unique(self.value)) > _MOST_VALUES:
            steps = _MOST_VALUES - 1
            labels = replace(self, value=np.round(self.value * steps) / steps)
        (strata, _), cells = number_rows([labels.stratum, labels.classes()])
        counts = np.bincount(cells)
        wanted = max(_POOLS // (int(strata.max()) + 1), _FEWEST_POOLS)
        # Along a number no one value is a side, so its rarest need not set the size of all pools.
        usual = (
            counts if (self.value == 1).all() else np.maximum(counts, np.median(counts).astype(int))
        )
        per_pool = np.maximum(np.minimum.reduceat(usual, run_offsets(strata)[:-1]) // wanted, 1)
        pools_of_cell = np.maximum(counts // per_pool.take(strata), 1)
        dealt = rng.permutation(len(cells))
        dealt = dealt[np.argsort(cells[dealt], kind="stable")]
        pools = np.empty(len(cells), np.int64)
        own = cells[dealt]
        in_turn = np.arange(len(own)) % pools_of_cell.take(own)
        pools[dealt] = offsets_of(pools_of_cell).take(own) + in_turn
        return pools, labels[np.unique(pools, return_index=True)[1]]


def shuffle_count(terms: int, labels: UnitLabels, alpha: float) -> int:
    """No q can be below one over this, so a small alpha needs more."""
    if labels.groups > 1:
        # Each shuffle gives a labelling for every group.
        usual, least = min(_WORK // (terms * labels.groups), _USUAL_SHUFFLES[1]), 3 / alpha
    else:
        sorts_units = bool(labels.stratum.any() or (labels.value < 1).any())
        cost = terms + 2 * len(labels.group) * sorts_units
        usual, least = int(np.clip(_WORK // cost, *_USUAL_SHUFFLES)), 5 / alpha
    return min(max(usual, ceil(least)), _MOST_SHUFFLES)


@dataclass(frozen=True)
class Labellings:
    labels: UnitLabels
    size: Floats
    weight: Floats
    """Below 1 for a unit longer than most: it tells more than they do, but not in proportion."""
    matrix: Any
    """Units × labellings, dense or sparse: shuffle by shuffle, and in each group by group.

    The first shuffle is the truth.
    """
    strata: Any
    """Units × strata, dense or sparse."""
    share: Singles
    """Strata × labellings: the group's share of the weighted words."""
    is_uneven: bool
    """Whether the units' lengths go with their labels by more than chance."""

    @property
    def shuffles(self) -> int:
        return self.share.shape[1] // self.labels.groups

    @cached_property
    def truth(self) -> Any:
        """Units × groups."""
        return _dense_if_narrow(self.matrix[:, : self.labels.groups].astype(np.float64))

    @cached_property
    def is_high(self) -> Any:
        """Units × groups: 1 in the group, or above the mean of a number."""
        value = self.labels.value
        mean = 0 if (value == 1).all() else np.average(value, weights=self.size)
        return (self.truth > mean).astype(np.float64)

    def true_shares(self, size: Floats) -> Floats:
        """Strata × groups: each group's share of these sizes."""
        return _shares(self.strata, size, self.truth)

    @classmethod
    def of(
        cls, labels: UnitLabels, size: Floats, wanted: int, rng: np.random.Generator
    ) -> "Labellings":
        from scipy import sparse

        units, labelled = len(size), np.flatnonzero(labels.group >= 0)
        picks = _picks(labels, labelled, wanted, rng).astype(np.int32)
        firsts = np.arange(len(picks))[:, None] * labels.groups
        columns = (firsts + labels.group[labelled]).astype(np.int32)
        values = np.broadcast_to(labels.value[labelled].astype(np.float32), picks.shape)
        shape = units, len(picks) * labels.groups
        if len(labelled) < units * labels.groups * _SPARSE_BELOW_SHARE:
            matrix: Any = sparse.csr_array(
                (values.ravel(), (picks.ravel(), columns.ravel())), shape
            )
        else:
            matrix = np.zeros(shape, np.float32)
            matrix[picks, columns] = values
        strata = membership(labels.stratum)
        is_uneven = _stands_out((np.log(size) @ matrix).reshape(-1, labels.groups))
        weight = np.sqrt(np.minimum(np.quantile(size, 1 if is_uneven else 0.75) / size, 1))
        share = _shares(strata, weight * size, matrix).astype(np.float32)
        return cls(labels, size, weight, matrix, _dense_if_narrow(strata), share, is_uneven)


def _dense_if_narrow(matrix: Any) -> Any:
    """A product with one dense column takes a fraction of the time."""
    return dense(matrix) if matrix.shape[1] == 1 else matrix


def _shares(strata: Any, size: Floats, matrix: Any) -> Floats:
    from scipy import sparse

    words = sparse.csr_array(strata).multiply(size[:, None]).T.tocsr()
    return divide(dense(words @ matrix), words.sum(axis=1)[:, None])


def _picks(labels: UnitLabels, labelled: Ints, wanted: int, rng: np.random.Generator) -> Ints:
    """For each shuffle, the units that take these units' labels. The first is the truth."""
    units, few = len(labels.group), len(labelled)
    if labels.stratum.any():
        by_stratum = np.argsort(labels.stratum, kind="stable")
        places = np.argsort(by_stratum)[labelled]
        others = [np.argsort(labels.stratum + rng.random(units))[places] for _ in range(wanted - 1)]
    elif labels.groups == 1 and few < units and comb(units, min(few, 20)) <= wanted:
        true = tuple(labelled)
        others = [np.array(pick) for pick in combinations(range(units), few) if pick != true]
    else:
        others = [rng.choice(units, few, replace=False) for _ in range(wanted - 1)]
    return np.vstack([labelled, *others])


def _stands_out(sums: Floats) -> bool:
    """Of shuffles × groups: whether the first shuffle has one of the most extreme values."""
    spread = sums.std(axis=0)
    extremes = np.abs(divide(sums - sums.mean(axis=0), spread * (spread > 1e-6))).max(axis=1)
    return bool(np.mean(extremes >= extremes[0]) <= _UNEVEN_BELOW_P)
