"""Stage directions and time stamps: what a transcriber wrote and nobody said."""

import re

CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,-]\d{1,3})?"

_SOUND = (
    r"applau\w+|laugh\w*|chuckl\w+|giggl\w+|cheer(?:s|ing)|boo(?:s|ing|ed)|jeer\w*|clap\w*"
    r"|chant(?:s|ing)|shout(?:s|ing)|sigh(?:s|ing)?|cough\w*|gasp\w*|groan\w*|sob(?:s|bing)|crying"
    r"|whisper\w*|cross-?talk|overlap\w*|interrupt\w+|(?:in)?audible|unintelligible|indistinct\w*"
    r"|indiscernible|unclear|pauses?|silence|music|noise|nod(?:s|ding)|smil(?:es|ing)|throat"
    r"|ph|sp|sic|phonetic|off-mi\w+|continuing|cont'd|recess|whereupon"
    r"|beifall|heiterkeit|gelächter|lach(?:t|en)|unv|unverständlich|zurufe?|rires?|risas?|risos"
    r"|risate|aplausos|gelach"
)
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
    count = 0

    def said(found: re.Match[str]) -> str:
        nonlocal count
        if not found["sure"] and not _is_direction(found):
            return found[0]
        count += 1
        return " "

    return _BRACKETED.sub(said, text).strip(), count


def _is_direction(parenthesis: re.Match[str]) -> bool:
    inner, text, (start, end) = parenthesis["inner"], parenthesis.string, parenthesis.span()
    if _ONLY_SOUNDS.fullmatch(inner):
        return not re.fullmatch(CLOCK, inner)  # The ferry (10:30) was late.
    before = text[max(0, start - 20) : start]
    between_sentences = not before.strip() or (
        _SENTENCE_END.search(before) and not _LOWER_CASE_NEXT.match(text, end)
    )
    if not between_sentences or _SPEAKING.search(inner):
        return False
    stands_alone = before.endswith("\n\n") and text[end : end + 2] in ("", "\n", "\n\n")
    if stands_alone or inner.isupper() or not inner.rstrip('"”’ ').endswith(tuple(".?!…")):
        return True
    words = inner.split()
    return bool(_HAS_SOUND.search(inner if len(words) <= _FEW_WORDS else words[0]))
