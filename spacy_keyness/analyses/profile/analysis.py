"""What is the shape of the vocabulary: Zipf's law, the rare words, growth?"""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any, Unpack

import numpy as np
import polars as pl

from spacy_keyness.analyses.profile.vocabularies import (
    Side,
    Vocabulary,
    check_counted_alike,
    common_counting,
    counted_vocabulary,
    listed_vocabulary,
    sides_to_profile,
)
from spacy_keyness.analyses.run import Run, Source, WordAndLoadOptions
from spacy_keyness.arrays import Ints
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.select import Conditions
from spacy_keyness.errors import OptionError
from spacy_keyness.output.result import Result
from spacy_keyness.stats.growth import Growth, expected_growth, fit_zipf_mandelbrot, interpolate
from spacy_keyness.stats.vocabulary import Spectrum, Zipf, fit_zipf, good_turing, summarise

MAX_EXTRAPOLATION = 10**15

_ZIPF_POINTS = 200
_GROWTH_POINTS = 50
_TRUSTED_FACTOR = 10
_ENOUGH_TO_EXPECT_HAPAXES = 50
_CURVES = ("zipf", "z_r_fit", "growth")


def profile(
    corpus: Source,
    reference: Source = None,
    *,
    where: Conditions = None,
    against: Conditions = None,
    by: str | None = None,
    extrapolate: int | None = None,
    **options: Unpack[WordAndLoadOptions],
) -> Result:
    """The frequency spectrum, and in `meta` the summary, Zipf's fit and the vocabulary's growth.

    A source is a corpus or a frequency list. With a reference, `against` or `by`, each side or
    group has its rows under `group`, and all are compared at the size of the smallest.

    `meta["profiles"]` has each one's figures and curves. The figures at the top of `meta` are
    those of the target as a whole. `extrapolate` is the number of words to predict the vocabulary
    for: twice the largest size, unless it is given.
    """
    if extrapolate is not None and not 1 <= extrapolate <= MAX_EXTRAPOLATION:
        raise OptionError(f"--extrapolate is {extrapolate}. Give a number of words up to 10^15.")
    with Run("profile", options, WordAndLoadOptions) as run:
        run.counting = replace(run.counting, terms="words")
        whole, sides = sides_to_profile(run, corpus, reference, where, against, by)
        has_text = any(isinstance(side, Corpus) for side in sides)
        recounts = has_text or "attr" in options or bool(options.get("conflate"))
        counting = common_counting(run, sides) if recounts else None

        def vocabulary_of(side: Side) -> Vocabulary:
            if isinstance(side, Corpus):
                return counted_vocabulary(run.finder(side, counting), side.name)
            return listed_vocabulary(side, counting)

        vocabularies = _named_apart([vocabulary_of(side) for side in sides])
        check_counted_alike(vocabularies)
        _note_limits(run, vocabularies, extrapolate)
        sizes = [each.spectrum.tokens for each in vocabularies if each.whole_size is None]
        equal_size = min(sizes) if len(sizes) > 1 else None
        horizon = int(extrapolate or 2 * max(sizes, default=0))
        profiles = [_figures(each) | _curves(each, horizon, equal_size) for each in vocabularies]
        top = profiles[0] if by is None else _figures(vocabulary_of(whole))
        meta = {
            "corpus": top["name"],
            **{key: value for key, value in top.items() if key not in ("name", *_CURVES)},
            "equal_size": equal_size,
            "profiles": profiles,
        }
        table = pl.concat(map(_spectrum_rows, vocabularies))
        settings = {"where": where, "against": against, "by": by, "extrapolate": extrapolate}
        return run.result(
            table if len(sides) > 1 else table.drop("group"),
            meta,
            settings,
            run.finder(whole, counting) if isinstance(whole, Corpus) else None,
        )


def _named_apart(vocabularies: list[Vocabulary]) -> list[Vocabulary]:
    *others, last = vocabularies
    if last.name in (other.name for other in others):
        return [*others, replace(last, name=f"{last.name} (reference)")]
    return vocabularies


def _note_limits(run: Run, vocabularies: list[Vocabulary], extrapolate: int | None) -> None:
    for each in vocabularies:
        spectrum = each.spectrum
        if each.whole_size is not None:
            run.notes.append(
                f"{each.name} lists {spectrum.tokens:,} of its {each.whole_size:,} words, so the "
                "size of its vocabulary is unknown. The spectrum and Zipf's fit cover only the "
                f"{spectrum.types:,} types that it lists."
            )
        elif (
            each.docs is None and spectrum.types >= _ENOUGH_TO_EXPECT_HAPAXES and spectrum.r[0] > 1
        ):
            run.notes.append(
                f"{each.name} has no count below {spectrum.r[0]:,}, so it was probably cut short. "
                "The figures describe the list, not the text behind it."
            )
        elif extrapolate and extrapolate > _TRUSTED_FACTOR * spectrum.tokens:
            run.notes.append(
                f"A prediction for over {_TRUSTED_FACTOR} times a corpus's size is a guess, and "
                "usually too low."
            )


