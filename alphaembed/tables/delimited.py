"""Reading CSV and TSV, every cell as text.

One stray quote makes a CSV parser swallow or reject the rows after it, so the text is first cut into records,
and the few odd ones are quoted properly before polars parses them all.
"""

import csv
import io
import re
from statistics import median_low

import polars as pl

from alphaembed.errors import InputError
from alphaembed.tables.formulas import unescape
from alphaembed.tables.grid import is_filled, name_columns
from alphaembed.tables.headers import HEAD_ROWS, find_layout, report_layout
from alphaembed.tables.notices import warn_rows

SEPARATORS = ",;\t|"
QUOTED = r'"[^"]*(?:""[^"]*)*"'
LINE_END = r"\r\n|\r|\n"
HEAD_CHARACTERS = 2**18


def read_delimited(text: str, separator: str, source: str, column: str | None, text_column: str) -> pl.DataFrame:
    first_line = 1
    if declared := re.match(rf'(?i)"?sep=([{SEPARATORS}])"?[{SEPARATORS} ]*(?:{LINE_END})', text):
        text, separator, first_line = text[declared.end() :], declared[1], 2
    else:
        separator = find_separator(text) or separator
    records = _split_records(text, separator, first_line)
    head = [_cells(record, separator) for record in records["record"].head(HEAD_ROWS)]
    if not any(cell.strip() for row in head for cell in row):
        raise InputError("the file is empty")
    layout = find_layout(head, column)
    report_layout(source, head, layout, column)
    width = len(layout.header) or median_low(len(row) for row in head if any(row))
    header = unescape(pl.DataFrame({"cell": layout.header}, schema={"cell": pl.String}))["cell"].to_list()

    mended = _mend(records[layout.start :], separator, width, source)
    # The added first line fixes the width; the extra column takes what overflows the header.
    lines = pl.concat([pl.Series([separator * width]), mended, pl.Series([""])]).str.join("\n").cast(pl.Binary).item()
    body = pl.read_csv(lines, has_header=False, separator=separator, infer_schema=False, truncate_ragged_lines=True)[1:]
    keep = pl.any_horizontal(is_filled(pl.all()))
    if width == 1:  # a lone "" is how a one-column file spells a missing name
        keep |= pl.first() == ""
    return name_columns(unescape(body.filter(keep)), header, text_column)


def find_separator(text: str) -> str | None:
    """The separator found on the most of the first lines, if that is at least half of them."""
    unquoted = re.sub(QUOTED, "_", text[:HEAD_CHARACTERS])
    lines = [line for line in re.split(LINE_END, unquoted) if line.strip()][:HEAD_ROWS]
    counts = {separator: sum(separator in line for line in lines) for separator in SEPARATORS}
    # On a tie the comma loses: it is the likeliest to be part of a cell.
    best = max("\t;,|", key=counts.__getitem__)
    return best if counts[best] >= max(len(lines) / 2, min(len(lines), 2), 1) else None


def _split_records(text: str, separator: str, first_line: int) -> pl.DataFrame:
    """Records and their line numbers. A quote that does not enclose a whole cell is plain text."""
    cell = rf"(?: *{QUOTED} *|[^{separator}\r\n]*)"
    pattern = rf"{cell}(?:[{separator}]{cell})*(?:{LINE_END})"
    records = pl.Series("record", [text + "\n"]).str.extract_all(pattern).explode()
    spans = records.str.count_matches(LINE_END)
    frame = pl.DataFrame(
        {"record": records.str.strip_chars_end("\r\n"), "line": spans.cum_sum() - spans + first_line, "spans": spans}
    )
    filled = records.str.contains(rf"[^\s{separator}]").arg_true()
    return frame[filled[0] :] if len(filled) else frame


def _cells(record: str, separator: str) -> list[str]:
    found = re.findall(rf"(?: *({QUOTED}) *|([^{separator}]*))[{separator}]", record + separator)
    return [quoted[1:-1].replace('""', '"') if quoted else bare for quoted, bare in found]


def _mend(records: pl.DataFrame, separator: str, width: int, source: str) -> pl.Series:
    """Report the odd records and rewrite them as strict CSV, with any surplus cells joined into one."""
    record = pl.col("record")
    cell = rf'(?:{QUOTED}|[^{separator}"]*)'
    padded_cell = rf'(?: *{QUOTED} *|[^{separator}"]*)'
    outline = record.str.replace_all(rf"(^|[{separator}]) *{QUOTED}", "${1}_")
    records = records.filter(record.str.contains(r"\S")).with_columns(
        strict=record.str.contains(rf"^{cell}(?:[{separator}]{cell})*$"),
        stray=~record.str.contains(rf"^{padded_cell}(?:[{separator}]{padded_cell})*$"),
        long=outline.str.strip_chars_end(separator + " ").str.count_matches(separator, literal=True) >= width,
        short=outline.str.count_matches(separator, literal=True) < width - 1,
        swallows=(pl.col("spans") > 1)
        & (record.str.count_matches(separator, literal=True) >= (width - 1) * pl.col("spans")),
    )
    overflow = (
        "the whole line is the cell" if width == 1 else "the surplus is in a last column, and cells may be shifted"
    )
    for flag, trouble in {
        "stray": "a stray quote is kept as text",
        "long": f"more cells than the header; {overflow}",
        "short": "fewer cells than the header; the last columns are left empty",
        "swallows": "a quoted cell spans lines that look like rows; check its quotes",
    }.items():
        warn_rows(source, "line", records.filter(flag)["line"], trouble)

    odd = (~records["strict"] | records["long"]).arg_true()
    texts = records["record"]
    if odd.is_empty():
        return texts
    return texts.scatter(odd, [_requote(text, separator, width) for text in texts.gather(odd)])


def _requote(record: str, separator: str, width: int) -> str:
    cells = _cells(record, separator)
    kept = 0 if width == 1 else width
    line = io.StringIO()
    csv.writer(line, delimiter=separator).writerow([*cells[:kept], separator.join(cells[kept:]).rstrip(separator)])
    return line.getvalue().removesuffix("\r\n")
