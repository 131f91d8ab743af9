import json
import random
import time

import pytest

from spacy_keyness.errors import InputError

ASKED, ANSWERED, THANKED = "Where is the ferry?", "I moored it.", "Thank you."


@pytest.fixture
def said(read, write):
    def said(text, name="t.txt", **options):
        found = read(write(name, text), **options)
        return [(f.get("speaker"), t) for f, t in zip(found.fields, found.texts, strict=True)]

    return said


@pytest.mark.parametrize(
    "layout",
    [
        "{name}: {words}\n",
        "{name}:\n\n{words}\n\n",
        "**{name}:** {words}\n\n",
        "**{name}**: {words}\n\n",
        ">> {name}: {words}\n",
        "[00:01:0{n}] {name}: {words}\n",
        "00:01:0{n}\t{name}:\t{words}\n",
        "{name}: (01:2{n})\n{words}\n\n",
        "{name} (00:01:0{n}):\n{words}\n\n",
        "{name}  0:0{n}  \n{words}\n\n",
        "[{name}] 10:25:0{n}\n{words}\n\n",
        "{name}: {words} #00:01:0{n}-4#\n\n",
        "{name}\n{words}\n\n",
        "0:0:{n}.0 --> 0:0:{n}.90\n{name}\n{words}\n",
    ],
)
@pytest.mark.parametrize("names", [("Ida Vance", "Émile Tane"), ("VANCE", "O'TANE")])
def test_labels_and_times_are_not_words(said, layout, names):
    expected = list(zip(names * 3, [ASKED, ANSWERED, THANKED] * 2, strict=True))
    text = "".join(layout.format(name=a, words=b, n=n) for n, (a, b) in enumerate(expected))
    assert said(text) == expected


@pytest.mark.parametrize("names", [("MARLOW", "TESSA"), ("Marlow", "Tessa")])
def test_two_who_only_make_statements_are_speakers(said, names):
    text = "{}: The tide turned.\n\n{}: The barn fell. (APPLAUSE)\n\n".format(*names) * 3
    assert [name for name, _ in said(text)] == [*names] * 3


def test_a_hearing_has_full_stops_and_wrapped_lines(said):
    text = (
        "    The Chairman. Who saw\nMr. Tane. Was it you?\n    Ms. Vance. I did.\n"
        "    [Laughter.]\n    The Chairman. Thank you.\n"
    )
    assert said(text) == [
        ("The Chairman", "Who saw Mr. Tane. Was it you?"),
        ("Vance", "I did."),
        ("The Chairman", THANKED),
    ]


def test_a_deposition_has_questions_and_answers(said):
    text = "THE COURT: Go on.\nQ. Where?\nA. At sea.\nQ. When?\nA. In May.\nTHE COURT: Enough.\n"
    assert [name for name, _ in said(text)] == ["THE COURT", "Q", "A", "Q", "A", "THE COURT"]


def test_the_title_block_is_left_out_and_stated(read, write):
    text = (
        "The Harbour Debate\nDate: 4 May 2008\nPARTICIPANTS:\nSen. Ida Vance (D) and\n"
        "Gov. Rolf Tane Jr.\nMODERATOR: Ann Lee\n\n"
        f"LEE: {ASKED}\nVANCE: {ANSWERED} (APPLAUSE)\nLEE: {THANKED}\n"
    )
    found = read(write("t.txt", text))
    assert found.texts == [ASKED, ANSWERED, THANKED]
    assert {fields["conversation"] for fields in found.fields} == {"t.txt"}
    assert found.choices == [
        "transcript, 3 turns; speaker labels left out",
        "6 title lines above the first speaker left out",
        "1 stage direction left out, times among them",
    ]
    assert len(read(write("t.txt", text), raw=True).texts) == 1


@pytest.mark.parametrize("greeting", ["Hello, Virginia.", "Wow! Wow!", "Good Morning."])
def test_a_greeting_in_capitals_is_no_title(said, greeting):
    talk = f"ROLF TANE: {ASKED}\nIDA VANCE: {ANSWERED}\n" * 3
    assert said(f"IDA VANCE: {greeting}\n{talk}")[0] == ("IDA VANCE", greeting)
    assert said(f"IDA VANCE: Ida Vance Jr.\n{talk}")[0] == ("ROLF TANE", ASKED)


