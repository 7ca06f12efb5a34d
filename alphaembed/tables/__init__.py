"""Tables in and out: text, CSV, Excel, Parquet and JSON Lines."""

from alphaembed.tables.reading import read_table
from alphaembed.tables.table import Table, with_columns
from alphaembed.tables.writing import check_output, refuse_overwrite, write_table

__all__ = ["Table", "check_output", "read_table", "refuse_overwrite", "with_columns", "write_table"]
