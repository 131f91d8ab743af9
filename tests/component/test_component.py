import json
import pickle
import subprocess
import sys
from collections import Counter

import pytest
import spacy
from corpora import addresses
from plain import counts_of
from spacy.tokens import DocBin

import spacy_keyness as sk
from spacy_keyness.stats.measures import MEASURES
from spacy_keyness.text.normalise import even_out

SENTENCE = "The middle-class tax cut helps small business owners."


def paragraphs(year):
    (address,) = (row for row in addresses() if row["year"] == str(year))
    return address["text"].split("\n\n")


@pytest.fixture(scope="module")
def english():
    return spacy.load("en_core_web_sm", exclude=["parser", "ner"])


@pytest.fixture
def nlp(english):
    yield english
    for name in english.component_names:
        if english.get_pipe_meta(name).factory == "keyness":
            english.remove_pipe(name)


@pytest.fixture(scope="module")
def reference(english):
    return list(english.pipe(paragraphs(2013)[:40]))


@pytest.fixture(scope="module")
def text():
    return "\n\n".join(paragraphs(2003)[30:50])


def results(doc):
    spans = [(span.start, span.end, span.label_, span._.keyness) for span in doc.spans["keyness"]]
    return spans, doc._.term_counts, doc._.keywords, [token._.keyness for token in doc]


def in_new_process(program, *arguments):
    ran = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    assert not ran.returncode, ran.stderr.decode()
    return json.loads(ran.stdout)


def test_it_is_found_with_no_import_and_costs_other_pipelines_nothing():
    program = """
import json, sys, spacy
from spacy.tokens.underscore import Underscore
before = set(sys.modules)
nlp = spacy.blank("en")
loaded, claimed = sorted(sys.modules.keys() - before), json.dumps(Underscore.get_state())
nlp.add_pipe("keyness", config={"terms": "words", "attr": "lower"})
print(json.dumps([loaded, claimed, nlp("Tax the tax")._.term_counts, "polars" in sys.modules]))
"""
    loaded, *rest = in_new_process(program)
    assert rest == ["[{}, {}, {}]", {"tax": 2, "the": 1}, False]
    assert not {name.split(".")[0] for name in loaded} & {"polars", "scipy", "wordfreq", "xxhash"}
    ours = {name.removeprefix("spacy_keyness.") for name in loaded if "keyness." in name}
    declarations = {"options", "compare.options", "terms.options", "pipe.options"}
    their_values = {"text.languages", "terms.patterns", "terms.automaton"} | {
        f"stats.{name}" for name in ("measures", "contingency", "exact", "terminology")
    }
    packages = {"compare", "terms", "pipe", "text", "stats"}
    assert (
        ours
        == {"component", "errors", "notes", "paths", "arrays", "windows"}
        | declarations
        | their_values
        | packages
    )


def test_another_programs_extension_is_left_to_it():
    program = """
import json, spacy
from spacy.tokens import Doc
nlp = spacy.blank("en")
Doc.set_extension("keywords", default="theirs")
nlp.add_pipe("keyness", name="ours", config={"terms": "words", "attr": "lower"})
doc = nlp("Tax")
print(json.dumps([doc._.keywords, doc._.ours_keywords[0]["term"]]))
"""
    assert in_new_process(program) == ["theirs", "tax"]


@pytest.mark.parametrize("way", ["docbin", "pickle"])
def test_docs_and_pipelines_that_were_stored_get_their_extensions(tmp_path, way):
    nlp = spacy.blank("en")
    config = {"terms": "words", "attr": "lower"}
    nlp.add_pipe("keyness", name="mine", config=config).set_reference({"a": 4, "b": 1})
    DocBin(docs=[nlp("a b")], store_user_data=True).to_disk(tmp_path / "docbin")
    (tmp_path / "pickle").write_bytes(pickle.dumps(nlp))
    program = """
import json, pickle, sys, spacy, spacy_keyness as sk
if sys.argv[1].endswith("docbin"):
    sk.register_extensions("mine")
    (doc,) = spacy.tokens.DocBin().from_disk(sys.argv[1]).get_docs(spacy.blank("en").vocab)
else:
    doc = pickle.load(open(sys.argv[1], "rb"))("a b")
counts = {row["term"]: row["reference"] for row in doc._.keywords}
print(json.dumps([counts, doc._.mine_term_counts]))
"""
    assert in_new_process(program, tmp_path / way) == [{"a": 4, "b": 1}, {"a": 1, "b": 1}]


def test_spans_and_counts(nlp):
    nlp.add_pipe("keyness")
    doc = nlp(SENTENCE)
    spans = [(span.text, span.label_) for span in doc.spans["keyness"]]
    assert spans[0] == ("middle-class", "JJ NN")
    assert spans[-3:] == [
        ("small business", "JJ NN"),
        ("small business owners", "JJ NN NN"),
        ("business owners", "NN NN"),
    ]
    assert doc._.term_counts["tax"] == doc._.term_counts["tax cut"] == 1
    assert nlp("Lower taxes, fair taxes.")._.term_counts["tax"] == 2
    assert results(nlp("")) == ([], {}, [], [])
    assert nlp.make_doc(SENTENCE)._.keywords is None


