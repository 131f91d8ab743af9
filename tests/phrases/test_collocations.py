import math
from collections import Counter

import numpy as np
import pytest
from corpora import SHARED, needs_shared
from phrases.texts import (
    POS,
    as_on_a_cluster,
    corpus_of,
    random_documents,
    stretches,
    tagged,
    with_words_shuffled,
)
from scipy.stats import chi2_contingency, false_discovery_control, fisher_exact, norm

import spacy_keyness as sk
from spacy_keyness.analyses.collocations.analysis import RANKINGS
from spacy_keyness.terms.count.nesting import fragments

SAVOY = {"AN", "NN", "NNN", "AAN", "ANN", "NIN"}
LETTERS = {"NOUN": "N", "ADJ": "A", "ADP": "I"}


def by_term(result):
    return {row["term"]: row for row in result.table.iter_rows(named=True)}


def pair_in_filler(together, first, second, size):
    """A text of `size` words in which "a b", "a" and "b" occur this often."""
    a, b, filler = 2, 3, 4
    ids = np.full(size + 1, filler)
    start = [a, b] * together + [a, filler] * (first - together) + [b] * (second - together)
    ids[: len(start)], ids[-1] = start, 0
    return corpus_of(["a", "b", "filler"], ids, [len(ids)])


@pytest.mark.parametrize(
    ("counts", "published"),
    [
        ((8, 15828, 4675, 14307668), {"t": "0.999932", "chi2": "1.549"}),  # Manning and Schütze
        ((110, 2552, 221, 31777), {"g2": "270.72"}),  # Dunning
        ((8, 1105, 44, 15000000), {"mi": "11.27"}),  # Church and Hanks
    ],
)
def test_published_values(counts, published):
    corpus = pair_in_filler(*counts)
    for measure, value in published.items():
        (score,) = sk.collocations(corpus, pattern="a b", measure=measure).table["score"]
        assert f"{score:.{len(value.partition('.')[2])}f}" == value


def plain_runs(documents, longest):
    return [
        Counter(
            tuple(words[start : start + length])
            for words in stretches(document)
            for length in range(1, longest + 1)
            for start in range(len(words) - length + 1)
        )
        for document in documents
    ]


def holds(outer, inner):
    return outer != inner and f" {' '.join(inner)} " in f" {' '.join(outer)} "


def cells(count, left, right, size):
    return [[count, left - count], [right - count, size - left - right + count]]


def signed_g2(*margins):
    table = cells(*margins)
    test = chi2_contingency(table, correction=False, lambda_="log-likelihood")
    return math.copysign(test.statistic, table[0][0] - test.expected_freq[0, 0])


@pytest.mark.parametrize(
    ("seed", "options", "lengths"),
    [
        (0, {}, (2, 3)),
        (1, {"terms": "ngrams", "n": "2-5"}, (2, 3, 4, 5)),
        (2, {"terms": "ngrams", "n": "3-4", "min_count": 3}, (3, 4)),
    ],
)
def test_every_column_agrees_with_plain_python(seed, options, lengths, monkeypatch):
    monkeypatch.setattr("spacy_keyness.corpus.storage.builder.SHARD_TOKENS", 500)
    monkeypatch.setattr("spacy_keyness.analyses.collocations.strengths._BLOCK", 7)
    documents = random_documents(seed, count=40)
    corpus = tagged(documents)
    assert len(corpus.store.shards) > 2
    found = by_term(sk.collocations(as_on_a_cluster(corpus), top=0, **options))

    each = plain_runs(documents, 5)
    runs = sum(each, Counter())
    size = sum(count for run, count in runs.items() if len(run) == 1)
    phrases = {
        run: count
        for run, count in runs.items()
        if len(run) in lengths
        and (options or "".join(LETTERS.get(POS[word], "-") for word in run) in SAVOY)
    }
    wanted = {run: count for run, count in phrases.items() if count >= options.get("min_count", 5)}
    assert {term: row["count"] for term, row in found.items()} == {
        " ".join(run): count for run, count in wanted.items()
    }
    for run, count in wanted.items():
        row = found[" ".join(run)]
        cuts = [(runs[run[:cut]], runs[run[cut:]]) for cut in range(1, len(run))]
        outer = [n for other, n in phrases.items() if n >= 5 and holds(other, run)]
        assert row["docs"] == sum(run in counts for counts in each)
        assert row["expected"] == pytest.approx(max(left * right / size for left, right in cuts))
        assert row["score"] == pytest.approx(min(signed_g2(count, *cut, size) for cut in cuts))
        assert row["c_value"] == pytest.approx(
            math.log2(len(run)) * (count - (np.mean(outer) if outer else 0))
        )


def test_q_corrects_for_every_pair_of_words():
    documents = random_documents(3, count=8)
    runs = sum(plain_runs(documents, 2), Counter())
    words = {run[0]: count for run, count in runs.items() if len(run) == 1}
    p = {}
    for run, count in runs.items():
        if len(run) == 2:
            margins = count, words[run[0]], words[run[1]], sum(words.values())
            g2 = signed_g2(*margins)
            p[" ".join(run)] = (
                fisher_exact(cells(*margins), "greater").pvalue
                if margins[1] * margins[2] / margins[3] < 5
                else norm.sf(math.copysign(abs(g2) ** 0.5, g2))
            )
    q = false_discovery_control([*p.values(), *[1] * (len(words) ** 2 - len(p))])
    found = by_term(sk.collocations(tagged(documents), terms="ngrams", n=2, min_count=1, top=0))
    assert [found[term]["q"] for term in p] == pytest.approx(q[: len(p)].tolist())
    assert found["tax cut"]["significant"]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"terms": "ngrams", "min_count": 2},
        {"terms": "ngrams", "n": 2, "min_count": 1},
        {"terms": "ngrams", "skip_function_words": True, "min_count": 2},
    ],
)
def test_shuffled_words_have_no_collocations(sotu, options):
    assert sk.collocations(sotu, top=1, **options).meta["significant"] > 200
    false = [
        sk.collocations(with_words_shuffled(sotu, seed), top=1, **options).meta["significant"]
        for seed in range(4)
    ]
    assert false == [0] * 4


