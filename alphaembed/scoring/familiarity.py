"""Features that say how often the list has something.

Each count is a cache miss, so a pair asks for all of its counts first and reads them together.
"""

import math

from alphaembed.embedding.statistics import Statistics, count_at, expect
from alphaembed.scoring.features import Feature
from graphs.kernels import Floats, Ints, inline

# A row for each request, with its column and its key, after a row that holds their number.
REQUESTS = (64, 2)


@inline
def request(
    statistics: Statistics, requests: Ints, feature: Feature, column: int, counted: tuple[int, int, int]
) -> None:
    requests[0, 0] += 1
    row = requests[requests[0, 0]]
    row[0], row[1] = feature.value + column, expect(statistics, counted[0], counted[1], counted[2])


@inline
def note_requested(statistics: Statistics, requests: Ints, out: Floats) -> None:
    """Each column gets the most that was asked for it: 0 for what the list has once or never."""
    for row in range(1, requests[0, 0] + 1):
        column, count = requests[row, 0], count_at(statistics, requests[row, 1])
        if count > 1:
            out[column] = max(out[column], math.log(count) / 4)
    requests[0, 0] = 0
