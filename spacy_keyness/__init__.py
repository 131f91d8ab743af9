"""What is distinctive about these texts?

Names load on first use: spaCy imports this package whenever it makes a pipeline.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy_keyness.analyses.collocates.analysis import collocates as collocates
    from spacy_keyness.analyses.collocations.analysis import collocations as collocations
    from spacy_keyness.analyses.context.analysis import context as context
    from spacy_keyness.analyses.freq.analysis import freq as freq
    from spacy_keyness.analyses.index.analysis import cache as cache
    from spacy_keyness.analyses.index.analysis import index as index
    from spacy_keyness.analyses.index.analysis import info as info
    from spacy_keyness.analyses.keywords.analysis import keywords as keywords
    from spacy_keyness.analyses.kwic.analysis import kwic as kwic
    from spacy_keyness.analyses.profile.analysis import profile as profile
    from spacy_keyness.analyses.tag.analysis import tag as tag
    from spacy_keyness.analyses.trend.analysis import trend as trend
    from spacy_keyness.corpus.corpus import Corpus as Corpus
    from spacy_keyness.errors import InputError as InputError
    from spacy_keyness.errors import KeynessError as KeynessError
    from spacy_keyness.errors import MissingModelError as MissingModelError
    from spacy_keyness.errors import OptionError as OptionError
    from spacy_keyness.output.result import Result as Result
    from spacy_keyness.pipe.highlight import highlight as highlight
    from spacy_keyness.reporting.analysis import report as report

_MODULES = {
    "Corpus": "corpus.corpus",
    "InputError": "errors",
    "KeynessError": "errors",
    "MissingModelError": "errors",
    "OptionError": "errors",
    "Result": "output.result",
    "freq": "analyses.freq.analysis",
    "index": "analyses.index.analysis",
    "info": "analyses.index.analysis",
    "cache": "analyses.index.analysis",
    "tag": "analyses.tag.analysis",
    "collocations": "analyses.collocations.analysis",
    "collocates": "analyses.collocates.analysis",
    "context": "analyses.context.analysis",
    "kwic": "analyses.kwic.analysis",
    "trend": "analyses.trend.analysis",
    "profile": "analyses.profile.analysis",
    "report": "reporting.analysis",
    "highlight": "pipe.highlight",
    "keywords": "analyses.keywords.analysis",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module(f"{__name__}.version").VERSION
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
