"""A source that the cache holds whole is never stale."""

import gzip
import os

import pytest
from polars.testing import assert_frame_equal

import spacy_keyness as sk
from spacy_keyness.annotate.pipelines import Pipeline
from spacy_keyness.corpus.loader import Loader
from spacy_keyness.corpus.storage import passages, whole
from spacy_keyness.corpus.storage.passages import passages_of


@pytest.fixture
def texts(tmp_path, monkeypatch):
    monkeypatch.setenv("KEYNESS_CACHE_DIR", str(tmp_path / "cache"))
    folder = tmp_path / "texts"
    folder.mkdir()
    (folder / "a_2001.txt").write_text("Cats <b>purr</b> here.\nDogs bark.")
    (folder / "b_2002.txt.gz").write_bytes(gzip.compress(b"Birds sing."))
    (folder / "film.mp4").write_text("passed over")
    (tmp_path / "kinds.csv").write_text("file,kind\na_2001.txt,x\nb_2002.txt.gz,y\n")
    return folder


@pytest.fixture
def reads(monkeypatch):
    calls, read = [], Loader._read
    monkeypatch.setattr(Loader, "_read", lambda *given: calls.append(1) or read(*given))
    return calls


def assert_as_uncached(source, **options):
    cached, fresh = (
        sk.Corpus.read(source, tags=False, cache=it, **options) for it in (True, False)
    )
    assert (cached.notes, cached.settings) == (fresh.notes, fresh.settings)
    assert_frame_equal(passages_of(cached.store), passages_of(fresh.store))
    assert_frame_equal(cached.fields, fresh.fields)
    assert str(sk.tag(cached)) == str(sk.tag(fresh))


def edit_unseen(path, old, new):
    """With the same size and time."""
    status = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_unchanged_files_are_not_read_again(texts, reads):
    sk.freq(texts, tags=False, ignore="Dogs")
    (texts / "film.mp4").write_text("another film")
    sk.kwic(texts, "cats", tags=False, ignore="Dogs")
    assert len(reads) == 1
    assert_as_uncached(texts, ignore="Dogs")
    assert sk.cache(clear=True).meta["files"] == 0


def test_the_cache_may_be_named_from_the_home_folder(texts, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("KEYNESS_CACHE_DIR", "~/kept")
    monkeypatch.chdir(tmp_path)
    sk.freq(texts, tags=False)
    assert sk.cache().meta["folder"] == str(tmp_path / "kept" / "tagged")
    assert sk.cache().meta["files"] and not (tmp_path / "~").exists()


def test_every_change_shows(texts):
    table = texts.parent / "kinds.csv"
    assert_as_uncached(texts, metadata=table)
    for change in (
        lambda: edit_unseen(texts / "a_2001.txt", "Cats", "Rats"),
        lambda: edit_unseen(table, ",x", ",z"),
        lambda: (texts / "a_2001.txt").rename(texts / "a_2003.txt"),
        lambda: (texts / "other.mp4").touch(),
    ):
        change()
        assert_as_uncached(texts, metadata=table)
    for options in ({}, {"raw": True}, {"lines": True}, {"name_fields": "{who}_{year}"}):
        assert_as_uncached(texts, **options)


def test_other_software_or_damage_is_read_again(texts, reads, monkeypatch):
    sk.freq(texts, tags=False)
    monkeypatch.setattr(whole, "_software", lambda: ["newer"])
    sk.freq(texts, tags=False)
    describe = Pipeline.describe
    monkeypatch.setattr(Pipeline, "describe", lambda it: describe(it) | {"fingerprint": "other"})
    sk.freq(texts, tags=False)
    for entry in (texts.parent / "cache" / "tagged").glob("*.keyness"):
        entry.write_bytes(entry.read_bytes()[:-200])
    assert len(sk.freq(texts, tags=False).table) == 7
    assert len(reads) == 4


def test_a_file_that_changes_while_it_is_read_is_not_kept(texts, monkeypatch):
    file, read = texts / "a_2001.txt", Loader._read
    with monkeypatch.context() as patch:
        patch.setattr(Loader, "_read", lambda *it: edit_unseen(file, "Cats", "Rats") or read(*it))
        sk.freq(texts, tags=False)
    edit_unseen(file, "Rats", "Cats")
    assert_as_uncached(texts)


def test_copies_between_two_sources_are_found_once(texts, monkeypatch):
    files = [texts / "one.txt", texts / "other.txt"]
    for file in files:
        file.write_text("Cats are fond of fish and of a warm place to sleep.")

    def copies():
        one, other = (sk.Corpus.read(file, tags=False) for file in files)
        return passages_of(one.followed_by(other).store)["document"].to_list()

    assert copies() == [0, 1]
    with monkeypatch.context() as patch:
        patch.setattr(passages, "_find", print)
        assert copies() == [0, 1]
    files[1].write_text("Dogs bark.")
    assert copies() == []


def test_an_idle_option_is_refused_each_time(texts):
    for _ in range(2):
        with pytest.raises(sk.OptionError, match="--separator has no effect"):
            sk.freq(texts, tags=False, separator=";")
