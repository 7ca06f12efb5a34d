"""Finds the records that a results file speaks of, in a list that may have been rebuilt or changed since.

An id of the user's own stays with its record. A row number does not, so a record is then known by its name and by
its stamp: a digest of its other cells, which results carry for that purpose.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import xxhash

from alphaembed.embedding.model import Model
from alphaembed.matching.lookup import named
from alphaembed.matching.questions import spellings
from alphaembed.records.columns import SEPARATOR
from alphaembed.records.listing import Listing

_LABEL = re.compile(r"(.+?) \[(.+?)\](?:; |$)", re.DOTALL)
_STAMP = re.compile(r"\[(\d+)\] (\w+)")
_ROW_NUMBER = re.compile("[1-9][0-9]{0,11}")


class Reference(NamedTuple):
    """Any part may be empty."""

    name: str
    id: str
    stamp: str = ""
    # Whether the file shows another record that has this name and no other stamp.
    has_twin: bool = False

    def __str__(self) -> str:
        return f"{self.name} [{self.id}]" if self.name and self.id else self.name or self.id


class Resolved(NamedTuple):
    # The records that have the reference's name and id. There are several only if they differ in other cells.
    numbers: list[int]
    # Why there are none.
    trouble: str = ""


def read_labels(cell: str) -> list[Reference]:
    """The records in a cell of `name [id]; name [id]`."""
    return [Reference(*found) for found in _LABEL.findall(cell)] if cell.endswith("]") else []


def is_stamped(listing: Listing) -> bool:
    """Whether this list's results need stamps: its ids are row numbers, and other cells can tell namesakes apart."""
    return not listing.own_ids and bool(listing.headers or listing.has("key") or listing.has("place"))


def stamps(listing: Listing, numbers: Sequence[int]) -> list[str]:
    """A digest of each record's key, if it has one, and another of its place and kept cells."""
    kept = listing.kept(numbers) if listing.headers else [{}] * len(numbers)
    rows = zip(listing.cells("key", numbers), listing.cells("place", numbers), kept, strict=True)
    return [
        (f"{_digest([key])}_" if key else "") + _digest([place, *sorted(filter(None, cells.values()))])
        for key, place, cells in rows
    ]


def _digest(cells: list[str]) -> str:
    return xxhash.xxh32_hexdigest(SEPARATOR.join(cells).encode())


def write_stamps(by_id: Iterable[tuple[str, str]]) -> str:
    return " ".join(f"[{label}] {stamp}" for label, stamp in by_id)


def read_stamps(cell: str) -> dict[str, str]:
    return dict(_STAMP.findall(cell))


