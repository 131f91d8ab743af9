"""How numbers are written, and the phrases that several outputs share."""

import math
from collections.abc import Mapping
from typing import Any

import polars as pl


def whole(value: float) -> str:
    return f"{value:,.0f}"


def decimal(value: float) -> str:
    """About three significant digits, and never fewer than the whole part."""
    size = abs(value)
    if math.isinf(value):
        return "inf" if value > 0 else "-inf"
    if 0 < size < 0.01:
        return f"{value:.{1 - math.floor(math.log10(size))}f}" if size >= 1e-8 else "0.00"
    return f"{value:,.{2 if size < 10 else 1 if size < 1_000 else 0}f}"


def fixed(value: float) -> str:
    return f"{value:.2f}"


def probability(value: float) -> str:
    return "<.001" if value < 0.001 else f"{value:.3f}".removeprefix("0")


def precise(value: float) -> str:
    return f"{value:,.4f}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size_text(words: int | None, documents: int | None) -> str:
    """Such as " (1,200 words in 3 documents)"; nothing where the size is unknown."""
    if words is None:
        return ""
    within = "" if documents is None else f" in {counted(documents, 'document')}"
    return f" ({counted(words, 'word')}{within})"


def corpus_line(meta: Mapping[str, Any]) -> str:
    return meta["corpus"] + size_text(meta["words"], meta["docs"])


def not_significant(rows: pl.DataFrame, alpha: float, mark: str = "ns") -> list[str]:
    """A line that explains the mark, if any row has it."""
    line = f"{mark}: not significant, as q is over {alpha:g}."
    return [] if rows["significant"].all() else [line]


def largest_of(shown: int, groups: int) -> list[str]:
    return [f"The {shown} largest of {groups:,} groups."] if shown < groups else []


def what_was_counted(attr: str | None) -> list[str]:
    """A line for the footer, where a row stands for more than the spelling that it shows."""
    return [f"A row counts all the forms of its {attr}."] if attr in ("lemma", "stem") else []


def table_name(terms: str) -> str:
    return {"ngrams": "N-grams"}.get(terms, terms.capitalize())


def control_lines(settings: Mapping[str, Any]) -> list[str]:
    """What a comparison runs along, and what it holds equal."""
    along, within = settings["along"], settings["within"]
    lines = [f"Along:     {along}, whose upper and lower half give the counts"] * bool(along)
    terms = " or ".join(f"“{term}”" for term in settings["containing"] or ())
    lines += [f"Chosen:    {settings['unit']}s containing {terms}"] * bool(terms)
    return lines + [f"Within:    each {' and '.join(within or ())}"] * bool(within)
