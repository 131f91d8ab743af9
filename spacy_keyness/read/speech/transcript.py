"""Debates, interviews, hearings, meetings and plays, in which a label names each speaker."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, groupby, pairwise

from spacy_keyness.errors import InputError
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.speech.conversation import turn_parts
from spacy_keyness.read.speech.directions import without_directions
from spacy_keyness.read.speech.labels import (
    COLON,
    FULL_STOP,
    OWN_LINE,
    PLAY,
    SHAPES,
    Label,
    is_heading,
    labels_in,
)
from spacy_keyness.read.speech.monologue import FLOOR, first_time, monologue
from spacy_keyness.read.types import Part

_TITLE_BLOCK = 5_000
"""The first label stands within so many characters."""
_OPENING = 60_000
"""Long enough for the opening statements of a hearing."""
_FRONT_MATTER = re.compile(r"---\n.{0,30000}?\n---\n", re.S)
_SENTENCE_END = re.compile(r"[.?!…。？！][\"”’)*_]{0,2}\Z")
_FULL_WORD_END = re.compile(r"(?:!|[^\W\d_]{4}\.) *\Z")
"""*Hello, Virginia.* is a sentence in spite of its capitals, and *Rolf Tane Jr.* is none."""
_ADDRESS = re.compile(r"[?？؟](?!\w)|\b(?:I|(?i:we|you|ich|wir|je|nous|yo|io|ik|eu|я))\b|[我你]")
_LONG_TURN = 1_500
_CALL = 100
_EXCHANGE = 6
_ACT = re.compile(
    r"\n[ \t]{0,40}+(?:(?:[A-Z]{4,8} )?(?:ACT[EO]?|AKT|AUFZUG|ATTO|E?SC[EÈ]N[EA])"
    r"(?: [A-Z\d]{1,8})?|(?:Act|Scene) [IVX\d]{1,5})(?:[.:]|[ \t]{0,8}$)",
    re.M,
)
_BREAK = re.compile(rf"{_ACT.pattern}|\n[ \t]{{0,40}}+(?:\* {{0,9}}){{3,80}}$", re.M)
_HEARING = re.compile(r"\[(?:House|Senate|Joint)[\w ,]{0,30} Hearing[^\n]{0,40}\n\[From the U")
"""As Congress prints them, with pages of members and contents above the first label."""
_SERVICE_LINE = re.compile(
    r"^(?:Transcribed by https://otter\.ai|.{1,80} (?:started|stopped) transcription|END"
    r"|(?i:end of (?:transcript|interview|recording))\.?) ?$",
    re.M,
)


def is_transcript(text: str) -> bool:
    return _shape_of(text) is not None or first_time(text) is not None


def has_dialogue(text: str) -> bool:
    """Whether it may be a play, though that is not plain."""
    return any(_talks_throughout(text, shape) for shape in SHAPES)


def turns(text: str, file: File, reading: Reading) -> list[Part]:
    known = _shape_of(text)
    found = {shape: _labels(text, shape, not known) for shape in ([known] if known else SHAPES)}
    shape, labels = max(found.items(), key=lambda pair: len(pair[1]))
    if not known and (start := first_time(text)) is not None:
        is_labelled = labels and labels[0].start <= start and not is_heading(labels[0].name)
        if not (is_labelled and reading.options.input_format):
            return [monologue(text, reading)]
    if (act := _first_act(text, shape)) is not None:  # The cast is listed above it.
        labels = [label for label in labels if label.start > act]
    if not labels:
        raise InputError(
            f"{file.label} has no speaker labels such as 'NAME:'. Leave out --input-format, "
            "or describe the labels with --split."
        )
    prose, titles = _above(text[: labels[0].start])
    said, directions = [], 0
    written = ["", *(label.written for label in labels)]
    for label, turn in zip(written, [prose, *_texts(text, labels)], strict=True):
        # In a play, what follows a heading or a row of stars is nobody's speech.
        for index, piece in enumerate([turn] if act is None else _BREAK.split(turn)):
            words, notices = _SERVICE_LINE.subn("", piece)
            words, count = without_directions(words)
            said.append(("" if index else label, words))
            directions += notices + count + bool(index)
    parts = list(turn_parts(said, "\n\n", file, reading))
    reading.log.state("transcript, {}; speaker labels left out", "--raw", len(parts), "turn")
    reading.log.state_any("{} above the first speaker left out", titles, "title line")
    reading.log.state_any("{} left out, times among them", directions, "stage direction")
    return parts


def _shape_of(text: str) -> str | None:
    """That of the labels, if the text opens with one and speakers then take turns."""
    start = front.end() if (front := _FRONT_MATTER.match(text)) else 0
    top, opening = text[start : start + _TITLE_BLOCK], text[start : start + _OPENING]
    if _HEARING.search(top, 0, 500) and _labels(opening, FULL_STOP):
        return FULL_STOP
    plays = (shape for shape in SHAPES if _first_act(text, shape) is not None)
    if _ACT.search("\n" + opening) and (fit := [s for s in plays if _talks_throughout(text, s)]):
        return max(fit, key=lambda shape: len(_labels(opening, shape)))
    for shape in (COLON, FULL_STOP, OWN_LINE):
        if any(label.is_name or label.timed for label in labels_in(top, shape)):
            labels = _labels(opening, shape)
            if labels and labels[0].start < _TITLE_BLOCK and _is_talk(text, labels, shape):
                return shape
    return None


def _exchanges(text: str, shape: str) -> Iterator[Sequence[Label]]:
    """Unbroken runs of short turns, in which speakers come back and address each other."""
    labels = [label for label in labels_in(text, shape) if label.is_name or label.timed]
    names, texts = [label.name for label in labels], _texts(text, labels)
    for start in range(len(labels) - _EXCHANGE + 1):
        run = slice(start, start + _EXCHANGE)
        if (
            len(set(names[run])) <= _EXCHANGE - 2
            and all(a != b for a, b in pairwise(names[run]))
            and all(0 < len(words.strip()) < _LONG_TURN for words in texts[run])
            and not any(map(is_heading, names[run]))
            and len(set(compress(names[run], map(_addresses, texts[run])))) > 1
        ):
            yield labels[run]


def _talks_throughout(text: str, shape: str) -> bool:
    """Whether there is an exchange in the opening, and one in the second half."""
    middle = len(text) // 2
    start = max(0, middle - _TITLE_BLOCK)
    later = _exchanges(text[start : middle + _OPENING], shape)
    return any(_exchanges(text[:_OPENING], shape)) and any(
        start + run[-1].start >= middle for run in later
    )


def _first_act(text: str, shape: str) -> int | None:
    """Where the first heading of an act or scene stands, below which someone speaks twice."""
    starts = [act.start() for act in _ACT.finditer("\n" + text[:_OPENING])]
    for start, end in pairwise([*starts, _OPENING]):
        labels = labels_in(text[start:end], shape)
        names = [label.name for label in labels if label.is_name and not is_heading(label.name)]
        if len(set(names)) < len(names):
            return start
    return None


def _is_talk(whole: str, labels: Sequence[Label], shape: str) -> bool:
    if len(labels) < 2:
        return False
    text = whole[:_OPENING]
    texts = _texts(text, labels)
    # Talk asks, or says "I" and "you". Forms, logs and glossaries seldom do.
    addressing = sum(map(_addresses, texts))
    if labels[0].timed and labels[1].timed and len({label.name for label in labels}) < len(labels):
        return addressing > 0 or any(label.is_role or " " in label.name for label in labels)
    if not _take_turns(labels) or _is_speech(labels, texts) or _is_form(text, labels):
        return False
    # A salutation or a header, with the text itself below it, only looks like a turn.
    first = labels[0]
    may_be_text = len(texts[0]) > _LONG_TURN and not (first.in_capitals or first.is_role)
    if may_be_text or shape is OWN_LINE or _above(text[: labels[0].start])[0]:
        # It may be a paper that quotes a dialogue, or a book of poems with a title to each.
        names = {label.name for label in labels}
        closes = any(label.name in names for label in labels_in(whole[-_TITLE_BLOCK:], shape))
        return closes and "```" not in text and _talks_throughout(whole, shape)
    if labels[0].is_role or labels[1].is_role or addressing * 5 >= len(labels):
        return True
    is_pair = len({label.name for label in labels}) == 2 < len(labels) // 2
    in_sentences = all(_SENTENCE_END.search(without_directions(t)[0][-3:]) for t in texts[:4])
    return in_sentences and (is_pair or all(label.in_capitals for label in labels))


def _addresses(words: str) -> bool:
    return bool(_ADDRESS.search(words.lstrip()[:600].partition("\n\n")[0]))


def _take_turns(labels: Sequence[Label]) -> bool:
    order = [name for name, _ in groupby(label.name for label in labels)][:40]
    # In a glossary or a list, few labels come back.
    if len(order) - len(set(order)) < max(1, len(order) // 3):
        return False
    # Q and A by themselves are an FAQ.
    named = Counter(label.name for label in labels if not label.is_q_or_a)
    return max(named.values(), default=0) > 1


def _is_speech(labels: Sequence[Label], texts: Sequence[str]) -> bool:
    """Whether the first speaker holds the floor, and the others only call out."""
    speaker, following = labels[0].name, [*(label.name for label in labels[1:]), ""]
    for label, words, after in zip(labels, texts, following, strict=True):
        if label.name != speaker:
            call = without_directions(words)[0]
            # After a call the speaker may go on with no label, so only its start is sure.
            is_whole = after == speaker and not FLOOR.match(f"{label.name}:")
            if len(call.partition("\n\n")[0]) >= _CALL or (is_whole and len(call) > _LONG_TURN):
                return False
    return max(map(len, texts)) > _LONG_TURN


def _is_form(text: str, labels: Sequence[Label]) -> bool:
    """Whether a heading comes back about as often as the labels do, as in a file of e-mails."""
    names = Counter(label.name for label in labels_in(text) if label.is_name)
    headings = max((count for name, count in names.items() if is_heading(name)), default=0)
    return headings > 1 and headings * 2 >= max(Counter(label.name for label in labels).values())


def _labels(text: str, shape: str, forced: bool = False) -> list[Label]:
    """Those that name a speaker, from the end of the title block on."""
    front = _FRONT_MATTER.match(text)
    found = [label for label in labels_in(text, shape) if not front or label.start >= front.end()]
    uses = Counter(label.name for label in found)
    found = [
        label
        for label in found
        if (label.is_name or label.timed or (forced and uses[label.name] > 1))
        and (not is_heading(label.name) or (forced and uses[label.name] > 1))
        and (label.name != "A" or text[label.end - 1] != "." or uses["Q"])  # Or a list.
        and (
            shape is not OWN_LINE or uses[label.name] > 1 or text[label.end : label.end + 2].strip()
        )
        and (shape is not PLAY or uses[label.name] > 1 or _is_cue(text, label))
    ]
    found = _without_verses(text, found) if shape is COLON else found
    # Where the speakers are in capitals or have times, "Remember:" is none of them.
    regular = [label for label in found if uses[label.name] > 2 and not label.is_q_or_a]
    capitals = bool(regular) and all(label.in_capitals for label in regular)
    timed = bool(regular) and all(label.timed for label in regular)
    found = [
        label
        for label in found
        if label.timed
        or (label.in_capitals and not timed)
        or label.is_q_or_a
        or shape is PLAY
        or uses[label.name] > 2
        or not (timed or capitals or _runs_on(text, label))
    ]
    for index, (label, words) in enumerate(zip(found, _texts(text, found), strict=True)):
        # "Interviewer: Ann Lee" may be a line of the title block.
        first = words.strip().partition("\n")[0]
        is_title = uses[label.name] == 1 or (first.istitle() and " " in first)
        is_said = _is_prose(first) or _addresses(first) or _FULL_WORD_END.search(first[-8:])
        if label.timed or not is_title or is_said:
            return found[index:]
    return found if forced else []


def _is_cue(text: str, label: Label) -> bool:
    """Whether a play's label that comes once is more than a short sentence."""
    return label.name.isupper() or text[label.end : label.end + 4].lstrip().startswith("[")


