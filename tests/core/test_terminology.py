"""`keyphrase` and `termhood`, against a plain implementation and by hand."""

import math
import re
from collections import Counter

import pytest
import spacy
from plain import LETTERS, random_docs, runs_of_words
from spacy.tokens import Doc, DocBin
from wordfreq import top_n_list, word_frequency

import spacy_keyness as sk
from spacy_keyness.errors import OptionError
from spacy_keyness.terms.words import stems
from spacy_keyness.text.wordfreq_data import ranks
from spacy_keyness.wordlists.general import general_rate

WIND = (
    "Other/ADJ offshore/ADJ wind/NOUN turbines/NOUN have/VERB a/DET rotor/NOUN ./PUNCT "
    "The/DET offshore/ADJ wind/NOUN turbine/NOUN has/VERB a/DET rotor/NOUN ./PUNCT"
)


def tagged(text, nlp):
    words, pos = zip(*(token.rsplit("/", 1) for token in text.split()), strict=True)
    lemmas = [word.lower().removesuffix("s") for word in words]
    return Doc(nlp.vocab, list(words), pos=list(pos), lemmas=lemmas)


def through(text, lang="en", **config):
    nlp = spacy.blank(lang)
    return nlp.add_pipe("keyness", config=config)(tagged(text, nlp))


def units_of(run):
    units = []
    for token in run:
        if units and token.i > 1 and token.nbor(-1).text == "-":
            units[-1].append(token)
        else:
            units.append([token])
    return units


def letter_of(unit):
    letter = LETTERS[unit[-1].pos_]
    return "J" if len(unit) > 1 and letter in "VI" else letter


def weight(ratio):
    return max(math.log((1 + ratio) / 2), 0)


def plain_scores(docs, reference, measure):
    longest, least = (4, 1e-6) if measure == "keyphrase" else (3, 1e-7)
    words, count, uses, first = Counter(), Counter(), Counter(), {}
    for doc in docs:
        runs = list(runs_of_words(doc))
        place = {token.i: at for at, token in enumerate(token for run in runs for token in run)}
        words.update(token.lemma_.lower() for run in runs for token in run)
        for units in map(units_of, runs):
            letters = "".join(map(letter_of, units))
            # A noun phrase is followed to one unit past the longest term.
            spans = [
                (a, b) for b in range(len(units) + 1) for a in range(b) if b - a <= longest + 1
            ]
            spans = [(a, b) for a, b in spans if re.fullmatch("[JN]*N", letters[a:b])]
            wholes = [(a, b) for a, b in spans if sum(c <= a and b <= d for c, d in spans) == 1]
            for start in range(len(units)):
                for end in range(start + 1, min(start + longest, len(units)) + 1):
                    tokens = [token for unit in units[start:end] for token in unit]
                    shape = "[JN]*N|J" if measure == "termhood" else "[JN]*N"
                    if re.fullmatch(shape, letters[start:end]) and len(tokens) <= 6:
                        term = " ".join(token.lemma_.lower() for token in tokens)
                        count[term] += 1
                        uses[term] += 1 if (start, end) in wholes else 0.2
                        first[term] = min(first.get(term, math.inf), place[tokens[0].i])

    def score(term, used):
        rates = ((words[w], reference.get(w, 0.5) / sum(reference.values())) for w in term.split())
        weights = [weight(n / words.total() / max(rate, least)) for n, rate in rates]
        if measure == "termhood":
            return used * (sum(weights) / len(weights)) ** 2
        return sum(weights) * math.log1p(used) / (1 + first[term] / 20) ** 0.25

    full = {term: score(term, used) for term, used in uses.items()}
    for term in full:
        above = [it for it in full if it != term and f" {term} " in f" {it} "]
        share = max((count[it] / count[term] for it in above if full[it] >= full[term]), default=0)
        if share > 0.5:
            uses[term] = min(uses[term], 1) * (share < 1)
    return {term: score(term, used) for term, used in uses.items()}


@pytest.mark.parametrize("measure", ["keyphrase", "termhood"])
@pytest.mark.parametrize("seed", range(2))
def test_corpora_and_docs_score_as_the_formulas_say(seed, measure):
    docs = random_docs(seed, count=5, longest=80)
    reference = {"w1": 700, "w2": 31, "w3": 7, "w5": 110, "other": 9_000}
    options = {"measure": measure, "mend": False}
    other = Doc(docs[0].vocab, list(Counter(reference).elements()))
    for token in other:
        token.lemma_, token.pos_ = token.text, "VERB"
    table = sk.keywords(docs, [other], top=0, **options).table
    expected = plain_scores(docs, reference, measure)
    assert dict(table.select("term", "score").rows()) == pytest.approx(expected)

    keyness = spacy.blank("en").add_pipe("keyness", config=options)
    keyness.set_reference([other])
    for doc in keyness.pipe(docs):
        found = {row["term"]: row["score"] for row in doc._.keywords}
        expected = plain_scores([doc], reference, measure)
        assert found == pytest.approx({term: score for term, score in expected.items() if score})


