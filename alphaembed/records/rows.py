"""Checks and packs the rows that users hand in."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from alphaembed.errors import InputError
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.parser import tokenise
from alphaembed.names.texts import Texts
from alphaembed.names.tokens import MAX_NAME_LENGTH, Names
from alphaembed.progress import log
from alphaembed.records.segment import ALIAS_SEPARATOR, CELLS
from graphs.kernels import Ints

# A list, or a numpy, pandas, polars or Arrow column.
Column = Iterable[Any]
# What spreadsheets hold where a key is not known. Taken for keys, these would join unrelated companies.
_NO_KEY = {"NULL", "NONE", "NAN", "NA", "无", "暂无", "未知", "不详", "空"}


def as_texts(column: Column) -> list[str]:
    """Missing values become empty texts, so that they keep their row."""
    if isinstance(column, str | bytes):
        raise InputError("expected a list or column of texts, not a single text")
    values = (
        column.to_list()
        if hasattr(column, "to_list")
        else column.to_pylist()
        if hasattr(column, "to_pylist")
        else list(column)
    )
    return values if set(map(type, values)) <= {str} else [_as_text(value) for value in values]


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, bytes | list | tuple | dict):
        raise InputError(f"expected texts, not {type(value).__name__} values")
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)


def beside(names: Sequence[str], column: Column, what: str) -> list[str]:
    values = as_texts(column)
    if len(values) != len(names):
        raise InputError(f"there are {len(names):,} names but {len(values):,} {what}")
    return values


def clean_keys(names: Sequence[str], keys: Column) -> list[str]:
    """Keys are compared without case, width, spaces or punctuation."""
    cleaned = (
        key if key.isascii() and key.isalnum() else "".join(filter(str.isalnum, unicodedata.normalize("NFKC", key)))
        for key in beside(names, keys, "keys")
    )
    return [key if key.strip("0") and key not in _NO_KEY else "" for key in map(str.upper, cleaned)]


def report_unusable(names: Sequence[str], unusable: Ints | list[bool], outcome: str) -> None:
    rows = [row + 1 for row in np.flatnonzero(unusable).tolist() if names[row].strip()]
    if rows:
        reason = f"no letter, digit or character, or more than {MAX_NAME_LENGTH} of them"
        log.warning(f"{len(rows):,} name(s) {outcome}, having {reason}: row {', '.join(map(str, rows[:5]))}")


def prepare(
    names: Column,
    ids: Column | None,
    keys: Column | None,
    aliases: Iterable[Iterable[str] | None] | None,
    rows_before: int,
    lexicon: Lexicon,
    threads: int | None,
) -> tuple[Texts, Names, int]:
    """The usable rows and their tokens, and how many rows there were."""
    texts = as_texts(names)
    numbers = range(rows_before + 1, rows_before + len(texts) + 1)
    if ids is None:
        labels: Iterable[str] = map(str, numbers)
    else:
        labels = [label or f"#{row}" for label, row in zip(beside(texts, ids, "ids"), numbers, strict=True)]
    blank = [""] * len(texts)
    joined = blank if aliases is None else beside(texts, map(_join_aliases, aliases), "lists of aliases")
    columns = texts, labels, blank if keys is None else clean_keys(texts, keys), joined
    records = Texts.pack(chain.from_iterable(zip(*columns, strict=True)), CELLS)
    tokens = tokenise(texts, lexicon, threads)
    report_unusable(texts, np.diff(tokens.starts) == 0, "left out")
    usable = np.flatnonzero(np.diff(tokens.starts))
    if len(usable) < len(texts):
        records, tokens = (
            records.take(usable),
            Names(tokens.tokens, np.append(tokens.starts[usable], len(tokens.tokens))),
        )
    return records, tokens, len(texts)


def _join_aliases(aliases: Iterable[str] | None) -> str:
    if not isinstance(aliases, Iterable):
        return ""
    return ALIAS_SEPARATOR.join(filter(None, as_texts([aliases] if isinstance(aliases, str) else aliases)))
