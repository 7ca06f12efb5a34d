"""Reading CSV and TSV, every cell as text."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_low

import polars as pl

from alphaembed.errors import InputError
from alphaembed.messages import Notice, Problem
from alphaembed.tables.formulas import unescape
from alphaembed.tables.limits import Limits, is_too_sparse
from alphaembed.tables.reading.column_names import name_columns
from alphaembed.tables.reading.delimiters import DELIMITERS, Troubles, find_delimiter, is_blank, split_rows
from alphaembed.tables.reading.headers import HEAD_ROWS, find_layout
from alphaembed.tables.reading.options import ReadOptions
from alphaembed.tables.row_warnings import warn_rows
from alphaembed.tables.table import Table

_BATCH_CELLS = 2**18
# Excel takes the delimiter from a first line such as sep=; and does not show that line.
_DECLARATION = re.compile(rf'(?i)"?sep=(?P<delimiter>[{DELIMITERS}])"?[{DELIMITERS} ]*(?=[\r\n])')

# A row's number in a spreadsheet, the line on which it starts, and its cells. A row can span lines, so the two numbers
# can differ. It is a plain tuple because one is made for each of millions of rows.
_NumberedRow = tuple[int, int, list[str]]


def read_delimited(text: str, default_delimiter: str, options: ReadOptions) -> Table:
    if declaration := _DECLARATION.match(text):
        # What is left of the declaration's line is a blank row, numbered 0 because it is not shown.
        text, delimiter, first_number = text[declaration.end() :], declaration["delimiter"], 0
    else:
        delimiter, first_number = find_delimiter(text, options.column) or default_delimiter, 1
    troubles: Troubles = defaultdict(list)
    rows = _numbered_from_first_filled(split_rows(text, delimiter, troubles), first_number)
    head = list(islice(rows, HEAD_ROWS))
    head_cells = [cells for _, _, cells in head]
    options.limits.check_shape(rows=0, columns=max(map(len, head_cells), default=0))
    layout = find_layout(head_cells, options)
    width = len(layout.header) or median_low(len(cells) for cells in head_cells if any(cells))

    body = chain(head[layout.first_data_row :], rows)
    columns, row_numbers = _read_body(body, layout.header, width, delimiter, troubles, options.limits)
    for trouble, lines in troubles.items():
        warn_rows(options.source, "line", lines, trouble())
    header = unescape(pl.Series(layout.header, dtype=pl.String)).to_list()
    frame = pl.DataFrame(list(name_columns(columns, header, options.text_column).values()))
    return Table(frame, options.source, options.column, row_numbers=row_numbers)


def _numbered_from_first_filled(rows: Iterable[tuple[int, list[str]]], first_number: int) -> Iterator[_NumberedRow]:
    """Blank rows at the top are counted and dropped, so that they do not use up the rows searched for a header."""
    has_begun = False
    for number, (line, cells) in enumerate(rows, first_number):
        has_begun = has_begun or not is_blank(cells)
        if has_begun:
            yield number, line, cells


def _read_body(
    rows: Iterable[_NumberedRow], header: Sequence[str], width: int, delimiter: str, troubles: Troubles, limits: Limits
) -> tuple[list[pl.Series], Sequence[int]]:
    """The `width` columns and a last one for surplus cells, and the number of each row that is in them.

    The cells are laid end to end and handed to polars in batches, which holds far fewer Python strings at a time.
    """
    stride = width + 1
    batches: list[pl.Series] = []
    batch: list[str] = []
    row_numbers = array("q")
    cells_in_file = 0
    for number, line, cells in rows:
        # A lone "" is how a one-column file spells a missing name.
        if is_blank(cells) and not (width == 1 and cells == [""]):
            continue
        if cells == header:
            troubles[Notice.HEADER_REPEATED].append(line)
            continue
        row_numbers.append(number)
        cells_in_file += len(cells)
        if len(cells) != width:
            cells = _fit_to_width(cells, width, delimiter, line, troubles)
        batch += cells
        batch += ("",) * (stride - len(cells))
        if len(batch) >= _BATCH_CELLS:
            batches.append(pl.Series(batch, dtype=pl.String))
            batch.clear()
            limits.check_shape(len(row_numbers), width)
            if is_too_sparse(len(row_numbers), width, cells_in_file):
                raise InputError(Problem.ROWS_NEARLY_EMPTY(columns=width))
    end_to_end = unescape(pl.concat([*batches, pl.Series(batch, dtype=pl.String)])).replace("", None)
    return [end_to_end.gather_every(stride, position) for position in range(stride)], row_numbers


def _fit_to_width(cells: list[str], width: int, delimiter: str, line: int, troubles: Troubles) -> list[str]:
    """A row of the wrong length, with any surplus joined into one cell."""
    if len(cells) < width:
        troubles[Notice.FEWER_CELLS].append(line)
        return cells
    if is_blank(cells[width:]):
        return cells[:width]
    if width == 1:
        kept, trouble = 0, Notice.MORE_CELLS_THAN_ONE
    else:
        kept, trouble = width, Notice.MORE_CELLS
    troubles[trouble].append(line)
    return [*cells[:kept], delimiter.join(cells[kept:]).rstrip(delimiter)]
