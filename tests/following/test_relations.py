"""Relations in three schemes of labels, and the terms with an arrow that find their lines."""

import random
from collections import Counter

import numpy as np
import pytest
from plain_trees import count, found, write_conllu
from spacy.tokens import Doc
from spacy.vocab import Vocab

import spacy_keyness as sk
from spacy_keyness.annotate.catalogue import SMALL_PIPELINES
from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.terms.relations.links import Linker
from spacy_keyness.text.languages import negations
from spacy_keyness.text.tokens import BOUNDARY, PIECE, WORD

TAGS = {
    "VBN": "VERB",
    "VBG": "VERB",
    "VVPP": "VERB",
    "VVIZU": "VERB",
    "PTKZU": "PART",
    "PRF": "PRON",
    "ADJD": "ADV",
    "N": "NOUN",
    "V": "VERB",
    "P": "ADP",
}
VOCAB = Vocab()


def corpus_of(lang, *sentences):
    """A token is form[=lemma]/part of speech/label/head, where the first token is 1."""
    docs = []
    for sentence in sentences:
        forms, tags, deps, heads = zip(*(it.split("/") for it in sentence.split()), strict=True)
        words, lemmas = ([form.split("=")[side] for form in forms] for side in (0, -1))
        pos = [TAGS.get(tag, tag) for tag in tags]
        columns = {"heads": [int(head) - 1 for head in heads], "deps": list(deps), "pos": pos}
        docs.append(Doc(VOCAB, words, lemmas=lemmas, tags=list(tags), **columns))
    return sk.Corpus.from_docs(docs, lang=lang)


