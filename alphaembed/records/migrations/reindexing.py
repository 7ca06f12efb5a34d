"""From the records of an earlier format to a list that today's code has indexed."""

import re
from collections.abc import Sequence
from dataclasses import replace

from alphaembed.embedding.model import Model
from alphaembed.names.texts import Texts
from alphaembed.names.tokens import Names
from alphaembed.records.columns import Records
from alphaembed.records.keys import clean_keys
from alphaembed.records.listing import Listing
from alphaembed.records.rows import Batch

_ROW_NUMBER = re.compile(r"[1-9][0-9]{0,17}")


def reindex(model: Model, empty: Listing, records: Records, names: Names, key_cells: list[str]) -> Listing:
    """Fill `empty`, which has all that was known of the list but its records. `names` are their tokens.

    Keys are cleaned by today's rules, as a query's will be. A cell of `key_cells` that gives no key is reported.
    """
    keys = clean_keys(records.key.cells())
    ignored = frozenset(filter(None, clean_keys(list(empty.ignored_keys))))
    batch = Batch(records._replace(key=Texts.pack(keys if any(keys) else ())), names, 0, empty.headers, key_cells)
    return replace(empty, ignored_keys=ignored).plus(model, batch, None)


def were_given(ids: Sequence[str], rows: int) -> bool:
    """Formats 1 and 2 did not record whether their ids were the user's own.

    Row numbers rise from 1 to at most `rows`, so 1, 2, 5 could be row numbers, but 2, 1 and 001 were given.
    """
    if not all(map(_ROW_NUMBER.fullmatch, ids)):
        return True
    numbers = [*map(int, ids), rows + 1]
    return any(map(int.__ge__, numbers, numbers[1:]))
