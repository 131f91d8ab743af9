"""Where a command's outcome goes. Each class checks its options before the work starts."""

import sys
from collections.abc import Sequence
from pathlib import Path

from spacy_keyness.analyses.tag.analysis import Tagged
from spacy_keyness.cli.console import shows_styles, terminal_width, write_data
from spacy_keyness.errors import OptionError, check_choice
from spacy_keyness.output.export import TEXT_FORMATS, format_of, format_result, save_result
from spacy_keyness.output.result import Result
from spacy_keyness.output.view import WIDTH
from spacy_keyness.paths import written_whole


class PrintedOutput:
    def __init__(self, format: str | None = None) -> None:
        check_choice("--format", format or "table", TEXT_FORMATS)
        self._format = format

    def show(self, result: Result) -> Sequence[str]:
        """Gives the notes."""
        if self._format in (None, "table"):
            from spacy_keyness.output.terminal import result_text

            print(result_text(result, terminal_width(WIDTH), styled=shows_styles()))
        else:
            write_data(format_result(result, str(self._format)))
        sys.stdout.flush()
        return result.meta["notes"]


class ResultOutput(PrintedOutput):
    def __init__(
        self,
        format: str | None = None,
        output: str | None = None,
        plot: str | None = None,
        chart: str | None = None,
    ) -> None:
        super().__init__(format)
        self._output = None if output == "-" else output
        if self._output is not None and (
            format is None or Path(self._output).suffix in (".xlsx", ".parquet")
        ):
            self._format = format_of(self._output)
        if chart is not None and plot is None:
            raise OptionError("--chart chooses what --plot draws. Add --plot FILE.")
        if plot is not None:
            from spacy_keyness.output.charts.saving import check_chart_path

            check_chart_path(plot)
        self._plot, self._chart = plot, chart

    def show(self, result: Result) -> Sequence[str]:
        notes = list(result.meta["notes"])
        if self._output is None:
            super().show(result)
        else:
            save_result(result, self._output, self._format)
            top = result.meta["settings"].get("top")
            cut = f" (the top {top}; --top 0 writes all)" if top and len(result) >= top else ""
            notes.append(f"Wrote {len(result):,} rows to {self._output}{cut}.")
        if self._plot is not None:
            from spacy_keyness.output.charts.saving import save_chart

            save_chart(result.plot(self._chart), self._plot)
            notes.append(f"Drew {self._plot}.")
        return notes


class ConlluOutput:
    def __init__(self, output: str | None = None) -> None:
        self._output = None if output == "-" else output

    def show(self, tagged: Tagged) -> Sequence[str]:
        if self._output is None:
            for piece in tagged:
                write_data(piece)
        else:
            with written_whole(Path(self._output)) as file:
                file.writelines(piece.encode() for piece in tagged)
        return tagged.notes
