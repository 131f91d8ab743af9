import json
import random
from collections import Counter

import numpy as np
import pytest
from corpora import SHARED, needs_shared
from phrases.texts import as_on_a_cluster, tagged, with_words_shuffled

import spacy_keyness as sk

LISTS = SHARED / "frequency-lists"


def zipfian_documents(seed, count, length=400):
    ranks = np.random.default_rng(seed).zipf(1.4, (count, length))
    return [[f"w{rank}" if rank != 3 else "," for rank in row] for row in ranks]


def words_of(documents):
    return [word for document in documents for word in document if word != ","]


@needs_shared
@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("name", ["dril", "horoscopes-1", "kjv", "wsj-emission"])
def test_gormans_figures_are_printed(keyness, tmp_path, name, shuffled):
    path = LISTS / f"{name}.tsv"
    if shuffled:
        rows = path.read_bytes().rstrip(b"\n").split(b"\n")
        random.Random(0).shuffle(rows)
        path = tmp_path / path.name
        path.write_bytes(b"\n".join(rows))
    printed = [line.split()[-2:] for line in keyness("profile", path).out.splitlines()]
    for line in (LISTS / f"{name}.expected").read_text().splitlines():
        assert line.split(":\t") in printed


def test_a_text_agrees_with_plain_python(monkeypatch):
    monkeypatch.setattr("spacy_keyness.corpus.storage.builder.SHARD_TOKENS", 1_000)
    documents = zipfian_documents(0, 20)
    words = words_of(documents)
    result = sk.profile(as_on_a_cluster(tagged(documents)))
    counts = sorted(Counter(words).values(), reverse=True)
    assert result.table.select("r", "n_r").rows() == sorted(Counter(counts).items())
    assert (result.meta["tokens"], result.meta["types"]) == (len(words), len(counts))
    slope, _ = np.polyfit(np.log(np.arange(1, len(counts) + 1)), np.log(counts), 1)
    assert result.meta["alpha"] == pytest.approx(slope)

    (profile,) = result.meta["profiles"]
    assert profile["zipf"]["count"] == [counts[rank - 1] for rank in profile["zipf"]["rank"]]
    observed = profile["growth"]["observed"]
    starts = [Counter(words[:size]) for size in observed["tokens"]]
    assert observed["types"] == [len(start) for start in starts]
    assert observed["hapax"] == [list(start.values()).count(1) for start in starts]
    assert result.table.equals(sk.profile(Counter(words)).table)


def test_the_model_predicts_a_shuffled_corpus_from_its_first_half(sotu):
    for seed in range(3):
        shuffled = with_words_shuffled(sotu, seed)
        half = shuffled.select(np.cumsum(sotu.sizes) <= sotu.words / 2, "half")
        (fitted,) = sk.profile(half, extrapolate=sotu.words).meta["profiles"]
        assert fitted["predicted"]["types"] == pytest.approx(sk.profile(sotu).meta["types"], 0.05)


def test_groups_are_compared_at_equal_size():
    documents = zipfian_documents(1, 25)
    corpus = tagged(documents, ["long"] * 20 + ["short"] * 5)
    long, short = words_of(documents[:20]), words_of(documents[20:])
    sampled = np.mean(
        [len(set(random.Random(seed).sample(long, len(short)))) for seed in range(50)]
    )
    results = [
        sk.profile(corpus, by="side"),
        sk.profile(corpus, where="side=long", against="side=short"),
        sk.profile(tagged(documents[:20]), tagged(documents[20:])),
        sk.profile(tagged(documents[:20]), Counter(short)),
        sk.profile(Counter(long), Counter(short)),
    ]
    for result in results:
        first, second = (each["at_equal_size"] for each in result.meta["profiles"])
        assert result.meta["equal_size"] == len(short)
        assert first["types"] == pytest.approx(sampled, rel=0.02)
        assert second["types"] == len(set(short))
        assert result.table["group"].n_unique() == 2
        assert "At equal size" in repr(result)
    assert results[0].meta["types"] == len(set(long + short))
    assert sk.profile(corpus, where="side=short").meta["tokens"] == len(short)


def test_a_list_is_taken_as_it_is_unless_asked_otherwise():
    counts = {"The": 2, "the": 5, "isn't": 1, "?": 1}
    assert sk.profile(counts).meta["types"] == 4
    assert sk.profile(counts, attr="lower").meta["types"] == 3
    with pytest.raises(sk.InputError, match="--attr"):
        sk.profile(counts, attr="pos")


def test_our_own_list_gives_the_profile_of_its_corpus(sotu, tmp_path):
    sk.freq(sotu, top=0).save(tmp_path / "all.tsv")
    listed = sk.profile(tmp_path / "all.tsv")
    assert listed.table.equals(sk.profile(sotu).table)
    assert "Counted: lemmas" in repr(listed)
    with pytest.raises(sk.InputError, match="same way"):
        sk.profile(tmp_path / "all.tsv", {"taxes": 2, "tax": 1})
    sk.freq(sotu, terms="phrases").save(tmp_path / "phrases.tsv")
    with pytest.raises(sk.InputError, match="only phrases"):
        sk.profile(tmp_path / "phrases.tsv")


def test_a_partial_list_claims_no_vocabulary(sotu, tmp_path):
    sk.freq(sotu, top=100).save(tmp_path / "top.tsv")
    result = sk.profile(tmp_path / "top.tsv")
    assert (result.meta["tokens"], result.meta["listed_types"]) == (sotu.words, 100)
    assert [result.meta[name] for name in ("types", "hapax", "dis", "mean")] == [None] * 4
    assert result.meta["profiles"][0]["growth"] is None
    assert "unknown" in repr(result)
    beside = sk.profile(tmp_path / "top.tsv", sotu)
    assert beside.meta["equal_size"] is None
    assert "unknown" in repr(beside)


@pytest.mark.parametrize("rows", ["a\t1\n", "a\t7\nb\t2\n", "a\t4\nb\t4\nc\t4\n"])
def test_a_list_too_short_to_fit_gets_a_plain_answer(keyness, tmp_path, rows):
    path = tmp_path / "short.tsv"
    path.write_text("word\tcount\n" + rows)
    shown = keyness("profile", path)
    assert shown.status == 0
    assert "Too short to fit" in shown.out
    meta = keyness("profile", path, "--format", "json").json["meta"]
    assert (meta["types"], meta["alpha"], meta["r2"]) == (rows.count("\n"), None, None)


def test_the_command(keyness, speeches):
    for options in ([], ["--by", "party"], ["--by", "year"], ["--attr", "pos"]):
        shown = keyness("profile", speeches, *options)
        assert "Counted: " in shown.out
        assert max(map(len, shown.out.splitlines())) <= 80
    data = keyness("profile", speeches, "--format", "json").json
    assert list(data["rows"][0]) == ["r", "n_r", "z_r", "r_star"]
    assert len(json.dumps(data["meta"])) < 20_000
    assert keyness("profile", speeches, "--extrapolate", 0).is_one_line_error("--extrapolate")
    assert keyness("profile", speeches, "general").is_one_line_error("no counts")
