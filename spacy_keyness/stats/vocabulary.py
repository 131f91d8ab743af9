"""The shape of a vocabulary, from its types' counts: summary, Zipf's law, spectrum, Good-Turing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spacy_keyness.arrays import Floats

_FEWEST_POINTS = 3


@dataclass(frozen=True)
class Spectrum:
    """`n_r[i]` types occur `r[i]` times. `r` rises, and holds only counts that some type has."""

    r: NDArray[np.int64]
    n_r: NDArray[np.int64]

    @classmethod
    def of(cls, counts: ArrayLike) -> "Spectrum":
        """From each type's count, in any order. Zeros are left out."""
        whole = np.rint(counts).astype(np.int64)
        return cls(*np.unique(whole[whole > 0], return_counts=True))

    @property
    def tokens(self) -> int:
        return int(self.r @ self.n_r)

    @property
    def types(self) -> int:
        return int(self.n_r.sum())

    def types_with(self, count: int) -> int:
        return int(self.n_r[self.r == count].sum())

    @property
    def z_r(self) -> Floats:
        """Gale and Sampson's `n_r`, averaged over the gap to the neighbouring values of `r`."""
        return self.n_r / (np.gradient(self.r) if len(self.r) > 1 else 1.0)


@dataclass(frozen=True)
class Summary:
    tokens: int
    types: int
    hapax: int
    dis: int
    type_token_ratio: float
    hapax_token_ratio: float
    mean: float
    median: int
    """The lower one, where there are two."""
    mode: int
    """The lowest one, where there are several."""


def summarise(spectrum: Spectrum) -> Summary:
    """N, V, V(1), V(2), V/N, V(1)/N and the average count; all zero for an empty list."""
    tokens, types, hapax = spectrum.tokens, spectrum.types, spectrum.types_with(1)
    if not types:
        return Summary(0, 0, 0, 0, 0.0, 0.0, 0.0, 0, 0)
    return Summary(
        tokens=tokens,
        types=types,
        hapax=hapax,
        dis=spectrum.types_with(2),
        type_token_ratio=types / tokens,
        hapax_token_ratio=hapax / tokens,
        mean=tokens / types,
        median=int(spectrum.r[np.searchsorted(np.cumsum(spectrum.n_r), (types + 1) // 2)]),
        mode=int(spectrum.r[spectrum.n_r.argmax()]),
    )


@dataclass(frozen=True)
class Zipf:
    """`ln count = intercept + alpha ln rank`."""

    alpha: float
    intercept: float
    r2: float
    alpha_mle: float
    """The exponent by maximum likelihood, which weighs tokens where least squares weighs types."""


def fit_zipf(spectrum: Spectrum) -> Zipf | None:
    """Fit ranks 1 to V. None for fewer than three types, or if all have the same count."""
    from scipy.optimize import brentq

    if spectrum.types < _FEWEST_POINTS or len(spectrum.r) < 2:
        return None
    counts = np.repeat(spectrum.r[::-1], spectrum.n_r[::-1]).astype(np.float64)
    log_rank = np.log(np.arange(1, len(counts) + 1))
    mean_log_rank = np.average(log_rank, weights=counts)

    def likelihood_slope(exponent: float) -> float:
        return mean_log_rank - np.average(log_rank, weights=np.exp(exponent * log_rank))

    likeliest = brentq(likelihood_slope, -64, 1, xtol=1e-9)
    return Zipf(*_least_squares(log_rank, np.log(counts)), alpha_mle=float(likeliest))


def _least_squares(x: Floats, y: Floats) -> tuple[float, float, float]:
    """The slope, the intercept and R²."""
    (xx, xy), (_, yy) = np.cov(x, y)
    slope = float(xy / xx)
    return slope, float(y.mean() - slope * x.mean()), float(slope * xy / yy) if yy else 1.0


@dataclass(frozen=True)
class GoodTuring:
    r_star: Floats
    """The smoothed count for each `r`. Over N, it is the probability of one such type."""
    unseen: float
    """The probability that the next token is of a new type: V(1)/N."""


def good_turing(spectrum: Spectrum) -> GoodTuring | None:
    """Gale and Sampson's simple Good-Turing estimate.

    None where it does not apply: with no hapaxes, fewer than three distinct counts, or a
    spectrum that falls no faster than 1/r, for which smoothing would raise the counts.
    """
    if len(spectrum.r) < _FEWEST_POINTS or spectrum.r[0] != 1:
        return None
    r, n = spectrum.r.astype(np.float64), spectrum.n_r.astype(np.float64)
    slope = _least_squares(np.log(r), np.log(spectrum.z_r))[0]
    if slope >= -1:
        return None
    smoothed = (r + 1) * (1 + 1 / r) ** slope
    following = np.append(np.where(np.diff(r) == 1, n[1:], 0), 0)
    turing = (r + 1) * following / n
    error = (r + 1) / n * np.sqrt(following * (1 + following / n))
    # Turing's own estimate serves until it first comes within chance of the smoothed one.
    distinct = np.logical_and.accumulate((following > 0) & (abs(turing - smoothed) > 1.96 * error))
    r_star = np.where(distinct, turing, smoothed)
    unseen = float(n[0] / spectrum.tokens)
    return GoodTuring(r_star * (1 - unseen) * spectrum.tokens / (r_star @ n), unseen)
