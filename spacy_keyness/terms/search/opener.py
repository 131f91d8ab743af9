"""The one way in which an analysis opens its texts: `--where`, `--containing`, then `--dedupe`."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from spacy_keyness.corpus.copies import share_text, without_copies
from spacy_keyness.corpus.corpus import Corpus, Source
from spacy_keyness.corpus.loader import Loader
from spacy_keyness.corpus.opening import WhereOptions, open_corpus, open_corpus_or_list
from spacy_keyness.errors import InputError
from spacy_keyness.output.phrasing import counted
from spacy_keyness.output.result import Chosen
from spacy_keyness.terms.cql import is_cql, parse_cql
from spacy_keyness.terms.relations.arrows import is_arrow
from spacy_keyness.terms.search.containing import Choice, any_of, choose
from spacy_keyness.text.frequency_list import FrequencyList

_SOUGHT = ("term", "cql", "containing", "near")


def _asks_for_trees(terms: object, are_cql: bool) -> bool:
    if not isinstance(terms, str):
        return isinstance(terms, Collection) and any(_asks_for_trees(it, are_cql) for it in terms)
    return parse_cql(terms).needs_trees if are_cql or is_cql(terms) else is_arrow(terms)


class Opener(Loader):
    options: WhereOptions

    @cached_property
    def needs_trees(self) -> bool:
        """A term may ask for them too."""
        given = self.options.values()
        needed = (_asks_for_trees(given.get(name), name == "cql") for name in _SOUGHT)
        return super().needs_trees or any(needed)

    @cached_property
    def chosen(self) -> list[Chosen]:
        """How much `--containing` chose, of each corpus that was searched by itself."""
        return []

    def texts(self, source: Source) -> Corpus:
        return self.narrowed(open_corpus(self, source, self.options.where))

    def texts_or_list(self, source: Source) -> Corpus | FrequencyList:
        opened = open_corpus_or_list(self, source, self.options.where)
        if isinstance(opened, Corpus):
            return self.narrowed(opened)
        self.refuse_narrowing(f"{opened.name} is a list")
        return opened

    def narrowed(self, corpus: Corpus) -> Corpus:
        if self.options.containing:
            chosen = self.choose(corpus).chosen
            corpus = replace(chosen, name=f"{corpus.name}, {chosen.name}")
        return without_copies(corpus, self.notes)[0] if self.options.dedupe else corpus

    def refuse_narrowing(self, reason: str) -> None:
        for name in ("containing", "dedupe"):
            if getattr(self.options, name):
                raise InputError(f"--{name} needs texts, and {reason}. Leave it out.")

    def choose(self, corpus: Corpus) -> Choice:
        terms, unit = self.options.sought, self.options.unit
        choice = choose(corpus, terms, unit, self.notes)
        words, docs = choice.chosen.words, len(choice.chosen)
        self.chosen.append(
            Chosen(
                units=choice.units,
                all_units=choice.all_units,
                docs=docs,
                all_docs=len(corpus),
                words=words,
                all_words=corpus.words,
            )
        )
        spread = f", in {docs:,} of {counted(len(corpus), 'document')}" * (unit != "document")
        self.notes.add(
            f"--containing chose {choice.units:,} of {counted(choice.all_units, unit)} for "
            f"{any_of(terms)}{spread}: {share_text(words, corpus.words)}."
        )
        return choice
