"""Markup, mojibake, broken words, and the user's own expressions."""

import random
import textwrap
import zipfile

import pytest
from corpora import addresses

import spacy_keyness as sk
from spacy_keyness.read import expressions
from spacy_keyness.read.cleaning.line_ends import join_broken_words
from spacy_keyness.read.cleaning.markup import without_markup
from spacy_keyness.read.cleaning.mojibake import mend_mojibake
from spacy_keyness.text.normalise import even_out


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Bad.<br /><br />Never<BR>again", "Bad.\nNever again"),
        ('See <a href="http://x.org/?a=1&amp;b=2" title="a > b">this</a>.', "See this."),
        ("un<i>believ</i>able<p>Next<td>cell", "unbelievable\nNext\ncell"),
        ("Fish &amp; chips weren&#39;t &quot;fresh&quot;", 'Fish & chips weren\'t "fresh"'),
        ("Q&amp;amp;A caf&eacute; &#x1F600; cut &amp", "Q&A café 😀 cut &"),
        ("He said quot;no quot; to Ann #39;s plan", 'He said "no " to Ann\'s plan'),
        ("one&lt;br /&gt;two I &lt;3 it", "one two I <3 it"),
        ("a<!-- b -->c<script>x<y</script><style a=b>p{}</style>d", "a c d"),
        ("<name>Ann</name><town>Rome</town><img src=a.png>", "Ann Rome"),
        ("@@1 <h> News <p> Boats came", "@@1\nNews\nBoats came"),
        ("[b]Good[/b] [url=http://x.org]game[/url] [sic]", "Good game [sic]"),
        ("A [note](https://x.org/a_(b)) [![Tide](/t.png)](#top).", "A note Tide."),
        (r"Good.\n\nThe soup\nBread was \"fine\"", 'Good.\nThe soup Bread was "fine"'),
    ],
)
def test_markup_is_no_word_and_swallows_none(text, shown):
    assert even_out(without_markup(text)) == shown


