"""What every analysis gives."""

from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

import polars as pl

if TYPE_CHECKING:
    import altair
    import pandas


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A table, and in `meta` the sizes, settings and versions that reproduce it.

    `meta["analysis"]` names the function that made it, and `meta["notes"]` holds what a reader
    should know about this run.
    """

    table: pl.DataFrame
    meta: dict[str, Any]
    backdrop: tuple[pl.DataFrame, ...] = ()
    """For the charts alone: some rows that the table leaves out. Not all have a `form`."""

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        # Polars' own conversion needs pyarrow.
        return pandas.DataFrame({column.name: column.to_numpy() for column in self.table})

    def save(self, path: str | PathLike[str]) -> None:
        """Write the table: .csv, .tsv, .json, .xlsx, .parquet or .txt, by the path's extension."""
        from spacy_keyness.output.export import save_result

        save_result(self, path)

    def plot(self, chart: str | None = None) -> "altair.TopLevelMixin":
        """The result's chart or, by name, another that suits it."""
        from spacy_keyness.output.charts.choosing import chart_of

        return chart_of(self, chart)

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        from spacy_keyness.output.terminal import result_text

        return result_text(self, brief=True)

    def _repr_html_(self) -> str:
        from spacy_keyness.output.notebook import result_html

        return result_html(self)
