"""From what a caller names to a corpus with words in it, or to a frequency list."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal

from spacy_keyness.corpus.corpus import Corpus, Source
from spacy_keyness.corpus.loader import Loader, LoadOptions
from spacy_keyness.corpus.select import Conditions, parse_conditions
from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.options import option
from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.text.guessing import guess_language
from spacy_keyness.text.languages import UNKNOWN
from spacy_keyness.text.terms import written

Unit = Literal["document", "paragraph", "sentence"]


def _check_terms(given: str | Iterable[str]) -> None:
    for term in [given] if isinstance(given, str) else given:
        if not isinstance(term, str) or not term.strip():
            raise OptionError(f"--containing is {term!r:.60}. Give a word or a phrase.")


class WhereOptions(LoadOptions):
    where: Conditions = option(
        "Only these documents: FIELD=A, FIELD=A,B, or with !=, <, <=, >, >=. Repeatable.",
        "CONDITION",
        default=None,
        check=parse_conditions,
        repeatable=True,
    )
    containing: str | Iterable[str] | None = option(
        "Only the texts with this word or phrase, in any form. Repeatable, for any of several.",
        "TERM",
        default=None,
        check=_check_terms,
        repeatable=True,
    )
    unit: Unit = option(
        "What --containing chooses: {choices}.",
        "UNIT",
        default="document",
        needs=(lambda it: it.containing, "without --containing. Add a term, or leave it out."),
    )
    dedupe: bool = option(
        "Count a passage that recurs only once: retweets, wire stories, boilerplate.", default=False
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.containing, str):
            vars(self)["containing"] = [self.containing]

    @property
    def sought(self) -> list[str]:
        return list(dict.fromkeys(self.containing or ()))


class CorpusOptions(WhereOptions):
    corpus: Source = option(
        "A folder, a file or a saved corpus; - for standard input.", kw_only=False, path="input"
    )


def open_corpus(loader: Loader, source: Source, where: Conditions = None) -> Corpus:
    """The source's documents that meet the conditions. They must hold some words."""
    if isinstance(source, Mapping | FrequencyList):
        raise InputError("This needs the texts themselves, not a list of counts.")
    return with_words(Corpus.load(source, loader).where(where), "corpus")


def open_corpus_or_list(
    loader: Loader, source: Source, where: Conditions = None
) -> Corpus | FrequencyList:
    listed = None if isinstance(source, Corpus) else loader.frequency_list(source)
    if listed is None:
        return open_corpus(loader, source, where)
    if where:
        raise no_documents(listed)
    if not listed.size:
        raise InputError(f"{listed.name} holds no counts. Give a list with some.")
    return listed


def no_documents(listed: FrequencyList) -> InputError:
    return InputError(f"{listed.name} is a frequency list, and has no documents to choose from.")


def language_of(source: Corpus | FrequencyList, lang: str | None) -> str:
    """A list that states none has the one that was given, or that its words show, or English."""
    if isinstance(source, Corpus):
        return source.lang
    if known := source.counting.get("lang") or lang:
        return known
    counts: Counter[str] = Counter()
    for term, count in Counter(source.counts).most_common(2_000):
        counts[written(term).lower()] += count
    guess = guess_language(counts)
    return "en" if guess == UNKNOWN else guess


def with_words(corpus: Corpus, role: str) -> Corpus:
    if not len(corpus):
        raise InputError(
            f"The {role} ({corpus.name}) has no documents. Give some, or loosen any conditions."
        )
    if not corpus.words:
        raise InputError(f"The {role} ({corpus.name}) has no words. Give it some text.")
    return corpus
