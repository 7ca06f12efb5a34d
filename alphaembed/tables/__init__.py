"""Tables in and out: text, CSV, Excel, Parquet and JSON Lines.

`reading` turns a file into a `Table`, and `writing` turns frames into a file. Neither imports the other. The modules
beside them hold the `Table` itself and what the two share.
"""

from typing import TYPE_CHECKING

from alphaembed.lazy import exports

if TYPE_CHECKING:
    from alphaembed.tables.cell_kinds import header_key, header_meaning
    from alphaembed.tables.limits import Limits
    from alphaembed.tables.numbered_texts import TableTexts
    from alphaembed.tables.reading.edge_list import read_edge_list
    from alphaembed.tables.reading.formats import parse_table, read_table
    from alphaembed.tables.reading.streaming import files_in, read_lines
    from alphaembed.tables.reading.workbooks.sheets import UnclearSheet
    from alphaembed.tables.table import Table, with_columns
    from alphaembed.tables.writing.checks import check_fits, check_output, refuse_overwrite
    from alphaembed.tables.writing.formats import frame_for, table_bytes, write_table
    from alphaembed.tables.writing.text import encode_text

__all__ = [
    "Limits",
    "Table",
    "TableTexts",
    "UnclearSheet",
    "check_fits",
    "check_output",
    "encode_text",
    "files_in",
    "frame_for",
    "header_key",
    "header_meaning",
    "parse_table",
    "read_edge_list",
    "read_lines",
    "read_table",
    "refuse_overwrite",
    "table_bytes",
    "with_columns",
    "write_table",
]
# Each name is imported on first use, so that a search, which reads no table, never loads polars.
__getattr__ = exports(
    __name__,
    {
        "cell_kinds": ["header_key", "header_meaning"],
        "limits": ["Limits"],
        "numbered_texts": ["TableTexts"],
        "reading.edge_list": ["read_edge_list"],
        "reading.formats": ["parse_table", "read_table"],
        "reading.streaming": ["files_in", "read_lines"],
        "reading.workbooks.sheets": ["UnclearSheet"],
        "table": ["Table", "with_columns"],
        "writing.checks": ["check_fits", "check_output", "refuse_overwrite"],
        "writing.formats": ["frame_for", "table_bytes", "write_table"],
        "writing.text": ["encode_text"],
    },
)
