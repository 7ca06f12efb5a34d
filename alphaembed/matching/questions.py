"""What a person's decision is about, and how it is read from a table. Matching and deduplicating share these."""

import unicodedata
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from alphaembed.matching.cells import names_inside
from alphaembed.messages import Message, Phrase
from alphaembed.names.kinds import SAME_FORM
from alphaembed.names.marks import spelling_hashes
from alphaembed.records.keys import clean_keys
from alphaembed.tables import Table, header_key, read_table
from alphaembed.tables.frames import eager_frame

_YES = frozenset({"yes", "y", "true", "是", "是的", "正确", "相同", "对", "對", "√", "✓", "✔"})
_NO = frozenset({"no", "n", "false", "否", "不", "不是", "不同", "错", "错误", "不对", "不對", "x", "×", "✗"})

# The hash of a text's normal form, or the text itself if it has none. Only a blank text gives a false value.
Spelling = int | str


class Question(NamedTuple):
    """What a row asks. It is equal for rows that differ only in script, width, case, spacing or punctuation."""

    name: Spelling
    key: str
    place: Spelling


def questions(
    names: Sequence[str], keys: Sequence[str] | None = None, places: Sequence[str] | None = None
) -> list[Question]:
    blank = [""] * len(names)
    cleaned_keys = clean_keys(keys) if keys else blank
    place_spellings = spellings(places) if places else blank
    return list(map(Question, spellings(names), cleaned_keys, place_spellings))


def spellings(texts: Sequence[str]) -> list[Spelling]:
    hashes = spelling_hashes(texts).tolist()
    return [number or text.strip() for number, text in zip(hashes, texts, strict=True)]


def bare_names(texts: Sequence[str]) -> list[Spelling]:
    """As `spellings`, but equal also for cells that differ in their notes, or in 有限 against 有限责任.

    Text that is only possibly a note is cut off if another of these cells has the name without it.
    """
    inside = names_inside(texts)
    names = [inside[row][0] if row in inside else text for row, text in enumerate(texts)]
    return spellings([name.replace(*SAME_FORM) for name in names])


def yes_or_no(cell: str) -> bool | None:
    """True for "Yes." or 是, False for "no" or 否, and None for anything else, such as an id."""
    word = unicodedata.normalize("NFKC", cell).strip(" .。!").casefold()
    if word in _YES:
        return True
    return False if word in _NO else None


def as_table(source: Any) -> Table:
    """From a table, the path of one, or a data frame."""
    if isinstance(source, Table):
        return source
    if isinstance(source, str | PathLike):
        return read_table(Path(source))
    return Table(eager_frame(source, "decisions").to_polars())


def has_column(table: Table, header: str) -> bool:
    return header_key(header) in map(header_key, table.frame.columns)


def texts_or_blank(table: Table, *headers: str | None) -> list[str]:
    """For each row, its cells in those of these columns that the table has, joined by a space."""
    columns = [table.texts(header) for header in headers if header and has_column(table, header)]
    if not columns:
        return [""] * table.frame.height
    return [" ".join(filter(None, cells)) for cells in zip(*columns, strict=True)]


def row_label(table: Table, row: int) -> Message:
    """The file, and the number that a spreadsheet shows beside the row."""
    return Phrase.ROW_OF(source=table.source, row=table.row_number(row))
