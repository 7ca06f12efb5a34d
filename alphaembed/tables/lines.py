"""Reading the formats that hold one record a line: plain text and JSON Lines."""

import polars as pl

from alphaembed.errors import InputError
from alphaembed.tables.limits import EXCEL_INTEGERS
from alphaembed.tables.notices import warn_rows
from alphaembed.tables.table import Table


def read_names(text: str, text_column: str) -> pl.DataFrame:
    return _lines(text).rename({"line": text_column})


def read_json_lines(text: str, source: str, column: str | None) -> Table:
    line = pl.col("line")
    lines = _lines(text).with_row_index("number", 1).filter(line.str.contains(r"\S"))
    lines = lines.with_columns(valid=line.str.contains(r"^\s*\{") & line.str.json_path_match("$").is_not_null())
    if 2 * lines["valid"].sum() < lines.height:
        number = lines.filter(~pl.col("valid"))["number"][0]
        raise InputError(f"line {number} is not a JSON object; JSON Lines has one whole object a line")
    broken = lines.filter(~pl.col("valid"))["number"]
    warn_rows(source, "line", broken, "not a JSON object; kept in the column unparsed_line")
    wrapped = pl.struct(unparsed_line=line).struct.json_encode()
    data = lines.select(pl.when("valid").then(line).otherwise(wrapped).str.join("\n").cast(pl.Binary)).item()
    # Integers beyond 64 bits are codes, and no output format holds them as numbers.
    frame = pl.read_ndjson(data, infer_schema_length=None).cast({pl.Int128: pl.String})
    return Table(frame, source, column, mixed=_mixed_columns(data, frame))


def _mixed_columns(data: bytes, frame: pl.DataFrame) -> dict[str, pl.Series]:
    """The columns of text in which some values were JSON numbers. Read as floats, only those values are not null."""
    headers = [cells.name for cells in frame if cells.dtype == pl.String and _as_floats(cells).count()]
    if not headers:
        return {}
    mixed = {}
    for numbers in pl.read_ndjson(data, schema=dict.fromkeys(headers, pl.Float64), ignore_errors=True):
        if numbers.count():
            texts = frame[numbers.name]
            # Some releases of polars also read `true` as a float; its text does not pass for one.
            is_number = numbers.alias("cells").is_not_null() & (_as_floats(texts).abs() < EXCEL_INTEGERS)
            cells = [number if kept else text for number, text, kept in zip(numbers, texts, is_number, strict=True)]
            mixed[numbers.name] = pl.Series(cells, dtype=pl.Object)
    return mixed


def _as_floats(texts: pl.Series) -> pl.Series:
    return texts.alias("cells").cast(pl.Float64, strict=False)


def _lines(text: str) -> pl.DataFrame:
    lines = pl.Series("line", [text]).str.replace_all(r"\r+\n|\r", "\n").str.split("\n").explode()
    filled = lines.str.contains(r"\S").arg_true()
    if filled.is_empty():
        raise InputError("the file is empty")
    return lines.head(filled[-1] + 1).to_frame()
