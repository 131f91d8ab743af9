"""Transcripts of one speaker: speeches, and talks or podcasts with running times."""

import re
from collections import Counter
from itertools import islice, pairwise

from spacy_keyness.read.log import Log
from spacy_keyness.read.reading import HEAD_SIZE, Reading
from spacy_keyness.read.speech.directions import CLOCK, without, without_directions, without_marks
from spacy_keyness.read.speech.labels import COLON, FULL_STOP, is_heading, labels_in
from spacy_keyness.read.types import Part

_TIME = re.compile(rf"\n(?:[\[(](?:Time )?)?({CLOCK})[\])]?(?=\s)")
_TITLE_BLOCK = 2_000
_SLIDE = re.compile(r"^```[^\n`]*+\n(?:(?!```).*+\n)*+```", re.M)
FLOOR = re.compile(
    r"^ {0,8}(?:(?:Audience(?: members?)?|Crowd|Protesters?|Unidentified(?: \w+){0,2}|Question|Q)"
    r"(?: \d+)?:|Audience members?\.(?= ))",
    re.M | re.I,
)
_CALL = re.compile(rf"{FLOOR.pattern}.*+\n(?: *+\n)*+", FLOOR.flags)
_SPLIT_SENTENCE = re.compile(r"(?<=[\w,])\n\n +(?=[a-z])")


def first_time(text: str) -> int | None:
    """Where running times start, if the text has them.

    They start from zero, unlike verses or the times of day, and go on into the text's second
    half, unlike a list of a video's chapters.
    """
    if not (first := _TIME.search("\n" + text[:_TITLE_BLOCK])):
        return None
    found = islice(_TIME.finditer("\n" + text[:HEAD_SIZE]), 4)
    times = [[int(number) for number in re.findall(r"\d+", time[1])] for time in found]
    running = len(times) == 4 and times[0][0] == 0 and all(a <= b for a, b in pairwise(times))
    middle = len(text) // 2
    return first.start() if running and _TIME.search(text, middle, middle + HEAD_SIZE) else None


def monologue(text: str, reading: Reading) -> Part:
    text, slides = _SLIDE.subn("", text)
    text, times = _TIME.subn("\n ", "\n" + text)
    text, calls = FLOOR.subn("", text)
    text, directions = without_directions(text)
    reading.log.state("transcript with no speakers; {} left out", "--raw", times, "time")
    reading.log.state_any("{} left out, times among them", directions, "stage direction")
    reading.log.state_any("{} of slides or code left out", slides, "fenced block")
    reading.log.state_any("{} of the audience left out", calls, "label")
    return Part(_SPLIT_SENTENCE.sub(" ", text))


def as_spoken(text: str, log: Log) -> str:
    """Any text, without what a transcriber added if its marks show that one did."""
    text, directions = without_marks(text)
    if not directions:
        return text
    text, speakers = _without_speaker(text)
    text, calls = FLOOR.subn("", text)
    log.state_any("{} such as (Applause) left out", directions, "transcriber's mark")
    log.state_any("{} in a speech left out", speakers + calls, "speaker label")
    return text


def _without_speaker(text: str) -> tuple[str, int]:
    """The speaker opens the text in capitals, comes back in capitals, or goes on after a call."""
    shapes = (label for shape in (COLON, FULL_STOP) for label in labels_in(text, shape))
    labels = [
        label
        for label in sorted(shapes, key=lambda label: label.start)
        if label.is_name
        and not (is_heading(label.name) or label.is_q_or_a or FLOOR.match(text, label.start))
    ]
    uses = Counter(label.name for label in labels)
    after_calls = {call.end() for call in _CALL.finditer(text)}
    names = {
        label.name
        for label in labels
        if label.start in after_calls
        or (label.in_capitals and (uses[label.name] > 1 or not label.start))
    }
    spans = [(label.start, label.end) for label in labels if label.name in names]
    return without(text, spans), len(spans)
