"""The vocabulary profile."""

from dataclasses import asdict, replace
from typing import Any, ClassVar, NotRequired, TypedDict

import numpy as np
import polars as pl

from spacy_keyness.analyses.profile.vocabularies import (
    Vocabulary,
    check_counted_alike,
    counted_vocabulary,
    listed_vocabulary,
    sources_to_profile,
    words_alone,
)
from spacy_keyness.analyses.run import Question, Run
from spacy_keyness.arrays import Ints
from spacy_keyness.compare.reconcile import common_counting, text_pairs
from spacy_keyness.compare.sides import SideOptions
from spacy_keyness.corpus.corpus import Corpus, Source
from spacy_keyness.corpus.opening import CorpusOptions
from spacy_keyness.options import SCORING, option, takes
from spacy_keyness.output.result import Meta, Result
from spacy_keyness.stats.growth import Growth, expected_growth, fit_zipf_mandelbrot, interpolate
from spacy_keyness.stats.vocabulary import Spectrum, Zipf, good_turing, summarise
from spacy_keyness.terms.options import TermOptions, WordOptions
from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.wordlists.counted import refuse_recounting

MAX_EXTRAPOLATION = 10**15

_ZIPF_POINTS = 200
_GROWTH_POINTS = 50
_TRUSTED_FACTOR = 10
_ENOUGH_TO_EXPECT_HAPAXES = 50


class ProfileOptions(Question, WordOptions, SideOptions, CorpusOptions, panel=SCORING):
    """What is the shape of the vocabulary: Zipf's law, rare words, growth?"""

    EVERYDAY = ("where", "by", "attr", "extrapolate")
    EXAMPLES = ("speeches/ --attr lower", "speeches/ --by party", "counts.tsv")
    HELP: ClassVar = {"against": "Compare with these documents, at equal size."}

    reference: Source = option(
        "The same, or a frequency list, to set beside it.",
        default=None,
        kw_only=False,
        path="input",
    )
    extrapolate: int | None = option(
        "Predict the vocabulary of this many words. Usually twice as many.",
        "N",
        default=None,
        least=1,
        most=MAX_EXTRAPOLATION,
    )

    def counting(self, **changes: Any) -> TermOptions:
        return super().counting(terms="words")


class Figures(TypedDict):
    """What cannot be fitted, or cannot be known from a partial list, is None."""

    attr: str | None
    docs: int | None
    partial: bool
    listed_types: int | None
    tokens: int
    types: int | None
    hapax: int | None
    dis: int | None
    type_token_ratio: float | None
    hapax_token_ratio: float | None
    mean: float | None
    median: int | None
    mode: int | None
    unseen: float | None
    alpha: float | None
    intercept: float | None
    r2: float | None
    alpha_mle: float | None


Curve = dict[str, Any]
"""A point or a list of them, under the name of each axis."""


class Curves(TypedDict):
    zipf: Curve
    at_equal_size: Curve | None
    predicted: Curve | None
    z_r_fit: dict[str, float] | None
    growth: dict[str, Curve | None] | None


class Profile(Figures, Curves):
    name: str


class ProfileMeta(Meta, Figures):
    corpus: str
    equal_size: int | None
    profiles: list[Profile]
    at_equal_size: NotRequired[Curve | None]
    predicted: NotRequired[Curve | None]


@takes(ProfileOptions)
def profile(options: ProfileOptions) -> Result[ProfileMeta]:
    """The frequency spectrum, and in `meta` the summary, Zipf's fit and the vocabulary's growth.

    A source is a corpus or a frequency list. With a reference, `against` or `by`, each side or
    group has its rows under `group`, and all are compared at the size of the smallest.

    `meta["profiles"]` has each one's figures and curves. The figures at the top of `meta` are
    those of the target as a whole. `extrapolate` is the number of words to predict the vocabulary
    for: twice the largest size, unless it is given.
    """
    extrapolate = options.extrapolate
    with Run(__package__, options) as run:
        whole, sources, sides = sources_to_profile(run, options.corpus, options.reference, options)
        sources = [each if isinstance(each, Corpus) else words_alone(each) for each in sources]
        has_text = any(isinstance(each, Corpus) for each in sources)
        for listed in () if has_text else sources:
            assert isinstance(listed, FrequencyList)
            refuse_recounting(listed, options)
        asks_recount = "attr" in options.named or options.attr != "lemma" or options.conflate
        recounts = has_text or asks_recount
        if recounts:
            pairs = text_pairs(sides) if sides else ()
            run.counting = common_counting(run.counting, sources, run.notes, pairs)

        def vocabulary_of(source: Corpus | FrequencyList) -> Vocabulary:
            if isinstance(source, Corpus):
                return counted_vocabulary(run.finder(source), source.name)
            return listed_vocabulary(source, run.counting if recounts else None)

        vocabularies = _named_apart(list(map(vocabulary_of, sources)))
        check_counted_alike(vocabularies)
        _note_limits(run, vocabularies, extrapolate)
        sizes = [each.spectrum.tokens for each in vocabularies if each.whole_size is None]
        if not sizes:
            options.refuse("extrapolate", reason="on a list that leaves words out. Give all of it.")
        equal_size = min(sizes) if len(sizes) > 1 else None
        horizon = extrapolate or 2 * max(sizes, default=0)
        profiles = [
            Profile(name=each.name, **_figures(each), **_curves(each, horizon, equal_size))
            for each in vocabularies
        ]
        top = vocabularies[0] if options.by is None else vocabulary_of(whole)
        about = run.meta(run.finder(whole) if isinstance(whole, Corpus) else None)
        meta = ProfileMeta(
            corpus=top.name, **_figures(top), equal_size=equal_size, profiles=profiles, **about
        )
        if options.by is None:
            meta["at_equal_size"] = profiles[0]["at_equal_size"]
            meta["predicted"] = profiles[0]["predicted"]
        table = pl.concat(map(_spectrum_rows, vocabularies))
        return Result(table if len(sources) > 1 else table.drop("group"), meta, __package__)


