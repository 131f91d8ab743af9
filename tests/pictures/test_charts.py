"""The charts, judged by what is drawn."""

import itertools
import math
import pickle
from xml.etree import ElementTree

import altair as alt
import numpy as np
import polars as pl
import pytest
import vl_convert

import spacy_keyness as sk
from spacy_keyness.output.charts.bars import bar_panel, bar_rows
from spacy_keyness.output.charts.placing import place_labels
from spacy_keyness.output.charts.style import FONT_SIZE, data, text_width

SVG = "{http://www.w3.org/2000/svg}"


def drawn(chart):
    """The chart's SVG, once Altair has checked it against Vega-Lite's schema."""
    return ElementTree.fromstring(vl_convert.vegalite_to_svg(chart.to_dict(), allowed_base_urls=[]))


def texts(svg):
    return ["".join(text.itertext()).replace("\u2060", "") for text in svg.iter(f"{SVG}text")]


def marks(svg, kind):
    groups = (g for g in svg.iter(f"{SVG}g") if f"mark-{kind} role-mark" in g.get("class", ""))
    return [mark for group in groups for mark in group]


@pytest.mark.parametrize("width", [150, 340])
@pytest.mark.parametrize("ends", [(-843, 426), (-3, 190), (-0.9, 0.2), (-21, 33)])
def test_bars_have_a_scale_on_both_sides_of_zero(ends, width):
    rows = bar_rows(pl.Series(["a", "b"]), pl.Series(ends), "key")
    svg = drawn(bar_panel(data(rows), "score", {"key": "black"}, width))
    (labels,) = (g for g in svg.iter(f"{SVG}g") if "role-axis-label" in g.get("class", ""))
    shown = [it.text for it in labels if it.get("opacity") != "0"]
    ticks = [float(text.replace("−", "-").replace(",", "")) for text in shown]
    assert min(ticks) < 0 < max(ticks)


def test_bars_show_both_ends_and_set_apart_what_is_not_significant(parties):
    result, under = (
        sk.keywords(*parties, terms="words", alpha=0.005, under=under) for under in (False, True)
    )
    both = result.table.vstack(under.table).sort("score", descending=True).rows(named=True)
    svg = drawn(result.plot())
    names = [{"men": "man"}.get(row["form"], row["form"]) for row in both]
    assert [text for text in texts(svg) if text in names] == names
    assert [bar.get("fill") for bar in marks(svg, "rect")] == [
        "#B4B9BF" if not row["significant"] else "#0072B2" if row["score"] > 0 else "#D55E00"
        for row in both
    ]
    assert not all(row["significant"] for row in both)
    assert "Log-likelihood G²" in texts(svg)
    assert texts(drawn(pickle.loads(pickle.dumps(result)).plot())) == texts(svg)


@pytest.mark.parametrize(
    ("name", "measure"), [("rates", "g2"), ("funnel", "g2"), ("funnel", "fightin")]
)
def test_each_label_is_joined_to_its_own_point(parties, name, measure):
    chart = sk.keywords(*parties, terms="words", measure=measure).plot(name)
    spec = chart.to_dict()
    points, names = (
        next(rows for rows in spec["datasets"].values() if field in rows[0])
        for field in ("key", "x1")
    )
    assert len(points) >= 2_000
    assert len(names) >= 15
    circles = marks(drawn(chart), "symbol")[2:]
    places = [
        (point["name"], place_of(circle)) for point, circle in zip(points, circles, strict=True)
    ]
    for label in names:
        assert (label["name"], pytest.approx([label["x1"], label["y1"]], abs=0.2)) in places


