"""Names as others may read them: short, printable, and with no word of where files lie."""

import re
from pathlib import PureWindowsPath

from spacy_keyness.output.charts.labels import clipped

LONGEST_NAME = 60
LONGEST_SETTING = 300

_FOLDERS = re.compile(r"""(?:^|(?<=[\s=,'"(]))(?:file://|~?/|[A-Za-z]:[\\/]|\\\\)\S.*[\\/](?=.)""")


def public(text: str, most: int = LONGEST_NAME, *, keep_end: bool = False) -> str:
    """The text with an absolute path cut down to its last part."""
    return clipped(_FOLDERS.sub("", text[:4_096]), most, keep_end=keep_end)


def file_name(path: str) -> str:
    # This kind of path knows both separators.
    return public(PureWindowsPath(path).name, LONGEST_SETTING)
