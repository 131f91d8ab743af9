"""The "keyness" factory.

spaCy imports this module whenever it makes any pipeline. So it claims no extension, and imports
nothing but the declarations of its settings.
"""

import inspect
from typing import Any

from spacy.language import Language

from spacy_keyness.pipe.options import FACTORY, ComponentOptions


def make_keyness(nlp: Language, name: str, **settings: Any) -> Any:
    from spacy_keyness.pipe.keyness import Keyness

    return Keyness(nlp, name, ComponentOptions(**settings))


# spaCy takes the settings from the signature. They have no types there, since our errors say more.
_NAMES = ("nlp", "name", *ComponentOptions.declared)
_PARAMETERS = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in _NAMES]
make_keyness.__signature__ = inspect.Signature(_PARAMETERS)  # type: ignore[attr-defined]
Language.factory(
    FACTORY,
    default_config=ComponentOptions().values(),
    assigns=["doc.spans", "doc._.keyness_data"],
    requires=["token.pos", "token.lemma"],
    func=make_keyness,
)
