"""What the readers of downloads share."""

from collections.abc import Iterable, Iterator

from spacy_keyness.errors import InputError
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part

TOP = 3_000
"""A download shows what it is within so many characters. A paper may quote one further down."""


def stated(
    parts: Iterable[Part], choice: str, unit: str, lacking: str, file: File, reading: Reading
) -> Iterator[Part]:
    """The parts, once the log has their number. With none, the error says what is `lacking`."""
    found = list(parts)
    if not found:
        raise InputError(f"{file.label} has no {lacking}. Give --raw to read it as it stands.")
    reading.log.state(choice, "--raw", len(found), unit)
    return iter(found)


def record_of(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The values of a name that comes several times are joined."""
    values: dict[str, list[str]] = {}
    for name, value in pairs:
        values.setdefault(name, []).append(value.strip())
    return {name: "; ".join(filter(None, each)) for name, each in values.items()}


def joined(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, paragraphs)))
