"""From a workbook's cells, whatever its format, to a table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import zip_longest
from typing import Any

import polars as pl

from alphaembed.errors import InputError
from alphaembed.progress import log
from alphaembed.tables.headers import HEAD_ROWS, find_layout, named_columns
from alphaembed.tables.labels import header_key, is_name_header, is_organisation
from alphaembed.tables.limits import EXCEL_INTEGERS
from alphaembed.tables.notices import warn_rows
from alphaembed.tables.table import Table


@dataclass
class Sheet:
    """Rows of values from A1, with "" for an empty cell, and the row and column of each formula with no value."""

    rows: list[list[Any]]
    unsaved: list[tuple[int, int]] = field(default_factory=list)

    def head(self) -> tuple[int, list[list[str]]]:
        """The position of the first row that is not blank, and the text of the rows from there."""
        top = next((index for index, row in enumerate(self.rows) if _is_filled(row)), len(self.rows))
        return top, [list(map(cell_text, row)) for row in self.rows[top : top + HEAD_ROWS]]


@dataclass(frozen=True)
class Workbook:
    """The function that loads each sheet, and the names of those that are not hidden."""

    loaders: Mapping[str, Callable[[], Sheet]]
    visible: Sequence[str]


class UnclearSheet(InputError):
    """Several sheets could be meant."""

    sheets: Sequence[str] = ()


def choose_sheet(book: Workbook, wanted: str | None, source: str, column: str | None) -> tuple[str, Sheet]:
    names = book.visible
    if wanted is not None:
        alike = [name for name in book.loaders if header_key(name) == header_key(wanted)]
        if not (names := [wanted] if wanted in alike else alike):
            raise InputError(f"there is no sheet {wanted!r}; the sheets are {', '.join(book.loaders)}")
    sheets = {name: sheet for name in names if any(map(_is_filled, (sheet := book.loaders[name]()).rows))}
    if not sheets:
        raise InputError("every visible sheet is empty" if wanted is None else f"the sheet {wanted!r} is empty")
    with_names = [name for name, sheet in sheets.items() if len(sheets) == 1 or _holds_names(sheet, column)]
    if len(with_names) != 1:
        unclear = UnclearSheet(f"several sheets hold data ({', '.join(sheets)}); choose one with --sheet")
        unclear.sheets = tuple(sheets)
        raise unclear
    chosen = with_names[0]
    others = [name for name in book.loaders if name != chosen and (name in sheets or name not in book.visible)]
    if others and wanted is None:
        log.warning("%s: reading the sheet %s and not %s; --sheet chooses another", source, chosen, ", ".join(others))
    return chosen, sheets[chosen]


def _holds_names(sheet: Sheet, column: str | None) -> bool:
    return any(is_name_header(cell, column) or is_organisation(cell) for row in sheet.head()[1] for cell in row if cell)


def sheet_table(sheet: Sheet, source: str, column: str | None, text_column: str) -> Table:
    top, head = sheet.head()
    layout = find_layout(head, column, source)
    start = top + layout.start
    body = {
        number: row
        for number, row in enumerate(sheet.rows[start:], start + 1)
        if _is_filled(row) and row != layout.header
    }
    unsaved: dict[int, list[int]] = {}
    for row, position in sheet.unsaved:
        unsaved.setdefault(position, []).append(row + 1)
    columns, mixed = [], {}
    by_column = zip_longest(layout.header, *body.values(), fillvalue="")
    for position, (label, *cells) in enumerate(by_column):
        columns.append(typed := _typed(cells))
        if typed.dtype == pl.String and not set(map(type, cells)) <= {str}:
            mixed[position] = pl.Series(list(map(_own_value, cells)), dtype=pl.Object)
        where = f"{source}, column {label or position + 1!r}"
        trouble = "a formula has no saved value, and is read as empty; open the workbook in Excel and save it"
        warn_rows(where, "row", unsaved.get(position, []), trouble)
        if typed.dtype == pl.String and typed.str.contains("E+", literal=True).any():
            rounded = [number for number, cell in zip(body, cells, strict=True) if _is_rounded(cell)]
            warn_rows(where, "row", rounded, "Excel keeps only 15 digits of a number; store long codes as text")
    named = named_columns(columns, layout.header, text_column)
    by_header = {named[position].name: cells for position, cells in mixed.items()}
    return Table(pl.DataFrame(list(named.values())), source, column, row_numbers=list(body), mixed=by_header)


def _own_value(cell: object) -> object:
    """A cell of a mixed column as it is written back. A duration, or a number that lost digits, stays as its text."""
    if _is_rounded(cell) or isinstance(cell, str | timedelta):
        return cell_text(cell) or None
    return cell


def _is_filled(row: list[Any]) -> bool:
    return row.count("") < len(row) and any(not isinstance(cell, str) or cell.strip() for cell in row)


def _is_rounded(cell: object) -> bool:
    return isinstance(cell, int | float) and abs(cell) >= EXCEL_INTEGERS


def _typed(cells: list[Any]) -> pl.Series:
    """A column in the type that all its cells share, or else as text."""
    values = [None if cell == "" else cell for cell in cells]
    kinds = set(map(type, values)) - {type(None)}
    if kinds <= {str}:
        return pl.Series(values, dtype=pl.String)
    if kinds <= {int, float}:
        numbers = pl.Series(values, dtype=pl.Float64, strict=False)
        if (numbers.abs() < EXCEL_INTEGERS).all():
            return numbers.cast(pl.Int64) if (numbers == numbers.round()).all() else numbers
    elif kinds in ({bool}, {date}, {time}, {datetime}):
        return pl.Series(values)
    elif kinds == {date, datetime}:
        return pl.Series([datetime.combine(cell, time()) if type(cell) is date else cell for cell in values])
    return pl.Series([cell_text(cell) or None for cell in cells], dtype=pl.String)


def cell_text(cell: object) -> str:
    match cell:
        case bool():
            return str(cell).lower()
        case int() | float() if _is_rounded(cell):
            return f"{cell:.15G}"  # in full, the digits that Excel lost would pass for real ones
        case float():
            return repr(cell).removesuffix(".0")
        case timedelta():
            minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
            return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell)
