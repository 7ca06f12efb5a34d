"""A segment as a list holds it: with some records marked as removed, and ready to search."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from alphaembed.records.columns import Records
from alphaembed.records.erasing import erase
from alphaembed.records.segment import Members, Segment
from graphs.kernels import Ints, offsets


class Removed(NamedTuple):
    """The sorted numbers of a segment's removed records. It is a tuple so as to be stored as the other arrays are."""

    records: Ints


class Part:
    """Removed records keep their numbers, so that the segment's indexes stay valid."""

    def __init__(self, segment: Segment, removed: Removed | None = None) -> None:
        self.segment, self.removed = segment, removed
        self.retriever = segment.entries.retriever()
        # How many records remain.
        self.size = segment.records.size - (len(removed.records) if removed else 0)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle leaves out the scratch space and the cached arrays, which are quick to make again."""
        return Part, (self.segment, self.removed)

    @cached_property
    def alive(self) -> Ints:
        """A flag for each record, set unless it was removed."""
        alive = np.ones(self.segment.records.size, bool)
        if self.removed:
            alive[self.removed.records] = False
        return alive

    @cached_property
    def members(self) -> Members:
        """The segment's members without the removed records."""
        members = self.segment.members
        if not self.removed:
            return members
        alive = self.alive[members.records]
        return Members(offsets(alive)[members.starts], members.records[alive])

    @cached_property
    def hidden(self) -> Ints | None:
        """A flag for each entry, set if it has no record left and search must pass over it. None if none is removed."""
        return np.diff(self.members.starts) == 0 if self.removed else None

    def records(self) -> Records:
        """The records that remain."""
        return self.segment.records.take(np.flatnonzero(self.alive)) if self.removed else self.segment.records

    def without(self, records: Ints) -> "Part":
        """The part with these records marked as removed too. Their text stays until the part is `erased`."""
        removed = np.union1d(records, self.removed.records) if self.removed else np.unique(records)
        return Part(self.segment, Removed(removed))

    def erased(self) -> "Part":
        if self.hidden is None:
            return self
        return Part(erase(self.segment, ~self.alive, self.hidden), self.removed)
