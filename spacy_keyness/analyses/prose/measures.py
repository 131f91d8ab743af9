"""The measures of keyness and association, with their settings and sources."""

from spacy_keyness.analyses.prose.grammar import cited, confidence, number_text
from spacy_keyness.analyses.prose.texts import About
from spacy_keyness.output.names import file_name
from spacy_keyness.stats.association import ASSOCIATIONS
from spacy_keyness.stats.measures import MEASURES

SAVOY = "Savoy 2010"
FALSE_DISCOVERIES = "Benjamini and Hochberg 1995"

_KEYNESS_SOURCES = {"g2_ucrel": "Rayson and Garside 2000", "z": SAVOY}
_ASSOCIATION_SOURCES = {
    "g2": MEASURES["g2"].source,
    "t": "Church et al. 1991",
    "z": "Berry-Rogghe 1973",
    "mi": MEASURES["mi"].source,
    "mi3": "Daille 1994",
    "npmi": "Bouma 2009",
    "log_dice": "Rychlý 2008",
    "delta_p": "Gries 2013",
    "delta_p_reverse": "Gries 2013",
}
_PROPER_NAMES = ("Bayes", "Fightin", "Fisher", "Z ")


def _in_a_sentence(label: str) -> str:
    is_plain = label[1:2].islower() and not label.startswith(_PROPER_NAMES)
    return label[0].lower() + label[1:] if is_plain else label


def association(name: str) -> str:
    return cited(_in_a_sentence(ASSOCIATIONS[name].label), _ASSOCIATION_SOURCES.get(name))


def keyness(name: str, settings: About) -> str:
    """The measure, and whichever of the settings it heeds."""
    measure = MEASURES[name]
    text = cited(_in_a_sentence(measure.label), measure.source or _KEYNESS_SOURCES.get(name))
    if name == "chi2":
        return f"{text}, {'with' if settings.get('yates') else 'without'} Yates' correction"
    if name == "simple_maths":
        smoothing = number_text(settings.get("smoothing", 1))
        return f"{text}, with a smoothing constant of {smoothing} per million"
    if name == "lrc":
        return f"{text}, at a Bonferroni-corrected {confidence(settings['alpha'])} level"
    if measure.uses_prior:
        background, size = settings.get("background"), settings.get("prior_size")
        prior = file_name(background) if background else "both sides together"
        scaled = f", rescaled to {number_text(size)} words" if size else ""
        return f"{text}, with the frequencies of {prior} as the prior{scaled}"
    return text
