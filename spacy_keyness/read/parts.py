"""A file's text to documents: unwrapped, split where the user says, and given fields."""

from collections.abc import Iterable, Iterator

from spacy_keyness.read.files import File
from spacy_keyness.read.formats import FORMATS, Format, wrapping_of
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import CONVERSATION, Part, TextDocument


def read_parts(file: File, entry: Format, reading: Reading) -> Iterator[TextDocument]:
    if reading.options.lines and "lines" in entry.options:
        for number, line in enumerate(reading.lines(file), 1):
            if text := line.strip():
                yield TextDocument(reading.fields(file, part=number), text)
        return
    parts = list(_parts(file, entry, reading))
    if splitter := reading.splitter:
        before = splitter.matches
        parts = [piece for part in parts for piece in splitter.split(part)]
        if splitter.matches == before:
            reading.log.add("Read whole, as --split matches nothing there", file.id)
        else:
            reading.heeded.add("split")
        for number in (n for n, part in enumerate(parts, 1) if not part.text.strip()):
            reading.log.add("Parts with no text", f"{file.id}:{number}")
    elif not any(part.text.strip() for part in parts):
        reading.log.add("Files with no text", file.id)
    maker = reading.field_maker(lambda: (part.record for part in parts))
    for number, (text, record) in enumerate(parts, 1):
        place = f"{file.label}, text {number}" if len(parts) > 1 else file.label
        own = maker.make(record, place) if record else {}
        if "speaker" in own and len(parts) > 1:
            own.setdefault(CONVERSATION, file.id)
        yield TextDocument(reading.fields(file, own, number if len(parts) > 1 else None), text)


def _parts(file: File, entry: Format, reading: Reading) -> Iterable[Part]:
    if entry.parts:
        return entry.parts(file, reading)
    assert entry.text is not None
    return _unwrapped(entry.text(file, reading), file, reading)


def _unwrapped(whole: Part, file: File, reading: Reading, in_book: bool = False) -> Iterator[Part]:
    wrapping = wrapping_of(whole.text, file, reading, in_book=in_book)
    if wrapping is None or wrapping.unwrap is None:
        yield whole
        return
    for text, record in wrapping.unwrap(whole.text, file, reading):
        part = Part(text, {**whole.record, **record})
        if wrapping is FORMATS["gutenberg"]:
            yield from _unwrapped(part, file, reading, in_book=True)
        else:
            yield part
