"""A view as HTML for a notebook. Styles are inline, and take the theme's colours."""

from collections.abc import Iterable
from html import escape
from itertools import zip_longest

from spacy_keyness.output.view import Column, Passage, Section, View, first_rows, marked, printable

# Without these classes, Jupyter would typeset whatever stands between two dollar signs.
NOT_MATHS = "tex2jax_ignore mathjax_ignore"
_FAINT = "opacity:.65"
_LONGEST_ON_A_LINE = 60


def view_html(view: View, notes: Iterable[str]) -> str:
    tables = "".join(map(_section_html, view.sections))
    return (
        f'<div class="keyness {NOT_MATHS}">{_paragraph(view.heading)}'
        f'<div style="display:flex;flex-wrap:wrap;gap:0 2.5em">{tables}</div>'
        f"{_paragraph([*view.footer, *(f'Note: {note}' for note in notes)], _FAINT)}</div>"
    )


def _section_html(section: Section) -> str:
    title = _paragraph([section.title], "font-weight:600")
    if not len(section):
        return f"<div>{title}{_paragraph([section.empty])}</div>"
    shown = first_rows(section)
    more = len(section) - len(shown)
    rest = _paragraph([f"… and {more:,} more rows in .table"] if more else [], _FAINT)
    if section.passages:
        text = "".join(map(_passage_html, shown.passages))
        box = '<div style="max-height:40em;overflow-y:auto">'
        return f'<div style="max-width:min(50em,100%)">{title}{box}{text}</div>{rest}</div>'
    return f'<div style="max-width:100%;overflow-x:auto">{title}{_table_html(shown)}{rest}</div>'


def _passage_html(passage: Passage) -> str:
    text = marked(list(map(escape, passage.pieces())), "<mark>", "</mark>")
    label = f'<span style="{_FAINT}">{_text(passage.label)}</span><br>' * bool(passage.label)
    return f'<p dir="auto" style="margin:.6em 0;overflow-wrap:anywhere">{label}{text}</p>'


def _table_html(section: Section) -> str:
    columns = section.columns
    header = "".join(_cell("th", column.header, column) for column in columns)
    rows = []
    texts = (column.short or column.cells for column in columns)
    for number, row in enumerate(zip_longest(*texts, fillvalue="")):
        style = f' style="{_FAINT}"' if number in section.muted else ""
        cells = "".join(
            _cell("td", text, column) for text, column in zip(row, columns, strict=True)
        )
        rows.append(f"<tr{style}>{cells}</tr>")
    body = f"<thead><tr>{header}</tr></thead><tbody>{''.join(rows)}</tbody>"
    return f'<table style="margin:0">{body}</table>'


def _cell(tag: str, text: str, column: Column) -> str:
    weight = ";font-weight:600" if column.strong else ""
    is_long = column.strong and len(text) > _LONGEST_ON_A_LINE
    lines = "normal;min-width:25em" if is_long else "nowrap"
    style = f"padding:.25em .6em;text-align:{column.align};white-space:{lines}{weight}"
    return f'<{tag} style="{style}">{_text(text)}</{tag}>'


def _paragraph(lines: Iterable[str], style: str = "") -> str:
    text = "<br>".join(_text(line) for line in lines if line)
    return f'<p style="margin:.6em 0;{style}">{text}</p>' if text else ""


def _text(text: str) -> str:
    return escape(printable(text))
