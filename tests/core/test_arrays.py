from collections import Counter
from random import Random

import numpy as np
import polars as pl
import pytest

from spacy_keyness.arrays import count_rows, group_rows, sum_stretches, take_stretches
from spacy_keyness.corpus.storage import postings
from spacy_keyness.terms.alphabet import numbered
from spacy_keyness.terms.lexicon import Lexicon


@pytest.mark.parametrize("width", [1, 2, 5, 9])
@pytest.mark.parametrize("largest", [1, 300, 2**32 - 1])
def test_rows_are_counted_exactly_however_many_bits_they_need(width, largest):
    rng = np.random.default_rng(width)
    values = np.array([0, largest // 2, largest], np.uint32)
    columns = list(rng.choice(values, (width, 2_000)))
    expected = Counter(zip(*(column.tolist() for column in columns), strict=True))

    rows, counts = count_rows(columns)
    assert list(zip(map(tuple, rows.T.tolist()), counts, strict=True)) == sorted(expected.items())

    distinct, order, offsets = group_rows(columns)
    assert np.array_equal(np.array(columns)[:, order], np.repeat(distinct, np.diff(offsets), 1))
    assert np.array_equal(distinct, rows)


@pytest.mark.parametrize("length", [0, 3, 200])
def test_stretches(length):
    column = np.arange(1_000)
    starts, lengths = np.array([700, 0, 300]), np.array([length, 0, length])
    expected = [*range(700, 700 + length), *range(300, 300 + length)]
    taken = take_stretches(column, starts, lengths)
    assert taken.tolist() == expected
    sums = sum_stretches(taken, np.array([0, length, length, 2 * length]))
    assert sums.tolist() == [sum(expected[:length]), 0, sum(expected[length:])]


@pytest.mark.parametrize("kinds", [3, 15, 400])
@pytest.mark.parametrize("wanted", [1, 2, 12])
def test_a_search_finds_every_place_however_common_its_types(monkeypatch, kinds, wanted):
    monkeypatch.setattr(postings, "_BLOCK", 700)
    ids = np.random.default_rng(kinds).integers(kinds, size=2_000, dtype=np.uint32)
    found = postings.search(ids, np.arange(wanted, dtype=np.uint32))
    assert found.tolist() == [place for place, own in enumerate(ids) if own < wanted]


@pytest.mark.parametrize("count", [0, 1, 40, 3_000])
def test_texts_are_numbered_as_python_sorts_them(count):
    random = Random(count)
    bits = ["", "\0", "a", "b", "é", "中", "😀", "abcdefg", "abcdefghijklmn"]
    texts = ["".join(random.choices(bits, k=random.randrange(5))) for _ in range(count)]
    distinct, numbers = numbered(pl.Series(texts, dtype=pl.String))
    assert distinct.to_list() == sorted(set(texts))
    assert distinct.gather(numbers).to_list() == texts


def test_what_is_no_valid_text_is_no_word():
    lexicon = Lexicon(pl.Series(["", "tax", "year"]), np.arange(3, dtype=np.uint32))
    assert lexicon.numbers(["year", "y\udcffr", "zebra", "a"]).tolist() == [2, 0, 0, 0]
