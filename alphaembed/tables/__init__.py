"""Tables in and out: text, CSV, Excel, Parquet and JSON Lines."""

from alphaembed.tables.limits import Limits
from alphaembed.tables.reading import parse_table, read_table
from alphaembed.tables.sheets import UnclearSheet
from alphaembed.tables.table import Table, with_columns
from alphaembed.tables.writing import check_output, refuse_overwrite, table_bytes, write_table

__all__ = [
    "Limits",
    "Table",
    "UnclearSheet",
    "check_output",
    "parse_table",
    "read_table",
    "refuse_overwrite",
    "table_bytes",
    "with_columns",
    "write_table",
]
