"""Finds the records that a results file speaks of, in a list that may have been rebuilt or changed since.

An id of the user's own stays with its record. A row number does not, so a record is then known by its name and by
its stamp: a digest of its other cells, which results carry for that purpose.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import xxhash

from alphaembed.embedding.model import Model
from alphaembed.matching.lookup import records_named
from alphaembed.matching.questions import spellings
from alphaembed.messages import Message, Reason
from alphaembed.records.columns import SEPARATOR
from alphaembed.records.listing import Listing
from alphaembed.records.rows import is_row_number

_LABEL = re.compile(r"(?P<name>.+?) \[(?P<id>.+?)\](?:; |$)", re.DOTALL)
_STAMP = re.compile(r"\[(?P<id>\d+)\] (?P<stamp>\w+)")
# In a stamp, this follows the digest of the key.
_KEY_END = "_"


class Reference(NamedTuple):
    """A record as a file shows it, or as a person wrote it. Any part may be empty."""

    name: str
    id: str
    stamp: str = ""
    # Whether its row also shows another record with this name and stamp, so that only the id tells them apart.
    has_twin: bool = False

    def __str__(self) -> str:
        return label(self.name, self.id) if self.name and self.id else self.name or self.id


class Resolved(NamedTuple):
    # The records that have the reference's name and id. There are several only if they differ in other cells.
    numbers: list[int]
    # Why there are none.
    trouble: Message | None = None


def unresolved(trouble: Message) -> Resolved:
    return Resolved([], trouble)


def label(name: str, record_id: str) -> str:
    """A record in one cell, in a form that a decision may quote."""
    return f"{name} [{record_id}]"


def read_labels(cell: str) -> list[Reference]:
    """The records in a cell of `name [id]; name [id]`."""
    return [Reference(*found) for found in _LABEL.findall(cell)] if cell.endswith("]") else []


def is_stamped(listing: Listing) -> bool:
    """Whether this list's results need stamps: its ids are row numbers, and other cells can tell namesakes apart."""
    return not listing.own_ids and bool(listing.headers or listing.has("key") or listing.has("place"))


def stamps(listing: Listing, numbers: Sequence[int]) -> list[str]:
    kept = listing.kept(numbers) if listing.headers else [{}] * len(numbers)
    return list(map(_stamp, listing.cells("key", numbers), listing.cells("place", numbers), kept))


def _stamp(key: str, place: str, kept: dict[str, str]) -> str:
    """The key has a digest of its own, so that a record with a key is still known after its other cells change."""
    of_other_cells = _digest([place, *sorted(filter(None, kept.values()))])
    return _digest([key]) + _KEY_END + of_other_cells if key else of_other_cells


def _digest(cells: list[str]) -> str:
    return xxhash.xxh32_hexdigest(SEPARATOR.join(cells).encode())


def write_stamps(by_id: Iterable[tuple[str, str]]) -> str:
    return " ".join(f"[{record_id}] {stamp}" for record_id, stamp in by_id)


def read_stamps(cell: str) -> dict[str, str]:
    return dict(_STAMP.findall(cell))


