"""Counts the component's reference and background. This runs once, in the main process."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language

from spacy_keyness.annotate.annotator import Annotator
from spacy_keyness.annotate.spacy_annotator import SpacyAnnotator
from spacy_keyness.compare.reconcile import as_list, common_counting
from spacy_keyness.compare.scoring import check_list_suffices
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.loader import Loader, LoadOptions
from spacy_keyness.corpus.opening import open_corpus_or_list
from spacy_keyness.errors import InputError
from spacy_keyness.notes import Notes
from spacy_keyness.pipe.options import ComponentOptions
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.text.tokens import Tokens
from spacy_keyness.wordlists.general import general_list, names_general


def reference_lists(
    sources: Mapping[str, Any], nlp: Language, name: str, options: ComponentOptions
) -> tuple[dict[str, FrequencyList], TermOptions]:
    """Each source's counts, and the options under which a Doc can be set against them."""
    pipeline, lang = _OwnPipeline(nlp, name), str(nlp.lang)
    with own_loader(nlp, name) as loader:
        loaded = {
            role: general_list(lang) if names_general(given) else open_corpus_or_list(loader, given)
            for role, given in sources.items()
        }
    for role, side in loaded.items():
        if options.needs_trees and isinstance(side, Corpus) and not side.settings["has_trees"]:
            raise InputError(
                f"The {role} has no parse, which relations need. Put the component after a "
                "parser, or give parsed Docs or a corpus that was made with --parse."
            )
    tagging, reference, notes = pipeline.describe(), loaded["reference"], Notes()
    if isinstance(reference, FrequencyList):
        check_list_suffices(reference, options)
    is_general = isinstance(reference, FrequencyList) and reference.is_general
    ranks_terms = options.ranking(is_general) is not None
    asked, background = options.counting(), loaded.get("background")
    if ranks_terms and not is_general:
        # Only words are looked up.
        asked = replace(asked, terms="words", n=None)
    counting = common_counting(asked, [reference], notes, background=background, pipeline=tagging)
    # The parser changes some parts of speech, which matters only where they are what is counted.
    if counting.attr != "pos":
        del tagging["components"]
    lists = {role: as_list(side, counting, tagging, notes, lang) for role, side in loaded.items()}
    return lists, counting


def own_loader(nlp: Language, name: str) -> Loader:
    return Loader(LoadOptions(lang=str(nlp.lang), cache=False), pipeline=_OwnPipeline(nlp, name))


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

    def open(self) -> Annotator:
        return _OwnAnnotator(self._nlp, self._before)


class _OwnAnnotator(SpacyAnnotator):
    def __init__(self, nlp: Language, components: list[str]) -> None:
        super().__init__(nlp)
        self._components = components

    def annotate(self, texts: Sequence[str], threads: int = 1) -> Tokens:
        with self._nlp.select_pipes(enable=self._components):
            return super().annotate(texts)
