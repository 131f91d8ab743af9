import pytest

import spacy_keyness as sk


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("ekonomias", "economies"), ("gobernmant", "government"), ("экономека", "экономика")],
)
def test_a_word_with_slips_is_suggested(typed, meant):
    # More words than could be tried as neighbours in the alphabet.
    others = [f"{start}{number}" for start in ("ed", "god", "экономж") for number in range(200)]
    text = " ".join(["economies government экономика", *others])
    corpus = sk.Corpus.from_texts([text], tags=False)
    assert f"Did you mean {meant!r}" in " ".join(sk.kwic(corpus, typed).meta["notes"])
