"""The page's prose: the answer, the overview, and what is left out."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from spacy_keyness.output.charts.labels import clipped
from spacy_keyness.output.phrasing import counted, size_text, table_name
from spacy_keyness.reporting.content import LONGEST_TERM
from spacy_keyness.reporting.findings import Findings
from spacy_keyness.reporting.listings import ROLES, Listing
from spacy_keyness.reporting.settings import public_settings
from spacy_keyness.reporting.stored import Extent
from spacy_keyness.reporting.uses import FEW_GROUPS
from spacy_keyness.stats.measures import LABELS

_OVERVIEW_TERMS, _GROUP_TERMS = 12, 8


def title_of(findings: Findings) -> str:
    target, reference = (side["name"] for side in findings.sides[0])
    if findings.has_groups:
        target = f"Each {_settings(findings)['by']}"
    return f"{target} against {reference}"


def answer(findings: Findings) -> str:
    if findings.has_groups:
        shown, every = len(findings.sides), findings.all_groups
        which = counted(shown, "group")
        if shown != every:
            which = f"the {shown} largest of {every:,} groups"
        return f"What sets each of {which} apart."
    tested = [each.about for each in findings.listings[0] if each.compared.tested]
    if not tested:
        return "What sets them apart. The terms are ranked, and not tested for significance."
    if not any(table["significant"] for table in tested):
        return "No term differs significantly: the differences below could all be chance."
    shares = (
        f"{table['significant']:,} of {table['candidates']:,} {table_name(table['terms']).lower()}"
        for table in tested
        if table["candidates"]
    )
    caution = ""
    if findings.result.meta["test"] == "tokens":
        caution = ", by a test that ignores bursts of words and so finds too many"
    return f"{' and '.join(shares)} differ significantly{caution}. These differ most."


def cards(findings: Findings, extent: Extent) -> list[dict[str, Any]]:
    """For each side or group: its size, and the terms that set it apart."""
    most = _GROUP_TERMS if findings.has_groups else _OVERVIEW_TERMS
    return [
        {
            "side": side,
            "comparison": number,
            "name": sides[side]["name"],
            "size": _size(sides[side], findings),
            "lists": [
                {
                    "title": table_name(listing.about["terms"])
                    + ("" if listing.compared.measure in LABELS else ", by cohesion"),
                    "table": table,
                    "caveats": listing.compared.caveats if sides[side]["docs"] is None else (),
                    "terms": _leading(listing, extent, side, most),
                }
                for table, listing in enumerate(listings)
                if listing.compared.has_reference or side == 0
            ],
        }
        for number, (sides, listings) in enumerate(
            zip(findings.sides, findings.listings, strict=True)
        )
        for side in ((0,) if findings.has_groups else (0, 1))
    ]


def _size(side: Mapping[str, Any], findings: Findings) -> str:
    if side["words"] is None:
        return "Rates in the language at large, from wordfreq"
    size = size_text(side["words"], side["docs"]).strip(" ()")
    if side["docs"] is None:
        return f"{size}, as a frequency list"
    filled = [at for at, words in enumerate(side.get("wordsByPeriod", ())) if words]
    if not filled or findings.timeline is None:
        return size
    span = dict.fromkeys(findings.timeline.labels.gather([filled[0], filled[-1]]))
    return f"{size}, {' to '.join(span)}"


def _leading(listing: Listing, extent: Extent, side: int, most: int) -> list[dict[str, Any]]:
    rows = listing.rows.head(extent.terms(listing))
    numbers = listing.compared.ends(rows, len(rows))[side]
    # Findings come before what could be chance.
    unsure = rows["significant"].eq_missing(False).to_list()
    outermost, numbers = numbers[:1], sorted(numbers, key=unsure.__getitem__)
    # The very end of the ranking is there in any case.
    numbers = list(dict.fromkeys([*numbers[: most - 1], *outermost, *numbers]))[:most]
    return [
        {
            "number": number,
            "name": clipped(rows["name"][number], LONGEST_TERM),
            "effect": _effect(rows[number], side),
            "unsure": unsure[number],
        }
        for number in numbers
    ]


def _effect(row: pl.DataFrame, side: int) -> str:
    here, there = (row[f"{role}_pm"].item() for role in ROLES[:: -1 if side else 1])
    if there is None:
        return counted(row["target"].item(), "time")
    if not there:
        return "only here"
    return f"{here / there:,.{1 if here < 10 * there else 0}f}×"


def overview_key(findings: Findings, shown: list[dict[str, Any]]) -> str:
    other = "as in the reference" if findings.has_groups else "as on the other side"
    key = f"3× means three times as common {other}."
    terms = (term for card in shown for found in card["lists"] for term in found["terms"])
    return key + (" Terms in italics could be chance." if any(t["unsure"] for t in terms) else "")


def excerpts_notice(findings: Findings) -> str:
    if findings.excerpts and findings.corpus is not None:
        return "This page holds excerpts of the texts."
    return "This page holds no excerpts of the texts."


def _settings(findings: Findings) -> dict[str, str]:
    return public_settings(findings.result.meta["settings"])


def settings_and_versions(findings: Findings) -> dict[str, str]:
    meta = findings.result.meta
    return _settings(findings) | public_settings(meta["pipeline"] | meta["versions"])


def left_out(findings: Findings, extent: Extent) -> list[str]:
    listings = findings.all_listings
    held = sum(map(extent.terms, listings))
    ranked = sum(each.about["candidates"] for each in listings)
    is_cut = any(each.about["min_count"] > 1 for each in listings)
    lines = ["Terms that are too rare to be ranked."] if is_cut else []
    if held < ranked:
        lines.append(
            f"{ranked - held:,} of the {ranked:,} ranked terms. It keeps the most distinctive "
            "and the commonest; “keyness keywords --top 0” lists them all."
        )
    if findings.has_groups and findings.all_groups > len(findings.sides):
        lines.append(
            f"All but the {len(findings.sides)} largest of {findings.all_groups:,} groups. The "
            "others still count wherever they are part of a reference."
        )
    if findings.corpus is not None:
        leading, other, _ = extent.lines
        lines.append(
            f"Most occurrences. Lines are drawn at random: up to {leading} a side for a table's "
            f"{listings[0].leading} leading terms, up to {other} for the next most prominent, "
            "and one for the rest; “keyness kwic” gives them all."
            if findings.excerpts
            else "All concordance lines. A document is named only where it is a side or a group."
        )
        lines.append("The documents' other fields, and where the files are kept.")
    if any("tooCommon" in use for each in listings for uses in each.uses for use in uses):
        lines.append("The collocates of the commonest terms; “keyness collocates” gives them.")
    if findings.corpus is not None and len(findings.sides) > FEW_GROUPS:
        lines.append("Collocates in the reference; “keyness collocates --by” compares them.")
    if findings.has_sketches:
        lines.append(
            "The sketches of less prominent words, and tests of how sketches differ; "
            "“keyness sketch” gives them."
        )
    if findings.undated:
        lines.append(
            f"From the trends: {counted(findings.undated, 'document')} with no usable date."
        )
    if "skip_bad" in _settings(findings):
        lines.append("Any files that could not be read.")
    return lines
