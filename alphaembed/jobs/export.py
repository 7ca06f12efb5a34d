"""Streams vectors to a file for a vector index."""

import json
import os
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import chain, pairwise
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from alphaembed.atomic import replacing
from alphaembed.embedding.encoder import DIMENSIONS
from alphaembed.errors import InputError, require
from alphaembed.index import Index
from alphaembed.jobs.faiss_index import faiss_bytes
from alphaembed.progress import progress
from alphaembed.records.columns import SEPARATOR
from alphaembed.records.encoder import INT8_SCALE, Dtype, Encoder, check_dtype
from alphaembed.records.listing import Listing
from alphaembed.tables import encode_text, refuse_overwrite
from graphs.kernels import Floats, spans

_NAME_EXTENSIONS = (".npy", ".parquet", ".faiss")
_MODEL_EXTENSIONS = (".encoder", ".bin", ".vec")
_BATCH = 1 << 14
Batch = tuple[pl.DataFrame, NDArray[Any]]


class Rows(NamedTuple):
    """Labels, all text, of which `name` is encoded. They can be read more than once."""

    size: int
    headers: tuple[str, ...]
    batches: Callable[[], Iterator[pl.DataFrame]]

    @classmethod
    def of_names(cls, ids: list[str], names: list[str]) -> "Rows":
        def batches() -> Iterator[pl.DataFrame]:
            return (pl.DataFrame({"id": ids[rows], "name": names[rows]}) for rows in spans(len(names), _BATCH))

        return cls(len(names), ("id", "name"), batches)

    @classmethod
    def of_records(cls, listing: Listing) -> "Rows":
        """Aliases come last, so that the first rows are the records in order."""
        numbers = listing.numbers()

        def records(**fields: str) -> Iterator[pl.DataFrame]:
            for rows in spans(len(numbers), _BATCH):
                yield pl.DataFrame({header: listing.cells(field, numbers[rows]) for header, field in fields.items()})

        def aliases() -> Iterator[pl.DataFrame]:
            for frame in records(id="id", name="aliases", alias_of="name") if listing.has("aliases") else ():
                each = frame.with_columns(pl.col("name").str.split(SEPARATOR).list.unique(maintain_order=True))
                yield each.explode("name").filter(pl.col("name") != "", pl.col("name") != pl.col("alias_of"))

        def batches() -> Iterator[pl.DataFrame]:
            yield from (frame.with_columns(alias_of=pl.lit(None, pl.String)) for frame in records(id="id", name="name"))
            yield from (frame for frame in aliases() if frame.height)

        return cls(len(numbers) + sum(map(len, aliases())), ("id", "name", "alias_of"), batches)

    def empty(self) -> pl.DataFrame:
        return pl.DataFrame(schema=dict.fromkeys(self.headers, pl.String))


def companions(path: Path) -> tuple[Path, Path, Path]:
    """The files beside an export: the model it belongs to, and its rows' labels for spreadsheets and for programs."""
    about, sheet, table = (path.with_name(path.name + ending) for ending in (".json", ".csv", ".parquet"))
    return about, sheet, table


def check_export(path: Path, *inputs: Path, dtype: Dtype | None = None, of_model: bool = False) -> None:
    extension, extensions = path.suffix.lower(), _NAME_EXTENSIONS + _MODEL_EXTENSIONS * of_model
    if extension not in extensions:
        raise InputError(f"cannot write {path}: end its name in {', '.join(extensions)}")
    if dtype is not None:
        check_dtype(dtype)
        if extension in _MODEL_EXTENSIONS:
            raise InputError(f"a dtype applies only to {', '.join(_NAME_EXTENSIONS)}, not to {path}")
    if extension == ".faiss":
        require("faiss", "faiss")
    for output in (path, *companions(path)):
        refuse_overwrite(output, *inputs)


def export(index: Index, path: str | Path, *, dtype: Dtype | None = None, threads: int | None = None) -> None:
    """Write the vectors of the index's names and aliases, its encoder, or its graph's nodes, by extension.

    Without a `dtype`, vectors are float32, and the Faiss index of a long list is approximate.
    """
    path = Path(path)
    check_export(path, dtype=dtype, of_model=True)
    if path.suffix.lower() == ".encoder":
        index.encoder.save(path)
    elif path.suffix.lower() in _MODEL_EXTENSIONS:
        vectors = index.words.vectors
        vectors.save(path)
        with replacing(companions(path)[0]) as about:
            about.write_text(_about(index.model.id, len(vectors), vectors.matrix.shape[1], "float32"), "utf-8")
    else:
        write_vectors(index.encoder, Rows.of_records(index.listing), path, dtype, threads)


