"""The server's numbers are the library's, and its commands give them again."""

import io
import shlex
from concurrent.futures import ThreadPoolExecutor

import docx
import polars as pl
import pytest

import spacy_keyness as sk
from spacy_keyness.app.commands import command_line
from spacy_keyness.read.dictionaries import read_dictionary
from spacy_keyness.reporting import explorer

QUESTIONS = [
    ("keywords", {"where": ["party=Democratic", "year>=2000"], "terms": "words", "test": "none"}),
    ("freq", {"terms": "words", "stopwords": ["the", "it's, so"], "mend": False, "top": 9}),
    ("freq", {"terms": "words", "conflate": {"American": "America"}, "top": 30}),
    ("kwic", {"term": "middle-class", "sort": "left", "where": ["president=Barack Obama"]}),
    ("kwic", {"cql": """[word="'s"] "tax.*" """, "count_by": "match"}),
    ("kwic", {"term": "-ism", "near": "$"}),
    ("collocates", {"term": "tax", "left": 1, "right": 0}),
    ("trend", {"term": ["tax", "health care"], "period": "decade"}),
    ("show", {"doc": "2010", "term": "jobs"}),
    ("info", {}),
]


@pytest.mark.parametrize(("analysis", "options"), QUESTIONS)
def test_the_command_gives_the_same_rows(served, keyness, analysis, options):
    answer = served.get(f"{served.start}/{analysis}", o=options, size=5_000).json
    program, name, *words = shlex.split(answer["command"])
    assert (program, name) == ("keyness", analysis)
    assert keyness(name, "--format=json", *words).json["rows"] == answer["rows"]
    assert answer["total"] == len(answer["rows"]) and answer["methods"].startswith("We ")


def test_a_command_is_quoted_for_powershell():
    words = ["keyness", "kwic", r"C:\a b\c.keyness", "it’s $5", "--where", "a=b,c", "--", "-x"]
    expected = r"keyness kwic 'C:\a b\c.keyness' 'it’’s $5' --where 'a=b,c' '--' -x"
    assert command_line(words, windows=True) == expected


@pytest.mark.parametrize(
    "options", [{"sort": "right"}, {"sample": 90, "sort": "date"}, {"top": 85}]
)
def test_pages_are_slices_of_all_lines(served, sotu, options):
    every = sk.kwic(sotu, "tax", **{"top": 0} | options).table.to_dicts()
    last = -(-len(every) // 40)
    for page in (1, 2, last):
        answer = served.get(f"{served.start}/kwic", o={"term": "tax"} | options, page=page, size=40)
        assert answer.json["rows"] == every[40 * page - 40 : 40 * page]
        assert answer.json["total"] == len(every)
    beyond = served.get(f"{served.start}/kwic", o={"term": "tax"} | options, page=999)
    assert "no page 999" in beyond.error


@pytest.mark.parametrize(
    ("options", "is_plain"),
    [
        ({"where": ["party=Democratic"]}, [True, True]),
        ({"by": "president", "where": ["year>2000"]}, [True, True]),
        ({"where": ["party=Democratic", "year>2000"]}, [True, False]),
        ({"containing": ["Iraq"], "unit": "paragraph"}, [False, False]),
    ],
)
def test_a_sides_lines_agree_with_its_row(served, sotu, options, is_plain):
    options |= {"terms": "words", "test": "none"}
    pair = served.get(f"{served.start}/explorer", o=options).json["sides"][0]
    row = sk.keywords(sotu, top=0, **options).table.filter(term="people").row(0, named=True)
    assert ["side" not in side["o"] for side in pair] == is_plain
    for side, count in zip(pair, (row["target"], row["reference"]), strict=True):
        lines = served.get(
            f"api/corpora/{side['corpus']}/kwic", o=side["o"] | {"term": "term=people"}
        )
        assert lines.json["total"] == count


def test_a_side_can_be_compared_in_its_turn(served, sotu):
    def rest(of, **more):
        whence = {"of": served.start.rpartition("/")[2], "group": None, "index": 1}
        return {"side": whence | {"o": {"where": of, **more}}}

    side = rest("year<2005", **rest("party=Democratic"))
    lines = served.get(f"{served.start}/kwic", o=side | {"term": "tax"})
    chosen = sotu.where("party=Republican", "year>=2005")
    assert lines.json["total"] == len(sk.kwic(chosen, "tax", top=0).table)


def test_questions_at_once_get_what_they_get_alone(sotu):
    asked = [
        lambda corpus: sk.kwic(corpus, "tax", sort="right", hyphens="keep"),
        lambda corpus: sk.collocates(corpus, "people", attr="lower"),
        lambda corpus: sk.freq(corpus, terms="words", containing="Iraq", unit="sentence"),
        lambda corpus: sk.kwic(corpus, '[pos="ADJ"] "jobs"', count_by="match"),
    ]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda ask: ask(sotu).table, asked * 2))
    assert all(it.equals(ask(sotu).table) for it, ask in zip(together, asked * 2, strict=True))


