"""Speaker labels: their shapes, what is a heading instead, and one spelling for each speaker."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy_keyness.read.speech.directions import CLOCK

_TITLE = (
    r"(?i:(?:mrs?|ms|mx|dr|prof|sen|rep|gov|pres|sec|gen|adm|rev|hon|mme)(?:\. ?| )"
    r"|(?:miss|senator|representative|congress(?:wo)?man|governor|(?:vice[ -])?president|secretary"
    r"|mayor|chair(?:man|woman)?|(?:chief )?justice|judge|general|admiral|professor|ambassador) )"
)
_TITLES = re.compile(rf"(?:(?i:former) )?(?:{_TITLE})+(?=[^\W\d_]{{2}})(?!(?i:of|the)\b)")
_STAMP = rf"[\[(]?{CLOCK}(?: ?[AP]M)?(?: ?[-–] ?{CLOCK})?[\])]?"
_NAME = r"[^\W\d_][\w.'’‘&/#@-]{0,30}+(?: [\w'‘&#|][\w.'’‘&/#-]{0,30}+){0,6}"
_REMARK = r"(?: ?\([^\W\d][^\n():]{0,40}\)| ?\[[^\W\d][^\n\]:]{0,40}\])?"
_WHO = rf"{_NAME}(?:, [^\W\d][^\n:()\[\]*\d]{{0,70}}(?<! ))?{_REMARK}"
_BOLD = r"(?:\*\*|__)?"

# Each shape starts with a line break, which is searched for far faster than ^ is.
# They are compiled on first use, since that takes longer than a query may.
COLON = (
    # Before the name: a mark for a new speaker, a direction, or the time.
    r"\n(?=[^\n:：]{1,200}+[:：]|[ \t]{0,24}[QA][.\s])"
    r"[ \t]{0,24}+(?:>> ?|\[\*\] ?|\([A-Z ]{4,20}\) )?"
    rf"(?:{_BOLD}(?P<early>{_STAMP}){_BOLD}[ \t–-]{{1,4}})?{_BOLD}"
    rf"(?:(?:\[|\((?=[A-Z ]{{2,40}}\):))?(?P<name>{_WHO})(?: \(\?\))?[\])]?"
    rf"{_BOLD}(?:[ \t]{{1,4}}(?P<late>{_STAMP}))?{_BOLD}"
    rf"(?: ?:{_BOLD}(?=\s)|：)(?:[ \t]{{1,4}}(?P<after>(?=[\[(]|\d\d:\d\d:){_STAMP}))?"
    # A line of name and time. One space is too little, for the sake of "John 3:16".
    rf"|(?:\[(?=[^\s(\[,._]))?(?P<timed>(?<=\[)[^\n\]]{{1,80}}(?=\])|{_WHO})"
    rf"(?:\] |\*\* |[ \t]{{2,8}}|\t| (?=[\[(]|\d+:\d\d:)){_STAMP}[ \t]{{0,8}}$"
    r"|(?P<letter>[QA](?=\.\s)|Q(?=\s\s))\.?)"
)
FULL_STOP = (
    r"\n(?:[ \t]{1,24}+|(?<![^\n.?!\]]\n))"
    rf"(?:(?P<name>(?:{_TITLE}|(?:The|THE) )(?:[^\W\d_][\w'’-]{{1,30}}+ ){{0,3}}"
    r"[^\W\d_][\w'’-]{1,30}+(?: \[[a-z ]{1,20}\])?)|(?P<letter>[QA]))\.(?=[ \t]{1,8}\S)"
)
OWN_LINE = (
    # In capitals, or else after a blank line and with no full stop.
    r"\n(?=[^\n]{2,90}+$)(?:(?=[^a-z\n(]++(?:\(|$))|(?<![^\n]\n)(?![^\n]*\. *$))[ \t]{0,40}+"
    rf"{_BOLD}(?P<name>{_NAME}{_REMARK}){_BOLD}[ \t]{{0,8}}$"
)
PLAY = (
    # A paragraph opens with "Lady Bracknell." or "HIGGINS [aside]".
    r"\n(?<![^\n]\n)[ \t]{0,24}+_?(?P<name>(?:(?i:mrs?|dr|st|rev)\. )?+"
    r"[^\W\d_a-z][\w'’-]{1,30}+(?: (?:and|of|[^\W_a-z][\w'’-]{0,30}+)){0,3})"
    r"(?:_?\._?(?=\s)|_?(?= [\[(]))"
)
SHAPES = (COLON, FULL_STOP, OWN_LINE, PLAY)

_PARTICLES = re.compile(r"(?:v[ao]n|de[lnr]?|d[aiou]s?|l[ae]|al|bin|ter|of|the|and|&)|d['’].*")
_NUMBERED = re.compile(r"(?:speaker|spk)[ _]?\d+", re.I)
_PERSON = re.compile(
    rf"{_TITLE}|(?:interviewe[er]|moderator|speaker|participant|respondent|host|guest)(?![a-z])",
    re.I,
)
_HEADINGS = frozenset(
    """
    abstract act action added address advantages after agenda aim args arguments attendees author
    authors background bad bcc before body bridge by category cause caution cc changed chapter
    chorus claim classification code comment comments conclusion conclusions cons content context
    corollary correct critical date debug default definition description details directions
    disadvantages duration effect email english error evidence example examples exercise explanation
    fact false fig figure file finally first fix fixed format french from german goal good guests
    headline hint hypothesis id important incorrect info ingredients input instructions introduction
    issue item keywords language lemma length license link location meaning method methods
    moderators myth name nb new no note notes notice objective old one options original output
    overview panelists parameters part participants phone place premise preparation present problem
    proof proposition pros ps published purpose raises re reason references refrain remark removed
    response result results returns rule scene second section sent serves solution source spanish
    speakers status step steps subject summary symptom syntax table tags task term text theorem
    third three time tip tips title to todo topic total traceback transcript translation true two
    type update url usage value verse version warn warning witnesses wrong yes yield
    anmerkung beispiel betreff datum hinweis ort quelle thema titel zubereitung zutaten
    auteur exemple ingrédients lieu objet préparation remarque titre
    asunto autor ejemplo fecha fuente ingredientes lugar nota preparación título
    """.split()  # noqa: SIM905
)
_NO_NAME = re.compile(r"(?:[IVX]+|(?:Enter|Exit|Exeunt)\b.*)")
_ASKING = re.compile(r"(?:q|a|question|answer|frage|antwort|pregunta|respuesta|réponse) ?\d*", re.I)
_ASIDE = re.compile(r" ?[(\[].*|, .*")
_MANNER = re.compile(r" ?[(\[](?:[a-z]|CONT|V\.?O\b|O\.?[SC]\b|O(?:N|FF|VER)\b|THROUGH).*")
_SURNAME_FIRST = re.compile(r"\S+[a-z], .+")
_WOMEN = {"mrs", "ms", "mis", "mme"}


class Label(NamedTuple):
    written: str
    """The name, with any title and remark."""
    timed: bool
    start: int
    end: int

    @property
    def name(self) -> str:
        return _ASIDE.sub("", self.written).strip() or "?"

    @property
    def is_name(self) -> bool:
        """Whether it is written as names are, unlike "Let me be clear:"."""
        first, *others = self.name.split()
        capitals = all(not word[0].islower() or _PARTICLES.fullmatch(word) for word in others)
        return (capitals and not first[0].islower()) or bool(_NUMBERED.fullmatch(self.name))

    @property
    def in_capitals(self) -> bool:
        """As "Mr. McCAIN" is."""
        return self.name.split()[-1][-3:].isupper() or self.name.isupper()

    @property
    def is_role(self) -> bool:
        return bool(_PERSON.match(self.name))

    @property
    def is_q_or_a(self) -> bool:
        return bool(_ASKING.fullmatch(self.name))


def labels_in(text: str, shape: str = COLON) -> Iterator[Label]:
    """All that has the shape of a label, headings too."""
    for found in re.finditer(shape, "\n" + text, re.M):
        groups = found.groupdict()
        name = groups["name"] or groups.get("timed") or groups["letter"]
        timed = any(map(groups.get, ("early", "late", "after", "timed")))
        yield Label(name.rstrip(". _"), timed, found.start(), found.end() - 1)


def is_heading(name: str) -> bool:
    """Such as "Note", "Step 2", "Prep Time" or a stanza's number."""
    if _NO_NAME.fullmatch(name):
        return True
    words = re.findall(r"[^\W\d_]+", re.sub(r" [IVX]+$", "", name).lower())
    return bool(words) and words[-1] in _HEADINGS and not _PERSON.match(name)