@pytest.mark.parametrize(
    "options",
    [{"min_count": 2}, {"min_count": 3, "stopwords": True}, {"pos": "NOUN"}, {}],
    ids=str,
)
def test_lrc_against_general_language_is_the_librarys(nlp, text, options):
    options = {"measure": "lrc", "terms": "words", "min_count": 1} | options
    nlp.add_pipe("keyness", config=options)
    doc = nlp(text)
    expected = dict(sk.keywords(doc, **options, top=0).table.select("term", "score").rows())
    found = {row["term"]: row["score"] for row in doc._.keywords}
    assert sum(score > 0 for score in found.values()) > 10
    assert found == pytest.approx({term: expected[term] for term in found})


def test_with_no_reference_it_scores_as_the_library_does(nlp, text):
    nlp.add_pipe("keyness", config={"measure": "g2"})
    doc = nlp(text)
    expected = sk.keywords(doc, measure="g2", top=0, min_count=1).table
    expected = expected.filter(expected["target"] > 0)  # A Doc has only its own terms.
    assert {row["term"]: row["score"] for row in doc._.keywords} == pytest.approx(
        dict(expected.select("term", "score").rows())
    )
    assert "aids" in [row["term"] for row in doc._.keywords[:3]]


@pytest.mark.parametrize(
    "options",
    [
        *({"measure": measure} for measure in MEASURES),
        {"measure": "lrc", "stopwords": True, "min_count": 3, "alpha": 0.2},
        {"denominator": "matches"},
        {"measure": "chi2", "yates": True, "hyphens": "keep"},
        {"pos": "VERB", "stopwords": True, "min_count": 2, "attr": "stem"},
    ],
    ids=str,
)
def test_against_a_reference_it_scores_as_the_library_does(nlp, reference, text, options):
    nlp.add_pipe("keyness", config=options).set_reference(reference)
    doc = nlp(text)
    table = sk.keywords(doc, reference, **{"min_count": 1, **options}, top=0, test="none").table
    columns = ["term", "form", "target", "reference", "score"]
    expected = table.filter(table["target"] > 0).sort(["score", "term"], descending=[True, False])
    found = {row["term"]: row for row in doc._.keywords}
    if "pos" in options:  # a word's usual part of speech is judged in the Doc alone
        expected = expected.filter(expected["term"].is_in(list(found)))
        assert len(expected) > 0.8 * len(found) > 10
    else:
        assert list(found) == expected["term"].to_list()
    for term, _, target, count, score in expected.select(columns).rows():
        row = found[term]
        assert (row["target"], row["reference"]) == (target, count)
        assert row["score"] == pytest.approx(score)


def test_every_kind_of_reference(nlp, tmp_path):
    component = nlp.add_pipe("keyness")
    texts = paragraphs(2013)[:30]
    (tmp_path / "2013.txt").write_text("\n\n".join(texts), encoding="utf-8")
    corpus = sk.Corpus.read(tmp_path)
    corpus.save(tmp_path / "saved.keyness")
    sk.freq(corpus, top=0).save(tmp_path / "list.json")
    scored = []
    for source in (
        corpus,
        texts,
        *(tmp_path / name for name in ("2013.txt", "saved.keyness", "list.json")),
    ):
        component.set_reference(source)
        scored.append(nlp(SENTENCE)._.keywords)
    assert scored[0] and all(rows == scored[0] for rows in scored)

    component.set_reference({"owners": 3, "the": 97})
    doc = nlp(SENTENCE)
    assert {row["term"]: row["reference"] for row in doc._.keywords}["owners"] == 3
    assert doc._.term_counts["owner"] == 1


def test_a_background(nlp):
    sides = {"tax": 2, "the": 98}, {"tax": 10, "cut": 5, "the": 985}
    nlp.add_pipe("keyness", config={"measure": "fightin"}).set_reference(*sides)
    doc = nlp(SENTENCE)
    rows = sk.keywords(
        doc, sides[0], background=sides[1], measure="fightin", top=0, min_count=1
    ).table
    assert doc[4]._.keyness == pytest.approx(rows.filter(term="tax")["score"].item())


def test_it_is_saved_with_the_pipeline(nlp, reference, text, tmp_path):
    pairs = tmp_path / "pairs.txt"
    pairs.write_text("American America\n")
    config = {"pattern": ["PRP$ NN", "JJ NN"], "conflate": str(pairs), "measure": "z"}
    component = nlp.add_pipe("keyness", config=config)
    component.set_reference(reference)
    expected = results(nlp(text))
    assert "our nation" in expected[1] and "american" not in expected[1]
    nlp.to_disk(tmp_path / "pipeline")
    pairs.unlink()
    assert results(spacy.load(tmp_path / "pipeline")(text)) == expected
    rebuilt = spacy.util.get_lang_class("en").from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert results(rebuilt(text)) == expected
    with pytest.raises(ValueError, match="counted with attr='lemma'"):
        spacy.load(tmp_path / "pipeline", config={"components.keyness.attr": "text"})
    with pytest.raises(ValueError, match="damaged"):
        component.from_bytes(component.to_bytes()[:100])


