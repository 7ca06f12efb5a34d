"""Streams vectors to a file for a vector index."""

import json
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from alphaembed.atomic import replacing
from alphaembed.embedding.encoder import DIMENSIONS, INT8_SCALE
from alphaembed.errors import InputError, require
from alphaembed.index import Index
from alphaembed.jobs.faiss_index import faiss_bytes
from alphaembed.messages import Problem
from alphaembed.progress import progress
from alphaembed.records.columns import SEPARATOR
from alphaembed.records.encoder import Dtype, Encoder, check_dtype
from alphaembed.records.listing import Listing
from alphaembed.tables import encode_text, refuse_overwrite
from graphs.kernels import Floats, spans

_NAME_EXTENSIONS = (".npy", ".parquet", ".faiss")
_MODEL_EXTENSIONS = (".encoder", ".bin", ".vec")
_BATCH_ROWS = 2**14


class Labels(NamedTuple):
    """The text columns that say what each vector is, of which `name` is encoded. They can be read more than once."""

    rows: int
    headers: tuple[str, ...]
    batches: Callable[[], Iterator[pl.DataFrame]]

    @classmethod
    def of_names(cls, ids: list[str], names: list[str]) -> "Labels":
        def batches() -> Iterator[pl.DataFrame]:
            for rows in spans(len(names), _BATCH_ROWS):
                yield pl.DataFrame({"id": ids[rows], "name": names[rows]})

        return cls(len(names), ("id", "name"), batches)

    @classmethod
    def of_records(cls, listing: Listing) -> "Labels":
        """Aliases come last, so that the first rows are the records in order."""
        numbers = listing.numbers()

        def records(*fields: str) -> Iterator[pl.DataFrame]:
            for rows in spans(len(numbers), _BATCH_ROWS):
                yield pl.DataFrame({field: listing.cells(field, numbers[rows]) for field in fields})

        def aliases() -> Iterator[pl.DataFrame]:
            if listing.has("aliases"):
                yield from map(_one_row_per_alias, records("id", "name", "aliases"))

        def batches() -> Iterator[pl.DataFrame]:
            yield from (frame.with_columns(alias_of=pl.lit(None, pl.String)) for frame in records("id", "name"))
            yield from (frame for frame in aliases() if frame.height)

        return cls(len(numbers) + sum(map(len, aliases())), ("id", "name", "alias_of"), batches)

    def arrow_schema(self) -> Any:
        import pyarrow

        return pyarrow.schema(dict.fromkeys(self.headers, pyarrow.string()))


def _one_row_per_alias(records: pl.DataFrame) -> pl.DataFrame:
    """An alias that repeats another of its record, or the record's name, is left out."""
    distinct_aliases = pl.col("aliases").str.split(SEPARATOR).list.unique(maintain_order=True)
    aliases = records.select("id", name=distinct_aliases, alias_of="name").explode("name")
    return aliases.filter(pl.col("name") != "", pl.col("name") != pl.col("alias_of"))


class _Batch(NamedTuple):
    labels: pl.DataFrame
    vectors: NDArray[Any]  # (labels.height, DIMENSIONS)


class _Sidecars(NamedTuple):
    """The files beside an export: the model it belongs to, and its rows' labels for spreadsheets and for programs."""

    metadata: Path
    csv: Path
    parquet: Path

    @classmethod
    def beside(cls, path: Path) -> "_Sidecars":
        return cls(*(path.with_name(path.name + ending) for ending in (".json", ".csv", ".parquet")))


def check_export(path: Path, *inputs: Path, dtype: Dtype | None = None, has_model: bool = False) -> None:
    """Refuse, before any long work, what cannot be written. The encoder and the graph's nodes need a whole model."""
    extension = path.suffix.lower()
    extensions = _NAME_EXTENSIONS + _MODEL_EXTENSIONS if has_model else _NAME_EXTENSIONS
    if extension not in extensions:
        raise InputError(Problem.UNKNOWN_EXPORT_OUTPUT(path=path, extensions=", ".join(extensions)))
    if dtype is not None:
        check_dtype(dtype)
        if extension in _MODEL_EXTENSIONS:
            raise InputError(Problem.DTYPE_DOES_NOT_APPLY(extensions=", ".join(_NAME_EXTENSIONS), path=path))
    if extension == ".faiss":
        require("faiss", "faiss")
    for output in (path, *_Sidecars.beside(path)):
        refuse_overwrite(output, *inputs)


def export(index: Index, path: str | Path, *, dtype: Dtype | None = None, threads: int | None = None) -> None:
    """Write the vectors of the index's names and aliases, its encoder, or its graph's nodes, by extension.

    Without a `dtype`, vectors are float32, and the Faiss index of a long list is approximate.
    """
    path = Path(path)
    check_export(path, dtype=dtype, has_model=True)
    if path.suffix.lower() in _NAME_EXTENSIONS:
        write_vectors(index.encoder, Labels.of_records(index.listing), path, dtype, threads)
    elif path.suffix.lower() == ".encoder":
        index.encoder.save(path)
    else:
        nodes = index.words.vectors
        nodes.save(path)
        rows, dimensions = nodes.matrix.shape
        with replacing(_Sidecars.beside(path).metadata) as scratch:
            scratch.write_text(_metadata(index.model.id, rows, dimensions, "float32"), "utf-8")


