"""Cutting text into rows of cells, and finding the delimiter that does it best.

The csv module does the cutting, because polars swallows or rejects the rows after one stray quote.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from statistics import median_low
from typing import NamedTuple

from alphaembed.errors import InputError
from alphaembed.messages import Notice, Problem
from alphaembed.tables.cell_kinds import is_name_header, is_organisation
from alphaembed.tables.limits import MAX_CHARACTERS
from alphaembed.tables.reading.headers import HEAD_ROWS

DELIMITERS = "\t,;|"  # The earlier wins a tie.
_SAMPLE_CHARACTERS = 2**17
# A delimiter inside a cell shows that its row was cut in the wrong place. The comma of 1,5 or "Co., Ltd" does not.
_UNCUT_DELIMITER = re.compile(r"[\t;|]|,(?! )(?!(?<=\d,)\d)")
# An unclosed quote can be read to the end of the file before it fails, so a file full of them would take for ever.
_MAX_REREADINGS = 10

# The numbers of the lines that have each kind of trouble.
Troubles = defaultdict[Notice, list[int]]

csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))


def is_blank(row: list[str]) -> bool:
    return not "".join(row).strip()


def split_rows(text: str, delimiter: str, troubles: Troubles | None = None) -> Iterator[tuple[int, list[str]]]:
    """The line on which each row starts, and its cells.

    A line whose quotes are wrong is read alone, so that it spoils no other, and is added to `troubles`.
    """
    if troubles is None:
        troubles = defaultdict(list)
    lines = io.StringIO(text, newline="").readlines()
    is_padded = _has_spaces_before_quotes(text, delimiter)
    lines_read = lines_wasted = 0
    while lines_read < len(lines):
        start = lines_read
        rest = map(lines.__getitem__, range(start, len(lines)))  # A slice would copy the list after each bad line.
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=is_padded, strict=True)
        try:
            for row in reader:
                line, lines_read = lines_read + 1, start + reader.line_num
                if lines_read > line and _swallows_rows(row, lines[line - 1 : lines_read], delimiter):
                    troubles[Notice.QUOTE_SPANS_ROWS].append(line)
                yield line, row
        except csv.Error as error:
            lines_wasted += start + reader.line_num - lines_read
            if lines_wasted > _MAX_REREADINGS * len(lines):
                raise InputError(Problem.LINE_NOT_CSV(line=lines_read + 1, cause=str(error))) from None
            bad_line = lines[lines_read]
            lines_read += 1
            row = bad_line.rstrip("\r\n").split(delimiter)
            if _has_stray_quote(row):
                troubles[Notice.STRAY_QUOTE].append(lines_read)
            else:
                row = next(csv.reader([bad_line], delimiter=delimiter, skipinitialspace=is_padded))
            yield lines_read, row


def _has_spaces_before_quotes(text: str, delimiter: str) -> bool:
    """True for `1, "甲"`, and false for `1,"甲"`. The plain search comes first because it is far quicker."""
    return f'{delimiter} "' in text and bool(re.search(f'[{delimiter}] "[^"{delimiter}\r\n]', text))


def _swallows_rows(row: list[str], lines: list[str], delimiter: str) -> bool:
    """True if the cells of a row of several lines hold delimiters enough to make each line a row of its own."""
    if not all(delimiter in line for line in lines):
        return False
    return "".join(row).count(delimiter) >= (len(row) - 1) * (len(lines) - 1)


def _has_stray_quote(pieces: list[str]) -> bool:
    """True for `"甲公司` and `"甲"公司`, and false for `"甲" `, which is a quoted cell with a space after it."""
    is_unpaired = sum(piece.count('"') for piece in pieces) % 2 == 1
    return is_unpaired or not any(piece.rstrip().endswith('"') for piece in pieces)


class _Fit(NamedTuple):
    """How well a delimiter cuts the first rows. Fits are compared field by field, so the weightiest comes first."""

    finds_name_header: bool
    rows_of_usual_width: int
    organisations: int
    clean_cells: int


def find_delimiter(text: str, chosen_column: str | None = None) -> str | None:
    sample = text[:_SAMPLE_CHARACTERS].lstrip()
    fits = {
        delimiter: fit
        for delimiter in DELIMITERS
        if delimiter in sample and (fit := _measure_fit(sample, delimiter, chosen_column))
    }
    return max(fits, key=lambda delimiter: fits[delimiter], default=None)


def _measure_fit(sample: str, delimiter: str, chosen_column: str | None) -> _Fit | None:
    """None unless the delimiter cuts out a header of names, or cuts most of the rows."""
    rows = list(islice((row for _, row in split_rows(sample, delimiter) if not is_blank(row)), HEAD_ROWS))
    cut_rows = [[cell.strip() for cell in row] for row in rows if len(row) > 1]
    if not cut_rows:
        return None
    clean_cells = [cell for row in cut_rows for cell in row if cell and not _UNCUT_DELIMITER.search(cell)]
    finds_name_header = any(is_name_header(cell, chosen_column) for cell in clean_cells)
    # One row of two is not most: it may be a name with a comma in it.
    cuts_most_rows = len(cut_rows) >= len(rows) / 2 and (len(cut_rows) > 1 or len(rows) == 1)
    if not (finds_name_header or cuts_most_rows):
        return None
    widths = [len(row) for row in cut_rows]
    return _Fit(
        finds_name_header=finds_name_header,
        rows_of_usual_width=widths.count(median_low(widths)),
        organisations=sum(map(is_organisation, clean_cells)),
        clean_cells=len(clean_cells),
    )
