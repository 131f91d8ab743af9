"""Each option is declared once, shows everywhere, and takes effect or is refused."""

import inspect
import json
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import get_args

import pytest
import spacy
import srsly
from corpora import addresses
from typer.main import get_command

import spacy_keyness as sk
from spacy_keyness.cli import app
from spacy_keyness.cli.app import commands
from spacy_keyness.cli.command import Command
from spacy_keyness.options import OUTPUT
from spacy_keyness.read.formats import FORMATS
from spacy_keyness.read.options import FormatName
from spacy_keyness.stats.association import ASSOCIATIONS, AssociationName
from spacy_keyness.stats.measures import MEASURES, MeasureName

ROOT = Path(__file__).parents[2]

# For each option, a value that makes a difference to these texts wherever it applies.
VALUES = {
    "where": "year>=2003",
    "against": "year<2003",
    "reference": "parsed.keyness",
    "containing": "Iraq",
    "unit": "sentence",
    "by": "party",
    "within": "decade",
    "along": "year",
    "period": "decade",
    "terms": "ngrams",
    "n": "4",
    "pattern": "VERB NN",
    "cql": '[pos="ADJ"] "people"',
    "attr": "text",
    "mend": False,
    "hyphens": "keep",
    "conflate": "pairs.txt",
    "exclude_pos": "NOUN",
    "dictionary": "themes.csv",
    "window": 2,
    "left": 1,
    "right": 1,
    "top": 1,
    "min_count": 30,
    "min_docs": 7,
    "pos": "VERB",
    "stopwords": "stops.txt",
    "sort": "right",
    "sample": 3,
    "context": "sentence",
    "count_by": "party",
    "near": "the",
    "wording": "peoples",
    "measure": "mi",
    "smoothing": 100,
    "prior_size": 100,
    "denominator": "matches",
    "alpha": 0.999,
    "seed": 7,
    "test": "none",
    "cluster_by": "president",
    "background": "general",
    "extrapolate": 10**6,
    "split": "café",
    "ignore": "people",
    "name_fields": "{year}",
    "text_column": "other",
    "date_column": "party",
    "separator": ";",
    "header": 0,
    "metadata_key": "who",
    "metadata": "more.csv",
    "encoding": "cp037",
    "input_format": "html",
    "date_order": "dmy",
    "columns": "word,tag",
    "document_tag": "u",
    "tagset": "brown",
    "list_size": 10**7,
    "lang": "de",
    "model": "blank:en",
    "config": "z.cfg",
    "format": "tsv",
    "output": "other.json",
    "plot": "chart.html",
    "chart": "none-such",
    "title": "Ours",
    "size": "85mm",
    "jobs": 0,
    "scheduler": "nowhere://",
}
PROMISES = {"cache", "install", "quiet", "clear", "skip_bad", "date_order", "scheduler"}
"""These hold even where there is nothing for them to do. Other tests give them something."""

