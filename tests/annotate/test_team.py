import os
import random
import signal
import subprocess
import sys
import time
from functools import partial

import numpy as np
import psutil
import pytest
from corpora import addresses

from spacy_keyness.annotate import team
from spacy_keyness.annotate.fast.tagger import FastTagger
from spacy_keyness.annotate.fast.tokenizer import TokenizingAnnotator
from spacy_keyness.annotate.pipelines import Pipeline
from spacy_keyness.annotate.team import Team
from spacy_keyness.annotate.workers import Workers
from spacy_keyness.errors import InputError
from spacy_keyness.text.normalise import even_out


def whole(tokens):
    """With the order of the types, which must not depend on who did what either."""
    columns = tokens.spaces, tokens.lengths, *tokens.extras.values()
    types = [*dict.fromkeys(tokens.types), *(tokens.types[number] for number in tokens.ids)]
    return types, *map(np.ndarray.tolist, columns)


def test_texts_are_cut_into_tasks_without_a_trace(monkeypatch):
    generator, pipeline = random.Random(0), Pipeline(tags=False)
    parts = ["tax ", "cut. ", "don't ", "\n\n"]
    batches = [
        [even_out("".join(generator.choices(parts, k=generator.randrange(30)))) for _ in range(n)]
        for n in [3, 0, 1, 20, 7]
    ]
    annotator = pipeline.open()
    expected = [whole(annotator.annotate(texts)) for texts in batches]
    for size in (6, 25, 200):
        monkeypatch.setattr(TokenizingAnnotator, "task_size", size)
        done = []
        assert list(map(whole, Team(pipeline, 1, done.append).annotate(batches))) == expected
        assert sum(done) == sum(len(text) for texts in batches for text in texts)


def test_a_worker_starts_only_when_repaid_and_gives_the_same_trees(monkeypatch):
    texts = [even_out(address["text"][:1500]) for address in addresses()[-4:]]
    tagging, others = Team(Pipeline(parse=True), 2, int), set(psutil.Process().children())
    (expected,) = map(whole, tagging.annotate([texts]))
    assert set(psutil.Process().children()) == others

    monkeypatch.setattr(team, "SECONDS_THAT_REPAY_A_WORKER", 1e-9)
    monkeypatch.setattr(FastTagger, "task_size", 1_500)
    here, annotate = [], FastTagger.annotate

    def watched(tagger, texts, threads):
        here.extend(texts)
        time.sleep(0.1)
        return annotate(tagger, texts, threads)

    monkeypatch.setattr(FastTagger, "annotate", watched)
    for _ in range(100):
        here.clear()
        assert list(map(whole, tagging.annotate([texts]))) == [expected]
        if shared := len("".join(here).split()) < len("".join(texts).split()) * 0.9:
            break
    assert shared
    (worker,) = set(psutil.Process().children()) - others
    tagging.close()
    assert not worker.is_running()


def slowly(task):
    time.sleep(0.02)
    return task


def results(workers, work_here, tasks):
    return [workers.result(task, work_here) for task in list(map(workers.submit, tasks))]


def workers_running(source):
    """Workers whose task function is this source, since they cannot import a test."""
    workers = Workers(partial(eval, source, {}))
    workers.grow(1)
    return workers


def test_a_killed_worker_is_one_clear_error_and_the_next_call_works():
    workers = workers_running("lambda task: __import__('os')._exit(9)")
    with pytest.raises(InputError, match=r"killed.*--jobs"):
        results(workers, slowly, range(2000))
    assert results(workers, str, [7, 8]) == ["7", "8"]


def test_a_workers_error_reaches_the_caller_whatever_it_prints():
    error = "__import__('spacy_keyness.errors').errors.InputError('bad text')"
    workers = workers_running(f"lambda task: print('noise', flush=True) or {error}")
    with pytest.raises(InputError, match="bad text"):
        results(workers, slowly, range(2000))


def test_the_work_is_done_here_when_workers_cannot_start():
    workers = workers_running("1 / 0")
    assert results(workers, slowly, range(20)) == list(range(20))
    workers.close()


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_unguarded_script_runs_once_and_leaves_no_process(tmp_path, name):
    (tmp_path / "script.py").write_text("""
import functools, time
from spacy_keyness.annotate.workers import Workers
workers = Workers(functools.partial(eval, "lambda task: __import__('os').getpid()", {}))
workers.grow(1)
for task in list(map(workers.submit, [0.02] * 3000)):
    if pid := workers.result(task, time.sleep):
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
