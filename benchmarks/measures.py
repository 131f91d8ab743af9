"""Time every keyness measure on a million terms, and the shuffling test on three corpora.

Run: python benchmarks/measures.py [--small]. The status is 1 if anything is over its limit.
"""

import argparse
import re
import sys
import time
import tracemalloc
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import scipy.special  # noqa: F401  (so that no measure is charged for the import)
from scipy import sparse

from spacy_keyness.stats.contingency import Table
from spacy_keyness.stats.labellings import UnitLabels
from spacy_keyness.stats.measures import MEASURES, MeasureSettings
from spacy_keyness.stats.shuffling import shuffle

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from corpora import addresses

JOBS = 2
MOST_BYTES = 1.5e9


def report(name, work, limit):
    """Print the best of three times, and the peak memory of one more run."""
    runs = []
    for _ in range(3):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        runs.append((time.perf_counter() - wall, time.process_time() - cpu))
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    wall, cpu = min(runs)
    within = wall < limit and peak < MOST_BYTES
    verdict = "ok" if within else "OVER"
    print(f"{name:52} {wall:6.3f} s {cpu:6.3f} s CPU {peak / 1e6:5.0f} MB  {limit:4} s  {verdict}")
    return within


def zipf_rates(terms):
    rates = 1 / (np.arange(terms) + 2.7)
    return rates / rates.sum()


def measures(terms, rng):
    a, b = (
        rng.poisson(zipf_rates(terms) * size * terms * rng.lognormal(0, 0.3, terms))
        for size in (30, 100)
    )
    order = rng.permutation(terms)
    columns = a[order], b[order], a.sum(), b.sum()
    for name, measure in MEASURES.items():
        yield report(
            f"{name}, {terms:,} terms",
            lambda measure=measure: measure.score(Table(*columns), MeasureSettings()),
            limit=3 if name in ("lrc", "fisher") else 0.2,
        )


def state_of_the_union():
    bags = [Counter(re.findall(r"\w+", row["text"].lower())) for row in addresses()]
    index = {}
    cells = [
        (row, index.setdefault(word, len(index)), count)
        for row, bag in enumerate(bags)
        for word, count in bag.items()
    ]
    rows, columns, values = np.array(cells, dtype=np.int32).T
    counts = sparse.csr_array((values, (rows, columns)))
    democratic = np.array([row["party"] == "Democratic" for row in addresses()])
    return counts[:, counts.sum(axis=0) >= 5], counts.sum(axis=1), democratic


def zipf_corpus(documents, length, terms, rng):
    cumulative = np.cumsum(zipf_rates(terms))
    parts = []
    for rows in np.array_split(np.arange(documents), 20):
        words = np.searchsorted(cumulative, rng.random(len(rows) * length)).astype(np.int32)
        starts = np.arange(0, len(words) + 1, length, dtype=np.int32)
        part = sparse.csr_array((np.ones_like(words), words, starts), (len(rows), terms))
        part.sum_duplicates()
        parts.append(part)
    return sparse.vstack(parts), np.full(documents, length)


def test(counts, sizes, in_target):
    labels = UnitLabels(in_target - 1, np.ones(len(sizes)), np.zeros(len(sizes), int))
    return shuffle(counts, sizes, labels, jobs=JOBS).q()


def shuffles(scale, rng):
    yield report("shuffle, State of the Union", partial(test, *state_of_the_union()), limit=1)
    for documents, length, terms, limit in (200_000, 30, 100_000, 10), (50_000, 800, 300_000, 1.5):
        documents, terms = documents // scale, terms // scale
        counts, sizes = zipf_corpus(documents, length, terms, rng)
        for share in 0.5, 0.1, 0.01:
            name = f"shuffle, {documents:,} documents, {counts.nnz / 1e6:.0f}M entries, {share:.0%}"
            yield report(name, partial(test, counts, sizes, rng.random(documents) < share), limit)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a twentieth of the size")
    scale = 20 if parser.parse_args().small else 1
    rng = np.random.default_rng(0)
    results = [*measures(1_000_000 // scale, rng), *shuffles(scale, rng)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
