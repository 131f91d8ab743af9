"""The chart of `info`."""

from typing import Any

from spacy_keyness.analyses.info.analysis import InfoMeta
from spacy_keyness.output.charts.ranked import first_of, ranking
from spacy_keyness.output.charts.style import Chart, label, titled
from spacy_keyness.output.result import Result


def _bars(result: Result[InfoMeta]) -> Chart:
    rows = result.table
    chart = ranking(rows, rows["field"], "docs", "Documents that have the field")
    return titled(chart, f"Fields of {label(result.meta['corpus'])}", first_of(rows))


def charts(result: Result[InfoMeta]) -> dict[str, Any]:
    return {"bars": _bars}
