"""Applying the number formats of an xls file, which xlrd reads, to the values that calamine reads."""

import io
from collections.abc import Callable
from datetime import date, time
from typing import Any, Literal

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.tables.reading.workbooks.number_formats import DATE_FORMAT, as_shown, id_template, standard_format
from alphaembed.tables.reading.workbooks.sheets import Rows, Sheet

_DAYS_IN_CALENDAR = 2_957_004  # to the year 9999, from the later of Excel's two first days


def load_xls_sheet(data: bytes, name: str, read_values: Callable[[], Rows]) -> Sheet:
    rows = read_values()
    try:
        _apply_formats(rows, data, name)
    except Exception as error:  # xlrd has no one class for damage.
        raise InputError(Problem.FORMATS_DAMAGED(cause=str(error))) from error
    return Sheet(rows)


def _apply_formats(rows: Rows, data: bytes, name: str) -> None:
    import xlrd  # needed only here

    book = xlrd.open_workbook(
        file_contents=data, logfile=io.StringIO(), formatting_info=True, on_demand=True, ignore_workbook_corruption=True
    )
    formats = [(style.format_key, book.format_map[style.format_key].format_str or "") for style in book.xf_list]
    templates = [id_template(code) for _, code in formats]
    standards = [standard_format(number, code) for number, code in formats]
    if not (any(templates) or any(standards)):
        return
    sheet = book.sheet_by_name(name)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if isinstance(cell, str | bool):
                continue
            style, number = sheet.cell_xf_index(row, column), sheet.cell_value(row, column)
            if template := templates[style]:
                cells[column] = as_shown(cell, template)
            elif standard := standards[style]:
                cells[column] = _as_date(number, book.datemode) if standard == DATE_FORMAT else number


def _as_date(days: Any, date_mode: Literal[0, 1]) -> date | time | float:
    """A count of days in the types that calamine gives: a time, a date, or both. Outside the calendar it stays."""
    import xlrd

    if not 0 <= days < _DAYS_IN_CALENDAR:
        return float(days)
    moment = xlrd.xldate_as_datetime(days, date_mode)
    if days < 1:
        return moment.time()
    return moment.date() if days == int(days) else moment
