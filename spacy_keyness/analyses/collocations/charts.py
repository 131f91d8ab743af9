"""The chart of `collocations`."""

from typing import Any

from spacy_keyness.analyses.collocations.analysis import RANKINGS, CollocationsMeta
from spacy_keyness.output.charts.ranked import first_of, ranking
from spacy_keyness.output.charts.style import Chart, label, titled
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import shown_terms


def _bars(result: Result[CollocationsMeta]) -> Chart:
    meta, rows = result.meta, result.table
    chart = ranking(rows, shown_terms(rows, meta["attr"]), "score", RANKINGS[meta["measure"]])
    return titled(chart, f"Collocations of {label(meta['corpus'])}", first_of(rows))


def charts(result: Result[CollocationsMeta]) -> dict[str, Any]:
    return {"bars": _bars}
