"""One table of `keywords`, as its charts and the explorer show it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from spacy_keyness.analyses.keywords.analysis import KeywordsMeta, TableMeta
from spacy_keyness.arrays import Floats
from spacy_keyness.compare.sides import Contrast
from spacy_keyness.output.charts.bars import MOST_BARS, bar_rows, drawable
from spacy_keyness.output.charts.colours import NO_GROUP, REFERENCE, TARGET, group_colours
from spacy_keyness.output.charts.labels import distinct_labels
from spacy_keyness.output.charts.scatter import Dimension, Plane
from spacy_keyness.output.charts.style import MUTED, NOT_SIGNIFICANT
from spacy_keyness.stats.measures import LABELS, MEASURES

PLANES = ("rates", "funnel")
STRIP_NOTE = "A shaded strip at 0 holds the terms that one side never uses."
_LIST_END = "A list does not show its bursts, so what it has more is not tested."


@dataclass(frozen=True)
class Compared:
    """One table of a comparison, as far as its charts need to know."""

    target: str
    reference: str
    measure: str
    tested: bool
    colours: tuple[str, str] = TARGET, REFERENCE
    unit: str = "words"
    """What the rates are per million of."""
    untested: int | None = None
    """The side, if any, whose excess the test cannot judge."""
    caveats: tuple[str, ...] = ()
    """On the end of the ranking at which a list has more."""

    @classmethod
    def of(cls, table: TableMeta, meta: KeywordsMeta) -> "Compared":
        target, reference, colours = meta["target"], meta["reference"], (TARGET, REFERENCE)
        if table["group"] is not None:
            target, groups = table["group"], [group["group"] for group in meta["groups"]]
            own, other = group_colours(groups, meta), NO_GROUP
            if len(groups) == 2 and reference == "the others":
                reference = groups[groups[0] == target]
                other = own[reference]
            colours = own[target], other
        unit = "words"
        if meta["settings"]["denominator"] == "matches" and table["terms"] != "words":
            unit = "pairs" if table["terms"] == "relations" else "matches of the same length"
        untested = int(meta["target_docs"] is not None) if meta["test"] == "scatter" else None
        tested = table["significant"] is not None
        caveats = [_LIST_END] * (untested is not None and tested)
        return cls(
            target, reference, table["measure"], tested, colours, unit, untested, tuple(caveats)
        )

    @property
    def has_reference(self) -> bool:
        """Whether the score sets two counts side by side. Cohesion and termhood do not."""
        return self.measure in MEASURES

    @property
    def labels(self) -> list[str]:
        return distinct_labels([self.target, self.reference])

    @property
    def keys(self) -> list[str]:
        """What `sides` numbers."""
        return [*(f"More in {name}" for name in self.labels), NOT_SIGNIFICANT]

    @property
    def key(self) -> dict[str, str]:
        """One colour, and so no legend, where terms were not compared one by one."""
        colours = list(zip(self.keys, (*self.colours, MUTED), strict=True))
        return dict(colours[: 2 + self.tested if self.has_reference else 1])

    @property
    def measure_name(self) -> str:
        return LABELS.get(self.measure, "Cohesion (G²)")

    @property
    def score_title(self) -> str:
        return f"{self.measure_name} (log2)" if self._is_ratio else self.measure_name

    @property
    def _is_ratio(self) -> bool:
        return self.has_reference and MEASURES[self.measure].neutral == 1

    def scores(self, rows: pl.DataFrame) -> pl.Series:
        """With zero for no difference: a ratio becomes its logarithm."""
        return rows["score"].log(2) if self._is_ratio else rows["score"]

    def _leans(self, rows: pl.DataFrame) -> pl.Series:
        """0 where the target has more, and 1 where the reference has."""
        scores, is_rarer = self.scores(rows), pl.col("target_pm") < pl.col("reference_pm")
        is_less = pl.when(scores != 0).then(scores < 0).otherwise(is_rarer) & self.has_reference
        return rows.select(is_less.fill_null(False).cast(pl.Int64)).to_series()

    def as_tested(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Without a verdict on the terms that the test could not judge."""
        if self.untested is None:
            return rows
        is_tested = pl.when(self._leans(rows) != self.untested)
        return rows.with_columns(is_tested.then(pl.col("q", "significant")).name.keep())

    def sides(self, rows: pl.DataFrame) -> pl.Series:
        """As `_leans`, and 2 where it may be chance."""
        side = pl.when(~pl.col("significant")).then(2).otherwise(self._leans(rows))
        return rows.select(side).to_series()

    @staticmethod
    def gaps(rows: pl.DataFrame) -> Floats:
        """What decides between equal scores, as of all the terms that one side never uses."""
        one, other = (np.nan_to_num(rows[f"{role}_pm"].to_numpy()) for role in Contrast._fields)
        return one - other

    def ends(
        self, rows: pl.DataFrame, each: int, *, sure: bool = False
    ) -> tuple[list[int], list[int]]:
        """The numbers of the rows (`sure`: the significant rows) at each end, outermost first."""
        scores, gaps = np.nan_to_num(self.scores(rows).to_numpy()), self.gaps(rows)
        if sure:
            scores = scores * rows["significant"].fill_null(True).to_numpy()

        def end(sign: int) -> list[int]:
            own = np.flatnonzero(sign * scores > 0)
            return own[np.lexsort([-sign * gaps[own], -sign * scores[own]])[:each]].tolist()

        return end(1), end(-1) if self.has_reference else []

    def telling(self, rows: pl.DataFrame) -> list[int]:
        """The rows to label: from both ends in turn, and significant ones sooner."""
        ends = (*self.ends(rows, MOST_BARS, sure=True), *self.ends(rows, MOST_BARS // 2))
        ranked = sorted(pair for end in ends for pair in enumerate(end))
        return list(dict.fromkeys(number for _, number in ranked))

    def bars(self, rows: pl.DataFrame, each: int) -> pl.DataFrame:
        """The data of `bar_panel`. `point` is a bar's number in `rows`, which have a `name`."""
        over, under = self.ends(rows, each)
        chosen = rows.with_row_index("point")[over + under[::-1]]
        keys = pl.Series(self.keys).gather(self.sides(chosen))
        return bar_rows(chosen["name"], self.scores(chosen), keys).with_columns(chosen["point"])

    def plane(self, chart: str) -> Plane:
        if chart == "rates":
            unit = self.unit.split()[0]
            y, x = (f"Per million {unit} in {name}" for name in self.labels)
            return Plane(Dimension(x, "log"), Dimension(y, "log"), "diagonal")
        is_long_tailed = not self.has_reference or MEASURES[self.measure].is_long_tailed
        score = Dimension(self.score_title, "symlog" if is_long_tailed else "linear")
        return Plane(Dimension("Occurrences on both sides", "log"), score, "horizontal")

    def note(self, chart: str) -> str:
        """What the dashed line of one of PLANES means."""
        if chart == "rates":
            return "On the dashed line, both sides use a term equally."
        return f"Above the dashed line a term is commoner in {self.labels[0]}, and below it rarer."

    def places(self, chart: str, rows: pl.DataFrame) -> pl.DataFrame:
        """Each row's `x` and `y`."""
        if chart == "funnel":
            total = pl.sum_horizontal("target", "reference").clip(1).cast(pl.Float64)
            return rows.select(x=total, y=drawable(self.scores(rows)))
        return rows.select(x="reference_pm", y="target_pm").fill_null(0).fill_nan(0)
