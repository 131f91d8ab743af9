"""What the labels of trees mean, and the few words and tags that the rules must know."""

from collections.abc import Collection, Sequence
from enum import IntEnum, IntFlag, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.arrays import Mask
from spacy_keyness.text.languages import negations
from spacy_keyness.text.tokens import PIECE, WORD


class Role(IntEnum):
    """What a word is to its head."""

    NONE = 0
    SUBJECT = auto()
    PASSIVE_SUBJECT = auto()
    CLAUSAL_SUBJECT = auto()
    EXPLETIVE = auto()
    AGENT = auto()
    OBJECT = auto()
    INDIRECT_OBJECT = auto()
    OBLIQUE = auto()
    PREDICATE = auto()
    OPEN_CLAUSE = auto()
    CLAUSE = auto()
    ADVERBIAL_CLAUSE = auto()
    RELATIVE_CLAUSE = auto()
    NOUN_CLAUSE = auto()
    ADJECTIVE = auto()
    COMPOUND = auto()
    NOMINAL = auto()
    POSSESSOR = auto()
    APPOSITION = auto()
    ADVERB = auto()
    DETERMINER = auto()
    CONJUNCT = auto()
    CONJUNCTION = auto()
    CASE = auto()
    MARKER = auto()
    AUXILIARY = auto()
    PASSIVE_AUXILIARY = auto()
    COPULA = auto()
    PARTICLE = auto()
    REFLEXIVE = auto()
    # These are gone once content words are the heads.
    NEGATION = auto()
    OF_PREPOSITION = auto()
    KERNEL = auto()
    COORDINATOR = auto()
    VERBAL = auto()


# spaCy's English labels, TIGER's and those of Universal Dependencies. Only TIGER's `cc`, a
# comparison, means something else in another scheme, and there it does no harm.
_LABELS = {
    Role.SUBJECT: "nsubj sb",
    Role.PASSIVE_SUBJECT: "nsubjpass nsubj:pass",
    Role.CLAUSAL_SUBJECT: "csubj csubjpass nsubj:outer nsubj:caus expl:subj expl:impers ep",
    Role.EXPLETIVE: "expl",
    Role.AGENT: "agent sbp obl:agent obj:agent",
    Role.OBJECT: "dobj oa oa2 og obj",
    Role.INDIRECT_OBJECT: "dative da iobj obl:arg",
    Role.OBLIQUE: "prep mnr op pg cvc obl",
    Role.PREDICATE: "acomp attr oprd pd",
    Role.OPEN_CLAUSE: "xcomp",
    Role.CLAUSE: "ccomp",
    Role.ADVERBIAL_CLAUSE: "advcl",
    Role.RELATIVE_CLAUSE: "relcl rc acl:relcl",
    Role.NOUN_CLAUSE: "acl",
    Role.ADJECTIVE: "amod",
    Role.COMPOUND: "compound",
    Role.NOMINAL: "nmod",
    Role.POSSESSOR: "poss ag nmod:poss det:poss",
    Role.APPOSITION: "appos app",
    Role.ADVERB: "advmod mo",
    Role.NEGATION: "neg ng advmod:neg aux:neg",
    Role.DETERMINER: "det",
    Role.CONJUNCT: "conj cj",
    Role.CONJUNCTION: "cc preconj",
    Role.CASE: "case",
    Role.MARKER: "mark cp pm",
    Role.AUXILIARY: "aux",
    Role.PASSIVE_AUXILIARY: "auxpass aux:pass expl:pass",
    Role.COPULA: "cop",
    Role.PARTICLE: "prt svp compound:prt",
    Role.REFLEXIVE: "expl:pv",
    Role.OF_PREPOSITION: "pobj pcomp",
    Role.KERNEL: "nk",
    Role.COORDINATOR: "cd",
    Role.VERBAL: "oc",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split()}


def roles_of(labels: Sequence[str]) -> NDArray[np.uint8]:
    """A subtype that is not listed, such as `obl:mod`, is as its type."""
    lowered = map(str.lower, labels)
    return np.array([_ROLES.get(it, _ROLES.get(it.split(":")[0], 0)) for it in lowered], np.uint8)


