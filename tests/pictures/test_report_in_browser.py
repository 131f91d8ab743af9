"""The report, used as a reader uses it."""

import csv
from pathlib import Path

import pytest

import spacy_keyness as sk

expect = pytest.importorskip("playwright.sync_api").expect


def column(page, number):
    return page.locator(f".terms tbody td:nth-child({number})").all_inner_texts()


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return Path(download.value.path()).read_text("utf-8-sig")


def test_it_opens_on_the_answer_and_a_term_there_leads_to_its_lines(visit, party_report, parties):
    page = visit(party_report, ready="body[data-state=complete]")
    for card, side, other in zip(page.locator(".card").all(), parties, parties[::-1], strict=True):
        expect(card).to_contain_text(f"{side.words:,} words in {len(side)} documents")
        best = sk.keywords(side, other, significant=True, top=1).table["form"].to_list()
        assert card.locator("li:first-child bdi").all_inner_texts() == best
    expect(page.locator("#excerpts")).to_have_text("This page holds excerpts of the texts.")
    expect(page.locator(".curve svg")).to_have_count(4)

    page.locator(".card.side-1 ol").last.locator("button").first.click()
    expect(page.locator(".chosen-term")).to_have_text(best[1])
    expect(page.locator(".verdict")).to_contain_text("The difference is significant.")
    expect(page.locator(".lines.side-1 .line").first).to_be_in_viewport()


def test_searching_and_reading_the_concordance(visit, party_report, parties):
    page = visit(party_report)
    page.fill(".search", "Health-Care")
    expect(page.locator(".chosen-term")).to_have_text("health care")
    assert all("health care" in name.lower().replace("-", " ") for name in column(page, 1))

    rings = page.locator(".plot .rings_marks")
    expect(rings.locator("path")).to_have_count(len(column(page, 1)) + 1)
    expect(rings).to_have_css("opacity", "1")

    texts = " ".join(page.locator(".lines .line").all_text_contents())
    for number, side in enumerate(parties):
        found = sk.kwic(side, "health care", top=0)
        cells = page.locator(f".counts .side-{number} td").all_inner_texts()
        assert cells[0] == f"{found.meta['hits']:,}"
        assert cells[2] == f"{found.meta['hit_docs']} of {len(side)}"
        line = page.locator(f".lines.side-{number} .line").first
        expect(line.locator("cite")).to_be_hidden()
        line.click()
        before, source = line.locator(".before").inner_text(), line.locator("cite").inner_text()
        assert any(
            left.endswith(before.strip("… ")) and source.startswith(doc)
            for doc, left in found.table.select("doc", "left").iter_rows()
        )
    assert "health care" in texts
    expect(page.locator(".trend svg")).to_contain_text("Per million words")
    expect(page.locator(".collocates .side-0")).to_contain_text("reform")

    # Phrases hold these too, and their table is open.
    for typed, name in (("taxes", "tax"), ("health cares", "health care"), ("Iraq", "Iraq")):
        page.fill(".search", typed)
        page.keyboard.press("Enter")
        expect(page.locator(".chosen-term")).to_have_text(name)
    page.fill(".search", "fought")
    expect(page.locator(".chosen-term")).to_have_text("fight")

    page.fill(".search", "zzzz")
    expect(page.locator(".missing")).to_contain_text("Not among the terms of this page.")
    expect(page.locator(".detail")).to_be_hidden()
    page.fill(".search", "")
    expect(page.locator(".missing")).to_be_hidden()
    expect(page.locator(".detail")).to_be_visible()


def test_sorting_filtering_and_choosing_a_row(visit, party_report):
    page = visit(party_report)
    header = page.locator(".terms th[data-column=reference]")
    for order in ("descending", "ascending"):
        header.locator("button").click()
        expect(header).to_have_attribute("aria-sort", order)
        counts = [int(text.replace(",", "")) for text in column(page, 3)]
        assert counts == sorted(counts, reverse=order == "descending")
    assert counts[0] == 0

    page.locator(".terms tbody tr").nth(2).click()
    expect(page.locator(".chosen-term")).to_have_text(column(page, 1)[2])
    expect(page.locator(".verdict")).to_contain_text("never in party=Republican")

    page.check(".significant")
    page.select_option(".pattern", "NOUN")
    rows = list(csv.DictReader(downloaded(page, ".save-table").splitlines()))
    assert {(row["pattern"], row["significant"]) for row in rows} == {("NOUN", "true")}
    assert [row["form"] for row in rows[:10]] == column(page, 1)[:10]
    expect(page.locator(".plot .mark-symbol.role-mark").nth(1).locator("path")).to_have_count(
        len(rows)
    )


