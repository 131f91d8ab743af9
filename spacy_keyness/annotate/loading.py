"""Loads the spaCy pipeline that a plan describes."""

from collections.abc import Callable

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from thinc.api import Config, Model

from spacy_keyness.annotate.catalogue import BARE_TOKENIZERS, SEGMENTERS, SPACY_PIPELINES
from spacy_keyness.annotate.plans import Plan, cause_of, read_config
from spacy_keyness.errors import InputError, KeynessError

_EMPTY_TOKENIZER = "spacy_keyness.EmptyTokenizer.v1"


@spacy.registry.tokenizers(_EMPTY_TOKENIZER)
def _empty_tokenizer() -> Callable[[Language], Tokenizer]:
    """A saved pipeline brings its own rules, so building the language's first is time lost."""
    return lambda nlp: Tokenizer(nlp.vocab)


def load(plan: Plan) -> Language:
    subject = plan.config or plan.source or f"for the language {plan.lang}"
    try:
        if plan.config:
            nlp = _assemble(plan.config, plan)
        elif plan.source in SPACY_PIPELINES and plan.lang not in SEGMENTERS:
            empty = {"nlp": {"tokenizer": {"@tokenizers": _EMPTY_TOKENIZER}}}
            nlp = spacy.load(plan.source, exclude=plan.excluded, config=empty)
        elif plan.source:
            nlp = spacy.load(plan.source, exclude=plan.excluded)
        else:
            tokenizer = BARE_TOKENIZERS.get(plan.lang)
            config = {"nlp": {"tokenizer": tokenizer}} if tokenizer else {}
            nlp = spacy.blank(plan.lang, config=config)
    except KeynessError:
        raise
    except Exception as error:
        raise InputError(f"Cannot load the spaCy pipeline {subject}: {cause_of(error)}") from error
    if getattr(nlp.tokenizer, "segmenter", None) == "char":
        raise InputError(
            f"The pipeline {subject} splits Chinese into characters, not words. "
            'Use --lang zh, or set segmenter = "jieba" under [nlp.tokenizer].'
        )
    _check_listeners(nlp, subject)
    return nlp


def _check_listeners(nlp: Language, subject: str) -> None:
    """Without the encoder that it listens to, a tagger gives every word one tag, in silence."""
    if any(hasattr(pipe, "listening_components") for _, pipe in nlp.pipeline):
        return
    for name, pipe in nlp.pipeline:
        model = getattr(pipe, "model", None)
        if isinstance(model, Model) and any("listener" in node.name for node in model.walk()):
            raise InputError(
                f"In the pipeline {subject}, {name} has nothing to read. "
                "Put its model's tok2vec or transformer before it."
            )


def _assemble(path: str, plan: Plan) -> Language:
    """What `spacy assemble` does, short of saving."""
    config = Config(read_config(path), is_interpolated=True)
    config["nlp"].setdefault("pipeline", [])
    nlp = spacy.util.load_model_from_config(config, auto_fill=True, exclude=plan.excluded)
    sourced = [name for name in plan.components if "source" in config["components"][name]]
    # Initialising a trained component would wipe it.
    with nlp.select_pipes(disable=sourced):
        nlp.initialize()
    return nlp
