"""What the report's file holds."""

import random
import re

import polars as pl
import pytest

import spacy_keyness as sk
from spacy_keyness.output.columns import shown_terms

ROLES = ("target", "reference")


def terms_in(content):
    """Each term's comparison, its row, and its use on each side."""
    for comparison in content["comparisons"]:
        for table in comparison["tables"]:
            for row, uses in zip(table["rows"], table["uses"], strict=True):
                yield comparison, dict(zip(content["columns"], row, strict=True)), uses


def assert_counts_have_lines(content):
    found = list(terms_in(content))
    assert found
    for _, row, uses in found:
        for role, use in zip(ROLES, uses, strict=True):
            assert (0 < len(use.get("lines", [])) <= row[role]) == (row[role] > 0), row


def test_the_figures_are_those_of_keywords(party_report, parties, content_of):
    every = {row["term"]: row for row in sk.keywords(*parties, top=0).table.iter_rows(named=True)}
    rows = {row["term"]: row for _, row, _ in terms_in(content_of(party_report))}
    assert len(rows) > 1_500
    for term, row in rows.items():
        for name in ("form", "target", "reference", "target_docs", "significant"):
            assert row[name] == every[term][name]
        for name in ("score", "log_ratio", "q"):
            assert row[name] == pytest.approx(every[term][name], rel=1e-5)
    assert {term for term, row in every.items() if row["significant"]} <= rows.keys()


def test_the_commonest_words_are_there_and_lesser_terms_have_one_line(
    party_report, sotu, content_of
):
    words = content_of(party_report)["comparisons"][0]["tables"][0]
    commonest = sk.freq(sotu, terms="words", top=1_000).table["term"]
    assert set(commonest) <= {row[0] for row in words["rows"]}
    lines = [max(len(use.get("lines", [])) for use in uses) for uses in words["uses"]]
    assert (lines[0], lines[100], lines[-1]) == (8, 4, 1)


def test_every_count_has_lines_and_a_trend_that_adds_up(party_report, content_of):
    content = content_of(party_report)
    assert_counts_have_lines(content)
    for _, row, uses in terms_in(content):
        assert [sum(use["trend"]["counts"]) for use in uses] == [row[role] for role in ROLES]
    for _, _, uses in terms_in(content):
        for folder, use in zip(("democratic/", "republican/"), uses, strict=True):
            assert all(content["sources"][at].startswith(folder) for at, *_ in use.get("lines", []))


def test_collocates_and_intervals_are_those_of_their_commands(party_report, sotu, content_of):
    content = content_of(party_report)
    uses = next(uses for _, row, uses in terms_in(content) if row["term"] == "terrorist")
    near = sk.collocates(sotu.where(party="Republican"), "terrorist", top=8, min_count=3).table
    assert uses[1]["collocates"] == list(
        map(list, zip(shown_terms(near, "lemma"), near["count"], strict=True))
    )
    trend = sk.trend(sotu, "terrorist", by="party").table.filter(group="Republican")
    assert content["periods"] == trend["period"].to_list()
    assert uses[1]["trend"]["high"] == pytest.approx(trend["high"].fill_null(0).to_list(), rel=0.01)


def test_the_command_names_no_local_path_and_can_leave_out_excerpts(keyness, tmp_path):
    private = tmp_path / "private-folder"
    for side, text in (("cats", "The cat sat on my velvet mat."), ("dogs", "The dog sat outside.")):
        (private / side).mkdir(parents=True)
        (private / side / "diary-entry.txt").write_text(text)
    (private / "cats" / "holiday-photo.jpg").write_bytes(b"\xff\xd8\xff")
    (private / "stops.txt").write_text("the\n")
    page = tmp_path / "report.html"
    command = ("report", private / "cats", private / "dogs", "--stopwords", private / "stops.txt")

    outcome = keyness(*command, "-o", page)
    assert (outcome.status, outcome.out) == (0, "")
    assert "holiday-photo.jpg" in outcome.err
    assert "holds excerpts" in outcome.err
    text = page.read_text("utf-8")
    assert all(kept in text for kept in ("my velvet mat", "diary-entry.txt", "stops.txt"))
    assert not any(secret in text for secret in (tmp_path.name, "private-folder", "holiday-photo"))

    assert "holds excerpts" not in keyness(*command, "-o", page, "--no-excerpts").err
    text = page.read_text("utf-8")
    assert "This page holds no excerpts" in text
    assert not any(secret in text for secret in ("my velvet", "sat on", "dog sat", "diary-entry"))


def test_without_excerpts_rare_wording_stays_out_of_a_small_corpus(nouns, tmp_path):
    documents = [["my", "velvet", "mat"], ["good", "dog"] * 5]
    corpus, page = nouns(documents, [{"id": "diary"}, {"id": "log"}]), tmp_path / "report.html"
    options = {"by": "id", "terms": "ngrams", "excerpts": False, "output": page}
    assert sk.report(corpus, **options).table["term"].to_list() == ["good dog"]
    text = page.read_text("utf-8")
    assert "velvet" not in text
    assert "diary" in text and "named only where it is a side or a group" in text
    assert "my velvet" in sk.report(corpus, min_count=1, **options).table["term"]


