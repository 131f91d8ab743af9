import json
import re
from contextlib import contextmanager

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

import spacy_keyness as sk


@contextmanager
def watched(browser):
    """Opens files. It fails if a page complains, or asks for anything else."""
    context, troubles = browser.new_context(offline=True), []
    context.set_default_timeout(15_000)

    def opened(path, width=1366, ready="body[data-state]"):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error.stack))
        page.on("dialog", lambda dialog: (troubles.append("a script ran"), dialog.dismiss()))
        page.on("request", lambda asked: asked.url != path.as_uri() and troubles.append(asked.url))
        page.goto(path.as_uri())
        page.wait_for_selector(ready)
        return page

    yield opened
    context.close()
    assert troubles == []


@pytest.fixture
def visit(browser):
    with watched(browser) as opened:
        yield opened


@pytest.fixture(scope="module")
def visit_once(browser):
    """For a page that several tests use, since opening one is slow."""
    with watched(browser) as opened:
        yield opened


@pytest.fixture(scope="session")
def content_of():
    """The data in a report."""

    def read(path):
        found = re.search(r'id="content">(.*?)</script>', path.read_text("utf-8"), re.DOTALL)
        return json.loads(found[1])

    return read


@pytest.fixture(scope="session")
def parties(sotu):
    return sotu.where(party="Democratic"), sotu.where(party="Republican")


@pytest.fixture(scope="session")
def party_report(parties, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "parties.html"
    sk.report(*parties, output=path)
    return path


@pytest.fixture(scope="session")
def nouns():
    """Makes a corpus of documents that are lists of words, each tagged as a noun."""

    def corpus(documents, fields):
        docs = [Doc(Vocab(), words, lemmas=words, pos=["NOUN"] * len(words)) for words in documents]
        return sk.Corpus.from_docs(docs, fields)

    return corpus


@pytest.fixture(scope="session")
def markup():
    """Texts that would act, if they were taken for anything but text."""
    return [
        "</script><script>alert(1)//",
        "<img/src=x/onerror=alert(1)>",
        "<!--<script>",
        "{{7*7}}{%raw%}${a}",
        "[bold]rich[/bold]",
        '\\"+alert(1)+"\\',
        "constructor",
        "__proto__",
        "=cmd|'a'!b1",
        "\x1b[31mred",
    ]


@pytest.fixture(scope="session")
def marked_up(nouns, markup):
    """A group named by each of those texts, whose documents use it most."""
    documents, fields = [], []
    for number, text in enumerate(markup):
        for year in (2001, 2002):
            documents.append([text, "plain"] * (6 + number + year % 2 * 4) + markup)
            fields.append({"id": f"{text}{year}", "folder": text, "date": f"{year}-01-01"})
    return nouns(documents, fields)
