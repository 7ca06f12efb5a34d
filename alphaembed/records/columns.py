"""Records, stored a column at a time. To give records another column, add a field to `Record` and `Records`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from alphaembed.names.texts import Texts
from graphs.kernels import Ints, kernel, prefetch

# Joins the items of a cell that holds several.
SEPARATOR = "\x1f"
_USUAL_BYTES = 64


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
        given = (columns.get(field, ()) for field in cls._fields)
        return cls._make(Texts.pack(cells if any(cells) else ()) for cells in given)

    @classmethod
    def join(cls, parts: Sequence["Records"]) -> "Records":
        def joined(columns: Sequence[Texts]) -> Texts:
            if not any(len(column.data) for column in columns):
                return Texts.pack(())
            sized = zip(columns, parts, strict=True)
            return Texts.join([column if len(column.data) else Texts.pack([""] * part.size) for column, part in sized])

        return cls._make(map(joined, zip(*parts, strict=True)))

    @property
    def size(self) -> int:
        return len(self.name.starts) - 1

    def take(self, rows: Ints) -> "Records":
        return Records._make(column.take(rows) if len(column.data) else Texts.pack(()) for column in self)


def join_items(items: Iterable[str]) -> str:
    return SEPARATOR.join([item.replace(SEPARATOR, " ") for item in items])


def cells_at(column: Texts, rows: Ints) -> list[str]:
    """Decoded in one piece, which is several times quicker than a cell at a time."""
    if not len(column.data):
        return [""] * len(rows)
    packed = np.empty(_USUAL_BYTES * len(rows), np.uint8)
    while (size := _copy_rows(*column, rows, packed)) > len(packed):
        packed = np.empty(size, np.uint8)
    return str(packed.data[:size], "utf-8").split("\0")[:-1]


@kernel
def _copy_rows(data: Ints, starts: Ints, rows: Ints, packed: Ints) -> int:
    """Returns the bytes needed, and copies nothing unless they fit."""
    needed = size = 0
    for row in rows:
        needed += starts[row + 1] - starts[row]
    for at in range(len(rows) * (needed <= len(packed))):
        prefetch(data, starts[rows[min(at + 8, len(rows) - 1)]])
        for position in range(starts[rows[at]], starts[rows[at] + 1]):
            packed[np.uint64(size)] = data[np.uint64(position)]
            size += 1
    return needed
