"""What differs from language to language. A new preset is one entry here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from spacy_keyness.options import TAGGING, Options, option

UPOS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
"""The parts of speech that all languages share."""

UNKNOWN = "xx"
"""spaCy's code for no language in particular."""


@dataclass(frozen=True)
class Preset:
    name: str
    patterns: tuple[str, ...]
    telltales: str = ""
    """Very common words that hardly occur in the other languages here."""
    to_be: str = ""
    """The lemma of that verb, and its commonest form."""

    @property
    def commonest(self) -> str:
        """A word that any list of the most frequent words has; empty if none is known."""
        return self.telltales.partition(" ")[0]


_SAVOY = ("JJ NN", "NN NN", "NN NN NN", "JJ JJ NN", "JJ NN NN", "NN IN NN")
# These write compounds as one word, so two nouns in a row are a phrase only as a name.
_GERMANIC = ("JJ NN", "JJ JJ NN", "NN PROPN", "NN PROPN PROPN", "NN IN NN")
_ROMANCE = ("NN JJ", "JJ NN", "NN NN", "NN IN NN", "NN JJ JJ", "JJ NN JJ")

LANGUAGES = {
    "en": Preset("English", _SAVOY, "the and that with this you it have for be", "be is"),
    "de": Preset("German", _GERMANIC, "der und das nicht ist ich mit sich ein auf", "sein ist"),
    "fr": Preset("French", _ROMANCE, "les et est une dans pour qui pas au sur", "être est"),
    "es": Preset("Spanish", _ROMANCE, "el los las y es pero sus muy fue hay", "ser es"),
    "it": Preset("Italian", _ROMANCE, "di che della per non è gli sono nel delle", "essere è"),
    "pt": Preset("Portuguese", _ROMANCE, "não uma com os em ao dos é um foi", "ser é"),
    "nl": Preset("Dutch", _GERMANIC, "het een van niet dat zijn voor op ik ook", "zijn is"),
}
_GENERAL = Preset("any language", ("JJ NN", "NN JJ", "NN NN", "NN NN NN", "NN IN NN"))

_LEAST_TELLTALES = 10
_LEAST_SHARE = 0.04
_LEAST_LEAD = 3


def language(code: str) -> Preset:
    return LANGUAGES.get(code, _GENERAL)


def special_capitals(code: str) -> dict[str, str]:
    """The letters that the language lower-cases in its own way."""
    return {"İ": "i", "I": "ı"} if code in ("tr", "az") else {}


def lowering(code: str) -> Callable[[str], str]:
    table = str.maketrans(special_capitals(code))
    return (lambda text: text.translate(table).lower()) if table else str.lower


def guess_language(counts: Mapping[str, int]) -> str:
    """The language of these lower-cased words, where it is plain; otherwise UNKNOWN."""
    (best, code), (second, _), *_ = sorted(
        (
            (sum(counts.get(word, 0) for word in known.telltales.split()), code)
            for code, known in LANGUAGES.items()
        ),
        reverse=True,
    )
    needed = max(_LEAST_TELLTALES, _LEAST_SHARE * sum(counts.values()), _LEAST_LEAD * second)
    return code if best >= needed else UNKNOWN


class LanguageOption(Options, panel=TAGGING):
    lang: str | None = option(
        "A language: its small pipeline, or else its tokenizer alone.", "CODE", default=None
    )
