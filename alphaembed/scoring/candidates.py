"""The candidates of a batch of queries: the one thing that passes from scoring to the verdict."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphs.kernels import Floats, Ints, inline, kernel

# How a candidate's text compares with the query's. A higher level outranks a lower one, whatever their odds.
INEXACT, EXACT_ALIAS, EXACT_NAME = range(3)
NO_ENTRY = -1
_ENTRY_BITS = 32

# A score is the odds on a gentler slope, so that scores spread over the range rather than crowd at its ends.
SCORE_SPREAD = 4.0
# A score of 1 means the record's own name, exactly.
BEST_INEXACT_SCORE = 0.9999


class Candidates(NamedTuple):
    """Each field is a (queries, slots) array. A row is best first, and its empty slots come last.

    A candidate is an entry: one spelling in one part of the list, which one or more records have as their name or
    alias. No method changes its arrays.
    """

    # The part's position in `Listing.parts`, and the entry's number within it. An empty slot has NO_ENTRY.
    part: Ints
    entry: Ints
    # A hash of the record's own name, so a name and its aliases have one identity, in every part of the list.
    identity: Ints
    # A hash of the name without its region.
    core: Ints
    # INEXACT, EXACT_ALIAS or EXACT_NAME.
    exactness: Ints
    # The log odds that this is the name meant, against "none of them", given all that has been weighed so far. Exact
    # candidates leave no room for "none of them": theirs start at 0, and count only against each other.
    odds: Floats
    # How alike the two names are, from 0 to 1. Other evidence never changes it.
    score: Floats

    @classmethod
    def empty(cls, queries: int, slots: int) -> "Candidates":
        # A single search spends more time in NumPy's calls than in its kernels, so the fields share two arrays.
        part, entry, identity, core, exactness = np.zeros((5, queries, slots), np.int64)
        odds, score = np.zeros((2, queries, slots), np.float32)
        entry.fill(NO_ENTRY)
        odds.fill(-np.inf)
        return cls(part, entry, identity, core, exactness, odds, score)

    @classmethod
    def side_by_side(cls, several: Sequence["Candidates"]) -> "Candidates":
        """For the same queries, in the order given."""
        if len(several) == 1:
            return several[0]
        return cls._make([np.concatenate(fields, axis=1) for fields in zip(*several, strict=True)])

    @property
    def filled(self) -> Ints:
        return np.asarray(self.entry != NO_ENTRY)

    @property
    def best(self) -> "Candidates":
        """Only the first slot of each row, so that each field is (queries,)."""
        return Candidates._make(field[:, 0] for field in self)

    def take(self, rows: Ints | list[int]) -> "Candidates":
        return Candidates._make(field[rows] for field in self)

    def at(self, positions: Ints) -> "Candidates":
        """The slots at these positions, which are counted through all rows. The result has the shape of `positions`."""
        return Candidates._make([field.take(positions) for field in self])

    def sorted(self) -> "Candidates":
        positions = np.empty(self.entry.shape, np.int64)
        _sort(self, positions)
        return self.at(positions)

    def with_odds(self, odds: Floats) -> "Candidates":
        return self._replace(odds=odds.astype(np.float32)).sorted()

    def without(self, dropped: Ints) -> "Candidates":
        """With the flagged slots emptied."""
        if not dropped.any():
            return self
        empty = Candidates.empty(1, 1)
        return Candidates._make(np.where(dropped, *fields) for fields in zip(empty, self, strict=True)).sorted()

    def repeats(self) -> Ints:
        """Flags each slot whose entry is also in an earlier slot of its row."""
        spelling = (self.part << _ENTRY_BITS) + self.entry
        order = np.argsort(spelling, axis=1, kind="stable")
        ordered, repeats = np.take_along_axis(spelling, order, axis=1), np.zeros(spelling.shape, bool)
        np.put_along_axis(repeats, order[:, 1:], ordered[:, 1:] == ordered[:, :-1], axis=1)
        return repeats

    def lag(self) -> Floats:
        """How many log odds each candidate is behind the best of its row; infinitely many if it is less exact."""
        comparable = (self.exactness == self.exactness[:, :1]) & (self.odds > -np.inf)
        lag = np.full_like(self.odds, np.inf)
        np.subtract(self.odds[:, :1], self.odds, out=lag, where=comparable)
        return lag


def score_of(odds: float) -> float:
    """The score of an inexact name that the ranker gave these log odds."""
    return BEST_INEXACT_SCORE / (1 + math.exp(-odds / SCORE_SPREAD))


@inline
def _standing(candidates: Candidates, row: int, slot: int) -> tuple[bool, int, float, float, int]:
    """What candidates are sorted by. Ties go by the name's hash, so that it does not matter how the list is split."""
    return (
        candidates.entry[row, slot] != NO_ENTRY,
        candidates.exactness[row, slot],
        candidates.odds[row, slot],
        candidates.score[row, slot],
        -candidates.identity[row, slot],
    )


@kernel
def _sort(candidates: Candidates, positions: Ints) -> None:
    """An insertion sort of each row, which suits rows that are short or nearly in order."""
    rows, slots = positions.shape
    for row in range(rows):
        order = positions[row]
        for slot in range(slots):
            standing, place = _standing(candidates, row, slot), slot
            while place > 0 and standing > _standing(candidates, row, order[place - 1]):
                order[place] = order[place - 1]
                place -= 1
            order[place] = slot
        for slot in range(slots):
            order[slot] += row * slots