def test_several_processes_docbin_and_a_memory_zone_change_nothing(nlp, reference):
    nlp.add_pipe("keyness").set_reference(reference)
    texts = paragraphs(2003)[:24]
    expected = [results(nlp(text)) for text in texts]
    docs = list(nlp.pipe(texts, n_process=2, batch_size=5))
    assert list(map(results, docs)) == expected
    data = DocBin(docs=docs, store_user_data=True).to_bytes()
    loaded = DocBin(store_user_data=True).from_bytes(data).get_docs(spacy.blank("en").vocab)
    assert list(map(results, loaded)) == expected
    unseen = ["Zorblax qwerts flumph the blorgy snarfs.", *texts]
    with nlp.memory_zone():
        inside = list(map(results, nlp.pipe(unseen)))
    assert inside == [results(nlp(unseen[0])), *expected]


def test_it_can_be_pickled_for_spawned_workers():
    nlp = spacy.blank("en")
    nlp.add_pipe("keyness", config={"terms": "words", "attr": "lower"}).set_reference({"a": 4})
    assert pickle.loads(pickle.dumps(nlp))("a b")._.keywords == nlp("a b")._.keywords != []


def test_two_instances_side_by_side(nlp):
    nlp.add_pipe("keyness", name="verbs", config={"terms": "phrases", "pattern": "VERB JJ* NN"})
    nlp.add_pipe("keyness", config={"terms": "words"})
    doc = nlp(SENTENCE)
    assert doc._.verbs_term_counts == {"help small business": 1}
    assert [span.text for span in doc.spans["verbs"]] == ["helps small business"]
    assert doc.spans["verbs"][0]._.verbs_keyness == doc._.verbs_keywords[0]["score"]
    assert len(doc._.term_counts) == 9 and not doc.spans["keyness"]


def test_the_command_line_counts_the_same_tagged_text_alike(nlp, keyness, tmp_path):
    nlp.add_pipe("keyness")
    texts = paragraphs(2010)
    (tmp_path / "2010.txt").write_text("\n\n".join(texts), encoding="utf-8")
    docs = list(nlp.pipe(texts))
    DocBin(docs=docs).to_disk(tmp_path / "2010.spacy")
    rows = keyness("freq", tmp_path / "2010.spacy", "--top", 0, "--format", "json").json["rows"]
    together = sum((Counter(doc._.term_counts) for doc in docs), Counter())
    assert together == {row["term"]: row["count"] for row in rows}

    # Raw text is evened out before it is tagged.
    evened = even_out("\n\n".join(texts)).split("\n")
    together = sum((Counter(doc._.term_counts) for doc in nlp.pipe(evened)), Counter())
    assert together == counts_of(sk.freq(tmp_path / "2010.txt", top=0, raw=True))


def test_a_pipeline_without_tags_or_lemmas_gets_a_clear_error(nlp):
    blank = spacy.blank("en")
    blank.add_pipe("keyness")
    with pytest.raises(ValueError, match="needs part-of-speech tags"):
        blank(SENTENCE)
    nlp.add_pipe("keyness")
    with pytest.raises(ValueError, match="counts lemmas"):
        list(nlp.pipe([SENTENCE], disable=["lemmatizer"]))


@pytest.mark.parametrize(
    "config", [{"measure": "g3"}, {"pattern": "JJ (NN"}, {"n": "9"}, {"top": -1}]
)
def test_a_wrong_setting_is_refused_when_the_component_is_added(config):
    with pytest.raises(sk.OptionError):
        spacy.blank("en").add_pipe("keyness", config=config)


def test_a_list_of_ngrams_gives_its_own_counts(nlp, reference, text):
    listed = sk.freq(reference, terms="ngrams", top=0)
    nlp.add_pipe("keyness").set_reference(listed)
    counts = counts_of(listed)
    rows = nlp(text)._.keywords
    assert sum(row["reference"] for row in rows) > 100
    assert all(row["reference"] == counts.get(row["term"], 0) for row in rows)


def test_results_that_would_be_wrong_are_errors(nlp):
    nlp.add_pipe("keyness", config={"measure": "text_dispersion"})
    doc = nlp(SENTENCE)
    with pytest.raises(ValueError, match="set_reference"):
        _ = doc._.keywords
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:4])
    with pytest.raises(ValueError, match="merged or split"):
        _ = doc._.term_counts


def test_a_small_batch_size_limits_how_far_a_stream_is_read():
    nlp = spacy.blank("en")
    nlp.add_pipe("keyness", config={"terms": "words", "attr": "lower"})
    texts = iter(["a tax"] * 10)
    next(nlp.pipe(texts, batch_size=3))
    assert len(list(texts)) == 7
