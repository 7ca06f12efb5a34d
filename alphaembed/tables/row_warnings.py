"""Warnings about rows: one line for each kind of trouble, however many rows have it."""

from typing import Literal

import polars as pl

from alphaembed.progress import log

_MAX_LISTED = 5


def warn_rows(source: str, unit: Literal["row", "line"], numbers: list[int] | pl.Series, trouble: str) -> None:
    """Rows are numbered as a spreadsheet shows them, and lines as an editor does. No numbers means no warning."""
    if len(numbers) == 0:
        return
    plural = "s" if len(numbers) > 1 else ""
    listed = ", ".join(map(str, numbers[:_MAX_LISTED]))
    more = f" and {len(numbers) - _MAX_LISTED:,} more" if len(numbers) > _MAX_LISTED else ""
    log.warning("%s, %s%s %s%s: %s", source, unit, plural, listed, more, trouble)
