"""The 2×2 table behind keyness and association, and the statistics that both take from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spacy_keyness.arrays import Floats


@dataclass(frozen=True, init=False, eq=False)
class Table:
    """One table a term: it occurs `a` times in `n1` target tokens, `b` in `n2` reference tokens.

    Each may be an array or a scalar, and fractional. A table is valid when 0 <= a <= n1 and
    0 <= b <= n2.
    """

    a: Floats
    b: Floats
    n1: Floats
    n2: Floats

    def __init__(self, a: ArrayLike, b: ArrayLike, n1: ArrayLike, n2: ArrayLike) -> None:
        columns = [np.asarray(column, dtype=np.float64) for column in (a, b, n1, n2)]
        shape = np.broadcast_shapes(*(column.shape for column in columns))
        # Sizes stay scalar where they can, which saves passes over a million terms.
        for name, column in zip(("a", "b", "n1", "n2"), columns, strict=True):
            stays_scalar = name in ("n1", "n2") and column.ndim == 0
            object.__setattr__(
                self, name, column if stays_scalar else np.broadcast_to(column, shape)
            )

    def __getitem__(self, rows: NDArray) -> "Table":
        n1, n2 = (size[rows] if size.ndim else size for size in (self.n1, self.n2))
        return Table(self.a[rows], self.b[rows], n1, n2)

    @cached_property
    def total(self) -> Floats:
        return self.n1 + self.n2

    @cached_property
    def pooled(self) -> Floats:
        return self.a + self.b

    @cached_property
    def observed(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The term in the target and in the reference, then all other tokens in each."""
        return self.a, self.b, self.n1 - self.a, self.n2 - self.b

    @cached_property
    def expected(self) -> tuple[Floats, Floats, Floats, Floats]:
        """What independence predicts for the cells of `observed`."""
        share1, share2 = divide(self.n1, self.total), divide(self.n2, self.total)
        others = self.total - self.pooled
        return self.pooled * share1, self.pooled * share2, others * share1, others * share2

    @cached_property
    def excess(self) -> Floats:
        """`a` less its expected count: positive for overuse. Every cell is off by this much."""
        return divide(self.a * self.n2 - self.b * self.n1, self.total)

    @cached_property
    def variance(self) -> Floats:
        """The variance of `a` given the margins, in its large-sample form."""
        return divide(self.expected[0] * self.expected[3], self.total)

    @property
    def rates(self) -> tuple[Floats, Floats]:
        return divide(self.a, self.n1), divide(self.b, self.n2)

    def swapped_where(self, swap: NDArray[np.bool_]) -> "Table":
        """The tables with target and reference exchanged where `swap` holds."""
        pairs = (self.b, self.a), (self.a, self.b), (self.n2, self.n1), (self.n1, self.n2)
        return Table(*(np.where(swap, other, own) for other, own in pairs))


def divide(top: ArrayLike, bottom: ArrayLike, otherwise: float = 0.0) -> Floats:
    """`top / bottom`, and `otherwise` where `bottom` is zero."""
    result = np.full(np.broadcast_shapes(np.shape(top), np.shape(bottom)), float(otherwise))
    return np.divide(top, bottom, out=result, where=np.not_equal(bottom, 0))


def log(values: ArrayLike) -> Floats:
    """The natural logarithm, which is quietly -inf at zero."""
    with np.errstate(divide="ignore"):
        return np.log(values)


def once_per_distinct(score: Callable[[Table], Floats], table: Table) -> Floats:
    """Apply a costly score to each distinct table once: most terms share their counts."""
    shape = table.a.shape
    columns = (table.a, table.b, table.n1, table.n2)
    keys = [column.ravel() for column in columns if column.shape == shape]
    flat = Table(*keys[:2], *(size.ravel() if size.ndim else size for size in columns[2:]))
    order = np.lexsort(keys)
    is_new = np.zeros(len(order), dtype=bool)
    is_new[:1] = True
    for key in keys:
        is_new[1:] |= np.diff(key[order]) != 0
    result = np.empty(len(order))
    result[order] = score(flat[order[is_new]])[np.cumsum(is_new) - 1]
    return result.reshape(shape)


def deviance(table: Table, cells: int = 4) -> Floats:
    """Unsigned G², `2 Σ O ln(O/E)`, over the first `cells` cells."""
    total = np.zeros(table.a.shape)
    excesses = (table.excess, -table.excess, -table.excess, table.excess)
    for observed, expected, excess in zip(
        table.observed[:cells], table.expected, excesses, strict=False
    ):
        # The excesses sum to zero. Taking each from its own cell leaves terms that are all
        # positive, so nothing large cancels when the counts are huge.
        relative = divide(excess, expected)
        np.log1p(relative, out=relative, where=relative > -1)
        total += observed * relative - excess
    return 2 * np.maximum(total, 0)


def g2(table: Table) -> Floats:
    """Log-likelihood, `2 Σ O ln(O/E)` over four cells, signed (Dunning 1993).

    An empty cell adds nothing. It weighs evidence, not size, so it favours frequent terms.
    This is AntConc's four-term log-likelihood, and quanteda's `lr` with no correction.
    """
    return np.sign(table.excess) * deviance(table)


def chi2(table: Table, yates: bool = False) -> Floats:
    """Pearson's `Σ (O - E)² / E` over four cells, signed; 0 where a margin is empty.

    Yates' correction takes 0.5 from each `|O - E|`, down to zero. It reads like G², but
    overrates rare terms on the smaller side. quanteda's `chi2` with no correction.
    """
    distance = np.abs(table.excess)
    if yates:
        distance = np.maximum(distance - 0.5, 0)
    return np.sign(table.excess) * divide(distance**2, table.variance)


def mutual_information(table: Table) -> Floats:
    """Pointwise mutual information, `log2(a / E)` (Church and Hanks 1990).

    It is -inf where the target lacks the term. Every term that only the target has gets the
    same top score, however rare, so use it with a minimum count.
    """
    return log(divide(table.a, table.expected[0], otherwise=1)) / np.log(2)


def rate_difference(table: Table) -> Floats:
    """`a/n1 - b/n2`. Zeros need no care. It shows where the bulk of the text differs."""
    return divide(table.excess * table.total, table.n1 * table.n2)


def scatter(squares: Floats, crossed: Floats, total: Floats, words: Floats, even: Floats) -> Floats:
    """The sum of squares around some units' own rate, from Σx², Σxn, Σx, Σn and Σn²."""
    rate, freedom = divide(total, words), 1 - divide(even, words**2)
    return np.maximum(divide(squares - 2 * rate * crossed + rate**2 * even, freedom), 0)
