"""Names as others may read them: short, printable, and with no word of where files lie."""

import re
from pathlib import PureWindowsPath

from spacy_keyness.output.charts.labels import clipped

LONGEST_NAME = 60
LONGEST_SETTING = 300

_CONDITION = re.compile(r"[^=<>]+[=<>]")
"""How the name of a part of a corpus starts."""
_OTHERS_WITH = "others with "
_FOLDERS = re.compile(r"""(?:^|(?<=[\s=,'"(]))(?:file://|~?/|[A-Za-z]:[\\/]|\\\\)\S.*[\\/](?=.)""")


def public(text: str, most: int = LONGEST_NAME, *, keep_end: bool = False) -> str:
    """The text with an absolute path cut down to its last part."""
    return clipped(_FOLDERS.sub("", text[:4_096]), most, keep_end=keep_end)


def remainder(name: str) -> str:
    """The name for what is left of a reference once the target's documents are out."""
    return _OTHERS_WITH + name if _CONDITION.match(name) else f"the rest of {name}"


def in_prose(name: str) -> str:
    """The name of some documents, as a sentence has it."""
    if not _CONDITION.match(name):
        return name
    conditions = name.removeprefix(_OTHERS_WITH)
    return f"the {'other ' * (conditions != name)}documents with {conditions}"


def file_name(path: str) -> str:
    # This kind of path knows both separators.
    return public(PureWindowsPath(path).name, LONGEST_SETTING)
