"""The report's content: the explorer's, with the uses that the file has room for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import polars as pl

from spacy_keyness.analyses.trend.charts import trend_note, trend_panel
from spacy_keyness.output.charts.labels import clipped
from spacy_keyness.output.charts.saving import spec_of
from spacy_keyness.output.names import public
from spacy_keyness.reporting.content import (
    BLANK_COLOURS,
    BLANK_NAMES,
    content_of,
    held_note,
)
from spacy_keyness.reporting.findings import Findings
from spacy_keyness.reporting.listings import ROLES, Listing
from spacy_keyness.reporting.uses import LEAST_TOGETHER, LINES, WINDOW, Illustrated

_MOST_OTHER_WORDS, _MOST_OTHER_COUNTS = 10_000, 120_000
_LONGEST_OTHER_WORD = 30


@dataclass(frozen=True)
class Extent:
    """How much of what was gathered goes into the page."""

    lines: tuple[int, int, int] = LINES
    share: float = 1
    """Of each table's terms."""

    def smaller(self, excess: float) -> "Extent":
        """For a page that is so many times too large. A step saves about a tenth."""
        extent = self
        for _ in range(min(math.ceil(math.log(excess, 1.1)), 3)):
            extent = extent._step()
        return extent

    def _step(self) -> "Extent":
        """Fewer lines, and then fewer terms too."""
        leading, prominent, _ = self.lines
        if prominent > 2:
            return Extent((leading - 1, prominent - 1, 1))
        return Extent((max(leading - 1, 1), 2 if self.share > 0.5 else 1, 1), self.share * 0.8)

    def terms(self, listing: Listing) -> int:
        return min(max(round(len(listing.rows) * self.share), 1), len(listing.rows))


class Stored:
    def __init__(self, findings: Findings, curves: Sequence[dict[str, Any]]) -> None:
        self._findings, meta = findings, findings.result.meta
        self._content: dict[str, Any] = content_of(meta, findings.listings) | {
            "hasExcerpts": findings.excerpts,
            "curves": list(curves),
            "otherWords": _other_words(findings),
            "sketchNote": f"partners in grammar, at least {LEAST_TOGETHER} times, by logDice",
            "collocatesNote": f"at least {LEAST_TOGETHER} times within {WINDOW} words",
        }
        for comparison, sides in zip(self._content["comparisons"], findings.sides, strict=True):
            comparison["sides"] = [a | b for a, b in zip(sides, comparison["sides"], strict=True)]
        if (timeline := findings.timeline) is not None:
            blanks = zip(BLANK_NAMES, BLANK_COLOURS, findings.sides[0], strict=True)
            key = {name: colour for name, colour, side in blanks if side["docs"] is not None}
            periods = timeline.labels.to_list()
            chart = trend_panel(alt.NamedData("rows"), periods, timeline.period, key, (480, 130))
            self._content |= {
                "periods": periods,
                "trend": spec_of(chart),
                "trendNote": f"{trend_note(meta['settings']['alpha'])} A table's "
                f"{findings.listings[0][0].leading} leading terms have intervals.",
            }

    def within(self, extent: Extent) -> dict[str, Any]:
        sources: dict[int, int] = {}
        comparisons = []
        for whole, listings in zip(
            self._content["comparisons"], self._findings.listings, strict=True
        ):
            tables = zip(whole["tables"], listings, strict=True)
            comparisons.append(
                whole | {"tables": [_cut(*each, extent, sources) for each in tables]}
            )
        return self._content | {
            "comparisons": comparisons,
            "sources": self._sources(list(sources)),
        }

    def _sources(self, documents: list[int]) -> list[str]:
        """Each document's name, and its date if the name does not have it."""
        if not documents:
            return []
        assert self._findings.corpus is not None
        fields = self._findings.corpus.fields[documents]
        dates = fields["date"] if "date" in fields.columns else [None] * len(fields)
        return [
            public(name or "", 80, keep_end=True)
            + (f", {clipped(date, 20)}" if date and date not in (name or "") else "")
            for name, date in zip(fields["id"], dates, strict=True)
        ]


def _other_words(findings: Findings) -> dict[str, Any]:
    """Bare counts of the commonest terms, which a search gives where a table has no room.

    `counts` has a list for each comparison and side, or for a group its own alone.
    """
    if findings.listings[0][0].about["terms"] not in ("words", "phrases", "ngrams"):
        return {"spellings": [], "counts": []}
    roles = ROLES[:1] if findings.has_groups else ROLES
    left = [
        pl.concat(each.ranked.select("term", "form", *roles) for each in listings).unique(
            "term", keep="first", maintain_order=True
        )
        for listings in findings.listings
    ]
    most = min(_MOST_OTHER_WORDS, _MOST_OTHER_COUNTS // (len(left) * len(roles)))
    words = (
        pl.concat(left)
        .filter(pl.col("term").str.len_chars() <= _LONGEST_OTHER_WORD)
        .group_by("term")
        .agg(pl.first("form"), total=pl.sum_horizontal(*roles).sum())
        .sort("total", "term", descending=[True, False])
        .head(most)
    )
    named = words.select("term", "form", findings.spellings.of(words["term"]))
    spellings = []
    for term, form, others in named.iter_rows():
        name = form if form.lower() == term or " " in term else term
        others = [term] if " " in term else others
        forms = (text for text in others or () if len(text) <= _LONGEST_OTHER_WORD)
        spellings.append([name, *(text for text in forms if text != name.lower())])
    found = (words.join(rows, "term", "left", maintain_order="left") for rows in left)
    counts = [[rows[role].to_list() for role in roles] for rows in found]
    return {"spellings": spellings, "counts": counts}


def _cut(
    table: dict[str, Any], listing: Illustrated, extent: Extent, sources: dict[int, int]
) -> dict[str, Any]:
    """The table's first terms. `sources` numbers the documents that their lines are from."""
    count = extent.terms(listing)

    def with_lines(use: dict[str, Any], most: int) -> dict[str, Any]:
        if "lines" not in use:
            return use
        lines = use["lines"]
        # Evenly spaced, since a sample is in the order of the corpus.
        kept = (
            [lines[at * len(lines) // most] for at in range(most)] if most < len(lines) else lines
        )
        return use | {
            "lines": [[sources.setdefault(at, len(sources)), *text] for at, *text in kept]
        }

    uses = [
        [with_lines(use, extent.lines[tier]) for use in sides]
        for tier, sides in zip(listing.tiers(), listing.uses[:count], strict=False)
    ]
    # The points of the rows that are cut join the backdrop, and lose their labels.
    return table | {"rows": table["rows"][:count], "uses": uses, "held": held_note(listing, count)}


def listed_rows(findings: Findings, extent: Extent) -> pl.DataFrame:
    """The rows of `keywords` that are in the page, in their order."""
    return pl.concat(
        listing.ranked[listing.rows["rank"].head(extent.terms(listing)).sort()].drop("rank", "name")
        for listing in findings.all_listings
    )