def speakers_of(labels: Sequence[str]) -> dict[str, str]:
    """The speaker for each label of one conversation. People who may be two stay two."""
    uses = Counter(labels)
    # A remark made once introduces someone. One that is repeated may tell two people apart.
    names = {
        label: (_MANNER if count > 1 or _SURNAME_FIRST.fullmatch(label) else _ASIDE).sub("", label)
        or label
        for label, count in uses.items()
    }
    titles: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for label, name in names.items():
        title, rest = _split_title(name)
        titles[rest.casefold()][title] += uses[label]
    for label, name in names.items():
        rest = _split_title(name)[1]
        if _is_one_person(titles[rest.casefold()]):
            names[label] = rest
    # JIM LEHRER, once, who is LEHRER from then on.
    introduced: defaultdict[str, list[str]] = defaultdict(list)
    for label, name in names.items():
        if " " in name:
            introduced[name.rpartition(" ")[2].casefold()].append(label)
        elif len(earlier := introduced.pop(name.casefold(), [])) == 1 and uses[earlier[0]] == 1:
            names[earlier[0]] = name
    return names


def _split_title(name: str) -> tuple[str, str]:
    """The title's first letters, which SEN. and Senator share, and the rest."""
    found = _TITLES.match(name)
    return (found[0][:3].rstrip(". ").lower(), name[found.end() :]) if found else ("", name)


def _is_one_person(titles: Counter[str]) -> bool:
    if titles.keys() & _WOMEN:
        return len(titles) == 1
    return sum(count > 1 for title, count in titles.items() if title) < 2
