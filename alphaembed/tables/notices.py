"""Warnings about rows, one line for each kind of trouble."""

import polars as pl

from alphaembed.progress import log

SHOWN = 5


def warn_rows(source: str, unit: str, numbers: list[int] | pl.Series, trouble: str) -> None:
    if not len(numbers):
        return
    listed = ", ".join(map(str, numbers[:SHOWN]))
    more = f" and {len(numbers) - SHOWN:,} more" if len(numbers) > SHOWN else ""
    log.warning("%s, %s%s %s%s: %s", source, unit, "s" * (len(numbers) > 1), listed, more, trouble)
