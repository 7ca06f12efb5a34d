"""From a sheet's cells to a table whose columns have types."""

from collections import defaultdict
from datetime import date, datetime, time, timedelta
from itertools import zip_longest
from typing import Any

import polars as pl

from alphaembed.messages import Notice, Phrase
from alphaembed.tables.limits import EXCEL_INTEGERS
from alphaembed.tables.reading.column_names import name_columns
from alphaembed.tables.reading.headers import find_layout
from alphaembed.tables.reading.options import ReadOptions
from alphaembed.tables.reading.workbooks.sheets import Sheet, cell_text, has_lost_digits, is_filled
from alphaembed.tables.row_warnings import warn_rows
from alphaembed.tables.table import Table


def sheet_table(sheet: Sheet, options: ReadOptions) -> Table:
    layout = find_layout(sheet.head(), options)
    start = sheet.first_filled_row + layout.first_data_row
    rows_by_number = {
        number: row
        for number, row in enumerate(sheet.rows[start:], start + 1)
        if is_filled(row) and row != layout.header
    }
    unsaved_by_column = defaultdict(list)
    for row, position in sheet.unsaved_formulas:
        unsaved_by_column[position].append(row + 1)

    columns, mixed = [], {}
    transposed = zip_longest(layout.header, *rows_by_number.values(), fillvalue="")
    for position, (header, *cells) in enumerate(transposed):
        column = _typed_column(cells)
        columns.append(column)
        where = Phrase.COLUMN_OF(source=options.source, column=header or position + 1)
        warn_rows(where, "row", unsaved_by_column[position], Notice.FORMULA_UNSAVED())
        is_mixed = column.dtype == pl.String and not set(map(type, cells)) <= {str}
        if is_mixed:
            mixed[position] = pl.Series([_value_to_write_back(cell) for cell in cells], dtype=pl.Object)
            # A number that lost digits always makes its column text, so no other column need be searched.
            rounded = [number for number, cell in zip(rows_by_number, cells, strict=True) if has_lost_digits(cell)]
            warn_rows(where, "row", rounded, Notice.DIGITS_LOST())

    named = name_columns(columns, layout.header, options.text_column)
    return Table(
        pl.DataFrame(list(named.values())),
        options.source,
        options.column,
        row_numbers=list(rows_by_number),
        mixed={named[position].name: cells for position, cells in mixed.items()},
    )


def _typed_column(cells: list[Any]) -> pl.Series:
    """A column in the type that all its cells share, or else as text."""
    values = [None if cell == "" else cell for cell in cells]
    types = set(map(type, values)) - {type(None)}
    if types <= {str}:
        return pl.Series(values, dtype=pl.String)
    if types <= {int, float}:
        numbers = pl.Series(values, dtype=pl.Float64, strict=False)
        if (numbers.abs() < EXCEL_INTEGERS).all():
            return numbers.cast(pl.Int64) if (numbers == numbers.round()).all() else numbers
    elif types in ({bool}, {date}, {time}, {datetime}):
        return pl.Series(values)
    elif types == {date, datetime}:
        return pl.Series([datetime.combine(cell, time()) if type(cell) is date else cell for cell in values])
    return pl.Series([cell_text(cell) or None for cell in cells], dtype=pl.String)


def _value_to_write_back(cell: object) -> object:
    """A cell of a mixed column keeps its type, but a duration, or a number that lost digits, stays as its text."""
    if has_lost_digits(cell) or isinstance(cell, str | timedelta):
        return cell_text(cell) or None
    return cell
