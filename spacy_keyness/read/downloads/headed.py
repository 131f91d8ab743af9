"""Texts under lines of `<Key: value>`, as in the Crow and MACAWS learner corpora."""

import re
from collections.abc import Iterator

from spacy_keyness.read.downloads.download import record_of, stated
from spacy_keyness.read.fields.values import field_name
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part

_KEY = r"\w[\w ()/.'#-]{0,60}"
_ENTRY = re.compile(rf"<({_KEY}):(?=[ \t>])([^<>\n]*)>[ \t]*$", re.M)
# <End Header>, and the <Student 1> and </Student 1> around a group of entries.
_MARK = re.compile(r"</?[A-Z][\w ]{0,40}>[ \t]*$", re.M)
_SPACE = re.compile(r"\s*")
_SIGNATURE = re.compile(rf"\s{{0,200}}(?:{_MARK.pattern}\s{{1,9}})?{_ENTRY.pattern}", re.M)


def is_headed(text: str) -> bool:
    return _SIGNATURE.match(text) is not None


def texts(text: str, file: File, reading: Reading) -> Iterator[Part]:
    choice = "<Key: value> headers, {}; headers left out"
    return stated(_texts(text), choice, "text", "<Key: value> line at its top", file, reading)


def _texts(text: str) -> Iterator[Part]:
    if not (first := _SIGNATURE.match(text)):
        return
    # A further text starts as the first did.
    opening = re.match("[^:>]*.", first[0].lstrip())
    assert opening
    for piece in re.split(f"\n(?={re.escape(opening[0])})", text.lstrip()):
        pairs, at = [], 0
        while line := _ENTRY.match(piece, at) or _MARK.match(piece, at):
            space = _SPACE.match(piece, line.end())
            assert space
            at = space.end()
            if line.re is _ENTRY:
                pairs.append((field_name(line[1]), line[2]))
            elif line[0].lower().startswith("<end header"):
                break
        yield Part(piece[at:], record_of(pairs))