def _named_apart(vocabularies: list[Vocabulary]) -> list[Vocabulary]:
    *others, last = vocabularies
    if last.name in (other.name for other in others):
        return [*others, replace(last, name=f"{last.name} (reference)")]
    return vocabularies


def _note_limits(run: Run, vocabularies: list[Vocabulary], extrapolate: int | None) -> None:
    for each in vocabularies:
        spectrum = each.spectrum
        lacks_hapaxes = spectrum.types >= _ENOUGH_TO_EXPECT_HAPAXES and spectrum.r[0] > 1
        if each.whole_size is not None:
            run.notes.add(
                f"{each.name} lists {spectrum.tokens:,} of its {each.whole_size:,} words, so the "
                "size of its vocabulary is unknown. The spectrum and Zipf's fit cover only the "
                f"{spectrum.types:,} types that it lists."
            )
        elif each.docs is None and lacks_hapaxes:
            run.notes.add(
                f"{each.name} has no count below {spectrum.r[0]:,}, so it was probably cut short. "
                "The figures describe the list, not the text behind it."
            )
        elif extrapolate and extrapolate > _TRUSTED_FACTOR * spectrum.tokens:
            run.notes.add(
                f"A prediction for over {_TRUSTED_FACTOR} times a corpus's size is a guess, and "
                "usually too low."
            )


def _figures(vocabulary: Vocabulary) -> Figures:
    spectrum = vocabulary.spectrum
    summary: dict[str, Any] = asdict(summarise(spectrum))
    summary["unseen"] = summary["hapax_token_ratio"]
    if vocabulary.whole_size is not None:
        summary = dict.fromkeys(summary) | {"tokens": vocabulary.whole_size}
    zipf = vocabulary.zipf
    figures: Any = {
        "attr": vocabulary.attr,
        "docs": vocabulary.docs,
        "partial": vocabulary.whole_size is not None,
        "listed_types": None if vocabulary.docs else spectrum.types,
        **summary,
        **(asdict(zipf) if zipf else dict.fromkeys(Zipf.__annotations__)),
    }
    return figures


def _spectrum_rows(vocabulary: Vocabulary) -> pl.DataFrame:
    spectrum = vocabulary.spectrum
    smoothed = good_turing(spectrum) if vocabulary.whole_size is None else None
    rows = pl.DataFrame({"r": spectrum.r, "n_r": spectrum.n_r, "z_r": spectrum.z_r})
    r_star = pl.Series(smoothed.r_star) if smoothed else pl.lit(None, pl.Float64)
    return rows.select(pl.lit(vocabulary.name).alias("group"), pl.all(), r_star=r_star)


def _zipf_curve(spectrum: Spectrum, fit: Zipf | None) -> Curve:
    """The counts at ranks that lie evenly on a logarithmic axis, and what each fit expects."""
    ranks = np.unique(np.rint(np.geomspace(1, spectrum.types, _ZIPF_POINTS)).astype(np.int64))
    counts = spectrum.r[::-1][np.searchsorted(np.cumsum(spectrum.n_r[::-1]), ranks)]
    curve = {"rank": ranks.tolist(), "count": counts.tolist(), "fitted": None, "fitted_mle": None}
    if fit is not None:
        scale = spectrum.tokens / np.sum(np.arange(1.0, spectrum.types + 1) ** fit.alpha_mle)
        curve["fitted"] = np.exp(fit.intercept + fit.alpha * np.log(ranks)).tolist()
        curve["fitted_mle"] = (scale * ranks**fit.alpha_mle).tolist()
    return curve


def _curves(vocabulary: Vocabulary, horizon: int, equal_size: int | None) -> Curves:
    spectrum = vocabulary.spectrum
    zipf = _zipf_curve(spectrum, vocabulary.zipf)
    found = Curves(zipf=zipf, at_equal_size=None, predicted=None, z_r_fit=None, growth=None)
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


def _points(sizes: Ints | int, growth: Growth | None) -> Curve | None:
    if growth is None:
        return None
    columns = {"tokens": sizes, **growth._asdict()}
    return {name: np.asarray(values).tolist() for name, values in columns.items()}