def test_a_docs_keyphrases_do_not_depend_on_its_batch():
    nlp = spacy.blank("en")
    docs = list(nlp.add_pipe("keyness").pipe(random_docs(3, count=8, longest=60)))
    packed = DocBin(docs=docs, store_user_data=True)
    for doc, alone in zip(docs, packed.get_docs(nlp.vocab), strict=True):
        assert doc._.keywords == alone._.keywords
        assert [token._.keyness for token in doc] == [token._.keyness for token in alone]


def test_a_bare_component_gives_keyphrases():
    doc = through(WIND)
    best, second = doc._.keywords[:2]
    assert (best["term"], best["measure"]) == ("offshore wind turbine", "keyphrase")
    assert (second["term"], second["reference"]) == ("rotor", None)
    rate = word_frequency("rotor", "en")
    by_hand = weight(2 / 14 / rate) * math.log(3) / (1 + 6 / 20) ** 0.25
    assert second["score"] == doc[6]._.keyness == pytest.approx(by_hand, rel=1e-3)
    assert (doc[1:4]._.keyness, doc[0]._.keyness) == (best["score"], None)
    assert sk.highlight(doc, top=1).count("<mark") == 2
    table = sk.keywords([doc], measure="keyphrase").table
    assert table["score"].to_list() == pytest.approx([row["score"] for row in doc._.keywords])


@pytest.mark.parametrize(
    ("lang", "text", "best"),
    [
        ("pt", "a/DET taxa/NOUN de/ADP juros/NOUN alta/ADJ em/ADP casa/NOUN", slice(1, 5)),
        ("es", "la/DET energía/NOUN eólica/ADJ en/ADP casa/NOUN", slice(1, 3)),
        ("de", "dass/SCONJ Kinder/NOUN Brezeln/NOUN essen/VERB", slice(1, 2)),
    ],
)
def test_noun_phrases_of_other_languages(lang, text, best, monkeypatch):
    monkeypatch.setattr("spacy_keyness.compare.ranking.general_rate", lambda *_: 1e-5)
    doc = through(text, lang)
    assert doc._.keywords[0]["form"] == doc[best].text


def test_the_default_measure_and_its_fallbacks():
    docs = [tagged(WIND, spacy.blank("en"))]
    result = sk.keywords(docs)
    assert result.meta["measure"] == result.meta["settings"]["measure"] == "termhood"
    assert "termhood" in result.methods
    assert set(sk.keywords(docs, terms="words").table["n"]) == {1}
    assert set(sk.keywords(docs, terms="phrases", n=2).table["n"]) == {2}
    assert sk.keywords(docs, terms="phrases", measure="g2").meta["measure"] == "g2"
    for options in ({"terms": "ngrams"}, {"pattern": "DET NOUN"}, {"under": True}, {"pos": "VERB"}):
        result = sk.keywords(docs, **options)
        assert result.meta["measure"] == "g2"
        assert any("ranked by g2" in note for note in result.meta["notes"])
        with pytest.raises(OptionError, match="termhood does not work with"):
            sk.keywords(docs, measure="termhood", **options)
    for filters in ({"exclude_pos": "ADJ"}, {"stopwords": ["offshore"]}):
        rows = through(WIND, **filters)._.keywords
        assert rows[0]["term"] == sk.keywords(docs, **filters).table["term"][0] == "rotor"
    assert "g2" in {row["measure"] for row in through(WIND, pos="VERB")._.keywords}


@pytest.mark.parametrize("lang", ["en", "de"])
def test_words_are_ranked_as_wordfreq_does(lang):
    assert list(ranks(lang))[:3000] == top_n_list(lang, 3000, "small")


def test_words_are_looked_up_as_wordfreq_does():
    for word in ("and/or", "covid-19", "5g", "u.s."):
        assert general_rate(word, "en") == pytest.approx(word_frequency(word, "en"), rel=0.01)
    assert general_rate("c++", "en") < general_rate("c", "en") / 100
    assert general_rate("није", "sr") == general_rate("nije", "hr") > 1e-3
    assert general_rate("ang", "tl") > 1e-2
    assert general_rate("있다", "ko") > 1e-3
    assert general_rate("個", "zh") == general_rate("个", "zh") > 1e-3
    assert stems(["bilene"], "nb") == ["bil"]


def test_a_name_takes_the_place_of_its_rarest_word_and_a_hashtag_is_a_term():
    text = "We fought Al Qaida. They hunted Al Qaida again. #Resolve #Resolve"
    terms = sk.keywords([text]).table["term"].to_list()
    assert {"al qaida", "#resolve"} == set(terms)
