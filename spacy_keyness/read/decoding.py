"""Bytes to text, a block at a time."""

import codecs
import math
import re
from collections.abc import Iterator

from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.read.charset import declared_encodings
from spacy_keyness.read.cleaning.mojibake import mend_mojibake
from spacy_keyness.read.files import File
from spacy_keyness.read.log import Log, NotDocumentsError
from spacy_keyness.read.options import ReadOptions
from spacy_keyness.text.languages import without_region

BLOCK_SIZE = 2**20

_CODE_PAGES = {
    language: page
    for page, languages in {
        "cp1250": "bs cs dsb hr hsb hu pl ro sk sl sq",
        "cp1251": "be bg kk ky mk ru sr tt uk",
        "cp1253": "el grc",
        "cp1254": "az tr",
        "cp1255": "he",
        "cp1256": "ar fa ur",
        "cp1257": "et lt lv",
        "cp1258": "vi",
        "cp874": "th",
        "cp932": "ja",
        "gb18030": "zh",
        "cp949": "ko",
    }.items()
    for language in languages.split()
}
_STRAY = re.compile("[\udc80-\udcff]+")
_CUT_CHARACTER = re.compile(b"[\xc2\xc3]|[\xe0-\xf4][\x80-\xbf]+")


def text_blocks(file: File, options: ReadOptions, log: Log) -> Iterator[str]:
    """The file's text in runs of whole lines, with "\\n" for every kind of line end."""
    encoding = options.encoding
    decoder = _decoder(encoding) if encoding else None
    pending: list[str] = []
    lines, starting, carried, start = 0, True, "", b""
    with file.open() as stream:
        while True:
            data = stream.read(BLOCK_SIZE)
            last, start = len(data) < BLOCK_SIZE, start or data
            # ASCII reads the same in every encoding, so the choice can wait for other bytes.
            if decoder is None and not data.isascii():
                if not last:
                    data += stream.read(BLOCK_SIZE)
                    last = len(data) < 2 * BLOCK_SIZE
                sample = data if last else _whole_characters(data)
                encoding = _encoding_of(sample, start, options.lang)
                decoder = _decoder(encoding, "surrogateescape" if encoding == "utf_8" else "strict")
                if not encoding.startswith("utf"):
                    log.add(f"Read as {encoding} (--encoding names another)", file.label)
            try:
                text = carried + (decoder.decode(data, last) if decoder else data.decode("ascii"))
            except UnicodeError as error:
                line = lines + data.count(b"\n", 0, getattr(error, "start", 0)) + 1
                if b"\0" in data and not options.encoding:
                    raise _not_text(file) from None
                guessed = not options.encoding and not str(encoding).startswith("utf")
                tried = f"neither UTF-8 nor {encoding}" if guessed else f"not {encoding}"
                raise InputError(
                    f"{file.label}, line {line}: this is {tried} text. Save it as UTF-8, or name "
                    "its --lang or its --encoding, such as mac-roman for Excel on a Mac."
                ) from None
            if "\0" in text:
                raise _not_text(file)
            if starting:
                text, starting = text.lstrip("\ufeff"), False
            if "\r" in text:
                carried = "\r" if text.endswith("\r") and not last else ""
                text = re.sub("\r\r?\n|\r", "\n", text.removesuffix(carried))
            else:
                carried = ""
            if encoding == "cp1252" and not options.raw:
                # Here, since fields and lists have it too.
                if (mended := mend_mojibake(text)) != text:
                    log.state("UTF-8 inside Windows-1252 mended", "--raw")
                text = mended
            elif encoding == "utf_8" and _has_strays(text):
                log.add("Read as UTF-8, though some bytes are not", file.label)
                text = _STRAY.sub(lambda stray: _stray_text(stray[0], options.lang), text)
            if last:
                yield "".join(pending) + text.rstrip("\x1a")
                return
            lines += text.count("\n")
            whole, line_end, rest = text.rpartition("\n")
            if line_end:
                yield "".join(pending) + whole + line_end
                pending.clear()
            pending.append(rest)


def _encoding_of(data: bytes, start: bytes, lang: str | None) -> str:
    # Other encodings make a character of UTF-8 only by chance, so it is that if most are whole.
    text = data.decode(errors="ignore")
    if len(text) - len(text.encode("ascii", "ignore")) > len(data) - len(text.encode()):
        return "utf_8"
    from charset_normalizer import from_bytes

    preferred = ["utf_32", "utf_16", *declared_encodings(start), _code_page(lang)]
    # The first that fits every byte wins. Judging how natural the text looks is nearly all of
    # the call's cost, and misjudges short or odd texts, so it gets one character and no say.
    matches = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=preferred,
        preemptive_behaviour=False,
    )
    fitting = [name for match in matches for name in match.could_be_from_charset]
    return min(fitting, key=preferred.index, default=preferred[-1])


def _code_page(lang: str | None) -> str:
    return _CODE_PAGES.get(without_region(lang or "en"), "cp1252")


def _has_strays(text: str) -> bool:
    try:
        text.encode()
    except UnicodeError:
        return True
    return False


def _stray_text(stray: str, lang: str | None) -> str:
    """In UTF-8: a character that was cut short, or some that were pasted from a code page."""
    data = stray.encode(errors="surrogateescape")
    return "" if _CUT_CHARACTER.fullmatch(data) else data.decode(_code_page(lang), "ignore")


def _whole_characters(data: bytes) -> bytes:
    """The bytes up to a place in their second half that is inside no character."""
    ends = range(len(data) - 4, len(data) // 2 - 1, -4)
    after_space = (end for end in ends if data[end - 1] <= 32)
    before_utf8_character = (end for end in ends if data[end] >> 6 != 0b10)
    return data[: next(after_space, None) or next(before_utf8_character, None)]


def _decoder(encoding: str, errors: str = "strict") -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)
    except (LookupError, UnicodeError):
        raise OptionError(
            f"Unknown --encoding {encoding!r}. Give a name such as utf-8, utf-16 or cp1252."
        ) from None
    return codecs.getincrementaldecoder(encoding)(errors)


def _not_text(file: File) -> InputError:
    # With no suffix, nothing promised that it was text.
    return (InputError if file.suffix else NotDocumentsError)(
        f"{file.label} is not text: it holds zero bytes. If it is UTF-16 with no byte-order mark, "
        "give --encoding utf-16-le; --skip-bad leaves it out."
    )
