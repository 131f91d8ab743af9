"""The chart of `context`."""

from typing import Any

from spacy_keyness.analyses.context.analysis import ContextMeta
from spacy_keyness.output.charts.ranked import first_of, ranking
from spacy_keyness.output.charts.style import Chart, label, titled
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import shown_terms


def _bars(result: Result[ContextMeta]) -> Chart:
    meta, rows = result.meta, result.table
    chart = ranking(rows, shown_terms(rows, meta["attr"]), "count", "Occurrences")
    return titled(chart, f"Contexts of “{label(meta['term'])}”", first_of(rows))


def charts(result: Result[ContextMeta]) -> dict[str, Any]:
    return {"bars": _bars}
