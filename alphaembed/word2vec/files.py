"""word2vec's text and binary file formats. A name that ends in `.bin` means binary, and `.gz` compresses either."""

import codecs
import gzip
import re
import zlib
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from alphaembed.atomic import replacing
from alphaembed.errors import InputError
from alphaembed.messages import Problem
from graphs.kernels import Floats, spans

_STORED_FLOAT = np.dtype("<f4")
_ROWS_PER_WRITE = 1 << 14


def write_vectors(path: Path, keys: list[str], matrix: Floats) -> None:
    if spaced := [key for key in keys if key.split() != [key]]:
        raise InputError(Problem.KEY_HAS_SPACE(key=spaced[0]))
    with replacing(path) as scratch, scratch.open("wb") as plain:
        with gzip.open(plain, "wb") if path.suffix == ".gz" else nullcontext(plain) as file:
            file.write(b"%d %d\n" % matrix.shape)
            for part in spans(len(keys), _ROWS_PER_WRITE):
                rows = matrix[part].astype(_STORED_FLOAT)
                values = (row.tobytes() for row in rows) if _is_binary(path) else _as_text(rows)
                file.writelines(b"%s %s\n" % (key.encode(), row) for key, row in zip(keys[part], values, strict=True))


def read_vectors(path: Path) -> tuple[list[str], Floats]:
    parse = _parse_binary if _is_binary(path) else _parse_text
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        keys, matrix = parse(data.removeprefix(codecs.BOM_UTF8))
        if not np.isfinite(matrix).all():
            raise ValueError("a number is not finite")
    except (ValueError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        problem = Problem.NOT_WORD2VEC_BINARY if _is_binary(path) else Problem.NOT_WORD2VEC_TEXT
        raise InputError(problem(path=path)) from error
    return keys, matrix


def _is_binary(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(".bin")


def _as_text(rows: Floats) -> list[bytes]:
    """Each row as a line of numbers. Polars formats floats many times faster than numpy does."""
    import polars

    return polars.from_numpy(rows, orient="row").write_csv(include_header=False, separator=" ").encode().splitlines()


def _parse_text(data: bytes) -> tuple[list[str], Floats]:
    first, *lines = [line.rstrip().replace(b"\t", b" ") for line in data.splitlines() if line.strip()]
    if re.fullmatch(rb" *[0-9]+ +[0-9]+", first):
        count, size = map(int, first.split())
    else:
        # GloVe writes no header, so the first line is already a vector.
        lines.insert(0, first)
        count, size = len(lines), len(first.split()) - 1
    rows = [line.partition(b" ") for line in lines]
    if len(rows) != count or not all(numbers for _, _, numbers in rows):
        raise ValueError(f"it should hold {count:,} vectors")
    matrix = np.loadtxt([numbers for _, _, numbers in rows], np.float32, ndmin=2)
    if matrix.shape != (count, size):
        raise ValueError(f"each vector should hold {size} numbers")
    return [key.decode() for key, _, _ in rows], matrix


def _parse_binary(data: bytes) -> tuple[list[str], Floats]:
    header, _, body = data.partition(b"\n")
    count, size = map(int, header.split())
    keys, rows, end = [], [], 0
    for _ in range(count):
        space = body.index(b" ", end)
        # The original word2vec ends a record with a newline, and gensim does not.
        keys.append(body[end:space].lstrip(b"\n").decode())
        end = space + 1 + _STORED_FLOAT.itemsize * size
        rows.append(body[space + 1 : end])
    if body[end:].strip():
        raise ValueError("data after the last vector")
    return keys, np.frombuffer(bytearray().join(rows), _STORED_FLOAT).reshape(count, size)
