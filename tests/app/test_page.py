"""Comparing, following a term, themes and downloads, in a browser."""

import io
import re
from importlib.resources import files
from itertools import combinations

import polars as pl
import pytest
from browsing import DROP, visiting
from serving import Served

import spacy_keyness as sk
from spacy_keyness.corpus.select import matching, parse_conditions


@pytest.fixture(scope="module")
def one_visit(browser, served):
    with visiting(browser, served.url) as visit:
        yield visit


@pytest.fixture
def visit(one_visit):
    """The tests share a page, since loading one takes longer than most of them do."""
    yield one_visit
    troubles, one_visit.troubles[:] = one_visit.troubles[:], []
    assert troubles == []


def hits_shown(visit):
    return int(re.search(r"([\d,]+) hits? in", visit.text(".heading"))[1].replace(",", ""))


def test_a_keyword_leads_to_its_lines_and_a_line_to_its_document(visit, served, sotu):
    visit.page.goto(served.url)
    page = visit.settled()
    assert "/keywords?" in page.url and page.locator(".terms tbody tr").count() > 10

    visit.field("Compare").select_option("parts")
    target = page.get_by_role("group", name="Target")
    target.get_by_label("Field", exact=True).select_option("party")
    target.locator("summary").click()
    target.get_by_role("checkbox", name="Republican").check()
    page.keyboard.press("Escape")
    visit.press("Target: Add a condition")
    target.get_by_label("Field", exact=True).last.select_option("year")
    target.get_by_label("Relation").last.select_option("range")
    visit.field("year: from").fill("1990")
    visit.press("Compare")
    visit.field("Search the terms").fill("tax")
    visit.settled()
    where = ["party=Republican", "year>=1990"]
    row = sk.keywords(sotu, where=where, top=0).table.filter(term="tax").row(0, named=True)
    counts = [row["target"], row["reference"]]
    assert visit.texts(".follow a:first-of-type") == [f"All {count:,} lines" for count in counts]

    # No list of conditions chooses the rest of two.
    visit.follow(f"All {counts[1]:,} lines", ".side-lines.side-1")
    assert hits_shown(visit) == counts[1]
    visit.follow("Collocates")
    assert f"tax: {counts[1]:,} hits" in visit.text(".heading")
    visit.follow("Lines")
    page.locator("nav.switch .side-0").click()
    visit.settled()
    assert hits_shown(visit) == counts[0]

    visit.field("Sort by").select_option("right")
    visit.settled()
    lines = sk.kwic(sotu, "term=tax", where=where, sort="right", top=50).table
    assert [text.strip() for text in visit.texts(".line .after")] == lines["right"].to_list()
    page.locator(".line").nth(7).click()
    visit.settled()
    line, chosen = lines.row(7, named=True), page.locator("mark[aria-current]")
    assert visit.text("h1") == line["doc"]
    assert page.locator("mark").count() == sk.show(sotu, line["doc"], "term=tax").meta["hits"]
    assert chosen.evaluate("it => it.nextSibling.data").strip()[:4] == line["right"][:4]
    assert 0 < chosen.bounding_box()["y"] < 800

    for _ in range(6):
        page.go_back()
        visit.settled()
    page.reload()
    visit.settled()
    assert visit.text(".chosen-term") in ("tax", "taxes")
    assert visit.field("year: from").input_value() == "1990"


@pytest.mark.parametrize(
    ("screen", "choices", "column"),
    [
        ("freq", {"attr": "lower", "page": 2}, "count"),
        ("collocations", {"terms": "ngrams", "n": "4"}, "count"),
        ("counts", {"term": "war", "count_by": "president"}, "hits"),
        ("counts", {"cql": '[lemma="work" & pos="VERB"]', "count_by": "match"}, "hits"),
        ("trend", {"term": "the", "by": "party", "period": "decade"}, "count"),
    ],
)
def test_a_row_leads_to_as_many_lines_as_it_counts(visit, served, screen, choices, column):
    page = visit.open(served.start, screen, **choices)
    table = page.locator(".table").last
    at = table.locator("th").all_text_contents().index(column)
    row = table.locator("tr:has(a)").last
    count = row.locator("td").nth(at).inner_text()
    assert not re.search("--[a-z]", visit.text("main"))
    row.locator("a").click()
    visit.settled()
    assert f"{hits_shown(visit):,}" == count


