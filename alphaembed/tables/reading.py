"""Choosing the reader for a file."""

import io
import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

import polars as pl

from alphaembed.errors import InputError
from alphaembed.tables import excel_in
from alphaembed.tables.delimited import find_separator, read_delimited
from alphaembed.tables.headers import HEAD_ROWS
from alphaembed.tables.labels import is_name_header
from alphaembed.tables.limits import MAX_CHARACTERS, Limits
from alphaembed.tables.lines import read_json_lines, read_names
from alphaembed.tables.markup import is_markup, open_markup
from alphaembed.tables.notices import warn_rows
from alphaembed.tables.sheets import Workbook, choose_sheet, sheet_table
from alphaembed.tables.source import check_lines, decode, decompress, extension, naming_errors, read_bytes, source_name
from alphaembed.tables.table import Table

_PARQUET_MAGIC = b"PAR1"
_TEXT_KINDS = ("", ".txt", ".csv", ".tsv", ".jsonl", ".ndjson", ".xls", ".xlsx")
_TOTAL = r"(?i)^\s*(?:(?:grand )?total|[合总總小]\s*[计計])[:：\s]*$"
_DAMAGE = (pl.exceptions.PolarsError, *excel_in.DAMAGE)
_DEFAULT_LIMITS = Limits()


def read_table(
    path: Path,
    *,
    column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    text_column: str = "name",
) -> Table:
    """Read a file, or stdin for `-`. A list with no header gets the one column `text_column`."""
    source = source_name(path)
    with naming_errors(source, *_DAMAGE):
        if path.suffix.lower() == ".parquet" and sheet is None:  # it may pass the limit on bytes
            with path.open("rb") as file:
                return _checked(Table(pl.read_parquet(file), source, column), _DEFAULT_LIMITS)
        data = read_bytes(path)
    return parse_table(data, source, column=column, encoding=encoding, sheet=sheet, text_column=text_column)


def parse_table(
    data: bytes,
    name: str,
    *,
    column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    text_column: str = "name",
    limits: Limits = _DEFAULT_LIMITS,
) -> Table:
    """As `read_table`, from the contents and name of a file."""
    with naming_errors(name, *_DAMAGE):
        kind = extension(name)
        content = _open(decompress(data, limits), kind, encoding, limits)
        if isinstance(content, Workbook):
            sheet, cells = choose_sheet(content, sheet, name, column)
            table = sheet_table(cells, name, column, text_column)
            return _checked(replace(table, sheet=sheet, sheets=tuple(content.visible)), limits)
        if sheet is not None:
            raise InputError("--sheet applies only to Excel workbooks")
        if isinstance(content, str):
            return _checked(_read_text(content, kind, name, column, text_column, limits), limits)
        return _checked(Table(content, name, column), limits)


def _open(data: bytes, kind: str, encoding: str | None, limits: Limits) -> Workbook | pl.DataFrame | str:
    """The contents decide, as they do for Excel: many a file named .xls is HTML or text."""
    if data.startswith((excel_in.ZIP_MAGIC, excel_in.XLS_MAGIC)):
        return excel_in.open_workbook(data, limits)
    if kind == ".parquet" or (data.startswith(_PARQUET_MAGIC) and data.endswith(_PARQUET_MAGIC)):
        return _read_parquet(data, limits)
    if kind not in _TEXT_KINDS:
        raise InputError(f"cannot read {kind} files; use .txt, .csv, .tsv, .xlsx, .xls, .parquet or .jsonl")
    if kind.startswith(".xls") and data.startswith((b"MIME-Version", b"\0", b"\x09\0", b"\x09\x02", b"\x09\x04")):
        raise InputError("this is not an Excel workbook that can be read; open it in Excel and save it as .xlsx")
    text = decode(data, encoding)
    return open_markup(text) if kind in ("", ".xls", ".xlsx") and is_markup(text) else text


def _read_parquet(data: bytes, limits: Limits) -> pl.DataFrame:
    table = pl.scan_parquet(io.BytesIO(data))
    limits.check_shape(table.select(pl.len()).collect().item(), len(table.collect_schema()))
    return table.collect()


def _read_text(text: str, kind: str, source: str, column: str | None, text_column: str, limits: Limits) -> Table:
    check_lines(text)
    if kind in (".jsonl", ".ndjson") or (not kind and re.match(r"\s*\{", text)):
        return read_json_lines(text, source, column)
    if kind in ("", ".txt") and _is_list(text, kind, column):
        return Table(read_names(text, text_column), source, column)
    return read_delimited(text, "," if kind in ("", ".csv") else "\t", source, column, text_column, limits)


def _is_list(text: str, kind: str, column: str | None) -> bool:
    """False for text with a header or with tabs between its cells, as Excel's "Unicode Text" has."""
    separator = find_separator(text, column)
    lines = [line for line in text[: 2**16].splitlines() if line.strip()][:HEAD_ROWS]
    rows = [line.strip().split(separator or "\n") for line in lines]
    wide = [row for row in rows if len(row) > 1]
    could_be_headers = chain(*rows[:1], *wide[:-1])
    if any(is_name_header(cell.strip('" '), column) for cell in could_be_headers):
        return False
    return 2 * len(wide) < max(len(rows), 1) or (kind == ".txt" and separator != "\t")


def _checked(table: Table, limits: Limits) -> Table:
    frame = table.frame
    if not frame.width:
        raise InputError("the table has no columns")
    limits.check_shape(*frame.shape)
    if overlong := table.first_row_over(MAX_CHARACTERS):
        raise InputError(f"a cell of row {overlong} passes the limit of {MAX_CHARACTERS:,} characters")
    last_texts = [cells[-1] for cells in frame if cells.dtype == pl.String and frame.height]
    if pl.Series(last_texts, dtype=pl.String).str.contains(_TOTAL).any():
        warn_rows(table.source, "row", [table.row_number(frame.height - 1)], "this looks like a total; kept as it is")
    return table
