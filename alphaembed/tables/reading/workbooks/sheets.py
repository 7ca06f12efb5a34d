"""A workbook's sheets, whatever its format, and choosing the one to read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any

from alphaembed.errors import InputError
from alphaembed.messages import Notice, Problem
from alphaembed.progress import log
from alphaembed.tables.cell_kinds import header_key, is_name_header, is_organisation
from alphaembed.tables.limits import EXCEL_DIGITS, EXCEL_INTEGERS
from alphaembed.tables.reading.headers import HEAD_ROWS
from alphaembed.tables.reading.options import ReadOptions

# A sheet's values from A1, with "" for an empty cell.
Rows = list[list[Any]]


@dataclass
class Sheet:
    rows: Rows
    # The row and column, from 0, of each formula that was saved without its value.
    unsaved_formulas: list[tuple[int, int]] = field(default_factory=list)

    @cached_property
    def first_filled_row(self) -> int:
        return next((index for index, row in enumerate(self.rows) if is_filled(row)), len(self.rows))

    def is_empty(self) -> bool:
        return self.first_filled_row == len(self.rows)

    def head(self) -> list[list[str]]:
        """The rows among which the header is looked for, as text."""
        top = self.first_filled_row
        return [[cell_text(cell) for cell in row] for row in self.rows[top : top + HEAD_ROWS]]


@dataclass(frozen=True)
class Workbook:
    """The function that loads each sheet, and the names of those that are not hidden."""

    loaders: Mapping[str, Callable[[], Sheet]]
    visible: Sequence[str]


class UnclearSheet(InputError):
    """Several sheets could be meant."""

    sheets: Sequence[str] = ()


def choose_sheet(book: Workbook, wanted: str | None, options: ReadOptions) -> tuple[str, Sheet]:
    """The wanted sheet, or else the only visible one with data, or else the only one of those with names."""
    names = book.visible if wanted is None else _sheets_called(wanted, book)
    sheets = {name: sheet for name in names if not (sheet := book.loaders[name]()).is_empty()}
    if not sheets:
        raise InputError(Problem.ALL_SHEETS_EMPTY() if wanted is None else Problem.SHEET_EMPTY(sheet=wanted))
    candidates = [name for name, sheet in sheets.items() if len(sheets) == 1 or _holds_names(sheet, options.column)]
    if len(candidates) != 1:
        unclear = UnclearSheet(Problem.UNCLEAR_SHEET(sheets=", ".join(sheets)))
        unclear.sheets = tuple(sheets)
        raise unclear
    [chosen] = candidates
    # A hidden sheet is mentioned without being loaded to see whether it is empty.
    others = [name for name in book.loaders if name != chosen and (name in sheets or name not in book.visible)]
    if others and wanted is None:
        log.warning(Notice.OTHER_SHEETS_UNREAD(source=options.source, sheet=chosen, others=", ".join(others)))
    return chosen, sheets[chosen]


def _sheets_called(wanted: str, book: Workbook) -> list[str]:
    """The sheet of exactly that name, or else those that differ from it only in case and spacing."""
    if wanted in book.loaders:
        return [wanted]
    if alike := [name for name in book.loaders if header_key(name) == header_key(wanted)]:
        return alike
    raise InputError(Problem.NO_SUCH_SHEET(sheet=wanted, sheets=", ".join(book.loaders)))


def _holds_names(sheet: Sheet, chosen_column: str | None) -> bool:
    cells = (cell for row in sheet.head() for cell in row if cell)
    return any(is_name_header(cell, chosen_column) or is_organisation(cell) for cell in cells)


def is_filled(row: list[Any]) -> bool:
    """The count comes first because it settles a long, empty row far more quickly."""
    return row.count("") < len(row) and any(not isinstance(cell, str) or cell.strip() for cell in row)


def has_lost_digits(cell: object) -> bool:
    return isinstance(cell, int | float) and abs(cell) >= EXCEL_INTEGERS


def cell_text(cell: object) -> str:
    match cell:
        case bool():
            return str(cell).lower()
        case int() | float() if has_lost_digits(cell):
            return f"{cell:.{EXCEL_DIGITS}G}"  # In full, the digits that Excel lost would pass for real ones.
        case float():
            return repr(cell).removesuffix(".0")
        case timedelta():
            sign = "-" if cell < timedelta() else ""
            minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
            hours, minutes = divmod(minutes, 60)
            return f"{sign}{hours}:{minutes:02}:{seconds:02}"
    return str(cell)