ENGLISH = {
    "Bills=bill/N/nsubj/5 will/AUX/aux/5 no/DET/neg/4 doubt/ADV/advmod/5 pass/V/ROOT/5": (
        "pass → bill (subject)"
    ),
    "Laws=law/N/nsubj/5 will/AUX/aux/5 no/DET/neg/5 doubt/ADV/advmod/5 pass/V/ROOT/5": (
        "pass → law (subject)"
    ),
    "No/DET/det/2 doubt/N/nsubj/4 we/PRON/nsubj/4 pay/V/ROOT/4": "pay → we (subject)",
    "No/DET/det/2 doubt/N/nsubj/3 remains=remain/V/ROOT/3": "not remain → doubt (subject)",
    "Have/V/ROOT/1 no/DET/det/3 doubt/N/dobj/1": "not have → doubt (object)",
    "Pay/V/ROOT/1 rent/N/dobj/1 no/ADV/neg/4 matter/ADV/advmod/1 what/PRON/dep/4": (
        "pay → rent (object)"
    ),
    "Wars=war/N/nsubj/2 are=be/AUX/ROOT/2 no/ADV/neg/5 less/ADV/advmod/5 grave/ADJ/acomp/2": (
        "war → grave (predicate); not grave → less (adverb)"
    ),
    "We/PRON/nsubj/2 want/V/ROOT/2 no/ADV/neg/4 more/ADJ/amod/5 wars=war/N/dobj/2": (
        "not want → we (subject); not want → war (object); war → more (modified by)"
    ),
    "We/PRON/nsubj/2 pay/V/ROOT/2 nothing/PRON/dobj/2 but/P/prep/3 tax/N/pobj/4": (
        "pay → we (subject); pay → nothing (object); nothing → tax (but …)"
    ),
    "Not/PART/neg/4 because/SCONJ/mark/4 we/PRON/nsubj/4 pay/V/ROOT/4": "pay → we (subject)",
    "He/PRON/nsubjpass/3 was=be/AUX/auxpass/3 gone=go/VBN/ROOT/3": "go → he (subject)",
    "Taxes=tax/N/nsubjpass/4 were=be/AUX/auxpass/4 not/PART/neg/4 cut/VBN/ROOT/4 or/CCONJ/cc/4 "
    "raised=raise/VBN/conj/4 by/P/agent/6 Congress/PROPN/pobj/7": (
        "not cut → tax (object); not raise → tax (object); not raise → congress (subject); "
        "cut → raise (and/or)"
    ),
    "We/PRON/nsubj/2 gave=give/V/ROOT/2 jobs=job/N/dobj/2 and/CCONJ/cc/3 homes=home/N/conj/3 "
    "up/P/prt/2 for/P/prep/2 Ann/PROPN/poss/10 's/PART/case/8 war/N/pobj/7": (
        "give up → we (subject); give up → job (object); give up → home (object); "
        "home → job (and/or); give up → war (for …); war → ann (possessor)"
    ),
    "Taxes=tax/N/nsubj/5 that/PRON/dobj/4 we/PRON/nsubj/4 pay/V/relcl/1 are=be/AUX/ROOT/5 "
    "very/ADV/advmod/7 high/ADJ/acomp/5 and/CCONJ/cc/7 unfair/ADJ/conj/7": (
        "pay → tax (object); pay → we (subject); tax → high (predicate); "
        "tax → unfair (predicate); high → very (adverb); high → unfair (and/or)"
    ),
    "Ann/PROPN/nsubj/2 asked=ask/V/ROOT/2 Bob/PROPN/dobj/2 to/PART/aux/5 pay/V/xcomp/2 "
    "no/DET/det/9 new/ADJ/amod/9 gas/N/compound/9 tax/N/dobj/5": (
        "ask → ann (subject); ask → bob (object); ask → pay (complement); "
        "not pay → bob (subject); not pay → tax (object); tax → new (modified by); "
        "tax → gas (noun modifier)"
    ),
    "Grow/V/ROOT/1 by/P/prep/1 raising=raise/VBG/pcomp/2 taxes=tax/N/dobj/3 on/P/prep/4 "
    "working=work/VBG/amod/7 people/N/pobj/5": (
        "grow → raise (by …); raise → tax (object); tax → people (on …); "
        "people → working (modified by)"
    ),
    "Jobs=job/N/nsubj/4 we/PRON/nsubj/3 need/V/relcl/1 are=be/AUX/ROOT/4 in/P/prep/4 "
    "Ohio/PROPN/pobj/5": "need → job (object); need → we (subject); job → ohio (in …)",
    "We/PRON/nsubj/4 not/PART/neg/4 only/ADV/advmod/2 saw=see/V/ROOT/4 wood/N/dobj/4": (
        "see → we (subject); see → wood (object)"
    ),
    "Ann/PROPN/nsubjpass/3 was=be/AUX/auxpass/3 sent=send/VBN/ROOT/3 mail/N/dobj/3": (
        "send → ann (indirect object); send → mail (object)"
    ),
    "They/PRON/nsubj/2 saw/V/ROOT/2 logs=log/N/dobj/2": "saw → they (subject); saw → log (object)",
    "I/PRON/nsubj/2 saw=see/V/ROOT/2 logs=log/N/dobj/2": "see → i (subject); see → log (object)",
    "Call/V/ROOT/1 me/PRON/dobj/1 back/ADV/advmod/1 in/P/prep/3 May/PROPN/pobj/4": (
        "call back → me (object); call back → may (in …)"
    ),
    "Senator/PROPN/compound/2 Obama/PROPN/nsubj/3 is=be/AUX/ROOT/3 back/ADV/advmod/3": (
        "be → obama (subject); be → back (adverb)"
    ),
    "Firms=firm/N/ROOT/1 that/PRON/nsubj/4 ship/N/compound/4 work/N/relcl/1": (
        "ship → firm (subject); ship → work (object)"
    ),
}
GERMAN = {
    "Er/PRON/sb/2 schiebt=schieben/V/ROOT/2 keine=kein/DET/nk/4 Leute/N/oa/2 ab/P/svp/2": (
        "not abschieben → er (subject); not abschieben → leute (object)"
    ),
    "Leute/N/sb/2 sollen/AUX/ROOT/2 von/P/sbp/5 Bayern/PROPN/nk/3 "
    "abgeschoben=abschieben/VVPP/oc/6 werden/AUX/oc/2": (
        "abschieben → leute (object); abschieben → bayern (subject)"
    ),
    "Anna/PROPN/sb/2 hat=haben/AUX/ROOT/2 Kindern=Kind/N/da/6 in/P/mo/6 Bonn/PROPN/nk/4 "
    "geholfen=helfen/VVPP/oc/2 und/CCONJ/cd/6 gelacht=lachen/VVPP/cj/7": (
        "helfen → anna (subject); helfen → kind (indirect object); helfen → bonn (in …); "
        "lachen → anna (subject); helfen → lachen (and/or)"
    ),
    "Bonn/PROPN/sb/2 hilft=helfen/V/ROOT/2 weder/CCONJ/cd/4 Opfern=Opfer/N/da/2 noch/CCONJ/cd/4 "
    "Tätern=Täter/N/cj/5": (
        "not helfen → bonn (subject); not helfen → opfer (indirect object); "
        "not helfen → täter (indirect object); opfer → täter (and/or)"
    ),
    "Kampf/N/ROOT/1 für/P/mnr/1 Sorge/N/cj/4 und/CCONJ/cd/5 Erbrecht/N/nk/2": (
        "kampf → sorge (für …); kampf → erbrecht (für …); erbrecht → sorge (and/or)"
    ),
    "Annas=Anna/PROPN/ag/3 neue=neu/ADJ/nk/3 Steuer/N/sb/4 ist=sein/AUX/ROOT/4 nicht/PART/ng/4 "
    "gerecht/ADJD/pd/4": (
        "steuer → anna (possessor); steuer → neu (modified by); not steuer → gerecht (predicate)"
    ),
    "Wir/PRON/sb/2 irren/V/ROOT/2 uns/PRF/oa/2": "irren → wir (subject); irren → wir (reflexive)",
    "Zoll/N/sb/2 ist=sein/AUX/ROOT/2 abzuschaffen=abschaffen/VVIZU/oc/2": (
        "abschaffen → zoll (object)"
    ),
    "Zoll/N/sb/2 ist=sein/AUX/ROOT/2 zu/PTKZU/pm/4 senken/V/oc/2": "senken → zoll (object)",
    "Bonn/PROPN/sb/2 hat=haben/AUX/ROOT/2 zu/PTKZU/pm/4 zahlen/V/oc/2": "zahlen → bonn (subject)",
}
FRENCH = {
    "Impôts=impôt/N/nsubj/5 ne/ADV/advmod/5 sont=être/AUX/cop/5 pas/ADV/advmod/5 "
    "justes=juste/ADJ/ROOT/5": "not impôt → juste (predicate)",
    "Gens/N/ROOT/1 qui/PRON/nsubj/4 ne/ADV/advmod/4 lisent=lire/V/acl:relcl/1 que/ADV/advmod/6 "
    "Zola/PROPN/obj/4": "lire → gens (subject); lire → zola (object)",
    "Loi/N/nsubj:pass/3 est=être/AUX/aux:pass/3 votée=voter/V/ROOT/3 par/P/case/5 "
    "Paris/PROPN/obl:agent/3 en/P/case/7 mai/N/obl:mod/3": (
        "voter → loi (object); voter → paris (subject); voter → mai (en …)"
    ),
    "Zola/PROPN/nsubj/3 se/PRON/expl:comp/3 lève=lever/V/ROOT/3 et/CCONJ/cc/5 lit=lire/V/conj/3 "
    "Hugo/PROPN/obj/5": (
        "lever → zola (subject); lever → se (reflexive); lire → zola (subject); "
        "lire → hugo (object); lever → lire (and/or)"
    ),
}


