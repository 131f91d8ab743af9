"""Documents in another language than the pipeline's."""

import pytest
from corpora import addresses

import spacy_keyness as sk

TEXTS = {
    "fr": "Le bateau est parti dans la nuit avec les marins qui ne sont pas revenus au port, et "
    "il reste des filets sur le quai pour une autre saison, mais ce que je sais est peu.",
    "pl": "Nie wiem, czy to jest prawda, że statek wrócił do portu, ale jak się okazało po "
    "latach, tak było dla wielu z nas i od tego czasu na morzu jest już tylko cisza.",
    "ru": "Он сказал, что это не так, но мы все уже знали, как корабль вышел из порта и "
    "по какой причине он не вернулся на берег до зимы, за что его и судили.",
    "en": addresses()[0]["text"],
}


@pytest.mark.parametrize("code", ["fr", "pl", "ru"])
def test_a_foreign_corpus_stops_the_default_pipeline(code):
    with pytest.raises(sk.InputError, match=f"Add --lang {code}"):
        sk.info([TEXTS[code]], tags=False)


@pytest.mark.parametrize("lang", ["en", "pl"])
def test_a_foreign_document_is_named_and_can_be_left_out(lang):
    corpus = sk.Corpus.from_texts(list(TEXTS.values()), lang=lang, tags=False)
    assert corpus.fields["looks_like"].to_list() == [None if it == lang else it for it in TEXTS]
    assert any("French (looks_like=fr): 1." in note for note in corpus.notes)
    assert len(corpus.where("looks_like!=*")) == 1


def test_no_address_is_taken_for_foreign():
    paragraphs = [line for row in addresses()[::8] for line in row["text"].split("\n\n")]
    assert "looks_like" not in sk.Corpus.from_texts(paragraphs, tags=False).fields


def test_text_without_spaces_stops_a_run_unless_it_is_a_stray_post():
    post = "我们必须坚持改革开放，推动经济高质量发展。"
    with pytest.raises(sk.InputError, match="--lang zh"):
        sk.info([post, "Hello."], tags=False)
    corpus = sk.Corpus.from_texts([TEXTS["en"], post], tags=False)
    assert corpus.fields["looks_like"].to_list() == [None, "zh"]
