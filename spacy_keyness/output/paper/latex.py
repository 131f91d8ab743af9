"""Tables as LaTeX, to be taken into a document by \\input."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from spacy_keyness.output.paper.tables import Table
from spacy_keyness.output.view import Column, marked

_PREAMBLE = r"% Needs \usepackage[T1]{fontenc} and \usepackage{array,booktabs,longtable}."
_OTHER_SCRIPTS = (
    "% It has characters that need XeLaTeX or LuaLaTeX, with fontspec and a font for them."
)
_COMMANDS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    # After a row's end, these would be read as its arguments.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "−": "$-$",
    "∞": r"$\infty$",
    "→": r"$\rightarrow$",
    "←": r"$\leftarrow$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
}
_SYMBOLS = {"α": r"$\alpha$", "χ": r"$\chi$", "Δ": r"$\Delta$"}
_SYMBOL = re.compile(f"(?<![Ͱ-Ͽ])[{''.join(_SYMBOLS)}](?![Ͱ-Ͽ])")
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_BEYOND_PDFLATEX = re.compile("[^\n -ſ–—‘’‚“”„†‡•…‰‹›€™]")
_LINE, _COLUMN = 72, 48
"""Characters of small type in a line of the class article, and in one of two columns."""
_MOST_FLOATS, _ROWS_OF_A_FLOAT = 12, 40


def latex(tables: Sequence[Table]) -> bytes:
    """Floats suit two columns too, but neither break across pages nor queue without end."""
    tables = [table.cut(_LINE) for table in tables]
    is_long = len(tables) > _MOST_FLOATS or any(
        len(table.rows()) * max(1, sum(table.widths()) / _LINE) > _ROWS_OF_A_FLOAT
        for table in tables
    )
    text = "\n\n".join(
        "\n".join(_table(table, is_long) if table.columns else _paragraphs(table))
        for table in tables
    )
    needs = [_PREAMBLE, *[_OTHER_SCRIPTS] * bool(_BEYOND_PDFLATEX.search(text))]
    return "\n".join([*needs, "", text, ""]).encode()


def _table(table: Table, is_long: bool) -> Iterator[str]:
    caption, layout = rf"\caption{{{_text(table.caption)}}}", "".join(_layout(table))
    head = [r"\toprule", *[_row(map(_text, table.headers)), r"\midrule"] * any(table.headers)]
    rows = (_row(map(_cell, row, table.columns)) for row in table.rows())
    style = r"\small\setlength{\tabcolsep}{4pt}"
    if is_long:
        yield from (f"{{{style}", rf"\begin{{longtable}}{{{layout}}}", rf"{caption}\\")
        yield from (*head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot")
        yield from (*rows, r"\end{longtable}}", _note(table))
    else:
        kind = "table*" if sum(table.widths()) > _COLUMN else "table"
        yield from (rf"\begin{{{kind}}}[htbp]", rf"\centering{style}", caption, r"\smallskip")
        yield from (rf"\begin{{tabular}}{{{layout}}}", *head, *rows, r"\bottomrule")
        yield from (r"\end{tabular}\par\smallskip", _note(table), rf"\end{{{kind}}}")


def _layout(table: Table) -> Iterator[str]:
    """Where the table would be wider than a line, its widest columns wrap."""
    for column, whole, width in zip(
        table.columns, table.widths(), table.fitted(_LINE), strict=True
    ):
        ragged = r"\raggedleft" if column.align == "right" else r"\raggedright"
        size = rf"\dimexpr {width / _LINE:.2f}\linewidth-8pt\relax"
        yield column.align[0] if width == whole else rf">{{{ragged}\arraybackslash}}p{{{size}}}"


def _paragraphs(table: Table) -> Iterator[str]:
    if table.caption:
        yield rf"\noindent\textbf{{{_text(table.caption)}}}\par"
    for passage in table.passages:
        text = marked([_text(piece) for piece in passage.pieces()], r"\textbf{", "}")
        label = f" ({_text(passage.label)})" * bool(passage.label)
        yield rf"\smallskip\noindent {text}{label}\par"
    yield _note(table)


def _note(table: Table) -> str:
    return rf"{{\footnotesize\raggedright\noindent\emph{{Note.}} {_text(table.note)}\par}}"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(text: str, column: Column) -> str:
    return rf"\textbf{{{_text(text)}}}" if column.strong else _text(text)


def _text(text: str) -> str:
    text = "".join(_COMMANDS.get(it, it) for it in unicodedata.normalize("NFC", text))
    return _SYMBOL.sub(lambda found: _SYMBOLS[found[0]], _LIGATURE.sub(r"\1{}", text))
