"""Names in the form that search compares: their annotated tokens, and their vectors in one byte a number."""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.encoder import DIMENSIONS, INT8_SCALE, encode_as_int8
from alphaembed.embedding.model import Model
from alphaembed.embedding.statistics import annotate
from alphaembed.names.tokens import Names
from graphs.kernels import Ints, inline, parallel, prefetch, spans
from graphs.kernels.lanes import CACHE_LINE_BYTES, dot_bytes

_NAMES_PER_TASK = 2048


class Encoded(NamedTuple):
    names: Names
    # (names, DIMENSIONS), as `encode_as_int8` gives them.
    vectors: Ints

    @classmethod
    def of(cls, model: Model, names: Names, threads: int | None = 1) -> "Encoded":
        """The tokens are annotated in place."""
        annotate(model.tables.alphabet, model.tables.statistics, names, threads)
        encoding, vectors = model.encoding, np.empty((len(names.starts) - 1, DIMENSIONS), np.int8)

        def fill(rows: slice) -> None:
            encode_as_int8(encoding, _slice_of(names, rows), vectors[rows])

        parallel(fill, spans(len(vectors), _NAMES_PER_TASK), threads)
        return cls(names, vectors)

    def take(self, rows: Ints) -> "Encoded":
        return Encoded(self.names.take(rows), self.vectors[rows])

    def between(self, rows: slice) -> "Encoded":
        """These rows, without copying them."""
        return Encoded(_slice_of(self.names, rows), self.vectors[rows])


def _slice_of(names: Names, rows: slice) -> Names:
    return Names(names.tokens, names.starts[rows.start : rows.stop + 1])


@inline
def cosine(left: Ints, left_row: int, right: Ints, right_row: int) -> float:
    """Of one row from each of two `Encoded.vectors`."""
    return float(dot_bytes(left, left_row * DIMENSIONS, right, right_row * DIMENSIONS) * (1 / INT8_SCALE**2))


@inline
def prefetch_vector(vectors: Ints, row: int) -> None:
    # A row need not start on a cache line, so its last byte may be in one more.
    for offset in range(0, DIMENSIONS + 1, CACHE_LINE_BYTES):
        prefetch(vectors, row * DIMENSIONS + min(offset, DIMENSIONS - 1))
