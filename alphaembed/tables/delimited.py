"""Reading CSV and TSV, every cell as text.

The csv module reads them, because polars swallows or rejects the rows after one stray quote.
"""

import csv
import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, dropwhile, islice
from statistics import median_low

import polars as pl

from alphaembed.errors import InputError
from alphaembed.tables.formulas import unescape
from alphaembed.tables.headers import HEAD_ROWS, find_layout, named_columns
from alphaembed.tables.labels import is_name_header, is_organisation
from alphaembed.tables.limits import MAX_CHARACTERS, Limits, is_hollow
from alphaembed.tables.notices import warn_rows
from alphaembed.tables.table import Table

SEPARATORS = "\t,;|"  # the earlier wins a tie
_HEAD_CHARACTERS = 2**17
_BATCH_CELLS = 2**18
# The comma of 1,5 or of "Co., Ltd" is no sign that a row was cut in the wrong place.
_SEPARATOR_LEFT = re.compile(r"[\t;|]|,(?! )(?!(?<=\d,)\d)")

Troubles = defaultdict[str, list[int]]

csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))


def read_delimited(
    text: str, separator: str, source: str, column: str | None, text_column: str, limits: Limits
) -> Table:
    if declared := re.match(rf'(?i)"?sep=([{SEPARATORS}])"?[{SEPARATORS} ]*(?=[\r\n])', text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = find_separator(text, column) or separator
    troubles: Troubles = defaultdict(list)
    # A spreadsheet shows a record as one row however many lines it spans, and hides a sep= line.
    numbered = enumerate(read_records(text, separator, troubles), 0 if declared else 1)
    every = ((number, line, row) for number, (line, row) in numbered)
    records = dropwhile(lambda record: not "".join(record[-1]).strip(), every)
    head = list(islice(records, HEAD_ROWS))
    rows = [row for *_, row in head]
    limits.check_shape(0, max(map(len, rows), default=0))
    layout = find_layout(rows, column, source)
    width = len(layout.header) or median_low(len(row) for row in rows if any(row))

    batches, cells, filled = [], [], 0
    row_numbers = array("q")
    for number, line, row in chain(head[layout.start :], records):
        # A lone "" is how a one-column file spells a missing name.
        if not "".join(row).strip() and (width > 1 or row != [""]):
            continue
        if row == layout.header:
            troubles["the header is repeated, and skipped"].append(line)
            continue
        row_numbers.append(number)
        filled += len(row)
        cells += row if len(row) == width else _fit(row, width, separator, line, troubles)
        cells += ("",) * (-len(cells) % (width + 1))
        if len(cells) >= _BATCH_CELLS:
            batches.append(pl.Series(cells, dtype=pl.String))
            cells.clear()
            _check_size(sum(map(len, batches)) // (width + 1), width, filled, limits)
    flat = unescape(pl.concat([*batches, pl.Series(cells, dtype=pl.String)])).replace("", None)
    for trouble, lines in troubles.items():
        warn_rows(source, "line", lines, trouble)
    columns = [flat.gather_every(width + 1, position) for position in range(width + 1)]
    named = named_columns(columns, unescape(pl.Series(layout.header, dtype=pl.String)).to_list(), text_column)
    return Table(pl.DataFrame(list(named.values())), source, column, row_numbers=row_numbers)


def _check_size(rows: int, width: int, filled: int, limits: Limits) -> None:
    limits.check_shape(rows, width)
    if is_hollow(rows, width, filled):
        raise InputError(f"the header has {width:,} columns, and the rows have hardly any of them")


def _fit(row: list[str], width: int, separator: str, line: int, troubles: Troubles) -> list[str]:
    """A row of the wrong length, with any surplus joined into one cell."""
    if len(row) < width:
        troubles["fewer cells than the header; the last columns are left empty"].append(line)
        return row
    if not "".join(row[width:]).strip():
        return row[:width]
    kept, result = (0, "the whole line is the cell") if width == 1 else (width, "the surplus is in a last column")
    troubles[f"more cells than the header, which may be shifted; {result}"].append(line)
    return [*row[:kept], separator.join(row[kept:]).rstrip(separator)]


def read_records(text: str, separator: str, troubles: Troubles) -> Iterator[tuple[int, list[str]]]:
    """Each row and its line number. A line whose quotes are wrong is read alone, so that it spoils no other."""
    lines = io.StringIO(text, newline="").readlines()
    padded = f'{separator} "' in text and bool(re.search(f'[{separator}] "[^"{separator}\r\n]', text))
    done = reread = 0
    while done < len(lines):
        start = done
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=padded, strict=True)
        try:
            for row in reader:
                line, done = done + 1, start + reader.line_num
                if done > line and all(separator in part for part in lines[line - 1 : done]):
                    if "".join(row).count(separator) >= (len(row) - 1) * (done - line):
                        troubles["a quoted cell spans lines that look like rows; check its quotes"].append(line)
                yield line, row
        except csv.Error as error:
            reread += start + reader.line_num - done
            if reread > 10 * len(lines):
                raise InputError(f"line {done + 1} is not CSV: {error}") from None
            done += 1
            row = lines[done - 1].rstrip("\r\n").split(separator)
            if lines[done - 1].count('"') % 2 or not any(cell.rstrip().endswith('"') for cell in row):
                troubles["a stray quote is kept as text"].append(done)
            else:  # whole cells are quoted, and padded
                row = next(csv.reader([lines[done - 1]], delimiter=separator, skipinitialspace=padded))
            yield done, row


def find_separator(text: str, column: str | None = None) -> str | None:
    """The separator that cuts the first rows best, if it cuts out a header or is in most of them."""
    sample = text[:_HEAD_CHARACTERS].lstrip()
    scores = {}
    for separator in filter(sample.__contains__, SEPARATORS):
        records = (row for _, row in read_records(sample, separator, defaultdict(list)) if "".join(row).strip())
        rows = list(islice(records, HEAD_ROWS))
        cut = [[cell.strip() for cell in row] for row in rows if len(row) > 1]
        clean = [cell for row in cut for cell in row if cell and not _SEPARATOR_LEFT.search(cell)]
        headed = any(is_name_header(cell, column) for cell in clean)
        if headed or len(cut) >= max(len(rows) / 2, min(len(rows), 2), 1):
            width = median_low(map(len, cut))
            even = sum(len(row) == width for row in cut)
            scores[separator] = (headed, even, sum(map(is_organisation, clean)), len(clean))
    return max(scores, key=scores.__getitem__, default=None)
