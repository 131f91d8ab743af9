"""The explorer: its parts agree with each other, and its labels with the facts."""

import csv
import re
from pathlib import Path

import pytest

import spacy_keyness as sk

expect = pytest.importorskip("playwright.sync_api").expect

LONG = "intergovernmental-responsibilities-committee"
GREEN, BLACK = "rgb(0, 158, 115)", "rgb(51, 56, 62)"


def conllu(*sentences):
    """Each sentence is rows of form, lemma, part of speech, head and relation."""
    row = "{}\t{}\t{}\t{}\t_\t_\t{}\t{}\t_\t_\n".format
    return "\n".join("".join(row(at, *it) for at, it in enumerate(s, 1)) for s in sentences) + "\n"


@pytest.fixture(scope="module")
def groups(tmp_path_factory):
    """Three groups. Each has a verb of its own, all say China 12 times, and Cy never says the."""
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    docs, fields = [], []
    for name, verb in (("Ann", "cut"), ("Bob", "raise"), ("Cy", "spend")):
        for number in range(6):
            words = [verb, "taxes", "China"] * 2 + [verb, "taxes", "plain"] * 20 + ["plain"]
            words += [f"{name}{at}".lower() for at in range(12) for _ in range(2 + at % 3)]
            words += ["taxi", LONG] * (4 + (name == "Ann") * 8) + ["the"] * 400 * (
                name == "Ann" and not number
            )
            words += [f"common{at}" for at in range(12)] * 3
            lemmas = [{"taxes": "tax"}.get(word, word) for word in words]
            pos = ["VERB" if word == verb else "NOUN" for word in words]
            docs.append(Doc(Vocab(), words, lemmas=lemmas, pos=pos))
            fields.append({"id": f"{name}{number}", "who": name, "date": f"200{number}-01-01"})
    return sk.Corpus.from_docs(docs, fields)


@pytest.fixture(scope="module")
def opened(groups, tmp_path_factory, visit_once):
    path = tmp_path_factory.mktemp("explorer") / "groups.html"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_keyness.reporting.listings.MOST_TERMS", 60)
        sk.report(groups, by="who", terms="words", output=path)
    return visit_once(path, ready="body[data-state=complete]")


@pytest.fixture
def page(opened):
    opened.set_viewport_size({"width": 1280, "height": 800})
    opened.fill(".search", "")
    opened.select_option(".group", label="Ann")
    opened.select_option(".pattern", "")
    opened.dispatch_event("[data-chart=rates]", "click")
    return opened


def listed(page):
    return page.locator(".terms .name").all_inner_texts()


def assert_chosen(page, name):
    expect(page.locator(".chosen-term")).to_have_text(name)
    expect(page.locator(".terms [aria-current] .name")).to_have_text(name)


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.suggested_filename, Path(download.value.path()).read_text("utf-8-sig")


