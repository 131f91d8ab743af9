"""The tests keep their error rate on real text, find real differences, and are reproducible."""

import re
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from corpora import addresses
from scipy import sparse, stats

from spacy_keyness.stats import labellings
from spacy_keyness.stats.contingency import Table
from spacy_keyness.stats.labellings import UnitLabels
from spacy_keyness.stats.shuffling import shuffle
from spacy_keyness.stats.significance import (
    benjamini_hochberg,
    can_reach,
    segment_length,
    token_p,
    token_q,
)


@cache
def texts():
    index = {}
    return [
        np.array([index.setdefault(word, len(index)) for word in re.findall(r"\w+", text)])
        for text in (row["text"].lower() for row in addresses())
    ]


def count(documents):
    sizes = np.array([len(document) for document in documents])
    rows = np.repeat(np.arange(len(sizes)), sizes)
    counts = sparse.csr_array((np.ones_like(rows), (rows, np.concatenate(documents))))
    return counts[:, counts.sum(axis=0) >= 5], sizes


def field(name):
    return np.array([row[name] for row in addresses()])


def planted(documents, share, seed=0):
    """Bursty counts, of which the target uses the first ten terms five times as much."""
    rng = np.random.default_rng(seed)
    in_target = rng.permutation(documents) < documents * share
    sizes = rng.integers(200, 2000, documents)
    means = np.outer(sizes, np.full(200, 0.002)) * rng.gamma(2, 0.5, (documents, 200))
    means[in_target, :10] *= 5
    return sparse.csr_array(rng.poisson(means)), sizes, in_target


def shuffle_q(counts, sizes, in_target, **options):
    group = np.asarray(in_target, int) - 1
    labels = UnitLabels(group, np.ones(len(group)), np.zeros(len(group), int))
    return shuffle(counts, sizes, labels, **options).q()


@pytest.fixture
def few_shuffles(monkeypatch):
    monkeypatch.setattr(labellings, "_USUAL_SHUFFLES", (100, 100))


def test_benjamini_hochberg_agrees_with_scipy():
    p = np.round(np.random.default_rng(0).random(300) ** 3, 3)
    assert benjamini_hochberg(p) == pytest.approx(stats.false_discovery_control(p))
    padded = stats.false_discovery_control(np.append(p, np.ones(700)))
    assert benjamini_hochberg(p, tests=1000) == pytest.approx(padded[:300])


def test_tokens_are_tested_by_g2_or_where_sparse_by_fisher():
    table = Table([40, 4], [20, 1], 1000, 2000)
    expected = [
        stats.chi2_contingency([[40, 960], [20, 1980]], correction=False, lambda_=0).pvalue,
        stats.fisher_exact([[4, 996], [1, 1999]]).pvalue,
    ]
    assert token_p(table) == pytest.approx(expected)
    assert token_q(table) == pytest.approx(stats.false_discovery_control(expected))


@pytest.mark.parametrize("share", [0.5, 0.1])
def test_random_splits_rarely_report_anything(share, few_shuffles):
    counts, sizes = count(texts())
    rng = np.random.default_rng(0)
    splits = [rng.permutation(len(sizes)) < share * len(sizes) for _ in range(100)]
    found = [
        shuffle_q(counts, sizes, split, seed=i).min() <= 0.05 for i, split in enumerate(splits)
    ]
    assert sum(found) <= 10


def test_with_few_documents_the_error_rate_is_exact():
    counts, sizes = count([text[:1500] for text in texts()[-9:]])
    splits = [np.isin(np.arange(9), pick) for pick in combinations(range(9), 4)]
    lowest = np.array([shuffle_q(counts, sizes, split).min() for split in splits])
    for alpha in 0.01, 0.05, 0.2:
        assert np.mean(lowest <= alpha) <= alpha


