"""The "keyness" factory, and the Doc, Span and Token extensions.

spaCy imports this module whenever it makes any pipeline, so the work is imported only when used.
"""

from functools import partial
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

if TYPE_CHECKING:
    from spacy_keyness.pipe.doc_keywords import DocKeywords

FACTORY = "keyness"


@Language.factory(
    FACTORY,
    default_config={
        "terms": "both",
        "n": None,
        "pattern": None,
        "attr": "lemma",
        "hyphens": "split",
        "conflate": None,
        "skip_function_words": False,
        "measure": "g2",
        "yates": False,
        "smoothing": 1.0,
        "prior_size": None,
        "alpha": 0.05,
        "denominator": "words",
        "top": 0,
        "min_count": 1,
        "pos": None,
        "stopwords": False,
        "spans_key": None,
    },
    assigns=["doc.spans", "doc._.keyness_data"],
    requires=["token.pos", "token.lemma"],
)
def make_keyness(
    nlp: Language,
    name: str,
    terms: str,
    n: int | str | None,
    pattern: str | list[str] | None,
    attr: str,
    hyphens: str,
    conflate: str | dict[str, str] | None,
    skip_function_words: bool,
    measure: str,
    yates: bool,
    smoothing: float,
    prior_size: float | None,
    alpha: float,
    denominator: str,
    top: int,
    min_count: int,
    pos: str | list[str] | None,
    stopwords: bool | str | list[str] | None,
    spans_key: str | None,
) -> Any:
    from spacy_keyness.compare.scoring import Scoring
    from spacy_keyness.pipe.keyness import Keyness
    from spacy_keyness.terms.options import TermOptions

    if name != FACTORY:
        _register_extensions(name)
    return Keyness(
        nlp,
        name,
        TermOptions(terms, n, pattern, attr, hyphens, conflate, skip_function_words),
        Scoring(measure, yates, smoothing, prior_size, alpha, denominator),
        spans_key=spans_key,
        top=top,
        min_count=min_count,
        pos=pos,
        stopwords=stopwords,
    )


def scored_terms(doc: Doc, name: str | None = None) -> "DocKeywords | None":
    """The scores that the component of this name gives. None if it has not seen the Doc."""
    from spacy_keyness.pipe.doc_keywords import doc_keywords

    name, data = _data_of(doc, name)
    return None if data is None else doc_keywords(doc, name, data)


def _data_of(doc: Doc, name: str | None) -> tuple[str, dict[str, Any] | None]:
    """With no name, the data of the component called "keyness", or else of the first."""
    stored = doc._.keyness_data or {}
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


def _register_extensions(name: str | None) -> None:
    prefix = f"{name}_" if name else ""
    for kind, extension, getter in (
        (Doc, "term_counts", _term_counts),
        (Doc, "keywords", _keywords),
        (Span, "keyness", _span_score),
        (Token, "keyness", _token_score),
    ):
        # Another package's `keywords` is not ours to replace.
        if not kind.has_extension(prefix + extension):
            kind.set_extension(prefix + extension, getter=partial(getter, name))


Doc.set_extension("keyness_data", default=None, force=True)
_register_extensions(None)
