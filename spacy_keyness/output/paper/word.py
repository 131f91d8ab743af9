"""Tables as a Word document: ruled above and below, with captions that Word numbers."""

import io
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from spacy_keyness.output.paper.tables import Table, clean

_SCHEMAS = "http://schemas.openxmlformats.org"
_W = f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"'
_KIND = "application/vnd.openxmlformats-"
# Lengths are in twentieths of a point. The text fits on both A4 and US letter.
_TEXT_WIDTH, _WIDEST_CHARACTER = 9_026, 150
_LINE = 92
"""Characters of a table's text in that width."""
_PAGE = (
    '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1440" w:right="1440" '
    'w:bottom="1440" w:left="1440" w:header="708" w:footer="708" w:gutter="0"/></w:sectPr>'
)
_RULE = 'w:val="single" w:sz="6" w:space="0" w:color="auto"'
_FONT = " ".join(f'w:{script}="Times New Roman"' for script in ("ascii", "hAnsi", "cs"))
_STYLES = {
    # Each has its layout, and its size in half points.
    "Normal": ('<w:spacing w:after="120"/>', 22),
    "caption": ('<w:keepNext/><w:spacing w:before="240" w:after="120"/>', 22),
    "Table Text": ('<w:spacing w:before="20" w:after="20"/>', 20),
    "Table Note": ('<w:spacing w:before="80" w:after="240"/>', 18),
}
_ROWS_KEPT_TOGETHER = 40
_BOLD, _ITALIC = "<w:b/><w:bCs/>", "<w:i/>"


def word(tables: Sequence[Table]) -> bytes:
    styles = "".join(
        f'<w:style w:type="paragraph" w:default="{int(name == "Normal")}" w:styleId="{_id(name)}">'
        f'<w:name w:val="{name}"/><w:qFormat/><w:pPr>{layout}</w:pPr>'
        f'<w:rPr><w:rFonts {_FONT}/><w:sz w:val="{size}"/></w:rPr></w:style>'
        for name, (layout, size) in _STYLES.items()
    )
    body = "".join(_blocks(tables))
    kinds = {"document": "document.main", "styles": "styles"}
    overrides = "".join(
        f'<Override PartName="/word/{name}.xml" '
        f'ContentType="{_KIND}officedocument.wordprocessingml.{kind}+xml"/>'
        for name, kind in kinds.items()
    )
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_KIND}package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>',
        "_rels/.rels": _link("officeDocument", "word/document.xml"),
        "word/document.xml": f"<w:document {_W}><w:body>{body}{_PAGE}</w:body></w:document>",
        "word/_rels/document.xml.rels": _link("styles", "styles.xml"),
        "word/styles.xml": f"<w:styles {_W}>{styles}</w:styles>",
    }
    data = io.BytesIO()
    with ZipFile(data, "w") as package:
        for name, xml in parts.items():
            declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
            package.writestr(ZipInfo(name), declaration + xml, ZIP_DEFLATED)
    return data.getvalue()


def _link(kind: str, target: str) -> str:
    return (
        f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" '
        f'Type="{_SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
        "</Relationships>"
    )


def _blocks(tables: Sequence[Table]) -> Iterator[str]:
    number = 0
    for table in tables:
        if table.columns:
            digits = _run(str(number := number + 1), _BOLD)
            field = rf'<w:fldSimple w:instr=" SEQ Table \* ARABIC ">{digits}</w:fldSimple>'
            label = _run("Table ", _BOLD) + field + _run(". ", _BOLD)
            yield _paragraph("caption", label + _run(table.caption))
            yield from _table(table.cut(_LINE))
        elif table.caption:
            yield _paragraph("caption", _run(table.caption, _BOLD))
        for passage in table.passages:
            runs = [_run(it, _BOLD * (place % 2)) for place, it in enumerate(passage.pieces())]
            runs += [_run(f" ({passage.label})")] * bool(passage.label)
            yield _paragraph("Normal", "".join(runs))
        yield _paragraph("Table Note", _run("Note. ", _ITALIC) + _run(table.note))


def _table(table: Table) -> Iterator[str]:
    sizes = table.fitted(_LINE)
    widths = [min(_TEXT_WIDTH // sum(sizes), _WIDEST_CHARACTER) * size for size in sizes]
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    yield (
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f"<w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders>"
        '<w:tblCellMar><w:left w:w="60" w:type="dxa"/><w:right w:w="60" w:type="dxa"/>'
        f"</w:tblCellMar></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
    )
    rows = table.rows()
    together = "<w:keepNext/>" * (len(rows) <= _ROWS_KEPT_TOGETHER)
    # Text stands off from the numbers to its left.
    indents = [it.align == "right" and not it.shrinks for it in table.columns]
    layouts = [
        f'{together}<w:ind w:left="{120 * (indent and it.align == "left")}"/>'
        f'<w:jc w:val="{it.align}"/>'
        for it, indent in zip(table.columns, [False, *indents], strict=False)
    ]
    for number, row in enumerate([table.headers, *rows]):
        is_header = not number
        if is_header and not any(row):
            continue
        rule = f"<w:tcBorders><w:bottom {_RULE}/></w:tcBorders>" * is_header
        yield f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * is_header}</w:trPr>"
        for text, column, width, layout in zip(row, table.columns, widths, layouts, strict=True):
            cell = _paragraph("Table Text", _run(text, _BOLD * column.strong), layout)
            yield f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{rule}</w:tcPr>{cell}</w:tc>'
        yield "</w:tr>"
    yield "</w:tbl>"


def _id(style: str) -> str:
    return style.title().replace(" ", "")


def _paragraph(style: str, runs: str, layout: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{_id(style)}"/>{layout}</w:pPr>{runs}</w:p>'


def _run(text: str, face: str = "") -> str:
    return f'<w:r><w:rPr>{face}</w:rPr><w:t xml:space="preserve">{escape(clean(text))}</w:t></w:r>'
