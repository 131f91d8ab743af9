"""Words that a typesetter broke at the ends of lines."""

import re
from collections import Counter

from spacy_keyness.text.languages import without_region
from spacy_keyness.text.normalise import CONJUNCTIONS
from spacy_keyness.text.wordfreq_data import ranks

_BREAK = re.compile(rf"-(?<=[^\W\d_]-) *+\r?\n[ \t]*+(?!(?:{CONJUNCTIONS}) )(?=([^\W\d_]{{1,60}}))")
_FIRST_SPACE = re.compile(r"\A(\S*+) ++(?=\S)")
_LETTERS = re.compile(r"[^\W\d_]*")
_LONGEST_HALF = 60
_WORDS_PER_BREAK = 1_000


def join_broken_words(text: str, lang: str | None) -> tuple[str, int]:
    """The text, and how many words were joined. A hyphen stays if the text spells the word so."""
    breaks = list(_BREAK.finditer(text))
    if not breaks:
        return text, 0
    halves = [(_letters_before(text, found.start()).lower(), found[1].lower()) for found in breaks]
    lower = text.lower()
    words = Counter(re.findall(r"\w+", lower))
    words.subtract(half for pair in halves for half in pair)
    compounds = Counter(re.findall(r"\b(?=(\w++-\w+))", lower))
    leads = [words[left + right] - compounds[f"{left}-{right}"] for left, right in halves]

    # Text that was only wrapped breaks at no hyphen but a compound's; a typeset one breaks often.
    votes = sum(lead > 0 for lead in leads) - sum(lead < 0 for lead in leads)
    untold = [left + right for (left, right), lead in zip(halves, leads, strict=True) if not lead]
    if abs(votes) <= len(untold) and len(breaks) > max(words.total() / _WORDS_PER_BREAK, 1):
        votes += sum(1 if _is_word(word, lang) else -1 for word in untold)
    if votes <= 0:
        return text, 0

    pieces, done, joined = [], 0, 0
    for found, (left, right), lead in zip(breaks, halves, leads, strict=True):
        both_words = min(len(left), len(right)) > 3 and words[left] > 0 and words[right] > 0
        keep = lead < 0 if lead else both_words or found[1].istitle()
        pieces.append(text[done : found.start() + keep])
        done, joined = found.end(), joined + (not keep)
    first, *others = [*pieces, text[done:]]
    # Each line now ends after the whole word, so that the text is still seen to be wrapped.
    return first + "".join(_FIRST_SPACE.sub("\\1\n", piece, 1) for piece in others), joined


def _letters_before(text: str, end: int) -> str:
    backwards = _LETTERS.match(text[max(end - _LONGEST_HALF, 0) : end][::-1])
    return backwards[0][::-1] if backwards else ""


def _is_word(word: str, lang: str | None) -> bool:
    listed = ranks(without_region(lang or "en"))
    return not listed or word in listed
