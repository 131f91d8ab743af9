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
from spacy_keyness.read.speech.labels import COLON, OWN_LINE, SHAPES, Label, is_heading, labels_in
from spacy_keyness.read.types import Part

_TITLE_BLOCK = 5_000
"""The first label stands within so many characters."""
_OPENING = 60_000
"""Long enough for the opening statements of a hearing."""
_FRONT_MATTER = re.compile(r"---\n.{0,4000}?\n---\n", re.S)
_SENTENCE_END = re.compile(r"[.?!…。？！][\"”’)*_]{0,2}\Z")
_ADDRESS = re.compile(r"[?？؟](?!\w)|\b(?:I|[Ww]e|[Yy]ou)\b")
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


def _shape_of(text: str) -> re.Pattern[str] | None:
    """That of the labels, if the text opens with one and speakers then take turns."""
    top, opening = text[:_TITLE_BLOCK], text[:_OPENING]
    for shape in SHAPES:
        if any(label.is_name or label.timed for label in labels_in(top, shape)):
            labels = _labels(opening, shape)
            if labels and labels[0].start < _TITLE_BLOCK and _is_talk(opening, labels, shape):
                return shape
    return None


def _is_talk(text: str, labels: Sequence[Label], shape: re.Pattern[str]) -> bool:
    order = [name for name, _ in groupby(label.name for label in labels)]
    taken = Counter(order)
    named = [label for label in labels if not label.is_q_or_a]  # Those alone are an FAQ.
    if len(named) < 2:
        return False
    texts = _texts(text, labels)
    if _above(text[: labels[0].start])[0] or shape is OWN_LINE:
        # A speech with shouts from the floor, a paper that quotes a dialogue, or headings.
        lively = sum(count > 2 for count in taken.values()) > 1
        if not lively or max(map(len, texts)) * 3 > len(text) or len(order) * 4 < len(labels) * 2:
            return False
    elif all(label.timed for label in labels[:2]) and len(taken) < len(labels):
        return True
    # In a glossary or a list, hardly any label comes back.
    if len(order) - len(taken) < max(1, min(len(order), 40) // 4):
        return False
    # In a form or a series of records, headings come back as the other labels do.
    headings = Counter(
        label.name for label in labels_in(text, shape) if label.is_name and is_heading(label.name)
    )
    if max(headings.values(), default=0) * 2 > max(taken.values()) and headings.total() > len(
        headings
    ):
        return False
    if any(label.is_role for label in named) or (
        shape is COLON and len(taken) == 2 and all(label.in_capitals for label in labels)
    ):
        return True
    return any(map(_ADDRESS.search, texts))


def _labels(text: str, shape: re.Pattern[str], forced: bool = False) -> list[Label]:
    """Those that name a speaker, from the end of the title block on."""
    front = _FRONT_MATTER.match(text)
    found = [label for label in labels_in(text, shape) if not front or label.start >= front.end()]
    uses = Counter(label.name for label in found)
    found = [
        label
        for label in found
        if (label.is_name or ((label.timed or forced) and uses[label.name] > 1))
        and (not is_heading(label.name) or (forced and uses[label.name] > 1))
        and (label.name != "A" or text[label.end - 1] != "." or uses["Q"])  # Or a list.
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
        or not (timed or (capitals and not label.is_role) or _runs_on(text, label))
    ]
    for index, (label, words) in enumerate(zip(found, _texts(text, found), strict=True)):
        # "Interviewer: Ann Lee" may be a line of the title block.
        first = words.strip().partition("\n")[0]
        is_title = uses[label.name] == 1 or (first.istitle() and " " in first)
        if label.timed or not is_title or _is_prose(first):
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
    kept = []
    for line, following in pairwise([*lines, ""]):
        wrapped = following[:1].islower() and _is_prose(f"{line} {following}")
        ends = kept and kept[-1] and not _SENTENCE_END.search(kept[-1]) and _SENTENCE_END.search(line)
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
