"""From what a caller names to a corpus with words in it, or to a frequency list."""

from collections import Counter
from collections.abc import Mapping

from spacy_keyness.corpus.copies import without_copies
from spacy_keyness.corpus.corpus import Corpus, Source
from spacy_keyness.corpus.loader import Loader, LoadOptions
from spacy_keyness.corpus.select import Conditions, parse_conditions
from spacy_keyness.errors import InputError
from spacy_keyness.options import option
from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.text.guessing import guess_language
from spacy_keyness.text.languages import UNKNOWN
from spacy_keyness.text.terms import written


class WhereOptions(LoadOptions):
    where: Conditions = option(
        "Only these documents: FIELD=A, FIELD=A,B, or with !=, <, <=, >, >=. Repeatable.",
        "CONDITION",
        default=None,
        check=parse_conditions,
        repeatable=True,
    )
    dedupe: bool = option(
        "Count a passage that recurs only once: retweets, wire stories, boilerplate.", default=False
    )


class CorpusOptions(WhereOptions):
    corpus: Source = option(
        "A folder, a file or a saved corpus; - for standard input.", kw_only=False, path="input"
    )


def open_corpus(
    loader: Loader, source: Source, where: Conditions = None, *, dedupe: bool = False
) -> Corpus:
    """The source's documents that meet the conditions. They must hold some words."""
    if isinstance(source, Mapping | FrequencyList):
        raise InputError("This needs the texts themselves, not a list of counts.")
    corpus = with_words(Corpus.load(source, loader).where(where), "corpus")
    return without_copies(corpus, loader.notes)[0] if dedupe else corpus


def open_corpus_or_list(
    loader: Loader, source: Source, where: Conditions = None, *, dedupe: bool = False
) -> Corpus | FrequencyList:
    listed = loader.frequency_list(source)
    if listed is None:
        return open_corpus(loader, source, where, dedupe=dedupe)
    if where:
        raise no_documents(listed)
    if dedupe:
        raise InputError(f"--dedupe needs texts, and {listed.name} is a list. Leave it out.")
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
        raise InputError(f"The {role} ({corpus.name}) has no documents. Loosen the conditions.")
    if not corpus.words:
        raise InputError(f"The {role} ({corpus.name}) has no words. Give it some text.")
    return corpus
