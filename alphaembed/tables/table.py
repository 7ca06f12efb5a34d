"""A table that was read, and finding columns in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from alphaembed.errors import InputError
from alphaembed.progress import log
from alphaembed.tables import labels
from alphaembed.tables.cells import as_text
from alphaembed.tables.labels import header_key, meaning
from alphaembed.tables.notices import warn_rows
from alphaembed.tables.texts import TableTexts

_SAMPLE_ROWS = 1000
_LISTED_COLUMNS = 30


@dataclass(frozen=True, eq=False)
class Table:
    frame: pl.DataFrame
    source: str = "the table"
    column: str | None = None
    # Of a workbook: the sheet that was read, and all that are visible.
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    # The `row_number` of each row, unless that is simply its position.
    row_numbers: Sequence[int] | None = None
    # A column of several types is text in `frame`. Here, by header, are its cells as objects of their own types.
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
            count = "more than one" if found else "no"
            listing = _listing(self.frame.columns)
            raise InputError(f"{self.source} has {count} column {header!r}; its columns are {listing}")
        return found[0]

    def texts(self, header: str, separator: str | None = None) -> list[str]:
        """A column's cells as text without surrounding spaces, "" where missing.

        A cell that holds a list becomes JSON, or, given a `separator`, its items with that between them.
        """
        cells = self.frame[self.find(header)].alias("cells")
        if separator is not None and isinstance(cells.dtype, pl.List | pl.Array) and not cells.dtype.inner.is_nested():
            cells = cells.cast(pl.List(pl.String)).list.join(separator)
        return TableTexts(_text(cells).to_list(), self.row_number)

    def first_row_over(self, characters: int) -> int | None:
        """The `row_number` of the first row that has a longer text than this."""
        texts = [cells.alias("cells") for cells in self.frame if cells.dtype == pl.String]
        if not texts or not self.frame.height:
            return None
        rows = (pl.concat(texts, rechunk=False).str.len_chars() > characters).arg_true() % self.frame.height
        return self.row_number(rows.sort()[0]) if len(rows) else None

    @cached_property
    def name_column(self) -> str:
        """The column that was asked for, or else the one that plainly holds the names."""
        return self.names_besides()

    def names_besides(self, *taken: str | None) -> str:
        """As `name_column`, when the columns `taken` are known to hold ids, keys or the like."""
        candidates = self.name_candidates(*taken)
        if not candidates:
            raise InputError(
                f"{self.source} has no column of names, only {_listing(self.frame.columns)}; "
                "if one of those holds them, give it with --column"
            )
        if len(candidates) > 1:
            raise InputError(
                f"cannot tell which column of {self.source} holds the names; "
                f"choose one of {_listing(candidates)} with --column"
            )
        header = candidates[0]
        if self.frame.width > 1:
            log.info("%s: reading the column %r", self.source, header)
            empty = list(map(self.row_number, (_text(self.frame[header]) == "").arg_true()))
            warn_rows(self.source, "row", empty, f"{header!r} is empty; the row is kept")
        return header

    def name_candidates(self, *taken: str | None) -> list[str]:
        """The columns that could be meant as the names."""
        if self.column is not None:
            return [self.find(self.column)]
        headers, spoken_for = self.frame.columns, {self.find(header) for header in taken if header}
        free = [header for header in headers if header not in spoken_for]
        if len(headers) == len(free) == 1:
            return free
        samples = {cells.name: _sample(cells) for cells in self.frame.head(_SAMPLE_ROWS)}
        # Names may serve as their own ids.
        if likely := _likely({header: samples[header] for header in free}) or _likely(samples):
            return likely
        return [
            header
            for header in free
            if labels.is_name_header(header) or (len(samples[header]) and not _mostly(samples[header], labels.VALUE))
        ]


def _likely(samples: dict[str, pl.Series]) -> list[str]:
    """The columns whose header or cells say that they hold names."""
    # A repeated header, renamed name_2, is as good a candidate as the first.
    keys = {header: meaning(stem if (stem := header.removesuffix("_2")) in samples else header) for header in samples}
    if queries := [header for header, key in keys.items() if key == "query"]:
        return queries
    specific = {header for header, key in keys.items() if labels.COMPANY_HEADER.fullmatch(key)}
    generic = {header for header, key in keys.items() if labels.GENERIC_HEADER.fullmatch(key)}
    # 供应商 may head a column of codes.
    worded = {header for header in specific | generic if not _mostly(samples[header], labels.VALUE)}
    labelled = specific & worded or worded

    def is_rival(header: str) -> bool:
        if not (specific or generic) or header in worded:
            return _mostly(samples[header], labels.ORGANISATION)
        return _mostly(samples[header], labels.COMPANY) and not labels.SIDE_HEADER.search(keys[header])

    found = [header for header in samples if header in labelled or is_rival(header)]
    if any(labels.COUNTERPARTY_HEADER.fullmatch(keys[header]) for header in found):
        # In a statement, the name that never changes is the account holder's.
        return [
            header
            for header in found
            if labels.COUNTERPARTY_HEADER.fullmatch(keys[header]) or samples[header].n_unique() > 1
        ]
    return found


def _text(cells: pl.Series) -> pl.Series:
    return as_text(cells.alias("cells")).str.strip_chars().fill_null("")  # polars takes some headers for patterns


def _sample(cells: pl.Series) -> pl.Series:
    texts = _text(cells if cells.dtype in (pl.String, pl.Categorical, pl.Enum) else cells.clear())
    return texts.filter(texts != "")


def _mostly(cells: pl.Series, pattern: str) -> bool:
    return 2 * cells.str.contains(pattern).sum() >= len(cells) > 0


def _listing(headers: Sequence[str]) -> str:
    return ", ".join(repr(header[:40]) for header in headers[:_LISTED_COLUMNS]) + "…" * (len(headers) > _LISTED_COLUMNS)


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