@pytest.mark.parametrize(
    "text",
    [
        "a < b and c > d",
        "calls[0](x) [sic](really)",
        "if a<b and c>d or x<y z=3 and w>4",
        "Copy <source> to <target>, <very slowly>.",
        "Write to <ann@example.org> or see <https://example.org/a>.",
        "R&D at AT&T; see x.org/?a=1&copy=2&lt=3 &unknown; <3 <<so>>",
        r"C:\new\names and \nabla",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert without_markup(text) == text


SENTENCES = ["We don’t like the café — it’s “cold” 😡", "Größe für São Paulo", "Привет мир", "£5…"]


@pytest.mark.parametrize("text", SENTENCES)
@pytest.mark.parametrize("times", [1, 2])
def test_mojibake_is_mended_beside_sound_text(text, times):
    garbled = text
    for _ in range(times):
        garbled = "".join(
            bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in garbled.encode()
        )
    assert mend_mojibake(f"naïve {garbled}") == f"naïve {text}"


def test_other_kinds_of_mojibake():
    assert mend_mojibake("it’s a café".encode().decode("mac_roman")) == "it’s a café"
    assert mend_mojibake("I’d – no".encode("cp1252").decode("latin-1")) == "I’d – no"
    assert mend_mojibake("â€œcoldâ€ soupÂ here") == "“cold” soup here"
    assert (
        mend_mojibake("‰ÛÏWe‰Ûªre in‰Û\x9d äóìWeäó»re inäó\x9d äóîAnn")
        == "“We’re in” " * 2 + "—Ann"
    )
    assert mend_mojibake("â€œinâ€ù") == "“in”"


@pytest.mark.parametrize(
    "text", ["“AMANHÃ” IRMÃ® NÃO", "„groß“ und ‚Über‘", "« café…» été\xa0» à\xa0»", "√π PÅ“ вода"]
)
def test_sound_text_is_not_mended(text):
    assert mend_mojibake(text) == text


def test_punctuation_taken_for_mac_roman_is_mended_beside_real_letters(read, write):
    text = "It’s “float” – we don’t own O’Neil’s “$5 bets,” 1965–2001 — or the owners’ cash."
    garbled = text.encode("cp1252").decode("mac_roman")
    sound = " Martínez saw “El Niño”: sí, así."
    assert mend_mojibake(garbled + sound) == text + sound
    spanish = " Aquí el país envía allí a García y María." * 3
    assert mend_mojibake(garbled + spanish).endswith(spanish)
    found = read(write("a.txt", garbled))
    assert (found.texts, found.choices) == ([text], ["garbled characters mended in 1 document"])


def test_letters_that_could_be_such_punctuation_stay_in_their_languages():
    texts = [
        "El país de París, así: la letra ñ, 3 ó 4 maravedís.",
        "Ó pá, o país saiu daí, e o Luís ó menos.",
        "Il connaît l'île, ci-gît le maître.",
        "Tháinig sí ó Éirinn arís, Ní Bhriain, ó thuaidh.",
        "Sì, così lunedì i principî e gli studî, varî.",
        "Tha an ìre ìosal anns an tìr.",
        "Voi hotărî și coborî în oraș.",
        "Al è lât a durmî su la ìsule, cussì e chì, par finî.",
    ]
    for text in (*texts, " ".join(texts)):
        assert mend_mojibake(text) == text


def test_a_typesetters_hyphens_go_and_a_compounds_stay():
    text = "Govern-\nment and its well-known har-\n  bour are well-\nknown to low-\nand high-paid"
    joined, count = join_broken_words(text, None)
    words = "Government and its well-known harbour are well-known to low- and high-paid"
    assert (even_out(joined), count) == (words, 2)


def test_wrapping_at_hyphens_changes_no_address():
    for row in addresses()[::12]:
        wrapped = "\n\n".join(textwrap.fill(part, 60) for part in row["text"].split("\n\n"))
        assert join_broken_words(wrapped, None)[1] == 0


def test_short_lines_that_are_whole_are_paragraphs():
    lines = "Storm damage\nHarbour workers found that the wall had cracked\nFerry fares\nMore later"
    assert even_out(lines) == lines
    assert "\n" not in even_out("He spoke to the President of the\nUnited States")


def test_cleaning_is_stated_and_raw_undoes_it(tmp_path):
    texts = ["Fish &amp; chips<br>here", "A cafÃ© for the govern-\nment har-\nbour", "Plain."]
    result = sk.freq(texts, tags=False, top=0)
    assert {"café", "government"} <= set(result.table["term"]) and "br" not in result.table["term"]
    said = [
        "markup taken out of 1 document",
        "garbled characters mended in 1 document",
        "2 words joined over line ends",
    ]
    assert result.meta["reading"] == said
    assert all(any(choice in note for note in result.meta["notes"]) for choice in said)
    sk.Corpus.from_texts(texts, tags=False).save(tmp_path / "a.keyness")
    assert said[0] in sk.freq(tmp_path / "a.keyness").methods
    raw = sk.freq(texts, tags=False, top=0, raw=True)
    assert "ment" in raw.table["term"] and raw.meta["reading"] == []


@pytest.mark.parametrize(
    ("tweet", "words"),
    [
        ("RT @ann: Boats came", "@ann: Boats came"),
        ("rt @ann boats came", "@ann boats came"),
        ("So true RT @ann: RT @bob: Boats", "So true @ann: @bob: Boats"),
        ("Please RT @ann and ART @bob: she told RT", None),
    ],
)
def test_the_retweet_marker_is_no_word(read, write, tweet, words):
    path = write("a.csv", f"text\n{tweet}\n")
    found = read(path)
    assert (found.texts, "retweet marker" in found.said) == ([words or tweet], bool(words))
    assert read(path, raw=True).texts == [tweet]


def test_split_gives_documents_and_fields(read, write):
    path = write("a.txt", "Preface\n## 1 Ann 3 May 2001\nBoats.\n## 2 Bob 4 May 2002\nCows.\n")
    found = read(path, split=r"^## (?P<id>\d) (?P<Author>\w+) (?P<date>.*)")
    assert found.texts == ["Preface", "Boats.", "Cows."]
    assert [(it.get("author"), it.get("year")) for it in found.fields[1:]] == [
        ("Ann", "2001"),
        ("Bob", "2002"),
    ]
    assert read(path, split="^(?=## 2)").texts[1].startswith("## 2 Bob")
    with pytest.raises(sk.OptionError, match="matches nothing"):
        sk.info(path, split="^CHAPTER", tags=False)


@pytest.mark.parametrize("options", [{"split": "x?"}, {"raw": True, "input_format": "nexis"}])
def test_options_that_make_no_sense_are_refused(read, write, options):
    with pytest.raises(sk.OptionError):
        read(write("a.txt", "Boats came."), **options)


def test_ignore_leaves_out_matches_in_files_and_cells(read, write):
    path = write("a.csv", "text\nRT @ann: boats[1]came\n")
    found = read(path, ignore=[r"^RT @\w+:", r"\[\d+\]", "zebra"])
    assert found.texts == ["boats came"] and "0 of 'zebra'" in found.said


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("(a", "no regular"), ("(a|aa)+$", "too long"), ("((a{999}){999}){999}", "repeats")],
)
@pytest.mark.parametrize("name", ["split", "ignore"])
def test_an_expression_cannot_hang_a_run(read, write, monkeypatch, name, pattern, cause):
    monkeypatch.setattr(expressions, "FIRST_SECONDS", 0.05)
    with pytest.raises(sk.OptionError, match=cause):
        read(write("a.txt", "a" * 80 + "!"), **{name: pattern})


@pytest.mark.parametrize("text", ["Привет, как дела у вас сегодня?", "We don’t — “really” — café"])
def test_a_cut_byte_spoils_one_character_at_most(read, write, text):
    data = f"{text} {text}".encode()
    for place in (at for at, byte in enumerate(data) if byte > 127):
        (found,) = read(write("a.txt", data[:place] + data[place + 1 :])).texts
        assert text in found


def test_names_in_a_zip_from_macos(read, tmp_path):
    path, name = tmp_path / "a.zip", "Mu\u0308ller.txt".encode()
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("x" * len(name), "Words.")
    path.write_bytes(path.read_bytes().replace(b"x" * len(name), name))
    assert read(path).ids == ["Müller.txt"]


def test_a_lone_file_of_an_unknown_kind_is_not_read(read, write):
    with pytest.raises(sk.InputError, match="--input-format text"):
        read(write("a.tex", "Words."))
    assert read(write("a.tex", "Words."), input_format="text").texts == ["Words."]


def test_cleaning_any_string_ends():
    rng = random.Random(0)
    bits = [*"<>/=\"'&;#[]\\-\n Ãâ€é", "a", "br", "amp", "<!--", "script", "[/b]", "9" * 7, "x"]
    for _ in range(3_000):
        text = "".join(rng.choices(bits, k=rng.randrange(30)))
        assert len(join_broken_words(without_markup(mend_mojibake(text)), "xx")[0]) <= len(text) + 9


def test_each_address_is_one_text_with_no_applause_in_brackets(read, speeches):
    found = read(speeches)
    assert len(found.texts) == len(list(speeches.glob("*/*.txt")))
    assert not any(mark in text for text in found.texts for mark in ("[Applause]", "[Laughter]"))