def _without_verses(text: str, labels: list[Label]) -> list[Label]:
    """Without lines like "Yours, if you talk of tails:" that stand inside a turn."""
    if not labels:
        return labels
    opening = [label for label in labels if not _line_above(text, label).strip()]
    uses, openings = (Counter(label.name for label in each) for each in (labels, opening))
    chief, count = uses.most_common(1)[0]
    in_paragraphs = openings[chief] == count > 2
    # Nobody's turn is empty, so the line below a bare label is words.
    starts = {label.end + 1 for label in labels}
    placed = opening if in_paragraphs else [label for label in labels if label.start not in starts]
    names = {label.name for label in placed}
    return [
        label
        for label in labels
        if label.name in names or label.timed or label.is_q_or_a or label.name[:3].isupper()
    ]


def _line_above(text: str, label: Label) -> str:
    return "".join(text[max(0, label.start - 100) : label.start].split("\n")[-2:-1])


def _runs_on(text: str, label: Label) -> bool:
    """Whether a sentence was merely wrapped before it, as in "the people of / France: they"."""
    return _line_above(text, label)[-1:].islower() and text[label.end : label.end + 2].islower()


def _texts(text: str, labels: Sequence[Label]) -> list[str]:
    ends = [*(label.start for label in labels[1:]), len(text)]
    return [text[label.end : end] for label, end in zip(labels, ends, strict=False)]


def _above(text: str) -> tuple[str, int]:
    """The prose above the first label, and the number of other lines there."""
    front = _FRONT_MATTER.match(text)
    titles = front[0].count("\n") if front else 0
    lines = text[front.end() if front else 0 :].split("\n")
    kept: list[str] = []
    for line, following in pairwise([*lines, ""]):
        wrapped = following[:1].islower() and _is_prose(f"{line} {following}")
        goes_on = kept and kept[-1] and not _SENTENCE_END.search(kept[-1][-3:])
        if _is_prose(line) or wrapped or goes_on:
            kept.append(line.strip())
        else:
            kept.append("")
            titles += bool(line.strip())
    return "\n".join(kept).strip(), titles


def _is_prose(line: str) -> bool:
    """Titles and names have capitals, or no full stop."""
    words = line.split()
    plain = sum(word[0].isalpha() and not word[0].isupper() for word in words)
    is_sentence = _SENTENCE_END.search(line.rstrip()[-3:]) and (plain or len(words) == 1)
    return plain >= 8 or bool(is_sentence)
