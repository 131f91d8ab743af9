"""Documents that are given in Python: texts and spaCy Docs, with their fields."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any

from spacy_keyness.errors import InputError
from spacy_keyness.read.types import Fields, TaggedDocuments, TextDocument
from spacy_keyness.text.docs import docs_to_tokens

if TYPE_CHECKING:
    from spacy.tokens import Doc

Documents = Iterable[TextDocument | TaggedDocuments]
_DOC_BATCH_TOKENS = 100_000


def documents_in(items: Any, fields: Iterable[Mapping[str, Any]] | None = None) -> Documents:
    """The documents of an iterable of texts or of Docs, or of one Doc."""
    if hasattr(items, "to_array"):
        items = [items]
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InputError(
            f"Cannot take documents from {type(items).__name__}. Give a path, a Corpus, a data "
            "frame, a list of texts or spaCy Docs."
        )
    for kind, run in groupby(_with_fields(items, fields), lambda pair: _kind_of(*pair)):
        if kind == "text":
            yield from (TextDocument(given, text) for text, given in run)
        else:
            yield from _doc_batches(run)


def _kind_of(item: Any, fields: Fields) -> object:
    if isinstance(item, str):
        return "text"
    if hasattr(item, "to_array") and hasattr(item, "user_data"):
        return item.vocab
    raise InputError(
        f"Document {fields['id']} is {type(item).__name__}, not a text or a spaCy Doc. "
        "Leave it out, or give its text."
    )


def _with_fields(
    items: Iterable[Any], fields: Iterable[Mapping[str, Any]] | None
) -> Iterator[tuple[Any, Fields]]:
    frame: Any = fields
    if hasattr(frame, "columns"):
        fields = frame.to_dicts() if hasattr(frame, "to_dicts") else frame.to_dict("records")
    remaining = None if fields is None else iter(fields)
    for number, item in enumerate(items, 1):
        given = {} if remaining is None else next(remaining, None)
        if given is None:
            raise InputError(
                f"Document {number} has no fields. Give one mapping for each document."
            )
        yield item, {"id": str(number)} | _as_fields(given)
    if remaining is not None and next(remaining, None) is not None:
        raise InputError(
            "There are more fields than documents. Give one mapping for each document."
        )


def _as_fields(given: Mapping[str, Any]) -> dict[str, str]:
    return {
        name.lower(): str(value)
        for name, value in given.items()
        if value is not None and value == value
    }


def _doc_batches(pairs: Iterable[tuple["Doc", Fields]]) -> Iterator[TaggedDocuments]:
    docs: list[Doc] = []
    fields: list[Fields] = []
    size = 0
    for doc, given in chain(pairs, [(None, {})]):
        if doc is not None:
            docs.append(doc)
            fields.append(given)
            size += len(doc) + 1
        if docs and (doc is None or size >= _DOC_BATCH_TOKENS):
            yield TaggedDocuments(fields, docs_to_tokens(docs)[0], "docs", docs[0].lang_ or None)
            docs, fields, size = [], [], 0
