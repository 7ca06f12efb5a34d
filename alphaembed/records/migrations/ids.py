"""Formats 1 and 2 did not record whether their ids were given, so it is inferred."""

import re
from collections.abc import Sequence

_ROW_NUMBER = re.compile(r"[1-9][0-9]{0,17}")


def were_given(ids: Sequence[str], rows: int) -> bool:
    """False if they could be row numbers, which rise from 1 to at most `rows`: 1, 2, 5 could, but not 2, 1 or 001."""
    if not all(map(_ROW_NUMBER.fullmatch, ids)):
        return True
    numbers = [*map(int, ids), rows + 1]
    return any(map(int.__ge__, numbers, numbers[1:]))
