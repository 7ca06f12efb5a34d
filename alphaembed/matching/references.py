"""Finds the records that a results file speaks of, in a list that may have been rebuilt since."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from alphaembed.embedding.model import Model
from alphaembed.matching.lookup import named
from alphaembed.matching.questions import spellings
from alphaembed.records.columns import SEPARATOR
from alphaembed.records.listing import Listing

_LABEL = re.compile(r"(.+?) \[(.+?)\](?:; |$)", re.DOTALL)
_ROW_NUMBER = re.compile("[1-9][0-9]{0,11}")


class Reference(NamedTuple):
    """Either part may be empty."""

    name: str
    id: str

    def __str__(self) -> str:
        return f"{self.name} [{self.id}]" if self.name and self.id else self.name or self.id


def read_labels(cell: str) -> list[Reference]:
    """The records in a cell of `name [id]; name [id]`."""
    return [Reference(*found) for found in _LABEL.findall(cell)] if cell.endswith("]") else []


def resolve(model: Model, listing: Listing, references: Sequence[Reference]) -> list[list[int]]:
    """The records that each reference could mean, one for each id. None are left if it is gone."""
    with_id = listing.with_ids([reference.id for reference in references])
    records = iter(listing.records([number for numbers in with_id for number in numbers]))
    found: list[list[int]] = []
    for reference, numbers in zip(references, with_id, strict=True):
        held = {number: next(records) for number in numbers}
        same = [number for number, record in held.items() if reference.name in ("", record.name)]
        # A record that was renamed keeps its decisions if the old name is now an alias.
        found.append(
            same
            or [
                number
                for number, record in held.items()
                if _among(reference.name, [record.name, *record.aliases.split(SEPARATOR)])
            ]
        )
    lost = [row for row, reference in enumerate(references) if reference.name and not found[row]]
    for row, numbers in zip(lost, named(model, listing, [references[row].name for row in lost]), strict=True):
        ids = zip(numbers, listing.cells("id", numbers), strict=True)
        found[row] = [number for number, label in ids if _may_have_become(references[row], label, listing.rows)]
    return [_one_for_each_id(listing, numbers) for numbers in found]


def _among(name: str, names: Sequence[str]) -> bool:
    own, *others = spellings([name, *names])
    return own in others


def _may_have_become(reference: Reference, label: str, rows: int) -> bool:
    """A rebuild changes row numbers. Another id of the user's own is a namesake, and perhaps another company."""
    if reference.id in ("", reference.name) or reference.id.startswith("#"):
        return True
    return int(label) <= rows if _ROW_NUMBER.fullmatch(label) else bool(_ROW_NUMBER.fullmatch(reference.id))


def _one_for_each_id(listing: Listing, numbers: list[int]) -> list[int]:
    if len(numbers) < 2:
        return numbers
    return list(dict(zip(listing.cells("id", numbers[::-1]), numbers[::-1], strict=True)).values())
