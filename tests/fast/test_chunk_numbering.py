"""Chunks that are known by their bytes get the numbers that a dictionary gives."""

import random

from spacy_keyness.annotate.fast import chunks


def test_any_chunks_get_a_dictionarys_numbers(monkeypatch):
    monkeypatch.setattr(chunks, "_SLOT_BITS", 6)
    rng, plain, own = random.Random(0), {}, {}
    stems = ["a" * size for size in (1, 7, 8, 14, 15, 16, 30)] + [
        "я" * 7,
        "\0" * 16,
        "\ud800",
        "😀",
    ]
    words = [stem + ending for stem in stems for ending in ("", "a", "b", "\0", "\n", "ab", "é")]
    numbering = chunks.ChunkNumbering(lambda new: [own.setdefault(it, len(own)) for it in new])
    for size in (2_000, 5, 2_000, 2_000):
        drawn = rng.choices(words, k=size)
        expected = [plain.setdefault(word, len(plain)) for word in drawn]
        assert numbering.of_text(" ".join(drawn)).tolist() == expected