def test_names_that_are_absolute_paths_lose_their_folders(nouns, tmp_path):
    names = ["/home/ann/secret plans/a.txt", "C:\\Users\\ann\\secret\\b.txt", "/home/ann/secret/c"]
    corpus = nouns([["one"], ["two"], ["three"]], [{"id": name} for name in names])
    for options in ({"by": "id"}, {"where": {"id": names[0]}}):
        sk.report(corpus, output=tmp_path / "report.html", **options)
        text = (tmp_path / "report.html").read_text("utf-8")
        assert "b.txt" in text
        assert not re.search("secret|/home/ann", text)


def test_two_groups_are_one_comparison_and_untagged_text_has_words_alone(tmp_path, content_of):
    texts = ["red red fish", "blue fish fish"]
    corpus = sk.Corpus.from_texts(texts, [{"kind": "x"}, {"kind": "y"}], tags=False)
    result = sk.report(corpus, by="kind", output=tmp_path / "report.html")
    content = content_of(tmp_path / "report.html")
    (comparison,) = content["comparisons"]
    assert [side["name"] for side in comparison["sides"]] == ["x", "y"]
    assert [table["kind"] for table in comparison["tables"]] == ["words"]
    assert result.table.select("term", *ROLES).rows() == [
        ("red", 2, 0),
        ("fish", 1, 2),
        ("blue", 0, 1),
    ]
    assert "red" in repr(result)
    assert_counts_have_lines(content)


@pytest.mark.parametrize(
    "options",
    [
        {"terms": "ngrams", "n": "2-4", "skip_function_words": True},
        {"hyphens": "keep", "attr": "text", "measure": "odds_ratio"},
        {"attr": "pos", "measure": "fightin", "period": "day"},
        {"attr": "stem", "fold_nested": True, "test": "none"},
    ],
)
def test_other_ways_of_counting_have_their_lines_too(sotu, options, tmp_path, content_of):
    recent = sotu.where("year>=2018", "year<=2022")
    sk.report(recent, where="party=Democratic", output=tmp_path / "report.html", **options)
    assert_counts_have_lines(content_of(tmp_path / "report.html"))


def test_a_word_with_a_space_in_it_has_its_lines(nouns, tmp_path, content_of):
    corpus = nouns([["500 000", "euros", "nets"], ["euros", "bruts"]], [{"id": "a"}, {"id": "b"}])
    result = sk.report(corpus, where="id=a", output=tmp_path / "report.html")
    assert "500 000 euros" in result.table["term"]
    assert_counts_have_lines(content_of(tmp_path / "report.html"))


def test_texts_that_swell_in_a_page_and_many_groups_stay_under_5_mb(nouns, tmp_path, content_of):
    rng = random.Random(0)
    words = [f"{number}{'<' * 90}" for number in range(400)]
    fields = [{"id": "<" * 200 + str(n), "kind": f"{n:02}{'&' * 200}"} for n in range(30)]
    corpus = nouns([rng.choices(words, k=200 + n) for n in range(30)], fields)
    path = tmp_path / "report.html"
    result = sk.report(corpus, by="kind", min_count=1, test="none", output=path)
    assert path.stat().st_size == result.meta["report"]["bytes"] < 5_000_000
    assert "All but the 24 largest of 30 groups" in path.read_text("utf-8")
    assert result.table["group"].unique().sort().str.head(2).cast(pl.Int64).to_list() == [
        *range(6, 30)
    ]
    assert_counts_have_lines(content_of(path))


def test_the_end_of_the_ranking_is_in_its_card_though_it_could_be_chance(nouns, tmp_path):
    rng, documents = random.Random(0), []
    for at in range(24):
        words = [f"f{rng.randrange(60)}" for _ in range(900)] + ["burst"] * 200 * (at == 12)
        words += [f"w{rng.randrange(60)}" for _ in range(200 * (at >= 12))]
        documents.append(rng.sample(words, len(words)))
    corpus = nouns(documents, [{"side": "ab"[at >= 12]} for at in range(24)])
    sk.report(corpus, by="side", terms="words", output=tmp_path / "page.html")
    card = re.search(
        "card side-1.*?</article>", (tmp_path / "page.html").read_text("utf-8"), re.DOTALL
    )
    terms = re.findall('class="term( unsure)?".*?<bdi>(.*?)<', card[0])
    assert [name for unsure, name in terms if unsure] == ["burst"] and len(terms) == 12


def test_the_methods_give_the_settings_and_versions(party_report, parties):
    methods = re.search(r'id="paragraph".*?>(.*?)</p>', party_report.read_text("utf-8"))[1]
    for fact in (
        f"{parties[1].words:,} words",
        f"spacy-keyness {sk.__version__}",
        "en_core_web_sm 3.",
        "at least 5 times",
        "Dunning 1993",
        "shuffled whole documents",
        "q ≤ 0.05",
    ):
        assert fact in methods


def test_bad_requests_are_refused_before_any_work(keyness, tmp_path):
    text = tmp_path / "text.html"
    text.write_text("<p>Some words.</p>")
    missing, page = tmp_path / "missing", tmp_path / "report.html"
    assert keyness("report", missing, "-o", tmp_path / "r.csv").is_one_line_error(".html")
    assert keyness("report", missing).is_one_line_error("--output")
    assert keyness("report", missing, "-o", page, "--period", "era").is_one_line_error("--period")
    with pytest.raises(sk.OptionError, match="would be lost"):
        sk.report(text, output=text)
    with pytest.raises(sk.InputError, match="has a date"):
        sk.report(["a b"], ["b c"], period="year", tags=False, output=page)
    assert not page.exists()