class Resolver:
    """Resolves the references of one file.

    `shown` has every record that the file shows with its id. Together they reveal whether the list was renumbered.
    `wanted` has any other references that will be resolved.
    """

    def __init__(self, model: Model, listing: Listing, shown: Sequence[Reference], wanted: Sequence[Reference]) -> None:
        self._listing = listing
        references = [*shown, *wanted]
        # Everything is fetched here, in batches, which is far quicker than a record at a time.
        ids, names = list({each.id for each in references}), list({each.name for each in references})
        self._with_id = dict(zip(ids, listing.with_ids(ids), strict=True))
        self._with_name = dict(zip(names, records_named(model, listing, names), strict=True))
        numbers = list({number for found in (*self._with_id.values(), *self._with_name.values()) for number in found})
        self._records = dict(zip(numbers, listing.records(numbers), strict=True))
        self._file_has_stamps = any(each.stamp for each in references)
        self._stamps = dict(zip(numbers, stamps(listing, numbers), strict=True)) if self._file_has_stamps else {}
        self._was_renumbered = any(map(self._has_moved, shown))

    def resolve(self, reference: Reference) -> Resolved:
        if not reference.name:
            return self._by_id_alone(reference)
        if reference.id in ("", reference.name):  # names may serve as their own ids
            return self._one_record(reference, self._with_name[reference.name])
        if self._is_row_number(reference):
            return self._by_row_number(reference)
        return self._by_own_id(reference)

    def has_namesakes(self, reference: Reference) -> bool:
        """Whether several records have this name today."""
        return len(self._with_name[reference.name]) > 1

    def _by_id_alone(self, reference: Reference) -> Resolved:
        """A bare id means what it meant when the file was written."""
        if self._was_renumbered and self._with_id[reference.id]:
            return unresolved(Reason.IDS_CHANGED(cell=reference.id))
        return self._one_record(reference, self._with_id[reference.id])

    def _by_own_id(self, reference: Reference) -> Resolved:
        if self._was_renumbered and self.has_namesakes(reference):  # the user's ids may be row numbers too
            return unresolved(Reason.NAMESAKES_RENUMBERED(record=str(reference)))
        # A spreadsheet saves 000017 as 17.
        namesakes = self._with_name[reference.name]
        padded = [number for number in namesakes if self._records[number].id.lstrip("0") == reference.id]
        return self._one_record(reference, self._with_id_and_name(reference) or padded)

    def _by_row_number(self, reference: Reference) -> Resolved:
        if self._was_removed(reference):
            return unresolved(Reason.RECORD_GONE(record=str(reference)))
        in_place = self._with_id_and_name(reference)
        candidates = list(dict.fromkeys([*in_place, *self._with_name[reference.name]]))
        if reference.stamp and candidates:
            candidates = self._with_stamp(candidates, reference.stamp)
            if not candidates:
                return unresolved(Reason.RECORD_CHANGED(record=str(reference)))
        if len(candidates) < 2 and not reference.has_twin:
            return self._one_record(reference, candidates)
        # Only the row number tells these namesakes apart, and it counts only if nothing suggests that rows have moved.
        file_lost_its_stamps = is_stamped(self._listing) and not self._file_has_stamps
        if self._was_renumbered or file_lost_its_stamps or set(in_place).isdisjoint(candidates):
            return unresolved(Reason.NAMESAKES_RENUMBERED(record=str(reference)))
        return Resolved(in_place)

    def _one_record(self, reference: Reference, numbers: list[int]) -> Resolved:
        """These records, provided that there are some and that they share an id."""
        if not numbers and reference.name and reference.id:
            return unresolved(Reason.RECORD_GONE(record=str(reference)))
        if not numbers:
            return unresolved(Reason.NOT_UNDERSTOOD(cell=str(reference)))
        if len({self._records[number].id for number in numbers}) > 1:
            return unresolved(Reason.COULD_BE_SEVERAL(cell=str(reference)))
        return Resolved(numbers)

    def _is_row_number(self, reference: Reference) -> bool:
        """A record that was added without an id, to a list that has ids, gets # and its row number."""
        if reference.stamp or reference.id.startswith("#"):
            return True
        return not self._listing.own_ids and is_row_number(reference.id)

    def _with_id_and_name(self, reference: Reference) -> list[int]:
        """The records with this id that still have this name. A renamed one counts if the old name is an alias."""
        records = {number: self._records[number] for number in self._with_id[reference.id]}
        if unchanged := [number for number, record in records.items() if record.name == reference.name]:
            return unchanged
        return [
            number
            for number, record in records.items()
            if _is_among(reference.name, [record.name, *record.aliases.split(SEPARATOR)])
        ]

    def _with_stamp(self, numbers: list[int], stamp: str) -> list[int]:
        """Those that have the stamp. If a name has one record and its key is the same, its other cells may change."""
        of_key, has_key, _ = stamp.partition(_KEY_END)
        if len(numbers) == 1 and has_key and self._stamps[numbers[0]].startswith(of_key):
            return numbers
        return [number for number in numbers if self._stamps[number] == stamp]

    def _was_removed(self, reference: Reference) -> bool:
        """Until a rebuild, a row number is never given again. So one that the list has passed, but lacks, is gone."""
        is_vacant = is_row_number(reference.id) and not self._with_id[reference.id]
        return is_vacant and not self._listing.own_ids and int(reference.id) <= self._listing.rows

    def _has_moved(self, reference: Reference) -> bool:
        """Whether the id no longer leads to the record that the file shows, for some other cause than its removal."""
        if in_place := self._with_id_and_name(reference):
            return bool(reference.stamp) and not self._with_stamp(in_place, reference.stamp)
        if self._is_row_number(reference):
            return not self._was_removed(reference)
        return bool(self._with_id[reference.id] and self._with_name[reference.name])


def _is_among(name: str, names: Sequence[str]) -> bool:
    own, *others = spellings([name, *names])
    return own in others
