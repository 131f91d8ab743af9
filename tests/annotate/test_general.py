import random

import pytest
import spacy
from corpora import addresses

from spacy_keyness.annotate import spacy_annotator
from spacy_keyness.annotate.spacy_annotator import SpacyAnnotator
from spacy_keyness.errors import InputError
from spacy_keyness.text.normalise import even_out


def written_out(tokens):
    """Each document's text, put together again from its tokens."""
    words = [
        tokens.types[number][0] + " " * int(space) or "\n"
        for number, space in zip(tokens.ids, tokens.spaces, strict=True)
    ]
    ends = tokens.lengths.cumsum()
    return ["".join(words[end - n : end]) for end, n in zip(ends, tokens.lengths, strict=True)]


def test_long_paragraphs_are_cut_without_a_trace(monkeypatch):
    monkeypatch.setattr(spacy_annotator, "LONGEST_PIECE", 20)
    monkeypatch.setattr(spacy_annotator, "BATCH_SIZE", 50)
    generator = random.Random(0)
    parts = ["tax", "cut.", " ", " ", " ", "\n\n", "中文。", "，", "x" * 25]
    texts = [even_out("".join(generator.choices(parts, k=n))) for n in [0, *range(60), 0]]
    tokens = SpacyAnnotator(spacy.blank("xx")).annotate(texts)
    assert written_out(tokens) == [text and text + "\n" for text in texts]


def test_a_paragraph_beyond_spacys_limit():
    text = " ".join(["internationalization"] * 50_000)
    tokens = SpacyAnnotator(spacy.blank("xx")).annotate([text])
    assert tokens.lengths.tolist() == [50_001]


def test_tags_are_spacys_also_in_a_memory_zone(monkeypatch):
    monkeypatch.setattr(spacy_annotator, "STRINGS_KEPT", 0)
    nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner"])
    annotator = SpacyAnnotator(nlp)
    text = even_out(addresses()[-1]["text"][:2000] + " Zorblaxes")
    annotator.annotate([text])
    tokens = annotator.annotate([text])
    assert "Zorblaxes" not in nlp.vocab.strings
    assert [tokens.types[number] for number in tokens.ids if number] == [
        (token.text, token.lemma_, token.pos_, token.tag_)
        for paragraph in text.split("\n")
        for token in nlp(paragraph)
    ]


def test_a_failing_component_is_one_clear_error():
    @spacy.Language.component("always_fails")
    def always_fails(doc):
        raise RuntimeError("no\nluck")

    nlp = spacy.blank("xx")
    nlp.add_pipe("always_fails")
    with pytest.raises(InputError, match="'Some text': no luck"):
        SpacyAnnotator(nlp).annotate(["Some text"])
