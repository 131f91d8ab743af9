"""UTF-8 that some program took for Windows-1252, Mac Roman or Windows-1251, and saved so.

Also Windows-1252 punctuation taken for Mac Roman, as from a PDF's font that names no encoding.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

_SECOND = "\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
_SUSPECT = re.compile(
    f"[Â-ð‚√в\x80-\x9f](?:(?<=[\x80-\x9f])|(?<=[Â-ßâïð])[{_SECOND}]"
    # One letter of an Asian script among Latin ones is likelier to be chance.
    f"|(?<=[à-î])[{_SECOND}]{{2}}[à-ï][{_SECOND}]"
    r"|(?<=[‚√])[^\x00-\x7f]|Ђ|(?<=[a-z.,]Â) )"
)
_REST_OF_WORD = re.compile(r"[^ \t\r\n]*")
_LONGEST_WORD = 200
# These lose their last byte, which is a space or no character of Windows-1252.
_CUT_SHORT = re.compile(f"â€(?![{_SECOND}])\ufffd?|(?<=[a-z.,])Â$")
# Portuguese words end in Ã, and may be quoted.
_IN_CAPITALS = re.compile(r"[A-Z]Ã[”’»®™\xa0]")


def _saved_on_a_mac(mark: str) -> Iterator[str]:
    """What each round through Excel makes of it: read as Windows-1252, saved as Mac Roman."""
    data = mark.encode()
    for _ in range(2):
        # 0x9D is no character of Windows-1252, and passes as it is.
        characters = (bytes([byte]).decode("cp1252", "ignore") for byte in data)
        data = b"".join(it.encode("mac_roman", "replace") or b"\x9d" for it in characters)
        yield data.decode("mac_roman")
        yield data.decode("latin-1")
        yield "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in data)


_PUNCTUATION = {garbled: mark for mark in "‘’“”–—…•" for garbled in _saved_on_a_mac(mark)}
_FROM_A_MAC = re.compile("(?:â€|[‰\x89]Û|äó)[^\x00-\x7f]")

_ALONE = r"(?<![^\W\d].)(?![^\W\d])"
_MARKS_AS_LETTERS = {
    "ì": ("“", r"(?<!\w.)(?=[\w$])"),
    "î": ("”", r"(?<=\S.)(?!\w)"),
    "í": ("’", r"(?<=[\w.].)(?=(?:[stdm]|re|ve|ll)\b|[A-Z])|(?<=\w\ws.)(?!\w)"),
    "ñ": ("–", _ALONE),
    "ó": ("—", _ALONE),
}
"""What each letter may stand for, and what is around it where it does."""


def mend_mojibake(text: str) -> str:
    if text.isascii() or not _may_be_garbled(text):
        return text
    return _with_its_punctuation(_as_utf8(text))


def _with_its_punctuation(text: str) -> str:
    """Any of these letters may be real, so the whole text decides: first by its quotations."""
    if not ("î" in text and "ì" in text):
        return text
    mended = text
    for letter, (mark, around) in _MARKS_AS_LETTERS.items():
        changed, count = re.subn(f"{letter}(?:{around})", mark, mended)
        if 2 * count > mended.count(letter):
            mended = changed
        elif mark in "“”":
            return text
    return mended


def _as_utf8(text: str) -> str:
    """Word by word, since a text is often garbled only in part."""
    if "â€" in text or "Û" in text or "äó" in text:
        text = _FROM_A_MAC.sub(lambda found: _PUNCTUATION.get(found[0], found[0]), text)
    pieces, done = [], 0
    while suspect := _SUSPECT.search(text, done):
        at = suspect.start()
        start = max(text.rfind(" ", done, at) + 1, at - _LONGEST_WORD, done)
        word = _REST_OF_WORD.match(text, at, at + _LONGEST_WORD)
        assert word is not None
        pieces += [text[done:start], _mended(text[start : word.end()])]
        done = word.end()
    return "".join([*pieces, text[done:]])


def _may_be_garbled(text: str) -> bool:
    """Many times quicker than the pattern, for English with only curly quotes and dashes."""
    encoded = text.encode(errors="ignore")
    return 0xC2 in encoded or 0xC3 in encoded or "‚" in text or "√" in text or "Ђ" in text


@lru_cache(maxsize=2**14)
def _mended(word: str) -> str:
    if _IN_CAPITALS.search(word):
        return word
    from ftfy import fix_encoding

    word = _CUT_SHORT.sub(lambda cut: "â€\x9d" if cut[0] != "Â" else "", word)
    return fix_encoding(word, restore_byte_a0=False)
