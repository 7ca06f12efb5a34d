"""A segment as a list holds it: with some records marked as removed, and ready to search."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from alphaembed.records.columns import Records
from alphaembed.records.erasing import erase
from alphaembed.records.segment import Members, Segment
from alphaembed.scoring.searcher import Searcher
from graphs.kernels import Ints, offsets


class Removed(NamedTuple):
    # Sorted.
    records: Ints


class Part:
    def __init__(self, segment: Segment, removed: Removed | None = None) -> None:
        self.segment, self.removed = segment, removed
        self.searcher = Searcher(segment.entries)
        self.size = segment.records.size - (len(removed.records) if removed else 0)

    def __reduce__(self) -> tuple[Any, ...]:
        return Part, (self.segment, self.removed)

    @cached_property
    def alive(self) -> Ints:
        """A flag for each record."""
        alive = np.ones(self.segment.records.size, bool)
        if self.removed:
            alive[self.removed.records] = False
        return alive

    @cached_property
    def members(self) -> Members:
        members = self.segment.members
        if not self.removed:
            return members
        alive = self.alive[members.records]
        return Members(offsets(alive)[members.starts], members.records[alive])

    @cached_property
    def hidden(self) -> Ints | None:
        """Flags the entries that have no record left."""
        return np.diff(self.members.starts) == 0 if self.removed else None

    def records(self) -> Records:
        return self.segment.records.take(np.flatnonzero(self.alive)) if self.removed else self.segment.records

    def without(self, records: Ints) -> "Part":
        """With these records marked as removed. Their text stays until the part is `erased`."""
        return Part(self.segment, Removed(np.union1d(records, self.removed.records if self.removed else records)))

    def erased(self) -> "Part":
        return self if self.hidden is None else Part(erase(self.segment, ~self.alive, self.hidden), self.removed)
