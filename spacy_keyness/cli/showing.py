"""Where a command's outcome goes. These options are checked before the work starts."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy_keyness.cli.console import (
    is_standard_output,
    say,
    shows_styles,
    terminal_width,
    write_data,
)
from spacy_keyness.errors import OptionError
from spacy_keyness.options import OUTPUT, Options, option
from spacy_keyness.output.charts.saving import check_chart_path, check_size, save_chart
from spacy_keyness.output.export import BINARY_FORMATS, PAPER_FORMATS, TextFormat, export_format
from spacy_keyness.output.result import Result
from spacy_keyness.output.terminal import view_text
from spacy_keyness.output.view import printable
from spacy_keyness.paths import written_whole


class Output(Options, panel=OUTPUT):
    quiet: bool = option("No progress bar and no notes.", default=False, flags=("--quiet", "-q"))

    @property
    def wants_all_rows(self) -> bool:
        return False

    def show(self, outcome: Any, options: Any) -> Sequence[str]:
        """Gives the notes."""
        raise NotImplementedError


class PrintedOutput(Output, panel=OUTPUT):
    format: TextFormat | None = option("One of {choices}.", "FORMAT", default=None)

    def show(self, result: Result[Any], options: Any = None) -> Sequence[str]:
        if self.format in (None, "table"):
            print(view_text(result.view(), terminal_width(), styled=shows_styles()))
        else:
            write_data(result.formatted(str(self.format)).decode())
        sys.stdout.flush()
        return result.meta["notes"]


class Methods(Options, panel=OUTPUT):
    methods: bool = option(
        "Also print a methods paragraph: to standard error if data is on standard output.",
        default=False,
    )

    def show_methods(self, paragraph: str, *, beside_data: bool = False) -> None:
        """On one line, to be pasted. It is no note, so --quiet does not drop it."""
        if beside_data:
            say(paragraph)
        else:
            print(printable(paragraph), flush=True)


class AnalysisOutput(Methods, PrintedOutput):
    def show(self, result: Result[Any], options: Any = None) -> Sequence[str]:
        notes = super().show(result)
        if self.methods:
            is_data = self.format not in (None, "table")
            if not is_data:
                print()
            self.show_methods(result.methods, beside_data=is_data)
        return notes


def _is_text(path: str | None) -> bool:
    return Path(path or "").suffix.lower()[1:] not in BINARY_FORMATS


class TableOutput(AnalysisOutput, panel=OUTPUT):
    EVERYDAY = ("output",)

    output: str | None = option(
        "Write a .csv, .xlsx, .docx, .tex or .md file. Or .tsv, .json, .parquet or .txt.",
        "FILE",
        default=None,
        flags=("-o", "--output"),
        path="output",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.format and not _is_text(self.output):
            raise OptionError(f"--format has no effect on {self.output}. Leave it out.")
        if not self.format and self.output not in (None, "-"):
            export_format(str(self.output))

    @property
    def wants_all_rows(self) -> bool:
        """A file of data does. Tables for a paper have the rows that the screen would."""
        return self.output is not None and not self._is_for_paper

    @property
    def _is_for_paper(self) -> bool:
        is_named = not self.format and self.output != "-"
        return (export_format(str(self.output)) if is_named else self.format) in PAPER_FORMATS

    def show(self, result: Result[Any], options: Any = None) -> Sequence[str]:
        notes = list(result.meta["notes"])
        if self.output is None or self.output == "-":
            super().show(result)
        else:
            result.save(self.output, self.format)
            top = result.meta["settings"].get("top")
            rows, more = f"{len(result):,} rows to ", "--top 0 writes all"
            if self._is_for_paper:
                rows, more = "", "--top N writes more"
            cut = f" (the top {top}; {more})" if top and len(result) >= top else ""
            notes.append(f"Wrote {rows}{self.output}{cut}.")
            if self.methods:
                self.show_methods(result.methods, beside_data=is_standard_output(self.output))
        return notes


_NEEDS_PLOT = (lambda it: it.plot, "without --plot FILE. Add that.")


class ResultOutput(TableOutput, panel=OUTPUT):
    EVERYDAY = ("plot",)

    plot: str | None = option(
        "Also draw a chart: .png, .svg, .pdf or .html.",
        "FILE",
        default=None,
        path="output",
        check=check_chart_path,
    )
    chart: str | None = option(
        "Which chart --plot draws, where several suit.",
        "NAME",
        default=None,
        needs=_NEEDS_PLOT,
    )
    title: str | None = option(
        'The chart\'s title. With "", it has neither title nor notes.',
        "TEXT",
        default=None,
        needs=_NEEDS_PLOT,
    )
    size: str | None = option(
        "The chart's width in print, such as 85mm or 3.5in; or a box to fit in, 170x100mm.",
        "SIZE",
        default=None,
        needs=_NEEDS_PLOT,
    )
    greyscale: bool = option(
        "Draw the chart in black, white and grey.", default=False, needs=_NEEDS_PLOT
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.plot and self.size is not None:
            check_size(self.size, self.plot)

    def show(self, result: Result[Any], options: Any = None) -> Sequence[str]:
        notes = list(super().show(result))
        if self.plot is not None:
            chart = result.plot(self.chart, title=self.title, greyscale=self.greyscale)
            notes += [*save_chart(chart, self.plot, self.size), f"Drew {self.plot}."]
        return notes


class ConlluOutput(Output, panel=OUTPUT):
    EVERYDAY = ("output",)

    output: str | None = option(
        "Write to this file.", "FILE", default=None, flags=("-o", "--output"), path="output"
    )

    def show(self, tagged: Any, options: Any) -> Sequence[str]:
        if self.output is None or self.output == "-":
            for piece in tagged:
                write_data(piece)
        else:
            with written_whole(self.output) as file:
                file.writelines(piece.encode() for piece in tagged)
        return tagged.notes


class ReportOutput(Methods, Output):
    def show(self, result: Result[Any], options: Any) -> Sequence[str]:
        """The library has written the page."""
        made = result.meta["report"]
        if self.methods:
            # Not at the top, since every command would then load the report's libraries.
            from spacy_keyness.reporting.methods import page_methods

            self.show_methods(page_methods(result, has_sketches=made["sketches"]))
        quotes = " It holds excerpts of the texts; --no-excerpts leaves them out."
        wrote = f"Wrote {options.output} ({made['bytes'] / 1e6:.1f} MB). Open it in a browser."
        return [*result.meta["notes"], wrote + (quotes if made["excerpts"] else "")]


OTHER_OUTPUTS: dict[str, type[Output]] = {
    **dict.fromkeys(("index", "cache"), PrintedOutput),
    **dict.fromkeys(("info", "show"), TableOutput),
    "tag": ConlluOutput,
    "report": ReportOutput,
}
"""Every other command has `ResultOutput`."""
