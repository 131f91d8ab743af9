"""One word, one row."""

import random
import string
from collections import Counter
from dataclasses import replace

import polars as pl
import pytest
import spacy
from corpora import addresses
from plain import VOCAB, counts_of
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

import spacy_keyness as sk
from spacy_keyness.corpus.storage.builder import StoreBuilder
from spacy_keyness.corpus.storage.upgrading import upgraded
from spacy_keyness.errors import InputError
from spacy_keyness.output.columns import shown_terms
from spacy_keyness.text.corrections import correct_lemmas
from spacy_keyness.text.docs import docs_to_tokens
from spacy_keyness.text.normalise import even_out

TEXTS = {
    "capitals": "FISHING BOATS WERE DAMAGED BY STORMS. Ferries Cancelled As Storms Hit Harbours. "
    "Fishing boats left the harbours. The BOATS were late. Its Members met the other members.",
    "rights": "The Human Rights Council defends human rights. Mr. Edwards met Edward in Texas.",
    "acronyms": "The WHO warned people who travel. They had AIDS, and need hearing aids. Our IT "
    "staff said it works. The SAT was hard, and she sat down. WHO DOES THAT? It is SO BAD.",
    "slips": "We cry for WAR now, and war comes. The SDGs matter, as SDG 4 shows. It ain't AI, but "
    "it is a borefest and a fest.",
    "participles": "We urge developed countries to pay. Many developing countries are poor. The "
    "Conference on Landlocked Developing Countries met. They are developing vaccines.",
    "initials": "Michael P. Smith found P. falciparum on this page. DIAL M FOR MURDER",
    "pieces": "The id and the ego wed in June. Our 5G mast stands by the 3M plant. "
    "We write C# daily. I DON'T know.",
    "numbers": "The rate rose from 4-3/4 percent to 5-1/4 percent in 2005-2006, by 1/4-1/2 point.",
    "compounds": "It holds agency mortgage-backed securities. They want a world-class education.",
    "names": "William C. Dudley spoke for the Federal Reserve Banks of New York. The United States "
    "Senate heard the mayor of Boston.",
    "posts": "Thanks @united for nothing. #Failing #fail is #1 "
    "😡😡 ❤ ❤️thanks 👍🏽 🇺🇸🇬🇧 so🥲 👩‍👧 ©",
}


@pytest.fixture(scope="module")
def corpus():
    return sk.Corpus.from_texts(list(TEXTS.values()), [{"name": name} for name in TEXTS])


@pytest.fixture(scope="module")
def nlp():
    return spacy.load("en_core_web_sm", exclude=["parser", "ner"])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("capitals", {"boat": 3, "storm": 2, "harbour": 2, "member": 2, "fishing boat": 2}),
        ("rights", {"human right": 2, "edwards": 1, "edward": 1, "texas": 1}),
        ("acronyms", {"WHO": 1, "who": 2, "AIDS": 1, "aid": 1, "IT": 1, "it": 2, "SAT": 1}),
        ("acronyms", {"sit": 1, "so": 1, "bad": 1, "do": 1}),
        ("slips", {"war": 2, "sdg": 2, "fest": 1, "ai": 1}),
        ("participles", {"developed country": 1, "developing country": 2, "develop": 1}),
        ("initials", {"p.": 2, "page": 1, "m": 1}),
        ("pieces", {"id": 1, "wed": 1, "5g": 1, "3m": 1, "c#": 1, "not": 1, "i": 1, "d": 0}),
        ("numbers", {"4-3/4": 1, "5-1/4": 1, "5": 0, "3/4": 0, "2005": 1, "1/4": 1, "1/2": 1}),
        ("compounds", {"mortgage backed security": 1, "backed security": 0, "agency mortgage": 0}),
        ("compounds", {"world class education": 1, "class education": 0, "world class": 1}),
        ("names", {"william c. dudley": 1, "william c.": 0, "c. dudley": 0, "bank of new": 0}),
        ("names", {"new york": 1, "federal reserve": 1, "mayor of boston": 1}),
        ("posts", {"@united": 1, "#failing": 1, "#fail": 1, "fail": 0, "1": 1, "©": 0}),
        ("posts", {"😡": 2, "❤️": 2, "👍🏽": 1, "🇺🇸": 1, "🇬🇧": 1, "🥲": 1, "so": 1, "👩‍👧": 1}),
        ("posts", {"#failing #fail": 0, "😡 😡": 0}),
    ],
)
def test_counts(corpus, name, expected):
    counts = counts_of(sk.freq(corpus.where(name=name), top=0))
    assert {term: counts.get(term, 0) for term in expected} == expected