# Each command, in each of its ways of working and on each kind of source.
CALLS = [
    "keywords texts.keyness --where=party=Republican",
    "keywords texts.keyness general --top=0",
    "keywords texts.keyness words.tsv --where=party=Republican",
    "keywords list.tsv other.tsv",
    "freq texts",
    "freq table.csv",
    "freq tagged.conllu",
    "freq list.tsv",
    "collocations texts.keyness --min-count=1 --top=0",
    "context texts.keyness people",
    "profile texts.keyness",
    "profile list.tsv",
    "kwic texts.keyness people",
    "show texts.keyness 12.txt people",
    "show texts.keyness 12.txt",
    "collocates texts.keyness people",
    "collocates texts.keyness the --by=president",
    "sketch parsed.keyness people",
    "sketch parsed.keyness we --by=president",
    "trend texts.keyness people",
    "trend texts.keyness",
    "report list.tsv other.tsv --output=page.html",
    "index texts.keyness --output=copy.keyness",
    "info texts.keyness",
    "tag texts.keyness",
    "cache",
]
# These ask for what is so already, or bear on a case that the call does not have.
HOLDS_ALREADY = {
    "kwic texts.keyness people": {"terms"},
    "show texts.keyness 12.txt people": {"terms"},
    "collocates texts.keyness people": {"terms"},
    "collocates texts.keyness the --by=president": {"terms"},
    "sketch parsed.keyness people": {"parse"},
    "sketch parsed.keyness we --by=president": {"parse"},
    "trend texts.keyness people": {"terms"},
    "keywords texts.keyness general --top=0": {"test"},
    "keywords list.tsv other.tsv": {"test"},
    "report list.tsv other.tsv --output=page.html": {"test"},
    "index texts.keyness --output=copy.keyness": {"config"},
    "show texts.keyness 12.txt": {"config"},
    "info texts.keyness": {"config"},
    "tag texts.keyness": {"config"},
}
NO_ANALYSES = {"index", "tag", "cache"}
PARAGRAPH = re.compile(r"^We .*, using spacy-keyness .*\n", re.MULTILINE)
# The calls above refuse these options.
BESIDE_ANOTHER = [
    ("keywords list.tsv other.tsv --measure=chi2", "yates"),
    ("keywords list.tsv other.tsv --measure=simple_maths", "smoothing"),
    ("keywords list.tsv other.tsv --measure=fightin", "prior_size"),
    ("keywords texts.keyness --by=party --measure=fightin --terms=words", "background"),
    ("keywords texts.keyness general --measure=lrc --terms=words", "alpha"),
    ("freq texts.keyness --terms=ngrams", "skip_function_words"),
    ("kwic texts.keyness people --sample=3", "seed"),
    ("kwic texts.keyness people --near=the", "left"),
    ("kwic texts.keyness people --near=the", "right"),
    ("freq texts.keyness --terms=ngrams", "n"),
]