def test_prose_above_the_first_label_is_kept(said):
    text = "A Talk\n\nWe met on\nthe quay.\n\n" + f"Ida: {ASKED}\nRolf: {ANSWERED}\n" * 4
    assert said(text)[:2] == [(None, "We met on the quay."), ("Ida", ASKED)]


def test_a_turn_lasts_until_another_speaks(said):
    text = (
        "IDA: Why?\nROLF: One.\n\nRemember: two.\n\nLet me be clear: three.\nROLF: Four.\n"
        "IDA: So.\nROLF: Five.\nTranscribed by https://otter.ai\n"
    )
    turns = said(text)
    assert turns[1] == ("ROLF", "One.\nRemember: two.\nLet me be clear: three.\nFour.")
    assert turns[3:] == [("ROLF", "Five.")]


@pytest.mark.parametrize(
    ("labels", "speakers"),
    [
        (["SEN. OBAMA", "OBAMA (continuing)", "SENATOR OBAMA", "OBAMA"], ["OBAMA"] * 4),
        (["JIM LEHRER, PBS", "LEHRER", "LEHRER"], ["LEHRER"] * 3),
        (["MR. BENNET", "MRS. BENNET"], ["MR. BENNET", "MRS. BENNET"]),
        (["LADY MACBETH", "MACBETH"] * 2, ["LADY MACBETH", "MACBETH"] * 2),
        (["DR. LEE", "SEN. LEE"] * 2, ["DR. LEE", "SEN. LEE"] * 2),
        (["ANN (Sales)", "ANN (Legal)"] * 2, ["ANN (Sales)", "ANN (Legal)"] * 2),
        (["THE PRESIDENT", "SECRETARY OF STATE"], ["THE PRESIDENT", "SECRETARY OF STATE"]),
        (["(UNKNOWN)", "HATCH (?)"], ["UNKNOWN", "HATCH"]),
    ],
)
def test_one_spelling_where_that_is_safe(said, labels, speakers):
    text = "".join(f"HOST: {ASKED}\n{label}: {ANSWERED}\n" for label in labels)
    assert [name for name, _ in said(text)[1::2]] == speakers


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("It sank. (APPLAUSE) Yes. [laughs]", "It sank. Yes."),
        ("It (inaudible 01:02) sank (ph) there ((coughs)) too.", "It sank there too."),
        ("(to Ida) It sank. (Cheers and applause.)", "It sank."),
        ("It sank.\n\n(They all stare.)\n\nYes.", "It sank.\nYes."),
        ("The boat (an old one) of the navy (NATO) left (10:30) early.", None),
        ("It was cold. (The stove had gone out.) So it goes. (I think)", None),
        ("They played (mostly music) in the U.S. (and Canada) too.", None),
    ],
)
def test_directions_go_and_parentheses_stay(said, written, words):
    assert said(f"IDA: {ASKED}\nROLF: {written}\nIDA: {THANKED}\n")[1][1] == (words or written)


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("We won.(APPLAUSE) We did. [Laughter]", "We won. We did."),
        ("We won [applause] and (INAUDIBLE) lost.", "We won and lost."),
        ("We won. (Cheers, applause.) So. (LAUGHTER) (AUDIO GAP) Yes.", "We won. So. Yes."),
        ("Wir siegen.\n\n(Beifall bei der SPD)\n\nJa.", "Wir siegen.\nJa."),
        ("[Music] we won", "we won"),
        ("It [the ferry] sank [sic]. (Laughter.)", "It [the ferry] sank [sic]."),
        ("Their response (applause) was timed [3].", None),
        ("It broke. (sigh) The sound (music, noise) is [sic] poor.", None),
    ],
)
def test_a_transcriber_s_marks_are_no_words_in_any_text(read, write, written, words):
    for path in write("a.txt", written), write("a.csv", f'id,text\n1,"{written}"\n'):
        found = read(path)
        assert (found.texts, "transcriber" in found.said) == ([words or written], bool(words))
        assert read(path, raw=True).texts[0].split() == written.split()


@pytest.mark.parametrize(
    ("speaker", "floor"),
    [("IDA VANCE:", "AUDIENCE:"), ("Ida:", "Crowd:"), ("The President.", "Audience members.")],
)
def test_a_speech_with_calls_is_one_text_with_no_labels(said, speaker, floor):
    text = f"{PARAGRAPH}(APPLAUSE)\n\n{floor} Yes!\n\n{speaker} So.\n\nTrade: We sell.\n"
    assert said(text) == [(None, f"{PARAGRAPH.strip()}\nYes!\nSo.\nTrade: We sell.")]


