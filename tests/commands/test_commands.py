import csv
import io
import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import polars as pl
import psutil
import pytest
from corpora import addresses
from polars.testing import assert_frame_equal
from rich.cells import cell_len

import spacy_keyness as sk

KEYNESS = [sys.executable, "-m", "spacy_keyness"]
HOSTILE = ["=1+1", "+x", "-x", "@x", "'=x", "[bold red]x[/]", "\x1b]0;x\x07", "\x9b2J", "</script>"]


def test_json_has_the_librarys_rows_at_full_precision(keyness, speeches):
    sides = speeches / "democratic", speeches / "republican"
    printed = keyness("keywords", *sides, "--measure", "z", "-n", 2, "--format", "json").json
    result = sk.keywords(*sides, measure="z", n="2")
    assert printed == {"meta": result.meta, "rows": result.table.to_dicts()}


def test_an_infinite_score_is_null_in_json(keyness, speeches):
    options = ["--where", "party=Democratic", "--measure", "mi", "--under", "--format", "json"]
    first = keyness("keywords", speeches, *options).json["rows"][0]
    assert (first["target"], first["score"]) == (0, None)


@pytest.mark.parametrize(
    "options",
    [["--where", "party=Republican"], ["--by", "president"], ["--where", "year=2003", "general"]],
)
def test_tables_fit_80_columns(keyness, speeches, options):
    ran = keyness("keywords", speeches, *options)
    assert ran.status == 0 and "Saddam Hussein" in ran.out
    assert max(map(cell_len, ran.out.split("\n"))) <= 80


def test_rows_that_are_not_significant_are_set_apart(keyness, speeches):
    options = ["--where", "year=2003", "--against", "year=2004", "--terms", "words"]
    rows = keyness("keywords", speeches, *options, "--format", "json").json["rows"]
    lines = keyness("keywords", speeches, *options).out.split("\n")
    assert (
        0 < sum(line.endswith("  ns") for line in lines) == sum(not r["significant"] for r in rows)
    )


@pytest.mark.parametrize(
    ("arguments", "status", "phrase"),
    [
        (["nowhere", "{speeches}"], 1, "nowhere"),
        (["{empty}", "{speeches}"], 1, "empty"),
        (["{speeches}", "--where", "year>3000"], 1, "no documents"),
        (["{speeches}", "--where", "year>1000"], 1, "No text is left"),
        (["{speeches}", "--where", "prty=Whig"], 1, "Did you mean 'party'"),
        (["{speeches}", "--where", "party=Whig"], 1, "Democratic, Republican"),
        (["{speeches}", "--measure", "logratio"], 2, "Did you mean 'log_ratio'"),
        (["{speeches}", "--pattern", "JJ (NN"], 2, "'(NN'"),
        (["{speeches}", "--top", "many"], 2, "--top"),
        (["{speeches}", "--tpo", "3"], 2, "--top"),
        (["{speeches}", "-o", "out.doc"], 2, ".xlsx"),
        (["{speeches}", "--model", "xx_ent_wiki_sm"], 1, "keyness install-model xx_ent_wiki_sm"),
        ([], 2, "target"),
        (["{speeches}", "my", "texts"], 2, "with a space in it, in quotes"),
    ],
)
def test_bad_input_gets_one_line(keyness, speeches, tmp_path, arguments, status, phrase):
    (tmp_path / "empty").mkdir()
    filled = [text.format(speeches=speeches, empty=tmp_path / "empty") for text in arguments]
    ran = keyness("keywords", *filled)
    assert ran.is_one_line_error(phrase) and ran.status == status


def test_a_missing_pipeline_is_installed_unless_that_is_forbidden(keyness, speeches, monkeypatch):
    asked = []
    monkeypatch.setattr(
        "spacy_keyness.cli.install.install_model", lambda name, say: asked.append(name)
    )
    command = ["freq", speeches, "--model", "xx_ent_wiki_sm"]
    keyness(*command)
    monkeypatch.delenv("KEYNESS_NO_INSTALL")
    keyness(*command, "--no-install")
    assert asked == []
    keyness(*command)
    assert asked == ["xx_ent_wiki_sm"]


