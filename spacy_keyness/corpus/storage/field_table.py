"""Gathers documents' fields into a table whose size is linear in what they hold."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from spacy_keyness.read.log import quoted
from spacy_keyness.read.types import Fields

_ANY_CELLS = 2_000_000
_CELLS_PER_VALUE = 50
"""Beyond `_ANY_CELLS`, the table has at most this many cells for each that is filled."""
_MOST_NAMED = 3
_VALUES = {"row": pl.UInt32, "field": pl.UInt32, "value": pl.String}


class FieldTable:
    def __init__(self) -> None:
        self._numbers = {"id": 0}
        self._values = [pl.DataFrame(schema=_VALUES)]
        self._rows = 0

    def add(self, documents: Sequence[Fields]) -> None:
        numbers = self._numbers
        rows = np.arange(self._rows, self._rows + len(documents), dtype=np.uint32)
        columns = [
            rows.repeat([len(fields) for fields in documents]),
            [numbers.setdefault(name, len(numbers)) for fields in documents for name in fields],
            [value for fields in documents for value in fields.values()],
        ]
        self._values.append(pl.DataFrame(dict(zip(_VALUES, columns, strict=True)), _VALUES))
        self._rows += len(documents)

    def finish(self, notes: list[str]) -> pl.DataFrame:
        """Where documents each have fields of their own, the rarest are left out."""
        values, names = pl.concat(self._values), list(self._numbers)
        counts = np.bincount(values["field"].to_numpy(), minlength=len(names))
        room = max(_ANY_CELLS, _CELLS_PER_VALUE * len(values)) // max(1, self._rows)
        if len(names) > room:
            too_few = int(np.sort(counts)[-room - 1])
            rare = np.flatnonzero(counts <= too_few)
            values = values.filter(~pl.col("field").is_in(rare.tolist()))
            notes.append(
                f"Left out {len(rare):,} fields that no more than {too_few:,} of the "
                f"{self._rows:,} documents have, such as "
                f"{', '.join(quoted(names[number]) for number in rare[:_MOST_NAMED])}."
            )
        columns = {"id": pl.Series(dtype=pl.String).extend_constant(None, self._rows)}
        blank = columns["id"]
        for part in values.partition_by("field"):
            is_full = len(part) == self._rows
            column = part["value"] if is_full else blank.clone().scatter(part["row"], part["value"])
            columns[names[part["field"][0]]] = column
        return pl.DataFrame(columns)
