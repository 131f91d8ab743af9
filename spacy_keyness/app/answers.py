"""What the page gets for a question: a page of rows, a chart, or a file."""

import json
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

import spacy_keyness as sk
from spacy_keyness.analyses.kwic.analysis import concordance
from spacy_keyness.app.limits import LIMITS, Refusal
from spacy_keyness.app.questions import Question, results, searches
from spacy_keyness.app.sides import side_requests
from spacy_keyness.output.charts.saving import save_chart, spec_of
from spacy_keyness.output.export import json_text
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import View
from spacy_keyness.reporting.explorer import explorer_content

USUAL_ROWS = 50

_ALL_ROWS = ("kwic", "freq", "collocations", "collocates")
"""Without `top`, these are paged to their end. The others choose their rows as they usually do."""


def result_of(question: Question) -> Result[Any]:
    def size(result: Result[Any]) -> int:
        return int(sum(table.estimated_size() for table in (result.table, *result.backdrop)))

    call = getattr(sk, question.analysis).call
    return results.get(question.key, lambda: call(question.options()), size)


def _whole(question: Question) -> Question:
    is_open = question.analysis in _ALL_ROWS and "top" not in question.given
    return question.asking(top=0) if is_open else question


def _is_lines(question: Question) -> bool:
    return question.analysis == "kwic" and "count_by" not in question.given


def _lines(question: Question, start: int, size: int) -> tuple[Result[Any], int]:
    """Only these lines are put into words. With them comes the number of all."""
    options, most = question.options(), LIMITS["pagedLines"]
    if max(start, options.sample or 0) > most:
        raise Refusal(f"Pages and samples end at {most:,} lines here. Narrow the search.", 413)
    top = options.top

    def keep(count: int, search: Callable[[], Any]) -> Any:
        return searches.get((question.key, count), search)

    asked = question.asking(top=min(start + size, top or start + size))
    result = concordance(asked.options(), start, keep)
    hits, settings = result.meta["hits"], result.meta["settings"]
    settings["top"] = top
    return result, min(hits, settings["sample"] or hits, top or hits)


def page_of(question: Question, page: int, size: int | None) -> dict[str, Any]:
    question = _whole(question)
    size = size or (USUAL_ROWS if question.analysis in _ALL_ROWS else LIMITS["pageRows"])
    start = (page - 1) * size
    if _is_lines(question):
        result, total = _lines(question, start, size)
        shown = result
    else:
        shown = result = result_of(question)
        total = len(result)
        if question.analysis != "show":  # Its marks count from the document's start.
            shown = replace(result, table=result.table.slice(start, size))
    if start and start >= total:
        raise Refusal(f"There is no page {page:,}. The last is {max(-(-total // size), 1):,}.", 404)
    view = _view(shown.view())
    if _is_lines(question) and len(shown) < total:
        # The library would speak of the first few, and of how to see more.
        view["footer"] = []
        order = view["sections"][0]["title"].partition(", ")[2]
        kind = " drawn at random" * (total < result.meta["hits"] and "sample" in question.given)
        title = f"Lines {start + 1:,} to {start + len(shown):,} of {total:,}{kind}, {order}"
        view["sections"][0]["title"] = title
    return json.loads(json_text(shown.table, result.meta)) | {
        "columns": result.table.columns,
        "total": total,
        "page": page,
        "view": view,
        "notes": result.meta["notes"],
        "methods": result.methods,
        "command": question.command(),
        "charts": _charts(result),
    }


def _view(view: View) -> dict[str, Any]:
    sections = [
        {
            "title": section.title,
            "columns": [
                {"header": it.header, "cells": [*it.cells], "align": it.align, "strong": it.strong}
                for it in section.columns
            ],
            "muted": [row for row in range(len(section)) if row in section.muted],
            "empty": section.empty,
            "passages": [{"label": it.label, "pieces": it.pieces()} for it in section.passages],
        }
        for section in view.sections
    ]
    return {"heading": [*view.heading], "sections": sections, "footer": [*view.footer]}


def _charts(result: Result[Any]) -> list[str]:
    module = f"{result.package}.charts"
    return list(import_module(module).charts(result)) if find_spec(module) else []


def chart_of(question: Question, name: str | None, colours: dict[str, str]) -> Any:
    import altair

    # It would check each part against the schema as it is made, which is slow.
    altair.utils.schemapi.disable_debug_mode()
    result = result_of(question)
    return (replace(result, meta=result.meta | {"colours": colours}) if colours else result).plot(
        name
    )


def chart_spec(question: Question, name: str | None, colours: dict[str, str]) -> dict[str, Any]:
    return spec_of(chart_of(question, name, colours))


def explorer_of(question: Question, id: str, options: dict[str, Any]) -> dict[str, Any]:
    def make() -> dict[str, Any]:
        # It takes half a second to load, and is needed only once the counting is done.
        Thread(target=import_module, args=["altair"], daemon=True).start()
        content, result = explorer_content(question.options())
        groups = [comparison["group"] for comparison in content["comparisons"]]
        return {
            "content": content,
            "sides": side_requests(question, id, options, result.meta, groups),
            "notes": result.meta["notes"],
            "methods": result.methods,
            "command": question.asking(top=0).command(),
        }

    return results.get(("explorer", question.key), make, lambda _: 20_000_000)


def file_of(question: Question, format: str, chart: str | None, colours: dict[str, str]) -> bytes:
    """A table with all its rows, a chart or the report. This is slow, and for another process."""
    if format in ("csv", "xlsx"):
        question, most = _whole(question), LIMITS["downloadRows"]
        if question.analysis == "keywords" and "top" not in question.given:
            question = question.asking(top=0)
        if _is_lines(question) and (total := _lines(question, 0, 1)[1]) > most:
            raise Refusal(
                f"These are {total:,} lines, and a download may have {most:,}. "
                "Draw a --sample, or use the command line.",
                413,
            )
        return result_of(question).formatted(format)
    if format == "docx":
        # A table for a paper has the rows of the first page.
        is_cut = question.analysis in _ALL_ROWS and not question.given.keys() & {"top", "sample"}
        return result_of(question.asking(top=USUAL_ROWS) if is_cut else question).formatted(format)
    with TemporaryDirectory() as folder:
        path = Path(folder, f"{question.analysis}.{format}")
        if question.analysis == "report":
            sk.report.call(question.asking(output=path).options())  # type: ignore[attr-defined]
        else:
            save_chart(chart_of(question, chart, colours), path)
        return path.read_bytes()
