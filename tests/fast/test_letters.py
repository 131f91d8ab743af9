"""A rule is passed over for plain words only if it can match in none."""

import random
import re
from itertools import product

import pytest
import spacy

from spacy_keyness.annotate.fast.letters import spares_letters
from spacy_keyness.annotate.fast.splitting import Splitter

WORDS = ["".join(word) for size in range(1, 5) for word in product("akB", repeat=size)]
ATOMS = [*"akB.1,$^", r"\d", r"\w", r"\W", r"\b", "[0-9,]", "[^,]", "[!-a]", "[1a]", "\u212a"]
FRAMES = ["{}{}", "(?:{}|{})", "({})?{}", "({})+{}", "(?={}){}", "(?!{}){}", "(?i:{}){}"]


def pattern_of(rng, depth):
    if not depth:
        return rng.choice([*ATOMS, "(?<=[0-9])", "(?<!1)", "(?<=a)"])
    return rng.choice(FRAMES).format(*(pattern_of(rng, rng.randrange(depth)) for _ in "ab"))


def test_no_pattern_that_is_passed_over_matches_letters():
    rng, spared = random.Random(0), 0
    for _ in range(2_000):
        pattern = re.compile(pattern_of(rng, 3), rng.choice([0, 0, re.IGNORECASE]))
        if spares_letters(pattern.search):
            spared += 1
            assert not any(map(pattern.search, WORDS)), pattern
    assert spared > 300


@pytest.mark.parametrize("suffix", [re.compile("ing$").search, lambda it: re.search("ing$", it)])
def test_a_rule_that_cuts_letters_still_does(suffix):
    tokenizer = spacy.blank("en").tokenizer
    assert spares_letters(tokenizer.suffix_search)
    tokenizer.suffix_search = suffix
    assert Splitter(tokenizer).first_pass("taxing", {}) == ["tax", "ing"]
