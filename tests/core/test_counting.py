import plain
import pytest
import spacy
from plain import counts_of, random_docs

import spacy_keyness as sk
from spacy_keyness.corpus.storage import builder
from spacy_keyness.terms.count import matrix


def all_counts(source, **options):
    return counts_of(sk.freq(source, top=0, **options))


@pytest.mark.parametrize("seed", range(6))
def test_words_and_savoys_patterns_agree_with_plain_python(seed):
    docs = random_docs(seed)
    result = sk.freq(docs, top=0)
    words = plain.count(docs, [1])
    assert counts_of(result) == words + plain.count(docs, [2, 3], plain.SAVOY)
    assert result.meta["words"] == words.total()
    for term, documents in result.table.filter(n=1).select("term", "docs").iter_rows():
        assert documents == sum(term in plain.count([doc], [1]) for doc in docs)


@pytest.mark.parametrize(
    ("patterns", "regex"),
    [
        (["VERB DET? ADJ* NN"], "VD?J*N"),
        (["JJ+ NN", "JJ|NN NN+"], "J+N|[JN]N+"),
        (["(VERB|ADJ) _ tag=DET?", "NN? NN? IN NN*"], "[VJ].D?|N?N?IN*"),
    ],
)
def test_users_patterns_agree_with_regular_expressions(patterns, regex):
    docs = random_docs(7, count=60)
    expected = plain.count(docs, range(2, 6), regex)
    assert len(expected) > 50
    assert all_counts(docs, terms="phrases", pattern=patterns, n="2-5") == expected


def test_the_most_patterns_may_have_the_most_elements():
    patterns = [f"w{number % 62} w{number // 62}" for number in range(64)]
    counts = all_counts(["w61 w0, w1 w1, w2 w1"], terms="phrases", pattern=patterns, attr="lower")
    assert counts == {"w61 w0": 1, "w1 w1": 1}


def test_counts_stay_exact_over_many_shards_and_through_the_temporary_folder(monkeypatch):
    monkeypatch.setattr(builder, "SHARD_TOKENS", 200)
    monkeypatch.setattr(matrix, "MEMORY_BYTES", 2_000)
    monkeypatch.setattr(matrix, "MERGE_ROWS", 100)
    monkeypatch.setattr(matrix, "SAMPLED", 5)
    docs = random_docs(1, count=60, words=50)
    corpus = sk.Corpus.from_docs(docs)
    assert len(corpus.store.shards) > 10
    expected = plain.count(docs, range(1, 6))
    assert all_counts(corpus, terms="ngrams", n="1-5") == expected
    best = sorted(expected.items(), key=lambda pair: (-pair[1], pair[0]))[:75]
    top = sk.freq(corpus, terms="ngrams", n="1-5", top=75).table
    assert top.select("term", "count").rows() == best


@pytest.mark.parametrize(
    ("attr", "word"),
    [
        ("lower", lambda token: token.lower_),
        ("text", lambda token: token.text),
        ("pos", lambda token: token.pos_),
        ("tag", lambda token: token.tag_),
    ],
)
def test_attrs(attr, word):
    docs = random_docs(2)
    assert all_counts(docs, terms="ngrams", n="1-2", attr=attr) == plain.count(
        docs, [1, 2], word=word
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"attr": "stem", "conflate": {"w1": "w2", "W2": "w3"}},
        {"hyphens": "keep", "attr": "text"},
        {"terms": "ngrams", "n": "1-4", "skip_function_words": True},
        {"terms": "phrases", "pattern": ["w1 NN+", "JJ"], "n": "1-3"},
    ],
)
def test_the_component_counts_as_the_library_does(options):
    docs = random_docs(3, count=20)
    component = spacy.blank("en").add_pipe("keyness", config=options)
    together = plain.Counter()
    for doc in component.pipe(docs, batch_size=7):
        together.update(doc._.term_counts)
    assert together == all_counts(docs, **options)


def test_a_hyphen_is_transparent_unless_it_is_kept():
    texts = [
        "A middle-class family bought a Rolls-Royce.",
        "The middle class family - rich people.",
    ]
    split = sk.freq(texts, top=0)
    assert counts_of(split)["middle class family"] == 2
    assert "family rich" not in all_counts(texts, terms="ngrams")
    kept = sk.freq(texts, top=0, hyphens="keep")
    assert counts_of(kept)["rolls-royce"] == counts_of(kept)["middle-class family"] == 1
    assert (split.meta["words"], kept.meta["words"]) == (14, 12)


def test_words_are_emoji_and_tokens_with_a_letter_or_digit():
    counts = all_counts(["The U.S. queen's 3 cats don't pay $ % 🙂!"], terms="words", attr="lower")
    assert set(counts) == {"the", "u.s.", "queen", "'s", "3", "cats", "do", "n't", "pay", "🙂"}


def test_the_form_is_the_commonest_spelling():
    texts = ["We pay higher taxes. They pay higher taxes. Higher taxes hurt the United States."]
    rows = sk.freq(texts, terms="phrases").table
    assert rows.select("form", "pattern", "count").rows() == [
        ("higher taxes", "JJ NN", 3),
        ("United States", "NN NN", 1),
    ]


def test_no_phrase_crosses_a_paragraph_or_a_document():
    texts = ["the tax\n\ncut the\ntax", "cut"]
    assert all_counts(texts, terms="ngrams", attr="lower") == {
        "the tax": 2,
        "cut the": 1,
        "cut the tax": 1,
    }


def test_function_words_are_skipped_only_on_request():
    texts = ["End our dependence on foreign oil."]
    assert "dependence foreign oil" not in all_counts(texts, terms="ngrams", stopwords=True)
    assert "dependence foreign oil" in all_counts(texts, terms="ngrams", skip_function_words=True)


def test_stems_and_conflation(tmp_path):
    texts = ["Americans love America. American generosity is generously given."]
    assert all_counts(texts, terms="words", attr="stem")["american"] == 2
    pairs = tmp_path / "same.txt"
    pairs.write_text("Americans, American\r\n\r\nAmerican\tAmerica\r\n", encoding="utf-16")
    assert all_counts(texts, terms="words", conflate=pairs)["america"] == 3
    with pytest.raises(sk.InputError, match="back to itself"):
        sk.freq(texts, conflate={"a": "b", "b": "a"})


@pytest.mark.parametrize(
    "pattern",
    [
        "",
        "JJ (NN",
        "* NN",
        "JJ||NN",
        "JJ?? NN",
        "JJ?",
        "JJ NOUM",
        "pos=FOO NN",
        "NN " * 9,
        "NN? " * 10**5,
    ],
    ids=range(10),
)
def test_a_malformed_pattern_is_refused(pattern):
    with pytest.raises(sk.OptionError, match="pattern"):
        sk.freq(random_docs(0), pattern=[pattern])


def test_turkish_capitals():
    text = "İçin için Işık ışık"
    assert all_counts([text], lang="tr", terms="words") == {"için": 2, "ışık": 2}
    assert sk.kwic([text], "IŞIK", lang="tr").meta["hits"] == 2
    nlp = spacy.blank("tr")
    nlp.add_pipe("keyness", config={"terms": "words", "attr": "lower"})
    assert nlp(text)._.term_counts == {"için": 2, "ışık": 2}
