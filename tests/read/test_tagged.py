import pytest

import spacy_keyness as sk
from spacy_keyness.errors import InputError
from spacy_keyness.read import decoding
from spacy_keyness.read.tagged import columns


def conllu(text):
    """Rows given as `ID FORM LEMMA UPOS MISC`, filled out to ten columns."""
    lines = []
    for line in text.split("\n"):
        cells = line.split()
        is_row = line[:1].isdigit()
        lines.append("\t".join([*cells[:4], *"_____", *(cells[4:] or "_")]) if is_row else line)
    return "\n".join(lines)


TREEBANK = conllu("""# newdoc id = one
# meta::Genre = news
# date = 2020-03-04
# sent_id = 1
# speaker = Ann
1-2 Don’t _ _
1 Do do AUX
2 n’t not PART
3 go _ VERB SpaceAfter=No
3.1 go go VERB
4 . . PUNCT

1 Eau eau NOUN
2-3 du _ _ SpaceAfter=No
2 de de ADP
3 le le DET
4 ! ! PUNCT

# newpar
1 # # SYM

# newdoc
1 End end NOUN""")


@pytest.mark.parametrize("name", ["a.conllu", "a.txt"])
def test_conllu(read, write, name):
    found = read(write(name, TREEBANK))
    assert found.texts == ["Don't go. |Eau de le!\n#", "End"]
    assert found.tokens[1:3] == [("n't", "not", "PART", ""), ("go", "go", "VERB", "")]
    assert found.fields == [
        {"id": "one", "genre": "news", "date": "2020-03-04", "year": "2020", "month": "2020-03"},
        {"id": f"{name}:2"},
    ]


def test_blocks_and_batches_change_nothing(read, write, monkeypatch):
    path = write("a.conllu", f"{TREEBANK}\n\n" * 5)
    whole = read(path)
    monkeypatch.setattr(columns, "BATCH_TOKENS", 20)
    for size in range(16, 200, 4):
        monkeypatch.setattr(decoding, "BLOCK_SIZE", size)
        found = read(path)
        assert (found.texts, found.tokens, found.fields) == (
            whole.texts,
            whole.tokens,
            whole.fields,
        )
        assert found.batches > 1


def test_conllu_with_words_alone(read, write):
    assert read(write("a.conllu", conllu("1 Cats _ _"))).tokens == [("Cats", "", "", "")]


def test_a_bad_conllu_row_names_its_line(read, write):
    with pytest.raises(InputError, match="line 24"):
        read(write("a.conllu", TREEBANK + "\n2\tcut\tshort"))


VERTICAL = """<corpus name="c">
<doc id="a" Year="1999" title="Q &amp; A">
<p>
<s>
<name>
Cats\tNNS\tcat-n
</name>
&lt;\tSYM\t&lt;-x
<g/>
purr\tVBP\tpurr-v
</s>
<s>
Dogs\tNNS\tdog-n
</s>
</p>
<u who="x">
Birds\tNNS\tbird-n
</u>
</doc>
<doc id="b">
</doc>
</corpus>"""


def test_vertical(read, write):
    path = write("a.vert", VERTICAL)
    found = read(path)
    assert found.texts == ["Cats <purr |Dogs\nBirds", ""]
    assert found.tokens[0] == ("Cats", "cat", "NOUN", "NNS")
    assert found.fields == [
        {"id": "a", "name": "c", "title": "Q & A", "year": "1999", "date": "1999"},
        {"id": "b", "name": "c"},
    ]
    assert read(path, columns="word,tag").tokens[0] == ("Cats", "", "NOUN", "NNS")
    turn = read(path, document_tag="u").fields[1]
    assert (turn["who"], turn["doc_id"], turn["year"]) == ("x", "a", "1999")


@pytest.mark.parametrize("name", ["a.vrt", "a.txt"])
def test_korp(read, write, name):
    rows = ["Hunden NN |hund..nn.1| |hund|", "var VB |vara..vb.1| |vara|var|", "xyzq NN | |"]
    sentence = "\n".join([*rows, "hund NN |hund..nn.1| |hund|"]).replace(" ", "\t")
    found = read(write(name, "<text>\n" + f"<sentence>\n{sentence}\n</sentence>\n" * 2 + "</text>"))
    assert found.texts == ["Hunden var xyzq hund |Hunden var xyzq hund"]
    assert [token[1] for token in found.tokens[:3]] == ["hund", "vara", "xyzq"]
    assert found.choices[0].endswith("tag from column 2, lemma from column 4")


def test_declared_columns(read, write):
    head = "<!-- #vrt positional-attributes: ref word lemmacomp lemma pos lex/ -->\n"
    found = read(write("a.txt", head + "1\työjunat\työ|juna\työjuna\tN\t|x|\n"))
    assert found.tokens == [("yöjunat", "yöjuna", "NOUN", "N")]
    assert found.choices[1] == "tags of the tagset tdt"


def test_only_the_tag_sent_ends_a_sentence(read, write):
    rows = "the DT the|SENTINEL NN SENTINEL|SENT VVD SENT|it PP it|. SENT .|Go VV go"
    found = read(write("a.vert", rows.replace(" ", "\t").replace("|", "\n")))
    assert found.texts == ["the SENTINEL SENT it. |Go"]