def write_vectors(encoder: Encoder, rows: Rows, path: Path, dtype: Dtype | None, threads: int | None) -> None:
    """No file is replaced until all are complete."""
    import pyarrow.parquet

    extension = path.suffix.lower()
    # Faiss takes float32 whatever it stores.
    given: Dtype = "float32" if dtype is None or extension == ".faiss" else dtype
    about = _about(encoder.id, rows.size, DIMENSIONS, given)
    with ExitStack() as stack:
        paths = [path] if extension == ".parquet" else [*companions(path), path]
        scratches = [stack.enter_context(replacing(each)) for each in paths]
        *beside, file = [stack.enter_context(scratch.open("wb")) for scratch in scratches]
        encoded = stack.enter_context(closing(_encoded(encoder, rows, given, threads)))
        if extension == ".parquet":
            return _write_parquet(file, rows, encoded, given, about)
        about_file, sheet, table = beside
        about_file.write(about.encode())
        labels = stack.enter_context(pyarrow.parquet.ParquetWriter(table, _schema(rows), use_dictionary=False))
        heading = list(encode_text(".csv", rows.empty(), ()))
        sheet.writelines(heading)

        def batches() -> Iterator[NDArray[Any]]:
            for frame, vectors in encoded:
                sheet.writelines(list(encode_text(".csv", frame, ()))[len(heading) :])
                labels.write_table(frame.to_arrow().cast(labels.schema))
                yield vectors

        def sample(size: int) -> Floats:
            names = pl.concat(frame["name"].gather_every(max(rows.size // size, 1)) for frame in rows.batches())
            return encoder.encode(names, threads=threads)

        if extension == ".faiss":
            file.write(faiss_bytes(rows.size, batches(), sample, dtype, threads))
        else:
            header = {"descr": np.dtype(given).str, "fortran_order": False, "shape": (rows.size, DIMENSIONS)}
            np.lib.format.write_array_header_1_0(file, header)
            for vectors in batches():
                file.write(vectors.data)
                if scratches[-1].is_file():  # now, while the next batch is encoded, rather than all at the end
                    os.fsync(file.fileno())


def _encoded(encoder: Encoder, rows: Rows, dtype: Dtype, threads: int | None) -> Generator[Batch, None, None]:
    """Each batch is encoded while the one before it is written."""

    def encode(frame: pl.DataFrame) -> Batch:
        return frame, encoder.encode(frame["name"], dtype=dtype, threads=threads)

    with ThreadPoolExecutor(1) as pool, progress("Encoding", rows.size, "names") as bar:
        begun = (pool.submit(encode, frame) for frame in rows.batches())
        for batch, _ in pairwise(chain(begun, [None])):
            frame, vectors = batch.result()  # type: ignore[union-attr]
            yield frame, vectors
            bar.update(len(frame))


def _about(model: str, rows: int, dimensions: int, dtype: Dtype) -> str:
    about = {"model": model, "rows": rows, "dimensions": dimensions, "metric": "inner product"}
    return json.dumps(about | {"scale": INT8_SCALE if dtype == "int8" else 1})


def _schema(rows: Rows) -> Any:
    import pyarrow

    return pyarrow.schema(dict.fromkeys(rows.headers, pyarrow.string()))


def _write_parquet(file: IO[bytes], rows: Rows, batches: Iterator[Batch], dtype: Dtype, about: str) -> None:
    import pyarrow.parquet

    vector = pyarrow.field("vector", pyarrow.list_(pyarrow.from_numpy_dtype(np.dtype(dtype)), DIMENSIONS))
    schema = _schema(rows).append(vector).with_metadata({"alphaembed": about})
    with pyarrow.parquet.ParquetWriter(
        file, schema, use_dictionary=["vector.list.element"] * (dtype == "int8"), write_statistics=list(rows.headers)
    ) as writer:
        for frame, vectors in batches:
            column = pyarrow.FixedSizeListArray.from_arrays(vectors.ravel(), DIMENSIONS)
            writer.write_table(frame.to_arrow().append_column("vector", column).cast(schema))