@pytest.fixture(scope="module")
def english():
    return corpus_of("en", *ENGLISH)


@pytest.mark.parametrize(("lang", "cases"), [("en", ENGLISH), ("de", GERMAN), ("fr", FRENCH)])
def test_links_land_where_a_linguist_puts_them(lang, cases):
    links = list(found(corpus_of(lang, *cases)))
    for number, expected in enumerate(cases.values()):
        assert sorted(name for name, at in links if at == number) == sorted(expected.split("; "))


def test_negation_in_text_of_no_known_language(tmp_path):
    rows = [("not", "PART", 2, "advmod"), ("give", "VERB", 0, "root"), ("bags", "NOUN", 2, "obj")]
    sentence = [(word, word, pos, pos, head, label) for word, pos, head, label in rows]
    (path := tmp_path / "short.conllu").write_text(write_conllu([sentence]), "utf-8")
    assert sk.freq(path, terms="relations").table["term"].to_list() == ["not give → bags (object)"]
    assert "Negations are not known" in sk.freq(path, terms="relations", lang="tr").meta["notes"][0]


@pytest.mark.parametrize(
    ("lang", "sentence", "link"),
    [
        ("sv", "Betala/V/ROOT/1 inte/PART/advmod/1 skatt/N/obj/1", "not betala → skatt"),
        ("sv", "Betala/V/ROOT/1 inte/PART/advmod/1 bara/ADV/dep/4 skatt/N/obj/1", "betala → skatt"),
        ("fi", "En=ei/AUX/aux/2 maksa=maksaa/V/ROOT/2 veroa=vero/N/obj/2", "not maksaa → vero"),
        ("hr", "Nije=biti/AUX/aux/2 platio=platiti/V/ROOT/2 porez/N/obj/2", "not platiti → porez"),
        ("sl", "Nima=imeti/V/ROOT/1 denarja=denar/N/obj/1", "not imeti → denar"),
        ("cy", "Ni/PART/neg/2 thalaf=talu/V/ROOT/2 dreth=treth/N/obj/2", "not talu → treth"),
        ("xx", "Nu/ADV/advmod/2 betala/V/ROOT/2 skatt/N/obj/2", "betala → skatt"),
    ],
)
def test_negation_in_other_languages(lang, sentence, link):
    names = [name for name, _ in found(corpus_of(lang, sentence))]
    assert [name for name in names if "(object)" in name] == [f"{link} (object)"]


