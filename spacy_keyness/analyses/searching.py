"""What the analyses of a typed term share: its options, and the finder and the query for it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from spacy_keyness.analyses.run import Run
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.opening import CorpusOptions
from spacy_keyness.errors import OptionError
from spacy_keyness.notes import Notes
from spacy_keyness.options import COUNTING, option
from spacy_keyness.terms.cql import is_cql, parse_cql
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.relations.arrows import is_arrow
from spacy_keyness.terms.search.cql import CqlQuery, cql_query, query_for
from spacy_keyness.terms.search.hits import Query
from spacy_keyness.terms.search.query import named_apart
from spacy_keyness.terms.themes.options import ThemeOptions

MAX_WINDOW = 100
TERM_HELP = (
    'A word or phrase as you would type it, such as Taxes or "health care"; or CQL that starts '
    "with [."
)
_CQL_HELP = """A query in CQL, such as '[pos="ADJ"]+ [lemma="tax"]'."""


class SearchOptions(ThemeOptions, CorpusOptions):
    HELP: ClassVar[Mapping[str, str]] = {
        "terms": "With ngrams, term=PHRASE counts wherever the phrase stands, and not "
        "only where it fits a pattern.",
        "pattern": 'Look for a pattern, such as "JJ tax"; or say which the '
        "term must fit. Repeatable.",
    }

    cql: str | Iterable[str] | None = option(
        f"{_CQL_HELP} Repeatable.", "QUERY", default=None, repeatable=True, panel=COUNTING
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.queries and self.dictionary is not None:
            raise OptionError("Give --cql or --dictionary, not both.")
        for text in self.queries:
            if not isinstance(text, str):
                raise OptionError(f"--cql is {text!r:.60}. Give a string.")
            parse_cql(text)

    @property
    def queries(self) -> list[str]:
        """Those of `--cql`."""
        return [self.cql] if isinstance(self.cql, str) else list(self.cql or ())

    def counting(self, **changes: Any) -> TermOptions:
        """A pattern of one word needs no `--terms phrases`."""
        if self.terms == "both" and any(pattern.longest == 1 for pattern in self.own_patterns):
            changes["terms"] = "phrases"
        return super().counting(**changes)


class OneTermOptions(SearchOptions):
    term: str | None = option(TERM_HELP, default=None, kw_only=False)
    cql: str | None = option(_CQL_HELP, "QUERY", default=None, panel=COUNTING)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.term is None and self.dictionary is not None:
            raise OptionError("Name one theme of --dictionary to look for. freq lists them.")
        if self.term is None and not (self.pattern or self.cql):
            raise OptionError(
                'Give a term to look for, a pattern such as --pattern "JJ tax", or --cql QUERY.'
            )
        if self.term is not None and self.cql:
            raise OptionError("Give a term or --cql, not both. Put the whole query in quotes.")
        if self.term is not None and is_cql(self.term):
            parse_cql(self.term)  # before any text is tagged


def search_for(
    run: Run,
    options: SearchOptions,
    corpus: Corpus,
    terms: Sequence[str | None],
    *,
    counts_words: bool = False,
) -> tuple[TermFinder, list[Query]]:
    """None stands for the options' query or patterns. `counts_words` is for those around hits."""
    given = options.queries
    terms = [given[0] if term is None and given else term for term in terms]
    if run.counting.needs_trees:
        if not all(is_arrow(term or "") for term in terms):
            raise OptionError(
                '--terms relations has no effect on this term. Write a pair, as "cut → tax '
                "(object)\", or see all of a word's with: keyness sketch"
            )
        run.counting = replace(run.counting, terms="both")
    counting = run.counting
    if counting.terms == "both" and not counting.pattern and not corpus.settings["has_pos"]:
        # In text without tags, a typed phrase is an n-gram as a matter of course.
        run.counting = replace(counting, terms="ngrams")
    finder = run.finder(corpus)
    if options.dictionary is not None:
        from spacy_keyness.terms.themes.finder import ThemeFinder, with_themes  # and every reader

        finder = with_themes(finder, options, run.notes, terms)
        assert isinstance(finder, ThemeFinder)
        if isinstance(options, OneTermOptions):
            finder.note_makeup(run.notes)
        return finder, [*finder.queries()]
    queries: list[Query] = [
        cql_query(finder, term, run.notes) if term in given else query_for(finder, term, run.notes)
        for term in terms
    ]
    if all(isinstance(query, CqlQuery) for query in queries):
        idle = ("pattern", "terms", "n", *(() if counts_words else ("attr", "conflate")))
        options.refuse(*idle, reason="on CQL, which says itself what must match. Leave it out.")
    if None not in terms:
        options.refuse("n", reason="on a term, which has a length of its own. Leave it out.")
        if not any(query.is_unknown or query.must_fit for query in queries):
            options.refuse(
                "pattern",
                reason="on a term of another length. To find a word within a pattern, write it "
                'there and give no term: --pattern "JJ tax".',
            )
    return finder, named_apart(queries, terms)


def note_absence(query: Query, corpus: Corpus, notes: Notes) -> None:
    """The answer for a term with no hits. For an unknown word, `parse_query` has given it."""
    if not query.is_unknown:
        where = " as a match of a pattern" if query.must_fit else ""
        notes.add(f"{query.term!r} does not occur in {corpus.name}{where}.")
