import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from plain import counts_of

import spacy_keyness as sk
from spacy_keyness.running import Runner, thread_map


@pytest.fixture
def corpus():
    return sk.Corpus.from_texts(["Fox and crow.", "Fox."], tags=False)


def test_a_key_is_not_lost_to_another_thread_between_finding_and_taking_it(corpus):
    store = corpus.store
    crowd = threading.Thread(target=lambda: [store.remember(n, int) for n in range(100)])

    class Key:
        """Lets the other thread run when it is hashed for the second time in one call."""

        hashes = 2

        def __hash__(self):
            self.hashes += 1
            if self.hashes == 2:
                crowd.start()
                crowd.join(0.3)
            return -7

    key = Key()
    store.remember(key, lambda: "kept")
    key.hashes = 0
    assert store.remember(key, lambda: "kept") == "kept"
    crowd.join()


def test_threads_that_make_one_thing_at_once_are_given_the_same(corpus):
    both_making = threading.Barrier(2, timeout=10)

    def ask(number):
        return corpus.store.remember("key", lambda: [both_making.wait()])

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(ask, range(2))
    assert first is second


def test_what_is_being_made_may_ask_for_more_on_any_thread(corpus):
    remember = corpus.store.remember

    def make():
        with ThreadPoolExecutor(1) as pool:
            return remember("here", lambda: 1) + pool.submit(remember, "there", lambda: 2).result(
                10
            )

    assert remember("sum", make) == 3


def test_only_the_latest_join_is_kept(corpus):
    first, second = (sk.Corpus.from_texts([text], tags=False).store for text in ("A", "B"))
    joined = corpus.store.followed_by(first)
    assert corpus.store.followed_by(first) is joined
    assert corpus.store.followed_by(second).types["text"][-1] == "B"
    assert corpus.store.followed_by(first) is not joined


def test_a_corpus_can_be_pickled_after_a_query(corpus):
    sk.freq(corpus)
    copy = pickle.loads(pickle.dumps(corpus))
    assert counts_of(sk.freq(copy)) == {"fox": 2, "and": 1, "crow": 1}


def test_a_runner_reads_only_a_few_items_ahead_and_waits_for_none_when_left():
    items, release, finished = iter(range(100)), threading.Event(), []

    def work(shared, item):
        if item:
            release.wait(10)
            finished.append(item)
        return shared + item

    outcomes = Runner(2).map(work, 7, items)
    assert next(outcomes) == 7
    outcomes.close()
    assert not finished and next(items) < 10
    release.set()


def test_an_interrupted_map_drops_its_work_and_leaves_no_thread():
    begun = []

    def work(item):
        begun.append(threading.current_thread())
        if not item:
            raise KeyboardInterrupt
        threading.Event().wait(0.05)

    with pytest.raises(KeyboardInterrupt), thread_map(2) as run:
        list(run(work, range(200)))
    assert len(begun) < 100
    assert not any(thread.is_alive() for thread in begun)
