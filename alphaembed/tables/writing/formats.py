"""Streaming frames to a file in the format of its extension."""

import gzip
import io
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import polars as pl

from alphaembed.atomic import replacing
from alphaembed.tables.file_names import STANDARD_STREAM, extension
from alphaembed.tables.table import Table
from alphaembed.tables.writing.checks import check_extension, check_output
from alphaembed.tables.writing.text import encode_delimited, encode_text
from alphaembed.tables.writing.workbook import write_workbook


def write_table(path: Path, frames: Iterable[pl.DataFrame]) -> None:
    """Write one or more frames of one schema as a table; `-` is CSV on stdout."""
    check_output(path)
    first, remaining = _first_and_remaining(frames)
    if path == STANDARD_STREAM:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(encode_delimited(",", first, remaining))
        sys.stdout.buffer.flush()
        return
    with replacing(path) as scratch, scratch.open("wb") as file:
        _write(file, path.name, first, remaining)


def table_bytes(name: str, frames: Iterable[pl.DataFrame]) -> bytes:
    """What `write_table` would put in a file of that name."""
    check_extension(Path(name))
    file = io.BytesIO()
    _write(file, name, *_first_and_remaining(frames))
    return file.getvalue()


def frame_for(name: str, table: Table) -> pl.DataFrame:
    """The table's columns for a file of this name. Only in a workbook can each cell keep a type of its own."""
    if extension(name) != ".xlsx":
        return table.frame
    return pl.DataFrame([table.mixed.get(cells.name, cells).alias(cells.name) for cells in table.frame])


def _first_and_remaining(frames: Iterable[pl.DataFrame]) -> tuple[pl.DataFrame, Iterator[pl.DataFrame]]:
    """Every format needs the columns before it can start, and the first frame has them."""
    remaining = iter(frames)
    if (first := next(remaining, None)) is None:
        raise ValueError("a table needs at least one frame, which may be empty")
    return first, remaining


def _write(file: BinaryIO, name: str, first: pl.DataFrame, remaining: Iterable[pl.DataFrame]) -> None:
    suffix = extension(name)
    if suffix == ".xlsx":
        write_workbook(file, first, remaining)
    elif suffix == ".parquet":
        _write_parquet(file, first, remaining)
    elif name.lower().endswith(".gz"):
        # With no file name or time in its header, the same table always gives the same bytes.
        with gzip.GzipFile(filename="", mode="wb", compresslevel=6, fileobj=file, mtime=0) as compressed:
            compressed.writelines(encode_text(suffix, first, remaining))
    else:
        file.writelines(encode_text(suffix, first, remaining))


def _write_parquet(file: BinaryIO, first: pl.DataFrame, remaining: Iterable[pl.DataFrame]) -> None:
    import pyarrow.parquet  # slow to import, and needed only here

    with pyarrow.parquet.ParquetWriter(file, first.head(0).to_arrow().schema) as writer:
        for frame in chain([first], remaining):
            writer.write_table(frame.to_arrow())
