"""Plain text: a document to a file or, with --lines, to a line."""

from collections.abc import Iterator

from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import TextDocument


def read_text(file: File, reading: Reading) -> Iterator[TextDocument]:
    if not reading.options.lines:
        yield whole_file(file, reading, "".join(reading.blocks(file)))
        return
    for number, line in enumerate(reading.lines(file), 1):
        if text := line.strip():
            yield TextDocument(reading.fields(file, part=number), text)


def whole_file(file: File, reading: Reading, text: str) -> TextDocument:
    if not text or text.isspace():
        reading.log.add("Files with no text", file.id)
    return TextDocument(reading.fields(file), text)
