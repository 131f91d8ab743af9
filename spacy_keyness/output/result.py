"""What every analysis gives."""

import warnings
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Generic, NotRequired, TypedDict, TypeVar

import polars as pl

from spacy_keyness.errors import InputError, check_choice, in_python
from spacy_keyness.output.charts.saving import check_size, save_chart
from spacy_keyness.output.export import FORMATS, PAPER_FORMATS, export_format, exported
from spacy_keyness.output.notebook import view_html
from spacy_keyness.output.terminal import view_text
from spacy_keyness.output.view import Choice, View
from spacy_keyness.paths import FilePath, FromFiles, sparing, written_whole

if TYPE_CHECKING:
    import altair
    import pandas


class Settings(TypedDict, total=False):
    """Every option that bears on the rows is there. These are the ones that outputs read."""

    where: Any
    containing: list[str] | None
    unit: str
    by: str | None
    terms: str
    n: str | None
    top: int
    under: bool
    exclusive: bool
    lockwords: bool
    min_count: int
    min_docs: int
    pos: Any
    stopwords: Any
    alpha: float
    cluster_by: str | None
    denominator: str
    within: list[str] | None
    along: str | None
    dedupe: bool
    sort: str
    sample: int | None
    window: int
    context: str | None
    count_by: str | None


class Noted(TypedDict):
    analysis: str
    notes: list[str]


class Chosen(TypedDict):
    """How much `containing` chose, and of how much."""

    units: int
    all_units: int
    docs: int
    all_docs: int
    words: int
    all_words: int


class Meta(Noted):
    chosen: NotRequired[list[Chosen]]
    colour_order: NotRequired[list[str]]
    """With `by`: the groups, in the order in which charts give them their colours."""
    settings: Settings
    reading: list[str]
    """What was decided in reading the sources, where it changes a count."""
    pipeline: dict[str, str]
    versions: dict[str, str]


class CorpusMeta(Meta):
    corpus: str
    words: int
    docs: int
    attr: str


OwnMeta = TypeVar("OwnMeta", bound=Noted, covariant=True)


@dataclass(frozen=True, eq=False, repr=False)
class Result(FromFiles, Generic[OwnMeta]):
    """A table, and in `meta` the sizes, settings and versions that reproduce it.

    `meta["analysis"]` names the function that made it, and `meta["notes"]` holds what a reader
    should know about this run.
    """

    table: pl.DataFrame
    meta: OwnMeta
    package: str
    """The analysis's own, whose modules `view`, `charts` and `methods` show its results."""
    backdrop: tuple[pl.DataFrame, ...] = ()
    """For charts and views: some rows that the table leaves out. Not all have a `form`."""

    @property
    def methods(self) -> str:
        """One paragraph for a paper, from which the analysis can be repeated."""
        if not (sentences := self._sentences()):
            raise InputError(f"The result of {self.meta['analysis']} has no methods to describe.")
        return " ".join(sentences)

    def _sentences(self) -> list[str]:
        name = f"{self.package}.methods"
        return list(import_module(name).methods(self.meta)) if find_spec(name) else []

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        # Polars' own conversion needs pyarrow.
        return pandas.DataFrame({column.name: column.to_numpy() for column in self.table})

    def save(self, path: FilePath, format: str | None = None) -> None:
        """Write the table: .csv, .tsv, .json, .xlsx, .parquet or .txt, by the path's extension.

        For a paper, .docx, .tex and .md have the tables as they are shown, with captions and notes.
        """
        data = self.formatted(format or export_format(path))
        with sparing(self.inputs, [path]), written_whole(path) as file:
            file.write(data)

    def formatted(self, format: str) -> bytes:
        check_choice("format", format, FORMATS)
        if name := PAPER_FORMATS.get(format):
            from spacy_keyness.output.paper.tables import tables_of

            write = getattr(import_module(f"spacy_keyness.output.paper.{name}"), name)
            choices = [it for it in self._sentences() if isinstance(it, Choice)]
            return write(tables_of(self.view(), choices))
        if format == "table":
            return (view_text(self.view()) + "\n").encode()
        return exported(self.table, self.meta, format)

    def view(self) -> View:
        return import_module(f"{self.package}.view").view(self)

    def plot(
        self,
        chart: str | None = None,
        *,
        title: str | None = None,
        greyscale: bool = False,
        output: FilePath | None = None,
        size: str | None = None,
    ) -> "altair.TopLevelMixin":
        """The result's chart or, by name, another that suits it. A `title` of "" leaves it bare.

        `output` is a .png, .svg, .pdf or .html file to write as well, and `size` its width in
        print, such as "85mm", or a box to fit in, such as "170x100mm".
        """
        from spacy_keyness.output.charts.figure import restyled

        if size is not None:
            check_size(size, output)
        if find_spec(f"{self.package}.charts") is None:
            raise InputError(f"The result of {self.meta['analysis']} has no chart. Read its table.")
        suited = import_module(f"{self.package}.charts").charts(self)
        chart = next(iter(suited)) if chart is None else chart
        check_choice("--chart", chart, suited)
        drawn = restyled(suited[chart](self), title, greyscale)
        for note in () if output is None else save_chart(drawn, output, size):
            warnings.warn(" ".join([note, *in_python(note)]), stacklevel=2)
        return drawn

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        view = self.view()
        return view_text(view, notes=self._notes(view), brief=True)

    def _repr_html_(self) -> str:
        view = self.view()
        return view_html(view, self._notes(view))

    def _notes(self, view: View) -> list[str]:
        notes = self.meta["notes"]
        empty = [section.empty for section in view.sections if not len(section)]
        return [*notes, *in_python(" ".join([*view.heading, *empty, *view.footer, *notes]))]
