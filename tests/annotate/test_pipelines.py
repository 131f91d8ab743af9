import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from corpora import addresses

from spacy_keyness.annotate import catalogue
from spacy_keyness.annotate.loading import load
from spacy_keyness.annotate.pipelines import Pipeline, config_options
from spacy_keyness.errors import InputError, KeynessError, MissingModelError
from spacy_keyness.text.normalise import even_out

CONFIGS = Path(__file__).parents[2] / "configs"
ENGLISH = (CONFIGS / "english.cfg").read_text("utf-8")
GERMAN_TEXT = "Die Regierung muß z.B. höhere Steuern beschließen, daß es für's Land reicht."


def needs(model):
    return pytest.mark.skipif(not spacy.util.is_package(model), reason=f"{model} is not installed")


def tag(pipeline, text):
    annotator = pipeline.open()
    tokens = annotator.annotate([text])
    return [tokens.types[number] for number in tokens.ids[:-1]]


def as_types(doc):
    return [(token.text, token.lemma_, token.pos_, token.tag_) for token in doc]


@pytest.fixture
def nothing_installed(monkeypatch):
    found = catalogue.package_folder
    monkeypatch.setattr(
        catalogue, "package_folder", lambda name: found(name) if name == "spacy" else None
    )
    monkeypatch.setattr(catalogue, "installed_versions", dict.fromkeys)


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "my.cfg").write_text(text, "utf-8")
        return Pipeline(config=str(tmp_path / "my.cfg"))

    return write


def test_describing_imports_no_spacy():
    program = f"""
import json, sys
from spacy_keyness.annotate.pipelines import Pipeline, config_options
config = {str(CONFIGS / "english.cfg")!r}
Pipeline(config=config).describe(), config_options(config)
print(json.dumps([Pipeline().describe(), "spacy" in sys.modules]))
"""
    described, imported = json.loads(subprocess.check_output([sys.executable, "-c", program]))
    assert not imported
    assert described == {
        "lang": "en",
        "model": "en_core_web_sm",
        "model_version": spacy.util.get_package_version("en_core_web_sm"),
        "components": "tok2vec,tagger,attribute_ruler,lemmatizer",
        "spacy": spacy.__version__,
        "fingerprint": Pipeline(model="en_core_web_sm", lang="EN-us").describe()["fingerprint"],
    }


def test_a_pipeline_is_a_value():
    assert {pickle.loads(pickle.dumps(Pipeline(lang="de")))} == {Pipeline(lang="de")}


def test_different_pipelines_have_different_fingerprints():
    pipelines = [Pipeline(), Pipeline(tags=False), Pipeline(lang="tr"), Pipeline(lang="hi")]
    pipelines.append(Pipeline(config=str(CONFIGS / "english-parsed.cfg")))
    assert len({pipeline.describe()["fingerprint"] for pipeline in pipelines}) == 5


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        (Pipeline(lang="klingon"), "Unknown language 'klingon'.* de "),
        (Pipeline(lang="../tokens"), "Unknown language"),
        (Pipeline(model="en_core_web_sn"), "Did you mean 'en_core_web_sm'"),
        (Pipeline(model="numpy"), "no spaCy pipeline 'numpy'"),
        (Pipeline(model="x" * 5000), "no spaCy pipeline"),
        (Pipeline(model=str(CONFIGS)), "not a saved spaCy pipeline"),
        (Pipeline(model=str(CONFIGS / "english.cfg")), "--config"),
        (Pipeline(model="fr_core_news_lg", lang="de"), "language fr, but --lang is de"),
        (Pipeline(model="en_core_web_sm", config="a.cfg"), "not both"),
        (Pipeline(config="absent.cfg"), "Cannot read the config absent.cfg"),
        (Pipeline(config=str(CONFIGS / "english.cfg"), lang="de"), "but --lang is de"),
    ],
)
def test_a_bad_choice_gets_one_line(pipeline, message):
    with pytest.raises(KeynessError, match=message) as caught:
        pipeline.describe()
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("not a config", "not a valid spaCy config"),
        ("", "names no language"),
        (ENGLISH.replace("paths.reference}", "paths.absent}"), "not a valid spaCy config"),
        (ENGLISH.replace("components.tagger", "components.other"), r"no \[components.tagger\]"),
        (ENGLISH.replace("tagger", "morphologizer"), "no component 'morphologizer'"),
        (ENGLISH.replace('lang = "en"', 'lang = "de"'), "Change lang"),
        (ENGLISH.replace('"tok2vec", ', ""), "tagger has nothing to read"),
        ('[nlp]\nlang = "zh"', "characters, not words"),
        (
            '[nlp]\nlang = "xx"\npipeline = ["a"]\n[components]\n[components.a]\nfactory = "b"',
            "E002",
        ),
    ],
    ids=range(9),
)
def test_a_bad_config_gets_one_line(config, text, message):
    with pytest.raises(InputError, match=message) as caught:
        config(text).open()
    assert "\n" not in str(caught.value)


