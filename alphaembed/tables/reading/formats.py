"""Choosing the reader for a file, and checking the table that it gives."""

import io
import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

import polars as pl

from alphaembed.errors import InputError
from alphaembed.messages import Notice, Problem
from alphaembed.tables.cell_kinds import is_name_header
from alphaembed.tables.file_names import extension, source_name
from alphaembed.tables.limits import MAX_CHARACTERS, Limits
from alphaembed.tables.reading.decoding import check_line_lengths, decode
from alphaembed.tables.reading.delimited import read_delimited
from alphaembed.tables.reading.delimiters import find_delimiter
from alphaembed.tables.reading.files import decompress, naming_errors, read_bytes
from alphaembed.tables.reading.headers import HEAD_ROWS
from alphaembed.tables.reading.line_formats import read_json_lines, read_name_list
from alphaembed.tables.reading.options import ReadOptions
from alphaembed.tables.reading.workbooks.excel import EXCEL_DAMAGE, is_excel, is_unreadable_excel, open_excel
from alphaembed.tables.reading.workbooks.markup import is_markup, open_markup
from alphaembed.tables.reading.workbooks.sheet_table import sheet_table
from alphaembed.tables.reading.workbooks.sheets import Workbook, choose_sheet
from alphaembed.tables.row_warnings import warn_rows
from alphaembed.tables.table import Table

_PARQUET_MAGIC = b"PAR1"
_NO_EXTENSION = ""  # Standard input has none, so its contents alone decide.
_EXCEL_EXTENSIONS = (".xls", ".xlsx")
_JSON_EXTENSIONS = (".jsonl", ".ndjson")
_MAY_HOLD_TEXT = (_NO_EXTENSION, ".txt", ".csv", ".tsv", *_JSON_EXTENSIONS, *_EXCEL_EXTENSIONS)
_SAMPLE_CHARACTERS = 2**16
_TOTAL = r"(?i)^\s*(?:(?:grand )?total|[合总總小]\s*[计計])[:：\s]*$"
_DAMAGE = (pl.exceptions.PolarsError, *EXCEL_DAMAGE)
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
        # Parquet is read straight from the disk, so the limit on bytes held in memory does not apply to it.
        if path.suffix.lower() == ".parquet" and sheet is None:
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
    options = ReadOptions(name, column, text_column, limits)
    with naming_errors(name, *_DAMAGE):
        suffix = extension(name)
        content = _open(decompress(data, limits), suffix, encoding, limits)
        if isinstance(content, Workbook):
            table = _read_workbook(content, sheet, options)
        elif sheet is not None:
            raise InputError(Problem.SHEET_OF_NO_WORKBOOK())
        elif isinstance(content, str):
            table = _read_text(content, suffix, options)
        else:
            table = Table(content, name, column)
        return _checked(table, limits)


def _open(data: bytes, suffix: str, encoding: str | None, limits: Limits) -> Workbook | pl.DataFrame | str:
    """The contents decide, as they do for Excel: many a file named .xls is HTML or text."""
    if is_excel(data):
        return open_excel(data, limits)
    if suffix == ".parquet" or (data.startswith(_PARQUET_MAGIC) and data.endswith(_PARQUET_MAGIC)):
        return _read_parquet(data, limits)
    if suffix not in _MAY_HOLD_TEXT:
        raise InputError(Problem.UNKNOWN_FILE_TYPE(suffix=suffix))
    if suffix in _EXCEL_EXTENSIONS and is_unreadable_excel(data):
        raise InputError(Problem.UNREADABLE_WORKBOOK())
    text = decode(data, encoding)
    if suffix in (_NO_EXTENSION, *_EXCEL_EXTENSIONS) and is_markup(text):
        return open_markup(text)
    return text


def _read_workbook(book: Workbook, wanted_sheet: str | None, options: ReadOptions) -> Table:
    name, sheet = choose_sheet(book, wanted_sheet, options)
    return replace(sheet_table(sheet, options), sheet=name, sheets=tuple(book.visible))


def _read_parquet(data: bytes, limits: Limits) -> pl.DataFrame:
    """The shape is checked from the file's footer first, because a small file can expand to a huge table."""
    unread = pl.scan_parquet(io.BytesIO(data))
    limits.check_shape(rows=unread.select(pl.len()).collect().item(), columns=len(unread.collect_schema()))
    return unread.collect()


def _read_text(text: str, suffix: str, options: ReadOptions) -> Table:
    check_line_lengths(text)
    if suffix in _JSON_EXTENSIONS or (suffix == _NO_EXTENSION and re.match(r"\s*\{", text)):
        return read_json_lines(text, options)
    if suffix in (_NO_EXTENSION, ".txt") and _is_name_list(text, suffix, options.column):
        return read_name_list(text, options)
    default_delimiter = "," if suffix in (_NO_EXTENSION, ".csv") else "\t"
    return read_delimited(text, default_delimiter, options)


def _is_name_list(text: str, suffix: str, chosen_column: str | None) -> bool:
    """True for a .txt of lines like "Acme Co., Ltd". False with a header, or the tabs of Excel's "Unicode Text"."""
    delimiter = find_delimiter(text, chosen_column)
    lines = [line.strip() for line in text[:_SAMPLE_CHARACTERS].splitlines() if line.strip()][:HEAD_ROWS]
    rows = [line.split(delimiter) if delimiter else [line] for line in lines]
    split_rows = [row for row in rows if len(row) > 1]
    # A header is the first line, or a line of several cells with another such line below it.
    possible_headers = chain(*rows[:1], *split_rows[:-1])
    if any(is_name_header(cell.strip('" '), chosen_column) for cell in possible_headers):
        return False
    if suffix == ".txt" and delimiter != "\t":
        return True
    return not split_rows or len(split_rows) < len(rows) / 2


def _checked(table: Table, limits: Limits) -> Table:
    if not table.frame.width:
        raise InputError(Problem.NO_COLUMNS())
    limits.check_shape(*table.frame.shape)
    if overlong := table.first_row_over(MAX_CHARACTERS):
        raise InputError(Problem.CELL_TOO_LONG(row=overlong, limit=MAX_CHARACTERS))
    if _ends_in_total(table.frame):
        last_row = table.row_number(table.frame.height - 1)
        warn_rows(table.source, "row", [last_row], Notice.LOOKS_LIKE_TOTAL())
    return table


def _ends_in_total(frame: pl.DataFrame) -> bool:
    """True if a cell of the last row is 合计 or Total, and false for Total Energies."""
    if frame.is_empty():
        return False
    last_texts = pl.Series([cells[-1] for cells in frame if cells.dtype == pl.String], dtype=pl.String)
    return last_texts.str.contains(_TOTAL).any()
