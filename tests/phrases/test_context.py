import subprocess
import sys
from collections import Counter

import pytest
from phrases.texts import POS, as_on_a_cluster, random_documents, stretches, tagged

import spacy_keyness as sk


def counts_of(result):
    return dict(result.table.select("term", "count").rows())


@pytest.mark.parametrize("term", ["tax", "care plan", "big"])
def test_runs_agree_with_plain_python(term, monkeypatch):
    monkeypatch.setattr("spacy_keyness.corpus.storage.builder.SHARD_TOKENS", 300)
    documents = random_documents(len(term))
    own = term.split()
    expected, hits = Counter(), 0
    for words in (words for document in documents for words in stretches(document)):
        starts = {place for place in range(len(words)) if words[place : place + len(own)] == own}
        hits += len(starts)
        content = [place for place, word in enumerate(words) if POS[word] not in ("ADP", "DET")]
        for length in range(len(own) + 1, 6):
            for first in range(len(content) - length + 1):
                run = content[first : first + length]
                if starts & set(run[: length - len(own) + 1]):
                    expected[" ".join(words[place] for place in run)] += 1
    corpus = as_on_a_cluster(tagged(documents))
    result = sk.context(corpus, term, n="2-5", min_count=1, top=0)
    assert counts_of(result) == expected
    assert result.meta["hits"] == hits
    assert result.table["score"].to_list() == pytest.approx(list(result.table["count"] / hits))
    assert result.table.equals(result.table.sort("count", "term", descending=[True, False]))


def test_counts_are_those_of_freq(sotu):
    listed = sk.freq(sotu, terms="ngrams", n=3, skip_function_words=True, top=0, min_count=2).table
    columns = ["term", "form", "count", "docs"]
    expected = {row for row in listed.select(columns).rows() if "tax" in row[0].split()}
    assert len(expected) > 50
    assert set(sk.context(sotu, "Taxes", top=0).table.select(columns).rows()) == expected


def test_the_wording_is_the_commonest():
    corpus = tagged(["cut of the tax plan", "cut tax plan", "cut of the tax plan ¶ job"])
    (row,) = sk.context(corpus, "tax").table.iter_rows(named=True)
    assert (row["form"], row["count"], row["docs"]) == ("cut tax plan", 3, 3)
    assert row["wording"] == "cut of the tax plan"


def test_a_term_keeps_its_own_function_words():
    corpus = tagged(["big plan of care in the job"] * 2)
    assert counts_of(sk.context(corpus, "plan of care")) == {"big plan of care job": 2}
    assert counts_of(sk.context(corpus, "the", n=2)) == {"care the": 2, "the job": 2}


def test_options_choose_what_is_passed_over_and_shown():
    corpus = tagged(["big tax cut works , big tax cut works", "new tax job", "new tax job"])
    assert list(counts_of(sk.context(corpus, "tax", min_docs=2))) == ["new tax job"]
    assert "big tax works" in counts_of(sk.context(corpus, "tax", stopwords=["Cut"]))
    folded = sk.context(corpus, "tax", n="2-4", fold_nested=True)
    assert list(counts_of(folded)) == ["big tax cut works", "new tax job"]


def test_text_with_no_tags_passes_over_stop_words():
    corpus = sk.Corpus.from_texts(["The status-quo in Washington."] * 2, tags=False)
    result = sk.context(corpus, "washington")
    assert result.table["wording"].to_list() == ["status-quo in Washington"]
    assert any("stop words" in note for note in result.meta["notes"])


def test_savoys_example(us2008):
    result = sk.context(us2008, "Washington", where=["folder=obama", "year=2008"], top=10)
    wordings = dict(result.table.select("form", "wording").rows())
    assert wordings["status quo Washington"] == "status quo in Washington"


def test_the_command(keyness, speeches):
    shown = keyness("context", speeches, "health care")
    assert "health care system" in shown.out
    assert max(map(len, shown.out.splitlines())) <= 80
    absent = keyness("context", speeches, "zyzzyva")
    assert absent.status == 0
    assert "does not occur" in absent.out
    assert keyness("context", speeches, "zyzzyva", "--format", "json").json["rows"] == []
    assert keyness("context", speeches, "health care", "-n", 2).is_one_line_error("3 or more")


def test_a_saved_corpus_needs_no_heavy_import(tmp_path):
    path = tmp_path / "texts.keyness"
    tagged(random_documents(0)).save(path)
    script = (
        "import sys, spacy_keyness as sk; path = sys.argv[1];"
        "repr([sk.context(path, 'tax'), sk.collocations(path), sk.profile(path)]);"
        "print(sorted({'spacy', 'scipy.stats'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True) == "[]\n"
