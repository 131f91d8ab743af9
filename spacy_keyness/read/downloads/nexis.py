"""Nexis: the numbered articles of LexisNexis, and those of Nexis Uni, which came after it."""

import re
from collections.abc import Iterator, Sequence

from spacy_keyness.read.downloads.download import TOP, joined, stated
from spacy_keyness.read.downloads.news import (
    NOTICE,
    article,
    date_in,
    date_or_year,
    lines_of,
    paragraphs_of,
)
from spacy_keyness.read.files import File
from spacy_keyness.read.log import NotDocumentsError
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.types import Part

_HEADER = {
    "title": "HEADLINE TITLE TITRE KOP ÜBERSCHRIFT",
    "author": "BYLINE AUTOR AUTEUR SIGNATURE",
    "section": "SECTION RUBRIK RUBRIQUE",
    "length": "LENGTH LÄNGE LONGUEUR LENGTE",
    "dateline": "DATELINE ORTSZEILE",
    "standfirst": "HIGHLIGHT ENCART",
    "body": "BODY TEXT TEKST TEXTE-ARTICLE",
    "": "SERIES GUESTS NAME SOURCE DISTRIBUTION",
}
_FOOTER = {
    "loaded": "LOAD-DATE UPDATE DATE-CHARGEMENT",
    "language": "LANGUAGE SPRACHE LANGUE TAAL",
    "type": "PUBLICATION-TYPE PUB-TYPE TYPE-PUBLICATION",
    "": "GRAPHIC GRAFIK GRAPHIQUE DOCUMENT-TYPE JOURNAL-CODE ZEITUNGS-CODE CODE-REVUE DISTRIBUTION "
    "SUBJECT PUB-SUBJECT SUJET PERSON PERSONNE COMPANY SOCIETE ORGANIZATION ORGANISATION TICKER "
    "SYMBOLE-BOURSIER INDUSTRY SECTEUR-ACTIVITE GEOGRAPHIC LOCALISATION-GEO CORRECTION-DATE",
}
_IN_HEADER = {label: name for name, labels in _HEADER.items() for label in labels.split()}
_IN_FOOTER = {label: name for name, labels in _FOOTER.items() for label in labels.split()}
_KEPT = ("title", "author", "section", "dateline", "language", "type")
_LABEL = re.compile(r"([\w-]{3,20}):(?!\S)")

_NUMBER = re.compile(
    r"^[^\S\n]*(?:(?:FOCUS - )?\d+ of \d+ DOCUMENTS?|Dokument \d+ von \d+|Document \d+ de \d+)"
    r"[^\S\n]*$",
    re.M,
)
_COVER = re.compile(r"\s{0,200}(?:Download Request|Ausgabeauftrag|Printopdracht):")
_LABELLED = re.compile(r"\n(?:LENGTH|LÄNGE|LONGUEUR|LENGTE|BYLINE|SECTION):\s")
_UNI_HEADER = re.compile(r"\nLength:\s+\d+ words\s*\n(?:.+\n+){0,30}?[^\S\n]*Body[^\S\n]*\n")
_UNI_COVER = re.compile(r"\nJob Number:[\s=]+\d+\s+Documents? \(\d+\)")
_UNI_END = re.compile(r"^[^\S\n]*End of Document[^\S\n]*$", re.M)
_UNI_FOOTER = {
    "Classification": ("Language", "Publication-Type", "Subject"),
    "Correction": ("Correction-Date",),
    "Graphic": (),
}


def is_nexis(text: str) -> bool:
    labelled = _COVER.match(text) or _LABELLED.search(text, 0, TOP)
    return bool(labelled and _NUMBER.search(text, 0, 2 * TOP)) or _is_uni(text)


def _is_uni(text: str) -> bool:
    return bool(_UNI_HEADER.search(text, 0, TOP) or _UNI_COVER.search(text, 0, 500))


