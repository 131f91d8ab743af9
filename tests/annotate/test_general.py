import os
import random
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
import spacy
from corpora import addresses

from spacy_keyness.annotate import spacy_annotator
from spacy_keyness.annotate.plans import Plan
from spacy_keyness.annotate.spacy_annotator import SpacyAnnotator
from spacy_keyness.annotate.workers import Workers
from spacy_keyness.errors import InputError
from spacy_keyness.text.normalise import even_out


def ignore(done):
    pass


def written_out(tokens):
    """Each document's text, put together again from its tokens."""
    words = [
        tokens.types[number][0] + " " * int(space) or "\n"
        for number, space in zip(tokens.ids, tokens.spaces, strict=True)
    ]
    ends = tokens.lengths.cumsum()
    return ["".join(words[end - n : end]) for end, n in zip(ends, tokens.lengths, strict=True)]


def test_long_paragraphs_are_cut_without_a_trace(monkeypatch):
    monkeypatch.setattr(spacy_annotator, "LONGEST_PIECE", 20)
    monkeypatch.setattr(spacy_annotator, "BATCH_SIZE", 50)
    generator = random.Random(0)
    parts = ["tax", "cut.", " ", " ", " ", "\n\n", "中文。", "，", "x" * 25]
    texts = [even_out("".join(generator.choices(parts, k=n))) for n in [0, *range(60), 0]]
    done = []
    tokens = SpacyAnnotator(spacy.blank("xx"), Plan("xx"), 1).annotate(texts, done.append)
    assert written_out(tokens) == [text and text + "\n" for text in texts]
    assert sum(done) == sum(map(len, texts))
    assert min(done) >= 0


def test_a_paragraph_beyond_spacys_limit():
    text = " ".join(["internationalization"] * 50_000)
    tokens = SpacyAnnotator(spacy.blank("xx"), Plan("xx"), 1).annotate([text], ignore)
    assert tokens.lengths.tolist() == [50_001]


def test_tags_are_spacys_also_in_a_memory_zone(monkeypatch):
    monkeypatch.setattr(spacy_annotator, "STRINGS_KEPT", 0)
    nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner"])
    annotator = SpacyAnnotator(nlp, Plan("en"), 1)
    text = even_out(addresses()[-1]["text"][:2000] + " Zorblaxes")
    annotator.annotate([text], ignore)
    tokens = annotator.annotate([text], ignore)
    assert "Zorblaxes" not in nlp.vocab.strings
    assert [tokens.types[number] for number in tokens.ids if number] == [
        (token.text, token.lemma_, token.pos_, token.tag_)
        for paragraph in text.split("\n")
        for token in nlp(paragraph)
    ]


def test_workers_start_only_when_repaid_and_are_kept(monkeypatch):
    monkeypatch.setattr(spacy_annotator, "BATCH_SIZE", 1)
    texts = [f"Text number {number}, in full." for number in range(20)]
    annotator = SpacyAnnotator(spacy.blank("xx"), Plan("xx"), 2)
    others = set(psutil.Process().children())
    annotator.annotate(texts, ignore)
    assert set(psutil.Process().children()) == others

    monkeypatch.setattr(spacy_annotator, "SECONDS_THAT_REPAY_WORKERS", 1e-9)
    annotator.annotate(texts, ignore)
    (worker,) = set(psutil.Process().children()) - others
    here = []
    tag = spacy_annotator._tag
    monkeypatch.setattr(
        spacy_annotator, "_tag", lambda *work: here.append(time.sleep(0.01)) or tag(*work)
    )
    # Each text is a batch. Once the worker is ready, not all of them are left to this process.
    for _ in range(200):
        here.clear()
        assert written_out(annotator.annotate(texts, ignore)) == [text + "\n" for text in texts]
        if len(here) < len(texts):
            break
    assert len(here) < len(texts)
    assert set(psutil.Process().children()) - others == {worker}
    annotator.close()
    assert not worker.is_running()


def test_a_failing_component_is_one_clear_error():
    @spacy.Language.component("always_fails")
    def always_fails(doc):
        raise RuntimeError("no\nluck")

    nlp = spacy.blank("xx")
    nlp.add_pipe("always_fails")
    with pytest.raises(InputError, match="'Some text': no luck"):
        SpacyAnnotator(nlp, Plan("xx"), 1).annotate(["Some text"], ignore)


def slowly(task):
    time.sleep(0.02)


def workers_running(source):
    """Workers whose task function is this source, since they cannot import a test."""
    workers = Workers(partial(eval, source, {}))
    workers.grow(1)
    return workers


def test_a_killed_worker_is_one_clear_error_and_the_next_call_works():
    workers = workers_running("lambda task: __import__('os')._exit(9)")
    with pytest.raises(InputError, match=r"killed.*--jobs"):
        list(workers.map(slowly, range(2000)))
    assert dict(workers.map(str, [7, 8])) == {0: "7", 1: "8"}


def test_a_workers_error_reaches_the_caller_whatever_it_prints():
    error = "__import__('spacy_keyness.errors').errors.InputError('bad text')"
    workers = workers_running(f"lambda task: print('noise', flush=True) or {error}")
    with pytest.raises(InputError, match="bad text"):
        list(workers.map(slowly, range(2000)))


def test_the_work_is_done_here_when_workers_cannot_start():
    workers = workers_running("1 / 0")
    assert sorted(dict(workers.map(slowly, range(20)))) == list(range(20))
    workers.close()


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_unguarded_script_runs_once_and_leaves_no_process(tmp_path, name):
    (tmp_path / "script.py").write_text("""
import functools, time
from spacy_keyness.annotate.workers import Workers
workers = Workers(functools.partial(eval, "lambda task: __import__('os').getpid()", {}))
workers.grow(1)
for _, pid in workers.map(time.sleep, [0.02] * 3000):
    if pid:
        print(pid, flush=True)
        time.sleep(60)
""")
    command = [sys.executable, tmp_path / "script.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as script:
        worker = psutil.Process(int(script.stdout.readline()))
        script.send_signal(getattr(signal, name))
        script.wait(20)
        assert script.stdout.read() == b""
    assert any(has_ended(worker) or time.sleep(0.05) for _ in range(400))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
