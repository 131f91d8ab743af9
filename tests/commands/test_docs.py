"""The manual's examples run, its links lead somewhere, and the outputs that it shows are real."""

import os
import re
import runpy
import shlex
import subprocess
from pathlib import Path

import polars as pl
import pytest

from spacy_keyness.cli import demo

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SAVING = "keyness demo --save speeches"


def blocks(page):
    return re.findall(
        r"^```(sh|python|text output)\n(.*?)^```$", page.read_text("utf-8"), re.S | re.M
    )


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_examples(page, keyness, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if not any(language == "text output" or "assert " in code for language, code in blocks(page)):
        # Where no result is claimed, the end of each address will do.
        short = demo.addresses().with_columns(pl.col("text").str.tail(2_500))
        monkeypatch.setattr(demo, "addresses", lambda: short)
    if not any(SAVING in code for _, code in blocks(page)):
        keyness(*SAVING.split()[1:])
    names, printed = {}, ""
    for language, code in blocks(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            printed = capsys.readouterr().out
        elif language == "sh":
            printed = "".join(
                shell(line, keyness) for line in code.replace("\\\n", "").splitlines()
            )
        else:
            assert set(code.splitlines()) - {"..."} <= set(printed.splitlines()), printed


def shell(line, keyness):
    words = shlex.split(line, comments=True)
    if words[:1] != ["keyness"]:
        if words and os.name == "nt":
            pytest.skip("this page has a line for a Unix shell")
        return subprocess.run(line, shell=True, check=True, capture_output=True, text=True).stdout
    assert not re.search("[<>|]", re.sub(r"\"[^\"]*\"|'[^']*'", "", line)), (
        "a shell would act on this"
    )
    ran = keyness(*words[1:])
    assert ran.status == 0, (line, ran.err)
    return ran.out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_page_of_commands_is_current():
    script = runpy.run_path(ROOT / "docs" / "write_commands.py")
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run docs/write_commands.py"
