"""WhatsApp's exports, from Android and iOS."""

import re
from collections.abc import Iterator

from spacy_keyness.errors import InputError
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.speech.conversation import Message, message_parts
from spacy_keyness.read.speech.labels import is_heading
from spacy_keyness.read.types import Part

_MARKS = "\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff"
_INVISIBLE = re.compile(f"[{_MARKS}]")
_DATE = r"\d{1,4}\u200f?[./-] ?\d{1,2}\u200f?[./-] ?\d{1,4}"
# Words stand around the time in many languages: "à", "p. m.", "da tarde", "下午".
_WORDS = r"(?:[^\W\d_]|[.\u200e\u200f]|[^\S\n]){0,14}"
_TIME = rf"{_WORDS}\d\d?[:.]\d\d(?:[:.]\d\d)?{_WORDS}"
_STAMP = re.compile(
    rf"^[{_MARKS}]{{0,3}}(?:({_DATE})\.?[,،]?{_TIME} [-–] "  # Android
    rf"|\[\ufeff?({_DATE})\.?[,،]?{_TIME}\] "  # iOS
    rf"|({_DATE}),? \d\d?:\d\d:\d\d(?:\s[AP]M)?: "  # iOS until 2017
    rf"|\[{_TIME}, ({_DATE})\] )",  # Copied from the screen
    re.M,
)
_SENDER = re.compile(r"([^\n:]{1,80}):(?:\s|\Z)")
_QUOTE = re.compile('["“”„«»]')
_PLACEHOLDER = re.compile(
    # <Media omitted>, <attached: 1.jpg> and <This message was edited>, in any language.
    r"<(?=[^<>\n]{0,40}[^!-~\n])[^\W\d_][^<>\n=]{2,200}>$"
    r"|\A[A-Z]{3}-\d{8}-WA\d{4}\.\w{2,5}(?: \(.{1,30}\))?"
    r"|\A.{1,200} \((?:file attached|Datei angehängt|archivo adjunto|fichier joint|file allegato"
    r"|arquivo anexado|bestand bijgevoegd)\)$"
    r"|\A\w{1,20}: https://maps\.google\.com/\?q=\S*",
    re.M,
)
_NOTICE = re.compile(
    r"(?:null|(?:image|video|audio|sticker|gif|document|contact card) omitted"
    r"|(?:bild|video|audio|sticker|gif) weggelassen|live location shared|live-standort wird geteilt"
    r"|missed (?:group )?(?:voice|video) call|verpasster (?:sprach|video)anruf"
    r"|waiting for this message|poll:\n.*\noption: .*"
    r"|this message was deleted|you deleted this message"
    r"|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht"
    r"|se eliminó este mensaje|eliminaste este mensaje|este mensaje fue eliminado"
    r"|ce message a été supprimé|vous avez supprimé ce message"
    r"|questo messaggio è stato eliminato|hai eliminato questo messaggio"
    r"|(?:esta )?mensagem (?:foi )?apagada|você apagou esta mensagem"
    r"|dit bericht is verwijderd|je hebt dit bericht verwijderd)\.?",
    re.I | re.S,
)
# iOS puts a left-to-right mark before its own words, whatever their language.
_BY_IOS = re.compile(r"\A\u200e(?!.*[?!]\Z).*|(?<= )\u200e[^\n\u200e]{1,40}\Z", re.S)


def is_chat(text: str) -> bool:
    opening = text[:10_000].lstrip()
    if not _STAMP.match(opening):
        return False
    senders = [message.speaker for message in _messages(opening, "")]
    # A program's log has INFO and ERROR in their place.
    return len(senders) > 1 and any(senders) and not all(map(is_heading, filter(None, senders)))


def messages(text: str, file: File, reading: Reading) -> list[Part]:
    if not _STAMP.search(text):
        raise InputError(
            f"{file.label} is no WhatsApp export: no line starts with a date and a time. "
            "Leave out --input-format, or describe its lines with --split."
        )
    return message_parts("WhatsApp", _messages(text, file.id), reading)


def _messages(text: str, conversation: str) -> Iterator[Message]:
    stamps = list(_STAMP.finditer(text))
    if above := text[: stamps[0].start()].strip():
        yield Message(above, conversation=conversation)
    for stamp, end in zip(stamps, [*(s.start() for s in stamps[1:]), len(text)], strict=True):
        sender = _SENDER.match(text, stamp.end(), end)
        # As in: Ann changed the subject to "Re: boats"
        if not sender or len(_QUOTE.findall(sender[1])) % 2:
            yield Message("")
            continue
        words = text[sender.end() : end].strip()
        if not stamp[1]:
            words = _BY_IOS.sub("", words)
        words = _PLACEHOLDER.sub("", _INVISIBLE.sub("", words)).strip()
        yield Message(
            "" if _NOTICE.fullmatch(words) else words,
            _INVISIBLE.sub("", sender[1]).lstrip("~").strip(),
            re.sub("[ \u200f]", "", next(filter(None, stamp.groups()))),
            conversation,
        )
