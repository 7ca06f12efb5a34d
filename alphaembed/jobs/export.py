"""Streams vectors to a file for a vector index."""

import json
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import numpy as np
import polars as pl

from alphaembed.atomic import replacing
from alphaembed.embedding.encoder import DIMENSIONS
from alphaembed.errors import InputError
from alphaembed.index import Index
from alphaembed.progress import progress
from alphaembed.tables.writing import encode_text, refuse_overwrite
from graphs.kernels import Floats

NODE_EXTENSIONS = (".bin", ".vec")
# Ids and names.
Batch = tuple[list[str], list[str]]


def companions(path: Path) -> tuple[Path, Path]:
    """The files beside an export: its rows' ids and names, and the model it belongs to."""
    return path.with_name(f"{path.name}.csv"), path.with_name(f"{path.name}.json")


def check_export(path: Path, *inputs: Path, nodes: bool = False) -> None:
    extensions = (".npy", ".parquet", ".faiss", *NODE_EXTENSIONS * nodes)
    if path.suffix.lower() not in extensions:
        raise InputError(f"cannot write {path}: end its name in {', '.join(extensions)}")
    for output in (path, *companions(path)):
        refuse_overwrite(output, *inputs)


def export(index: Index, path: str | Path, *, threads: int | None = None) -> None:
    """Write the vectors of the index's names, or for .bin and .vec those of its graph's nodes, by extension."""
    path = Path(path)
    check_export(path, nodes=True)
    if path.suffix.lower() in NODE_EXTENSIONS:
        vectors = index.words.vectors
        vectors.save(path)
        with replacing(companions(path)[1]) as about:
            about.write_text(_about(index, *vectors.matrix.shape), "utf-8")
    else:
        write_vectors(index, index.records(), len(index), path, threads)


def write_vectors(index: Index, batches: Iterable[Batch], rows: int, path: Path, threads: int | None) -> None:
    """Encode and write `rows` names. No file is replaced until all are complete."""

    def encoded() -> Iterator[tuple[pl.DataFrame, Floats]]:
        with progress("Encoding", rows, "names") as bar:
            for ids, names in batches:
                yield pl.DataFrame({"id": ids, "name": names}), index.encode(names, threads=threads)
                bar.update(len(ids))

    about, (table_path, about_path) = _about(index, rows, DIMENSIONS), companions(path)
    if path.suffix.lower() == ".parquet":
        with replacing(path) as scratch, scratch.open("wb") as file:
            _write_parquet(file, encoded(), about)
        return
    with replacing(about_path) as new_about, replacing(table_path) as new_table, replacing(path) as new_matrix:
        new_about.write_text(about, "utf-8")
        with new_matrix.open("wb") as matrix, new_table.open("wb") as table:
            if path.suffix.lower() == ".npy":
                np.lib.format.write_array_header_1_0(
                    matrix, {"descr": "<f4", "fortran_order": False, "shape": (rows, DIMENSIONS)}
                )
            else:
                # The header of Faiss's IndexFlatIP. Faiss itself could only write it from a full copy in memory.
                matrix.write(
                    struct.pack("<4siqqq?iQ", b"IxFI", DIMENSIONS, rows, 1 << 20, 1 << 20, True, 0, rows * DIMENSIONS)
                )

            def labels() -> Iterator[pl.DataFrame]:
                for frame, vectors in encoded():
                    matrix.write(vectors.data)
                    yield frame

            table.writelines(encode_text(".csv", pl.DataFrame(schema={"id": pl.String, "name": pl.String}), labels()))


def _about(index: Index, rows: int, dimensions: int) -> str:
    return json.dumps({"model": index.model.id, "rows": rows, "dimensions": dimensions, "metric": "inner product"})


def _write_parquet(file: IO[bytes], batches: Iterator[tuple[pl.DataFrame, Floats]], about: str) -> None:
    import pyarrow
    import pyarrow.parquet

    columns = {"id": pyarrow.string(), "name": pyarrow.string(), "vector": pyarrow.list_(pyarrow.float32(), DIMENSIONS)}
    schema = pyarrow.schema(columns, {"alphaembed": about})
    with pyarrow.parquet.ParquetWriter(file, schema, use_dictionary=False, write_statistics=["id", "name"]) as writer:
        for frame, vectors in batches:
            column = pyarrow.FixedSizeListArray.from_arrays(vectors.ravel(), DIMENSIONS)
            writer.write_table(frame.to_arrow().append_column("vector", column).cast(schema))
