"""Which chart a result gets."""

from importlib import import_module

from spacy_keyness.errors import InputError, check_choice
from spacy_keyness.output.charts.style import Chart
from spacy_keyness.output.result import Result

# Each module has `charts(result)`: the functions that suit the result by name, the usual one first.
_MODULES = {
    "keywords": "keywords",
    "trend": "trend",
    "kwic": "occurrences",
    "collocates": "collocates",
    "profile": "profile",
    **dict.fromkeys(("freq", "collocations", "context", "info"), "ranked"),
}


def chart_of(result: Result, name: str | None = None) -> Chart:
    analysis = result.meta["analysis"]
    if analysis not in _MODULES:
        raise InputError(f"The result of {analysis} has no chart. Read its table.")
    suited = import_module(
        f"{__package__}.ranked"
        if _MODULES[analysis] == "ranked"
        else f"spacy_keyness.analyses.{analysis}.charts"
    ).charts(result)
    name = next(iter(suited)) if name is None else name
    check_choice("--chart", name, suited)
    return suited[name](result)
