"""The command `report`."""

from collections.abc import Sequence

from spacy_keyness.cli.command import Command
from spacy_keyness.cli.options import OUTPUT, ROWS, Option
from spacy_keyness.output.result import Result


class ReportOutput:
    def __init__(self, output: str) -> None:
        self._output = output

    def show(self, result: Result) -> Sequence[str]:
        """The library has written the page. Gives the notes."""
        made = result.meta["report"]
        quotes = " It holds excerpts of the texts; --no-excerpts leaves them out."
        wrote = f"Wrote {self._output} ({made['bytes'] / 1e6:.1f} MB). Open it in a browser."
        return [*result.meta["notes"], wrote + (quotes if made["excerpts"] else "")]


COMMANDS = [
    Command(
        "report",
        "All of it, as one web page to explore and send on.",
        (
            "report obama/ mccain/ -o report.html",
            "report speeches/ --by president --no-excerpts -o report.html",
        ),
        ReportOutput,
        options={
            "output": Option(str, OUTPUT, "The page to write.", "FILE.html", ("-o", "--output")),
            "title": Option(
                str, OUTPUT, "The page's heading, in place of the sides' names.", "TEXT"
            ),
            "excerpts": Option(
                bool,
                OUTPUT,
                "With --no-excerpts, the page has no concordance lines, and names a document only "
                "if it is a side or a group.",
                flags=("--excerpts/--no-excerpts",),
            ),
            "period": Option(
                str,
                OUTPUT,
                "Of trends: day, week, month, year or decade. Usually by the dates.",
                "UNIT",
            ),
            "min_count": Option(
                int,
                ROWS,
                "The least count on both sides together: 5, or less in a small corpus unless with "
                "--no-excerpts.",
                "N",
            ),
        },
    )
]
