"""Who is refused, and what."""

import asyncio
import threading
from itertools import count

import pytest

from spacy_keyness.app.allowed import ANALYSES, allowed, names_path
from spacy_keyness.app.apart import on_thread
from spacy_keyness.app.limits import LIMITS, Refusal
from spacy_keyness.app.recent import Recent
from spacy_keyness.app.uploads import parts_of
from spacy_keyness.running import Runner


def test_every_request_needs_the_key_the_host_and_the_origin(served):
    key, host = served.address.path.strip("/"), served.address.netloc
    assert served.address.hostname == "127.0.0.1" and len(key) >= 32
    paths = [
        "/",
        "/api/state",
        "/page.js",
        f"/{key[:-1]}/",
        f"/{key}x/",
        f"/%ff/{key}/",
        f"//{key}/",
    ]
    refused = [served.get(path) for path in paths]
    refused += [served.get("api/state", headers={"Host": it}) for it in ("a.test", f"{host}.test")]
    for origin in ("null", "http://a.test", "http://127.0.0.1:1", f"https://{host}"):
        refused.append(served.ask("POST", "api/corpora", {"name": "x"}, {"Origin": origin}))
    assert all(it.status == 403 and key not in f"{it.error}{it.headers}" for it in refused)
    answer = served.get("api/state", headers={"Origin": f"http://{host}"})
    assert answer.status == 200 and answer.headers["referrer-policy"] == "same-origin"
    policy = answer.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert served.get(f"/{key}").headers["location"] == f"/{key}/"


def test_no_option_opens_a_path(served, tmp_path):
    """Each is given a file that it could read, in every shape."""
    (path := tmp_path / "mine.csv").write_text("theme,term\nsecret,the\n")
    text, dropped = str(path), served.add({"a.txt": b"Some text."})
    tried = set()
    for analysis in (*ANALYSES, "report", "reading"):
        shut = {"corpus", "target", "output", "config", "scheduler", "jobs", "install", "cache"}
        assert not shut & allowed(analysis).keys()
        names = {name for name, known in allowed(analysis).items() if names_path(known)} | shut
        for name in names - tried:
            tried.add(name)
            where = f"{dropped}/preview" if analysis == "reading" else f"{served.start}/{analysis}"
            # A list of stop words, and pairs of words, are words.
            for value in [text, *[[text], {text: text}] * (name not in ("stopwords", "conflate"))]:
                assert "secret" not in served.get(where, o={name: value}).error
    assert tried >= {"reference", "dictionary", "stopwords", "metadata", "model", "tagset"}
    for name in ("model", "config", "metadata", "tagset"):
        assert served.ask("POST", f"{dropped}/tag", {"options": {name: text}}).error
    for id in ("..", "%2e%2e", "0" * 16, "lock"):
        assert served.ask("DELETE", f"api/corpora/{id}").status == 404
    served.ask("DELETE", dropped)


def test_a_files_name_stays_in_its_corpus(served):
    corpus = served.add({"a/b.txt": b"x", "é.txt": b"x"})
    names = [
        "",
        "..",
        "../x.txt",
        "a/../../x",
        "/x",
        "a//x",
        "C:x",
        "C:/x",
        r"..\x",
        "a\0",
        "x" * 256,
    ]
    for name in [*names, "A/c.txt", "a/B.txt", "a", "a/b.txt/c", "E\u0301.txt"]:
        assert served.ask("PUT", f"{corpus}/file", b"y", name=name).error
    assert served.ask("PUT", f"{corpus}/file", b"z", name="a/b.txt").status == 200
    files = served.data.glob(f"corpora/{corpus.rpartition('/')[2]}/files/**/*.*")
    assert {file.name: file.read_bytes() for file in files} == {"b.txt": b"z", "é.txt": b"x"}
    served.ask("DELETE", corpus)


@pytest.mark.parametrize("name", ["con/a.txt", "a/NUL.txt", "com1 .x", "a.txt:b", "a./b", "why?"])
def test_what_windows_takes_for_something_else_is_refused_there(name):
    assert parts_of(name, windows=False) == name.split("/")
    with pytest.raises(Refusal):
        parts_of(name, windows=True)


def test_limits_and_nonsense_are_refused_in_a_line(served):
    corpus, kwic = served.add({}), f"{served.start}/kwic"
    huge = {"Content-Length": str(LIMITS["corpusBytes"] + 1)}
    assert "4 GB" in served.ask("PUT", f"{corpus}/file", None, huge, name="a.txt").error
    assert "10 MB" in served.ask("PUT", f"{corpus}/themes", None, huge).error
    assert "30,000" in served.get(kwic, o={"term": "税" * 30_001}).error
    assert "5,000" in served.get(kwic, o={"term": "tax"}, size=5_001).error
    assert "not tagged" in served.get(f"{corpus}/freq").error
    assert "no files" in served.ask("POST", f"{corpus}/tag", {}).error
    odd = ["[", "[]", "[" * 5_000, '{"term": NaN}', '{"term": "\\ud800"}', '{"term": [["a"]]}']
    for options in (*odd, {"term": 5}, {"term": "a", "top": -1}, {"term": "a", "side": 1}):
        assert served.get(kwic, o=options).error
    assert served.get(f"{served.start}/index").error and served.get("nothing").error
    assert served.ask("DELETE", served.start).error
    assert served.ask("PUT", f"{served.start}/file", b"x", name="a.txt").error
    served.ask("DELETE", corpus)


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_endless_question_blocks_no_other_and_ends_when_it_is_abandoned(jobs):
    begun, ended = threading.Event(), threading.Event()

    def endless():
        try:
            sum(Runner(jobs).map(lambda _, item: begun.set() or 0, None, count()))
        finally:
            ended.set()

    async def ask():
        slow = asyncio.create_task(on_thread(endless))
        assert await on_thread(begun.wait, 30) and not ended.is_set()
        slow.cancel()

    # On a thread, since Playwright may have a loop on this one.
    (asker := threading.Thread(target=asyncio.run, args=[ask()])).start()
    asker.join()
    assert ended.wait(30)


def test_recent_results_are_bounded():
    recent, made = Recent(3, 100), []
    for key, size in [*zip("abcad", [10] * 5, strict=True), ("b", 10), ("e", 101), ("e", 101)]:
        recent.get(key, lambda key=key: made.append(key), lambda _, size=size: size)
    assert "".join(made) == "abcdbee"
