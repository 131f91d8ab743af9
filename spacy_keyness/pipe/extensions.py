"""The Doc, Span and Token extensions. They read the plain data that the component leaves."""

from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, Token

from spacy_keyness.pipe.doc_keywords import DocKeywords, doc_keywords
from spacy_keyness.pipe.options import FACTORY

# Where spaCy keeps `doc._.keyness_data`. Going through `doc._` is slow beside a short Doc.
DATA_KEY: Any = ("._.", "keyness_data", None, None)


def register_extensions(name: str = FACTORY) -> None:
    """Make `doc._.keywords` and the rest work without a pipeline, as on Docs from a DocBin.

    `name` is that of the component that saw the Docs. Making a component does this by itself.
    """
    Doc.set_extension(DATA_KEY[1], default=None, force=True)
    for owner in {None, None if name == FACTORY else name}:
        for kind, extension, getter in (
            (Doc, "term_counts", _term_counts),
            (Doc, "keywords", _keywords),
            (Span, "keyness", _span_score),
            (Token, "keyness", _token_score),
        ):
            extension = f"{owner}_{extension}" if owner else extension
            # Another package's `keywords` is not ours to replace.
            if not kind.has_extension(extension):
                kind.set_extension(extension, getter=partial(getter, owner))


def scored_terms(doc: Doc, name: str | None = None) -> DocKeywords | None:
    """The scores that the component of this name gives. None if it has not seen the Doc."""
    name, data = _data_of(doc, name)
    return None if data is None else doc_keywords(doc, name, data)


def _data_of(doc: Doc, name: str | None) -> tuple[str, dict[str, Any] | None]:
    """With no name, the data of the component called "keyness", or else of the first."""
    stored = doc.user_data.get(DATA_KEY) or {}
    if name is None:
        name = FACTORY if FACTORY in stored else next(iter(stored), FACTORY)
    data = stored.get(name)
    if data is not None and data["length"] != len(doc):
        raise ValueError(
            f"The Doc's tokens were merged or split after {name} ran. Put it after such components."
        )
    return name, data


def _term_counts(name: str | None, doc: Doc) -> dict[str, int] | None:
    _, data = _data_of(doc, name)
    return None if data is None else data["counts"]


def _keywords(name: str | None, doc: Doc) -> list[dict[str, Any]] | None:
    scored = scored_terms(doc, name)
    return None if scored is None else scored.rows


def _span_score(name: str | None, span: Span) -> float | None:
    scored = scored_terms(span.doc, name)
    row = scored and scored.at.get((span.start, span.end))
    return row["score"] if row else None


def _token_score(name: str | None, token: Token) -> float | None:
    return _span_score(name, token.doc[token.i : token.i + 1])
