"""Reading around hits of any length: contexts, counts, spellings and whole documents."""

import random
import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pytest
from plain import VOCAB
from rich.cells import cell_len
from spacy.tokens import Doc

import spacy_keyness as sk
from spacy_keyness.analyses import searching
from spacy_keyness.analyses.kwic import analysis, counts, lines
from spacy_keyness.analyses.show import analysis as showing
from spacy_keyness.corpus.labels import document_named, labels_of
from spacy_keyness.corpus.storage import builder
from spacy_keyness.output.terminal import view_text
from spacy_keyness.terms.search import wording
from spacy_keyness.terms.search.hits import Hits

LENGTHS = (1, 2, 7, 100)


@dataclass(frozen=True)
class Runs:
    """From each `a`, the runs of so many tokens that fit in the document, as CQL may find them."""

    texts: np.ndarray
    term = "runs"
    is_unknown = must_fit = False

    def is_rare_in(self, corpus):
        return False

    def hits(self, part):
        found = []
        for start, end in zip(part.offsets, part.offsets[1:], strict=False):
            places = [at for at in range(start, end) if self.texts[part.ids[at]]]
            for number, at in enumerate(places):
                if self.texts[part.ids[at]].lower() == "a":
                    lasts = (number + length - 1 for length in LENGTHS)
                    found += [(0, at, places[last]) for last in lasts if last < len(places)]
        return Hits(*np.array(found, np.int64).reshape(-1, 3).T)


@dataclass
class Hit:
    doc: str
    start: int
    end: int
    match: str
    tokens: list
    sentence: str
    paragraph: str


def drawn(rng, name):
    """A Doc, its text with a line for each paragraph, and the hits of `Runs` in that."""
    words, spaces, opens, text, spans = [], [], [], "", []
    for _ in range(rng.choice([0, 1, 3, 9, 9])):
        paragraph = len(text)
        for _ in range(rng.randint(1, 3)):
            sentence = len(text)
            tokens = rng.choices(["a", "A", "b", "ç", "<i>", ","], k=rng.randrange(12))
            for at, word in enumerate([*tokens, "."]):
                space = at == len(tokens) or tokens[at + 1 : at + 2] != [","]
                words, spaces, opens = [*words, word], [*spaces, space], [*opens, at == 0]
                spans.append((word, len(text), sentence, paragraph))
                text += word + " " * space
        words, spaces, opens = [*words, "\n\n"], [*spaces, False], [*opens, False]
        text = text[:-1] + "\n"
    hits = []
    for number, (word, start, sentence, paragraph) in enumerate(spans):
        for length in LENGTHS if word in "aA" else ():
            if len(run := spans[number : number + length]) == length:
                end = run[-1][1] + len(run[-1][0])
                stops = text.index(".", end - 1) + 1, text.index("\n", end)
                pieces = text[start:end], text[sentence : stops[0]], text[paragraph : stops[1]]
                match, *contexts = (piece.replace("\n", " ¶ ") for piece in pieces)
                tokens = [each[0].lower() for each in run]
                hits.append(Hit(name, start, end, match, tokens, *contexts))
    return Doc(VOCAB, words, spaces, sent_starts=opens), text[:-1], hits


