"""Typed cells as text."""

import json

import polars as pl


def as_text(cells: pl.Series) -> pl.Series:
    """Whole numbers have no point or exponent, nested values are JSON, bytes are hexadecimal."""
    if cells.dtype.is_float():
        cells = cells.fill_nan(None)
        whole = cells.cast(pl.Int128, strict=False)
        return whole.cast(pl.String).zip_with(whole.is_not_null() & (cells == cells.round()), cells.cast(pl.String))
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


def flatten(frame: pl.DataFrame) -> pl.DataFrame:
    """Turn into text the columns that neither CSV nor a sheet has a form for."""
    plain = (pl.String, pl.Boolean, pl.Date, pl.Datetime, pl.Time, pl.Object)  # objects are a sheet's mixed cells
    return pl.DataFrame(
        [cells if cells.dtype.is_numeric() or cells.dtype in plain else as_text(cells) for cells in frame]
    )
