"""A word's sketch in the report."""

import pytest

import spacy_keyness as sk

expect = pytest.importorskip("playwright.sync_api").expect


def said(verb, times):
    rows = ["we we PRON _ _ 2 nsubj", f"{verb} {verb} VERB _ _ 0 root", "taxes tax NOUN _ _ 2 obj"]
    lines = ("\t".join(f"{at} {row} _ _".split()) for at, row in enumerate(rows, 1))
    return ("\n".join(lines) + "\n\n") * times


def test_a_word_shows_its_partners_on_each_side_and_quotes_nothing(visit, tmp_path):
    (tmp_path / "a.conllu").write_text(said("cut", 7) + said("raise", 2))
    (tmp_path / "b.conllu").write_text(said("raise", 5))
    path = tmp_path / "page.html"
    sides = tmp_path / "a.conllu", tmp_path / "b.conllu"
    sk.report(*sides, output=path, lang="en", terms="words", excerpts=False)
    assert "cut taxes" not in path.read_text("utf-8")
    page = visit(path)
    page.fill(".search", "tax")
    expect(page.locator(".sketch tbody th")).to_have_text(["object of"])
    expect(page.locator(".sketch tbody td")).to_have_text(["cut7", "raise5"])
    expect(page.locator("#methods")).to_contain_text("logDice")
    page.click(".sketch td.side-0 button")
    expect(page.locator(".chosen-term")).to_have_text("cut")
    expect(page.locator(".sketch tbody th")).to_have_text(["object", "subject"])