class Resolver:
    """For the references of one file. `shown` is every record that the file names with its id."""

    def __init__(self, model: Model, listing: Listing, shown: Sequence[Reference], asked: Sequence[Reference]) -> None:
        self._listing, references = listing, [*shown, *asked]
        ids, names = list({each.id for each in references}), list({each.name for each in references})
        self._with_id = dict(zip(ids, listing.with_ids(ids), strict=True))
        self._with_name = dict(zip(names, named(model, listing, names), strict=True))
        self._stamped = any(each.stamp for each in references)
        # Fetched together, which is far quicker than a record at a time.
        numbers = list({n for found in (self._with_id, self._with_name) for each in found.values() for n in each})
        self._records = dict(zip(numbers, listing.records(numbers), strict=True))
        self._stamps = dict(zip(numbers, stamps(listing, numbers), strict=True)) if self._stamped else {}
        self._renumbered = any(map(self._has_moved, shown))

    def resolve(self, reference: Reference) -> Resolved:
        if not reference.name:
            return self._by_id_alone(reference)
        if reference.id in ("", reference.name):
            return self._one_record(reference, self._with_name[reference.name])
        if not self._is_row_number(reference):
            return self._by_own_id(reference)
        return self._by_row_number(reference)

    def namesakes(self, reference: Reference) -> list[int]:
        """Every record that has this name today."""
        return self._with_name[reference.name]

    def _is_row_number(self, reference: Reference) -> bool:
        if reference.stamp or reference.id.startswith("#"):
            return True
        return not self._listing.own_ids and bool(_ROW_NUMBER.fullmatch(reference.id))

    def _holders(self, reference: Reference) -> list[int]:
        """The records with this id that still have this name. A renamed one counts if the old name is an alias."""
        records = {number: self._records[number] for number in self._with_id[reference.id]}
        if same := [number for number, record in records.items() if record.name == reference.name]:
            return same
        return [n for n, each in records.items() if _among(reference.name, [each.name, *each.aliases.split(SEPARATOR)])]

    def _with_stamp(self, numbers: list[int], stamp: str) -> list[int]:
        """Those that have the stamp. If a name has one record and its key is the same, its other cells may change."""
        if len(numbers) == 1 and "_" in stamp and self._stamps[numbers[0]].startswith(stamp.partition("_")[0]):
            return numbers
        return [number for number in numbers if self._stamps[number] == stamp]

    def _was_removed(self, reference: Reference) -> bool:
        """Until a rebuild, a row number is never given again."""
        is_vacant = bool(_ROW_NUMBER.fullmatch(reference.id)) and not self._with_id[reference.id]
        return is_vacant and not self._listing.own_ids and int(reference.id) <= self._listing.rows

    def _has_moved(self, reference: Reference) -> bool:
        if holders := self._holders(reference):
            return bool(reference.stamp) and not self._with_stamp(holders, reference.stamp)
        if self._is_row_number(reference):
            return not self._was_removed(reference)
        return bool(self._with_id[reference.id] and self._with_name[reference.name])

    def _by_id_alone(self, reference: Reference) -> Resolved:
        """A bare id means what it meant when the file was written."""
        if self._renumbered and self._with_id[reference.id]:
            return Resolved([], f"the model's ids have changed, so {reference} is unclear: write the name")
        return self._one_record(reference, self._with_id[reference.id])

    def _by_own_id(self, reference: Reference) -> Resolved:
        namesakes = self._with_name[reference.name]
        if self._renumbered and namesakes[1:]:  # the user's ids may be row numbers too
            return _lost_among_namesakes(reference)
        # A spreadsheet saves 000017 as 17.
        padded = [number for number in namesakes if self._records[number].id.lstrip("0") == reference.id]
        return self._one_record(reference, self._holders(reference) or padded)

    def _by_row_number(self, reference: Reference) -> Resolved:
        if self._was_removed(reference):
            return self._one_record(reference, [])
        holders = self._holders(reference)
        alike = list(dict.fromkeys([*holders, *self._with_name[reference.name]]))
        if reference.stamp and alike:
            if not (alike := self._with_stamp(alike, reference.stamp)):
                return Resolved([], f"{reference} has changed, and may be another record")
        if len(alike) < 2 and not reference.has_twin:
            return self._one_record(reference, alike)
        # Only the row number tells these namesakes apart, and it counts only if nothing suggests that rows have moved.
        lost_its_stamps = is_stamped(self._listing) and not self._stamped
        if self._renumbered or lost_its_stamps or not set(holders) & set(alike):
            return _lost_among_namesakes(reference)
        return Resolved(holders)

    def _one_record(self, reference: Reference, numbers: list[int]) -> Resolved:
        if not numbers:
            what = "in the model" if reference.name and reference.id else "yes, no, or an id or name in the model"
            return Resolved([], f"{reference} is not {what}")
        if len({self._records[number].id for number in numbers}) > 1:
            return Resolved([], f"{reference} could be several records: write it as name [id]")
        return Resolved(numbers)


def _lost_among_namesakes(reference: Reference) -> Resolved:
    return Resolved([], f"{reference} has namesakes, and their row numbers may have changed")


def _among(name: str, names: Sequence[str]) -> bool:
    own, *others = spellings([name, *names])
    return own in others
