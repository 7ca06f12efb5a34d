"""Checks and packs the rows that users hand in."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from alphaembed.errors import InputError
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import MAX_NAME_LENGTH, Names
from alphaembed.progress import log
from alphaembed.records.columns import Records, join_items
from alphaembed.records.keys import clean_keys
from alphaembed.tables import TableTexts
from alphaembed.tables.frames import headers_of
from graphs.kernels import Ints

# A list, or a numpy, pandas, polars or Arrow column.
Column = Iterable[Any]
# For each record, a text or a list of texts.
Aliases = Iterable[Iterable[str] | None]
# Columns by header: a dict, or a data frame.
Kept = Any
_BETWEEN_ALIASES = re.compile(r"[;；|、\n]")


class Batch(NamedTuple):
    """Rows on their way into a list."""

    records: Records
    names: Names
    # How many rows were offered, usable or not.
    rows: int
    # The headers of the list's kept columns, with any new ones last.
    headers: tuple[str, ...]
    # The records' keys as they were written.
    key_cells: list[str]


def as_texts(column: Column) -> list[str]:
    """Missing values become empty texts, so that they keep their row."""
    if isinstance(column, TableTexts):
        return column
    if isinstance(column, str | bytes):
        raise InputError("expected a list or column of texts, not a single text")
    if (headers := _headers_of(column)) is not None:
        if len(headers) != 1:
            raise InputError(f"expected one column, not a table: choose one of {', '.join(map(repr, headers[:20]))}")
        return as_texts(column[headers[0]])  # type: ignore[index]
    values = (
        column.to_list()
        if hasattr(column, "to_list")
        else column.to_pylist()
        if hasattr(column, "to_pylist")
        else list(column)
    )
    return values if set(map(type, values)) <= {str} else [as_text(value) for value in values]


def _headers_of(table: Any) -> list[Any] | None:
    """None unless it is a dict or a data frame, over which a loop would yield headers or whole columns."""
    return list(table) if isinstance(table, Mapping) else headers_of(table)


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, bytes | list | tuple | dict | np.ndarray):
        raise InputError(f"expected texts, not {type(value).__name__} values")
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)


def beside(names: Sequence[str], column: Column, what: str) -> list[str]:
    values = as_texts(column)
    if len(values) != len(names):
        raise InputError(f"there are {len(names):,} names but {len(values):,} {what}")
    return values


def report_unusable(names: Sequence[str], unusable: Ints | list[bool], outcome: str) -> None:
    """Rows go by the numbers that they have in their file, or else by position."""
    positions = [row for row in np.flatnonzero(unusable).tolist() if names[row].strip()]
    rows = [names.row_number(row) if isinstance(names, TableTexts) else row + 1 for row in positions]
    if rows:
        reason = f"no letter, digit or character, or more than {MAX_NAME_LENGTH} of them"
        log.warning(f"{len(rows):,} name(s) {outcome}, having {reason}: row {', '.join(map(str, rows[:5]))}")


def prepare(
    names: Column,
    lexicon: Lexicon,
    threads: int | None,
    *,
    ids: Column | None = None,
    keys: Column | None = None,
    aliases: Aliases | None = None,
    places: Column | None = None,
    keep: Kept | None = None,
    rows_before: int = 0,
    headers: tuple[str, ...] = (),
) -> Batch:
    """Pack the usable rows, for a list that was offered `rows_before` rows and keeps the columns `headers`."""
    texts = as_texts(names)
    numbers = range(rows_before + 1, rows_before + len(texts) + 1)
    columns = {"name": texts, "id": record_ids(None if ids is None else beside(texts, ids, "ids"), numbers)}
    key_cells = [] if keys is None else beside(texts, keys, "keys")
    columns["key"] = clean_keys(key_cells)
    if aliases is not None:
        columns["aliases"] = beside(texts, _alias_cells(aliases), "lists of aliases")
    if places is not None:
        columns["place"] = beside(texts, places, "places")
    if keep is not None:
        headers, columns["kept"] = _kept_cells(texts, keep, headers)

    records, tokens = Records.pack(**columns), tokenise(texts, lexicon, threads)
    report_unusable(texts, np.diff(tokens.starts) == 0, "left out")
    usable = np.flatnonzero(np.diff(tokens.starts))
    if len(usable) < len(texts):
        records, tokens = records.take(usable), tokens.take(usable)
        key_cells = key_cells and [key_cells[row] for row in usable.tolist()]
    return Batch(records, tokens, len(texts), headers, key_cells)


def record_ids(given: Sequence[str] | None, numbers: range) -> list[str]:
    """The row numbers if no ids are given. Among given ones, a row number is marked as such."""
    if given is None:
        return list(map(str, numbers))
    return [label or f"#{row}" for label, row in zip(given, numbers, strict=True)]


def alias_text(cell: Any) -> str:
    """One record's aliases, which may come as a list, as one text."""
    return ";".join(as_texts([cell] if isinstance(cell, str) or not isinstance(cell, Iterable) else cell))


def _alias_cells(aliases: Any) -> list[str]:
    if isinstance(aliases, str) or _headers_of(aliases) is not None:
        aliases = as_texts(aliases)
    rows = aliases.to_pylist() if hasattr(aliases, "to_pylist") else aliases
    texts = map(alias_text, rows)
    return [text and join_items(filter(None, map(str.strip, _BETWEEN_ALIASES.split(text)))) for text in texts]


def _kept_cells(names: Sequence[str], keep: Kept, headers: tuple[str, ...]) -> tuple[tuple[str, ...], list[str]]:
    given = _headers_of(keep)
    if given is None:
        raise InputError("`keep` takes columns by header: a dict or a data frame")
    columns = {str(header): beside(names, keep[header], f"cells of {header!r}") for header in given}
    headers = tuple(dict.fromkeys([*headers, *columns]))
    blank = [""] * len(names)
    return headers, list(map(join_items, zip(*(columns.get(header, blank) for header in headers), strict=True)))
