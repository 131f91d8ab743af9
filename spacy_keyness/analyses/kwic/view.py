"""The view of `kwic`."""

from dataclasses import replace
from functools import lru_cache

import polars as pl

from spacy_keyness.analyses.kwic.analysis import KwicMeta
from spacy_keyness.analyses.spelling_line import spelling_line
from spacy_keyness.corpus.labels import labels_of
from spacy_keyness.output.columns import numbers, text_column, written
from spacy_keyness.output.phrasing import corpus_line, counted, decimal, whole
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import Advice, Column, Name, Passage, Section, View
from spacy_keyness.terms.relations.arrows import is_arrow

NO_VALUE = "(none)"

_ORDERS = {
    "position": "in the order of the corpus",
    "left": "sorted by the words to the left",
    "right": "sorted by the words to the right",
    "match": "sorted by the match",
}


def view(result: Result[KwicMeta]) -> View:
    meta = result.meta
    hits, term = meta["hits"], meta["term"]
    near = meta["settings"].get("near")
    sought = term if near is None else f"{term} near {str(near).removeprefix('term=')}"
    if wording := meta["settings"].get("wording"):
        sought += f", worded {wording}"
    if not hits:
        return View([corpus_line(meta), f"No hits for {sought}."])
    heading = [
        corpus_line(meta),
        f"{sought}: {counted(hits, 'hit')} in {counted(meta['hit_docs'], 'document')}, "
        f"{decimal(meta['pm'])} per million words",
    ]
    if "match" in result.table and "rows" in meta:
        return View(heading, *_counts(result))
    heading += spelling_line(meta["spellings"], term)
    return View(heading, *(_counts if "rows" in meta else _lines)(result))


def _lines(result: Result[KwicMeta]) -> tuple[list[Section], list[str]]:
    rows, settings, hits = result.table, result.meta["settings"], result.meta["hits"]
    sort = settings["sort"].strip().lower()
    sample = settings["sample"] or hits
    is_sample = sample < hits
    which = f"The first {len(rows):,}" if len(rows) < hits else "All hits"
    if is_sample:
        drawn = f"random sample of {sample:,}"
        which = f"{which} of a {drawn}" if len(rows) < sample else f"A {drawn}"
    title = f"{which}, {_ORDERS.get(sort, f'sorted by {sort}')}"
    more: list[str] = [Advice("--top 0 shows every hit, and --sample N a random few.")]
    footer = [] if is_sample or len(rows) == hits else more
    ids = rows["doc"].to_list()
    values = (
        written(rows[sort], str) if sort not in (*_ORDERS, "doc", "id") and sort in rows else []
    )
    if settings["context"]:
        names = [f"{doc} ({value})" for doc, value in zip(ids, values, strict=False)] or ids
        parts = zip(rows["left"], rows["match"], rows["right"], names, strict=True)
        passages = [
            Passage(left + match + right, [(len(left), len(left) + len(match))], name)
            for left, match, right, name in parts
        ]
        return [Section(title, [], passages=passages)], footer
    columns = [
        *[text_column(Name(sort), values)] * bool(values),
        _documents(result, rows["doc"]),
        Column("", rows["left"].to_list(), "right", shrinks=True),
        _matches(rows["match"], result.meta["term"]),
        text_column("", rows["right"]),
    ]
    return [Section(title, columns)], footer


def _matches(matches: pl.Series, term: str) -> Column:
    """An arrow's two words are the ends of a match, and much may stand between them."""
    column = text_column("", matches, strong=True)
    ends = matches.str.replace(r"^(\S+ \S+) (?:\S+ ){2,}(\S+ \S+)$", "$1 … $2")
    return replace(column, short=ends.to_list()) if is_arrow(term) else column


def _documents(result: Result[KwicMeta], shown: pl.Series) -> Column:
    """A label must tell its document from all others, so that `show` can take it."""
    labels, ids = _labels(tuple(result.backdrop[0]["id"].to_list())), shown.to_list()
    return Column("doc", ids, "left", short=[labels.get(id, id) for id in ids], trails=True)


@lru_cache(maxsize=1)
def _labels(ids: tuple[str, ...]) -> dict[str, str]:
    """Each page of lines asks again."""
    distinct = pl.Series(ids, dtype=pl.String).unique(maintain_order=True)
    return dict(zip(distinct.to_list(), labels_of(distinct).to_list(), strict=True))


def _counts(result: Result[KwicMeta]) -> tuple[list[Section], list[str]]:
    meta, rows = result.meta, result.table
    name = str(meta["settings"]["count_by"]).strip()
    columns = [
        text_column(Name(name), written(rows[:, 0], str, NO_VALUE), strong=True),
        *numbers(rows, "count", count="hits"),
        Column("share", written(rows["share"], "{:.1%}".format)),
        *numbers(rows, "pm"),
    ]
    if "words" in rows:
        held = [f"{some:,} of {every:,}" for some, every in rows["docs", "all_docs"].rows()]
        columns += [Column("words", written(rows["words"], whole)), Column("docs", held)]
        footer = ["Each rate is per million of the words in its own row."]
    else:
        columns += numbers(rows, "docs")
        footer = ["Matches that differ only in capitals are one row."] * (meta["attr"] != "text")
    title = f"Hits by {name}"
    if len(rows) < meta["rows"]:
        title += f": the {len(rows):,} with the most, of {meta['rows']:,}"
        footer.append(Advice("--top 0 shows every row."))
    return [Section(title, columns)], footer
