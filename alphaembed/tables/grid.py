"""From the cells under a header to a named frame."""

from collections.abc import Sequence

import polars as pl

from alphaembed.tables.headers import unique_headers


def is_filled(cells: pl.Expr) -> pl.Expr:
    return cells.cast(pl.String).str.contains(r"\S").fill_null(False)


def name_columns(body: pl.DataFrame, header: Sequence[str], text_column: str) -> pl.DataFrame:
    """Name the columns, dropping those with neither a header nor a value."""
    labels = [*header, *[""] * body.width]
    used = [
        position
        for position in range(body.width)
        if labels[position].strip() or body.select(is_filled(pl.nth(position)).any()).item()
    ]
    names = [text_column] if not header and len(used) == 1 else unique_headers([labels[i] for i in used], len(used))
    return pl.DataFrame([body.to_series(position).alias(name) for position, name in zip(used, names, strict=True)])