@pytest.mark.parametrize(
    ("plural", "word"),
    [
        *[("earnings", "earnings"), ("savings", "savings"), ("dynamics", "dynamics")],
        *[("sales", "sale"), ("lives", "life"), ("skies", "sky"), ("crises", "crisis")],
    ],
)
def test_a_plural_is_one_word_as_a_noun_and_in_a_name(nlp, plural, word):
    words = ["our", "own", plural, "and", "their", "Total", plural.title()]
    tags = ["PRP$", "JJ", "NNS", "CC", "PRP$", "NNP", "NNPS"]
    doc = nlp.get_pipe("attribute_ruler")(Doc(nlp.vocab, words, tags=tags))
    counts = counts_of(sk.freq([nlp.get_pipe("lemmatizer")(doc)], terms="words", top=0))
    assert counts[word] == 2


def test_ngrams_and_no_mend_count_what_cuts_a_compound_or_a_name(corpus):
    for options in ({"terms": "ngrams"}, {"mend": False}):
        counts = counts_of(sk.freq(corpus, top=0, attr="lower", **options))
        assert counts["class education"] == counts["c. dudley"] == counts["banks of new"] == 1


def test_a_whole_compound_leads_back_to_its_line(corpus):
    rows = sk.freq(corpus.where(name="compounds"), top=0).table
    row = rows.filter(term="mortgage backed security").select("form", "pattern").row(0)
    assert row == ("mortgage-backed securities", "JJ NN")
    lines = sk.kwic(corpus, "term=mortgage backed security").table
    assert lines["match"].to_list() == ["mortgage-backed securities"]


def test_the_component_counts_by_the_same_rule(corpus, nlp):
    component = nlp.create_pipe("keyness")
    docs = [component(doc) for doc in nlp.pipe(TEXTS.values())]
    together = sum((Counter(doc._.term_counts) for doc in docs), Counter())
    assert together == counts_of(sk.freq(corpus, top=0))
    assert {"5G mast", "3M plant"} <= {span.text for span in docs[6].spans["keyness"]}


def test_tag_and_no_mend_give_the_taggers_own_tokens(corpus, nlp, tmp_path):
    tokens = [token for doc in nlp.pipe(TEXTS.values()) for token in doc]
    corpus.where("name!=rights").save(tmp_path / "part.keyness")
    rows = [line.split("\t") for line in str(sk.tag(corpus)).split("\n") if "\t" in line]
    assert [(row[1], row[3], row[4]) for row in rows] == [(t.text, t.pos_, t.tag_) for t in tokens]
    words = Counter(row[2].lower() for row in rows if any(map(str.isalnum, row[1])))
    assert counts_of(sk.freq(corpus, top=0, terms="words", mend=False)) == words
    saved = sk.Corpus.read(tmp_path / "part.keyness")
    assert str(sk.tag(saved)) == str(sk.tag(corpus.where("name!=rights")))


def test_lines_read_as_they_were_written(corpus):
    (line,) = sk.kwic(corpus, "5G", window=2).table.select("left", "match", "right").rows()
    assert line == ("June. Our", "5G", "mast stands")


@pytest.mark.parametrize("recase", [str.upper, str.title, string.capwords])
def test_capitals_change_few_counts(recase):
    paragraphs = even_out(addresses()[-1]["text"]).split("\n")[:90]
    plain, recased = (
        Counter(counts_of(sk.freq(texts, terms="words", top=0)))
        for texts in (paragraphs, list(map(recase, paragraphs)))
    )
    assert (plain & recased).total() >= 0.98 * plain.total()


