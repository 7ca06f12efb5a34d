"""The screening, for callers that do not go through `find_readings`."""

from collections.abc import Iterable

from alphaembed.names.lexicon import Lexicon
from alphaembed.names.notes.screening import rows_to_read
from alphaembed.names.tokens import Names
from graphs.kernels import Ints


def unplain_rows(names: Names, lexicon: Lexicon, marked: Iterable[int]) -> Ints:
    return rows_to_read(names, marked, lexicon)
