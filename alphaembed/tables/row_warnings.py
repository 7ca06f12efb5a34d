"""Warnings about rows: one line for each kind of trouble, however many rows have it."""

from typing import Literal

import polars as pl

from alphaembed.messages import Message, Notice, Phrase
from alphaembed.progress import log

_MAX_LISTED = 5


def warn_rows(source: str, unit: Literal["row", "line"], numbers: list[int] | pl.Series, trouble: Message) -> None:
    """Rows are numbered as a spreadsheet shows them, and lines as an editor does. No numbers means no warning."""
    if len(numbers) == 0:
        return
    singular, plural = (Phrase.ROW, Phrase.ROWS) if unit == "row" else (Phrase.LINE, Phrase.LINES)
    phrase = singular if len(numbers) == 1 else plural
    rows = phrase(numbers=", ".join(map(str, numbers[:_MAX_LISTED])))
    if len(numbers) > _MAX_LISTED:
        rows = Phrase.AND_MORE(listed=rows, count=len(numbers) - _MAX_LISTED)
    log.warning(Notice.IN_ROWS(source=source, rows=rows, trouble=trouble))