def test_empty_and_one_word_documents_and_a_book_with_no_blank_line(keyness, tmp_path):
    book = " ".join(" ".join(row["text"] for row in addresses()).split())[:1_500_000]
    for name, text in {"a/book": book, "a/empty": "", "b/word": "Hello", "b/blank": " \n"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
    printed = keyness(
        "keywords", tmp_path / "b", tmp_path / "a", "--format", "json", "--min-count", 1
    ).json
    meta = printed["meta"]
    assert (meta["target_words"], meta["target_docs"], meta["reference_docs"]) == (1, 2, 2)
    assert meta["reference_words"] == pytest.approx(len(book.split()), rel=0.02)
    assert printed["rows"][0]["term"] == "hello"


def test_an_input_is_never_overwritten(keyness, tmp_path):
    listed = tmp_path / "list.tsv"
    listed.write_text("cat\t5\ndog\t6\n")
    assert keyness("freq", listed, "-o", listed).is_one_line_error("would be lost")
    assert listed.read_text() == "cat\t5\ndog\t6\n"


def test_freq_writes_the_whole_list_to_a_file(keyness, speeches, sotu, tmp_path):
    assert keyness("freq", speeches, "--terms", "words", "-o", tmp_path / "all.csv").out == ""
    assert pl.read_csv(tmp_path / "all.csv")["count"].sum() == sotu.words


def test_stopwords_with_and_without_a_file(keyness, speeches, tmp_path):
    def commonest(*options):
        return keyness("freq", *options, "--top", 1, "--format", "json").json["rows"][0]["term"]

    (tmp_path / "stop.txt").write_text("THE\nbe, and\n")
    assert commonest(speeches, "--stopwords", tmp_path / "stop.txt") in ("to", "we")
    assert commonest(speeches, "--stopwords") == "american"
    # The word after it is its file, whatever is on disk.
    for arguments in (
        ["freq", "--stopwords", speeches],
        ["keywords", speeches, "--stopwords", speeches],
    ):
        assert keyness(*arguments).is_one_line_error("put --stopwords last")


def test_a_config_gives_the_defaults(keyness, speeches, tmp_path):
    config = (Path(__file__).parents[2] / "configs" / "english.cfg").read_text()
    (tmp_path / "z.cfg").write_text(config.replace('measure = "g2"', 'measure = "z"'))
    command = [
        "keywords",
        speeches,
        "--by",
        "party",
        "--config",
        tmp_path / "z.cfg",
        "--format",
        "json",
    ]
    assert keyness(*command).json["meta"]["measure"] == "z"
    assert keyness(*command, "--measure", "mi").json["meta"]["measure"] == "mi"


def test_tagged_output_reads_back_as_the_same_corpus(keyness, speeches, tmp_path):
    where = ["--where", "year=2003,2013"]
    keyness("tag", speeches, *where, "-o", tmp_path / "two.conllu")
    tagged, raw = sk.Corpus.read(tmp_path / "two.conllu"), sk.Corpus.read(speeches).where(where[1])
    assert_frame_equal(*(sk.keywords(corpus, by="party", top=0).table for corpus in (tagged, raw)))


@pytest.fixture
def hostile(tmp_path):
    rows = [
        {"text": f"word{number} =cmd() @risk", "who": who} for number, who in enumerate(HOSTILE)
    ]
    (tmp_path / "texts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return ["keywords", tmp_path / "texts.jsonl", "--by", "who", "--top", 0, "--no-tags"]


def test_users_text_is_inert_in_a_terminal(keyness, hostile):
    shown = keyness(*hostile).out
    assert "[bold red]x[/]" in shown and r"\x1b]0;x\x07" in shown
    for text in (
        shown,
        keyness(*hostile, "--where", "who=\x1b[2J").err,
        keyness(*hostile, "--format", "json").out,
    ):
        assert not {"\x1b", "\x07", "\x9b"} & set(text)


@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_no_csv_cell_is_a_formula_and_numbers_stay_numbers(keyness, hostile, format):
    printed = keyness(*hostile, "--format", format).out
    rows = list(csv.DictReader(io.StringIO(printed), delimiter={"csv": ",", "tsv": "\t"}[format]))
    assert not any(row[name][0] in "=+-@" for row in rows for name in ("group", "term", "form"))
    assert {"'=1+1", "''=x"} <= {row["group"] for row in rows}
    assert min(float(row["score"]) for row in rows) < 0


def test_no_excel_cell_is_a_formula_and_numbers_stay_numbers(keyness, hostile, tmp_path):
    path = tmp_path / "out.xlsx"
    assert keyness(*hostile, "-o", path).status == 0
    with zipfile.ZipFile(path) as book:
        assert not any(b"<f>" in book.read(name) for name in book.namelist())
    table = pl.read_excel(path)
    assert "=1+1" in table["group"]
    assert table["score"].dtype == pl.Float64 and table["target"].dtype == pl.Int64


def test_the_demo(keyness):
    ran = keyness("demo")
    assert ran.status == 0 and "party=Democratic" in ran.out and "Saddam Hussein" in ran.out


@pytest.mark.parametrize("options", [("--by", "party"), ("--measure", "g2")])
def test_a_query_on_cached_text_imports_neither_spacy_nor_slow_scipy(speeches, sotu, options):
    command = [sys.executable, "-X", "importtime", *KEYNESS[1:], "keywords", speeches, *options]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in imports.split("\n")}
    assert "polars" in modules and not modules & {"spacy", "scipy.stats", "scipy.special", "altair"}


def test_standard_input_and_a_closed_pipe():
    text = "\n".join(f"word{number}" for number in range(20_000)).encode()
    command = [*KEYNESS, "freq", "-", "--no-tags", "--top", "0", "--quiet"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        process.stdin.write(text)
        process.stdin.close()
        assert b"20,000 words" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(os.name != "posix", reason="signals")
def test_ctrl_c_leaves_nothing_behind(tmp_path):
    (tmp_path / "book.txt").write_text("\n\n".join(row["text"] for row in addresses()), "utf-8")
    command = [*KEYNESS, "index", tmp_path / "book.txt", "-o", tmp_path / "book.keyness"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        while sum(psutil.Process(process.pid).cpu_times()[:2]) < 2.5:
            assert process.poll() is None
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
    assert [path.name for path in tmp_path.iterdir()] == ["book.txt"]


def test_results_written_among_the_texts_never_become_texts(keyness, tmp_path):
    (tmp_path / "a.txt").write_text("Cats and more cats.")
    for name in ("lines.txt", "lines.txt", "lines.csv"):
        assert keyness("kwic", tmp_path, "cats", "-o", tmp_path / name).status == 0
    assert keyness("tag", tmp_path, "-o", tmp_path / "a.txt").is_one_line_error("would be lost")
    meta = keyness("info", tmp_path, "--format", "json").json["meta"]
    assert (meta["words"], meta["docs"]) == (4, 1)
    assert "lines.csv, lines.txt" in meta["notes"][0]


def test_a_form_that_hides_its_lemma_is_not_its_label(keyness, tmp_path):
    (tmp_path / "a.txt").write_text("It's jobs. That's jobs. He's here, and she is too.")
    labels = [line.split(" ")[0] for line in keyness("freq", tmp_path).out.split("\n")]
    assert "be" in labels and "jobs" in labels and "'s" not in labels
