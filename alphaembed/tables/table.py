"""A table that was read, and finding columns in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from alphaembed.errors import InputError
from alphaembed.tables.cells import as_text
from alphaembed.tables.headers import COMPANY_HEADER, COMPANY_NAME, GENERIC_HEADER, header_key
from alphaembed.tables.notices import warn_rows

SAMPLE_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Table:
    frame: pl.DataFrame
    source: str = "the table"
    column: str | None = None

    def find(self, header: str) -> str:
        """The real header for one that may be padded or cased differently."""
        if header in self.frame.columns:
            return header
        found = [name for name in self.frame.columns if header_key(name) == header_key(header)]
        if len(found) != 1:
            count = "more than one" if found else "no"
            raise InputError(f"{self.source} has {count} column {header!r}; its columns are {self._listing()}")
        return found[0]

    @cached_property
    def name_column(self) -> str:
        """The column that was asked for, or else the one that plainly holds the names."""
        header = self._obvious_column() if self.column is None else self.find(self.column)
        if self.frame.width > 1:
            named = self._text(header).str.contains(r"\S").fill_null(False)
            warn_rows(self.source, "data row", (~named).arg_true() + 1, f"{header!r} is empty; the row is kept")
        return header

    def _obvious_column(self) -> str:
        headers = self.frame.columns
        if len(headers) == 1:
            return headers[0]
        # A repeated header, renamed name_2, is as good a candidate as the first.
        stems = {header: stem if (stem := header.removesuffix("_2")) in headers else header for header in headers}
        specific = [header for header in headers if COMPANY_HEADER.fullmatch(header_key(stems[header]))]
        generic = [header for header in headers if GENERIC_HEADER.fullmatch(header_key(stems[header]))]
        companies = [header for header in headers if self._holds_companies(header)]
        labelled = specific + generic
        confirmed = [header for header in labelled if header in companies]
        candidates = confirmed or specific or generic or companies
        if len(candidates) != 1:
            raise InputError(
                f"cannot tell which column of {self.source} holds the names; "
                f"choose one of {self._listing()} with --column"
            )
        return candidates[0]

    def texts(self, header: str) -> list[str]:
        """A column's cells as text without surrounding spaces, "" where missing."""
        return self._text(self.find(header)).str.strip_chars().fill_null("").to_list()

    def _text(self, header: str) -> pl.Series:
        return as_text(self.frame[header].alias("cells"))  # polars takes some headers for patterns

    def _holds_companies(self, header: str) -> bool:
        if self.frame.schema[header] not in (pl.String, pl.Categorical, pl.Enum):
            return False
        cells = self._text(header).drop_nulls().head(SAMPLE_ROWS)
        return 2 * cells.str.contains(COMPANY_NAME).sum() >= max((cells != "").sum(), 1)

    def _listing(self) -> str:
        return ", ".join(repr(header[:40]) for header in self.frame.columns)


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
    return frame.rename(input_renames(frame.columns, added.columns)).hstack(added)