@pytest.mark.parametrize(
    "options",
    [
        {"min_count": 2},
        {"min_count": 12},
        {"min_docs": 6},
        {"stopwords": ["plan"]},
        {"pos": "ADJ"},
        {"fold_nested": True},
        {"significant": True},
    ],
)
def test_filters_choose_rows_and_move_no_score(options):
    corpus = tagged([*random_documents(4, count=30), "big flex fuel , " * 9])
    plain, filtered = (by_term(sk.collocations(corpus, top=0, **given)) for given in ({}, options))
    assert filtered.keys() != plain.keys()
    assert filtered.keys() & plain.keys()
    for term in filtered.keys() & plain.keys():
        for column in ("count", "score", "c_value"):
            assert filtered[term][column] == pytest.approx(plain[term][column])


@pytest.mark.parametrize("measure", RANKINGS)
def test_the_top_is_the_start_of_the_whole_ranking(measure):
    corpus = tagged(random_documents(5, count=30))
    whole = sk.collocations(corpus, measure=measure, top=0).table
    assert whole.equals(whole.sort("score", "term", descending=[True, False]))
    assert sk.collocations(corpus, measure=measure, top=7).table.equals(whole.head(7))


def test_a_fragment_has_nine_tenths_of_its_uses_in_one_longer_term():
    rng = np.random.default_rng(0)
    terms = sorted({tuple(rng.integers(1, 6, rng.integers(1, 5)).tolist()) for _ in range(200)})
    totals = rng.integers(1, 11, len(terms)) * [5 - len(term) for term in terms]
    grams = np.array([term + (0,) * (4 - len(term)) for term in terms], np.uint32).T
    words = [tuple(map(str, term)) for term in terms]
    expected = [
        any(
            holds(other, term) and 10 * n >= 9 * count
            for other, n in zip(words, totals, strict=True)
        )
        for term, count in zip(words, totals, strict=True)
    ]
    assert 0 < sum(expected) < len(terms)
    assert fragments(grams, totals).tolist() == expected
    assert fragments(grams[:, :0], totals[:0]).tolist() == []


def test_fold_nested_keeps_a_part_that_stands_alone():
    corpus = tagged(["new care plan , " * 9 + "new care , " + "care plan , " * 2])
    found = sk.collocations(corpus, fold_nested=True)
    assert set(found.table["term"]) == {"new care plan", "care plan"}


def test_counts_are_those_of_freq(sotu):
    found = sk.collocations(sotu, top=200).table
    listed = sk.freq(sotu, terms="phrases", top=0, min_count=5).table
    columns = ["term", "form", "pattern", "count", "docs"]
    assert set(found.select(columns).rows()) <= set(listed.select(columns).rows())


def test_the_campaign_of_2008(us2008):
    assert {"health care", "Wall Street"} <= set(sk.collocations(us2008, top=5).table["form"])


@needs_shared
def test_french_needs_no_language_named():
    result = sk.collocations(SHARED / "tagged" / "fr_sequoia-ud-test.conllu", top=30)
    assert result.meta["pipeline"]["lang"] == "fr"
    assert {"Union européenne", "crise cardiaque", "mairie de Paris"} <= set(result.table["form"])


def test_text_with_no_tags_is_ranked_by_ngrams(speeches):
    corpus = sk.Corpus.read(speeches, tags=False)
    result = sk.collocations(corpus)
    assert "health care" in result.table["term"]
    assert any("n-grams" in note for note in result.meta["notes"])
    with pytest.raises(sk.InputError, match="no part-of-speech tags"):
        sk.collocations(corpus, terms="phrases")


@pytest.mark.parametrize("text", ["tax", "the , of", "tax " * 50])
def test_next_to_no_text_gets_an_answer(text):
    for measure in RANKINGS:
        result = sk.collocations(tagged([text]), measure=measure, fold_nested=True)
        assert len(result) == (1 if len(text) > 50 else 0)
        assert not result.table["significant"].any()
        assert result.table["score"].is_finite().all()
        assert "hold together" in repr(result)


def test_the_command(keyness, speeches):
    shown = keyness("collocations", speeches, "--where", "party=Democratic", "--top", 5)
    assert "health care" in shown.out
    assert max(map(len, shown.out.splitlines())) <= 80
    data = keyness("collocations", speeches, "--measure", "log_dice", "--format", "json").json
    assert data["meta"]["words"] > 100_000
    assert all(row["score"] <= 14 for row in data["rows"])
    assert keyness("collocations", speeches, "-n", 1).is_one_line_error("two or more")
    assert keyness("collocations", speeches, "--terms", "words").is_one_line_error("freq")
    assert keyness("collocations", speeches, "--measure", "dice").is_one_line_error("log_dice")
    assert keyness("collocations", speeches, "--alpha", 2).is_one_line_error("--alpha")
