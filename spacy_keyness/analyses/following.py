"""What kwic, collocates and trend share: the run, the finder and the query for a typed term."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from spacy_keyness.analyses.run import Run
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.errors import OptionError
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.patterns import EVERY_NGRAM
from spacy_keyness.terms.search.hits import Query

MAX_WINDOW = 100


def run_for(analysis: str, options: Mapping[str, Any]) -> Run:
    """A run in which a pattern of one word needs no `--terms phrases`."""
    if options.get("pattern") and options.get("terms", "both") == "both":
        patterns = TermOptions("phrases", pattern=options["pattern"], n="1-8").own_patterns
        if any(pattern.longest == 1 for pattern in patterns):
            options = {**options, "terms": "phrases"}
    return Run(analysis, options)


def finder_for(run: Run, corpus: Corpus) -> TermFinder:
    """In text without tags, a typed phrase is an n-gram as a matter of course."""
    counting = run.counting
    if counting.terms == "both" and not counting.pattern and not corpus.settings["has_pos"]:
        counting = replace(counting, terms="ngrams")
    return run.finder(corpus, counting)


def check_term_given(term: str | None, run: Run) -> None:
    """Before any text is tagged."""
    if term is None and not run.counting.pattern:
        raise OptionError('Give a term to look for, or a pattern such as --pattern "JJ tax".')


def check_window(option: str, words: int | None) -> None:
    if words is not None and not 0 <= words <= MAX_WINDOW:
        raise OptionError(f"{option} is {words}. Give 0 to {MAX_WINDOW} words.")


def note_absence(query: Query, corpus: Corpus, notes: list[str]) -> None:
    """The answer for a term with no hits. For an unknown word, `parse_query` has given it."""
    if not query.is_unknown:
        must_fit = query.slots and query.matcher and query.matcher.patterns != (EVERY_NGRAM,)
        where = " as a match of a pattern" if must_fit else ""
        notes.append(f"{query.term!r} does not occur in {corpus.name}{where}.")
