import gc
import os
import shutil
from importlib.util import find_spec

import pytest
from corpora import SHARED, Outcome

import spacy_keyness as sk

QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

# As the command does. With spaCy loaded, each full collection takes long.
gc.set_threshold(200_000, 50, 50)


def pytest_collection_modifyitems(items):
    """The slow folders first, so that no worker ends alone."""
    slow = ("commands", "app", "pictures", "stats", "annotate", "core", "component", "phrases")
    items.sort(key=lambda item: item.path.parent.name not in slow)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests share one cache of their own, and never install anything."""
    os.environ["KEYNESS_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["KEYNESS_NO_INSTALL"] = "1"


@pytest.fixture(autouse=find_spec("Stemmer") is None)
def without_stems(monkeypatch):
    """A test ends where it would be told to install PyStemmer."""
    reason = "PyStemmer has no wheels for this Python"
    monkeypatch.setattr("spacy_keyness.terms.words.install_command", lambda _: pytest.skip(reason))


@pytest.fixture
def keyness(capsys):
    """Runs the command line in this process."""
    from spacy_keyness.cli.main import run

    def command(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return command


@pytest.fixture(scope="session")
def speeches(tmp_path_factory):
    """A folder of the addresses since 1993: democratic/, republican/ and metadata.csv."""
    from corpora import write_addresses

    return write_addresses(tmp_path_factory.mktemp("texts") / "speeches", since=1993)


@pytest.fixture(scope="session")
def sotu(speeches):
    return sk.Corpus.read(speeches)


@pytest.fixture(scope="session")
def us2008():
    if not SHARED.is_dir():
        pytest.skip("the outside test data is absent")
    return sk.Corpus.read(SHARED / "us2008")


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("KEYNESS_BROWSER") or shutil.which("chromium")
    if not path:
        pytest.skip("no browser: put chromium on PATH, or name one in KEYNESS_BROWSER")
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        started = playwright.chromium.launch(executable_path=path, args=QUIET_BROWSER)
        yield started
        started.close()
