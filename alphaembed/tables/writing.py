"""Streaming frames to a file in the format of its extension."""

import codecs
import gzip
import io
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import polars as pl

from alphaembed.atomic import replacing
from alphaembed.errors import InputError
from alphaembed.tables.cells import as_text, flatten
from alphaembed.tables.excel_out import MAX_CELL_CHARACTERS, check_shape, overlong_cell, write_workbook
from alphaembed.tables.formulas import escape
from alphaembed.tables.source import STANDARD_STREAM, extension
from alphaembed.tables.table import Table

TEXT_EXTENSIONS = (".csv", ".tsv", ".txt", ".jsonl")
BINARY_EXTENSIONS = (".xlsx", ".parquet")
BATCH_ROWS = 100_000


def check_output(path: Path, *inputs: Path) -> None:
    """Refuse, before any long work, an output that cannot or must not be written."""
    if path == STANDARD_STREAM:
        return
    if path.is_dir():
        raise InputError(f"{path} is a folder, not a file")
    refuse_overwrite(path, *inputs)
    _check_extension(path)


def check_fits(name: str, table: Table, added_columns: int, rows: int | None = None) -> None:
    """Refuse, before any long work, results that a file of this name cannot hold.

    The results are the table with some columns added, and have its number of rows unless `rows` says otherwise.
    """
    if extension(name) == ".xlsx":
        check_shape(1 + (table.frame.height if rows is None else rows), table.frame.width + added_columns)
        if row_number := table.first_row_over(MAX_CELL_CHARACTERS):
            raise overlong_cell(row_number)


def frame_for(name: str, table: Table) -> pl.DataFrame:
    """The table's columns for a file of this name. Only in a workbook can each cell keep a type of its own."""
    if extension(name) != ".xlsx":
        return table.frame
    return pl.DataFrame([table.mixed.get(cells.name, cells).alias(cells.name) for cells in table.frame])


def _check_extension(path: Path) -> None:
    if extension(path.name) not in TEXT_EXTENSIONS and path.suffix.lower() not in BINARY_EXTENSIONS:
        raise InputError(
            f"cannot write {path}: end its name in {', '.join(BINARY_EXTENSIONS + TEXT_EXTENSIONS)} "
            "(the last four may add .gz)"
        )


def refuse_overwrite(path: Path, *inputs: Path) -> None:
    target = path.resolve()
    if path == STANDARD_STREAM or not target.exists():
        return
    for source in inputs:
        if source != STANDARD_STREAM and source.exists() and target.samefile(source):
            raise InputError(f"writing {path} would overwrite the input {source}; choose another output")


def write_table(path: Path, frames: Iterable[pl.DataFrame]) -> None:
    """Write one or more frames of one schema as a table; `-` is CSV on stdout."""
    check_output(path)
    first, remaining = _first_and_rest(frames)
    if path == STANDARD_STREAM:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(_delimited(first, remaining, ","))
        sys.stdout.buffer.flush()
        return
    with replacing(path) as scratch, scratch.open("wb") as file:
        _write(file, path.name, first, remaining)


def table_bytes(name: str, frames: Iterable[pl.DataFrame]) -> bytes:
    """What `write_table` would put in a file of that name."""
    _check_extension(Path(name))
    _write(file := io.BytesIO(), name, *_first_and_rest(frames))
    return file.getvalue()


def _first_and_rest(frames: Iterable[pl.DataFrame]) -> tuple[pl.DataFrame, Iterator[pl.DataFrame]]:
    remaining = iter(frames)
    if (first := next(remaining, None)) is None:
        raise ValueError("a table needs at least one frame, which may be empty")
    return first, remaining


def _write(file: BinaryIO, name: str, first: pl.DataFrame, remaining: Iterable[pl.DataFrame]) -> None:
    kind = extension(name)
    if kind == ".xlsx":
        write_workbook(file, first, remaining)
    elif kind == ".parquet":
        import pyarrow.parquet  # slow to import, and needed only here

        with pyarrow.parquet.ParquetWriter(file, first.head(0).to_arrow().schema) as writer:
            for frame in chain([first], remaining):
                writer.write_table(frame.to_arrow())
    elif name.lower().endswith(".gz"):
        with gzip.GzipFile("", "wb", 6, file, mtime=0) as compressed:
            compressed.writelines(encode_text(kind, first, remaining))
    else:
        file.writelines(encode_text(kind, first, remaining))


def _batches(first: pl.DataFrame, remaining: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    for frame in chain([first], remaining):
        yield from frame.iter_slices(BATCH_ROWS)


def encode_text(kind: str, first: pl.DataFrame, remaining: Iterable[pl.DataFrame]) -> Iterator[bytes]:
    if kind == ".jsonl":
        for batch in _batches(first, remaining):
            yield batch.with_columns(pl.col(pl.Binary).bin.encode("hex")).write_ndjson().encode()
    elif kind == ".txt" and first.width == 1:
        for batch in _batches(first, remaining):
            names = as_text(batch.to_series()).fill_null("")
            if names.str.contains(r"[\r\n]").any():
                raise InputError("a cell holds a line break, which a .txt cannot keep; write .csv")
            yield (names + "\n").str.join("").item().encode()
    else:
        yield codecs.BOM_UTF8  # without it, Chinese Excel reads GBK
        yield from _delimited(first, remaining, "," if kind == ".csv" else "\t")


def _delimited(first: pl.DataFrame, remaining: Iterable[pl.DataFrame], separator: str) -> Iterator[bytes]:
    header = pl.DataFrame([first.columns], orient="row")
    for batch in chain([header], _batches(first, remaining)):
        null = '""' if batch.width == 1 else ""  # a blank line would not count as a row
        safe = pl.DataFrame([escape(cells) if cells.dtype == pl.String else cells for cells in flatten(batch)])
        yield safe.write_csv(include_header=False, separator=separator, null_value=null).encode()
