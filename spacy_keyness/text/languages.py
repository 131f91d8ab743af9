"""What differs from language to language. A new preset is one entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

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
    commonest: str = ""
    """A word that any list of the most frequent words has."""
    to_be: str = ""
    """The lemma of that verb, and its commonest form."""
    noun_phrases: tuple[str, ...] = ("JJ|NN* NN",)
    """What `keyphrase` and `termhood` rank."""
    links: str = ""
    """The prepositions and articles that those may hold."""
    joins_compounds: bool = False


_SAVOY = ("JJ NN", "NN NN", "NN NN NN", "JJ JJ NN", "JJ NN NN", "NN IN NN")
# These write compounds as one word, so two nouns in a row are a phrase only as a name.
_GERMANIC = ("JJ NN", "JJ JJ NN", "NN PROPN", "NN PROPN PROPN", "NN IN NN")
_ROMANCE = ("NN JJ", "JJ NN", "NN NN", "NN IN NN", "NN JJ JJ", "JJ NN JJ")
_NAMED = ("JJ* NOUN", "JJ* PROPN+")
_LINKED = ("JJ* NN JJ|NN*", "JJ* NN JJ|NN* IN DET? JJ* NN JJ|NN*")
_DI = "di d' del dello della dell' dei degli delle"
_NEGATIONS = {
    "en": "not n't nt no never nor neither none nobody nothing nowhere without "
    "cannot hardly scarcely barely",
    "de": "nicht nichts nie niemals niemand nirgends nirgendwo weder ohne kaum "
    "kein keine keinem keinen keiner keines",
    "fr": "ne n' pas non ni jamais rien personne aucun aucune nul nulle guère sans",
    "es": "no ni nunca jamás tampoco nada nadie ningún ninguno ninguna sin",
    "it": "non no né mai niente nulla nessun nessuno nessuna neanche nemmeno neppure senza",
    "pt": "não nem nunca jamais tampouco nada ninguém nenhum nenhuma sem",
    "nl": "niet geen nooit niets niks niemand nergens noch zonder nauwelijks",
    # Forms are listed where the lemma has lost the negation, as Croatian *nije* is *biti*.
    "ca": "no ni mai tampoc ningú sense",
    "da": "ikke aldrig ingen intet ingenting hverken næppe uden",
    "el": "δεν μην μη όχι ούτε χωρίς",
    "fi": "ei ilman",
    "hr": "ne ni niti nikad nikada nikako nigdje ništa nitko nikakav bez "
    "nisam nisi nije nismo niste nisu neću nećeš neće nećemo nećete",
    "ja": "ない ず ぬ",
    "ko": "안 못 않 않다 않고 않는 않은 않을 않으면 않는다 않았다 않습니다 않았습니다",
    "lt": "ne nei niekas niekada niekad niekur joks be nėra",
    "mk": "не ниту ништо никој никогаш без",
    "nb": "ikke aldri ingen intet ingenting verken hverken neppe uten",
    "pl": "nie ani nigdy nigdzie nic nikt żaden bez",
    "ro": "nu n- nici niciodată nicăieri nimic nimeni niciun nicio fără",
    "ru": "не ни никогда нигде никто ничто ничего никакой без",
    "sl": "ne niti nikoli nikjer nič nihče noben brez nisem nisi ni nisva nista nismo niste niso "
    "nimam nimaš nima nimamo nimate nimajo nočem nočeš noče nočemo nočete nočejo",
    "sv": "inte ej icke aldrig ingen inget inga ingenting varken knappast ingalunda",
    "uk": "не ні ані ніколи ніде ніяк ніхто ніщо жодний жоден ніякий без",
    "zh": "不 未 没 没有 别 无 不会 不是 不能 未能 不可 不得 不应 不愿 不想 从未 从不 并非 沒 沒有",
}
_HOMOGRAPHS = {"be", "ei", "nu", "sense"}
"""Common words of another language."""

LANGUAGES = {
    "en": Preset("English", _SAVOY, "the", "be is"),
    "de": Preset("German", _GERMANIC, "der", "sein ist", _NAMED, joins_compounds=True),
    "fr": Preset("French", _ROMANCE, "les", "être est", _LINKED, "de d' du des le la l' les"),
    "es": Preset("Spanish", _ROMANCE, "el", "ser es", _LINKED, "de del el la los las"),
    "it": Preset("Italian", _ROMANCE, "di", "essere è", _LINKED, _DI),
    "pt": Preset("Portuguese", _ROMANCE, "não", "ser é", _LINKED, "de do da dos das"),
    "nl": Preset("Dutch", _GERMANIC, "het", "zijn is", _NAMED, joins_compounds=True),
}
_ANY_ORDER = ("JJ NN", "NN JJ", "NN NN", "NN NN NN", "NN IN NN")
_GENERAL = Preset("any language", _ANY_ORDER, noun_phrases=("JJ* NN JJ|NN*",))


def language(code: str) -> Preset:
    return LANGUAGES.get(code, _GENERAL)


def negations(code: str) -> list[str]:
    """Text of no known language may have any language's."""
    if code == UNKNOWN:
        return [word for word in " ".join(_NEGATIONS.values()).split() if word not in _HOMOGRAPHS]
    return _NEGATIONS.get("nb" if code == "no" else code, "").split()


def prefixes_particles(code: str) -> bool:
    return code in ("de", "nl")


def particle_verb(verb: str, particle: str, code: str) -> str:
    """*give up*, but *abschieben*."""
    return particle + verb if prefixes_particles(code) else f"{verb} {particle}"


def direction(code: str) -> str:
    return "rtl" if code in ("ar", "fa", "he", "ur") else "ltr"


def without_region(lang: str) -> str:
    """`pt` for `pt-BR` or `PT_br`."""
    return lang.lower().replace("_", "-").partition("-")[0]


def special_capitals(code: str) -> dict[str, str]:
    """The letters that the language lower-cases in its own way."""
    return {"İ": "i", "I": "ı"} if code in ("tr", "az") else {}


@cache
def lowering(code: str) -> Callable[[str], str]:
    table = str.maketrans(special_capitals(code))
    return (lambda text: text.translate(table).lower()) if table else str.lower


class LanguageOption(Options, panel=TAGGING):
    lang: str | None = option(
        "A language: its small pipeline, or else its tokenizer alone.", "CODE", default=None
    )