def test_a_word_table_has_the_rows_of_the_first_page(served):
    file = served.get(f"{served.start}/kwic/download", o={"term": "tax"}, format="docx")
    assert len(docx.Document(io.BytesIO(file.body)).tables[0].rows) == 1 + 50


def test_a_download_has_all_rows(served, sotu):
    file = served.get(f"{served.start}/kwic/download", o={"term": "tax"}, format="csv")
    assert "speeches-kwic.csv" in file.headers["content-disposition"]
    expected = sk.kwic(sotu, "tax", top=0).table["position"]
    assert pl.read_csv(io.BytesIO(file.body))["position"].equals(expected)


def test_themes_are_tested_and_saved_as_a_dictionary(served, sotu, tmp_path):
    themes = {"=money, €": ["tax*", "-ism", "@x"], "war": ["Iraq", "our troops"]}
    listed = [{"name": name, "entries": entries} for name, entries in themes.items()]
    path, before = f"{served.start}/themes", served.get(f"{served.start}/themes").json
    served.ask("PUT", path, {"themes": [*listed, {"name": "empty", "entries": []}]})
    (tmp_path / "themes.csv").write_bytes(served.get(f"{path}/download").body)
    read = read_dictionary(tmp_path / "themes.csv").themes
    assert {name: list(entries) for name, entries in read.items()} == themes
    assert b"\n=" not in (tmp_path / "themes.csv").read_bytes()

    def counts():
        rows = served.get(f"{served.start}/freq", o={"dictionary": True}).json["rows"]
        return {row["term"]: row["count"] for row in rows}

    assert counts() == dict(sk.freq(sotu, dictionary=themes).table["term", "count"].rows())
    served.ask("PUT", path, {"themes": listed[1:]})
    assert list(counts()) == ["war"]
    assert "name of its own" in served.ask("PUT", path, {"themes": listed * 2}).error
    served.ask("PUT", path, before)


def test_of_many_groups_only_the_largest_get_rows(monkeypatch):
    monkeypatch.setattr(explorer, "MOST_GROUPS", 2)
    sizes = {"a": 2, "b": 9, "c": 3, "d": 7}
    rows = [(name, f"the {name}x and the rest " * size) for name, size in sizes.items()]
    frame = pl.DataFrame(rows, ["who", "text"], orient="row")
    corpus = sk.Corpus.from_frame(frame, tags=False, lang="en")
    content, result = explorer.explorer_content(sk.keywords.options(target=corpus, by="who"))
    assert [it["group"] for it in content["comparisons"]] == ["b", "d"]
    every = sk.keywords(corpus, by="who", top=0)
    assert result.table.equals(every.table.filter(pl.col("group").is_in(["b", "d"])))
    assert result.methods == every.methods and "2 largest of 4" in result.meta["notes"][-1]