@pytest.fixture(scope="module", autouse=True)
def commands_built_once():
    """Building a command takes longer than most of these calls of it."""
    build = app.build_app
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(app, "build_app", cache(lambda name: get_command(build(name))))
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("options")
    rows = [row for row in addresses() if "1997" <= row["year"] <= "2012"]
    (folder / "texts").mkdir()
    table = ["file,date,party,president"]
    for number, row in enumerate(rows):
        text = f"{row['text'][:7_000]}\n\nA café for <b>well-off</b> people-pleasers near 5G masts."
        (folder / "texts" / f"{number}.txt").write_text(text, "utf-8")
        table.append(f"{number}.txt,{row['date']},{row['party']},{row['president_full']}")
    files = {
        "texts/metadata.csv": "\n".join(table),
        "more.csv": "file,who\n0.txt,me",
        "table.csv": "text,other\nA café for <b>well-off</b> people.,We raise 5G taxes.",
        "tagged.conllu": str(sk.tag(["A café for the <b>well-off</b>. We raise 5G taxes. " * 9])),
        "pairs.txt": "people folk\nthe folk\nmay folk\nwe folk",
        "themes.csv": "theme,term\npeople,people\npeople,american*\nthe,we\nthe,our",
        "stops.txt": "the we american people united social to iraq america of and be our have",
        "z.cfg": (ROOT / "configs" / "english.cfg").read_text().replace('"lemma"', '"stem"'),
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    corpus = sk.Corpus.read(folder / "texts")
    corpus.save(folder / "texts.keyness")
    sk.Corpus.read(folder / "texts", parse=True).save(folder / "parsed.keyness")
    for name, party in (("list", "Republican"), ("other", "Democratic")):
        sk.freq(corpus.where("year=2000,2002", party=party), top=0).save(folder / f"{name}.tsv")
    sk.freq(corpus.where("year<2001"), top=0, terms="words").save(folder / "words.tsv")
    return folder


def outcome(keyness, words):
    """All that a command gives, but for its echo of the options; and its methods, if any."""
    for name in ("page.html", "other.json", "chart.html"):
        Path(name).unlink(missing_ok=True)
    as_json = words[0] not in ("report", "tag") and "--format" not in words
    asks = ["--methods"] * (words[0] not in NO_ANALYSES)
    ran = keyness(*words, *asks, *["--format", "json"] * as_json)
    if ran.status:
        return ran.is_one_line_error() and None, None
    # Wherever the data goes, the paragraph must come once.
    (methods,) = PARAGRAPH.findall(ran.out + ran.err) if asks else [None]
    text = PARAGRAPH.sub("", ran.out)
    shown = json.loads(ran.out) if text.startswith("{") else {"meta": {}, "text": text}
    shown["meta"].pop("settings", None)
    if words[0] == "report" and Path("page.html").exists():
        shown["page"] = Path("page.html").read_text("utf-8").partition("spacy-keyness")[0]
    return (shown, Path("chart.html").exists()), methods


def with_option(words, known):
    value = [] if known.kinds == (bool,) else [VALUES[known.name]]
    others = [word for word in words if not word.startswith(f"{known.flag}=")]
    return [*others, known.flag, *value]


def test_the_walk_has_every_command():
    assert {call.split()[0] for call in CALLS} == set(commands())


@pytest.mark.parametrize("call", CALLS)
def test_every_option_takes_effect_and_is_in_the_methods_or_is_refused(
    keyness, folder, monkeypatch, call
):
    monkeypatch.chdir(folder)
    words = call.split()
    usual, usual_methods = outcome(keyness, words)
    assert usual
    dropped, untold = set(), set()
    for known in Command(words[0]).options:
        if known.name not in {*PROMISES, "methods"} and (known.flags or not known.is_argument):
            found, methods = outcome(keyness, with_option(words, known))
            if found == usual:
                dropped.add(known.name)
            elif methods and methods == usual_methods and known.panel != OUTPUT:
                untold.add(known.name)
    assert dropped == HOLDS_ALREADY.get(call, set())
    assert not untold


@pytest.mark.parametrize(("call", "name"), BESIDE_ANOTHER)
def test_an_option_that_needs_another_is_in_the_methods(keyness, folder, monkeypatch, call, name):
    monkeypatch.chdir(folder)
    words = call.split()
    (known,) = (known for known in Command(words[0]).options if known.name == name)
    usual, changed = outcome(keyness, words), outcome(keyness, with_option(words, known))
    assert usual[0][0]["rows"] != changed[0][0]["rows"]
    assert usual[1] != changed[1]


@pytest.mark.parametrize("command", commands())
def test_an_option_of_one_value_is_refused_a_second(keyness, command):
    for known in Command(command).options:
        if known.name in VALUES and not (known.repeatable or known.flag.isupper()):
            twice = [known.flag, VALUES[known.name]] * 2
            assert keyness(command, *twice).is_one_line_error(known.flag, "2 times")


@pytest.mark.parametrize("name", ["skip_bad", "date_order", "tags"])
def test_reading_options_are_refused_for_a_saved_corpus(folder, name):
    value = {"skip_bad": True, "date_order": "dmy", "tags": False}[name]
    with pytest.raises(sk.OptionError, match="has no effect"):
        sk.freq(folder / "texts.keyness", **{name: value})


def test_an_option_that_a_saved_corpus_already_meets_holds(folder):
    meta = sk.info(folder / "texts.keyness", lang="en", model="en_core_web_sm").meta
    assert meta["settings"]["lang"] == meta["pipeline"]["lang"] == "en"


def test_a_generator_is_read_as_its_list(folder):
    corpus = sk.Corpus.read(folder / "texts.keyness")
    options = {"where": ["year>2000", "party=Republican"], "pos": ["NOUN"], "stopwords": ["year"]}
    for function in (sk.keywords, sk.freq, sk.trend):
        expected = function(corpus, **options)
        found = function(corpus, **{name: iter(value) for name, value in options.items()})
        assert found.meta == expected.meta and found.table.equals(expected.table)


@pytest.mark.parametrize(
    "options", [{"top": "ten"}, {"top": 2.5}, {"under": "no"}, {"by": ["a", "b"]}, {"tpo": 1}]
)
def test_a_value_of_the_wrong_kind_is_refused(options):
    with pytest.raises(sk.OptionError, match=r"top|under|by"):
        sk.keywords({"a": 1}, {"b": 1}, **options)


def test_signatures_show_every_option_with_its_values():
    for command in commands():
        flags = {known.name for known in Command(command).options if known.panel != "Output"}
        assert flags <= inspect.signature(getattr(sk, command)).parameters.keys()
    parameters = inspect.signature(sk.keywords).parameters
    assert list(parameters)[:2] == ["target", "reference"]
    assert (parameters["top"].default, parameters["attr"].default) == (20, "lemma")
    assert get_args(parameters["hyphens"].annotation) == ("split", "keep")


def test_each_registry_has_the_names_of_its_literal():
    pairs = (MEASURES, MeasureName), (ASSOCIATIONS, AssociationName), (FORMATS, FormatName)
    assert all(tuple(registry) == get_args(names) for registry, names in pairs)


def test_mypy_sees_parameters_values_and_meta(tmp_path):
    lines = [
        "import spacy_keyness as sk",
        'hits: int = sk.kwic("a", "tax", attr="lower", lines=True).meta["hits"]',
        'sk.trend(sk.Corpus.read("a", lang="de"), "tax", "job", period="year")',
        'sk.keywords("a", measure="g3")',
        'sk.keywords("a", mincount=3)',
        'sk.trend("a", "tax", period="century")',
        'sk.Corpus.from_texts(["a"], date_order="dym")',
        'sk.freq("a").meta["hits"]',
    ]
    (tmp_path / "use.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", tmp_path / "use.py"]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    wrong = {int(number) for number in re.findall(r"use\.py:(\d+): error", said)}
    assert wrong == {4, 5, 6, 7, 8}, said


def test_the_component_refuses_an_idle_setting_unless_format_1_saved_it():
    config = {"terms": "words", "attr": "lower", "n": 3, "smoothing": 5.0}
    nlp = spacy.blank("en")
    component = nlp.add_pipe("keyness", config=config)
    with pytest.raises(sk.OptionError, match="has no effect"):
        nlp("a")
    counting = {"terms": "words", "attr": "lower", "n": 3}
    state = {"lists": {"reference": "general"}, "compared": {}, "counting": counting}
    component.from_bytes(srsly.msgpack_dumps({"version": 1, "stopwords": False, **state}))
    again = spacy.util.get_lang_class("en").from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert nlp("a")._.term_counts == again("a")._.term_counts == {"a": 1}


def test_a_tilde_is_the_home_folder_in_every_path(tmp_path, monkeypatch, keyness):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    sk.Corpus.from_texts(["a b a"], tags=False).save("~/c.keyness")
    sk.index("~/c.keyness", "~/d.keyness")
    sk.freq("~/d.keyness").save("~/list.tsv")
    assert keyness("freq", "~/list.tsv", "--output=~/e.csv", "--plot=~/f.html").status == 0
    made = {str(path.relative_to(tmp_path).as_posix()) for path in tmp_path.rglob("*")}
    names = ("c.keyness", "d.keyness", "list.tsv", "e.csv", "f.html")
    assert made == {"home", *(f"home/{name}" for name in names)}


def test_general_is_refused_where_it_also_names_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("general").mkdir()
    Path("general/a.txt").write_text("Cats sleep.")
    with pytest.raises(sk.OptionError, match=r"\./general"):
        sk.keywords(["Dogs bark."], "general")
    assert sk.keywords(["Dogs bark."], "./general").meta["reference_words"] == 2
