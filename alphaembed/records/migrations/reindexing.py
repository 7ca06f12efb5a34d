"""From the stored records of an outdated model to a list that today's code has indexed."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from alphaembed.embedding.model import Model
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import Names
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.records.columns import Records, pack_column
from alphaembed.records.keys import clean_keys
from alphaembed.records.listing import Listing
from alphaembed.records.rows import Batch, is_row_number


def tokenise_anew(records: Records) -> Names:
    return tokenise(records.name.cells(), default_lexicon(), threads=None)


def reindex(model: Model, empty: Listing, records: Records, names: Names, key_cells: list[str]) -> Listing:
    """Fill `empty`, which has all that was known of the list but its records. `names` are their tokens.

    `key_cells` has each record's key as it was stored, and those that today's list ignores are reported.
    """
    # These rows were counted when they were first offered.
    batch = Batch(records, names, rows=0, headers=empty.headers, key_cells=key_cells)
    return empty.plus(model, batch, threads=None)


def with_keys_cleaned(records: Records) -> Records:
    """Formats 1 and 2 cleaned their keys by other rules than a query's will be cleaned by."""
    return records._replace(key=pack_column(clean_keys(records.key.cells())))


def unreported_keys(records: Records, ignored_keys: Collection[str]) -> list[str]:
    """The records' keys, with those blank that the list ignores already, since they have been reported once."""
    return ["" if key in ignored_keys else key for key in records.key.cells()]


def were_given(ids: Sequence[str], rows: int) -> bool:
    """Formats 1 and 2 did not record whether their ids were the user's own.

    Row numbers rise from 1 to at most `rows`, so 1, 2, 5 could be row numbers, but 2, 1 and 001 were given.
    """
    if not all(map(is_row_number, ids)):
        return True
    return any(earlier >= later for earlier, later in pairwise([*map(int, ids), rows + 1]))
