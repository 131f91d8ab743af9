"""A passage that was written once is evidence once."""

import numpy as np
import pytest
from corpora import addresses

import spacy_keyness as sk
from spacy_keyness.corpus.copies import copies_in
from spacy_keyness.corpus.storage import passages
from spacy_keyness.notes import Notes
from spacy_keyness.terms.count import kept
from spacy_keyness.terms.count.matrix import at_least
from spacy_keyness.terms.count.units import Units
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.tables import count_tables, tables_of

STORY = "Zebras graze beside the quiet lagoon while herons watch the tide come in."
FORMS = {"terms": "words", "attr": "lower", "top": 0, "min_count": 1}


def corpus_of(texts, **fields):
    rows = [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)]
    return sk.Corpus.from_texts(texts, rows or None, tags=False, cache=False, lang="en")


def posts(count, seed=0):
    paragraphs = [own for row in addresses()[-40:] for own in row["text"].split("\n\n")]
    fitting = [own for own in paragraphs if 100 < len(own) < 400]
    return [fitting[at] for at in np.random.default_rng(seed).choice(len(fitting), count, False)]


def compared(target, reference, **options):
    corpus = corpus_of(target + reference, side=["a"] * len(target) + ["b"] * len(reference))
    return sk.keywords(corpus, where="side=a", **FORMS, **options)


def row_of(result, term):
    return result.table.filter(term=term).row(0, named=True)


@pytest.mark.parametrize(
    ("texts", "copied"),
    [
        ([STORY] * 3, 26),
        ([STORY, f"RT someone: {STORY.upper()}"], (13, 15)),
        ([f"We met on Monday. {STORY}", f"{STORY} Nobody minded that at all."], 13),
        ([f"{STORY} Then it rained. {STORY}"], 13),
        (["Love it"] * 9, 0),
        ([f"RT @Acme: Our fleet is on fleek http://t.co/{link}" for link in ("a1", "b2")], 7),
        (["One thing.\n\nAll rights reserved by Acme.", "Two.\n\nAll rights reserved by Acme."], 5),
        ([STORY, "Zebras graze beside the quiet lagoon but nothing else is like that."], 0),
    ],
)
def test_how_many_words_are_copies(texts, copied):
    assert sk.info(corpus_of(texts)).meta["copied_words"] in np.atleast_1d(copied)


def test_info_shows_the_commonest_copy(keyness, tmp_path):
    corpus_of([*posts(20), *[STORY] * 7]).save(tmp_path / "posts.keyness")
    first = sk.info(tmp_path / "posts.keyness").meta["copies"][0]
    assert first == {"text": STORY, "count": 7, "docs": 7}
    assert "Zebras graze" in keyness("info", tmp_path / "posts.keyness").out


def test_info_says_that_a_count_holds_near_copies():
    shown = repr(sk.info(corpus_of([f"{name} says {STORY}" for name in ("Ida", "Rolf", "Ann")])))
    assert "each counted with its near-copies" in " ".join(shown.split())
    assert "one wording\n" in shown and "    3     3  " in shown


@pytest.mark.parametrize("copy", [STORY, f"RT someone{{}} {STORY}"])
def test_reposts_are_counted_and_are_no_evidence(copy):
    texts = posts(200)
    target = texts[:100] + [copy.format("x" * number) for number in range(20)]
    result = compared(target, texts[100:])
    assert (row_of(result, "zebras")["target"], row_of(result, "zebras")["q"]) == (20, 1)
    assert not result.table["significant"].any()
    assert any("--dedupe" in note for note in result.meta["notes"])
    assert row_of(compared(target, texts[100:], test="tokens"), "zebras")["significant"]
    assert row_of(compared(target, texts[100:], dedupe=True), "zebras")["target"] == 1


def test_the_same_word_in_texts_of_their_own_is_evidence():
    texts = posts(200)
    target = [f"Zebras. {text}" for text in texts[:30]] + texts[30:100]
    assert row_of(compared(target, texts[100:]), "zebras")["significant"]


@pytest.mark.parametrize("dedupe", [False, True])
def test_text_on_both_sides_makes_no_keyword(dedupe):
    texts = posts(500)
    shared = [f"Zebras {text}" for text in texts[:40]]
    target, reference = shared + texts[40:60], shared + texts[60:]
    row = row_of(compared(target, reference, dedupe=dedupe), "zebras")
    assert (row["target"], row["reference"], row["significant"]) == (40, 40, False)


def test_along_a_number_dedupe_keeps_one_copy_in_each_half():
    corpus = corpus_of([STORY] * 10, number=range(10))
    row = row_of(sk.keywords(corpus, along="number", dedupe=True, **FORMS), "zebras")
    assert (row["target"], row["reference"], row["q"]) == (1, 1, 1)


def test_two_sources_keep_their_copies_of_one_story():
    texts = posts(100)
    sides = corpus_of(texts[:50] + [STORY] * 10), corpus_of([STORY] * 10 + texts[50:])
    row = row_of(sk.keywords(*sides, **FORMS), "zebras")
    assert (row["target"], row["reference"], row["q"]) == (10, 10, 1)


def test_dedupe_gives_the_counts_of_the_distinct_texts(tmp_path):
    texts = ["First come the words of one text, which is long enough.", STORY, "Love it", "Love it"]
    noisy = corpus_of([*texts, STORY, f"{texts[0]}\n\n{STORY}"])
    expected = sk.freq(corpus_of(texts), **FORMS).table["term", "count"]
    assert sk.freq(noisy, dedupe=True, **FORMS).table["term", "count"].equals(expected)
    assert sk.kwic(noisy, "zebras", dedupe=True).meta["hits"] == 1
    sk.index(noisy, tmp_path / "once.keyness", dedupe=True)
    assert sk.freq(tmp_path / "once.keyness", **FORMS).table["term", "count"].equals(expected)


