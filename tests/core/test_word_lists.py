"""Stop lists, `--conflate` and `--exclude-pos`."""

import pickle
import random
from collections import Counter
from fnmatch import fnmatchcase

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import spacy_keyness as sk
from spacy_keyness.terms.list_files import stop_entries
from spacy_keyness.terms.words import conflation_of
from tests import plain
from tests.plain import counts_of

# Text, lemma and part of speech. A + stands for no space after the token.
TEXT = """We+/we/PRON 'll/will/AUX sail/sail/VERB the/the/DET ferries+/ferry/NOUN ././PUNCT
They/they/PRON do+/do/AUX n't/not/PART know/know/VERB the/the/DET old/old/ADJ
harbour/harbour/NOUN master+/master/NOUN ././PUNCT It/it/PRON is/be/AUX a/a/DET ferry/ferry/NOUN
for/for/ADP harbour+/harbour/NOUN -+/-/PUNCT masters/master/NOUN in/in/ADP the/the/DET
US/US/PROPN and/and/CCONJ for/for/ADP us+/we/PRON ././PUNCT A/a/DET master/master/NOUN
does/do/AUX not/not/PART sail+/sail/VERB ././PUNCT"""


def doc_of(text=TEXT, vocab=plain.VOCAB):
    texts, lemmas, pos = map(list, zip(*(word.split("/") for word in text.split()), strict=True))
    spaces = [not word.endswith("+") for word in texts]
    texts = [word.removesuffix("+") for word in texts]
    return Doc(vocab, texts, spaces, pos=pos, tags=pos, lemmas=lemmas)


@pytest.fixture(scope="module")
def corpus():
    return sk.Corpus.from_docs([doc_of()])


def counts(source, **options):
    return counts_of(sk.freq(source, top=0, **options))


def saved(tmp_path, text, name="list.txt", encoding="utf-8"):
    (tmp_path / name).write_text(text, encoding=encoding)
    return tmp_path / name


@pytest.mark.parametrize(
    ("entries", "gone"),
    [
        (["we\u2019ll"], {"we", "will"}),
        (["don't"], {"do", "not"}),
        (["Ferries"], {"ferry"}),
        (["harbour master"], {"harbour master"}),
        (["harbour-masters"], {"harbour master"}),
        (["old harb*"], {"old harbour"}),
        (["s?il", "kn*", "*", "?"], {"sail", "know"}),
        (["us"], {"we"}),
        (["US"], {"US"}),
        (["THEY"], {"they"}),
    ],
)
def test_what_an_entry_stops(corpus, entries, gone):
    assert counts(corpus).keys() - counts(corpus, stopwords=entries).keys() == gone


def test_an_acronym_outlasts_the_built_in_list(corpus):
    assert "US" in counts(corpus, stopwords=True)
    assert counts(corpus, attr="text").keys() - counts(
        corpus, attr="text", stopwords=["us"]
    ).keys() == {"us"}


@pytest.mark.parametrize(
    ("name", "text", "entries"),
    [
        ("a.txt", "\ufeffthe\r\n# mine\r\nof course\r\n#tag\r\n", ["the", "of course", "#tag"]),
        ("a.txt", " | a comment\ni   | subject\nme my mine  | more\n", ["i", "me", "my", "mine"]),
        ("a.txt", "a, an,the; of course", ["a", "an", "the", "of course"]),
        ("a.txt", "a b c d e f g h i\nj k", list("abcdefghijk")),
        ("a.txt", "['i', \"we'll\", 'me']", ["i", "we'll", "me"]),
        ("a.txt", "'tis\n'n'n\n|\nword", ["'tis", "'n'n", "word"]),
        ("a.csv", 'word\n"of course"\nthe\n', ["of course", "the"]),
        ("a.csv", "word,lexicon\na,SMART\n", ["a"]),
        ("a.json", '{"de": ["der"], "en": ["caf\\u00e9"]}', ["café"]),
    ],
)
def test_stop_files(tmp_path, name, text, entries):
    assert stop_entries(saved(tmp_path, text, name), "en") == entries


