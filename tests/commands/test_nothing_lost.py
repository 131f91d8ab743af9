"""Users' files are spared, output is whole or fails, and systems differ as little as they can."""

import os
import struct
import subprocess
import sys

import pytest
from plain import random_docs

import spacy_keyness as sk
from spacy_keyness.cli import console
from spacy_keyness.corpus.storage.cache import shrink_cache

LOST = "is an input of this run, and would be lost"


@pytest.fixture
def saved(tmp_path):
    sides = [{"side": number % 2} for number in range(12)]
    sk.Corpus.from_docs(random_docs(0), sides).save(path := tmp_path / "c.keyness")
    return path


def test_output_that_a_full_disk_cuts_short_fails(saved, tmp_path):
    pytest.importorskip("resource", reason="only Unix can limit a file's size")
    program = (
        "import resource; from spacy_keyness.cli.main import main; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)); main()"
    )
    command = [sys.executable, "-u", "-B", "-c", program, "freq", saved, "--format", "csv"]
    with (tmp_path / "out.csv").open("wb") as out:
        done = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "Error: File too large: standard output.\n")


def test_the_library_spares_what_a_result_was_made_from(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "texts").mkdir()
    for name in ("a.txt", "b.html"):
        (folder / name).write_text("Some words.")
    given = {"tags": False, "lang": "en"}
    corpus = sk.Corpus.read("texts/b.html", **given)
    results = [sk.freq("texts", **given), sk.freq(corpus.where(id="b.html"))]
    monkeypatch.chdir(folder)
    for result in results:
        with pytest.raises(sk.OptionError, match=LOST):
            result.save("b.html", "csv")
    with pytest.raises(sk.OptionError, match=LOST):
        sk.report(corpus, corpus, output="b.html")
    assert (folder / "b.html").read_text() == "Some words."
    for _ in range(2):
        results[0].save("counts.csv")
    assert sk.freq(folder, **given).meta["docs"] == 2


def test_an_open_corpus_can_be_replaced_but_not_by_part_of_itself(saved, tmp_path):
    opened = sk.Corpus.read(saved)
    with pytest.raises(sk.OptionError, match=LOST):
        opened.where(side=1).save(saved)
    before = sk.freq(opened).table
    opened.save(saved)
    sk.index(sk.Corpus.from_docs(random_docs(1, count=5)), saved)
    assert len(sk.Corpus.read(saved)) == 5
    assert sk.freq(opened).table.equals(before)
    assert os.name == "nt" or list(tmp_path.iterdir()) == [saved]


@pytest.mark.skipif(os.name != "nt", reason="only Windows keeps an open file from being replaced")
def test_a_file_that_another_program_holds(saved, tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    with path.open(), pytest.raises(sk.InputError, match="Close it in Excel"):
        sk.freq(saved).save(path)
    assert path.read_text() == "old"


@pytest.mark.parametrize("limit", [0, 1])
def test_the_cache_removes_only_its_own_files(tmp_path, limit):
    entry = "0123456789abcdef-0123456789abcdef.keyness"
    users = {"mine.keyness", ".mine.keyness.0123abcd.unfinished", f"copy of {entry}"}
    for name in (*users, entry, f".{entry}.0123abcd.unfinished"):
        (tmp_path / name).write_text("some bytes")
    shrink_cache(tmp_path, limit)
    assert {path.name for path in tmp_path.iterdir()} == users


@pytest.mark.parametrize("is_old", [True, False])
def test_an_old_console_gets_no_escape_codes(is_old, monkeypatch):
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: is_old)
    with monkeypatch.context() as windows:
        windows.setattr(os, "environ", {})
        windows.setattr(sys.stdout, "isatty", lambda: True)
        windows.setattr(sys, "platform", "win32")
        is_styled = console.shows_styles()
    assert is_styled != is_old


def test_a_damaged_xls_gets_one_line(tmp_path, capfd):
    # A compound file that is cut off before sector 10, where its directory starts.
    sizes = struct.pack("<5H6x10i", 62, 3, 0xFFFE, 9, 6, 0, 1, 10, 0, 4096, -2, 0, -2, 0, 0)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16) + sizes
    (path := tmp_path / "cut.xls").write_bytes(header.ljust(5120, b"\xff"))
    with pytest.raises(sk.InputError, match=r"cut\.xls is damaged"):
        sk.info(path)
    assert capfd.readouterr().err == ""


def test_a_number_too_large_to_count_with_is_refused(saved):
    with pytest.raises(sk.OptionError, match=r"--min-count is \d+\. Give at most"):
        sk.keywords(saved, by="side", min_count=2**70)