@pytest.fixture(scope="module")
def random_texts():
    rng = random.Random(4)
    docs, texts, hits = zip(*(drawn(rng, str(number)) for number in range(1, 17)), strict=True)
    fields = [{"side": "xyz"[number % 4]} if number % 4 < 3 else {} for number in range(16)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(builder, "SHARD_TOKENS", 150)
        corpus = sk.Corpus.from_docs(docs, fields)
    assert len(corpus.store.shards) > 3
    return corpus, texts, [hit for own in hits for hit in own]


@pytest.fixture
def runs(random_texts, made_up, monkeypatch):
    """Every search finds `Runs`, and all its work is sent as to a cluster."""

    def search_for(run, options, corpus, terms, **more):
        finder, _ = searching.search_for(run, options, corpus, terms, **more)
        return finder, [Runs(corpus.store.types["text"].to_numpy())]

    for module in (analysis, showing):
        monkeypatch.setattr(module, "search_for", search_for)
    return replace(random_texts[0], runner=made_up[0].runner), *random_texts[1:]


@pytest.mark.parametrize("context", ["sentence", "paragraph"])
def test_a_context_is_the_text_around_a_hit_of_any_length(runs, context):
    corpus, _, hits = runs
    assert {len(hit.tokens) for hit in hits} == set(LENGTHS)
    rows = sk.kwic(corpus, "a", context=context, top=0).table
    found = rows.select("doc", "match", pl.concat_str("left", "match", "right")).rows()
    assert found == [(hit.doc, hit.match, getattr(hit, context)) for hit in hits]


def test_an_endless_context_is_cut_and_says_so(monkeypatch):
    monkeypatch.setattr(lines, "MAX_CONTEXT", 2)
    monkeypatch.setattr(analysis, "MAX_CONTEXT", 2)
    corpus = sk.Corpus.from_docs([Doc(VOCAB, ["one", "two", "three", "four", "five", "six"])])
    result = sk.kwic(corpus, "four", context="paragraph")
    assert result.table.row(0)[1:4] == ("… two three ", "four", " five six")
    assert any("is cut" in note for note in result.meta["notes"])


@pytest.mark.parametrize("top", [0, 5, 300])
def test_sorting_by_the_match_reads_all_of_it(runs, top):
    corpus, _, hits = runs
    matches = sk.kwic(corpus, "a", sort="match", top=top).table["match"]
    found = [re.findall(r"<i>|[^ ¶]", match.lower()) for match in matches]
    assert found == sorted(hit.tokens for hit in hits)[: top or None]


@pytest.mark.parametrize("where", [None, "side=y"])
def test_spellings_are_those_of_the_text(runs, where, monkeypatch):
    corpus, _, hits = runs
    ids = corpus.where(where).fields["id"]
    expected = Counter(hit.match for hit in hits if hit.doc in ids)
    found = sk.kwic(corpus, "a", where=where).meta["spellings"]
    assert found == expected and list(found.values()) == sorted(expected.values(), reverse=True)
    for limit in ("MOST_SPELLINGS", "_MOST_RUNS"):
        with monkeypatch.context() as patch:
            patch.setattr(wording, limit, 3)
            result = sk.kwic(corpus, "a", where=where)
            assert result.meta["spellings"] == {} and "--count-by match" in repr(result)


def test_every_search_shows_its_spellings(made_up):
    corpus, documents, _ = made_up
    expected = Counter(it[0] for tokens in documents for it in tokens if it and it[1] == "na")
    results = [search(corpus, "na") for search in (sk.kwic, sk.collocates, sk.context)]
    results.append(sk.collocates(corpus, "na", by="side"))
    assert all(result.meta["spellings"] == expected for result in results)
    results.append(sk.trend(corpus, "na"))
    assert results[-1].meta["spellings"] == {"na": expected}
    assert all(f"NA ({expected['NA']})" in repr(result) for result in results)


@pytest.mark.parametrize(("attr", "fold"), [("lower", str.lower), ("text", str)])
def test_hits_are_counted_by_match(runs, attr, fold, monkeypatch):
    corpus, _, hits = runs
    spellings = Counter(hit.match for hit in hits)
    monkeypatch.setattr(counts, "MAX_MATCHES", len(spellings))
    rows = sk.kwic(corpus, "a", count_by="match", attr=attr, top=0).table
    totals = Counter(fold(hit.match) for hit in hits)
    assert [(fold(match), n) for match, n in rows["match", "count"].rows()] == totals.most_common()
    for match, count, share, pm, docs in rows.head(30).rows():
        own = [hit for hit in hits if fold(hit.match) == fold(match)]
        assert docs == len({hit.doc for hit in own})
        assert spellings[match] == max(spellings[hit.match] for hit in own)
        assert (share, pm) == pytest.approx((count / len(hits), count / corpus.words * 1e6))
    assert sk.kwic(corpus, "a", count_by="match", attr=attr).table.equals(rows.head(20))
    monkeypatch.setattr(counts, "MAX_MATCHES", 10)
    with pytest.raises(sk.InputError, match="too many"):
        sk.kwic(corpus, "a", count_by="match")


def test_hits_are_counted_by_a_field(runs):
    corpus, texts, hits = runs
    result = sk.kwic(corpus, "a", count_by="Side")
    assert result.table["count"].is_sorted(descending=True) and "(none)" in repr(result)
    for number, side in enumerate(["x", "y", "z", None]):
        own = [hit.doc for hit in hits if (int(hit.doc) - 1) % 4 == number]
        words = len(re.findall(r"\w", "".join(texts[number::4])))
        expected = len(own), len(own) / len(hits), len(own) / words * 1e6, words, len(set(own)), 4
        (row,) = (row[1:] for row in result.table.rows() if row[0] == side)
        assert row == pytest.approx(expected)


def test_dates_are_counted_in_their_order(made_up):
    corpus, _, fields = made_up
    result = sk.kwic(corpus, "ne", count_by="date")
    assert result.table["group"].to_list() == sorted({own["date"] for own in fields})
    assert len(result) > 20 and result.table["count"].sum() == result.meta["hits"]


@pytest.mark.parametrize(
    "options",
    [
        {"count_by": "side", "sort": "left"},
        {"count_by": "side", "context": "sentence"},
        {"count_by": "match", "sample": 3},
        {"count_by": "none"},
        {"context": "sentence", "window": 3},
    ],
)
def test_options_that_cannot_take_effect_are_refused(made_up, options):
    with pytest.raises(sk.OptionError):
        sk.kwic(made_up[0], "na", **options)


def test_no_view_cuts_a_match_and_a_file_gets_whole_lines(runs):
    corpus, _, hits = runs
    doc = next(hit.doc for hit in hits if len(hit.tokens) == 100)
    result = sk.kwic(corpus, "a", where={"id": doc}, top=4, window=40)
    left, match, right = result.table.row(3)[1:4]
    assert len(match) > 150
    assert re.search(
        " +".join(map(re.escape, (left, match, right))), result.formatted("table").decode()
    )
    assert f">{match.replace('<i>', '&lt;i&gt;')}<" in result._repr_html_()
    for width in (30, 80):
        bold = re.findall("\x1b\\[1m(.*?)\x1b", view_text(result.view(), width, styled=True))
        assert " ".join(result.table["match"]) in " ".join(" ".join(bold).split())
        assert max(map(cell_len, view_text(result.view(), width).splitlines())) <= width


def test_show_gives_the_text_and_each_hit(runs):
    corpus, texts, hits = runs
    positions = sk.kwic(corpus, "a", top=0).table
    for doc, text in enumerate(texts, 1):
        result = sk.show(corpus, doc, "a")
        table, marks = result.table, result.meta["marks"]
        own = [(hit.start, hit.end) for hit in hits if hit.doc == str(doc)]
        assert "\n".join(table["text"]) == text and table["hits"].sum() == len(own)
        assert list(zip(marks["start"], marks["end"], strict=True)) == own
        assert marks["position"] == positions.filter(doc=str(doc))["position"].to_list()
        inside = {place for start, end in own for place in range(start, end)}
        expected = "".join(text[place] for place in sorted(inside)).replace("\n", "")
        for shown, mark in (
            (result.formatted("table").decode(), r"\[\[(.*?)\]\]"),
            ("\n".join(table["marked"]), r"\[\[(.*?)\]\]"),
            (result._repr_html_().replace("&lt;i&gt;", "<i>"), "<mark>(.*?)</mark>"),
            (view_text(result.view(), 40, styled=True), "\x1b\\[1;7m(.*?)\x1b"),
        ):
            assert "".join(re.findall(mark, shown)).replace(" ", "") == expected.replace(" ", "")
        assert "<i>" not in result._repr_html_()


def test_show_on_the_command_line(keyness, prose, tmp_path):
    prose.save(path := tmp_path / "prose.keyness")
    line = "[[Taxes]] are high. We don't like higher [[taxes]] (or any [[tax]])."
    assert line in keyness("show", path, 1, "tax").out.splitlines()
    keyness("show", path, 1, "tax", "-o", tmp_path / "marked.txt")
    assert line in (tmp_path / "marked.txt").read_text("utf-8").splitlines()
    assert "[[" not in keyness("show", path, 1).out
    assert keyness("show", path, 3).is_one_line_error("No document")
    assert keyness("show", path, 1, "--attr", "text").is_one_line_error("--attr")


def test_in_a_pipe_the_full_id_follows_the_context():
    id = "a speech at a rally in a town with a long name.txt"
    corpus = sk.Corpus.from_docs([Doc(VOCAB, ["one", "two", "three"])], [{"id": id}])
    assert f"one  two  three  {id}" in view_text(sk.kwic(corpus, "two").view()).split("\n")


def test_every_label_leads_back_to_its_document():
    ids = [
        *("a/1.txt", "b/1.txt", "1", "x/a/1.txt", "rows.csv:12", "rows.csv:120", "U.S. (new).txt"),
        *(f"general debate of 2020 {name}.txt" for name in ("Chad", "Chile", "Chad (2)")),
        *(f"a very long beginning {middle} and a very long ending.txt" for middle in "xy"),
    ]
    corpus = sk.Corpus.from_docs([Doc(VOCAB, ["a"]) for _ in ids], [{"id": id} for id in ids])
    labels = labels_of(pl.Series(ids)).to_list()
    assert labels[4] == "rows:12" and len(labels[7]) == 16
    assert all(label in repr(sk.kwic(corpus, "a")) for label in labels)
    for names in (ids, labels, [label.replace("…", "...") for label in labels]):
        assert [document_named(corpus, name) for name in names] == list(range(len(ids)))
    assert [document_named(corpus, part) for part in ("12", "CHILE", "(new", "b\\1")] == [
        4,
        8,
        6,
        1,
    ]
    with pytest.raises(sk.InputError, match=r"2 documents .*Chad \(2\)"):
        document_named(corpus, "chad")


def test_each_group_of_freq_has_the_rows_that_it_has_alone(made_up):
    corpus = made_up[0]
    result = sk.freq(corpus, by="side", top=4)
    for side in "xyz":
        alone = sk.freq(corpus.where(side=side), top=4).table.drop("counting")
        assert result.table.filter(group=side).drop("group").equals(alone)
        assert f"Commonest words: {side} (" in repr(result)
    with pytest.raises(sk.InputError, match="not one frequency list"):
        sk.keywords(corpus, result)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "xlsx", "parquet"])
def test_saved_groups_are_not_taken_for_a_frequency_list(made_up, tmp_path, suffix):
    sk.freq(made_up[0], by="side", terms="words").save(path := tmp_path / f"groups.{suffix}")
    with pytest.raises(sk.InputError, match="not one frequency list"):
        sk.keywords(made_up[0], path)


def test_a_paragraph_too_long_for_excel_is_not_cut_in_silence(tmp_path):
    result = sk.show(sk.Corpus.from_docs([Doc(VOCAB, ["a" * 400] * 90)]), 1)
    with pytest.raises(sk.InputError, match="32,767"):
        result.save(tmp_path / "long.xlsx")
