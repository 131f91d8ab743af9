"""The sheets of a workbook, from a library that a damaged file can crash."""

import faulthandler
import re
import zipfile
from io import BytesIO

import polars as pl

from spacy_keyness.children import Child, Receive, Send
from spacy_keyness.errors import InputError
from spacy_keyness.read.files import File, office_package, unzipping

MAX_CELLS = 50_000_000
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')
_MOST_SECONDS = 60


def sheets_of(file: File) -> dict[str, pl.DataFrame]:
    """Each sheet's cells as strings. A hidden sheet has none."""
    import fastexcel

    package = office_package(file)
    try:
        if zipfile.is_zipfile(package):
            _check_extent(package, file.label)
            return _sheets(package.getvalue())
        # A damaged .xls makes the library print a panic, or ask for terabytes and end the process.
        child = Child(_send_sheets)
        try:
            child.send(package.getvalue())
            return child.receive()
        finally:
            child.kill()
    except BaseException as error:
        is_panic = type(error).__name__ == "PanicException"  # which cannot be imported
        if is_panic or isinstance(error, fastexcel.FastExcelError | EOFError):
            raise InputError(
                f"{file.label} is damaged, has a password or is no workbook. "
                "Save it again as .xlsx."
            ) from None
        raise


def _send_sheets(receive: Receive, send: Send) -> None:
    faulthandler.dump_traceback_later(_MOST_SECONDS, exit=True)  # It needs no lock of Python's.
    send(_sheets(receive()))


def _sheets(data: bytes) -> dict[str, pl.DataFrame]:
    import fastexcel

    workbook, sheets = fastexcel.read_excel(data), {}
    for name in workbook.sheet_names:
        sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        is_shown = sheet.visible == "visible" and sheet.height and sheet.width
        sheets[name] = sheet.to_polars() if is_shown else pl.DataFrame()
    return sheets


def _check_extent(package: BytesIO, label: str) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell could end the process."""
    with unzipping(label), zipfile.ZipFile(package) as archive:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                rows, last = 0, (1, b"A")
                for cell in _FILLED_CELL.finditer(archive.read(name)):
                    rows, last = max(rows, int(cell[2])), max(last, (len(cell[1]), cell[1]))
                columns = sum((letter - 64) * 26**i for i, letter in enumerate(last[1][::-1]))
                if rows * columns > MAX_CELLS:
                    raise InputError(
                        f"{label} reaches to column {last[1].decode()} and row {rows:,}, over the "
                        f"limit of {MAX_CELLS:,} cells. Delete stray cells, or save it as CSV."
                    )
