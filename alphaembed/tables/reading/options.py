"""What every reader is told."""

from typing import NamedTuple

from alphaembed.tables.limits import Limits


class ReadOptions(NamedTuple):
    source: str  # What a message calls the file.
    column: str | None  # The header that the user gave for the column of names, which helps to find the header row.
    text_column: str  # The header to give a list that has one column and no header.
    limits: Limits
