"""Tables in and out: text, CSV, Excel, Parquet and JSON Lines."""

from typing import TYPE_CHECKING

from alphaembed.lazy import exports

if TYPE_CHECKING:
    from alphaembed.tables.limits import Limits
    from alphaembed.tables.reading import parse_table, read_table
    from alphaembed.tables.sheets import UnclearSheet
    from alphaembed.tables.table import Table, with_columns
    from alphaembed.tables.writing import (
        check_fits,
        check_output,
        frame_for,
        refuse_overwrite,
        table_bytes,
        write_table,
    )

__all__ = [
    "Limits",
    "Table",
    "UnclearSheet",
    "check_fits",
    "check_output",
    "frame_for",
    "parse_table",
    "read_table",
    "refuse_overwrite",
    "table_bytes",
    "with_columns",
    "write_table",
]
# On first use, so that a search, which needs only `texts` and `frames`, never loads polars.
__getattr__ = exports(
    __name__,
    {
        "limits": ["Limits"],
        "reading": ["parse_table", "read_table"],
        "sheets": ["UnclearSheet"],
        "table": ["Table", "with_columns"],
        "writing": ["check_fits", "check_output", "frame_for", "refuse_overwrite", "table_bytes", "write_table"],
    },
)
