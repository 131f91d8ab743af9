import errno
import io
import json
import os
import stat
import zipfile
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import spacy
from plain import counts_of, random_docs
from polars.testing import assert_frame_equal

import spacy_keyness as sk
from spacy_keyness import paths
from spacy_keyness.annotate.pipelines import Pipeline
from spacy_keyness.corpus import tagging
from spacy_keyness.corpus.storage import builder, postings, saved

RELEASED = Path(__file__).parents[1] / "released"


def everything(source, **options):
    return sk.freq(source, top=0, **options).table


@pytest.fixture
def corpus(monkeypatch):
    monkeypatch.setattr(builder, "SHARD_TOKENS", 300)
    return sk.Corpus.from_docs(random_docs(0), [{"side": number % 2} for number in range(12)])


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KEYNESS_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / "tagged"


@pytest.fixture
def texts(tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    for number in range(6):
        (folder / f"{number}.txt").write_text(
            f"Text number {number} is about middle-class w{number}."
        )
    return folder


@pytest.fixture
def tagged(monkeypatch):
    """The texts that reach a pipeline. One called "stop" interrupts the run."""
    seen = []
    real_open = Pipeline.open

    def watched_open(pipeline):
        annotator = real_open(pipeline)
        annotate = annotator.annotate

        def watched(texts, threads):
            if "stop" in texts:
                raise KeyboardInterrupt
            seen.extend(texts)
            return annotate(texts, threads)

        annotator.annotate = watched
        return annotator

    monkeypatch.setattr(Pipeline, "open", watched_open)
    return seen


def test_a_saved_corpus_answers_as_the_corpus_did(corpus, tmp_path):
    corpus.save(tmp_path / "c.keyness")
    opened = sk.Corpus.read(tmp_path / "c.keyness")
    assert_frame_equal(everything(opened, where="side=1"), everything(corpus, where="side=1"))
    assert_frame_equal(opened.fields, corpus.fields)
    assert str(sk.tag(opened)) == str(sk.tag(corpus))


@pytest.mark.parametrize("term", ["w1", "w7", "w1*", "w1 w2", "w5 w1"])
@pytest.mark.parametrize("where", [None, "side=1", "id=4,5,12"])
def test_its_index_finds_what_a_search_finds(corpus, tmp_path, monkeypatch, term, where):
    monkeypatch.setattr(postings, "MOST_LISTED", 4)
    corpus.save(tmp_path / "c.keyness")
    indexed, searched = (
        sk.kwic(source, term, where=where, terms="ngrams", top=0).table
        for source in (tmp_path / "c.keyness", corpus)
    )
    assert len(searched)
    assert_frame_equal(indexed, searched)


def test_other_tools_can_read_it(corpus, tmp_path):
    corpus.save(tmp_path / "c.keyness")
    with zipfile.ZipFile(tmp_path / "c.keyness") as archive:
        assert json.loads(archive.read("keyness.json"))["version"] == 2
        types, layout = (pl.read_parquet(archive.read(f"{n}.parquet")) for n in ("types", "layout"))
        shard, start, length = layout.row(11)[:3]
        ids = np.load(io.BytesIO(archive.read(f"shards/{shard:06}/type.npy")), allow_pickle=False)
    written = [text for text in types["text"].gather(ids[start : start + length]) if text]
    assert written == [token.text for token in random_docs(0)[11] if not token.is_space] != []


def test_a_saved_selection_holds_no_word_of_the_rest(tmp_path):
    corpus = sk.Corpus.from_texts(["Public words.", "Secret words."], tags=False)
    corpus.where(id=1).save(tmp_path / "c.keyness")
    opened = sk.Corpus.read(tmp_path / "c.keyness")
    assert counts_of(sk.freq(opened)) == {"public": 1, "words": 1}
    assert "Secret" not in opened.store.types["text"]


def test_damage_anywhere_is_refused_or_harmless(corpus, tmp_path):
    path = tmp_path / "c.keyness"
    corpus.save(path)
    whole, expected = path.read_bytes(), everything(path)
    lines = sk.kwic(path, "w*", top=0).table
    refused = 0
    for number, place in enumerate(np.random.default_rng(0).integers(len(whole), size=120)):
        flipped = whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :]
        damaged = tmp_path / f"{number}.keyness"
        damaged.write_bytes(flipped if number % 4 else whole[:place])
        try:
            assert_frame_equal(everything(damaged), expected)
            assert_frame_equal(sk.kwic(damaged, "w*", top=0).table, lines)
        except sk.InputError as error:
            assert "is damaged" in str(error)
            refused += 1
    assert refused > 80


