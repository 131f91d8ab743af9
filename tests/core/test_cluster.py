import os
import socket
import threading

import psutil
import pytest
from distributed import Client, LocalCluster
from polars.testing import assert_frame_equal

import spacy_keyness as sk
from spacy_keyness import running
from spacy_keyness.corpus import tagging
from spacy_keyness.corpus.storage import builder


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **settings) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(tagging, "BATCH_CHARACTERS", 60_000)
    monkeypatch.setattr(builder, "SHARD_TOKENS", 20_000)


def test_results_are_the_local_ones_though_a_worker_is_killed(client, speeches, sotu):
    victim = psutil.Process(next(iter(client.run(os.getpid).values())))
    killing = threading.Lock()

    def kill_once(characters):
        if characters and killing.acquire(blocking=False):
            victim.kill()

    options = {"where": "party=Democratic", "top": 0}
    remote = sk.keywords(speeches, **options, scheduler=client, cache=False, progress=kill_once)
    assert not victim.is_running() or victim.status() == psutil.STATUS_ZOMBIE
    assert_frame_equal(remote.table, sk.keywords(sotu, **options).table, check_exact=True)


@pytest.mark.parametrize(
    ("analysis", "arguments"),
    [
        ("freq", []),
        ("collocations", []),
        ("profile", []),
        *((name, ["tax"]) for name in ("kwic", "collocates", "context", "trend")),
    ],
)
def test_every_analysis_counts_on_the_cluster(client, sotu, analysis, arguments):
    function = getattr(sk, analysis)
    corpus = sotu.where("year>2000")
    done = len(client.cluster.scheduler.transition_log)
    remote = function(corpus, *arguments, scheduler=client.scheduler.address)
    assert len(client.cluster.scheduler.transition_log) > done
    assert_frame_equal(remote.table, function(corpus, *arguments).table, check_exact=True)


def test_copies_and_trees_are_the_local_ones(client, speeches):
    texts = [path.read_text("utf-8")[:15_000] for path in sorted(speeches.glob("*/*.txt"))[::3]]
    target, reference = texts[:5] + texts[:2], texts[5:]
    options = {"terms": "relations", "top": 0, "cache": False}
    remote = sk.keywords(target, reference, **options, scheduler=client)
    local = sk.keywords(target, reference, **options)
    assert len(local.table) > 10
    assert "--dedupe leaves them out" in " ".join(str(local).split())
    assert str(remote) == str(local)
    assert_frame_equal(remote.table, local.table, check_exact=True)


def test_an_unreachable_scheduler_is_one_clear_error(keyness, speeches, monkeypatch):
    monkeypatch.setattr(running, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, and never listened on
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert keyness("freq", speeches, "--scheduler", address).is_one_line_error(address)
