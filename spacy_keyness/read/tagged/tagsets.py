"""Fine tags to universal parts of speech. A new tagset is one entry in TAGSETS."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from spacy_keyness.text.languages import UPOS

LEAST_COVERAGE = 0.9
"""Real files have a few tags of their own beside those of their tagset."""
_MARKS = frozenset(".,。，")
_SUBORDINATORS = re.compile(
    "that|because|if|whether|although|though|while|whilst|unless|whereas|so"
)
_BE = re.compile("be|am|is|are|was|were|been|being|'s|'re|'m")


@dataclass(frozen=True, eq=False)
class Tagset:
    rules: Mapping[str, str]
    """For each part of speech, a pattern for its tags. The first that fits counts."""
    base: Callable[[str], str] = str.upper
    """Takes off what a tag says besides the word class."""
    table: Mapping[str, str] = field(default_factory=dict)
    """A user's own tags."""
    penn_like: bool = False
    """Whether IN covers conjunctions too, and TO the preposition too."""

    def pos(self, tag: str, word: str = "") -> str | None:
        """None for a tag that is not of this set."""
        pos = _pos_of(self, tag)
        if self.penn_like and pos == "ADP" and _SUBORDINATORS.fullmatch(word.lower()):
            return "SCONJ"
        if self.penn_like and pos == "VERB" and _BE.fullmatch(word.lower()):
            return "AUX"
        return pos


@lru_cache(maxsize=20_000)
def _pos_of(tagset: Tagset, tag: str) -> str | None:
    if tag in tagset.table:
        return tagset.table[tag]
    base = tagset.base(tag)
    for pos, pattern in tagset.rules.items():
        if re.fullmatch(pattern, base):
            return pos
    return None if any(map(str.isalnum, tag)) else "PUNCT"


def _brown_base(tag: str) -> str:
    # Titles, headlines, citations and foreign words; then contractions, negation and genitives.
    plain = re.sub(r"^FW-|-(?:TL|HL|NC)", "", tag.upper())
    return re.sub(r"(?<=[A-Z])(?:\+.*|\*|\$+)+$", "", plain)


def _without_ditto(tag: str) -> str:
    # Ditto tags number the words of one unit (II31 II32 II33); @ and % mark rare readings.
    return re.sub(r"(?:2[12]|3[1-3]|4[1-4]|5[1-5])?[@%]?$", "", tag)


def _claws7_base(tag: str) -> str:
    # Of several tags, as in COCA's vvd_vvn, the first is the likeliest.
    return _without_ditto(tag.upper().split("_")[0])


def _susanne_base(tag: str) -> str:
    return re.sub(r"(?<=[A-Z\d])[a-z]+\d?$", "", _without_ditto(tag))


