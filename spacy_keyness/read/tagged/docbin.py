"""spaCy's DocBin."""

import zlib
from collections.abc import Iterator

from spacy_keyness.errors import InputError
from spacy_keyness.read.fields.values import user_record
from spacy_keyness.read.files import File, check_unpacked_size
from spacy_keyness.read.objects import doc_batches
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tagged.columns import BATCH_TOKENS
from spacy_keyness.read.types import Fields, TaggedDocuments


def read_docbin(file: File, reading: Reading) -> Iterator[TaggedDocuments]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    data = file.read()
    _check_size(data, file.label)
    try:
        docbin = DocBin(store_user_data=True).from_bytes(data)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{file.label} is damaged or is no DocBin. Save it again.") from None
    maker = reading.field_maker(
        lambda: (user_record(doc.user_data) for doc in docbin.get_docs(Vocab()))
    )

    def fields(number: int, user_data: dict) -> Fields:
        own = maker.make(user_record(user_data), f"{file.label}, document {number}")
        return reading.fields(file, own, number)

    docs = enumerate(docbin.get_docs(Vocab()), 1)
    pairs = ((doc, fields(number, doc.user_data)) for number, doc in docs)
    yield from doc_batches(pairs, "docbin", reading.options.lang, BATCH_TOKENS)


def _check_size(data: bytes, label: str) -> None:
    """A DocBin is compressed, and spaCy unpacks it in one go."""
    unpacker, size = zlib.decompressobj(), 0
    for start in range(0, len(data), 2**14):
        size += len(unpacker.decompress(data[start : start + 2**14]))
        check_unpacked_size(label, size, len(data))
