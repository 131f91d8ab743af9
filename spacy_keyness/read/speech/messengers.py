"""The exports of Telegram (JSON and HTML), and of Facebook Messenger and Instagram (JSON)."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from spacy_keyness.errors import InputError
from spacy_keyness.read.documents.html import parse_html
from spacy_keyness.read.fields.values import as_record
from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.speech.conversation import Message, message_parts
from spacy_keyness.read.tables.records import parse_json
from spacy_keyness.read.types import Part

_STRING = r'"(?:[^"\\]|\\.)*+"'
_TELEGRAM_JSON = re.compile(
    rf'\s*+\{{\s*+(?:(?:"name":\s*+(?:{_STRING}|null),\s*+)?'
    r'"type":\s*+"(?:\w+_(?:chat|group|supergroup|channel)|saved_messages)",\s*+"id":'
    r'|"about":\s*+"[^"]{0,400}Telegram|"chats":\s*+\{\s*+"(?:about|list)":'
    r'|"messages":\s*+\[\s*+\{[^{}]{0,200}"date_unixtime":)'
)
_TELEGRAM_PAGE = re.compile(
    r'\s*+<!DOCTYPE html>.{0,3000}?<div class="page_body chat_page">\s*+<div class="history">', re.S
)
_BOT_COMMAND = re.compile(r"(?<!\S)/[a-z]\w{0,31}(?:@\w+)?(?!\S)")
_MESSENGER = re.compile(r'\s*+\{\s*+"(?:participants|messages)":\s*+\[')
_SENDER = re.compile(r'"sender_name":[^{}]{0,200}"timestamp_ms":|"threadName":')
_NOTICE = re.compile(
    r"(?:\S+ ){1,4}(?:sent (?:an attachment|a (?:link|photo|video|sticker|GIF|voice message"
    r"|(?:live )?location))|(?:started|joined|missed) (?:a|an|the|your) (?:\w+ )?(?:call|chat)"
    r"(?: from .+)?|started sharing video|(?:set|cleared) (?:the|your|his|her|their) (?:own )?"
    r"(?:nickname|emoji).*|named the group .+|changed the (?:group photo|chat theme.*|theme.*)"
    r"|(?:added|removed) .+ (?:to|from) the group|left the group|unsent a message)\."
    r"|The video chat ended\.|(?:\S+ ){0,4}[Rr]eacted \S+ to your message ?|Liked a message"
)


def is_telegram(head: str) -> bool:
    return bool(_TELEGRAM_JSON.match(head) or _TELEGRAM_PAGE.match(head))


def telegram(file: File, reading: Reading) -> list[Part]:
    text = "".join(reading.blocks(file))
    read = _telegram_page if _TELEGRAM_PAGE.match(text) else _telegram_json
    messages = (m._replace(text=_BOT_COMMAND.sub("", m.text)) for m in read(text, file))
    return message_parts("Telegram", messages, reading)


def is_messenger(head: str) -> bool:
    return bool(_MESSENGER.match(head) and _SENDER.search(head))


def messenger(file: File, reading: Reading) -> list[Part]:
    thread = parse_json("".join(reading.blocks(file)), file.label, 1)
    entries = _objects(thread, "messages", file, "Messenger")
    # A long conversation fills message_1.json, message_2.json and so on.
    conversation = as_record(thread).get("thread_path") or file.id
    messages = []
    for entry in map(as_record, entries):
        if "sender_name" in entry:
            text, speaker = _utf8(entry.get("content", "")), _utf8(entry["sender_name"])
        else:  # An encrypted chat.
            text, speaker = entry.get("text", ""), entry.get("sendername", "")
        is_notice = (
            entry.get("type") in ("Call", "Subscribe", "Unsubscribe", "placeholder")
            or "call_duration" in entry
            or "true" in (entry.get("is_unsent"), entry.get("isunsent"))
            or (len(text) < 300 and _NOTICE.fullmatch(text) and not text.startswith(("I ", "We ")))
        )
        time = entry.get("timestamp_ms") or entry.get("timestamp", "")
        messages.append(Message("" if is_notice else text, speaker, time, conversation))
    # Facebook puts the newest first.
    return message_parts("Messenger", sorted(messages, key=lambda m: m.date), reading)


def _telegram_json(text: str, file: File) -> Iterator[Message]:
    export = parse_json(text, file.label, 1)
    lists = [key for key in ("chats", "left_chats") if isinstance(export, dict) and key in export]
    chats = [chat for key in lists for chat in _objects(export[key], "list", file, "Telegram")]
    for number, chat in enumerate(chats if lists else [export], 1):
        for entry in _objects(chat, "messages", file, "Telegram"):
            # Styled text is a list of strings and objects.
            written = entry.get("text") if entry.get("type") != "service" else ""
            runs = written if isinstance(written, list) else [written]
            words = (run.get("text") if isinstance(run, dict) else run for run in runs)
            own = as_record(entry | {"text": "".join(w for w in words if isinstance(w, str))})
            yield Message(
                own["text"],
                own.get("forwarded_from") or own.get("from") or own.get("from_id", ""),
                own.get("date") or own.get("date_unixtime", ""),
                f"{file.id}#{number}" if lists else file.id,
            )


def _telegram_page(text: str, file: File) -> Iterator[Message]:
    def words(node: Any, selector: str) -> str:
        found = node.css_first(selector)
        return found.text().strip() if found else ""

    page = parse_html(text.replace("<br>", "\n"), file.label)
    # A long conversation fills messages.html, messages2.html and so on.
    conversation = re.sub(r"(?<=messages)\d+(?=\.html$)", "", file.id)
    sender = author = ""
    for node in page.css(".history > .message"):
        stamp = node.css_first(".body > .date")
        if not stamp:
            if not (node.id or "").startswith("message-"):  # That is the heading of a day.
                yield Message("")
            continue
        for details in node.css(".from_name > .details"):
            details.decompose()
        # A name is given only where it changes.
        sender = words(node, ".message > .body > .from_name") or sender
        forwarded = node.css_first(".forwarded.body")
        author = (words(forwarded, ".from_name") or author) if forwarded else sender
        day = (stamp.attributes.get("title") or "").partition(" ")[0]
        date = "-".join(reversed(day.split(".")))
        yield Message(words(node, ".body > .text"), author, date, conversation)


def _objects(holder: Any, key: str, file: File, service: str) -> list[dict[str, Any]]:
    items = holder.get(key) if isinstance(holder, dict) else None
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError(
            f"{file.label} is not as {service} exports it: it lacks the list {key!r}. "
            "Export it again, or give another --input-format."
        )
    return items


def _utf8(text: str) -> str:
    """Facebook writes each byte of UTF-8 as a character."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text
