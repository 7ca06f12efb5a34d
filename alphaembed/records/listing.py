"""A whole list of records. It never changes: adding or removing gives a new list that shares most segments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Literal, NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.names.addresses import nowhere
from alphaembed.names.texts import Texts
from alphaembed.records.columns import SEPARATOR, Record, Records, cells_at, is_blank
from alphaembed.records.keys import NO_KEY, Key, as_keys, placeholders, report_ignored
from alphaembed.records.part import Part
from alphaembed.records.rows import Batch
from alphaembed.records.segment import make_segment
from alphaembed.records.source import NO_COLUMNS, SourceColumns
from graphs.kernels import Ints, offsets

# A segment is indexed again once this share of it is removed, since removed names still crowd out candidates.
_MOST_REMOVED_SHARE = 0.2
# Each segment stays over this many times the size of the next, so there are few, and most adds touch only small ones.
_SEGMENT_SIZE_RATIO = 2
# This many of a segment's keys show what kind of key the list has.
_KEYS_SAMPLED = 100

# The numbers of records in a listing.
Numbers = Ints | Sequence[int]


class _InPart(NamedTuple):
    """Those of some record numbers that fall in one part."""

    part: Part
    # Where they stand among the given numbers.
    positions: Ints
    # Their numbers within the part.
    records: Ints


@dataclass(frozen=True, eq=False)
class Listing:
    """Records are numbered through all parts, removed ones included. The numbers hold for this listing only."""

    parts: tuple[Part, ...] = ()
    # How many rows were ever offered, so that row numbers are not reused.
    rows: int = 0
    # Keys that turned out to be placeholders. They count as blank, in records and in queries.
    ignored_keys: frozenset[str] = frozenset()
    # True once the user has given ids, even 1, 2, 3. Until then an id is only a row number, which a rebuild may shift.
    own_ids: bool = False
    # The columns that the command line read, and reads again to add records. Of a list from Python, only the kept ones.
    source: SourceColumns = NO_COLUMNS

    def __len__(self) -> int:
        return sum(part.size for part in self.parts)

    @property
    def headers(self) -> tuple[str, ...]:
        """The headers of the kept columns."""
        return self.source.kept

    @cached_property
    def firsts(self) -> list[int]:
        """The number of each part's first record, and then one past the last."""
        return list(offsets([part.segment.records.size for part in self.parts]).tolist())

    @cached_property
    def keyed(self) -> int:
        """How many records have a key that is not ignored."""
        having = sum(int(part.alive[part.segment.keys.records].sum()) for part in self.parts)
        return having - sum(map(len, self._with_cores_of(as_keys(list(self.ignored_keys)))))

    def has(self, field: str) -> bool:
        """False if this field of `Record` is blank throughout."""
        return not all(is_blank(getattr(part.segment.records, field)) for part in self.parts)

    def numbers(self) -> Ints:
        """The numbers of all records that remain."""
        return np.flatnonzero(np.concatenate([np.zeros(0, bool), *(part.alive for part in self.parts)]))

    # From the numbers of records to what they hold.

    def cells(self, field: str, numbers: Numbers) -> list[str]:
        """One field of `Record`, for each of these records."""
        if len(self.parts) == 1:
            return cells_at(getattr(self.parts[0].segment.records, field), np.asarray(numbers, np.int64))
        cells = np.empty(len(numbers), object)
        for part, positions, records in self._by_part(numbers):
            cells[positions] = cells_at(getattr(part.segment.records, field), records)
        return list(cells.tolist())

    def records(self, numbers: Numbers) -> list[Record]:
        return list(map(Record, *(self.cells(field, numbers) for field in Record._fields)))

    def keys(self, numbers: Numbers) -> list[Key]:
        return self.as_keys(self.cells("key", numbers))

    def as_keys(self, texts: Sequence[str]) -> list[Key]:
        """The key for each cleaned text, or NO_KEY for one that is a placeholder in this list."""
        return [NO_KEY if key.text in self.ignored_keys else key for key in as_keys(texts)]

    def sites(self, numbers: Numbers) -> Ints:
        """Where each record's `place` says that it is."""
        sites = nowhere(len(numbers))
        for part, positions, records in self._by_part(numbers):
            if len(part.segment.sites):
                sites[positions] = part.segment.sites[records]
        return sites

    def kept(self, numbers: Numbers) -> list[dict[str, str]]:
        """Each record's kept cells, by header."""
        headers, cells = self.headers, self.cells("kept", numbers)
        return [dict(zip_longest(headers, cell.split(SEPARATOR), fillvalue="")) for cell in cells]

    def _by_part(self, numbers: Numbers) -> Iterator[_InPart]:
        numbers = np.asarray(numbers, np.int64)
        for part, first, end in zip(self.parts, self.firsts, self.firsts[1:], strict=False):
            positions = np.flatnonzero((numbers >= first) & (numbers < end))
            yield _InPart(part, positions, numbers[positions] - first)

    # From ids and keys to the numbers of records.

    def with_ids(self, ids: Sequence[str]) -> list[list[int]]:
        """For each id, the records that have it."""
        return self._look_up("ids", ids)

    def with_keys(self, keys: Sequence[Key], most: int | None = None) -> list[list[int]]:
        """For each key, the records that have it, however it is written. A segment gives only its first `most`."""
        candidates = self._with_cores_of(keys, most)
        # All their keys are fetched at once, and then taken in the same order.
        listed_keys = iter(self.keys([number for numbers in candidates for number in numbers]))
        return [
            [number for number in numbers if key.same_as(next(listed_keys))]
            for key, numbers in zip(keys, candidates, strict=True)
        ]

    def _with_cores_of(self, keys: Sequence[Key], most: int | None = None) -> list[list[int]]:
        """For each key, the records that may have it, ignored or not. 1-23 also finds 12-3."""
        return self._look_up("keys", [key.core for key in keys], most)

    def _look_up(
        self, lookup: Literal["ids", "keys"], texts: Sequence[str], most: int | None = None
    ) -> list[list[int]]:
        """A text that is given twice is looked up once, and both get the same list."""
        numbers_by_text: dict[str, list[int]] = {text: [] for text in texts}
        numbers_by_position, hashes = list(numbers_by_text.values()), Texts.pack(numbers_by_text).hashes()
        for part, first in zip(self.parts, self.firsts, strict=False):
            positions, records = getattr(part.segment, lookup).find(hashes, most)
            if part.removed:
                alive = part.alive[records]
                positions, records = positions[alive], records[alive]
            for position, record in zip(positions.tolist(), records.tolist(), strict=True):
                numbers_by_position[position].append(first + record)
        return [numbers_by_text[text] for text in texts]

    # Adding records.

    def plus(self, model: Model, batch: Batch, threads: int | None, *, own_ids: bool = False) -> "Listing":
        """The list with the batch's records after its own. `own_ids` says that their ids were given by the user."""
        source = self.source._replace(kept=batch.headers)
        grown = replace(self, rows=self.rows + batch.rows, source=source)
        if not batch.records.size:
            return grown
        self._check_ids_are_new(batch.records)
        ignored_keys = self.ignored_keys | self._placeholders_among(batch.records)
        _report_ignored_keys(batch, ignored_keys)
        parts = self._parts_with(model, batch, threads)
        return replace(grown, parts=parts, ignored_keys=ignored_keys, own_ids=self.own_ids or own_ids)

    def _check_ids_are_new(self, new: Records) -> None:
        if not self.parts:
            return
        ids = new.id.cells()
        for label, holders in zip(ids, self.with_ids(ids), strict=True):
            if holders:
                raise InputError(Problem.ID_TAKEN(id=label))

    def _placeholders_among(self, new: Records) -> set[str]:
        """Judge the new keys together with the listed records that share them, and a sample of the others."""
        keys = new.key.cells()
        if not keys:
            return set()
        sharing = self._with_cores_of(as_keys(list(set(keys) - self.ignored_keys))) if self.parts else []
        listed = {number for numbers in sharing for number in numbers}
        for part, first in zip(self.parts, self.firsts, strict=False):
            sample = part.segment.keys.records[:_KEYS_SAMPLED]
            listed.update((first + sample[part.alive[sample]]).tolist())
        numbers = sorted(listed)
        return placeholders(new.name.cells() + self.cells("name", numbers), keys + self.cells("key", numbers))

    def _parts_with(self, model: Model, batch: Batch, threads: int | None) -> tuple[Part, ...]:
        """The batch becomes one new segment, together with the last segments if those are not much larger."""
        parts, merged = list(self.parts), [batch.records]
        while parts and parts[-1].size <= _SEGMENT_SIZE_RATIO * sum(records.size for records in merged):
            merged.insert(0, parts.pop().records())
        if len(merged) == 1:
            return *parts, Part(make_segment(model, batch.records, threads, batch.names))
        return *parts, Part(make_segment(model, Records.join(merged), threads))

    # Removing records.

    def minus(self, model: Model, numbers: Numbers, threads: int | None) -> "Listing":
        """The list without these records, and with their text erased."""
        parts = []
        for part, _, records in self._by_part(numbers):
            if not len(records):
                parts.append(part)
                continue
            rest = part.without(records)
            if rest.size >= (1 - _MOST_REMOVED_SHARE) * part.segment.records.size:
                parts.append(rest.erased())
            elif rest.size:
                parts.append(Part(make_segment(model, rest.records(), threads)))
        return replace(self, parts=tuple(parts)).without_keys_of(self.cells("key", numbers))

    def without_keys_of(self, removed_keys: Sequence[str]) -> "Listing":
        """The list without the ignored keys that only removed records had, since those would be a trace of them."""
        affected = self.ignored_keys.intersection(removed_keys)
        holders = [number for numbers in self._with_cores_of(as_keys(list(affected))) for number in numbers]
        unused = affected.difference(self.cells("key", holders))
        return replace(self, ignored_keys=self.ignored_keys - unused)


def _report_ignored_keys(batch: Batch, ignored_keys: frozenset[str]) -> None:
    if batch.key_cells:
        keys = batch.records.key.cells() or [""] * len(batch.key_cells)
        report_ignored(batch.key_cells, ["" if key in ignored_keys else key for key in keys])
