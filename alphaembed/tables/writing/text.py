"""Frames as the bytes of CSV, TSV, JSON Lines or a plain list of names, a batch at a time."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain

import polars as pl

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.tables.cells import as_text, flatten
from alphaembed.tables.formulas import escape

_BATCH_ROWS = 100_000


def encode_text(suffix: str, first: pl.DataFrame, remaining: Iterable[pl.DataFrame]) -> Iterator[bytes]:
    """The contents of a text file with this extension. The first frame gives the columns."""
    if suffix == ".jsonl":
        for batch in _batches(first, remaining):
            yield batch.with_columns(pl.col(pl.Binary).bin.encode("hex")).write_ndjson().encode()
    elif suffix == ".txt" and first.width == 1:
        for batch in _batches(first, remaining):
            yield _as_lines(batch.to_series())
    else:
        yield codecs.BOM_UTF8  # Without it, Chinese Excel reads the file as GBK.
        yield from encode_delimited("," if suffix == ".csv" else "\t", first, remaining)


def encode_delimited(delimiter: str, first: pl.DataFrame, remaining: Iterable[pl.DataFrame]) -> Iterator[bytes]:
    # The header is written as a row, so that it is escaped like one.
    header = pl.DataFrame([first.columns], orient="row")
    for batch in chain([header], _batches(first, remaining)):
        missing = '""' if batch.width == 1 else ""  # A blank line would not count as a row.
        escaped = pl.DataFrame([escape(cells) if cells.dtype == pl.String else cells for cells in flatten(batch)])
        yield escaped.write_csv(include_header=False, separator=delimiter, null_value=missing).encode()


def _as_lines(cells: pl.Series) -> bytes:
    names = as_text(cells).fill_null("")
    if names.str.contains(r"[\r\n]").any():
        raise InputError(Problem.LINE_BREAK_IN_TEXT())
    lines: str = (names + "\n").str.join("").item()
    return lines.encode()


def _batches(first: pl.DataFrame, remaining: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    for frame in chain([first], remaining):
        yield from frame.iter_slices(_BATCH_ROWS)