@pytest.mark.parametrize("width", [1366, 375])
def test_choosing_a_point(visit, party_report, width):
    page = visit(party_report, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    points = page.locator(".plot .mark-symbol.role-mark").nth(1).locator("path")
    for chart, axis in (("rates", "y"), ("funnel", "x")):
        page.click(f"[data-chart={chart}]")
        expect(page.locator(".plot svg")).to_contain_text("Per m" if axis == "y" else "both sides")
        page.locator(".plot").scroll_into_view_if_needed()
        boxes = points.evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
        # The commonest word is the highest in one chart, and the rightmost in the other.
        box = max(boxes, key=lambda box: -box["y"] if axis == "y" else box["x"])
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator(".chosen-term")).to_have_text("the")
        expect(page.locator(".chosen-term")).to_be_in_viewport()
        expect(page.locator(".terms [aria-current] td").first).to_have_text("the")
        page.fill(".search", "college")
        page.fill(".search", "")

    page.click("[data-chart=bars]")
    expect(page.locator(".plot .mark-rect.role-mark path")).to_have_count(20)
    page.locator(".plot .mark-rect.role-mark path").first.click()
    expect(page.locator(".chosen-term")).to_have_text(column(page, 1)[0])
    assert downloaded(page, ".save-chart").startswith("<svg")


