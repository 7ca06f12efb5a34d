"""Giving every column a header of its own."""

from collections.abc import Sequence

import polars as pl


def name_columns(columns: Sequence[pl.Series], header: Sequence[str], text_column: str) -> dict[int, pl.Series]:
    """The columns by position, each with its name, except those with neither a header nor a value."""
    kept = {}
    for position, cells in enumerate(columns):
        heading = header[position].strip() if position < len(header) else ""
        if heading or cells.cast(pl.String).str.contains(r"\S").any():
            kept[position] = heading
    is_plain_list = not header and len(kept) == 1
    names = [text_column] if is_plain_list else _distinct(list(kept.values()))
    return {position: columns[position].alias(name) for position, name in zip(kept, names, strict=True)}


def _distinct(headers: list[str]) -> list[str]:
    """A blank header becomes `column_3`, and a repeat `name_2`. A made-up name never takes one that the file uses."""
    in_file = set(headers)
    last_suffix: dict[str, int] = {}
    names: list[str] = []
    given: set[str] = set()
    for position, header in enumerate(headers, 1):
        name = stem = header or f"column_{position}"
        while name in given or (name != header and name in in_file):
            last_suffix[stem] = last_suffix.get(stem, 1) + 1
            name = f"{stem}_{last_suffix[stem]}"
        names.append(name)
        given.add(name)
    return names
