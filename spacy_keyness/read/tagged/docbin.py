"""spaCy's DocBin."""

import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from spacy_keyness.errors import InputError
from spacy_keyness.read.fields.values import FieldMaker, field_name
from spacy_keyness.read.files import File, check_unpacked_size
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tagged.columns import BATCH_TOKENS
from spacy_keyness.read.types import TaggedDocuments


def read_docbin(file: File, reading: Reading) -> Iterator[TaggedDocuments]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    from spacy_keyness.text.docs import docs_to_tokens

    data = file.read()
    _check_size(data, file.label)
    try:
        docbin = DocBin(store_user_data=True).from_bytes(data)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{file.label} is damaged or is no DocBin. Save it again.") from None
    records: list[dict[str, str]] = []
    maker = FieldMaker(
        lambda: (_record(doc.user_data) for doc in docbin.get_docs(Vocab())),
        reading.options.date_order,
        reading.log,
    )
    docs, size = [], 0
    for number, doc in enumerate(docbin.get_docs(Vocab()), 1):
        docs.append(doc)
        records.append(maker.make(_record(doc.user_data), f"{file.label}, document {number}"))
        size += len(doc)
        if size >= BATCH_TOKENS or number == len(docbin):
            parts = enumerate(records, number - len(docs) + 1)
            fields = [reading.fields(file, own, part) for part, own in parts]
            # A DocBin does not record its language.
            yield TaggedDocuments(fields, docs_to_tokens(docs)[0], "docbin", reading.options.lang)
            docs, records, size = [], [], 0


def _check_size(data: bytes, label: str) -> None:
    """A DocBin is compressed, and spaCy unpacks it in one go."""
    unpacker, size = zlib.decompressobj(), 0
    for start in range(0, len(data), 2**14):
        size += len(unpacker.decompress(data[start : start + 2**14]))
        check_unpacked_size(label, size, len(data))


def _record(user_data: Mapping[Any, Any]) -> dict[str, str]:
    """Plain values under a name, and those of the Doc's own extensions."""
    record = {}
    for key, value in user_data.items():
        if isinstance(key, tuple) and len(key) == 4 and key[0] == "._." and key[2] is None:
            key = key[1]
        if isinstance(key, str) and isinstance(value, str | int | float):
            record[field_name(key)] = str(value)
    return record
