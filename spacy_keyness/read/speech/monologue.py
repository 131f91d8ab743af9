"""Transcripts with running times and no speakers, such as those of talks and podcasts."""

import re
from itertools import islice, pairwise

from spacy_keyness.read.reading import HEAD_SIZE, Reading
from spacy_keyness.read.speech.directions import CLOCK, without_directions
from spacy_keyness.read.types import Part

_TIME = re.compile(rf"\n(?:[\[(](?:Time )?)?({CLOCK})[\])]?(?=\s)")
_TITLE_BLOCK = 2_000
_SLIDE = re.compile(r"^```[^\n`]*+\n(?:(?!```).*+\n)*+```", re.M)
_FLOOR = re.compile(r"^ {0,8}(?:Audience(?: member)?|Question|Q)(?: \d+)?:", re.M | re.I)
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
    text, calls = _FLOOR.subn("", text)
    text, directions = without_directions(text)
    reading.log.state("transcript with no speakers; {} left out", "--raw", times, "time")
    reading.log.state_any("{} left out, times among them", directions, "stage direction")
    reading.log.state_any("{} of slides or code left out", slides, "fenced block")
    reading.log.state_any("{} of the audience left out", calls, "label")
    return Part(_SPLIT_SENTENCE.sub(" ", text))
