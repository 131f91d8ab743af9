"""The report."""

from pathlib import Path
from typing import ClassVar, TypedDict

from spacy_keyness.analyses import keywords
from spacy_keyness.analyses.keywords.analysis import KeywordsMeta, keywords_result
from spacy_keyness.analyses.run import Question, Run
from spacy_keyness.compare.comparison import Comparison, ComparisonOptions
from spacy_keyness.compare.controls import compared_sides
from spacy_keyness.compare.options import Selection
from spacy_keyness.corpus.periods import Period
from spacy_keyness.errors import OptionError
from spacy_keyness.options import OUTPUT, option, takes
from spacy_keyness.output.result import Result
from spacy_keyness.paths import FilePath, written_whole
from spacy_keyness.stats.measures import has_interval
from spacy_keyness.terms.count.minimum import USUAL_MIN_COUNT


def _check_page(path: FilePath) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise OptionError(f"A report is a web page. End the name {path} in .html.")


class ReportOptions(Question, ComparisonOptions, panel=OUTPUT):
    """All of it, as one web page to explore and send on."""

    EVERYDAY = ("where", "by", "stopwords", "output", "title", "excerpts")
    EXAMPLES = (
        "obama/ mccain/ -o report.html",
        "speeches/ --by president --no-excerpts -o report.html",
    )
    HELP: ClassVar = {
        "min_count": "The least count on both sides together: 5, or less in a small "
        "corpus unless with --no-excerpts."
    }

    output: FilePath = option(
        "The page to write.",
        "FILE.html",
        flags=("-o", "--output"),
        path="output",
        check=_check_page,
    )
    title: str | None = option(
        "The page's heading, in place of the sides' names.", "TEXT", default=None
    )
    excerpts: bool = option(
        "With --no-excerpts, the page has no concordance lines, and names a "
        "document only if it is a side or a group.",
        default=True,
    )
    period: Period | None = option(
        "Of trends: {choices}. Usually by the dates.", "UNIT", default=None
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.min_count is None and self.dictionary is None and not self.excerpts:
            # A small corpus would lower the minimum, and its rare n-grams spell out its sentences.
            vars(self)["min_count"] = USUAL_MIN_COUNT


class PageMeta(TypedDict):
    bytes: int
    excerpts: bool
    sketches: bool


class ReportMeta(KeywordsMeta):
    report: PageMeta


@takes(ReportOptions)
def report(options: ReportOptions) -> Result[ReportMeta]:
    """Write one HTML file, under 5 MB, that needs no network. The sides are those of `keywords`.

    The page quotes the texts in its concordance lines, unless `excerpts` is false. The result
    holds the rows of `keywords` that are in the page.
    """
    with Run(keywords.__name__, options) as run:
        sides = compared_sides(run, options.target, options.reference, options)
        # Altair loads here, and not whenever the command line lists its commands.
        from spacy_keyness.reporting.findings import findings_of, shown_sides, timeline_for
        from spacy_keyness.reporting.page import page_of
        from spacy_keyness.reporting.stored import listed_rows

        all_groups = len(sides.contrasts)
        against_each_other = options.reference is None and not options.against
        sides, renamed = shown_sides(sides, against_each_other=against_each_other)
        comparison = Comparison(run, sides, options)
        finder = comparison.finder
        if finder is None:
            options.refuse("period", "seed", reason="where both sides are lists. Leave it out.")
            if options.test != "tokens" and not has_interval(options.measure):
                options.refuse("alpha", reason="with no test and no interval. Leave it out.")
        timeline = timeline_for(finder.corpus, options.period, run.notes) if finder else None
        period = timeline and timeline.period
        every = keywords_result(run, comparison, Selection(top=0), period=period)
        if order := every.meta.get("colour_order"):
            every.meta["colour_order"] = [renamed.get(group, group) for group in order]
        findings = findings_of(every, comparison, timeline, options.excerpts, all_groups)
    page, extent = page_of(findings, options.title, run.notes.texts(private=False))
    with written_whole(options.output) as file:
        file.write(page)
    quotes = options.excerpts and finder is not None
    about = PageMeta(bytes=len(page), excerpts=quotes, sketches=findings.has_sketches)
    meta = ReportMeta(**every.meta, report=about)
    return Result(listed_rows(findings, extent), meta, every.package)
