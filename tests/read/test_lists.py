import json
import random
from contextlib import suppress

import numpy as np
import polars as pl
import pytest
from plain import entries

from spacy_keyness.errors import InputError
from spacy_keyness.read.lists.mappings import list_from_mapping
from spacy_keyness.read.log import Account
from spacy_keyness.read.options import ReadOptions
from spacy_keyness.read.sources import read_frequency_list

PROSE = "The crew mended a torn net on the stone quay before the storm.\n" * 3
COUNTS = {"the": 1234, "NA": 50, '"': 9, "#": 7, "1999": 3, "word": 2, "isn't": 1}


def read_list(path, notes=None, **options):
    return read_frequency_list(
        path, ReadOptions(**options), Account([] if notes is None else notes)
    )


@pytest.mark.parametrize("has_header", [False, True])
@pytest.mark.parametrize(
    "row", ["{t}\t{c}", "{c}\t{t}", "{t} {c}", "{c:>7} {t}", "{r}\t{t}\t{c}", "{r} {t} {c}"]
)
def test_plain_lists(write, row, has_header):
    lines = [row.format(t=t, c=c, r=r) for r, (t, c) in enumerate(COUNTS.items(), 1)]
    header = [row.format(t="Word", c="Freq", r="Rank")] * has_header
    found = read_list(write("a.txt", "\r\n".join(header + lines)))
    assert dict(entries(found)) == COUNTS
    assert (found.size, found.partial, found.counting) == (1306, False, {})


@pytest.mark.parametrize("count", ["1,234", "1.234", "1 234", "1234.0", "1.234e3"])
def test_spellings_of_a_count(write, count):
    assert read_list(write("a.tsv", f"the\t{count}\nof\t5\na\t1\nTotal\t1240\n")).size == 1240


def test_terms_that_become_equal_are_summed(write):
    found = read_list(write("a.csv", "isn’t,3\nisn't,2\ncafe\u0301,1\ncafé,1\n"))
    assert entries(found) == [("isn't", 5), ("café", 2)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("the\tn/a\nof\t5\na\t3\nb\t1\n", "line 1"),
        ("word\tfreq\nthe\t9\nof\t-5\n", "line 3"),
        ("word\tfreq\nthe\t9.125\nof\t5.250\n", "rate"),
        ("word\tfreq\nthe\t9.125\nof\t0.5\n", "whole number"),
        ("Item\tFrequency\nthe\t9\n", "--list-size"),
        ("word\tfreq\nthe\t99999999999999999999\n", "limit"),
    ],
)
def test_lists_that_are_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_list(write("a.tsv", content))


@pytest.mark.parametrize(
    "content",
    [
        "#Word Types: 90\n#Word Tokens: 2000\n#Search Hits: 0\n1\t30\tthe\t\n2\t10\tof\t\n",
        "Type\tRank\tFreq\tRange\tNormFreq\nthe\t1\t30\t1\t15000.000\nof\t2\t10\t1\t5000.000\n",
        "corpus,x\nsubcorpus,-\nItem,Frequency,Relative frequency\nthe,30,15000\nof,10,5e3",
    ],
)
def test_the_size_of_a_partial_list_is_recovered(write, content):
    found = read_list(write("a.txt", content))
    assert (found.size, found.partial, entries(found)) == (
        2000,
        True,
        [("the", 30), ("of", 10)],
    )


def test_list_size(write):
    path, notes = write("a.tsv", "the\t30000\nof\t10000\n"), []
    assert read_list(path, notes).size == 40_000 and "--list-size" in notes[1]
    assert read_list(path, list_size=90_000).partial
    with pytest.raises(InputError, match="40,000"):
        read_list(path, list_size=10)