class Is(IntFlag):
    """What a type may be."""

    WORD = auto()
    PIECE = auto()
    NOUN = auto()
    NAME = auto()
    PRONOUN = auto()
    REFLEXIVE = auto()
    NUMBER = auto()
    VERB = auto()
    AUXILIARY = auto()
    ADJECTIVE = auto()
    ADVERB = auto()
    PREPOSITION = auto()
    DETERMINER = auto()
    PAST_PARTICIPLE = auto()
    GERUND = auto()
    FINITE = auto()
    POSSESSIVE = auto()
    RELATIVE = auto()
    BE = auto()
    WERDEN = auto()
    ZU = auto()
    """The German infinitive's marker, or an infinitive that holds it."""
    PARTICLE = auto()
    """After a verb it is that verb's particle, even if it is labelled an adverb."""
    NEGATION = auto()
    FUSED = auto()
    """Its form has a negation that its lemma lacks: Slovene *nima* is *imeti*."""
    ONLY = auto()
    """After a negation, it undoes it."""
    LONGER = auto()
    """It hands its negation to its head."""
    OR = auto()
    """A negation reaches across it."""
    SHEER = auto()
    """Its negation is that of the verb after it: *not going to raise*."""
    CIRCUMSTANCE = auto()
    """It is not the object in *the way we live*."""
    URGING = auto()
    """Its object does what follows: *ask her to go*, but not *use money to buy*."""
    INTRANSITIVE = auto()
    """It has no passive: *he was gone*."""
    SERIAL = auto()
    """It does not share the object in *go and get it*."""


_POS = {
    Is.NOUN: "NOUN PROPN",
    Is.NAME: "PROPN",
    Is.PRONOUN: "PRON",
    Is.NUMBER: "NUM",
    Is.VERB: "VERB AUX",
    Is.AUXILIARY: "AUX",
    Is.ADJECTIVE: "ADJ",
    Is.ADVERB: "ADV",
    Is.PREPOSITION: "ADP",
    Is.DETERMINER: "DET",
}
_TAGS = {
    Is.PAST_PARTICIPLE: "VBN VVPP",
    Is.GERUND: "VBG",
    Is.FINITE: "VBD VBP VBZ VVFIN VAFIN",
    Is.AUXILIARY: "VAFIN VAINF VAPP VMFIN VMINF VMPP",
    Is.POSSESSIVE: "PPOSAT",
    Is.RELATIVE: "PRELS PRELAT",
    Is.REFLEXIVE: "PRF",
    Is.ZU: "PTKZU VVIZU",
    Is.NEGATION: "PTKNEG",
}
REFLEXIVES = "sich se s' si zich sig seg się се"
"""As forms, since Spanish *se* has the lemma *él*. English reflexives are true objects."""
LISTED = {
    "en": {
        Is.RELATIVE: "who whom whose which that what where when why how",
        Is.BE: "be",
        Is.PARTICLE: "about ahead along apart around aside away back down forth forward in off on "
        "out over round through up",
        Is.ONLY: "only just merely simply",
        Is.LONGER: "longer long even yet always",
        Is.OR: "or nor",
        Is.SHEER: "go gon want wanna intend plan seem have need able willing",
        Is.CIRCUMSTANCE: "way time day night week month year moment minute reason place",
        Is.INTRANSITIVE: "arrive become come die disappear fall go happen occur rise",
        Is.SERIAL: "go come try stand sit wait help listen work",
        Is.URGING: "advise allow ask beg cause challenge command compel convince direct empower "
        "enable encourage expect force get have hear help inspire instruct invite keep lead leave "
        "let like make need order permit persuade push remind require see teach tell trust urge "
        "want warn watch",
    },
    "de": {
        Is.RELATIVE: "der die das welcher",
        Is.BE: "sein",
        Is.WERDEN: "werden",
        Is.AUXILIARY: "haben sein werden dürfen können mögen müssen muss muß sollen wollen",
        Is.ONLY: "nur bloß",
        Is.LONGER: "mehr einmal immer",
        Is.OR: "oder noch",
        Is.SHEER: "scheinen brauchen lassen",
        Is.SERIAL: "gehen kommen",
    },
    "fr": {
        Is.RELATIVE: "qui que qu' lequel",
        Is.POSSESSIVE: "mon ton son notre votre leur",
        Is.ONLY: "seulement que qu'",
        Is.OR: "ou ni",
        Is.SHEER: "aller vouloir pouvoir devoir sembler falloir",
    },
    "es": {Is.RELATIVE: "que quien cual", Is.POSSESSIVE: "mi tu su nuestro", Is.ONLY: "solo sólo"},
    "it": {Is.RELATIVE: "che cui quale", Is.ONLY: "solo soltanto"},
    "pt": {Is.RELATIVE: "que quem qual", Is.POSSESSIVE: "meu teu seu nosso", Is.ONLY: "só apenas"},
    "nl": {Is.RELATIVE: "die dat wie", Is.ONLY: "alleen"},
    "ca": {Is.ONLY: "només sols solament"},
    "da": {Is.ONLY: "kun bare blot"},
    "el": {Is.ONLY: "μόνο"},
    "fi": {Is.ONLY: "vain ainoastaan"},
    "hr": {Is.ONLY: "samo"},
    "lt": {Is.ONLY: "tik"},
    "mk": {Is.ONLY: "само"},
    "nb": {Is.ONLY: "bare kun"},
    "pl": {Is.ONLY: "tylko"},
    "ro": {Is.ONLY: "numai doar"},
    "ru": {Is.ONLY: "только"},
    "sl": {Is.ONLY: "samo le"},
    "sv": {Is.ONLY: "bara endast enbart"},
    "uk": {Is.ONLY: "тільки лише"},
}


