"""Records, stored a column at a time. To give records another column, add a field to `Record` and `Records`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from alphaembed.names.texts import Texts
from graphs.kernels import Ints, kernel, prefetch

# Joins the items of a cell that holds several: a record's aliases, or its kept cells.
SEPARATOR = "\x1f"
# A first guess at the room that a cell needs. If it is too small, the cells are copied into a buffer of the right size.
_USUAL_CELL_BYTES = 64
# Rows lie far apart in memory, so each starts to load this many rows before its turn.
_PREFETCH_DISTANCE = 8


class Record(NamedTuple):
    name: str
    id: str
    key: str
    aliases: str
    place: str
    # The cells of the list's kept columns, in order. A record that is older than a column lacks its cell.
    kept: str


class Records(NamedTuple):
    """A column that is blank throughout has no rows, and costs nothing."""

    name: Texts
    id: Texts
    key: Texts
    aliases: Texts
    place: Texts
    kept: Texts

    @classmethod
    def pack(cls, **columns: Sequence[str]) -> "Records":
        """Columns that are not given are blank."""
        return cls._make(pack_column(columns.get(field, ())) for field in cls._fields)

    @classmethod
    def join(cls, parts: Sequence["Records"]) -> "Records":
        sizes = [part.size for part in parts]
        return cls._make(_join_column([getattr(part, field) for part in parts], sizes) for field in cls._fields)

    @property
    def size(self) -> int:
        return len(self.name.starts) - 1

    def take(self, rows: Ints) -> "Records":
        return Records._make(Texts.pack(()) if is_blank(column) else column.take(rows) for column in self)


def pack_column(cells: Sequence[str]) -> Texts:
    return Texts.pack(cells if any(cells) else ())


def is_blank(column: Texts) -> bool:
    return not len(column.data)


def _join_column(pieces: Sequence[Texts], sizes: Sequence[int]) -> Texts:
    """If any piece has text, the blank ones get their empty rows, so that the rows stay in line with other columns."""
    if all(map(is_blank, pieces)):
        return Texts.pack(())
    sized = zip(pieces, sizes, strict=True)
    return Texts.join([Texts.pack([""] * size) if is_blank(piece) else piece for piece, size in sized])


def join_items(items: Iterable[str]) -> str:
    return SEPARATOR.join([item.replace(SEPARATOR, " ") for item in items])


def cells_at(column: Texts, rows: Ints) -> list[str]:
    """The cells in these rows. They are decoded in one piece, which is several times quicker than one at a time."""
    if is_blank(column):
        return [""] * len(rows)
    buffer = np.empty(_USUAL_CELL_BYTES * len(rows), np.uint8)
    while (size := _copy_rows(column.data, column.starts, rows, buffer)) > len(buffer):
        buffer = np.empty(size, np.uint8)
    return str(buffer.data[:size], "utf-8").split("\0")[:-1]


@kernel
def _copy_rows(data: Ints, starts: Ints, rows: Ints, buffer: Ints) -> int:
    """Copy rows of a `Texts` end to end into `buffer`, if they all fit. Either way, return how many bytes they take."""
    needed = 0
    for row in rows:
        needed += starts[row + 1] - starts[row]
    if needed > len(buffer):
        return needed

    copied = 0
    for at, row in enumerate(rows):
        prefetch(data, starts[rows[min(at + _PREFETCH_DISTANCE, len(rows) - 1)]])
        for position in range(starts[row], starts[row + 1]):
            # Unsigned indices spare numba its test for negative ones.
            buffer[np.uint64(copied)] = data[np.uint64(position)]
            copied += 1
    return needed
