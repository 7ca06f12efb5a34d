"""Features that say how often the list has something.

Reading a count is a cache miss. So a pair first requests all of its counts, which prefetches them, and reads them
together once everything else is measured.
"""

import numpy as np

from alphaembed.embedding.statistics import Statistics, count_at, expect
from alphaembed.scoring.features import keep_max, log_count
from graphs.kernels import Floats, Ints, inline

# A request is a row with the feature column to fill and the key of its count. The requests start at row 1, because
# the first cell holds their number.
_COLUMN, _KEY = _FIELDS = range(2)
_REQUEST_COUNT = (0, 0)
# A pair makes at most 25 requests about its changed words, and 7 about a typo.
_MOST_REQUESTS = 63


def new_requests() -> Ints:
    return np.zeros((1 + _MOST_REQUESTS, len(_FIELDS)), np.int64)


@inline
def request_count(statistics: Statistics, requests: Ints, column: int, what: int, first: int, second: int) -> None:
    """Have `read_counts` put `count_of(statistics, what, first, second)` in this feature column."""
    requests[_REQUEST_COUNT] += 1
    row = requests[_REQUEST_COUNT]
    requests[row, _COLUMN], requests[row, _KEY] = column, expect(statistics, what, first, second)


@inline
def read_counts(statistics: Statistics, requests: Ints, features: Floats) -> None:
    """Give each column the largest count that was requested for it, and clear the requests."""
    for row in range(1, requests[_REQUEST_COUNT] + 1):
        count = count_at(statistics, requests[row, _KEY])
        if count > 1:
            keep_max(features, requests[row, _COLUMN], log_count(count))
    requests[_REQUEST_COUNT] = 0