def test_a_side_keeps_its_colour_in_a_terms_charts(visit, served):
    page = visit.open(served.start, "keywords", where="party=Republican", **{"x.search": "tax"})
    page.locator(".side-lines.side-1 .follow a").first.click()
    visit.settled()
    page.keyboard.press("/")
    assert page.evaluate("() => document.activeElement.selectionEnd") == len("tax")
    bars, colours = page.locator(".chart .mark-rect.role-mark path"), ("#0072B2", "#D55E00")
    visit.follow("Collocates")
    assert bars.first.get_attribute("fill") == colours[1]
    visit.follow("Whole corpus")
    visit.follow("Counts")
    for party, colour in zip(("Republican", "Democratic"), colours, strict=True):
        assert bars.nth(visit.texts("td a").index(party)).get_attribute("fill") == colour


def test_ticked_values_are_the_very_ones_that_are_chosen(visit):
    values = ["a,b", "a", "b", "a and b", "<30", '"a"', 'say "a", b', " a", "a*"]
    choices = [list(ticked) for size in (1, 2) for ticked in combinations(values, size)]
    script = (files("spacy_keyness") / "app/assets/conditions.js").read_text("utf-8")
    script += """
      const fields = [{ name: "f", values: known.map((value) => [value]) }];
      const texts = choices.map((ticked) => condition("f", "=", ticked, known));
      return [texts, conditionRows(texts, fields).map((row) => row.values)];"""
    texts, read = visit.page.evaluate(f"([choices, known]) => {{{script}}}", [choices, values])
    fields = pl.DataFrame({"f": values})
    chosen = [fields.filter(matching(fields, parse_conditions(it)))["f"].to_list() for it in texts]
    assert chosen == read == choices


def test_collocates_are_the_librarys_and_lead_to_their_lines(visit, served, sotu):
    visit.open(served.start, "collocates", term="tax", left=0, right=1)
    rows = sk.collocates(sotu, "tax", left=0, right=1, top=3).table
    assert visit.texts("td:nth-child(3)")[:3] == [f"{count:,}" for count in rows["count"]]
    visit.follow(visit.text("td a"))
    assert hits_shown(visit) == rows["count"][0]


def test_a_sketchs_rows_lead_to_the_lines_of_their_own_side(browser, tmp_path):
    # Shop, year, and how often the price is raised and cut.
    plan = [("a", 2001, 8, 1), ("a", 2002, 4, 2), ("b", 2001, 16, 4), ("b", 2002, 1, 32)]
    frame = pl.DataFrame(
        {"shop": shop, "year": year, "text": "We raised the price. " * up + "I cut the price. " * n}
        for shop, year, up, n in plan
    )
    sk.Corpus.from_frame(frame, text_column="text", parse=True).save(tmp_path / "shops.keyness")
    cases = [
        ({"where": "shop=a", "against": "year=2002"}, 8 + 4, 32),
        ({"against": "year=2002"}, 8 + 16, 2 + 32),
        ({"along": "year", "within": "shop"}, 8 + 16, 2 + 32),
    ]
    with (
        Served(tmp_path / "data", tmp_path / "shops.keyness") as served,
        visiting(browser, served.url) as visit,
    ):
        for sides, raised, cut in cases:
            for verb, count in (("raise", raised), ("cut", cut)):
                visit.open(served.start, "sketch", term="price", **sides)
                visit.follow(verb)
                assert hits_shown(visit) == count