def test_terms_are_readable_at_every_width(page):
    cut = "all => all.filter(it => it.scrollWidth > it.clientWidth || it.clientWidth < 110).length"
    assert LONG in listed(page)
    for width in (390, 700, 950, 1024, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.locator(".terms td:first-child, .scroller, html").evaluate_all(cut) == 0


def test_a_click_on_a_point_opens_that_point_in_table_and_detail(page):
    page.fill(".search", "plain")
    ring = page.locator(".rings_marks path").first
    page.locator(".plot").scroll_into_view_if_needed()
    assert_chosen(page, "plain")
    box = ring.bounding_box()
    page.fill(".search", "taxes")
    assert_chosen(page, "taxes")
    expect(page.locator(".plot")).to_have_class(re.compile("searching"))
    near = ring.bounding_box()
    assert 0 < abs(near["x"] - box["x"]) + abs(near["y"] - box["y"]) < 14
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert_chosen(page, "plain")
    expect(page.locator(".search")).to_have_value("")


def test_a_filter_fills_the_bars_and_stays_until_it_hides_the_choice(page):
    page.click("[data-chart=bars]")
    page.select_option(".pattern", "VERB")
    page.select_option(".group", label="Bob")
    expect(page.locator(".pattern")).to_have_value("VERB")
    assert_chosen(page, "raise")
    expect(page.locator(".plot .mark-rect.role-mark path")).to_have_count(len(listed(page)))
    page.fill(".search", "taxes")
    expect(page.locator(".missing")).to_contain_text("The filters hide every match.")
    expect(page.locator(".detail")).to_be_hidden()
    page.get_by_role("button", name="Lift the filters").click()
    assert_chosen(page, "taxes")


def test_a_group_has_its_name_and_colour_everywhere(page):
    page.select_option(".group", label="Cy")
    assert_chosen(page, "spend")
    expect(page.locator(".plot")).to_contain_text("Per million words in Cy")
    expect(page.locator(".card").last).to_have_css("border-top-color", GREEN)
    for part, at in ((".plot", 0), (".trend", 0), (".curve >> nth=0", 2)):
        legend = page.locator(part).locator(".role-legend-symbol path, .role-legend-label text")
        expect(legend.nth(2 * at)).to_have_css("fill", GREEN)
        expect(legend.nth(2 * at + 1)).to_contain_text("Cy")
    dots = "all => all.map(it => getComputedStyle(it, '::before').backgroundColor)"
    assert page.locator(".counts .name").evaluate_all(dots) == [GREEN, BLACK]
    name, text = downloaded(page, ".save-table")
    row = next(csv.DictReader(text.splitlines()))
    assert (name, row["target_name"], row["reference_name"]) == (
        "keyness-Cy-words.csv",
        "Cy",
        "the others",
    )
    assert "More in Cy" in downloaded(page, ".save-chart")[1]


def test_a_word_that_has_no_room_still_has_its_count(page):
    page.fill(".search", "china")
    expect(page.locator(".missing")).to_contain_text("“China” occurs 12 times in Ann.")
    page.fill(".search", "cy11")
    expect(page.locator(".missing")).to_contain_text("occurs nowhere in Ann.")
    page.locator(".missing button", has_text="Cy").click()
    assert_chosen(page, "cy11")


def test_only_collocates_that_lead_somewhere_look_like_links(page):
    page.fill(".search", "cut")
    inert = page.locator(".collocates .side-0 span.neighbour", has_text="China")
    expect(inert).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    page.locator(".collocates .side-0 button", has_text="plain").click()
    assert_chosen(page, "plain")


def test_the_keyboard_keeps_its_line_in_view_searches_anew_and_copies(page):
    page.set_viewport_size({"width": 1280, "height": 300})
    page.fill(".search", "taxes")
    page.locator(".lines.side-0 .line").first.focus()
    page.keyboard.press("End")
    page.evaluate("scrollBy(0, document.activeElement.getBoundingClientRect().top - 110)")
    page.keyboard.press("Home")
    page.wait_for_function(
        "() => document.activeElement.getBoundingClientRect().top"
        " >= document.querySelector('.summary').getBoundingClientRect().bottom"
    )
    for word in ("plain", "cut"):
        page.keyboard.type(f"/{word}")
        expect(page.locator(".search")).to_have_value(word)
    page.get_by_role("button", name="Copy the methods").press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    page.keyboard.type("/")
    page.keyboard.press("ControlOrMeta+V")
    expect(page.locator(".search")).to_have_value(page.locator("#paragraph").inner_text())


def test_relations_are_whole_and_their_labels_true(visit, tmp_path):
    def said(verb, between=0):
        filler = [("very", "very", "ADV", 1, "advmod")] * between
        return [(verb, verb, "VERB", 0, "root"), *filler, (LONG, LONG, "NOUN", 1, "obj")]

    (tmp_path / "a.conllu").write_text(conllu(*[said("cut", 20)] * 90, *[said("fund")] * 900))
    (tmp_path / "b.conllu").write_text(conllu(said("cut", 20), *[said("fund")] * 9))
    sides, path = (tmp_path / "a.conllu", tmp_path / "b.conllu"), tmp_path / "page.html"
    options = {"terms": "relations", "denominator": "matches", "hyphens": "keep", "lang": "en"}
    sk.report(*sides, output=path, **options)
    page, name = visit(path), f"cut → {LONG} (object)"
    page.fill(".search", name)
    assert_chosen(page, name)
    expect(page.locator(".line mark").first).to_have_text(f"cut {'very ' * 20}{LONG}")
    expect(page.locator(".plot")).to_contain_text("Per million pairs in a")
    expect(page.locator(".counts")).to_contain_text("Per million pairs")
    assert "strip" not in page.locator(".browser figcaption").inner_text()
    scores = page.locator(".terms td").all_inner_texts()
    assert any(re.fullmatch(r"−?0\.00\d\d+", text) for text in scores), scores
    page.click("[data-chart=bars]")
    expect(page.locator(".plot")).to_contain_text(name)
