"""Writing an xlsx workbook a row at a time, with every cell as it is."""

import math
import tempfile
from collections.abc import Iterable
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any

import polars as pl

from alphaembed.errors import InputError
from alphaembed.tables.cells import flatten
from alphaembed.tables.excel_in import EXACT_INTEGERS

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767
FIRST_SAFE_YEAR = 1901  # Excel's calendar starts in 1900, and has that year wrong
DATE_FORMATS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss"}


class _ExactFloat(float):
    """xlsxwriter prints 16 digits, and a double can need 17."""

    def __format__(self, specification: str) -> str:
        return repr(float(self))


def write_workbook(path: Path, frames: Iterable[pl.DataFrame]) -> None:
    import xlsxwriter  # slow to import, and needed only here

    with tempfile.TemporaryDirectory() as scratch, path.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        formats = {kind: book.add_format({"num_format": pattern}) for kind, pattern in DATE_FORMATS.items()}
        try:
            _write_rows(sheet, frames, formats)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError it wraps
        finally:
            sheet.row_data_fh.close()


def _write_rows(sheet: Any, frames: Iterable[pl.DataFrame], formats: dict[type, Any]) -> None:
    row = 0
    for frame in frames:
        if frame.width > MAX_COLUMNS or max(row, 1) + frame.height > MAX_ROWS:
            raise InputError(
                f"an xlsx sheet holds at most {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns; write .csv or .parquet"
            )
        if row == 0:
            for position, header in enumerate(frame.columns):
                sheet.set_column(position, position, 20)  # at the default width, dates show as ####
                _write_text(sheet, 0, position, header)
            row = 1
        for cells in flatten(frame).iter_rows():
            for position, cell in enumerate(cells):
                if cell is not None:
                    _write_cell(sheet, row, position, cell, formats)
            row += 1


def _write_cell(sheet: Any, row: int, position: int, cell: object, formats: dict[type, Any]) -> None:
    """Write a cell in its own type, or as text if Excel would change its value."""
    match cell:
        case str():
            _write_text(sheet, row, position, cell)
        case bool():
            sheet.write_boolean(row, position, cell)
        case int() if abs(cell) < EXACT_INTEGERS:
            sheet.write_number(row, position, cell)
        case float() if math.isfinite(cell):
            sheet.write_number(row, position, _ExactFloat(cell))
        case Decimal() if Decimal(f"{float(cell):.15g}") == cell and abs(cell) < EXACT_INTEGERS:
            sheet.write_number(row, position, float(cell))
        case date() | time() if _fits_calendar(cell):
            sheet.write_datetime(row, position, cell, formats[type(cell)])
        case _:
            _write_text(sheet, row, position, str(cell))


def _fits_calendar(moment: date | time) -> bool:
    if isinstance(moment, datetime | time) and (moment.tzinfo or moment.microsecond % 1000):
        return False
    return isinstance(moment, time) or moment.year >= FIRST_SAFE_YEAR


def _write_text(sheet: Any, row: int, position: int, text: str) -> None:
    if len(text) > MAX_CELL_CHARACTERS:
        raise InputError(
            f"row {row + 1} has a cell over the xlsx limit of {MAX_CELL_CHARACTERS:,} characters; "
            "write .csv or .parquet"
        )
    if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would take this for its own markup
        sheet.write_rich_string(row, position, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, position, text)
