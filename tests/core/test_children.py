"""Processes on a pair of pipes."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_keyness.children import Child

LIVES = """
import time

def double(receive, send):
    while True:
        print("noise", flush=True)
        send(2 * receive())

def draft(receive, send):
    (path := receive()).touch()
    try:
        send("begun")
        while True:
            time.sleep(0.01)
    finally:
        path.unlink()
"""


@pytest.fixture
def lives(tmp_path, monkeypatch):
    (tmp_path / "lives.py").write_text(LIVES)
    monkeypatch.syspath_prepend(tmp_path)
    return __import__("lives")


def test_replies_come_whatever_is_printed_and_end_with_the_child(lives):
    child = Child(lives.double)
    for request in (21, b"x" * 3_000_000, ""):
        child.send(request)
        assert child.receive() == 2 * request
    child.send(None)
    with pytest.raises(EOFError):
        child.receive()
    child.kill()


def test_killing_frees_a_thread_that_waits_for_a_reply(lives):
    child = Child(lives.double)
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(child.receive)
        child.kill()
        assert isinstance(waiting.exception(), EOFError)
    with pytest.raises(EOFError):
        child.send(1)


@pytest.mark.parametrize("grace", [0, 30])
def test_a_child_ends_with_its_parent_and_tidies_up_if_it_has_grace(lives, tmp_path, grace):
    child = Child(lives.draft, grace=grace)
    child.send(path := tmp_path / "draft")
    assert child.receive() == "begun"
    child.leave()
    child.wait()
    assert path.exists() == (not grace)
    child.kill()