@pytest.mark.parametrize("seed", range(3))
def test_no_result_depends_on_order_on_saving_or_on_memory(seed, tmp_path, monkeypatch):
    rng, texts = np.random.default_rng(seed), posts(60, seed)
    documents = [" ".join(rng.choice(texts, 3)) for _ in range(40)]

    def table(order, path=None):
        corpus = corpus_of([documents[at] for at in order], side=order % 2)
        if path:
            corpus.save(path)
        return sk.keywords(path or corpus, where="side=1", **FORMS).table

    expected = table(np.arange(40))
    monkeypatch.setattr(passages, "_BIN_WORDS", 700)
    assert table(rng.permutation(40), tmp_path / "saved.keyness").equals(expected)


def test_kept_counts_give_what_counting_afresh_does(monkeypatch):
    rng, own = np.random.default_rng(0), posts(40)
    texts = ["\n\n".join(rng.choice(own, 2)) for _ in range(60)]
    corpus = corpus_of(texts, a=list(map(str, rng.integers(3, size=60))), b=["x", "y"] * 30)
    questions = [
        {"where": "a=0"},
        {"where": "b=x", "stopwords": ["the"], "min_docs": 2},
        {"by": "a", "min_count": 9},
        {"where": "a=1", "against": "a=2"},
        {"containing": "we", "unit": "sentence"},
    ]

    def answers():
        return [sk.keywords(corpus, **FORMS | {"min_count": 5} | it).table for it in questions]

    remembered = answers()
    monkeypatch.setattr(kept, "MOST_WORDS", 0)
    assert all(one.equals(other) for one, other in zip(remembered, answers(), strict=True))


def test_kept_counts_are_in_the_layers_of_the_sides_that_ask():
    rng, own = np.random.default_rng(1), posts(30)
    corpus = corpus_of(["\n\n".join(rng.choice(own, 3)) for _ in range(25)])
    tables = list(tables_of(TermFinder(corpus, TermOptions(terms="words"), Notes())).values())
    order = rng.permutation(25)
    for sides in (*rng.integers(2, size=(3, 25)), np.zeros(25, int)):
        units = Units(25, order, copies=copies_in(corpus, sides))
        found = count_tables(tables, 2, lambda grams: np.ones(grams.shape[1], bool), units)
        afresh = tables[0].count(units, at_least(2))
        assert (found.matrix != afresh.matrix).nnz == 0 and found.matrix.nnz == afresh.matrix.nnz
        assert np.array_equal(found.sizes, afresh.sizes)


def reviews(count=600):
    """Rows of an export: a text, its stars, its day and its product."""
    rng = np.random.default_rng(0)
    return [(text, *rng.integers([2, 6, 5]).tolist()) for text in posts(count)]


def export_of(rows, fields=("stars", "day", "product")):
    texts, *columns = zip(*rows, strict=True)
    return corpus_of(list(texts), **dict(zip(fields, columns, strict=False)))


def test_a_short_row_pasted_with_all_its_fields_is_evidence_once():
    corpus = export_of(reviews() + [("Lovely zebras", 1, 2, 3)] * 20)
    result = sk.keywords(corpus, where="stars=1", **FORMS)
    assert (row_of(result, "zebras")["target"], row_of(result, "zebras")["q"]) == (20, 1)
    assert any("19 short documents" in note for note in result.meta["notes"])
    assert "short documents" in result.methods
    assert row_of(sk.freq(corpus, dedupe=True, **FORMS), "zebras")["count"] == 1


@pytest.mark.parametrize("fields", [("stars",), ("stars", "day", "product")])
def test_many_people_who_write_the_same_short_text_are_all_evidence(fields):
    rng = np.random.default_rng(1)
    praise = [("Lovely zebras", 1, *rng.integers([6, 5]).tolist()) for _ in range(90)]
    corpus = export_of(reviews() + praise, fields)
    assert row_of(sk.keywords(corpus, where="stars=1", **FORMS), "zebras")["significant"]
    assert row_of(sk.freq(corpus, dedupe=True, **FORMS), "zebras")["count"] == 90


def test_one_groups_usual_answer_to_one_question_is_no_paste():
    rows = [row[:3] for row in reviews()] + [("Zebras", 1, 2)] * 40 + [("Zebras", 0, 2)] * 3
    corpus = export_of(rows, ("group", "question"))
    assert row_of(sk.freq(corpus, dedupe=True, **FORMS), "zebras")["count"] == 43


def test_one_writers_repeated_row_is_a_copy_and_another_writers_is_not():
    rows = [(text, f"user{number}", 0) for number, text in enumerate(posts(50))]
    rows += [("Lovely zebras", name, 0) for name in ("ann", "ann", "ann", "ann", "bo", "cy")]
    counts = sk.freq(export_of(rows, ("user", "stars")), dedupe=True, **FORMS)
    assert row_of(counts, "zebras")["count"] == 3


def test_the_short_rows_of_a_repeated_block_are_copies_like_its_long_ones():
    block = posts(20) + ["Lovely zebras"] * 3
    assert row_of(sk.freq(corpus_of(block * 2), dedupe=True, **FORMS), "zebras")["count"] == 3
