"""How two sides are scored and tested, and which of the scored terms are shown."""

import math
from collections.abc import Callable
from typing import Any, Literal, get_args

from spacy_keyness.errors import OptionError
from spacy_keyness.options import ROWS, SCORING, Options, option
from spacy_keyness.stats.measures import MEASURES, MeasureName
from spacy_keyness.stats.terminology import TERM_MEASURES, TermMeasureName
from spacy_keyness.terms.options import FoldNested, MinCount, MinDocs, TermOptions, Top, WordFilters

Test = Literal["documents", "segments", "scatter", "tokens", "none"]
AnyMeasure = Literal["auto", MeasureName, TermMeasureName]
_WITH_PRIOR = [name for name, known in MEASURES.items() if known.uses_prior]
NEEDS_PRIOR: tuple[Callable[[Any], bool], str] = (
    lambda it: it.measure in _WITH_PRIOR,
    f"on this measure. Use --measure {' or '.join(_WITH_PRIOR)}.",
)
_NOT_FOR_TERMS = (
    *("pattern", "pos", "under", "exclusive", "lockwords", "significant"),
    *("denominator", "cluster_by", "within", "along", "dictionary"),
)
_MOST_WORDS_OF_TERM = 6


def _check_level(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise OptionError(f"--alpha is {alpha}. Give a number between 0 and 1, such as 0.05.")


def _check_prior_size(size: float) -> None:
    if not 0 < size < math.inf:
        raise OptionError(f"--prior-size is {size}. Give a number above 0.")


class Alpha(Options, panel=SCORING):
    alpha: float = option(
        "A row is significant if its q is at most this.", "LEVEL", default=0.05, check=_check_level
    )


class Seed(Options, panel=SCORING):
    seed: int = option("Seeds the shuffles and samples.", "N", default=0, least=0, most=2**128)


class OnlySignificant(Options, panel=ROWS):
    significant: bool = option("Only significant rows.", default=False)


class ScoreOptions(Alpha, panel=SCORING):
    measure: AnyMeasure = option("What ranks the rows: {choices}.", "NAME", default="g2")
    yates: bool = option(
        "Apply Yates' correction to chi2.",
        default=False,
        needs=(lambda it: it.measure == "chi2", "but on chi-squared. Add --measure chi2."),
    )
    smoothing: float = option(
        "The k of simple_maths, per million.",
        "K",
        default=1.0,
        least=0,
        needs=(
            lambda it: it.measure == "simple_maths",
            "on this measure. Use --measure simple_maths.",
        ),
    )
    prior_size: float | None = option(
        "Rescale the prior to this many words.",
        "N",
        default=None,
        check=_check_prior_size,
        needs=NEEDS_PRIOR,
    )
    denominator: Literal["words", "matches"] = option(
        "Measure phrases against words, or against matches of their length.",
        "WHAT",
        default="words",
    )


class AutoMeasure(ScoreOptions, panel=SCORING):
    measure: AnyMeasure = option(
        "What ranks the rows: {choices}. auto is g2, but against general language it is termhood "
        "(in the component, keyphrase).",
        "NAME",
        default="auto",
    )


def obstacle(options: Options) -> str | None:
    """An option, if any, that asks for what `keyphrase` and `termhood` do not give."""
    values, declared = options.values(), options.declared
    for name in _NOT_FOR_TERMS:
        if name in values and not declared[name].is_default(values[name]):
            return declared[name].flag
    others = {"terms": ("ngrams", "relations"), "attr": ("pos", "tag"), "test": get_args(Test)[:-1]}
    asked = (name for name, refused in others.items() if values.get(name) in refused)
    return next((f"{declared[name].flag} {values[name]}" for name in asked), None)


def term_shape(counting: TermOptions, measure: str) -> tuple[range, int]:
    """The lengths in words of that measure's terms, and the most nouns and adjectives in one."""
    first, last, longest = 2, _MOST_WORDS_OF_TERM, TERM_MEASURES[measure].longest
    if counting.n is not None:
        first, last, longest = counting.lengths[0], counting.lengths[-1], counting.lengths[-1]
    lengths = range(1 if counting.has_words else first, (last if counting.has_phrases else 1) + 1)
    return lengths, longest


class ClusterBy(Options, panel=SCORING):
    cluster_by: str | None = option(
        "Take documents that share this field, such as author, to depend on each other.",
        "FIELD",
        default=None,
        needs=(
            lambda it: getattr(it, "test", "auto") in ("auto", "documents", "scatter"),
            "on this test. Leave out --test.",
        ),
    )


class CandidateOptions(
    ScoreOptions, ClusterBy, Seed, FoldNested, WordFilters, MinDocs, MinCount, panel=SCORING
):
    """Which terms are compared, and how they are tested."""

    test: Literal["auto", Test] = option("Where q comes from: {choices}.", "NAME", default="auto")
    background: Any = option(
        "The prior of fightin and log_odds_prior: a corpus, a list or general.",
        "CORPUS",
        default=None,
        path="input",
        needs=NEEDS_PRIOR,
    )


class Under(Options, panel=ROWS):
    under: bool = option("Show the underused end.", default=False)


class Selection(Under, OnlySignificant, Top, panel=ROWS):
    exclusive: bool = option("Only terms that one side lacks.", default=False)
    lockwords: bool = option(
        "The terms that are equally common on both sides.",
        default=False,
        needs=(
            lambda it: not (it.under or it.exclusive or it.significant),
            "with --under, --exclusive or --significant. Choose one.",
        ),
    )