def test_terms_that_are_left_out_still_fill_the_middle_of_the_chart(visit, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_keyness.reporting.listings.MOST_TERMS", 30)
    counts = [
        {f"w{a}x{b}": (a, b)[side] for a in range(5, 15) for b in range(5, 15)} for side in (0, 1)
    ]
    result = sk.report(*counts, terms="words", output=tmp_path / "cut.html")
    assert len(result.table) == 30
    page = visit(tmp_path / "cut.html")
    points = page.locator(".plot .mark-symbol.role-mark").nth(1).locator("path")
    expect(points).to_have_count(40)
    expect(page.locator(".browser figcaption")).to_contain_text("no room for")


def test_a_phrase_with_no_room_still_has_its_count(visit, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_keyness.reporting.listings.MOST_TERMS", 10)
    texts = [
        " ".join(
            f"They saw a {colour} {thing}." * (2 + (colour < "g") * side * 3 + (thing == "car") * 4)
            for colour in ("black", "blue", "green", "red")
            for thing in ("car", "house", "door")
        ).replace(".They", ". They")
        for side in (0, 1)
    ]
    result = sk.report(texts[:1], texts[1:], min_count=1, output=tmp_path / "cut.html")
    phrase = min({"red door", "red house", "green door", "green house"} - {*result.table["term"]})
    page = visit(tmp_path / "cut.html")
    page.get_by_label("Search the terms").fill(phrase)
    expect(page.locator(".missing")).to_contain_text(f"“{phrase}” occurs 2 times")


def test_by_keyboard_alone(visit, party_report):
    page = visit(party_report)
    keys = page.keyboard
    keys.press("/")
    keys.type("work")
    keys.press("Enter")
    expect(page.locator(".chosen-term")).to_have_text("work")
    keys.press("Home")
    keys.press("ArrowDown")
    expect(page.locator(".chosen-term")).to_have_text(column(page, 1)[1])
    keys.press("ArrowUp")
    keys.press("Tab")
    keys.press("ArrowDown")
    keys.press("Enter")
    expect(page.locator(".lines .line").nth(1).locator("cite")).to_be_visible()

    keys.press("/")
    keys.press("Backspace")
    keys.press("ArrowDown")
    keys.press("End")
    last = page.locator(".terms tbody tr").last
    expect(last.locator("button")).to_be_focused()
    assert last.locator("td").nth(4).inner_text().startswith("−")
    for key in ("Shift+Tab", "Enter"):
        keys.press(key)
    expect(page.locator(".terms [aria-sort]")).to_have_attribute("data-column", "q")


def test_markup_in_texts_names_and_fields_stays_text(visit, marked_up, markup, tmp_path):
    path = tmp_path / "groups.html"
    sk.report(marked_up, by="folder", title="<b>{{ 1 + 1 }}</b>", output=path)
    page = visit(path, ready="body[data-state=complete]")
    shown = [text.replace("\x1b", "\\x1b") for text in markup]
    expect(page.locator("h1")).to_have_text("<b>{{ 1 + 1 }}</b>")
    assert sorted(page.locator(".card h2").all_inner_texts()) == sorted(shown)
    for text in markup[:2] + markup[5:-1]:
        page.select_option(".group", label=text)
        expect(page.locator(".chosen-term")).to_have_text(text)
        expect(page.locator(".lines mark").first).to_have_text(text)
        expect(page.locator(".lines cite").first).to_contain_text(f"{text}200")
        assert text in page.locator(".plot").text_content().replace("\u2060", "")
    assert page.locator("img, b, main script").count() == 0
    assert "\x1b" not in path.read_text("utf-8").split('<script type="module">')[0]

    rows = list(csv.DictReader(downloaded(page, ".save-table").splitlines()))
    assert {row["group"] for row in rows} == {"'=cmd|'a'!b1"}
    assert {row["term"] for row in rows} >= {*markup[:8], "'=cmd|'a'!b1"}
    assert min(float(row["score"]) for row in rows) < 0


def test_the_policy_stops_other_scripts_and_requests(browser, party_report):
    page = browser.new_page(offline=True)
    page.goto(party_report.as_uri())
    policy = page.locator("meta[http-equiv]").get_attribute("content")
    assert policy.startswith("default-src 'none';")
    assert "unsafe" not in policy
    added = "document.body.append(Object.assign(document.createElement('script'), {text: 'ran=1'}))"
    page.evaluate(added)
    assert page.evaluate("window.ran") is None
    page.close()


def test_lists_leave_out_what_needs_texts(visit, tmp_path):
    target, reference = {"star": 90, "moon": 40, "the": 500}, {"unto": 70, "the": 520, "moon": 2}
    sk.report(target, reference, measure="percent_diff", output=tmp_path / "lists.html")
    page = visit(tmp_path / "lists.html")
    assert column(page, 5)[0] == "∞"
    expect(page.locator(".verdict")).to_contain_text("90 times")
    expect(page.locator("#excerpts")).to_have_text("This page holds no excerpts of the texts.")
    expect(page.locator(".detail h4:visible")).to_have_count(0)
    assert downloaded(page, ".save-table").splitlines()[1].split(",")[10] == "inf"


def test_general_language_and_a_tiny_text(visit, tmp_path):
    sk.report(["The black cat saw a black cat."], output=tmp_path / "tiny.html")
    page = visit(tmp_path / "tiny.html")
    expect(page.locator(".verdict")).to_contain_text("not tested")
    expect(page.locator(".significant")).to_be_hidden()
    expect(page.locator(".plot svg")).not_to_contain_text("More in")
    page.fill(".search", "black cat")
    expect(page.locator(".lines .line")).to_have_count(2)
    expect(page.locator(".charts button:visible")).to_have_text(["Bars"])
    expect(page.locator(".trend")).to_be_hidden()


def test_against_general_language_labels_claim_only_what_was_compared(visit, tmp_path):
    sk.report(["The black cat saw a black cat."], measure="g2", output=tmp_path / "tiny.html")
    page = visit(tmp_path / "tiny.html")
    expect(page.locator(".plot")).to_contain_text("More in general English")
    page.get_by_role("button", name="Phrases").click()
    expect(page.locator(".plot")).to_contain_text("Cohesion")
    expect(page.locator(".plot")).not_to_contain_text("More in")


def test_a_table_with_no_terms(visit, tmp_path):
    sk.report(["Run, run!"], ["Sit."], output=tmp_path / "bare.html")
    page = visit(tmp_path / "bare.html", ready="body[data-state=complete]")
    page.get_by_role("button", name="Phrases").click()
    expect(page.locator(".terms tbody tr")).to_have_count(0)
    expect(page.locator(".detail")).to_be_hidden()
    page.get_by_role("button", name="Words").click()
    expect(page.locator(".chosen-term")).to_have_text("run")


def test_a_chart_as_a_page_works_offline_and_shows_markup_as_text(
    visit, marked_up, markup, tmp_path
):
    from spacy_keyness.output.charts.saving import save_chart

    sides = (marked_up.where(folder=[text]) for text in (markup[0], markup[5]))
    save_chart(sk.keywords(*sides, terms="words").plot(), tmp_path / "chart.html")
    page = visit(tmp_path / "chart.html", ready="svg .mark-rect.role-mark path")
    page.locator(".mark-rect.role-mark path").first.hover()
    tip = page.locator("#vg-tooltip-element")
    expect(tip).to_be_visible()
    assert markup[0] in tip.inner_text().replace("\u2060", "")
    assert markup[5] in page.locator("svg").text_content()
