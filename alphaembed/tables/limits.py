"""How large a table may be."""

from dataclasses import dataclass

from alphaembed.errors import InputError
from alphaembed.messages import Problem

MAX_CHARACTERS = 1_000_000  # in a line or a cell
EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_DIGITS = 15
EXCEL_INTEGERS = 10**EXCEL_DIGITS  # Excel rounds whole numbers from here up.

_ALWAYS_AFFORDABLE_CELLS = 20_000_000
_MAX_CELLS_PER_FILLED_CELL = 20


@dataclass(frozen=True)
class Limits:
    """The most that is read; `bytes` counts after decompression."""

    bytes: int = 4 * 2**30
    rows: int = 2**31
    columns: int = EXCEL_COLUMNS
    cells: int = 2**40

    def check_bytes(self, size: int) -> None:
        if size >= self.bytes:
            raise InputError(Problem.TOO_MANY_BYTES(mebibytes=self.bytes / 2**20))

    def check_shape(self, rows: int, columns: int) -> None:
        for problem, count, limit in (
            (Problem.TOO_MANY_COLUMNS, columns, self.columns),
            (Problem.TOO_MANY_ROWS, rows, self.rows),
            (Problem.TOO_MANY_CELLS, rows * columns, self.cells),
        ):
            if count > limit:
                raise InputError(problem(limit=limit))


def is_too_sparse(rows: int, columns: int, filled_cells: int) -> bool:
    """True if a few cells span so large a rectangle that holding it would take memory out of all proportion."""
    return rows * columns > max(_ALWAYS_AFFORDABLE_CELLS, _MAX_CELLS_PER_FILLED_CELL * filled_cells)
