"""English clitics, which spaCy splits off and other tools' word lists keep or cut elsewhere."""

import re

CLITIC_PIECE = "ca|wo|ai|sha|gon|na|ta|nt|ve|ll|re|s|t|d|m"
"""What is left of *can't*, *gonna* or *we've* by one tokenizer or another."""
NEGATED_AUXILIARY = (
    "(?:do|does|did|is|are|was|were|has|have|had|would|could|should|must|need|ai|sha)n"
)
"""What a tokenizer that cuts at the apostrophe leaves of *isn't*."""

ALWAYS_SPLIT = {
    "ca": "al als del dels pel pels",
    "en": "aint arent cannot cant couldnt didnt doesnt dont gonna gotta hasnt havent hes id im ima "
    "isnt ive shes shouldnt thats theres theyre wasnt wed whats whos wont wouldnt yall youll youre "
    "youve",
    "es": "pal",
    "fi": "ehkei ellei elleivät ellemme ellen ellet ettei etteivät ettemme etten ettet ettette "
    "jollei jollet jottei kosken kosket miksei mikseivät miksen mikset muttei mutteivät mutten "
    "muttet vaikkei vaikkeivät vaikken vaikket",
    "sv": "hörru",
}
"""The words of general language that no text has, since spaCy makes two of each."""

_CLITICS = ("n't", "'s", "'re", "'ve", "'ll", "'d", "'m")
_ENDS_IN_CLITIC = re.compile(f"(.*\\w)({'|'.join(_CLITICS)})", re.IGNORECASE)
_FUSED = {"cannot": ["can", "not"], "gonna": ["gon", "na"], "gotta": ["got", "ta"]}
_ELIDED = re.compile(
    r"((?:[cdjlmnst]|qu|un|dell|all|nell|sull|dall|jusqu|lorsqu|puisqu)')(\w.*)", re.I
)


def split_clitics(form: str, lang: str) -> list[str]:
    """A listed form as the words that spaCy makes of it: *isn't* is *is* and *n't*."""
    if lang in ("fr", "it", "ca"):
        elided = _ELIDED.fullmatch(form) if "'" in form else None
        return list(elided.groups()) if elided else [form]
    if lang != "en":
        return [form]
    if "'" not in form:
        return _FUSED.get(form, [form])
    parts = _ENDS_IN_CLITIC.fullmatch(form)
    return [*split_clitics(parts[1], lang), parts[2]] if parts else [form]


def joined_forms(word: str) -> list[str]:
    """The forms in which a list that keeps clitics may hold this English word."""
    fused = [form for form, parts in _FUSED.items() if word in parts]
    return [word, *(word + clitic for clitic in _CLITICS), *fused]