def test_a_file_beside_the_built_in_list(corpus, tmp_path):
    path = saved(tmp_path, "ferry\n")
    expected = counts(corpus, stopwords=True).keys() - {"ferry", "ferry for harbour"}
    assert counts(corpus, stopwords=[True, "ferry"]).keys() == expected
    result = sk.freq(corpus, top=0, stopwords=f"default,{path}")
    assert counts_of(result).keys() == expected
    assert "spaCy's stop list or a stop list of our own (list.txt)" in result.methods


def test_entries_that_can_never_match_are_named(corpus):
    notes = sk.freq(corpus, terms="words", stopwords=["...", "of course", "unicorn"]).meta["notes"]
    assert [note.rpartition(": ")[2] for note in notes] == ["'...'.", "'of course'."]
    assert "'--'" in sk.freq(corpus, conflate={"--": "dash"}).meta["notes"][0]


def test_a_list_is_stopped_as_its_text_is(corpus):
    listed, stops = sk.freq(corpus, top=0), ["ferries", "harbour master", "don't", "us"]
    assert counts(listed, stopwords=stops) == counts(corpus, stopwords=stops)
    assert counts({"THE": 9, "FERRY": 2}, stopwords=["the"]) == {"FERRY": 2}


def test_a_part_of_speech_is_left_out(corpus):
    gone = counts(corpus).keys() - counts(corpus, exclude_pos="ADJ,PROPN").keys()
    assert {"old", "US", "old harbour"} <= gone and "harbour master" not in gone
    near = sk.collocates(corpus, "harbour", min_count=1, top=0, exclude_pos="DET").table["term"]
    assert "old" in near and "the" not in near
    with pytest.raises(sk.OptionError, match="both name NOUN"):
        sk.freq(corpus, pos="NOUN", exclude_pos="NN")


@pytest.mark.parametrize(
    "text",
    [
        "[credits]\nfind -> finds,found\nfound -> founded.\nfinds -> find,founded\n",
        "find\t->\tfind\tfinds\tfound\r\nfound\t->\tfound\tfounded\r\n",
        "; counted\nFIND/90 -> FINDS, FOUND\nfound/3 -> founded\n",
    ],
)
def test_in_a_lemma_list_the_first_line_decides(tmp_path, text):
    pairs = conflation_of(saved(tmp_path, text, encoding="utf-16"), "lower")
    assert pairs == {"finds": "find", "found": "find", "founded": "found"}


def test_single_arrows_are_still_pairs(tmp_path):
    pairs = conflation_of(saved(tmp_path, "colour -> color\nhue,colour\n"), "lower")
    assert pairs == {"colour": "color", "hue": "color"} and "lemma list" in pairs.notes[0]
    with pytest.raises(sk.InputError, match=r"line 1.*a tab"):
        conflation_of(saved(tmp_path, "harbour master harbourmaster"), "lower")


def test_a_long_list_is_described_in_short(corpus, tmp_path):
    path = saved(tmp_path, "".join(f"w{n} -> x{n},y{n}\n" for n in range(300)))
    result = sk.freq(corpus, conflate=path)
    assert result.meta["settings"]["conflate"].startswith("list.txt (600 variants")
    assert "list.txt (600 variants" in result.methods


def test_phrases_and_contractions_count_as_one_word(corpus):
    pairs = {"harbour master": "warden", "don't": "dont", "us": "ourselves", "old-harbour": "x"}
    found = counts(corpus, conflate=pairs)
    expected = {"warden": 2, "master": 1, "old warden": 1, "dont": 1, "do": 1, "not": 1, "US": 1}
    assert found.items() >= expected.items() and not found.keys() & {"harbour", "x"}
    assert sk.freq(corpus, conflate=pairs).meta["words"] == corpus.words - 3
    lines = sk.kwic(corpus, "warden", conflate=pairs).table
    assert lines["match"].to_list() == ["harbour master", "harbour-masters"]
    assert lines["left"][0].strip().endswith("They don't know the old")


