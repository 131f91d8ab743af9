"""From dropped files to a corpus and back to none, in a browser."""

import polars as pl
from browsing import DROP, visiting

MARKUP = "<img/src=x/onerror=alert(1)>"


def test_a_table_is_dropped_tagged_parsed_and_removed(browser, served):
    reviews = [f"😀 They raised the price by {n}. </script>{MARKUP} We like it." for n in range(8)]
    table = pl.DataFrame(
        {
            "praise": reviews,
            "blame": [text.replace("like", "hate") for text in reviews],
            "shop": [MARKUP, "Smith, Jones"] * 4,
        }
    )

    def is_kept():
        return "<b>shops" in [it["name"] for it in served.get("api/state").json["corpora"]]

    with visiting(browser, served.url) as visit:
        page = visit.open()
        page.evaluate(DROP, ["<b>shops.csv", table.write_csv()])
        page.wait_for_selector(".faulty")
        assert "Column of text" in visit.text("main .problem")
        page.get_by_text("More choices").click()
        visit.field("Keep headers and markup").check()
        visit.field("Find lemmas and parts of speech").uncheck()
        visit.field("Column of text").select_option("praise")
        page.wait_for_selector(".preview")
        assert "8 documents" in visit.text(".preview") and MARKUP in visit.text(".preview table")

        page.get_by_role("button", name="Tag the texts").click()
        visit.press("Cancel")
        assert visit.field("Column of text").input_value() == "praise"
        visit.press("Tag the texts")
        visit.follow("Find keywords")
        assert visit.text("#corpus-name") == "<b>shops"
        assert MARKUP in visit.text(".heading")

        visit.follow("Search")
        page.keyboard.type("price\n")
        visit.settled()
        visit.follow("Sketch")
        visit.press("Parse the texts of <b>shops")
        visit.follow("raise")
        assert "8 hits" in visit.text(".heading")
        page.locator(".line").first.click()
        visit.settled()
        assert visit.texts("mark") == ["raised the price"]
        assert visit.texts(".text p") == reviews[:1]
        assert not page.locator("main img, main script, #top b").count()

        visit.open(page.url.split("/")[-2], "keywords", reference=served.start.rpartition("/")[2])
        assert "Only one of the two is parsed" in visit.text(".offer")
        assert not visit.texts("main .problem")
        visit.follow("Compare word forms instead")
        assert page.locator(".terms tbody tr").count()

        page = visit.open()
        visit.press("Remove <b>shops")
        visit.press("Cancel")
        assert is_kept()
        visit.press("Remove <b>shops")
        visit.press("Remove", within="dialog")
        page.get_by_text("<b>shops").first.wait_for(state="detached")
        assert not is_kept()

        page.context.set_offline(True)
        visit.press("Try the demo")
        assert "has stopped" in visit.text("#stopped")
        visit.expect_refusals()
