"""Turns and messages to parts, with an account of what was left out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from spacy_keyness.read.files import File
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.speech.labels import speakers_of
from spacy_keyness.read.types import CONVERSATION, Part


class Message(NamedTuple):
    text: str
    """Empty for a notice of the service, or for a picture."""
    speaker: str = ""
    date: str = ""
    conversation: str = ""


def message_parts(service: str, messages: Iterable[Message], reading: Reading) -> list[Part]:
    parts, wordless = [], 0
    for text, speaker, date, conversation in messages:
        if text.strip():
            record = {"speaker": speaker, "date": date, CONVERSATION: conversation}
            # Nobody wraps the lines of a message, so each is a paragraph.
            parts.append(Part(text.replace("\n", "\n\n"), record))
        else:
            wordless += 1
    choice = f"{service} chat, {{}}; names and times left out"
    reading.log.state(choice, "--raw", len(parts), "message")
    reading.log.state_any("{} with only a notice or media left out", wordless, "message")
    return parts


def turn_parts(
    said: Sequence[tuple[str, str]], joint: str, file: File, reading: Reading
) -> Iterator[Part]:
    """From labels, which may be empty, and their words. A turn lasts until another's words."""
    speakers = speakers_of([label for label, _ in said if label])
    respelled = sum(speakers.get(label, "") != label for label, text in said if text)
    choice = "{} taken without a title, first name or remark"
    reading.log.state_any(choice, respelled, "speaker label")
    spoken = ((speakers.get(label, ""), text) for label, text in said if text)
    for speaker, turn in groupby(spoken, key=lambda pair: pair[0]):
        record = {"speaker": speaker, CONVERSATION: file.id} if speakers else {}
        yield Part(joint.join(text for _, text in turn), record)
