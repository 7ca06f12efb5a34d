"""From a candidate, which is a spelling, to the records that have it."""

from collections import defaultdict
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from alphaembed.matching.results import MOST_RIVALS
from alphaembed.names.addresses import nowhere
from alphaembed.records.columns import cells_at
from alphaembed.records.keys import as_keys
from alphaembed.records.listing import Listing
from alphaembed.records.part import Part
from alphaembed.records.segment import Members
from alphaembed.scoring.candidates import NO_ENTRY, Candidates
from graphs.kernels import Ints, kernel, offsets

# A name with more records than this is examined through a few that stand for the rest.
MOST_EXAMINED = 100
_examined: WeakKeyDictionary[Part, Members] = WeakKeyDictionary()


class FirstMembers(NamedTuple):
    """(queries, slots) arrays."""

    # The number of each candidate's first record.
    numbers: Ints
    # How many records it has, which is 0 for an empty slot.
    counts: Ints


def first_members(listing: Listing, candidates: Candidates, slots: int | None = None) -> FirstMembers:
    """For all slots at once, or only the first `slots` of each row. Nearly every candidate has just one record."""
    shape = candidates.entry[:, :slots].shape
    first = FirstMembers(np.zeros(shape, np.int64), np.zeros(shape, np.int64))
    for number, part in enumerate(listing.parts):
        _first_members(candidates.part, candidates.entry, number, *part.members, listing.firsts[number], *first)
    return first


def members(listing: Listing, candidates: Candidates, row: int, slot: int, most: int | None = None) -> list[int]:
    """The records of one filled slot."""
    part = int(candidates.part[row, slot])
    return _numbers(listing.parts[part].members, int(candidates.entry[row, slot]), listing.firsts[part], most)


def examined(listing: Listing, candidates: Candidates, row: int, slot: int) -> list[int]:
    """Those of a slot's records that a verdict looks at."""
    part = int(candidates.part[row, slot])
    return _numbers(examined_members(listing.parts[part]), int(candidates.entry[row, slot]), listing.firsts[part], None)


def namesakes(listing: Listing, candidates: Candidates, row: int) -> list[int]:
    """The examined records that have the name of a row's best candidate, in any part of the list."""
    identity, score = candidates.identity[row], candidates.score[row]
    slots = np.flatnonzero((identity == identity[0]) & (score >= score[0]) & (candidates.entry[row] != NO_ENTRY))
    return list(dict.fromkeys(number for slot in slots.tolist() for number in examined(listing, candidates, row, slot)))


def has_namesakes(listing: Listing, candidates: Candidates) -> Ints:
    """For each row, whether its best candidate may stand for several records."""
    records = first_members(listing, candidates, slots=1).counts[:, 0]
    is_in_two_slots = candidates.identity[:, 0] == candidates.identity[:, 1]
    return np.asarray((records > 1) | ((records == 1) & is_in_two_slots))


def examined_members(part: Part) -> Members:
    """As `part.members`, but thinned where a name has very many records, so that no row pays for all of them."""
    if part not in _examined:
        starts, records = part.members
        kept = np.ones(len(records), bool)
        for entry in np.flatnonzero(np.diff(starts) > MOST_EXAMINED).tolist():
            crowd = slice(starts[entry], starts[entry + 1])
            kept[crowd] = _representatives(part, records[crowd].astype(np.int64))
        _examined[part] = part.members if kept.all() else Members(offsets(kept)[starts], records[kept])
    return _examined[part]


def _representatives(part: Part, records: Ints) -> Ints:
    """Flags enough of these namesakes to give every row the verdict that all of them would.

    A row's key and place rule out records by their scheme of key and their site. Within each such class, it only
    matters whether a second record has another key, kept cell or id.
    """
    columns, all_sites = part.segment.records, part.segment.sites
    keys = as_keys(cells_at(columns.key, records))
    sites = map(bytes, all_sites[records] if len(all_sites) else nowhere(len(records)))
    details = zip(keys, cells_at(columns.kept, records), cells_at(columns.id, records), strict=True)
    # For each class, the values seen so far of each of the three details.
    seen: dict[tuple[str, bytes], list[set[object]]] = defaultdict(lambda: [set(), set(), set()])
    kept = np.zeros(len(records), bool)
    for at, (key, site, cells) in enumerate(zip(keys, sites, details, strict=True)):
        # The first few are the rivals that an ambiguous row shows.
        kept[at] = at <= MOST_RIVALS
        for values, cell in zip(seen[key.scheme, site], cells, strict=True):
            if len(values) < 2 and cell not in values:
                values.add(cell)
                kept[at] = True
    return kept


def _numbers(of: Members, entry: int, first_number: int, most: int | None) -> list[int]:
    records = of.records[of.starts[entry] : of.starts[entry + 1]][:most].astype(np.int64)
    return list((records + first_number).tolist())


@kernel
def _first_members(
    parts: Ints, entries: Ints, part: int, starts: Ints, records: Ints, first_number: int, numbers: Ints, counts: Ints
) -> None:
    """Fill `numbers` and `counts` for the slots whose entry is in this part."""
    rows, slots = numbers.shape
    for row in range(rows):
        for slot in range(slots):
            entry = entries[row, slot]
            if entry != NO_ENTRY and parts[row, slot] == part:
                numbers[row, slot] = first_number + records[starts[entry]]
                counts[row, slot] = starts[entry + 1] - starts[entry]