_PENN = {
    "NOUN": "NNS?",
    "PROPN": "NNPS?",
    "ADJ": "JJ[RS]?|AFX",
    "ADP": "IN|RP",
    "ADV": "RB[RS]?|WRB",
    "VERB": "VB[DGNPZ]?",
    "AUX": "MD",
    "DET": "DT|PDT|WDT",
    "PRON": r"PRP\$?|WP\$?|EX",
    "CCONJ": "CC",
    "NUM": "CD",
    "PART": "TO|POS",
    "INTJ": "UH",
    "SYM": r"SYM|\$|#",
    "PUNCT": "-[LR][RSC]B-|HYPH|NFP",
    "X": "FW|LS|ADD|GW|XX",
}
_TREETAGGER = _PENN | {
    "PROPN": "NPS?Z?",
    "NUM": "CDZ?",
    "PART": "TO|POS|Z",
    "VERB": "V[BHVD][DGNPZ]?",
    "PRON": r"PPZ?|PP\$|WP\$?|EX",
    "NOUN": "NNS?Z?",
    "SCONJ": "IN/THAT",
    "PUNCT": "SENT",
}
_CLAWS7 = {
    "PROPN": "NP[12]?|NP[DM][12]?",
    "NOUN": "ND1|NN[12]?|NN[ABJLOSTU][12A]?",
    "ADJ": "JJ[RT]?|JK|JA|JB[RT]?|MD|DA[12RT]?|DA2[RT]",
    "ADP": "I[FIOW]|ICS|RP|RPK",
    "PART": "TO|XX|G[EG]",
    "ADV": "RA|REX|R[GR](?:QV?|[RTA])?|RL|RT|BCL|BCS|BTO|LE",
    "AUX": "VB(?:[0GIMNRZ]|D[RZ])|VMK?",
    "VERB": "V[DHV](?:[0DGINZ]|[GN]K)",
    "DET": r"AT1?|DB2?|DD[12]?|DDQ(?:GE|V|\$)?",
    "PRON": r"APP(?:GE?|\$)|EX|PN1?|PNQ[OSV]{1,2}|PNX1|PP(?:GE?|H1|[HI][OS][12]|X[12]|Y)",
    "CCONJ": "CCB?",
    "SCONJ": "CS[ANTW]?|CF",
    "NUM": "MC[12]?|MCGE|MCMC|MF",
    "INTJ": "UH",
    "PUNCT": "Y[A-Z]{1,3}",
    "X": "F[ABOUW]|ZZ[12]|NULL",
}

TAGSETS: Mapping[str, Tagset] = {
    "upos": Tagset({pos: pos for pos in UPOS} | {"CCONJ": "C?CONJ", "PART": "PART|PRT"}),
    "penn": Tagset(_PENN, lambda tag: tag.upper().split("|")[0], penn_like=True),
    "treetagger": Tagset(_TREETAGGER, penn_like=True),
    "brown": Tagset(
        {
            "NOUN": "NNS?|NRS?",
            "PROPN": "NPS?",
            "ADJ": "JJ[RST]?|OD|AP",
            "ADP": "IN|RP",
            "ADV": "RB[RT]?|RN|QLP?|WRB|WQL",
            "AUX": "BE(?:DZ?|[GMNRZ])?|MD",
            "VERB": "VB[DGNZ]?|DO[DZ]?|HV[DGNZ]?",
            "DET": "AT|AB[LNX]|DT[ISX]?|WDT",
            "PRON": "PN|PP(?:LS?|O|SS?)?|WP[OS]?|EX",
            "CCONJ": "CC",
            "SCONJ": "CS",
            "NUM": "CD",
            "PART": r"TO|\*",
            "INTJ": "UH",
            "PUNCT": r"\W+",
            "X": "NIL|FW",
        },
        _brown_base,
    ),
    "claws7": Tagset(_CLAWS7, _claws7_base),
    "claws5": Tagset(
        {
            "NOUN": "NN[012]",
            "PROPN": "NP0",
            "ADJ": "AJ[0CS]|ORD",
            "ADP": "PR[FP]|AVP",
            "ADV": "AV[0Q]",
            "AUX": "VB[BDGINZ]|VM0",
            "VERB": "V[DHV][BDGINZ]",
            "DET": "AT0|DT[0Q]",
            "PRON": "PN[IPQX]|DPS|EX0",
            "CCONJ": "CJC",
            "SCONJ": "CJ[ST]",
            "NUM": "CRD",
            "PART": "TO0|XX0|POS",
            "INTJ": "ITJ",
            "PUNCT": "PU[LNQR]|SENT",
            "X": "UNC|ZZ0",
        },
        # Of two tags, as in NN1-VVB, the first is the likelier.
        lambda tag: tag.upper().split("-")[0],
    ),
    "susanne": Tagset(_CLAWS7, _susanne_base),
    "stts": Tagset(
        {
            "NOUN": "NN",
            "PROPN": "NE|NNE",
            "ADJ": "ADJ[AD]",
            "ADP": "APPR|APPRART|APPO|APZR|PTKVZ",
            "ADV": "ADV|ADVART|PAV|PROAV|PWAV|PTK(?:IFG|MA|MWL)",
            "AUX": "V[AM](?:FIN|IMP|INF|PP|PPER)",
            "VERB": "VV(?:FIN|IMP|INF|IZU|PP|PPER)",
            "DET": "ART|P(?:D|I|ID|POS|REL|W)AT",
            "PRON": "P(?:DS|IS|PER|PERPPER|POSS|RELS|RF|WS)",
            "CCONJ": "KON|KOKOM",
            "SCONJ": "KOU[IS]|KOUSPPER",
            "NUM": "CARD",
            "PART": "PTK(?:A|ANT|NEG|ZU)",
            "INTJ": "ITJ|ONO|DM",
            "SYM": "EMO(?:ASC|IMG)",
            "X": "FM|XY|TRUNC|URL|EML|HST|ADR|AKW",
        }
    ),
    "suc": Tagset(
        {
            "NOUN": "NN",
            "PROPN": "PM",
            "ADJ": "JJ|PC|RO",
            "ADP": "PP|PL",
            "ADV": "AB|HA",
            "VERB": "VB",
            "DET": "DT|HD",
            "PRON": "PN|PS|HP|HS",
            "CCONJ": "KN",
            "SCONJ": "SN",
            "NUM": "RG",
            "PART": "IE",
            "INTJ": "IN",
            "PUNCT": "MAD|MID|PAD",
            "X": "UO",
        },
        # Features follow, as in NN.UTR.SIN.IND.NOM.
        lambda tag: tag.upper().split(".")[0],
    ),
    "tdt": Tagset(
        {
            "NOUN": "N",
            "ADJ": "A",
            "ADP": "Adp",
            "ADV": "Adv",
            "VERB": "V",
            "PRON": "Pron",
            "CCONJ": "C",
            "NUM": "Num",
            "INTJ": "Interj",
            "SYM": "Symb",
            "PUNCT": "Punct",
            "X": "Foreign",
        },
        str.capitalize,
    ),
}