def test_no_two_rows_look_alike():
    terms = ["build", "building", "member", "developed country", "develop country"]
    forms = ["Building", "building", "Members", "developed countries", "developed-countries"]
    shown = shown_terms(pl.DataFrame({"term": terms, "form": forms}), "lemma")
    assert shown.to_list() == ["build", "building", "Members", *terms[3:]]


def test_a_list_of_the_taggers_words_gives_no_false_keyword(corpus, tmp_path):
    # Its stamp is that of format 1.
    sk.freq(corpus, top=0, mend=False).save(tmp_path / "old.tsv")
    assert "mend" not in (tmp_path / "old.tsv").read_text("utf-8")
    result = sk.keywords(corpus, tmp_path / "old.tsv", top=0, min_count=1)
    assert result.table["target"].to_list() == result.table["reference"].to_list()
    assert any("--no-mend" in note for note in result.meta["notes"])
    with pytest.raises(InputError, match="--no-mend"):
        sk.keywords(sk.freq(corpus, top=0), tmp_path / "old.tsv")


def sentences_of(corpus):
    lines = str(sk.tag(corpus)).split("\n")
    return [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]


def test_sentences_are_the_sentencizers():
    rng = random.Random(0)
    pieces = ["a", "B", "3", ".", ".", "!", "?", "...", '"', ")", ",", "$", "。", "।", "U.S."]
    texts = [rng.choices(pieces, k=rng.randint(1, 40)) for _ in range(100)]
    found = sentences_of(sk.Corpus.from_docs([Doc(VOCAB, words) for words in texts]))
    assert found == [it.text for words in texts for it in Sentencizer()(Doc(VOCAB, words)).sents]


def test_a_parsers_sentences_stay():
    doc = Doc(VOCAB, ["Yahoo", "!", "fell", "Then", "it", "rose"], sent_starts=[1, 0, 0, 1, 0, 0])
    assert sentences_of(sk.Corpus.from_docs([doc])) == ["Yahoo ! fell", "Then it rose"]


def test_a_corpus_of_format_1_gets_sentences_and_todays_words(corpus, nlp):
    builder = StoreBuilder(mend=False)
    tokens, _ = docs_to_tokens(list(nlp.pipe(TEXTS.values())))
    builder.add(corpus.fields, replace(tokens, types=correct_lemmas(tokens.types, "en")), "en")
    store = builder.finish(corpus.settings)
    del store.settings["mend"]
    old = replace(corpus, store=upgraded(store))
    assert sentences_of(old) == sentences_of(corpus)
    assert sk.freq(old, top=0).table.equals(sk.freq(corpus, top=0).table)


def test_hashtags_and_emoji_are_not_set_against_a_list_that_could_hold_none(corpus):
    listed = {a + b: 1 for a in string.ascii_lowercase for b in string.ascii_lowercase}
    found = sk.keywords(corpus.where(name="posts"), listed, top=0, min_count=1).table["term"]
    assert "thanks" in found
    assert not {"#fail", "😡", "@united"} & set(found)
    found = sk.keywords(corpus.where(name="posts"), listed | {"😡": 1, "#a": 1}, top=0, min_count=1)
    assert {"#fail", "😡"} <= set(found.table["term"])


@pytest.mark.parametrize(
    ("name", "typed", "expected"),
    [
        ("acronyms", "WHO", {"WHO": 2}),
        ("acronyms", "who", {"WHO": 2, "who": 1}),
        ("slips", "WAR", {"WAR": 1, "war": 1}),
        ("slips", "SDG", {"SDG": 1, "SDGs": 1}),
        ("slips", "IT", {}),
        ("slips", "ai", {"ai": 1, "AI": 1}),
        ("posts", "©", {"©": 1}),
    ],
)
def test_what_capitals_find_depends_on_no_other_text(corpus, name, typed, expected):
    for texts in corpus.where(name=name), [TEXTS[name]]:
        assert sk.kwic(texts, typed).meta["spellings"] == expected


def test_a_phrase_that_holds_a_joined_word_is_not_set_against_a_list(corpus):
    options = {"conflate": {"human rights": "hr"}, "top": 0, "min_count": 1}
    found = sk.keywords(corpus, sk.freq(corpus, top=0), **options).table
    assert found.filter(pl.col("target") > pl.col("reference")).is_empty()