def test_a_newer_format_is_refused(corpus, tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(saved, "FORMAT_VERSION", saved.FORMAT_VERSION + 1)
        corpus.save(tmp_path / "c.keyness")
    with pytest.raises(sk.InputError, match="Upgrade spacy-keyness"):
        sk.Corpus.read(tmp_path / "c.keyness")


def test_only_a_saved_corpus_is_ever_replaced(corpus, texts):
    for precious in (texts, texts / "0.txt"):
        with pytest.raises(sk.InputError, match="left alone"):
            corpus.save(precious)
    assert (texts / "0.txt").read_text().startswith("Text")
    for some in (corpus, corpus.where(side=1)):
        some.save(texts / "c.keyness")
    assert len(sk.Corpus.read(texts / "c.keyness")) == 6


def test_a_full_disk_leaves_the_old_corpus_and_spoils_no_count(corpus, texts, cache, monkeypatch):
    path = texts.parent / "c.keyness"
    corpus.save(path)
    before = path.read_bytes()

    def full(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(saved.CorpusWriter, "finish", full)
    with pytest.raises(sk.InputError, match="No space left"):
        corpus.where(side=1).save(path)
    assert path.read_bytes() == before
    result = sk.freq(texts, tags=False)
    assert counts_of(result)["text"] == 6
    assert "tagged again next time" in result.meta["notes"][0]
    assert not list(texts.parent.rglob("*.unfinished")) and not list(cache.iterdir())


def test_only_new_or_changed_texts_are_tagged_again(texts, cache, tagged):
    first = everything(texts, tags=False)
    (texts / "0.txt").rename(texts / "00.txt")
    assert_frame_equal(everything(texts, tags=False), first)
    assert len(tagged) == 6
    (texts / "3.txt").write_text("Changed.")
    changed = everything(texts, tags=False)
    assert tagged[6:] == ["Changed."]
    assert_frame_equal(changed, everything(texts, tags=False, cache=False))
    del tagged[:]
    everything(texts, tags=False, lang="nl")
    assert len(tagged) == 6


def test_the_cache_is_private_and_bounded(cache, monkeypatch):
    everything(["A text."], tags=False)
    (entry,) = cache.iterdir()
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (cache, entry)]
    assert modes == [0o700, 0o600] or os.name == "nt"  # Windows has no such modes.
    assert sk.cache().meta["bytes"] == entry.stat().st_size
    monkeypatch.setattr("spacy_keyness.corpus.loader.cache_limit", lambda: entry_size * 3 // 2)
    entry_size = entry.stat().st_size
    os.utime(entry, (0, 0))
    everything(["Another text."], tags=False)
    assert not entry.exists() and len(list(cache.iterdir())) == 1
    assert sk.cache(clear=True).meta["files"] == 0


@pytest.mark.parametrize("kept", [0, 0.3, 0.95, "flipped"])
def test_a_damaged_cache_entry_is_tagged_again(texts, cache, kept):
    expected = everything(texts, tags=False)
    for entry in cache.iterdir():
        data = bytearray(entry.read_bytes())
        if kept == "flipped":
            data[data.index(b"\x93NUMPY") + 132] ^= 1
        entry.write_bytes(data if kept == "flipped" else data[: int(len(data) * kept)])
    assert_frame_equal(everything(texts, tags=False), expected)


def test_indexing_goes_on_after_an_interruption(texts, cache, tagged, monkeypatch):
    monkeypatch.setattr(tagging, "BATCH_CHARACTERS", 60)
    path = texts.parent / "texts.keyness"
    (texts / "4.txt").write_text("stop")
    with pytest.raises(KeyboardInterrupt):
        sk.index(texts, path, tags=False, cache=False)
    assert len(tagged) == 3 and not path.exists()
    (texts / "4.txt").write_text("go on")
    assert sk.index(texts, path, tags=False, cache=False).meta["docs"] == 6
    assert len(tagged) == 6
    assert sorted(file.name for file in texts.parent.iterdir()) == ["texts", "texts.keyness"]
    assert_frame_equal(everything(path), everything(texts, tags=False))


def test_a_huge_document_is_tagged_in_pieces_and_stays_one(monkeypatch):
    texts = ["First.", "\n\n".join(f"Paragraph number {number}." for number in range(50)), "Last."]
    expected = str(sk.tag(texts, tags=False, cache=False))
    monkeypatch.setattr("spacy_keyness.annotate.fast.tokenizer.TokenizingAnnotator.task_size", 100)
    assert str(sk.tag(texts, tags=False, cache=False)) == expected


def test_a_corpus_saved_in_format_1_opens():
    corpus = sk.Corpus.read(RELEASED / "format-1" / "fables.keyness")
    assert corpus.fields.select("id", "animal").rows() == [("1", "fox"), ("2", "crow")]
    counts = counts_of(sk.freq(corpus, top=0))
    assert (corpus.words, counts["sour grape"], counts["the"]) == (18, 2, 3)
    assert "# text = The quick-witted fox wanted sour grapes." in str(sk.tag(corpus))


def test_a_pipeline_saved_in_format_1_opens():
    doc = spacy.load(RELEASED / "format-1" / "pipeline")("The crow wanted figs")
    counts = {row["term"]: row["reference"] for row in doc._.keywords}
    assert counts == {"the": 3, "crow": 1, "wanted": 1, "figs": 0}


def test_only_one_run_at_a_time_writes_an_index(texts):
    path = texts.parent / "texts.keyness"
    refusals = []

    def meanwhile(characters):
        with pytest.raises(sk.InputError, match="Another run is writing") as refusal:
            sk.index(texts, path, tags=False)
        refusals.append(refusal)

    assert sk.index(texts, path, tags=False, progress=meanwhile).meta["docs"] == 6
    assert refusals


@pytest.mark.parametrize("stem", ["c[1]", "long " * 44, "语" * 76])
def test_an_index_removes_the_drafts_of_killed_runs_and_no_others(texts, stem):
    path, other = (texts.parent / f"{stem}{end}.keyness" for end in "ab")
    left, kept = paths._draft_of(path), paths._draft_of(other)
    left.touch()
    kept.touch()
    sk.index(texts, path, tags=False)
    assert list(texts.parent.glob("*.unfinished")) == [kept]


def test_a_failed_index_says_what_it_kept(texts):
    with pytest.raises(sk.InputError, match=r"waits in .*\.x\.keyness\.resume"):
        sk.index(texts, texts.parent / "x.keyness", where="id=nope", tags=False, cache=False)
    with pytest.raises(sk.InputError):
        sk.index(texts / "nowhere", texts.parent / "y.keyness")
    assert not (texts.parent / ".y.keyness.resume").exists()


def test_its_index_counts_the_types_if_it_can(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(postings, "MOST_LISTED", 4)
    corpus.save(tmp_path / "c.keyness")
    opened = sk.Corpus.read(tmp_path / "c.keyness")
    for where in (None, "side=1"):
        assert (opened.where(where).type_counts() == corpus.where(where).type_counts()).all()
    listed = opened.store.shards[0].postings
    assert listed.counts() is not None
    assert listed._replace(places=listed.places[: listed.offsets[-1]]).counts() is None


def test_two_indexes_side_by_side_answer_as_a_search_does(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(postings, "MOST_LISTED", 4)
    sides, paths = [corpus.where(side=side) for side in "01"], []
    for number, side in enumerate(sides):
        side.save(path := tmp_path / f"{number}.keyness")
        paths.append(path)
    asked = {"terms": "words", "test": "none", "top": 0}
    assert_frame_equal(sk.keywords(*paths, **asked).table, sk.keywords(*sides, **asked).table)
    one, other = map(sk.Corpus.read, paths)
    for term in ("w1", "w7"):
        assert (
            sk.kwic(one.followed_by(other), term).meta["hits"] == sk.kwic(corpus, term).meta["hits"]
        )
