"""A second implementation of the counting rules, in plain Python, and random tagged text."""

import random
import re
from collections import Counter

import spacy
from spacy.tokens import Doc

VOCAB = spacy.blank("en").vocab
LETTERS = {"NOUN": "N", "PROPN": "N", "ADJ": "J", "ADP": "I", "VERB": "V", "DET": "D"}
SAVOY = "JN|NN|NNN|JJN|JNN|NIN"


def random_docs(seed, count=12, longest=150, words=12):
    """Docs with few distinct words, so that phrases repeat, and many hyphens and boundaries."""
    rng = random.Random(seed)
    docs = []
    for _ in range(count):
        rows = []
        for _ in range(rng.choice([0, 1, longest // 2, longest, longest])):
            draw = rng.random()
            if draw < 0.08:
                rows.append((rng.choice(",.$"), "PUNCT", True))
            elif draw < 0.18:
                rows.append(("-", "PUNCT", rng.random() < 0.2))
            elif draw < 0.22:
                rows.append((rng.choice(["\t", "\n\n"]), "SPACE", False))
            else:
                word = f"{rng.choice('wW')}{int(rng.paretovariate(0.7)) % words}"
                word += rng.choice(["", "s"])
                rows.append((word, rng.choice([*LETTERS, "NOUN", "NOUN"]), rng.random() < 0.6))
        texts, pos, spaces = map(list, zip(*rows, strict=True)) if rows else ([], [], [])
        lemmas = [text.removesuffix("s") for text in texts]
        starts = [rng.random() < 0.04 for _ in texts]
        docs.append(Doc(VOCAB, texts, spaces, pos=pos, tags=pos, lemmas=lemmas, sent_starts=starts))
    return docs


def is_word(token):
    return any(character.isalnum() for character in token.text)


def runs_of_words(doc):
    """The stretches that a phrase may lie in."""
    run = []
    for token in doc:
        if token.is_sent_start:
            yield run
            run = []
        if is_word(token):
            run.append(token)
        elif not (token.text.isspace() and token.text.count("\n") < 2) and not _joins(token):
            yield run
            run = []
    yield run


def _joins(token):
    if token.text != "-" or token.i in (0, len(token.doc) - 1):
        return False
    before, after = token.nbor(-1), token.nbor(1)
    return is_word(before) and is_word(after) and not (before.whitespace_ or token.whitespace_)


def count(docs, lengths, regex=".*", word=lambda token: token.lemma_.lower()):
    """Counts of the n-grams whose parts of speech, as LETTERS, match the regular expression."""
    counts = Counter()
    for doc in docs:
        for run in runs_of_words(doc):
            for length in lengths:
                for start in range(len(run) - length + 1):
                    tokens = run[start : start + length]
                    if regex == ".*" or _is_phrase(run, start, start + length, regex):
                        counts[" ".join(map(word, tokens))] += 1
    return counts


def _is_phrase(run, start, end, regex):
    """It may fit from any word of its first compound on, and cuts no compound or name."""
    tokens = run[start:end]
    hyphenated = [t.i + 1 < len(t.doc) and _joins(t.nbor()) for t in run]
    letters = "".join(LETTERS.get(t.pos_, "x") for t in tokens)
    skips = [n for n in range(len(tokens)) if all(hyphenated[start : start + n])]
    if not any(re.fullmatch(regex, letters[n:]) for n in skips):
        return False
    edges = [at for at in (start, end) if 0 < at < len(run) and len(tokens) > 1]
    cuts_name = any(run[at - 1].pos_ == run[at].pos_ == "PROPN" for at in edges)
    if cuts_name and any(t.pos_ != "PROPN" for t in tokens):
        return False
    return not any(hyphenated[at - 1] for at in edges)


def counts_of(result, column="count"):
    return {term: count for term, count in result.table.select("term", column).iter_rows() if count}


def entries(listed):
    return [(" ".join(term), count) for term, count in listed.counts.items()]
