"""The views of `profile`: one vocabulary, or several at equal size."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import polars as pl

from spacy_keyness.analyses.profile.analysis import Profile, ProfileMeta
from spacy_keyness.output.columns import numbers, text_column
from spacy_keyness.output.phrasing import counted, precise, size_text, whole
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import Advice, Column, Name, Section, View

_SPECTRUM_ROWS = 10
_MOST_ACROSS = 3
_UNKNOWN = "-"
_COUNTED = {
    "lemma": "lemmas (--attr lower counts word forms, as most published figures do)",
    "lower": "word forms, in lower case",
    "text": "word forms, with their capitals",
    "stem": "stems",
    "pos": "parts of speech",
    "tag": "fine tags",
    None: "the list's entries, exactly as they stand",
}

_FIGURES: list[tuple[str, str, str, Callable[[Any], str]]] = [
    ("Words", "N", "tokens", whole),
    ("Different words (types)", "V", "types", whole),
    ("Types that occur once", "V(1)", "hapax", whole),
    ("Types that occur twice", "V(2)", "dis", whole),
    ("Types per word", "V/N", "type_token_ratio", precise),
    ("Chance that the next word is new", "V1/N", "hapax_token_ratio", precise),
    ("Mean count of a type", "mean", "mean", precise),
    ("Middle count", "median", "median", whole),
    ("Commonest count", "mode", "mode", whole),
    ("Zipf's slope, by least squares", "alpha", "alpha", precise),
    ("How well that line fits", "R^2", "r2", precise),
    ("Zipf's slope, by likelihood", "", "alpha_mle", precise),
]


def view(result: Result[ProfileMeta]) -> View:
    meta = result.meta
    profiles = meta["profiles"]
    heading = [each["name"] + size_text(each["tokens"], each["docs"]) for each in profiles]
    if len(profiles) > _MOST_ACROSS:
        heading = [f"{len(profiles):,} vocabularies, by {meta['settings']['by']}"]
    attrs = dict.fromkeys(_COUNTED[each["attr"]] for each in profiles)
    line = f"Counted: {'; '.join(attrs)}"
    heading.append(Advice(line).stating(line.replace(_COUNTED["lemma"], "lemmas")))
    if len(profiles) == 1:
        sections = [_summary(profiles), *_growth(profiles[0]), _spectrum(result.table)]
    else:
        summary = _summary if len(profiles) <= _MOST_ACROSS else _summary_rows
        sections = [*_at_equal_size(profiles, meta["equal_size"]), summary(profiles)]
    return View(heading, sections, _footer(result))


def _cell(value: Any, write: Callable[[Any], str]) -> str:
    return _UNKNOWN if value is None else write(value)


def _summary(profiles: Sequence[Mapping[str, Any]]) -> Section:
    labels, symbols, *_ = zip(*_FIGURES, strict=True)
    columns = [Column("", labels, "left"), Column("", symbols, "left")]
    for each in profiles:
        cells = [_cell(each[key], write) for *_, key, write in _FIGURES]
        header = Name(each["name"]) if len(profiles) > 1 else ""
        columns.append(Column(header, cells, shrinks=len(header) > max(map(len, cells))))
    return Section("Vocabulary" + (", each at its own size" if len(profiles) > 1 else ""), columns)


def _summary_rows(profiles: Sequence[Mapping[str, Any]]) -> Section:
    columns = [
        Column(symbol, [_cell(each[key], write) for each in profiles])
        for _, symbol, key, write in _FIGURES
        if key in ("tokens", "types", "hapax", "type_token_ratio", "alpha", "r2")
    ]
    names = text_column("", (each["name"] for each in profiles), strong=True)
    return Section("Vocabulary, each at its own size", [names, *columns])


def _growth_columns(points: Sequence[Mapping[str, float]]) -> list[Column]:
    return [
        Column("types", [whole(point["types"]) for point in points]),
        Column("seen once", [whole(point["hapax"]) for point in points]),
    ]


def _at_equal_size(profiles: Sequence[Profile], size: int | None) -> list[Section]:
    if not size:
        return []
    compared = [each for each in profiles if each["at_equal_size"]]
    points = [each["at_equal_size"] or {} for each in compared]
    columns = [
        text_column("", (each["name"] for each in compared), strong=True),
        *_growth_columns(points),
        Column("V/N", [precise(point["types"] / size) for point in points]),
    ]
    return [Section(f"At equal size: a random sample of {counted(size, 'word')} of each", columns)]


def _growth(profile: Profile) -> list[Section]:
    if profile["growth"] is None:
        return []
    curve = profile["growth"]["interpolated"] or {}
    last = len(curve["tokens"]) - 1
    points = [
        {name: values[step] for name, values in curve.items()}
        for step in sorted({last // 10, last // 2, last} - {0})
    ]
    kinds = [*["expected in a random sample"] * (len(points) - 1), "observed"]
    if (predicted := profile["predicted"]) is not None:
        points.append(predicted)
        kinds.append("predicted" if predicted["tokens"] > profile["tokens"] else "as asked for")
    words = Column("words", [whole(point["tokens"]) for point in points])
    return [Section("Growth", [words, *_growth_columns(points), Column("", kinds, "left")])]


def _spectrum(table: pl.DataFrame) -> Section:
    headers = {"r": "count r", "n_r": "types n_r", "z_r": "Z_r", "r_star": "Good-Turing r*"}
    columns = numbers(table.head(_SPECTRUM_ROWS), *headers, **headers)
    shown = f" (the first {_SPECTRUM_ROWS} of {len(table):,} rows)"
    return Section("Frequency spectrum" + (shown if len(table) > _SPECTRUM_ROWS else ""), columns)


def _footer(result: Result[ProfileMeta]) -> list[str]:
    profiles = result.meta["profiles"]
    footer = []
    if any(each["alpha"] is None for each in profiles):
        footer.append("Too short to fit Zipf's law, which needs three types and two counts.")
    if len(profiles) > 1:
        return [*footer, "V and V/N depend on size: compare them at equal size only."]
    if not profiles[0]["partial"]:
        if result.table["r_star"].null_count():
            footer.append("Too few rare types for Good-Turing smoothing.")
        if profiles[0]["predicted"] is None:
            footer.append("Too few rare types to predict how the vocabulary grows.")
    if len(result) > _SPECTRUM_ROWS:
        footer.append(Advice("The whole spectrum: --format csv, or -o FILE.csv."))
    return footer
