"""The chart of `collocations`."""

from spacy_keyness.analyses.collocations.analysis import RANKINGS, CollocationsMeta
from spacy_keyness.output.charts.bars import first_of, ranking
from spacy_keyness.output.charts.figure import Chart, Charts, titled
from spacy_keyness.output.charts.labels import label
from spacy_keyness.output.result import Result


def _bars(result: Result[CollocationsMeta]) -> Chart:
    meta, rows = result.meta, result.table
    chart = ranking(rows, meta["attr"], "score", RANKINGS[meta["measure"]])
    return titled(chart, f"Collocations of {label(meta['corpus'])}", first_of(rows))


def charts(result: Result[CollocationsMeta]) -> Charts:
    return {"bars": _bars}
