"""Frequency lists: two plain columns, AntConc's, Sketch Engine's and our own."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import combinations, islice, pairwise
from typing import Any
from urllib.parse import parse_qsl

import polars as pl

from spacy_keyness.errors import InputError
from spacy_keyness.read.files import File
from spacy_keyness.read.lists.cuts import marked_if_cut
from spacy_keyness.read.lists.headers import BY_GROUP, names_of
from spacy_keyness.read.lists.layouts import ListLayout
from spacy_keyness.read.lists.shapes import NUMBER, cell_at
from spacy_keyness.read.log import quoted
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.tables.cells import FORMULA_GUARD
from spacy_keyness.read.tables.grids import SAMPLE_ROWS, filled
from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.text.languages import LANGUAGES
from spacy_keyness.text.normalise import even_out_token
from spacy_keyness.text.terms import Term, written

MAX_SIZE = 2**53
_COMMONEST = 10
_DWARFING = 50
_MOST_DIVISIONS = 200
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' \xa0\u202f’])\d{3}(?:\1\d{3})*(?:[.,]00?)?")
_DECIMAL = re.compile(r"\d+(?:[.,]\d+)?(?:[eE][+-]?\d{1,2})?")
_TOTALS = ("total", "totals", "sum", "grand total")


@dataclass(frozen=True)
class _Entry:
    number: int
    term: str
    count: int
    cells: Sequence[str]


def read_list(file: File, layout: ListLayout, reading: Reading) -> FrequencyList:
    entries = list(_entries(layout, reading))
    last = entries[-1].cells if len(entries) > 2 else ()
    ends_in_total = any(cell.strip(" :").lower() in _TOTALS for cell in last)
    if ends_in_total and entries[-1].count == sum(entry.count for entry in entries[:-1]):
        entries.pop()
    if not entries:
        raise InputError(f"{file.label} is a frequency list with no rows.")
    for entry in entries:
        if not entry.term.strip():
            place = layout.grid.place(entry.number)
            reading.log.add("Counts with no term, which add only to the size", place)
    commonest = max(entries, key=lambda entry: entry.count)
    counting: Mapping[str, str] = {}
    words = entries
    if layout.counting is not None:
        counting = dict(
            parse_qsl(cell_at(commonest.cells, layout.counting), keep_blank_values=True)
        )
        if layout.n is not None:
            words = [entry for entry in entries if cell_at(entry.cells, layout.n) in ("1", "1.0")]
        if file.suffix not in (".xlsx", ".parquet", ".json"):
            entries = [replace(entry, term=FORMULA_GUARD.sub("", entry.term)) for entry in entries]
    total = sum(entry.count for entry in words)
    stated = _stated_size(file, layout, commonest, total, reading)
    size = _size(file, layout, stated, total, reading)
    n = None if layout.counting is None else layout.n
    unstated = int(counting.get("terms", "words") == "words")

    def length_of(entry: _Entry) -> int:
        return unstated if n is None else _whole(cell_at(entry.cells, n), False) or unstated

    counts = term_counts(
        ((entry.term, length_of(entry), entry.count) for entry in entries), file.label
    )
    counting = counting or lemma_sign(counts)
    reading.heeded.update(layout.options)
    if layout.counting is None:
        reading.log.state(_choice(layout, "lemmas" if counting else "terms"), _override(file))
    states_lengths = n is not None or bool(unstated)
    listed = FrequencyList(file.name, counts, size, total < size, counting, states_lengths)
    listed = marked_if_cut(listed)
    is_summed = stated is None and reading.options.list_size is None
    rarest = min(entry.count for entry in entries)
    if is_summed and not listed.partial and rarest > 1 and total > 10_000:
        reading.log.add(
            "Sized by its sum, though it may be cut short (--list-size gives the true size)",
            f"{file.label}, whose lowest count is {rarest:,}",
        )
    return listed


def _choice(layout: ListLayout, terms: str) -> str:
    term, count = (
        f"the column {name[:40]}"
        if (name := cell_at(layout.header, index))
        else f"column {index + 1}"
        for index in (layout.term, layout.count)
    )
    above = sum(number < layout.start for number, _ in layout.grid.sample) - bool(layout.header)
    start = f", starting at {layout.grid.unit} {layout.start}" if above > 0 else ""
    return f"frequency list: {terms} from {term}, counts from {count}{start}"


def _override(file: File) -> str:
    return "--input-format text" if file.suffix in ("", ".txt") else "--text-column"


def list_from_result(table: pl.DataFrame, meta: Mapping[str, Any]) -> FrequencyList:
    """What `freq` gave, as if it had been saved and read again."""
    if meta["analysis"] != "freq" or table.is_empty():
        raise InputError("Only a result of freq, with some rows, can stand for a corpus.")
    if "group" in table:
        raise InputError(f"This result {BY_GROUP}")
    counting = dict(parse_qsl(table["counting"][0])) if "counting" in table else {}
    is_partial = table.filter(n=1)["count"].sum() < meta["words"]
    counts = _divided({(term, n): count for term, n, count in table["term", "n", "count"].rows()})
    return marked_if_cut(FrequencyList(meta["corpus"], counts, meta["words"], is_partial, counting))


def lemma_sign(counts: Mapping[Term, int]) -> dict[str, str]:
    """A list holds lemmas if *be* is among its commonest terms and dwarfs *is*."""
    commonest = nlargest(_COMMONEST, counts, counts.__getitem__)
    for lemma, form in (known.to_be.split() for known in LANGUAGES.values()):
        is_common = len(counts) > _COMMONEST and (lemma,) in commonest
        if is_common and counts[lemma,] > _DWARFING * counts.get((form,), 0):
            return {"attr": "lemma"}
    return {}


def term_counts(rows: Iterable[tuple[str, int, int]], label: str) -> dict[Term, int]:
    """From each entry, its number of words (0 if it is not stated) and its count."""
    counts: dict[tuple[str, int], int] = {}
    for entry, length, count in rows:
        if count and (even := even_out_token(entry)):
            counts[even, length] = counts.get((even, length), 0) + count
    if not counts:
        raise InputError(f"{label} has no term with a count above zero.")
    if sum(counts.values()) > MAX_SIZE:
        raise InputError(f"The counts of {label} sum to more than {MAX_SIZE:,}, the limit.")
    return _divided(counts)


def _divided(counts: Mapping[tuple[str, int], int]) -> dict[Term, int]:
    """Where an entry has spaces to spare, they are inside words that the list has by themselves."""

    def words_of(entry: str, length: int) -> Term:
        if length == 1:
            return (entry,)
        pieces = entry.split(" ")
        if not 1 < length < len(pieces):
            return tuple(pieces)
        for cuts in islice(combinations(range(1, len(pieces)), length - 1), _MOST_DIVISIONS):
            words = tuple(written(pieces[a:b]) for a, b in pairwise((0, *cuts, len(pieces))))
            if all(" " not in word or (word, 1) in counts for word in words):
                break
        return words

    return {words_of(*key): count for key, count in counts.items()}


def _rows(layout: ListLayout) -> Iterator[tuple[int, list[str], bool]]:
    """Each row, and whether its cells are under their headings."""
    names = names_of(layout.header)
    below = (cells for number, cells in layout.grid.sample if number >= layout.start)
    full = next((cells for cells in below if len(cells) >= layout.width), [])
    # If a cell is missing from a row, the next number would pass for the count.
    numbers = (i for i, cell in enumerate(full[: layout.width]) if NUMBER.fullmatch(cell.strip()))
    last_number = max(numbers, default=0) if layout.counting is None else 0
    # AntConc 4's numbers start at Rank. The columns before it are often empty, and lose a tab.
    rank = (
        names.index("rank") if names[:3] == ["type", "pos", "headword"] and "rank" in names else 0
    )
    wanted = sum(map(bool, names[rank:]))
    for number, cells in layout.grid.rows():
        if number < layout.start or cells == layout.header:
            continue
        if rank:
            tail = [cell for cell in cells[1:] if cell.strip()][-wanted:]
            is_whole = len(tail) == wanted and all(NUMBER.fullmatch(cell.strip()) for cell in tail)
            yield number, [cells[0], *[""] * (rank - 1), *tail] if is_whole else cells, is_whole
        else:
            yield number, cells, last_number < len(cells) and not filled(cells[layout.width :])


def _entries(layout: ListLayout, reading: Reading) -> Iterator[_Entry]:
    grid = layout.grid
    # 1.234 is a thousand and more only in a list whose small counts have no decimals.
    first = [cell_at(cells, layout.count) for _, cells, _ in islice(_rows(layout), SAMPLE_ROWS)]
    grouping = not any(_DECIMAL.fullmatch(cell) and _whole(cell, True) is None for cell in first)
    doubtful: tuple[int, str] | None = None
    settled = False
    for number, cells, is_aligned in _rows(layout):
        cell = cell_at(cells, layout.count)
        count = _whole(cell, grouping)
        if count is None or not is_aligned:
            if len(cells) > 1 or not cells[0].startswith("#"):
                expected = "a term and its count, a whole number"
                expected = expected if count is None else f"{layout.width} cells"
                error = InputError(
                    f"{grid.place(number)}: expected {expected}, "
                    f"and found {quoted(' '.join(cells))}. Correct it, or give --skip-bad."
                )
                reading.log.fail(error, "a row")
            continue
        if not settled:
            settled = not re.fullmatch(r"\d{1,3}\.\d{3}", cell)
            doubtful = doubtful or (number, cell)
        term = cells[layout.term] if layout.term < len(cells) else ""
        yield _Entry(number, term, count, cells)
    if doubtful and not settled:
        raise InputError(
            f"{grid.place(doubtful[0])}: {doubtful[1]} could be a count or a rate with decimals. "
            "Give whole counts with no separators."
        )


def _whole(cell: str, grouping: bool) -> int | None:
    if len(cell) > 30:
        return None
    if cell.isdecimal():
        return int(cell)
    if grouping and (grouped := _GROUPED.fullmatch(cell)):
        return int(re.sub(r"[.,]00?$", "", cell).replace(grouped[1], ""))
    if _DECIMAL.fullmatch(cell) and (value := float(cell.replace(",", "."))).is_integer():
        return int(value)
    return None


def _stated_size(
    file: File, layout: ListLayout, commonest: _Entry, total: int, reading: Reading
) -> int | None:
    if file.suffix == ".json" and layout.counting is not None:
        saved = json.loads("".join(reading.blocks(file)))
        meta = saved.get("meta") if isinstance(saved, dict) else None
        if isinstance(meta, dict) and isinstance(meta.get("words"), int):
            return int(meta["words"])
    if layout.per_million is None:
        return layout.size
    # The last mark is the decimal one, as in 27,109.783 and 27.109,783.
    cell = re.sub(r"[\s'’]|[.,](?=.*[.,])", "", cell_at(commonest.cells, layout.per_million))
    if not _DECIMAL.fullmatch(cell) or not (rate := float(cell.replace(",", "."))):
        return None
    size = round(commonest.count / rate * 1e6)
    decimals = len(re.split("[.,]", cell + ".")[1])
    rounding = size * 0.5 * 10**-decimals / rate if layout.counting is None else 0
    return total if abs(size - total) <= rounding else size


def _size(file: File, layout: ListLayout, stated: int | None, total: int, reading: Reading) -> int:
    given = reading.options.list_size
    if stated is not None and total <= stated <= MAX_SIZE:
        if given not in (None, stated):
            reading.log.add("--list-size is not used for a list that states its size", file.label)
        return stated
    if given is not None:
        if given < total:
            raise InputError(
                f"The counts of {file.label} sum to {total:,}, more than --list-size {given:,}. "
                "Give the number of words in the whole corpus."
            )
        return given
    if stated is not None:
        problem = f"gives a size of {stated:,}, but its counts sum to {total:,}"
    elif layout.usually_cut:
        problem = "does not say how large its corpus is, and such lists are usually cut short"
    else:
        return total
    raise InputError(f"{file.label} {problem}. Give its number of words with --list-size.")