def articles(text: str, file: File, reading: Reading) -> Iterator[Part]:
    if not _is_uni(text) and len(numbered := _NUMBER.split(text)) > 1:
        parts = (_numbered_article(piece) for piece in numbered[1:])
    else:
        pieces = _UNI_END.split(text)
        if len(pieces) == 1 and not _UNI_HEADER.search(text):
            if _UNI_COVER.search(text):
                raise NotDocumentsError(
                    f"{file.label} only lists the articles of a Nexis download. Give the articles."
                )
            pieces = []
        parts = (_uni_article(piece, file.suffix == ".pdf") for piece in pieces if piece.strip())
    if missing := text.count("there is an error in this document and it is not possible to"):
        reading.log.add("Articles that Nexis failed to deliver", f"{missing} in {file.id}")
    lacking = "line such as '1 of 8 DOCUMENTS' or 'End of Document'"
    choice = "Nexis download, {}; headers left out"
    return stated(parts, choice, "article", lacking, file, reading)


def _label(text: str) -> tuple[str, str]:
    found = _LABEL.match(text)
    return (found[1], text[found.end() :].strip()) if found else ("", text)


def _article(body: str, front: dict[str, str], labelled: dict[str, str]) -> Part:
    fields = front | {name: labelled[name] for name in _KEPT if name in labelled}
    if "section" in fields:  # The rest is the page.
        fields["section"] = re.sub(r"(?:^|;)\s?(?:Pg|S|Blz|Pág)\. .*", "", fields["section"])
    return article(body, fields, labelled.get("standfirst", ""))


def _numbered_article(text: str) -> Part:
    """Source, date, headline, labelled paragraphs, the body, and labelled ones again."""
    paragraphs = paragraphs_of(text)
    labels = [_label(paragraph) for paragraph in paragraphs]
    # A body may have labels too, so these count only in a row with the length or the load date.
    names = [_IN_HEADER.get(label) for label, _ in labels]
    start = names.index("length") if "length" in names else 0
    while start < len(names) and names[start] is not None:
        start += 1
        if names[start - 1] == "body":
            break
    end = _footer_start(labels, start)
    labelled = {_IN_FOOTER[label]: value for label, value in labels[end:] if label in _IN_FOOTER}
    labelled |= {name: labels[at][1] for at, name in enumerate(names[:start]) if name}

    top = start or end
    front = [paragraphs[at] for at in range(top) if not start or names[at] is None]
    fields = _numbered_front(front)
    if start and front and "title" not in labelled:
        fields["title"] = front.pop(0)
    body = joined(*front, labelled.get("body", ""), *paragraphs[top:end])
    return _article(body, fields, labelled)


def _numbered_front(front: list[str]) -> dict[str, str]:
    """Takes the source and the date out of an article's first paragraphs."""
    if len(front) > 1 and NOTICE.match(front[0]) and date_or_year(front[1][:80]):
        front[0] = front[0].rpartition("\n")[2]  # The copyright may stand above the source.
    front[:] = [paragraph for paragraph in front if not NOTICE.match(paragraph)]
    if len(front) < 2 or len(front[0]) > 200:
        return {}
    fields = {"source": front.pop(0)}
    dated = next((at for at, paragraph in enumerate(front[:3]) if date_in(paragraph[:80])), 0)
    if date := date_or_year(front[dated][:80]):
        fields["date"] = date
        del front[dated]
        # Some sources give it twice.
        front[:1] = [line for line in front[:1] if len(line) > 20 or date_in(line) != date]
    return fields


def _footer_start(labels: Sequence[tuple[str, str]], start: int) -> int:
    # Beside a date, UPDATE is the German label for when an article was loaded.
    last = {
        _IN_FOOTER.get(label): at
        for at, (label, value) in enumerate(labels)
        if at >= start and len(value) < 40 and (label != "UPDATE" or date_in(value))
    }
    end = min(last.get(name, len(labels)) for name in ("loaded", "language"))
    while end > start and _IN_FOOTER.get(labels[end - 1][0], "loaded") != "loaded":
        end -= 1
    return end


