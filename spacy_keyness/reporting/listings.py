"""The terms that a page holds: a bounded choice from each table of `keywords`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from spacy_keyness.analyses.keywords.analysis import KeywordsMeta, TableMeta
from spacy_keyness.analyses.keywords.compared import Compared
from spacy_keyness.analyses.keywords.view import rows_of_table
from spacy_keyness.compare.sides import Contrast
from spacy_keyness.output.columns import shown_terms
from spacy_keyness.output.result import Result
from spacy_keyness.reporting.spellings import Spellings

ROLES = Contrast._fields
MOST_TERMS = 4_400
"""Of all tables together, apart from any further significant ones."""


@dataclass(frozen=True)
class Listing:
    """One table of one comparison. The rows that matter most come first."""

    about: TableMeta
    """Its entry in the `tables` of `keywords`."""
    compared: Compared
    ranked: pl.DataFrame
    """All its rows, each with its `rank`."""
    rows: pl.DataFrame
    backdrop: pl.DataFrame
    """Some of the other rows, without which a scatter plot would have a hole in its middle."""
    room: int


def listings_of(
    every: Result[KeywordsMeta], spellings: Spellings, most_significant: int = 0
) -> list[list[Listing]]:
    """From all rows of `keywords`: for each contrast, its tables.

    Each table also keeps `most_significant` significant terms, whatever its room.
    """
    meta = every.meta
    # People search for words more than for phrases.
    weights = [3 if table["terms"] == "words" else 2 for table in meta["tables"]]
    parts: dict[Any, pl.DataFrame] = {(None,): every.table}
    if "groups" in meta:
        parts = every.table.partition_by("group", as_dict=True)
    found: dict[str | None, list[Listing]] = {}
    for about, weight in zip(meta["tables"], weights, strict=True):
        compared, room = Compared.of(about, meta), max(MOST_TERMS * weight // sum(weights), 1)
        own = parts.get((about["group"],), every.table.clear())
        # Only the chosen rows need the names that people read.
        ranked = rows_of_table(own, about, meta | {"attr": ""}).with_row_index("rank")
        tested = compared.as_tested(ranked)
        rows = tested[_choose(tested, compared, room, most_significant * compared.tested)]
        rows = rows.with_columns(
            name=shown_terms(rows, meta["attr"]), inflected=spellings.of(rows["term"])
        )
        listing = Listing(about, compared, ranked, rows, _backdrop(tested, rows, room // 3), room)
        found.setdefault(about["group"], []).append(listing)
    return list(found.values())


def _choose(rows: pl.DataFrame, compared: Compared, room: int, most_significant: int) -> list[int]:
    """Both ends of the ranking and of its significant part, and the commonest terms."""
    over, under = compared.ends(rows, room)
    sure_over, sure_under = compared.ends(rows, max(room, most_significant), sure=True)
    totals = rows.select(pl.sum_horizontal(*ROLES)).to_series()
    commonest = np.argsort(-totals.to_numpy(), kind="stable")[:room].tolist()
    # Each list gives its terms at its own pace. A group is known by what it uses more.
    slower = 3 if "group" in rows.columns else 1
    sure: list[tuple[list[int], float]] = [(sure_over, 1), (sure_under, slower)]
    chosen = _in_turn([*sure, (over, 3), (commonest, 1.5 * slower), (under, 3 * slower)], room)
    return list(dict.fromkeys(chosen + _in_turn(sure, most_significant)))


def _in_turn(lists: list[tuple[list[int], float]], most: int) -> list[int]:
    rows = np.concatenate([np.array(own[:most], np.int64) for own, _ in lists])
    turns = np.concatenate([np.arange(len(own[:most])) * pace for own, pace in lists])
    return list(dict.fromkeys(rows[np.lexsort([rows, turns])].tolist()))[:most]


def _backdrop(ranked: pl.DataFrame, chosen: pl.DataFrame, most: int) -> pl.DataFrame:
    """Of the rows not chosen, one for each place in the charts, thinned evenly."""
    is_other = ~pl.col("rank").is_in(chosen["rank"].implode())
    is_first = pl.struct("target_pm", "reference_pm").is_first_distinct()
    others = ranked.select("rank", "target_pm", "reference_pm").filter(is_other).filter(is_first)
    spaced = np.linspace(0, len(others) - 1, min(most, len(others))).astype(np.int64)
    return ranked[others["rank"].gather(spaced)]
