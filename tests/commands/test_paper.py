"""Tables and charts for a paper, read back by other programs."""

import io
import re
import shutil
import struct
import subprocess
from pathlib import Path

import docx
import pytest
from markdown_it import MarkdownIt

import spacy_keyness as sk
from spacy_keyness.output.charts.saving import spec_of
from spacy_keyness.output.paper import tables
from spacy_keyness.output.paper.latex import latex
from spacy_keyness.output.paper.markdown import markdown
from spacy_keyness.output.paper.word import word
from spacy_keyness.output.view import Column, Passage, Section, View
from spacy_keyness.stats.association import ASSOCIATIONS
from spacy_keyness.stats.measures import LABELS

ROOT = Path(__file__).parents[2]
FABLES = ROOT / "tests" / "released" / "format-2" / "fables.keyness"
CHUNKS = b"IHDR", b"pHYs"
"""In a PNG these start with its width, and its pixels to a metre."""
ODD = [r"\input{x}", "[1]", "*a*", "a|b", "<i>&amp;", "$5_#^~%", "--", '"`a`"', "![a](b)", "1. é"]


def odd_tables(times=1):
    columns = [Column("a_b", ODD * times, "left"), Column("g2", ["-1.50", "inf"])]
    passages = [Passage(text, label=text) for text in ODD]
    sections = [Section(" ".join(ODD), columns), Section("", [], passages=passages)]
    return tables.tables_of(View([" ".join(ODD)], sections))


def word_tables(data):
    found = docx.Document(io.BytesIO(data)).tables
    return [[[cell.text for cell in row.cells] for row in table.rows] for table in found]


@pytest.fixture(scope="module")
def fables():
    return sk.Corpus.read(FABLES)


def test_text_stays_text_in_word():
    (rows,) = word_tables(word(odd_tables()))
    assert rows[:3] == [["a_b", "G²"], [ODD[0], "−1.50"], [ODD[1], "∞"]]
    assert [row[0] for row in rows[1:]] == ODD
    view = View(["\x1b\uffff"], [Section("", [], passages=[Passage("\x00\ufffe")])])
    assert word_tables(word(tables.tables_of(view))) == []


def test_text_stays_text_in_markdown():
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown(odd_tables()).decode())
    parts = [part for token in tokens for part in token.children or ()]
    assert {part.type.split("_")[0] for part in parts} == {"text", "strong", "em"}
    assert {*ODD, *(f"{text} ({text})" for text in ODD)} <= {part.content for part in parts}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no LaTeX")
def test_text_stays_text_in_latex(tmp_path):
    import pypdfium2

    short, long = (latex(odd_tables(times)).decode() for times in (1, 6))
    assert r"\begin{table}" in short and r"\begin{longtable}" in long and "XeLaTeX" not in short
    packages = "".join(re.findall(r"\\usepackage\S+\}", short.splitlines()[0]))
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}{packages}\usepackage{{lmodern}}\begin{{document}}"
        rf"{short}{long}\end{{document}}",
        "utf-8",
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "a.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    pages = pypdfium2.PdfDocument(tmp_path / "a.pdf")
    text = "".join(page.get_textpage().get_text_range() for page in pages)
    assert [odd for odd in ODD if f"{odd} ({odd})" not in text] == []


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("keywords", {"where": "animal=fox", "min_count": 1}),
        ("keywords", {"by": "animal", "min_count": 1}),
        ("freq", {"terms": "relations"}),
        ("collocations", {"min_count": 1}),
        ("context", {"term": "fox", "min_count": 1}),
        ("profile", {}),
        ("kwic", {"term": "the", "top": 2}),
        ("kwic", {"term": "the", "context": "sentence"}),
        ("kwic", {"term": "wolf"}),
        ("show", {"doc": ":1", "term": "fox"}),
        ("collocates", {"term": "fox", "min_count": 1}),
        ("sketch", {"term": "cheese", "min_count": 1}),
        ("sketch", {"term": "cheese", "min_count": 2}),
        ("trend", {"term": "fox", "period": "month"}),
        ("info", {}),
    ],
)
def test_every_analysis_has_each_format_and_no_advice(fables, name, options):
    result = getattr(sk, name)(fables, **options)
    text = result.formatted("markdown").decode()
    assert "*Note.* " in text and not re.search(r"-\\-|kwic|█", text)
    captions = result.formatted("latex").count(rb"\caption")
    assert len(word_tables(result.formatted("docx"))) == captions == text.count("**Table ")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"dedupe": True}, "counted once"),
        ({"mend": False}, "as the tagger gave them"),
        ({"hyphens": "keep"}, "kept whole"),
        ({"conflate": {"hare": "rabbit"}}, "were merged"),
        ({"containing": "fox", "unit": "sentence"}, "that contained"),
        ({"terms": "ngrams", "skip_function_words": True}, "passing over"),
    ],
)
def test_a_table_states_each_choice_that_changed_its_counts(fables, options, said):
    plain, chosen = (sk.freq(fables, **it).formatted("markdown").decode() for it in ({}, options))
    assert said in chosen and said not in plain