def test_negation_by_a_tag(tmp_path):
    rows = [("ni", "ni", "PART", "PART__Polarity=Neg", 2, "advmod")]
    rows += [("talu", "talu", "VERB", "V", 0, "root"), ("treth", "treth", "NOUN", "N", 2, "obj")]
    (path := tmp_path / "short.conllu").write_text(write_conllu([rows]), "utf-8")
    assert list(found(sk.Corpus.read(path, lang="cy"))) == [("not talu → treth (object)", 0)]


def test_each_language_with_a_pipeline_has_negations():
    assert all(map(negations, SMALL_PIPELINES))


WORDS = {
    "NOUN": "tax job way",
    "PROPN": "ann bob",
    "PRON": "we that nobody qui se",
    "VERB": "cut ask go give vouloir cannot",
    "ADJ": "fair able",
    "ADV": "not only longer hard ne que back away",
    "ADP": "on up without",
    "DET": "no the son",
    "CCONJ": "and or nor ou",
    "PUNCT": ",",
}
LABELS = {
    "NOUN": "nsubj nsubj:pass obj obj iobj obl obl:agent nmod nmod:poss compound appos conj xcomp",
    "PROPN": "compound nsubj obj",
    "PRON": "nsubj obj obl expl expl:pv",
    "VERB": "conj conj xcomp ccomp acl acl:relcl advcl aux aux:pass cop csubj",
    "ADJ": "amod xcomp conj",
    "ADV": "advmod advmod advmod advmod:neg",
    "ADP": "case case mark compound:prt",
    "DET": "det",
    "CCONJ": "cc",
    "PUNCT": "punct obj",
}


