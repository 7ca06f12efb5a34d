"""A table that was read, and finding columns in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from alphaembed.errors import InputError
from alphaembed.messages import Notice, Phrase, Problem
from alphaembed.progress import log
from alphaembed.tables.cell_kinds import header_key
from alphaembed.tables.cells import as_trimmed_text, without_header
from alphaembed.tables.name_column import find_name_columns
from alphaembed.tables.numbered_texts import TableTexts
from alphaembed.tables.row_warnings import warn_rows

_MAX_LISTED_COLUMNS = 30
_MAX_SHOWN_CHARACTERS = 40
_UNNAMED = Phrase.THE_TABLE()


@dataclass(frozen=True, eq=False)
class Table:
    """A frame, with what a message or a writer needs to know about the file that it came from.

    Attributes:
        source: What a message calls the table.
        column: The header that the user gave for the column of names, if any.
        sheet: The sheet that was read, if the file is a workbook.
        sheets: All the workbook's visible sheets.
        row_numbers: The `row_number` of each row, unless that is simply its position.
        mixed: A column of several types is text in `frame`. Here, by header, are its cells in their own types.
    """

    frame: pl.DataFrame
    source: str = _UNNAMED
    column: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    row_numbers: Sequence[int] | None = None
    mixed: Mapping[str, pl.Series] = field(default_factory=dict)

    def row_number(self, row: int) -> int:
        """The number that a spreadsheet shows beside `frame[row]`, so titles, the header and blank rows count.

        For a data frame, Parquet or JSON Lines it is the position, from 1.
        """
        return row + 1 if self.row_numbers is None else self.row_numbers[row]

    def find(self, header: str) -> str:
        """The real header for one that may be padded or cased differently."""
        if header in self.frame.columns:
            return header
        found = [name for name in self.frame.columns if header_key(name) == header_key(header)]
        if len(found) != 1:
            problem = Problem.SEVERAL_SUCH_COLUMNS if found else Problem.NO_SUCH_COLUMN
            raise InputError(problem(source=self.source, header=header, headers=_listing(self.frame.columns)))
        return found[0]

    def texts(self, header: str, separator: str | None = None) -> list[str]:
        """A column's cells as text without surrounding spaces, "" where missing.

        A cell that holds a list becomes JSON, or, given a `separator`, its items with that between them.
        """
        cells = without_header(self.frame[self.find(header)])
        if separator is not None and isinstance(cells.dtype, pl.List | pl.Array) and not cells.dtype.inner.is_nested():
            cells = cells.cast(pl.List(pl.String)).list.join(separator)
        return TableTexts(as_trimmed_text(cells).to_list(), self.row_number)

    def first_row_over(self, characters: int) -> int | None:
        """The `row_number` of the first row that has a longer text than this."""
        texts = [without_header(cells) for cells in self.frame if cells.dtype == pl.String]
        if not texts or not self.frame.height:
            return None
        # The columns are measured end to end, as one call for each would be slow on a table of thousands.
        is_too_long = pl.concat(texts, rechunk=False).str.len_chars() > characters
        rows = is_too_long.arg_true() % self.frame.height
        return self.row_number(rows.sort()[0]) if len(rows) else None

    @cached_property
    def name_column(self) -> str:
        """The column that was asked for, or else the one that plainly holds the names."""
        return self.names_besides()

    def names_besides(self, *taken: str | None) -> str:
        """As `name_column`, when the columns `taken` are known to hold ids, keys or the like."""
        candidates = self.name_candidates(*taken)
        if not candidates:
            raise InputError(Problem.NO_NAME_COLUMN(source=self.source, headers=_listing(self.frame.columns)))
        if len(candidates) > 1:
            raise InputError(Problem.UNCLEAR_NAME_COLUMN(source=self.source, headers=_listing(candidates)))
        header = candidates[0]
        if self.frame.width > 1:
            log.info("%s: reading the column %r", self.source, header)
            is_empty = as_trimmed_text(self.frame[header]) == ""
            numbers = [self.row_number(row) for row in is_empty.arg_true()]
            warn_rows(self.source, "row", numbers, Notice.NAME_EMPTY(header=header))
        return header

    def name_candidates(self, *taken: str | None) -> list[str]:
        """The columns that could be meant as the names."""
        if self.column is not None:
            return [self.find(self.column)]
        return find_name_columns(self.frame, {self.find(header) for header in taken if header})


def _listing(headers: Sequence[str]) -> str:
    listed = ", ".join(repr(header[:_MAX_SHOWN_CHARACTERS]) for header in headers[:_MAX_LISTED_COLUMNS])
    return listed + "…" if len(headers) > _MAX_LISTED_COLUMNS else listed


def input_renames(inputs: Sequence[str], added: Sequence[str]) -> dict[str, str]:
    """An input column with the name of a result column gets the suffix `_input`."""
    taken = {*inputs, *added}
    renames = {}
    for header in inputs:
        if header in added:
            name = header
            while name in taken:
                name += "_input"
            taken.add(name)
            renames[header] = name
    return renames


def with_columns(frame: pl.DataFrame, added: pl.DataFrame) -> pl.DataFrame:
    """The input's columns and then the results, with no column lost to a clash of headers."""
    return frame.rename(input_renames(frame.columns, added.columns)).hstack(added)
