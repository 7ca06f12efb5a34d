"""Typed cells as text."""

import json

import polars as pl

# A column of objects holds the cells of a sheet's column of several types.
_WRITABLE_TYPES = (pl.String, pl.Boolean, pl.Date, pl.Datetime, pl.Time, pl.Object)


def without_header(cells: pl.Series) -> pl.Series:
    """The column under a harmless name. polars takes a header such as `*` or `^a$` for a pattern of columns."""
    return cells.alias("cells")


def as_text(cells: pl.Series) -> pl.Series:
    """Whole numbers have no point or exponent, nested values are JSON, and bytes are hexadecimal."""
    if cells.dtype.is_float():
        cells = cells.fill_nan(None)
        integers = cells.cast(pl.Int128, strict=False)
        is_whole = integers.is_not_null() & (cells == cells.round())
        return integers.cast(pl.String).zip_with(is_whole, cells.cast(pl.String))
    if cells.dtype.is_nested():
        texts = [
            None if cell is None else json.dumps(cell, ensure_ascii=False, default=str) for cell in cells.to_list()
        ]
        return pl.Series(cells.name, texts, pl.String)
    if cells.dtype == pl.Binary:
        return cells.bin.encode("hex")
    if cells.dtype == pl.Duration:
        return cells.dt.to_string("iso")
    return cells.cast(pl.String)


def as_trimmed_text(cells: pl.Series) -> pl.Series:
    """As `as_text`, without surrounding spaces and with "" for a missing cell."""
    return as_text(without_header(cells)).str.strip_chars().fill_null("")


def flatten(frame: pl.DataFrame) -> pl.DataFrame:
    """Turn into text the columns that neither CSV nor a sheet has a form for."""
    return pl.DataFrame(
        [cells if cells.dtype.is_numeric() or cells.dtype in _WRITABLE_TYPES else as_text(cells) for cells in frame]
    )