def write_vectors(encoder: Encoder, labels: Labels, path: Path, dtype: Dtype | None, threads: int | None) -> None:
    """Write a .parquet, or a .npy or .faiss and its sidecars. No file is replaced until all are complete."""
    extension = path.suffix.lower()
    # Faiss takes float32 whatever it stores.
    encoded_dtype: Dtype = "float32" if dtype is None or extension == ".faiss" else dtype
    metadata = _metadata(encoder.id, labels.rows, DIMENSIONS, encoded_dtype)
    paths = [path] if extension == ".parquet" else [*_Sidecars.beside(path), path]
    with ExitStack() as stack:
        # The stack unwinds in reverse, so every file is closed before the first is put in its place.
        scratches = [stack.enter_context(replacing(each)) for each in paths]
        *sidecar_files, file = [stack.enter_context(scratch.open("wb")) for scratch in scratches]
        batches = stack.enter_context(closing(_encode_ahead(encoder, labels, encoded_dtype, threads)))
        if extension == ".parquet":
            _write_parquet(file, labels, batches, encoded_dtype, metadata)
            return
        metadata_file, csv_file, parquet_file = sidecar_files
        metadata_file.write(metadata.encode())
        vectors = stack.enter_context(closing(_writing_labels(batches, labels, csv_file, parquet_file)))
        if extension == ".faiss":
            sample = partial(_encode_sample, encoder, labels, threads)
            file.write(faiss_bytes(labels.rows, vectors, sample, dtype, threads))
        else:
            _write_npy(file, labels.rows, vectors, encoded_dtype)


def _metadata(model: str, rows: int, dimensions: int, dtype: Dtype) -> str:
    scale = INT8_SCALE if dtype == "int8" else 1
    return json.dumps(
        {"model": model, "rows": rows, "dimensions": dimensions, "metric": "inner product", "scale": scale}
    )


def _encode_ahead(encoder: Encoder, labels: Labels, dtype: Dtype, threads: int | None) -> Generator[_Batch, None, None]:
    """Each batch is encoded on another thread while the one before it is written."""

    def encode(frame: pl.DataFrame) -> _Batch:
        return _Batch(frame, encoder.encode(frame["name"], dtype=dtype, threads=threads))

    with ThreadPoolExecutor(max_workers=1) as pool, progress("Encoding", labels.rows, "names") as bar:
        submitted = (pool.submit(encode, frame) for frame in labels.batches())
        current: Future[_Batch] | None = next(submitted, None)
        while current is not None:
            following = next(submitted, None)
            batch = current.result()
            yield batch
            bar.update(batch.labels.height)
            current = following


def _encode_sample(encoder: Encoder, labels: Labels, threads: int | None, size: int) -> Floats:
    """The names are taken evenly from the whole list, which may be sorted."""
    step = max(labels.rows // size, 1)
    return encoder.encode(pl.concat(frame["name"].gather_every(step) for frame in labels.batches()), threads=threads)


def _writing_labels(
    batches: Iterable[_Batch], labels: Labels, csv_file: IO[bytes], parquet_file: IO[bytes]
) -> Generator[NDArray[Any], None, None]:
    """Yield the vectors of each batch, once its labels are written to both files."""
    import pyarrow.parquet

    # `encode_text` begins each call with the header, in these pieces, which only the start of the file should have.
    header_pieces = list(encode_text(".csv", pl.DataFrame(schema=dict.fromkeys(labels.headers, pl.String)), ()))
    csv_file.writelines(header_pieces)
    with pyarrow.parquet.ParquetWriter(parquet_file, labels.arrow_schema(), use_dictionary=False) as writer:
        for batch in batches:
            csv_file.writelines(list(encode_text(".csv", batch.labels, ()))[len(header_pieces) :])
            writer.write_table(batch.labels.to_arrow().cast(writer.schema))
            yield batch.vectors


def _write_npy(file: IO[bytes], rows: int, batches: Iterable[NDArray[Any]], dtype: Dtype) -> None:
    header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": (rows, DIMENSIONS)}
    np.lib.format.write_array_header_1_0(file, header)
    is_on_disk = Path(file.name).is_file()  # A pipe cannot be synced.
    for vectors in batches:
        file.write(vectors.data)
        if is_on_disk:
            os.fsync(file.fileno())  # The wait for the disk overlaps the encoding here, as it would not at the end.


def _write_parquet(file: IO[bytes], labels: Labels, batches: Iterable[_Batch], dtype: Dtype, metadata: str) -> None:
    import pyarrow.parquet

    vector = pyarrow.field("vector", pyarrow.list_(pyarrow.from_numpy_dtype(np.dtype(dtype)), DIMENSIONS))
    schema = labels.arrow_schema().append(vector).with_metadata({"alphaembed": metadata})
    # Parquet stores an int8 in four bytes, unless a dictionary brings it back to one.
    dictionary_columns = ["vector.list.element"] if dtype == "int8" else []
    with pyarrow.parquet.ParquetWriter(
        file, schema, use_dictionary=dictionary_columns, write_statistics=list(labels.headers)
    ) as writer:
        for batch in batches:
            column = pyarrow.FixedSizeListArray.from_arrays(batch.vectors.ravel(), DIMENSIONS)
            writer.write_table(batch.labels.to_arrow().append_column("vector", column).cast(schema))