def test_a_whole_series_is_not_called_the_top(keyness, speeches, tmp_path):
    path = tmp_path / "t.md"
    assert f"Wrote {path}." in keyness("trend", speeches, "tax", "--period=year", "-o", path).err


def test_a_table_has_the_rows_of_the_screen(keyness, tmp_path, monkeypatch):
    path = tmp_path / "t.docx"
    assert "the top 20" in keyness("freq", FABLES, "--terms=ngrams", "-o", path).err
    assert len(word_tables(path.read_bytes())[0]) == 1 + 20
    keyness("freq", FABLES, "--terms=words", "-o", path)
    header, first, *_ = word_tables(path.read_bytes())[0]
    assert header[:4] == ["Term", "Count", "Per million", "Documents"]
    assert first[:4] == ["the", "7", "175,000", "2"]
    for suffix, format in (("md", "markdown"), ("tex", "latex")):
        keyness("info", FABLES, "-o", other := path.with_suffix(f".{suffix}"))
        assert other.read_text("utf-8") == keyness("info", FABLES, "--format", format).out
    monkeypatch.setattr(tables, "MOST_ROWS", 20)
    assert keyness("freq", FABLES, "--top=0", "-o", path).is_one_line_error("--top", ".xlsx")
    assert keyness("freq", FABLES, "--format=csv", "-o", path).is_one_line_error("--format")


def test_measures_are_headed_for_readers_and_groups_keep_their_names():
    columns = [Column(name, ["1"]) for name in (*LABELS, *ASSOCIATIONS)]
    (table,) = tables.tables_of(View([], [Section("", columns)]))
    assert set(table.headers) & {*LABELS, *ASSOCIATIONS} == {"t", "z"}
    corpus = sk.Corpus.from_texts(["a a b", "b b c"], [{"as": "pos"}, {"as": "doc"}], tags=False)
    result = sk.keywords(corpus, by="as", min_count=1, terms="words")
    assert word_tables(result.formatted("docx"))[0][0] == ["doc", "", "pos", ""]
    with pytest.raises(sk.OptionError, match="docx"):
        result.formatted("word")


def test_a_concordance_is_cut_at_its_far_ends():
    sides = [Column("", ["one two three four five"], it, shrinks=True) for it in ("right", "left")]
    (table,) = tables.tables_of(View([], [Section("", sides)]))
    assert table.cut(24).rows() == [("…four five", "one two…")]


def test_greyscale_leaves_no_colour_and_tells_groups_apart(fables):
    def encodings(spec):
        for part in spec.get("layer", spec.get("concat", ())):
            yield from encodings(part)
        yield spec.get("encoding", {})

    sides = sk.keywords(fables, where="animal=fox", min_count=1, terms="words")
    for result, channel in ((sides, "color"), (sk.trend(fables, "fox", by="animal"), "shape")):
        spec = spec_of(result.plot(title="#FF0000", greyscale=True))
        assert spec["title"].pop("text") == "#FF0000"
        assert all(it == it[:2] * 3 for it in re.findall(r"'#(\w{6})'", str(spec)))
        scales = [it[channel]["scale"] for it in encodings(spec) if "scale" in it.get(channel, {})]
        assert scales and all(len(set(it["range"])) == len(it["domain"]) > 1 for it in scales)


def test_a_chart_has_the_size_asked_for(keyness, fables, tmp_path):
    path = tmp_path / "c.png"
    ran = keyness("freq", FABLES, "--top=3", "--plot", path, "--size=3in", "--title=")
    data = path.read_bytes()
    (width,), (density,) = (struct.unpack_from(">I", data, data.index(it) + 4) for it in CHUNKS)
    assert abs(width - 1_800) <= 1 and round(density * 0.0254) == 600 and "journals" not in ran.err
    with pytest.warns(UserWarning, match="journals ask for 6"):
        sk.freq(fables, terms="words").plot(output=tmp_path / "c.svg", size="10x3cm")
    assert 'height="85.04pt"' in (tmp_path / "c.svg").read_text("utf-8")[:300]
    for file, size in (("c.png", "85"), ("c.png", "2mm"), ("c.html", "85mm")):
        assert keyness("freq", "absent", "--plot", file, "--size", size).is_one_line_error("--size")


def test_the_citation_has_this_version():
    assert f"\nversion: {sk.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