def _figures(vocabulary: Vocabulary) -> dict[str, Any]:
    """What cannot be fitted, or cannot be known from a partial list, is None."""
    spectrum = vocabulary.spectrum
    summary: dict[str, Any] = asdict(summarise(spectrum))
    summary["unseen"] = summary["hapax_token_ratio"]
    if vocabulary.whole_size is not None:
        summary = dict.fromkeys(summary) | {"tokens": vocabulary.whole_size}
    zipf = fit_zipf(spectrum)
    return {
        "name": vocabulary.name,
        "attr": vocabulary.attr,
        "docs": vocabulary.docs,
        "partial": vocabulary.whole_size is not None,
        "listed_types": None if vocabulary.docs else spectrum.types,
        **summary,
        **(asdict(zipf) if zipf else dict.fromkeys(Zipf.__annotations__)),
        "zipf": _zipf_curve(spectrum, zipf),
    }


def _spectrum_rows(vocabulary: Vocabulary) -> pl.DataFrame:
    spectrum = vocabulary.spectrum
    smoothed = good_turing(spectrum) if vocabulary.whole_size is None else None
    rows = pl.DataFrame({"r": spectrum.r, "n_r": spectrum.n_r, "z_r": spectrum.z_r})
    r_star = pl.Series(smoothed.r_star) if smoothed else pl.lit(None, pl.Float64)
    return rows.select(pl.lit(vocabulary.name).alias("group"), pl.all(), r_star=r_star)


def _zipf_curve(spectrum: Spectrum, fit: Zipf | None) -> Mapping[str, Any]:
    """The counts at ranks that lie evenly on a logarithmic axis, and what each fit expects."""
    ranks = np.unique(np.rint(np.geomspace(1, spectrum.types, _ZIPF_POINTS)).astype(np.int64))
    counts = spectrum.r[::-1][np.searchsorted(np.cumsum(spectrum.n_r[::-1]), ranks)]
    curve = {"rank": ranks.tolist(), "count": counts.tolist(), "fitted": None, "fitted_mle": None}
    if fit is not None:
        scale = spectrum.tokens / np.sum(np.arange(1.0, spectrum.types + 1) ** fit.alpha_mle)
        curve["fitted"] = np.exp(fit.intercept + fit.alpha * np.log(ranks)).tolist()
        curve["fitted_mle"] = (scale * ranks**fit.alpha_mle).tolist()
    return curve


def _curves(vocabulary: Vocabulary, horizon: int, equal_size: int | None) -> dict[str, Any]:
    spectrum = vocabulary.spectrum
    found: dict[str, Any] = dict.fromkeys(["at_equal_size", "predicted", "z_r_fit", "growth"])
    if len(spectrum.r) > 2:
        slope, intercept = np.polyfit(np.log(spectrum.r), np.log(spectrum.z_r), 1).tolist()
        found["z_r_fit"] = {"slope": slope, "intercept": intercept}
    if vocabulary.whole_size is not None:
        return found

    sizes = _steps(0, spectrum.tokens)
    model = fit_zipf_mandelbrot(spectrum)
    growth = found["growth"] = {
        "observed": _points(sizes, vocabulary.observed(sizes)),
        "interpolated": _points(sizes, interpolate(spectrum, sizes)),
        "extrapolated": None,
        "model": asdict(model) if model else None,
    }
    if equal_size:
        found["at_equal_size"] = _points(equal_size, interpolate(spectrum, equal_size))
    if horizon <= spectrum.tokens:
        found["predicted"] = _points(horizon, interpolate(spectrum, horizon))
    elif model is not None:
        sizes = _steps(spectrum.tokens, horizon)
        growth["extrapolated"] = _points(sizes, expected_growth(spectrum, model, sizes))
        found["predicted"] = _points(horizon, expected_growth(spectrum, model, horizon))
    return found


def _steps(first: int, last: int) -> Ints:
    return np.unique(np.rint(np.linspace(first, last, _GROWTH_POINTS + 1)).astype(np.int64))


def _points(sizes: Ints | int, growth: Growth | None) -> dict[str, Any] | None:
    if growth is None:
        return None
    columns = {"tokens": sizes, **growth._asdict()}
    return {name: np.asarray(values).tolist() for name, values in columns.items()}
