"""Evens out what is only typography, so that it can never come out as a keyword.

Each step first asks cheaply whether it has anything to do, and each pattern that runs over a whole
text starts with a literal, which `re` finds many times faster than a class.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from spacy_keyness.errors import InputError
from spacy_keyness.text.tokens import MAX_TOKEN_LENGTH

RULES_VERSION = 6
"""Part of every cache key. Raise it with any change to what even_out returns."""

KEPT_OF_LONG_ADDRESS = 200
_MOST_ACCENTS = 30
_WIDEST_WRAP = 160
_LEAST_SHARE_IN_LONG_LINES = 0.1
_FULL_LINE = 0.8
"""The share of the longest line's length that a wrapped line has, at least."""


def _characters(*spans: tuple[int, int]) -> list[str]:
    return [chr(code) for first, last in spans for code in range(first, last + 1)]


_CONTROLS = _characters((0x00, 0x08), (0x0E, 0x1B), (0x7F, 0x84), (0x86, 0x9F))
_DIRECTION_MARKS = _characters((0x061C, 0x061C), (0x200E, 0x200F), (0x202A, 0x202E))
_INVISIBLE = [*"\u00ad\u034f\u200b\ufeff\ufffe\uffff", *_characters((0x2060, 0x206F))]
_SPACES = [*"\t\f\x1c\x1d\x1e\x1f\xa0\u1680\u202f\u205f\u3000", *_characters((0x2000, 0x200A))]
_REPLACEMENTS = {
    **dict.fromkeys(_CONTROLS + _DIRECTION_MARKS + _INVISIBLE, ""),
    **dict.fromkeys(_SPACES, " "),
    **dict.fromkeys("\r\v\x85\u2028", "\n"),
    "\u2029": "\n\n",
    **dict.fromkeys("’‘ʼ‛‚", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2212", "-"),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆĳĲſ"},
}
_PLAIN_BYTES = bytes(range(0x20, 0x7F)) + b"\n"

_HAN = "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KANA = "\u3041-\u30ff\uff66-\uff9f"
_WIDE_MARKS = "\u3001-\u303f\uff01-\uff65"
_THAI = "\u0e01-\u0e5b"
# Lao, Tibetan, Burmese and Khmer, for which spaCy has no segmenter.
_UNSEGMENTED = "\u0e80-\u0fff\u1000-\u109f\u1780-\u17ff"
_CJK = _HAN + _KANA + _WIDE_MARKS
UNSPACED = f"[{_HAN}{_KANA}{_THAI}{_UNSEGMENTED}]"
"""The pattern for a character of a script that has no spaces between its words."""
# The Arabic and Indic scripts and Mongolian, where a joiner is part of the spelling.
_JOINING = "\u0600-\u0dff\u0f00-\u109f\u1780-\u18af"
_EMOJI = "\u2600-\u27bf\ufe0f\U0001f000-\U0001faff"

# What a character becomes where that depends on its neighbours. Chinese and Japanese keep their
# own doubled dash and ellipsis.
_IN_CONTEXT = {
    "\u200c": [(f"\u200c(?<![{_JOINING}]\u200c)", "")],
    "\u200d": [(f"\u200d(?<![{_JOINING}{_EMOJI}]\u200d)", "")],
    "´": [(r"´(?<=\w´)(?=\w)", "'")],
    "′": [(r"′(?<=[^\W\d]′)(?=[^\W\d])", "'")],
    "–": [(r"–(?:(?<=\w–)(?=\w)|(?=\d))", "-"), ("–", "--")],
    "―": [("―", "—")],
    "—": [(f"—(?<![{_CJK}—]—)—*+(?![{_CJK}])", "--")],
    "…": [(f"…(?<![{_CJK}]…)(?<![{_CJK}]……)(?!…?[{_CJK}])", "...")],
}

_SPACES_IN_A_ROW = re.compile("  +")
_BLANK_LINES = re.compile("\n *\n[ \n]*")
_DASH = re.compile(r"-(?:-+|(?<!\S-)(?!\S))")
# A hyphen that stands for the rest of a word keeps its space: "low- and middle-income".
CONJUNCTIONS = "and|or|und|oder|bzw|sowie|bis|als|en|of|och|og|eller|ja|tai|et|ou"
_OPEN_HYPHEN = re.compile(rf"- (?<=[\w.]- )(?=\w)(?!(?:{CONJUNCTIONS})(?![\w-]))(?!(?<=\d- )to )")
_CLOSED_HYPHEN = re.compile(r"-(?=(?:and|or|und|oder) )(?<=[\w.]-)(?<!ither-)")
_ADDRESS_OR_BLOB = (
    r"(?:https?://|www\.|data:[a-z]+/)[!#-&*-;=?-Z\\^-z|~]+"
    r"|[A-Za-z0-9+/=_-]+"
    r"|([!-/:-@\[-`{-~])\1+"
)

