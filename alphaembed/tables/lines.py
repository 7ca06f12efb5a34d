"""Reading the formats that hold one record a line: plain text and JSON Lines."""

import polars as pl

from alphaembed.errors import InputError
from alphaembed.tables.notices import warn_rows


def read_names(text: str, text_column: str) -> pl.DataFrame:
    return _lines(text).rename({"line": text_column})


def read_json_lines(text: str, source: str) -> pl.DataFrame:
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
    return pl.read_ndjson(data, infer_schema_length=None).cast({pl.Int128: pl.String})


def _lines(text: str) -> pl.DataFrame:
    lines = pl.Series("line", [text]).str.replace_all(r"\r+\n|\r", "\n").str.split("\n").explode()
    filled = lines.str.contains(r"\S").arg_true()
    if filled.is_empty():
        raise InputError("the file is empty")
    return lines.head(filled[-1] + 1).to_frame()