def random_sentences(seed, size):
    """Only content words have dependents, and conjuncts hang on the first, as the scheme says."""
    rng = random.Random(seed)
    for _ in range(size):
        rows, heads = [], []
        order = rng.sample(range(1, 13), 12)
        for place in order:
            pos = rng.choice([*WORDS, "NOUN", "VERB"] if heads else ["VERB", "NOUN", "ADJ"])
            head, above = rng.choice(heads or [(0, "")])
            label = rng.choice(LABELS[pos].split()) if heads else "root"
            if label == "conj" and (head > place or above == "conj"):
                label = "dep"
            tag = rng.choice(["VB", "VBZ", "VBN", "VBG"]) if pos == "VERB" else pos
            word = rng.choice(WORDS[pos].split())
            rows.append((place, (word, word, pos, tag, head, label)))
            if pos in ("NOUN", "PROPN", "VERB", "ADJ") or word in ("longer", "back"):
                heads.append((place, label))
        yield [row for _, row in sorted(rows)]


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_random_trees_against_a_plain_walk(lang, tmp_path):
    sentences = list(random_sentences(lang, 1500))
    (path := tmp_path / "trees.conllu").write_text(write_conllu(sentences), "utf-8")
    corpus, expected = sk.Corpus.read(path, lang=lang), count(sentences, lang)
    assert Counter(name for name, _ in found(corpus, mend=False)) == expected
    for word in ("tax", "give", "give up"):
        own = {
            name: n
            for name, n in expected.items()
            if word in name.removeprefix("not ").rpartition(" (")[0].split(" → ")
        }
        assert own
        assert Counter(name for name, _ in found(corpus, word, mend=False)) == own
    for name in random.Random(0).sample(sorted(expected), 12):
        assert sk.kwic(corpus, name, mend=False, top=1).meta["hits"] == expected[name], name


def test_a_piece_is_its_word():
    """*Buy 5 G phones*, where *5* has the arc that leaves the word *5G*."""
    kinds = np.array([BOUNDARY, BOUNDARY, WORD, PIECE, WORD, WORD], np.uint8)
    words, pos = ["", "", "buy", "", "5g", "phone"], ["", "", "VERB", "", "NOUN", "NOUN"]
    ids, deps = np.array([2, 3, 4, 5, 0]), np.array([1, 2, 3, 4, 0])
    labels = ["", "ROOT", "compound", "dep", "dobj"]
    links = Linker(words, pos, kinds, "en").links(ids, np.array([0, 2, -1, -3, 0]), deps, labels)
    assert (links.heads.tolist(), links.dependents.tolist()) == ([0, 3], [3, 2])


def test_arcs_in_a_circle_or_none_at_all():
    linker = Linker(["on"], ["ADP"], np.array([WORD], np.uint8), "en")
    same = np.zeros(3, np.int64)
    for label in ("conj", "pobj", "xcomp"):
        linker.links(same, np.array([1, 1, -2]), same, [label])
    assert not len(linker.links(same[:0], same[:0], same[:0], [""]).heads)


@pytest.mark.parametrize(
    ("term", "matches"),
    [
        ("give up → job (object)", ["gave jobs and homes up"]),
        ("gave up -> Jobs", ["gave jobs and homes up"]),
        ("give → job", []),
        ("raise → tax (object)", ["raising taxes"]),
        ("raising->taxes (object)", ["raising taxes"]),
        ("not raise → tax", ["Taxes were not cut or raised"]),
        ("tax → pay (object of)", ["Taxes that we pay"]),
        ("* → people (on ...)", ["taxes on working people"]),
        ("job → * (* …)", ["Jobs we need are in Ohio"]),
        ("job → home (and/or)", ["jobs and homes"]),
        ("home→job", ["jobs and homes"]),
        ("saw → log", ["saw logs"]),
        ("saw → wood", ["saw wood"]),
        ("term=saw → wood", []),
        ("cut → taxx", []),
    ],
)
def test_arrows(english, term, matches):
    assert sk.kwic(english, term).table["match"].to_list() == matches


