"""From a token's type to its word, and the files of words that users bring."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.terms.options import Conflation
from spacy_keyness.text.normalise import even_out_token

SOURCES = {
    "lemma": ("lemma", True),
    "lower": ("text", True),
    "stem": ("text", True),
    "text": ("text", False),
    "pos": ("pos", False),
    "tag": ("tag", False),
}
"""For each attr, the column that it reads and whether that is lower-cased."""

Stopwords = bool | str | os.PathLike[str] | Iterable[str] | None

_PAIR_SEPARATOR = re.compile(r"\s*(?:\t|->|=>|→|[,;=])\s*|\s+")


def stems(words: Sequence[str], lang: str) -> list[str]:
    import Stemmer

    try:
        stemmer = Stemmer.Stemmer(lang, maxCacheSize=0)
    except KeyError:
        raise OptionError(
            f"Snowball has no stemmer for the language {lang}. Give --lang, or use --attr lower."
        ) from None
    # The English stemmer leaves nothing of 's.
    return [stem or word for stem, word in zip(stemmer.stemWords(words), words, strict=True)]


def conflation_of(conflate: Conflation, attr: str) -> dict[str, str]:
    """Which word to count in place of which, with chains followed to their ends."""
    if conflate is None:
        return {}
    pairs = conflate.items() if isinstance(conflate, Mapping) else _pairs_in(conflate)
    fold = str.lower if SOURCES[attr][1] else str
    direct = {fold(old): fold(new) for old, new in pairs if fold(old) != fold(new)}
    final = {}
    for old, new in direct.items():
        seen = {old}
        while new in direct:
            if new in seen:
                raise InputError(f"--conflate leads from {new!r} back to itself. Remove one line.")
            seen.add(new)
            new = direct[new]
        final[old] = new
    return final


def stopwords_of(stopwords: Stopwords, lang: str, attr: str = "lower") -> frozenset[str]:
    """The language's stop words (True), a file's, or those given; lower-cased."""
    if stopwords is None or stopwords is False:
        return frozenset()
    if stopwords is True or (stopwords in ("default", lang) and not Path(str(stopwords)).is_file()):
        from spacy.util import get_lang_class

        words: Iterable[str] = get_lang_class(lang).Defaults.stop_words
        if not words:
            raise OptionError(
                f"spaCy has no stop words for the language {lang}. Give --lang, or a file of them."
            )
    elif isinstance(stopwords, str | os.PathLike):
        words = [word for _, line in _lines(stopwords) for word in re.split(r"[\s,;]+", line)]
    else:
        words = stopwords
    lowered = [even_out_token(word).strip('"').lower() for word in words]
    return frozenset(stems(lowered, lang) if attr == "stem" else lowered)


def _pairs_in(path: str | os.PathLike[str]) -> Iterator[tuple[str, str]]:
    for number, line in _lines(path):
        pair = [word.strip('"') for word in _PAIR_SEPARATOR.split(line) if word]
        if len(pair) == 2:
            yield pair[0], pair[1]
        elif pair:
            raise InputError(
                f"{path}, line {number}: expected two words, the one in the text and the one to "
                "count it as, such as: American America"
            )


def _lines(path: str | os.PathLike[str]) -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither blank nor a comment."""
    from spacy_keyness.read.decoding import text_blocks
    from spacy_keyness.read.files import list_files
    from spacy_keyness.read.log import Log
    from spacy_keyness.read.types import ReadOptions

    log = Log(False)
    with ExitStack() as stack:
        for file in list_files(path, log, stack):
            text = "".join(text_blocks(file, ReadOptions(), log))
            for number, line in enumerate(map(even_out_token, text.split("\n")), 1):
                if line and not line.startswith("# "):
                    yield number, line
