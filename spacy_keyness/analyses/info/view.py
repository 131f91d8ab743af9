"""The view of `info`."""

from spacy_keyness.analyses.info.analysis import InfoMeta
from spacy_keyness.corpus.summary import summary_view
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import View


def view(result: Result[InfoMeta]) -> View:
    shown = summary_view(result.meta, result.table)
    if "partial" not in result.meta:
        return shown
    partial = " that leaves some words out" if result.meta["partial"] else ""
    return View([*shown.heading, f"A frequency list{partial}"])
