"""The chart of `context`."""

from spacy_keyness.analyses.context.analysis import ContextMeta
from spacy_keyness.output.charts.bars import first_of, ranking
from spacy_keyness.output.charts.figure import Chart, Charts, titled
from spacy_keyness.output.charts.labels import label
from spacy_keyness.output.result import Result


def _bars(result: Result[ContextMeta]) -> Chart:
    meta, rows = result.meta, result.table
    chart = ranking(rows, meta["attr"], "count", "Occurrences")
    return titled(chart, f"Contexts of “{label(meta['term'])}”", first_of(rows))


def charts(result: Result[ContextMeta]) -> Charts:
    return {"bars": _bars}
