"""Debates, interviews, hearings and meetings, in which a label names each speaker."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from spacy_keyness.errors import InputError
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.speech.conversation import state_left_out, turn_parts
from spacy_keyness.read.speech.directions import without_directions
from spacy_keyness.read.speech.labels import (
    FULL_STOP,
    OWN_LINE,
    SHAPES,
    Label,
    is_heading,
    labels_in,
)
from spacy_keyness.read.types import Part

_TITLE_BLOCK = 5_000
"""The first label stands within so many characters."""
_OPENING = 60_000
"""Long enough for the opening statements of a hearing."""
_FRONT_MATTER = re.compile(r"---\n.{0,30000}?\n---\n", re.S)
_SENTENCE_END = re.compile(r"[.?!…。？！][\"”’)*_]{0,2}\Z")
_ADDRESS = re.compile(r"[?？؟](?!\w)|\b(?:I|(?i:we|you|ich|wir|je|nous|yo|io|ik|eu|я))\b|[我你]")
_LONG_TURN = 1_500
_CALL = 100
_HEARING = re.compile(r"\[(?:House|Senate|Joint)[\w ,]{0,30} Hearing[^\n]{0,40}\n\[From the U")
"""As Congress prints them, with pages of members and contents above the first label."""
_SERVICE_LINE = re.compile(
    r"^(?:Transcribed by https://otter\.ai|.{1,80} (?:started|stopped) transcription|END"
    r"|(?i:end of (?:transcript|interview|recording))\.?) ?$",
    re.M,
)


def is_transcript(text: str) -> bool:
    return _shape_of(text) is not None


def turns(text: str, file: File, reading: Reading) -> list[Part]:
    shape = _shape_of(text)
    if shape:
        labels = _labels(text, shape)
    else:  # The user says that it is one.
        labels = max((_labels(text, shape, forced=True) for shape in SHAPES), key=len)
    if not labels:
        raise InputError(
            f"{file.label} has no speaker labels such as 'NAME:'. Leave out --input-format, "
            "or describe the labels with --split."
        )
    prose, titles = _above(text[: labels[0].start])
    said, directions = [], 0
    written = ["", *(label.written for label in labels)]
    for label, words in zip(written, [prose, *_texts(text, labels)], strict=True):
        words, notices = _SERVICE_LINE.subn("", words)
        words, count = without_directions(words)
        said.append((label, words))
        directions += notices + count
    parts = list(turn_parts(said, "\n\n", file, reading))
    reading.log.state("transcript, {}; speaker labels left out", "--raw", len(parts), "turn")
    state_left_out("{} above the first speaker left out", titles, "title line", reading)
    state_left_out("{} left out, times among them", directions, "stage direction", reading)
    return parts


def _shape_of(text: str) -> str | None:
    """That of the labels, if the text opens with one and speakers then take turns."""
    start = front.end() if (front := _FRONT_MATTER.match(text)) else 0
    top, opening = text[start : start + _TITLE_BLOCK], text[start : start + _OPENING]
    if _HEARING.search(top, 0, 500) and _labels(opening, FULL_STOP):
        return FULL_STOP
    for shape in SHAPES:
        if any(label.is_name or label.timed for label in labels_in(top, shape)):
            labels = _labels(opening, shape)
            if labels and labels[0].start < _TITLE_BLOCK and _is_talk(opening, labels, shape):
                return shape
    return None


def _is_talk(text: str, labels: Sequence[Label], shape: str) -> bool:
    if len(labels) < 2:
        return False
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
        # It may be a paper that quotes a dialogue, or a novel with a narrator to each chapter.
        lengths = sorted(map(len, texts))
        is_lively = lengths[len(lengths) // 2] < _LONG_TURN and lengths[-1] * 3 < len(text)
        return is_lively and addressing * 3 > len(labels) > 4 and "```" not in text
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
    calls = (
        without_directions(words)[0].partition("\n\n")[0]
        for label, words in zip(labels, texts, strict=True)
        if label.name != labels[0].name
    )
    return max(map(len, texts)) > _LONG_TURN and all(len(call) < _CALL for call in calls)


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
    ]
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
        or uses[label.name] > 2
        or not (timed or capitals or _runs_on(text, label))
    ]
    for index, (label, words) in enumerate(zip(found, _texts(text, found), strict=True)):
        # "Interviewer: Ann Lee" may be a line of the title block.
        first = words.strip().partition("\n")[0]
        is_title = uses[label.name] == 1 or (first.istitle() and " " in first)
        if label.timed or not is_title or _is_prose(first) or _addresses(first):
            return found[index:]
    return found if forced else []


def _runs_on(text: str, label: Label) -> bool:
    """Whether a sentence was merely wrapped before it, as in "the people of / France: they"."""
    above = text[max(0, label.start - 100) : label.start].split("\n")[-2:-1]
    return bool(above) and above[0][-1:].islower() and text[label.end : label.end + 2].islower()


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
        ends = (
            kept and kept[-1] and not _SENTENCE_END.search(kept[-1]) and _SENTENCE_END.search(line)
        )
        if _is_prose(line) or wrapped or ends:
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
