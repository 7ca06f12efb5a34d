"""A whole list of records. It never changes: adding or removing gives a new list that shares most segments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Literal

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.errors import InputError
from alphaembed.names.addresses import nowhere
from alphaembed.names.texts import Texts
from alphaembed.records.columns import SEPARATOR, Record, Records, cells_at
from alphaembed.records.keys import NO_KEY, Key, as_keys, placeholders, report_ignored
from alphaembed.records.part import Part
from alphaembed.records.rows import Batch
from alphaembed.records.segment import make_segment
from alphaembed.records.source import NO_COLUMNS, SourceColumns
from graphs.kernels import Ints, offsets

# A segment is indexed again once this share of it is removed, since removed names still crowd out candidates.
_MOST_REMOVED = 0.2
# This many of a segment's keys show what kind of key the list has.
_KEYS_SAMPLED = 100
Numbers = Ints | Sequence[int]


@dataclass(frozen=True, eq=False)
class Listing:
    """Records are numbered through all parts, removed ones included. The numbers hold for this listing only."""

    parts: tuple[Part, ...] = ()
    # How many rows were ever offered, so that row numbers are not reused.
    rows: int = 0
    # Of the kept columns.
    headers: tuple[str, ...] = ()
    # Keys that turned out to be placeholders. They count as blank, in records and in queries.
    ignored_keys: frozenset[str] = frozenset()
    # True once the user has given ids, even 1, 2, 3. Until then an id is only a row number, which a rebuild may shift.
    own_ids: bool = False
    # The columns that the command line read, and reads again to add records. Its kept columns are `headers`.
    source: SourceColumns = NO_COLUMNS

    def __len__(self) -> int:
        return sum(part.size for part in self.parts)

    @cached_property
    def firsts(self) -> list[int]:
        """The number of each part's first record, and then one past the last."""
        return list(offsets([part.segment.records.size for part in self.parts]).tolist())

    @cached_property
    def keyed(self) -> int:
        """How many records have a key."""
        having = sum(int(part.alive[part.segment.keys.records].sum()) for part in self.parts)
        return having - sum(map(len, self._holders(as_keys(list(self.ignored_keys)))))

    def has(self, field: str) -> bool:
        """False if this field of `Record` is blank throughout."""
        return any(len(getattr(part.segment.records, field).data) for part in self.parts)

    def numbers(self) -> Ints:
        return np.flatnonzero(np.concatenate([np.zeros(0, bool), *(part.alive for part in self.parts)]))

    def cells(self, field: str, numbers: Numbers) -> list[str]:
        """One field of `Record`, for each of these records."""
        numbers = np.asarray(numbers, np.int64)
        if len(self.parts) == 1:
            return cells_at(getattr(self.parts[0].segment.records, field), numbers)
        cells = np.empty(len(numbers), object)
        for part, positions, own in self._by_part(numbers):
            cells[positions] = cells_at(getattr(part.segment.records, field), own)
        return list(cells.tolist())

    def records(self, numbers: Numbers) -> list[Record]:
        return list(map(Record, *(self.cells(field, numbers) for field in Record._fields)))

    def keys(self, numbers: Numbers) -> list[Key]:
        return self.as_keys(self.cells("key", numbers))

    def sites(self, numbers: Numbers) -> Ints:
        """Where each record's `place` says that it is."""
        sites = nowhere(len(numbers))
        for part, positions, own in self._by_part(np.asarray(numbers, np.int64)):
            if len(part.segment.sites):
                sites[positions] = part.segment.sites[own]
        return sites

    def as_keys(self, texts: Sequence[str]) -> list[Key]:
        """Cleaned keys, with this list's placeholders blank."""
        return [NO_KEY if key.text in self.ignored_keys else key for key in as_keys(texts)]

    def kept(self, numbers: Numbers) -> list[dict[str, str]]:
        cells = self.cells("kept", numbers)
        return [dict(zip_longest(self.headers, cell.split(SEPARATOR), fillvalue="")) for cell in cells]

    def with_ids(self, ids: Sequence[str]) -> list[list[int]]:
        """For each id, the records that have it."""
        return self._look_up("ids", ids)

    def with_keys(self, keys: Sequence[Key], most: int | None = None) -> list[list[int]]:
        """For each key, the records that have it, however it is written; only the first `most` of each segment."""
        found = self._holders(keys, most)
        held = iter(self.keys([number for numbers in found for number in numbers]))
        return [[n for n in numbers if key.same_as(next(held))] for key, numbers in zip(keys, found, strict=True)]

    def _holders(self, keys: Sequence[Key], most: int | None = None) -> list[list[int]]:
        return self._look_up("keys", [key.core for key in keys], most)

    def _look_up(
        self, lookup: Literal["ids", "keys"], texts: Sequence[str], most: int | None = None
    ) -> list[list[int]]:
        """A text that is asked for twice is looked up once, and both get the same list."""
        found: dict[str, list[int]] = {text: [] for text in texts}
        lists, hashes = list(found.values()), Texts.pack(found).hashes()
        for part, first in zip(self.parts, self.firsts, strict=False):
            asked, records = getattr(part.segment, lookup).find(hashes, most)
            alive = part.alive[records] if part.removed else slice(None)
            for row, record in zip(asked[alive].tolist(), records[alive].tolist(), strict=True):
                lists[row].append(first + record)
        return [found[text] for text in texts]

    def _by_part(self, numbers: Ints) -> Iterator[tuple[Part, Ints, Ints]]:
        """Each part, the positions of its records among `numbers`, and their numbers within it."""
        for part, first, end in zip(self.parts, self.firsts, self.firsts[1:], strict=False):
            positions = np.flatnonzero((numbers >= first) & (numbers < end))
            yield part, positions, numbers[positions] - first

    def plus(self, model: Model, batch: Batch, threads: int | None, *, own_ids: bool = False) -> "Listing":
        """`own_ids` says that the batch's ids were given by the user."""
        source = self.source._replace(kept=batch.headers)
        grown = replace(self, rows=self.rows + batch.rows, headers=batch.headers, source=source)
        if not batch.records.size:
            return grown
        grown = replace(grown, own_ids=self.own_ids or own_ids)
        if self.parts:
            ids = batch.records.id.cells()
            for label, taken in zip(ids, self.with_ids(ids), strict=True):
                if taken:
                    raise InputError(
                        f"id {label} is already in the model: remove it first, or give the new names other ids"
                    )
        ignored = self.ignored_keys | self._placeholders(batch.records)
        keys = batch.records.key.cells() or [""] * len(batch.key_cells)
        report_ignored(batch.key_cells, ["" if key in ignored else key for key in keys][: len(batch.key_cells)])
        # Each segment stays over twice the size of the next, so there are few and most adds touch only small ones.
        parts, merged = list(self.parts), [batch.records]
        while parts and parts[-1].size <= 2 * sum(records.size for records in merged):
            merged.insert(0, parts.pop().records())
        records, names = (Records.join(merged), None) if merged[1:] else (batch.records, batch.names)
        return replace(grown, parts=(*parts, Part(make_segment(model, records, threads, names))), ignored_keys=ignored)

    def _placeholders(self, new: Records) -> set[str]:
        """Judge the new keys together with the listed records that share them, and a sample of the others."""
        keys = new.key.cells()
        if not keys:
            return set()
        sharing = self._holders(as_keys(list(set(keys) - self.ignored_keys))) if self.parts else []
        listed = {number for numbers in sharing for number in numbers}
        for part, first in zip(self.parts, self.firsts, strict=False):
            sample = part.segment.keys.records[:_KEYS_SAMPLED]
            listed.update((first + sample[part.alive[sample]]).tolist())
        numbers = sorted(listed)
        return placeholders(new.name.cells() + self.cells("name", numbers), keys + self.cells("key", numbers))

    def minus(self, model: Model, numbers: Numbers, threads: int | None) -> "Listing":
        """Without these records, and with their text erased."""
        parts = []
        for part, _, own in self._by_part(np.asarray(numbers, np.int64)):
            if not len(own):
                parts.append(part)
            elif (rest := part.without(own)).size >= (1 - _MOST_REMOVED) * part.segment.records.size:
                parts.append(rest.erased())
            elif rest.size:
                parts.append(Part(make_segment(model, rest.records(), threads)))
        return replace(self, parts=tuple(parts)).without_keys_of(self.cells("key", numbers))

    def without_keys_of(self, removed: Sequence[str]) -> "Listing":
        """Less the ignored keys that only removed records had. `removed` are the key cells of those records."""
        doubtful = self.ignored_keys.intersection(removed)
        holders = [number for numbers in self._holders(as_keys(list(doubtful))) for number in numbers]
        return replace(self, ignored_keys=self.ignored_keys - doubtful.difference(self.cells("key", holders)))