def test_a_second_speech_that_opens_with_thanks_is_no_call(said):
    text = f"IDA: {PARAGRAPH}ROLF: {THANKED}\n\n{PARAGRAPH}IDA: {THANKED}\n"
    assert [speaker for speaker, _ in said(text)] == ["IDA", "ROLF", "IDA"]


PARAGRAPH = "We sailed at dawn, and you could see the coast for miles. " * 40 + "\n\n"
PLAY = f"Ida.  {ASKED}\n\nRolf.  {ANSWERED}\n\n" * 4
PROSE = {
    "headers": "Title: Ferries\nWriter: Ida Vance\nDesk: News\n\n" + PARAGRAPH,
    "e-mails": "From: Ida\nTo: Rolf\nSubject: Ferry?\n\nAre you there?\n\nIda\n\n" * 4,
    "faq": "Q: Can I pay?\nA: Yes, you can.\n\n" * 5 + "Contact: the office.\n",
    "recipes": "Soup\n\nINGREDIENTS:\nleeks\n\nMETHOD:\nYou boil them.\n\n" * 4,
    "paper": "Note: we count words.\n\nExample: can you?\n\n" * 4,
    "quoted dialogue": PARAGRAPH + f"Ida: {ASKED}\nRolf: {ANSWERED}\n" * 3 + PARAGRAPH * 3,
    "speech": f"VANCE: {PARAGRAPH}AUDIENCE: Yes we can!\n\n" * 4,
    "letter": f"To the Senate:\n\n{PARAGRAPH * 3}" + "Energy: We save.\nTrade: We sell.\n" * 3,
    "narrators": f"IDA\n\n{PARAGRAPH}ROLF\n\n{PARAGRAPH}" * 4,
    "glossary": "Bow: where you look out.\nStern: where you steer.\nKeel: what you scrape.\n",
    "catalogue": "Boat: Tern\nPort: Leith\nCrew: four\n\n" * 5,
    "verses": "John 3:16\nI tell you.\n\nMark 4:11\nYou know.\n\n" * 3,
    "log": "[2021-03-14 10:10:10] INFO: started\n[2021-03-14 10:10:11] ERROR: failed\n" * 3,
    "stanzas": "ODES\n\n" + "".join(f"{n}\nI miss you.\n\n" for n in ["I", "II", "III"] * 4),
    "poems": "".join(f"{n}\nI miss you.\n\n" for n in ["DAWN", "DUSK", "RAIN", "SNOW", "FOG"] * 3),
    "one poem for two voices": f"HE\n{ASKED}\n\nSHE\n{ANSWERED}\n\n" * 4 + "I miss you,\n" * 40,
    "novel with a scene": f"SCENE I.\n\n{PLAY}{PARAGRAPH * 3}",
    "numbered verses": "".join(f"1:1{n} I tell you.\n\n" for n in range(8)),
    "agenda": "".join(f"09:{n}0 We meet.\n\n" for n in range(6)),
    "chapters of a video": "".join(f"0:{n}0 Boats\n" for n in range(6)) + PARAGRAPH,
    "diary": "14/03/2021, 10:10 - Went out\n14/03/2021, 11:10 - Came home\n",
}


@pytest.mark.parametrize("kind", PROSE)
def test_prose_is_untouched(read, write, kind):
    path = write("t.txt", PROSE[kind])
    found = read(path)
    assert (found.texts, found.choices) == (read(path, raw=True).texts, [])


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_verse_with_a_colon_is_no_label(said, gap):
    verse = "Yours, if you ask: and so farewell."
    expected = [("IDA", ASKED), ("First Sailor", ANSWERED)] * 3 + [("IDA", verse)]
    assert said(gap.join(f"{name}:\n{words}" for name, words in expected)) == expected


def test_where_turns_are_paragraphs_no_label_stands_inside_one(said):
    text = f"Ida:\n{ASKED}\n\nRolf:\nI moored it.\nCome, sir: Look.\n\n" * 3
    assert said(text) == [("Ida", ASKED), ("Rolf", "I moored it. Come, sir: Look.")] * 3


