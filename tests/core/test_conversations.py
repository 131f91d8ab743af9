"""Turns of one conversation are not independent evidence."""

import numpy as np

import spacy_keyness as sk

WORDS = [f"word{a}{b}" for a in "abcdefghij" for b in "abcdefghij"]


def conversations(seed, count, planted=False):
    """Each has a topic of its own. Its side is arbitrary."""
    rng, texts, fields = np.random.default_rng(seed), [], []
    for number in range(count):
        rates = rng.dirichlet(np.full(len(WORDS), 0.5))
        for _ in range(20):
            words = [*rng.choice(WORDS, 30, p=rates), *["ferry"] * (planted and number % 2)]
            texts.append(" ".join(words))
            fields.append({"conversation": number, "side": number % 2})
    return sk.Corpus.from_texts(texts, fields, tags=False)


def found(corpus, **options):
    return sk.keywords(corpus, where="side=1", terms="words", significant=True, **options)


def test_topics_of_conversations_are_not_keywords_of_a_side():
    corpora = [conversations(seed, 12) for seed in range(30)]
    assert sum(len(found(corpus).table) > 0 for corpus in corpora) <= len(corpora) / 10
    assert all(len(found(corpus, cluster_by="id").table) > 0 for corpus in corpora[:5])


def test_what_runs_through_a_sides_conversations_is_found_and_the_design_stated():
    result = found(conversations(0, 16, planted=True))
    assert "ferry" in result.table["term"]
    assert "one conversation" in result.methods and "conversation" in result.meta["notes"][-1]


def test_two_conversations_are_tested_by_segments():
    result = found(conversations(0, 2))
    assert result.meta["test"] == "segments" and "conversation" not in result.methods


def test_a_question_that_opens_every_interview_stays_on_both_sides(tmp_path):
    for side, answer in (("coast", "I mend nets"), ("inland", "I keep cows")):
        (tmp_path / side).mkdir()
        rows = f"text\nAnd then?\n{answer}\nAnd then?\n{answer} again\n"
        (tmp_path / side / "1.csv").write_text(rows)
    result = sk.keywords(tmp_path / "coast", tmp_path / "inland", tags=False, top=0)
    assert result.table.filter(term="then").select("target", "reference").rows() == [(2, 2)]
