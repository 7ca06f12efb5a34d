"""Checks and packs the rows that users hand in."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from alphaembed.errors import InputError
from alphaembed.messages import Message, Notice, Phrase, Problem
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
# The columns to keep, by header: a dict, or a data frame.
Kept = Any

_BETWEEN_ALIASES = re.compile(r"[;；|、\n]")
_ROW_NUMBER = re.compile("[1-9][0-9]{0,11}")
# The classes of pandas' missing values go by name, so that pandas need not be imported.
_MISSING_VALUE_TYPES = ("NAType", "NaTType")
_HEADERS_REPORTED, _ROWS_REPORTED = 20, 5


class Batch(NamedTuple):
    """Rows on their way into a list."""

    # The usable rows, and the tokens of their names.
    records: Records
    names: Names
    # How many rows were offered, usable or not.
    rows: int
    # The headers of the list's kept columns, with any new ones last.
    headers: tuple[str, ...]
    # The records' keys as they were written, for warnings. It is empty if no keys were given.
    key_cells: list[str]


def as_texts(column: Column) -> list[str]:
    """The cells of any kind of column as texts. Missing values become empty texts, so that they keep their row."""
    if isinstance(column, TableTexts):
        return column
    if isinstance(column, str | bytes):
        raise InputError(Problem.SINGLE_TEXT())
    if (headers := _headers_of(column)) is not None:
        if len(headers) != 1:
            choices = ", ".join(map(repr, headers[:_HEADERS_REPORTED]))
            raise InputError(Problem.TABLE_FOR_COLUMN(headers=choices))
        return as_texts(column[headers[0]])  # type: ignore[index]
    values = _values_of(column)
    are_all_texts = set(map(type, values)) <= {str}
    return values if are_all_texts else [as_text(value) for value in values]


def _values_of(column: Any) -> list[Any]:
    if hasattr(column, "to_list"):  # pandas and polars
        return column.to_list()  # type: ignore[no-any-return]
    if hasattr(column, "to_pylist"):  # Arrow, over which a loop would yield its own scalars
        return column.to_pylist()  # type: ignore[no-any-return]
    return list(column)


def _headers_of(table: Any) -> list[Any] | None:
    """None unless it is a dict or a data frame, over which a loop would yield headers or whole columns."""
    return list(table) if isinstance(table, Mapping) else headers_of(table)


def as_text(value: Any) -> str:
    """12.0 becomes "12", because a column of integers with gaps often arrives as floats."""
    if isinstance(value, str):
        return str(value)  # numpy's texts are a subclass
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, bytes | list | tuple | dict | np.ndarray):
        raise InputError(Problem.NOT_TEXTS(type=type(value).__name__))
    return "" if value is None or type(value).__name__ in _MISSING_VALUE_TYPES else str(value)


def beside(names: Sequence[str], column: Column, what: str) -> list[str]:
    """The texts of a column that must have a cell for each name. `what` says what they are, for the error."""
    values = as_texts(column)
    if len(values) != len(names):
        raise InputError(Problem.LENGTHS_DIFFER(names=len(names), count=len(values), what=what))
    return values


def report_unusable(names: Sequence[str], unusable: Ints | list[bool], outcome: Message) -> None:
    """Warn of the flagged names that are not blank. Rows go by their numbers in their file, or else by position."""
    positions = [row for row in np.flatnonzero(unusable).tolist() if names[row].strip()]
    rows = [names.row_number(row) if isinstance(names, TableTexts) else row + 1 for row in positions]
    if rows:
        shown = ", ".join(map(str, rows[:_ROWS_REPORTED]))
        log.warning(Notice.NAMES_UNUSABLE(count=len(rows), outcome=outcome, limit=MAX_NAME_LENGTH, rows=shown))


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
    row_numbers = range(rows_before + 1, rows_before + len(texts) + 1)
    given_ids = None if ids is None else beside(texts, ids, "ids")
    key_cells = [] if keys is None else beside(texts, keys, "keys")
    columns = {"name": texts, "id": record_ids(given_ids, row_numbers), "key": clean_keys(key_cells)}
    if aliases is not None:
        columns["aliases"] = beside(texts, _alias_cells(aliases), "lists of aliases")
    if places is not None:
        columns["place"] = beside(texts, places, "places")
    if keep is not None:
        headers, columns["kept"] = _kept_cells(texts, keep, headers)

    records, tokens = Records.pack(**columns), tokenise(texts, lexicon, threads)
    has_no_tokens = np.diff(tokens.starts) == 0
    if has_no_tokens.any():
        report_unusable(texts, has_no_tokens, Phrase.LEFT_OUT())
        usable = np.flatnonzero(~has_no_tokens)
        records, tokens = records.take(usable), tokens.take(usable)
        if key_cells:
            key_cells = [key_cells[row] for row in usable.tolist()]
    return Batch(records, tokens, rows=len(texts), headers=headers, key_cells=key_cells)


def record_ids(given: Sequence[str] | None, numbers: range) -> list[str]:
    """The row numbers if no ids are given. A blank among given ids becomes "#7", which cannot be taken for one."""
    if given is None:
        return list(map(str, numbers))
    return [label or f"#{row}" for label, row in zip(given, numbers, strict=True)]


def is_row_number(label: str) -> bool:
    """Whether `record_ids` could have made this id for a list that has no ids of its own: 7, but not 007 or #7."""
    return bool(_ROW_NUMBER.fullmatch(label))


def alias_text(cell: Any) -> str:
    """One record's aliases, which may come as a list, as one text."""
    is_list = isinstance(cell, Iterable) and not isinstance(cell, str)
    return ";".join(as_texts(cell if is_list else [cell]))


def _alias_cells(aliases: Any) -> list[str]:
    """Each record's aliases as the one cell that `Records` holds them in."""
    if isinstance(aliases, str) or _headers_of(aliases) is not None:
        aliases = as_texts(aliases)  # takes the only column of a table, and refuses the rest
    rows = aliases.to_pylist() if hasattr(aliases, "to_pylist") else aliases
    return [join_items(_split_aliases(text)) if text else "" for text in map(alias_text, rows)]


def _split_aliases(text: str) -> Iterable[str]:
    return filter(None, map(str.strip, _BETWEEN_ALIASES.split(text)))


def _kept_cells(names: Sequence[str], keep: Kept, headers: tuple[str, ...]) -> tuple[tuple[str, ...], list[str]]:
    """The list's `headers` followed by the new ones in `keep`, and each record's cells under them, joined."""
    given = _headers_of(keep)
    if given is None:
        raise InputError(Problem.KEEP_WITHOUT_HEADERS())
    columns = {str(header): beside(names, keep[header], f"cells of {header!r}") for header in given}
    headers = tuple(dict.fromkeys([*headers, *columns]))
    blank = [""] * len(names)
    rows = zip(*(columns.get(header, blank) for header in headers), strict=True)
    return headers, list(map(join_items, rows))