def gutenberg(body):
    return (
        "The Project Gutenberg EBook of Tides\n\nTitle: Tides\n\n"
        f"*** START OF THE PROJECT GUTENBERG EBOOK TIDES ***\n\n{body}\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK TIDES ***\n\nYou may copy it.\n"
    )


@pytest.mark.parametrize("options", [{}, {"input_format": "transcript"}])
@pytest.mark.parametrize("names", [("IDA", "THE OLD MAN"), ("Ida", "Lady Tane")])
@pytest.mark.parametrize("layout", ["{}.  {}", "{}.\n{}", "{} [rising,\nslowly] {}", "{}: {}"])
def test_a_gutenberg_play_is_read_by_speaker(read, write, layout, names, options):
    turns = list(zip(names, [ASKED, ANSWERED], strict=True)) * 4
    act = "".join(layout.format(*turn) + "\n\n" for turn in turns)
    cast = layout.format(names[0], "A Pilot")
    body = f"{PARAGRAPH * 3}{cast}\n\nACT I\n\n{act}SECOND ACT\n\n{act * 20}* * *\n\nIt sank.\n"
    found = read(write("t.txt", gutenberg(body)), **options)
    parts = [(f.get("speaker"), text) for f, text in zip(found.fields, found.texts, strict=True)]
    assert parts[0][0] is None
    assert parts[1:] == [*turns * 21, (None, "It sank.")]
    assert {fields["title"] for fields in found.fields} == {"Tides"}


def test_a_book_that_may_be_a_play_names_the_option(read, write):
    path = write("t.txt", gutenberg(PLAY))
    found = read(path)
    assert len(found.texts) == 1
    assert "--input-format transcript" in found.said
    assert read(path, input_format="transcript").texts == [ASKED, ANSWERED] * 4


def test_a_book_can_stay_whole(read, write):
    assert (
        len(read(write("t.txt", gutenberg(f"ACT I\n\n{PLAY}")), input_format="gutenberg").ids) == 1
    )
    novel = read(write("t.txt", gutenberg(PROSE["novel with a scene"])))
    assert (len(novel.texts), "transcript" in novel.said) == (1, False)


@pytest.mark.parametrize("options", [{}, {"input_format": "transcript"}])
@pytest.mark.parametrize("stamp", ["00:00:0{} ", "[0:0{}] ", "0:0{}\n", "[Time 0:00:0{}]\n\n"])
def test_running_times_with_no_speakers_are_not_words(said, stamp, options):
    lines = [
        "We sail at 10:30.",
        "```\nslide title: Tides\n```",
        "Audience: Why? [Hm]",
        "Look: so.",
    ]
    text = "".join(f"{stamp.format(n)}\n{line}\n\n" for n, line in enumerate(lines))
    assert said(text, **options) == [(None, "We sail at 10:30.\nWhy?\nLook: so.")]


def test_a_sentence_runs_on_past_a_time(said):
    text = "".join(f"00:00:0{n} {line}\n\n" for n, line in enumerate(["We", "sail.", "So", "Go."]))
    assert said(text) == [(None, "We sail.\nSo\nGo.")]


def test_a_transcript_can_be_forced(said):
    assert said("Q: Why?\nA: So.\n", input_format="transcript") == [("Q", "Why?"), ("A", "So.")]


@pytest.mark.parametrize("name", ["transcript", "chat", "subtitles", "telegram", "messenger"])
@pytest.mark.parametrize("text", ["Plain words.", '{"a": 1}'])
def test_a_format_that_does_not_fit_is_refused(said, name, text):
    with pytest.raises(InputError, match=r"^[^\n]*t\.txt[^\n]*(\nIn Python.*)?$"):
        said(text, input_format=name)