def test_another_tools_list_is_conflated_too(corpus):
    pairs = {"don't": "dont", "ferr*": "ferry", "harbour master": "master"}
    listed = {"don't": 7, "do": 5, "ferries": 3, "ferried": 1, "master": 2, "the": 50}
    result = sk.keywords(corpus, listed, conflate=pairs, terms="words", min_count=1, top=0)
    theirs = counts_of(result, "reference")
    assert (theirs["dont"], theirs["do"], theirs["ferry"]) == (7, 5, 4)
    assert "master" not in result.table["term"] and "'master'" in str(result.meta["notes"])


def test_a_wildcard_adds_up_general_rates(corpus):
    def rate(pairs):
        result = sk.keywords(corpus, conflate=pairs, terms="words", min_count=1, top=0)
        return counts_of(result, "reference_pm")["ferry"]

    assert rate({"ferrie?": "ferry"}) >= rate({"ferries": "ferry", "ferried": "ferry"}) > rate(None)


def plainly_joined(docs, pairs):
    counted = Counter()
    for run in (run for doc in docs for run in plain.runs_of_words(doc)):
        words = [token.lower_ for token in run]
        while words:
            fitting = [
                entry.split()
                for entry in pairs
                if len(entry.split()) <= len(words) and all(map(fnmatchcase, words, entry.split()))
            ]
            entry = max(fitting, key=len, default=words[:1])
            counted[pairs.get(" ".join(entry), words[0])] += 1
            del words[: len(entry)]
    return counted


@pytest.mark.filterwarnings("ignore:general English did not count")
@pytest.mark.parametrize("seed", range(4))
def test_joining_agrees_with_a_plain_count(seed):
    rng, docs = random.Random(seed), plain.random_docs(seed, words=3)
    words = [f"w{number}{ending}" for number in range(3) for ending in ("", "s")]
    pairs = {" ".join(rng.choices(words[1:], k=rng.choice([2, 3]))): f"x{n}" for n in range(9)}
    pairs["w0 w1*"] = "wild"
    options = {"conflate": pairs, "attr": "lower", "terms": "words", "mend": False}
    expected = plainly_joined(docs, pairs)
    result = sk.freq(docs, top=0, **options)
    assert counts_of(result) == expected and result.meta["words"] == expected.total()
    component = spacy.blank("en").add_pipe("keyness", config=options)
    found = (Counter(doc._.term_counts) for doc in component.pipe(docs))
    assert sum(found, Counter()) == expected


def test_the_component_saves_its_lists_and_agrees_with_the_library(tmp_path):
    lemmas = "warden -> harbour master,keeper\nknow -> sail\nsail -> old\nsee -> saw,seen\n"
    stops, lemmas = saved(tmp_path, "ferries\ndon't\n", "stops.txt"), saved(tmp_path, lemmas)
    options = {"stopwords": f"default,{stops}", "conflate": str(lemmas), "exclude_pos": "PROPN"}
    reference = [doc_of("a/a/DET keeper/keeper/NOUN saw/see/VERB sails/sail/NOUN")]
    table = sk.keywords(doc_of(), reference, top=0, min_count=1, **options).table
    expected = dict(table.filter(table["target"] > 0).select("term", "target").iter_rows())
    assert expected == {"warden": 2, "know": 3, "sail": 1, "master": 1, "sail warden": 1}
    nlp = spacy.blank("en")
    nlp.add_pipe("keyness", config=options).set_reference(reference)
    nlp.to_disk(tmp_path / "pipeline")
    stops.unlink(), lemmas.unlink()
    component = pickle.loads(pickle.dumps(spacy.load(tmp_path / "pipeline").get_pipe("keyness")))
    data = DocBin(docs=[component(doc_of())], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(data).get_docs(nlp.vocab)
    assert {row["term"]: row["target"] for row in doc._.keywords} == expected
    assert "seen" not in str(doc.user_data)
    assert "old harbour master" in [span.text for span in doc.spans["keyness"]]