def test_a_separated_verb_is_the_whole_one():
    corpus = corpus_of("de", *GERMAN)
    for word in ("abschieben", "abgeschoben", "schiebt ab"):
        assert len(list(found(corpus, word))) == 4


def test_a_typed_verb_is_found_with_its_particle_apart(english):
    corpus = corpus_of("de", *GERMAN, "Er/PRON/sb/2 schiebt=schieben/V/ROOT/2 Wache/N/oa/2")
    lines = sk.kwic(corpus, "abschieben")
    assert lines.table["match"].to_list() == ["schiebt", "abgeschoben"]
    assert "particle stands apart" in lines.meta["notes"][-1]
    for together in ("term=abschieben", '[lemma="abschieben"]'):
        assert sk.kwic(corpus, together).meta["hits"] == 1
    chosen = sk.freq(corpus, containing="abschieben").meta
    assert chosen["docs"] == 2
    assert any("particle stands apart" in note for note in chosen["notes"])
    company = set(sk.collocates(corpus, "abschieben", min_count=1, top=0).table["term"])
    assert "kein" in company
    assert "ab" not in company
    # It need never be written as one word.
    only_apart = corpus_of("de", next(iter(GERMAN)))
    assert sk.freq(only_apart, containing="abschieben").meta["docs"] == 1
    assert sk.kwic(english, "call back").table["match"].to_list() == ["Call"]


def test_a_verb_beside_its_particle_is_one_hit():
    corpus = corpus_of("en", "Go/V/ROOT/1 away/ADV/advmod/1")
    lines = sk.kwic(corpus, "go away")
    assert lines.table["match"].to_list() == ["Go away"]
    assert not any("apart" in note for note in lines.meta["notes"])


def test_a_particle_verb_has_its_frequency_in_the_chosen_documents():
    back = "We/PRON/nsubj/2 call/V/ROOT/2 back/ADV/advmod/2"
    corpus = corpus_of("en", back, back, back, "We/PRON/nsubj/2 call/V/ROOT/2")
    rows = sk.sketch(corpus.select(np.arange(4) > 0, "some"), "we", min_count=1).table
    assert dict(rows.select("partner", "partner_count").rows()) == {"call back": 2, "call": 1}


def test_a_german_predicate_is_an_adjective():
    assert list(sk.sketch(corpus_of("de", *GERMAN), "gerecht").meta["links"]) == ["ADJ"]


def test_arrows_elsewhere(english):
    lines = sk.kwic(english, "pay -> taxes")
    assert lines.meta["term"] == "pay → tax"
    assert "'not pay → tax' finds those" in lines.meta["notes"][-1]
    assert sk.freq(english, containing="* → log (object)").meta["docs"] == 2
    assert sk.collocates(english, "* → tax (object)").meta["hits"] == 2
    assert sk.kwic(english, "p->next").meta["hits"] == 0


def test_bad_arrows(english):
    for term, reason in {
        "cut → tax (objekt)": "one of: subject, object, indirect object",
        "cut → tax → job": "between two words",
        "cut → gas tax": "not one counted word",
        "cut → ta*": "not one counted word",
    }.items():
        with pytest.raises(OptionError, match=reason):
            sk.kwic(english, term)
    with pytest.raises(InputError, match="needs trees"):
        sk.kwic(sk.Corpus.from_docs([Doc(VOCAB, ["cut", "tax"])]), "cut → tax")


def test_an_arrow_the_wrong_way_round_gets_a_hint(english):
    notes = sk.kwic(english, "wood → see (object)").meta["notes"]
    assert any("'see → wood (object)'" in note for note in notes)


def test_a_sketch_takes_a_participle_with_an_object_for_a_verb(english):
    assert list(sk.sketch(english, "raise").meta["links"]) == ["VERB"]
    assert "'give up'" in sk.sketch(english, "give", "up").meta["notes"][0]
