"""SRT and WebVTT: the words of the cues, as running text or as the turns of their voices."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from spacy_keyness.errors import InputError
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.speech.conversation import turn_parts
from spacy_keyness.read.speech.directions import without_directions
from spacy_keyness.read.speech.labels import Label, is_heading, labels_in
from spacy_keyness.read.types import Part

_TIME = r"-?\d{1,4}(?::\d{1,3}){1,3}(?:[.,]\d{0,9})?"
_TIMES = rf"[ \t\ufeff]{{0,8}}\[?({_TIME})[ \t]{{0,8}}--?>[ \t]{{0,8}}({_TIME})"
# Whisper prints the words after the times, in the place of a cue's settings.
_TIMING = re.compile(rf"^{_TIMES}(?:\]|.*)", re.M)
_START = re.compile(rf"\s{{0,40}}(?:WEBVTT(?!\S)|(?:\d{{1,9}}[ \t]{{0,8}}\n)?{_TIMES})")
_COMMENT = re.compile(r"(?:NOTE|STYLE|REGION)(?!\S)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{0,80})?[ \t]([^<>\n]{1,200})>")
_STYLE = re.compile(
    r"<rt>[^<]{0,200}|</?(?:[biusvc]|font|lang|ruby|rt|span)(?:[\s.][^<>]{0,200})?>"
    r"|<\d[\d:.]{4,14}>|\{(?:\\|[yYcC]:)[^{}]{0,200}\}|\{/?[biu]\}|[♪♫\u200e\u200f\u202a-\u202e]",
    re.I,
)
_LINE_BREAK = re.compile(r"\\N|<br ?/?>")
_NEW_SPEAKER = re.compile(r"(?:[-–—](?![-\d])|>>+|(?:&gt;){2,}) ?")
_FLASH = 0.05
"""Seconds. A cue this short only moves rolling captions up."""
_LABELS_IN_A_ROW = 5


class _Cue(NamedTuple):
    start: float
    end: float
    lines: list[str]


class _Piece(NamedTuple):
    """A cue, or one speaker's lines of it."""

    voice: str
    text: str
    is_reply: bool
    """A dash says that someone else speaks."""


def is_subtitles(text: str) -> bool:
    return _START.match(text) is not None


def speech(text: str, file: File, reading: Reading) -> list[Part]:
    cues = list(_cues(text))
    if not cues and text.strip() and not is_subtitles(text):
        raise InputError(
            f"{file.label} has no subtitles: no line such as 00:00:01,000 --> 00:00:02,000. "
            "If it is text, give --input-format text."
        )
    unrolled = list(_unrolled(cues))
    pieces = _with_voices(unrolled)
    # Where each cue names its voice, one that does not is nobody's.
    each_named = any(a.voice and a.voice == b.voice for a, b in pairwise(pieces))
    said, sounds, voice = [], 0, ""
    for piece in pieces:
        voice = piece.voice or ("" if each_named or piece.is_reply else voice)
        words, count = without_directions(piece.text)
        said.append((voice, words))
        sounds += count
    parts = list(turn_parts(said, " ", file, reading))
    log = reading.log
    log.state(
        "subtitles, {}; numbers, times, labels and styles left out", "--raw", len(cues), "cue"
    )
    if any(part.record for part in parts):
        log.state("cues joined by speaker into {}", "--raw", len(parts), "turn")
    repeats = sum(len(cue.lines) for cue in cues) - sum(map(len, unrolled))
    log.state_any("{} of rolling captions left out", repeats, "repeated line")
    log.state_any("{} left out", sounds, "sound description")
    return parts


def _cues(text: str) -> Iterator[_Cue]:
    is_vtt = text[:50].lstrip().startswith("WEBVTT")
    header, *rest = _TIMING.split(text)
    if rest and not is_vtt and (lines := _lines(header, is_vtt, is_last=False)):
        yield _Cue(0, 0, lines)
    for index in range(0, len(rest), 3):
        start, end, body = rest[index : index + 3]
        yield _Cue(_seconds(start), _seconds(end), _lines(body, is_vtt, index + 3 == len(rest)))


