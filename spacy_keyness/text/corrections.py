"""Mends the lemmas that spaCy's pipelines often get wrong."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from operator import itemgetter

import numpy as np

from spacy_keyness.text.guessing import guess_language
from spacy_keyness.text.tokens import Tokens, TokenType

# An entry is form>lemma, or a form alone that is its own lemma. After a slash, it applies only to
# those universal POS. The key is the word as written, so that taxis are still cabs.
_TABLES = {
    "en": """
    taxes>tax taxis>taxi
    bases/NOUN>base leaves/NOUN>leaf masses>mass marches>march uses>use ashes>ash
    crosses>cross lenses>lens soles>sole comics>comic cargoes>cargo monies>money
    calamities>calamity inequities>inequity sales>sale ads>ad skies>sky fantasies>fantasy fixes>fix
    mixes>mix quizzes>quiz lives/NOUN>life wives>wife housewives>housewife midwives>midwife
    thieves>thief shelves/NOUN>shelf halves/NOUN>half calves/NOUN>calf analyses/NOUN>analysis
    diagnoses/NOUN>diagnosis crises>crisis theses>thesis hypotheses>hypothesis indices>index
    matrices>matrix

    data media graffiti stamina news series species chaos bias lens canvas atlas alias cosmos
    asbestos diabetes rabies measles molasses kudos means/NOUN thanks/NOUN goods odds riches
    clothes scissors headquarters barracks crossroads outskirts whereabouts auspices arrears
    annals proceeds/NOUN americas indies wales earnings savings financials remains/NOUN morals
    basics corps blues pants/NOUN pajamas goggles genitals italics biceps gallows shambles/NOUN

    politics economics ethics physics mathematics electronics logistics genetics athletics
    analytics gymnastics aesthetics optics robotics linguistics semantics pediatrics forensics
    geopolitics dynamics thermodynamics demographics ceramics diagnostics therapeutics acoustics
    aeronautics obstetrics

    installed>install installing>install enrolled>enroll enrolling>enroll fulfilled>fulfill
    fulfilling>fulfill distilled>distill singing>sing swinging>swing remedied>remedy gutted>gut
    texted>text texting>text blogging>blog spamming>spam prepping>prep babysitting>babysit
    diminishes>diminish multiplies>multiply need speed seed feed bleed heed shred succeed
    proceed exceed bring sing ring spring swing sting cling

    pending ongoing outstanding upcoming forthcoming hardworking lifesaving groundbreaking
    heartbreaking breathtaking thoroughgoing everlasting notwithstanding decisionmaking
    shipbuilding storytelling crowdfunding fracking unwilling unavailing unyielding unceasing
    untiring unforgiving

    skilled talented beloved renowned ashamed kindred indebted outdated disinterested farsighted
    underfunded unlimited unprecedented unexpected unemployed unrelated unwanted unchanged
    unfinished unused unauthorized undocumented uncontrolled uncensored unsurpassed unhampered
    unaddressed unimpaired unanswered unfounded untouched unnoticed unaffected

    better/ADJ>good best/ADJ>good further farthest>far elder inner northwest manifest

    is>be 've>have ve/AUX,VERB>have m/AUX,VERB>be s/AUX,VERB>be 's/PRON>we 'em>they
    """,
    "de": """
    mich>ich mir>ich dich>du dir>du uns>wir euch>ihr was daten/NOUN>Daten medien/NOUN>Medien
    """,
}
# The German pipelines give this lemma to punctuation, and to words that they take for it.
_NO_LEMMA = "--"


def _parse(table: str) -> dict[str, tuple[list[str], str]]:
    """For each form, the parts of speech that it is limited to, if any, and its lemma."""
    entries = {}
    for entry in table.split():
        key, _, lemma = entry.partition(">")
        form, _, pos = key.partition("/")
        entries[form] = (pos.split(",") if pos else [], lemma or form)
    return entries


_CORRECTIONS = {lang: _parse(table) for lang, table in _TABLES.items()}


def listed_lemma(form: str, lang: str) -> str | None:
    """The lemma that the table gives a lower-case form, as a noun or whatever it is."""
    pos, lemma = _CORRECTIONS.get(lang, {}).get(form, ((), None))
    return lemma if not pos or pos[0] in ("NOUN", "ADJ") else None


def correct_lemmas(types: Sequence[TokenType], lang: str) -> Sequence[TokenType]:
    """The same types in the same order. Names, and tokens without a lemma, stay as they are."""
    corrections = _CORRECTIONS.get(lang, {})
    corrected = list(types)
    for number, (text, lemma, pos, tag) in compress(enumerate(types), map(itemgetter(1), types)):
        entry = corrections.get(text.lower())
        is_name = pos == "PROPN" and not text.islower()
        if entry and lemma and not is_name and (not entry[0] or pos in entry[0]):
            corrected[number] = (text, entry[1], pos, tag)
        elif lemma == _NO_LEMMA:
            corrected[number] = (text, text, pos, tag)
    return corrected


class Corrector:
    """For batches that may not say what language they are in, as those of a DocBin do not."""

    def __init__(self) -> None:
        self._words: Counter[str] = Counter()

    def corrected(self, tokens: Tokens, lang: str | None) -> Tokens:
        """Without `lang`, by the language that the words so far show, if they show one."""
        if lang is None:
            for (text, *_), count in zip(tokens.types, np.bincount(tokens.ids), strict=False):
                if text.isalpha():
                    self._words[text.lower()] += int(count)
            lang = guess_language(self._words)
        return replace(tokens, types=correct_lemmas(tokens.types, lang))