@pytest.mark.parametrize("size", [12, 987_654_321])
@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet", "json"])
def test_our_own_lists(tmp_path, suffix, size):
    counts = {"tax": 7, "-ish": 3, "'=a": 1, "'s": 1, 'tax "cut"': 2}
    frame = pl.DataFrame({"term": list(counts), "form": list(counts), "n": [1, 1, 1, 1, 2]})
    frame = frame.with_columns(count=pl.Series(counts.values())).with_columns(
        pm=pl.col("count") / size * 1e6, counting=pl.lit("attr=lemma&pattern=JJ+NN")
    )
    path = tmp_path / f"a.{suffix}"
    if suffix == "json":
        path.write_text(json.dumps({"meta": {"words": size}, "rows": frame.to_dicts()}))
    elif suffix in ("csv", "tsv"):
        guarded = frame.with_columns(term=pl.col("term").str.replace(r"^('*[=+\-@])", "'$1"))
        guarded.write_csv(path, separator="," if suffix == "csv" else "\t")
    else:
        (frame.write_excel if suffix == "xlsx" else frame.write_parquet)(path)
    found = read_list(path)
    assert dict(entries(found)) == counts
    assert (found.size, found.partial) == (size, size > 12)
    assert found.counting == {"attr": "lemma", "pattern": "JJ NN"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Room 101"),
        ("a.txt", "Chapter 1\nChapter 2\nChapter 3\n"),
        ("a.txt", "1\tapples\n2\tpears\n3\tplums\n"),
        ("a.txt", "Washington, 1790\nIt was a fine day.\nBoston, 1791\n"),
        ("a.csv", "text,label\ngood,1\nbad,0\n"),
        ("a.csv", "text,when\n" + "".join(f"fine,May {2000 + n * n}\n" for n in range(12))),
        ("a.txt", "1914 War begins\n1916 The Somme\n1918 Peace at last\n"),
        ("a.txt", "Preface\t3\nHarbours\t9\nFerries\t21\n" + PROSE),
        ("a.txt", "Word\tFreq\nthe\t9\nand\t5\nthat\t2\n" + PROSE),
        ("a.txt", "Word\tFreq\tKeyness\nhay\t9\t3.5\nbarn\t5\t2.5\n" + PROSE),
        (
            "a.csv",
            "headline,shares\nFares rise again,900\nStorm hits the coast,450\nVote is delayed,30\n",
        ),
        ("a.csv", "type,expected,body\n" + f"a,1,{PROSE.splitlines()[0]}\n" * 2),
        ("a.tsv", "The\tDT\t2\ncat\tNN\t3\nsat\tVBD\t0\n.\t.\t3\n"),
        ("a.jsonl", '{"text": "x", "count": 1}'),
        ("a.txt", ""),
    ],
)
def test_what_is_no_list(read, write, name, content):
    path = write(name, content)
    assert read(path).texts
    assert read_list(path) is None
    assert read_list(path.parent) is None


@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
def test_a_column_of_patterns_is_not_tagged_text(write, name):
    rows = "".join(f"w{n}\tw{n}\t1\t1\t1000.0\tNN\tattr=lemma\n" for n in range(30))
    assert (
        read_list(write(name, "term\tform\tn\tcount\tpm\tpattern\tcounting\n" + rows)).size == 1000
    )


def test_mappings():
    found = list_from_mapping({"a’": np.int64(2), "a'": 1.0, "none": 0}, "target")
    assert (entries(found), found.size) == ([("a'", 3)], 3)
    for bad in [{}, {"a": -1}, {"a": 1.5}, {"a": "1"}, {1: 1}, {"a": float("nan")}, {"a": True}]:
        with pytest.raises(InputError, match="target"):
            list_from_mapping(bad, "target")


def test_the_order_of_rows_decides_nothing(write):
    rows = [f"w{n}\t{n % 7 + 1}" for n in range(300)]
    rows += ["the\t90", "and\t80", "that\t70", "new york\t5", "of course\t9"]
    rows += [f"{year}\t2" for year in range(1700, 2000)]
    for order in (rows, sorted(rows), random.Random(1).sample(rows, len(rows))):
        assert len(read_list(write("a.txt", "\n".join(order))).counts) == 605


@pytest.mark.parametrize(
    ("name", "content", "other"),
    [
        ("a.csv", "a good film,5\nnot me,1\nfine,3\n", {"text_column": "column1"}),
        ("a.csv", "phrase,likes\na good film,5\nnot me,1\nfine,3\n", {"text_column": "phrase"}),
        ("a.txt", "a good film\t5\nnot me\t1\nfine\t3\n", {"input_format": "text"}),
        ("a.txt", "Made on Monday\nfilm\t5\nme\t1\nfine\t3\n", {"input_format": "text"}),
    ],
)
def test_where_both_are_plausible_an_option_decides(read, write, name, content, other):
    path = write(name, content)
    with pytest.raises(InputError, match=r"--input-format list, or --(text-column|input-format)"):
        read(path)
    assert read_list(path, input_format="list").size == 9
    assert read_list(path, **other) is None and read(path, **other).texts


@pytest.mark.parametrize("line", [1, 2, 15, 30])
@pytest.mark.parametrize("damaged", ["cat", "cat{}", "cat{}1x", "cat{}n/a", "cat{}2.5"])
@pytest.mark.parametrize("separator", "\t ,")
def test_a_damaged_row_is_an_error(write, separator, damaged, line):
    rows = [f"w{n}{separator}{n * n}" for n in range(2, 31)]
    rows.insert(line - 1, damaged.format(separator))
    path = write("a.txt", "\n".join(rows))
    with pytest.raises(InputError, match=f"line {line}:"):
        read_list(path)
    assert len(read_list(path, skip_bad=True).counts) == 29


