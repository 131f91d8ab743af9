"""Stage directions and time stamps: what a transcriber wrote and nobody said."""

import re
from collections.abc import Iterable
from itertools import accumulate, chain

CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,-]\d{1,3})?"

_TRANSCRIBED = (
    r"applause|applaudissements|laughter|laughs|cheers|cheering|boos|booing|cross-?talk|inaudible"
    r"|unintelligible|indiscernible|off-mi\w+|beifall|heiterkeit|gelächter|rires|risas|risos|risate"
    r"|aplausos|gelach"
)
"""The sounds that, in brackets, show a transcriber at work in any text."""
_SOUND = (
    rf"{_TRANSCRIBED}|applau\w+|laugh\w*|chuckl\w+|giggl\w+|booed|jeer\w*|clap\w*"
    r"|chant(?:s|ing)|shout(?:s|ing)|sigh(?:s|ing)?|cough\w*|gasp\w*|groan\w*|sob(?:s|bing)|crying"
    r"|whisper\w*|overlap\w*|interrupt\w+|audible|indistinct\w*|unclear|pauses?|silence|music"
    r"|noise|nod(?:s|ding)|smil(?:es|ing)|throat|ph|sp|sic|phonetic|continuing|cont'd|recess"
    r"|whereupon|lach(?:t|en)|unv|unverständlich|zurufe?|rire|risa"
)
# One for each bracket, since a literal start is found many times faster than a class.
_MARKS = {
    bracket: re.compile(
        rf"\{bracket}\W{{0,2}}(?:\w++[ ,]++){{0,2}}(?:(?i:{_TRANSCRIBED})\b|Music\])"
    )
    for bracket in "(["
}
_HAS_SOUND = re.compile(rf"\b(?:{_SOUND})\b", re.I)
_ONLY_SOUNDS = re.compile(
    rf"(?:\W*+(?:{_SOUND}|and|und|et|y|long|short|loud|scattered|barely|clears|audience|{CLOCK})\b)++\W*",
    re.I,
)
_BRACKETED = re.compile(
    # Neither "[T]he" nor a Markdown link is a direction.
    r"(?P<sure>\\?\[(?!\w\]\w)[^\[\]]{0,600}\](?!\((?:http|www))|\(\([^()]{0,200}\)\)"
    rf"|#{CLOCK}#|\((?:\d{{1,2}}:\d\d:\d\d|\.{{1,3}})\):?"
    rf"|^[ \t]{{0,8}}(?:\(?{CLOCK}\)?:?[ \t]*$|\({CLOCK}\):?|\d\d:\d\d:\d\d\b))"
    r"|\((?P<inner>[^()]{1,200})\)",
    re.M,
)
_SENTENCE_END = re.compile(r"(?:[.?!…。？！)\]][\"”’*_]{0,2}|[-–—]\s|\n\s*\n)\s*\Z")
_LOWER_CASE_NEXT = re.compile(r" {0,2}[a-z,;]")
_SPEAKING = re.compile(r"\b(?:I|[Ww]e|[Yy]ou|[Mm][ey]|us|[Oo]ur)\b")
_FEW_WORDS = 4


def without_directions(text: str) -> tuple[str, int]:
    """The words that were said, and how many directions and times stood among them."""
    directions = _directions(text)
    return without(text, (found.span() for found in directions)).strip(), len(directions)


def without_marks(text: str) -> tuple[str, int]:
    """The same for a text that may be prose, whose brackets are its writer's.

    Marks such as (APPLAUSE) go. Where they are most of the directions, the others go too.
    """
    if not _has_mark(text):
        return text, 0
    directions = _directions(text)
    marks = [found for found in directions if _is_mark(found)]
    gone = directions if len(marks) * 2 > len(directions) else marks
    return without(text, (found.span() for found in gone)), len(gone)


def without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """With a space for each span. They come in order, and may overlap."""
    edges = [0, *accumulate(chain.from_iterable(spans), max), len(text)]
    return " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _directions(text: str) -> list[re.Match[str]]:
    return [found for found in _BRACKETED.finditer(text) if found["sure"] or _is_direction(found)]


def _has_mark(text: str) -> bool:
    return any(bracket in text and mark.search(text) for bracket, mark in _MARKS.items())


def _is_mark(direction: re.Match[str]) -> bool:
    """Unlike the gloss in "the crowd's response (applause) was timed"."""
    is_gloss = direction["inner"] and direction[0].islower() and not _between_sentences(direction)
    return _has_mark(direction[0]) and not is_gloss


def _between_sentences(found: re.Match[str]) -> bool:
    before = found.string[max(0, found.start() - 20) : found.start()]
    return not before.strip() or bool(
        _SENTENCE_END.search(before) and not _LOWER_CASE_NEXT.match(found.string, found.end())
    )


def _is_direction(parenthesis: re.Match[str]) -> bool:
    inner, text, (start, end) = parenthesis["inner"], parenthesis.string, parenthesis.span()
    if _ONLY_SOUNDS.fullmatch(inner):
        return not re.fullmatch(CLOCK, inner)  # The ferry (10:30) was late.
    if not _between_sentences(parenthesis) or _SPEAKING.search(inner):
        return False
    stands_alone = text.endswith("\n\n", 0, start) and text[end : end + 2] in ("", "\n", "\n\n")
    if stands_alone or inner.isupper() or not inner.rstrip('"”’ ').endswith(tuple(".?!…")):
        return True
    words = inner.split()
    return bool(_HAS_SOUND.search(inner if len(words) <= _FEW_WORDS else words[0]))
