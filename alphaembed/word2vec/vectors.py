"""Vectors by key, apart from the trainer: similarity queries and the word2vec file formats."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from alphaembed.atomic import replacing
from alphaembed.errors import InputError
from graphs.kernels import Floats, spans


class Vectors:
    """Read-only, so any number of threads may query it."""

    def __init__(self, keys: Sequence[Any], matrix: Floats, losses: Sequence[float] = ()) -> None:
        if matrix.ndim != 2 or len(keys) != len(matrix):
            raise InputError(f"there are {len(keys):,} keys for vectors of shape {matrix.shape}")
        self.keys, self.matrix = keys, matrix
        # The training loss in each epoch; files do not keep it.
        self.losses = losses

    @cached_property
    def rows(self) -> dict[Any, int]:
        return {key: row for row, key in enumerate(self.keys)}

    @cached_property
    def units(self) -> Floats:
        return _unit(self.matrix.astype(np.float32))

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

    def nearest(self, vector: Floats, topn: int, skip_rows: Iterable[int] = ()) -> list[tuple[Any, float]]:
        skipped = list(set(skip_rows))
        cosines = self.units @ _unit(vector)
        cosines[skipped] = -np.inf
        topn = min(topn, len(self) - len(skipped))
        best = np.argpartition(-cosines, topn - 1)[:topn] if topn > 0 else np.zeros(0, int)
        return [(self.keys[row], float(cosines[row])) for row in best[np.lexsort((best, -cosines[best]))].tolist()]

    def save(self, path: str | PathLike[str]) -> None:
        """Write word2vec's binary format for `.bin`, and its text format otherwise; `.gz` compresses either."""
        path, keys = Path(path), [str(key) for key in self.keys]
        if spaced := [key for key in keys if key.split() != [key]]:
            raise InputError(f"a word2vec file cannot hold an empty key or one with a space, such as {spaced[0]!r}")
        with replacing(path) as scratch, scratch.open("wb") as plain:
            with gzip.open(plain, "wb") if path.suffix == ".gz" else nullcontext(plain) as file:
                file.write(b"%d %d\n" % self.matrix.shape)
                for part in spans(len(keys), 1 << 14):
                    rows = self.matrix[part].astype("<f4")
                    values = (row.tobytes() for row in rows) if _is_binary(path) else _as_text(rows)
                    file.writelines(
                        b"%s %s\n" % (key.encode(), row) for key, row in zip(keys[part], values, strict=True)
                    )

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Vectors":
        """Read what `save`, gensim, the original word2vec or GloVe wrote."""
        path = Path(path)
        try:
            data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            keys, matrix = (_parse_binary if _is_binary(path) else _parse_text)(data.removeprefix(codecs.BOM_UTF8))
            if not np.isfinite(matrix).all():
                raise ValueError("a number is not finite")
        except (ValueError, EOFError, zlib.error, gzip.BadGzipFile) as error:
            kind = "binary" if _is_binary(path) else "text"
            raise InputError(f"{path} is cut short or not a word2vec {kind} file (binary ones end in .bin)") from error
        return cls(keys, matrix)


def _listed(keys: Any) -> list[Any]:
    return keys if isinstance(keys, list) else [] if keys is None else [keys]


def _unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-30))
    return units


def _is_binary(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(".bin")


def _as_text(rows: Floats) -> list[bytes]:
    import polars

    return polars.from_numpy(rows, orient="row").write_csv(include_header=False, separator=" ").encode().splitlines()


def _parse_text(data: bytes) -> tuple[list[str], Floats]:
    first, *lines = [line.rstrip().replace(b"\t", b" ") for line in data.splitlines() if line.strip()]
    shape = tuple(map(int, first.split())) if re.fullmatch(rb" *[0-9]+ +[0-9]+", first) else None
    if shape is None:  # GloVe writes no count line
        lines.insert(0, first)
        shape = len(lines), len(first.split()) - 1
    rows = [line.partition(b" ") for line in lines]
    if len(rows) != shape[0] or not all(numbers for _, _, numbers in rows):
        raise ValueError(f"it should hold {shape[0]:,} vectors")
    matrix = np.loadtxt([numbers for _, _, numbers in rows], np.float32, ndmin=2)
    if matrix.shape != shape:
        raise ValueError(f"each vector should hold {shape[1]} numbers")
    return [key.decode() for key, _, _ in rows], matrix


def _parse_binary(data: bytes) -> tuple[list[str], Floats]:
    header, _, body = data.partition(b"\n")
    count, size = map(int, header.split())
    keys, rows, end = [], [], 0
    for _ in range(count):
        space = body.index(b" ", end)
        keys.append(body[end:space].lstrip(b"\n").decode())  # the C tool ends a record with a newline; gensim does not
        end = space + 1 + 4 * size
        rows.append(body[space + 1 : end])
    if body[end:].strip():
        raise ValueError("data after the last vector")
    return keys, np.frombuffer(bytearray().join(rows), "<f4").reshape(count, size)