@pytest.mark.parametrize(
    "stamp",
    [
        "14/03/2021, 10:10 - ",
        "3/14/21, 9:10\u202fPM - ",
        "14.03.21, 10:10 - ",
        "14/03/2021 à 10:10 - ",
        "14/3/21 9:10 p.\xa0m. - ",
        "14/03/21 10.10 - ",
        "2021/3/14 下午9:10 - ",
        "\u200e[14.03.21, 10:10:59] ",
        "[3/14/21, 9:10:59\u202fPM] ",
        "[2021-03-14 10:10:59] ",
        "14/03/2021, 10:10:59: ",
        "[10:10, 14/03/2021] ",
    ],
)
def test_whatsapp_in_many_locales(read, write, stamp):
    lines = ["Ida added you", "Ida: Look: a boat\nand a net", "\u202a+44 7700\u202c: Yes <3"]
    found = read(write("chat.txt", "".join(f"{stamp}{line}\n" for line in lines)))
    assert found.texts == ["Look: a boat\nand a net", "Yes <3"]
    assert [(f["speaker"], f["date"]) for f in found.fields] == [
        ("Ida", "2021-03-14"),
        ("+44 7700", "2021-03-14"),
    ]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Ida: <Media omitted>", None),
        ("Ida: <Médias omis>", None),
        ("Ida: \u200eimagen omitida", None),
        ("Ida: \u200e<attached: 01-PHOTO.jpg>", None),
        ("Ida: This message was deleted", None),
        ("Ida: location: https://maps.google.com/?q=1,2", None),
        ('Ida changed the subject to "Re: boats"', None),
        ("Ida: IMG-20210314-WA0001.jpg (dosya ekli)\nOur boat", "Our boat"),
        ("Ida: Our boat \u200eimage omitted", "Our boat"),
        ("Ida: Our boat \u200e<This message was edited>", "Our boat"),
        ("Ida: See boats.com (very good)", "See boats.com (very good)"),
    ],
)
def test_whatsapp_s_own_words_are_left_out(read, write, line, words):
    found = read(write("c.txt", f"[14/03/21, 10:10:00] Rolf: Hi\n[14/03/21, 10:11:00] {line}\n"))
    assert found.texts[1:] == ([words] if words else [])
    assert ("1 message with only a notice or media left out" in found.choices) == (not words)


