import random

import pytest
import spacy
from corpora import addresses
from spacy.tokenizer import Tokenizer

from spacy_keyness.annotate.fast import chunks, tokenizer
from spacy_keyness.annotate.fast.splitting import Splitter
from spacy_keyness.annotate.fast.tokenizer import tokenizing_annotator
from spacy_keyness.text.normalise import even_out
from spacy_keyness.text.tokens import BOUNDARY_TYPES, MAX_TOKEN_LENGTH

PIECES = [
    *".,:;!?()[]<>'\"-_/*=$%&@#+°…’😀",
    *["...", "--", "'s", "km", "10", "3", "8", "a", "o", "D", "P", "C", "US", "word", "Haus", "l'"],
    *["http://a.org/x", "me@b.com", "well-known", "." * 20],
]


def ours(annotator, texts):
    tokens = annotator.annotate(texts)
    pairs = zip(tokens.ids.tolist(), tokens.spaces.tolist(), strict=True)
    rows = iter([(tokens.types[number][0], space) for number, space in pairs])
    documents = [[next(rows) for _ in range(length)] for length in tokens.lengths]
    assert next(rows, None) is None
    return documents


def theirs(nlp, texts):
    return [
        [
            row
            for paragraph in text.splitlines()
            for row in [*((t.text, bool(t.whitespace_)) for t in nlp(paragraph)), ("", False)]
        ]
        for text in texts
    ]


def awkward_texts(nlp, count, seed):
    """Special cases among affixes, cut up by spaces and run together."""
    chance = random.Random(seed)
    specials = sorted(nlp.tokenizer.rules)
    marked = [text for text in specials if not text.isalpha()]
    for _ in range(count):
        parts = []
        for _ in range(chance.randint(1, 9)):
            part = chance.choice(chance.choice([PIECES, PIECES, specials, marked]))
            if chance.random() < 0.25:
                cut = chance.randint(0, len(part))
                part = f"{part[:cut]} {part[cut:]}"
            parts += [part, chance.choices(["", " ", "\n\n"], [12, 7, 1])[0]]
        yield even_out("".join(parts))


@pytest.mark.parametrize("language", ["en", "de", "es", "it", "nl"])
def test_awkward_text_is_split_as_spacy_splits_it(language):
    nlp = spacy.blank(language)
    texts = list(awkward_texts(nlp, 2_500, seed=1))
    assert ours(tokenizing_annotator(nlp), texts) == theirs(nlp, texts)


@pytest.mark.parametrize("faster_heuristics", [True, False])
def test_special_cases_that_overlap_and_reach_across_spaces(faster_heuristics):
    nlp = spacy.blank("en")
    cases = [["a b"], ["b c"], ["c a b"], ["a", ".b"], ["b. a"], ["c", "c"], ["(a"], ["b."]]
    nlp.tokenizer = Tokenizer(
        nlp.vocab,
        {"".join(parts): [{"ORTH": part} for part in parts] for parts in cases},
        spacy.util.compile_prefix_regex([r"\("]).search,
        spacy.util.compile_suffix_regex([r"\.", r"\)"]).search,
        spacy.util.compile_infix_regex([r"\.", "(?<=c)(?=a)"]).finditer,
        spacy.util.compile_prefix_regex([r"\(c\)$"]).match,
        faster_heuristics=faster_heuristics,
    )
    chance = random.Random(2)
    texts = [even_out("".join(chance.choices("aabbcc.()    ", k=20))) for _ in range(2_000)]
    assert ours(tokenizing_annotator(nlp), texts) == theirs(nlp, texts)


def test_real_text_in_small_slices_with_a_short_memory(monkeypatch):
    monkeypatch.setattr(chunks, "_SLICE_CHARACTERS", 50)
    monkeypatch.setattr(tokenizer, "MAX_REMEMBERED", 100)
    nlp = spacy.blank("en")
    annotator = tokenizing_annotator(nlp)
    for address in addresses()[-3:]:
        texts = [even_out(address["text"])]
        assert ours(annotator, texts) == theirs(nlp, texts)
    ours(annotator, ["Two words"])
    assert annotator._remembered() == 3


def test_columns_have_no_tags_and_empty_texts_have_no_tokens():
    annotator = tokenizing_annotator(spacy.blank("en"))
    tokens = annotator.annotate(["", "Hi", "", "Hi there\nHi", ""])
    assert tokens.types == [*BOUNDARY_TYPES, ("Hi", "", "", ""), ("there", "", "", "")]
    assert tokens.ids.tolist() == [2, 0, 2, 3, 0, 2, 0]
    assert tokens.lengths.tolist() == [0, 2, 0, 5, 0]
    assert ours(annotator, []) == []
    assert ours(annotator, [""]) == [[]]


@pytest.mark.parametrize("unit", ["!", ".", ".,", ")", "😀", "a.", ":)", "'s", "!" + "." * 40])
def test_long_runs_are_split_as_spacy_splits_them(unit):
    nlp = spacy.blank("en")
    texts = [unit * (300 // len(unit)), "a" + unit * (300 // len(unit))]
    assert ours(tokenizing_annotator(nlp), texts) == theirs(nlp, texts)


def test_a_run_of_punctuation_is_not_searched_again_for_every_mark():
    rules = spacy.blank("en").tokenizer
    search, searched = rules.suffix_search, []
    rules.suffix_search = lambda text: searched.append(len(text)) or search(text)
    splitter = Splitter(rules)
    searched.clear()
    assert len(splitter.first_pass("a" + ")" * (MAX_TOKEN_LENGTH - 1), {})) == MAX_TOKEN_LENGTH
    assert sum(searched) <= 40 * MAX_TOKEN_LENGTH


def test_other_tokenizers_are_refused():
    assert tokenizing_annotator(spacy.blank("zh")) is None
    nlp = spacy.blank("en")
    nlp.tokenizer.add_special_case("a b", [{"ORTH": "a"}, {"ORTH": " "}, {"ORTH": "b"}])
    assert tokenizing_annotator(nlp) is None