def _uni_article(text: str, is_pdf: bool) -> Part:
    """The headline, source, date, copyright and labels; "Body" and the body; then the footer."""
    lines = _without_cover(lines_of(text))
    plain = [" ".join(line.split()) for line in lines]
    end = _uni_footer_start(plain)
    body = plain.index("Body") if "Body" in plain[:end] else end
    labels = [_label(line) for line in plain]
    names = [_IN_HEADER.get(label.upper()) for label, _ in labels[:body]]
    if body == end and "length" not in names:  # Law reports and the like have no header.
        return Part("".join(lines[:end]))

    top = next((at for at in range(2, body) if names[at] is not None), body)
    values: dict[str | None, list[str]] = {}
    name = None
    for at in range(top, body):
        name = name if names[at] is None else names[at]
        values.setdefault(name, []).append(plain[at] if names[at] is None else labels[at][1])
    labelled = {name: " ".join(value) for name, value in values.items() if name}
    labelled |= {_IN_FOOTER.get(label.upper(), ""): value for label, value in labels[end:]}
    fields = _uni_front(lines[:top], is_pdf)
    kept = (
        lines[at]
        for at in range(body + 1, end)
        if not (is_pdf and _is_running_head(plain[at], fields["title"]))
    )
    return _article("".join(kept), fields, labelled)


def _without_cover(lines: list[str]) -> list[str]:
    """The cover lists the headlines, and the first article comes straight after it."""
    if not any(line.startswith("Job Number:") for line in lines[:5]):
        return lines
    plain = [" ".join(line.split()) for line in lines]
    body = plain.index("Body") if "Body" in plain else len(lines)
    first = next((line[3:23] for line in plain if line.startswith("1. ")), "")
    starts = [at for at in range(body) if first and plain[at].startswith(first)]
    notices = [at for at in range(3, body) if NOTICE.match(plain[at])]
    if notices:
        starts = [at for at in starts if at < notices[-1] - 1] or [notices[-1] - 3]
    return lines[starts[-1] :] if starts else lines


def _is_running_head(line: str, headline: str) -> bool:
    return line == headline or (len(line) > 40 and headline.startswith(line.rstrip(". ")))


def _uni_footer_start(lines: Sequence[str]) -> int:
    """A body may have such headings too, so each counts only with what must follow it."""
    last = {line.partition(":")[0]: at for at, line in enumerate(lines)}
    end = last.get("Load-Date", len(lines))
    for heading, labels in _UNI_FOOTER.items():
        at = last.get(heading, end)
        follows = not labels or any(last.get(label, 0) > at for label in labels)
        if at < end and lines[at] == heading and follows:
            end = at
    related = last.get("Related Articles", end)  # The New York Times lists a few headlines.
    return related if 0 < end - related < 9 else end


def _uni_front(lines: Sequence[str], is_pdf: bool) -> dict[str, str]:
    lines = [line for line in lines if line.strip() != "Correction Appended"]
    notice = next((at for at, line in enumerate(lines) if at and NOTICE.match(line)), len(lines))
    later = range(notice - 1, 0, -1)
    dated = next((at for at in later if date_in(lines[at])), None)
    dated = dated or next((at for at in later if at > 1 and date_or_year(lines[at])), notice)
    title = "".join(lines[: max(1, dated - 1)])
    # A source may take two paragraphs, and in a PDF so may a headline.
    title = " ".join((title if is_pdf else title.partition("\n\n")[0]).split())
    title = title.removesuffix(" - Correction Appended")
    return {
        "title": "" if title == "No Headline In Original" else title,
        "source": lines[dated - 1] if dated > 1 else "",
        "date": date_or_year(lines[dated]) if dated < notice else "",
    }