TELEGRAM = {
    "name": "Crew",
    "type": "private_group",
    "id": 1,
    "messages": [
        {"type": "service", "date": "2021-03-14T10:00:00", "actor": "Ida", "text": ""},
        {"date": "2021-03-14T10:01:00", "from": "Ida", "text": ["A ", {"text": "big"}, " boat"]},
        {"date": "2021-03-15T10:02:00", "from": "Ida", "forwarded_from": "Rolf", "text": "Ahoy"},
        {"date": "2021-03-15T10:03:00", "from": "Ida", "text": "/start@tide_bot"},
    ],
}
TELEGRAM_PAGE = """<!DOCTYPE html><html><body><div class="page_body chat_page"><div class="history">
<div class="message service" id="message-1"><div class="body details">14 March 2021</div></div>
<div class="message default" id="message1"><div class="body">
<div class="date details" title="14.03.2021 10:01:00">10:01</div><div class="from_name">Ida</div>
<div class="text">A <strong>big</strong> boat</div></div></div>
<div class="message default joined" id="message2"><div class="body">
<div class="date details" title="15.03.2021 10:02:00">10:02</div><div class="forwarded body">
<div class="from_name">Rolf <span class="date details">01.01.2020 09:00:00</span></div>
<div class="text">Ahoy</div></div></div></div></div></div></body></html>"""
MESSENGER = {
    "participants": [{"name": "Ida"}, {"name": "Rolf"}],
    "messages": [
        {"sender_name": "Rolf", "timestamp_ms": 1615802520000, "content": "Ahoy"},
        {"sender_name": "Rolf", "timestamp_ms": 1615802510000, "content": "Rolf sent a link."},
        {"sender_name": "Ida", "timestamp_ms": 1615716070000, "photos": [{"uri": "1.jpg"}]},
        {"sender_name": "Ida", "timestamp_ms": 1615716060000, "content": "A big boat"},
    ],
    "thread_path": "inbox/crew",
}
EXPORTS = {
    "result.json": json.dumps(TELEGRAM),
    "account.json": json.dumps({"chats": {"list": [TELEGRAM]}}),
    "messages.html": TELEGRAM_PAGE,
    "message_1.json": json.dumps(MESSENGER),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_telegram_and_messenger(read, write, name):
    found = read(write(name, EXPORTS[name]))
    assert found.texts == ["A big boat", "Ahoy"]
    assert [(f["speaker"], f["date"]) for f in found.fields] == [
        ("Ida", "2021-03-14"),
        ("Rolf", "2021-03-15"),
    ]


def test_an_export_can_still_be_read_as_a_table(read, write):
    found = read(write("m.json", EXPORTS["result.json"]), text_column="text")
    assert [fields["from"] for fields in found.fields] == ["Ida"] * 3


def test_messenger_s_files_are_one_conversation_in_utf8(read, write):
    entry = {"sender_name": "ZoÃ«", "timestamp_ms": 1615716060000, "content": "cafÃ©"}
    for number in (1, 2):
        path = write(f"in/message_{number}.json", json.dumps(MESSENGER | {"messages": [entry]}))
    found = read(path.parent)
    assert found.texts == ["café"] * 2
    assert {(f["speaker"], f["conversation"]) for f in found.fields} == {("Zoë", "inbox/crew")}


def srt(*cues):
    times = "{0}\n00:00:{0:02},000 --> 00:00:{1:02},000\n{2}\n\n"
    return "".join(times.format(n, n + 1, cue) for n, cue in enumerate(cues, 1))


def test_subtitles_are_one_running_text(said):
    text = srt(
        "{\\an8}<i>The ferry</i>",
        '<font color="red">left in</font>\n1984',
        "[door\nslams]",
        "- (sighs) No.\n- MAN (on radio): a < b.",
        "♪ No. ♪",
        "No.",
    )
    for name in ("e.srt", "e.txt"):
        assert said(text, name) == [(None, "The ferry left in 1984 No. a < b. No. No.")]


VTT = """WEBVTT - a title
Language: en

STYLE
::cue { color: red }

intro
00:01.000 --> 00:02.000 align:start
<v.loud Ida Vance>Where is

NOTE checked
twice

a7/2-0
00:02.000 --> 00:03.000
<v Ida Vance>the <c.red>ferry</c>?</v> <v Rolf>I moored it.</v>

NOTE the end
"""


def test_webvtt_has_voices(said):
    assert said(VTT, "e.vtt") == [("Ida Vance", ASKED), ("Rolf", ANSWERED)]


def test_zoom_names_each_cue(said):
    text = srt("Ida: We", "Ida: sail.", "rolf t: Me", "rolf t: too.", "Ida: Good.", "Hm.")
    assert said(text, "z.srt") == [
        ("Ida", "We sail."),
        ("rolf t", "Me too."),
        ("Ida", "Good."),
        (None, "Hm."),
    ]


def test_rolling_captions_count_once(said):
    cues = [
        ("00.000", "02.000", " \nwe<00:00:01.000><c> sail</c>"),
        ("02.000", "02.010", "we sail\n "),
        ("02.010", "04.000", "we sail\nat<00:00:03.000><c> dawn</c>"),
        ("04.000", "04.010", "at dawn\n "),
        ("04.010", "06.000", "at dawn\nat dawn"),
    ]
    text = "WEBVTT\n\n" + "".join(f"00:00:{a} --> 00:00:{b}\n{c}\n\n" for a, b, c in cues)
    assert said(text, "y.vtt") == [(None, "we sail at dawn at dawn")]


SAMPLES = EXPORTS | {
    "a.vtt": VTT,
    "a.srt": srt("- IDA: <i>Hi</i> [sighs]", "Ho."),
    "chat.txt": "[14/03/21, 10:10:00] Ida: \u200eimage omitted\n14/03/21, 10:11 - Rolf: Hi\n" * 2,
    "play.txt": gutenberg(f"ACT I\n\n{PLAY}"),
    "times.txt": "".join(f"00:00:0{n} We sail.\n```\nx\n```\n" for n in range(6)),
    "talk.txt": "A Title\n" + "MR. LEE (on air): Why? (pause)\n[Ida] 10:00:01\nI see.\n" * 3,
}


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files_are_read_or_refused(read, write, name):
    chance, whole = random.Random(1), SAMPLES[name]
    for _ in range(30):
        text = whole
        for _ in range(chance.randint(1, 4)):
            at, other = chance.randrange(len(text) + 1), chance.randrange(len(whole))
            new = chance.choice([*'\n:[]()<>", .', "", "null", whole[other : other + 20]])
            text = text[:at] + new + text[at + chance.randrange(4) :]
        try:
            read(write(name, text))
        except InputError as error:
            assert "\n" not in str(error)


@pytest.mark.parametrize("name", ["a.vtt", "chat.txt", "talk.txt", "times.txt"])
def test_long_runs_take_linear_time(read, write, name):
    runs = "".join(piece * 20_000 + "\n" for piece in [" ", "\n", "(", "[", "<v ", "A ", "\u200e"])
    start = time.process_time()
    read(write(name, SAMPLES[name] * 3 + "\n" + runs))
    assert time.process_time() - start < 3
