"""The user's choice of spaCy pipeline: described without loading it, and opened to tag text."""

import os
from typing import Any

from xxhash import xxh3_64_hexdigest

from spacy_keyness.annotate import catalogue
from spacy_keyness.annotate.annotator import Annotator
from spacy_keyness.annotate.plans import Plan, plan_config, plan_language, plan_model, read_config
from spacy_keyness.errors import InputError, MissingModelError, OptionError
from spacy_keyness.installers import install_command
from spacy_keyness.options import TAGGING, option
from spacy_keyness.paths import FilePath
from spacy_keyness.text import normalise
from spacy_keyness.text.languages import LanguageOption

_LAST_LOADED: dict[str, Any] = {}
"""By their plans. The fast tagger only reads a pipeline, so a program's calls can share it."""
_MOST_LOADED = 3


class Pipeline(LanguageOption, panel=TAGGING):
    """A model (a name or a path), a language or a spaCy config. The default is en_core_web_sm.

    A language stands for its small pipeline, or for its tokenizer if spaCy publishes none.
    Without `tags`, only the tokenizer runs.
    """

    model: FilePath | None = option(
        "A spaCy pipeline, by name or path. Usually en_core_web_sm.", "NAME", default=None
    )
    config: FilePath | None = option(
        "A spaCy config. Its keyness settings become the defaults.",
        "FILE",
        default=None,
        path="input",
    )
    tags: bool = option(
        "With --no-tags, only split into words: far faster, and no model.", default=True
    )
    parse: bool = option(
        "Also find each word's head and relation, as sketches need.",
        default=False,
        needs=(lambda it: it.tags, "with --no-tags. Leave one of them out."),
    )

    def __post_init__(self) -> None:
        if hasattr(self.model, "pipe"):
            raise OptionError(
                "`model` is a name or a path. For your own, give nlp.pipe(texts) as the texts."
            )
        super().__post_init__()

    def describe(self) -> dict[str, str]:
        """What would run, found without importing spaCy.

        The fingerprint changes whenever the tokens could.
        """
        plan = self._plan()
        spacy = catalogue.spacy_version()
        state = (
            normalise.RULES_VERSION,
            spacy,
            plan.lang,
            plan.components,
            plan.identity,
            _required_versions(plan),
            *["trees"] * plan.parses,  # a parser once ran without its trees being kept
        )
        return {
            "lang": plan.lang,
            "model": plan.name,
            "model_version": plan.version,
            "components": ",".join(plan.components),
            "spacy": spacy,
            "fingerprint": xxh3_64_hexdigest(ascii(state).encode()),
        }

    def open(self) -> Annotator:
        plan = self._plan()
        _required_versions(plan)

        from spacy_keyness.annotate.fast.tagger import fast_annotator
        from spacy_keyness.annotate.fast.tokenizer import tokenizing_annotator
        from spacy_keyness.annotate.loading import load
        from spacy_keyness.annotate.spacy_annotator import SpacyAnnotator

        nlp = _LAST_LOADED.get(repr(plan)) or load(plan)
        fast = fast_annotator(nlp) if nlp.pipe_names else tokenizing_annotator(nlp)
        if fast is None:
            return SpacyAnnotator(nlp)
        _LAST_LOADED[repr(plan)] = nlp
        for stale in list(_LAST_LOADED)[:-_MOST_LOADED]:
            _LAST_LOADED.pop(stale, None)
        return fast

    def _plan(self) -> Plan:
        lang = None if self.lang is None else catalogue.language_code(self.lang)
        if self.config is not None:
            if self.model is not None:
                raise OptionError("Give --model or --config, not both: a config names its model.")
            plan = plan_config(os.fspath(self.config))
            _check_language(lang, plan.lang, f"The config {self.config}")
        elif self.model is not None:
            plan = self._model_plan(os.fspath(self.model), lang)
        else:
            lang = lang or "en"
            model = catalogue.SMALL_PIPELINES.get(lang) if self.tags else None
            plan = plan_model(model, parse=self.parse) if model else plan_language(lang)
        if self.parse and not plan.parses:
            raise OptionError(f"Trees need a parser, and {self._without_parser(plan)}")
        return plan if self.tags else plan.without_components()

    def _without_parser(self, plan: Plan) -> str:
        if self.config is not None:
            return f"the config {self.config} runs none. Add parser to its pipeline."
        small = catalogue.SMALL_PIPELINES.get(plan.lang)
        remedy = "Name a pipeline that has one with --model, or give parsed CoNLL-U."
        if self.model is None:
            return f"spaCy publishes none for the language {plan.lang}. {remedy}"
        if small and small != self.model:
            remedy = f"Give --model {small}, or another that has one."
        return f"the pipeline {self.model} runs none. {remedy}"

    def _model_plan(self, model: str, lang: str | None) -> Plan:
        if model in catalogue.SPACY_PIPELINES:
            # Its name tells its language, so that nothing is installed in vain.
            _check_language(lang, model[:2], f"The pipeline {model}")
        try:
            plan = plan_model(model, parse=self.parse)
        except MissingModelError as error:
            if self.tags:
                raise
            return plan_language(error.model[:2])
        _check_language(lang, plan.lang, f"The pipeline {model}")
        return plan


def config_options(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The settings that a config gives its first keyness component, with any `reference`."""
    config = read_config(path)
    for name in config["nlp"].get("pipeline", []):
        block = config["components"][name]
        if block.get("factory") == "keyness":
            start = config.get("initialize", {}).get("components", {}).get(name, {})
            settings = block | start
            return {
                key: value
                for key, value in settings.items()
                if key != "factory" and value is not None
            }
    return {}


def _check_language(asked: str | None, found: str, subject: str) -> None:
    if asked not in (None, found):
        raise OptionError(
            f"{subject} is for the language {found}, but --lang is {asked}. Leave one of them out."
        )


def _required_versions(plan: Plan) -> dict[str, str | None]:
    versions = catalogue.installed_versions(plan.requirements)
    missing = [requirement for requirement, version in versions.items() if version is None]
    if missing:
        subject = f"The pipeline {plan.name}" if plan.name else f"Finding words in {plan.lang} text"
        raise InputError(
            f"{subject} needs software that is not installed. Run: {install_command(missing)}"
        )
    return versions