@pytest.mark.parametrize("seed", range(5))
def test_labels_stay_in_the_frame_and_never_overlap(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(150, 50, (300, 2)).clip(0, 300)
    wanted = [(number, "宽w"[number % 2] * int(rng.integers(1, 9))) for number in range(60)]
    boxes = []
    for label in place_labels(points, wanted, 300, 300):
        width = text_width(label["name"])
        left = label["x"] - width * {"left": 0, "center": 0.5, "right": 1}[label["align"]]
        boxes.append((left, left + width, label["y"] - FONT_SIZE / 2, label["y"] + FONT_SIZE / 2))
    assert len(boxes) > 10
    assert np.min(boxes) >= 0 and np.max(boxes) <= 300
    for one, other in itertools.combinations(boxes, 2):
        assert one[1] <= other[0] or other[1] <= one[0] or one[3] <= other[2] or other[3] <= one[2]


def test_a_period_with_no_text_breaks_the_line(nouns):
    years = (2001, 2002, 2004, 2005, 2007)
    corpus = nouns([["tax", "cut"]] * 5, [{"date": f"{year}-01-01"} for year in years])
    svg = drawn(sk.trend(corpus, "tax", period="year").plot())
    (line,) = marks(svg, "line")
    assert line.get("d").count("M") == 3
    assert len(marks(svg, "rule")) == 5
    assert "2003" in texts(svg)


def place_of(mark):
    return [float(at) for at in mark.get("transform")[10:-1].split(",")]


def test_an_interval_that_is_cut_off_ends_in_an_arrowhead_at_the_frame(nouns):
    documents = [["tax"] * 50 + ["cut"] * 450] * 8 + [["cut"] * 5]
    fields = [{"date": f"{2001 + number // 8}-01-01"} for number in range(9)]
    result = sk.trend(nouns(documents, fields), "tax", period="year")
    assert (result.table["high"] > 2 * result.table["pm"].max()).to_list() == [False, True]
    svg = drawn(result.plot())
    arrowhead, peak, zero = map(place_of, marks(svg, "symbol"))
    assert arrowhead == pytest.approx([zero[0], 0], abs=0.01)
    assert 0 < peak[1] < zero[1] / 3
    assert not marks(svg, "area")


@pytest.mark.parametrize("order", [1, -1])
def test_zero_counts_lie_in_a_strip_on_their_own_side_of_the_diagonal(order):
    small, large = {"the": 90, "star": 10}, {"the": 90_000, "unto": 6, "moon": 4_000}
    chart = sk.keywords(*(small, large)[::order], top=0).plot("rates")
    points, strips = (
        next(rows for rows in chart.to_dict()["datasets"].values() if field in rows[0])
        for field in ("key", "right")
    )
    higher = {point["name"] for point in points if order * (point["y"] - point["x"]) > 0}
    assert higher == {"star"}
    svg = drawn(chart)
    assert texts(svg).count("0") == 2
    for point, circle in zip(points, marks(svg, "symbol")[2:], strict=True):
        x, y = place_of(circle)
        is_inside = any(x < strip["right"] and y > strip["top"] for strip in strips)
        assert is_inside == (point["name"] != "the")


def test_infinite_scores_are_marked_and_ratios_diverge_from_one():
    sides = {"star": 90, "moon": 40, "the": 500}, {"unto": 70, "the": 520, "moon": 2}
    result = sk.keywords(*sides, measure="percent_diff")
    assert texts(drawn(result.plot())).count("∞") == 1
    assert {"star", "unto"} <= set(texts(drawn(result.plot("funnel"))))

    result = sk.keywords(*sides, measure="simple_maths", top=0)
    bars = next(rows for rows in result.plot().to_dict()["datasets"].values() if "value" in rows[0])
    assert [bar["value"] for bar in bars] == pytest.approx([*map(math.log2, result.table["score"])])


@pytest.mark.parametrize(
    ("make", "name", "expected"),
    [
        (
            lambda c: sk.keywords(c, by="president", top=3, terms="words"),
            None,
            "Barack Obama: words",
        ),
        (lambda c: sk.keywords(c, where="year<2000", lockwords=True), None, "Words (20 of"),
        (lambda c: sk.keywords(c.where(year=2002), measure="g2"), None, "Cohesion (G²)"),
        (lambda c: sk.keywords(c.where(year=2002)), "funnel", "Termhood"),
        (lambda c: sk.keywords(c, where="year=2002", top=0, terms="words"), "rates", "terror"),
        (sk.freq, None, "Occurrences"),
        (lambda c: sk.freq(c, dictionary={"war": ["army"]}), None, "Themes"),
        (lambda c: sk.freq(c, terms="ngrams", n=2), None, "N-grams"),
        (sk.freq, "dispersion", "Gries's DP"),
        (sk.collocations, None, "health care"),
        (sk.info, None, "president"),
        (lambda c: sk.context(c, "tax"), None, "Contexts of “tax”"),
        (lambda c: sk.kwic(c, "Iraq"), None, "republican"),
        (lambda c: sk.collocates(c, "tax"), None, "credit"),
        (lambda c: sk.collocates(c, "tax", left=0, right=2), "positions", "R2"),
        (lambda c: sk.collocates(c, "tax", by="party"), None, "relief"),
        (lambda c: sk.trend(c, "Iraq", "jobs", by="party"), None, "Republican"),
        (lambda c: sk.trend(c, top=1, terms="words"), None, "Rising: "),
        (lambda c: sk.profile(c, by="party"), None, "Vocabulary growth"),
        (sk.profile, "zipf", "α = -1."),
        (lambda c: sk.collocates(c, "zebra"), None, "Nothing to draw."),
        (lambda c: sk.kwic(c, "zebra"), None, "0 occurrences"),
        (lambda c: sk.keywords({"a": 5}, {"a": 5}), None, "No term differs."),
        (lambda c: sk.keywords({"a": 5}, {"a": 5}), "rates", "Per million words"),
        (lambda c: sk.profile({"a": 1}), None, "Zipf's curve"),
    ],
)
def test_every_result_has_a_chart(sotu, make, name, expected):
    svg = drawn(make(sotu).plot(name))
    assert any(expected in text for text in texts(svg))
    assert "NaN" not in ElementTree.tostring(svg, "unicode")


def test_markup_is_drawn_as_text(marked_up, markup):
    shown = [*markup[:-1], "\\x1b[31mred: words"]
    odd = marked_up.where(folder=[markup[0], *markup[5:8]])
    for result, expected in (
        (sk.keywords(marked_up, by="folder", terms="words", top=1), shown),
        (sk.freq(marked_up, terms="words"), markup[:-1]),
        (sk.trend(odd, "plain", by="folder"), markup[5:8]),
        (sk.kwic(odd, "plain"), markup[5:8]),
        (sk.profile(odd, by="folder"), markup[5:8]),
    ):
        chart = result.plot()
        svg = drawn(chart)
        assert set(expected) <= set(texts(svg))
        assert {node.tag.removeprefix(SVG) for node in svg.iter()} <= {
            *("svg", "g", "rect", "path", "line", "text", "tspan")
        }
        # Altair's own page for a notebook does not escape what it is given.
        assert "</script><script>" not in chart.to_html()
        assert "<!--" not in chart.to_html()


def test_charts_can_be_combined(sotu):
    together = sk.freq(sotu, terms="words").plot() | sk.collocations(sotu).plot()
    assert {"the", "health care"} <= set(texts(drawn(together)))


def test_plot_writes_each_kind_of_file(keyness, tmp_path):
    words = tmp_path / "words.tsv"
    words.write_text("科技\t30\nécole\t20\nword\t10\n", encoding="utf-8")
    for suffix, start in (("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<svg")):
        path = tmp_path / f"chart.{suffix}"
        assert keyness("freq", words, "--plot", path).status == 0
        assert path.read_bytes().startswith(start)
    assert "科技" in texts(ElementTree.parse(path).getroot())


def test_unknown_files_and_charts_are_refused(keyness, tmp_path):
    assert keyness("freq", tmp_path, "--plot", "chart.gif").is_one_line_error(".png")
    with pytest.raises(sk.OptionError, match="Did you mean 'funnel'"):
        sk.keywords({"a": 5}, {"b": 5}).plot("funel")
    with pytest.raises(sk.InputError, match="no chart"):
        sk.cache().plot()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"where": "party=Democratic", "within": "decade"}, ", within decade"),
        ({"along": "year", "within": "party"}, ", along year, within party"),
    ],
)
def test_a_chart_names_its_controls(sotu, options, said):
    chart = sk.keywords(sotu, terms="words", top=3, **options).plot()
    assert said in " ".join(texts(drawn(chart)))


