"""Reading one sheet of an xlsx or xls workbook."""

import io
import zipfile

import fastexcel
import polars as pl

from alphaembed.errors import InputError
from alphaembed.progress import log
from alphaembed.tables.grid import is_filled, name_columns
from alphaembed.tables.headers import HEAD_ROWS, find_layout, header_key, is_company, is_name_header, report_layout
from alphaembed.tables.notices import warn_rows
from alphaembed.tables.source import check_size

ZIP_MAGIC = b"PK\x03\x04"
XLS_MAGIC = b"\xd0\xcf\x11\xe0"
EXACT_INTEGERS = 10**15  # Excel keeps 15 digits


def read_workbook(data: bytes, sheet: str | None, source: str, column: str | None, text_column: str) -> pl.DataFrame:
    if data.startswith(ZIP_MAGIC):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
            if damaged := archive.testzip():  # also catches an understated size
                raise InputError(f"the workbook is damaged at {damaged}")
    book = fastexcel.read_excel(data)
    sheet, texts = _choose_sheet(book, sheet, source, column)
    top, head = _head(texts)
    layout = find_layout(head, column)
    report_layout(source, head, layout, column)
    start = top + layout.start
    body = texts[start:]
    # Types are inferred below the header, and only for columns that hold something.
    if used := [cells.name for cells in body if cells.count()]:
        typed = book.load_sheet(sheet, header_row=None, skip_rows=start, schema_sample_rows=None, use_columns=used)
        for values in typed.to_polars():
            if values.dtype.is_numeric():
                rounded = (values.abs() >= EXACT_INTEGERS).arg_true() + start + 1
                warn_rows(source, "row", rounded, "Excel keeps only 15 digits of a number; store long codes as text")
            body = body.with_columns(_faithful(values, body[values.name]))
    return name_columns(body.filter(pl.any_horizontal(is_filled(pl.all()))), layout.header, text_column)


def _choose_sheet(
    book: fastexcel.ExcelReader, wanted: str | None, source: str, column: str | None
) -> tuple[str, pl.DataFrame]:
    """The sheet to read, and its cells as text."""
    names = book.sheet_names
    if wanted is not None:
        names = [wanted] if wanted in names else [name for name in names if header_key(name) == header_key(wanted)]
        if not names:
            raise InputError(f"there is no sheet {wanted!r}; the sheets are {', '.join(book.sheet_names)}")
    sheets = {
        name: texts
        for name in names
        if _head(texts := book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars())[1]
    }
    if not sheets:
        raise InputError("the workbook is empty" if wanted is None else f"the sheet {wanted!r} is empty")
    if len(sheets) == 1:
        return sheets.popitem()
    with_names = [
        name
        for name, texts in sheets.items()
        if any(is_name_header(cell, column) or is_company(cell) for row in _head(texts)[1] for cell in row)
    ]
    if len(with_names) != 1:
        raise InputError(f"several sheets hold data ({', '.join(sheets)}); choose one with --sheet")
    chosen = with_names[0]
    others = ", ".join(name for name in sheets if name != chosen)
    log.warning("%s: reading the sheet %s and not %s; --sheet chooses another", source, chosen, others)
    return chosen, sheets[chosen]


def _head(texts: pl.DataFrame) -> tuple[int, list[tuple[str, ...]]]:
    """The position of the first row that is not blank, and the rows from there."""
    if texts.is_empty():
        return 0, []
    filled = texts.select(pl.any_horizontal(is_filled(pl.all()))).to_series().arg_true()
    return (filled[0], texts.slice(filled[0], HEAD_ROWS).fill_null("").rows()) if len(filled) else (0, [])


def _faithful(values: pl.Series, texts: pl.Series) -> pl.Series:
    """The typed column, or its text where one type would lose cells (NA or TRUE among numbers)."""
    if values.dtype == pl.String or values.count() != texts.count():
        return texts
    if values.dtype.is_float():
        if texts.is_in(["true", "false"]).any():
            return texts
        if (values == values.round()).all():
            return values.cast(pl.Int64) if (values.abs() < EXACT_INTEGERS).all() else texts
    if values.dtype == pl.Datetime and (values.dt.year() < 1900).all():  # times of day fall on Excel's day zero
        return values.dt.time()
    if values.dtype == pl.Datetime and (values == values.dt.truncate("1d")).all():
        return values.dt.date()
    return values