def traits_of(
    words: Sequence[str],
    pos: Sequence[str],
    tags: Sequence[str],
    texts: Sequence[str],
    kinds: NDArray[Any],
    lang: str,
) -> NDArray[np.uint32]:
    """For each type, the sum of all that it `Is`."""
    traits, negating = np.zeros(len(kinds), np.uint32), " ".join(negations(lang))
    listed = {**LISTED.get(lang, {}), Is.NEGATION: negating}
    distinct = tags.unique() if hasattr(tags, "unique") else set(tags)
    # A fine tag may hold the word's features.
    polar = " ".join([_TAGS[Is.NEGATION], *(tag for tag in distinct if "Polarity=Neg" in tag)])
    forms = {Is.FUSED: negating, Is.REFLEXIVE: REFLEXIVES}
    forms = {trait: in_any_case(it) for trait, it in forms.items()}
    tables = _POS, _TAGS | {Is.NEGATION: polar}, listed, forms
    for values, table in zip((pos, tags, words, texts), tables, strict=True):
        sums: dict[str, int] = {}
        for trait, entries in table.items():
            sums |= {entry: sums.get(entry, 0) | trait.value for entry in entries.split()}
        if len(values):
            traits |= looked_up(values, sums)
    traits[has(traits, Is.NEGATION)] &= ~np.uint32(Is.FUSED)
    traits[has(traits, Is.FUSED)] |= np.uint32(Is.NEGATION)
    # French *pas* is also a step.
    traits[has(traits, Is.NOUN)] &= ~np.uint32(Is.NEGATION | Is.FUSED)
    traits = (traits | np.uint32(Is.WORD)) * (kinds == WORD)
    traits[kinds == PIECE] = Is.PIECE
    return traits


def in_any_case(words: str) -> str:
    return f"{words} {words.title()} {words.upper()}"


def looked_up(values: Any, table: dict[str, int]) -> NDArray[np.uint32]:
    if hasattr(values, "replace_strict"):  # a corpus's column, of perhaps a million types
        return values.replace_strict(table, default=0).to_numpy().astype(np.uint32)
    return np.array([table.get(value, 0) for value in values], np.uint32)


def has(traits: NDArray[np.uint32], any_of: Is) -> Mask:
    return (traits & np.uint32(any_of)) != 0


def plays(roles: NDArray[np.uint8], any_of: Collection[Role]) -> Mask:
    first, *others = (roles == role.value for role in any_of)
    for other in others:
        first |= other
    return first
