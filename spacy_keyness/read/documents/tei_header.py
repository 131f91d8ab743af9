"""What a TEI header says of the work and of those who speak in it."""

import re
from collections import Counter
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from spacy_keyness.read.documents.tree import attributes, has_own_text, outermost, value_of

_DATE = re.compile(r"(?<![\d-])(?!0000)\d{4}(?:-(?:0[1-9]|1[0-2])(?:-[0-3]\d)?)?(?!\d)")
# From the surest sign of when the work was made to the least sure.
_DATE_PATHS = (
    "teiheader/profiledesc/creation//date",
    "teiheader/profiledesc/creation",
    "teiheader//correspaction[@type='sent']/date",
    "teiheader//settingdesc//date",
    "teiheader//recording/date",
    "teiheader//origdate",
    "standoff/listevent/event[@type='written']",
    "standoff/listevent/event[@type='premiere']",
    "standoff/listevent/event[@type='print']",
    "teiheader//sourcedesc//bibl[@type='firstEdition']//date",
    "teiheader//sourcedesc//date[@type='firstPublication']",
)
_TRAITS = ("sex", "gender", "age", "role", "occupation")
_PARTIES = ("politicalParty", "political_party", "parliamentaryGroup")


def work_fields(work: Element) -> dict[str, str]:
    statement = "teiheader/filedesc/titlestmt/"
    languages = [*work.findall("text"), work, *work.findall("teiheader//langusage/language")]
    codes = (e.get("xml:lang") or e.get("lang") for e in languages if e.tag != "language")
    idents = (e.get("ident") or e.get("id") for e in languages if e.tag == "language")
    fields = {
        "title": value_of(work.find(statement + "title")),
        "author": "; ".join(map(name_of, work.findall(statement + "author"))),
        "date": _date(work),
        "language": next(filter(None, [*codes, *idents]), ""),
        "genre": value_of(work.find("teiheader//textclass//term[@type='genreTitle']"))
        or "; ".join(filter(None, map(value_of, work.findall("teiheader//textclass/classcode")))),
    }
    for trait in work.findall("teiheader/profiledesc/textdesc/*"):
        fields.setdefault(trait.tag, trait.get("key") or trait.get("type") or "")
    return {name: value for name, value in fields.items() if value}


def _date(work: Element) -> str:
    for path in _DATE_PATHS:
        if date := _earliest(work.iterfind(path)):
            return date
    # The date of a source with an editor is that of his edition.
    sources = work.findall("teiheader/filedesc/sourcedesc/*")
    return _earliest(
        date
        for source in sources
        if source.get("type") != "digitalSource" and source.find(".//editor") is None
        for date in source.iter("date")
    )


def _earliest(elements: Iterable[Element]) -> str:
    dates = []
    for element in elements:
        given = map(element.get, ("when", "when-iso", "value", "date", "from", "notBefore"))
        if date := _DATE.search(next(filter(None, given), element.text or "")):
            dates.append(date[0])
    return min(dates, default="")


def name_of(person: Element) -> str:
    name = next(outermost(person, "persname", "name"), person)
    if has_own_text(name):
        parts = (value_of(child) * (child.tag != "idno") + (child.tail or "") for child in name)
        return " ".join(" ".join([name.text or "", *parts]).split()).replace(" ,", ",")
    if name is person and person.tag != "author":
        return ""
    in_order = sorted(name, key=lambda part: part.tag != "forename")
    return " ".join(value_of(part) for part in in_order if part.tag != "idno").strip()


class Cast:
    """The people whom `who` may point to: those of a work, and those of the corpus around it."""

    def __init__(self, lists: Iterable[Element], outer: "Cast | None" = None) -> None:
        self._outer = outer
        self._entries = {
            key: element
            for part in lists
            for element in part.iter()
            if element.tag in ("person", "persongrp", "org", "castitem", "role")
            and (key := element.get("xml:id") or element.get("id"))
        }
        self._names = {
            key: value_of(next(e.iter("role"), None)) or name_of(e)
            for key, e in self._entries.items()
            if e.tag != "org"
        }
        self._bearers = Counter(self._names.values())
        self._known: dict[tuple[str, str], dict[str, str]] = {}

    def speaker(self, who: str, date: str) -> dict[str, str]:
        keys = [pointer.rpartition("#")[2] for pointer in who.split()]
        if len(keys) == 1:
            return self._person(keys[0], date)
        return {"speaker": " & ".join(self._person(key, date)["speaker"] for key in keys)}

    def _person(self, key: str, date: str) -> dict[str, str]:
        if key not in self._names:
            return self._outer._person(key, date) if self._outer else {"speaker": key}
        if (key, date) not in self._known:
            person, name = self._entries[key], self._names[key]
            # Namesakes are not one speaker.
            fields = {
                "speaker": f"{name} ({key})" if name and self._bearers[name] > 1 else name or key
            }
            for trait in _TRAITS if person.tag != "castitem" else ():
                given = person.find(trait)
                stated = "" if given is None else given.get("value") or value_of(given)
                fields[trait] = attributes(person).get(trait) or stated
            fields["party"] = self._party(person, date)
            self._known[key, date] = {name: value for name, value in fields.items() if value}
        return self._known[key, date]

    def _party(self, person: Element, date: str) -> str:
        for tie in person.iterfind("affiliation"):
            party = self._entries.get(tie.get("ref", "").rpartition("#")[2])
            start, end = tie.get("from", "")[: len(date)], tie.get("to", "9999")
            in_force = start <= date and date[: len(end)] <= end
            if party is not None and party.get("role") in _PARTIES and in_force:
                names = party.findall("orgname[@full='abb']") or party.findall("orgname")
                return value_of(names[0]) if names else tie.get("ref", "").lstrip("#")
        return ""