# For each script without spaces: more characters in a row than a word has, and the remedy.
_UNSPACED_SCRIPTS = [
    (_CJK, 8, ("zh", "ja"), "Pass --lang zh for Chinese or --lang ja for Japanese"),
    (_THAI, 20, ("th",), "Pass --lang th for Thai"),
    (_UNSEGMENTED, 40, (), "Put spaces between its words, and pass --lang xx"),
]
UNSPACED_SHARE = 0.1

# These patterns take a while to compile, and most texts need none of them.
_pattern = cache(re.compile)


class Unsegmented(NamedTuple):
    example: str
    lang: str
    remedy: str


def even_out(text: str) -> str:
    """The text with one "\\n" between paragraphs and one " " for any other white space."""
    is_typeset = _breaks_words(text)
    text = _even_characters(text)
    unspaced = _may_be_unspaced(text)
    paragraphs = (
        _unwrap(_DASH.sub(_spaced_dash, paragraph), unspaced)
        for block in _BLANK_LINES.split(text)
        for paragraph in (block.split("\n") if not is_typeset and _is_unwrapped(block) else [block])
    )
    text = _SPACES_IN_A_ROW.sub(" ", "\n".join(filter(None, paragraphs)))
    # A space after a hyphen may be a wrapped line's end, so it must not depend on the source.
    text = _CLOSED_HYPHEN.sub("- ", _OPEN_HYPHEN.sub("-", text))
    if unspaced:
        # The Chinese segmenter takes a straight quotation mark for part of a word.
        for straight, curly in ("'’", '"”'):
            beside = f"{straight}(?:(?<=[{_HAN}]{straight})|(?=[{_HAN}]))"
            text = _pattern(beside).sub(curly, text)
    return _shorten_addresses(text)


def even_out_token(text: str) -> str:
    """What can still be evened out in a tagged token. White space alone becomes empty."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return " ".join(_even_characters(text).split())


def line_breaks(white_space: str) -> int:
    """More than one make a blank line, which always ends a paragraph."""
    return _even_characters(white_space).count("\n")


def has_paragraph_lines(block: str) -> bool:
    """Whether each line of this raw text, which has no blank line, is a paragraph."""
    return not _breaks_words(block) and _is_unwrapped(_even_characters(block))


def unsegmented(text: str, lang: str) -> Unsegmented | None:
    """Evened-out text that the language's tokenizer would count as giant words."""
    if _may_be_unspaced(text):
        for script, longest_word, langs, remedy in _UNSPACED_SCRIPTS:
            if lang not in langs:
                runs = _pattern(f"[{script}]{{{longest_word + 1},}}").findall(text)
                if sum(map(len, runs)) > UNSPACED_SHARE * len(text):
                    has_kana = _pattern(f"[{_KANA}]").search(text) is not None
                    return Unsegmented(runs[0][:12], (langs or ["xx"])[-has_kana], remedy)
    return None


def check_runs(text: str, lang: str, name: str) -> None:
    """Refuse evened-out text with a run of characters that is too long for a token."""
    segmented = "".join(script for script, _, langs, _ in _UNSPACED_SCRIPTS if lang in langs)
    for start, end in _long_runs(text):
        run = text[start:end]
        if segmented:
            run = max(_pattern(f"[{segmented}]+").split(run), key=len)
        if len(run) > MAX_TOKEN_LENGTH:
            raise InputError(
                f"{name} has {len(run):,} characters in a row with no space ({run[:20]!r}...), "
                f"and the limit is {MAX_TOKEN_LENGTH:,}. Remove them, or pass --lang if they are "
                "in a language that is written without spaces."
            )


def _even_characters(text: str) -> str:
    """The text in NFC, with " " and "\\n" as its only white space."""
    try:
        encoded = text.encode()
    except UnicodeEncodeError:
        encoded = text.encode(errors="ignore")
        text = encoded.decode()
    # Deleting bytes is the quickest way to learn which other characters there are.
    present = set(encoded.translate(None, _PLAIN_BYTES).decode())
    if not present:
        return text
    if "\r" in present:
        # A second CR is what a file gets from being converted to Windows line ends twice.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    if "\u00ad" in present:
        text = _pattern("\u00ad\n(?=\\w)").sub("", text)
    if "\u200b" in present:
        text = _pattern(f"\u200b(?<=[{_UNSEGMENTED}]\u200b)").sub(" ", text)
    for character in present & _REPLACEMENTS.keys():
        text = text.replace(character, _REPLACEMENTS[character])
    if "―" in present:
        present.add("—")
    if accents := "".join(sorted(filter(unicodedata.combining, present))):
        # NFC takes quadratic time over a pile of accents, and no script needs more than a few.
        text = re.sub(f"([{accents}]{{{_MOST_ACCENTS}}})[{accents}]+", r"\1", text)
    text = unicodedata.normalize("NFC", text)
    for character in sorted(present & _IN_CONTEXT.keys(), key=list(_IN_CONTEXT).index):
        for pattern, replacement in _IN_CONTEXT[character]:
            text = _pattern(pattern).sub(replacement, text)
    # A joiner may have stood between a letter and its accent.
    return text if present.isdisjoint("\u200c\u200d") else unicodedata.normalize("NFC", text)


