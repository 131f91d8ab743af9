"""Names as a page may show them: short, printable, and with no word of where files lie."""

import re
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

from spacy_keyness.compare.comparison import ComparisonOptions
from spacy_keyness.output.charts.labels import clipped

LONGEST_NAME = 60

_FOLDERS = re.compile(r"""(?:^|(?<=[\s=,'"(]))(?:file://|~?/|[A-Za-z]:[\\/]|\\\\)\S.*[\\/](?=.)""")
_FILE_OPTIONS = {
    "model",
    *(name for name, known in ComparisonOptions.declared.items() if known.path),
}
_LONGEST_SETTING = 300


def public(text: str, most: int = LONGEST_NAME, *, keep_end: bool = False) -> str:
    """The text with an absolute path cut down to its last part."""
    return clipped(_FOLDERS.sub("", text[:4_096]), most, keep_end=keep_end)


def public_settings(settings: Mapping[str, Any]) -> dict[str, str]:
    """The settings that have a value, as text."""
    shown = {}
    for name, value in settings.items():
        if name in _FILE_OPTIONS and isinstance(value, str):
            # This kind of path knows both separators.
            value = PureWindowsPath(value).name
        if value is not None and value is not False and value not in ([], {}, ""):
            shown[name] = clipped(_written(value), _LONGEST_SETTING)
    return shown


def _written(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{_written(key)}={_written(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_written, value))
    return "yes" if value is True else public(str(value), _LONGEST_SETTING)
