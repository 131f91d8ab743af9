"""How the vocabulary grows with the text: as observed, at smaller sizes, and at larger ones."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from spacy_keyness.arrays import Floats
from spacy_keyness.stats.contingency import divide
from spacy_keyness.stats.vocabulary import Spectrum

_BLOCK = 1 << 21
_FITTED_COUNTS = 3
_FEWEST_TYPES = 50


class Growth(NamedTuple):
    """V and V(1) at each of the sizes asked for."""

    types: Floats
    hapax: Floats


def observed_growth(tokens: ArrayLike, sizes: ArrayLike) -> Growth:
    """In the first `sizes` tokens of a text, given as one type number a token."""
    text = np.asarray(tokens)
    first, second = np.full((2, int(text.max(initial=0)) + 1), np.iinfo(np.int64).max)
    for start in range(0, len(text), _BLOCK):
        block = text[start : start + _BLOCK]
        position = np.arange(start, start + len(block))
        np.minimum.at(first, block, position)
        again = first[block] != position
        np.minimum.at(second, block[again], position[again])
    seen, repeated = (
        np.searchsorted(np.sort(positions), sizes).astype(np.float64)
        for positions in (first, second)
    )
    return Growth(seen, seen - repeated)


def interpolate(spectrum: Spectrum, sizes: ArrayLike) -> Growth:
    """Expected in a random sample of the corpus of each size, by binomial interpolation.

    This is how to compare two corpora: take both at the size of the smaller.
    """
    kept = np.minimum(divide(sizes, spectrum.tokens), 1)[..., None]
    r, n_r = spectrum.r, spectrum.n_r
    return Growth((1 - (1 - kept) ** r) @ n_r, (r * kept * (1 - kept) ** (r - 1)) @ n_r)


@dataclass(frozen=True)
class ZipfMandelbrot:
    """Evert's (2004) finite Zipf-Mandelbrot model.

    Types have probabilities π from `lowest` to `highest`, with a density of `π^(-alpha - 1)`.
    """

    alpha: float
    lowest: float
    highest: float

    @property
    def _scale(self) -> float:
        power = 1 - self.alpha
        return power / (self.highest**power - self.lowest**power)

    def types_with(self, count: ArrayLike, size: ArrayLike) -> Floats:
        """The expected number of types that occur `count` times in `size` tokens."""
        from scipy.special import gammaincc, gammaln

        m, n = np.asarray(count, dtype=np.float64), np.asarray(size, dtype=np.float64)
        shape = m - self.alpha
        within = gammaincc(shape, n * self.lowest) - gammaincc(shape, n * self.highest)
        return self._scale * n**self.alpha * np.exp(gammaln(shape) - gammaln(m + 1)) * within

    def types(self, size: ArrayLike) -> Floats:
        """The expected number of types in `size` tokens."""
        n = np.asarray(size, dtype=np.float64)
        low, high = (-np.expm1(-n * end) / end**self.alpha for end in (self.lowest, self.highest))
        return (self.types_with(1, n) + self._scale * (low - high)) / self.alpha


def fit_zipf_mandelbrot(spectrum: Spectrum) -> ZipfMandelbrot | None:
    """Fit V and the rarest classes of the spectrum, which decide how the vocabulary grows.

    None for a list that is too short, or has lost its rare types to a minimum count.
    """
    from scipy.optimize import least_squares

    counts = np.arange(1, _FITTED_COUNTS + 1)
    rare = np.array([spectrum.types_with(count) for count in counts.tolist()])
    if spectrum.types < _FEWEST_TYPES or not rare.all():
        return None
    size = spectrum.tokens
    observed = np.append(rare, spectrum.types - rare.sum())

    def model(parameters: Floats) -> ZipfMandelbrot:
        alpha, log_lowest, log_highest = map(float, parameters)
        return ZipfMandelbrot(alpha, float(np.exp(log_lowest) / size), float(np.exp(log_highest)))

    def misfit(parameters: Floats) -> Floats:
        candidate = model(parameters)
        expected = candidate.types_with(counts, size)
        expected = np.append(expected, candidate.types(size) - expected.sum())
        return (expected - observed) / np.sqrt(observed + 1)

    bounds = [0.001, -40, np.log(3 / size)], [0.99, 1, 40]
    fits = [
        least_squares(misfit, [alpha, -4, np.log(max(0.01, 10 / size))], bounds=bounds)
        for alpha in (0.3, 0.7)
    ]
    best = min(fits, key=lambda fit: fit.cost)
    fitted = model(best.x)
    return fitted if abs(fitted.types(size) / spectrum.types - 1) < 0.1 else None


def expected_growth(spectrum: Spectrum, model: ZipfMandelbrot, sizes: ArrayLike) -> Growth:
    """Interpolated up to the corpus's size; beyond it the model's curve, joined to the corpus."""
    size = spectrum.tokens
    beyond = np.maximum(sizes, size)
    types, hapax = interpolate(spectrum, sizes)
    return Growth(
        types + model.types(beyond) - model.types(size),
        hapax * model.types_with(1, beyond) / model.types_with(1, size),
    )
