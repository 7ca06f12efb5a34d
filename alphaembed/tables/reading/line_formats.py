"""Reading the formats that hold one record a line: a plain list of names, and JSON Lines."""

import polars as pl

from alphaembed.errors import InputError
from alphaembed.messages import Notice, Problem
from alphaembed.tables.cells import without_header
from alphaembed.tables.limits import EXCEL_INTEGERS
from alphaembed.tables.reading.options import ReadOptions
from alphaembed.tables.row_warnings import warn_rows
from alphaembed.tables.table import Table


def read_name_list(text: str, options: ReadOptions) -> Table:
    return Table(_lines(text).to_frame(options.text_column), options.source, options.column)


def read_json_lines(text: str, options: ReadOptions) -> Table:
    line = pl.col("line")
    lines = _lines(text).to_frame("line").with_row_index("number", 1).filter(line.str.contains(r"\S"))
    lines = lines.with_columns(is_object=line.str.contains(r"^\s*\{") & line.str.json_path_match("$").is_not_null())
    broken = lines.filter(~pl.col("is_object"))["number"]
    if len(broken) > lines.height / 2:
        raise InputError(Problem.LINE_NOT_JSON(line=broken[0]))
    warn_rows(options.source, "line", broken, Notice.LINE_NOT_JSON())
    as_object = pl.when("is_object").then(line).otherwise(pl.struct(unparsed_line=line).struct.json_encode())
    data = lines.select(as_object.str.join("\n").cast(pl.Binary)).item()
    # Integers beyond 64 bits are codes, and no output format holds them as numbers.
    frame = pl.read_ndjson(data, infer_schema_length=None).cast({pl.Int128: pl.String})
    return Table(frame, options.source, options.column, mixed=_mixed_columns(data, frame))


def _mixed_columns(data: bytes, frame: pl.DataFrame) -> dict[str, pl.Series]:
    """The columns of text in which some values were JSON numbers, with those values as numbers again.

    polars reads both 8 and "8" as text there. Read a second time as floats, only the true numbers are not null.
    """
    headers = [cells.name for cells in frame if cells.dtype == pl.String and _as_floats(cells).count()]
    if not headers:
        return {}
    mixed = {}
    for numbers in pl.read_ndjson(data, schema=dict.fromkeys(headers, pl.Float64), ignore_errors=True):
        if numbers.count():
            texts = frame[numbers.name]
            # The text must be a number too, because some releases of polars also read `true` as a float.
            is_number = without_header(numbers).is_not_null() & (_as_floats(texts).abs() < EXCEL_INTEGERS)
            cells = [number if kept else text for number, text, kept in zip(numbers, texts, is_number, strict=True)]
            mixed[numbers.name] = pl.Series(cells, dtype=pl.Object)
    return mixed


def _as_floats(texts: pl.Series) -> pl.Series:
    return without_header(texts).cast(pl.Float64, strict=False)


def _lines(text: str) -> pl.Series:
    """The lines up to the last that is not blank. Earlier blank ones stay, so that positions are line numbers."""
    lines = pl.Series("line", [text]).str.replace_all(r"\r+\n|\r", "\n").str.split("\n").explode()
    filled = lines.str.contains(r"\S").arg_true()
    if filled.is_empty():
        raise InputError(Problem.FILE_EMPTY())
    return lines.head(filled[-1] + 1)
