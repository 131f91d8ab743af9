"""Runs the tests that were designed. All that a run shows is one family of findings."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from spacy_keyness.arrays import Floats, Ints, Mask
from spacy_keyness.compare.design import Design, Designer
from spacy_keyness.stats.significance import family_q
from spacy_keyness.terms.count.matrix import TermMatrix

if TYPE_CHECKING:
    from spacy_keyness.stats.shuffling import Shuffled

_SHUFFLES_PER_TEST = 4.9
"""Five shuffles are made for each 1 / alpha; one is enough to admit a test to a large family."""


class Verdict(NamedTuple):
    """One contrast's tests: each counted term's place there (or -1), the outcome and its group."""

    tests: list[tuple[Ints, "Shuffled", int]]

    def q(self, terms: Ints, excess: Floats) -> Floats:
        """A term whose counts lean the other way than its evidence gets 1."""
        q = np.ones(len(terms))
        for places, shuffled, group in self.tests:
            own = np.flatnonzero(places.take(terms) >= 0)
            levels = shuffled.levels[max(group, 0)].take(places.take(terms[own]))
            agrees = levels * excess[own] * (1 if group >= 0 else -1) > 0
            q[own] = shuffled.q_by_level.take(np.abs(levels) * agrees)
        return q


def verdicts(
    designer: Designer,
    designs: Sequence[Design],
    counts_in: Callable[[Design], TermMatrix],
    chosen_in: Callable[[Design], Mask],
) -> dict[int, Verdict]:
    """For each contrast that is shuffled."""
    designs = [design for design in designs if design.shuffles]
    if not designs:
        return {}
    from spacy_keyness.stats.shuffling import shuffle  # and with it SciPy

    options, done = designer.options, []
    alpha = options.alpha * min(1, _SHUFFLES_PER_TEST / max(len(designs), 1))
    for design in designs:
        counts, chosen = counts_in(design), chosen_in(design)
        parts = [(chosen, counts.sizes)]
        if options.denominator == "matches":
            # Each length has sizes of its own, and so a test of its own.
            parts = [(chosen & (counts.lengths == n), each) for n, each in counts.matches.items()]
        for terms, sizes in parts:
            matrix, jobs = counts.only(terms).matrix, designer.corpus.runner.jobs
            shuffled = shuffle(
                matrix,
                sizes,
                design.labels,
                *design.evidence(),
                seed=options.seed,
                jobs=jobs,
                alpha=alpha,
            )
            done.append((design, np.cumsum(terms) * terms - 1, shuffled))
    if made := [shuffled.shuffles for *_, shuffled in done if shuffled.shuffles]:
        designer.meta["shuffles"] = min(made)
    found: dict[int, Verdict] = {}
    family = family_q([shuffled.q_by_level for *_, shuffled in done])
    for (design, tested, shuffled), q_by_level in zip(done, family, strict=True):
        for number, group in design.contrasts.items():
            test = tested, shuffled._replace(q_by_level=q_by_level), group
            found.setdefault(number, Verdict([])).tests.append(test)
    return found
