"""How strongly words hold together.

A pair occurs `f` times, its parts `f1` and `f2` times, in `total` tokens. For a collocate, `f1`
is the number of tokens inside the node's windows and `f` the collocate's count among them.

A longer phrase is as strong as its weakest joint. Cut anywhere, it is a pair of two shorter
runs of words: give `f1` and `f2` one row for each cut, holding the counts of what stands to its
left and to its right. *health care system* has the rows (*health*, *care system*) and (*health
care*, *system*). A row may be repeated, so phrases of several lengths can share a call.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from spacy_keyness.arrays import Floats
from spacy_keyness.stats.contingency import (
    Table,
    chi2,
    divide,
    g2,
    log,
    mutual_information,
    rate_difference,
)
from spacy_keyness.stats.significance import token_p


@dataclass(frozen=True)
class Association:
    label: str
    of_table: Callable[[Table], Floats]

    def score(self, f: ArrayLike, f1: ArrayLike, f2: ArrayLike, total: ArrayLike) -> Floats:
        """One score for each `f`: the lowest over its cuts, where there are several."""
        scores = self.of_table(pair_table(f, f1, f2, total))
        return scores.min(axis=0) if scores.ndim > np.ndim(f) else scores


def pair_table(f: ArrayLike, f1: ArrayLike, f2: ArrayLike, total: ArrayLike) -> Table:
    """The second part's count after the first part, against its count everywhere else."""
    together = np.asarray(f, dtype=np.float64)
    first = np.maximum(f1, together)
    elsewhere = np.maximum(f2, together) - together
    # In a text of one repeated word, the two parts' counts overlap and exceed the total.
    return Table(together, elsewhere, first, np.maximum(total - first, elsewhere))


def association_p(table: Table) -> Floats:
    """p-values for occurring together more often than chance, from a table of cuts × phrases.

    A phrase's p is the largest of its cuts', which needs no correction for their number.
    """
    return token_p(table, two_sided=False).max(axis=0)


def c_value(counts: ArrayLike, lengths: ArrayLike, inner: ArrayLike, outer: ArrayLike) -> Floats:
    """`log2(length) × (count - the mean count of the longer candidates that hold it)`.

    Phrase `inner[i]` lies within phrase `outer[i]`; a pair listed twice counts once.
    """
    f = np.asarray(counts, dtype=np.float64)
    pairs = np.unique(np.asarray(inner, np.int64) * len(f) + np.asarray(outer, np.int64))
    nested, holder = np.divmod(pairs, max(len(f), 1))
    held = np.bincount(nested, weights=f[holder], minlength=len(f))
    mean_held = divide(held, np.bincount(nested, minlength=len(f)))
    return np.log2(np.asarray(lengths, dtype=np.float64)) * (f - mean_held)


def t_score(table: Table) -> Floats:
    """`(f - E) / sqrt(f)`: favours frequent pairs. It is -inf for a pair that never occurs."""
    return np.where(table.excess == 0, 0, divide(table.excess, np.sqrt(table.a), -np.inf))


def z_score(table: Table) -> Floats:
    """`(f - E) / sqrt(E)`: favours pairs of rare words."""
    return divide(table.excess, np.sqrt(table.expected[0]))


def mi3(table: Table) -> Floats:
    """`log2(f³ / E)`: mutual information, weighted towards frequent pairs."""
    return mutual_information(table) + 2 * log(table.a) / np.log(2)


def npmi(table: Table) -> Floats:
    """`mi / -log2(f / N)`: -1 for never together, 0 for chance, 1 for only together."""
    surprise = -log(divide(table.a, table.total)) / np.log(2)
    occurs = table.a > 0
    ratio = divide(np.where(occurs, mutual_information(table), 0), surprise, otherwise=1)
    return np.where(occurs, np.clip(ratio, -1, 1), -1.0)


def log_dice(table: Table) -> Floats:
    """`14 + log2(2f / (f1 + f2))`: at most 14, whatever the size of the corpus."""
    return 14 + log(divide(2 * table.a, table.n1 + table.pooled)) / np.log(2)


def delta_p_reverse(table: Table) -> Floats:
    """`P(first | second) - P(first | not second)`: how well the second part predicts the first."""
    a, _, first_alone, _ = table.observed
    return rate_difference(Table(a, first_alone, table.pooled, table.total - table.pooled))


AssociationName = Literal[
    "g2", "t", "z", "chi2", "mi", "mi3", "npmi", "log_dice", "delta_p", "delta_p_reverse"
]
ASSOCIATIONS: dict[str, Association] = {
    "g2": Association("Log-likelihood G²", g2),
    "t": Association("t-score", t_score),
    "z": Association("z-score", z_score),
    "chi2": Association("Chi-squared", chi2),
    "mi": Association("Mutual information", mutual_information),
    "mi3": Association("MI³", mi3),
    "npmi": Association("Normalised mutual information", npmi),
    "log_dice": Association("logDice", log_dice),
    "delta_p": Association("ΔP, second given first", rate_difference),
    "delta_p_reverse": Association("ΔP, first given second", delta_p_reverse),
}
