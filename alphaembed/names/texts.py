"""Many short texts in two arrays, so that they can be memory-mapped."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from graphs.kernels import Ints, kernel, mix, offsets, take_rows


class Texts(NamedTuple):
    """Row `i` is the UTF-8 in `data[starts[i]:starts[i + 1]]`: one or more cells, each ending in a NUL."""

    data: Ints
    starts: Ints

    @classmethod
    def pack(cls, cells: Iterable[str], per_row: int = 1) -> "Texts":
        listed = [*cells, ""]
        joined = "\0".join(listed)
        if joined.count("\0") >= len(listed):  # some cell has a NUL of its own
            joined = "\0".join([cell.replace("\0", "") for cell in listed])
        data = np.frombuffer(bytearray(joined, "utf-8", "replace"), np.uint8)
        cell_ends = np.flatnonzero(data == 0) + 1
        return cls(data, np.concatenate([[0], cell_ends[per_row - 1 :: per_row]]))

    @classmethod
    def join(cls, parts: Sequence["Texts"]) -> "Texts":
        return cls(
            np.concatenate([part.data for part in parts]),
            offsets(np.concatenate([np.diff(part.starts) for part in parts])),
        )

    def cells(self, begin: int = 0, end: int | None = None) -> list[str]:
        """The cells of these rows, in one flat list."""
        stop = self.starts[-1 if end is None else end]
        return str(self.data[self.starts[begin] : stop].data, "utf-8").split("\0")[:-1]

    def take(self, rows: Ints) -> "Texts":
        return Texts(*take_rows(self.data, self.starts, rows))

    def hashes(self, cell: int = 0) -> Ints:
        """A hash of one cell of each row; 0 for an empty cell."""
        hashes = np.zeros(len(self.starts) - 1, np.int64)
        _hash_cells(self.data, self.starts, cell, hashes)
        return hashes


@kernel
def _hash_cells(data: Ints, starts: Ints, cell: int, hashes: Ints) -> None:
    for row in range(len(hashes)):
        current_cell = digest = 0
        for position in range(starts[row], starts[row + 1]):
            if not data[position]:
                current_cell += 1
                if current_cell > cell:
                    break
            elif current_cell == cell:
                digest = mix(digest, data[position])
        hashes[row] = digest