def test_lines_are_searched_paged_and_read_by_keyboard(visit, served, sotu):
    page = visit.open(served.start, "kwic")
    query = '[pos="ADJ"] [lemma="people|nation"]'
    page.keyboard.type(query)
    page.keyboard.press("Enter")
    visit.settled()
    lines = sk.kwic(sotu, query, top=0).table
    assert visit.texts(".line mark") == lines["match"][:50].to_list()

    def tab_to(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            focused = page.locator(":focus")
            assert focused.evaluate("it => getComputedStyle(it).outlineStyle") == "solid"
            if focused.evaluate("(it, selector) => it.matches(selector)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("[data-key=page-Next]")
    page.keyboard.press("Enter")
    visit.settled()
    assert visit.texts(".line mark") == lines["match"][50:100].to_list()
    page.locator(".line").first.focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    visit.settled()
    assert visit.text("mark[aria-current]") == lines["match"][51]
    page.go_back()
    visit.settled()
    assert visit.text(".line:focus mark") == lines["match"][51]


def test_an_error_stands_by_its_cause_and_keeps_the_choices(visit, served):
    visit.open(served.start, "kwic", term="tax", sort="right", window=900)
    assert "Words each side" in visit.text(".faulty + .problem")
    assert "--" not in visit.text("main .problem")
    assert visit.field("Sort by").input_value() == "right"
    visit.field("Words each side").fill("3")
    visit.press("Apply")
    assert not visit.texts("main .problem") and visit.texts(".line")
    visit.expect_refusals()


def test_a_late_answer_leaves_a_newer_view_alone(visit, served):
    page, held = visit.open(served.start, "kwic", term="peace"), []
    page.route(re.compile("slow"), lambda route: held.append(route))
    with page.expect_request(re.compile("slow")):
        visit.field("Search for").fill("slow*")
        page.keyboard.press("Enter")
    visit.field("Search for").fill("freedom")
    page.keyboard.press("Enter")
    visit.settled()
    held[0].continue_()
    page.unroute_all()
    assert {text.lower()[:7] for text in visit.settled().locator("mark").all_inner_texts()} == {
        "freedom"
    }


def test_themes_are_gathered_tested_and_taken_away(visit, served, sotu, tmp_path):
    page = visit.open(served.start, "keywords", where="party=Democratic", **{"x.search": "tax"})
    visit.press("Add tax to a theme")
    page.keyboard.type("money\n")
    page.wait_for_selector(".held")
    visit.follow("Themes")
    visit.field("Add to money").fill("dollar, budget*")
    page.keyboard.press("Enter")
    page.wait_for_selector(".entries li:nth-child(3)")
    visit.press("Remove the theme money")
    visit.press("Undo")
    page.wait_for_selector(".theme")
    visit.settled()

    (tmp_path / "themes.csv").write_bytes(visit.saved("Save as: Dictionary file"))
    given = {"money": ["tax", "dollar", "budget*"]}
    expected, by_file = (
        sk.keywords(sotu, where="party=Democratic", dictionary=it, top=0)
        for it in (given, tmp_path / "themes.csv")
    )
    assert by_file.table.equals(expected.table)
    counts = expected.table.select("target", "reference").row(0)
    assert visit.texts(".follow a:first-of-type") == [f"All {count:,} lines" for count in counts]
    saved = pl.read_csv(io.BytesIO(visit.saved("Save the table: CSV")))
    assert saved.select("target", "reference").row(0) == counts
    assert "keyness keywords" in visit.texts(".command")[0]
    assert visit.texts(".methods")[0].startswith(by_file.methods[:60])
    page.evaluate(DROP, ["more.dic", "%\n1\twar\n%\narmy\t1\n"])
    page.get_by_label("Add to war").wait_for()
    visit.settled()
    served.ask("PUT", f"{served.start}/themes", {"themes": []})


def test_no_screen_is_wider_than_a_phone(visit, served):
    visit.page.set_viewport_size({"width": 390, "height": 800})
    for screen in ("kwic", "sketch", "profile", "texts"):
        page = visit.open(served.start, screen, term="tax")
        assert page.evaluate("() => document.documentElement.scrollWidth") == 390
        assert not re.search("--[a-z]", visit.text("main"))
    page.set_viewport_size({"width": 1280, "height": 800})
