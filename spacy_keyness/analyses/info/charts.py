"""The chart of `info`."""

from spacy_keyness.analyses.info.analysis import InfoMeta
from spacy_keyness.output.charts.bars import first_of, ranking
from spacy_keyness.output.charts.figure import Chart, Charts, titled
from spacy_keyness.output.charts.labels import label
from spacy_keyness.output.result import Result


def _bars(result: Result[InfoMeta]) -> Chart:
    rows = result.table.rename({"field": "form"})
    chart = ranking(rows, None, "docs", "Documents that have the field")
    return titled(chart, f"Fields of {label(result.meta['corpus'])}", first_of(rows))


def charts(result: Result[InfoMeta]) -> Charts:
    return {"bars": _bars}