def _lines(body: str, is_vtt: bool, is_last: bool) -> list[str]:
    """The words between two lines of times. Real files have blank lines in cues, or none after."""
    first, *blocks = body.split("\n\n")
    if is_vtt:
        if blocks and not is_last and "\n" not in blocks[-1].strip():
            blocks[-1], is_last = "", True  # The next cue's name.
        blocks = [block for block in blocks if not _COMMENT.match(block.lstrip())]
    lines = "\n".join([first, *blocks]).split("\n")
    if not is_last and len(lines) > 1 and lines[-2].strip(" \t\ufeff").isdecimal():
        del lines[-2]
    # A voice is kept as a label that no other can be taken for.
    marked = _VOICE.sub("\n\0\\1\0", _LINE_BREAK.sub("\n", "\n".join(lines)))
    return [words for line in _STYLE.sub("", marked).split("\n") if (words := line.strip())]


def _seconds(time: str) -> float:
    parts = time.replace(",", ".").split(":")
    return sum(float(part) * 60**power for power, part in enumerate(reversed(parts)))


def _unrolled(cues: Sequence[_Cue]) -> Iterator[list[str]]:
    """Each cue's new lines. Rolling captions show a line again as the next one appears."""
    for before, cue in pairwise([_Cue(0, 0, []), *cues]):
        flashes = min(before.end - before.start, cue.end - cue.start) < _FLASH
        shown = 0
        if cue.start - before.end < _FLASH:
            sizes = range(1, min(len(cue.lines) + flashes, 4))
            shown = max((n for n in sizes if before.lines[-n:] == cue.lines[:n]), default=0)
        yield cue.lines[shown:]


def _with_voices(cues: Sequence[list[str]]) -> list[_Piece]:
    """The cues without their labels, which are voices if they can be told to cover the speech."""
    if _name_lines(cues):
        return [_Piece(lines[0], "\n".join(lines[1:]), False) for lines in cues if lines]
    pieces = [piece for lines in cues for piece in _pieces(lines)]
    if any(piece.voice for piece in pieces):
        return pieces
    found = [_label(piece.text) for piece in pieces]
    uses = Counter(label.name for label in found if label)
    repeated = {a.name for a, b in pairwise(found) if a and b and a.name == b.name}
    labels = [
        label if label and (label.is_name or label.name in repeated) else None for label in found
    ]
    run = max((len(list(run)) for named, run in groupby(labels, bool) if named), default=0)
    first = labels[0] if labels else None
    # Captions for the deaf name, in capitals, only those who are out of sight.
    voiced = run >= min(_LABELS_IN_A_ROW, max(len(labels), 2)) or (
        first is not None and not first.in_capitals and uses[first.name] > 1
    )
    return [
        _Piece(label.written if voiced else "", piece.text[label.end :], piece.is_reply)
        if label and (voiced or label.in_capitals or uses[label.name] > 2)
        else piece
        for piece, label in zip(pieces, labels, strict=True)
    ]


def _name_lines(cues: Sequence[list[str]]) -> bool:
    """Whether each cue's first line is a name, as in a transcript that Teams saved for Word."""
    filled = [lines for lines in cues if lines]
    if not all(len(lines) > 1 for lines in filled):
        return False
    names = {lines[0] for lines in filled}
    labels = (_label(f"{name}: ") for name in names)
    return len(names) < len(filled) and all(label and label.is_name for label in labels)


def _pieces(lines: Sequence[str]) -> Iterator[_Piece]:
    groups: list[tuple[str, list[str], bool]] = []
    for line in lines:
        voice = ""
        if line.startswith("\0"):
            voice, _, line = line[1:].partition("\0")
        dash = _NEW_SPEAKER.match(line)
        line = line[dash.end() :] if dash else line
        if voice or dash or not groups or ((label := _label(line)) and label.in_capitals):
            groups.append((html.unescape(voice).strip(), [], bool(dash)))
        groups[-1][1].append(line)
    return (_Piece(voice, "\n".join(own).strip(), is_reply) for voice, own, is_reply in groups)


def _label(text: str) -> Label | None:
    line = text.partition("\n")[0][:200]
    label = next(labels_in(line + "\n"), None) if ":" in line or "：" in line else None
    if label and not label.timed and not is_heading(label.name) and line[label.end - 1] != ".":
        return label
    return None
