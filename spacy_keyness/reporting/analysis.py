"""All of it, as one page to explore and send on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

from spacy_keyness.analyses.comparison import Comparison
from spacy_keyness.analyses.keywords.rows import EVERY_ROW
from spacy_keyness.analyses.run import Options, Run, Source
from spacy_keyness.compare.candidates import USUAL_MIN_COUNT, Criteria
from spacy_keyness.compare.scoring import Scoring
from spacy_keyness.compare.sides import resolve_sides
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.loader import FilePath, is_path
from spacy_keyness.corpus.periods import PERIODS
from spacy_keyness.corpus.select import Conditions
from spacy_keyness.errors import OptionError, check_choice
from spacy_keyness.output.result import Result
from spacy_keyness.paths import written_whole
from spacy_keyness.read.types import FrequencyList
from spacy_keyness.terms.filters import PartsOfSpeech
from spacy_keyness.terms.words import Stopwords


def report(
    target: Source,
    reference: Source = None,
    *,
    output: FilePath,
    where: Conditions = None,
    against: Conditions = None,
    by: str | None = None,
    title: str | None = None,
    excerpts: bool = True,
    period: str | None = None,
    measure: str = "g2",
    test: str = "auto",
    alpha: float = 0.05,
    cluster_by: str | None = None,
    seed: int = 0,
    fold_nested: bool = False,
    min_count: int | None = None,
    min_docs: int = 1,
    pos: PartsOfSpeech = None,
    stopwords: Stopwords = None,
    background: Source = None,
    prior_size: float | None = None,
    yates: bool = False,
    smoothing: float = 1.0,
    denominator: str = "words",
    **options: Unpack[Options],
) -> Result:
    """Write one HTML file, under 5 MB, that needs no network. The sides are those of `keywords`.

    The page quotes the texts in its concordance lines, unless `excerpts` is false. The result
    holds the rows of `keywords` that are in the page.
    """
    from spacy_keyness.output.charts.page import vega_script

    path = _checked_path(output, [target, reference, background])
    scoring = Scoring(measure, yates, smoothing, prior_size, alpha, denominator)
    if min_count is None and not excerpts:
        # A small corpus would lower the minimum, and its rare n-grams spell out its sentences.
        min_count = USUAL_MIN_COUNT
    criteria = Criteria(min_count, min_docs, pos, stopwords, cluster_by, seed, fold_nested, test)
    if background is not None:
        scoring.check_uses_prior("--background")
    if period is not None:
        check_choice("--period", period, PERIODS)
    with _ReportRun("report", options) as run:
        vega_script()
        sides = resolve_sides(run, target, reference, where, against, by)

        # Altair loads here, and not whenever the command line lists its commands.
        from spacy_keyness.reporting.content import listed_rows
        from spacy_keyness.reporting.findings import findings_of, shown_sides
        from spacy_keyness.reporting.listings import Wishes, timeline_for
        from spacy_keyness.reporting.page import page_of

        all_groups = len(sides.contrasts)
        sides = shown_sides(sides, against_each_other=reference is None and not against)
        comparison = Comparison(run, sides, background, scoring, criteria)
        finder = comparison.finder
        timeline = timeline_for(finder.corpus, period, run.notes) if finder else None
        settings = {"where": where, "against": against, "by": by}
        every = comparison.result(EVERY_ROW, settings | {"period": timeline and timeline.period})
        wishes = Wishes(excerpts, seed, alpha, stopwords, timeline)
        findings = findings_of(every, finder, sides, wishes, all_groups)
    notes = [note for note in every.meta["notes"] if note not in run.reading_notes]
    page, extent = page_of(findings, title, notes)
    with written_whole(path) as file:
        file.write(page)
    about = {
        "analysis": "keywords",
        "report": {"bytes": len(page), "excerpts": excerpts and finder is not None},
    }
    return Result(listed_rows(findings, extent), every.meta | about)


class _ReportRun(Run):
    """Tells the notes on reading apart. They name files and may quote them, so no page has them."""

    reading_notes: frozenset[str] = frozenset()

    def corpus(self, source: Source, where: Conditions = None) -> Corpus:
        with self._reading():
            return super().corpus(source, where)

    def frequency_list(self, source: Source) -> FrequencyList | None:
        with self._reading():
            return super().frequency_list(source)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        before = len(self.notes)
        yield
        self.reading_notes |= frozenset(self.notes[before:])


def _checked_path(output: FilePath, sources: list[Source]) -> Path:
    path = Path(output)
    if path.suffix.lower() not in (".html", ".htm"):
        raise OptionError(f"A report is a web page. End the name {path} in .html.")
    for source in filter(is_path, sources):
        if path.exists() and Path(source).exists() and path.samefile(source):
            raise OptionError(f"{path} is an input, and would be lost. Write to another file.")
    return path