def _spaced_dash(dash: re.Match[str]) -> str:
    before = dash.string[max(0, dash.start() - MAX_TOKEN_LENGTH) : dash.start()]
    in_address = "://" in before and "://" in before.rpartition(" ")[2].rpartition("\n")[2]
    return dash[0] if in_address else " -- "


def _may_be_unspaced(text: str) -> bool:
    if text.isascii():
        return False
    # In UTF-8, no character before Thai and none of the general punctuation starts with these.
    encoded = text.encode(errors="ignore")
    return any(lead in encoded for lead in b"\xe0\xe1\xe3\xe4\xe5\xe6\xe7\xe8\xe9\xef\xf0")


def _breaks_words(text: str) -> bool:
    """Such text is wrapped, though its lines grow long once the words are mended."""
    return "\u00ad" in text and _pattern("\u00ad\r*\n\\w").search(text) is not None


def _is_unwrapped(block: str) -> bool:
    if "\n" not in block:
        return False
    lines = block.split("\n")
    if max(map(len, lines)) <= _WIDEST_WRAP:
        return _are_whole(lines)
    # Wrapping cannot break a web address, so it says nothing about the width.
    lines = [_pattern(r"://\S+").sub("", line) if "://" in line else line for line in lines]
    lines = [stripped for line in lines if (stripped := line.strip())]
    long = [len(line) for line in lines if len(line) > _WIDEST_WRAP]
    if sum(long) <= _LEAST_SHARE_IN_LONG_LINES * sum(map(len, lines)):
        return False
    # Text that is wrapped very wide has lines of one length that stop in mid-sentence.
    full = _FULL_LINE * max(long)
    broken = sum(
        len(line) > full and (line[-1].isalnum() or line[-1] in ",-") for line in lines[:-1]
    )
    return 2 * broken < len(long)


def _are_whole(lines: list[str]) -> bool:
    """Whether no short line runs on into the next, and one ends though there was room for more."""
    lines = [stripped for line in lines if (stripped := line.strip())]
    pairs = list(pairwise(lines))
    if any(line[-1] in ",;-" or following[0].islower() for line, following in pairs):
        return False
    room = _FULL_LINE * max(map(len, lines), default=0)
    return any(len(line) + len(following.partition(" ")[0]) < room for line, following in pairs)


def _unwrap(paragraph: str, maybe_unspaced: bool) -> str:
    # A script without spaces is wrapped anywhere, unless its words were spaced by a segmenter.
    if maybe_unspaced and "\n" in paragraph and paragraph.count(" ") * 8 < len(paragraph):
        script = _CJK + _THAI
        if _pattern(f"[{script}]").search(paragraph):
            inside = rf"\n(?:(?<=[{script}]\n)|(?=[{script}])|(?<=[\d.]\n)(?=[\d.%]))"
            paragraph = _pattern(inside).sub("", paragraph)
    return paragraph.replace("\n", " ").strip(" ")


def _long_runs(text: str) -> Iterator[tuple[int, int]]:
    """Where evened-out text has more characters without white space than a token may have."""
    start = 0
    while (end := start + MAX_TOKEN_LENGTH + 1) <= len(text):
        gap = text.rfind(" ", start, end)
        if gap < 0:
            gap = text.rfind("\n", start, end)
        if gap < 0:
            following = _pattern("[ \n]").search(text, end)
            gap = following.start() if following else len(text)
            yield start, gap
        start = gap + 1


def _shorten_addresses(text: str) -> str:
    """A web address or a base64 blob is one token however long, so its start will do."""
    parts, done = [], 0
    for start, end in _long_runs(text):
        parts += [text[done:start], _pattern(_ADDRESS_OR_BLOB).sub(_shortened, text[start:end])]
        done = end
    return "".join([*parts, text[done:]])


def _shortened(match: re.Match[str]) -> str:
    run = match[0]
    start = run[:KEPT_OF_LONG_ADDRESS]
    is_address = ":" in start or "." in start
    is_rule = len(set(run)) == 1 and not run.isalnum()
    # Letters alone, or with many marks between them, may be words that have lost their spaces.
    digits, letters = (sum(map(test, start)) for test in (str.isdigit, str.isalpha))
    is_encoded = min(digits, letters) >= 10 and digits + letters >= 0.92 * len(start)
    return start if is_address or is_rule or is_encoded else run
