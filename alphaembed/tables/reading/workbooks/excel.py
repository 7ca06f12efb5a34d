"""Opening xlsx and xls workbooks.

calamine reads the values. It tells nothing of number formats or formulas, and aborts the process on a sheet whose
rectangle does not fit in memory, so `xlsx` and `xls` look those up for themselves.
"""

import inspect
import io
import zipfile
from functools import partial
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.tables.limits import Limits
from alphaembed.tables.reading.workbooks.sheets import Rows, Workbook
from alphaembed.tables.reading.workbooks.xls import load_xls_sheet
from alphaembed.tables.reading.workbooks.xlsx import XlsxArchive

EXCEL_DAMAGE = (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, ValueError, NotImplementedError)
_XLSX_MAGIC = b"PK\x03\x04"
_XLS_MAGIC = b"\xd0\xcf\x11\xe0"
# A web archive, a file that starts with a NUL, and the sheets of Excel 2, 3 and 4.
_UNREADABLE_MAGICS = (b"MIME-Version", b"\0", b"\x09\0", b"\x09\x02", b"\x09\x04")

# Newer releases of calamine warn without this option, and those for Python 3.10 lack it.
_SHEET_OPTIONS: dict[str, Any] = {}
if "load_merged_cells" in inspect.signature(CalamineWorkbook.get_sheet_by_name).parameters:
    _SHEET_OPTIONS["load_merged_cells"] = False


def is_excel(data: bytes) -> bool:
    return data.startswith((_XLSX_MAGIC, _XLS_MAGIC))


def is_unreadable_excel(data: bytes) -> bool:
    """True for the other things that are saved as .xls, and that would be nonsense if read as text."""
    return data.startswith(_UNREADABLE_MAGICS)


def open_excel(data: bytes, limits: Limits) -> Workbook:
    if data.startswith(_XLSX_MAGIC):
        archive = XlsxArchive(data, limits)
        book, load_sheet = _open_values(archive.standardised()), partial(XlsxArchive.load_sheet, archive)
    else:
        book, load_sheet = _open_values(data), partial(load_xls_sheet, data)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return Workbook(
        loaders={sheet.name: partial(load_sheet, sheet.name, partial(_values, book, sheet.name)) for sheet in sheets},
        visible=[sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible],
    )


def _open_values(data: bytes) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise InputError(Problem.WORKBOOK_HAS_PASSWORD()) from None


def _values(book: CalamineWorkbook, name: str) -> Rows:
    return book.get_sheet_by_name(name, **_SHEET_OPTIONS).to_python(skip_empty_area=False)