@pytest.mark.parametrize("good", ["the\tDT\ncat\tNN\n", "the/DT cat/NN\n"])
def test_a_token_without_its_tag_is_an_error(read, write, good):
    with pytest.raises(InputError, match="line"):
        read(write("a.txt", good + "lost\n" + good * 20 + "lost\n" * 3))


def test_treetagger(read, write):
    rows = "Zorgs NP <unknown>|have VHP have|3 CD @card@|. SENT .|They PP they|ran VVD run"
    found = read(write("a.txt", rows.replace(" ", "\t").replace("|", "\n")))
    assert found.texts == ["Zorgs have 3. |They ran"]
    assert [token[1] for token in found.tokens] == ["Zorgs", "have", "3", ".", "they", "run"]


@pytest.mark.parametrize(
    "tags",
    [
        "DT JJ NNS IN NNP VBD",
        "DT JJ NNS IN NP VVD",
        "DT JJ NNSZ IN NPZ VVD",
        "dt jj nns in nnp vbd",
        "at jj nn2 io np1 vvd_vvn",
        "DT.UTR JJ NN.NEU.PLU PP PM VB.PRT",
        "at jj-tl nns$ in np-hl vbd",
        "AT JJ NN2 IO NP1 VVD",
        "AT0 AJ0 NN2-VVZ PRF NP0 VVD",
        "AT JJ NN1c II21 NP1s VVDv",
        "ART ADJA NN APPR NE VVFIN",
        "DET ADJ NOUN ADP PROPN VERB",
    ],
)
@pytest.mark.parametrize("separator", "/_\t")
def test_tagsets(read, write, tags, separator):
    tags = tags.replace("_vvn", "") if separator == "_" else tags
    words = ["The", "old", "men", "of", "Rome", "left"]
    items = [word + separator + tag for word, tag in zip(words, tags.split(), strict=True)]
    found = read(write("a.txt", ("\n" if separator == "\t" else " ").join(items)))
    assert [pos for _, _, pos, _ in found.tokens] == ["DET", "ADJ", "NOUN", "ADP", "PROPN", "VERB"]


def test_penn_prepositions_and_spacing(read, write):
    text = 'I/PRP do/VBP n\'t/RB want/VB to/TO go/VB to/TO "/" Rome/NNP "/" because/IN 1\\/2/CD'
    found = read(write("a.txt", text + "\n-LRB-/-LRB- of/IN it/PRP -RRB-/-RRB- ./."))
    assert found.texts == ['I don\'t want to go to "Rome" because 1/2 (of it).']
    classes = [pos for word, _, pos, _ in found.tokens if word in ("to", "because", "of")]
    assert classes == ["PART", "ADP", "SCONJ", "ADP"]


def test_word_tag_lemma(read, write):
    assert read(write("a.txt", "Cats_NNS_cat ran_VBD_run")).tokens[0][:3] == ("Cats", "cat", "NOUN")


def test_an_unknown_tagset_says_how_to_map_it(read, write):
    path = write("a.txt", "le/DET:ART chat/NOM dort/VER:pres ici/LOC " * 6)
    with pytest.raises(InputError, match=r"'NOM'.*--tagset FILE"):
        read(path)
    found = read(
        path, tagset=write("map.tsv", "tag\tupos\nDET:ART\tDET\nNOM\tNOUN\nVER:pres\tVERB")
    )
    assert [pos for _, _, pos, _ in found.tokens[:4]] == ["DET", "NOUN", "VERB", "X"]
    assert "'LOC'" in found.said


@pytest.mark.parametrize(
    "text",
    [
        "and/or he/she in/out on/off to/from",
        "max_size min_size read_file is_open",
        "http://a.org/x http://a.org/y " * 20,
        "1/2 3/4 5/8 7/16 " * 10,
        "\tAn indented line.\n\tAnd another one.",
        "AC/DC TCP/IP AC/DC I/O",
        "yes\tnorth\n.\tsouth\nnot at all\tnorth\n",
        "ANN\tHello there, Bob.\nBOB\tHello.\nANN\tIn\n",
    ],
)
def test_prose_that_only_looks_tagged(read, write, text):
    found = read(write("a.txt", text))
    assert not found.tokens and found.texts[0].split() == text.split()


def test_docbin(read, tmp_path):
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    doc = Doc(Vocab(), ["Cats", "."], [False, False], lemmas=["cat", "."], pos=["NOUN", "PUNCT"])
    doc.user_data["Party"] = "left"
    DocBin(docs=[doc, doc], store_user_data=True).to_disk(tmp_path / "a.spacy")
    DocBin(docs=[doc]).to_disk(tmp_path / "b.spacy")
    found = read(tmp_path)
    assert found.texts == ["Cats."] * 3
    assert found.tokens[0] == ("Cats", "cat", "NOUN", "")
    assert [fields.get("party") for fields in found.fields] == ["left", "left", None]


@pytest.mark.parametrize(
    ("words", "lang", "lemma"),
    [
        ("les et une de la le est en", None, "taxe"),
        ("the and that of to in is for", None, "tax"),
        ("x", "en", "tax"),
    ],
)
def test_english_corrections_touch_only_english(tmp_path, words, lang, lemma):
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    common = words.split() * 5
    doc = Doc(Vocab(), [*common, "taxes"], lemmas=[*common, "taxe"])
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    assert lemma in sk.freq(tmp_path / "a.spacy", lang=lang, terms="words").table["term"]