def test_longer_documents_alone_make_hardly_any_keywords(few_shuffles):
    rng = np.random.default_rng(1)
    found = 0
    for _ in range(5):
        whole = rng.random(len(texts())) < 0.1
        documents = [
            text if keep else np.roll(text, rng.integers(len(text)))[: len(text) // 8]
            for text, keep in zip(texts(), whole, strict=True)
        ]
        found += np.sum(shuffle_q(*count(documents), whole) <= 0.05)
    assert found <= 5


def test_real_differences_are_found():
    assert np.sum(shuffle_q(*count(texts()), field("party") == "Democratic") <= 0.05) >= 100
    assert (
        np.sum(shuffle_q(*count(texts()[-41:]), field("president")[-41:] == "Obama") <= 0.05) >= 25
    )


@pytest.mark.parametrize(
    ("documents", "share"), [(60, 0.5), (900, 0.02), (4500, 0.5), (9000, 0.03)]
)
def test_planted_terms_are_found_whatever_the_order_jobs_or_side(documents, share):
    counts, sizes, in_target = planted(documents, share)
    q = shuffle_q(counts, sizes, in_target, seed=3)
    assert np.all(q[:10] <= 0.05)
    assert np.sum(q[10:] <= 0.05) <= 3
    order = np.random.default_rng(0).permutation(200)
    assert (
        shuffle_q(counts[:, order], sizes, ~in_target, seed=3, jobs=3).tolist() == q[order].tolist()
    )


def test_empty_units_change_nothing_and_the_matrix_is_left_alone():
    counts, sizes, in_target = planted(30, 0.3)
    padded = sparse.vstack([sparse.csr_array((2, 200), dtype=int), counts])
    q = shuffle_q(padded, np.append([0, 0], sizes), np.append([True, False], in_target))
    assert q.tolist() == shuffle_q(counts, sizes, in_target).tolist()
    assert (counts != planted(30, 0.3)[0]).nnz == 0


def test_a_group_with_no_words_has_no_finding():
    rng = np.random.default_rng(0)
    sizes, group = np.repeat([30, 3000, 0], [40, 40, 1]), np.repeat([0, 1, 2], [40, 40, 1])
    rates = np.full((81, 30), 0.02)
    rates[:40, 0] = 0.2
    counts = sparse.csr_array(rng.poisson(rates * sizes[:, None]))
    found = shuffle(counts, sizes, UnitLabels(group, np.ones(81), np.zeros(81, int), 3))
    assert np.flatnonzero(found.q(0) <= 0.05).tolist() == [0]
    assert (found.q(2) == 1).all()


def test_one_documents_burst_is_not_significant():
    counts, sizes, in_target = planted(200, 0.03)
    burst = np.zeros((200, 3), dtype=int)
    burst[np.flatnonzero(in_target)[0], :2] = 150
    burst[np.flatnonzero(~in_target)[0], 1] = 1
    assert (
        shuffle_q(sparse.hstack([burst, counts]).tocsr(), sizes, in_target)[:3].tolist() == [1] * 3
    )


def test_significance_never_contradicts_the_pooled_counts():
    in_target = np.arange(200) < 100
    counts = np.where(in_target, 2, 0)
    counts[-2:] = 105
    assert shuffle_q(sparse.csr_array(counts[:, None]), np.full(200, 1000), in_target) == [1]


def test_a_small_alpha_can_be_reached():
    assert shuffle_q(*planted(60, 0.5), alpha=0.0005).min() <= 0.0005


@pytest.mark.parametrize(
    ("counts", "sizes", "in_target"),
    [
        (np.zeros((4, 0)), [5, 5, 5, 5], [1, 1, 0, 0]),
        (np.zeros((4, 2)), [5, 5, 5, 5], [1, 1, 0, 0]),
        (np.full((4, 2), 5), [5, 5, 5, 5], [1, 1, 0, 0]),
        (np.ones((2, 2)), [5, 1e9], [1, 0]),
        ([[0], [1], [2]], [0, 5, 5], [1, 0, 0]),
    ],
)
def test_nothing_to_find(counts, sizes, in_target):
    q = shuffle_q(sparse.csr_array(np.array(counts, dtype=int)), sizes, in_target)
    assert q.tolist() == [1] * np.shape(counts)[1]


def test_when_units_suffice():
    assert all(can_reach(*units, 0.05) for units in [(4, 4), (3, 5), (500, 3), (10**5, 10**5)])
    assert not any(can_reach(*units, 0.05) for units in [(3, 3), (1, 500), (2, 500), (0, 9)])
    assert not can_reach(4, 4, 0.01)


def test_segment_length():
    assert [segment_length(size, 10**6) for size in (3, 300, 3000, 10**5)] == [1, 30, 100, 2000]