def coverage(tagset: Tagset, tags: Mapping[str, int]) -> float:
    """The share of the tokens whose tag is in the set. Punctuation marks are in every set."""
    telling = {tag: count for tag, count in tags.items() if any(map(str.isalnum, tag))}
    known = sum(count for tag, count in telling.items() if tagset.pos(tag))
    return known / (sum(telling.values()) or 1)


def best_tagset(tags: Mapping[str, int], favourite: str | None = None) -> tuple[str, float]:
    """The tagset that covers most tokens, and its coverage. A tie goes to `favourite`."""
    commonest = dict(sorted(tags.items(), key=lambda item: -item[1])[:500])
    shares = {}
    for name in [favourite, *TAGSETS] if favourite else TAGSETS:
        shares[name] = coverage(TAGSETS[name], commonest)
        if shares[name] == 1:
            break
    return max(shares.items(), key=lambda item: item[1])


def are_tags(words: Sequence[str], tags: Sequence[str]) -> bool:
    """Whether these are running text's: a known tagset's, or on a full stop or a comma too.

    Failing that, tags in capitals will do where a word comes twice with the same one.
    """
    if any(" " in tag for tag in tags) or not any(tag[:1].isalpha() for tag in tags):
        return False
    if len(tags) > 1 and best_tagset(Counter(tags))[1] >= LEAST_COVERAGE:
        return True
    if any(" " in word for word in words):
        return False
    pairs = set(zip(words, tags, strict=True))
    if any(word in _MARKS for word, _ in pairs):
        return any(word.isalpha() for word, _ in pairs)
    in_capitals = all(tag[:2].isupper() for word, tag in pairs if word.isalpha())
    has_words = any(word.isalpha() and word.islower() for word in words)
    return in_capitals and has_words and len(pairs) < len(words)
