"""The view of `kwic`."""

import re

from spacy_keyness.analyses.kwic.analysis import KwicMeta
from spacy_keyness.output.phrasing import corpus_line, counted, decimal
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import Column, Section, View

_LONGEST_NAME = 16
_ORDERS = {
    "position": "in the order of the corpus",
    "left": "sorted by the words to the left",
    "right": "sorted by the words to the right",
    "match": "sorted by the match",
}


def view(result: Result[KwicMeta]) -> View:
    meta, rows = result.meta, result.table
    settings, hits = meta["settings"], meta["hits"]
    heading = [corpus_line(meta)]
    if not hits:
        return View([*heading, f"No hits for {meta['term']}."])
    heading.append(
        f"{meta['term']}: {counted(hits, 'hit')} in {counted(meta['hit_docs'], 'document')}, "
        f"{decimal(meta['pm'])} per million words"
    )
    sort = settings["sort"].strip().lower()
    sample = settings["sample"] or hits
    is_sample = sample < hits
    which = f"The first {len(rows):,}" if len(rows) < hits else "All hits"
    if is_sample:
        drawn = f"random sample of {sample:,}"
        which = f"{which} of a {drawn}" if len(rows) < sample else f"A {drawn}"
    label, names = "doc", [_label(name or "") for name in rows["doc"]]
    if sort not in _ORDERS and sort in rows:
        label, names = sort, [value or "" for value in rows[sort]]
    columns = [
        Column(label, [_shortened(name) for name in names], "left", shrinks=True),
        Column("", rows["left"].to_list(), "right", shrinks=True),
        Column("", rows["match"].to_list(), "left", shrinks=True, strong=True),
        Column("", rows["right"].to_list(), "left", shrinks=True),
    ]
    title = f"{which}, {_ORDERS.get(sort, f'sorted by {sort}')}"
    more = ["--top 0 shows every hit, and --sample N a random few."]
    return View(heading, [Section(title, columns)], [] if is_sample or len(rows) == hits else more)


def _label(document: str) -> str:
    """A document's file name with no suffix, and which part of the file it is."""
    name, part = re.fullmatch(r"(?:.*/)?(.*?)(?:\.[a-z]\w*)*([:#].*)?", document, re.S).groups("")  # type: ignore[union-attr]
    return _shortened(name, max(_LONGEST_NAME - len(part), 2)) + part


def _shortened(name: str, most: int = _LONGEST_NAME) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"