@pytest.mark.usefixtures("nothing_installed")
@pytest.mark.parametrize(
    ("pipeline", "model"),
    [
        (Pipeline(), "en_core_web_sm"),
        (Pipeline(lang="fr"), "fr_core_news_sm"),
        (Pipeline(lang="zh", tags=False), "zh_core_web_sm"),
        (Pipeline(config=str(CONFIGS / "german.cfg")), "de_core_news_sm"),
    ],
)
def test_a_missing_model_is_named(pipeline, model):
    with pytest.raises(MissingModelError) as caught:
        pipeline.describe()
    assert caught.value.model == model


@pytest.mark.usefixtures("nothing_installed")
@pytest.mark.parametrize(
    ("lang", "packages"),
    [("ja", "sudachipy sudachidict-core"), ("th", "pythainlp"), ("vi", "pyvi")],
)
def test_a_missing_segmenter_is_named(lang, packages):
    with pytest.raises(InputError, match=f"Run: .*pip install {packages}$"):
        Pipeline(lang=lang, tags=False).describe()


@pytest.mark.usefixtures("nothing_installed")
@pytest.mark.parametrize(
    ("pipeline", "text", "words"),
    [
        (Pipeline(tags=False), "Don't go.", ["Do", "n't", "go", "."]),
        (Pipeline(lang="tr"), "Vergiler arttı.", ["Vergiler", "arttı", "."]),
        (
            Pipeline(model="ko_core_news_sm", tags=False),
            "세금이 올랐다.",
            ["세금이", "올랐다", "."],
        ),
    ],
)
def test_a_tokenizer_alone_needs_no_model(pipeline, text, words):
    assert pipeline.describe()["model"] == pipeline.describe()["components"] == ""
    assert tag(pipeline, text) == [(word, "", "", "") for word in words]


@needs("zh_core_web_sm")
def test_chinese_is_split_into_words():
    types = tag(Pipeline(lang="zh", tags=False), even_out("我们喜\n欢北京。‘好’。"))
    assert " ".join(entry[0] for entry in types) == "我们 喜欢 北京 。 ' 好 ' 。"


def test_a_saved_pipeline_runs_only_what_matters_and_is_watched_for_changes(tmp_path):
    nlp = spacy.blank("xx")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "CITY", "pattern": "New York"}])
    nlp.add_pipe("merge_entities")
    nlp.add_pipe("keyness", name="terms")
    nlp.to_disk(tmp_path)
    pipeline = Pipeline(model=str(tmp_path))
    before = pipeline.describe()
    assert before["components"] == "entity_ruler,merge_entities"
    assert [entry[0] for entry in tag(pipeline, "In New York")] == ["In", "New York"]
    nlp.get_pipe("entity_ruler").add_patterns([{"label": "CITY", "pattern": "San José"}])
    nlp.to_disk(tmp_path)
    assert pipeline.describe()["fingerprint"] != before["fingerprint"]
    (tmp_path / "meta.json").write_text("{")
    with pytest.raises(InputError, match="is damaged"):
        pipeline.describe()


def test_only_what_changes_tokens_changes_a_configs_fingerprint(config):
    texts = [ENGLISH, ENGLISH.replace('"g2"', '"z"'), ENGLISH.replace(', "lemmatizer"', "")]
    first, second, third = (config(text).describe()["fingerprint"] for text in texts)
    assert first == second != third


def test_config_options(config):
    text = "\ufeff" + ENGLISH.replace("reference = null", 'reference = "news/"')
    assert config_options(config(text).config) == {
        "attr": "lemma",
        "measure": "g2",
        "reference": "news/",
    }
    assert config_options(config('[nlp]\nlang = "en"').config) == {}


def test_a_config_with_a_parser_gives_sentence_ends():
    types = tag(Pipeline(config=str(CONFIGS / "english-parsed.cfg")), "It rained. We left.")
    assert [entry[0] or entry[3] for entry in types] == [
        "It",
        "rained",
        ".",
        "<s>",
        "We",
        "left",
        ".",
    ]


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("english", "en_core_web_sm"),
        pytest.param("german", "de_core_news_sm", marks=needs("de_core_news_sm")),
    ],
)
def test_every_way_of_loading_tags_as_the_source_model_does(name, model, tmp_path):
    from spacy.cli import app
    from typer.testing import CliRunner

    text = " ".join(addresses()[-1]["text"].split()[:400]) if name == "english" else ""
    text = f"{text} The colour of our neighbours' programme, cos it's realised. {GERMAN_TEXT}"
    text = text.strip()
    expected = as_types(spacy.load(model, exclude=["parser", "ner"])(text))
    path = str(CONFIGS / f"{name}.cfg")
    result = CliRunner().invoke(app, ["assemble", path, str(tmp_path / "built")])
    assert result.exit_code == 0, result.output
    assert as_types(spacy.load(tmp_path / "built")(text)) == expected
    for pipeline in (Pipeline(config=path), Pipeline(model=model)):
        assert as_types(load(pipeline._plan())(text)) == expected
