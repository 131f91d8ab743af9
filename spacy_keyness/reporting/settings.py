"""The settings as a page may show them."""

from collections.abc import Mapping
from typing import Any

from spacy_keyness.compare.comparison import ComparisonOptions
from spacy_keyness.output.charts.labels import clipped
from spacy_keyness.output.names import LONGEST_SETTING, file_name, public

_FILE_OPTIONS = {
    "model",
    *(name for name, known in ComparisonOptions.declared.items() if known.path),
}


def public_settings(settings: Mapping[str, Any]) -> dict[str, str]:
    """The settings that have a value, as text."""
    shown = {}
    for name, value in settings.items():
        if name in _FILE_OPTIONS and isinstance(value, str):
            value = file_name(value)
        if value is not None and value is not False and value not in ([], {}, ""):
            shown[name] = clipped(_written(value), LONGEST_SETTING)
    return shown


def _written(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{_written(key)}={_written(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_written, value))
    return "yes" if value is True else public(str(value), LONGEST_SETTING)
