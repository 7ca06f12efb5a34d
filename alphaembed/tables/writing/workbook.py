"""Writing an xlsx workbook a row at a time, with every cell as it is, ready for review."""

import math
import tempfile
from collections.abc import Iterable
from datetime import date, datetime, time
from decimal import Decimal
from itertools import chain
from typing import Any, BinaryIO

import polars as pl

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.tables.cells import flatten
from alphaembed.tables.limits import EXCEL_COLUMNS, EXCEL_DIGITS, EXCEL_INTEGERS, EXCEL_ROWS

MAX_CELL_CHARACTERS = 32_767
_FIRST_SAFE_YEAR = 1901  # Excel's calendar starts in 1900, and has that year wrong.
_DATE_FORMATS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss"}
_TINTS_BY_STATUS = {"ambiguous": "#FFF2CC", "none": "#FCE4D6"}
# Widths are in Latin characters.
_MIN_WIDTH, _DECISION_WIDTH, _MAX_WIDTH = 10, 24, 60
_FILTER_BUTTON_WIDTH = _MARGIN = 2
_SAMPLE_ROWS = 1000


class _ExactFloat(float):
    """xlsxwriter prints 16 digits, and a double can need 17."""

    def __format__(self, specification: str) -> str:
        return repr(float(self))


def write_workbook(file: BinaryIO, first: pl.DataFrame, remaining: Iterable[pl.DataFrame]) -> None:
    import xlsxwriter  # slow to import, and needed only here

    check_sheet_shape(first.height, first.width)
    with tempfile.TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = book.add_worksheet()
        date_formats = {kind: book.add_format({"num_format": pattern}) for kind, pattern in _DATE_FORMATS.items()}
        try:
            _write_header(book, sheet, first)
            last_row = _write_rows(sheet, chain([first], remaining), date_formats)
            _prepare_review(book, sheet, first.columns, max(last_row, 1))
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # This is the OSError that it wraps.
        finally:
            # After an error, xlsxwriter leaves its scratch file open, and Windows could not remove the folder.
            sheet.row_data_fh.close()


def check_sheet_shape(data_rows: int, columns: int) -> None:
    rows = data_rows + 1  # The header takes one.
    if rows > EXCEL_ROWS or columns > EXCEL_COLUMNS:
        raise InputError(
            Problem.TOO_LARGE_FOR_EXCEL(row_limit=EXCEL_ROWS, column_limit=EXCEL_COLUMNS, rows=rows, columns=columns)
        )


def overlong_cell_error(row_number: int) -> InputError:
    return InputError(Problem.CELL_TOO_LONG_FOR_EXCEL(row=row_number, limit=MAX_CELL_CHARACTERS))


def _write_header(book: Any, sheet: Any, first: pl.DataFrame) -> None:
    # What is typed in a text cell stays as typed, so an id keeps its zeros.
    typed_as_text = book.add_format({"num_format": "@"})
    sheet.set_row(0, None, book.add_format({"bold": True}))
    sample = flatten(first.head(_SAMPLE_ROWS))
    for position, (header, *cells) in enumerate(zip(first.columns, *sample.rows(), strict=True)):
        if header == "decision":
            sheet.set_column(position, position, _DECISION_WIDTH, typed_as_text)
        else:
            widest = max(_width(header) + _FILTER_BUTTON_WIDTH, *map(_width, cells), _MIN_WIDTH)
            sheet.set_column(position, position, min(widest + _MARGIN, _MAX_WIDTH))
        _write_text(sheet, 0, position, header)


def _width(cell: object) -> int:
    """GBK takes two bytes for each character of double width, and one for the rest."""
    return len(str(cell)[:_MAX_WIDTH].encode("gbk", "replace"))


def _write_rows(sheet: Any, frames: Iterable[pl.DataFrame], date_formats: dict[type, Any]) -> int:
    """Write the rows under the header, which is row 0, and return the last one's position."""
    row = 0
    for frame in frames:
        check_sheet_shape(row + frame.height, frame.width)
        for cells in flatten(frame).iter_rows():
            row += 1
            for position, cell in enumerate(cells):
                if cell is not None:
                    _write_cell(sheet, row, position, cell, date_formats)
    return row


def _prepare_review(book: Any, sheet: Any, headers: list[str], last_row: int) -> None:
    sheet.freeze_panes("A2")
    sheet.autofilter(0, 0, last_row, len(headers) - 1)
    if "status" in headers:
        _tint_undecided_rows(book, sheet, headers, last_row)
    if "decision" in headers:
        column = headers.index("decision")
        # Anything else may be typed without an error, as an id or a name is a decision too.
        choices = {"validate": "list", "source": ["yes", "no"], "show_error": False}
        sheet.data_validation(1, column, last_row, column, choices)


def _tint_undecided_rows(book: Any, sheet: Any, headers: list[str], last_row: int) -> None:
    """The tint is a rule and not a fill, so that it goes as soon as a decision is typed."""
    from xlsxwriter.utility import xl_col_to_name

    # The rule is written for the first row of data, and Excel shifts it for the others.
    cell = {header: f"${xl_col_to_name(position)}2" for position, header in enumerate(headers)}
    is_undecided = f'{cell["decision"]}=""' if "decision" in cell else "TRUE"
    for status, colour in _TINTS_BY_STATUS.items():
        rule = f'=AND({cell["status"]}="{status}",{is_undecided})'
        tint = {"type": "formula", "criteria": rule, "format": book.add_format({"bg_color": colour})}
        sheet.conditional_format(1, 0, last_row, len(headers) - 1, tint)


def _write_cell(sheet: Any, row: int, position: int, cell: object, date_formats: dict[type, Any]) -> None:
    """Write a cell in its own type, or as text if Excel would change its value."""
    match cell:
        case str():
            _write_text(sheet, row, position, cell)
        case bool():
            sheet.write_boolean(row, position, cell)
        case int() if abs(cell) < EXCEL_INTEGERS:
            sheet.write_number(row, position, cell)
        case float() if math.isfinite(cell):
            sheet.write_number(row, position, _ExactFloat(cell))
        case Decimal() if _fits_digits(cell):
            sheet.write_number(row, position, float(cell))
        case date() | time() if _fits_calendar(cell):
            sheet.write_datetime(row, position, cell, date_formats[type(cell)])
        case _:
            _write_text(sheet, row, position, str(cell))


def _fits_digits(number: Decimal) -> bool:
    return Decimal(f"{float(number):.{EXCEL_DIGITS}g}") == number and abs(number) < EXCEL_INTEGERS


def _fits_calendar(moment: date | time) -> bool:
    """Excel has no time zones, and nothing finer than a millisecond."""
    if isinstance(moment, datetime | time) and (moment.tzinfo or moment.microsecond % 1000):
        return False
    return isinstance(moment, time) or moment.year >= _FIRST_SAFE_YEAR


def _write_text(sheet: Any, row: int, position: int, text: str) -> None:
    if len(text) > MAX_CELL_CHARACTERS:
        raise overlong_cell_error(row + 1)
    if text.startswith("<r>") and text.endswith("</r>"):
        # xlsxwriter would take this for its own markup. It escapes a rich string, which needs at least three pieces.
        sheet.write_rich_string(row, position, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, position, text)
