"""Telling which column of a table holds the organisations' names."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import polars as pl

from alphaembed.tables import cell_kinds as kinds
from alphaembed.tables.cells import as_trimmed_text

_SAMPLE_ROWS = 1000


class _Column(NamedTuple):
    """A header and the texts in the first rows under it. A column of numbers or dates has no texts."""

    header: str
    texts: pl.Series

    def is_mostly(self, pattern: str) -> bool:
        return len(self.texts) > 0 and self.texts.str.contains(pattern).sum() >= len(self.texts) / 2


def find_name_columns(frame: pl.DataFrame, taken: Collection[str]) -> list[str]:
    """The headers of the columns that could be meant. Those `taken` are known to hold ids, keys or the like."""
    if frame.width == 1 and not taken:
        return frame.columns
    columns = [_sampled(cells) for cells in frame.head(_SAMPLE_ROWS)]
    free = [column for column in columns if column.header not in taken]
    # The taken columns get the second turn, because names may serve as their own ids.
    found = _with_evidence_of_names(free) or _with_evidence_of_names(columns) or filter(_could_hold_names, free)
    return [column.header for column in found]


def _sampled(cells: pl.Series) -> _Column:
    is_text = cells.dtype in (pl.String, pl.Categorical, pl.Enum)
    texts = as_trimmed_text(cells if is_text else cells.clear())
    return _Column(cells.name, texts.filter(texts != ""))


def _could_hold_names(column: _Column) -> bool:
    """True for a column of 腾讯 and 华为, and false for one of 001 and 002."""
    return kinds.is_name_header(column.header) or (len(column.texts) > 0 and not column.is_mostly(kinds.VALUE))


def _with_evidence_of_names(columns: Sequence[_Column]) -> list[_Column]:
    """The columns whose header or cells say that they hold names."""
    meanings = _meanings([column.header for column in columns])
    if queries := [column for column in columns if meanings[column.header] == "query"]:
        return queries
    specific = {header for header, meaning in meanings.items() if kinds.COMPANY_HEADER.fullmatch(meaning)}
    name_headers = specific | {header for header in meanings if kinds.GENERIC_HEADER.fullmatch(meanings[header])}
    # A header alone is not enough, as 供应商 may head a column of codes.
    headed = {
        column.header for column in columns if column.header in name_headers and not column.is_mostly(kinds.VALUE)
    }
    best_headed = (specific & headed) or headed

    def has_names_as_cells(column: _Column) -> bool:
        """Beside a column headed as names, any other needs companies: 有限公司 counts, and 研发中心 does not."""
        if column.header in headed or not name_headers:
            return column.is_mostly(kinds.ORGANISATION)
        return column.is_mostly(kinds.COMPANY) and not kinds.SIDE_HEADER.search(meanings[column.header])

    found = [column for column in columns if column.header in best_headed or has_names_as_cells(column)]
    return _without_account_holder(found, meanings)


def _meanings(headers: Sequence[str]) -> dict[str, str]:
    """A repeated header, which the reader renamed `name_2`, means the same as the first."""
    present = set(headers)
    stems = {header: header.removesuffix("_2") for header in headers}
    return {header: kinds.header_meaning(stem if stem in present else header) for header, stem in stems.items()}


def _without_account_holder(columns: list[_Column], meanings: dict[str, str]) -> list[_Column]:
    """Beside a counterparty, as in a bank statement, a name that never changes is the account holder's."""
    counterparties = {
        column.header for column in columns if kinds.COUNTERPARTY_HEADER.fullmatch(meanings[column.header])
    }
    if not counterparties:
        return columns
    return [column for column in columns if column.header in counterparties or column.texts.n_unique() > 1]
