"""Choosing the reader for a file."""

import re
import zipfile
import zlib
from pathlib import Path

import fastexcel
import polars as pl

from alphaembed.errors import InputError
from alphaembed.tables.delimited import find_separator, read_delimited
from alphaembed.tables.excel_in import XLS_MAGIC, ZIP_MAGIC, read_workbook
from alphaembed.tables.excel_out import MAX_CELL_CHARACTERS
from alphaembed.tables.headers import is_name_header
from alphaembed.tables.lines import read_json_lines, read_names
from alphaembed.tables.notices import warn_rows
from alphaembed.tables.source import STANDARD_STREAM, check_size, decode, extension, read_bytes
from alphaembed.tables.table import Table

PARQUET_MAGIC = b"PAR1"
TEXT_EXTENSIONS = (".txt", ".csv", ".tsv", ".jsonl", ".ndjson")
TOTAL = r"(?i)^\s*(?:(?:grand )?total|[合总總小]\s*[计計])[:：\s]*$"
DAMAGE = (EOFError, zlib.error, zipfile.BadZipFile, fastexcel.FastExcelError, pl.exceptions.PolarsError)


def read_table(
    path: Path,
    *,
    column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    text_column: str = "name",
) -> Table:
    """Read a file, or stdin for `-`. A list with no header gets the one column `text_column`."""
    source = "stdin" if path == STANDARD_STREAM else str(path)
    try:
        frame = _read_frame(path, source, column, encoding, sheet, text_column)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror or error}") from error
    except DAMAGE as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"{source} is damaged or not a table: {cause}") from error
    if not frame.width:
        raise InputError(f"{source} has no columns")
    _report_junk(frame, source)
    return Table(frame, source, column)


def _read_frame(
    path: Path, source: str, column: str | None, encoding: str | None, sheet: str | None, text_column: str
) -> pl.DataFrame:
    kind = extension(path)
    if path.suffix.lower() == ".parquet" and sheet is None:
        with path.open("rb") as file:
            return pl.read_parquet(file)
    data = read_bytes(path)
    if data.startswith((ZIP_MAGIC, XLS_MAGIC)):
        return read_workbook(data, sheet, source, column, text_column)
    if kind in (".xlsx", ".xls"):
        raise InputError("this is not an Excel workbook" if data else "the file is empty")
    if sheet is not None:
        raise InputError("--sheet applies only to Excel workbooks")
    if data.startswith(PARQUET_MAGIC) and data.endswith(PARQUET_MAGIC):
        return pl.read_parquet(data)
    if kind and kind not in TEXT_EXTENSIONS:
        raise InputError(f"cannot read {kind} files; use .txt, .csv, .tsv, .xlsx, .xls, .parquet or .jsonl")
    text = decode(data, encoding)
    del data
    check_size(len(text.encode()))  # polars holds the text as one UTF-8 string
    match kind or _unnamed_kind(text, column):
        case ".txt":
            return read_names(text, text_column)
        case ".jsonl" | ".ndjson":
            return read_json_lines(text, source)
        case _:
            return read_delimited(text, "\t" if kind == ".tsv" else ",", source, column, text_column)


def _unnamed_kind(text: str, column: str | None) -> str:
    """The format of text that comes with no extension, as from a pipe."""
    first_line = re.split(r"[\r\n]", text[:4096].lstrip())[0]
    if first_line.startswith("{"):
        return ".jsonl"
    has_header = any(is_name_header(cell.strip('" '), column) for cell in first_line.split(","))
    return ".csv" if has_header or find_separator(text) else ".txt"


def _report_junk(frame: pl.DataFrame, source: str) -> None:
    if pl.String not in frame.dtypes:
        return
    text = pl.col(pl.String)
    for junk, trouble in [
        (text.str.contains("\0", literal=True), "a cell holds NUL bytes"),
        (text.str.len_chars() > MAX_CELL_CHARACTERS, f"a cell is over {MAX_CELL_CHARACTERS:,} characters long"),
        (text.tail(1).str.contains(TOTAL).any() & pl.int_range(pl.len()).eq(pl.len() - 1), "this looks like a total"),
    ]:
        rows = frame.select(pl.any_horizontal(junk)).to_series().arg_true() + 1
        warn_rows(source, "data row", rows, f"{trouble}; kept as it is")