def colours_in(spec):
    """Each key's colours, and each panel's first colour under its title."""
    found = {}
    for panel in spec.get("concat", [spec]):
        if "concat" in panel:
            found |= colours_in(panel)
        for layer in panel.get("layer", [panel]):
            if scale := layer.get("encoding", {}).get("color", {}).get("scale"):
                found |= dict(zip(scale["domain"], scale["range"], strict=True))
                found.setdefault(panel.get("title", {}).get("text"), scale["range"][0])
    return found


def test_a_group_has_one_colour_in_every_analysis(nouns):
    """Of nine groups, the first is the smallest, and the second never uses the term."""
    fields = [{"who": f"g{at // 2}", "date": f"200{at % 2}-01-01"} for at in range(18)]
    words = [["cut" if at // 2 == 1 else "tax", f"w{at // 2}", "x"] * (9 + at) for at in range(18)]
    corpus = nouns(words, fields)
    for result, name in (
        (sk.keywords(corpus, by="who", terms="words"), "More in g4"),
        (sk.collocates(corpus, "tax", by="who"), "g4"),
        (sk.trend(corpus, "tax", by="who"), "g4"),
    ):
        with alt.utils.schemapi.debug_mode(False):
            assert colours_in(result.plot().to_dict(validate=False))[name] == "#009E73"


def test_a_chart_speaks_of_a_strip_only_if_it_has_one():
    for other, has_strip in (({"a": 9, "b": 5}, False), ({"a": 9}, True)):
        title = sk.keywords({"a": 5, "b": 9}, other).plot("rates").title
        assert ("strip" in " ".join(title.subtitle)) == has_strip


def test_a_chart_draws_in_a_notebook_with_no_network():
    chart = sk.freq({"tax": 5}).plot().properties(title="Mine")
    (svg,) = chart._repr_mimebundle_().values()
    assert {"Mine", "tax"} <= set(texts(ElementTree.fromstring(svg)))
    assert alt.renderers.active == "default"
    assert "text/html" in alt.Chart().mark_point()._repr_mimebundle_()
    with alt.renderers.enable("json"):
        assert "application/json" in chart._repr_mimebundle_()[0]


def test_vega_is_bundled_once_and_again_if_its_file_is_damaged(tmp_path, monkeypatch):
    from spacy_keyness.output.charts.page import vega_script

    made = iter(["first", "second"])
    monkeypatch.setenv("KEYNESS_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(vl_convert, "javascript_bundle", lambda: next(made))
    assert all(vega_script.__wrapped__().endswith("first") for _ in range(2))
    (kept,) = tmp_path.iterdir()
    kept.write_bytes(kept.read_bytes()[:-3])
    assert vega_script.__wrapped__().endswith("second")
