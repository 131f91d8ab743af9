"""Counts the component's reference and background. This runs once, in the main process."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language

from spacy_keyness.analyses.listed import fit_to_lists
from spacy_keyness.analyses.run import with_words
from spacy_keyness.annotate.annotator import Advance, Annotator
from spacy_keyness.annotate.spacy_annotator import SpacyAnnotator
from spacy_keyness.compare.scoring import Scoring
from spacy_keyness.compare.sides import names_general
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.loader import Loader
from spacy_keyness.read.types import FrequencyList
from spacy_keyness.terms.count_list import CountList
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.text.tokens import Tokens
from spacy_keyness.wordlists.alignment import (
    check_same_pipeline,
    comparable_list,
    counted_list,
    lemmatiser_of,
)
from spacy_keyness.wordlists.general import GENERAL, general_list


def reference_lists(
    sources: Mapping[str, Any], nlp: Language, name: str, counting: TermOptions, scoring: Scoring
) -> tuple[dict[str, CountList | str], TermOptions]:
    """Each source's counts, and the options under which a Doc can be set against them."""
    pipeline = _OwnPipeline(nlp, name)
    with Loader({"lang": nlp.lang, "cache": False}, pipeline=pipeline) as loader:
        loaded = {
            role: general_list(str(nlp.lang))
            if names_general(source)
            else loader.frequency_list(source) or Corpus.load(source, loader)
            for role, source in sources.items()
        }
    made_by = pipeline.describe()
    reference = loaded["reference"]
    if isinstance(reference, Corpus):
        counting = counting.fitted(
            reference.settings["has_lemmas"], reference.settings["has_pos"], []
        )
    sides = [] if isinstance(reference, Corpus) else [reference]
    counting = fit_to_lists(counting, sides, loaded.get("background"), scoring, [], has_text=True)
    lemmatisers = {
        lemmatiser_of(source.settings) for source in loaded.values() if isinstance(source, Corpus)
    }
    if counting.attr == "lemma" and lemmatisers - {lemmatiser_of(made_by)}:
        counting = replace(counting, attr="lower")
    # The parser changes some parts of speech, which matters only where they are what is counted.
    if counting.attr != "pos":
        del made_by["components"]
    lists: dict[str, CountList | str] = {}
    for role, source in loaded.items():
        if isinstance(source, Corpus):
            check_same_pipeline(source.settings, made_by, f"The {role} and this pipeline", counting)
            lists[role] = counted_list(
                TermFinder(with_words(source, role), counting, []), source.name
            )
        elif isinstance(source, FrequencyList):
            lists[role] = comparable_list(source, counting, made_by, [])
        else:
            lists[role] = GENERAL
    return lists, counting


class _OwnPipeline:
    """The components before ours, so that raw text is tagged exactly as the Docs will be."""

    def __init__(self, nlp: Language, name: str) -> None:
        self._nlp = nlp
        names = nlp.pipe_names
        self._before = names[: names.index(name)] if name in names else names

    def describe(self) -> dict[str, str]:
        meta = self._nlp.meta
        return {
            "lang": str(self._nlp.lang),
            "model": f"{meta['lang']}_{meta['name']}",
            "model_version": meta["version"],
            "components": ",".join(name for name in self._before if name != "ner"),
            "fingerprint": "",
        }

    def open(self, jobs: int) -> Annotator:
        return _OwnAnnotator(self._nlp, self._before)


class _OwnAnnotator:
    def __init__(self, nlp: Language, components: list[str]) -> None:
        self._nlp, self._components = nlp, components
        self._annotator = SpacyAnnotator(nlp, None, jobs=1)

    def annotate(self, texts: Sequence[str], advance: Advance) -> Tokens:
        with self._nlp.select_pipes(enable=self._components):
            return self._annotator.annotate(texts, advance)

    def close(self) -> None:
        self._annotator.close()
