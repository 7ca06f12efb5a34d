"""Vectors by key and the similarity queries over them, apart from the trainer."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.word2vec.files import read_vectors, write_vectors
from graphs.kernels import Floats, Ints

# Dividing by no less than this leaves a zero vector as it is.
_SHORTEST_LENGTH = np.float32(1e-30)


class Vectors:
    """A matrix with a key for each row. It is read-only, so any number of threads may query it."""

    def __init__(self, keys: Sequence[Any], matrix: Floats, losses: Sequence[float] = ()) -> None:
        if matrix.ndim != 2 or len(keys) != len(matrix):
            raise InputError(Problem.KEYS_AND_VECTORS_DIFFER(keys=len(keys), shape=matrix.shape))
        self.keys, self.matrix = keys, matrix
        # This is the training loss in each epoch. Files do not keep it.
        self.losses = losses

    @cached_property
    def rows(self) -> dict[Any, int]:
        return {key: row for row, key in enumerate(self.keys)}

    @cached_property
    def units(self) -> Floats:
        """The vectors scaled to length 1, so that a dot product is a cosine."""
        return unit(self.matrix.astype(np.float32))

    def __len__(self) -> int:
        return len(self.keys)

    def __contains__(self, key: Any) -> bool:
        return key in self.rows

    def __getitem__(self, key: Any) -> Floats:
        return self.matrix[self.rows[key]].astype(np.float32)  # type: ignore[no-any-return]

    def similarity(self, left: Any, right: Any) -> float:
        return float(self.units[self.rows[left]] @ self.units[self.rows[right]])

    def most_similar(self, positive: Any, negative: Any = None, topn: int = 10) -> list[tuple[Any, float]]:
        """The keys nearest to the `positive` keys minus the `negative` ones; each is a key or a list of keys."""
        plus, minus = ([self.rows[key] for key in _listed(keys)] for keys in (positive, negative))
        return self.nearest(self.units[plus].sum(axis=0) - self.units[minus].sum(axis=0), topn, plus + minus)

    def analogy(self, a: Any, b: Any, c: Any, topn: int = 1) -> list[tuple[Any, float]]:
        """`a` is to `b` as `c` is to what?"""
        return self.most_similar([b, c], [a], topn)

    def cosines(self, vector: Floats) -> Floats:
        """The cosine of each row to `vector`. Unlike `units`, it makes no copy of a matrix in single precision."""
        matrix, lengths = self._matrix_and_lengths
        cosines: Floats = matrix @ unit(vector).astype(np.float32) / lengths
        return cosines

    @cached_property
    def _matrix_and_lengths(self) -> tuple[Floats, Floats]:
        matrix = np.asarray(self.matrix, np.float32)
        return matrix, np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), _SHORTEST_LENGTH)

    def nearest(self, vector: Floats, topn: int, skip_rows: Iterable[int] = ()) -> list[tuple[Any, float]]:
        """The keys with the highest cosines to `vector`. Of equal ones, the earlier row comes first."""
        skipped = list(set(skip_rows))
        cosines = self.cosines(vector)
        cosines[skipped] = -np.inf
        ranked = highest(cosines, min(topn, len(self) - len(skipped)))
        return [(self.keys[row], float(cosines[row])) for row in ranked.tolist()]

    def save(self, path: str | PathLike[str]) -> None:
        """Write word2vec's binary format for `.bin`, and its text format otherwise; `.gz` compresses either."""
        write_vectors(Path(path), [str(key) for key in self.keys], self.matrix)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Vectors":
        """Read what `save`, gensim, the original word2vec or GloVe wrote."""
        return cls(*read_vectors(Path(path)))


def highest(scores: Floats, count: int) -> Ints:
    """The positions of up to `count` of the highest scores, best first. Of equal ones, the earlier comes first."""
    count = min(count, len(scores))
    best = np.argpartition(-scores, count - 1)[:count] if count > 0 else np.zeros(0, int)
    ranked: Ints = best[np.lexsort((best, -scores[best]))]
    return ranked


def _listed(keys: Any) -> list[Any]:
    if keys is None:
        return []
    return keys if isinstance(keys, list) else [keys]


def unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), _SHORTEST_LENGTH)
    return units
