"""What the three formats share: a view's sections as tables with a caption and a note."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rich.cells import cell_len, chop_cells

from spacy_keyness.errors import OptionError
from spacy_keyness.output.view import Advice, Column, Name, Passage, View, printable

MOST_ROWS = 5_000
"""That is a hundred pages."""

_PLAIN_WORDS = (
    "term theme entries target reference count expected left right usually collocate context "
    "relation partner typically period low high drift hits share words phrases types adjusted "
    "strata field documents values times passage mean cohesion termhood keyphrase"
)
_HEADINGS = {
    **{word: word.capitalize() for word in _PLAIN_WORDS.split()},
    **{
        words: words.capitalize()
        for words in ("per million", "log ratio", "in general", "as written", "seen once")
    },
    "doc": "Document",
    "docs": "Documents",
    "ref.": "Reference",
    "pos": "POS",
    "sd": "SD",
    "alpha": "α",
    "R^2": "R²",
    "count r": "Count r",
    "types n_r": "Types",
    "Z_r": "Zr",
    "g2": "G²",
    "chi2": "χ²",
    "log_dice": "logDice",
    "log_ratio": "Log ratio",
    "g2_ucrel": "G²",
    "text_dispersion": "G²",
    "fisher": "−log p",
    "fightin": "z",
    "bic": "BIC",
    "lrc": "LRC",
    "mi": "MI",
    "mi3": "MI³",
    "npmi": "NPMI",
    "diff": "Difference",
    "percent_diff": "%DIFF",
    "simple_maths": "Simple maths",
    "log_odds": "Log odds",
    "log_odds_prior": "Log odds",
    "odds_ratio": "Odds ratio",
    "delta_p": "ΔP",
    "delta_p_reverse": "ΔP",
}
"""Any other header is a symbol, and stays."""
_DRAWING = re.compile("[▁-█ ]+")
_NOT_IN_XML = re.compile("[\ufffe\uffff]")
_PADDING = 2
_NARROWEST = 8


@dataclass(frozen=True)
class Table:
    caption: str
    note: str
    columns: Sequence[Column] = ()
    """All of one length."""
    passages: Sequence[Passage] = ()
    """In place of columns."""

    @property
    def headers(self) -> list[str]:
        return [column.header for column in self.columns]

    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    def widths(self) -> list[int]:
        """In characters, with the room between columns."""
        return [
            max(map(cell_len, [column.header, *column.cells])) + _PADDING for column in self.columns
        ]

    def cut(self, line: int) -> "Table":
        """A concordance with no more context than fits in a line, where its matches stand."""
        if not any(it.align == "right" and it.shrinks and not it.header for it in self.columns):
            return self
        columns = [
            replace(it, cells=[_cut(cell, width, it.align) for cell in it.cells])
            if it.shrinks and not (it.header or it.strong)
            else it
            for it, width in zip(self.columns, self.fitted(line), strict=True)
        ]
        return replace(self, columns=columns)

    def fitted(self, line: int) -> list[int]:
        """The widths, with the widest columns narrowed until they fit in so many characters."""
        widths = self.widths()
        for most in range(line, _NARROWEST - 1, -1):
            narrowed = [min(width, most) for width in widths]
            if sum(narrowed) <= line:
                break
        return narrowed


def tables_of(view: View, choices: Sequence[str] = ()) -> list[Table]:
    """Each has the whole note, so that it can be copied alone."""
    rows = sum(len(section) for section in view.sections if not section.is_one_text)
    if rows > MOST_ROWS:
        raise OptionError(
            f"Tables for a paper may have {MOST_ROWS:,} rows, not {rows:,}. "
            "Give a lower --top, or write .xlsx or .csv."
        )
    lines = [
        *map(_fact, [*view.heading, *choices]),
        *(_legend(_fact(line)) for line in view.footer),
    ]
    note = " ".join(line if line.endswith((".", ",")) else f"{line}." for line in lines if line)
    tables, title = [], ""
    for section in view.sections:
        caption = _fact(section.title) or (title and f"{title} (continued)")
        title = section.title or title
        if len(section):
            columns = [_column(it, len(section)) for it in section.columns if not _is_drawing(it)]
            passages = [replace(it, label=tidy(it.label)) for it in section.passages]
            tables.append(Table(tidy(caption), note, columns, passages))
        else:
            tables.append(Table(tidy(caption), f"{tidy(section.empty)} {note}"))
    return tables or [Table("", note)]


def tidy(text: str) -> str:
    """On one line, and with nothing that a document cannot hold."""
    return clean(" ".join(text.split()))


def clean(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", printable(text))


def _fact(line: str) -> str:
    return tidy(line.fact if isinstance(line, Advice) else line)


def _heading(header: str) -> str:
    return header if isinstance(header, Name) else _HEADINGS.get(header, header)


def _legend(line: str) -> str:
    """It names columns as the table heads them."""
    headers, colon, meaning = line.partition(": ")
    return ", ".join(map(_heading, headers.split(", "))) + colon + meaning


def _cut(text: str, width: int, align: str) -> str:
    """Between words, and at the end that is further from the match."""
    if cell_len(text) <= width:
        return text
    step = -1 if align == "right" else 1
    kept = chop_cells(text[::step], width - 1)[0]
    return ((kept.rpartition(" ")[0] or kept) + "…")[::step]


def _is_drawing(column: Column) -> bool:
    """A terminal's bars and sparklines, for which a paper has charts."""
    cells = list(filter(None, column.cells))
    return bool(cells) and not column.strong and all(map(_DRAWING.fullmatch, cells))


def _column(column: Column, rows: int) -> Column:
    cells = [tidy(cell) for cell in column.short or column.cells]
    if column.align == "right" and not column.shrinks:
        cells = [cell.replace("-", "−").replace("inf", "∞") for cell in cells]
    elif not (column.header or column.strong) and any("█" in cell for cell in cells):
        cells = ["" if _DRAWING.fullmatch(cell) else cell for cell in cells]
    return replace(
        column,
        header=tidy(_heading(column.header)),
        cells=cells + [""] * (rows - len(cells)),
        # A term under a heading need not stand out. A match in its line must.
        strong=column.strong and not column.header and column.shrinks,
    )
