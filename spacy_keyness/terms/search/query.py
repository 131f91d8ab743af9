"""One typed term, or a pattern, as a `Query`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.errors import OptionError
from spacy_keyness.notes import Notes
from spacy_keyness.terms.cql import is_cql
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.relations.arrows import is_arrow
from spacy_keyness.terms.search.hits import Hits, Query, in_order
from spacy_keyness.terms.search.separable import APART, Separable, separable
from spacy_keyness.terms.search.typed import EXACTLY, TypedTerms, evened, typed_terms
from spacy_keyness.terms.words import SOURCES

_LEAST_LIKENESS = 75
"""In percent: one wrong letter in four."""
_MOST_GUESSES = 3


@dataclass(frozen=True, eq=False)
class TermQuery:
    typed: TypedTerms
    term: str
    length: int
    is_unknown: bool
    must_fit: bool
    verb: Separable | None = None

    def is_rare_in(self, corpus: Corpus) -> bool:
        return not self.verb and corpus.is_rare(self.typed.trie.first_types)

    def hits(self, part: Part) -> Hits:
        hits = self.typed.hits(part)
        return self.verb.with_hits(part, hits) if self.verb else hits


@dataclass(frozen=True, eq=False)
class PatternQuery:
    term: str
    matcher: Matcher
    is_unknown = must_fit = False

    def is_rare_in(self, corpus: Corpus) -> bool:
        return False

    def hits(self, part: Part) -> Hits:
        found = self.matcher.find(part.ids)
        return in_order([(np.zeros(len(it.patterns), np.int64), it) for it in found])


def parse_query(finder: TermFinder, text: str | None, notes: Notes) -> Query:
    """What to search for: a typed term or, with no text, the finder's patterns."""
    if text is not None:
        return term_query(finder, text, notes)
    patterns = finder.counting.own_patterns
    label = " | ".join(pattern.text for pattern in patterns)
    return PatternQuery(label, finder.matcher(patterns, finder.counting.lengths))


def term_query(finder: TermFinder, text: str, notes: Notes) -> TermQuery:
    """A term that the corpus has no words for gives a query that finds nothing, and a note."""
    if is_cql(text):
        raise OptionError(
            "This needs a word or a phrase, and takes no CQL. "
            "Give one, or see the query's neighbours with collocates."
        )
    if isinstance(text, str) and is_arrow(text):
        raise OptionError(
            "This needs words that stand together, and those of an arrow may not. "
            "Give one of them, or see their lines with kwic."
        )
    typed = typed_terms(finder, [text])
    is_exact, text = evened(text).startswith(EXACTLY), evened(text).removeprefix(EXACTLY)
    is_wildcard = not is_exact and ("*" in text or "?" in text)
    if not text:
        raise OptionError("The term is empty. Give a word or a phrase.")
    is_absent, must_fit = bool(typed.absent[0]), bool(typed.must_fit[0])
    verb = None if is_exact or must_fit else separable(finder, text, typed)
    is_absent &= verb is None
    query = TermQuery(typed, typed.names[0], typed.lengths[0], is_absent, must_fit, verb)
    if verb:
        together = " ".join(f'[lemma="{word}"]' for word in query.term.split())
        notes.add(
            f"{query.term!r} is also found {APART}, and the hit is then the verb alone. "
            f"'{together}' leaves those out."
        )
    if re.search(r"\w\|\w", text) and not finder.lexicon.numbers([query.term]).any():
        raise OptionError(f'A term holds no choice. For any of several, give: [lemma="{text}"]')
    if is_absent:
        notes.add(f"No word fits {text!r}." if is_wildcard else _absence(finder, query.term, text))
    elif finder.counting.own_patterns and not must_fit:
        notes.add(
            f"--pattern does not apply to {query.term!r}, which is of another length. To find a "
            'word within a pattern, write it there and give no term: --pattern "JJ tax".'
        )
    if (
        not is_exact
        and query.term.isupper()
        and query.term.isalpha()
        and SOURCES[finder.counting.attr][1]
    ):
        notes.add(f"{text!r} is read as an acronym. {text.lower()!r} finds every case.")
    if is_exact and query.term == text and (usual := typed_terms(finder, [text]).names[0]) != text:
        notes.add(
            f"{text!r} is a term of its own, and also the way a table may show {usual!r}. "
            f"For that row, type {EXACTLY + usual!r}."
        )
    return query


def named_apart(queries: Sequence[Query], texts: Sequence[str | None]) -> list[Query]:
    """*saw* and *see* spell one term and may find different hits, so each keeps its own text."""
    typed = [(text or "").lower() for text in texts]
    names = Counter(
        name for name, _ in {(it.term, own) for it, own in zip(queries, typed, strict=True)}
    )
    return [
        replace(it, term=text) if isinstance(it, TermQuery) and names[it.term] > 1 else it
        for it, text in zip(queries, typed, strict=True)
    ]


def _absence(finder: TermFinder, folded: str, text: str) -> str:
    from rapidfuzz import fuzz, process

    chunks, words = folded.split(), finder.lexicon.words.to_list()
    guesses = [
        " ".join([*chunks[:place], word, *chunks[place + 1 :]])
        for place in np.flatnonzero(typed_terms(finder, chunks).absent).tolist()
        for word, _, _ in process.extract(
            chunks[place], words, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS
        )
    ]
    listed = " or ".join(map(repr, guesses[:_MOST_GUESSES]))
    return f"{text!r} does not occur." + (f" Did you mean {listed}?" if guesses else "")
