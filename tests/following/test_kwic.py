import re
from collections import Counter

import numpy as np
import polars as pl
import pytest
from corpora import addresses
from rich.cells import cell_len

import spacy_keyness as sk
from spacy_keyness.analyses.kwic.lines import Sample, sample_lines
from spacy_keyness.notes import Notes
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.tables import tables_of
from spacy_keyness.text.normalise import even_out_token


def plain_hits(documents, lemma):
    """Each hit's document, words before it, and up to four words each way in its sentence."""

    def onward(tokens):
        tokens = [*tokens, None]
        words = [token[1] for token in tokens[: tokens.index(None)] if token[1] != ","]
        return [*words, "~", "~", "~", "~"][:4]

    for number, tokens in enumerate(documents, 1):
        for at, token in enumerate(tokens):
            if token and token[1] == lemma:
                before = sum(bool(other) and other[1] != "," for other in tokens[:at])
                keys = {"left": tokens[:at][::-1], "right": tokens[at + 1 :], "match": tokens[at:]}
                yield str(number), before, {name: onward(run) for name, run in keys.items()}


def places(result):
    return result.table.select("doc", "position").rows()


@pytest.mark.parametrize("top", [0, 1, 7, 60])
@pytest.mark.parametrize("sort", ["position", "left", "right", "match", "side"])
def test_lines_come_in_the_order_of_a_plain_sort(made_up, sort, top):
    corpus, documents, fields = made_up
    hits = sorted(
        plain_hits(documents, "na"),
        key=lambda hit: fields[int(hit[0]) - 1]["side"] if sort == "side" else hit[2].get(sort, 0),
    )
    result = sk.kwic(corpus, "na", sort=sort, top=top)
    assert places(result) == [hit[:2] for hit in hits][: top or None]
    assert result.meta["hits"] == len(hits)
    assert result.meta["hit_docs"] == len({hit[0] for hit in hits})


def test_lines_keep_the_wording_and_stay_in_their_document(prose):
    lines = sk.kwic(prose, "tax", window=4).table.select("doc", "left", "match", "right").rows()
    assert lines == [
        ("1", "", "Taxes", "are high. We do"),
        ("1", "don't like higher", "taxes", "(or any tax). ¶ Obama"),
        ("1", "higher taxes (or any", "tax", "). ¶ Obama's middle-class"),
        ("2", "yes we can. They", "tax", "cuts of meat, and"),
        ("2", "and they want the", "tax", "cuts."),
    ]
    bare = sk.kwic(prose, "tax", window=0).table
    assert set(bare["left"]) | set(bare["right"]) == {""}


def test_real_lines_are_in_the_source(sotu):
    texts = {row["fileid"]: row for row in addresses()}
    lines = sk.kwic(sotu, "economy", sample=40).table
    assert len(lines) == 40
    for line in lines.iter_rows(named=True):
        source = texts[line["doc"].split("/")[1].removesuffix(".txt")]
        shown = (line["left"] + line["match"] + line["right"]).replace("¶", "")
        spoken = re.sub(r"\[(?:[Ll]aughter|[Aa]pplause)\]", "", source["text"])
        assert shown.replace(" ", "") in even_out_token(spoken).replace(" ", "")
        assert (line["party"], line["date"]) == (source["party"], source["date"])


def test_a_sample_is_seeded_and_fair(made_up):
    corpus, documents, _ = made_up
    every = [hit[:2] for hit in plain_hits(documents, "ne")]
    samples = [places(sk.kwic(corpus, "ne", sample=len(every) // 2, seed=s)) for s in range(60)]
    assert samples[0] == places(sk.kwic(corpus, "ne", sample=len(every) // 2)) != samples[1]
    assert all(drawn == [hit for hit in every if hit in drawn] for drawn in samples)
    times = Counter(hit for drawn in samples for hit in drawn)
    assert all(14 <= times[hit] <= 45 for hit in every)
    assert places(sk.kwic(corpus, "ne", sample=10_000)) == every
    by_right = places(sk.kwic(corpus, "ne", sample=len(every) // 2, sort="right"))
    assert by_right != samples[0] and set(by_right) == set(samples[0])


def test_many_terms_get_the_samples_that_each_gets_alone(made_up):
    corpus = made_up[0]
    finder = TermFinder(corpus, TermOptions(), Notes())
    terms = ["na nb", "aa na", "na na nb"]
    slots = [[[*term.split(), ""][slot] for term in terms] for slot in range(3)]
    grams = pl.DataFrame([finder.lexicon.numbers(pl.Series(words)) for words in slots]).to_numpy()
    search, counts = tables_of(finder)["phrases"].search(grams.T), np.array([3, 1, 2])
    masks = [np.arange(len(corpus)) % step == 0 for step in (1, 2, 3)]
    samples = [Sample(mask, np.arange(3), counts) for mask in masks]
    lines = sample_lines(corpus, search, samples, seed=4)
    assert len(lines) > 12
    for sample, mask in enumerate(masks):
        for index, term in enumerate(terms):
            own = lines.filter(sample=sample, index=index).drop("sample", "index", "document")
            alone = sk.kwic(corpus.select(mask, ""), term, sample=int(counts[index]), seed=4)
            assert own.equals(alone.table.select(own.columns))


def test_stretches_say_where_the_hits_fall(tagged):
    filler, rare = ("x", "x", "X"), ("y", "y", "X")
    corpus = tagged([[filler] * 1499, [], [rare] * 499], [{"left": side} for side in "abc"])
    result = sk.kwic(corpus, "y")
    stretches = result.meta["stretches"]
    assert stretches["hits"] == [0] * 150 + [10] * 49 + [9]
    assert stretches["doc"] == ["1"] * 150 + ["3"] * 50
    assert sum(stretches["words"]) == 1998
    assert set(result.table["field_left"]) == {"c"}


def test_the_terminal_aligns_matches_in_80_columns(sotu):
    out = repr(sk.kwic(sotu, "health care", sort="left"))
    assert max(map(cell_len, out.splitlines())) <= 80
    starts = [line.lower().find("  health") for line in out.splitlines() if "…" in line]
    assert len(starts) == 20 and len(set(starts)) == 1 and starts[0] > 0


def test_a_file_gets_every_line(keyness, sotu, speeches, tmp_path):
    keyness("kwic", speeches, "tax", "-o", tmp_path / "tax.csv")
    hits = keyness("kwic", speeches, "tax", "--format", "json").json["meta"]["hits"]
    assert len(pl.read_csv(tmp_path / "tax.csv")) == hits > 20


@pytest.mark.parametrize(
    ("option", "value"), [("--sort", "up"), ("--window", "101"), ("--sample", "0"), ("--top", "-1")]
)
def test_bad_options(keyness, sotu, speeches, option, value):
    assert keyness("kwic", speeches, "tax", option, value).is_one_line_error(option)
