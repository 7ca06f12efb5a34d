"""The entries whose vectors are nearest to a query's. They need not share any term with it."""

import math

from alphaembed.embedding.encoded import cosine
from graphs.kernels import Floats, Ints, inline

# Every vector is compared, so this is done only in a part of the list that has no more entries than this.
MOST_SCANNED = 30_000


@inline
def find_nearest(vectors: Ints, hidden: Ints, queries: Ints, row: int, nearest: Ints, cosines: Floats) -> int:
    """Fill `nearest` for this row of `queries`, nearest first, and return how many it got. `cosines` is scratch."""
    filled, floor = 0, -math.inf
    for entry in range(len(vectors)):
        likeness = cosine(queries, row, vectors, entry)
        if likeness > floor and not (len(hidden) and hidden[entry]):
            filled = insert_in_order(nearest, cosines, 0, filled, entry, likeness)
            if filled == len(nearest):
                floor = cosines[filled - 1]
    return filled


@inline
def insert_in_order(best: Ints, scores: Floats, begin: int, filled: int, entry: int, score: float) -> int:
    """Insert into `best[begin:filled]`, which is sorted by falling `scores`, and return the new `filled`.

    If `best` is full, its last entry drops out.
    """
    filled = min(filled + 1, len(best))
    slot = filled - 1
    while slot > begin and score > scores[slot - 1]:
        best[slot], scores[slot] = best[slot - 1], scores[slot - 1]
        slot -= 1
    best[slot], scores[slot] = entry, score
    return filled