def test_the_choice_is_stated_and_options_take_effect(write):
    path, account = write("a.txt", "ord;2019\nhund;5\nkatt;2\nko;1\n"), Account()
    found = read_frequency_list(path, ReadOptions(header=1, separator=";"), account)
    assert (found.size, read_list(path).size) == (8, 2027)
    assert {"header", "separator"} <= account.heeded
    assert account.choices == [
        "frequency list: terms from the column ord, counts from the column 2019"
    ]


def test_rows_with_a_cell_missing(write):
    rows = ["the\t\t\t1\t60\t1\t600000", "lighthouse\t\t2\t7\t1\t70000", "net\tNN\t3\t4\t1\t40000"]
    antconc = "\n".join(["Type\tPOS\tHeadword\tRank\tFreq\tRange\tNormFreq", *rows])
    found = read_list(write("a.txt", antconc))
    assert (entries(found), found.size) == ([("the", 60), ("lighthouse", 7), ("net", 4)], 100)
    for content in (antconc[:-6], "word,pos,freq,range\nthe,,9,2\nof,,5,2\ncat,4,1\n"):
        with pytest.raises(InputError, match="line 4"):
            read_list(write("b.txt", content))


def test_the_total_of_cqpweb_is_no_entry(write):
    head = "Frequency list: Word frequencies\n______\n\nNumber\tWord\tFrequency\n\n"
    assert read_list(write("a.txt", head + "1\tthe\t9\n2\tof\t1\n\nTotal:\t\t10\n")).size == 10


@pytest.mark.parametrize(
    ("kind", "header"),
    [
        ("keyword", "#Keyword Types: 2"),
        ("keyword", "#Types Before Cut: 2"),
        ("keyword", "Type|Rank|Freq_Tar|Freq_Ref|Keyness (Likelihood)"),
        ("keyword", "Item|Frequency (focus)|Frequency (reference)|Score"),
        ("keyword", "Key word|Freq.|%|RC. Freq.|Log_L"),
        ("keyword", "Type|Frequency 1|Frequency 2|Statistic"),
        ("keyword", "feature|chi2|p|n_target|n_reference"),
        ("keyword", "Word|Freq 1|Freq 1 (per mill)|Freq 2|Stat."),
        ("keyword", "term|form|target|reference|reference_pm"),
        ("collocate", "#Total No. of Collocate Types: 2"),
        ("collocate", "Collocate|Rank|FreqLR|FreqL|FreqR"),
        ("collocate", "Word|Cooccurrences|Candidates|T-score|logDice"),
        ("collocate", "Collocate|Stat|Freq (coll.)|Freq (corpus)"),
        ("collocate", "Word|Expected collocate frequency|Observed collocate frequency"),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.tsv"])
def test_results_of_comparisons_are_refused(read, write, name, kind, header):
    numbers = max(header.count("|"), 2)
    path = write(name, f"{header}\nbarn{'|30' * numbers}\nhay{'|9' * numbers}\n".replace("|", "\t"))
    assert read_list(path) is None
    with pytest.raises(InputError, match=f"is a {kind} list"):
        read(path)
    assert read(write("b.txt", PROSE).parent).ids == ["b.txt"]


def test_mutated_files_are_read_or_refused(read, write):
    seeds = [
        "#Word Tokens: 50\n1\t30\tthe\t\n2\t10\tof\t\n3\t1\ta\t\n",
        "Type\tPOS\tHeadword\tRank\tFreq\tNormFreq\nthe\t\t\t1\t9\t5.0\nof\t\t2\t3\t1.5\n",
        "1 the 9\n2 of 5\n3 a 2\n4 cat 1\n",
        "<!-- #vrt positional-attributes: word pos lemma/ -->\n<text>\nen\tDT\t|en|\n.\tMAD\t|\n",
        "The_DT_the cat_NN_cat sat_VBD_sit ._._.\n",
    ]
    chance = random.Random(1)
    for _ in range(300):
        text = list(chance.choice(seeds))
        for _ in range(chance.randint(1, 5)):
            at = chance.randrange(len(text) + 1)
            text[at : at + chance.randint(0, 4)] = chance.choice(["", *'\t\n ,|#"<>_/1²a'])
        path = write(chance.choice(["a.txt", "a.tsv"]), "".join(text))
        options = chance.choice(
            [{}, {}, {"input_format": "list"}, {"header": chance.randint(0, 3)}]
        )
        with suppress(InputError):
            read_list(path, **options) or read(path, **options)
