"""Bringing texts, stopping, and starting again. Tagged input spares loading spaCy."""

import json
import os
import signal
import socket
import stat
import time
from urllib.parse import urlsplit
from urllib.request import url2pathname

import psutil
import pytest
from serving import Served

from spacy_keyness.app.shelf import Shelf


def conllu(*words):
    rows = (f"{at}\t{it}\t{it}\tNOUN\t_\t_\t_\t_\t_\t_\n" for at, it in enumerate(words, 1))
    return ("".join(rows) + "\n").encode()


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def test_dropped_files_are_previewed_tagged_and_removed(served):
    table = served.add({"t.csv": b"a,b\n" + b"%s one,%s two\n" % ((b"many words in it " * 9,) * 2)})
    asking = served.get(f"{table}/preview")
    assert asking.error.startswith("t.csv has") and json.loads(asking.body)["columns"] == ["a", "b"]
    files = {"top/x/1.conllu": conllu("fox", "crow"), "top/y/2.conllu": conllu("fox")}
    corpus = served.add(files | {"top/who.csv": b"file,who\nx/1.conllu,me\ny/2.conllu,you\n"})
    served.ask("POST", f"{corpus}/tag", {"options": {"metadata": "top/who.csv"}})
    about = served.settled(corpus)
    assert (about["status"], about["docs"], about["words"]) == ("ready", 2, 3)
    fields = {field["name"]: field["values"] for field in about["fields"]}
    assert fields["folder"] == [["x", 1], ["y", 1]] and fields["who"] == [["me", 1], ["you", 1]]
    assert served.ask("POST", f"{corpus}/tag", {}).json["status"] == "tagging"
    assert served.ask("DELETE", f"{corpus}/tag").json["options"] == about["options"]
    assert served.get(f"{corpus}/kwic", o={"term": "fox"}).json["total"] == 2
    for each in (table, corpus):
        served.ask("DELETE", each)
        assert served.get(each).status == 404
        # Not rglob, which fails if the cancelled job's draft goes while it looks.
        assert all(each[-16:] not in folders + names for _, folders, names in os.walk(served.data))


@pytest.mark.skipif(os.name == "nt", reason="signals and modes are Unix's")
def test_a_stop_leaves_nothing_and_a_restart_finds_everything(tmp_path):
    texts, data = tmp_path / "texts", tmp_path / "data"
    texts.mkdir()
    (texts / "1.conllu").write_bytes(conllu("fox"))
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/opened\n')
    browser.chmod(0o700)
    themes = {"themes": [{"name": "birds", "entries": ["crow"]}]}
    with Served(data, texts, browser=True, BROWSER=str(browser)) as first:
        corpus, key = first.start, first.address.path.strip("/")
        assert first.settled(corpus)["words"] == 1
        first.ask("PUT", f"{corpus}/themes", themes)
        opened = until(lambda: (tmp_path / "opened").exists() and (tmp_path / "opened").read_text())
        door = tmp_path / url2pathname(urlsplit(opened.strip()).path)
        assert key not in opened and first.url in door.read_text()
        assert [stat.S_IMODE(it.stat().st_mode) for it in (door, data)] == [0o600, 0o700]

        (texts / "2.conllu").write_bytes(conllu("crow", "crow"))
        with Served(data, texts) as second:
            assert second.start == corpus and second.settled(corpus)["words"] == 3
            assert second.get(f"{corpus}/themes").json == themes
            second.stop(signal.SIGKILL)
        assert first.get(f"{corpus}/kwic", o={"term": "crow"}).json["total"] == 2

        raw = first.add({"a.txt": b"Some words to tag. " * 100_000})
        first.ask("POST", f"{raw}/tag", {})
        upload = first.begin("PUT", f"{raw}/file", b"half", {"Content-Length": "99"}, name="b.txt")
        until(lambda: first.get(raw).json["progress"]["message"] != "Starting")
        children = psutil.Process(first.process.pid).children(recursive=True)
        assert children and first.stop(signal.SIGINT).count("\n") == 1
        assert first.process.returncode == 0 and not any(it.is_running() for it in children)
        upload.close()
    assert len(list((data / "scratch").iterdir())) == 1  # that of the one that was killed
    left = {it.name for it in (data / "corpora" / raw[-16:]).rglob("*")}
    assert left == {"entry.json", "files", "a.txt"}

    entry = data / "corpora" / raw[-16:] / "entry.json"
    entry.write_text(entry.read_text().replace('"version": 1', '"version": 2'))
    with (shelf := Shelf(data)).in_use():
        with pytest.raises(ValueError, match="Upgrade"):
            shelf.entry(raw[-16:])
        shelf.remove(corpus[-16:])
    assert not list((data / "scratch").iterdir()) and len(list(texts.iterdir())) == 2


def test_an_edit_that_keeps_size_and_time_shows_at_the_next_start(tmp_path):
    (text := tmp_path / "1.conllu").touch()
    for word in ("fox", "hen"):
        text.write_bytes(conllu(word))
        os.utime(text, (10**9, 10**9))
        with Served(tmp_path / "data", text) as served:
            served.settled(served.start)
            assert served.get(f"{served.start}/kwic", o={"term": word}).json["total"] == 1


def test_the_command_refuses_what_cannot_work(keyness, tmp_path, monkeypatch):
    monkeypatch.setenv("KEYNESS_DATA_DIR", str(tmp_path))
    assert keyness("open", tmp_path / "none").is_one_line_error("no file or folder")
    assert keyness("open", "--lang", "de").is_one_line_error("--lang", "without CORPUS")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert keyness("open", "--port", taken.getsockname()[1]).is_one_line_error("Cannot listen")
